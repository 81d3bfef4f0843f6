// The inspect module's data, and the calls that its files make to each other. All of it is on the
// runtime's heap, so that watching memory does not show in what is watched.
#ifndef INSPECT_STATE_H
#define INSPECT_STATE_H

#include "editing/state.h"

#define INSPECT_MILLISECOND ((uint64_t)1000000)

// One callback's or one module's nanoseconds in the frames of the present window.
GFT_STRUCT(inspect_sum,
    (gft_mean_timing, about),
    (uint64_t, main),
    (uint64_t, workers),
    (uint64_t, worst),
    (uint64_t, frame), // the last that added to it
    (uint64_t, in_frame),
    (uint64_t, module_main)); // for sorting

GFT_SETTINGS(inspect_settings, settings,
    (gft_physics_view, draw_physics) help("What is drawn of the physics at the start"));

GFT_STRUCT(inspect_path, (array(gft_vec3), points));

// Moments are on the platform's clock.
GFT_STATE(inspect_state, inspect,
    (uint64_t, run), // differs from one start to the next

    (uint64_t, frame_count),
    (fixed(uint32_t, GFT_INSPECT_HISTORY), frame_microseconds),
    (uint64_t, timed_until),
    (uint64_t, window_end),
    (uint32_t, window_frames),
    (map(inspect_sum), sums),
    (array(inspect_sum), ranking),
    (array(gft_mean_timing), timings),

    (uint64_t, sampled_until),
    (uint64_t, next_sample),
    (uint64_t, sample_count),
    (uint64_t, last_live),
    (gft_memory_point, next_point), // the growth since the last sample
    (fixed(gft_memory_point, GFT_INSPECT_HISTORY), points),
    (array(gft_memory_curve), curves),
    (gft_memory_sample, health_since),
    (fixed(gft_health_figure, GFT_HEALTH_FIGURES), health),

    (array(gft_problem), problems), // the copies that inspect_problem_at has returned

    (bool, may_hold_broken),
    (map(gft_handle), unused_files), // broken ones that the present search has not found in use
    (uint32_t, searched),            // entity indices
    (uint32_t, frames_since_search),

    (gft_entity, followed),
    (uint64_t, pass), // of the loop, in which `growing_path` is being traced
    (inspect_path, growing_path),
    (inspect_path, latest_path),
    (inspect_path, former_path),

    (gft_physics_view, physics_view),

    (array(gft_content_file), content),
    (bool, has_listed_content),

    (inspect_editing, editing));

// journal.c

// Notes a command that has changed the game, so that it is run again when this frame is.
void inspect_note_command(const char *name, gft_json_value arguments);
// Takes the next command that is due in this phase. False if there is none. `arguments` is reused.
bool inspect_recall_command(gft_name *name, gft_json_text *arguments);

// commands.c

void inspect_add_command(const gft_command *given);
// Adds a command that acts on the run and not on the game, so that it is no part of history.
void inspect_add_control(const gft_command *given);
// Adds a control that loads files again, which is done only as a frame begins.
void inspect_add_file_command(const gft_command *given);
// Whether files may be loaded again now: as a frame begins, or while no frame of the game runs.
bool inspect_is_between_frames(void);
// Runs one of this module's commands, which is part of history but no step of undo.
bool inspect_run_own(const char *name, const char *arguments, gft_error *error);
bool inspect_command_at(uint32_t index, gft_command_info *info);
bool inspect_find_command(const char *name, gft_command_info *info, gft_error *error);
bool inspect_run(const char *name, const gft_json_document *document, gft_json_value arguments,
                 gft_json_text *reply, gft_error *error);

// panels.c

void inspect_add_panel(const char *title, gft_sheet_fn show);
const char *inspect_panel_at(uint32_t index);
bool inspect_show_panel(uint32_t index, gft_sheet *view);

// frame_history.c and memory_history.c

void inspect_record_frame(uint64_t now);
gft_frame_history inspect_frames(void);
void inspect_record_memory(uint64_t now);
gft_memory_history inspect_memory(void);

// paths.c

gft_loop_paths inspect_paths(void);

// physics_view.c

gft_physics_view inspect_physics_view(void);

// problems.c

const gft_problem *inspect_problem_at(uint32_t index);

// failed_resources.c

// Tells the search for unused files that `value` has just been edited.
void inspect_note_edit(const gft_type *type, void *value);

// content.c

uint32_t inspect_content(bool afresh, const gft_content_file **files);

// search.c

uint32_t inspect_find_entities(gft_entity_search *search, gft_entity *found, uint32_t capacity);

