// One step of one character: from its component and its capsule to its new place and its reports.
#include "walker.h"

#include <graft/hash.h>

// A faster character takes longer strides, which follow the ground less closely.
enum { MAX_STRIDES = 32 };

// The capsule is thinner than its collider by this share, so that what it rests against keeps
// touching that, and so that it fits through a gap of exactly its own size.
#define SKIN 1e-3f

static float largest_part(gft_vec3 v) {
    return gft_max(gft_abs(v.x), gft_max(gft_abs(v.y), gft_abs(v.z)));
}

static void begin(walker *w, pawn *p) {
    gft_character *character = &p->character;
    const gft_vec3 down = gft_vec3_normalize(character->gravity);
    const gft_vec3 velocity = gft_vec3_add(character->move, character->momentum);
    const float rounding =
        3e-7f * (largest_part(p->center) + largest_part(velocity) * STEP_SECONDS);
    w->pawn = p;
    w->character = character;
    w->origin = p->center;
    w->at = (gft_vec3){0};
    w->up =
        gft_vec3_length_squared(down) > 0.5f ? gft_vec3_sub((gft_vec3){0}, down) : collision_up();
    w->radius = p->radius * (1 - SKIN);
    w->half = p->half;
    w->slop = gft_clamp(rounding, p->radius * SKIN / 2, p->radius / 20);
    w->walkable = gft_cos(gft_radians(gft_min(character->slope_limit, 89))) - 1e-4f;
    w->is_flat = p->center.z == 0 && down.z == 0 && velocity.z == 0;
    w->carrier = NULL;
    w->covered = gft_box_empty();
    w->ground = (footing){0};
    if (character->grounded) {
        w->ground = (footing){collision_placed_of(character->ground.entity),
                              gft_vec3_sub(character->ground.point, character->memory.center),
                              character->ground.normal, character->memory.climbed};
    }
}

static void move_pawn(const walker *w) {
    pawn *p = w->pawn;
    if (!is_zero(w->at) && !p->is_out_of_memory) {
        p->center = gft_vec3_add(p->center, w->at);
        p->transform.position =
            gft_vec3_add(p->transform.position, gft_affine_direction(&p->from_world, w->at));
        p->has_moved = true;
    }
}

void pawn_ride(pawn *p, walker *w) {
    begin(w, p);
    walker_ride(w);
    move_pawn(w);
}

// A hash of all that a step of a character at rest depends on. It is never 0.
static uint64_t hash_surroundings(walker *w) {
    const gft_character *character = w->character;
    const float own[] = {
        w->origin.x, w->origin.y, w->origin.z, w->up.x,     w->up.y,
        w->up.z,     w->radius,   w->half,     w->walkable, character->step_height};
    uint64_t hash = gft_hash_bytes(own, sizeof own);
    walker_find_colliders(w, gft_box_pad(walker_bounds(w), 4 * w->slop));
    for (uint32_t i = 0; i < w->slots.count; i++) {
        const gft_placed_collider *other = &collision->index->placed.items[w->slots.items[i]];
        const gft_vec3 at = other->volume.center, one_way = other->surface.one_way;
        const gft_quat turn = other->rotation;
        const float pose[] = {at.x,   at.y,   at.z,      turn.x,    turn.y,
                              turn.z, turn.w, one_way.x, one_way.y, one_way.z};
        const uint64_t parts[] = {hash, gft_hash_bytes(pose, sizeof pose), other->form,
                                  collision_rank(other->entity)};
        hash = gft_hash_bytes(parts, sizeof parts);
    }
    return hash | 1;
}

// Gathers at once what an ordinary step can reach.
static void look_around(walker *w) {
    const gft_character *character = w->character;
    const float reach =
        gft_min(gft_vec3_length(gft_vec3_add(character->move, character->momentum)) * STEP_SECONDS,
                w->radius);
    const float depth = w->ground.collider ? character->step_height + reach : 0;
    walker_cover(w, gft_box_sweep(walker_bounds(w), gft_vec3_scale(w->up, -depth)),
                 reach + 16 * w->slop);
}

// What has stopped its motion has taken that much of its momentum. A wall that moves along, as a
// train's does, takes none.
static void lose_momentum(walker *w, gft_vec3 move, gft_vec3 gone) {
    gft_vec3 *momentum = &w->character->momentum;
    const gft_vec3 level = without(*momentum, w->up), ahead = gft_vec3_normalize(level);
    const float kept =
        gft_vec3_dot(gone, ahead) * GFT_STEPS_PER_SECOND - gft_min(gft_vec3_dot(move, ahead), 0);
    const float speed = gft_vec3_length(level);
    *momentum = gft_vec3_add_scaled(*momentum, ahead, gft_clamp(kept, 0, speed) - speed);
}

// What moves along with it, as a lift that it has jumped up in, has moved first and pushed it. That
// is a part of its own motion, and must not come on top. Returns that part of its momentum.
static gft_vec3 momentum_in(const walker *w, gft_vec3 push) {
    const gft_vec3 direction = gft_vec3_normalize(push);
    return gft_vec3_scale(direction, gft_clamp(gft_vec3_dot(w->character->momentum, direction), 0,
                                               gft_vec3_length(push) * GFT_STEPS_PER_SECOND));
}

