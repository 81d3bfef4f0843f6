// Finding the way: a mesh of where one can walk, baked from the static colliders, and agents that
// steer characters over it. Up is +Y.
//
//     "collider": {"shape": "capsule"}, "character": {}, "agent": {"target": "player"}
//     gft_get(guard, gft_agent)->destination = (gft_vec3){4, 0, -2};
#ifndef GRAFT_NAVIGATION_H
#define GRAFT_NAVIGATION_H

#include <graft/character.h>

// A component that says how the mesh is baked. A world has at most one, and needs none if it has an
// agent and the defaults will do. Changing it bakes the mesh again.
GFT_STRUCT(gft_navmesh,
    (float, radius, 0.5f) help("Of the widest agent: the mesh keeps this far from walls and drops")
        range(0, INFINITY),
    (float, height, 1.8f) help("Of the tallest agent") range(0, INFINITY),
    (float, step_height, 0.35f)
        help("The highest step that an agent walks up or down") range(0, INFINITY),
    (float, slope_limit, 45) help("The steepest ground, in degrees") range(0, 90),
    (float, cell_size, 0.125f)
        help("Of the grid that it is baked on; half the size takes four times as long")
        range(0, INFINITY),
    (uint32_t, mask, GFT_ALL_LAYERS) help("The layers of the colliders that it is baked from"),
    (gft_box, bounds) help("The part of the world that it covers; all zero is all of it"));

// The singleton in which the module keeps its account of the mesh, once it is in use. Only read it.
GFT_STRUCT(gft_navmesh_status,
    (bool, stale),      // the colliders are to be looked at again when this frame ends
    (bool, recheck),    // a model has loaded, which makes it stale if that has changed `models`
    (uint64_t, mesh),   // a hash of what the mesh in use was baked from; 0 if there is none
    (uint64_t, baking), // a hash of what is being baked; 0 if nothing is
    (uint64_t, source), // a hash of the gft_navmesh that was last used
    (uint64_t, models)); // a hash of the shapes of the hull and mesh colliders that were last used

// The event that a finished bake has been put to use. It is posted before the frame's fixed steps.
GFT_STRUCT(gft_navmesh_baked, (uint32_t, polygons));

// How an agent is getting on.
GFT_ENUM(gft_agent_status,
    GFT_AGENT_IDLE,    // it has no goal, and leaves its character's `move` alone
    GFT_AGENT_WAITING, // there is no mesh yet, or it is high in the air
    GFT_AGENT_MOVING,
    GFT_AGENT_ARRIVED,
    GFT_AGENT_UNREACHABLE, // no way leads there, and it goes as near as it can; or its target is gone
    GFT_AGENT_STUCK); // something that the mesh lacks has held it up for two seconds; it keeps
                           // trying

// Each coordinate of the `destination` of an agent that has none.
#define GFT_NO_DESTINATION 1e30f

// The most corners that an agent plans ahead.
enum { GFT_AGENT_CORNERS = 8 };

// The way that an agent is following, in world space.
GFT_STRUCT(gft_agent_plan,
    (fixed(gft_vec3, GFT_AGENT_CORNERS), corners), // the next one first
    (uint32_t, count),
    (bool, goes_on),      // it is planned further on the way
    (bool, reaches),      // it leads to the goal, as far as is known
    (gft_entity, target), // that it was planned for
    (gft_vec3, goal),     // that it was planned for
    (uint64_t, mesh),     // a hash of the mesh, with its obstacles, that it was planned on; 0 if none
    (float, least_left),  // the shortest that the rest of the way has been
    (uint32_t, stalled)); // the steps since that last shrank

// A component that steers its entity's gft_character to a goal, round walls, obstacles and other
// characters. It writes the character's `move` when each fixed step begins.
GFT_STRUCT(gft_agent,
    (gft_entity, target) help("An entity to go to and to follow; if null, `destination` counts"),
    (gft_vec3, destination, {GFT_NO_DESTINATION, GFT_NO_DESTINATION, GFT_NO_DESTINATION})
        help("The point to go to, in the world"),
    (float, speed, 3.5f) help("In metres a second") range(0, INFINITY),
    (float, stop_distance, 0.1f)
        help("From the destination, or between it and a solid target") range(0, INFINITY),
    (float, turn_speed, 720)
        help("Degrees a second at which it turns to face ahead; 0 is never") range(0, INFINITY),
    // Each step writes the rest.
    (gft_agent_status, status) help("How it is getting on"),
    (gft_agent_plan, plan) help("The way that it is following"));

// The event that an agent's status has changed. An earlier listener may have destroyed the entity.
GFT_STRUCT(gft_agent_changed, (gft_entity, entity), (gft_agent_status, status));

// An upright box round an obstacle's colliders, in world space.
GFT_STRUCT(gft_footprint,
    (gft_vec3, center),
    (gft_vec3, half), // of its size: along `axis`, upwards, and across
    (gft_vec2, axis)); // the X and Z of a level direction of length 1; zero until it is first placed

// A component that keeps agents away from its entity's collider and its descendants', which may be
// triggers. They are not baked. While they move, agents steer round them, and at rest they are
// carved out of the mesh, so that paths lead round them.
GFT_STRUCT(gft_obstacle,
    (bool, carve, true) help("If not, it is only ever steered round"),
    // Each step writes the rest.
    (gft_footprint, footprint) help("Where it last came to be"),
    (gft_vec3, center) help("Where it is"),
    (uint32_t, settling) help("The steps for which it has yet to rest before it is carved"));

// What a search for a path has found.
typedef enum gft_route_result {
    GFT_ROUTE_NONE,     // there is no mesh, or the start is not near it
    GFT_ROUTE_COMPLETE, // the points lead to the goal, or to the mesh's edge just beside it
    GFT_ROUTE_BLOCKED,  // no way leads there, and the points lead as near as they can
    GFT_ROUTE_CUT,      // the points are only the first part: search again from the last of them
} gft_route_result;

// The outcome of gft_navigation->path.
typedef struct gft_route {
    gft_route_result result;
    uint32_t count; // of the points that were written
    float length;   // of the line through them
    GFT_SPARE(1);
} gft_route;

// Receives an edge of the mesh. `is_border` says that the mesh ends there.
typedef void (*gft_edge_fn)(gft_vec3 from, gft_vec3 to, bool is_border, void *context);

// Queries of the mesh. Points are on the ground, in world space; one that is not finite finds
// nothing. Equal worlds give equal answers.
GFT_INTERFACE(navigation, 1,
    // Has the mesh baked again in the background if the static colliders have changed. The old one
    // serves until then. Main thread, outside systems, observers and `defer`.
    (void, bake, (void)),
    // Whether there is a mesh. Main thread, systems and frame jobs.
    (bool, ready, (void)),
    // Finds a short path, and writes up to `capacity` of its points: the start, each corner and the
    // end. Main thread, systems and frame jobs.
    (gft_route, path, (gft_vec3 from, gft_vec3 to, gft_vec3 *points, uint32_t capacity)),
    // Writes the point of the mesh that is nearest to `point`, within `reach`, of which at most 256
    // metres count. False if there is none. Main thread, systems and frame jobs.
    (bool, nearest, (gft_vec3 point, float reach, gft_vec3 *found)),
    // Whether one can walk straight from one point to the other. `stop`, which may be NULL, gets
    // where such a walk ends. Main thread, systems and frame jobs.
    (bool, clear, (gft_vec3 from, gft_vec3 to, gft_vec3 *stop)),
    // Calls `visit` for each edge of the mesh's polygons. Main thread, systems and frame jobs.
    (void, edges, (gft_edge_fn visit, void *context)));

#endif
