// The scene as a participant in snapshots and keyframes.
#include "saves.h"

static bool capture_absent_states(scene_captured_details *details) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < scene->saves.absent_states.count; i++) {
        const scene_module_state *state = &scene->saves.absent_states.items[i];
        const scene_captured_state captured = {
            state->module, state->is_capture,
            gft_capture->add_chunk(state->value.type, state->value.data, 1, (gft_chunk){0})};
        ok = !gft_is_null(captured.value) && gft_array_push(&details->absent_states, captured);
    }
    return ok;
}

static bool capture_kept(scene_captured_details *details) {
    const scene_resource_refs *kept = &scene->saves.kept;
    bool ok = true;
    for (uint32_t slot = 0; ok && slot < kept->resources.capacity; slot++) {
        ok = !gft_map_used(&kept->resources, slot) ||
             gft_array_push(&details->kept,
                            gft_handle_as(gft_scene_file, kept->resources.items[slot]));
    }
    return ok;
}

static bool capture(void *value) {
    scene_capture *captured = value;
    scene_captured_details *details = &captured->gft_unchecked;
    return scene_capture_tree(&captured->tree) && scene_capture_pass(&details->pass) &&
           scene_capture_files(&details->files) && capture_absent_states(details) &&
           capture_kept(details);
}

// For a snapshot, which may have the state of a module that has left since.
static bool follow_part(const gft_part *part, void *context) {
    if (part->kind == GFT_PART_EVENTS) {
        return true;
    }
    const scene_module_state state = scene_state_of(part);
    return part->kind != GFT_PART_STATE ||
           (scene_keep_if_absent(&state) && scene_refs_add_all(context, state.value));
}

// A keyframe has just the resources kept that were then. A snapshot is as a save in this.
static bool restore_states(const scene_captured_details *details) {
    scene_free_absent_states();
    scene_resource_refs held = {.resources.allocator = scene->allocator};
    bool ok = true;
    for (uint32_t i = 0; i < details->absent_states.count; i++) {
        const scene_captured_state *captured = &details->absent_states.items[i];
        const gft_chunk_view view = gft_capture->read_chunk(captured->value);
        const scene_module_state state = {
            captured->module,
            {.type = view.type, .data = (uint8_t *)view.values, .count = 1},
            captured->is_capture};
        ok &= view.count != 1 || !view.type->fields ||
              (scene_keep_if_absent(&state) && scene_refs_add_all(&held, state.value));
    }
    const bool is_snapshot =
        gft_capture->context()->kind == GFT_CAPTURE_SNAPSHOT && !scene->saves.opening_save;
    for (uint32_t i = 0; !is_snapshot && i < details->kept.count; i++) {
        ok &= gft_is_null(details->kept.items[i]) ||
              scene_refs_add(&held, gft_handle_of(details->kept.items[i]));
    }
    if (is_snapshot) {
        ok &= gft_capture->each_part(follow_part, &held, NULL);
        return scene_keep_resources(held) && ok;
    }
    scene_refs_release(&scene->saves.kept);
    scene->saves.kept = held;
    return ok;
}

static void restore(const void *value) {
    const scene_capture *captured = value;
    const scene_captured_details *details = &captured->gft_unchecked;
    scene->files.paths = NULL; // in case a fault cut a load short
    gft_error error = {"out of memory"};
    bool ok = scene_restore_tree(&captured->tree, &error);
    ok &= scene_restore_pass(&details->pass);
    ok &= scene_restore_files(&details->files, &error);
    ok &= restore_states(details);
    if (!ok) {
        gft_module_fail("%s", error.message);
    }
}

// This process has its own versions of a foreign capture's files.
static void finish(void) {
    if (!gft_capture->context()->rewinds_content || gft_capture->context()->is_foreign) {
        scene_follow_edits();
    }
    if (gft_capture->context()->kind == GFT_CAPTURE_KEYFRAME) {
        scene_mark_frame_end();
    }
}

void scene_attach_participant(void) {
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(scene_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .from = GFT_CAPTURE_SNAPSHOT,
                                                .early = true,
                                                .finish = finish});
}
