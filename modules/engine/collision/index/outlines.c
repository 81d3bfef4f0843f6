// Makes the meshes and hulls of outlines, which colliders with equal ones share.
#include "../state.h"

// A long edge is cut into walls of at most so many depths, since slivers lose precision.
enum { LONGEST_WALL = 16, MOST_WALLS_PER_EDGE = 256 };
// So many unused outlines may wait to be freed, besides as many as are in use.
enum { SPARE_OUTLINES = 16 };

typedef struct wall_list {
    GFT_ARRAY(gft_vertex) vertices;
    GFT_ARRAY(uint32_t) indices;
} wall_list;

// On the canvas it faces up if it runs to the right. A body that is centred on it leaves that way.
static bool add_wall(wall_list *walls, gft_vec2 from, gft_vec2 to, float depth) {
    static const uint32_t corners[] = {0, 2, 1, 1, 2, 3};
    const uint32_t first = walls->vertices.count;
    bool added = true;
    for (uint32_t i = 0; added && i < 4; i++) {
        const gft_vec2 end = i & 2 ? to : from;
        const gft_vertex vertex = {.position = {end.x, end.y, i & 1 ? depth / 2 : -depth / 2}};
        added = gft_array_push(&walls->vertices, vertex);
    }
    for (size_t i = 0; added && i < GFT_COUNT(corners); i++) {
        added = gft_array_push(&walls->indices, first + corners[i]);
    }
    return added;
}

static bool add_edge(wall_list *walls, gft_edge edge, float depth) {
    const gft_vec2 along = gft_vec2_sub(edge.to, edge.from);
    const float wanted = ceilf(gft_vec2_length(along) / (LONGEST_WALL * depth));
    const uint32_t count = wanted > 1 ? (uint32_t)gft_min(wanted, MOST_WALLS_PER_EDGE) : 1;
    bool added = true;
    gft_vec2 from = edge.from;
    for (uint32_t i = 1; added && i <= count; i++) {
        const gft_vec2 part = gft_vec2_scale(along, (float)i / (float)count);
        const gft_vec2 to = i == count ? edge.to : gft_vec2_add(edge.from, part);
        added = add_wall(walls, from, to, depth);
        from = to;
    }
    return added;
}

static bool make_mesh(wall_list *walls, const gft_edge *edges, uint32_t count, float depth,
                      gft_mesh *mesh) {
    bool made = true;
    for (uint32_t i = 0; made && i < count; i++) {
        made = add_edge(walls, edges[i], gft_abs(depth));
    }
    *mesh = (gft_mesh){.vertices = walls->vertices.items,
                       .indices = walls->indices.items,
                       .vertex_count = walls->vertices.count,
                       .index_count = walls->indices.count};
    return made;
}

static gft_geometry *cook(const gft_collider_outline *outline, gft_shape shape, gft_error *error) {
    wall_list walls[2] = {0};
    gft_mesh meshes[2];
    const gft_model_part parts[] = {{.transform = gft_affine_identity()},
                                    {.mesh = 1, .transform = gft_affine_identity()}};
    const gft_model_data model = {.meshes = meshes,
                                  .parts = parts,
                                  .mesh_count = 2,
                                  .part_count = shape == GFT_SHAPE_MESH ? 2 : 1};
    const bool made = make_mesh(&walls[0], outline->edges.items, outline->edges.count,
                                outline->depth, &meshes[0]) &&
                      make_mesh(&walls[1], outline->ghosts.items, outline->ghosts.count,
                                outline->depth, &meshes[1]);
    gft_fail(error, "out of memory");
    gft_geometry *geometry = !made                     ? NULL
                             : shape == GFT_SHAPE_MESH ? geometry_cook_with_ghosts(&model, error)
                                                       : geometry_cook(&model, shape, error);
    for (size_t i = 0; i < GFT_COUNT(walls); i++) {
        gft_array_free(&walls[i].vertices);
        gft_array_free(&walls[i].indices);
    }
    return geometry;
}

static uint64_t hash_edges(const gft_edge *edges, uint32_t count) {
    return count ? gft_hash_bytes(edges, count * sizeof *edges) : 0;
}

uint64_t collision_outline_key(const gft_collider_outline *outline) {
    if (!outline) {
        return 0;
    }
    const uint64_t hash = gft_hash_add(gft_hash_bytes(&outline->depth, sizeof outline->depth),
                                       hash_edges(outline->edges.items, outline->edges.count));
    return gft_hash_add(hash, hash_edges(outline->ghosts.items, outline->ghosts.count)) | 1;
}

// The lowest bit of an outline's key is free for its shape.
static uint64_t key_with_shape(uint64_t key, gft_shape shape) {
    return key ^ (shape == GFT_SHAPE_MESH);
}

const collision_cooked *collision_cook_outline(const gft_collider_outline *outline,
                                               gft_shape shape) {
    collision_cooked *cooked = gft_map_put(&collision->index->outlines,
                                           key_with_shape(collision_outline_key(outline), shape));
    if (cooked && !cooked->geometry) {
        gft_error error;
        cooked->geometry = cook(outline, shape, &error);
        cooked->problem = gft_names->intern(cooked->geometry ? NULL : error.message);
    }
    return cooked;
}

// An outline's `version` is 1 while it is marked as in use.
void collision_trim_outlines(void) {
    collision_index *index = collision->index;
    if (index->outlines.count <= 2 * index->outlines_in_use + SPARE_OUTLINES) {
        return;
    }
    for (uint32_t slot = 0; slot < index->entries.count; slot++) {
        const collision_entry *entry = collision_entry_at(slot);
        for (uint64_t bit = 0; entry->outline && !gft_is_null(entry->entity) && bit < 2; bit++) {
            collision_cooked *cooked = gft_map_get(&index->outlines, entry->outline ^ bit);
            if (cooked) {
                cooked->version = 1;
            }
        }
    }
    for (uint32_t slot = 0; slot < index->outlines.capacity;) {
        if (gft_map_used(&index->outlines, slot) && !index->outlines.items[slot].version) {
            geometry_free(index->outlines.items[slot].geometry);
            gft_map_remove(&index->outlines, index->outlines.keys[slot]); // another may move here
        } else {
            slot++;
        }
    }
    for (uint32_t slot = 0; slot < index->outlines.capacity; slot++) {
        index->outlines.items[slot].version = 0;
    }
    index->outlines_in_use = index->outlines.count;
}

void collision_free_outlines(void) {
    const collision_index *index = collision->index;
    for (uint32_t slot = 0; slot < index->outlines.capacity; slot++) {
        if (gft_map_used(&index->outlines, slot)) {
            geometry_free(index->outlines.items[slot].geometry);
        }
    }
}
