// Instances of prefabs. Those of one file and one owner share a spawner, in which each is no more
// than its entities. For an edit, of the file or of a struct, each gets a scene_instance and
// follows the edit as any loaded file does. It goes back into a spawner once the file has been read
// with the structs as they are.
#include "files.h"

static uint32_t stride_of(const scene_spawner *spawner) {
    return spawner->prepared.definition.entries.count;
}

void scene_spawner_free(scene_spawner *spawner) {
    gft_resource->release(gft_handle_of(spawner->file));
    scene_template_free(&spawner->prepared);
    gft_array_free(&spawner->entities);
    gft_array_free(&spawner->entity_chunks.chunks);
}

static void remove_spawner(scene_spawner *spawner) {
    scene_spawner_free(spawner);
    gft_array_remove(&scene->files.spawners, (uint32_t)(spawner - scene->files.spawners.items));
}

static bool add_own_instance(const scene_spawner *spawner, const gft_entity *entities) {
    gft_resource->retain(gft_handle_of(spawner->file));
    scene_instance *instance = scene_instance_add(spawner->file, spawner->owner);
    if (!instance) {
        return false;
    }
    if (!scene_definition_copy(&instance->applied, &spawner->prepared.definition, scene->allocator,
                               false)) {
        scene_instance_forget(scene->files.instances.count - 1);
        return false;
    }
    for (uint32_t i = 0; i < stride_of(spawner); i++) {
        instance->applied.entries.items[i].entity = entities[i];
    }
    scene_definition_resolve(&instance->applied);
    instance->version = spawner->version;
    instance->loaded = instance->is_prefab = true;
    return true;
}

// If memory runs out the spawner stays, with the instances that are left.
static bool dissolve(scene_spawner *spawner) {
    gft_entity *entities = spawner->entities.items;
    for (uint32_t at = 0; at < spawner->entities.count; at += stride_of(spawner)) {
        if (gft_ecs->alive(entities[at]) && !add_own_instance(spawner, entities + at)) {
            spawner->entities.count -= at;
            memmove(entities, entities + at, spawner->entities.count * sizeof *entities);
            return false;
        }
    }
    remove_spawner(spawner);
    return true;
}

void scene_spawners_dissolve(gft_module owner) {
    for (uint32_t i = 0; i < scene->files.spawners.count;) {
        scene_spawner *spawner = &scene->files.spawners.items[i];
        i += !((gft_is_null(owner) || gft_same(spawner->owner, owner)) && dissolve(spawner));
    }
}

// Whether its template makes what the file says now, or has just been prepared again to do so.
static bool is_up_to_date(scene_spawner *spawner) {
    scene_template *prepared = &spawner->prepared;
    return spawner->version == gft_resource->info(gft_handle_of(spawner->file)).version &&
           (prepared->schema_version == gft_ecs->schema_version() ||
            (scene_definition_is_current(&prepared->definition) &&
             scene_template_prepare(prepared)));
}

void scene_spawners_update(void) {
    for (uint32_t i = 0; i < scene->files.spawners.count;) {
        scene_spawner *spawner = &scene->files.spawners.items[i];
        while (spawner->entities.count &&
               !gft_ecs->alive(
                   spawner->entities.items[spawner->entities.count - stride_of(spawner)])) {
            spawner->entities.count -= stride_of(spawner);
        }
        const bool stays = spawner->entities.count && gft_host->module_name(spawner->owner) &&
                           is_up_to_date(spawner);
        i += stays || !dissolve(spawner);
    }
}

static bool sorts_before(const scene_spawner *a, const scene_spawner *b) {
    const int order = strcmp(gft_resource->info(gft_handle_of(a->file)).path,
                             gft_resource->info(gft_handle_of(b->file)).path);
    return order ? order < 0
                 : strcmp(gft_name_text((gft_name){gft_host->module_name(a->owner)}),
                          gft_name_text((gft_name){gft_host->module_name(b->owner)})) < 0;
}

// The file has loaded, and is a prefab. NULL when memory runs out.
static scene_spawner *add_spawner(gft_scene_file file, gft_module owner) {
    scene_spawner added = {file, owner, gft_resource->info(gft_handle_of(file)).version,
                           .entities.allocator = scene->allocator};
    if (!scene_template_make(&added.prepared, &gft_scene_file_get(file)->definition) ||
        !gft_array_push(&scene->files.spawners, added)) {
        scene_template_free(&added.prepared);
        return NULL;
    }
    gft_resource->retain(gft_handle_of(file));
    scene_spawner *place = &gft_array_last(&scene->files.spawners);
    for (; place > scene->files.spawners.items && sorts_before(&added, place - 1); place--) {
        *place = place[-1];
    }
    *place = added;
    return place;
}

// NULL if there is none.
static scene_spawner *find_spawner(gft_scene_file file, gft_module owner) {
    for (uint32_t i = 0; i < scene->files.spawners.count; i++) {
        scene_spawner *spawner = &scene->files.spawners.items[i];
        if (gft_same(spawner->file, file) && gft_same(spawner->owner, owner)) {
            return spawner;
        }
    }
    return NULL;
}

