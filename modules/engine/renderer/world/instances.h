// Keeps each instance's transform and colours on the GPU, and its bounds on the CPU.
#ifndef RENDERER_INSTANCES_H
#define RENDERER_INSTANCES_H

#include "../state.h"

// Brings this frame's copy up to date, and binds it to UNIT_INSTANCES. False if memory ran out.
bool instances_update(void);
void instances_free(void);

#endif
