// Frees GL objects in batches, once the GPU is done with them.
#ifndef RENDERER_DISPOSAL_H
#define RENDERER_DISPOSAL_H

#include "../state.h"

// Takes the object, if there is one, and leaves `name` as zero.
void disposal_retire(renderer_object_kind kind, uint32_t *name);
// Once a frame. It never waits for the GPU.
void disposal_step(void);
// After glFinish.
void disposal_free_all(void);
uint32_t disposal_count(void);

#endif
