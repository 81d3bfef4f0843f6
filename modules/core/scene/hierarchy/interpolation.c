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

// NULL unless that step took the entity to where it is now. Once it has been moved from there, it
// is not interpolated again if it is moved back.
static const scene_motion *motion_in_step(gft_entity entity, const gft_transform *now,
                                          uint64_t step) {
    scene_motion *motion = motion_of(entity);
    if (!motion || !motion->step || motion->step != step || !gft_same(motion->entity, entity)) {
        return NULL;
    }
    if (!same_transform(&motion->after, now)) {
        motion->step = 0;
        return NULL;
    }
    return motion;
}

bool scene_interpolate(gft_entity entity, const gft_transform *now, const gft_time *time,
                       gft_transform *blend) {
    const scene_motion *motion = motion_in_step(entity, now, time->step);
    if (!motion) {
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
    if (motion && !gft_is_null(entity) && gft_same(motion->entity, entity)) {
        motion->entity = (gft_entity){0};
        (void)gft_get(entity, gft_transform); // so that the next step notes where it begins
    }
}

// If the array cannot grow, the entities beyond it are drawn without interpolation.
static void make_room(void) {
    if (gft_ecs->index_limit() > scene->hierarchy.motions.count) {
        gft_array_resize(&scene->hierarchy.motions, gft_ecs->index_limit());
    }
}

static gft_query moved_transforms(void) {
    const gft_term terms[] = {GFT_TERM(READ, gft_transform), GFT_TERM(CHANGED, gft_transform)};
    return gft_ecs->query(terms, GFT_COUNT(terms));
}

static void forget_if_bare(gft_entity entity) {
    if (!gft_read(entity, gft_transform)) {
        scene_forget_motion(entity);
    }
}

void scene_settle_motions(void) {
    gft_entity_list lost;
    if (!gft_ecs->removed(gft_type_of(gft_transform), scene->hierarchy.frame_end, &lost)) {
        for (uint32_t i = 0; i < scene->hierarchy.motions.count; i++) {
            forget_if_bare(scene->hierarchy.motions.items[i].entity);
        }
    }
    for (uint32_t i = 0; i < lost.count; i++) {
        forget_if_bare(lost.items[i]);
    }
    const gft_query moved = moved_transforms();
    for (gft_block block = {.since = scene->hierarchy.propagated}; gft_ecs->next(moved, &block);) {
        const gft_transform *now = gft_column(&block, gft_transform, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            motion_in_step(block.entities[row], &now[row], scene->hierarchy.propagated_step);
        }
    }
}

static void fill_starts(void *out, uint32_t first, uint32_t count, const void *context) {
    const gft_block *block = context;
    const gft_transform *now = gft_column(block, gft_transform, 0);
    scene_motion_start *start = out;
    for (uint32_t row = first; row < first + count; row++, start++) {
        const gft_entity entity = block->entities[row];
        const scene_motion *motion =
            motion_in_step(entity, &now[row], scene->hierarchy.propagated_step);
        *start = motion ? (scene_motion_start){entity, motion->before} : (scene_motion_start){0};
    }
}

bool scene_capture_motions(gft_chunk_list *list) {
    const gft_query moved = moved_transforms();
    bool ok = !gft_is_null(moved);
    for (gft_block block = {.since = scene->hierarchy.settled};
         ok && gft_ecs->next(moved, &block);) {
        ok = gft_capture->add_chunks(&(gft_chunk_source){.count = block.count,
                                                         .type = gft_type_of(scene_motion_start),
                                                         .fill = fill_starts,
                                                         .context = &block},
                                     list);
    }
    return ok;
}

// A motion may stay only if it says that its entity is at rest where it is now.
static void forget_motions(void) {
    for (uint32_t i = 0; i < scene->hierarchy.motions.count; i++) {
        const scene_motion *motion = &scene->hierarchy.motions.items[i];
        const gft_transform *now =
            gft_is_null(motion->entity) ? NULL : gft_read(motion->entity, gft_transform);
        if (!now || motion->step || !same_transform(&motion->before, now)) {
            scene_forget_motion(motion->entity);
        }
    }
}

bool scene_restore_motions(const gft_chunk_list *list, uint64_t step) {
    forget_motions();
    if (!scene_interpolates() || !list->chunks.count) {
        return true;
    }
    make_room();
    const gft_type *type = gft_type_of(scene_motion_start);
    GFT_ARRAY(scene_motion_start) starts = {0};
    bool ok = gft_capture->count_values(list, type) <= gft_ecs->count();
    for (uint32_t i = 0; ok && i < list->chunks.count; i++) {
        ok = gft_array_resize(&starts, gft_capture->read_chunk(list->chunks.items[i]).count) &&
             gft_capture->copy_chunk(list->chunks.items[i], type, starts.items);
        for (uint32_t n = 0; ok && n < starts.count; n++) {
            const gft_entity entity = starts.items[n].entity;
            const gft_transform *now = gft_get(entity, gft_transform);
            if (now && motion_of(entity)) {
                *motion_of(entity) = (scene_motion){entity, step, starts.items[n].before, *now};
            }
        }
    }
    gft_array_free(&starts);
    return ok;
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
    gft_frame->bracket(GFT_PHASE_STEP, "motion", make_room, NULL);
}
