// Finds a mesh's triangles, and tells their true edges from the inner ones.
#include "geometry.h"

enum { BATCH = 256 };

// The lowest indices from `first` on. A space yields them in any order.
typedef struct batch {
    uint32_t first;
    uint32_t count;
    uint32_t indices[BATCH];
} batch;

triangle mesh_triangle_at(const gft_volume *mesh, uint32_t index) {
    const mesh_triangle *stored = &mesh->geometry->triangles[index];
    const gft_vec3 *points = mesh->geometry->points;
    triangle t = {.index = index};
    for (uint32_t k = 0; k < 3; k++) {
        t.corners[k] =
            gft_vec3_add(mesh->center, volume_direction(mesh, points[stored->corners[k]]));
        t.is_shared[k] = stored->beyond[k] != NO_CORNER;
        if (t.is_shared[k]) {
            t.beyond[k] =
                gft_vec3_add(mesh->center, volume_direction(mesh, points[stored->beyond[k]]));
        }
    }
    t.normal = gft_vec3_normalize(gft_vec3_cross(gft_vec3_sub(t.corners[1], t.corners[0]),
                                                 gft_vec3_sub(t.corners[2], t.corners[0])));
    return t;
}

static bool keep_lowest(uint64_t tag, void *context) {
    batch *b = context;
    if (tag >= b->first && (b->count < BATCH || tag < b->indices[BATCH - 1])) {
        b->count += b->count < BATCH;
        uint32_t at = b->count - 1;
        for (; at > 0 && b->indices[at - 1] > tag; at--) {
            b->indices[at] = b->indices[at - 1];
        }
        b->indices[at] = (uint32_t)tag;
    }
    return true;
}

typedef struct walk {
    const gft_volume *mesh;
    triangle_fn visit;
    void *context;
} walk;

static bool visit_triangle(uint64_t tag, void *context) {
    const walk *w = context;
    const triangle t = mesh_triangle_at(w->mesh, (uint32_t)tag);
    return !(gft_vec3_length_squared(t.normal) > 0) || w->visit(&t, w->context);
}

void mesh_each_near(const gft_volume *mesh, gft_box box, triangle_fn visit, void *context) {
    const gft_affine inverse = volume_inverse(mesh);
    gft_spatial->in_box(mesh->geometry->space, gft_affine_box(&inverse, box), GFT_ALL_LAYERS,
                        visit_triangle, &(walk){mesh, visit, context});
}

void mesh_near(const gft_volume *mesh, gft_box box, triangle_fn visit, void *context) {
    const gft_affine inverse = volume_inverse(mesh);
    const gft_box local = gft_affine_box(&inverse, box);
    batch b;
    for (b.first = 0;; b.first = b.indices[BATCH - 1] + 1) {
        b.count = 0;
        gft_spatial->in_box(mesh->geometry->space, local, GFT_ALL_LAYERS, keep_lowest, &b);
        for (uint32_t i = 0; i < b.count; i++) {
            if (!visit_triangle(b.indices[i], &(walk){mesh, visit, context})) {
                return;
            }
        }
        if (b.count < BATCH) {
            return;
        }
    }
}

// For a shape at the edge from corner `k`, or at the end of it that is corner `at`.
static edge_kind kind_at(const triangle *t, uint32_t k, uint32_t at, gft_vec3 normal) {
    if (!t->is_shared[k]) {
        return EDGE_EXPOSED;
    }
    const gft_vec3 edge = gft_vec3_sub(t->corners[(k + 1) % 3], t->corners[k]),
                   spoke = gft_vec3_sub(t->beyond[k], t->corners[at]);
    const gft_vec3 across = gft_vec3_normalize(gft_vec3_add_scaled(
        spoke, edge, -gft_vec3_dot(spoke, edge) / gft_vec3_length_squared(edge)));
    const float bend =
        gft_vec3_dot(across, t->normal) * (gft_vec3_dot(normal, t->normal) < 0 ? -1.0f : 1.0f);
    if (gft_vec3_dot(normal, spoke) > 0.02f * gft_vec3_length(spoke)) {
        return bend < -0.01f ? EDGE_COVERED : EDGE_INNER;
    }
    // From the side, the outside of a fold is met whichever way it bends.
    return bend < -0.01f || (bend > 0.01f && gft_vec3_dot(across, normal) < -0.02f) ? EDGE_EXPOSED
                                                                                    : EDGE_INNER;
}

edge_kind triangle_edge_kind(const triangle *t, gft_vec3 normal) {
    if (gft_abs(gft_vec3_dot(normal, t->normal)) > 0.9995f) {
        return EDGE_EXPOSED;
    }
    const float heights[] = {0, gft_vec3_dot(normal, gft_vec3_sub(t->corners[1], t->corners[0])),
                             gft_vec3_dot(normal, gft_vec3_sub(t->corners[2], t->corners[0]))};
    const uint32_t top = heights[2] > gft_max(heights[0], heights[1]) ? 2 : heights[1] > heights[0];
    const uint32_t after = (top + 1) % 3, before = (top + 2) % 3,
                   second = heights[after] > heights[before] ? after : before;
    if (heights[top] - heights[second] <=
        2e-3f * gft_vec3_length(gft_vec3_sub(t->corners[top], t->corners[second]))) {
        return kind_at(t, second == after ? top : before, top, normal);
    }
    const edge_kind one = kind_at(t, top, top, normal), other = kind_at(t, before, top, normal);
    return one == EDGE_COVERED || other == EDGE_COVERED   ? EDGE_COVERED
           : one == EDGE_EXPOSED || other == EDGE_EXPOSED ? EDGE_EXPOSED
                                                          : EDGE_INNER;
}
