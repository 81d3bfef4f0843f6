// The collision module: colliders on the spatial module, brought up to date around each fixed step.
#include "state.h"

#include <graft/memory.h>
#include <graft/types.h>

static void shutdown(void) {
    gft_spatial->destroy(collision->index->space);
    gft_types->release(gft_type_of(collision_index), collision->index, 1);
    gft_delete(gft_memory->heap(), collision->index, 1);
}

static void init(void) {
    const gft_allocator heap = gft_memory->heap();
    collision_index *index = collision->index = gft_new(heap, collision_index, 1);
    if (index) {
        index->bodies.allocator = index->children.allocator = index->noticing.allocator =
            index->found.allocator = heap;
        index->space = gft_spatial->create();
    }
    if (!index || gft_is_null(index->space)) {
        gft_delete(heap, index, 1);
        gft_module_fail("out of memory");
    }
}

static void attach(void) {
    gft_frame->bracket(GFT_PHASE_STEP, "touches", collision_refresh, collision_post_touches);
}

static const gft_collision_api api = {collision_slide,  collision_ray,      collision_nearest,
                                      collision_within, collision_touching, collision_refresh};

GFT_MODULE(collision, provides(collision, api), uses(ecs), uses(scene), uses(spatial), uses(frame),
           uses(events), uses(memory), uses(types), uses(jobs), state(collision), init, attach,
           shutdown);
