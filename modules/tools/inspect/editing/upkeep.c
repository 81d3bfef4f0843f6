// What editing does as each frame begins, and when the module starts and ends.
#include "editing.h"

bool inspect_put_off(const char *command, gft_json_value arguments, gft_error *error) {
    inspect_late_command late = {.command = gft_names->intern(command)};
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, SIZE_MAX);
    gft_json->write(writer, NULL, gft_type_of(gft_json_value), &arguments);
    if (gft_json->finish(writer, error)) {
        late.arguments = gft_names->intern(arguments ? text.items : "{}");
    }
    gft_array_free(&text);
    return (late.arguments.text && gft_array_push(&edits->late_commands, late)) ||
           edit_out_of_memory(error);
}

static void run_late_commands(void) {
    for (uint32_t i = 0; i < edits->late_commands.count; i++) {
        const inspect_late_command late = edits->late_commands.items[i];
        gft_error error;
        if (!inspect_run_own(late.command.text, late.arguments.text, &error)) {
            edit_report(&error);
        }
    }
    edits->late_commands.count = 0;
}

static uint64_t hash_world_files(void) {
    return gft_hash_add(gft_resource->revision(), gft_ecs->version());
}

static void begin_frame(void) {
    if (gft_frame->time()->resimulating) {
        return;
    }
    modes_follow();
    edit_end_joined();
    run_late_commands();
    if (edits->is_joined) {
        return;
    }
    files_follow_disk();
    keep_clear_marks();
    if (edits->live_edits.count && gft_scene_files && edits->revision != hash_world_files()) {
        stage_follow_levels();
        edits->revision = hash_world_files();
    }
    recovery_store();
}

void inspect_attach_editing(void) {
    files_attach();
    history_attach();
    keep_attach();
    structure_attach();
    prefabs_attach();
    documents_attach();
    modes_attach();
    gft_frame->bracket(GFT_PHASE_RELOAD, "editing", NULL, begin_frame);
}

static void free_steps(void) {
    for (uint32_t i = 0; i < edits->steps.count; i++) {
        step_free(&edits->steps.items[i]);
    }
    step_free(&edits->open);
}

void inspect_end_editing(void) {
    edits->is_joined = false;
    if (gft_scene_files || !edits->live_edits.count) {
        recovery_store();
    }
    identities_clear_touched(true);
    files_free();
    free_steps();
    for (uint32_t slot = 0; slot < edits->live_edits.capacity; slot++) {
        if (gft_map_used(&edits->live_edits, slot)) {
            value_free(&edits->live_edits.items[slot].was);
            value_free(&edits->live_edits.items[slot].wanted);
        }
    }
    for (size_t i = 0; i < GFT_COUNT(edits->stated); i++) {
        value_free(&edits->stated[i]);
    }
    gft_timeline->set_editing(false, NULL);
}
