// The physics module: rigid bodies and joints, moved at the end of each fixed step.
#include "state.h"

#include <graft/character.h>
#include <graft/memory.h>
#include <graft/platform.h>
#include <graft/types.h>

static void init(void) {
    const gft_allocator heap = physics->heap = gft_memory->heap();
    physics->last.blocks.allocator = physics->next.blocks.allocator = physics->slots.allocator =
        heap;
    physics->sleepers.allocator = physics->resting.allocator = physics->batch_buffers.allocator =
        heap;
    physics->bodies.words.allocator = physics->joints.words.allocator =
        physics->polled.words.allocator = heap;
    physics->abandoned.words.allocator = heap;
    physics->gravity = settings->gravity;
    if (!store_open(&physics->last, 1) ||
        !gft_array_resize(&physics->batch_buffers, (size_t)2 * gft_jobs->workers())) {
        gft_module_fail("out of memory");
    }
}

static void attach(void) {
    physics->avx2 = gft_platform->has_avx2();
    physics->checkpoint = 0; // the build before may have stopped anywhere
    gft_shapes->solver(&(gft_solver){.step = physics_step, .touching = physics_touching});
    capture_attach();
}

GFT_MODULE(physics, provides(physics, physics_api), uses(collision), uses(shapes), uses(ecs),
           uses(scene), uses(memory), uses(jobs), uses(events), uses(types), uses(capture),
           uses(platform), state(physics), settings(settings), init, attach, not_saved,
           components(gft_body, gft_joint), posts(gft_impact));
