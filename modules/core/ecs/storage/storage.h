// The lowest layer: where values are, and the calls that move them. It knows nothing of threads,
// deferral or observers' code. Each of its files calls only those that stand above it here.
#ifndef ECS_STORAGE_H
#define ECS_STORAGE_H

#include "../world.h"

// views.c. A view may be NULL, and then every lookup of its component is a call.

ecs_view *ecs_view_make(void);
void ecs_view_show_column(uint32_t table, const ecs_column *column);
// Has lookups of the type, which has the component's layout, use the view.
void ecs_view_bind(const gft_type *type, const ecs_view *view);
void ecs_view_unbind(const ecs_view *view);
void ecs_views_free(void);

static inline _Atomic uint32_t *ecs_view_limit(void) {
    return (_Atomic uint32_t *)&world->record_view->shown.limit;
}

// Makes every lookup a call, as it must be once a change has been deferred. Any thread.
static inline void ecs_views_close(void) {
    if (atomic_load_explicit(ecs_view_limit(), memory_order_relaxed)) {
        atomic_store_explicit(ecs_view_limit(), 0, memory_order_relaxed);
    }
}

// Shows all the records, unless a reload may have moved them. No change may be waiting. Any thread.
static inline void ecs_views_open(void) {
    if (!world->record_view->is_hidden &&
        atomic_load_explicit(ecs_view_limit(), memory_order_relaxed) != world->records.count) {
        atomic_store_explicit(ecs_view_limit(), world->records.count, memory_order_relaxed);
    }
}

// Call it when the records may have moved.
static inline void ecs_views_follow_records(void) {
    ecs_views_close();
    world->record_view->shown.records = world->records.items;
}

// components.c

// Outdates the plans, and the caches of archetypes and moves, which point into the tables and the
// components.
void ecs_forget_shortcuts(void);
// The component of the type's name, whatever its layout; ECS_NONE if the world has never seen it.
uint32_t ecs_component_named(const gft_type *type);
uint32_t ecs_component_of_name(gft_name name);
// The component of the type's name, but a type of another layout gives ECS_NONE and an error in the
// log. It changes nothing, so workers may call it.
uint32_t ecs_component_find(const gft_type *type);
// Whether its values are those of `type`, whose enums may be longer or shorter.
bool ecs_component_has_layout(uint32_t component, const gft_type *type);
// Has blocks name the component by its shortest declaration: release 1.0's gft_column asserts that
// the layout is the caller's own, and later ones compare only names.
void ecs_component_choose_block_type(uint32_t component);
// Remembers which component the type stands for, for ecs_component_cached.
void ecs_component_cache(const gft_type *type, uint32_t component);
// ECS_NONE when memory runs out.
uint32_t ecs_component_make(const gft_type *type, gft_error *error);
void ecs_component_set_type(uint32_t component, const gft_type *type);
bool ecs_component_sorts_before(uint32_t component, uint32_t other);
bool ecs_is_resource(const gft_type *type);
// A gft_handle_fn whose context is a component. If that holds the resource, it keeps its reference
// for the rest of the run.
void ecs_pin_resource(const gft_type *type, gft_handle *handle, void *context);

static inline ecs_component *ecs_component_at(uint32_t component) {
    return &world->components.items[component];
}

static inline uint32_t ecs_component_cached(const gft_type *type) {
    return type->index < world->component_by_type.count
               ? world->component_by_type.items[type->index] - 1
               : ECS_NONE;
}

static inline bool ecs_is_observed(uint32_t component, gft_observer_kind change) {
    return ecs_component_at(component)->observed >> change & 1;
}

// removals.c

// False when memory runs out.
bool ecs_removals_start(ecs_removal_log *log);
void ecs_removals_add(ecs_removal_log *log, gft_entity entity);
// Empties the log, so that those who have not read it all must start over.
void ecs_removals_forget(ecs_removal_log *log);
// False if the log does not reach back to that moment.
bool ecs_removals_since(const ecs_removal_log *log, uint64_t since, gft_entity_list *list);
void ecs_removals_end_frame(void);

static inline void ecs_note_removal(ecs_component *component, gft_entity entity) {
    if (component->logs_removals) {
        ecs_removals_add(&component->removals, entity);
    }
}

