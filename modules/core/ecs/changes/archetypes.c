// gft_ecs->create_with: makes one entity straight in its table, which a cache finds by the columns.
#include "changes.h"

GFT_INLINE ecs_cached_archetype *place_for(const gft_batch_column *columns, uint32_t count) {
    uint32_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        hash = hash * 5 + columns[i].type->index;
    }
    return &world->archetype_cache[hash % ECS_CACHED_ARCHETYPES];
}

GFT_INLINE bool is_cached(const ecs_cached_archetype *cached, const gft_batch_column *columns,
                          uint32_t count) {
    if (cached->count != count ||
        gft_handle_key(cached->owner) != gft_handle_key(*gft_main->caller)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (cached->columns[i].type != columns[i].type) {
            return false;
        }
    }
    return true;
}

// Follows the edges that are known. ECS_NONE unless the values need only be copied into a table.
static uint32_t find_table(const gft_batch_column *columns, uint32_t count, gft_module owner) {
    uint32_t table = gft_same(owner, gft_self) ? ECS_NONE : ecs_table_empty(owner);
    for (uint32_t i = 0; table != ECS_NONE && i < count; i++) {
        const uint32_t component = ecs_component_cached(columns[i].type);
        const ecs_link link = ecs_table_link(&world->tables.items[table], component);
        if (link.column || !link.neighbor || ecs_component_at(component)->sparse ||
            columns[i].type->has_containers || ecs_is_observed(component, GFT_ON_ADD) ||
            ecs_is_observed(component, GFT_ON_SET)) {
            return ECS_NONE;
        }
        table = link.neighbor - 1;
    }
    return table;
}

static bool fill_cache(ecs_cached_archetype *cached, const gft_batch_column *columns,
                       uint32_t count) {
    const gft_module owner = ecs_calling_module();
    const uint32_t table =
        count <= ECS_CACHED_COLUMNS ? find_table(columns, count, owner) : ECS_NONE;
    if (table == ECS_NONE) {
        return false;
    }
    cached->count = count;
    cached->index = table;
    cached->table = &world->tables.items[table];
    cached->owner = owner;
    for (uint32_t i = 0; i < count; i++) {
        const gft_type *type = columns[i].type;
        const ecs_column *column = ecs_table_column(cached->table, ecs_component_cached(type));
        cached->columns[i] = (ecs_cached_column){type, ecs_transfer_to(column, type->defaults)};
    }
    return true;
}

GFT_INLINE bool has_room(const ecs_cached_archetype *cached) {
    return cached->table->count < cached->table->capacity && ecs_has_spare_record();
}

GFT_INLINE void write_column(const ecs_transfer *transfer, size_t row, const uint8_t *value) {
    ecs_copy(transfer->data + row * transfer->size, value ? value : transfer->source,
             transfer->size);
}

GFT_INLINE gft_entity create_in(const ecs_cached_archetype *cached, const gft_batch_column *columns,
                                uint32_t count) {
    const gft_entity entity = ecs_record_take();
    world->count++;
    const size_t row = ecs_append_row(cached->table, cached->index, entity);
    // The first are not in a loop, so that the processor can learn the stride of each one's values.
    for (uint32_t i = 2; i < count; i++) {
        write_column(&cached->columns[i].transfer, row, columns[i].values);
    }
    if (count > 1) {
        write_column(&cached->columns[1].transfer, row, columns[1].values);
    }
    if (count > 0) {
        write_column(&cached->columns[0].transfer, row, columns[0].values);
    }
    for (uint32_t i = 0; cached->table->stamped && i < count; i++) {
        ecs_row_stamp_alone(cached->columns[i].transfer.stamps, row);
    }
    return entity;
}

GFT_NOINLINE static gft_entity create_slowly(const gft_batch_column *columns, uint32_t count) {
    ecs_watch_growth();
    ecs_cached_archetype *cached = place_for(columns, count);
    if (fill_cache(cached, columns, count) && has_room(cached)) {
        return create_in(cached, columns, count);
    }
    gft_entity entity = {0};
    const gft_batch batch = {
        .count = 1, .columns = columns, .column_count = count, .entities = &entity};
    return ecs_create_batch(&batch) ? entity : (gft_entity){0};
}

GFT_NOINLINE static gft_entity create_another_kind(const gft_batch_column *columns,
                                                   uint32_t count) {
    if (!ecs_is_direct()) {
        return ecs_defer_creation(ecs_calling_module(), columns, count, 0);
    }
    const ecs_cached_archetype *cached = world->last_archetype = place_for(columns, count);
    return is_cached(cached, columns, count) && has_room(cached) ? create_in(cached, columns, count)
                                                                 : create_slowly(columns, count);
}

// With a constant `count`, its loops unroll.
GFT_INLINE gft_entity create_with(const gft_batch_column *columns, uint32_t count) {
    if (GFT_LIKELY(ecs_is_surely_direct())) {
        const ecs_cached_archetype *cached = world->last_archetype;
        if (GFT_LIKELY(is_cached(cached, columns, count) && has_room(cached))) {
            return create_in(cached, columns, count);
        }
    }
    return create_another_kind(columns, count);
}

gft_entity ecs_create_with(const gft_batch_column *columns, uint32_t count) {
    switch (count) {
    case 1:
        return create_with(columns, 1);
    case 2:
        return create_with(columns, 2);
    case 3:
        return create_with(columns, 3);
    default:
        return create_another_kind(columns, count);
    }
}
