// Colliders with their defaults, in stacks of four: a parent, a child that touches it, a root that
// touches the child, and a root that touches nothing.
#include "yard.h"

#include <graft/graft.h>

enum { SMALL = 1000, STACK = 4, TOUCHES_PER_STACK = 4, VISITORS = 8, WARM_STEPS = 4, STEPS = 200 };
// The visitors keep to a square of so many stacks each way, which every yard has.
enum { NEAR = 15, SPACING = 3 };

GFT_TAG(yard_walker);

static gft_entity walkers[VISITORS], bullets[VISITORS];
static uint32_t step;
static double microseconds;
static uint64_t large_digest, small_digest, *digest;

static gft_entity add_collider(gft_vec3 position) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_get(entity, gft_transform)->position = position;
    gft_add(entity, gft_collider);
    return entity;
}

// The stacks fill ever larger squares.
static void add_stack(uint32_t number) {
    const uint32_t side = (uint32_t)sqrt(number), rest = number - side * side;
    const float x = SPACING * (float)(rest < side ? rest : side);
    const float z = SPACING * (float)(rest < side ? side : rest - side);
    const gft_entity base = add_collider((gft_vec3){x, 0, z});
    gft_scene->set_parent(add_collider((gft_vec3){0, 0.9f, 0}), base, NULL);
    add_collider((gft_vec3){x, 1.8f, z});
    add_collider((gft_vec3){x, 4, z});
}

static void fill(uint32_t count) {
    GFT_ASSERT(count >= SMALL);
    gft_destroy_all(gft_collider);
    for (uint32_t i = 0; i < count / STACK; i++) {
        add_stack(i);
    }
    for (uint32_t i = 0; i < VISITORS; i++) {
        walkers[i] = bullets[i] = (gft_entity){0};
    }
    for (step = 0; step < WARM_STEPS; step++) {
        bench_frame();
    }
}

static void fill_large(void) {
    digest = &large_digest;
    fill(bench_items());
}

static void fill_small(void) {
    digest = &small_digest;
    fill(SMALL);
}

static void visit(void) {
    for (uint32_t i = 0; i < VISITORS; i++) {
        const float along = (float)((step + 23 * i) % (4 * SPACING * (NEAR - 1))) / 4;
        if (gft_is_null(walkers[i])) {
            walkers[i] = add_collider((gft_vec3){0});
            gft_add(walkers[i], yard_walker);
        }
        gft_get(walkers[i], gft_transform)->position = (gft_vec3){along, 0, SPACING * (float)i};
        gft_scene->destroy(bullets[i]);
        bullets[i] = add_collider((gft_vec3){SPACING * (float)i, 4, along});
    }
}

// Of the touches in the square that every yard has, since ids differ from one filling to the next.
static uint64_t count_near_touches(void) {
    static gft_entity near[SMALL];
    const uint32_t count =
        gft_collision->within((gft_vec3){0}, SPACING * (NEAR - 1), GFT_ALL_LAYERS, near, SMALL);
    uint64_t touches = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < count; k++) {
            touches += gft_collision->touching(near[i], near[k]);
        }
    }
    GFT_ASSERT(touches >= (uint64_t)(count / STACK) * TOUCHES_PER_STACK / 2);
    return touches;
}

static void run(bool visited) {
    const uint64_t start = gft_platform->now();
    for (step = 0; step < STEPS; step++) {
        if (visited) {
            visit();
        }
        bench_frame();
    }
    microseconds = (double)(gft_platform->now() - start) / 1000 / STEPS;
    *digest = count_near_touches();
}

static void run_still(void) {
    run(false);
}

static void run_visited(void) {
    run(true);
}

static void forget_digests(void) {
    large_digest = small_digest = 0;
}

static uint64_t close_large(void) {
    return large_digest;
}

static uint64_t close_small(void) {
    return small_digest;
}

double yard_microseconds(void) {
    return microseconds;
}

#define AGAINST "the same with 1,000"

const bench_side yard_large = {"Graft", forget_digests, run_still, close_large, fill_large};
const bench_side yard_small = {AGAINST, forget_digests, run_still, close_small, fill_small};
const bench_side yard_large_visited = {"Graft", forget_digests, run_visited, close_large,
                                       fill_large};
const bench_side yard_small_visited = {AGAINST, forget_digests, run_visited, close_small,
                                       fill_small};
