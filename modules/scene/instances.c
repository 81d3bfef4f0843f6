// The scene files that are in the world: loading, unloading, and following their saves.
#include "stage.h"

static void follow(scene_instance *instance) {
    const gft_resource_info info = gft_resource->info(gft_handle_of(instance->file));
    const bool usable = info.state == GFT_RESOURCE_READY || info.state == GFT_RESOURCE_STALE;
    if (!usable || (instance->loaded && info.version == instance->version)) {
        return;
    }
    instance->loaded = true;
    instance->version = info.version;
    if (!scene_apply(&instance->applied, &gft_scene_file_get(instance->file)->outline)) {
        gft_log_error("there was no room for all of %s; the world may lack some of it", info.path);
    }
}

gft_scene_file scene_load(const char *path) {
    if (!gft_ecs->may_change("gft_scene->load")) {
        return (gft_scene_file){0};
    }
    const scene_instance instance = {.file = gft_scene_file_load(path),
                                     .owner = gft_host->caller()};
    if (gft_is_null(instance.file)) {
        return instance.file;
    }
    if (!gft_array_push(&stage->instances, instance)) {
        gft_log_error("out of memory for %s", path);
        gft_resource->release(gft_handle_of(instance.file));
        return (gft_scene_file){0};
    }
    follow(&gft_array_last(&stage->instances));
    return instance.file;
}

static void remove_instance(uint32_t index) {
    scene_withdraw(&stage->instances.items[index].applied);
    scene_outline_free(&stage->instances.items[index].applied);
    gft_array_remove(&stage->instances, index);
}

// The index, plus one, of the calling module's latest load of the file; 0 if it has none.
static uint32_t find_instance(gft_scene_file file) {
    const gft_module caller = gft_host->caller();
    uint32_t number = stage->instances.count;
    while (number && !(gft_same(stage->instances.items[number - 1].file, file) &&
                       gft_same(stage->instances.items[number - 1].owner, caller))) {
        number--;
    }
    return number;
}

void scene_unload(gft_scene_file file) {
    if (gft_is_null(file) || !gft_ecs->may_change("gft_scene->unload")) {
        return;
    }
    const uint32_t number = find_instance(file);
    if (!number) {
        gft_log_error("%s unloads a scene that it has not loaded",
                      gft_host->module_name(gft_host->caller()));
        return;
    }
    remove_instance(number - 1);
    gft_resource->release(gft_handle_of(file));
}

void scene_unload_ownerless(void) {
    for (uint32_t i = stage->instances.count; i-- > 0;) {
        if (!gft_host->module_name(stage->instances.items[i].owner)) {
            remove_instance(i);
        }
    }
}

// The old scene stays until the new one has loaded, so that a mistyped path does not empty the
// world.
static void follow_setting(void) {
    if (settings->file.text != stage->first_path.text) {
        stage->first_path = settings->file;
        scene_unload(stage->next_file);
        stage->next_file =
            settings->file.text ? scene_load(settings->file.text) : (gft_scene_file){0};
        stage->awaiting_file = true;
    }
    if (!stage->awaiting_file) {
        return;
    }
    const uint32_t number = find_instance(stage->next_file);
    if (!settings->file.text || (number && stage->instances.items[number - 1].loaded)) {
        scene_unload(stage->first_file);
        stage->first_file = stage->next_file;
        stage->next_file = (gft_scene_file){0};
        stage->awaiting_file = false;
    }
}

void scene_follow_files(void) {
    for (uint32_t i = 0; i < stage->instances.count; i++) {
        follow(&stage->instances.items[i]);
    }
    follow_setting();
}
