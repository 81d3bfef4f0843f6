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
    ecs_plan *plan;
    uint64_t since;
    gft_registration system;
    gft_block_visit_fn visit;
    void *context;
    _Atomic uint64_t nanoseconds;
    _Atomic(const char *) refused;    // a call that it made and may not
    _Atomic(const char *) undeclared; // a component that it looked up while another wrote it
    atomic_bool failed;
} ecs_task;

// What a worker is doing in a run.
typedef struct ecs_worker {
    _Alignas(ECS_COLUMN_ALIGNMENT) ecs_task *task;
    uint32_t buffer;
} ecs_worker;

// One parallel loop over the rows of some systems.
struct ecs_run {
    ecs_task *tasks;
    uint32_t task_count;
    bool serial;
    bool avx2;
    float dt;
    uint32_t job_count;
    uint32_t chunk_rows;
    ecs_worker *workers; // by worker
};

// NULL unless this thread is in a run.
ecs_worker *ecs_own_worker(void);
// This thread's command buffer; NULL on a thread that has none.
ecs_command_buffer *ecs_own_buffer(void);
// The last change that this thread has deferred of an entity's component, or with no type of its
// existence; NULL if there is none.
const ecs_command *ecs_deferred(gft_entity entity, const gft_type *type);
// Whether queries and systems may be made here and now. A refusal is logged, naming `action`.
bool ecs_may_define(const char *action);
// Whether rows may also come and go. A refusal is logged, naming `action`.
bool ecs_may_change(const char *action);
// True, with an error in the log, while a reload can still be undone.
bool ecs_refuse_in_reload(const char *action);
void ecs_report_stale(const char *action, gft_entity entity);

// A command's key in its buffer's `latest`. The type is NULL for creating and destroying.
static inline uint64_t ecs_command_key(gft_entity entity, const gft_type *type) {
    return (uint64_t)entity.index << 32 | (type ? type->index + 1 : 0);
}

// Whether a change asked for here can be made at once. ecs_is_surely_direct calls no function, and
// may say false when ecs_is_direct would say true.
GFT_INLINE bool ecs_is_surely_direct(void) {
    return gft_surely_on_main() && (world->deferrals | world->backups.count) == 0;
}

static inline bool ecs_is_direct(void) {
    return (GFT_LIKELY(gft_surely_on_main()) || gft_jobs->worker() == 0) &&
           (world->deferrals | world->backups.count) == 0;
}

// lookup.c

bool ecs_alive(gft_entity entity);
void *ecs_get(gft_entity entity, const gft_type *type);
const void *ecs_read(gft_entity entity, const gft_type *type);
const gft_type *ecs_component_of(gft_entity entity, uint32_t index);
gft_module ecs_owner(gft_entity entity);
// The component's singleton, or null. Changes nothing.
gft_entity ecs_singleton_find(uint32_t component);

// commands.c

// Records a change, for ECS_SET with its value, and fills in the entity of an ECS_CREATE and the
// value of an ECS_ADD. False, with an error in the log, if it cannot be made.
bool ecs_defer(ecs_command *command, const void *value);
// Defers a change that has no value. For an ECS_ADD it returns the value that will be added.
void *ecs_defer_action(ecs_action action, gft_entity entity, const gft_type *type);
// Gives the buffers' new entities their rows, before anything else can take their ids.
void ecs_place_created(ecs_command_buffer *buffers, uint32_t count);
void ecs_defer_begin(void);
void ecs_defer_end(void);

// observers.c

void ecs_observer_add(const gft_observer *desc);
// Calls the observers. No row moves, but the tables and the components may. Call ecs_drain when the
// change is complete.
void ecs_notify(uint32_t component, gft_observer_kind change, const gft_entity *entities,
                void *values, uint32_t count);

// edits.c. Call ecs_drain after each.

// Moves the entity to the table with or without the component, and returns a value that it gains,
// unwritten. A value that it loses is not released. NULL when memory runs out.
uint8_t *ecs_move(gft_entity entity, ecs_location at, uint32_t component);
// Adds or overwrites the component with a value whose containers it takes over, or frees.
bool ecs_put(gft_entity entity, const gft_type *type, void *value, bool is_set);
// Removes a component that has containers or observers.
void ecs_remove_observed(gft_entity entity, ecs_location at, uint32_t component);
void ecs_destroy_at(gft_entity entity, ecs_location at);

// playback.c

// Carries out what the jobs of a run have deferred, buffer by buffer.
void ecs_apply_buffers(uint32_t count);
// Carries out what observers have deferred, unless an outer call is going to.
void ecs_drain(void);
// Ends any `defer` whose `apply` never came.
void ecs_defer_force_end(void);

// entities.c, sparse.c and batches.c: the calls of <graft/ecs.h>

gft_entity ecs_create(void);
gft_entity ecs_create_for(gft_module owner);
void ecs_destroy(gft_entity entity);
// Destroys the entities of modules that have left the run.
void ecs_destroy_ownerless(void);
void *ecs_add(gft_entity entity, const gft_type *type);
bool ecs_set(gft_entity entity, const gft_type *type, const void *value);
bool ecs_set_fields(gft_entity entity, const gft_type *type, void *value, const char *initializer);
void ecs_remove(gft_entity entity, const gft_type *type);
void ecs_modified(gft_entity entity, const gft_type *type);
void *ecs_singleton(const gft_type *type);
void ecs_make_sparse(const gft_type *type);
gft_entity ecs_create_with(const gft_batch_column *columns, uint32_t count);
bool ecs_create_batch(const gft_batch *desc);

#endif
