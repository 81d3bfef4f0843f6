// The gizmo: its arrows, rings and boxes, and what a drag of each does.
#include "state.h"

// In the desktop's units.
enum { LENGTH = 90, REACH = 8, MIDDLE = 7, PLANE_FROM = 22, PLANE_TO = 42 };

typedef struct gizmo {
    const projection *seen;
    gft_vec3 pivot, axes[3];
    float unit; // in the world, of one of the desktop's
    gft_vec2 at;
} gizmo;

typedef struct part {
    editor_drag_kind kind;
    int axis;
} part;

static bool find_gizmo(const projection *seen, gizmo *found) {
    found->seen = seen;
    if (editor->tool == EDITOR_SELECT || !transforms_find_pivot(seen, &found->pivot, found->axes)) {
        return false;
    }
    found->unit = projection_unit(seen, found->pivot);
    return projection_to_pixel(seen, found->pivot, &found->at);
}

static gft_vec3 point_on(const gizmo *g, int axis, float distance) {
    return gft_vec3_add_scaled(g->pivot, g->axes[axis % 3], distance * g->unit);
}

static gft_vec2 pixel_of(const gizmo *g, gft_vec3 point) {
    gft_vec2 pixel = g->at;
    projection_to_pixel(g->seen, point, &pixel);
    return pixel;
}

static float facing(const gizmo *g, int axis) {
    return gft_abs(gft_vec3_dot(projection_ray(g->seen, g->at).direction, g->axes[axis]));
}

// What would be seen end on or edge on cannot be dragged.
static bool has_part(const gizmo *g, part which) {
    if (which.kind == EDITOR_DRAG_PLANE) {
        return editor->tool == EDITOR_MOVE && !g->seen->is_flat && facing(g, which.axis) > 0.15f;
    }
    return editor->tool == EDITOR_TURN ? !g->seen->is_flat || which.axis == 2
                                       : facing(g, which.axis) < 0.98f;
}

static float distance_to_line(gft_vec2 point, gft_vec2 from, gft_vec2 to) {
    const gft_vec2 along = gft_vec2_sub(to, from), offset = gft_vec2_sub(point, from);
    const float share =
        gft_clamp(gft_vec2_dot(offset, along) / gft_max(gft_vec2_dot(along, along), 1e-6f), 0, 1);
    return gft_vec2_length(gft_vec2_sub(offset, gft_vec2_scale(along, share)));
}

static gft_vec3 on_ring(const gizmo *g, int axis, int side) {
    const float radius = 0.85f * LENGTH * g->unit;
    return projection_on_circle(g->pivot, gft_vec3_scale(g->axes[(axis + 1) % 3], radius),
                                gft_vec3_scale(g->axes[(axis + 2) % 3], radius), side);
}

// Only the near half of a ring is shown, unless it faces the camera.
static bool shows_side(const gizmo *g, int axis, int side) {
    const gft_vec3 outwards = gft_vec3_normalize(gft_vec3_sub(on_ring(g, axis, side), g->pivot));
    return gft_vec3_dot(outwards, projection_ray(g->seen, g->at).direction) < 0.25f;
}

static gft_vec3 plane_corner(const gizmo *g, int axis, int corner) {
    return gft_vec3_add_scaled(point_on(g, axis + 1, (corner + 1) & 2 ? PLANE_TO : PLANE_FROM),
                               g->axes[(axis + 2) % 3],
                               (float)(corner & 2 ? PLANE_TO : PLANE_FROM) * g->unit);
}

static float distance_to_part(const gizmo *g, part which, gft_vec2 pixel) {
    if (which.kind == EDITOR_DRAG_PLANE) {
        const gft_vec3 middle =
            gft_vec3_lerp(plane_corner(g, which.axis, 0), plane_corner(g, which.axis, 2), 0.5f);
        return gft_vec2_length(gft_vec2_sub(pixel, pixel_of(g, middle))) - editor_pixels(2);
    }
    if (editor->tool != EDITOR_TURN) {
        return distance_to_line(pixel, g->at, pixel_of(g, point_on(g, which.axis, LENGTH)));
    }
    float least = INFINITY;
    for (int side = 0; side < PROJECTION_SIDES; side++) {
        if (shows_side(g, which.axis, side)) {
            least =
                gft_min(least, distance_to_line(pixel, pixel_of(g, on_ring(g, which.axis, side)),
                                                pixel_of(g, on_ring(g, which.axis, side + 1))));
        }
    }
    return least;
}

static part part_at(const gizmo *g, gft_vec2 pixel) {
    if (editor->tool != EDITOR_TURN &&
        gft_vec2_length(gft_vec2_sub(pixel, g->at)) < editor_pixels(MIDDLE + 3)) {
        return (part){editor->tool == EDITOR_MOVE ? EDITOR_DRAG_SURFACE : EDITOR_DRAG_WHOLE, 0};
    }
    part nearest = {EDITOR_DRAG_NONE, 0};
    float least = editor_pixels(REACH);
    for (int i = 0; i < 6; i++) {
        const part which = {i < 3 ? EDITOR_DRAG_AXIS : EDITOR_DRAG_PLANE, i % 3};
        const float distance = has_part(g, which) ? distance_to_part(g, which, pixel) : INFINITY;
        nearest = distance < least ? which : nearest;
        least = gft_min(least, distance);
    }
    return nearest;
}

