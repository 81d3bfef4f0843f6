// The world's data, and the calls that the ecs module's files make to each other.
//
// Entities with the same components and the same owner share a table, which has a column for each
// component. Components, tables and queries are never removed, so an index names one for good.
#ifndef ECS_WORLD_H
#define ECS_WORLD_H

#include <graft/array.h>
#include <graft/ecs.h>
#include <graft/map.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/types.h>

// No component, table or column.
#define ECS_NONE UINT32_MAX

// An entity's record packs its generation, table and row into eight bytes.
enum { ECS_GENERATION_BITS = 16, ECS_TABLE_BITS = 20, ECS_ROW_BITS = 28 };
enum {
    ECS_MAX_GENERATION = (1 << ECS_GENERATION_BITS) - 1,
    ECS_MAX_TABLES = (1 << ECS_TABLE_BITS) - 1,
    ECS_MAX_ENTITIES = (1 << ECS_ROW_BITS) - 1,
};

enum { ECS_COLUMN_ALIGNMENT = 64 };

// A component is known by its type's name. The type is the one whose layout its values now have.
GFT_STRUCT(ecs_component, (foreign(const gft_type), type));

GFT_STRUCT(ecs_column,
    (foreign(uint8_t), data),
    (uint32_t, size), // of one value
    (uint32_t, capacity),
    (uint32_t, component),
    (bool, has_containers));

GFT_STRUCT(ecs_table,
    (uint32_t, count),
    (uint32_t, capacity),         // that every column has at least
    (ecs_column, entities),
    (array(ecs_column), columns), // in the order of their components' names
    (array(uint32_t), column_of), // by component: its column plus one
    (map(uint32_t), edges),       // by component: the table that differs in that one alone
    (gft_module, owner));

GFT_STRUCT(ecs_term, (uint32_t, component), (uint32_t, access));

// A table's place in a parallel run, which numbers the rows of all its tables in one sequence.
GFT_STRUCT(ecs_span, (foreign(const gft_entity), entities), (uint32_t, first), (uint32_t, count));
// Where one term's column of a span begins; NULL if the term has none.
GFT_STRUCT(ecs_start, (foreign(uint8_t), data));

// A query's rows, laid out so that a run reads no table. Good for one version of the world.
GFT_STRUCT(ecs_plan,
    (uint64_t, version),
    (uint32_t, rows),
    (array(ecs_span), spans),
    (array(ecs_start), starts)); // for each span, one for each term

GFT_STRUCT(ecs_query,
    (fixed(ecs_term, GFT_MAX_TERMS), terms),
    (uint32_t, term_count),
    (array(uint32_t), tables), // that match, oldest first
    (ecs_plan, plan));

// What a migration replaced: a column, or with ECS_NONE as the table, only the component's type.
GFT_STRUCT(ecs_backup,
    (uint32_t, table),
    (ecs_column, column),
    (foreign(const gft_type), type));

typedef struct ecs_run ecs_run;

GFT_STATE(ecs_world, world,
    (gft_allocator, allocator),
    (uint64_t, version),
    (array(uint64_t), records), // by entity index
    (uint32_t, first_free),     // an index plus one
    (uint32_t, count),
    (array(ecs_component), components),
    (map(uint32_t), component_by_name),
    (array(uint32_t), component_by_type), // a cache by gft_type.index: the component plus one
    (array(ecs_table), tables),
    (map(uint32_t), table_by_hash),
    (uint32_t, last_empty_table),
    (array(ecs_query), queries),
    (map(uint32_t), query_by_hash),
    (foreign(ecs_run), run), // in progress, or NULL
    (array(ecs_backup), backups));

// The name of the module that an error is to blame.
static inline const char *ecs_caller(void) {
    const char *name = gft_host->module_name(gft_host->caller());
    return name ? name : "the runtime";
}

// components.c. The first two give ECS_NONE, with an error in the log, for a type of the wrong
// layout.

