// The scenes of the physics rows, described once for every engine. All have a gravity of 9.81, a
// friction of 0.6, one density, and neither bounce nor damping.
#ifndef BENCH_PHYSICS_STAGE_H
#define BENCH_PHYSICS_STAGE_H

#include <graft/math.h>

#define STAGE_GRAVITY 9.81f
#define STAGE_FRICTION 0.6f
#define STAGE_STEP_SECONDS (1.0f / 60)
#define STAGE_BALL_RADIUS 0.5f
#define STAGE_CAPSULE_RADIUS 0.3f // of a body, and of a walker
#define STAGE_CAPSULE_HEIGHT 1.3f
#define STAGE_WALKER_HEIGHT 1.8f
#define STAGE_WALKER_SPEED 3.0f
#define STAGE_WALKER_STEP 0.35f  // the highest that it walks up or down
#define STAGE_WALKER_SLOPE 50.0f // the steepest ground, in degrees

enum { STAGE_THREADS = 2 };

typedef enum stage_shape {
    STAGE_BOX, // a metre each way
    STAGE_BALL,
    STAGE_CAPSULE,
    STAGE_ROCK, // the hull of the stage's `rock`
    STAGE_SHAPES
} stage_shape;

typedef struct stage_body {
    stage_shape shape;
    gft_vec3 position;
    gft_quat rotation;
    bool can_sleep;
} stage_body;

// An upright capsule that walks in a circle, through the other walkers.
typedef struct stage_walker {
    gft_vec3 position; // of its centre
    gft_vec3 move;     // the velocity that it begins with
} stage_walker;

typedef struct stage_mesh {
    gft_vec3 *vertices;
    uint32_t *indices; // anticlockwise from outside
    uint32_t vertex_count;
    uint32_t index_count;
} stage_mesh;

// A stage has bodies or walkers, and a floor or a ground.
typedef struct stage {
    stage_body *bodies;
    stage_walker *walkers;
    uint32_t count;
    gft_vec3 floor; // the size of a box whose top is centred on the origin
    stage_mesh ground;
    stage_mesh rock;
    bool repeatable; // a step from a restored state must give what it gave before
} stage;

// Pyramids of boxes that never sleep, in a square. Each is listed from its bottom row to its top.
GFT_EXTERN stage stage_pyramids(uint32_t count, uint32_t rows);
// Adds stacks of two boxes that may sleep, clear of the pyramids.
GFT_EXTERN void stage_add_sleepers(stage *scene, uint32_t count);
// Bodies of every shape, in layers above a bumpy bowl.
GFT_EXTERN stage stage_pile(uint32_t count);
GFT_EXTERN float stage_bowl_height(float x, float z);
// Walkers, just above rolling hills.
GFT_EXTERN stage stage_walkers(uint32_t count);
GFT_EXTERN float stage_hills_height(float x, float z);
GFT_EXTERN void stage_free(stage *scene);

// A walker's velocity a step later: turned by half a degree.
static inline gft_vec3 stage_steer(gft_vec3 move) {
    const float cosine = 0.99996192f, sine = 0.00872654f;
    return gft_vec3_make(move.x * cosine - move.z * sine, 0, move.x * sine + move.z * cosine);
}

#endif
