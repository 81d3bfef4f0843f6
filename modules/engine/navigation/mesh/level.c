// Sorts a level's triangles into tiles, bakes those, and bakes again the ones that obstacles
// change.
#include "level.h"

#include <graft/hash.h>

// The most times that triangles may lie in tiles, over the whole level.
enum { MAX_CHOSEN = 1 << 26 };

// A tile that has been baked, and is not yet in the mesh.
typedef struct fresh_tile {
    uint32_t index;
    uint64_t carving;
    uint8_t *data;
    int size;
    int polygons;
    bool ok;
} fresh_tile;

typedef struct carving_work {
    const level *l;
    GFT_ARRAY(fresh_tile) tiles;
} carving_work;

uint64_t level_hash_of(const level_input *input) {
    const size_t size = input->triangles.count * sizeof(navigation_triangle);
    return gft_hash_add(gft_hash_bytes(&input->navmesh, sizeof input->navmesh),
                        size ? gft_hash_bytes(input->triangles.items, size) : 0) |
           1;
}

level *level_create(level_input *input, gft_error *error) {
    grid layout = {0};
    const bool fits = grid_lay_out(&layout, input, error);
    level *l = fits ? gft_new(navigation->heap, level, 1) : NULL;
    if (!l) {
        gft_array_free(&input->triangles);
        (void)(fits && gft_fail(error, "out of memory"));
        return NULL;
    }
    l->input = *input;
    l->hash = level_hash_of(input);
    l->layout = layout;
    l->tiles.allocator = l->chosen.allocator = navigation->heap;
    l->carved.allocator = l->chunks.chunks.allocator = navigation->heap;
    return l;
}

static void clear_mesh(level *l) {
    for (uint32_t i = 0; i < l->tiles.count; i++) {
        gft_free(navigation->heap, l->tiles.items[i].data, (size_t)l->tiles.items[i].size);
    }
    gft_array_free(&l->tiles);
    gft_array_free(&l->chosen);
    arena_destroy(l->memory);
    l->memory = NULL;
    l->mesh = NULL;
    l->baked_tiles = 0;
}

void level_destroy(level *l) {
    if (l) {
        clear_mesh(l);
        gft_array_free(&l->carved);
        gft_array_free(&l->chunks.chunks);
        gft_array_free(&l->input.triangles);
        gft_delete(navigation->heap, l, 1);
    }
}

static tile_range tiles_of_triangle(const level *l, uint32_t index) {
    const gft_vec3 *corners = l->input.triangles.items[index].corners;
    const gft_box box = {corners[0], corners[0]};
    return grid_tiles_near(&l->layout, gft_box_grow(gft_box_grow(box, corners[1]), corners[2]));
}

// Counts each tile's triangles, and lists them too if there is room in `chosen`.
static void distribute(level *l) {
    for (uint32_t i = 0; i < l->input.triangles.count; i++) {
        const tile_range range = tiles_of_triangle(l, i);
        for (uint32_t row = range.row; row < range.row_end; row++) {
            for (uint32_t column = range.column; column < range.column_end; column++) {
                level_tile *tile = &l->tiles.items[row * l->layout.columns + column];
                if (l->chosen.count) {
                    l->chosen.items[tile->first + tile->count] = i;
                }
                tile->count++;
            }
        }
    }
}

static bool sort_into_tiles(level *l, gft_error *error) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < l->input.triangles.count; i++) {
        const tile_range range = tiles_of_triangle(l, i);
        total += (uint64_t)(range.row_end - range.row) * (range.column_end - range.column);
    }
    if (total > MAX_CHOSEN) {
        return gft_fail(error,
                        "the triangles lie in tiles more than %d times in all; use simpler "
                        "colliders, or a larger \"cell_size\"",
                        MAX_CHOSEN);
    }
    if (!gft_array_resize(&l->tiles, (size_t)l->layout.columns * l->layout.rows)) {
        return gft_fail(error, "out of memory");
    }
    distribute(l);
    for (uint32_t i = 0, first = 0; i < l->tiles.count; i++) {
        l->tiles.items[i].first = first;
        first += l->tiles.items[i].count;
        l->tiles.items[i].count = 0;
    }
    if (!gft_array_resize(&l->chosen, total)) {
        return gft_fail(error, "out of memory");
    }
    distribute(l);
    return true;
}

