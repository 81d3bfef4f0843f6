// Makes a map's borders into mesh colliders, one for each region, so that a change of a tile
// replaces little. A border passes from one collider to the next only at a sharp corner, where a
// seam does no harm.
#include "borders.h"

#include <graft/sort.h>

enum { MOST_EDGES = 1 << 21, REGION_CELLS = 32 };

// The edges in the order of their regions.
typedef struct region_plan {
    border_list edges;
    GFT_ARRAY(uint32_t) chains; // for each edge, an earlier one of its chain, or itself
    GFT_ARRAY(gft_sort_item) room;
    const gft_sort_item *order;
} region_plan;

static uint32_t first_of_chain(uint32_t *chains, uint32_t edge) {
    while (chains[edge] != edge) {
        edge = chains[edge] = chains[chains[edge]];
    }
    return edge;
}

static uint64_t key_of_end(border_point at, border_kind kind) {
    return gft_hash_add(gft_hash_add(gft_hash_mix((uint64_t)at.x), (uint64_t)at.y), kind);
}

static bool is_gentle_turn(border_edge a, border_edge b) {
    return (a.to.x - a.from.x) * (b.to.x - b.from.x) + (a.to.y - a.from.y) * (b.to.y - b.from.y) >
           0;
}

static bool link_chains(region_plan *plan) {
    const border_edge *edges = plan->edges.items;
    GFT_MAP(uint32_t) by_start = {0};
    bool linked = gft_array_resize(&plan->chains, plan->edges.count);
    for (uint32_t i = 0; linked && i < plan->edges.count; i++) {
        uint32_t *edge = gft_map_put(&by_start, key_of_end(edges[i].from, edges[i].kind));
        linked = edge != NULL;
        if (edge) {
            *edge = plan->chains.items[i] = i;
        }
    }
    for (uint32_t i = 0; linked && i < plan->edges.count; i++) {
        const uint32_t *next = gft_map_get(&by_start, key_of_end(edges[i].to, edges[i].kind));
        if (next && is_gentle_turn(edges[i], edges[*next])) {
            const uint32_t a = first_of_chain(plan->chains.items, i),
                           b = first_of_chain(plan->chains.items, *next);
            plan->chains.items[a > b ? a : b] = a > b ? b : a;
        }
    }
    gft_map_free(&by_start);
    return linked;
}

// Its lowest bit says whether the region is of platforms.
static uint64_t region_of(const gft_tile_grid *grid, border_edge edge) {
    const int64_t side = (int64_t)gft_max(grid->size.x, grid->size.y) * REGION_CELLS * BORDER_UNITS;
    const int64_t half_way = side << 29;
    return (uint64_t)((edge.from.y + half_way) / side) << 32 |
           (uint64_t)((edge.from.x + half_way) / side) << 1 | (edge.kind == BORDER_ONE_WAY);
}

static bool make_plan(const tilemap_view *view, region_plan *plan) {
    if (!border_collect(view, MOST_EDGES, &plan->edges) || !border_merge(&plan->edges) ||
        !link_chains(plan) || !gft_array_resize(&plan->room, 2 * (size_t)plan->edges.count + 1)) {
        return false;
    }
    for (uint32_t i = 0; i < plan->edges.count; i++) {
        const border_edge first = plan->edges.items[first_of_chain(plan->chains.items, i)];
        plan->room.items[i] = (gft_sort_item){region_of(&view->map->grid, first), i};
    }
    plan->order =
        gft_sort(plan->room.items, plan->room.items + plan->edges.count, plan->edges.count);
    return true;
}

static gft_vec2 in_pixels(border_point point) {
    return (gft_vec2){(float)point.x / BORDER_UNITS, (float)point.y / BORDER_UNITS};
}

// The nearest from the entity upwards, as colliders take theirs.
static gft_surface surface_of(gft_entity entity) {
    for (; !gft_is_null(entity); entity = gft_scene->parent(entity)) {
        if (gft_read(entity, gft_surface)) {
            return *gft_read(entity, gft_surface);
        }
    }
    return gft_defaults(gft_surface);
}

