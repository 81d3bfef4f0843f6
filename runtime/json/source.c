// Reads a document's text a window at a time.
#include "json/source.h"

#include "files/outputs.h"
#include "files/text.h"
#include "platform/files.h"

#include <stdlib.h>

enum { WINDOW_SIZE = 1 << 16, PADDING = 8, HEAD_SIZE = 64 };

#define TOO_LARGE "it is larger than the limit of 2 GiB"

// The window starts empty.
static bool make_window(json_source *source, gft_error *error) {
    source->window = malloc((source->size < WINDOW_SIZE ? source->size : WINDOW_SIZE) + PADDING);
    source->end = source->limit = source->window;
    return source->window || gft_fail(error, "out of memory");
}

bool json_source_open_bytes(json_source *source, gft_bytes bytes, bool copy, gft_error *error) {
    if (bytes.size > GFT_MAX_FILE_SIZE) {
        return gft_fail(error, TOO_LARGE);
    }
    if (!text_decode(&bytes, (gft_allocator){0}, &source->copy, error)) {
        return false;
    }
    if (copy && !source->copy.data && bytes.size) {
        source->copy.data =
            gft_alloc->resize(source->copy.allocator, NULL, 0, bytes.size + 1, NULL);
        if (!source->copy.data) {
            return gft_fail(error, "out of memory");
        }
        source->copy.size = bytes.size;
        bytes.data = memcpy(source->copy.data, bytes.data, bytes.size);
    }
    source->bytes = bytes.data;
    source->size = (uint32_t)bytes.size;
    return make_window(source, error);
}

// For UTF-16, which is converted in one piece.
static bool read_whole(json_source *source, gft_error *error) {
    const uint32_t size = source->size;
    char *whole = malloc((size_t)size + 1);
    if (!whole) {
        return gft_fail(error, "out of memory");
    }
    const bool read =
        json_source_read(source, 0, whole, size)
            ? json_source_open_bytes(source, (gft_bytes){(uint8_t *)whole, size}, true, error)
            : gft_fail(error, JSON_UNREADABLE);
    free(whole);
    return read;
}

bool json_source_open_file(json_source *source, const char *path, gft_error *error) {
    uint64_t size = 0;
    source->file = os_open_file(path, &size, error);
    if (!source->file || size > GFT_MAX_FILE_SIZE) {
        return source->file && gft_fail(error, TOO_LARGE);
    }
    outputs_note_input(path);
    (void)setvbuf(source->file, NULL, _IONBF, 0);
    source->size = (uint32_t)size;
    char head[HEAD_SIZE];
    const uint32_t head_size = size < HEAD_SIZE ? source->size : HEAD_SIZE;
    gft_bytes text = {(uint8_t *)head, head_size};
    gft_file converted;
    if (!json_source_read(source, 0, head, head_size)) {
        return gft_fail(error, JSON_UNREADABLE);
    }
    if (!text_decode(&text, (gft_allocator){0}, &converted, error)) {
        return false;
    }
    if (converted.data) {
        gft_file_free(&converted);
        return read_whole(source, error);
    }
    source->skipped = head_size - (uint32_t)text.size;
    source->size -= source->skipped;
    return make_window(source, error);
}

void json_source_close(json_source *source) {
    if (source->file) {
        (void)fclose(source->file);
    }
    gft_file_free(&source->copy);
    free(source->window);
}

bool json_source_read(const json_source *source, uint32_t offset, char *out, uint32_t size) {
    if (size && source->bytes) {
        memcpy(out, source->bytes + offset, size);
    }
    return !size || source->bytes ||
           (fseek(source->file, (long)source->skipped + (long)offset, SEEK_SET) == 0 &&
            fread(out, 1, size, source->file) == size);
}

const char *json_source_seek(json_source *source, uint32_t offset) {
    if (offset >= source->window_offset && offset < json_source_offset(source, source->limit)) {
        return source->window + (offset - source->window_offset);
    }
    const uint32_t left = source->size - offset;
    uint32_t size = left < WINDOW_SIZE ? left : WINDOW_SIZE;
    if (!json_source_read(source, offset, source->window, size)) {
        source->unreadable = true;
        size = 0;
    }
    memset(source->window + size, 0, PADDING);
    source->window_offset = offset;
    source->end = source->window + size;
    source->limit = size && size < left ? source->end - JSON_LOOKAHEAD : source->end + 1;
    return source->window;
}
