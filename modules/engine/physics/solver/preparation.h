// Makes the constraints of contacts before the substeps, and keeps their results afterwards.
#ifndef PHYSICS_PREPARATION_H
#define PHYSICS_PREPARATION_H

#include "constraints.h"

// Runs of floats in the structs are read eight at a time.
#define FLOATS_BETWEEN(Type, first, last) \
    ((offsetof(Type, last) - offsetof(Type, first)) / sizeof(float))
GFT_STATIC_ASSERT(FLOATS_BETWEEN(physics_contact, normal, gaps) == 15 &&
                      FLOATS_BETWEEN(physics_contact, forces, twist) == 7,
                  "a contact's runs");
GFT_STATIC_ASSERT(FLOATS_BETWEEN(physics_link, shifts, count) == 13 &&
                      sizeof(physics_link) >= offsetof(physics_link, shifts) + 64,
                  "a link's run");
GFT_STATIC_ASSERT(FLOATS_BETWEEN(body, yield, acceleration) == 12, "a body's run");

// What the constraints are made from.
typedef struct ingredients {
    wide3 points[GFT_MANIFOLD_POINTS];
    wide3 shifts[2];
    wide3 inertias[2][3]; // inverse
    wide3 acceleration;   // of the first, relative to the second
    wide3 friction_force;
    wide count;
    wide size;
} ingredients;

WIDE_INLINE wide3 wide3_at(const wide *columns) {
    return (wide3){columns[0], columns[1], columns[2]};
}

WIDE_INLINE void read_bodies(const batch *b, const void *const links[LANES], constraint *c,
                             ingredients *in) {
    wide3 accelerations[2];
    for (uint32_t side = 0; side < 2; side++) {
        const void *bodies[LANES];
        wide columns[2 * LANES];
        for (uint32_t i = 0; i < LANES; i++) {
            bodies[i] = &b->step->bodies[((const physics_link *)links[i])->bodies[side]];
        }
        gather_floats(columns, bodies, offsetof(body, yield));
        gather_floats(columns + LANES, bodies, offsetof(body, yield) + sizeof(wide));
        c->yields[side] = wide3_at(columns);
        for (uint32_t row = 0; row < 3; row++) {
            in->inertias[side][row] = wide3_at(columns + 3 + 3 * row);
        }
        accelerations[side] = wide3_at(columns + 12);
    }
    in->acceleration = wide3_sub(accelerations[0], accelerations[1]);
}

WIDE_INLINE void read_contacts(const batch *b, const contact_group *group, constraint *c,
                               ingredients *in) {
    static const physics_link no_link;
    static const physics_contact no_contact = {.normal = {0, 1, 0}};
    const void *links[LANES], *contacts[LANES];
    float counts[LANES];

    for (uint32_t i = 0; i < LANES; i++) {
        const physics_link *link = links[i] = group->links[i] ? group->links[i] : &no_link;
        contacts[i] = group->links[i] ? contact_of(link) : &no_contact;
        counts[i] = link->count;
    }
    wide of_link[2 * LANES], shape[2 * LANES], forces[LANES];
    for (uint32_t half = 0; half < 2; half++) {
        gather_floats(of_link + half * LANES, links,
                      offsetof(physics_link, shifts) + half * sizeof(wide));
        gather_floats(shape + half * LANES, contacts,
                      offsetof(physics_contact, normal) + half * sizeof(wide));
    }
    gather_floats(forces, contacts, offsetof(physics_contact, forces));
    c->normal = wide3_at(shape);
    for (uint32_t k = 0; k < GFT_MANIFOLD_POINTS; k++) {
        in->points[k] = wide3_at(shape + 3 + 3 * k);
        c->points[k].gap = c->points[k].start_gap = of_link[6 + k];
        c->points[k].impulse = wide_mul(forces[k], wide_of(b->substep));
        c->points[k].total = c->approaches[k] = wide_of(0);
    }
    in->shifts[0] = wide3_at(of_link);
    in->shifts[1] = wide3_at(of_link + 3);
    c->friction = of_link[10];
    c->restitution = of_link[11];
    in->size = of_link[12];
    in->count = wide_load(counts);
    in->friction_force = wide3_at(forces + 4);
    c->grip.twist = wide_mul(forces[7], wide_of(b->substep));
    read_bodies(b, links, c, in);
}

