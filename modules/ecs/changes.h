// Changes to the world: made at once or deferred, and observed.
#ifndef ECS_CHANGES_H
#define ECS_CHANGES_H

#include "storage.h"

#include <graft/jobs.h>

// Whether a change asked for here can be made at once. The first makes no call, and may miss.
GFT_INLINE bool ecs_is_surely_direct(void) {
    return gft_surely_on_main() && (world->deferrals | world->backups.count) == 0;
}

static inline bool ecs_is_direct(void) {
    return (GFT_LIKELY(gft_surely_on_main()) || gft_jobs->worker() == 0) &&
           (world->deferrals | world->backups.count) == 0;
}

// entities.c and moves.c: the interface's calls. Each makes its change at once, or else hands it to
// ecs_defer.

gft_entity ecs_create(void);
gft_entity ecs_create_for(gft_module owner);
void ecs_destroy(gft_entity entity);
void *ecs_add(gft_entity entity, const gft_type *type);
bool ecs_set(gft_entity entity, const gft_type *type, const void *value);
bool ecs_set_fields(gft_entity entity, const gft_type *type, void *value, const char *initializer);
void ecs_remove(gft_entity entity, const gft_type *type);
void ecs_modified(gft_entity entity, const gft_type *type);
// Adds or overwrites the component with a value whose containers it takes over, or frees.
bool ecs_put(gft_entity entity, const gft_type *type, void *value, bool is_set);
// Gives an id that has been taken a row among the owner's entities. On failure it is freed.
bool ecs_admit(gft_entity entity, gft_module owner);
// Moves the entity to the table with or without the component, and returns a value that it gains,
// unwritten. A value that it loses is not released. NULL when memory runs out.
uint8_t *ecs_move(gft_entity entity, ecs_place at, uint32_t component);
// Destroys the entities of modules that have left the run.
void ecs_destroy_ownerless(void);
void ecs_report_stale(const char *action, gft_entity entity);

// lookup.c

bool ecs_alive(gft_entity entity);
void *ecs_get(gft_entity entity, const gft_type *type);
const void *ecs_read(gft_entity entity, const gft_type *type);
const gft_type *ecs_component_of(gft_entity entity, uint32_t index);
gft_module ecs_owner(gft_entity entity);
void *ecs_singleton(const gft_type *type);
// The component's singleton, or null. Changes nothing.
gft_entity ecs_singleton_find(uint32_t component);

// batches.c

gft_entity ecs_create_with(const gft_batch_column *columns, uint32_t count);
bool ecs_create_batch(const gft_batch *desc);

// deferral.c

// Notes a change, for ECS_SET with its value, and fills in the entity of an ECS_CREATE and the
// value of an ECS_ADD. False, with an error in the log, if it cannot be made.
bool ecs_defer(ecs_command *command, const void *value);
// The last change that this thread has deferred of an entity's component, or with no type of its
// existence; NULL if there is none.
const ecs_command *ecs_deferred(gft_entity entity, const gft_type *type);
// Carries out what the jobs of a run have deferred, lane by lane.
void ecs_apply_lanes(uint32_t count);
void ecs_defer_begin(void);
void ecs_defer_end(void);
// Carries out what observers have deferred, unless an outer call is going to.
void ecs_drain(void);
// Ends any `defer` whose `apply` never came.
void ecs_defer_abandon(void);
// Whether queries and systems may be made here and now, and whether rows may also come and go.
// A refusal is logged.
bool ecs_may_define(const char *action);
bool ecs_may_change(const char *action);

// observers.c

void ecs_observer_add(const gft_observer *desc);
// Calls the observers. No row moves, but the tables and the components may. Call ecs_drain when the
// change is complete.
void ecs_notify(uint32_t component, gft_observer_kind change, const gft_entity *entities,
                void *values, uint32_t count);

static inline bool ecs_is_observed(uint32_t component, gft_observer_kind change) {
    return ecs_component_at(component)->observed >> change & 1;
}

#endif
