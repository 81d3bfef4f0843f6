// Writes the notation of a described struct as a JSON Schema, of draft 7.
#ifndef TOOLS_DESCRIBE_JSON_SCHEMA_H
#define TOOLS_DESCRIBE_JSON_SCHEMA_H

#include "tools/describe/offers.h"

// What a field's `schema` note may refer to.
typedef struct schema_scope {
    const module_build *code;    // whose types "#/definitions/NAME" may name
    const offerer_list *modules; // whose settings `schema(settings)` stands for
    const type_list *components; // that `schema(components)` adds to its struct's keys
} schema_scope;

// Writes the schema of a file whose outermost object is read into `type`.
bool json_schema_write_file(const char *path, const gft_type *type, const schema_scope *scope,
                            gft_error *error);

#endif