// lookup.c

// Whether it is the tag by which the scene module finds its own entities, which views leave out.
bool inspect_is_bookkeeping(const gft_type *type);
const gft_type *inspect_component(gft_entity entity, uint32_t index);

// Each of the following turns an argument into what it names, or fails with the reason.
bool inspect_entity_named(const char *text, gft_entity *entity, gft_error *error);
// `given` is one, or a list. The result is to be freed either way.
typedef GFT_ARRAY(gft_entity) inspect_entity_list;
bool inspect_entities_named(gft_json_value given, inspect_entity_list *entities, gft_error *error);
bool inspect_module_named(const char *name, gft_module_info *info, gft_error *error);
// The entity's own component of that name, or else any struct's. `entity` may be null.
const gft_type *inspect_type_named(gft_entity entity, const char *name, gft_error *error);
// Narrows `*type` and `*value` to their part at a path such as "legs[2].foot". "" is the whole.
bool inspect_part_named(const char *path, const gft_type **type, void **value, gft_error *error);
bool inspect_needs(bool is_present, const char *module, gft_error *error);

// values.c

// A deep copy of `value`, with `node` read over its part at the path `within`; NULL on failure.
// Give it to inspect_free_value.
void *inspect_edited_copy(gft_call *call, const gft_type *type, const void *value,
                          const char *within, gft_json_value node);
void inspect_free_value(const gft_type *type, void *value);
// Reads `node` over the part of `value` at the path `within`. A failure changes nothing.
bool inspect_edit(gft_call *call, const gft_type *type, void *value, const char *within,
                  gft_json_value node);
bool inspect_edit_text(const gft_type *type, void *value, const char *json, gft_error *error);
// Writes what an editor needs to know of a type.
void inspect_write_shape(gft_json_writer *writer, const char *key, const gft_type *type);
void inspect_write_id(gft_json_writer *writer, const char *key, gft_entity entity);

static inline void inspect_write_number(gft_json_writer *writer, const char *key, uint64_t number) {
    gft_json->write(writer, key, gft_type_of(uint64_t), &number);
}

static inline void inspect_write_bool(gft_json_writer *writer, const char *key, bool value) {
    gft_json->write(writer, key, gft_type_of(bool), &value);
}

// The first of a ring's items to report: the one after `seen`, if that is still kept. A client that
// has seen more than there are was talking to an earlier run.
static inline uint64_t inspect_first_unseen(uint64_t seen, uint64_t count, uint64_t kept) {
    const uint64_t oldest = count > kept ? count - kept : 0;
    return seen > oldest && seen <= count ? seen : oldest;
}

// editing/. Those without a comment are the calls of <graft/inspect.h>.

gft_edit_status inspect_edits(void);
bool inspect_unkept_at(uint32_t index, gft_unkept *unkept);
bool inspect_is_unkept(gft_entity entity);
const void *inspect_stated(gft_entity entity, const gft_type *type, gft_statement statement);
bool inspect_file_value(gft_handle resource, const gft_type **type, const void **value);
void inspect_join_edits(void);
void inspect_watch_levels(void);
// Finds a material or a tuning file that has been loaded.
bool inspect_file_named(const char *path, gft_handle *resource, gft_error *error);
// Has a command run as the next frame begins.
bool inspect_put_off(const char *command, gft_json_value arguments, gft_error *error);
// The command `set` calls the first before it changes anything, and returns what the second does.
bool inspect_begin_set(gft_error *error);
bool inspect_end_set(bool succeeded, gft_error *error);
// Notes that `node` is about to be read over the part `within` of a component, which gives `after`.
// That is NULL if the component is to be removed.
bool inspect_note_component(gft_call *call, gft_entity entity, const gft_type *type,
                            const void *after, const char *within, gft_json_value node);
// Notes what a module's state is about to become.
bool inspect_note_state(const gft_module_info *module, const void *after, gft_error *error);
void inspect_end_editing(void);

// Each registers the commands and the callbacks of its file.
void inspect_attach_commands(void);
void inspect_attach_panels(void);
void inspect_attach_frames(void);
void inspect_attach_memory(void);
void inspect_attach_problems(void);
void inspect_attach_failed_resources(void);
void inspect_attach_run_reports(void);
void inspect_attach_resources(void);
void inspect_attach_entities(void);
void inspect_attach_controls(void);
void inspect_attach_timeline(void);
void inspect_attach_paths(void);
void inspect_attach_physics_view(void);
void inspect_attach_editing(void);

#endif
