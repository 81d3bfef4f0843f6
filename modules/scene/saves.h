// The calls that take, restore, write and read snapshots.
#ifndef SCENE_SAVES_H
#define SCENE_SAVES_H

#include "stage.h"

// snapshots.c

scene_snapshot scene_snapshot_blank(gft_allocator allocator);
// False when memory runs out. Either way the snapshot is to be freed.
bool scene_snapshot_take(scene_snapshot *snapshot);
void scene_snapshot_free(scene_snapshot *snapshot);
// Values at their defaults; `data` is NULL if memory ran out.
scene_values scene_values_make(gft_allocator allocator, const gft_type *type, uint32_t count);
scene_values scene_values_copy(gft_allocator allocator, scene_values values, const gft_type *type);
void scene_values_free(scene_values values);
// False if there is no module of that name in the run.
bool scene_module_named(gft_name name, gft_module_info *info);
// Whether the world may be read or replaced whole, here and now.
bool scene_may_save(const char *action, gft_error *error);

gft_snapshot scene_snapshot_make(gft_error *error);
bool scene_snapshot_restore(gft_snapshot handle, gft_error *error);
void scene_snapshot_discard(gft_snapshot handle);
void scene_discard_ownerless(void);
void scene_free_snapshots(void);

// restore.c

// Also brings the snapshot's values to the layouts that their types have now. With `undoable` it
// first copies the running game, to go back to if there is no room for the snapshot's.
bool scene_restore(scene_snapshot *snapshot, bool undoable, gft_error *error);

// schema.c

typedef GFT_ARRAY(const gft_type *) scene_schema;

// The type's number from 1, after listing it and all that it holds; 0 on failure.
uint32_t scene_schema_add(scene_schema *schema, const gft_type *type, gft_error *error);
void scene_schema_write(gft_json_writer *writer, const char *key, scene_schema *schema);
bool scene_schema_read(const gft_json_reader *reader, gft_json_value list, scene_schema *schema,
                       gft_error *error);

// save_file.c

bool scene_save(const char *path, gft_error *error);
bool scene_open_save(const char *path, gft_error *error);

#endif
