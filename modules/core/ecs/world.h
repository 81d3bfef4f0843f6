// The world's data.
//
// Entities with the same components and the same owner share an archetype table, which has a column
// for each component. Components, tables and queries are never removed, so an index names one for
// good. The world's clock counts checkpoints and runs of systems; changes are stamped with it.
#ifndef ECS_WORLD_H
#define ECS_WORLD_H

#include <graft/array.h>
#include <graft/bits.h>
#include <graft/capture.h>
#include <graft/ecs.h>
#include <graft/map.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/registry.h>
#include <graft/types.h>

#include <stdatomic.h>

// No component, table or column.
#define ECS_NONE UINT32_MAX

// The key of no cached move.
#define ECS_NO_KEY UINT64_MAX

// A time that the world's clock never reaches.
#define ECS_FOR_EVER UINT64_MAX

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

// A resource that a component's values name, and one value that did when it was last seen. In a
// sparse component, that value's table is ECS_NONE and its row is the entity's index.
GFT_STRUCT(ecs_held_resource,
    (uint64_t, seen), // by the clock, or ECS_FOR_EVER
    (uint32_t, table),
    (uint32_t, row));

enum { ECS_OBSERVER_KINDS = GFT_ON_REMOVE + 1 };

// What gft_get and gft_read see of a component. It is not in the state, which may move.
typedef struct ecs_view {
    gft_component_view shown;
    uint32_t capacity; // of its columns; `shown.count` too, but that is 0 while a run writes it
    // The component, if it is sparse and adding or removing it needs no more than that; or NULL.
    struct ecs_component *plain_sparse;
} ecs_view;
typedef struct ecs_record_view {
    gft_record_view shown;
    bool is_hidden; // since a reload of this module, which may move the records and yet be undone
} ecs_record_view;
// A type whose `view` has been set.
GFT_STRUCT(ecs_viewed_type, (foreign(gft_type), type));

// The chunks that a column's values had when they were last captured or restored.
GFT_STRUCT(ecs_column_history,
    (gft_chunk_list, chunks),
    (uint64_t, moment),  // by the clock; 0 if they are to be compared in any case
    (uint64_t, version), // of the world
    (uint32_t, count)); // of the rows

// A component is known by its type's name. The type is the one whose layout its values now have.
GFT_STRUCT(ecs_component,
    (foreign(const gft_type), type),
    (foreign(const gft_type), block_type), // by which blocks name it
    (uint32_t, size), // of a stored value: 0 for a tag
    (bool, sparse),
    (bool, tracked),     // change tracking is on, so its writes are stamped
    (uint8_t, observed), // a bit for each gft_observer_kind
    (array(ecs_page), pages),
    (foreign(ecs_view), view), // NULL if there was no memory for it
    (fixed(uint32_t, ECS_OBSERVER_KINDS), first_observer), // in the world's list, plus one
    (gft_entity, singleton), // the last one found
    (uint64_t, written_in),  // the number of the last run with a system that writes it
    (bool, holds_resources),
    (bool, logs_removals),
    (ecs_removal_log, removals),
    (bool, is_watched),     // it is tracked only so that captures need not compare it
    (uint32_t, watch_pause), // captures until it may be watched again
    (uint32_t, tallied), // parts of its columns, in the capture that is being taken
    (uint32_t, touched), // of those
    (gft_chunk, type_chunk),                 // that last recorded its type in a capture
    (fixed(ecs_column_history, 2), history), // if sparse: of its entities, and of its values
    (map(ecs_held_resource), held)); // by resource handle

GFT_STRUCT(ecs_column,
    (foreign(uint8_t), data),
    (foreign(ecs_stamp), stamps), // if tracked: one for the column, then one for each group
    (uint32_t, size),             // of one value
    (uint32_t, capacity),
    (uint32_t, component),
    (bool, has_containers));

// What a table has to do with one component. Each number is one more than an index, and 0 is none.
GFT_STRUCT(ecs_link,
    (uint32_t, column),
    (uint32_t, neighbor)); // once it is known: the table that differs in this component alone

