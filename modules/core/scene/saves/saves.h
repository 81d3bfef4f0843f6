// The top layer: the participant, save files and dumps. Each of its files calls only those that are
// listed before it here.
#ifndef SCENE_SAVES_H
#define SCENE_SAVES_H

#include "../files/files.h"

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
void scene_snapshot_each(const scene_snapshot *snapshot, scene_values_fn visit, void *context);
// Leaves it blank.
void scene_snapshot_free(scene_snapshot *snapshot);

// resource_refs.c. Call these on behalf of the scene module. They give false when memory runs out.

// Takes a reference to the resource, unless the set has one.
bool scene_refs_add(scene_resource_refs *refs, gft_handle resource);
// Adds every resource that the values name.
bool scene_refs_add_all(scene_resource_refs *refs, scene_values values);
// Adds those of the values' resources that are also in `among`.
bool scene_refs_add_among(scene_resource_refs *refs, const scene_resource_refs *among,
                          scene_values values);
// Has the resources that module state names stay loaded, in place of those of the restoration
// before. `held` has the restored ones, and is taken over.
bool scene_keep_resources(scene_resource_refs held);
// Releases every reference, and empties the set.
void scene_refs_release(scene_resource_refs *refs);

// sources.c. The first two give false when memory runs out.

bool scene_take_files(scene_snapshot *snapshot);
// Replaces the instances with the snapshot's, which are yet to follow their files.
bool scene_bind_files(const scene_snapshot *snapshot);
// Call after opening a save of version 1, which does not hold what its scene files said. The fields
// that its types lack cannot have been in those files, so they take what the files say now.
void scene_apply_new_fields(const gft_schema *schema);

// states.c. Those that can fail give false when memory runs out.

// Whether no module or participant of this run takes the state, so that it is only kept for the
// next save.
bool scene_is_absent(const scene_module_state *state);
// Keeps a copy of the state, if it is absent.
bool scene_keep_if_absent(const scene_module_state *state);
void scene_free_absent_states(void);
// The part, which is no run of events. It is not copied.
scene_module_state scene_state_of(const gft_part *part);
// Gives the snapshot the modules' state, the participants' values and the events.
bool scene_take_parts(scene_snapshot *snapshot, gft_error *error);

// participant.c

void scene_attach_participant(void);

// outline.c

// Whether the world may be read or replaced whole, on this thread and at this moment.
bool scene_may_save(const char *action, gft_error *error);
// Whether the game is writing this file in a frame that is run again, and so is only to seem to.
bool scene_is_repeated_write(const char *path);
// Whether saves hold the values of this component. World transforms are worked out again, so that a
// save does not depend on when a frame was drawn.
bool scene_saves_values_of(const gft_type *component);
// Fills a blank snapshot with all but the components' values. Either way it is to be freed.
bool scene_snapshot_outline(scene_snapshot *snapshot, gft_error *error);

// restore.c

// Gives the entities, which have just been made, the values that were left in a save.
typedef bool (*scene_fill_fn)(void *context, gft_error *error);

// It goes back to the running game if there is no room for the snapshot's, or `fill` fails. It may
// leave the snapshot blank.
bool scene_restore_save(scene_snapshot *snapshot, scene_fill_fn fill, void *context,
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

// opened.c

// The file to read for a save that is being opened: `path`, or in a frame that is being run again
// the copy of what that was, which is written to `copy`.
const char *scene_save_as_opened(const char *path, gft_path *copy);

// open_save.c

bool scene_open_save(const char *path, gft_error *error);

// dump.c

bool scene_dump(const char *path, gft_error *error);

#endif
