// The fifth layer: the resources that a save carries with it. Main thread. Each of its files calls
// only those that are listed before it here.
#ifndef RESOURCE_SAVES_H
#define RESOURCE_SAVES_H

#include "../requests/requests.h"

// packers.c: other modules' packers, which turn a resource's data into bytes and back

// Whether a running module packs resources of this type.
bool resource_has_packer(const gft_type *type);
// Fills an empty package with the resource's data. Either way the package is to be freed.
bool resource_pack(gft_handle handle, resource_package *package, gft_error *error);
// Makes a resource's data from packed bytes.
bool resource_unpack(gft_load *load);

// The calls of <graft/resource.h>.
void resource_add_packer(const gft_packer *given);
void resource_pack_value(gft_packing *packing, const gft_type *type, const void *value);
void resource_pack_bytes(gft_packing *packing, const void *items, size_t count, size_t size);
bool resource_unpack_value(gft_load *load, const gft_type *type, void *value);
void *resource_unpack_bytes(gft_load *load, size_t count, size_t size);

// write_embedded.c and read_embedded.c

// The same description as GFT_RESOURCE gives, whether or not a module in this run declares it.
const gft_type *resource_type_named(gft_name name);
// Lets the names that outside files have when they are embedded lead to those that are loaded.
void resource_prefer_loaded_files(void);

// The calls of <graft/resource.h>.
void resource_begin_embedding(void);
bool resource_write_embedded(gft_json_writer *writer, const char *key, gft_error *error);
bool resource_read_embedded(const gft_json_reader *reader, gft_json_value array, bool replace,
                            gft_error *error);

#endif
