// The scene files that are in the world: loading, unloading, and following edits of the files.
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

// The first time there is nothing to compare with.
static bool build(scene_instance *instance, const scene_definition *file) {
    scene_template prepared;
    const bool built = scene_template_make(&prepared, file) && scene_template_build(&prepared);
    if (built) {
        scene_definition_free(&instance->applied);
        instance->applied = scene_template_take_definition(&prepared);
        instance->origin = SCENE_FROM_FILE;
        scene_definition_resolve(&instance->applied);
    }
    scene_template_free(&prepared);
    return built;
}

void scene_instance_follow(uint32_t index) {
    scene_instance *instance = &scene->files.instances.items[index];
    const gft_resource_info info = gft_resource->info(gft_handle_of(instance->file));
    if ((instance->loaded && info.version == instance->version) ||
        !gft_resource_has_loaded(gft_handle_of(instance->file))) {
        return;
    }
    instance->loaded = true;
    instance->version = info.version;
    const scene_definition *file = &gft_scene_file_get(instance->file)->definition;
    if (instance->applied.entries.count ? !scene_apply(&instance->applied, file, &instance->origin)
                                        : !build(instance, file)) {
        gft_log_error("there was no room for all of %s; the world may lack some of it", info.path);
    }
}

bool scene_instance_is_as_file(const scene_instance *instance) {
    const scene_definition *file = &gft_scene_file_get(instance->file)->definition;
    return instance->loaded && instance->origin == SCENE_FROM_FILE &&
           instance->version == gft_resource->info(gft_handle_of(instance->file)).version &&
           file->entries.count == instance->applied.entries.count &&
           file->components.count == instance->applied.components.count;
}

scene_instance *scene_instance_add(gft_scene_file file, gft_module owner) {
    const scene_instance instance = {.file = file,
                                     .owner = owner,
                                     .applied = {.entries.allocator = scene->allocator,
                                                 .components.allocator = scene->allocator}};
    if (gft_array_push(&scene->files.instances, instance)) {
        return &gft_array_last(&scene->files.instances);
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
    scene_definition_free(&scene->files.instances.items[index].applied);
    gft_host->run_as(gft_self, release_file, &scene->files.instances.items[index].file);
    gft_array_remove(&scene->files.instances, index);
}

gft_scene_file scene_load(const char *path) {
    if (!gft_ecs->may_change("gft_scene->load") || !add_for_caller(path)) {
        return (gft_scene_file){0};
    }
    scene_instance_follow(scene->files.instances.count - 1);
    return gft_array_last(&scene->files.instances).file;
}

static void remove_instance(uint32_t index) {
    scene_destroy_entries(&scene->files.instances.items[index].applied);
    scene_instance_forget(index);
}

// The index, plus one, of the calling module's latest load of the file; 0 if it has none.
static uint32_t find_instance(gft_scene_file file) {
    const gft_module caller = gft_host->caller();
    uint32_t number = scene->files.instances.count;
    while (number && !(!scene->files.instances.items[number - 1].is_prefab &&
                       gft_same(scene->files.instances.items[number - 1].file, file) &&
                       gft_same(scene->files.instances.items[number - 1].owner, caller))) {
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
    for (uint32_t i = scene->files.instances.count; i-- > 0;) {
        if (!gft_host->module_name(scene->files.instances.items[i].owner)) {
            remove_instance(i);
        }
    }
}

// A save that has been restored since the file was loaded may not have had the file.
static void unload_if_loaded(gft_scene_file file) {
    if (find_instance(file)) {
        scene_unload(file);
    }
}

// The old scene stays until the new one has loaded, so that a mistyped path does not empty the
// world.
void scene_follow_setting(void) {
    if (settings->file.text != scene->files.first_path.text) {
        scene->files.first_path = settings->file;
        unload_if_loaded(scene->files.next_file);
        scene->files.next_file =
            settings->file.text ? scene_load(settings->file.text) : (gft_scene_file){0};
        scene->files.awaiting_file = true;
    }
    if (!scene->files.awaiting_file) {
        return;
    }
    const uint32_t number = find_instance(scene->files.next_file);
    if (!settings->file.text || (number && scene->files.instances.items[number - 1].loaded)) {
        unload_if_loaded(scene->files.first_file);
        scene->files.first_file = scene->files.next_file;
        scene->files.next_file = (gft_scene_file){0};
        scene->files.awaiting_file = false;
    }
}
