// Frees GL objects in batches, once the GPU is done with them.
#ifndef RENDERER_DELETION_QUEUE_H
#define RENDERER_DELETION_QUEUE_H

#include "../state.h"

// Queues the object for deletion, unless `*name` is zero, and sets `*name` to zero.
void deletion_queue_add(renderer_object_kind kind, uint32_t *name);
// Call once a frame. Deletes what the GPU is done with, and never waits for it.
void deletion_queue_step(void);
// Deletes everything in the queue. Call glFinish first.
void deletion_queue_flush(void);
uint32_t deletion_queue_count(void);

#endif