// An archetype: the entities that have the same components and the same owner.
GFT_STRUCT(ecs_table,
    (uint32_t, count),
    (uint32_t, capacity),         // that every column has at least
    (array(ecs_column), columns), // in the order of their components' names
    (array(ecs_link), links),     // by component
    (bool, observed),             // the removal of one of its components is observed
    (bool, stamped), // changes of one of its components are tracked
    (bool, plain),                // destroying an entity needs no more than moving values
    (bool, has_lost_rows), // since the last capture
    (ecs_column, entities),
    (gft_module, owner),
    (uint64_t, owner_name), // its hash
    (array(ecs_column_history), history), // of its entities, and then of each column
    (uint64_t, sort_key)); // a hash of names, so that order does not depend on history

GFT_STRUCT(ecs_term, (uint32_t, component), (uint32_t, access));

// Where a column is. Both are NULL if the table lacks it.
GFT_STRUCT(ecs_column_start, (foreign(uint8_t), data), (foreign(ecs_stamp), stamps));

// A table of a run, with a bit for each of the run's tasks that it matches.
GFT_STRUCT(ecs_match, (uint64_t, tasks), (uint32_t, table));
// A table's place in a run, which numbers the rows of all its tables in one sequence.
GFT_STRUCT(ecs_span,
    (uint64_t, tasks),
    (foreign(const ecs_column_start), starts), // its entities, and then one for each of the plan's components
    (uint32_t, table),
    (uint32_t, first),
    (uint32_t, count));

// A term of a task that has a column.
GFT_STRUCT(ecs_binding, (uint32_t, term), (uint32_t, start), (uint32_t, size), (bool, is_stamped));

// The tables of a run, laid out so that it need read none. The spans change whenever rows come or
// go, and the rest only when tables are made or grow.
GFT_STRUCT(ecs_plan,
    (uint64_t, laid_out), // the world's `layout_version` for which it is good
    (uint64_t, numbered), // the world's `version` for which the spans are good
    (uint32_t, rows),
    (array(uint32_t), components),     // that any task has a column of
    (array(ecs_binding), bindings),    // of each task in turn
    (array(uint32_t), first_bindings), // by task, and one more
    (array(ecs_match), matches),       // by sort key
    (array(ecs_column_start), starts), // of each match in turn
    (array(ecs_span), spans)); // of the matches that have rows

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

GFT_ENUM(ecs_action,
    ECS_ADD,
    ECS_SET,
    ECS_REMOVE,
    ECS_MODIFIED,
    ECS_CREATE,
    ECS_DESTROY,
    ECS_DESTROY_TREE);

// One deferred change. A buffer's commands are numbered from 1, and 0 is none.
GFT_STRUCT(ecs_command,
    (gft_entity, entity),
    (foreign(const gft_type), type),
    (foreign(uint8_t), value), // in a chunk of the buffer, or the type's defaults; for ECS_CREATE, the owner
    (ecs_action, action),
    (uint32_t, previous)); // the command on this entity that a lookup is to try next

// A gft_hierarchy_change that waits.
GFT_STRUCT(ecs_hierarchy_change,
    (gft_entity, entity),
    (gft_entity, parent),
    (gft_name, name),
    (uint32_t, kind),
    (uint32_t, place)); // the number of commands before it

// Memory for the values of commands. It never moves, since gft_add hands out pointers into it.
GFT_STRUCT(ecs_chunk, (foreign(uint8_t), data), (uint64_t, size));

// The changes that one job has deferred.
GFT_STRUCT(ecs_command_buffer,
    (array(ecs_command), commands),
    (uint32_t, applied), // commands that have been carried out
    (uint32_t, settled), // commands from before the world last could change
    (ecs_chunk, room),   // the chunk in use
    (uint64_t, used),    // of that, in bytes
    (uint32_t, unchecked), // the first destruction whose entity may be stale, or 0
    (uint32_t, created), // entities whose ids have been dealt out, and are still on the free list
    (uint32_t, taken),   // commands whose new entities' ids have been taken off it
    (uint32_t, placed),  // commands whose new entities have been given rows ahead of their turn
    (uint32_t, measured), // the count of commands when it was last held against the spawn limit
    (bool, is_runaway),   // a loop with no end was stopped while it filled this buffer
    (array(ecs_hierarchy_change), changes),
    (uint32_t, changes_applied),
    (array(ecs_chunk), chunks),
    (uint32_t, chunks_used),
    (array(uint32_t), index), // a hash table by entity, of its last command
    (uint32_t, indexed)); // commands that are in the index

