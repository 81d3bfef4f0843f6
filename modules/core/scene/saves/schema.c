// The types in a save.
#include "saves.h"

uint32_t scene_schema_add(scene_schema *schema, const gft_type *type, gft_error *error) {
    return gft_json->add_to_schema(schema, type, error);
}

void scene_schema_write(gft_json_writer *writer, const char *key, scene_schema *schema) {
    gft_json->write_schema(writer, key, schema);
}

bool scene_schema_read(const gft_json_reader *reader, gft_json_value list, scene_schema *schema,
                       gft_error *error) {
    return gft_json->read_schema(reader, list, schema, error);
}
