// Makes a map's borders into mesh colliders, one for each region, so that a change of a tile has
// only the regions around it made again. Each knows how its edges go on in its neighbours, so there
// is no seam between them.
#include "borders.h"

#include <graft/sort.h>

enum { MOST_EDGES = 1 << 21, MOST_STALE_REGIONS = 64 };

// The length of a ghost edge in pixels, which is only there for its direction.
static const float ghost_length = 16;

// An edge of one collider, or a ghost of it.
typedef struct planned_edge {
    gft_edge edge;
    bool is_ghost;
} planned_edge;

// The colliders of one region, or of all.
typedef struct collider_plan {
    const uint64_t *only; // that region, or NULL
    GFT_ARRAY(planned_edge) edges;
    GFT_ARRAY(gft_sort_item) items; // the key of each edge's collider
    const gft_sort_item *order;     // those items by their keys
} collider_plan;

// A collider's key is its region's, plus one if it is of platforms.
static uint64_t collider_of(const border_edge *edge) {
    return edge->region | (edge->kind == BORDER_ONE_WAY);
}

static bool covers(const collider_plan *plan, uint64_t collider) {
    return !plan->only || *plan->only == (collider & ~(uint64_t)1);
}

static gft_vec2 in_pixels(border_point point) {
    return (gft_vec2){(float)point.x / BORDER_UNITS, (float)point.y / BORDER_UNITS};
}

static bool add_edge(collider_plan *plan, uint64_t collider, planned_edge edge) {
    return !covers(plan, collider) ||
           (gft_array_push(&plan->items, (gft_sort_item){collider, plan->edges.count}) &&
            gft_array_push(&plan->edges, edge));
}

static bool add_ghost(collider_plan *plan, uint64_t collider, border_point from,
                      border_point towards) {
    const gft_vec2 way = in_pixels((border_point){towards.x - from.x, towards.y - from.y});
    const float length = gft_vec2_length(way);
    const gft_vec2 end = gft_vec2_add(
        in_pixels(from), gft_vec2_scale((gft_vec2){way.x / length, way.y / length}, ghost_length));
    return add_edge(plan, collider, (planned_edge){{in_pixels(from), end}, true});
}

static uint64_t key_of_end(border_point at, border_kind kind) {
    return gft_hash_add(gft_hash_add(gft_hash_mix((uint64_t)at.x), (uint64_t)at.y),
                        kind == BORDER_ONE_WAY);
}

static bool plan_edges(collider_plan *plan, const border_list *borders) {
    GFT_MAP(const border_edge *) by_start = {0};
    bool planned = true;
    for (uint32_t i = 0; planned && i < borders->count; i++) {
        const border_edge *edge = &borders->items[i];
        const border_edge **place = gft_map_put(&by_start, key_of_end(edge->from, edge->kind));
        planned =
            place && add_edge(plan, collider_of(edge),
                              (planned_edge){{in_pixels(edge->from), in_pixels(edge->to)}, false});
        if (place) {
            *place = edge;
        }
    }
    for (uint32_t i = 0; planned && i < borders->count; i++) {
        const border_edge *edge = &borders->items[i];
        const border_edge *const *next = gft_map_get(&by_start, key_of_end(edge->to, edge->kind));
        if (next && (*next)->region != edge->region) {
            planned = add_ghost(plan, collider_of(edge), edge->to, (*next)->to) &&
                      add_ghost(plan, collider_of(*next), edge->to, edge->from);
        }
    }
    gft_map_free(&by_start);
    return planned;
}

// The farthest that a tile's edges lie from the centre of its cell.
static float reach_of(const gft_tilemap_data *map) {
    return gft_max(map->grid.size.x, map->grid.size.y) + map->shape_overhang;
}

static gft_rect padded(gft_rect area, float margin) {
    return (gft_rect){area.x - margin, area.y - margin, area.width + 2 * margin,
                      area.height + 2 * margin};
}

