// Handles as text, through the codecs that modules register.
#ifndef JSON_CODEC_H
#define JSON_CODEC_H

#include <graft/json.h>

void json_add_codec(const gft_json_codec *given);
bool json_read_handle(const gft_json_reader *reader, const gft_type *type, const char *text,
                      gft_handle *handle, gft_error *error);
// False if the handle has no spelling.
bool json_format_handle(const gft_type *type, gft_handle handle, char *text, size_t capacity);

#endif