static tile_range tiles_of_obstacle(const level *l, const gft_footprint *box) {
    const float x = gft_abs(box->axis.x), z = gft_abs(box->axis.y);
    const gft_vec3 half = {x * box->half.x + z * box->half.z, 0, z * box->half.x + x * box->half.z};
    return grid_tiles_near(
        &l->layout, (gft_box){gft_vec3_sub(box->center, half), gft_vec3_add(box->center, half)});
}

// A sum, so that the obstacles' order does not count.
static uint64_t carving_of_tile(const level *l, uint32_t index) {
    const uint32_t column = index % l->layout.columns, row = index / l->layout.columns;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < l->carved.count; i++) {
        const tile_range range = tiles_of_obstacle(l, &l->carved.items[i]);
        if (column >= range.column && column < range.column_end && row >= range.row &&
            row < range.row_end) {
            hash += gft_hash_bytes(&l->carved.items[i], sizeof(gft_footprint));
        }
    }
    return hash;
}

static void bake_tile(const level *l, fresh_tile *fresh) {
    const level_tile *tile = &l->tiles.items[fresh->index];
    fresh->ok = !tile->count;
    arena *scratch = tile->count ? arena_create() : NULL;
    if (!scratch) {
        return;
    }
    tile_bake bake = {.layout = &l->layout,
                      .column = (int)(fresh->index % l->layout.columns),
                      .row = (int)(fresh->index / l->layout.columns),
                      .triangles = l->input.triangles.items,
                      .chosen = l->chosen.items + tile->first,
                      .chosen_count = tile->count,
                      .carved = l->carved.items,
                      .carved_count = l->carved.count};
    fresh->ok = arena_run(scratch, recast_bake_tile, &bake);
    if (fresh->ok && bake.data) {
        fresh->data = gft_new(navigation->heap, uint8_t, (size_t)bake.size);
        fresh->ok = fresh->data && memcpy(fresh->data, bake.data, (size_t)bake.size);
        fresh->size = bake.size;
        fresh->polygons = bake.polygons;
    }
    arena_destroy(scratch);
}

// It takes over the fresh tile's data. If it fails, the old tile stays.
static bool install_tile(level *l, const fresh_tile *fresh, gft_error *error) {
    const uint32_t column = fresh->index % l->layout.columns,
                   row = fresh->index / l->layout.columns;
    const int most = grid_max_polygons(&l->layout);
    if (!fresh->ok || fresh->polygons > most) {
        const float side = l->layout.cell_size * TILE_CELLS;
        const float x = l->layout.origin.x + ((float)column + 0.5f) * side;
        const float z = l->layout.origin.z + ((float)row + 0.5f) * side;
        gft_free(navigation->heap, fresh->data, (size_t)fresh->size);
        return fresh->ok ? gft_fail(error,
                                    "the tile round X %g, Z %g has %d polygons, and the most is "
                                    "%d; simplify the colliders there",
                                    (double)x, (double)z, fresh->polygons, most)
                         : gft_fail(error, "out of memory for the tile round X %g, Z %g", (double)x,
                                    (double)z);
    }
    level_tile *tile = &l->tiles.items[fresh->index];
    const bool ok = detour_set_tile(l->mesh, (int)column, (int)row, fresh->data, fresh->size);
    gft_free(navigation->heap, tile->data, (size_t)tile->size);
    *tile = (level_tile){tile->first, tile->count, fresh->carving,
                         fresh->data, fresh->size, fresh->polygons};
    return ok || gft_fail(error, "Detour has refused a tile");
}

