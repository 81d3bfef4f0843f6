// Solves contacts eight at a time. It is compiled once for each kind of `wide`, and defines
// KERNELS.
#ifndef PHYSICS_KERNELS_H
#define PHYSICS_KERNELS_H

#include "preparation.h"

// A contact's spring. A pyramid of 20 rows trembles if it is stiffer, or much more damped; a tower
// buckles sooner if it is softer.
#define CONTACT_CYCLES_PER_SUBSTEP 0.2f
#define CONTACT_DAMPING 2.0f

#define IMPACT_ROUNDS 4u

WIDE_FUNCTION void warm_start(const batch *b, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        const contact_group *group = &b->groups[i];
        const constraint *c = (const constraint *)b->constraints + i;
        velocities v = gather(b, group);
        wide sum = wide_of(0);
        for (uint32_t k = 0; k < group->point_count; k++) {
            apply_spins(&v, c->points[k].lever.spins, c->points[k].impulse);
            sum = wide_add(sum, c->points[k].impulse);
        }
        wide3 impulse = wide3_scale(c->normal, sum);
        for (uint32_t k = 0; k < 2; k++) {
            apply_spins(&v, c->sliding[k].spins, c->grip.sliding[k]);
            impulse = wide3_mad(impulse, c->tangents[k], c->grip.sliding[k]);
        }
        apply_spins(&v, c->twist_spins, c->grip.twist);
        apply_linear(&v, c, impulse);
        scatter(b, group, &v);
    }
}

// The linear part of the points' impulses, which is applied once for all of them.
typedef struct pushing {
    wide speed; // of the first body from the second, with those impulses
    wide sum;
} pushing;

// Has the point's impulse become `wanted`, or zero if that would pull.
WIDE_INLINE void push(const constraint *c, const leverage *lever, wide *impulse, wide wanted,
                      velocities *v, pushing *so_far) {
    const wide allowed = wide_max(wanted, wide_of(0)), change = wide_sub(allowed, *impulse);
    *impulse = allowed;
    apply_spins(v, lever->spins, change);
    so_far->speed = wide_mad(so_far->speed, c->normal_yield, change);
    so_far->sum = wide_add(so_far->sum, change);
}

// A point that is still apart may close its gap within the substep, and no more.
WIDE_FUNCTION void solve(const batch *b, uint32_t begin, uint32_t end) {
    const softness soft =
        softness_of(CONTACT_CYCLES_PER_SUBSTEP / b->substep, CONTACT_DAMPING, b->substep);
    const wide rate = wide_of(1 / b->substep), one = wide_of(1);
    for (uint32_t i = begin; i < end; i++) {
        const contact_group *group = &b->groups[i];
        constraint *c = (constraint *)b->constraints + i;
        velocities v = gather(b, group);
        pushing so_far = {linear_speed(c->normal, &v), wide_of(0)};
        for (uint32_t k = 0; k < group->point_count; k++) {
            point_constraint *p = &c->points[k];
            const wide bias =
                wide_if_positive(p->gap, wide_mul(p->gap, rate),
                                 wide_max(wide_mul(p->gap, wide_of(soft.rate)), c->push_speed));
            const wide share = wide_if_positive(p->gap, one, wide_of(soft.mass_scale));
            const wide speed = wide_add(wide_add(so_far.speed, bias), turning_speed(&p->lever, &v));
            push(c, &p->lever, &p->impulse,
                 wide_sub(wide_mul(p->impulse, share), wide_mul(wide_mul(p->mass, share), speed)),
                 &v, &so_far);
        }
        apply_linear(&v, c, wide3_scale(c->normal, so_far.sum));
        scatter(b, group, &v);
    }
}

