// Turns a file's bytes into UTF-8 text.
#ifndef FILES_TEXT_H
#define FILES_TEXT_H

#include <graft/platform.h>

// Implements gft_platform->decode_text.
bool text_decode(gft_bytes *text, gft_allocator allocator, gft_file *converted, gft_error *error);

#endif
