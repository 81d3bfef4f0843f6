// The second layer: changes to the world, made at once or deferred, and their observers. Each of
// its files calls only those that stand above it here.
#ifndef ECS_CHANGES_H
#define ECS_CHANGES_H

#include "../storage/storage.h"

#include <graft/jobs.h>

// context.c

// A system, or a function given to parallel_each, within a run. A run is one parallel loop over
// rows.
typedef struct ecs_task {
    const ecs_query *query;
    uint64_t since;
    gft_registration system;
    gft_block_visit_fn visit;
    void *context;
    _Atomic uint64_t nanoseconds;
    _Atomic(const char *) refused;    // a call that it made and may not
    _Atomic(const char *) undeclared; // a component that it looked up while another wrote it
    atomic_bool failed;               // or is left out, so that it is not called
} ecs_task;

// What a worker is doing in a run.
typedef struct ecs_worker {
    _Alignas(ECS_COLUMN_ALIGNMENT) ecs_task *task;
    ecs_command_buffer *buffer;
} ecs_worker;

// One parallel loop over the rows of some systems.
struct ecs_run {
    ecs_task *tasks;
    uint32_t task_count;
    ecs_plan *plan;
    bool serial;
    bool timed;
    bool avx2;
    float dt;
    uint32_t job_count;
    ecs_worker *workers; // by worker
};

// Whether queries and systems may be made here and now. A refusal is logged, naming `action`.
bool ecs_may_define(const char *action);
// Whether rows may also come and go. A refusal is logged, naming `action`.
bool ecs_may_change(const char *action);
// True, with an error in the log, while a reload can still be undone.
bool ecs_refuse_in_reload(const char *action);
void ecs_report_stale(const char *action, gft_entity entity);

GFT_INLINE uint32_t ecs_worker_number(void) {
    return gft_surely_on_main() ? 0 : gft_jobs->worker();
}

GFT_INLINE gft_module ecs_calling_module(void) {
    return gft_surely_on_main() ? *gft_main->caller : gft_host->caller();
}

// NULL unless this thread is in a run.
GFT_INLINE ecs_worker *ecs_own_worker(void) {
    const uint32_t worker = ecs_worker_number();
    return worker != GFT_NO_WORKER && world->run ? &world->run->workers[worker] : NULL;
}

// This thread's command buffer; NULL on a thread that has none.
GFT_INLINE ecs_command_buffer *ecs_own_buffer(void) {
    const uint32_t worker = ecs_worker_number();
    if (worker != GFT_NO_WORKER && world->run) {
        return world->run->workers[worker].buffer;
    }
    return worker == 0 ? &world->main_buffer : NULL;
}

// Whether a change asked for here can be made at once. ecs_is_surely_direct calls no function, and
// may say false when ecs_is_direct would say true.
GFT_INLINE bool ecs_is_surely_direct(void) {
    return gft_surely_on_main() && (world->deferrals | world->backups.count) == 0;
}

static inline bool ecs_is_direct(void) {
    return ecs_worker_number() == 0 && (world->deferrals | world->backups.count) == 0;
}

// buffers.c: see buffers.h

// runaways.c. These fault the caller if it is in a spawn loop with no end, and then do not return.
// So call them before a creation has changed anything.

void ecs_check_growth(void);
void ecs_check_buffer_growth(ecs_command_buffer *buffer);
// Counts a call that a job may not make.
void ecs_count_refusal(void);
// As gft_ecs->expect.
void ecs_expect(uint32_t count);

static inline void ecs_watch_growth(void) {
    if (world->growth.is_due) {
        ecs_check_growth();
    }
}

// lookup.c

// The value in the tables or pages, whatever has been deferred; NULL if there is none.
uint8_t *ecs_stored_value(gft_entity entity, const gft_type *type, bool writes);
bool ecs_alive(gft_entity entity);
void *ecs_get(gft_entity entity, const gft_type *type);
const void *ecs_read(gft_entity entity, const gft_type *type);
const gft_type *ecs_component_of(gft_entity entity, uint32_t index);
gft_module ecs_owner(gft_entity entity);
// The component's singleton, or null. Changes nothing.
gft_entity ecs_singleton_find(uint32_t component);

// ids.c

// The id of the buffer's next new entity; null at the limit of entities.
gft_entity ecs_deal_id(const ecs_command_buffer *buffer);
// Takes the ids of the buffers' new entities, before anything else can.
void ecs_take_dealt_ids(ecs_command_buffer *buffers, uint32_t count);
// Gives rows to the new entities whose turn has not come, so that other modules' code finds them.
void ecs_place_created(void);

static inline void ecs_defer_begin(void) {
    world->deferrals++;
}