// columns.c

// An empty column for the component as it is now.
ecs_column ecs_column_for(uint32_t component);
// Makes room for `capacity` values, keeping the first `count`, which then count as changed.
bool ecs_column_reserve(ecs_column *column, uint32_t count, uint32_t capacity);
// Moves the column into memory for exactly `capacity` values, as ecs_column_reserve does to grow.
bool ecs_column_resize(ecs_column *column, uint32_t count, uint32_t capacity);
// Gives a column that has memory its stamps, if it lacks them.
bool ecs_column_track(ecs_column *column);
void ecs_column_untrack(ecs_column *column);
// Frees the column's memory, and the containers in its first `count` values.
void ecs_column_free(ecs_column *column, const gft_type *type, uint32_t count);
// Stamps the rows from `begin` up to `end`. `stamps` may be NULL.
void ecs_stamp_rows(ecs_stamp *stamps, uint32_t begin, uint32_t end);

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

// A pointer for writing stays valid until the world's `version` changes, and may be written through
// long after its row was stamped. So before its stamps a tracked column has, for each group, the
// version in which such a pointer was last handed out.
static inline ptrdiff_t ecs_exposure_of(uint32_t row) {
    return -1 - (ptrdiff_t)(row / ECS_GROUP);
}

// Notes that a pointer for writing to the row is handed out. Any thread.
static inline void ecs_expose(ecs_stamp *stamps, uint32_t row) {
    ecs_stamp *exposure = &stamps[ecs_exposure_of(row)];
    if (ecs_stamp_read(exposure) != world->version) {
        atomic_store_explicit(exposure, world->version, memory_order_relaxed);
    }
}

// Exposes the rows from `begin` up to `end`. `stamps` may be NULL. Any thread.
void ecs_expose_rows(ecs_stamp *stamps, uint32_t begin, uint32_t end);

// Stamps and exposes a row whose value is handed out for writing.
static inline void ecs_row_hand_out(const ecs_column *column, uint32_t row) {
    if (column->stamps) {
        ecs_stamp_now(&column->stamps[0]);
        ecs_stamp_now(&column->stamps[1 + row / ECS_GROUP]);
        ecs_expose(column->stamps, row);
    }
}

// Stamps a row where no other thread can be at work. `stamps` may be NULL.
GFT_INLINE void ecs_row_stamp_alone(ecs_stamp *stamps, size_t row) {
    if (stamps) {
        const uint64_t now = world->clock;
        atomic_store_explicit(&stamps[0], now, memory_order_relaxed);
        atomic_store_explicit(&stamps[1 + row / ECS_GROUP], now, memory_order_relaxed);
    }
}

// Copies one value with a few moves, where memcpy would be a call. Up to 16 bytes, no load spans
// two of the stores that are likely to have written the value, since that stalls the processor.
GFT_INLINE void ecs_copy(uint8_t *to, const uint8_t *from, size_t size) {
    if (size >= 8 && size <= 12) {
        memcpy(to, from, 8);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size == 4) {
        memcpy(to, from, 4);
    } else if (size >= 16) {
        for (size_t at = 0; at < size - 16; at += 16) {
            memcpy(to + at, from + at, 16);
        }
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size > 12) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size > 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

// Gives a new row its value, and returns where that is.
GFT_INLINE uint8_t *ecs_write_row(ecs_transfer transfer, size_t row, const uint8_t *value) {
    uint8_t *place = transfer.data + row * transfer.size;
    ecs_copy(place, value, transfer.size);
    ecs_row_stamp_alone(transfer.stamps, row);
    return place;
}

static inline ecs_transfer ecs_transfer_to(const ecs_column *column, const void *source) {
    return (ecs_transfer){column->data, column->stamps, column->size, source};
}

static inline gft_entity *ecs_table_entities(const ecs_table *table) {
    return (gft_entity *)(void *)table->entities.data;
}

// The component may be ECS_NONE.
static inline ecs_link ecs_table_link(const ecs_table *table, uint32_t component) {
    return component < table->links.count ? table->links.items[component] : (ecs_link){0, 0};
}

// The component may be ECS_NONE.
static inline bool ecs_table_has(const ecs_table *table, uint32_t component) {
    return component < table->links.count && table->links.items[component].column != 0;
}

// The table has the component.
static inline ecs_column *ecs_table_column(const ecs_table *table, uint32_t component) {
    return &table->columns.items[table->links.items[component].column - 1];
}

// pages.c. A page's memory begins with its stamp, and the values follow a cache line on.

// Makes room for the entity's value, and leaves that unwritten. NULL when memory runs out.
uint8_t *ecs_sparse_reserve(ecs_component *component, uint32_t index);
// The entity has it. Frees the containers in the value.
void ecs_sparse_erase(ecs_component *component, gft_entity entity);
uint8_t *ecs_page_make(uint32_t size);
// Frees the pages of values of that type, though not the array.
void ecs_pages_free(ecs_page *pages, uint32_t count, const gft_type *type);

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
    if (component->tracked) {
        ecs_stamp_now(ecs_sparse_stamp(component, index));
    }
    world->version++;
}

