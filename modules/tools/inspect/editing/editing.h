// Editing: from a command to the world, the drafts and the files, and back by undo. Each file of
// this folder calls only those that are listed before it here. A call that returns a bool and takes
// an error fails with the reason.
#ifndef INSPECT_EDITING_H
#define INSPECT_EDITING_H

#include "../state.h"

#define edits (&inspect->editing)

static inline bool edit_out_of_memory(gft_error *error) {
    return gft_fail(error, "out of memory");
}

// values.c

// A deep copy of `data`, which may be NULL, in the layout that its struct has now.
bool value_copy(inspect_value *copy, const gft_type *type, const void *data, gft_error *error);
// Brings it to the layout that its struct has now.
bool value_update(inspect_value *value, gft_error *error);
void value_free(inspect_value *value);
// The two have one type.
bool values_are_equal(inspect_value a, inspect_value b);
// Changes `value` by what differs between the other two, which may add or remove it.
bool value_patch(inspect_value *value, inspect_value from, inspect_value to, gft_error *error);
// Keeps loaded the resources that it names, for a later undo.
void value_retain(inspect_value value);
// Changes the entity's component, or else the module's state, by what differs between the two. It
// does so by a command, which is part of history.
bool value_apply(gft_entity entity, gft_name module, inspect_value from, inspect_value to,
                 gft_error *error);

// places.c

// An entry of a scene file, or of a prefab that the file names, within one load of that file.
typedef struct place {
    gft_scene_origin origin; // with no file if the load has gone
    gft_scene_file file;
    uint32_t number;
    uint32_t shift; // from the numbers of `file` to those of the origin's
} place;

// False if no file has made the entity.
bool place_of(gft_entity entity, place *found);
// Moves to the same entry in the prefab that it is a part of. False if it is of none.
bool place_enter_prefab(place *at);
// What the file says of a component, with its references as entities.
bool place_read(const place *at, const gft_type *type, inspect_value *value, gft_error *error);
// What a component is if the file's object for the entry does not name it.
bool place_read_inherited(const place *at, const gft_type *type, inspect_value *value,
                          gft_error *error);

// files.c. A file's address lasts until another is opened.

gft_bytes text_bytes(uint64_t text);
// Takes a copy, unless there is one.
bool text_add(gft_bytes bytes, uint64_t *text, gft_error *error);
// Makes in `onto` the edits that have turned `from` into `to`.
bool text_rebase(gft_name path, const uint64_t from_and_to[2], uint64_t onto, uint64_t *result,
                 gft_error *error);
// The path as resources are named.
const char *file_title(gft_name path);
// Brings the file's draft up to date with the disk, and its resources with the draft. NULL on
// failure.
inspect_file *file_open(const char *path, gft_error *error);
// Fails with the error of a resource that could not be loaded from the file or its draft.
bool file_has_loaded(gft_name path, gft_error *error);
// Replaces the draft, and has the world follow. If it does not load, the former one stays.
bool file_put_draft(inspect_file *file, uint64_t draft, gft_error *error);
// Replaces the file on the disk, and makes that the draft's base.
bool file_write(inspect_file *file, uint64_t text, gft_error *error);
// Drops the draft for what is on the disk.
bool file_discard_draft(inspect_file *file, gft_error *error);
void files_follow_disk(void);
void files_attach(void);
void files_free(void);

// identities.c

static inline uint64_t step_key(gft_entity entity, const gft_type *type) {
    return gft_hash_add(gft_handle_key(entity), gft_hash_text(type->name));
}
// Appends the living entities of all levels, or with `with_destroyed` all that their files have.
bool identities_list(inspect_entries *entries, bool with_destroyed, gft_error *error);
// Leaves in the list those from `first` on that are no longer alive.
void identities_keep_lost(inspect_entries *entries, uint32_t first);
// Has steps and live edits name the entities that the listed entries are now, and makes the live
// edits of those again. After a restoration, all other entities are gone.
void identities_follow(const inspect_entries *former, bool is_restored);
// Notes that a draft has changed the entity, and what a component was until then, if not NULL.
void identities_mark_touched(gft_entity entity, const inspect_value *former);
// What the component was before a draft changed it, or NULL if none has.
const inspect_value *identities_kept_value(gft_entity entity, const gft_type *type);
// Drops those notes, or only those of the files that have no draft now.
void identities_clear_touched(bool all);