// What is kept beside each observer's registration.
GFT_STRUCT(ecs_observer, (uint32_t, component), (uint32_t, change), (gft_name, name));
// An observer in the list of those for one change of one component.
GFT_STRUCT(ecs_listed_observer,
    (gft_registration, registration),
    (gft_name, name),
    (uint32_t, next)); // plus one
// Names the registration of gft_ecs->hierarchy, beside which nothing is kept.
GFT_TAG(ecs_hierarchy);
// What is kept beside each system's registration.
GFT_STRUCT(ecs_system,
    (gft_query, query),
    (gft_phase, phase),
    (bool, serial),
    (bool, isolated), // it has been caught looking up what it did not declare
    (bool, misuse_reported),
    (bool, is_game), // its module is
    (gft_name, before),
    (gft_name, after),
    (uint64_t, since), // the clock when it last ran
    (uint64_t, nanoseconds),
    (uint64_t, timed_in), // the frame in which the wave that it begins was last timed
    (ecs_plan, plan)); // of the wave that it begins
// A system's place in the schedule.
GFT_STRUCT(ecs_scheduled_system, (gft_registration, system), (gft_phase, phase), (uint32_t, wave));

enum { ECS_CACHED_ARCHETYPES = 64, ECS_CACHED_MOVES = 128 };
enum { ECS_CACHED_COLUMNS = 16 };

// A column that a new row gets a value in, and where that value comes from.
GFT_STRUCT(ecs_transfer,
    (foreign(uint8_t), data),
    (foreign(ecs_stamp), stamps),
    (uint64_t, size),
    (foreign(const uint8_t), source)); // another column, or the defaults

// A column of a cached archetype. Its transfer's source is the defaults.
GFT_STRUCT(ecs_cached_column, (foreign(const gft_type), type), (ecs_transfer, transfer));
// A table that create_with has found, for later calls with the same columns.
GFT_STRUCT(ecs_cached_archetype,
    (uint32_t, count, ECS_NONE),
    (uint32_t, index),
    (foreign(ecs_table), table),
    (gft_module, owner),
    (fixed(ecs_cached_column, ECS_CACHED_COLUMNS), columns));

// All that it takes to add or remove one component, for the entities of one table. Neither is
// observed or logged, and the component has no containers.
GFT_STRUCT(ecs_cached_move,
    (uint64_t, key), // ECS_NO_KEY if unused
    (foreign(ecs_table), source),
    (foreign(ecs_table), target),
    (uint32_t, to),
    (uint32_t, count),
    (uint64_t, missed), // the key that was last sought here in vain
    (ecs_transfer, gained),
    (fixed(ecs_transfer, ECS_CACHED_COLUMNS), transfers));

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

// A game's system with CHANGED terms, in a keyframe. The age of a moment is the number of such
// systems that had run, and of the game's last checkpoints that had been made, since.
GFT_STRUCT(ecs_change_reader,
    (gft_name, module),
    (gft_name, system),
    (uint32_t, age)); // of the moment just before it last ran

// A group of rows, by its first entity, whose change one of those systems had yet to see.
GFT_STRUCT(ecs_unseen_change,
    (gft_name, component),
    (gft_entity, entity),
    (uint32_t, age));

GFT_STRUCT(ecs_unseen_changes,
    (array(ecs_change_reader), readers),
    (array(ecs_unseen_change), changes),
    (uint64_t, checkpoints),             // that the game had made
    (array(uint32_t), checkpoint_ages)); // of the last of those, the newest first

enum { ECS_KEPT_CHECKPOINTS = 4096 };

// The checkpoints that the game has made, by their numbers from 1.
GFT_STRUCT(ecs_checkpoints,
    (uint64_t, count),
    (uint64_t, restored),        // those up to this one are from a keyframe
    (array(uint64_t), moments)); // of the last ones, by number modulo ECS_KEPT_CHECKPOINTS

// How much the world has grown in this phase, by which a spawn loop with no end is caught.
GFT_STRUCT(ecs_growth,
    (bool, is_due),       // a large table has grown since the world was last measured
    (uint64_t, baseline), // the world's bytes when it was first measured, or 0
    (uint64_t, expected), // the count of entities up to which a load is under way
    (uint64_t, in_bulk)); // entities that large loads and batches have made