// Only what differs is written, so that the collision module leaves the rest alone.
static bool fill_region(gft_entity map, tilemap_region *region,
                        const gft_collider_outline *outline) {
    const bool is_platform = region->key & 1;
    if (!gft_ecs->alive(region->entity)) {
        region->entity = gft_scene->spawn(is_platform ? "platforms" : "ground");
        if (gft_is_null(region->entity) || !gft_scene->set_parent(region->entity, map, NULL)) {
            return false;
        }
    }
    const gft_collider collider = {.shape = GFT_SHAPE_MESH,
                                   .size = {1, 1, 1},
                                   .layers = gft_read(map, gft_tilemap)->collision_layers};
    gft_surface surface = surface_of(map);
    surface.one_way = (gft_vec3){0, -1, 0};
    const gft_batch_column wanted[] = {{gft_type_of(gft_collider_outline), outline},
                                       {gft_type_of(gft_collider), &collider},
                                       {gft_type_of(gft_surface), &surface}};
    bool filled = true;
    for (size_t i = 0; filled && i < GFT_COUNT(wanted) - !is_platform; i++) {
        const void *present = gft_ecs->read(region->entity, wanted[i].type);
        filled = (present && gft_types->equal(wanted[i].type, present, wanted[i].values)) ||
                 gft_ecs->set(region->entity, wanted[i].type, wanted[i].values);
    }
    return filled;
}

static void destroy_region(tilemap_region region) {
    if (gft_ecs->alive(region.entity)) {
        gft_scene->destroy(region.entity);
    }
}

// Goes through the former regions and the plan together.
static bool follow_plan(gft_entity entity, const region_plan *plan) {
    tilemap_parts *parts = gft_get(entity, tilemap_parts);
    tilemap_parts before = *parts, after = {0};
    parts->regions = after.regions;
    gft_collider_outline outline = gft_defaults(gft_collider_outline);
    const uint32_t count = plan->order ? plan->edges.count : 0;
    uint32_t old = 0;
    bool followed = true;
    for (uint32_t at = 0; followed && at < count;) {
        tilemap_region region = {.key = plan->order[at].key};
        for (outline.edges.count = 0; followed && at < count && plan->order[at].key == region.key;
             at++) {
            const border_edge edge = plan->edges.items[plan->order[at].value];
            followed = gft_array_push(&outline.edges,
                                      (gft_edge){in_pixels(edge.from), in_pixels(edge.to)});
        }
        while (old < before.regions.count && before.regions.items[old].key < region.key) {
            destroy_region(before.regions.items[old++]);
        }
        if (old < before.regions.count && before.regions.items[old].key == region.key) {
            region = before.regions.items[old++];
        }
        followed = followed && fill_region(entity, &region, &outline) &&
                   gft_array_push(&after.regions, region);
        if (!followed) {
            destroy_region(region);
        }
    }
    while (old < before.regions.count) {
        destroy_region(before.regions.items[old++]);
    }
    parts = gft_get(entity, tilemap_parts);
    if (parts) {
        parts->regions = after.regions;
    } else {
        gft_array_free(&after.regions);
    }
    gft_array_free(&before.regions);
    gft_array_free(&outline.edges);
    return followed;
}

// A hash of all that the colliders depend on.
static uint64_t source_of(gft_entity entity, const tilemap_view *view) {
    const gft_surface surface = surface_of(entity);
    const uint64_t hash =
        gft_hash_add(view->map->fingerprint, view->changes ? view->changes->revision : 0);
    return gft_hash_add(gft_hash_add(hash, view->component->collision_layers),
                        gft_hash_bytes(&surface, sizeof surface));
}

bool tilemap_update_colliders(gft_entity entity) {
    const tilemap_view view = tilemap_view_of(entity);
    const bool has_colliders = gft_collision && view.map && view.component->collision_layers;
    const uint64_t source = has_colliders ? source_of(entity, &view) : 1;
    const tilemap_parts *parts = gft_read(entity, tilemap_parts);
    if (!parts || parts->source == source) {
        return false;
    }
    gft_get(entity, tilemap_parts)->source = source;
    const char *path =
        has_colliders ? gft_resource->info(gft_handle_of(view.component->map)).path : "";
    region_plan plan = {0};
    const bool planned = !has_colliders || make_plan(&view, &plan);
    if (!planned && plan.edges.count >= MOST_EDGES) {
        gft_log_error("the colliders of %s are not made: its tiles' shapes have over %d edges; use "
                      "plain rectangles, or split the map",
                      path, MOST_EDGES);
    } else if (!planned || !follow_plan(entity, &plan)) {
        gft_log_error("the colliders of %s are not made: out of memory", path);
    }
    gft_array_free(&plan.edges);
    gft_array_free(&plan.chains);
    gft_array_free(&plan.room);
    return true;
}