static inline void ecs_sparse_unmark(ecs_component *component, uint32_t index) {
    component->pages.items[index / ECS_GROUP].present &= ~((uint64_t)1 << index % ECS_GROUP);
    world->version++;
}

// query_cache.c

// Puts a table into a list that is in the order of sort keys, and has room.
void ecs_table_insert(uint32_t *list, uint32_t *count, uint32_t table);
// NULL for a null or unknown handle.
ecs_query *ecs_query_get(gft_query handle);
// Lists all the tables that match the query. False when memory runs out.
bool ecs_query_match_tables(ecs_query *query);
// Offers the newest table to every query. If memory runs out, none keeps it.
bool ecs_queries_add_table(void);
// Works out the masks again, after a component has been tracked.
void ecs_queries_refresh(void);
// Makes room for every table in the queries that name the component, and later matches them again.
bool ecs_queries_reserve(uint32_t component);
void ecs_queries_rematch(uint32_t component);

static inline bool ecs_term_writes(ecs_term term) {
    return term.access == GFT_ACCESS_WRITE || term.access == GFT_ACCESS_MAYBE_WRITE;
}

static inline bool ecs_term_has_column(ecs_term term) {
    return ecs_term_writes(term) || term.access == GFT_ACCESS_READ ||
           term.access == GFT_ACCESS_MAYBE_READ;
}

static inline bool ecs_term_is_required(ecs_term term) {
    return term.access == GFT_ACCESS_READ || term.access == GFT_ACCESS_WRITE ||
           term.access == GFT_ACCESS_WITH || term.access == GFT_ACCESS_CHANGED;
}

// tables.c

// The table of the owner's entities that have no components; ECS_NONE when memory runs out. Making
// one may move the others.
uint32_t ecs_table_empty(gft_module owner);
// The table that has the component if `from` lacks it, and lacks it if `from` has it. It fails
// and moves the others as ecs_table_empty does.
uint32_t ecs_table_toggle(uint32_t from, uint32_t component);
// Makes room for `more` rows.
bool ecs_table_grow(ecs_table *table, uint32_t more);
// Has the table grow next at this many rows, which are at least its count, or sooner if memory ran
// out. It gives back memory that is far more than that.
void ecs_table_set_capacity(ecs_table *table, uint32_t capacity);
// Frees all rows, leaving their entities' records as they are.
void ecs_table_clear(ecs_table *table);
// Works out the tables' flags and the views again, after components have been tracked,
// observed, migrated or made sparse.
void ecs_tables_refresh(void);

// records.c

// An unpacked record. A free one has ECS_FREE as its table, and the generation that it will be
// given out with.
typedef struct ecs_location {
    uint32_t generation;
    uint32_t table;
    uint32_t row;
} ecs_location;

enum { ECS_FREE = ECS_TABLE_MASK };

// The record of an index that is not to be given out.
#define ECS_RETIRED ecs_pack((ecs_location){0, ECS_FREE, 0})

