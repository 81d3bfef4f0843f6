// The data of editing. There are two kinds of edit that no file has yet. A *live edit* is a
// component that has been set in the running world. A *draft* is a file's text with changes, which
// is loaded in place of the file. Keeping a live edit first puts it into the draft.
#ifndef INSPECT_EDITING_STATE_H
#define INSPECT_EDITING_STATE_H

#include <graft/graft.h>

// A component or a state, in the layout that it had. No data means that there is no such component.
GFT_STRUCT(inspect_value, (foreign(const gft_type), type), (foreign(void), data));

GFT_STRUCT(inspect_live_edit,
    (gft_entity, entity),
    (uint64_t, serial),      // in the order in which they were first made; 0 if there is none
    (inspect_value, was),    // what its file said
    (inspect_value, wanted), // that with the edits, and nothing of what the game has changed
    (gft_scene_file, file),  // with the next two, where it was last seen
    (uint32_t, version),
    (uint32_t, number),
    (bool, is_unloaded)); // its level has gone, and its file is still of that version

// The bytes of a version of a file. They are known by their hash, and 0 stands for no file.
GFT_STRUCT(inspect_text, (array(uint8_t), bytes), (bool, is_used));

GFT_STRUCT(inspect_file,
    (gft_name, path), // absolute
    (uint64_t, base), // the text on the disk that the draft stems from
    (uint64_t, draft),
    (uint64_t, shown), // the text that its resources were last loaded from
    (gft_name, conflict), // why the draft cannot be merged with what is on the disk now
    (bool, has_changed)); // on the disk, since it was last looked at

// Each change has its value before at the index 0, and after at 1.
GFT_STRUCT(inspect_world_change,
    (gft_entity, entity),
    (gft_name, module), // in place of the entity, for its state
    (fixed(inspect_value, 2), values));
GFT_STRUCT(inspect_file_change, (gft_name, path), (fixed(uint64_t, 2), drafts), (fixed(uint64_t, 2), disks));

// An entity of a level, by what stays the same when it is made again.
GFT_STRUCT(inspect_entry, (gft_entity, entity), (uint32_t, level), (uint32_t, number), (gft_name, name));
GFT_STRUCT(inspect_entries, (array(inspect_entry), list));

// An entity that a draft has changed, with those of its components as the file on the disk has
// them.
GFT_STRUCT(inspect_touched, (gft_entity, entity), (array(inspect_value), kept));

// One step of undo.
GFT_STRUCT(inspect_step,
    (gft_name, command),
    (array(inspect_world_change), changes),
    (array(inspect_live_edit), live_edits), // undo and redo exchange these for the present ones
    (array(inspect_file_change), files),
    (inspect_entries, lost)); // what its files took out of the world when they last changed

// Where the open step has a component; each is an index plus one, or 0.
GFT_STRUCT(inspect_step_place, (uint32_t, change), (uint32_t, live_edit));

GFT_STRUCT(inspect_late_command, (gft_name, command), (gft_name, arguments));

GFT_STRUCT(inspect_editing,
    (map(inspect_live_edit), live_edits), // by entity and component
    (uint64_t, last_serial),
    (array(inspect_file), files),
    (map(inspect_text), texts),
    (map(inspect_touched), touched), // by the entities' handles
    (uint32_t, drafts), // how many files had one when that was last cleared
    (map(bool), retained),       // the resources that steps name, by their handles
    (fixed(inspect_value, 3), stated), // what gft_inspect->stated last gave

    (array(inspect_step), steps),
    (uint32_t, done), // how many of those have not been undone
    (inspect_step, open),
    (map(inspect_step_place), open_places),
    (uint64_t, joined_until), // one more than the last frame in which edits were joined
    (bool, is_joined),        // the open step is a drag's
    (bool, is_recording),     // the command that is running comes from a tool
    (array(inspect_late_command), late_commands),
    (uint64_t, version),
    (gft_name, error), // of the last edit that failed after its command had returned
    (array(uint64_t), listed), // the keys of the live edits that change anything
    (uint64_t, listed_version),
    (uint64_t, revision), // of the resources and the world, when live edits were last looked for in their files

    (gft_snapshot, start), // of the game when its levels had just been loaded
    (gft_snapshot, left),  // of the game when editing began
    (uint64_t, levels),    // a hash of those that `start` has
    (bool, has_editor),    // and so `start` is kept up to date
    (bool, is_entering),   // the world is yet to be made ready for editing
    (bool, is_leaving),
    (bool, has_recovered), // and so unkept edits are stored against a crash
    (uint64_t, stored_version));

#endif
