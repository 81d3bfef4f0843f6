// Builds a convex hull's faces and edges, by merging the triangles that lie in one plane.
#include "quickhull.h"

enum { NO_FACE = UINT8_MAX };

typedef struct hull_draft {
    gft_vec3 points[HULL_POINTS];
    hull_face faces[HULL_FACES];
    hull_edge edges[HULL_EDGES];
    uint8_t loops[3 * HULL_FACES];
} hull_draft;

typedef struct merger {
    hull *hull;
    hull_draft *draft;
    hull_triangle triangles[HULL_FACES]; // with indices into the draft's points
    uint8_t face_of[HULL_FACES];
    uint32_t count;
    uint32_t loop_count;
    float tolerance;
} merger;

static void keep_corners(merger *m, const gft_vec3 *cloud) {
    uint32_t sources[HULL_POINTS] = {0};
    for (uint32_t i = 0; i < 3 * m->count; i++) {
        uint32_t *corner = &m->triangles[i / 3].corners[i % 3], number = 0;
        while (number < m->hull->point_count && sources[number] != *corner) {
            number++;
        }
        sources[number] = *corner;
        m->draft->points[number] = cloud[*corner];
        m->hull->point_count += number == m->hull->point_count;
        *corner = number;
    }
}

// Twice as long as the triangle's area.
static gft_vec3 area_of(const merger *m, uint32_t number) {
    const uint32_t *corners = m->triangles[number].corners;
    const gft_vec3 *points = m->draft->points;
    return gft_vec3_cross(gft_vec3_sub(points[corners[1]], points[corners[0]]),
                          gft_vec3_sub(points[corners[2]], points[corners[0]]));
}

// Lists the points in the order of their angles about their middle.
static void write_loop(merger *m, const bool *is_corner, gft_vec3 normal) {
    hull_face *face = &m->draft->faces[m->hull->face_count++];
    *face = (hull_face){normal, (uint16_t)m->loop_count, 0};
    uint8_t *loop = &m->draft->loops[face->first];
    gft_vec3 middle = {0};
    float count = 0, angles[HULL_POINTS];
    for (uint32_t i = 0; i < m->hull->point_count; i++) {
        middle = is_corner[i] ? gft_vec3_lerp(middle, m->draft->points[i], 1 / ++count) : middle;
    }
    const gft_vec3 x = gft_vec3_perpendicular(normal), y = gft_vec3_cross(normal, x);
    for (uint32_t i = 0; i < m->hull->point_count; i++) {
        if (!is_corner[i]) {
            continue;
        }
        const gft_vec3 spoke = gft_vec3_sub(m->draft->points[i], middle);
        const float angle = gft_atan2(gft_vec3_dot(spoke, y), gft_vec3_dot(spoke, x));
        uint32_t at = face->count++;
        for (; at > 0 && angles[at - 1] > angle; at--) {
            angles[at] = angles[at - 1];
            loop[at] = loop[at - 1];
        }
        angles[at] = angle;
        loop[at] = (uint8_t)i;
    }
    m->loop_count += face->count;
}

// A point within a face, or on one of its sides, would make it seem concave.
static void drop_inner_corners(const merger *m, hull_face *face) {
    uint8_t *loop = &m->draft->loops[face->first];
    for (uint32_t i = 0; i < face->count && face->count > 3;) {
        const gft_vec3 before = m->draft->points[loop[(i + face->count - 1) % face->count]];
        const gft_vec3 chord = gft_vec3_sub(m->draft->points[loop[(i + 1) % face->count]], before);
        if (gft_vec3_dot(gft_vec3_cross(gft_vec3_sub(m->draft->points[loop[i]], before), chord),
                         face->normal) > 0.1f * m->tolerance * gft_vec3_length(chord)) {
            i++;
            continue;
        }
        memmove(loop + i, loop + i + 1, --face->count - i);
        i = 0;
    }
}

