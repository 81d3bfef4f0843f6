// Adding, setting and removing components, and the moves between tables that they make.
#include "rows.h"

GFT_INLINE uint32_t claim(const gft_type *type) {
    const uint32_t component = ecs_component_cached(type);
    return component != ECS_NONE ? component : ecs_component_claim(type);
}

// The table `to` has room.
GFT_INLINE uint8_t *move_to(gft_entity entity, ecs_place at, uint32_t component, uint32_t to,
                            bool simple) {
    ecs_table *source = &world->tables.items[at.table], *target = &world->tables.items[to];
    const uint32_t row = ecs_append_row(target, to, entity);
    // Both lists of columns are in one order, and differ only in the component.
    const bool gains = target->columns.count > source->columns.count;
    const ecs_column *from = source->columns.items, *into = target->columns.items;
    for (uint32_t left = gains ? source->columns.count : target->columns.count; left; left--) {
        from += from->component == component;
        into += into->component == component;
        ecs_copy_in(ecs_value(into, row), ecs_value(from, at.row), from->size, simple);
        from++;
        into++;
    }
    if (!simple && !target->plain) {
        ecs_table_stamp_row(target, row);
    }
    ecs_close_row(source, at, simple);
    return gains ? ecs_value(ecs_table_column(target, component), row) : target->entities.data;
}

GFT_INLINE uint8_t *move(gft_entity entity, ecs_place at, uint32_t component) {
    const ecs_table *source = &world->tables.items[at.table];
    const ecs_edge edge = source->recent[component % 2];
    if (GFT_LIKELY(edge.component == component && source->simple)) {
        const ecs_table *target = &world->tables.items[edge.table];
        if (GFT_LIKELY(target->simple && target->count < target->capacity)) {
            return move_to(entity, at, component, edge.table, true);
        }
    }
    return ecs_move(entity, at, component);
}

ECS_RARE uint8_t *ecs_move(gft_entity entity, ecs_place at, uint32_t component) {
    const ecs_edge edge = world->tables.items[at.table].recent[component % 2];
    const uint32_t to =
        edge.component == component ? edge.table : ecs_table_toggle(at.table, component);
    if (to == ECS_NONE || !ecs_has_room(&world->tables.items[to])) {
        gft_log_error("no room to move an entity of %s for the component %s", ecs_caller(),
                      ecs_component_at(component)->type->name);
        return NULL;
    }
    return move_to(entity, at, component, to, false);
}

// The entity's new value, unwritten.
GFT_INLINE uint8_t *gain(gft_entity entity, ecs_place at, uint32_t component) {
    ecs_component *entry = ecs_component_at(component);
    if (!entry->sparse) {
        return move(entity, at, component);
    }
    const uint32_t page = entity.index / ECS_GROUP;
    if ((page >= entry->pages.count || !entry->pages.items[page].data) &&
        !ecs_sparse_reserve(entry, entity.index)) {
        gft_log_error("out of memory for a %s of %s", entry->type->name, ecs_caller());
        return NULL;
    }
    ecs_sparse_mark(entry, entity.index);
    return ecs_sparse_value(entry, entity.index);
}

// The observers' own changes may move the value, or take it away again.
ECS_RARE static void *announce_addition(gft_entity entity, uint32_t component) {
    ecs_notify_one(entity, component, GFT_ON_ADD);
    ecs_drain();
    return ecs_get(entity, ecs_component_at(component)->type);
}

ECS_RARE static void *add(gft_entity entity, const gft_type *type) {
    ecs_place at;
    if (!ecs_is_direct()) {
        return ecs_defer_simply(ECS_ADD, entity, type);
    }
    const uint32_t component = ecs_locate_for("gft_add", entity, &at) ? claim(type) : ECS_NONE;
    if (component == ECS_NONE) {
        return NULL;
    }
    if (ecs_value_at(entity, at, component)) {
        return ecs_get(entity, type);
    }
    uint8_t *value = gain(entity, at, component);
    if (!value) {
        return NULL;
    }
    ecs_copy(value, type->defaults, ecs_component_at(component)->size);
    return ecs_is_observed(component, GFT_ON_ADD) ? announce_addition(entity, component) : value;
}

// The entity's page of a sparse component that nothing observes, if it can be changed with no call.
GFT_INLINE ecs_page *quiet_page(gft_entity entity, const gft_type *type, ecs_component **entry) {
    const uint32_t component = ecs_component_cached(type);
    if (component == ECS_NONE || !ecs_component_at(component)->sparse ||
        entity.index / ECS_GROUP >= ecs_component_at(component)->pages.count) {
        return NULL;
    }
    ecs_place at;
    *entry = ecs_component_at(component);
    return GFT_LIKELY(!(*entry)->observed && ecs_is_surely_direct() && ecs_locate(entity, &at))
               ? &(*entry)->pages.items[entity.index / ECS_GROUP]
               : NULL;
}