// Makes room for `more` entities' records. A refusal at the limit is logged.
bool ecs_records_reserve(uint64_t more);
// Peeks at the id that would be given out after `skipped` others.
gft_entity ecs_peek_id(uint32_t skipped);
void ecs_record_free(gft_entity entity);
// As gft_ecs->rewind.
bool ecs_rewind(const gft_entity *ids, uint32_t count, gft_error *error);
// A parked entity keeps its index, also if the world is replaced meanwhile. This retires those from
// `first` up in `records`, unless that is NULL, and returns a limit above all of them and `first`.
uint32_t ecs_reserve_parked(uint32_t first, uint64_t *records);
// Whether a world with that many ids, living or free, can have that many indices. Retired indices
// leave gaps, but a short list must not be able to claim much memory.
static inline bool ecs_is_plausible_limit(uint64_t limit, uint64_t ids) {
    return limit <= ECS_MAX_ENTITIES && limit <= ids * 16 + (1 << 20) + 1;
}
// Frees every value.
void ecs_clear(void);

static inline ecs_location ecs_unpack(uint64_t bits) {
    return (ecs_location){(uint32_t)bits & ECS_MAX_GENERATION,
                          (uint32_t)(bits >> ECS_GENERATION_BITS) & ECS_TABLE_MASK,
                          (uint32_t)(bits >> (ECS_GENERATION_BITS + ECS_TABLE_BITS))};
}

static inline ecs_location ecs_record(uint32_t index) {
    return ecs_unpack(world->records.items[index]);
}

static inline uint64_t ecs_pack(ecs_location at) {
    return at.generation | (uint64_t)at.table << ECS_GENERATION_BITS |
           (uint64_t)at.row << (ECS_GENERATION_BITS + ECS_TABLE_BITS);
}

static inline bool ecs_locate(gft_entity entity, ecs_location *at) {
    if (entity.index >= world->records.count) {
        return false;
    }
    *at = ecs_record(entity.index);
    return at->generation == entity.generation && at->table != ECS_FREE;
}

// The table has room for it.
GFT_INLINE uint32_t ecs_append_row(ecs_table *table, uint32_t index, gft_entity entity) {
    const uint32_t row = table->count++;
    world->records.items[entity.index] = ecs_pack((ecs_location){entity.generation, index, row});
    world->version++;
    memcpy(&ecs_table_entities(table)[row], &entity, sizeof entity); // in one store
    return row;
}

static inline bool ecs_has_spare_record(void) {
    return world->free_list.count || (world->records.count < world->records.capacity &&
                                      world->records.count < ECS_MAX_ENTITIES);
}

// Takes the next id, for which there is room. Its record is the caller's to write.
static inline gft_entity ecs_record_take(void) {
    if (!world->free_list.count) {
        return (gft_entity){world->records.count++, 1};
    }
    const uint32_t index = gft_array_pop(&world->free_list);
    return (gft_entity){index, ecs_record(index).generation};
}

// NULL if the entity, which is at that place, lacks the component. That may be ECS_NONE.
static inline uint8_t *ecs_value_at(gft_entity entity, ecs_location at, uint32_t component) {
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
void ecs_finish_migration(bool succeeded);
// Visits every value of the type's name and layout.
void ecs_each_value(const gft_type *type, gft_values_fn visit, void *context);

// declarations.c

// The type's component, which is made on first sight. ECS_NONE, with an error in the log, if the
// type cannot be one.
uint32_t ecs_component_ensure(const gft_type *type);
// Looks each component up again as it is now declared. The runtime stops sharing a type that no
// module declares, and would not report later edits of it.
void ecs_components_revalidate(void);
// Has the component's writes stamped from now on. False when memory runs out.
bool ecs_component_track(uint32_t component);
// Undoes that, for a component whose stamps nothing reads.
void ecs_component_untrack(uint32_t component);

// checkpoints.c

// As gft_ecs->checkpoint.
uint64_t ecs_checkpoint(void);
// The clock at a value of gft_ecs->checkpoint or `moment`; 0 if that is no longer known.
uint64_t ecs_moment_of(uint64_t since);
// Whether the value is a checkpoint that a keyframe has brought back.
bool ecs_is_restored_checkpoint(uint64_t since);

// The moment of one of the game's last checkpoints, by its number.
static inline uint64_t *ecs_checkpoint_at(uint64_t number) {
    return &world->checkpoints.moments.items[number % ECS_KEPT_CHECKPOINTS];
}

// resources.c

// Takes a reference to each resource that components name, and gives up the others.
void ecs_sweep_resources(void);

#endif