// The seed's face takes every free triangle in its plane.
static void grow_face(merger *m, uint32_t seed) {
    const gft_vec3 normal = gft_vec3_normalize(area_of(m, seed)),
                   base = m->draft->points[m->triangles[seed].corners[0]];
    bool is_corner[HULL_POINTS] = {0};
    for (uint32_t i = 0; i < m->count; i++) {
        const uint32_t *corners = m->triangles[i].corners;
        const gft_vec3 area = area_of(m, i);
        // A sliver's own normal means nothing.
        bool belongs = m->face_of[i] == NO_FACE &&
                       (gft_vec3_dot(area, normal) > 0 ||
                        gft_vec3_length(area) < 1e3f * m->tolerance * m->tolerance);
        for (uint32_t k = 0; belongs && k < 3; k++) {
            belongs =
                gft_abs(gft_vec3_dot(normal, gft_vec3_sub(m->draft->points[corners[k]], base))) <=
                m->tolerance;
        }
        if (belongs || i == seed) {
            m->face_of[i] = (uint8_t)m->hull->face_count;
            is_corner[corners[0]] = is_corner[corners[1]] = is_corner[corners[2]] = true;
        }
    }
    write_loop(m, is_corner, normal);
    drop_inner_corners(m, &m->draft->faces[m->hull->face_count - 1]);
}

// The largest triangles have the best normals, so they go first.
static void merge_faces(merger *m) {
    memset(m->face_of, NO_FACE, sizeof m->face_of);
    for (;;) {
        uint32_t seed = NO_FACE;
        for (uint32_t i = 0; i < m->count; i++) {
            if (m->face_of[i] == NO_FACE &&
                (seed == NO_FACE || gft_vec3_length_squared(area_of(m, i)) >
                                        gft_vec3_length_squared(area_of(m, seed)))) {
                seed = i;
            }
        }
        if (seed == NO_FACE) {
            return;
        }
        grow_face(m, seed);
    }
}

static void find_edges(merger *m) {
    for (uint32_t i = 0; i < 3 * m->count; i++) {
        const uint32_t from = m->triangles[i / 3].corners[i % 3],
                       to = m->triangles[i / 3].corners[(i + 1) % 3];
        for (uint32_t k = 0; from < to && k < 3 * m->count; k++) {
            const uint32_t *corners = m->triangles[k / 3].corners;
            if (corners[k % 3] == to && corners[(k + 1) % 3] == from &&
                m->face_of[i / 3] != m->face_of[k / 3]) {
                m->draft->edges[m->hull->edge_count++] = (hull_edge){
                    {(uint8_t)from, (uint8_t)to}, {m->face_of[i / 3], m->face_of[k / 3]}};
            }
        }
    }
}

bool hull_build(gft_geometry *geometry, const gft_vec3 *points, uint32_t count,
                gft_allocator scratch, gft_error *error) {
    merger m = {.hull = &geometry->hull, .draft = gft_new(geometry->arena, hull_draft, 1)};
    if (!m.draft) {
        return gft_fail(error, "out of memory");
    }
    m.count = quickhull(points, count, m.triangles, scratch, error);
    if (m.count == 0) {
        return false;
    }
    *m.hull = (hull){.points = m.draft->points,
                     .faces = m.draft->faces,
                     .edges = m.draft->edges,
                     .loops = m.draft->loops};
    keep_corners(&m, points);
    gft_box bounds = gft_box_empty();
    for (uint32_t i = 0; i < m.hull->point_count; i++) {
        bounds = gft_box_grow(bounds, m.draft->points[i]);
    }
    m.tolerance = 1e-4f * gft_vec3_length(gft_box_size(bounds));
    merge_faces(&m);
    find_edges(&m);
    hull_measure(geometry, m.draft->points);
    geometry->bounds = (gft_box){gft_vec3_sub(bounds.min, geometry->center),
                                 gft_vec3_sub(bounds.max, geometry->center)};
    return true;
}