void *ecs_add(gft_entity entity, const gft_type *type) {
    ecs_component *entry;
    const ecs_page *page = quiet_page(entity, type, &entry);
    if (!page || !page->data || ecs_page_has(page, entity.index) || !ecs_is_small(entry->size)) {
        return add(entity, type);
    }
    uint8_t *value = ecs_page_value(*page, entity.index % ECS_GROUP, entry->size);
    ecs_sparse_mark(entry, entity.index);
    ecs_copy_small(value, type->defaults, entry->size);
    return value;
}

bool ecs_put(gft_entity entity, const gft_type *type, void *value, bool is_set) {
    ecs_place at;
    const uint32_t component = ecs_locate_for("gft_set", entity, &at) ? claim(type) : ECS_NONE;
    uint8_t *old = component == ECS_NONE ? NULL : ecs_get(entity, type);
    uint8_t *stored = old || component == ECS_NONE ? old : gain(entity, at, component);
    if (type->has_containers && (old || !stored)) {
        gft_types->release(type, old ? old : value, 1);
    }
    if (!stored) {
        return false;
    }
    ecs_copy(stored, value, ecs_component_at(component)->size);
    if (!old) {
        ecs_notify_one(entity, component, GFT_ON_ADD);
    }
    if (is_set) {
        ecs_notify_one(entity, component, GFT_ON_SET);
    }
    ecs_drain();
    return true;
}

bool ecs_set(gft_entity entity, const gft_type *type, const void *value) {
    if (!ecs_is_direct()) {
        return ecs_defer(&(ecs_command){.action = ECS_SET, .entity = entity, .type = type}, value);
    }
    if (!type->has_containers) {
        return ecs_put(entity, type, (void *)value, true);
    }
    void *copy = gft_allocate_zeroed(world->allocator, 1, type->size);
    const bool copied = copy && gft_types->convert(type, copy, type, value, 1);
    if (!copied) {
        gft_log_error("out of memory for a %s of %s", type->name, ecs_caller());
    }
    const bool set = copied && ecs_put(entity, type, copy, true);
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
        ecs_defer_simply(ECS_MODIFIED, entity, type);
    } else if (ecs_get(entity, type)) {
        ecs_notify_one(entity, ecs_component_named(type), GFT_ON_SET);
        ecs_drain();
    }
}

// The containers are released only once the move is sure.
ECS_RARE static void remove_with_care(gft_entity entity, ecs_place at, uint32_t component) {
    ecs_notify_one(entity, component, GFT_ON_REMOVE);
    ecs_component *entry = ecs_component_at(component);
    if (entry->sparse) {
        ecs_sparse_erase(entry, entity.index);
    } else {
        const uint32_t to = ecs_table_toggle(at.table, component);
        if (to != ECS_NONE && ecs_has_room(&world->tables.items[to])) {
            gft_types->release(entry->type, ecs_value_at(entity, at, component), 1);
        }
        entry->last_removal = world->clock;
        ecs_move(entity, at, component);
    }
    ecs_drain();
}

ECS_RARE static void take_away(gft_entity entity, const gft_type *type) {
    ecs_place at;
    if (!ecs_is_direct()) {
        ecs_defer_simply(ECS_REMOVE, entity, type);
        return;
    }
    uint32_t component = ecs_component_cached(type);
    component = component != ECS_NONE ? component : ecs_component_find(type);
    if (!ecs_locate_for("gft_remove", entity, &at) || !ecs_value_at(entity, at, component)) {
        return;
    }
    ecs_component *entry = ecs_component_at(component);
    if (type->has_containers || ecs_is_observed(component, GFT_ON_REMOVE)) {
        remove_with_care(entity, at, component);
    } else if (entry->sparse) {
        ecs_sparse_erase(entry, entity.index);
    } else {
        entry->last_removal = world->clock;
        move(entity, at, component);
    }
}

void ecs_remove(gft_entity entity, const gft_type *type) {
    ecs_component *entry;
    const ecs_page *page = quiet_page(entity, type, &entry);
    if (page && ecs_page_has(page, entity.index) && !type->has_containers) {
        ecs_sparse_unmark(entry, entity.index);
    } else {
        take_away(entity, type);
    }
}