// ECS_NONE if the world has never seen it. Changes nothing, so workers may call it.
uint32_t ecs_component_find(const gft_type *type);
// Makes the component on first sight.
uint32_t ecs_component_claim(const gft_type *type);
// Whatever its layout.
uint32_t ecs_component_named(const gft_type *type);
void ecs_component_set_type(uint32_t component, const gft_type *type);
// Claims each component again as it is now declared. The runtime stops sharing a type that no
// module declares, and would not report later edits of it.
void ecs_components_reclaim(void);

static inline uint32_t ecs_component_cached(const gft_type *type) {
    return type->index < world->component_by_type.count
               ? world->component_by_type.items[type->index] - 1
               : ECS_NONE;
}

// columns.c

// Makes room for `capacity` values, keeping the first `count`.
bool ecs_column_reserve(ecs_column *column, uint32_t count, uint32_t capacity);
// Frees the column's memory, and the containers in its first `count` values.
void ecs_column_free(ecs_column *column, const gft_type *type, uint32_t count);
// Makes room for one more row.
bool ecs_table_reserve(ecs_table *table);
// Frees the containers in a row's value.
void ecs_value_release(const ecs_column *column, uint32_t row);
// Frees all rows, leaving their entities' records as they are.
void ecs_table_clear(ecs_table *table);

static inline uint8_t *ecs_value(const ecs_column *column, uint32_t row) {
    return column->data + (size_t)row * column->size;
}

static inline gft_entity *ecs_table_entities(const ecs_table *table) {
    return (gft_entity *)ecs_value(&table->entities, 0);
}

// The component may be ECS_NONE.
static inline bool ecs_table_has(const ecs_table *table, uint32_t component) {
    return component < table->column_of.count && table->column_of.items[component] != 0;
}

// NULL if the table lacks the component.
static inline ecs_column *ecs_table_column(const ecs_table *table, uint32_t component) {
    return ecs_table_has(table, component)
               ? &table->columns.items[table->column_of.items[component] - 1]
               : NULL;
}

// tables.c. Both may move the tables, and give ECS_NONE when memory runs out.

// The table of the owner's entities that have no components.
uint32_t ecs_table_empty(gft_module owner);
// The table that has the component if `from` lacks it, and lacks it if `from` has it.
uint32_t ecs_table_toggle(uint32_t from, uint32_t component);

// entities.c

gft_entity ecs_create(void);
void ecs_destroy(gft_entity entity);
bool ecs_alive(gft_entity entity);
void *ecs_add(gft_entity entity, const gft_type *type);
void ecs_remove(gft_entity entity, const gft_type *type);
void *ecs_get(gft_entity entity, const gft_type *type);
const gft_type *ecs_component_at(gft_entity entity, uint32_t index);
// Destroys the entities of modules that have left the run.
void ecs_destroy_ownerless(void);

// queries.c

gft_query ecs_query_make(const gft_term *terms, uint32_t count);
bool ecs_query_next(gft_query handle, gft_block *block);
bool ecs_query_advance(const ecs_query *query, gft_block *block);
// NULL for a null or unknown handle.
ecs_query *ecs_query_get(gft_query handle);
// Offers the newest table to every query. If memory runs out, none keeps it.
bool ecs_queries_admit(void);
void ecs_block_set_types(gft_block *block, const ecs_query *query);

// plans.c

// Brings the query's plan up to date. False when memory runs out.
bool ecs_plan_update(ecs_query *query);
// Visits each table's part of the planned rows from `begin` up to `end`.
void ecs_plan_walk(const ecs_query *query, uint32_t begin, uint32_t end, float dt,
                   gft_block_visit_fn visit, void *context);

// systems.c

void ecs_system_add(const gft_system *desc);
void ecs_systems_run(bool every_frame);
bool ecs_parallel_each(gft_query query, gft_block_visit_fn visit, void *context);
// Whether queries and systems may be made here and now, and whether rows may also come and go.
// A refusal is logged.
bool ecs_may_define(const char *action);
bool ecs_may_change(const char *action);

// migration.c

bool ecs_migrate(const gft_type *from, const gft_type *to, gft_error *error);
void ecs_settle(bool succeeded);
void ecs_each_value(const gft_type *type, gft_values_fn visit, void *context);

#endif
