// Turns a file's bytes into UTF-8 text, and back.
#ifndef FILES_TEXT_H
#define FILES_TEXT_H

#include <graft/json.h>
#include <graft/platform.h>

typedef struct text_encoding {
    bool is_utf16;
    bool is_big_endian;
    uint32_t marks; // how many byte-order marks come before the text
} text_encoding;

// Implements gft_platform->decode_text.
bool text_decode(gft_bytes *text, gft_allocator allocator, gft_file *converted, gft_error *error);
// The encoding that text_decode takes the bytes to have.
text_encoding text_encoding_of(gft_bytes bytes);
// Replaces UTF-8 text, which is not empty, with its bytes in the encoding.
bool text_encode(gft_json_text *text, text_encoding encoding, gft_error *error);

#endif
