// What the tests of navigation share: a set, a floor with things on it, and agents.
#ifndef TEST_MAZE_H
#define TEST_MAZE_H

#include "support/engine.h"

#include <graft/graft.h>

#define MAZE_MODULES \
    "'memory', 'resource', 'ecs', 'scene', 'spatial', 'model', 'collision', 'navigation'"
#define MAZE_SET \
    "{'modules': [" MAZE_MODULES "], 'content': ['.'], " \
    "'settings': {'scene': {'file': 'maze.scene.json'}}}"

// Entities for a scene file. Each begins with a comma.
#define BLOCK(name, position, size, more) \
    ", {'name': '" name "', 'transform': {'position': [" position "]}, " \
    "'collider': {'size': [" size "]}" more "}"
#define PERSON(name, position, more) \
    ", {'name': '" name "', 'transform': {'position': [" position "]}, 'character': {}, " \
    "'collider': {'shape': 'capsule', 'radius': 0.4, 'size': [1, 1.8, 1]}" more "}"
#define AGENT(name, position, fields) PERSON(name, position, ", 'agent': {" fields "}")
#define NAVMESH(fields) ", {'name': 'mesh', 'navmesh': {" fields "}}"

// It divides the floor at X 0, but for a gap from Z 6 to the floor's edge at 10.
#define WALL BLOCK("wall", "0, 1.5, -2", "1, 3, 16", "")
// The same, with a doorway from Z -1.5 to 1.5 as well.
#define DOORWAY \
    BLOCK("north", "0, 1.5, -5.75", "1, 3, 8.5", "") BLOCK("south", "0, 1.5, 3.75", "1, 3, 4.5", "")
#define DOOR BLOCK("door", "0, 1.5, 0", "0.05, 3, 3", ", 'obstacle': {}")

#define WEST ((gft_vec3){-5, 0, 0})
#define EAST ((gft_vec3){5, 0, 0})

// A floor of 20 by 20 metres at Y 0, and these entities.
static inline void write_maze(const char *entities) {
    sandbox_write_json("maze.scene.json",
                       sandbox_format("{'entities': [{'name': 'floor', 'transform': {'position': "
                                      "[0, -0.5, 0]}, 'collider': {'size': [20, 1, 20]}}%s]}",
                                      entities));
}

// A bake begins when the first frame ends, and in lockstep the second waits for it.
static inline void start_maze(const char *entities) {
    write_maze(entities);
    engine_start(MAZE_SET);
    gft_test_step(2);
}

static inline gft_entity named(const char *name) {
    const gft_entity entity = gft_scene->find(name);
    REQUIRE(!gft_is_null(entity));
    return entity;
}

static inline gft_vec3 *position_of(const char *name) {
    gft_transform *transform = gft_get(named(name), gft_transform);
    REQUIRE(transform);
    return &transform->position;
}

static inline gft_agent *agent_named(const char *name) {
    gft_agent *agent = gft_get(named(name), gft_agent);
    REQUIRE(agent);
    return agent;
}

static inline gft_navmesh_status mesh_status(void) {
    REQUIRE(gft_how_many(gft_navmesh_status) == 1);
    return *gft_singleton(gft_navmesh_status);
}

static inline gft_route route_between(gft_vec3 from, gft_vec3 to) {
    gft_vec3 points[64];
    return gft_navigation->path(from, to, points, GFT_COUNT(points));
}

static inline void hash_edge(gft_vec3 from, gft_vec3 to, bool is_border, void *hash) {
    const gft_vec3 ends[] = {from, to};
    *(uint64_t *)hash =
        gft_hash_add(*(uint64_t *)hash + is_border, gft_hash_bytes(ends, sizeof ends));
}

// Of the mesh's edges, and of paths all over the floor, to the bit.
static inline uint64_t hash_mesh(void) {
    uint64_t hash = 0;
    gft_navigation->edges(hash_edge, &hash);
    gft_random random = gft_random_seeded(1);
    for (int i = 0; i < 200; i++) {
        gft_vec3 ends[2] = {0}, points[32];
        for (int end = 0; end < 2; end++) {
            ends[end].x = (float)gft_random_int(&random, -9, 9);
            ends[end].z = (float)gft_random_int(&random, -9, 9);
        }
        const gft_route route = gft_navigation->path(ends[0], ends[1], points, GFT_COUNT(points));
        hash = gft_hash_add(hash, gft_hash_bytes(points, route.count * sizeof *points));
    }
    return hash;
}

// Steps until the agent has this status, and returns how many steps that took.
static inline int steps_until(const char *name, gft_agent_status status, int most) {
    int steps = 0;
    do {
        if (steps++ == most) {
            const gft_vec3 at = *position_of(name);
            FAIL("%s has the status %d at %g, %g, %g; the log is:\n%s", name,
                 (int)agent_named(name)->status, (double)at.x, (double)at.y, (double)at.z,
                 gft_test_log());
        }
        gft_test_step(1);
    } while (agent_named(name)->status != status);
    return steps;
}

static inline void assert_quiet(void) {
    assert_lacks(gft_test_log(), "error");
    assert_lacks(gft_test_log(), "warning");
}

#endif