// Returns what its velocity at the end has beyond the mean one of this call.
static gft_vec3 walk_or_fly(walker *w) {
    gft_character *character = w->character;
    gft_vec3 *momentum = &character->momentum;
    const gft_vec3 move = without(character->move, w->up), start = w->at;
    if (!w->ground.collider && is_zero(*momentum)) {
        walker_find_ground(w);
    }
    const bool was_grounded = w->ground.collider != NULL;
    // This much has moved it in this step already.
    const gft_vec3 spent = was_grounded ? *momentum : momentum_in(w, w->at);
    if (character->jump > 0) {
        *momentum = gft_vec3_add_scaled(was_grounded ? *momentum : without(*momentum, w->up), w->up,
                                        character->jump);
        w->ground = (footing){0};
    }
    const float distance =
        gft_vec3_length(gft_vec3_add(move, gft_vec3_sub(*momentum, spent))) * STEP_SECONDS;
    const uint32_t strides = (uint32_t)gft_min(2 * distance / w->radius + 1, MAX_STRIDES);
    const float seconds = STEP_SECONDS / (float)strides;
    gft_vec3 gained = spent;
    for (uint32_t i = 0; i < strides; i++) {
        if (w->ground.collider) {
            walker_walk(w, gft_vec3_scale(move, seconds));
            continue;
        }
        // The mean velocity makes the path an exact parabola.
        const gft_vec3 pull = gft_vec3_scale(character->gravity, seconds / 2);
        const gft_vec3 mean =
            gft_vec3_add(gft_vec3_add(move, pull), gft_vec3_sub(*momentum, spent));
        *momentum = gft_vec3_add_scaled(*momentum, pull, 2);
        gained = gft_vec3_add(gained, pull);
        if (!walker_fly(w, gft_vec3_scale(mean, seconds))) {
            *momentum = gft_vec3_add_scaled(*momentum, w->up, -gft_max(height_of(w, *momentum), 0));
        }
        *momentum = w->ground.collider ? spent : *momentum;
    }
    if (!w->ground.collider && character->wall_count) {
        lose_momentum(w, move,
                      gft_vec3_add_scaled(gft_vec3_sub(w->at, start), spent, STEP_SECONDS));
    }
    return gained;
}

// Sets the velocity from how far it has gone of its own accord. To be put on a step or to land is
// not to move up or down.
static void set_velocity(walker *w, gft_vec3 gone, gft_vec3 gained) {
    gft_character *character = w->character;
    gft_vec3 own = gft_vec3_scale(gone, GFT_STEPS_PER_SECOND);
    if (w->ground.collider) {
        own = gft_vec3_add_scaled(
            own, w->up, -gft_vec3_dot(own, w->ground.surface) / height_of(w, w->ground.surface));
        character->velocity = gft_vec3_add(own, character->momentum);
        return;
    }
    own = gft_vec3_add(own, gained);
    const bool is_stopped = !is_zero(character->gravity) && height_of(w, own) > 0 &&
                            height_of(w, character->momentum) <= 0;
    character->velocity = is_stopped ? without(own, w->up) : own;
}

static void move(walker *w) {
    gft_character *character = w->character;
    character->ceiling = (gft_character_contact){0};
    character->wall_count = 0;
    memset(character->walls, 0, sizeof character->walls);
    look_around(w);
    walker_recover(w);
    const gft_vec3 start = w->at;
    gft_vec3 gained = {0};
    if (is_zero(character->gravity)) {
        character->momentum = (gft_vec3){0};
        walker_slide(w, gft_vec3_scale(gft_vec3_add_scaled(character->move, w->up, character->jump),
                                       STEP_SECONDS));
    } else {
        gained = walk_or_fly(w);
    }
    set_velocity(w, gft_vec3_sub(w->at, start), gained);
    walker_report_surroundings(w);
}

void pawn_step(pawn *p, walker *w) {
    gft_character *character = &p->character;
    gft_character_memory *memory = &character->memory;
    begin(w, p);
    const bool is_idle = is_zero(character->move) && character->jump == 0 && !p->is_carried &&
                         (character->grounded || is_zero(character->gravity));
    const uint64_t surroundings = is_idle ? hash_surroundings(w) : 0;
    if (is_idle && surroundings == memory->surroundings) {
        return;
    }
    move(w);
    const bool is_at_rest = is_idle && gft_vec3_length(w->at) < w->slop / 4 &&
                            (character->grounded || is_zero(character->gravity));
    if (is_at_rest) {
        character->velocity = (gft_vec3){0};
    } else {
        move_pawn(w);
    }
    character->jump = 0;
    memory->position = p->transform.position;
    memory->center = p->center;
    memory->surroundings = is_at_rest ? surroundings : 0;
    p->has_changed = true;
}
