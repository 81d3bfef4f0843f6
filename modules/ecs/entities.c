// Making and destroying entities, and the moves between tables that adding and removing make.
#include "changes.h"

ECS_RARE void ecs_report_stale(const char *action, gft_entity entity) {
    gft_log_error("%s called %s with %s; test it with gft_ecs->alive first", ecs_caller(), action,
                  gft_is_null(entity) ? "a null entity"
                                      : "a stale entity, which has been destroyed");
}

ECS_RARE static void *defer(ecs_action action, gft_entity entity, const gft_type *type) {
    ecs_command command = {.action = action, .entity = entity, .type = type};
    return ecs_defer(&command, NULL) ? command.value : NULL;
}

GFT_INLINE bool locate_for(const char *action, gft_entity entity, ecs_place *at) {
    if (ecs_locate(entity, at)) {
        return true;
    }
    ecs_report_stale(action, entity);
    return false;
}

GFT_INLINE uint32_t claim(const gft_type *type) {
    const uint32_t component = ecs_component_cached(type);
    return component != ECS_NONE ? component : ecs_component_claim(type);
}

GFT_INLINE bool has_room(ecs_table *table) {
    return table->count < table->capacity || ecs_table_grow(table, 1);
}

GFT_INLINE void copy(uint8_t *to, const uint8_t *from, uint32_t size, bool simple) {
    if (simple) {
        ecs_copy_small(to, from, size);
    } else {
        ecs_copy(to, from, size);
    }
}

// Fills a row, whose values have been moved or released, with the table's last. Here and below,
// `simple` is a constant which says that the tables are known to be so, and then nothing is called.
GFT_INLINE void close_row(ecs_table *table, ecs_place at, bool simple) {
    const uint32_t last = --table->count;
    if (at.row == last) {
        return;
    }
    const gft_entity moved = ecs_table_entities(table)[last];
    ecs_table_entities(table)[at.row] = moved;
    world->records.items[moved.index] = ecs_pack((ecs_place){moved.generation, at.table, at.row});
    const ecs_column *column = table->columns.items;
    for (uint32_t left = table->columns.count; left; left--, column++) {
        copy(ecs_value(column, at.row), ecs_value(column, last), column->size, simple);
    }
    if (!simple && !table->plain) {
        ecs_table_stamp_row(table, at.row);
    }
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
        copy(ecs_value(into, row), ecs_value(from, at.row), from->size, simple);
        from++;
        into++;
    }
    if (!simple && !target->plain) {
        ecs_table_stamp_row(target, row);
    }
    close_row(source, at, simple);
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
    if (to == ECS_NONE || !has_room(&world->tables.items[to])) {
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

GFT_INLINE bool admit(gft_entity entity, gft_module owner) {
    uint32_t table = world->last_empty_table;
    if (table == ECS_NONE || !gft_same(world->tables.items[table].owner, owner)) {
        table = ecs_table_empty(owner);
    }
    if (table == ECS_NONE || !has_room(&world->tables.items[table])) {
        gft_log_error("no room for another entity of %s", ecs_caller());
        ecs_record_free(entity);
        return false;
    }
    ecs_append_row(&world->tables.items[table], table, entity);
    world->count++;
    return true;
}

bool ecs_admit(gft_entity entity, gft_module owner) {
    return admit(entity, owner);
}

gft_entity ecs_create_for(gft_module owner) {
    if (!ecs_is_direct()) {
        ecs_command command = {.action = ECS_CREATE, .owner = owner};
        return ecs_defer(&command, NULL) ? command.entity : (gft_entity){0};
    }
    if (!ecs_has_spare_record() && !ecs_records_reserve(1)) {
        gft_log_error("no room for another entity of %s", ecs_caller());
        return (gft_entity){0};
    }
    const gft_entity entity = ecs_record_take();
    return admit(entity, owner) ? entity : (gft_entity){0};
}

gft_entity ecs_create(void) {
    return ecs_create_for(gft_host->caller());
}

static void notify(gft_entity entity, uint32_t component, gft_observer_kind change) {
    if (ecs_is_observed(component, change)) {
        ecs_notify(component, change, &entity,
                   ecs_value_at(entity, ecs_record(entity.index), component), 1);
    }
}

// Every observer sees the entity whole, before anything in it is released.
ECS_RARE static void release_components(gft_entity entity, ecs_place at) {
    for (uint32_t i = 0; i < world->tables.items[at.table].columns.count; i++) {
        notify(entity, world->tables.items[at.table].columns.items[i].component, GFT_ON_REMOVE);
    }
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        if (ecs_sparse_has(ecs_component_at(world->sparse.items[i]), entity.index)) {
            notify(entity, world->sparse.items[i], GFT_ON_REMOVE);
        }
    }
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        if (ecs_sparse_has(ecs_component_at(world->sparse.items[i]), entity.index)) {
            ecs_sparse_erase(ecs_component_at(world->sparse.items[i]), entity.index);
        }
    }
    const ecs_table *table = &world->tables.items[at.table];
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const ecs_column *column = &table->columns.items[i];
        ecs_component *component = ecs_component_at(column->component);
        component->last_removal = world->clock;
        if (column->has_containers) {
            gft_types->release(component->type, ecs_value(column, at.row), 1);
        }
    }
}

