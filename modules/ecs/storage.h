// Components, columns, tables and records: where values are, and the calls that move them.
#ifndef ECS_STORAGE_H
#define ECS_STORAGE_H

#include "world.h"

// components.c. The first two give ECS_NONE, with an error in the log, for a type of the wrong
// layout.

// ECS_NONE if the world has never seen it. Changes nothing, so workers may call it.
uint32_t ecs_component_find(const gft_type *type);
// Makes the component on first sight.
uint32_t ecs_component_claim(const gft_type *type);
// Whatever its layout.
uint32_t ecs_component_named(const gft_type *type);
void ecs_component_set_type(uint32_t component, const gft_type *type);
// Has the component's writes stamped from now on. False when memory runs out.
bool ecs_component_watch(uint32_t component);
bool ecs_component_sorts_before(uint32_t component, uint32_t other);
// Claims each component again as it is now declared. The runtime stops sharing a type that no
// module declares, and would not report later edits of it.
void ecs_components_reclaim(void);

static inline ecs_component *ecs_component_at(uint32_t component) {
    return &world->components.items[component];
}

static inline uint32_t ecs_component_cached(const gft_type *type) {
    return type->index < world->component_by_type.count
               ? world->component_by_type.items[type->index] - 1
               : ECS_NONE;
}

// columns.c

// An empty column for the component as it is now.
ecs_column ecs_column_for(uint32_t component);
// Makes room for `capacity` values, keeping the first `count`, which then count as changed.
bool ecs_column_reserve(ecs_column *column, uint32_t count, uint32_t capacity);
// Gives a column that has memory its stamps, if it lacks them.
bool ecs_column_watch(ecs_column *column);
// Frees the column's memory, and the containers in its first `count` values.
void ecs_column_free(ecs_column *column, const gft_type *type, uint32_t count);
void ecs_column_stamp(const ecs_column *column, uint32_t begin, uint32_t end);
void ecs_table_stamp_row(const ecs_table *table, uint32_t row);
// Makes room for `more` rows.
bool ecs_table_grow(ecs_table *table, uint32_t more);
// Frees all rows, leaving their entities' records as they are.
void ecs_table_clear(ecs_table *table);

static inline uint8_t *ecs_value(const ecs_column *column, uint32_t row) {
    return column->data + (size_t)row * column->size;
}

static inline uint64_t ecs_stamp_read(const ecs_stamp *stamp) {
    return atomic_load_explicit(stamp, memory_order_relaxed);
}

// Reading first keeps threads from taking the cache line from each other.
static inline void ecs_stamp_now(ecs_stamp *stamp) {
    if (ecs_stamp_read(stamp) != world->clock) {
        atomic_store_explicit(stamp, world->clock, memory_order_relaxed);
    }
}

static inline void ecs_row_stamp(const ecs_column *column, uint32_t row) {
    if (column->stamps) {
        ecs_stamp_now(&column->stamps[0]);
        ecs_stamp_now(&column->stamps[1 + row / ECS_GROUP]);
    }
}

static inline bool ecs_is_small(uint32_t size) {
    return size <= 32 && size % 4 == 0;
}

// A few moves, where memcpy would be a call.
GFT_INLINE void ecs_copy_small(uint8_t *to, const uint8_t *from, size_t size) {
    if (GFT_LIKELY(size - 8 <= 8)) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size == 4) {
        memcpy(to, from, 4);
    } else if (size) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    }
}

GFT_INLINE void ecs_copy(uint8_t *to, const uint8_t *from, uint32_t size) {
    if (ecs_is_small(size)) {
        ecs_copy_small(to, from, size);
    } else {
        memcpy(to, from, size);
    }
}

static inline gft_entity *ecs_table_entities(const ecs_table *table) {
    return (gft_entity *)(void *)table->entities.data;
}

// The component may be ECS_NONE.
static inline bool ecs_table_has(const ecs_table *table, uint32_t component) {
    return component < table->column_of.count && table->column_of.items[component] != 0;
}

// The table has the component.
static inline ecs_column *ecs_table_column(const ecs_table *table, uint32_t component) {
    return &table->columns.items[table->column_of.items[component] - 1];
}

// tables.c. The first two may move the tables, and give ECS_NONE when memory runs out.

// The table of the owner's entities that have no components.
uint32_t ecs_table_empty(gft_module owner);
// The table that has the component if `from` lacks it, and lacks it if `from` has it.
uint32_t ecs_table_toggle(uint32_t from, uint32_t component);
// Puts a table into a list that is in the order of rank, and has room.
void ecs_table_insert(uint32_t *list, uint32_t *count, uint32_t table);
// Works out `plain` and the shortcuts again, after components have been watched, observed, migrated
// or made sparse.
void ecs_tables_review(void);
// The same for one table, whose columns have moved.
void ecs_table_review(ecs_table *table);

static inline ecs_shortcut *ecs_shortcut_at(uint32_t table, const gft_type *type) {
    return &world->shortcuts[(type->index * 65 + table) % ECS_SHORTCUTS];
}

// sparse.c. A page's memory begins with its stamp, and the values follow a cache line on.

// Makes room for the entity's value, and leaves that unwritten. NULL when memory runs out.
uint8_t *ecs_sparse_reserve(ecs_component *component, uint32_t index);
// The entity has it. Frees the containers in the value.
void ecs_sparse_erase(ecs_component *component, uint32_t index);
uint8_t *ecs_page_make(uint32_t size);
// Frees the pages of values of that type, though not the array.
void ecs_pages_free(ecs_page *pages, uint32_t count, const gft_type *type);
void ecs_make_sparse(const gft_type *type);