static inline void ecs_defer_end(void) {
    if (--world->deferrals == 0) {
        if (world->main_buffer.created) {
            ecs_take_dealt_ids(&world->main_buffer, 1);
        }
        world->main_buffer.settled = world->main_buffer.commands.count;
    }
}

// commands.c. Each records a change, and fails with an error in the log if that cannot be made.

// Each column that has values gets its value number `number`.
gft_entity ecs_defer_creation(gft_module owner, const gft_batch_column *columns, uint32_t count,
                              uint32_t number);
// Returns the value that the entity has, or will have.
void *ecs_defer_addition(gft_entity entity, const gft_type *type);
bool ecs_defer_setting(gft_entity entity, const gft_type *type, const void *value);
// For the actions that have no value.
void ecs_defer_action(ecs_action action, gft_entity entity, const gft_type *type);
void ecs_defer_destruction(ecs_action action, gft_entity entity);
// Reports the stale entities among those that a task has destroyed. Call it on its behalf.
void ecs_check_destructions(ecs_command_buffer *buffer);
bool ecs_enqueue(const gft_hierarchy_change *change);

static inline const void *ecs_batch_value(gft_batch_column column, uint32_t number) {
    return column.values ? (const char *)column.values + (size_t)number * column.type->size
                         : column.type->defaults;
}

// observers.c

void ecs_observer_add(const gft_observer *desc);
// Calls the observers. No row moves, but the tables and the components may. Call ecs_drain when the
// change is complete.
void ecs_notify(uint32_t component, gft_observer_kind change, const gft_entity *entities,
                void *values, uint32_t count);

// hierarchy.c. Call ecs_drain after each but the first three.

void ecs_hierarchy_add(const gft_hierarchy_hooks *desc);
bool ecs_link_entity(gft_entity entity);
bool ecs_hierarchy_can_derive(void);
void ecs_hierarchy_apply(const gft_hierarchy_change *changes, uint32_t count);
void ecs_hierarchy_destroy_below(gft_entity entity);
void ecs_hierarchy_unlink(gft_entity entity);

static inline bool ecs_is_linked(gft_entity entity) {
    return gft_bits_has(&world->linked, entity.index);
}

// edits.c. Call ecs_drain after each.

// Moves the entity to the table with or without the component, and returns a value that it gains,
// unwritten. A value that it loses is not released. NULL when memory runs out.
uint8_t *ecs_move(gft_entity entity, ecs_location at, uint32_t component);
// Adds or overwrites the component with a value whose containers it takes over, or frees.
bool ecs_put(gft_entity entity, const gft_type *type, void *value, bool is_set);
// Removes a component that has containers or observers.
void ecs_remove_observed(gft_entity entity, ecs_location at, uint32_t component);
void ecs_destroy_at(gft_entity entity, ecs_location at);

// merge.c

// Carries out, with one move between tables, the buffer's next commands up to `limit` that are on
// one entity and that nothing can tell apart from that. Returns how many, which may be 0.
uint32_t ecs_merge_commands(const ecs_command_buffer *buffer, uint32_t limit);

// playback.c

// Carries out what the jobs of a run have deferred, buffer by buffer.
void ecs_apply_buffers(uint32_t count);
// Carries out what observers have deferred, unless an outer call is going to.
void ecs_drain(void);
// Ends any `defer` whose `apply` never came.
void ecs_defer_force_end(void);
// Drops all that has been deferred, and ends whatever a fault has cut short. The records must be
// replaced next, since ids may have been taken.
void ecs_abandon_changes(void);

// entities.c, moves.c, sparse.c, batches.c and archetypes.c: the calls of <graft/ecs.h>

gft_entity ecs_create(void);
gft_entity ecs_create_for(gft_module owner);
void ecs_destroy(gft_entity entity);
void ecs_destroy_tree(gft_entity entity);
// Destroys the entities of modules that have left the run.
void ecs_destroy_ownerless(void);
// These two are what ecs_add and ecs_remove do when they have no cached move.
void *ecs_add_uncached(gft_entity entity, const gft_type *type);
void ecs_remove_uncached(gft_entity entity, const gft_type *type);
void *ecs_add(gft_entity entity, const gft_type *type);
bool ecs_set(gft_entity entity, const gft_type *type, const void *value);
bool ecs_set_fields(gft_entity entity, const gft_type *type, void *value, const char *initializer);
void ecs_remove(gft_entity entity, const gft_type *type);
void ecs_modified(gft_entity entity, const gft_type *type);
void *ecs_singleton(const gft_type *type);
void ecs_make_sparse(const gft_type *type);
// Undoes that, for a component that no entity has in its pages. Call ecs_queries_reserve first.
void ecs_make_dense(uint32_t component);
gft_entity ecs_create_with(const gft_batch_column *columns, uint32_t count);
bool ecs_create_batch(const gft_batch *desc);

#endif
