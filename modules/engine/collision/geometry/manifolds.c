// Finds the manifold of two convex shapes, and keeps seams from catching what slides over them.
//
// Where two tiles meet, what slides on one is about to hit the side of the next, by as much as it
// has sunk into the first. So a face of scenery that a shape stays in front of, but for the slop,
// is taken for the plane between the two. If it stays in front of two such faces, it passes their
// edge.
#include "manifolds.h"

#define PARALLEL 0.9995f // the cosine of two degrees
#define SHARP 0.7f       // the cosine between faces whose edge is a corner

// Points that are further apart now may still meet within the step.
static float reach_along(const encounter *e, gft_vec3 normal) {
    return e->margin + gft_max(0, -gft_vec3_dot(normal, e->motion));
}

static bool stays_clear(const encounter *e, gft_vec3 normal, float gap) {
    return gap + gft_min(0, gft_vec3_dot(normal, e->motion)) > -e->slop;
}

// Whether `a` stays in front of a triangle that shares a sharp edge with this one.
static bool passes_neighbour(const encounter *e) {
    const gft_vec3 front = convex_normal(e->b, 0);
    for (uint32_t k = 0; k < 3; k++) {
        const gft_vec3 start = e->b->points[k],
                       spoke = gft_vec3_sub(gft_vec3_sub(e->triangle->beyond[k], e->origin), start);
        if (e->triangle->is_shared[k] && gft_vec3_dot(spoke, front) < 0) {
            const gft_vec3 normal = gft_vec3_normalize(gft_vec3_scale(
                gft_vec3_cross(spoke, gft_vec3_sub(e->b->points[(k + 1) % 3], start)),
                e->b->handedness));
            if (gft_vec3_dot(normal, front) < SHARP &&
                stays_clear(e, normal, convex_gap_to_plane(e->a, normal, start))) {
                return true;
            }
        }
    }
    return false;
}

// Whether a face of `own`, which is at an angle to `normal`, has the other in front of it
// throughout.
static bool has_clear_face(const encounter *e, const convex *own, gft_vec3 normal, float cosine) {
    const convex *other = own == e->a ? e->b : e->a;
    for (uint32_t i = 0; i < own->hull->face_count; i++) {
        const gft_vec3 outwards = convex_normal(own, i),
                       pushing = own == e->a ? gft_vec3_negate(outwards) : outwards;
        if (gft_abs(gft_vec3_dot(outwards, normal)) < cosine &&
            !(e->is_flat && is_along_z(outwards)) &&
            gft_vec3_dot(outwards, other->center) - own->planes[i].w > -e->slop &&
            stays_clear(
                e, pushing,
                convex_gap_to_plane(other, outwards, gft_vec3_scale(outwards, own->planes[i].w)))) {
            return true;
        }
    }
    return false;
}

typedef enum seam { SEAM_NONE, SEAM_ALONG_FACE, SEAM_PAST_EDGE } seam;

// Writes the face that `a` stays in front of, if there is one.
static seam find_seam(const encounter *e, axis *face) {
    if (!e->has_seams || !e->b->hull) {
        return SEAM_NONE;
    }
    if (e->triangle && passes_neighbour(e)) {
        return SEAM_PAST_EDGE;
    }
    *face = (axis){.gap = -INFINITY, .kind = AXIS_FACE_OF_B};
    for (uint32_t i = 0; i < e->b->hull->face_count; i++) {
        const gft_vec3 normal = convex_normal(e->b, i);
        if (e->b->planes[i].w < e->slop && !(e->is_flat && is_along_z(normal))) {
            const float gap =
                convex_gap_to_plane(e->a, normal, gft_vec3_scale(normal, e->b->planes[i].w));
            if (gap > face->gap && stays_clear(e, normal, gap)) {
                *face = (axis){normal, gap, AXIS_FACE_OF_B, i, i};
            }
        }
    }
    if (e->triangle) {
        // The side of a tile has triangles that reach its top with a corner alone.
        if (e->a->hull && has_clear_face(e, e->a, convex_normal(e->b, 0), 0.25f)) {
            return SEAM_PAST_EDGE;
        }
    } else if (face->gap > -INFINITY && has_clear_face(e, e->b, face->normal, SHARP)) {
        return SEAM_PAST_EDGE;
    }
    return face->gap > -INFINITY ? SEAM_ALONG_FACE : SEAM_NONE;
}

