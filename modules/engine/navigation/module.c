// The navigation module: a mesh that Recast bakes and Detour searches, and the agents that walk on
// it.
#include "walking/walking.h"

#include <graft/body.h>
#include <graft/capture.h>
#include <graft/draw.h>
#include <graft/journal.h>
#include <graft/memory.h>

static void init(void) {
    const gft_allocator heap = navigation->heap = gft_memory->heap();
    navigation->threads.allocator = navigation->carved.allocator = heap;
    navigation->movers.allocator = navigation->walkers.allocator = heap;
    if (!gft_array_resize(&navigation->threads, (size_t)gft_jobs->workers() + 1)) {
        gft_module_fail("out of memory");
    }
}

// After the collision module's refresh and before the game's step, which can thus overrule `move`.
static void begin_step(void) {
    schedule_follow_world();
    obstacles_step();
    obstacles_carve(navigation->current);
    agents_step();
}

static void draw_edge(gft_vec3 from, gft_vec3 to, bool is_border, GFT_UNUSED void *context) {
    gft_draw->debug_line(from, to, gft_color_hex(is_border ? 0x30e0ff : 0x206080));
}

static void draw_plan(gft_entity entity, const gft_agent *agent) {
    const gft_color color = gft_color_hex(agent->plan.reaches ? 0x60ff60 : 0xff5040);
    navigation_walker walker;
    if (walker_of(entity, &walker)) {
        for (uint32_t i = 0; i < agent->plan.count && i < GFT_AGENT_CORNERS; i++) {
            gft_draw->debug_line(i ? agent->plan.corners[i - 1] : walker.feet,
                                 agent->plan.corners[i], color);
        }
    }
}

static void draw(void) {
    if (!gft_draw || gft_frame->time()->unseen) {
        return;
    }
    navigation_edges(draw_edge, NULL);
    for (gft_block block = {0}; gft_ecs->next(navigation->agents, &block);) {
        for (uint32_t i = 0; i < block.count; i++) {
            draw_plan(block.entities[i], &gft_column(&block, gft_agent, 0)[i]);
        }
    }
}

static void attach(void) {
    recast_use_arenas(true);
    detour_use_arenas(true);
    navigation->statuses = gft_ecs->query(&(gft_term)GFT_TERM(WITH, gft_navmesh_status), 1);
    navigation->navmeshes = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_navmesh), 1);
    navigation->obstacles = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_obstacle), 1);
    navigation->characters = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_character), 1);
    navigation->agents = gft_ecs->query(
        (gft_term[]){GFT_TERM(READ, gft_agent), GFT_TERM(MAYBE_READ, gft_character)}, 2);
    gft_frame->bracket(GFT_PHASE_STEP, "steer", begin_step, NULL);
    if (settings->draw) {
        gft_frame->hook(GFT_PHASE_TRANSFORMS, "draw", draw);
    }
    schedule_attach();
    capture_attach();
}

// The job allocates through this build's code.
static void detach(void) {
    gft_jobs->wait(navigation->job);
    recast_use_arenas(false);
    detour_use_arenas(false);
}

static void shutdown(void) {
    levels_close();
    arena_destroy(navigation->searchers);
}

static const gft_navigation_api api = {navigation_bake,    navigation_ready, navigation_path,
                                       navigation_nearest, navigation_clear, navigation_edges};

GFT_MODULE(navigation, provides(navigation, api), uses(memory), uses(resource), uses(ecs),
           uses(scene), uses(shapes), uses(jobs), uses(frame), uses(events), uses(journal),
           uses(capture), optional(draw), state(navigation), settings(settings), init, attach,
           detach, shutdown, not_saved, components(gft_navmesh, gft_agent, gft_obstacle),
           posts(gft_navmesh_baked, gft_agent_changed));