static bool is_prefab(gft_scene_file file) {
    return gft_resource_has_loaded(gft_handle_of(file)) &&
           scene_definition_is_prefab(&gft_scene_file_get(file)->definition);
}

// A spawner that is up to date. NULL if the file is no prefab, or memory ran out.
static scene_spawner *spawner_for(gft_scene_file file, gft_module owner) {
    scene_spawner *spawner = find_spawner(file, owner);
    if (spawner && is_up_to_date(spawner)) {
        return spawner;
    }
    return (!spawner || dissolve(spawner)) && is_prefab(file) ? add_spawner(file, owner) : NULL;
}

// Before the array grows, the instances that have been destroyed are dropped from it.
static bool make_room(scene_spawner *spawner) {
    const uint32_t stride = stride_of(spawner);
    if (spawner->entities.capacity - spawner->entities.count >= stride) {
        return true;
    }
    gft_entity *entities = spawner->entities.items;
    uint32_t kept = 0;
    for (uint32_t at = 0; at < spawner->entities.count; at += stride) {
        if (gft_ecs->alive(entities[at])) {
            memmove(entities + kept, entities + at, stride * sizeof *entities);
            kept += stride;
        }
    }
    spawner->entities.count = kept;
    return gft_array_reserve(&spawner->entities, 2 * (size_t)kept + stride);
}

// The spawner has room.
static void list_instance(scene_spawner *spawner, const scene_definition *instance) {
    for (uint32_t i = 0; i < instance->entries.count; i++) {
        spawner->entities.items[spawner->entities.count++] = instance->entries.items[i].entity;
    }
}

typedef struct spawner_request {
    const char *path;
    gft_module owner;
    scene_spawner *spawner;
} spawner_request;

static void request_spawner(void *context) {
    spawner_request *request = context;
    const gft_scene_file file = gft_scene_file_load(request->path);
    if (gft_is_null(file)) {
        return;
    }
    request->spawner = spawner_for(file, request->owner);
    if (!request->spawner) {
        const char *cause = gft_resource->info(gft_handle_of(file)).error;
        gft_log_error("cannot instantiate %s: %s", request->path,
                      is_prefab(file) ? "out of memory"
                      : cause         ? cause
                                      : "a prefab has exactly one entity at the top");
    }
    gft_resource->release(gft_handle_of(file));
}

gft_entity scene_instantiate(const char *path) {
    spawner_request request = {path, gft_host->caller(), NULL};
    if (!gft_ecs->may_change("gft_scene->instantiate") ||
        !gft_host->run_as(gft_self, request_spawner, &request) || !request.spawner) {
        return (gft_entity){0};
    }
    scene_spawner *spawner = request.spawner;
    if (!make_room(spawner) || !scene_template_build(&spawner->prepared)) {
        gft_log_error("cannot instantiate %s: out of memory", path);
        return (gft_entity){0};
    }
    list_instance(spawner, &spawner->prepared.definition);
    return spawner->prepared.definition.entries.items[0].entity;
}

// The two have as many components.
static bool have_same_types(const scene_definition *a, const scene_definition *b) {
    for (uint32_t i = 0; i < a->components.count; i++) {
        if (a->components.items[i].type != b->components.items[i].type) {
            return false;
        }
    }
    return true;
}

// False if it has more than a spawner can keep, or memory ran out. Values that have followed edits
// of their structs one by one count as more, since the file's cannot be converted to them at once.
static bool move_to_spawner(const scene_instance *instance) {
    if (!scene_instance_is_as_file(instance) ||
        !have_same_types(&instance->applied, &gft_scene_file_get(instance->file)->definition)) {
        return false;
    }
    scene_spawner *spawner = find_spawner(instance->file, instance->owner);
    if (spawner && !is_up_to_date(spawner)) {
        return false;
    }
    if (!spawner && is_prefab(instance->file)) {
        spawner = add_spawner(instance->file, instance->owner);
    }
    if (!spawner || !have_same_types(&instance->applied, &spawner->prepared.definition) ||
        !make_room(spawner)) {
        return false;
    }
    list_instance(spawner, &instance->applied);
    return true;
}

static bool has_ended(const scene_instance *instance) {
    return instance->is_prefab && (!instance->applied.entries.count ||
                                   !gft_ecs->alive(instance->applied.entries.items[0].entity));
}

void scene_follow_edits(void) {
    scene_spawners_update();
    for (uint32_t i = 0; i < scene->files.instances.count; i++) {
        if (!has_ended(&scene->files.instances.items[i])) {
            scene_instance_follow(i);
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->files.instances.count; i++) {
        scene_instance instance = scene->files.instances.items[i];
        if (has_ended(&instance) || (instance.is_prefab && move_to_spawner(&instance))) {
            scene_definition_free(&instance.applied);
            gft_resource->release(gft_handle_of(instance.file));
        } else {
            scene->files.instances.items[kept++] = instance;
        }
    }
    scene->files.instances.count = kept;
}

void scene_spawners_clear(void) {
    while (scene->files.spawners.count) {
        remove_spawner(&gft_array_last(&scene->files.spawners));
    }
}
