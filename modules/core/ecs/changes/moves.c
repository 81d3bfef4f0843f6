// gft_add and gft_remove, by a cache of moves. Games make the same few over and over, and a cached
// one has every pointer at hand.
#include "rows.h"

GFT_INLINE uint64_t key_of(uint32_t table, const gft_type *type, bool gains) {
    return (uint64_t)table << 32 | (type->index * 2 + gains);
}

GFT_INLINE ecs_cached_move *place_for(uint32_t table, const gft_type *type, bool gains) {
    return &world->move_cache[(table * 37 + type->index * 2 + gains) % ECS_CACHED_MOVES];
}

// False unless the change can be made at once, and the entity's index has a record of its
// generation.
GFT_INLINE bool locate_at_once(gft_entity entity, ecs_location *at) {
    if (!GFT_LIKELY(ecs_is_surely_direct() && entity.index < world->records.count)) {
        return false;
    }
    *at = ecs_record(entity.index);
    return GFT_LIKELY(at->generation == entity.generation);
}

// NULL if it is not cached. No key has ECS_FREE as its table.
GFT_INLINE const ecs_cached_move *find_move(uint32_t table, const gft_type *type, bool gains) {
    const ecs_cached_move *move = place_for(table, type, gains);
    return GFT_LIKELY(move->key == key_of(table, type, gains)) ? move : NULL;
}

GFT_INLINE ecs_component *plain_sparse(const gft_type *type) {
    return type->view ? ((const ecs_view *)(const void *)type->view)->plain_sparse : NULL;
}

static void list_transfers(ecs_cached_move *move, uint32_t component) {
    move->count = 0;
    for (uint32_t i = 0; i < move->source->columns.count; i++) {
        const ecs_column *from = &move->source->columns.items[i];
        if (from->component != component && (from->size || from->stamps)) {
            move->transfers[move->count++] =
                ecs_transfer_to(ecs_table_column(move->target, from->component), from->data);
        }
    }
}

// A move is cached when it is sought twice in a row in its place, so that a world with more moves
// than places does not fill the cache on every call.
static void consider_caching(uint32_t table, const gft_type *type, bool gains) {
    ecs_cached_move *move = place_for(table, type, gains);
    const uint64_t key = key_of(table, type, gains), missed = move->missed;
    move->missed = key;
    const uint32_t number = missed == key ? ecs_component_cached(type) : ECS_NONE;
    ecs_component *component = number != ECS_NONE ? ecs_component_at(number) : NULL;
    if (!component || component->observed || component->sparse ||
        (!gains && (component->logs_removals || type->has_containers))) {
        return;
    }
    ecs_table *source = &world->tables.items[table];
    const ecs_link link = ecs_table_link(source, number);
    if (link.neighbor && gains == !link.column && source->columns.count <= ECS_CACHED_COLUMNS) {
        move->key = key;
        move->source = source;
        move->to = link.neighbor - 1;
        move->target = &world->tables.items[move->to];
        move->gained = gains
                           ? ecs_transfer_to(ecs_table_column(move->target, number), type->defaults)
                           : (ecs_transfer){0};
        list_transfers(move, number);
    }
}

// While a reload may be undone, nothing outside the state may point into it.
static void consider_sparse(const gft_type *type) {
    const uint32_t number = ecs_component_cached(type);
    ecs_component *component = number != ECS_NONE ? ecs_component_at(number) : NULL;
    if (component && component->sparse && component->view && !component->observed &&
        !component->logs_removals && !type->has_containers && !world->record_view->is_hidden) {
        component->view->plain_sparse = component;
    }
}

GFT_NOINLINE static void *add_slowly(gft_entity entity, const gft_type *type) {
    ecs_location at;
    if (!ecs_is_direct()) {
        return ecs_defer_addition(entity, type);
    }
    if (ecs_locate(entity, &at)) {
        consider_caching(at.table, type, true);
        consider_sparse(type);
    }
    return ecs_add_uncached(entity, type);
}

GFT_NOINLINE static void remove_slowly(gft_entity entity, const gft_type *type) {
    ecs_location at;
    if (ecs_is_direct() && ecs_locate(entity, &at)) {
        consider_caching(at.table, type, false);
        consider_sparse(type);
    }
    ecs_remove_uncached(entity, type);
}

// The target has room. Returns the entity's new row.
GFT_INLINE size_t enter_target(const ecs_cached_move *move, gft_entity entity, size_t from_row) {
    const size_t row = ecs_append_row(move->target, move->to, entity);
    for (const ecs_transfer *next = move->transfers, *end = next + move->count; next < end;
         next++) {
        ecs_write_row(*next, row, next->source + from_row * next->size);
    }
    return row;
}

// For an entity that is not its table's last, and so leaves a gap.
GFT_NOINLINE static void *gain_and_fill(const ecs_cached_move *move, gft_entity entity,
                                        uint64_t record) {
    const ecs_location at = ecs_unpack(record);
    const size_t row = enter_target(move, entity, at.row);
    ecs_swap_remove_row(move->source, at);
    return ecs_write_row(move->gained, row, move->gained.source);
}

GFT_NOINLINE static void *gain_as_last(const ecs_cached_move *move, gft_entity entity) {
    move->source->has_lost_rows = true;
    const size_t row = enter_target(move, entity, --move->source->count);
    return ecs_write_row(move->gained, row, move->gained.source);
}

GFT_NOINLINE static void lose(const ecs_cached_move *move, gft_entity entity, uint64_t record) {
    const ecs_location at = ecs_unpack(record);
    enter_target(move, entity, at.row);
    ecs_swap_remove_row(move->source, at);
}

GFT_INLINE void *add_sparse(ecs_component *component, gft_entity entity, const gft_type *type) {
    const uint32_t number = entity.index / ECS_GROUP;
    const ecs_page *page = number < component->pages.count ? &component->pages.items[number] : NULL;
    if (!GFT_LIKELY(page && page->data && !ecs_page_has(page, entity.index))) {
        return ecs_add_uncached(entity, type);
    }
    const uint32_t size = component->size;
    uint8_t *value = ecs_page_value(*page, entity.index % ECS_GROUP, size);
    ecs_sparse_mark(component, entity.index);
    ecs_copy(value, type->defaults, size);
    return value;
}

void *ecs_add(gft_entity entity, const gft_type *type) {
    ecs_location at;
    if (!locate_at_once(entity, &at)) {
        return add_slowly(entity, type);
    }
    ecs_component *sparse = plain_sparse(type);
    if (sparse && at.table != ECS_FREE) {
        return add_sparse(sparse, entity, type);
    }
    const ecs_cached_move *move = find_move(at.table, type, true);
    if (!GFT_LIKELY(move && move->target->count < move->target->capacity)) {
        return add_slowly(entity, type);
    }
    return at.row + 1 == move->source->count
               ? gain_as_last(move, entity)
               : gain_and_fill(move, entity, world->records.items[entity.index]);
}

void ecs_remove(gft_entity entity, const gft_type *type) {
    ecs_location at;
    if (!locate_at_once(entity, &at)) {
        remove_slowly(entity, type);
        return;
    }
    ecs_component *sparse = plain_sparse(type);
    if (sparse && ecs_sparse_has(sparse, entity.index)) {
        ecs_sparse_unmark(sparse, entity.index);
        return;
    }
    const ecs_cached_move *move = find_move(at.table, type, false);
    if (GFT_LIKELY(move && move->target->count < move->target->capacity)) {
        lose(move, entity, world->records.items[entity.index]);
    } else {
        remove_slowly(entity, type);
    }
}