static void set_point(gft_manifold *manifold, gft_vec3 normal, gft_vec3 point, float gap) {
    manifold->normal = normal;
    manifold->count = 1;
    manifold->points[0] = point;
    manifold->gaps[0] = gap;
}

// Capsules that lie side by side touch at both ends of the stretch that they share.
static void widen_for_capsules(const encounter *e, gft_manifold *manifold) {
    const convex *a = e->a, *b = e->b;
    const gft_vec3 line = gft_vec3_sub(a->points[1], a->points[0]),
                   other = gft_vec3_sub(b->points[1], b->points[0]);
    if (gft_vec3_length_squared(gft_vec3_cross(line, other)) >
        0.01f * gft_vec3_length_squared(line) * gft_vec3_length_squared(other)) {
        return;
    }
    manifold_point points[3] = {{manifold->points[0], manifold->gaps[0]}};
    uint32_t count = 1;
    for (uint32_t end = 0; end < 2; end++) {
        const gft_vec3 on_a =
            segments_nearest(a->points[0], a->points[1], b->points[end], b->points[end]).on_a;
        const gft_vec3 between =
            gft_vec3_sub(on_a, segments_nearest(on_a, on_a, b->points[0], b->points[1]).on_b);
        const float gap = gft_vec3_length(between) - a->radius - b->radius;
        points[count] =
            (manifold_point){gft_vec3_add_scaled(on_a, manifold->normal, -a->radius), gap};
        count += gap <= e->margin &&
                 gft_vec3_dot(between, manifold->normal) > 0.99f * gft_vec3_length(between);
    }
    manifold_reduce(manifold, points, count);
}

// A capsule that lies on a face touches it at two points.
static void widen_on_face(const encounter *e, gft_manifold *manifold) {
    const bool is_of_a = e->a->hull != NULL;
    const convex *faced = is_of_a ? e->a : e->b;
    const gft_vec3 outwards = is_of_a ? gft_vec3_negate(manifold->normal) : manifold->normal;
    const uint32_t number = convex_face_towards(faced, outwards);
    if (gft_vec3_dot(convex_normal(faced, number), outwards) > PARALLEL) {
        gft_manifold clipped = {0};
        manifold_clip(&clipped, e->a, e->b,
                      &(axis){.kind = is_of_a ? AXIS_FACE_OF_A : AXIS_FACE_OF_B,
                              .of_a = number,
                              .of_b = number},
                      reach_along(e, manifold->normal));
        if (clipped.count && clipped.gaps[0] < manifold->gaps[0] + e->slop) {
            *manifold = clipped;
        }
    }
}

static separation round_separation(const encounter *e) {
    if (!e->triangle) {
        return convex_separation(e->a, e->b, e->is_flat);
    }
    separation s =
        segment_separation(e->a->points[0], e->a->points[1], e->b->points, e->triangle->normal);
    s.gap -= e->a->radius;
    return s;
}

// Either shape is a sphere or a capsule.
static axis find_round(const encounter *e, gft_manifold *manifold) {
    const separation s = round_separation(e);
    const axis plane = {.normal = s.normal, .gap = s.gap};
    if (!(s.gap <= e->margin) || (e->triangle && !triangle_is_exposed(e->triangle, s.normal))) {
        return plane;
    }
    axis face;
    const seam kind = find_seam(e, &face);
    if (kind == SEAM_PAST_EDGE) {
        return plane;
    }
    float gap = s.gap;
    gft_vec3 normal = s.normal, point = gft_vec3_add_scaled(s.point, s.normal, s.gap);
    if (kind == SEAM_ALONG_FACE &&
        gft_vec3_dot(gft_vec3_add_scaled(normal, face.normal, -gft_vec3_dot(normal, face.normal)),
                     e->motion) < 0) {
        point = gft_vec3_add_scaled(point, gft_vec3_sub(normal, face.normal), e->a->radius);
        normal = face.normal; // it is rolling onto the face, and would be kicked up by the edge
        gap = gft_max(face.gap, s.gap - e->slop);
    }
    set_point(manifold, normal, point, gap);
    if (e->a->count > 1 && e->b->count > 1) {
        (e->a->hull || e->b->hull ? widen_on_face : widen_for_capsules)(e, manifold);
    }
    return plane;
}

