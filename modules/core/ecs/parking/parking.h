// The entities of modules that have been taken out of the set, kept for when they are put back.
#ifndef ECS_PARKING_H
#define ECS_PARKING_H

#include "../changes/changes.h"

#include <graft/parking.h>

// leave.c

// The record of the module with this interned name; NULL if it has none.
ecs_parking_record *ecs_parking_find(const char *name);
// The record of the module with this interned name, made if there is none. NULL when memory runs
// out.
ecs_parking_record *ecs_parking_ensure(const char *name);
// Frees the record's copies, and the indices that they hold.
void ecs_parking_forget(ecs_parking_record *record);
// Appends a copy of one of the entity's components, which keeps its resources loaded.
bool ecs_parked_add(ecs_parked_entity *copy, const gft_type *type);
void ecs_parked_free(ecs_parked_entity *copy);
// Frees one value, but leaves its resources alone.
void ecs_parked_value_free(ecs_parked_value value);
bool ecs_holds_its_index(gft_entity entity);

// As gft_ecs->park.
bool ecs_park(gft_module module, gft_entity entity);
void ecs_parking_leave(const gft_module_info *module);
// Destroys whatever is left of the entities that have just been parked, once their module has left.
void ecs_parking_end_leave(void);
void ecs_parking_discard(gft_name module);
void ecs_parking_close(void);

// return.c

void ecs_parking_arrive(const gft_module_info *module);
void ecs_parking_start(const gft_module_info *module);

#endif
