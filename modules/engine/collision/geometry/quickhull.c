// Quickhull, on a grid of integers. Every test is exact there, so no cloud can break it.
#include "quickhull.h"

// A determinant of differences on this grid fits in 63 bits.
enum { GRID = 1 << 19 };

// Points that stand out by less than this many cells add nothing.
#define NEGLIGIBLE 50.0

typedef struct cell {
    int64_t x, y, z;
} cell;

// A point that is still outside the hull.
typedef struct outsider {
    int32_t x, y, z;
    uint32_t index;
    uint32_t face; // one that it is above
} outsider;

typedef struct face {
    outsider corners[3];
    cell normal;
    double length; // of the normal
    bool is_used;
} face;

// While a point is being added, the faces that it sees stand beside its own.
typedef struct builder {
    face faces[HULL_FACES + HULL_POINTS];
    outsider *outside;
    uint32_t outside_count;
} builder;

static cell between(outsider from, outsider to) {
    return (cell){to.x - from.x, to.y - from.y, to.z - from.z};
}

static double length_of(cell v) {
    return sqrt((double)v.x * (double)v.x + (double)v.y * (double)v.y + (double)v.z * (double)v.z);
}

static face face_through(outsider a, outsider b, outsider c) {
    const cell u = between(a, b), v = between(a, c);
    const cell normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    return (face){{a, b, c}, normal, length_of(normal), true};
}

// Times the length of the face's normal.
static int64_t height_above(const face *f, outsider point) {
    const cell v = between(f->corners[0], point);
    return f->normal.x * v.x + f->normal.y * v.y + f->normal.z * v.z;
}

static int32_t snap(float value, float low, float high) {
    return high > low ? (int32_t)(((double)value - low) / ((double)high - low) * GRID + 0.5) : 0;
}

// Gives each point that is above `gone` faces one of the `fresh` ones, or drops it. Writes the
// point that stands out most, and returns by how much.
static double sort_points(builder *b, const uint32_t *fresh, uint32_t fresh_count,
                          outsider *furthest) {
    double most = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < b->outside_count; i++) {
        outsider point = b->outside[i];
        const bool is_homeless = !b->faces[point.face].is_used;
        double height = is_homeless ? 0
                                    : (double)height_above(&b->faces[point.face], point) /
                                          b->faces[point.face].length;
        for (uint32_t k = 0; is_homeless && k < fresh_count; k++) {
            const face *f = &b->faces[fresh[k]];
            const double above = (double)height_above(f, point) / f->length;
            point.face = above > height ? fresh[k] : point.face;
            height = above > height ? above : height;
        }
        if (height > 0) {
            b->outside[kept++] = point;
            *furthest = height > most ? point : *furthest;
            most = height > most ? height : most;
        }
    }
    b->outside_count = kept;
    return most;
}

// The point that is furthest from the first of `count` corners, from their line, or from their
// plane.
static outsider furthest_from(const builder *b, const outsider *corners, uint32_t count) {
    const face base = face_through(corners[0], corners[count > 1], corners[count - 1]);
    outsider best = corners[0];
    double most = 0;
    for (uint32_t i = 0; i < b->outside_count; i++) {
        const outsider point = b->outside[i];
        const double distance = count == 1   ? length_of(between(corners[0], point))
                                : count == 2 ? face_through(corners[0], corners[1], point).length
                                             : fabs((double)height_above(&base, point));
        best = distance > most ? point : best;
        most = distance > most ? distance : most;
    }
    return best;
}

// False if the points are flat.
static bool begin_with_tetrahedron(builder *b) {
    outsider corners[4] = {b->outside[0]};
    corners[0] = furthest_from(b, corners, 1);
    for (uint32_t i = 1; i < 4; i++) {
        corners[i] = furthest_from(b, corners, i);
    }
    const face base = face_through(corners[0], corners[1], corners[2]);
    const int64_t height = height_above(&base, corners[3]);
    const outsider p = corners[0], q = corners[height > 0 ? 2 : 1], r = corners[height > 0 ? 1 : 2];
    b->faces[1] = face_through(p, q, r);
    b->faces[2] = face_through(q, p, corners[3]);
    b->faces[3] = face_through(r, q, corners[3]);
    b->faces[4] = face_through(p, r, corners[3]);
    return fabs((double)height) > NEGLIGIBLE * base.length;
}

static bool has_edge(const builder *b, const uint32_t *faces, uint32_t count, uint32_t from,
                     uint32_t to) {
    for (uint32_t i = 0; i < 3 * count; i++) {
        const outsider *corners = b->faces[faces[i / 3]].corners;
        if (corners[i % 3].index == from && corners[(i + 1) % 3].index == to) {
            return true;
        }
    }
    return false;
}

// Replaces the faces that the point sees with a cone from it to their horizon.
static uint32_t add_point(builder *b, outsider point, uint32_t fresh[HULL_POINTS]) {
    uint32_t seen[HULL_FACES], seen_count = 0, fresh_count = 0, slot = 0;
    for (uint32_t i = 0; i < GFT_COUNT(b->faces); i++) {
        if (b->faces[i].is_used && height_above(&b->faces[i], point) > 0) {
            seen[seen_count++] = i;
        }
    }
    for (uint32_t i = 0; i < 3 * seen_count; i++) {
        const outsider *corners = b->faces[seen[i / 3]].corners;
        const outsider from = corners[i % 3], to = corners[(i + 1) % 3];
        if (!has_edge(b, seen, seen_count, to.index, from.index)) {
            while (b->faces[slot].is_used) {
                slot++;
            }
            b->faces[slot] = face_through(from, to, point);
            fresh[fresh_count++] = slot;
        }
    }
    for (uint32_t i = 0; i < seen_count; i++) {
        b->faces[seen[i]].is_used = false;
    }
    return fresh_count;
}

uint32_t quickhull(const gft_vec3 *points, uint32_t count, hull_triangle triangles[HULL_FACES],
                   gft_allocator scratch, gft_error *error) {
    builder *b = gft_new(scratch, builder, 1);
    outsider *outside = gft_new(scratch, outsider, count);
    if (!b || !outside) {
        return gft_fail(error, "out of memory");
    }
    gft_box box = gft_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        box = gft_box_grow(box, points[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        outside[i] = (outsider){snap(points[i].x, box.min.x, box.max.x),
                                snap(points[i].y, box.min.y, box.max.y),
                                snap(points[i].z, box.min.z, box.max.z), i, 0};
    }
    b->outside = outside;
    b->outside_count = count;
    const gft_vec3 size = gft_box_size(box);
    if (gft_min(size.x, gft_min(size.y, size.z)) < 1e-5f * gft_vec3_length(size) ||
        !begin_with_tetrahedron(b)) {
        return gft_fail(error,
                        "its points lie in one plane, so it has no hull; use a box or a mesh");
    }
    uint32_t fresh[HULL_POINTS] = {1, 2, 3, 4}, fresh_count = 4;
    outsider next = {0};
    for (uint32_t added = 4;
         added < HULL_POINTS && sort_points(b, fresh, fresh_count, &next) > NEGLIGIBLE; added++) {
        fresh_count = add_point(b, next, fresh);
    }
    uint32_t written = 0;
    for (uint32_t i = 0; i < GFT_COUNT(b->faces); i++) {
        const outsider *corners = b->faces[i].corners;
        if (b->faces[i].is_used) {
            triangles[written++] =
                (hull_triangle){{corners[0].index, corners[1].index, corners[2].index}};
        }
    }
    return written;
}