// Edges that are almost in a face touch along much of their length, so the face holds them better.
static void touch_edges(const encounter *e, const best_axes *best, gft_manifold *manifold) {
    const axis *edges = &best->edges;
    const axis *face = gft_vec3_dot(best->of_a.normal, edges->normal) >
                               gft_vec3_dot(best->of_b.normal, edges->normal)
                           ? &best->of_a
                           : &best->of_b;
    const nearest_points nearest = axes_edge_points(e->a, e->b, edges);
    const bool do_cross = gft_vec3_length(gft_vec3_sub(nearest.on_a, nearest.on_b)) <=
                          gft_abs(edges->gap) + e->margin;
    if (!do_cross || gft_vec3_dot(face->normal, edges->normal) > 0.995f) {
        manifold_clip(manifold, e->a, e->b, face, reach_along(e, face->normal));
        if (manifold->count && manifold->gaps[0] < edges->gap - e->margin) {
            manifold->count = 0;
        }
    }
    if (do_cross && (!manifold->count || manifold->gaps[0] > edges->gap + e->slop / 2)) {
        set_point(manifold, edges->normal, nearest.on_a, edges->gap);
    }
}

static void touch_face(const encounter *e, const axis *face, const best_axes *best,
                       gft_manifold *manifold) {
    manifold_clip(manifold, e->a, e->b, face, reach_along(e, face->normal));
    // The deepest part may lie beside the face, where an edge or the other's face is all but as
    // good.
    if (face->gap < -e->slop / 2 && (!manifold->count || manifold->gaps[0] > face->gap + e->slop)) {
        const axis exact = axes_choose(best, 0);
        if (exact.kind == AXIS_EDGES) {
            manifold->count = 0;
            touch_edges(e, best, manifold);
        } else if (exact.kind != face->kind) {
            manifold_clip(manifold, e->a, e->b, &exact, reach_along(e, exact.normal));
        }
    }
}

// At an inner edge, only the triangle's own face pushes.
static void touch_within_mesh(const encounter *e, float gap, gft_manifold *manifold) {
    manifold_clip(manifold, e->a, e->b, &(axis){.kind = AXIS_FACE_OF_B},
                  reach_along(e, convex_normal(e->b, 0)));
    if (manifold->count && manifold->gaps[0] < gap - 10 * e->slop) {
        manifold->count = 0;
    }
}

static axis find_faced(const encounter *e, gft_manifold *manifold) {
    const best_axes best = axes_find(e->a, e->b, e->is_flat, e->margin);
    const axis plane = axes_choose(&best, 0);
    if (!(plane.gap <= e->margin)) {
        return plane;
    }
    axis face;
    const seam kind = find_seam(e, &face);
    const axis chosen = axes_choose(&best, e->slop / 4);
    if (kind == SEAM_ALONG_FACE) {
        manifold_clip(manifold, e->a, e->b, &face, reach_along(e, face.normal));
    } else if (kind == SEAM_NONE) {
        const edge_kind edge =
            e->triangle ? triangle_edge_kind(e->triangle, chosen.normal) : EDGE_EXPOSED;
        if (edge == EDGE_INNER) {
            touch_within_mesh(e, plane.gap, manifold);
        } else if (edge == EDGE_EXPOSED && chosen.kind == AXIS_EDGES) {
            touch_edges(e, &best, manifold);
        } else if (edge == EDGE_EXPOSED) {
            touch_face(e, &chosen, &best, manifold);
        }
    }
    return plane;
}

axis manifold_find(const encounter *e, gft_manifold *manifold) {
    manifold->count = 0;
    return e->a->hull && e->b->hull ? find_faced(e, manifold) : find_round(e, manifold);
}
