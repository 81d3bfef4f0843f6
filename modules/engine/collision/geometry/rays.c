// Where a ray first meets a shape.
#include "convex.h"

#include <float.h>

static bool ray_to_sphere(const gft_volume *sphere, const gft_ray *ray, hit *found) {
    const gft_vec3 to_center = gft_vec3_sub(sphere->center, ray->origin);
    const float speed = gft_vec3_dot(ray->direction, ray->direction);
    const float closest = gft_vec3_dot(to_center, ray->direction) / speed;
    const gft_vec3 miss = gft_vec3_add_scaled(to_center, ray->direction, -closest);
    const float room = sphere->radius * sphere->radius - gft_vec3_dot(miss, miss);
    found->time = closest - gft_sqrt(gft_max(room, 0) / speed);
    found->normal =
        gft_vec3_normalize(gft_vec3_sub(gft_vec3_scale(ray->direction, found->time), to_center));
    return room >= 0;
}

static bool ray_to_box(const gft_volume *box, const gft_ray *ray, hit *found) {
    const gft_vec3 to_center = gft_vec3_sub(box->center, ray->origin);
    float leaves = FLT_MAX;
    found->time = -FLT_MAX;
    for (int i = 0; i < 3; i++) {
        const float ahead = gft_vec3_dot(to_center, box->axes[i]);
        const float speed = gft_vec3_dot(ray->direction, box->axes[i]);
        const float sign = speed < 0 ? -1 : 1;
        if (speed == 0 && gft_abs(ahead) > box->half[i]) {
            return false;
        }
        if (speed != 0) {
            const float enters = (ahead - box->half[i] * sign) / speed;
            leaves = gft_min(leaves, (ahead + box->half[i] * sign) / speed);
            if (enters > found->time) {
                found->time = enters;
                found->normal = gft_vec3_scale(box->axes[i], -sign);
            }
        }
    }
    return found->time <= leaves;
}

// It is met on its tube, or else on the ball at the end by which the ray passes the tube.
static bool ray_to_capsule(const gft_volume *capsule, const gft_ray *ray, hit *found) {
    const gft_vec3 up = capsule->axes[1], from = gft_vec3_sub(ray->origin, capsule->center);
    const float height = gft_vec3_dot(from, up), climb = gft_vec3_dot(ray->direction, up);
    const gft_ray level = {gft_vec3_add_scaled(from, up, -height),
                           gft_vec3_add_scaled(ray->direction, up, -climb), ray->reach};
    gft_volume ball = gft_sphere_volume(gft_vec3_make(0, 0, 0), capsule->radius);
    float met_at = height;
    if (gft_vec3_length_squared(level.origin) > capsule->radius * capsule->radius) {
        if (!(gft_vec3_length_squared(level.direction) > 0) ||
            !ray_to_sphere(&ball, &level, found)) {
            return false;
        }
        met_at += climb * found->time;
        if (gft_abs(met_at) <= capsule->half[1]) {
            return true;
        }
    }
    ball.center = gft_vec3_add_scaled(capsule->center, up,
                                      gft_clamp(met_at, -capsule->half[1], capsule->half[1]));
    return ray_to_sphere(&ball, ray, found);
}

static bool ray_to_hull(const gft_volume *volume, const gft_ray *ray, hit *found) {
    convex c;
    convex_of_volume(&c, volume, volume->center);
    const gft_vec3 from = gft_vec3_sub(ray->origin, volume->center);
    float leaves = FLT_MAX;
    found->time = -FLT_MAX;
    for (uint32_t i = 0; i < c.hull->face_count; i++) {
        const gft_vec3 normal = convex_normal(&c, i);
        const float height = gft_vec3_dot(normal, from) - c.planes[i].w,
                    closing = -gft_vec3_dot(normal, ray->direction);
        if (closing == 0 && height > 0) {
            return false;
        }
        if (closing < 0) {
            leaves = gft_min(leaves, height / closing);
        } else if (closing > 0 && height / closing > found->time) {
            found->time = height / closing;
            found->normal = normal;
        }
    }
    return found->time <= leaves;
}

typedef struct mesh_ray {
    const gft_volume *mesh;
    gft_ray local;
    gft_vec3 direction; // in the world
    gft_vec3 one_way;
    hit first;
} mesh_ray;

static float ray_at_triangle(uint64_t tag, GFT_UNUSED float limit, void *context) {
    mesh_ray *search = context;
    const gft_vec3 *points = search->mesh->geometry->points;
    const uint32_t *numbers = search->mesh->geometry->triangles[tag].corners;
    const gft_vec3 corners[] = {points[numbers[0]], points[numbers[1]], points[numbers[2]]};
    hit found = {.triangle = (uint32_t)tag};
    found.time = gft_ray_triangle(&search->local, corners, &found.normal);
    if (found.time <= search->local.reach && hit_is_earlier(&found, &search->first)) {
        const gft_vec3 normal = gft_vec3_normalize(
            gft_vec3_cross(volume_direction(search->mesh, gft_vec3_sub(corners[1], corners[0])),
                           volume_direction(search->mesh, gft_vec3_sub(corners[2], corners[0]))));
        found.normal =
            gft_vec3_dot(normal, search->direction) > 0 ? gft_vec3_negate(normal) : normal;
        search->first = one_way_faces(search->one_way, found.normal) ? found : search->first;
    }
    return just_beyond(search->first.time);
}

static bool ray_to_mesh(const gft_volume *mesh, const gft_ray *ray, gft_vec3 one_way, hit *found) {
    const gft_affine inverse = volume_inverse(mesh);
    mesh_ray search = {mesh,
                       {gft_affine_direction(&inverse, gft_vec3_sub(ray->origin, mesh->center)),
                        gft_affine_direction(&inverse, ray->direction), ray->reach},
                       ray->direction,
                       one_way,
                       {.time = INFINITY}};
    // The beam has a little width, so that rounding cannot take it between two triangles' boxes.
    const float width = 1e-6f * (gft_vec3_length(search.local.origin) +
                                 gft_vec3_length(mesh->geometry->bounds.max));
    gft_spatial->trace(mesh->geometry->space, &search.local, gft_vec3_make(width, width, width),
                       GFT_ALL_LAYERS, ray_at_triangle, &search);
    *found = search.first;
    return found->time < INFINITY;
}

bool volume_ray(const gft_volume *volume, const gft_ray *ray, gft_vec3 one_way, hit *found) {
    *found = (hit){0};
    const bool is_met = volume->shape == GFT_SHAPE_SPHERE    ? ray_to_sphere(volume, ray, found)
                        : volume->shape == GFT_SHAPE_BOX     ? ray_to_box(volume, ray, found)
                        : volume->shape == GFT_SHAPE_CAPSULE ? ray_to_capsule(volume, ray, found)
                        : volume->shape == GFT_SHAPE_HULL
                            ? ray_to_hull(volume, ray, found)
                            : ray_to_mesh(volume, ray, one_way, found);
    found->point = gft_vec3_add_scaled(ray->origin, ray->direction, found->time);
    return is_met && found->time >= 0 && found->time <= ray->reach &&
           one_way_faces(one_way, found->normal);
}
