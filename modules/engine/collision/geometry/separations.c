// How far apart any two shapes are, or how deep they overlap.
#include "convex.h"

#include <float.h>

static separation reversed(separation s) {
    return (separation){gft_vec3_negate(s.normal), s.gap,
                        gft_vec3_add_scaled(s.point, s.normal, s.gap), s.triangle};
}

static separation with_radii(separation cores, float of_a, float of_b) {
    cores.gap -= of_a + of_b;
    cores.point = gft_vec3_add_scaled(cores.point, cores.normal, of_b);
    return cores;
}

// `fallback` is the normal for points that are at one place.
static separation between_points(nearest_points nearest, gft_vec3 fallback) {
    const gft_vec3 between = gft_vec3_sub(nearest.on_a, nearest.on_b);
    const float distance = gft_vec3_length(between);
    return (separation){distance > 0 ? gft_vec3_scale(between, 1 / distance) : fallback, distance,
                        nearest.on_b, 0};
}

static separation round_separation(const convex *a, const convex *b, bool is_flat) {
    separation cores = between_points(
        segments_nearest(a->points[0], a->points[1], b->points[0], b->points[1]), GFT_UP);
    if (cores.gap <= 1e-5f * (a->radius + b->radius) && a->count + b->count > 2) {
        const gft_vec3 own = gft_vec3_sub(a->points[1], a->points[0]),
                       other = gft_vec3_sub(b->points[1], b->points[0]);
        const gft_vec3 line = gft_vec3_normalize(a->count == 2 ? own : other),
                       across = gft_vec3_cross(line, other);
        cores.normal =
            !is_flat && gft_vec3_length_squared(across) > 1e-6f * gft_vec3_length_squared(other)
                ? gft_vec3_normalize(across)
            : is_along_z(line) ? GFT_UP
                               : gft_vec3_normalize(gft_vec3_cross(line, GFT_FORWARD));
    }
    return with_radii(cores, a->radius, b->radius);
}

// `b` has faces.
static separation deep_separation(const convex *a, const convex *b, bool is_flat) {
    const best_axes best = axes_find(a, b, is_flat, 0);
    const axis chosen = axes_choose(&best, 0);
    separation s = {.normal = chosen.normal, .gap = chosen.gap};
    if (chosen.kind == AXIS_FACE_OF_B) {
        s.point = gft_vec3_add_scaled(a->points[convex_support(a, gft_vec3_negate(s.normal))],
                                      s.normal, -a->radius - s.gap);
    } else {
        s.point = chosen.kind == AXIS_EDGES ? axes_edge_points(a, b, &chosen).on_b
                                            : b->points[convex_support(b, s.normal)];
    }
    return s;
}

separation convex_separation(const convex *a, const convex *b, bool is_flat) {
    if (!a->hull && !b->hull) {
        return round_separation(a, b, is_flat);
    }
    separation cores;
    if (gjk_separation(a, b, &cores)) {
        return with_radii(cores, a->radius, b->radius);
    }
    return b->hull ? deep_separation(a, b, is_flat) : reversed(deep_separation(b, a, is_flat));
}

static bool is_over(gft_vec3 point, const gft_vec3 corners[3], gft_vec3 normal) {
    for (uint32_t k = 0; k < 3; k++) {
        if (gft_vec3_dot(gft_vec3_cross(gft_vec3_sub(corners[(k + 1) % 3], corners[k]),
                                        gft_vec3_sub(point, corners[k])),
                         normal) < 0) {
            return false;
        }
    }
    return true;
}

separation segment_separation(gft_vec3 from, gft_vec3 to, const gft_vec3 corners[3],
                              gft_vec3 normal) {
    const float first = gft_vec3_dot(normal, gft_vec3_sub(from, corners[0])),
                second = gft_vec3_dot(normal, gft_vec3_sub(to, corners[0]));
    const float side = first + second < 0 ? -1 : 1, lowest = gft_min(side * first, side * second);
    const gft_vec3 front = gft_vec3_scale(normal, side);
    const gft_vec3 nearest =
        lowest < 0 ? gft_vec3_lerp(from, to, first / (first - second))
                   : gft_vec3_add_scaled(side * first <= side * second ? from : to, front, -lowest);
    if (is_over(nearest, corners, normal)) {
        return (separation){front, lowest, nearest, 0};
    }
    nearest_points best = {0};
    float least = FLT_MAX;
    for (uint32_t k = 0; k < 3; k++) {
        const nearest_points pair = segments_nearest(from, to, corners[k], corners[(k + 1) % 3]);
        const float distance = gft_vec3_length_squared(gft_vec3_sub(pair.on_a, pair.on_b));
        best = distance < least ? pair : best;
        least = gft_min(distance, least);
    }
    return between_points(best, front);
}

