// Agents: planning their ways, and steering along those and round what moves.
#ifndef NAVIGATION_WALKING_H
#define NAVIGATION_WALKING_H

#include "../baking/baking.h"

enum { STUCK_STEPS = 2 * GFT_STEPS_PER_SECOND };

// Where an agent is to go.
typedef struct goal {
    gft_vec3 point;
    float contact; // how near its middle can come to the point, if a solid target is there
    bool is_prop;  // it is a solid target that does not walk, and so has no mesh under it
} goal;

// One agent in one step.
typedef struct walk {
    gft_agent *agent;
    navigation_walker self;
    mesh_place place; // on the mesh
    goal aim;
    bool is_due; // it is this agent's turn for what it does only now and then
} walk;

// avoidance.c

// False if the entity has no collider. Any worker.
bool walker_of(gft_entity entity, navigation_walker *walker);
// Lists the characters for this step. Main thread.
void avoidance_prepare(void);
// The velocity that is most like `wanted` and runs into nothing within `left` metres. Any worker.
gft_vec2 avoidance_steer(const walk *w, gft_vec2 wanted, float left);

// plans.c

// Plans anew if that is needed, and drops the corners that have been passed. Any worker.
void plan_update(const walk *w);
// The length of what is left of the plan, which has a corner.
float plan_left(const walk *w);

// agents.c

// Steers every agent through one fixed step. Main thread.
void agents_step(void);

#endif