WIDE_INLINE void rub(const constraint *c, grip *held, velocities *v, wide load, wide twist_load) {
    const wide most_twist = wide_mul(c->friction, twist_load), most = wide_mul(c->friction, load);
    const wide twisting = wide3_dot(c->normal, wide3_sub(v->of[0].angular, v->of[1].angular));
    const wide twist_impulse =
        wide_max(wide_min(wide_sub(held->twist, wide_mul(c->twist_mass, twisting)), most_twist),
                 wide_sub(wide_of(0), most_twist));
    apply_spins(v, c->twist_spins, wide_sub(twist_impulse, held->twist));
    held->twist = twist_impulse;
    wide wanted[2], changes[2];
    for (uint32_t k = 0; k < 2; k++) {
        const wide speed =
            wide_add(linear_speed(c->tangents[k], v), turning_speed(&c->sliding[k], v));
        wanted[k] = wide_sub(held->sliding[k], wide_mul(c->sliding_mass, speed));
    }
    const wide length = wide_sqrt(wide_mad(wide_mul(wanted[0], wanted[0]), wanted[1], wanted[1]));
    const wide share = wide_if_positive(wide_sub(length, most), wide_div(most, length), wide_of(1));
    for (uint32_t k = 0; k < 2; k++) {
        const wide allowed = wide_mul(wanted[k], share);
        changes[k] = wide_sub(allowed, held->sliding[k]);
        held->sliding[k] = allowed;
        apply_spins(v, c->sliding[k].spins, changes[k]);
    }
    apply_linear(v, c,
                 wide3_mad(wide3_scale(c->tangents[0], changes[0]), c->tangents[1], changes[1]));
}

// Solves the points as rigid, and then friction. Returns the sum of their impulses.
WIDE_INLINE wide relax_points(const batch *b, constraint *c, uint32_t count, velocities *v) {
    const wide rate = wide_of(1 / b->substep), zero = wide_of(0);
    pushing so_far = {linear_speed(c->normal, v), zero};
    wide load = zero, twist_load = zero;
    for (uint32_t k = 0; k < count; k++) {
        point_constraint *p = &c->points[k];
        const wide speed = wide_add(wide_mad(so_far.speed, wide_max(p->gap, zero), rate),
                                    turning_speed(&p->lever, v));
        push(c, &p->lever, &p->impulse, wide_sub(p->impulse, wide_mul(p->mass, speed)), v, &so_far);
        load = wide_add(load, p->impulse);
        twist_load = wide_mad(twist_load, p->impulse, p->spoke);
    }
    apply_linear(v, c, wide3_scale(c->normal, so_far.sum));
    rub(c, &c->grip, v, load, twist_load);
    return load;
}

// An impact has to be solved within its substep, and its impulse is not needed again: in the next
// it would throw the body back. A contact that has given much more than its own two bodies explain
// is bearing a load, and keeps its impulses.
WIDE_FUNCTION void settle_impacts(const batch *b, constraint *c, uint32_t count, velocities *v) {
    const wide zero = wide_of(0), least = wide_of(b->step->impact_speed);
    wide given = zero, fastest = zero, load = zero, kept = zero;
    for (uint32_t k = 0; k < count; k++) {
        given = wide_add(given, wide_add(c->points[k].total, c->points[k].impulse));
        fastest =
            wide_if_positive(c->points[k].impulse, wide_max(fastest, c->approaches[k]), fastest);
    }
    const wide is_impact =
        wide_min(wide_sub(fastest, least),
                 wide_sub(wide_mul(fastest, wide_of(1.5f)), wide_mul(given, c->normal_yield)));
    if (!wide_any_positive(is_impact)) {
        return;
    }
    for (uint32_t round = 0; round < (count == 1 ? 1u : IMPACT_ROUNDS); round++) {
        load = relax_points(b, c, count, v);
    }
    for (uint32_t k = 0; k < count; k++) {
        point_constraint *p = &c->points[k];
        const wide spent = wide_if_positive(wide_min(is_impact, wide_sub(c->approaches[k], least)),
                                            p->impulse, zero);
        p->total = wide_add(p->total, spent);
        p->impulse = wide_sub(p->impulse, spent);
        kept = wide_add(kept, p->impulse);
    }
    const wide share = wide_if_positive(wide_sub(load, kept), wide_div(kept, load), wide_of(1));
    c->grip = (grip){{wide_mul(c->grip.sliding[0], share), wide_mul(c->grip.sliding[1], share)},
                     wide_mul(c->grip.twist, share)};
}

