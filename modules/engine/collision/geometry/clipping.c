// Clips one shape's face against another's, and picks a manifold's points from the result.
#include "manifolds.h"

enum { POLYGON_POINTS = 2 * HULL_POINTS };

typedef struct polygon {
    uint32_t count;
    gft_vec3 points[POLYGON_POINTS];
} polygon;

static void keep(gft_manifold *manifold, manifold_point point) {
    manifold->points[manifold->count] = point.at;
    manifold->gaps[manifold->count++] = point.gap;
}

// The deepest point, the one furthest from it, and the one furthest to either side of their line.
void manifold_reduce(gft_manifold *manifold, const manifold_point *points, uint32_t count) {
    manifold->count = 0;
    if (count == 0) {
        return;
    }
    uint32_t first = 0, second = 0, sides[2] = {0, 0};
    float longest = 0, widths[2] = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        first = points[i].gap < points[first].gap ? i : first;
    }
    for (uint32_t i = 0; i < count; i++) {
        const float length = gft_vec3_length_squared(gft_vec3_sub(points[i].at, points[first].at));
        second = length > longest ? i : second;
        longest = gft_max(length, longest);
    }
    const gft_vec3 sideways =
        gft_vec3_cross(manifold->normal, gft_vec3_sub(points[second].at, points[first].at));
    for (uint32_t i = 0; i < count; i++) {
        const float width = gft_vec3_dot(gft_vec3_sub(points[i].at, points[first].at), sideways);
        const bool side = width < 0;
        sides[side] = gft_abs(width) > widths[side] ? i : sides[side];
        widths[side] = gft_max(gft_abs(width), widths[side]);
    }
    keep(manifold, points[first]);
    if (longest > 1e-6f * gft_vec3_length_squared(points[first].at)) {
        keep(manifold, points[second]);
        for (uint32_t side = 0; side < 2; side++) {
            if (widths[side] > 2e-3f * longest) {
                keep(manifold, points[sides[side]]);
            }
        }
    }
}

// Keeps what is behind the plane. A line has only the one side.
static void cut(const polygon *in, gft_vec3 normal, gft_vec3 on_plane, polygon *out) {
    out->count = 0;
    gft_vec3 from = in->points[in->count - 1];
    float before = gft_vec3_dot(normal, gft_vec3_sub(from, on_plane));
    for (uint32_t i = 0; i < in->count && out->count + 2 <= POLYGON_POINTS; i++) {
        const gft_vec3 to = in->points[i];
        const float height = gft_vec3_dot(normal, gft_vec3_sub(to, on_plane));
        if ((before > 0) != (height > 0) && (in->count > 2 || i > 0)) {
            out->points[out->count++] = gft_vec3_lerp(from, to, before / (before - height));
        }
        if (height <= 0) {
            out->points[out->count++] = to;
        }
        from = to;
        before = height;
    }
}

// The face of the shape that is turned most against the normal, or its core.
static void incident_polygon(const convex *c, gft_vec3 normal, polygon *out) {
    if (!c->hull) {
        out->count = c->count;
        memcpy(out->points, c->points, 2 * sizeof *c->points);
        return;
    }
    // Of all the faces, the nearest in direction need not have the deepest point.
    const uint32_t deepest = convex_support(c, gft_vec3_negate(normal));
    uint32_t best = 0;
    float least = 2;
    for (uint32_t i = 0; i < c->hull->edge_count; i++) {
        const hull_edge *edge = &c->hull->edges[i];
        for (uint32_t k = 0; (edge->points[0] == deepest || edge->points[1] == deepest) && k < 2;
             k++) {
            const float facing = gft_vec3_dot(convex_normal(c, edge->faces[k]), normal);
            best = facing < least ? edge->faces[k] : best;
            least = gft_min(facing, least);
        }
    }
    const hull_face *face =
        &c->hull->faces[least < 2 ? best : convex_face_towards(c, gft_vec3_negate(normal))];
    out->count = face->count;
    for (uint32_t i = 0; i < face->count; i++) {
        out->points[i] = c->points[c->hull->loops[face->first + i]];
    }
}

void manifold_clip(gft_manifold *manifold, const convex *a, const convex *b, const axis *face,
                   float reach) {
    const bool is_of_a = face->kind == AXIS_FACE_OF_A;
    const convex *reference = is_of_a ? a : b, *incident = is_of_a ? b : a;
    const uint32_t number = is_of_a ? face->of_a : face->of_b;
    const gft_vec3 normal = convex_normal(reference, number);
    const hull_face *sides = &reference->hull->faces[number];
    const uint8_t *loop = &reference->hull->loops[sides->first];
    polygon buffers[2], *now = &buffers[0], *spare = &buffers[1];
    incident_polygon(incident, normal, now);
    for (uint32_t i = 0, before = sides->count - 1u; i < sides->count && now->count; before = i++) {
        const gft_vec3 from = reference->points[loop[before]];
        cut(now,
            gft_vec3_scale(gft_vec3_cross(gft_vec3_sub(reference->points[loop[i]], from), normal),
                           reference->handedness),
            from, spare);
        polygon *const done = spare;
        spare = now;
        now = done;
    }
    manifold_point points[POLYGON_POINTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < now->count; i++) {
        const float gap =
            gft_vec3_dot(normal, now->points[i]) - reference->planes[number].w - incident->radius;
        points[count] = (manifold_point){
            gft_vec3_add_scaled(now->points[i], normal, -incident->radius - (is_of_a ? gap : 0)),
            gap};
        count += gap <= reach;
    }
    manifold->normal = is_of_a ? gft_vec3_negate(normal) : normal;
    manifold_reduce(manifold, points, count);
}
