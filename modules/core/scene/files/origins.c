// Tells tools which entry of which file an entity is, and what the file says of it.
#include "files.h"

#include <graft/host.h>

// Prefabs within prefabs are loaded again one level at a time.
enum { MAX_NESTING = 64 };

// An origin's `load` is an instance's index and 0, or a spawner's index and one more than the place
// of the instance among its entities.
static gft_scene_origin origin_in_instance(uint32_t index, uint32_t number) {
    const scene_instance *instance = &scene->files.instances.items[index];
    return (gft_scene_origin){instance->file, number, instance->is_prefab, .load = {index, 0}};
}

static bool is_current(gft_scene_file file, uint32_t version) {
    return gft_resource->info(gft_handle_of(file)).version == version;
}

static bool has_followed(const scene_instance *instance) {
    return instance->loaded && is_current(instance->file, instance->version) &&
           instance->applied.entries.count ==
               gft_scene_file_get(instance->file)->definition.entries.count;
}

bool scene_level_at(uint32_t index, gft_scene_origin *origin) {
    for (uint32_t i = 0; i < scene->files.instances.count; i++) {
        const scene_instance *instance = &scene->files.instances.items[i];
        if (!instance->is_prefab && instance->loaded && index-- == 0) {
            *origin = origin_in_instance(i, 1);
            return true;
        }
    }
    return false;
}

// A file's entities are mostly made one after another, so the search goes outwards from a guess.
static uint32_t number_in(const scene_definition *applied, gft_entity entity) {
    const scene_entry *entries = applied->entries.items;
    const uint32_t count = applied->entries.count;
    const uint32_t offset = count ? entity.index - entries[0].entity.index : 0;
    const uint32_t guess = offset < count ? offset : count / 2;
    for (uint32_t away = 0; away <= guess || guess + away < count; away++) {
        if (guess + away < count && gft_same(entries[guess + away].entity, entity)) {
            return guess + away + 1;
        }
        if (away && away <= guess && gft_same(entries[guess - away].entity, entity)) {
            return guess - away + 1;
        }
    }
    return 0;
}

bool scene_origin_of(gft_entity entity, gft_scene_origin *origin) {
    for (uint32_t i = 0; !gft_is_null(entity) && i < scene->files.instances.count; i++) {
        const uint32_t number = number_in(&scene->files.instances.items[i].applied, entity);
        if (number) {
            *origin = origin_in_instance(i, number);
            return has_followed(&scene->files.instances.items[i]);
        }
    }
    for (uint32_t i = 0; !gft_is_null(entity) && i < scene->files.spawners.count; i++) {
        const scene_spawner *spawner = &scene->files.spawners.items[i];
        const uint32_t stride = spawner->prepared.definition.entries.count;
        for (uint32_t at = 0; at < spawner->entities.count; at++) {
            if (gft_same(spawner->entities.items[at], entity)) {
                *origin = (gft_scene_origin){spawner->file, at % stride + 1, true,
                                             .load = {i, at - at % stride + 1}};
                return is_current(spawner->file, spawner->version);
            }
        }
    }
    return false;
}

gft_entity scene_entity_of(const gft_scene_origin *origin, uint32_t number) {
    const scene_files *files = &scene->files;
    if (!origin->load[1] && origin->load[0] < files->instances.count) {
        const scene_definition *applied = &files->instances.items[origin->load[0]].applied;
        return number - 1 < applied->entries.count ? applied->entries.items[number - 1].entity
                                                   : (gft_entity){0};
    }
    const scene_spawner *spawner = origin->load[1] && origin->load[0] < files->spawners.count
                                       ? &files->spawners.items[origin->load[0]]
                                       : NULL;
    const uint32_t at = origin->load[1] - 1 + number - 1;
    return spawner && number - 1 < spawner->prepared.definition.entries.count &&
                   at < spawner->entities.count
               ? spawner->entities.items[at]
               : (gft_entity){0};
}

static const scene_entry *stated_entry(const gft_scene_file_data *data, uint32_t number) {
    return data && number - 1 < data->definition.entries.count
               ? &data->definition.entries.items[number - 1]
               : NULL;
}

bool scene_entry_at(gft_scene_file file, uint32_t number, gft_scene_entry *entry) {
    const gft_scene_file_data *data = gft_scene_file_get(file);
    const scene_entry *stated = stated_entry(data, number);
    if (!stated) {
        return false;
    }
    *entry = (gft_scene_entry){.name = stated->name, .parent = stated->parent};
    uint32_t low = 0, high = data->spans.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const scene_prefab_span *span = &data->spans.items[middle];
        if (number - span->first < span->count) {
            entry->prefab = gft_handle_as(gft_scene_file, span->prefab);
            entry->prefab_number = number - span->first + 1;
            break;
        }
        *(number < span->first ? &high : &low) = middle + (number > span->first);
    }
    return true;
}

const void *scene_stated_component(gft_scene_file file, uint32_t number, uint32_t index,
                                   const gft_type **type) {
    const gft_scene_file_data *data = gft_scene_file_get(file);
    const scene_entry *stated = stated_entry(data, number);
    for (uint32_t i = 0; stated && i < stated->component_count; i++) {
        const scene_component *component =
            &data->definition.components.items[stated->first_component + i];
        if (component->type->name != gft_type_of(scene_late_references)->name && index-- == 0) {
            *type = component->type;
            return component->value;
        }
    }
    return NULL;
}

static void follow_as_self(GFT_UNUSED void *context) {
    uint64_t revision = gft_resource->revision() - 1;
    for (uint32_t i = 0; i < MAX_NESTING && revision != gft_resource->revision(); i++) {
        revision = gft_resource->revision();
        scene_retry_files(false);
        gft_resource->reload_now(NULL);
    }
    scene_follow_edits();
}

void scene_follow_now(void) {
    if (gft_ecs->may_change("gft_scene_files->follow")) {
        gft_host->run_as(gft_self, follow_as_self, NULL);
    }
}

static void reset_as_self(void *done) {
    scene_follow_edits();
    for (uint32_t i = 0; i < scene->files.instances.count; i++) {
        scene_instance *instance = &scene->files.instances.items[i];
        if (!instance->is_prefab && has_followed(instance)) {
            *(bool *)done &=
                scene_reapply(&instance->applied, &gft_scene_file_get(instance->file)->definition);
        }
    }
}

bool scene_reset_levels(void) {
    bool done = true;
    return gft_ecs->may_change("gft_scene_files->reset_levels") &&
           gft_host->run_as(gft_self, reset_as_self, &done) && done;
}