GFT_INLINE bool has_sparse(gft_entity entity) {
    bool has = false;
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        has |= ecs_sparse_has(ecs_component_at(world->sparse.items[i]), entity.index);
    }
    return has;
}

ECS_RARE static void destroy_with_care(gft_entity entity) {
    ecs_place at;
    if (gft_is_null(entity)) {
        return;
    }
    if (!ecs_is_direct()) {
        defer(ECS_DESTROY, entity, NULL);
    } else if (locate_for("gft_ecs->destroy", entity, &at)) {
        const bool plain = world->tables.items[at.table].plain && !has_sparse(entity);
        if (!plain) {
            release_components(entity, at);
        }
        close_row(&world->tables.items[at.table], at, false);
        ecs_record_free(entity);
        world->count--;
        world->version++;
        if (!plain) {
            ecs_drain();
        }
    }
}

void ecs_destroy(gft_entity entity) {
    ecs_place at;
    if (!GFT_LIKELY(ecs_is_surely_direct() && ecs_locate(entity, &at) &&
                    world->tables.items[at.table].simple && !has_sparse(entity) &&
                    entity.generation < ECS_MAX_GENERATION &&
                    world->vacant.count < world->vacant.capacity)) {
        destroy_with_care(entity);
        return;
    }
    world->vacant.items[world->vacant.count++] = entity.index;
    world->records.items[entity.index] =
        ecs_pack((ecs_place){entity.generation + 1, ECS_VACANT, 0});
    world->count--;
    world->version++;
    close_row(&world->tables.items[at.table], at, true);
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
ECS_RARE static void *announce_addition(gft_entity entity, uint32_t component) {
    notify(entity, component, GFT_ON_ADD);
    ecs_drain();
    return ecs_get(entity, ecs_component_at(component)->type);
}

void *ecs_add(gft_entity entity, const gft_type *type) {
    ecs_place at;
    if (!ecs_is_direct()) {
        return defer(ECS_ADD, entity, type);
    }
    const uint32_t component = locate_for("gft_add", entity, &at) ? claim(type) : ECS_NONE;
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

bool ecs_put(gft_entity entity, const gft_type *type, void *value, bool is_set) {
    ecs_place at;
    const uint32_t component = locate_for("gft_set", entity, &at) ? claim(type) : ECS_NONE;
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
        notify(entity, component, GFT_ON_ADD);
    }
    if (is_set) {
        notify(entity, component, GFT_ON_SET);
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

void ecs_modified(gft_entity entity, const gft_type *type) {
    if (!ecs_is_direct()) {
        defer(ECS_MODIFIED, entity, type);
    } else if (ecs_get(entity, type)) {
        notify(entity, ecs_component_named(type), GFT_ON_SET);
        ecs_drain();
    }
}

// The containers are released only once the move is sure.
ECS_RARE static void remove_with_care(gft_entity entity, ecs_place at, uint32_t component) {
    notify(entity, component, GFT_ON_REMOVE);
    ecs_component *entry = ecs_component_at(component);
    if (entry->sparse) {
        ecs_sparse_erase(entry, entity.index);
    } else {
        const uint32_t to = ecs_table_toggle(at.table, component);
        if (to != ECS_NONE && has_room(&world->tables.items[to])) {
            gft_types->release(entry->type, ecs_value_at(entity, at, component), 1);
        }
        entry->last_removal = world->clock;
        ecs_move(entity, at, component);
    }
    ecs_drain();
}

void ecs_remove(gft_entity entity, const gft_type *type) {
    ecs_place at;
    if (!ecs_is_direct()) {
        defer(ECS_REMOVE, entity, type);
        return;
    }
    uint32_t component = ecs_component_cached(type);
    component = component != ECS_NONE ? component : ecs_component_find(type);
    if (!locate_for("gft_remove", entity, &at) || !ecs_value_at(entity, at, component)) {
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
