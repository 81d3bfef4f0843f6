// Interpolation: remembers transforms on either side of each fixed step, and blends the two. What
// is moved outside the steps is drawn where it is.
#include "hierarchy.h"

#include <graft/system.h>

// In lockstep each frame is exactly one step, and there is nothing in between.
bool scene_interpolates(void) {
    return settings->interpolate && !gft_host->options()->lockstep;
}

static scene_motion *motion_of(gft_entity entity) {
    return entity.index < scene->hierarchy.motions.count
               ? &scene->hierarchy.motions.items[entity.index]
               : NULL;
}

static bool same_transform(const gft_transform *a, const gft_transform *b) {
    return memcmp((const uint8_t *)a, (const uint8_t *)b, sizeof *a) == 0;
}

// This system and `after_steps` are registered before any game's, and so run first in their phases.
GFT_SYSTEM(scene_before_step, read(gft_transform, now), changed(gft_transform)) {
    scene_motion *motion = motion_of(entity);
    if (motion) {
        motion->entity = entity;
        motion->step = 0;
        motion->before = *now;
    }
}

static void after_steps(const gft_block *block) {
    const uint64_t step = gft_frame->time()->step;
    const gft_transform *now = gft_column(block, gft_transform, 0);
    for (uint32_t row = 0; step != scene->hierarchy.propagated_step && row < block->count; row++) {
        scene_motion *motion = motion_of(block->entities[row]);
        if (motion && gft_same(motion->entity, block->entities[row]) &&
            !same_transform(&motion->before, &now[row])) {
            motion->after = now[row];
            motion->step = step;
        }
    }
}

bool scene_interpolate(gft_entity entity, const gft_transform *now, const gft_time *time,
                       gft_transform *blend) {
    const scene_motion *motion = motion_of(entity);
    if (!motion || !motion->step || motion->step != time->step ||
        !gft_same(motion->entity, entity) || !same_transform(&motion->after, now)) {
        return false;
    }
    const gft_transform *before = &motion->before;
    *blend = (gft_transform){gft_vec3_lerp(before->position, now->position, time->blend),
                             gft_quat_lerp(before->rotation, now->rotation, time->blend),
                             gft_vec3_lerp(before->scale, now->scale, time->blend)};
    return true;
}

void scene_forget_motion(gft_entity entity) {
    scene_motion *motion = motion_of(entity);
    if (motion && gft_same(motion->entity, entity)) {
        motion->entity = (gft_entity){0};
    }
}

// If the array cannot grow, the entities beyond it are drawn without interpolation.
static void make_room(void) {
    if (gft_ecs->index_limit() > scene->hierarchy.motions.count) {
        gft_array_resize(&scene->hierarchy.motions, gft_ecs->index_limit());
    }
}

void scene_attach_interpolation(void) {
    if (!scene_interpolates()) {
        return;
    }
    const gft_term terms[] = {GFT_TERM(READ, gft_transform), GFT_TERM(CHANGED, gft_transform)};
    gft_ecs->system(&scene_before_step);
    gft_ecs->system(&(gft_system){.name = "scene_after_steps",
                                  .terms = terms,
                                  .term_count = GFT_COUNT(terms),
                                  .run = after_steps,
                                  .phase = GFT_PHASE_UPDATE});
    gft_frame->hook(GFT_PHASE_INPUT, "motion", make_room);
}
