// Copies the characters out of the world, has the workers move them, and writes them back.
#include "walker.h"

#include <graft/memory.h>

enum { PAWNS_PER_BLOCK = 32 };

// No number of a character may be larger, so that none of their products overflows.
#define LARGEST 1e9f

typedef struct crowd {
    GFT_ARRAY(pawn) pawns;
    GFT_ARRAY(uint32_t) riders; // those of them whose ground has moved
} crowd;

static const gft_collider default_collider = {
    .shape = GFT_SHAPE_CAPSULE, .size = {1, 1.8f, 1}, .radius = 0.4f};

static bool is_sound(gft_vec3 v) {
    return gft_abs(v.x) <= LARGEST && gft_abs(v.y) <= LARGEST && gft_abs(v.z) <= LARGEST;
}

// The largest upright capsule within the volume. A sprite's has next to no depth, which is ignored.
static void fit_capsule(pawn *p, const gft_volume *volume) {
    const gft_vec3 half = volume_half_size(volume);
    const float width =
        collision->index->is_2d || half.z < half.x / 4 ? half.x : gft_min(half.x, half.z);
    p->center = volume->center;
    p->radius = gft_min(width, half.y);
    p->half = half.y - p->radius;
}

// NULL if the character can be moved.
static const char *problem_of(const pawn *p) {
    const gft_character *c = &p->character;
    if (!is_sound(c->move) || !is_sound(c->gravity) || !is_sound(c->momentum) ||
        !is_sound(gft_vec3_make(c->jump, c->step_height, c->slope_limit))) {
        return "its move, jump, gravity, step_height, slope_limit or momentum is not finite, or is "
               "above a billion";
    }
    if (c->step_height < 0 || c->slope_limit < 0) {
        return "its step_height or slope_limit is negative";
    }
    if (!is_sound(p->center) || !(p->radius + p->half <= LARGEST)) {
        return "its transform or its size is not finite, or is above a billion";
    }
    return p->radius >= 1 / LARGEST ? NULL : "its collider or its scale has a size of zero";
}

// Finds the pawn's capsule and its parent's space. False if it is not to be moved.
static bool prepare(pawn *p, bool has_collider, bool has_body) {
    const gft_placed_collider *placed = collision_placed_of(p->entity);
    if (has_collider && !placed) {
        return false; // its model is still loading, or its collider has been reported
    }
    const gft_physics_2d *world = collision_physics_2d();
    const gft_entity parent = p->parent = gft_scene->parent(p->entity);
    if (placed) {
        fit_capsule(p, &placed->volume);
        p->layers = placed->trigger ? 0 : placed->layers;
    } else {
        gft_collider collider = default_collider;
        collider.size.y *= world ? world->metre : 1;
        collider.radius *= world ? world->metre : 1;
        const gft_volume volume =
            collision_volume_in(parent, &p->transform, &collider, NULL, COLLISION_NOW, NULL);
        fit_capsule(p, &volume);
    }
    if (world) {
        p->character = gft_character_in_2d(p->character, world, 2 * (p->half + p->radius));
    }
    const char *problem = has_body ? "it also has a body; remove one of the two" : problem_of(p);
    p->from_world = collision_parent_matrix(parent, COLLISION_NOW);
    if (!problem && !gft_is_null(parent) && !gft_affine_invert(&p->from_world, &p->from_world)) {
        problem = "the scale of a parent is zero";
    }
    if (problem && !p->character.memory.is_refused) {
        gft_log_error("the character %s is not moved: %s", gft_entity_title(p->entity).text,
                      problem);
    }
    if (p->character.memory.is_refused != (problem != NULL)) {
        p->character.memory.is_refused = problem != NULL;
        gft_get(p->entity, gft_character)->memory.is_refused = problem != NULL;
    }
    return !problem;
}

