// Replaces the entities that a returning module's `init` has made with those that it left with.
#include "parking.h"

// Pairs the entities of a module's first `init` with those of a later one, in both directions.
typedef struct pairing {
    GFT_MAP(gft_entity) fresh_of;
    GFT_MAP(gft_entity) original_of;
} pairing;

// A singleton belongs to nobody and has stayed in the world, but `init` is likely to reset it.
void ecs_parking_arrive(const gft_module_info *module) {
    ecs_parking_record *record = ecs_parking_find(module->name);
    ecs_components_revalidate();
    for (uint32_t i = 0; record && i < world->components.count; i++) {
        const ecs_component *component = ecs_component_at(i);
        ecs_parked_entity copy = {.entity = component->singleton};
        if (ecs_alive(copy.entity) && ecs_read(copy.entity, component->type) &&
            !(ecs_parked_add(&copy, component->type) &&
              gft_array_push(&record->singletons, copy))) {
            gft_log_error("out of memory for keeping the singleton %s", component->type->name);
            ecs_parked_free(&copy);
        }
    }
}

static void restore_singletons(const ecs_parking_record *record) {
    for (uint32_t i = 0; i < record->singletons.count; i++) {
        const gft_entity entity = record->singletons.items[i].entity;
        const ecs_parked_value kept = record->singletons.items[i].values.items[0];
        void *value = ecs_alive(entity) ? ecs_get(entity, kept.type) : NULL;
        if (value && !gft_is_tag(kept.type)) {
            gft_parking->refresh(kept.type, kept.data, value);
            gft_types->patch(kept.type, value, value, kept.data);
        }
    }
}

// Lists the module's entities by table, for `pair_up`.
static bool list_entities(gft_module module, ecs_init_entities *list) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < world->tables.count; i++) {
        const ecs_table *table = &world->tables.items[i];
        if (!table->count || !gft_same(table->owner, module)) {
            continue;
        }
        ok = gft_array_push(&list->tables, (ecs_init_table){.sort_key = table->sort_key}) &&
             gft_array_resize(&gft_array_last(&list->tables).entities, table->count);
        if (ok) {
            memcpy(gft_array_last(&list->tables).entities.items, ecs_table_entities(table),
                   table->count * sizeof(gft_entity));
        }
    }
    return ok;
}

// Two runs of `init` made the same entity if it has the same components and the same row.
static bool pair_up(pairing *pairs, const ecs_init_table *original, const ecs_init_table *fresh) {
    const uint32_t count = original->entities.count < fresh->entities.count
                               ? original->entities.count
                               : fresh->entities.count;
    for (uint32_t row = 0; original->sort_key == fresh->sort_key && row < count; row++) {
        const gft_entity was = original->entities.items[row], is = fresh->entities.items[row];
        gft_entity *forward = gft_map_put(&pairs->fresh_of, gft_handle_key(was));
        gft_entity *backward = gft_map_put(&pairs->original_of, gft_handle_key(is));
        if (!forward || !backward) {
            return false;
        }
        *forward = is;
        *backward = was;
    }
    return true;
}

// Brings a copy to the layouts that its components have now. Its pointers come from the entity that
// the new `init` made in its place.
static bool update_copy(ecs_parked_entity *out, const ecs_parked_entity *copy,
                        const pairing *pairs) {
    const gft_entity *fresh = gft_map_get(&pairs->fresh_of, gft_handle_key(copy->entity));
    for (uint32_t i = 0; i < copy->values.count; i++) {
        const ecs_parked_value old = copy->values.items[i];
        const gft_type *type = ecs_component_at(ecs_component_named(old.type))->type;
        const ecs_parked_value value = {type, gft_new((gft_allocator){0}, uint8_t, type->size)};
        if (!value.data || !gft_array_push(&out->values, value)) {
            ecs_parked_value_free(value);
            return false;
        }
        if (!ecs_convert(type, value.data, old.type, old.data, &copy->entity, 1)) {
            return false;
        }
        gft_parking->refresh(type, value.data,
                             fresh && !gft_is_tag(type) ? ecs_read(*fresh, type) : NULL);
    }
    return true;
}

// An entity that went with the module may be another's.
static gft_module owner_named(gft_name name, gft_module otherwise) {
    gft_module_info info;
    return ecs_module_named(name.text, &info) ? info.module : otherwise;
}

