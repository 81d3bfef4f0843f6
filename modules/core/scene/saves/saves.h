// The top layer: snapshots, save files and dumps. Each of its files calls only those that are
// listed before it here.
#ifndef SCENE_SAVES_H
#define SCENE_SAVES_H

#include "../files/files.h"

typedef GFT_ARRAY(const gft_type *) scene_schema;
typedef void (*scene_values_fn)(scene_values values, void *context);

// The row in its group of the column's value number `index`.
static inline uint32_t scene_column_row(const scene_column *column, size_t index) {
    return column->rows.count ? column->rows.items[index] : (uint32_t)index;
}

// values.c

// Values at their defaults; `data` is NULL if memory ran out.
scene_values scene_values_make(gft_allocator allocator, const gft_type *type, uint32_t count);
// A deep copy, converted to `type`; `data` is NULL if memory ran out.
scene_values scene_values_copy(gft_allocator allocator, scene_values values, const gft_type *type);
void scene_values_free(scene_values values);
scene_snapshot scene_snapshot_blank(gft_allocator allocator);
// Visits the components, the states and the events.
void scene_snapshot_each(const scene_snapshot *snapshot, bool with_captures, scene_values_fn visit,
                         void *context);
// Leaves it blank.
void scene_snapshot_free(scene_snapshot *snapshot);

// owners.c

// False if there is no module of that name in the run.
bool scene_module_named(gft_name name, gft_module_info *info);
// The module of that name. What belonged to one that is not in this run is the scene module's.
gft_module scene_owner_named(gft_name name);

// resource_refs.c. Call these on behalf of the scene module. They give false when memory runs out.

// Takes a reference to the resource, unless the set has one.
bool scene_refs_add(scene_resource_refs *refs, gft_handle resource);
// Adds every resource that the values name.
bool scene_refs_add_all(scene_resource_refs *refs, scene_values values);
// Adds those of the values' resources that are also in `among`.
bool scene_refs_add_among(scene_resource_refs *refs, const scene_resource_refs *among,
                          scene_values values);
// Releases every reference, and empties the set.
void scene_refs_release(scene_resource_refs *refs);

// sources.c. The first two give false when memory runs out.

bool scene_take_files(scene_snapshot *snapshot);
// Replaces the instances with the snapshot's, which are yet to follow their files.
bool scene_restore_files(const scene_snapshot *snapshot);
// Call after opening a save of version 1, which does not hold what its scene files said. The fields
// that its types lack cannot have been in those files, so they take what the files say now.
void scene_apply_new_fields(const scene_schema *schema);

// events.c. The last two give false when memory runs out.

// Whether events of this type may be saved.
bool scene_is_world_event(const gft_type *type);
bool scene_take_events(scene_snapshot *snapshot);
bool scene_restore_events(const scene_snapshot *snapshot);

// participants.c. The last two give false when memory runs out.

void scene_add_participant(const gft_participant *given);
// What the module's participant captures; NULL if it has none.
const gft_type *scene_capture_type(gft_name module);
// Whether no module or participant of this run takes the state, so that it is only kept for the
// next save.
bool scene_is_absent(const scene_module_state *state);
// The name of the module whose participant restores handles of this type, or NULL.
const char *scene_participant_of_handle(const gft_type *type);
// NULL if the snapshot has none of that module, which may be NULL.
const scene_module_state *scene_find_capture(const scene_snapshot *snapshot, const char *module);
bool scene_take_captures(scene_snapshot *snapshot);
// `before` is the world that has been replaced, or NULL.
bool scene_restore_captures(const scene_snapshot *snapshot, const scene_snapshot *before);

// capture.c

// Whether the world may be read or replaced whole, on this thread and at this moment.
bool scene_may_save(const char *action, gft_error *error);
// Whether saves hold the values of this component. World transforms are worked out again, so that a
// save does not depend on when a frame was drawn.
bool scene_saves_values_of(const gft_type *component);
// Which components' values a snapshot gets a copy of.
typedef enum scene_copying { SCENE_COPY_ALL, SCENE_COPY_SAVED, SCENE_COPY_NONE } scene_copying;
// Fills a blank snapshot. False when memory runs out. Either way the snapshot is to be freed.
bool scene_snapshot_take(scene_snapshot *snapshot, scene_copying copying);

// restore.c

// Gives the entities, which have just been made, the values that were left in a save.
typedef bool (*scene_fill_fn)(void *context, gft_error *error);

bool scene_restore(const scene_snapshot *snapshot, gft_error *error);
// It first copies the running game, to go back to if there is no room for the snapshot's or `fill`
// fails. It may leave the snapshot blank.
bool scene_restore_save(scene_snapshot *snapshot, scene_fill_fn fill, void *context,
                        gft_error *error);

// snapshots.c

gft_snapshot scene_snapshot_make(gft_error *error);
bool scene_snapshot_restore(gft_snapshot handle, gft_error *error);
void scene_snapshot_discard(gft_snapshot handle);
// Discards the snapshots of modules that have left the run.
void scene_discard_ownerless(void);
void scene_free_snapshots(void);

// schema.c

// The type's number from 1, after listing it and all that it holds; 0 on failure.
uint32_t scene_schema_add(scene_schema *schema, const gft_type *type, gft_error *error);
void scene_schema_write(gft_json_writer *writer, const char *key, scene_schema *schema);
// The list has been expanded.
bool scene_schema_read(const gft_json_reader *reader, gft_json_value list, scene_schema *schema,
                       gft_error *error);

// conversion.c

// Brings the values of a save to the types that the game has now, and logs those that cannot be
// converted. If there are any, the file is copied. False when memory runs out.
bool scene_convert_save(scene_snapshot *snapshot, const char *path);
// Notes whether the save has values that are in neither the running game nor a copy of it.
void scene_mark_unread(const char *path, bool unread);
// Call before a save is overwritten. It backs up one that has unread values, and is false if that
// fails.
bool scene_keep_if_unread(const char *path, gft_error *error);

// write_save.c

enum { SCENE_SAVE_VERSION = 2 };

// Adds the values to a save's total. False if that passes the limit.
bool scene_count_bytes(uint64_t *total, const gft_type *type, uint32_t count, gft_error *error);
bool scene_save(const char *path, gft_error *error);

// open_save.c

bool scene_open_save(const char *path, gft_error *error);

// dump.c

bool scene_dump(const char *path, gft_error *error);

#endif
