// Builds a triangle mesh: welds its corners, finds each edge's neighbour, and indexes the
// triangles.
#include "geometry.h"

#include <graft/map.h>

// The triangles that have an edge, which is known by its two points.
typedef struct edge_use {
    uint32_t count;
    uint32_t opposite[2]; // the third corners of the first two
} edge_use;

typedef GFT_MAP(edge_use) edge_map;

// Files repeat a position for each normal and texture coordinate that it has.
static bool weld(gft_geometry *geometry, const gft_vec3 *corners, mesh_triangle *triangles,
                 gft_allocator scratch) {
    GFT_MAP(uint32_t) numbers = {.allocator = scratch}; // each plus one
    gft_vec3 *points = gft_new(scratch, gft_vec3, (size_t)3 * geometry->triangle_count);
    uint32_t count = 0;
    for (uint32_t i = 0; points && i < 3 * geometry->triangle_count; i++) {
        const gft_vec3 point = gft_vec3_add(gft_vec3_sub(corners[i], geometry->center),
                                            gft_vec3_make(0, 0, 0)); // no -0
        uint32_t *number = gft_map_put(&numbers, gft_hash_bytes(&point, sizeof point));
        if (!number) {
            return false;
        }
        if (!*number || gft_vec3_length_squared(gft_vec3_sub(points[*number - 1], point)) != 0) {
            points[count++] = point;
            *number = count;
        }
        triangles[i / 3].corners[i % 3] = *number - 1;
    }
    gft_vec3 *kept = gft_new(geometry->arena, gft_vec3, count);
    geometry->points = kept ? memcpy(kept, points, count * sizeof *kept) : NULL;
    return kept != NULL;
}

static uint64_t edge_key(const mesh_triangle *t, uint32_t edge) {
    const uint64_t from = t->corners[edge], to = t->corners[(edge + 1) % 3];
    return from < to ? from << 32 | to : to << 32 | from;
}

// A triangle that is there twice, as the back of a two-sided face is, counts once.
static bool count_use(edge_map *edges, const mesh_triangle *t, uint32_t edge) {
    edge_use *use = gft_map_put(edges, edge_key(t, edge));
    const uint32_t opposite = t->corners[(edge + 2) % 3];
    if (use && !(use->count > 0 && use->opposite[0] == opposite) &&
        !(use->count > 1 && use->opposite[1] == opposite)) {
        use->opposite[use->count > 0] = opposite;
        use->count++;
    }
    return use != NULL;
}

static bool link_neighbours(mesh_triangle *triangles, uint32_t count, gft_allocator scratch) {
    edge_map edges = {.allocator = scratch};
    for (uint32_t i = 0; i < 3 * count; i++) {
        if (!count_use(&edges, &triangles[i / 3], i % 3)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < 3 * count; i++) {
        mesh_triangle *t = &triangles[i / 3];
        const edge_use *use = gft_map_get(&edges, edge_key(t, i % 3));
        t->beyond[i % 3] = use && use->count == 2
                               ? use->opposite[use->opposite[0] == t->corners[(i + 2) % 3]]
                               : NO_CORNER;
    }
    return true;
}

static bool index_triangles(gft_geometry *geometry, gft_allocator scratch) {
    gft_space_item *items = gft_new(scratch, gft_space_item, geometry->triangle_count);
    geometry->bounds = gft_box_empty();
    for (uint32_t i = 0; items && i < geometry->triangle_count; i++) {
        items[i] = (gft_space_item){gft_box_empty(), 1, i};
        for (uint32_t k = 0; k < 3; k++) {
            items[i].box =
                gft_box_grow(items[i].box, geometry->points[geometry->triangles[i].corners[k]]);
        }
        geometry->bounds = gft_box_union(geometry->bounds, items[i].box);
    }
    geometry->space = gft_spatial->create();
    return items && gft_spatial->add(geometry->space, items, geometry->triangle_count, NULL);
}

bool mesh_build(gft_geometry *geometry, const gft_vec3 *corners, mesh_triangle *triangles,
                uint32_t count, uint32_t solid_count, gft_allocator scratch) {
    gft_box bounds = gft_box_empty();
    for (uint32_t i = 0; i < 3 * count; i++) {
        bounds = gft_box_grow(bounds, corners[i]);
    }
    geometry->center = gft_box_center(bounds);
    geometry->triangles = triangles;
    geometry->triangle_count = count;
    const bool linked =
        weld(geometry, corners, triangles, scratch) && link_neighbours(triangles, count, scratch);
    geometry->triangle_count = solid_count;
    return linked && index_triangles(geometry, scratch);
}