WIDE_INLINE wide3 spin_from(const wide3 inertia[3], wide3 torque) {
    return (wide3){wide3_dot(inertia[0], torque), wide3_dot(inertia[1], torque),
                   wide3_dot(inertia[2], torque)};
}

WIDE_INLINE leverage leverage_at(const ingredients *in, wide3 point, wide3 direction) {
    leverage lever;
    for (uint32_t side = 0; side < 2; side++) {
        lever.turns[side] = wide3_cross(wide3_add(point, in->shifts[side]), direction);
        lever.spins[side] = spin_from(in->inertias[side], lever.turns[side]);
    }
    return lever;
}

// The speed along one direction that a unit of impulse along another gives, by turning alone.
WIDE_INLINE wide turning_yield(const leverage *a, const leverage *b) {
    return wide_add(wide3_dot(a->turns[0], b->spins[0]), wide3_dot(a->turns[1], b->spins[1]));
}

WIDE_INLINE wide linear_yield(const constraint *c, wide3 a, wide3 b) {
    return wide3_dot(wide3_mul(wide3_add(c->yields[0], c->yields[1]), a), b);
}

// Returns the middle of the points that are nearest to touching.
WIDE_INLINE wide3 prepare_points(constraint *c, const ingredients *in, uint32_t count,
                                 const velocities *v) {
    const wide zero = wide_of(0), sinking = wide3_dot(c->normal, in->acceleration);
    wide least = c->points[0].gap, weights = zero;
    wide3 middle = {zero, zero, zero};
    c->normal_yield = linear_yield(c, c->normal, c->normal);
    c->push_speed = wide_mul(in->size, wide_of(-6));
    for (uint32_t k = 0; k < count; k++) {
        least = wide_if_positive(wide_sub(in->count, wide_of((float)k)),
                                 wide_min(least, c->points[k].gap), least);
    }
    const wide fading = wide_inverse(wide_mul(in->size, wide_of(0.01f)));
    for (uint32_t k = 0; k < count; k++) {
        point_constraint *p = &c->points[k];
        const wide exists = wide_sub(in->count, wide_of((float)k));
        p->lever = leverage_at(in, in->points[k], c->normal);
        p->mass = wide_if_positive(
            exists, wide_inverse(wide_add(c->normal_yield, turning_yield(&p->lever, &p->lever))),
            zero);
        // It gains speed on its way to the surface, and a bounce gives back a share of all of it.
        const wide speed =
            wide_sub(zero, wide_add(linear_speed(c->normal, v), turning_speed(&p->lever, v)));
        const wide gained = wide_mul(wide_mul(sinking, wide_of(-2)), p->gap);
        c->approaches[k] =
            wide_if_positive(wide_min(speed, exists),
                             wide_sqrt(wide_max(wide_mad(gained, speed, speed), zero)), zero);
        const wide weight = wide_if_positive(
            exists, wide_max(wide_mad(wide_of(1), wide_sub(least, p->gap), fading), zero), zero);
        middle = wide3_mad(middle, in->points[k], weight);
        weights = wide_add(weights, weight);
    }
    return wide3_scale(middle, wide_inverse(weights));
}