// An edge of a region may reach out of it, and meet there one that reaches farther.
static bool make_plan(const tilemap_view *view, collider_plan *plan, gft_error *error) {
    const gft_tile_grid *grid = &view->map->grid;
    const gft_rect area =
        padded(border_region_area(grid, plan->only ? *plan->only : 0), 3 * reach_of(view->map));
    border_list borders = {0};
    const bool collected = border_collect(view, plan->only ? &area : NULL, MOST_EDGES, &borders);
    if (!collected && borders.count >= MOST_EDGES) {
        gft_fail(error,
                 "its tiles' shapes have over %d edges; use plain rectangles, or split the map",
                 MOST_EDGES);
    }
    const bool planned = collected && border_merge(grid, &borders) && plan_edges(plan, &borders) &&
                         gft_array_reserve(&plan->items, 2 * (size_t)plan->edges.count + 1);
    gft_array_free(&borders);
    plan->order = planned ? gft_sort(plan->items.items, plan->items.items + plan->edges.count,
                                     plan->edges.count)
                          : NULL;
    return planned;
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
static bool fill_collider(gft_entity map, uint32_t layers, tilemap_collider *made,
                          const gft_collider_outline *outline) {
    const bool is_platform = made->key & 1;
    if (!gft_ecs->alive(made->entity)) {
        made->entity = gft_scene->spawn(is_platform ? "platforms" : "ground");
        if (gft_is_null(made->entity) || !gft_scene->set_parent(made->entity, map, NULL)) {
            return false;
        }
    }
    const gft_collider collider = {.shape = GFT_SHAPE_MESH, .size = {1, 1, 1}, .layers = layers};
    gft_surface surface = surface_of(map);
    surface.one_way = (gft_vec3){0, -1, 0};
    const gft_batch_column wanted[] = {{gft_type_of(gft_collider_outline), outline},
                                       {gft_type_of(gft_collider), &collider},
                                       {gft_type_of(gft_surface), &surface}};
    bool filled = true;
    for (size_t i = 0; filled && i < GFT_COUNT(wanted) - !is_platform; i++) {
        const void *present = gft_ecs->read(made->entity, wanted[i].type);
        filled = (present && gft_types->equal(wanted[i].type, present, wanted[i].values)) ||
                 gft_ecs->set(made->entity, wanted[i].type, wanted[i].values);
    }
    return filled;
}

// Fills the outline with the edges from `*at` on that have this key, and moves past them.
static bool take_outline(const collider_plan *plan, uint64_t key, uint32_t *at,
                         gft_collider_outline *outline) {
    bool taken = true;
    outline->edges.count = outline->ghosts.count = 0;
    for (; *at < plan->edges.count && plan->order[*at].key == key; ++*at) {
        const planned_edge *planned = &plan->edges.items[plan->order[*at].value];
        taken = taken && (planned->is_ghost ? gft_array_push(&outline->ghosts, planned->edge)
                                            : gft_array_push(&outline->edges, planned->edge));
    }
    return taken;
}

// Goes through the former colliders and the plan together. Observers may do anything meanwhile, so
// the list is taken out of the component.
static bool follow_plan(gft_entity entity, uint32_t layers, const collider_plan *plan) {
    tilemap_parts *parts = gft_get(entity, tilemap_parts);
    tilemap_parts before = *parts, after = {0};
    if (!gft_array_reserve(&after.colliders, (size_t)before.colliders.count + 1)) {
        return false;
    }
    parts->colliders = (tilemap_parts){0}.colliders;
    gft_collider_outline outline = gft_defaults(gft_collider_outline);
    bool followed = true;
    for (uint32_t at = 0, old = 0; at < plan->edges.count || old < before.colliders.count;) {
        const bool has_old =
            old < before.colliders.count &&
            (at == plan->edges.count || before.colliders.items[old].key <= plan->order[at].key);
        tilemap_collider made = has_old ? before.colliders.items[old++]
                                        : (tilemap_collider){.key = plan->order[at].key};
        const bool taken = take_outline(plan, made.key, &at, &outline);
        const bool is_wanted = !covers(plan, made.key) || outline.edges.count;
        const bool stays =
            is_wanted && taken &&
            (!outline.edges.count || fill_collider(entity, layers, &made, &outline)) &&
            gft_array_push(&after.colliders, made);
        followed &= stays || (taken && !is_wanted);
        if (!stays && gft_ecs->alive(made.entity)) {
            gft_scene->destroy(made.entity);
        }
    }
    parts = gft_get(entity, tilemap_parts);
    if (parts) {
        parts->colliders = after.colliders;
    } else {
        gft_array_free(&after.colliders);
    }
    gft_array_free(&before.colliders);
    gft_array_free(&outline.edges);
    gft_array_free(&outline.ghosts);
    return followed;
}

static bool has_colliders(const tilemap_view *view) {
    return gft_collision && view->map && view->component && view->component->collision_layers;
}

// `only` is a region, or NULL for all.
static void make_colliders(gft_entity entity, const uint64_t *only) {
    const tilemap_view view = tilemap_view_of(entity);
    const uint32_t layers = view.component ? view.component->collision_layers : 0;
    collider_plan plan = {.only = only};
    gft_error error = {"out of memory"};
    if ((has_colliders(&view) && !make_plan(&view, &plan, &error)) ||
        !follow_plan(entity, layers, &plan)) {
        gft_log_error("the colliders of the map of %s are not made: %s",
                      gft_entity_title(entity).text, error.message);
    }
    gft_array_free(&plan.edges);
    gft_array_free(&plan.items);
}

// False if there are too many, or memory ran out.
static bool mark_region(tilemap_parts *parts, uint64_t region) {
    for (uint32_t i = 0; i < parts->stale_regions.count; i++) {
        if (parts->stale_regions.items[i] == region) {
            return true;
        }
    }
    return parts->stale_regions.count < MOST_STALE_REGIONS &&
           gft_array_push(&parts->stale_regions, region);
}

void tilemap_mark_cell(gft_entity entity, const gft_tilemap_data *map, const gft_tile_layer *layer,
                       gft_cell cell) {
    const gft_tile_grid *grid = &map->grid;
    const gft_vec2 corner = gft_vec2_add(gft_tile_grid_corner(grid, cell), layer->offset);
    const gft_rect area =
        padded((gft_rect){corner.x, corner.y, grid->size.x, grid->size.y}, 2 * reach_of(map));
    const gft_rect region = border_region_area(grid, 0);
    tilemap_parts *parts = gft_get(entity, tilemap_parts);
    bool marked =
        parts && area.width * area.height < MOST_STALE_REGIONS * region.width * region.height;
    for (int row = 0; marked && (float)(row - 1) * region.height < area.height; row++) {
        for (int column = 0; marked && (float)(column - 1) * region.width < area.width; column++) {
            const gft_vec2 way = {gft_min((float)column * region.width, area.width),
                                  gft_min((float)row * region.height, area.height)};
            marked = mark_region(
                parts, border_region_of(grid, border_point_at((gft_vec2){area.x, area.y}, way)));
        }
    }
    if (parts && !marked) {
        parts->source = 0;
    }
}

// A hash of all that the colliders depend on, but for the game's changes.
static uint64_t source_of(gft_entity entity, const tilemap_view *view) {
    const gft_surface surface = surface_of(entity);
    return gft_hash_add(gft_hash_add(view->map->fingerprint, view->component->collision_layers),
                        gft_hash_bytes(&surface, sizeof surface));
}

bool tilemap_update_colliders(gft_entity entity) {
    const tilemap_view view = tilemap_view_of(entity);
    const uint64_t source = has_colliders(&view) ? source_of(entity, &view) : 1;
    const tilemap_parts *seen = gft_read(entity, tilemap_parts);
    if (!seen || (seen->source == source && !seen->stale_regions.count)) {
        return false;
    }
    tilemap_parts *parts = gft_get(entity, tilemap_parts);
    if (parts->source != source) {
        parts->source = source;
        parts->stale_regions.count = 0;
        make_colliders(entity, NULL);
        return true;
    }
    for (; parts && parts->stale_regions.count; parts = gft_get(entity, tilemap_parts)) {
        const uint64_t region = gft_array_pop(&parts->stale_regions);
        make_colliders(entity, &region);
    }
    return true;
}
