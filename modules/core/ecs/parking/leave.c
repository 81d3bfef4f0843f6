// A leaving module's entities are copied, and then destroyed as usual, but their indices are not
// reused. So they come back with their ids, and every handle to them is good again.
#include "parking.h"

#include <graft/resource.h>

ecs_parking_record *ecs_parking_find(const char *name) {
    for (uint32_t i = 0; i < world->parking.count; i++) {
        if (world->parking.items[i].module.text == name) {
            return &world->parking.items[i];
        }
    }
    return NULL;
}

ecs_parking_record *ecs_parking_ensure(const char *name) {
    if (!ecs_parking_find(name) &&
        !gft_array_push(&world->parking, (ecs_parking_record){.module = {name}})) {
        return NULL;
    }
    return ecs_parking_find(name);
}

static void retain_resource(const gft_type *type, gft_handle *handle, GFT_UNUSED void *context) {
    if (gft_resource && ecs_is_resource(type) && !gft_is_null(*handle)) {
        gft_resource->retain(*handle);
    }
}

static void release_resource(const gft_type *type, gft_handle *handle, GFT_UNUSED void *context) {
    if (gft_resource && ecs_is_resource(type) && !gft_is_null(*handle)) {
        gft_resource->release(*handle);
    }
}

// The copy is on the runtime's heap, since the module's allocators go with it.
bool ecs_parked_add(ecs_parked_entity *copy, const gft_type *type) {
    const ecs_parked_value value = {type, gft_new((gft_allocator){0}, uint8_t, type->size)};
    if (!value.data || !gft_array_reserve(&copy->values, (size_t)copy->values.count + 1) ||
        !gft_types->copy_to_heap(type, value.data,
                                 gft_is_tag(type) ? type->defaults : ecs_read(copy->entity, type),
                                 1)) {
        gft_free((gft_allocator){0}, value.data, type->size);
        return false;
    }
    gft_types->each_handle(type, value.data, retain_resource, NULL);
    return gft_array_push(&copy->values, value);
}

void ecs_parked_value_free(ecs_parked_value value) {
    if (value.data) {
        gft_types->release(value.type, value.data, 1);
        gft_free((gft_allocator){0}, value.data, value.type->size);
    }
}

void ecs_parked_free(ecs_parked_entity *copy) {
    while (copy->values.count) {
        const ecs_parked_value value = gft_array_pop(&copy->values);
        gft_types->each_handle(value.type, value.data, release_resource, NULL);
        ecs_parked_value_free(value);
    }
    gft_array_free(&copy->values);
}

// A save that is opened while the module is away may give the index to another entity.
bool ecs_holds_its_index(gft_entity entity) {
    return entity.index < world->records.count && ecs_record(entity.index).generation == 0;
}

void ecs_parking_forget(ecs_parking_record *record) {
    while (record->entities.count) {
        ecs_parked_entity copy = gft_array_pop(&record->entities);
        if (ecs_holds_its_index(copy.entity)) {
            ecs_record_free(copy.entity);
        }
        ecs_parked_free(&copy);
    }
    while (record->singletons.count) {
        ecs_parked_free(&gft_array_pop(&record->singletons));
    }
    gft_array_free(&record->entities);
    gft_array_free(&record->singletons);
    record->parked = false;
}

static bool park(ecs_parking_record *record, gft_entity entity) {
    if (gft_map_get(&world->leaving, gft_handle_key(entity))) {
        return true;
    }
    ecs_parked_entity copy = {entity, {gft_host->module_name(ecs_owner(entity))}, {0}};
    bool ok = gft_array_reserve(&record->entities, (size_t)record->entities.count + 1);
    const gft_type *type;
    for (uint32_t i = 0; ok && (type = ecs_component_of(entity, i)) != NULL; i++) {
        ok = ecs_parked_add(&copy, type);
    }
    if (!ok || !gft_map_put(&world->leaving, gft_handle_key(entity))) {
        ecs_parked_free(&copy);
        return false;
    }
    return gft_array_push(&record->entities, copy);
}

bool ecs_park(gft_module module, gft_entity entity) {
    const char *name = gft_host->module_name(module);
    ecs_parking_record *record = name && ecs_alive(entity) ? ecs_parking_ensure(name) : NULL;
    return record && park(record, entity);
}

void ecs_parking_leave(const gft_module_info *module) {
    ecs_parking_record *record = ecs_parking_ensure(module->name);
    bool ok = record != NULL;
    for (uint32_t i = 0; ok && i < world->sorted_tables.count; i++) {
        const ecs_table *table = &world->tables.items[world->sorted_tables.items[i]];
        for (uint32_t row = 0; ok && gft_same(table->owner, module->module) && row < table->count;
             row++) {
            ok = park(record, ecs_table_entities(table)[row]);
        }
    }
    if (record) {
        record->parked = true;
    }
    if (!ok) {
        gft_log_error("out of memory: some entities of \"%s\" will not return with it",
                      module->name);
    }
    ecs_tables_refresh(); // so that no destruction takes the quick path, which reuses the index
}

void ecs_parking_end_leave(void) {
    for (uint32_t i = 0; world->leaving.count && i < world->parking.count; i++) {
        const ecs_parking_record *record = &world->parking.items[i];
        for (uint32_t e = 0; e < record->entities.count; e++) {
            const gft_entity entity = record->entities.items[e].entity;
            if (gft_map_get(&world->leaving, gft_handle_key(entity)) && ecs_alive(entity)) {
                ecs_destroy(entity);
            }
        }
    }
    if (world->leaving.capacity) {
        gft_map_free(&world->leaving);
        ecs_tables_refresh();
    }
}

void ecs_parking_discard(gft_name module) {
    ecs_parking_record *record = ecs_parking_find(module.text);
    if (record) {
        ecs_parking_forget(record);
    }
}

void ecs_parking_close(void) {
    for (uint32_t i = 0; i < world->parking.count; i++) {
        ecs_parking_forget(&world->parking.items[i]);
    }
}