static bool recreate(const ecs_parked_entity *copy, gft_module module) {
    if (!ecs_holds_its_index(copy->entity)) {
        return true;
    }
    GFT_ARRAY(gft_batch_column) columns = {0};
    bool ok = gft_array_reserve(&world->free_list, (size_t)world->free_list.count + 1);
    for (uint32_t i = 0; ok && i < copy->values.count; i++) {
        const ecs_parked_value value = copy->values.items[i];
        ok = gft_array_push(&columns, (gft_batch_column){value.type, value.data});
    }
    if (ok) { // the next creation takes the id
        world->records.items[copy->entity.index] =
            ecs_pack((ecs_location){copy->entity.generation, ECS_FREE, 0});
        world->free_list.items[world->free_list.count++] = copy->entity.index;
        ok = ecs_create_batch(&(gft_batch){.count = 1,
                                           .columns = columns.items,
                                           .column_count = columns.count,
                                           .owner = owner_named(copy->owner, module)});
    }
    gft_array_free(&columns);
    return ok;
}

static void redirect(const gft_type *type, gft_handle *handle, void *context) {
    const pairing *pairs = context;
    const gft_entity *original = type->family == gft_type_of(gft_entity)->family
                                     ? gft_map_get(&pairs->original_of, gft_handle_key(*handle))
                                     : NULL;
    if (original) {
        *handle = gft_handle_of(*original);
    }
}

static void redirect_values(const gft_type *type, const void *values, size_t count, void *context) {
    for (size_t i = 0; i < count; i++) {
        gft_types->each_handle(type, (char *)values + i * type->size, redirect, context);
    }
}

// `init` may have handed its entities to others, as when it has a camera follow the player.
static void redirect_handles(pairing *pairs) {
    for (uint32_t i = 0; i < world->components.count; i++) {
        ecs_each_value(ecs_component_at(i)->type, redirect_values, pairs);
    }
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        if (info.state_type && !info.not_saved) {
            redirect_values(info.state_type, info.state, 1, pairs);
        }
    }
}

static void destroy_listed(const ecs_init_entities *list) {
    for (uint32_t i = 0; i < list->tables.count; i++) {
        const ecs_init_table *table = &list->tables.items[i];
        for (uint32_t row = table->entities.count; row-- > 0;) {
            if (ecs_alive(table->entities.items[row])) {
                ecs_destroy(table->entities.items[row]);
            }
        }
    }
}

static bool replace_entities(const ecs_parking_record *record, const ecs_init_entities *fresh,
                             gft_module module) {
    pairing pairs = {0};
    GFT_ARRAY(ecs_parked_entity) updated = {0};
    bool ok = gft_array_resize(&updated, record->entities.count);
    for (uint32_t i = 0; i < record->made_by_init.tables.count; i++) {
        for (uint32_t j = 0; ok && j < fresh->tables.count; j++) {
            ok = pair_up(&pairs, &record->made_by_init.tables.items[i], &fresh->tables.items[j]);
        }
    }
    for (uint32_t i = 0; ok && i < updated.count; i++) {
        const ecs_parked_entity *copy = &record->entities.items[i];
        updated.items[i] = (ecs_parked_entity){.entity = copy->entity, .owner = copy->owner};
        ok = update_copy(&updated.items[i], copy, &pairs);
    }
    if (ok) {
        destroy_listed(fresh);
        for (uint32_t i = 0; i < updated.count; i++) {
            ok &= recreate(&updated.items[i], module);
        }
        restore_singletons(record);
        redirect_handles(&pairs);
    }
    for (uint32_t i = 0; i < updated.count; i++) {
        while (updated.items[i].values.count) {
            ecs_parked_value_free(gft_array_pop(&updated.items[i].values));
        }
        gft_array_free(&updated.items[i].values);
    }
    gft_array_free(&updated);
    gft_map_free(&pairs.fresh_of);
    gft_map_free(&pairs.original_of);
    return ok;
}

void ecs_parking_start(const gft_module_info *module) {
    ecs_parking_record *record = ecs_parking_ensure(module->name);
    ecs_init_entities fresh = {0};
    bool ok = record && list_entities(module->module, &fresh);
    if (record && record->parked) {
        ecs_components_revalidate();
        ok = ok && replace_entities(record, &fresh, module->module);
        ecs_parking_forget(record);
    } else if (record) {
        const ecs_init_entities former = record->made_by_init;
        record->made_by_init = fresh;
        fresh = former;
    }
    gft_types->release(gft_type_of(ecs_init_entities), &fresh, 1);
    if (!ok) {
        gft_log_error("out of memory for keeping the entities of \"%s\"", module->name);
    }
}
