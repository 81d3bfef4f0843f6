// A command's arguments, as a URL gives them.
#ifndef INSPECTOR_QUERY_STRING_H
#define INSPECTOR_QUERY_STRING_H

#include <graft/json.h>

// Turns "search=big+ship&limit=5" into a JSON object. A value is text unless its field in
// `arguments` is a number, a bool or a vector. "token" is left out. False if memory ran out.
bool query_string_to_json(const char *query, const gft_type *arguments, gft_json_text *json);

// These two give false if memory ran out.
bool text_append(gft_json_text *text, const char *more);
bool text_append_quoted(gft_json_text *json, const char *text);
// Appends `value` with percent escapes, as it must stand in a URL. False if memory ran out.
bool query_string_encode(const char *value, gft_json_text *encoded);

#endif
