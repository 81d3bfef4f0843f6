// The scene files that are in the world: loading, unloading, and following their saves.
#include "files.h"

typedef struct file_request {
    const char *path;
    gft_scene_file file;
} file_request;

static void load_file(void *context) {
    file_request *request = context;
    request->file = gft_scene_file_load(request->path);
}

static void release_file(void *context) {
    gft_resource->release(gft_handle_of(*(const gft_scene_file *)context));
}

void scene_instance_follow(uint32_t index) {
    scene_instance *instance = &stage->files.instances.items[index];
    const gft_resource_info info = gft_resource->info(gft_handle_of(instance->file));
    if ((instance->loaded && info.version == instance->version) ||
        !gft_resource_has_loaded(gft_handle_of(instance->file))) {
        return;
    }
    instance->loaded = true;
    instance->version = info.version;
    if (!scene_apply(&instance->applied, &gft_scene_file_get(instance->file)->outline,
                     &instance->origin)) {
        gft_log_error("there was no room for all of %s; the world may lack some of it", info.path);
    }
}

scene_instance *scene_instance_add(gft_scene_file file, gft_module owner) {
    const scene_instance instance = {
        .file = file,
        .owner = owner,
        .applied = {.entries.allocator = stage->allocator, .parts.allocator = stage->allocator}};
    if (gft_array_push(&stage->files.instances, instance)) {
        return &gft_array_last(&stage->files.instances);
    }
    gft_log_error("out of memory for %s", gft_resource->info(gft_handle_of(file)).path);
    gft_host->run_as(gft_self, release_file, &file);
    return NULL;
}

// NULL, with an error in the log, on failure.
static scene_instance *add_for_caller(const char *path) {
    file_request request = {.path = path};
    return gft_host->run_as(gft_self, load_file, &request) && !gft_is_null(request.file)
               ? scene_instance_add(request.file, gft_host->caller())
               : NULL;
}

void scene_instance_forget(uint32_t index) {
    scene_outline_free(&stage->files.instances.items[index].applied);
    gft_host->run_as(gft_self, release_file, &stage->files.instances.items[index].file);
    gft_array_remove(&stage->files.instances, index);
}

gft_scene_file scene_load(const char *path) {
    if (!gft_ecs->may_change("gft_scene->load") || !add_for_caller(path)) {
        return (gft_scene_file){0};
    }
    scene_instance_follow(stage->files.instances.count - 1);
    return gft_array_last(&stage->files.instances).file;
}

gft_entity scene_instantiate(const char *path) {
    scene_instance *instance =
        gft_ecs->may_change("gft_scene->instantiate") ? add_for_caller(path) : NULL;
    if (!instance) {
        return (gft_entity){0};
    }
    if (scene_outline_is_prefab(&gft_scene_file_get(instance->file)->outline)) {
        scene_instance_follow(stage->files.instances.count - 1);
    }
    if (!instance->applied.entries.count) {
        const char *cause = gft_resource->info(gft_handle_of(instance->file)).error;
        gft_log_error("cannot instantiate %s: %s", path,
                      cause ? cause : "a prefab has exactly one entity at the top");
        scene_instance_forget(stage->files.instances.count - 1);
        return (gft_entity){0};
    }
    instance->is_prefab = true;
    return instance->applied.entries.items[0].entity;
}

static void remove_instance(uint32_t index) {
    scene_withdraw(&stage->files.instances.items[index].applied);
    scene_instance_forget(index);
}

// The index, plus one, of the calling module's latest load of the file; 0 if it has none.
static uint32_t find_instance(gft_scene_file file) {
    const gft_module caller = gft_host->caller();
    uint32_t number = stage->files.instances.count;
    while (number && !(!stage->files.instances.items[number - 1].is_prefab &&
                       gft_same(stage->files.instances.items[number - 1].file, file) &&
                       gft_same(stage->files.instances.items[number - 1].owner, caller))) {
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
}

void scene_unload_ownerless(void) {
    for (uint32_t i = stage->files.instances.count; i-- > 0;) {
        if (!gft_host->module_name(stage->files.instances.items[i].owner)) {
            remove_instance(i);
        }
    }
}

// A save that was restored since may not have had it.
static void unload_if_loaded(gft_scene_file file) {
    if (find_instance(file)) {
        scene_unload(file);
    }
}

// The old scene stays until the new one has loaded, so that a mistyped path does not empty the
// world.
void scene_follow_setting(void) {
    if (settings->file.text != stage->files.first_path.text) {
        stage->files.first_path = settings->file;
        unload_if_loaded(stage->files.next_file);
        stage->files.next_file =
            settings->file.text ? scene_load(settings->file.text) : (gft_scene_file){0};
        stage->files.awaiting_file = true;
    }
    if (!stage->files.awaiting_file) {
        return;
    }
    const uint32_t number = find_instance(stage->files.next_file);
    if (!settings->file.text || (number && stage->files.instances.items[number - 1].loaded)) {
        unload_if_loaded(stage->files.first_file);
        stage->files.first_file = stage->files.next_file;
        stage->files.next_file = (gft_scene_file){0};
        stage->files.awaiting_file = false;
    }
}

void scene_follow_files(void) {
    for (uint32_t i = stage->files.instances.count; i-- > 0;) {
        const scene_instance *instance = &stage->files.instances.items[i];
        if (instance->is_prefab && (!instance->applied.entries.count ||
                                    !gft_ecs->alive(instance->applied.entries.items[0].entity))) {
            scene_instance_forget(i);
        }
    }
    for (uint32_t i = 0; i < stage->files.instances.count; i++) {
        scene_instance_follow(i);
    }
    scene_follow_setting();
}