static bool create_mesh(void *context) {
    level *l = context;
    l->mesh = detour_create_mesh(&l->layout, grid_max_polygons(&l->layout));
    return l->mesh != NULL;
}

static bool begin_bake(level *l, gft_error *error) {
    l->memory = arena_create();
    return ((l->memory && arena_run(l->memory, create_mesh, l)) ||
            gft_fail(error, "out of memory")) &&
           sort_into_tiles(l, error);
}

void level_bake(void *data) {
    level *l = data;
    bool ok = l->mesh || begin_bake(l, &l->failure);
    for (; ok && l->baked_tiles < l->tiles.count && !l->interrupted; l->baked_tiles++) {
        fresh_tile fresh = {.index = l->baked_tiles, .carving = carving_of_tile(l, l->baked_tiles)};
        bake_tile(l, &fresh);
        ok = install_tile(l, &fresh, &l->failure);
    }
    l->is_baked = ok && l->baked_tiles == l->tiles.count;
    if (!ok) {
        clear_mesh(l);
    }
}

static void bake_range(gft_range range, void *context) {
    const carving_work *work = context;
    for (uint32_t i = range.begin; i < range.end; i++) {
        bake_tile(work->l, &work->tiles.items[i]);
    }
}

// Lists the finished tiles that were baked with other obstacles than reach them now.
static bool find_outdated(const level *l, carving_work *work) {
    uint64_t *wanted = gft_new(navigation->heap, uint64_t, l->tiles.count);
    for (uint32_t i = 0; wanted && i < l->carved.count; i++) {
        const tile_range range = tiles_of_obstacle(l, &l->carved.items[i]);
        const uint64_t hash = gft_hash_bytes(&l->carved.items[i], sizeof(gft_footprint));
        for (uint32_t row = range.row; row < range.row_end; row++) {
            for (uint32_t column = range.column; column < range.column_end; column++) {
                wanted[row * l->layout.columns + column] += hash;
            }
        }
    }
    bool ok = wanted || !l->baked_tiles;
    for (uint32_t i = 0; wanted && ok && i < l->baked_tiles; i++) {
        ok = wanted[i] == l->tiles.items[i].carving ||
             gft_array_push(&work->tiles, (fresh_tile){.index = i, .carving = wanted[i]});
    }
    gft_delete(navigation->heap, wanted, l->tiles.count);
    return ok;
}

static bool replace_carved(level *l, const gft_footprint *carved, uint32_t count,
                           gft_error *error) {
    if (!gft_array_resize(&l->carved, count)) {
        return gft_fail(error, "out of memory");
    }
    for (uint32_t i = 0; i < count; i++) {
        l->carved.items[i] = carved[i];
    }
    carving_work work = {.l = l, .tiles.allocator = navigation->heap};
    bool ok = find_outdated(l, &work) || gft_fail(error, "out of memory");
    gft_jobs->parallel_for(work.tiles.count, 1, bake_range, &work);
    for (uint32_t i = 0; i < work.tiles.count; i++) {
        ok &= install_tile(l, &work.tiles.items[i], error);
    }
    gft_array_free(&work.tiles);
    return ok;
}

bool level_carve(level *l, const gft_footprint *carved, uint32_t count, gft_error *error) {
    const uint64_t now = gft_frame->time()->steps_run;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        hash += gft_hash_bytes(&carved[i], sizeof *carved);
    }
    if (hash == l->carving && (!l->retry_step || now < l->retry_step)) {
        return true;
    }
    l->carving = hash;
    l->retry_step = replace_carved(l, carved, count, error) ? 0 : now + GFT_STEPS_PER_SECOND;
    return !l->retry_step;
}

uint32_t level_polygons(const level *l) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < l->tiles.count; i++) {
        count += (uint32_t)l->tiles.items[i].polygons;
    }
    return count;
}