static void draw_arrow(const gizmo *g, int axis, gft_color color) {
    const gft_vec2 tip = pixel_of(g, point_on(g, axis, LENGTH)), way = gft_vec2_sub(tip, g->at);
    const gft_vec2 back = gft_vec2_scale(way, -editor_pixels(1) / gft_max(gft_vec2_length(way), 1));
    projection_line(g->seen, g->pivot, point_on(g, axis, LENGTH), color, 2.5f);
    if (editor->tool == EDITOR_SCALE) {
        projection_dot(tip, 10, 0.2f, color);
    }
    for (int spread = -2; editor->tool == EDITOR_MOVE && spread <= 2; spread++) {
        const float aside = 2.2f * (float)spread;
        gft_draw->line(tip,
                       gft_vec2_make(tip.x + 13 * back.x - aside * back.y,
                                     tip.y + 13 * back.y + aside * back.x),
                       color, editor_pixels(2.5f));
    }
}

static void draw_part(const gizmo *g, part which, gft_color color) {
    for (int corner = 0; which.kind == EDITOR_DRAG_PLANE && corner < 4; corner++) {
        projection_line(g->seen, plane_corner(g, which.axis, corner),
                        plane_corner(g, which.axis, corner + 1), color, 1.5f);
    }
    for (int side = 0; editor->tool == EDITOR_TURN && side < PROJECTION_SIDES; side++) {
        if (shows_side(g, which.axis, side)) {
            projection_line(g->seen, on_ring(g, which.axis, side), on_ring(g, which.axis, side + 1),
                            color, 2.5f);
        }
    }
    if (which.kind == EDITOR_DRAG_AXIS && editor->tool != EDITOR_TURN) {
        draw_arrow(g, which.axis, color);
    }
}

void gizmo_draw(const projection *seen) {
    static const uint32_t colors[] = {0xf5484f, 0x7fd820, 0x3d8ef7};
    gizmo g;
    if (!find_gizmo(seen, &g)) {
        return;
    }
    const bool is_idle = editor->drag.kind == EDITOR_DRAG_NONE;
    const part lit =
        is_idle ? part_at(&g, editor->pointer) : (part){editor->drag.kind, editor->drag.axis};
    for (int i = 5; i >= 0; i--) {
        const part which = {i < 3 ? EDITOR_DRAG_AXIS : EDITOR_DRAG_PLANE, i % 3};
        if (has_part(&g, which)) {
            draw_part(&g, which,
                      gft_color_hex(lit.kind == which.kind && lit.axis == which.axis
                                        ? 0xffe860
                                        : colors[which.axis]));
        }
    }
    if (editor->tool != EDITOR_TURN) {
        const bool is_lit = lit.kind == EDITOR_DRAG_SURFACE || lit.kind == EDITOR_DRAG_WHOLE;
        projection_dot(g.at, 2 * MIDDLE - 3, editor->tool == EDITOR_MOVE ? 1 : 0.2f,
                       gft_color_hex(is_lit ? 0xffe860 : 0xffffff));
    }
}

static float angle_about(gft_vec2 middle, gft_vec2 pixel) {
    return gft_atan2(pixel.y - middle.y, pixel.x - middle.x);
}

// The point of the world that the pointer has hold of. False if it has none there.
static bool find_grip(const projection *seen, gft_vec2 pixel, gft_vec3 *grip) {
    const editor_drag *drag = &editor->drag;
    const gft_ray ray = projection_ray(seen, pixel);
    float along;
    if (drag->kind == EDITOR_DRAG_PLANE) {
        return ray_meets_plane(&ray, drag->pivot, drag->axes[drag->axis], grip);
    }
    const bool passes = ray_passes_line(&ray, drag->pivot, drag->axes[drag->axis], &along);
    *grip = gft_vec3_add_scaled(drag->pivot, drag->axes[drag->axis], along);
    return passes;
}

static void begin(const projection *seen, part which, gft_vec2 pixel) {
    editor_drag *drag = &editor->drag;
    gft_vec2 middle = pixel;
    drag->kind = which.kind;
    drag->axis = which.axis;
    drag->from = pixel;
    drag->angle = 0;
    transforms_begin();
    transforms_find_pivot(seen, &drag->pivot, drag->axes);
    projection_to_pixel(seen, drag->pivot, &middle);
    drag->last_value = angle_about(middle, pixel);
    if (!find_grip(seen, pixel, &drag->grip)) {
        drag->grip = drag->pivot;
    }
}

bool gizmo_grab(const projection *seen, gft_vec2 pixel) {
    gizmo g;
    const part which = find_gizmo(seen, &g) ? part_at(&g, pixel) : (part){0};
    if (which.kind != EDITOR_DRAG_NONE) {
        begin(seen, which, pixel);
    }
    return which.kind != EDITOR_DRAG_NONE;
}

