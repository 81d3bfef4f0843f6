// Keeps each instance's transform and colours on the GPU, and its bounds on the CPU.
#ifndef RENDERER_INSTANCES_H
#define RENDERER_INSTANCES_H

#include "posed.h"

// Brings this frame's copy up to date, and binds it to UNIT_INSTANCES. `seen` and `poses` are as
// for posed_write. False if memory ran out.
bool instances_update(const frustum_list *seen, const pose_address **poses);
void instances_free(void);

#endif
