// The UTF-8 text of a document, in memory or in a file, and a window onto a part of it.
#ifndef JSON_SOURCE_H
#define JSON_SOURCE_H

#include <graft/platform.h>

// The bytes that a window shows after its `limit`: more than any number, word or escape has.
enum { JSON_LOOKAHEAD = 96 };

#define JSON_UNREADABLE "it cannot be read, or it changed while it was being read"

typedef struct json_source {
    uint32_t size;
    const uint8_t *bytes; // the text, unless it is in `file`
    gft_file copy;        // holds `bytes`, if they are not the caller's
    FILE *file;
    uint32_t skipped; // the bytes of byte-order marks before the text in `file`
    bool unreadable;  // reading the file failed, and so the text seemed to end

    char *window; // its text is followed by eight zeros
    uint32_t window_offset;
    const char *end;   // of the window's text
    const char *limit; // from here on, call json_source_seek; past `end` if the text ends there
} json_source;

// These two start from all zero, and their errors give the cause alone. Even on failure, the source
// is to be closed. Without `copy`, the bytes must last until then.
bool json_source_open_bytes(json_source *source, gft_bytes bytes, bool copy, gft_error *error);
bool json_source_open_file(json_source *source, const char *path, gft_error *error);
void json_source_close(json_source *source);

// Moves the window if need be, and returns the place in it of that offset, which is before `limit`.
const char *json_source_seek(json_source *source, uint32_t offset);
// Copies a part of the text, and leaves the window alone. False if it cannot be read.
bool json_source_read(const json_source *source, uint32_t offset, char *out, uint32_t size);

static inline uint32_t json_source_offset(const json_source *source, const char *at) {
    return source->window_offset + (uint32_t)(at - source->window);
}

#endif