void gizmo_grab_surface(const projection *seen, gft_vec2 pixel) {
    begin(seen, (part){EDITOR_DRAG_SURFACE, 0}, pixel);
}

// Along the world's axes one entity snaps to the grid. Otherwise it is the distance that snaps.
static void move(const projection *seen, gft_vec3 shift) {
    const editor_drag *drag = &editor->drag;
    const float step = snap_length_step(seen, drag->pivot);
    gft_vec3 snapped = {0};
    for (int axis = 0; axis < 3; axis++) {
        const bool is_free = (axis == drag->axis) == (drag->kind == EDITOR_DRAG_AXIS);
        const float start = editor->is_local || drag->entities.count > 1
                                ? 0
                                : gft_vec3_dot(drag->pivot, drag->axes[axis]);
        const float along = snap_to(start + gft_vec3_dot(shift, drag->axes[axis]), step) - start;
        snapped = gft_vec3_add_scaled(snapped, drag->axes[axis], is_free ? along : 0);
    }
    transforms_move(snapped);
}

// What is dragged stands on the surface that is behind its foot. Over nothing, it keeps its height.
static void move_over_surface(const projection *seen, gft_vec2 pixel) {
    const editor_drag *drag = &editor->drag;
    const gft_vec3 foot = gft_vec3_make(
        drag->pivot.x, seen->is_flat ? drag->pivot.y : drag->bounds.min.y, drag->pivot.z);
    gft_vec2 at = drag->from;
    gft_entity hit;
    projection_to_pixel(seen, foot, &at);
    const gft_ray ray = projection_ray(seen, gft_vec2_add(at, gft_vec2_sub(pixel, drag->from)));
    gft_vec3 to = selection_find_surface(seen, ray, true, &hit);
    if (!seen->is_flat && gft_is_null(hit) && !ray_meets_plane(&ray, foot, GFT_UP, &to)) {
        return;
    }
    const float step = snap_length_step(seen, to);
    const gft_vec3 start = drag->entities.count > 1 ? foot : (gft_vec3){0};
    to = gft_vec3_make(start.x + snap_to(to.x - start.x, step),
                       seen->is_flat ? start.y + snap_to(to.y - start.y, step) : to.y,
                       seen->is_flat ? foot.z : start.z + snap_to(to.z - start.z, step));
    transforms_move(gft_vec3_sub(to, foot));
}

static void turn(const projection *seen, gft_vec2 pixel) {
    editor_drag *drag = &editor->drag;
    gft_vec2 middle = pixel;
    projection_to_pixel(seen, drag->pivot, &middle);
    const float angle = angle_about(middle, pixel), change = angle - drag->last_value;
    drag->last_value = angle;
    drag->angle += change > GFT_PI    ? change - GFT_TAU
                   : change < -GFT_PI ? change + GFT_TAU
                                      : change;
    const bool points_away =
        gft_vec3_dot(projection_ray(seen, middle).direction, drag->axes[drag->axis]) > 0;
    const float degrees = snap_to(gft_degrees(points_away ? drag->angle : -drag->angle),
                                  snap_is_on() ? settings->snap_degrees : 1);
    transforms_turn(drag->axes[drag->axis], gft_radians(degrees));
    panel_notice(false, "%g°", (double)degrees);
}

static void scale(const projection *seen, float factor) {
    const editor_drag *drag = &editor->drag;
    const float step = snap_is_on() ? settings->snap_scale : 0.01f;
    const bool is_whole = drag->kind == EDITOR_DRAG_WHOLE;
    factor = gft_max(snap_to(factor, step), gft_max(step, 0.01f));
    transforms_scale(gft_vec3_make(is_whole || drag->axis == 0 ? factor : 1,
                                   is_whole || drag->axis == 1 ? factor : 1,
                                   (is_whole ? !seen->is_flat : drag->axis == 2) ? factor : 1));
    panel_notice(false, "× %g", (double)factor);
}

void gizmo_drag(const projection *seen, gft_vec2 pixel) {
    const editor_drag *drag = &editor->drag;
    gft_vec3 grip;
    if (drag->kind == EDITOR_DRAG_SURFACE) {
        move_over_surface(seen, pixel);
    } else if (drag->kind == EDITOR_DRAG_WHOLE) {
        scale(seen, 1 + (pixel.x - drag->from.x + drag->from.y - pixel.y) / editor_pixels(LENGTH));
    } else if (editor->tool == EDITOR_TURN) {
        turn(seen, pixel);
    } else if (find_grip(seen, pixel, &grip) && editor->tool == EDITOR_MOVE) {
        move(seen, gft_vec3_sub(grip, drag->grip));
    } else if (find_grip(seen, pixel, &grip)) {
        scale(seen, 1 + gft_vec3_dot(gft_vec3_sub(grip, drag->grip), drag->axes[drag->axis]) /
                            (LENGTH * projection_unit(seen, drag->pivot)));
    }
}
