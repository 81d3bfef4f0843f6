// Keeps a parked module's names, parents and loaded files, for when the ECS brings its entities
// back.
#include "files.h"

#include <graft/parking.h>

// The entities that go with the module although they may be another's.
typedef GFT_MAP(bool) entity_set;

static bool park_subtree(gft_module module, gft_entity entity, entity_set *going) {
    const uint32_t root = scene_node_of(entity);
    bool parked = true;
    if (gft_map_get(going, gft_handle_key(entity))) {
        return true;
    }
    for (uint32_t number = root; parked && number != SCENE_TOP;
         number = scene_node_after(number, root)) {
        const gft_entity below = scene_node_at(number)->entity;
        parked = gft_ecs->park(module, below) && gft_map_put(going, gft_handle_key(below));
    }
    return parked;
}

// The record gets a copy of the instance, since the module's `shutdown` may yet unload the file.
static bool park_instance(scene_parked *record, const scene_instance *instance, entity_set *going) {
    scene_instance copy = *instance;
    copy.applied = (scene_definition){0};
    if (!scene_definition_copy(&copy.applied, &instance->applied, scene->allocator, false) ||
        !gft_array_push(&record->instances, copy)) {
        scene_definition_free(&copy.applied);
        return false;
    }
    gft_resource->retain(gft_handle_of(copy.file));
    bool parked = true;
    for (uint32_t i = 0; parked && i < copy.applied.entries.count; i++) {
        parked = park_subtree(instance->owner, copy.applied.entries.items[i].entity, going);
    }
    return parked;
}

static bool goes_with(gft_module module, gft_entity entity, const entity_set *going) {
    const gft_module owner = gft_ecs->owner(entity);
    return gft_same(owner, module) || gft_map_get(going, gft_handle_key(entity));
}

static void leave(const gft_module_info *module) {
    entity_set going = {0};
    scene_spawners_dissolve(module->module);
    bool parked = gft_array_push(&scene->files.parked, (scene_parked){.module = {module->name}});
    for (uint32_t i = 0; parked && i < scene->files.instances.count; i++) {
        const scene_instance *instance = &scene->files.instances.items[i];
        parked = !gft_same(instance->owner, module->module) ||
                 park_instance(&gft_array_last(&scene->files.parked), instance, &going);
    }
    for (uint32_t number = SCENE_TOP; parked && scene->hierarchy.nodes.count &&
                                      (number = scene_node_after(number, SCENE_TOP));) {
        const scene_node *node = scene_node_at(number);
        const scene_parent_link link = {node->entity, scene_node_at(node->parent)->entity,
                                        node->name};
        if (goes_with(module->module, link.entity, &going) ||
            goes_with(module->module, link.parent, &going)) {
            // The entity returns with its id, and must not find its node left behind.
            parked = scene_node_link(number) &&
                     gft_array_push(&gft_array_last(&scene->files.parked).links, link);
        }
    }
    gft_map_free(&going);
    if (!parked) {
        gft_log_error("out of memory: the entities of \"%s\" may return without their names",
                      module->name);
    }
}

// Takes the module's record out of the list. Its `module` is empty if there was none.
static scene_parked take_record(const char *module) {
    for (uint32_t i = 0; i < scene->files.parked.count; i++) {
        const scene_parked record = scene->files.parked.items[i];
        if (record.module.text == module) {
            gft_array_remove(&scene->files.parked, i);
            return record;
        }
    }
    return (scene_parked){0};
}

static void free_record(scene_parked *record) {
    for (uint32_t i = 0; i < record->instances.count; i++) {
        scene_definition_free(&record->instances.items[i].applied);
        gft_resource->release(gft_handle_of(record->instances.items[i].file));
    }
    gft_array_free(&record->instances);
    gft_array_free(&record->links);
}

// An entity that has been given another parent meanwhile keeps it. A link to an entity that is
// still away waits with the next parked module.
static bool restore_link(scene_parent_link link) {
    const bool is_back = gft_ecs->alive(link.entity);
    const uint32_t number = is_back ? scene_node_ensure(link.entity) : SCENE_TOP;
    if (number != SCENE_TOP && scene_node_at(number)->name.text != link.name.text &&
        !scene_node_rename(number, link.name)) {
        return false;
    }
    if (!is_back || (!gft_is_null(link.parent) && !gft_ecs->alive(link.parent))) {
        return !scene->files.parked.count ||
               gft_array_push(&scene->files.parked.items[0].links, link);
    }
    if (number != SCENE_TOP && scene_node_at(number)->parent == SCENE_TOP) {
        scene_set_parent(link.entity, link.parent, NULL);
    }
    return number != SCENE_TOP;
}

static void start(const gft_module_info *module) {
    scene_parked record = take_record(module->name);
    if (record.module.text) {
        scene_spawners_dissolve(module->module);
    }
    // The ECS has destroyed the entities of the files that `init` loaded.
    for (uint32_t i = scene->files.instances.count; record.module.text && i-- > 0;) {
        if (gft_same(scene->files.instances.items[i].owner, module->module)) {
            scene_instance_forget(i);
        }
    }
    bool restored = gft_array_reserve(
        &scene->files.instances, (size_t)scene->files.instances.count + record.instances.count);
    for (uint32_t i = 0; restored && i < record.instances.count; i++) {
        record.instances.items[i].owner = module->module;
        scene->files.instances.items[scene->files.instances.count++] = record.instances.items[i];
    }
    record.instances.count = restored ? 0 : record.instances.count;
    for (uint32_t i = 0; i < record.links.count; i++) {
        restored &= restore_link(record.links.items[i]);
    }
    free_record(&record);
    if (!restored) {
        gft_log_error("out of memory: \"%s\" is back without some of its names or files",
                      module->name);
    }
}

static void discard(gft_name module) {
    scene_parked record = take_record(module.text);
    free_record(&record);
}

void scene_attach_parking(void) {
    gft_parking->hooks(&(gft_parking_hooks){
        .name = "hierarchy", .leave = leave, .start = start, .discard = discard});
}

void scene_free_parked(void) {
    while (scene->files.parked.count) {
        free_record(&gft_array_pop(&scene->files.parked));
    }
}
