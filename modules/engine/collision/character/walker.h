// One character during one step, and what the files of this folder share. Each calls only those
// that are declared above it. All but characters.c run on any worker, and write only to the walker.
#ifndef COLLISION_WALKER_H
#define COLLISION_WALKER_H

#include "../state.h"

#define STEP_SECONDS (1.0f / GFT_STEPS_PER_SECOND)
// The least share of a ceiling's normal that points down. What is steeper is a wall.
#define CEILING_COSINE 0.7f

// A character as the world has it. It is a copy, so that others can read the world meanwhile.
typedef struct pawn {
    gft_entity entity;
    gft_entity parent;
    gft_character character;
    gft_transform transform;
    gft_affine from_world; // to the space of its transform
    gft_vec3 center;
    float radius;
    float half;       // of the line between the centres of the capsule's ends
    uint32_t layers;  // on which it is solid
    bool is_carried;  // its ground has moved in this step
    bool has_changed; // `character` has to be written back
    bool has_moved;   // and so has `transform`
    bool is_out_of_memory;
} pawn;

// A convex collider, or one triangle of a mesh.
typedef struct obstacle {
    const gft_placed_collider *collider;
    gft_box bounds;
    gft_vec3 corners[3];
    gft_vec3 normal;   // of a triangle
    float offset;      // of its plane, along that normal
    float clearance;   // the distance from that plane at which the capsule's centre touches it
    uint32_t triangle; // its index in the mesh
    float swell;       // of another character: the part of the gap that is left to that one
    bool is_triangle;
    bool is_one_way;
    bool is_flat; // it is on a canvas with the walker
} obstacle;

// Where the capsule is nearest to an obstacle.
typedef struct contact {
    const gft_placed_collider *collider; // NULL if there is none
    gft_vec3 normal;                     // along which the capsule is pushed out
    gft_vec3 point;
    gft_vec3 face; // the normal of the face that is touched; zero if it may be an edge
    float gap;
} contact;

// What the walker stands on.
typedef struct footing {
    const gft_placed_collider *collider; // NULL in the air
    gft_vec3 point;
    gft_vec3 surface; // the normal of the ground, which at the edge of a step is that of its top
    float climbed;    // how far `point` is up a side that is too steep to stand on
} footing;

// Places are relative to `origin`, so that they are as precise far from the world's origin as near.
typedef struct walker {
    pawn *pawn;
    gft_character *character; // the pawn's
    gft_vec3 origin;          // the capsule's centre when the walker was made
    gft_vec3 at;              // and now
    gft_vec3 up;
    float radius;
    float half;
    float slop;     // an overlap that is too small to matter
    float walkable; // the least share of a ground's normal that points up
    bool is_flat;   // it moves in the plane Z = 0
    // While it is being carried: the collider that carries it.
    const gft_placed_collider *carrier;
    footing ground;
    gft_box covered; // every obstacle that meets this box is in `obstacles`
    GFT_ARRAY(uint32_t) slots;
    GFT_ARRAY(obstacle) obstacles; // by their entities' indices, and then by their triangles'
} walker;

static inline float height_of(const walker *w, gft_vec3 v) {
    return gft_vec3_dot(v, w->up);
}

// The vector without its part along the unit vector `normal`.
static inline gft_vec3 without(gft_vec3 v, gft_vec3 normal) {
    return gft_vec3_add_scaled(v, normal, -gft_vec3_dot(v, normal));
}

static inline bool is_zero(gft_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline bool is_walkable(const walker *w, gft_vec3 normal) {
    return height_of(w, normal) >= w->walkable;
}

// The box around the capsule where it is now.
static inline gft_box walker_bounds(const walker *w) {
    const gft_vec3 end = gft_vec3_scale(w->up, w->half);
    const gft_vec3 top = gft_vec3_add(w->at, end), bottom = gft_vec3_sub(w->at, end);
    return gft_box_pad((gft_box){gft_vec3_min(top, bottom), gft_vec3_max(top, bottom)}, w->radius);
}

// obstacles.c

// Lists in `slots`, in order, the colliders that can stop the walker and whose bounds meet the box.
void walker_find_colliders(walker *w, gft_box box);
// Makes sure that `obstacles` has all that meet the box, and takes `spare` more if it has to look.
void walker_cover(walker *w, gft_box box, float spare);
// The contact that the capsule would have with its centre at `at`.
contact walker_measure(const walker *w, const obstacle *o, gft_vec3 at);
// Whether a contact is on a side of the obstacle that stops the walker.
bool walker_is_stopped(const walker *w, const obstacle *o, const contact *c);

// How far the capsule at `at` is at least from an obstacle, by a test that costs next to nothing.
static inline float least_gap(const obstacle *o, gft_vec3 at) {
    return o->is_triangle ? gft_abs(gft_vec3_dot(o->normal, at) - o->offset) - o->clearance
                          : -INFINITY;
}

// sweeps.c

// Moves the walker until it hits something, and returns the share of `motion` that it has gone.
// `met` has no collider if the way was free.
float walker_sweep(walker *w, gft_vec3 motion, contact *met);

// The planes that one motion has run into.
typedef struct planes {
    gft_vec3 normals[6];
    uint32_t count;
} planes;

// Adds a plane, and returns what is left of `motion` when it slides along them all.
gft_vec3 planes_add(planes *p, gft_vec3 normal, gft_vec3 motion);

// reports.c

// Notes a wall or a ceiling in the component.
void walker_report(walker *w, const contact *c);
// Notes those that the capsule touches where it is now, and its ground.
void walker_report_surroundings(walker *w);

// footing.c. Each compares with `ground`, which is where the walker stood last.

// What the walker would stand on at a contact whose normal is walkable.
footing walker_footing(const walker *w, const contact *c);
// Whether it can get onto a contact by walking, or by stepping if it is not walkable.
bool walker_can_mount(const walker *w, const contact *c);
// Whether it stays on its feet at a contact that it has been lowered onto, and if so on what.
bool walker_can_stand(const walker *w, const contact *c, footing *found);

// motion.c

// Moves along whatever is in the way, with no regard to what is up.
void walker_slide(walker *w, gft_vec3 motion);
// Moves along the ground by the length of the level vector `motion`. It may lose its ground.
void walker_walk(walker *w, gft_vec3 motion);
// Has it stand on the ground that it has been put on, if there is any.
void walker_find_ground(walker *w);
// Moves through the air, and may land. False if a ceiling has stopped it.
bool walker_fly(walker *w, gft_vec3 motion);

// recovery.c

// Comes out of what it overlaps, as far as there is room.
void walker_recover(walker *w);

// riding.c

// Notices a teleport, and returns whether the pawn's ground has moved, so that it has to ride.
bool pawn_check_ground(pawn *p);
// Moves the walker as its ground has moved, and turns its pawn with that.
void walker_ride(walker *w);

// step.c. `w` is for its memory, which serves one pawn after another.

void pawn_ride(pawn *p, walker *w);
void pawn_step(pawn *p, walker *w);

#endif
