// The collision module: colliders on the spatial module, brought up to date around each fixed step.
#include "state.h"

#include <graft/capture.h>
#include <graft/character.h>
#include <graft/memory.h>
#include <graft/registry.h>
#include <graft/types.h>

static void shutdown(void) {
    for (uint32_t group = 0; group < COLLISION_GROUPS; group++) {
        gft_spatial->destroy(collision->index->spaces[group]);
    }
    collision_free_cooked();
    collision_free_outlines();
    gft_types->release(gft_type_of(collision_index), collision->index, 1);
    gft_delete(gft_memory->heap(), collision->index, 1);
}

static bool open_index(collision_index *index, gft_allocator heap) {
    collision_hierarchy *hierarchy = &index->hierarchy;
    hierarchy->nodes.allocator = hierarchy->stale.allocator = hierarchy->bare.allocator = heap;
    index->placed.allocator = index->entries.allocator = index->cooked.allocator = heap;
    index->outlines.allocator = heap;
    index->log.allocator = index->flying.allocator = heap;
    index->noticing.allocator = index->changes.allocator = heap;
    index->passed.allocator = index->tested.allocator = heap;
    index->found.allocator = index->trails.allocator = heap;
    for (uint32_t group = 0; group < COLLISION_GROUPS; group++) {
        index->spaces[group] = gft_spatial->create();
        if (gft_is_null(index->spaces[group])) {
            return false;
        }
    }
    if (!gft_array_resize(&index->trails, gft_jobs->workers())) {
        return false;
    }
    for (uint32_t i = 0; i < index->trails.count; i++) {
        index->trails.items[i] =
            (collision_trail){.moves.allocator = heap, .points.allocator = heap};
    }
    return true;
}

static void init(void) {
    const gft_allocator heap = gft_memory->heap();
    collision_index *index = collision->index = gft_new(heap, collision_index, 1);
    if (index && open_index(index, heap)) {
        return;
    }
    if (index) {
        shutdown();
    }
    gft_module_fail("out of memory");
}

static void refresh(void) {
    GFT_ASSERT(!gft_jobs->in_loop());
    collision_sweep(false);
    collision_update_colliders();
}

// What the solver or the characters have just moved went in a straight line, and did not teleport.
static void follow_flights(void) {
    collision->index->notes_flights = true;
    collision_update_colliders();
    collision->index->notes_flights = false;
    collision_sweep_flights();
}

static void end_step(void) {
    collision_sweep(true);
    collision_update_colliders();
    if (collision->index->has_solver) {
        collision_hand_over_touches();
        collision_run_solver();
        follow_flights();
    }
    collision_move_characters(follow_flights);
    collision_post_touches();
}

// The index follows from the world, and the touches are in the state, so this says only that there
// is no more to capture.
GFT_STRUCT(collision_capture, (bool, unused));

static bool capture(GFT_UNUSED void *value) {
    return true;
}

// The slides and the changes that have been noted led to other touches than the restored ones.
static void restore(GFT_UNUSED const void *value) {
    collision_clear_trails();
    collision->index->has_all_changes = collision->index->notes_flights = false;
}

static void attach(void) {
    collision->index->checkpoint = 0; // the build before may have stopped anywhere
    gft_frame->bracket(GFT_PHASE_STEP, "touches", refresh, end_step);
    // So the index is as the world between frames, and a keyframe need not hold it.
    gft_frame->hook(GFT_PHASE_RELEASE, "refresh", refresh);
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(collision_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .from = GFT_CAPTURE_SNAPSHOT,
                                                .finish = collision_update_colliders});
}

static const gft_collision_api api = {collision_slide,     collision_ray,      collision_nearest,
                                      collision_within,    collision_touching, refresh,
                                      collision_cast_ray,  collision_cast,     collision_overlap,
                                      collision_volume_of, collision_ray_where};

GFT_MODULE(collision, provides(collision, api), provides(shapes, collision_shapes_api),
           uses(resource), uses(registry), uses(ecs), uses(scene), uses(spatial), uses(frame),
           uses(events), uses(memory), uses(types), uses(jobs), uses(capture), state(collision),
           init, attach, shutdown,
           components(gft_collider, gft_collider_model, gft_collider_outline, gft_surface,
                      gft_one_way, gft_character, gft_physics_2d),
           posts(gft_touch_began, gft_touch_ended));
