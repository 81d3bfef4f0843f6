// Sets of resources that the scene module keeps loaded.
#include "saves.h"

typedef struct search {
    scene_holdings *holdings;
    const scene_holdings *among; // if set, any other resource is passed over
    bool held;
} search;

bool scene_hold(scene_holdings *holdings, gft_handle resource) {
    gft_handle *kept = gft_map_put(&holdings->resources, gft_handle_key(resource));
    if (kept && gft_is_null(*kept)) {
        *kept = resource;
        gft_resource->retain(resource);
    }
    return kept != NULL;
}

static void hold_if_resource(const gft_type *type, gft_handle *handle, void *context) {
    search *work = context;
    if (type->family == gft_type_of(gft_scene_file)->family && !gft_is_null(*handle) &&
        (!work->among || gft_map_get(&work->among->resources, gft_handle_key(*handle)))) {
        work->held &= scene_hold(work->holdings, *handle);
    }
}

bool scene_hold_all_in(scene_holdings *holdings, scene_values values) {
    return scene_hold_again(holdings, NULL, values);
}

bool scene_hold_again(scene_holdings *holdings, const scene_holdings *among, scene_values values) {
    search work = {holdings, among, true};
    for (size_t i = 0; i < values.count; i++) {
        gft_types->each_handle(values.type, values.data + i * values.type->size, hold_if_resource,
                               &work);
    }
    return work.held;
}

void scene_let_go(scene_holdings *holdings) {
    for (uint32_t slot = 0; slot < holdings->resources.capacity; slot++) {
        if (gft_map_used(&holdings->resources, slot)) {
            gft_resource->release(holdings->resources.items[slot]);
        }
    }
    gft_map_free(&holdings->resources);
}
