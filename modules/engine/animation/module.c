// The animation module: steps animators, and poses their models for whoever asks.
#include "playing/playing.h"

#include <graft/capture.h>
#include <graft/events.h>
#include <graft/spatial.h>

static void shutdown(void) {
    for (uint32_t i = 0; animation->workers && i < gft_jobs->workers(); i++) {
        animation_worker *worker = &animation->workers[i];
        gft_array_free(&worker->groups);
        gft_array_free(&worker->rows);
        gft_array_free(&worker->matrices);
        gft_array_free(&worker->parts);
        gft_array_free(&worker->boxes);
        gft_array_free(&worker->weights);
        gft_array_free(&worker->hidden);
    }
    gft_delete(animation->heap, animation->workers, gft_jobs->workers());
    gft_memory->destroy(animation->arena);
    gft_platform->destroy_lock(animation->lock);
}

static void init(void) {
    const gft_allocator heap = animation->heap = animation->reported.allocator = gft_memory->heap();
    animation->arena = gft_memory->create(&(gft_allocator_desc){.name = "clips",
                                                                .kind = GFT_ALLOCATOR_ARENA,
                                                                .domain = GFT_DOMAIN_RESOURCES},
                                          NULL);
    animation->lock = gft_platform->create_lock();
    animation->workers = gft_new(heap, animation_worker, gft_jobs->workers());
    if (gft_is_null(animation->arena) || !animation->lock || !animation->workers) {
        shutdown();
        gft_module_fail("out of memory");
        return;
    }
    for (uint32_t i = 0; i < gft_jobs->workers(); i++) {
        animation_worker *worker = &animation->workers[i];
        worker->groups.allocator = worker->rows.allocator = worker->matrices.allocator = heap;
        worker->parts.allocator = worker->boxes.allocator = worker->weights.allocator = heap;
        worker->hidden.allocator = heap;
    }
}

// After the game's own step, so that what it has asked for begins in the same one.
static void end_step(void) {
    animators_step();
    sprites_show(false);
    followers_place(false);
}

// No step may have come since an attachment was made, and in a pause none comes after an edit.
static void before_transforms(void) {
    const gft_time *time = gft_frame->time();
    if (!time->held || time->editing) {
        sprites_show(!time->paused);
        followers_place(!time->paused);
    }
}

// All that decides the world is in components. This only has the timeline rerun each span with the
// build of this module that it had.
GFT_STRUCT(animation_capture, (bool, unused));

static bool capture(GFT_UNUSED void *value) {
    return true;
}

static void restore(GFT_UNUSED const void *value) {
}

static void attach(void) {
    animation->avx2 = gft_platform->has_avx2();
    cache_clear(); // the new code may bind clips differently
    gft_resource->loader(&(gft_loader){.name = "animator",
                                       .type = gft_type_of(gft_state_machine),
                                       .extensions = MACHINE_ENDING,
                                       .load = machine_load,
                                       .placeholder = machine_placeholder});
    gft_frame->bracket(GFT_PHASE_STEP, "animate", NULL, end_step);
    gft_frame->bracket(GFT_PHASE_TRANSFORMS, "attach", before_transforms, NULL);
    gft_frame->hook(GFT_PHASE_RELEASE, "release", cache_drop_outdated);
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(animation_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .from = GFT_CAPTURE_KEYFRAME,
                                                .unchecked = true});
    animation_attach_picking();
}

static const gft_animation_api api = {animation_joint, animation_pose, animation_bounds,
                                      animation_drawn_pose, animation_reach};

GFT_MODULE(animation, provides(animation, api), uses(memory), uses(resource), uses(ecs),
           uses(scene), uses(json), uses(types), uses(jobs), uses(frame), uses(events),
           uses(platform), uses(capture), optional(spatial), state(animation), init, attach,
           shutdown, not_saved, components(gft_animator, gft_attachment, gft_animated_node),
           posts(gft_animation_event, gft_animation_ended), formats(animator = machine_file_keys));
