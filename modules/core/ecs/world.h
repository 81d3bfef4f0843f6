// The world's data.
//
// Entities with the same components and the same owner share an archetype table, which has a column
// for each component. Components, tables and queries are never removed, so an index names one for
// good. The world's clock counts checkpoints and runs of systems; changes are stamped with it.
#ifndef ECS_WORLD_H
#define ECS_WORLD_H

#include <graft/array.h>
#include <graft/ecs.h>
#include <graft/map.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/registry.h>
#include <graft/types.h>

#include <stdatomic.h>

// No component, table or column.
#define ECS_NONE UINT32_MAX

// A time that the world's clock never reaches.
#define ECS_FOR_EVER UINT64_MAX

// Keeps a rare path out of the function that calls it, so that the usual one saves no registers.
#ifdef __GNUC__
#define ECS_NOINLINE __attribute__((noinline))
#else
#define ECS_NOINLINE __declspec(noinline)
#endif

// An entity's record packs its generation, table and row into eight bytes.
enum { ECS_GENERATION_BITS = 16, ECS_TABLE_BITS = 20, ECS_ROW_BITS = 28 };
enum {
    ECS_MAX_GENERATION = (1 << ECS_GENERATION_BITS) - 1,
    ECS_TABLE_MASK = (1 << ECS_TABLE_BITS) - 1,
    ECS_MAX_ENTITIES = (1 << ECS_ROW_BITS) - 1,
};

// Rows are stamped, and dealt out to workers, in groups of ECS_GROUP, so that two workers never
// write to one cache line.
enum { ECS_COLUMN_ALIGNMENT = 64, ECS_GROUP = 64 };
// The most jobs that a run is cut into.
enum { ECS_MAX_JOBS = 64 };

// The world's clock when something was last written.
typedef _Atomic uint64_t ecs_stamp;

// The values of a sparse component for ECS_GROUP consecutive entity indices.
GFT_STRUCT(ecs_page, (foreign(uint8_t), data), (uint64_t, present));

// The entities that have lost a component, and when, by the world's clock.
GFT_STRUCT(ecs_removal_log,
    (array(gft_entity), entities),
    (array(uint64_t), moments),
    (uint64_t, complete_since)); // every later removal is in it

// A component is known by its type's name. The type is the one whose layout its values now have.
GFT_STRUCT(ecs_component,
    (foreign(const gft_type), type),
    (uint32_t, size), // of a stored value: 0 for a tag
    (bool, sparse),
    (bool, tracked),     // change tracking is on, so its writes are stamped
    (uint8_t, observed), // a bit for each gft_observer_kind
    (array(ecs_page), pages),
    (gft_entity, singleton), // the last one found
    (uint64_t, written_in),  // the number of the last run with a system that writes it
    (bool, holds_resources),
    (uint64_t, last_removal), // by the clock, if it is tracked
    (bool, logs_removals),
    (ecs_removal_log, removals),
    (map(uint64_t), held)); // by resource handle: the clock when it was last seen, or ECS_FOR_EVER

GFT_STRUCT(ecs_column,
    (foreign(uint8_t), data),
    (foreign(ecs_stamp), stamps), // if tracked: one for the column, then one for each group
    (uint32_t, size),             // of one value
    (uint32_t, capacity),
    (uint32_t, component),
    (bool, has_containers));

// An edge of the archetype graph: the table that adding or removing the component leads to.
GFT_STRUCT(ecs_edge, (uint32_t, component, ECS_NONE), (uint32_t, table));

// An archetype: the entities that have the same components and the same owner.
GFT_STRUCT(ecs_table,
    (uint32_t, count),
    (uint32_t, capacity),         // that every column has at least
    (array(ecs_column), columns), // in the order of their components' names
    (array(uint32_t), column_of), // by component: its column plus one
    (bool, plain),                // no column is tracked, observed or has containers
    (bool, simple),               // it is plain, and all its values are small
    (fixed(ecs_edge, 2), recent), // the edges last taken, by the parity of the component
    (ecs_column, entities),
    (map(uint32_t), edges), // by component: the table that differs in that one alone
    (gft_module, owner),
    (uint64_t, owner_name), // its hash
    (uint64_t, sort_key)); // a hash of names, so that order does not depend on history

GFT_STRUCT(ecs_term, (uint32_t, component), (uint32_t, access));

// A table's place in a run, which numbers the rows of all its tables in one sequence.
GFT_STRUCT(ecs_span,
    (foreign(const gft_entity), entities),
    (uint32_t, table),
    (uint32_t, first),
    (uint32_t, count));
// Where one term's column of a span begins; NULL if the term has none.
GFT_STRUCT(ecs_column_start, (foreign(uint8_t), data));

// A query's rows, laid out so that a run need read no table.
GFT_STRUCT(ecs_plan,
    (uint64_t, version), // of the world, for which it is good
    (uint32_t, rows),    // of the whole run
    (array(ecs_span), spans),
    (array(ecs_column_start), starts)); // for each span, one for each term

// The masks have a bit for each term.
GFT_STRUCT(ecs_query,
    (fixed(ecs_term, GFT_MAX_TERMS), terms),
    (uint32_t, term_count),
    (uint32_t, sparse),
    (uint32_t, changed),
    (uint32_t, stamped), // written and tracked
    (uint32_t, singletons),
    (array(uint32_t), tables), // that match, by sort key
    (ecs_plan, plan)); // for parallel_each

// What a migration replaced. It is a table's column; or, if `table` is ECS_NONE, the component's
// type and its sparse pages.
GFT_STRUCT(ecs_backup,
    (uint32_t, table),
    (ecs_column, column),
    (array(ecs_page), pages),
    (foreign(const gft_type), type));