// The gaps follow the bodies' travel along the same levers as the speeds do, which is exact for a
// ball however fast it rolls.
WIDE_FUNCTION void relax(const batch *b, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        const contact_group *group = &b->groups[i];
        constraint *c = (constraint *)b->constraints + i;
        const velocities travel = {{gather_twists(&b->motions->travel, group->bodies[0]),
                                    gather_twists(&b->motions->travel, group->bodies[1])}};
        const wide parted = linear_speed(c->normal, &travel);
        for (uint32_t k = 0; k < group->point_count; k++) {
            point_constraint *p = &c->points[k];
            p->gap = wide_add(wide_add(p->start_gap, parted), turning_speed(&p->lever, &travel));
        }
        velocities v = gather(b, group);
        relax_points(b, c, group->point_count, &v);
        if (c->may_strike) {
            velocities copy = v; // so that `v` can stay in registers
            settle_impacts(b, c, group->point_count, &copy);
            v = copy;
        }
        for (uint32_t k = 0; k < group->point_count; k++) {
            c->points[k].total = wide_add(c->points[k].total, c->points[k].impulse);
        }
        scatter(b, group, &v);
    }
}

// Brings the points that have struck to their share of the speed that they came with.
WIDE_INLINE void push_struck(const batch *b, const constraint *c, uint32_t count,
                             wide impulses[GFT_MANIFOLD_POINTS], velocities *v) {
    const wide zero = wide_of(0);
    pushing so_far = {linear_speed(c->normal, v), zero};
    // They take several turns, so that a flat face does not come off spinning.
    for (uint32_t round = 0; round < (count == 1 ? 1u : 3u); round++) {
        for (uint32_t k = 0; k < count; k++) {
            const point_constraint *p = &c->points[k];
            const wide has_struck =
                wide_min(p->total, wide_sub(c->approaches[k], wide_of(b->step->impact_speed)));
            const wide lack = wide_sub(wide_mul(c->restitution, c->approaches[k]),
                                       wide_add(so_far.speed, turning_speed(&p->lever, v)));
            push(c, &p->lever, &impulses[k],
                 wide_if_positive(has_struck, wide_mad(impulses[k], p->mass, lack), zero), v,
                 &so_far);
        }
    }
    apply_linear(v, c, wide3_scale(c->normal, so_far.sum));
}

// Ends each impact within its step, with a bounce if there is restitution. Its impulses are not
// those that the next step begins with.
WIDE_FUNCTION void bounce(const batch *b, uint32_t begin, uint32_t end) {
    const wide zero = wide_of(0);
    for (uint32_t i = begin; i < end; i++) {
        const contact_group *group = &b->groups[i];
        constraint *c = (constraint *)b->constraints + i;
        if (!c->may_strike) {
            continue;
        }
        velocities v = gather(b, group);
        wide impulses[GFT_MANIFOLD_POINTS] = {zero, zero, zero, zero};
        push_struck(b, c, group->point_count, impulses, &v);
        rub(c, &(grip){{zero, zero}, zero}, &v,
            wide_add(wide_add(impulses[0], impulses[1]), wide_add(impulses[2], impulses[3])), zero);
        push_struck(b, c, group->point_count, impulses, &v);
        for (uint32_t k = 0; k < group->point_count; k++) {
            c->points[k].total = wide_add(c->points[k].total, impulses[k]);
        }
        scatter(b, group, &v);
    }
}

const contact_kernels KERNELS = {
    sizeof(constraint), prepare, warm_start, solve, relax, bounce, store};

#endif
