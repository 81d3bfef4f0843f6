// The inspect module: all that the overlay and the web inspector share. It shows nothing itself.
#include "state.h"

static void record_last_frame(void) {
    if (gft_frame->time()->resimulating && !gft_frame->time()->looping) {
        return;
    }
    const uint64_t now = gft_platform->now();
    inspect_record_frame(now);
    inspect_record_memory(now);
}

static void init(void) {
    inspect->run = gft_hash_mix(gft_platform->now());
    inspect->physics_view = settings->draw_physics;
}

static void attach(void) {
    gft_frame->hook(GFT_PHASE_RELOAD, "history", record_last_frame);
    inspect_attach_commands();
    inspect_attach_run_reports();
    inspect_attach_problems();
    inspect_attach_failed_resources();
    inspect_attach_frames();
    inspect_attach_memory();
    inspect_attach_resources();
    inspect_attach_entities();
    inspect_attach_controls();
    inspect_attach_timeline();
    inspect_attach_paths();
    inspect_attach_physics_view();
    inspect_attach_panels();
    inspect_attach_editing();
}

static void shutdown(void) {
    inspect_end_editing();
}

static const gft_inspect_api api = {
    .command = inspect_add_command,
    .panel = inspect_add_panel,
    .command_at = inspect_command_at,
    .panel_at = inspect_panel_at,
    .find_command = inspect_find_command,
    .run = inspect_run,
    .show_panel = inspect_show_panel,
    .frames = inspect_frames,
    .memory = inspect_memory,
    .problem_at = inspect_problem_at,
    .find_entities = inspect_find_entities,
    .component = inspect_component,
    .edit = inspect_edit_text,
    .paths = inspect_paths,
    .physics_view = inspect_physics_view,
    .edits = inspect_edits,
    .unkept_at = inspect_unkept_at,
    .is_unkept = inspect_is_unkept,
    .stated = inspect_stated,
    .file_value = inspect_file_value,
    .join_edits = inspect_join_edits,
    .watch_levels = inspect_watch_levels,
    .content = inspect_content,
};

GFT_MODULE(inspect, provides(inspect, api), uses(frame), uses(events), uses(json), uses(types),
           uses(platform), uses(registry), uses(journal), uses(timeline), uses(capture),
           uses(json_edit), uses(watch), optional(scene_files), optional(tuning), optional(memory),
           optional(resource), optional(ecs), optional(scene), optional(renderer), state(inspect),
           settings(settings), init, attach, shutdown, not_saved);
