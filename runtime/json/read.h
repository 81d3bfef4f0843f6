// Reads nodes into described values.
#ifndef JSON_READ_H
#define JSON_READ_H

#include <graft/json.h>

// Implements gft_json->read.
bool json_read(const gft_json_reader *reader, gft_json_value node, const gft_type *type,
               void *value, gft_error *error);

#endif
