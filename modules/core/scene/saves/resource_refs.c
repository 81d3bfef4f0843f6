// Sets of references, by which the scene module keeps resources loaded.
#include "saves.h"

typedef struct search {
    scene_resource_refs *refs;
    const scene_resource_refs *among; // if set, any other resource is passed over
    bool held;
} search;

bool scene_refs_add(scene_resource_refs *refs, gft_handle resource) {
    gft_handle *kept = gft_map_put(&refs->resources, gft_handle_key(resource));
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
        work->held &= scene_refs_add(work->refs, *handle);
    }
}

bool scene_refs_add_all(scene_resource_refs *refs, scene_values values) {
    return scene_refs_add_among(refs, NULL, values);
}

bool scene_refs_add_among(scene_resource_refs *refs, const scene_resource_refs *among,
                          scene_values values) {
    search work = {refs, among, true};
    for (size_t i = 0; i < values.count; i++) {
        gft_types->each_handle(values.type, values.data + i * values.type->size, hold_if_resource,
                               &work);
    }
    return work.held;
}

void scene_refs_release(scene_resource_refs *refs) {
    for (uint32_t slot = 0; slot < refs->resources.capacity; slot++) {
        if (gft_map_used(&refs->resources, slot)) {
            gft_resource->release(refs->resources.items[slot]);
        }
    }
    gft_map_free(&refs->resources);
}

bool scene_keep_resources(scene_resource_refs held) {
    bool ok = true;
    gft_module_info info;
    for (uint32_t i = 0; scene->saves.kept.resources.count && gft_host->module_at(i, &info); i++) {
        ok &= !info.state_type || gft_same(info.module, gft_self) ||
              scene_refs_add_among(
                  &held, &scene->saves.kept,
                  (scene_values){.type = info.state_type, .data = info.state, .count = 1});
    }
    scene_refs_release(&scene->saves.kept);
    scene->saves.kept = held;
    return ok;
}
