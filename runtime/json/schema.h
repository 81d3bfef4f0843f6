// Type descriptions as JSON. <graft/json.h> gives the contracts.
#ifndef JSON_SCHEMA_H
#define JSON_SCHEMA_H

#include <graft/json.h>

uint32_t json_schema_add(gft_schema *schema, const gft_type *type, gft_error *error);
void json_schema_write(gft_json_writer *writer, const char *key, gft_schema *schema);
bool json_schema_read(const gft_json_reader *reader, gft_json_value list, gft_schema *schema,
                      gft_error *error);

#endif
