// Modules that capture and restore something of their own, kept in the runtime's registry.
#include "saves.h"

#include <graft/registry.h>

GFT_STRUCT(scene_participant, (foreign(const gft_type), type), (gft_name, family));

enum { CAPTURE, RESTORE, ORPHANED };

typedef struct participant_call {
    void *value;
    bool captured;
} participant_call;

// The handles of one participant's that a world held, by their keys.
typedef struct handle_search {
    const char *family;
    bool adding; // or else removing
    GFT_MAP(gft_handle) handles;
} handle_search;

void scene_add_participant(const gft_participant *given) {
    gft_participant participant;
    gft_desc_copy(gft_participant, &participant, given);
    GFT_ASSERT(participant.type && participant.type->fields && participant.capture &&
               participant.restore);
    scene_participant *kept = gft_registry->data(gft_registry->add(&(gft_registration_desc){
        .provider = gft_self,
        .kind = gft_type_of(scene_participant),
        .name = "participant",
        .functions = {[CAPTURE] = (gft_function)participant.capture,
                      [RESTORE] = (gft_function)participant.restore,
                      [ORPHANED] = (gft_function)participant.orphaned},
        .patient = true,
    }));
    if (kept) {
        *kept = (scene_participant){
            participant.type, {participant.handle_type ? participant.handle_type->family : NULL}};
    }
}

static gft_registration_list participants(void) {
    return gft_registry->list(gft_self, gft_type_of(scene_participant));
}

static const scene_participant *participant_at(uint32_t index) {
    return gft_registry->data(participants().items[index]);
}

static gft_name module_at(uint32_t index) {
    return (gft_name){gft_host->module_name(gft_registry->owner(participants().items[index]))};
}

const gft_type *scene_capture_type(gft_name module) {
    for (uint32_t i = 0; i < participants().count; i++) {
        if (module_at(i).text == module.text) {
            return participant_at(i)->type;
        }
    }
    return NULL;
}

bool scene_is_absent(const scene_module_state *state) {
    gft_module_info info;
    return state->is_capture ? !scene_capture_type(state->module)
                             : !scene_module_named(state->module, &info);
}

const char *scene_participant_of_handle(const gft_type *type) {
    for (uint32_t i = 0; i < participants().count; i++) {
        if (participant_at(i)->family.text == type->family) {
            return module_at(i).text;
        }
    }
    return NULL;
}

const scene_module_state *scene_find_capture(const scene_snapshot *snapshot, const char *module) {
    for (uint32_t i = 0; module && i < snapshot->states.count; i++) {
        const scene_module_state *state = &snapshot->states.items[i];
        if (state->is_capture && state->module.text == module) {
            return state;
        }
    }
    return NULL;
}

static void call_capture(const gft_function *functions, void *context) {
    participant_call *call = context;
    const gft_participant participant = {.capture =
                                             (GFT_TYPEOF(participant.capture))functions[CAPTURE]};
    call->captured = participant.capture(call->value);
}

static void call_restore(const gft_function *functions, void *value) {
    const gft_participant participant = {.restore =
                                             (GFT_TYPEOF(participant.restore))functions[RESTORE]};
    participant.restore(value);
}

static void call_orphaned(const gft_function *functions, void *context) {
    const handle_search *search = context;
    const gft_participant participant = {.orphaned =
                                             (GFT_TYPEOF(participant.orphaned))functions[ORPHANED]};
    for (uint32_t slot = 0; participant.orphaned && slot < search->handles.capacity; slot++) {
        if (gft_map_used(&search->handles, slot)) {
            participant.orphaned(search->handles.items[slot]);
        }
    }
}

// One that is suspended is left out.
bool scene_take_captures(scene_snapshot *snapshot) {
    for (uint32_t i = 0; i < participants().count; i++) {
        const scene_module_state state = {
            module_at(i), scene_values_make(snapshot->allocator, participant_at(i)->type, 1), true};
        participant_call call = {state.value.data, false};
        const bool ran =
            call.value && gft_registry->invoke(participants().items[i], call_capture, &call);
        if (call.captured && gft_array_push(&snapshot->states, state)) {
            continue;
        }
        scene_values_free(state.value);
        if (ran || !call.value) {
            return false;
        }
    }
    return true;
}

static void note_handle(const gft_type *type, gft_handle *handle, void *context) {
    handle_search *search = context;
    if (type->family != search->family || gft_is_null(*handle)) {
        return;
    }
    gft_handle *noted =
        search->adding ? gft_map_put(&search->handles, gft_handle_key(*handle)) : NULL;
    if (noted) {
        *noted = *handle;
    } else {
        gft_map_remove(&search->handles, gft_handle_key(*handle));
    }
}

static void note_handles(scene_values values, void *search) {
    for (size_t i = 0; values.data && i < values.count; i++) {
        gft_types->each_handle(values.type, values.data + i * values.type->size, note_handle,
                               search);
    }
}

// Tells a participant which of its handles have been lost to a save that lacks its capture. Such a
// save has null for each, so only module state can have kept one from the running game.
static void report_orphans(uint32_t index, const scene_snapshot *before) {
    handle_search search = {.family = participant_at(index)->family.text, .adding = true};
    scene_snapshot_each(before, false, note_handles, &search);
    search.adding = false;
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        if (info.state_type && !info.not_saved) {
            gft_types->each_handle(info.state_type, info.state, note_handle, &search);
        }
    }
    gft_registry->invoke(participants().items[index], call_orphaned, &search);
    gft_map_free(&search.handles);
}

bool scene_restore_captures(const scene_snapshot *snapshot, const scene_snapshot *before) {
    bool restored = true;
    for (uint32_t i = 0; i < participants().count; i++) {
        const scene_module_state *state = scene_find_capture(snapshot, module_at(i).text);
        if (!state && before && participant_at(i)->family.text) {
            report_orphans(i, before);
        } else if (state) {
            const scene_values value =
                scene_values_copy(scene->allocator, state->value, participant_at(i)->type);
            if (value.data) {
                gft_registry->invoke(participants().items[i], call_restore, value.data);
            }
            restored &= value.data != NULL;
            scene_values_free(value);
        }
    }
    return restored;
}
