// Follows the world's drawables: gives each its instances, and keeps those in material order.
#ifndef RENDERER_ROSTER_H
#define RENDERER_ROSTER_H

#include "../state.h"

// These two return false if memory ran out. The order needs the instances' bounds.
bool roster_update(void);
bool roster_sort(void);
// Forgets everything, so that the next update starts from the whole world.
void roster_clear(void);

#endif