// steps.c. What they note goes into the open step.

// It takes over the two values.
bool step_note_change(inspect_world_change change, gft_error *error);
// The same with copies of these two, either of which may be NULL.
bool step_note_values(inspect_world_change change, const gft_type *type, const void *before,
                      const void *after, gft_error *error);
// Replaces a live edit, or with a serial of 0 removes it. It takes over the edit's values.
bool step_put_live_edit(inspect_live_edit edit, gft_error *error);
// The two that follow are the file's calls, with a note.
bool step_put_draft(inspect_file *file, uint64_t draft, gft_error *error);
bool step_write(inspect_file *file, uint64_t text, gft_error *error);
// Notes a change of a file that has been made.
bool step_note_file(inspect_file_change change, gft_error *error);
// Takes a step back, or makes it again.
bool step_apply(inspect_step *step, bool forward, gft_error *error);
// Puts the open step on the stack, or with no command drops it.
void step_close(gft_name command);
void step_free(inspect_step *step);
// No undo will remove the files that the steps so far have made, which other files may now name.
void steps_leave_new_files(void);

// The values that live edits are of, which a file that follows them is to leave as they are.
typedef GFT_ARRAY(inspect_world_change) guard;
bool guard_add(guard *values, gft_entity entity, const gft_type *type, gft_error *error);
// Puts back those that have changed, and frees them.
void guard_end(guard *values);

// outline.c, references.c and splices.c: see scene_edit.h

// staging.c

// Puts live edits into the drafts of their files and removes them: those of one entity, or of all
// if it is null. With `to_prefab` they go to the entity's prefab.
typedef struct staging {
    gft_entity entity;
    const gft_type *component; // or NULL for all
    gft_scene_file file;       // or null for all
    bool only_open_step;
    bool only_unloaded;
    bool to_prefab;
    bool names_entities; // is set if a reference has been written
} staging;
bool stage_live_edits(staging *what, gft_error *error);
bool stage_is_chosen(const staging *what, const inspect_live_edit *live, uint64_t key);
// Has the entity's draft say again what the file on the disk does of a component.
bool stage_kept_value(gft_entity entity, const gft_type *type, gft_error *error);
// Has the entity's prefab say what its file says of it, or with `discards` the other way round.
// With no `component`, that leaves out where an instance is.
bool stage_overrides(gft_entity entity, const gft_type *component, bool discards, gft_error *error);
// The text that a draft would have with the live edits of its file, for all such files.
typedef void (*staged_text_fn)(gft_name path, uint64_t text, void *context);
void stage_preview(staged_text_fn visit, void *context);
// Notes where each live edit's entity is. One whose level has been unloaded goes into the draft.
void stage_follow_levels(void);
// Brings a scene file up to date, as file_open does.
bool stage_open_file(gft_scene_file file, gft_error *error);
// Opens the file of an entity, and finds its place there.
bool stage_locate(gft_entity entity, place *found, gft_error *error);

// history.c

// Each command that edits is between these two. `succeeded` is what edit_end returns, unless it
// fails itself.
bool edit_begin(gft_error *error);
bool edit_end(const char *command, bool succeeded, gft_error *error);
// Tells of an edit that has failed after its command returned.
void edit_report(const gft_error *error);
// Closes a drag's step once the drag is over.
void edit_end_joined(void);

// keep.c

// Takes the marks from the entities whose files have been kept.
void keep_clear_marks(void);

// recovery.c

// Takes up the drafts that an earlier run left, and from then on stores those of this one.
void recovery_begin(void);
// Stores the unkept edits, if they have changed.
void recovery_store(void);

// modes.c

void modes_follow(void);

// Each registers the commands of its file.
void history_attach(void);
void keep_attach(void);
void structure_attach(void);
void prefabs_attach(void);
void documents_attach(void);
void modes_attach(void);

#endif