static inline bool ecs_page_has(const ecs_page *page, uint32_t index) {
    return page->present >> index % ECS_GROUP & 1;
}

static inline bool ecs_sparse_has(const ecs_component *component, uint32_t index) {
    return index / ECS_GROUP < component->pages.count &&
           ecs_page_has(&component->pages.items[index / ECS_GROUP], index);
}

static inline uint8_t *ecs_page_value(ecs_page page, uint32_t slot, uint32_t size) {
    return page.data + ECS_COLUMN_ALIGNMENT + (size_t)slot * size;
}

static inline uint8_t *ecs_sparse_value(const ecs_component *component, uint32_t index) {
    return ecs_page_value(component->pages.items[index / ECS_GROUP], index % ECS_GROUP,
                          component->size);
}

static inline ecs_stamp *ecs_sparse_stamp(const ecs_component *component, uint32_t index) {
    return (ecs_stamp *)(void *)component->pages.items[index / ECS_GROUP].data;
}

// The page has room, from ecs_sparse_reserve.
static inline void ecs_sparse_mark(ecs_component *component, uint32_t index) {
    component->pages.items[index / ECS_GROUP].present |= (uint64_t)1 << index % ECS_GROUP;
    if (component->watched) {
        ecs_stamp_now(ecs_sparse_stamp(component, index));
    }
    world->version++;
}

static inline void ecs_sparse_unmark(ecs_component *component, uint32_t index) {
    component->pages.items[index / ECS_GROUP].present &= ~((uint64_t)1 << index % ECS_GROUP);
    component->last_removal = world->clock;
    world->version++;
}

// records.c

// An unpacked record. A vacant one has ECS_VACANT as its table, and the generation that it will be
// given out with.
typedef struct ecs_place {
    uint32_t generation;
    uint32_t table;
    uint32_t row;
} ecs_place;

enum { ECS_VACANT = ECS_TABLE_MASK };

// Makes room for `more` entities' records. A refusal at the limit is logged.
bool ecs_records_reserve(uint64_t more);
// The id that the creation after `skipped` others will get. Changes nothing.
gft_entity ecs_upcoming(uint32_t skipped);
void ecs_record_free(gft_entity entity);
bool ecs_rewind(const gft_entity *ids, uint32_t count, gft_error *error);
// Frees every value.
void ecs_clear(void);

static inline ecs_place ecs_record(uint32_t index) {
    const uint64_t bits = world->records.items[index];
    return (ecs_place){(uint32_t)bits & ECS_MAX_GENERATION,
                       (uint32_t)(bits >> ECS_GENERATION_BITS) & ECS_TABLE_MASK,
                       (uint32_t)(bits >> (ECS_GENERATION_BITS + ECS_TABLE_BITS))};
}

static inline uint64_t ecs_pack(ecs_place at) {
    return at.generation | (uint64_t)at.table << ECS_GENERATION_BITS |
           (uint64_t)at.row << (ECS_GENERATION_BITS + ECS_TABLE_BITS);
}

static inline bool ecs_locate(gft_entity entity, ecs_place *at) {
    if (entity.index >= world->records.count) {
        return false;
    }
    *at = ecs_record(entity.index);
    return at->generation == entity.generation && at->table != ECS_VACANT;
}

// The table has room for it.
GFT_INLINE uint32_t ecs_append_row(ecs_table *table, uint32_t index, gft_entity entity) {
    const uint32_t row = table->count++;
    ecs_table_entities(table)[row] = entity;
    world->records.items[entity.index] = ecs_pack((ecs_place){entity.generation, index, row});
    world->version++;
    return row;
}

static inline bool ecs_has_spare_record(void) {
    return world->vacant.count || (world->records.count < world->records.capacity &&
                                   world->records.count < ECS_MAX_ENTITIES);
}

// Takes the next id, for which there is room. Its record is the caller's to write.
static inline gft_entity ecs_record_take(void) {
    if (!world->vacant.count) {
        return (gft_entity){world->records.count++, 1};
    }
    const uint32_t index = gft_array_pop(&world->vacant);
    return (gft_entity){index, ecs_record(index).generation};
}

// NULL if the entity, which is at that place, lacks the component. That may be ECS_NONE.
static inline uint8_t *ecs_value_at(gft_entity entity, ecs_place at, uint32_t component) {
    const ecs_table *table = &world->tables.items[at.table];
    if (ecs_table_has(table, component)) {
        return ecs_value(ecs_table_column(table, component), at.row);
    }
    return component != ECS_NONE && ecs_sparse_has(ecs_component_at(component), entity.index)
               ? ecs_sparse_value(ecs_component_at(component), entity.index)
               : NULL;
}

// migration.c

// Migrates the components of these entities, through gft_types->migrate. A tag's may be NULL.
bool ecs_convert(const gft_type *to, void *out, const gft_type *from, const void *in,
                 const gft_entity *entities, uint32_t count);
bool ecs_migrate(const gft_type *from, const gft_type *to, gft_error *error);
void ecs_settle(bool succeeded);
// Shows every value of the type's name and layout.
void ecs_each_value(const gft_type *type, gft_values_fn visit, void *context);

// resources.c

bool ecs_is_resource(const gft_type *type);
bool ecs_type_holds_resources(const gft_type *type);
// A gft_handle_fn, whose context is a component: if that holds the resource, it does so for the
// rest of the run.
void ecs_pin_resource(const gft_type *type, gft_handle *handle, void *context);
// Takes a reference to each resource that components name, and gives up the others.
void ecs_sweep_resources(void);

#endif