separation triangle_separation(const gft_volume *a, const triangle *t) {
    separation s;
    if (volume_is_round(a)) {
        const gft_vec3 end = gft_vec3_scale(a->axes[1], a->half[1]);
        const gft_vec3 corners[] = {gft_vec3_sub(t->corners[0], a->center),
                                    gft_vec3_sub(t->corners[1], a->center),
                                    gft_vec3_sub(t->corners[2], a->center)};
        s = with_radii(segment_separation(gft_vec3_negate(end), end, corners, t->normal), a->radius,
                       0);
    } else {
        convex own, other;
        convex_of_volume(&own, a, a->center);
        convex_of_triangle(&other, t, a->center);
        s = convex_separation(&own, &other, false);
    }
    s.point = gft_vec3_add(s.point, a->center);
    s.triangle = t->index;
    return s;
}

typedef struct mesh_search {
    const gft_volume *volume;
    separation nearest; // of all the triangles
    separation deepest; // of those that are exposed
} mesh_search;

// Among equals, the lower triangle is.
static bool is_nearer(const separation *a, const separation *b) {
    return a->gap < b->gap || (a->gap == b->gap && a->triangle < b->triangle);
}

static bool keep_nearest(const triangle *t, void *context) {
    mesh_search *search = context;
    const separation s = triangle_separation(search->volume, t);
    if (is_nearer(&s, &search->nearest)) {
        search->nearest = s;
    }
    if (s.gap <= 0 && is_nearer(&s, &search->deepest) && triangle_is_exposed(t, s.normal)) {
        search->deepest = s;
    }
    return true;
}

static separation mesh_separation(const gft_volume *a, const gft_volume *mesh, float reach) {
    const separation none = {.normal = GFT_UP, .gap = INFINITY};
    mesh_search search = {a, none, none};
    const gft_box bounds = volume_bounds(a), whole = volume_bounds(mesh);
    const float span = gft_vec3_length(gft_box_size(gft_box_union(bounds, whole)));
    // The box widens until it holds what is nearest, so that a long reach costs no more than it
    // must.
    for (float radius = gft_min(reach, span / 256); a->shape != GFT_SHAPE_MESH;) {
        mesh_each_near(mesh, gft_box_pad(bounds, radius), keep_nearest, &search);
        if (search.nearest.gap <= radius || !(radius < gft_min(reach, span)) || !(radius > 0)) {
            break;
        }
        radius = gft_min(gft_min(2 * radius, reach), search.nearest.gap);
    }
    return search.deepest.gap <= 0 ? search.deepest : search.nearest;
}

static bool is_primitive(const gft_volume *volume) {
    return volume->shape == GFT_SHAPE_BOX || volume->shape == GFT_SHAPE_SPHERE;
}

separation volumes_separation(const gft_volume *a, const gft_volume *b, float reach) {
    if (b->shape == GFT_SHAPE_MESH) {
        return mesh_separation(a, b, reach);
    }
    if (a->shape == GFT_SHAPE_MESH) {
        return reversed(mesh_separation(b, a, reach));
    }
    if (a->shape == GFT_SHAPE_SPHERE && is_primitive(b)) {
        separation s = primitives_separation(a, b);
        s.point = gft_vec3_add_scaled(a->center, s.normal, -a->radius - s.gap);
        return s;
    }
    convex own, other;
    convex_of_volume(&own, a, a->center);
    convex_of_volume(&other, b, a->center);
    separation s = convex_separation(&own, &other, volumes_share_plane(a, b));
    s.point = gft_vec3_add(s.point, a->center);
    return s;
}

separation volumes_overlap(const gft_volume *a, const gft_volume *b) {
    return is_primitive(a) && is_primitive(b) ? primitives_separation(a, b)
                                              : volumes_separation(a, b, 0);
}
