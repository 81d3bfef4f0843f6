// Passes text on to a sink's stream or memory.
#include "json/sink.h"

#include <graft/platform.h>

static void write_to_stream(json_sink *sink, const char *bytes, size_t count) {
    (void)fwrite(bytes, 1, count, sink->stream);
    sink->streamed += count;
    if (sink->streamed >= GFT_MAX_FILE_SIZE) {
        sink->unreadable = "it would be larger than the limit of 2 GiB";
    }
}

void json_flush(json_sink *sink) {
    if (sink->buffered) {
        write_to_stream(sink, sink->buffer, sink->buffered);
        sink->buffered = 0;
    }
}

void json_put_slowly(json_sink *sink, const char *bytes, size_t count) {
    if (!sink->text) {
        json_flush(sink);
        if (count < sink->buffer_size) {
            memcpy(sink->buffer, bytes, count);
            sink->buffered = count;
        } else {
            write_to_stream(sink, bytes, count);
        }
        return;
    }
    const size_t total = sink->text->count + count;
    sink->full = sink->full || total > sink->limit || !gft_array_reserve(sink->text, total + 1);
    if (!sink->full) {
        memcpy(sink->text->items + sink->text->count, bytes, count);
        sink->text->count = (uint32_t)total;
        sink->text->items[total] = '\0';
    }
}
