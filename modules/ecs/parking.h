// The entities of modules that have been taken out of the set, kept for when they are put back.
#ifndef ECS_PARKING_H
#define ECS_PARKING_H

#include "world.h"

void ecs_parking_attach(void);
// As gft_ecs->park.
bool ecs_park(gft_module module, gft_entity entity);
// Destroys whatever is left of the entities that have just been parked. Call it once their module
// has left.
void ecs_parking_end_leave(void);
// One more than the highest index that a parked entity holds on to, or 0.
uint32_t ecs_parked_index_limit(void);
void ecs_parking_close(void);

#endif
