// The separating axis test, for convex shapes with faces.
#include "convex.h"

#include <float.h>

// The face of `own` that `other` is furthest in front of. A face is given up at the first point
// that is too deep, and the deepest point of one face is the likeliest to be so for the next.
static axis best_face(const convex *own, const convex *other, bool is_flat, float reach) {
    axis best = {.gap = -FLT_MAX};
    const uint32_t count = own->hull->face_count,
                   likely = convex_face_towards(own, gft_vec3_sub(other->center, own->center));
    uint32_t deepest = 0;
    for (uint32_t turn = 0; turn < count && best.gap <= reach; turn++) {
        const uint32_t face = turn == 0 ? likely : turn - (turn <= likely);
        const gft_vec3 normal = convex_normal(own, face);
        const float level = own->planes[face].w + other->radius;
        float gap = is_flat && is_along_z(normal)
                        ? -FLT_MAX
                        : gft_vec3_dot(normal, other->points[deepest]) - level;
        for (uint32_t i = 0; i < other->count && gap > best.gap; i++) {
            const float height = gft_vec3_dot(normal, other->points[i]) - level;
            deepest = height < gap ? i : deepest;
            gap = gft_min(height, gap);
        }
        if (gap > best.gap) {
            best = (axis){normal, gap, AXIS_FACE_OF_B, face, face};
        }
    }
    return best;
}

// Lists the edges of `own` that come within `reach` of one of the other's planes.
static uint32_t near_edges(const convex *own, const convex *other, uint32_t face, float reach,
                           uint16_t *edges) {
    bool is_near[HULL_POINTS] = {0};
    for (uint32_t i = 0; i < own->count; i++) {
        is_near[i] =
            gft_vec3_dot(convex_normal(other, face), own->points[i]) - other->planes[face].w <=
            reach;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < own->hull->edge_count; i++) {
        const uint8_t *ends = own->hull->edges[i].points;
        edges[count] = (uint16_t)i;
        count += is_near[ends[0]] | is_near[ends[1]];
    }
    return count;
}

// An edge of `b`. It is what `b` has furthest along a normal that is at right angles to it, and in
// front of both of its `sides`.
typedef struct ridge {
    uint32_t number;
    gft_vec3 start;
    gft_vec3 line;
    gft_vec3 sides[2];
} ridge;

static ridge ridge_of(const convex *b, uint32_t number) {
    const hull_edge *edge = &b->hull->edges[number];
    const gft_vec3 start = b->points[edge->points[0]],
                   line = gft_vec3_sub(b->points[edge->points[1]], start);
    const gft_vec3 forwards = gft_vec3_scale(line, b->handedness);
    return (ridge){number,
                   start,
                   line,
                   {gft_vec3_cross(forwards, convex_normal(b, edge->faces[0])),
                    gft_vec3_cross(convex_normal(b, edge->faces[1]), forwards)}};
}

static void try_normal(const ridge *r, gft_vec3 normal, const convex *a, uint32_t edge,
                       bool is_flat, axis *best) {
    if (gft_vec3_dot(normal, r->sides[0]) < 0 || gft_vec3_dot(normal, r->sides[1]) < 0 ||
        !(gft_vec3_length_squared(normal) > 0) || (is_flat && is_along_z(normal))) {
        return;
    }
    const gft_vec3 unit = gft_vec3_normalize(normal),
                   on_a = a->points[a->hull ? a->hull->edges[edge].points[0] : 0];
    const float gap = gft_vec3_dot(unit, gft_vec3_sub(on_a, r->start)) - a->radius;
    if (gap > best->gap) {
        *best = (axis){unit, gap, AXIS_EDGES, edge, r->number};
    }
}

static axis best_for_capsule(const convex *a, const convex *b, bool is_flat) {
    axis best = {.gap = -FLT_MAX};
    const gft_vec3 line = gft_vec3_normalize(gft_vec3_sub(a->points[1], a->points[0]));
    for (uint32_t i = 0; i < b->hull->edge_count; i++) {
        const ridge r = ridge_of(b, i);
        const gft_vec3 normal = gft_vec3_cross(line, r.line);
        if (gft_vec3_length_squared(normal) > 1e-6f * gft_vec3_length_squared(r.line)) {
            try_normal(&r, normal, a, 0, is_flat, &best);
            try_normal(&r, gft_vec3_negate(normal), a, 0, is_flat, &best);
        }
    }
    return best;
}

// Only an edge of `a` whose two faces lean to either side of the ridge has a normal at right angles
// to that.
static axis best_edges(const convex *a, const convex *b, bool is_flat, float reach,
                       const best_axes *faces) {
    uint16_t of_a[HULL_EDGES + 1], of_b[HULL_EDGES + 1];
    const uint32_t a_count = near_edges(a, b, faces->of_b.of_b, reach, of_a);
    const uint32_t b_count = near_edges(b, a, faces->of_a.of_a, reach, of_b);
    axis best = {.gap = -FLT_MAX};
    for (uint32_t k = 0; a_count && k < b_count; k++) {
        const ridge r = ridge_of(b, of_b[k]);
        for (uint32_t i = 0; i < a_count; i++) {
            const uint8_t *sides = a->hull->edges[of_a[i]].faces;
            const gft_vec3 left = convex_normal(a, sides[0]), right = convex_normal(a, sides[1]);
            const float to_left = gft_vec3_dot(left, r.line),
                        to_right = gft_vec3_dot(right, r.line);
            if (to_left * to_right < 0) {
                try_normal(&r,
                           gft_vec3_add_scaled(gft_vec3_scale(left, -gft_abs(to_right)), right,
                                               -gft_abs(to_left)),
                           a, of_a[i], is_flat, &best);
            }
        }
    }
    return best;
}

best_axes axes_find(const convex *a, const convex *b, bool is_flat, float reach) {
    best_axes best = {
        .of_a.gap = -FLT_MAX, .of_b = best_face(b, a, is_flat, reach), .edges.gap = -FLT_MAX};
    if (best.of_b.gap > reach || a->count == 1) {
        return best;
    }
    if (!a->hull) {
        best.edges = best_for_capsule(a, b, is_flat);
        return best;
    }
    best.of_a = best_face(a, b, is_flat, reach);
    best.of_a.kind = AXIS_FACE_OF_A;
    best.of_a.normal = gft_vec3_negate(best.of_a.normal);
    if (best.of_a.gap <= reach) {
        // Edges that overlap less than the faces do are no further apart than that overlap.
        best.edges = best_edges(a, b, is_flat,
                                reach - gft_min(gft_max(best.of_a.gap, best.of_b.gap), 0), &best);
    }
    return best;
}

axis axes_choose(const best_axes *best, float bias) {
    const axis face = best->of_a.gap > best->of_b.gap + bias ? best->of_a : best->of_b;
    return best->edges.gap > gft_max(best->of_a.gap, best->of_b.gap) + bias ? best->edges : face;
}

nearest_points axes_edge_points(const convex *a, const convex *b, const axis *edges) {
    const uint8_t *own = a->hull ? a->hull->edges[edges->of_a].points : (const uint8_t[]){0, 1};
    const uint8_t *other = b->hull->edges[edges->of_b].points;
    return segments_nearest(a->points[own[0]], a->points[own[1]], b->points[other[0]],
                            b->points[other[1]]);
}
