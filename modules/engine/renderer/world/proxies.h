// Render proxies: gives each drawable entity its instances, and keeps their batches in order.
#ifndef RENDERER_PROXIES_H
#define RENDERER_PROXIES_H

#include "../state.h"

// Brings the proxies up to date with the world. False if memory ran out.
bool proxies_update(void);
// Keeps the instances of the entities with these indices out of every view. False if memory ran
// out.
bool proxies_hide(const gft_bits *entities);
// Sorts the batches if there are new ones. Call instances_update first, since the order depends on
// the instances' bounds. False if memory ran out.
bool proxies_sort(void);
// Forgets everything, so that the next update starts from the whole world.
void proxies_clear(void);

#endif
