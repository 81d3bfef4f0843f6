// The interface's calls that change one entity. Each makes its change at once, or defers it.
#include "rows.h"

GFT_NOINLINE gft_entity ecs_create_for(gft_module owner) {
    if (!ecs_is_direct()) {
        return ecs_defer_creation(owner, NULL, 0, 0);
    }
    ecs_watch_growth();
    if (!ecs_has_spare_record() && !ecs_records_reserve(1)) {
        gft_log_error("no room for another entity of %s", ecs_caller());
        return (gft_entity){0};
    }
    const gft_entity entity = ecs_record_take();
    return ecs_place_entity(entity, owner) ? entity : (gft_entity){0};
}

GFT_NOINLINE static gft_entity create_for_caller(void) {
    return ecs_create_for(ecs_calling_module());
}

gft_entity ecs_create(void) {
    if (GFT_LIKELY(ecs_is_surely_direct() && world->last_empty_table != ECS_NONE)) {
        const uint32_t index = world->last_empty_table;
        ecs_table *table = &world->tables.items[index];
        if (GFT_LIKELY(gft_handle_key(table->owner) == gft_handle_key(*gft_main->caller) &&
                       table->count < table->capacity && ecs_has_spare_record())) {
            const gft_entity entity = ecs_record_take();
            world->count++;
            ecs_append_row(table, index, entity);
            return entity;
        }
    }
    return create_for_caller();
}

GFT_NOINLINE static void destroy_slowly(gft_entity entity, ecs_action action) {
    ecs_location at;
    if (gft_is_null(entity)) {
        return;
    }
    if (!ecs_is_direct()) {
        ecs_defer_destruction(action, entity);
    } else if (!ecs_locate_for("gft_ecs->destroy", entity, &at)) {
        return;
    } else if (action == ECS_DESTROY_TREE && ecs_is_linked(entity)) {
        ecs_defer_begin(); // so that the entity goes last, but before what observers then do
        ecs_hierarchy_destroy_below(entity);
        ecs_defer_action(ECS_DESTROY, entity, NULL);
        ecs_defer_end();
        ecs_drain();
    } else {
        ecs_destroy_at(entity, at);
        ecs_drain();
    }
}

GFT_INLINE void destroy(gft_entity entity, ecs_action action) {
    ecs_location at;
    if (!GFT_LIKELY(ecs_is_surely_direct() && ecs_locate(entity, &at) &&
                    ecs_destroy_simple(entity, at))) {
        destroy_slowly(entity, action);
    }
}

void ecs_destroy(gft_entity entity) {
    destroy(entity, ECS_DESTROY);
}

void ecs_destroy_tree(gft_entity entity) {
    destroy(entity, ECS_DESTROY_TREE);
}

// An observer may move an entity to a table that has been passed, so this goes on until none is
// left.
void ecs_destroy_ownerless(void) {
    for (uint64_t version = 0; version != world->version && ecs_is_direct();) {
        version = world->version;
        for (uint32_t i = 0; i < world->tables.count; i++) {
            const gft_module owner = world->tables.items[i].owner;
            if (!world->tables.items[i].capacity || gft_is_null(owner) ||
                gft_host->module_name(owner)) {
                continue;
            }
            while (world->tables.items[i].count) {
                const ecs_table *table = &world->tables.items[i];
                ecs_destroy(ecs_table_entities(table)[table->count - 1]);
            }
            ecs_table_clear(&world->tables.items[i]);
        }
    }
}

// The observers' own changes may move the value, or take it away again.
GFT_NOINLINE static void *announce_addition(gft_entity entity, uint32_t component) {
    ecs_notify_one(entity, component, GFT_ON_ADD);
    ecs_drain();
    return ecs_get(entity, ecs_component_at(component)->type);
}

void *ecs_add_uncached(gft_entity entity, const gft_type *type) {
    ecs_location at;
    if (!ecs_is_direct()) {
        return ecs_defer_addition(entity, type);
    }
    const uint32_t component =
        ecs_locate_for("gft_add", entity, &at) ? ecs_ensure_quickly(type) : ECS_NONE;
    if (component == ECS_NONE) {
        return NULL;
    }
    if (ecs_value_at(entity, at, component)) {
        return ecs_get(entity, type);
    }
    uint8_t *value = ecs_add_unwritten(entity, at, component);
    if (!value) {
        return NULL;
    }
    ecs_copy(value, type->defaults, ecs_component_at(component)->size);
    return ecs_is_observed(component, GFT_ON_ADD) ? announce_addition(entity, component) : value;
}

static bool put_and_drain(gft_entity entity, const gft_type *type, void *value) {
    const bool stored = ecs_put(entity, type, value, true);
    ecs_drain();
    return stored;
}

bool ecs_set(gft_entity entity, const gft_type *type, const void *value) {
    if (!ecs_is_direct()) {
        return ecs_defer_setting(entity, type, value);
    }
    if (!type->has_containers) {
        return put_and_drain(entity, type, (void *)value);
    }
    void *copy = gft_allocate_zeroed(world->allocator, 1, type->size);
    const bool copied = copy && gft_types->convert(type, copy, type, value, 1);
    if (!copied) {
        gft_log_error("out of memory for a %s of %s", type->name, ecs_caller());
    }
    const bool set = copied && put_and_drain(entity, type, copy);
    gft_free(world->allocator, copy, type->size);
    return set;
}

bool ecs_set_fields(gft_entity entity, const gft_type *type, void *value, const char *initializer) {
    if (initializer && !gft_types->complete(type, value, initializer)) {
        gft_log_error("out of memory for a %s of %s", type->name, ecs_caller());
        return false;
    }
    return ecs_set(entity, type, value);
}

void ecs_modified(gft_entity entity, const gft_type *type) {
    if (!ecs_is_direct()) {
        ecs_defer_action(ECS_MODIFIED, entity, type);
    } else if (ecs_get(entity, type)) {
        ecs_notify_one(entity, ecs_component_named(type), GFT_ON_SET);
        ecs_drain();
    }
}

void ecs_remove_uncached(gft_entity entity, const gft_type *type) {
    ecs_location at;
    if (!ecs_is_direct()) {
        ecs_defer_action(ECS_REMOVE, entity, type);
    } else if (ecs_locate_for("gft_remove", entity, &at) && ecs_remove_at(entity, at, type)) {
        ecs_drain();
    }
}

void *ecs_singleton(const gft_type *type) {
    if (!ecs_is_direct()) {
        const uint32_t component = ecs_component_find(type);
        return component == ECS_NONE ? NULL : ecs_get(ecs_singleton_find(component), type);
    }
    const uint32_t component = ecs_component_ensure(type);
    if (component == ECS_NONE) {
        return NULL;
    }
    gft_entity entity = ecs_singleton_find(component);
    entity = gft_is_null(entity) ? ecs_create_for((gft_module){0}) : entity;
    ecs_component_at(component)->singleton = entity;
    return gft_is_null(entity) ? NULL : ecs_add_uncached(entity, type);
}