GFT_SETTINGS(ecs_settings, settings,
    (uint32_t, spawn_limit, 1024)
        help("The MiB of entities that one call may make; 0 is no limit"));

typedef struct ecs_run ecs_run;

// The entities that matched a query at one version of the world.
GFT_STRUCT(ecs_listing,
    (foreign(gft_entity), entities), // in frame memory
    (uint32_t, capacity),
    (uint32_t, count),
    (uint32_t, query),
    (uint64_t, version));

GFT_STATE(ecs_world, world,
    (uint64_t, version, 1),
    (uint64_t, clock, 1),
    (uint64_t, layout_version, 1), // changes when tables are made, or their columns move
    (uint64_t, schema_version, 1), // changes when components' types or observers do
    (array(uint64_t), records),   // by entity index
    (array(uint32_t), free_list), // indices to reuse, from the last
    (uint32_t, count),
    (uint32_t, deferrals), // runs, observers and calls of `defer` in progress
    (array(ecs_backup), backups),
    (map(ecs_listing), listings), // this frame's, by their owners
    (array(ecs_component), components),
    (array(uint32_t), component_by_type), // a cache by gft_type.index: the component plus one
    (foreign(ecs_record_view), record_view),
    (array(ecs_viewed_type), viewed_types),
    (array(ecs_table), tables),
    (array(uint32_t), sparse), // components, in the order of their names
    (uint32_t, last_empty_table, ECS_NONE),
    (gft_bits, linked), // by entity index: the hierarchy is told of its destruction
    (gft_registration, hierarchy),
    (gft_name, derived), // these three are as in gft_hierarchy_hooks
    (gft_name, member),
    (uint32_t, member_bytes),
    (uint32_t, free_count),             // the free list's length when it was last captured
    (uint64_t, free_version),           // the world's `version` then
    (ecs_column_history, free_history), // its chunks
    (ecs_growth, growth),
    (ecs_checkpoints, checkpoints),
    (ecs_unseen_changes, unseen),       // of the keyframe that is being restored
    (uint32_t, unplaced), // entities whose ids have been taken, and that have no rows yet
    (foreign(ecs_run), run), // in progress, or NULL
    (uint64_t, run_number),
    (gft_allocator, allocator),
    (map(uint32_t), component_by_name),
    (map(uint32_t), table_by_hash),
    (array(uint32_t), sorted_tables), // all tables
    (array(uint64_t), task_masks),    // by table, while a run is planned
    (array(ecs_query), queries),
    (map(uint32_t), query_by_hash),
    (array(ecs_scheduled_system), schedule),
    (uint32_t, scheduled_version), // of the systems' registrations; 0 to schedule again
    (uint64_t, timed_until),       // the frame up to which systems are timed each time they run
    (uint64_t, last_sweep),        // of resources, by the clock
    (uint64_t, swept_version),     // the world's `version` then
    (uint64_t, removals_horizon),  // by the clock: logged removals up to then may be dropped
    (uint64_t, next_removals_horizon),
    (bool, draining),
    (array(ecs_listed_observer), observers),
    (bool, observers_changed), // since they were listed
    (gft_name, last_observer), // that was called, for the error if they never stop
    (array(ecs_parking_record), parking),
    (map(bool), leaving), // by handle: the entities that have been parked and are about to go
    (foreign(const ecs_cached_archetype), last_archetype), // in the cache
    (fixed(ecs_cached_archetype, ECS_CACHED_ARCHETYPES), archetype_cache),
    (fixed(ecs_cached_move, ECS_CACHED_MOVES), move_cache),
    (ecs_command_buffer, main_buffer), // for observers and `defer`
    (fixed(ecs_command_buffer, ECS_MAX_JOBS), buffers));

// False if no module in the run has that interned name.
static inline bool ecs_module_named(const char *name, gft_module_info *info) {
    for (uint32_t i = 0; gft_host->module_at(i, info); i++) {
        if (info->name == name) {
            return true;
        }
    }
    return false;
}

// The name of the module that an error is to blame.
static inline const char *ecs_caller(void) {
    const char *name = gft_host->module_name(gft_host->caller());
    return name ? name : "the runtime";
}

#endif