// False if memory ran out.
static bool read_pawns(crowd *all, gft_query query, uint32_t count) {
    if (!gft_array_reserve(&all->pawns, count) || !gft_array_reserve(&all->riders, count)) {
        return false;
    }
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_character *characters = gft_column(&block, gft_character, 0);
        const gft_transform *transforms = gft_column(&block, gft_transform, 1);
        for (uint32_t row = 0; row < block.count; row++) {
            pawn *p = &all->pawns.items[all->pawns.count];
            *p = (pawn){.entity = block.entities[row],
                        .character = characters[row],
                        .transform = transforms[row]};
            if (!prepare(p, block.columns[2] != NULL, block.columns[3] != NULL)) {
                continue;
            }
            if (pawn_check_ground(p)) {
                all->riders.items[all->riders.count++] = all->pawns.count;
            }
            all->pawns.count++;
        }
    }
    return true;
}

static void ride_block(gft_range range, void *context) {
    const crowd *all = context;
    const gft_allocator scratch = gft_memory->open_scratch();
    walker w = {.slots.allocator = scratch, .obstacles.allocator = scratch};
    for (uint32_t i = range.begin; i < range.end; i++) {
        pawn_ride(&all->pawns.items[all->riders.items[i]], &w);
    }
    gft_memory->close_scratch(scratch);
}

static void step_block(gft_range range, void *context) {
    const crowd *all = context;
    const gft_allocator scratch = gft_memory->open_scratch();
    walker w = {.slots.allocator = scratch, .obstacles.allocator = scratch};
    for (uint32_t i = range.begin; i < range.end; i++) {
        pawn_step(&all->pawns.items[i], &w);
    }
    gft_memory->close_scratch(scratch);
}

// What gft_character_in_2d has adapted stays as the game wrote it.
static void write_character(const pawn *p) {
    gft_character *stored = gft_get(p->entity, gft_character), result = p->character;
    result.move = stored->move;
    result.gravity = stored->gravity;
    result.step_height = stored->step_height;
    result.strength = stored->strength;
    *stored = result;
}

// What has not changed is not written, so that it costs neither a refresh nor a capture anything.
// Returns whether any has moved.
static bool write_pawns(crowd *all) {
    bool has_moved = false;
    for (uint32_t i = 0; i < all->pawns.count; i++) {
        pawn *p = &all->pawns.items[i];
        if (p->has_changed && !p->is_out_of_memory) {
            write_character(p);
        }
        if (p->has_moved) {
            *gft_get(p->entity, gft_transform) = p->transform;
        }
        has_moved |= p->has_moved;
        p->has_moved = false;
    }
    return has_moved;
}

// All ride before any walks, or those on one platform would be in each other's way. False if memory
// ran out.
static bool move_crowd(crowd *all, void (*follow)(void)) {
    if (all->riders.count) {
        gft_jobs->parallel_for(all->riders.count, PAWNS_PER_BLOCK, ride_block, all);
        if (write_pawns(all)) {
            follow();
        }
    }
    gft_jobs->parallel_for(all->pawns.count, PAWNS_PER_BLOCK, step_block, all);
    if (write_pawns(all)) {
        follow();
    }
    for (uint32_t i = 0; i < all->pawns.count; i++) {
        if (all->pawns.items[i].is_out_of_memory) {
            return false;
        }
    }
    return true;
}

void collision_move_characters(void (*follow)(void)) {
    const gft_term terms[] = {GFT_TERM(READ, gft_character), GFT_TERM(READ, gft_transform),
                              GFT_TERM(MAYBE_READ, gft_collider), GFT_TERM(MAYBE_READ, gft_body)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    uint32_t count = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        count += block.count;
    }
    if (!count) {
        return;
    }
    const gft_allocator scratch = gft_memory->open_scratch();
    crowd all = {.pawns.allocator = scratch, .riders.allocator = scratch};
    if (!read_pawns(&all, query, count) || !move_crowd(&all, follow)) {
        gft_log_error("characters are not moved: out of memory");
    }
    gft_memory->close_scratch(scratch);
}
