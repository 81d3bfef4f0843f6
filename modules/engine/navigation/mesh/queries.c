// Answers queries from the mesh in use, with the calling worker's searcher.
#include "queries.h"

#define MAX_REACH 256.0f
// How far a goal that is not near the mesh is looked for, in an agent's heights.
#define FAR_GOAL_HEIGHTS 8

static bool create_searchers(GFT_UNUSED void *context) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < gft_jobs->workers(); i++) {
        navigation->threads.items[i].searcher = detour_create_searcher();
        ok = navigation->threads.items[i].searcher != NULL;
    }
    return ok;
}

bool queries_prepare(void) {
    if (navigation->searchers) {
        return true;
    }
    arena *memory = arena_create();
    if (!memory || !arena_run(memory, create_searchers, NULL)) {
        arena_destroy(memory);
        return false;
    }
    navigation->searchers = memory;
    return true;
}

static searcher *own_searcher(void) {
    const uint32_t worker = gft_jobs->worker();
    GFT_ASSERT(worker != GFT_NO_WORKER);
    searcher *search = navigation->threads.items[worker].searcher;
    detour_bind(search, navigation->current->mesh);
    return search;
}

// How far from the mesh's edge the wall or the drop beside it may be.
static float edge_gap(void) {
    const grid *layout = &navigation->current->layout;
    return (float)(layout->radius + 3) * layout->cell_size;
}

static float agent_height(void) {
    return navigation->current->input.navmesh.height;
}

mesh_place queries_locate(gft_vec3 point) {
    if (!navigation->current || !point_is_sound(point)) {
        return (mesh_place){0};
    }
    const float reach = 2 * edge_gap();
    return detour_nearest(own_searcher(), point, (gft_vec3){reach, agent_height(), reach});
}

gft_route queries_route(mesh_place from, gft_vec3 goal, float leeway, bool is_solid,
                        gft_vec3 *points, uint32_t capacity) {
    if (!from.polygon || !capacity || !point_is_sound(goal)) {
        return (gft_route){0};
    }
    mesh_place to = queries_locate(goal);
    if (!to.polygon) {
        const float reach = gft_min(leeway + FAR_GOAL_HEIGHTS * agent_height(), MAX_REACH);
        to = detour_nearest(own_searcher(), goal, (gft_vec3){reach, reach, reach});
    }
    gft_route route = detour_path(own_searcher(), from, to.polygon ? to : from, points, capacity);
    if (route.result == GFT_ROUTE_COMPLETE || (route.result == GFT_ROUTE_BLOCKED && is_solid)) {
        const gft_vec3 end = points[route.count - 1];
        const bool is_near = level_distance(end, goal) <= leeway + edge_gap() &&
                             gft_abs(end.y - goal.y) <= agent_height();
        route.result = is_near ? GFT_ROUTE_COMPLETE : GFT_ROUTE_BLOCKED;
    }
    for (uint32_t i = 1; i < route.count; i++) {
        route.length += gft_vec3_length(gft_vec3_sub(points[i], points[i - 1]));
    }
    return route;
}

// Detour looks from above, so the walk may end on another floor than the point is on.
bool queries_walk(mesh_place from, gft_vec3 to, gft_vec3 *stop) {
    return detour_walk(own_searcher(), from, to, stop) &&
           gft_abs(stop->y - to.y) < agent_height() * 0.75f;
}

bool navigation_ready(void) {
    return navigation->current != NULL;
}

gft_route navigation_path(gft_vec3 from, gft_vec3 to, gft_vec3 *points, uint32_t capacity) {
    return queries_route(queries_locate(from), to, 0, false, points, capacity);
}

bool navigation_nearest(gft_vec3 point, float reach, gft_vec3 *found) {
    if (!navigation->current || !point_is_sound(point) || !(reach >= 0)) {
        return false;
    }
    reach = gft_min(reach, MAX_REACH);
    const mesh_place place = detour_nearest(own_searcher(), point, (gft_vec3){reach, reach, reach});
    if (!place.polygon || gft_vec3_length(gft_vec3_sub(place.point, point)) > reach) {
        return false;
    }
    *found = place.point;
    return true;
}

bool navigation_clear(gft_vec3 from, gft_vec3 to, gft_vec3 *stop) {
    const mesh_place start = queries_locate(from);
    gft_vec3 end = from;
    const bool is_clear = start.polygon && point_is_sound(to) && queries_walk(start, to, &end);
    if (stop) {
        *stop = end;
    }
    return is_clear;
}

void navigation_edges(gft_edge_fn visit, void *context) {
    const level *l = navigation->current;
    for (uint32_t i = 0; l && i < l->tiles.count; i++) {
        detour_edges(l->mesh, (int)(i % l->layout.columns), (int)(i / l->layout.columns), visit,
                     context);
    }
}
