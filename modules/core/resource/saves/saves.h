// The resources that a save carries with it. These are as in the interface.
#ifndef RESOURCE_EMBEDDED_H
#define RESOURCE_EMBEDDED_H

#include "../cache/cache.h"

void resource_begin_embedding(void);
bool resource_write_embedded(gft_json_writer *writer, const char *key, gft_error *error);
bool resource_read_embedded(const gft_json_reader *reader, gft_json_value array, bool replace,
                            gft_error *error);

#endif
