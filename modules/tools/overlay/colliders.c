// Outlines every collider in sight, as the collision module has it.
#include "wires.h"

// The triangles of meshes that one frame looks through. A mesh that does not fit shows its bounds.
enum { MOST_TRIANGLES = 200000 };

gft_color overlay_collider_color(collider_look look) {
    static const uint32_t colors[LOOKS] = {[LOOK_STATIC] = 0x58d068,
                                           [LOOK_KINEMATIC] = 0x40d8e8,
                                           [LOOK_AWAKE] = 0xffd040,
                                           [LOOK_ASLEEP] = 0x8090ff,
                                           [LOOK_TRIGGER] = 0xf070f0};
    return gft_color_hex(colors[look]);
}

static collider_look look_of(const gft_placed_collider *collider) {
    if (collider->trigger) {
        return LOOK_TRIGGER;
    }
    if (collider->mobility == GFT_MOBILITY_DYNAMIC) {
        const gft_body *body = gft_read(collider->body, gft_body);
        return body && body->asleep ? LOOK_ASLEEP : LOOK_AWAKE;
    }
    return collider->mobility == GFT_MOBILITY_KINEMATIC || gft_read(collider->entity, gft_character)
               ? LOOK_KINEMATIC
               : LOOK_STATIC;
}

static void draw_box(wires *out, const gft_volume *box) {
    gft_vec3 half[3];
    for (int axis = 0; axis < 3; axis++) {
        half[axis] = gft_vec3_scale(box->axes[axis], box->half[axis]);
    }
    wires_box(out, box->center, half);
}

static void draw_sphere(wires *out, const gft_volume *sphere) {
    for (int axis = 0; axis < 3; axis++) {
        wires_arc(out, sphere->center, gft_vec3_scale(sphere->axes[axis], sphere->radius),
                  gft_vec3_scale(sphere->axes[(axis + 1) % 3], sphere->radius), 0, GFT_TAU);
    }
}

// Each end has a ring and two arches, and two of the four lines that join the rings.
static void draw_capsule(wires *out, const gft_volume *capsule) {
    for (int end = 0; end < 2; end++) {
        const float sign = end ? 1 : -1;
        const gft_vec3 along = gft_vec3_scale(capsule->axes[1], sign * capsule->half[1]);
        const gft_vec3 center = gft_vec3_add(capsule->center, along);
        const gft_vec3 tip = gft_vec3_scale(capsule->axes[1], sign * capsule->radius);
        const gft_vec3 sides[] = {gft_vec3_scale(capsule->axes[0], sign * capsule->radius),
                                  gft_vec3_scale(capsule->axes[2], sign * capsule->radius)};
        wires_arc(out, center, sides[0], sides[1], 0, GFT_TAU);
        for (size_t i = 0; i < GFT_COUNT(sides); i++) {
            const gft_vec3 rim = gft_vec3_add(center, sides[i]);
            wires_arc(out, center, sides[i], tip, 0, GFT_TAU / 2);
            wires_line(out, rim, gft_vec3_sub(rim, gft_vec3_scale(along, 2)));
        }
    }
}

static void draw_triangle(const gft_vec3 corners[3], void *out) {
    for (int i = 0; i < 3; i++) {
        wires_line(out, corners[i], corners[(i + 1) % 3]);
    }
}

static void draw_bounds(wires *out, gft_box bounds) {
    const gft_volume box =
        gft_box_volume(gft_vec3_lerp(bounds.min, bounds.max, 0.5f),
                       gft_vec3_sub(bounds.max, bounds.min), gft_quat_identity());
    draw_box(out, &box);
}

static uint64_t triangles_of(gft_entity entity) {
    const gft_collider_model *own = gft_read(entity, gft_collider_model);
    const gft_drawable *drawable = gft_read(entity, gft_drawable);
    const gft_model_data *model = own        ? gft_model_get(own->model)
                                  : drawable ? gft_model_get(drawable->model)
                                             : NULL;
    return model ? model->triangles : 0;
}

// Faintly, since there may be a great many lines, and most are drawn twice.
static void draw_mesh(wires *out, const gft_placed_collider *mesh, uint64_t *triangles_left) {
    const uint64_t count = triangles_of(mesh->entity);
    if (count > *triangles_left) {
        draw_bounds(out, mesh->bounds);
        return;
    }
    *triangles_left -= count;
    out->color.a = 0.3f;
    gft_shapes->triangles(&mesh->volume, draw_triangle, out);
}

void overlay_draw_colliders(wires *out) {
    const gft_collider_table table = gft_shapes->colliders();
    uint64_t triangles_left = MOST_TRIANGLES;
    for (uint32_t i = 0; i < table.count; i++) {
        const gft_placed_collider *collider = &table.items[i];
        if (gft_is_null(collider->entity) || !wires_sees(out, collider->bounds)) {
            continue;
        }
        out->color = overlay_collider_color(look_of(collider));
        switch (collider->volume.shape) {
        case GFT_SHAPE_BOX:
            draw_box(out, &collider->volume);
            break;
        case GFT_SHAPE_SPHERE:
            draw_sphere(out, &collider->volume);
            break;
        case GFT_SHAPE_CAPSULE:
            draw_capsule(out, &collider->volume);
            break;
        case GFT_SHAPE_HULL:
            gft_shapes->triangles(&collider->volume, draw_triangle, out);
            break;
        case GFT_SHAPE_MESH:
            draw_mesh(out, collider, &triangles_left);
            break;
        }
    }
}
