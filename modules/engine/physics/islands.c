// Groups the awake bodies into islands, by union-find over their contacts and joints.
#include "step.h"

enum { LEVELS = 4 }; // each has twice the substeps of the one before

// An island gets more substeps only while its contacts times those stay below
// this.
enum { SUBSTEP_BUDGET = 16384 };

// While islands are being found, a set of bodies is known by its lowest number.
typedef struct sets {
    uint32_t *parents;
    uint32_t *numbers; // of each set's island
    float *masses;
    float *sizes;
    island *found;
} sets;

static uint32_t root_of(uint32_t *parents, uint32_t number) {
    while (parents[number] != number) {
        number = parents[number] = parents[parents[number]];
    }
    return number;
}

static void join(const sets *all, const uint32_t bodies[2]) {
    if (all->masses[bodies[0]] > 0 && all->masses[bodies[1]] > 0) {
        const uint32_t a = root_of(all->parents, bodies[0]), b = root_of(all->parents, bodies[1]);
        all->parents[a > b ? a : b] = a > b ? b : a;
    }
}

// The number of the island of a contact or a joint.
static uint32_t island_of(const sets *all, const uint32_t bodies[2]) {
    return all->numbers[bodies[all->masses[bodies[0]] == 0]];
}

static island *count_pair(const sets *all, const uint32_t bodies[2]) {
    island *home = &all->found[island_of(all, bodies)];
    const float light = gft_min(all->masses[bodies[0]], all->masses[bodies[1]]),
                heavy = gft_max(all->masses[bodies[0]], all->masses[bodies[1]]);
    home->is_supported |= light == 0;
    if (light > 0 && heavy > home->mass_ratio * light) {
        home->mass_ratio = heavy / light;
    }
    return home;
}

static void count_members(step *s, const sets *all) {
    s->island_count = 0;
    for (uint32_t number = 1; number < s->body_count; number++) {
        const uint32_t root = root_of(all->parents, number);
        if (root == number) {
            all->found[s->island_count] = (island){.mass_ratio = 1, .size = INFINITY};
        }
        all->numbers[number] = root == number ? s->island_count++ : all->numbers[root];
        island *home = &all->found[all->numbers[number]];
        home->body_count++;
        home->size = gft_min(home->size, all->sizes[number]);
    }
    for (uint32_t i = 0; i < physics->next.count; i++) {
        const physics_block *block = &physics->next.blocks.items[i];
        for (uint32_t k = 0; k < block->links.count; k++) {
            count_pair(all, block->links.items[k].bodies)->link_count++;
        }
    }
    for (uint32_t i = 0; i < s->joint_count; i++) {
        count_pair(all, s->joints[i].bodies)->joint_count++;
    }
}

// Shorter substeps make constraints stiffer, which joints and unequal masses need. So does a
// stack of small things: it topples in a time that goes with the root of their size over gravity.
static uint32_t substeps_for(const island *home, float gravity) {
    const float haste = home->body_count > 2 ? gravity / home->size : 0;
    uint32_t substeps = home->joint_count ? 2 * BASE_SUBSTEPS : BASE_SUBSTEPS;
    const uint32_t wishes = (uint32_t)(home->mass_ratio > 8) + (home->mass_ratio > 24) +
                            (home->mass_ratio > 72) + (home->joint_count > 12) + (haste > 45) +
                            (haste > 180);
    for (uint32_t i = 0; i < wishes && substeps < BASE_SUBSTEPS << (LEVELS - 1) &&
                         2 * substeps * (home->link_count + home->joint_count) <= SUBSTEP_BUDGET;
         i++) {
        substeps *= 2;
    }
    return substeps;
}

// Puts the islands in the order of their substeps, with their counts at zero again. Each that was
// found gets its new number as its `first_body`.
static void order_islands(step *s, island *found) {
    island end = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->island_count; i++) {
        found[i].substeps = substeps_for(&found[i], gft_vec3_length(s->gravity));
    }
    for (uint32_t substeps = BASE_SUBSTEPS; count < s->island_count; substeps *= 2) {
        for (uint32_t i = 0; i < s->island_count; i++) {
            if (found[i].substeps == substeps) {
                s->islands[count] = (island){.first_body = end.first_body,
                                             .first_link = end.first_link,
                                             .first_joint = end.first_joint,
                                             .substeps = substeps,
                                             .is_supported = found[i].is_supported};
                end.first_body += found[i].body_count;
                end.first_link += found[i].link_count;
                end.first_joint += found[i].joint_count;
                found[i].first_body = count++;
            }
        }
    }
}

static void list_members(const step *s, const sets *all) {
    for (uint32_t number = 1; number < s->body_count; number++) {
        all->numbers[number] = all->found[all->numbers[number]].first_body;
        island *home = &s->islands[all->numbers[number]];
        s->island_bodies[home->first_body + home->body_count++] = number;
    }
    for (uint32_t i = 0; i < physics->next.count; i++) {
        const physics_block *block = &physics->next.blocks.items[i];
        for (uint32_t k = 0; k < block->links.count; k++) {
            island *home = &s->islands[island_of(all, block->links.items[k].bodies)];
            s->island_links[home->first_link + home->link_count++] = &block->links.items[k];
        }
    }
    for (uint32_t i = 0; i < s->joint_count; i++) {
        island *home = &s->islands[island_of(all, s->joints[i].bodies)];
        s->island_joints[home->first_joint + home->joint_count++] = i;
    }
}

// Returns the bytes that the lists take.
static size_t lay_out(step *s, sets *all, layout room) {
    s->islands = LAY_OUT(&room, island, s->body_count);
    s->island_of = all->numbers = LAY_OUT(&room, uint32_t, s->body_count);
    s->island_bodies = LAY_OUT(&room, uint32_t, s->body_count);
    s->island_links = LAY_OUT(&room, physics_link *, s->link_count);
    s->island_joints = LAY_OUT(&room, uint32_t, s->joint_count);
    s->batch_starts = LAY_OUT(&room, uint32_t, s->body_count + 1);
    s->children = LAY_OUT(&room, child, s->body_count);
    all->parents = LAY_OUT(&room, uint32_t, s->body_count);
    all->masses = LAY_OUT(&room, float, s->body_count);
    all->sizes = LAY_OUT(&room, float, s->body_count);
    all->found = LAY_OUT(&room, island, s->body_count);
    return room.size;
}

bool islands_find(step *s) {
    sets all;
    s->link_count = 0;
    for (uint32_t i = 0; i < physics->next.count; i++) {
        s->link_count += physics->next.blocks.items[i].links.count;
    }
    uint8_t *memory = buffer_reserve(&physics->island_buffer, lay_out(s, &all, (layout){0}));
    if (!memory) {
        return false;
    }
    lay_out(s, &all, (layout){memory, 0});
    for (uint32_t number = 0; number < s->body_count; number++) {
        all.parents[number] = number;
        all.masses[number] = s->bodies[number].mass;
        all.sizes[number] = s->bodies[number].size;
    }
    for (uint32_t i = 0; i < physics->next.count; i++) {
        const physics_block *block = &physics->next.blocks.items[i];
        for (uint32_t k = 0; k < block->links.count; k++) {
            join(&all, block->links.items[k].bodies);
        }
    }
    for (uint32_t i = 0; i < s->joint_count; i++) {
        join(&all, s->joints[i].bodies);
    }
    count_members(s, &all);
    order_islands(s, all.found);
    list_members(s, &all);
    return true;
}
