// Captures and restores the queued events that belong to the world. The runtime's own events, and
// those posted by modules that are not saved, stay in the queue whatever is restored.
#include "saves.h"

#include <graft/events.h>
#include <graft/watch.h>

typedef struct event_capture {
    scene_snapshot *snapshot;
    bool taken;
} event_capture;

static bool has_pointers(const gft_type *type) {
    bool found = false;
    for (uint32_t i = 0; !found && type->fields && i < type->count; i++) {
        found =
            type->fields[i].target || (type->fields[i].type && has_pointers(type->fields[i].type));
    }
    return found || type->kind == GFT_KIND_JSON;
}

bool scene_is_world_event(const gft_type *type) {
    const gft_type *const of_the_runtime[] = {
        gft_type_of(gft_news), gft_type_of(gft_coded_news), gft_type_of(gft_module_change),
        gft_type_of(gft_file_change), gft_type_of(gft_resource_change)};
    for (size_t i = 0; i < GFT_COUNT(of_the_runtime); i++) {
        if (type->name == of_the_runtime[i]->name) {
            return false;
        }
    }
    return !type->has_containers && !has_pointers(type);
}

// Restored events are posted by the scene module.
static bool belongs_to_world(const gft_queued_events *queued) {
    gft_module_info poster;
    return scene_is_world_event(queued->type) &&
           (gft_same(queued->poster, gft_self) ||
            !scene_module_named((gft_name){gft_host->module_name(queued->poster)}, &poster) ||
            !poster.not_saved);
}

static bool take(const gft_queued_events *queued, void *context) {
    event_capture *work = context;
    if (work->taken && belongs_to_world(queued)) {
        const scene_values events = {.type = queued->type,
                                     .data = (uint8_t *)queued->events,
                                     .count = (uint32_t)queued->count};
        const scene_values copy = scene_values_copy(work->snapshot->allocator, events, events.type);
        work->taken = copy.data && gft_array_push(&work->snapshot->events, copy);
        if (!work->taken) {
            scene_values_free(copy);
        }
    }
    return true;
}

bool scene_take_events(scene_snapshot *snapshot) {
    event_capture work = {snapshot, true};
    gft_events->filter_queued(take, &work);
    return work.taken;
}

static bool belongs_to_run(const gft_queued_events *queued, GFT_UNUSED void *context) {
    return !belongs_to_world(queued);
}

bool scene_restore_events(const scene_snapshot *snapshot) {
    gft_events->filter_queued(belongs_to_run, NULL);
    bool restored = true;
    for (uint32_t i = 0; i < snapshot->events.count; i++) {
        const scene_values events = snapshot->events.items[i];
        for (size_t n = 0; restored && n < events.count; n++) {
            restored = gft_events->post(events.type, events.data + n * events.type->size);
        }
    }
    return restored;
}