GFT_ENUM(ecs_action, ECS_CREATE, ECS_DESTROY, ECS_ADD, ECS_SET, ECS_REMOVE, ECS_MODIFIED);

GFT_STRUCT(ecs_command,
    (ecs_action, action),
    (gft_entity, entity),
    (gft_module, owner), // of an entity to create
    (foreign(const gft_type), type),
    (foreign(void), value)); // in frame memory

// The changes that one job has deferred.
GFT_STRUCT(ecs_command_buffer,
    (array(ecs_command), commands),
    (map(uint32_t), latest), // by entity and type: the last command about them
    (uint32_t, created),     // entities that have ids and no rows yet
    (uint32_t, placed),      // commands that have been searched for those
    (uint32_t, applied));

// An observer's registration, as it is listed for its component.
GFT_STRUCT(ecs_observer, (uint32_t, component), (uint32_t, change), (gft_name, name));
// What is kept beside each system's registration.
GFT_STRUCT(ecs_system,
    (gft_query, query),
    (gft_phase, phase),
    (bool, serial),
    (bool, isolated), // it has been caught looking up what it did not declare
    (bool, misuse_reported),
    (gft_name, before),
    (gft_name, after),
    (uint64_t, since), // the clock when it last ran
    (uint64_t, nanoseconds),
    (ecs_plan, plan));
// A system's place in the schedule.
GFT_STRUCT(ecs_scheduled_system, (gft_registration, system), (gft_phase, phase), (uint32_t, wave));

// Lets gft_get find the column of a type and a table with one memory access. The cache is written
// only when columns move, so workers may read it.
GFT_STRUCT(ecs_column_cache_entry,
    (uint32_t, type), // its index; ECS_NONE if unused
    (uint32_t, table),
    (foreign(uint8_t), data),
    (foreign(ecs_stamp), stamps),
    (uint64_t, size));

enum { ECS_COLUMN_CACHE_SIZE = 1024, ECS_CACHED_COLUMNS = 8 };

// One column of the cached archetype.
GFT_STRUCT(ecs_cached_column,
    (foreign(const gft_type), type),
    (foreign(uint8_t), data),
    (uint32_t, size));
// The table that create_with last found, for the next call with the same columns.
GFT_STRUCT(ecs_archetype_cache,
    (uint32_t, table, ECS_NONE),
    (uint32_t, count),
    (bool, simple), // as its table
    (gft_module, owner),
    (fixed(ecs_cached_column, ECS_CACHED_COLUMNS), columns));

// A copy of a component, on the runtime's heap, in the layout that it had when it was copied.
GFT_STRUCT(ecs_parked_value, (foreign(const gft_type), type), (foreign(uint8_t), data));
GFT_STRUCT(ecs_parked_entity,
    (gft_entity, entity),
    (gft_name, owner),
    (array(ecs_parked_value), values));

// The entities that a module's `init` left in each table.
GFT_STRUCT(ecs_init_table, (uint64_t, sort_key), (array(gft_entity), entities));
GFT_STRUCT(ecs_init_entities, (array(ecs_init_table), tables));

// What is kept for a module that may be taken out of the set and put back.
GFT_STRUCT(ecs_parking_record,
    (gft_name, module),
    (ecs_init_entities, made_by_init),
    (bool, parked),
    (array(ecs_parked_entity), entities),
    (array(ecs_parked_entity), singletons)); // while its `init` runs again

typedef struct ecs_run ecs_run;

GFT_STATE(ecs_world, world,
    (uint64_t, version, 1),
    (uint64_t, clock, 1),
    (array(uint64_t), records),   // by entity index
    (array(uint32_t), free_list), // indices to reuse, from the last
    (uint32_t, count),
    (uint32_t, deferrals), // runs, observers and calls of `defer` in progress
    (array(ecs_backup), backups),
    (array(ecs_component), components),
    (array(uint32_t), component_by_type), // a cache by gft_type.index: the component plus one
    (array(ecs_table), tables),
    (array(uint32_t), sparse), // components, in the order of their names
    (uint32_t, last_empty_table, ECS_NONE),
    (foreign(ecs_run), run), // in progress, or NULL
    (uint64_t, run_number),
    (gft_allocator, allocator),
    (map(uint32_t), component_by_name),
    (map(uint32_t), table_by_hash),
    (array(uint32_t), sorted_tables), // all tables
    (array(uint32_t), first_rows),    // by table, while a run is planned
    (array(ecs_query), queries),
    (map(uint32_t), query_by_hash),
    (array(ecs_scheduled_system), schedule),
    (uint32_t, scheduled_version), // of the systems' registrations; 0 to schedule again
    (uint64_t, last_sweep),        // of resources, by the clock
    (uint64_t, removals_horizon),  // by the clock: logged removals up to then may be dropped
    (uint64_t, next_removals_horizon),
    (bool, draining),
    (gft_name, last_observer), // that was called, for the error if they never stop
    (array(ecs_parking_record), parking),
    (map(bool), leaving), // by handle: the entities that have been parked and are about to go
    (ecs_archetype_cache, archetype_cache),
    (fixed(ecs_column_cache_entry, ECS_COLUMN_CACHE_SIZE), column_cache),
    (ecs_command_buffer, main_buffer), // for observers and `defer`
    (fixed(ecs_command_buffer, ECS_MAX_JOBS), buffers));

// The name of the module that an error is to blame.
static inline const char *ecs_caller(void) {
    const char *name = gft_host->module_name(gft_host->caller());
    return name ? name : "the runtime";
}

#endif