// One mass serves both tangents, that of the direction which yields most. With one for each,
// friction would not act against the sliding.
WIDE_INLINE void prepare_friction(const batch *b, constraint *c, const ingredients *in,
                                  uint32_t count, wide3 middle) {
    const wide3 n = c->normal;
    const wide zero = wide_of(0), is_sideways = wide_sub(wide_mul(n.x, n.x), wide_of(0.5f));
    const wide3 across = {wide_if_positive(is_sideways, n.y, zero),
                          wide_if_positive(is_sideways, wide_sub(zero, n.x), n.z),
                          wide_if_positive(is_sideways, zero, wide_sub(zero, n.y))};
    c->tangents[0] = wide3_scale(across, wide_inverse(wide_sqrt(wide3_dot(across, across))));
    c->tangents[1] = wide3_cross(n, c->tangents[0]);
    wide yields[2];
    for (uint32_t k = 0; k < 2; k++) {
        c->sliding[k] = leverage_at(in, middle, c->tangents[k]);
        yields[k] = wide_add(linear_yield(c, c->tangents[k], c->tangents[k]),
                             turning_yield(&c->sliding[k], &c->sliding[k]));
        c->grip.sliding[k] =
            wide_mul(wide3_dot(in->friction_force, c->tangents[k]), wide_of(b->substep));
        c->twist_spins[k] = spin_from(in->inertias[k], n);
    }
    const wide coupling = wide_add(linear_yield(c, c->tangents[0], c->tangents[1]),
                                   turning_yield(&c->sliding[0], &c->sliding[1]));
    const wide mean = wide_mul(wide_add(yields[0], yields[1]), wide_of(0.5f)),
               spread = wide_sub(yields[0], mean);
    c->sliding_mass = wide_inverse(
        wide_add(mean, wide_sqrt(wide_mad(wide_mul(spread, spread), coupling, coupling))));
    c->twist_mass = wide_inverse(wide3_dot(n, wide3_add(c->twist_spins[0], c->twist_spins[1])));
    for (uint32_t k = 0; k < count; k++) {
        const wide3 spoke = wide3_sub(in->points[k], middle);
        c->points[k].spoke = wide_sqrt(wide3_dot(spoke, spoke));
    }
}

WIDE_FUNCTION void prepare(const batch *b, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        const contact_group *group = &b->groups[i];
        constraint *c = (constraint *)b->constraints + i;
        const velocities v = gather(b, group);
        ingredients in;
        read_contacts(b, group, c, &in);
        prepare_friction(b, c, &in, group->point_count,
                         prepare_points(c, &in, group->point_count, &v));
        const wide fastest = wide_max(wide_max(c->approaches[0], c->approaches[1]),
                                      wide_max(c->approaches[2], c->approaches[3]));
        c->may_strike = wide_any_positive(wide_sub(fastest, wide_of(b->step->impact_speed)));
    }
}

// Says where the impulse acted.
WIDE_INLINE void describe_impact(const constraint *c, uint32_t lane, physics_link *link) {
    link->point = gft_vec3_make(0, 0, 0);
    for (uint32_t k = 0; k < link->count; k++) {
        float totals[LANES];
        wide_store(totals, c->points[k].total);
        link->point = gft_vec3_add_scaled(link->point, contact_of(link)->points[k],
                                          link->impulse > 0 ? totals[lane] / link->impulse : 0);
    }
}

WIDE_FUNCTION void store(const batch *b, uint32_t begin, uint32_t end) {
    const wide zero = wide_of(0), rate = wide_of(1 / b->substep);
    for (uint32_t i = begin; i < end; i++) {
        const constraint *c = (const constraint *)b->constraints + i;
        const wide3 friction = wide3_mad(wide3_scale(c->tangents[0], c->grip.sliding[0]),
                                         c->tangents[1], c->grip.sliding[1]);
        wide forces[LANES] = {zero,       zero,       zero,       zero,
                              friction.x, friction.y, friction.z, c->grip.twist};
        wide total = zero, fastest = zero;
        for (uint32_t k = 0; k < GFT_MANIFOLD_POINTS; k++) {
            forces[k] = c->points[k].impulse;
            total = wide_add(total, c->points[k].total);
            fastest =
                wide_if_positive(c->points[k].total, wide_max(fastest, c->approaches[k]), fastest);
        }
        float totals[LANES], speeds[LANES];
        wide_store(totals, total);
        wide_store(speeds, fastest);
        wide_transpose(forces);
        for (uint32_t lane = 0; lane < LANES && b->groups[i].links[lane]; lane++) {
            physics_link *link = b->groups[i].links[lane];
            physics_contact *contact = contact_of(link);
            const bool is_struck = speeds[lane] > b->step->impact_speed;
            void *run = (char *)contact + offsetof(physics_contact, forces);
            wide_store(run, totals[lane] < INFINITY ? wide_mul(forces[lane], rate) : zero);
            contact->is_touching |= totals[lane] > 0;
            link->impulse = totals[lane];
            link->speed = speeds[lane];
            link->is_news = (is_struck && contact->noticers) ||
                            link->was_noticed != (contact->is_touching ? contact->noticers : 0);
            if (link->is_news) {
                describe_impact(c, lane, link);
            }
        }
    }
}

#endif
