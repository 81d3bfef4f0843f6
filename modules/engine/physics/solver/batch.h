// A batch: islands that are solved together, in memory that is small enough to stay in a cache.
//
// The method is that of soft constraints in substeps. Each substep adds gravity, applies the last
// substep's impulses again, solves with springs that push overlaps apart, moves the bodies, and
// solves again with no springs, so that those leave no energy behind.
#ifndef PHYSICS_BATCH_H
#define PHYSICS_BATCH_H

#include "../step.h"

#include <stdalign.h>

enum { LANES = 8 };

// A pair of vectors, as one register holds it.
typedef union twist {
    struct {
        gft_vec3 linear;
        gft_vec3 angular;
    };
    alignas(32) float all[LANES];
} twist;

typedef struct motion {
    twist velocity;
    twist travel; // since the step began
} motion;

// What each substep does to a velocity: it adds `gain`, and multiplies by `keep`.
typedef struct drive {
    twist gain;
    twist keep;
} drive;

// A constraint that acts as a damped spring would over one substep.
typedef struct softness {
    float rate;       // the speed at which each unit of error is taken away
    float mass_scale; // the share of the rigid impulse that it gives
} softness;

static inline softness softness_of(float hertz, float damping_ratio, float substep) {
    const float omega = GFT_TAU * hertz, damping = 2 * damping_ratio + substep * omega;
    const float stiffness = substep * omega * damping;
    return (softness){omega / damping, stiffness / (1 + stiffness)};
}

// Eight contacts that share no dynamic body. A lane with no link has the scenery on both sides.
typedef struct contact_group {
    physics_link *links[LANES];
    uint32_t bodies[2][LANES];
    uint32_t point_count; // the most that a lane has
} contact_group;

typedef struct joint_rows joint_rows;

typedef struct batch {
    const step *step;
    uint32_t *bodies; // the step's numbers
    uint32_t body_count;
    // The dynamic bodies come first, then the scenery, and then copies of the kinematic bodies.
    motion *motions;
    drive *drives;
    gft_quat *turns; // NULL if the turns are small enough to be summed as vectors
    uint32_t motion_count;
    contact_group *groups;
    void *constraints; // one of the kernels' for each group
    joint_rows *joints;
    uint32_t joint_count;
    float substep; // in seconds
} batch;

// Works on the groups, or the bodies, from `begin` up to `end`.
typedef void (*stage_fn)(const batch *b, uint32_t begin, uint32_t end);

// The arithmetic of contacts. Both sets do the same operations in the same order.
typedef struct contact_kernels {
    size_t constraint_size;
    stage_fn prepare;
    stage_fn warm_start;
    stage_fn solve;
    stage_fn relax;
    stage_fn bounce;
    stage_fn store;
} contact_kernels;

extern const contact_kernels portable_kernels;
#if defined(__x86_64__) && defined(__GNUC__)
#define HAS_AVX2_KERNELS
extern const contact_kernels avx2_kernels;
#endif

// joints.c

size_t joint_rows_size(void);
// `sides` are the batch's numbers for its bodies.
void joint_prepare(const batch *b, uint32_t number, joint *j, const uint32_t sides[2]);
void joints_warm_start(const batch *b);
void joints_solve(const batch *b);
// It first follows the bodies to where they have moved.
void joints_relax(const batch *b);
void joints_finish(const batch *b);

#endif
