// Where written text goes: to a stream, which remembers a failed write, or else to memory.
#ifndef JSON_SINK_H
#define JSON_SINK_H

#include <graft/json_edit.h>

typedef struct json_sink {
    FILE *stream;
    char *buffer; // optional: gathers text for the stream, until json_flush
    size_t buffered, buffer_size;
    uint64_t streamed; // bytes so far
    gft_json_text *text;
    size_t limit;
    bool full; // the text has reached its limit, or memory ran out
    uint32_t depth;
    const char *unreadable;         // why what has been printed could not be read back, or NULL
    const gft_json_change *speller; // optional: its `spell` stands in for the codecs
    gft_error *misspelling;         // why that has failed, if it has
} json_sink;

void json_flush(json_sink *sink);
// For bytes that the buffer has no room for.
void json_put_slowly(json_sink *sink, const char *bytes, size_t count);

static inline void json_put(json_sink *sink, const char *bytes, size_t count) {
    if (count < sink->buffer_size - sink->buffered) {
        char *out = sink->buffer + sink->buffered;
        sink->buffered += count;
        memcpy(out, bytes, count);
    } else {
        json_put_slowly(sink, bytes, count);
    }
}

static inline void json_put_text(json_sink *sink, const char *text) {
    json_put(sink, text, strlen(text));
}

// Where to compose up to `size` bytes for json_commit: in the buffer, or else in `spare`.
static inline char *json_reserve(const json_sink *sink, char *spare, size_t size) {
    return size < sink->buffer_size - sink->buffered ? sink->buffer + sink->buffered : spare;
}

// `begin` is what json_reserve gave for that `spare`.
static inline void json_commit(json_sink *sink, const char *spare, const char *begin,
                               const char *end) {
    if (begin == spare) {
        json_put(sink, begin, (size_t)(end - begin));
    } else {
        sink->buffered += (size_t)(end - begin);
    }
}

#endif
