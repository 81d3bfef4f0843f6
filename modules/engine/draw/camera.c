// Moves the 2D cameras, and finds what the one in use shows. A camera moves when its target does:
// in fixed steps, between which both are interpolated alike, or else in `update`. So neither
// jitters.
#include "camera.h"

#include <graft/events.h>
#include <graft/frame.h>
#include <graft/hash.h>

static const float least_zoom = 1e-3f, greatest_zoom = 1e3f, faintest_shake = 0.01f;

const gft_canvas *camera_canvas(void) {
    for (gft_block block = {0}; gft_ecs->next(drawing->canvases, &block);) {
        const gft_canvas *canvas = gft_column(&block, gft_canvas, 0);
        if (block.count && canvas->size.x > 0 && canvas->size.y > 0 &&
            isfinite(canvas->size.x + canvas->size.y)) {
            return canvas;
        }
    }
    return NULL;
}

static bool is_same(gft_vec2 a, gft_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static float zoom_of(float zoom) {
    return zoom > 0 ? gft_clamp(zoom, least_zoom, greatest_zoom) : 1;
}

static gft_entity followed_by(gft_entity entity, const gft_camera_2d *camera) {
    return gft_is_null(camera->follow) ? entity : camera->follow;
}

// One that is gone, or is nowhere, stays where it was last seen.
static gft_vec2 target_of(gft_entity entity, const gft_camera_2d *camera) {
    const gft_entity followed = followed_by(entity, camera);
    if (!gft_scene || !gft_ecs->alive(followed)) {
        return camera->memory.now.target;
    }
    const gft_vec3 at = gft_world_pose(followed).position;
    return isfinite(at.x + at.y) ? gft_vec2_make(at.x, at.y) : camera->memory.now.target;
}

// A view that is larger than its bounds is centred on them.
static float within_side(float center, float start, float length, float seen) {
    return !(length > 0)    ? center
           : length <= seen ? start + length / 2
                            : gft_clamp(center, start + seen / 2, start + length - seen / 2);
}

static gft_vec2 within_bounds(const gft_camera_2d *camera, gft_vec2 center, gft_vec2 seen) {
    const gft_rect bounds = camera->bounds;
    return (gft_vec2){within_side(center.x, bounds.x, bounds.width, seen.x),
                      within_side(center.y, bounds.y, bounds.height, seen.y)};
}

// This is exact for a goal that moves evenly, which it then trails by the same distance whatever
// the lengths of the frames.
static gft_vec2 trail(const gft_camera_2d *camera, gft_vec2 goal, float seconds) {
    const gft_camera_2d_memory *memory = &camera->memory;
    const float spans = camera->smoothing > 0 ? seconds / camera->smoothing : INFINITY;
    const float kept = camera->smoothing > 0 ? gft_exp(-spans) : 0,
                gained = spans > 1e-3f ? (1 - kept) / spans : 1;
    const gft_vec2 lag =
        gft_vec2_add(gft_vec2_scale(gft_vec2_sub(memory->goal, memory->now.center), kept),
                     gft_vec2_scale(gft_vec2_sub(goal, memory->goal), gained));
    return gft_vec2_length(lag) > 1e-3f ? gft_vec2_sub(goal, lag) : goal;
}

// The window's size must not decide the world, so with no canvas only the centre is bounded here.
static void advance(gft_camera_2d *camera, gft_vec2 target, float seconds) {
    gft_camera_2d_memory *memory = &camera->memory;
    const gft_canvas *canvas = camera_canvas();
    const gft_vec2 seen =
        canvas ? gft_vec2_scale(canvas->size, 1 / zoom_of(camera->zoom)) : (gft_vec2){0, 0};
    const bool follows_on = camera->placed && isfinite(memory->goal.x + memory->goal.y +
                                                       memory->now.center.x + memory->now.center.y);
    const gft_vec2 wanted = gft_vec2_add(target, camera->offset);
    const gft_vec2 slack = {follows_on ? gft_max(camera->dead_zone.x / 2, 0) : 0,
                            follows_on ? gft_max(camera->dead_zone.y / 2, 0) : 0};
    const gft_vec2 goal =
        within_bounds(camera,
                      (gft_vec2){gft_clamp(memory->goal.x, wanted.x - slack.x, wanted.x + slack.x),
                                 gft_clamp(memory->goal.y, wanted.y - slack.y, wanted.y + slack.y)},
                      seen);
    const gft_camera_2d_pose now = {follows_on ? trail(camera, goal, seconds) : goal, target,
                                    camera->zoom};
    const float moved = gft_vec2_length(gft_vec2_sub(now.center, memory->now.center));
    const bool is_cut = !follows_on || (canvas && moved > gft_min(seen.x, seen.y) / 2);
    memory->before = is_cut ? now : memory->now;
    memory->now = now;
    memory->goal = goal;
    camera->placed = true;
}

static void step_camera(gft_entity entity, gft_camera_2d *camera) {
    const float seconds = 1.0f / GFT_STEPS_PER_SECOND;
    const gft_vec2 target = target_of(entity, camera);
    camera->memory.by_frames &= is_same(target, camera->memory.now.target);
    if (!camera->memory.by_frames) {
        advance(camera, target, seconds);
    }
    camera->shake *= camera->shake_seconds > 0 ? gft_exp(-seconds / camera->shake_seconds) : 0;
    camera->shake = camera->shake >= faintest_shake && isfinite(camera->shake) ? camera->shake : 0;
}

GFT_LISTENER(step_cameras, draw_step_ended, ended) {
    (void)ended;
    for (gft_block block = {0}; gft_ecs->next(drawing->cameras, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            step_camera(block.entities[row], gft_get(block.entities[row], gft_camera_2d));
        }
    }
}

// Characters, bodies and attachments move as a step ends, in the order of their modules.
static void end_step(void) {
    if (gft_how_many(gft_camera_2d)) {
        gft_post(draw_step_ended, false);
    }
}

static void before_update(void) {
    drawing->sightings.count = 0;
    for (gft_block block = {0}; gft_ecs->next(drawing->cameras, &block);) {
        const gft_camera_2d *cameras = gft_column(&block, gft_camera_2d, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            const gft_entity entity = block.entities[row];
            // If memory has run out, the camera follows in steps.
            (void)gft_array_push(&drawing->sightings,
                                 (draw_sighting){entity, target_of(entity, &cameras[row])});
        }
    }
}

static void after_update(void) {
    const gft_time *time = gft_frame->time();
    for (uint32_t i = 0; !time->held && i < drawing->sightings.count; i++) {
        const draw_sighting earlier = drawing->sightings.items[i];
        gft_camera_2d *camera = gft_get(earlier.camera, gft_camera_2d);
        if (!camera) {
            continue;
        }
        gft_camera_2d_memory *memory = &camera->memory;
        const gft_vec2 target = target_of(earlier.camera, camera);
        memory->by_frames |= !is_same(target, earlier.target);
        if (memory->by_frames) {
            advance(camera, target, time->dt);
        } else if (camera->zoom != memory->now.zoom) {
            memory->before.zoom = memory->now.zoom = camera->zoom;
        }
    }
}

// From -1 to 1. It goes smoothly from one random value to the next, on the other side each time.
static float noise(double at, uint64_t axis) {
    const uint64_t whole = (uint64_t)at;
    const float part = (float)(at - (double)whole);
    float ends[2];
    for (uint64_t i = 0; i < 2; i++) {
        const float share = (float)(gft_hash_mix(2 * (whole + i) + axis) & UINT16_MAX) / UINT16_MAX;
        ends[i] = ((whole + i) % 2 ? 1.0f : -1.0f) * (0.25f + 0.75f * share);
    }
    return gft_lerp(ends[0], ends[1], part * part * (3 - 2 * part));
}

static gft_vec2 shake_of(const gft_camera_2d *camera, float blend) {
    const double seconds = gft_frame->time()->seconds + (double)blend / GFT_STEPS_PER_SECOND;
    const double at = seconds * (double)gft_clamp(camera->shake_rate, 0, 1000);
    return camera->shake > 0 && isfinite(camera->shake)
               ? gft_vec2_scale((gft_vec2){noise(at, 0), noise(at * 0.83, 1)}, camera->shake)
               : (gft_vec2){0, 0};
}

static draw_view view_of(gft_entity entity, const gft_camera_2d *camera, gft_vec2 size) {
    const gft_time *time = gft_frame->time();
    const gft_camera_2d_pose before = camera->memory.before, now = camera->memory.now;
    const bool is_between = time->phase != GFT_PHASE_STEP && !gft_host->options()->lockstep;
    const float blend = is_between ? time->blend : 1;
    const float behind = camera->memory.by_frames ? 0 : 1 - blend;
    draw_view view = {.exists = true, .zoom = zoom_of(camera->zoom)};
    if (camera->placed) {
        const gft_vec2 moved = gft_vec2_sub(now.center, before.center);
        view.center = gft_vec2_sub(now.center, gft_vec2_scale(moved, behind));
        view.zoom = camera->zoom == now.zoom ? gft_lerp(view.zoom, zoom_of(before.zoom), behind)
                                             : view.zoom;
        view.tracks_x = moved.x != 0 && now.target.x != before.target.x;
        view.tracks_y = moved.y != 0 && now.target.y != before.target.y;
    } else {
        view.center = gft_vec2_add(target_of(entity, camera), camera->offset);
    }
    view.center =
        gft_vec2_add(within_bounds(camera, view.center, gft_vec2_scale(size, 1 / view.zoom)),
                     gft_vec2_scale(shake_of(camera, blend), 1 / view.zoom));
    view.exists = isfinite(view.center.x + view.center.y);
    return view;
}

draw_view camera_view(gft_vec2 size) {
    // Or else it would run from the mouse, while its target is being dragged.
    const bool is_editing = gft_frame->time()->editing;
    if (is_editing && drawing->edited_view.exists) {
        return drawing->edited_view;
    }
    const gft_camera_2d *best = NULL;
    gft_entity holder = {0};
    for (gft_block block = {0}; gft_ecs->next(drawing->cameras, &block);) {
        const gft_camera_2d *cameras = gft_column(&block, gft_camera_2d, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            if (!best || cameras[row].priority > best->priority ||
                (cameras[row].priority == best->priority &&
                 block.entities[row].index < holder.index)) {
                best = &cameras[row];
                holder = block.entities[row];
            }
        }
    }
    const draw_view view = best ? view_of(holder, best, size) : gft_defaults(draw_view);
    drawing->edited_view = is_editing ? view : gft_defaults(draw_view);
    return view;
}

void camera_attach(void) {
    drawing->sightings.allocator = gft_memory->heap();
    drawing->cameras = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_camera_2d), 1);
    gft_events->listen(&step_cameras);
    gft_frame->bracket(GFT_PHASE_STEP, "end_step", NULL, end_step);
    gft_frame->bracket(GFT_PHASE_UPDATE, "follow_in_update", before_update, after_update);
}
