// The parts of a save that the runtime captures, and the states of modules that are not in the run.
#include "saves.h"

bool scene_is_absent(const scene_module_state *state) {
    gft_module_info info;
    return state->is_capture ? !gft_capture->saved_type(state->module)
                             : !scene_module_named(state->module, &info);
}

bool scene_keep_if_absent(const scene_module_state *state) {
    if (!scene_is_absent(state)) {
        return true;
    }
    scene_module_state kept = *state;
    kept.value = scene_values_copy(scene->allocator, state->value, state->value.type);
    if (kept.value.data && gft_array_push(&scene->saves.absent_states, kept)) {
        return true;
    }
    scene_values_free(kept.value);
    return false;
}

void scene_free_absent_states(void) {
    while (scene->saves.absent_states.count) {
        scene_values_free(gft_array_pop(&scene->saves.absent_states).value);
    }
}

static scene_values values_of(const gft_part *part) {
    return (scene_values){
        .type = part->type, .data = (uint8_t *)part->values, .count = part->count};
}

scene_module_state scene_state_of(const gft_part *part) {
    return (scene_module_state){part->module, values_of(part), part->kind == GFT_PART_PARTICIPANT};
}

static bool take_state(scene_snapshot *snapshot, scene_module_state state) {
    state.value = scene_values_copy(snapshot->allocator, state.value, state.value.type);
    if (state.value.data && gft_array_push(&snapshot->states, state)) {
        return true;
    }
    scene_values_free(state.value);
    return false;
}

static bool take_part(const gft_part *part, void *context) {
    scene_snapshot *snapshot = context;
    if (part->kind != GFT_PART_EVENTS) {
        return take_state(snapshot, scene_state_of(part));
    }
    const scene_values events = scene_values_copy(snapshot->allocator, values_of(part), part->type);
    if (events.data && gft_array_push(&snapshot->events, events)) {
        return true;
    }
    scene_values_free(events);
    return false;
}

bool scene_take_parts(scene_snapshot *snapshot, gft_error *error) {
    bool taken = gft_capture->each_part(take_part, snapshot, error);
    for (uint32_t i = 0; taken && i < scene->saves.absent_states.count; i++) {
        const scene_module_state *state = &scene->saves.absent_states.items[i];
        taken = !scene_is_absent(state) || take_state(snapshot, *state) ||
                gft_fail(error, "out of memory");
    }
    return taken;
}
