// Solves contacts eight at a time. It is compiled once for each kind of `wide`, and defines
// KERNELS.
#ifndef PHYSICS_KERNELS_H
#define PHYSICS_KERNELS_H

#include "preparation.h"

// A contact's spring. A pyramid of 20 rows trembles if it is stiffer, or much more damped; a tower
// buckles sooner if it is softer.
#define CONTACT_CYCLES_PER_SUBSTEP 0.2f
#define CONTACT_DAMPING 2.0f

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
            apply_spins(&v, c->sliding[k].spins, c->sliding_impulses[k]);
            impulse = wide3_mad(impulse, c->tangents[k], c->sliding_impulses[k]);
        }
        apply_spins(&v, c->twist_spins, c->twist_impulse);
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

WIDE_INLINE void rub(constraint *c, velocities *v, wide load, wide twist_load) {
    const wide most_twist = wide_mul(c->friction, twist_load), most = wide_mul(c->friction, load);
    const wide twisting = wide3_dot(c->normal, wide3_sub(v->of[0].angular, v->of[1].angular));
    const wide twist_impulse = wide_max(
        wide_min(wide_sub(c->twist_impulse, wide_mul(c->twist_mass, twisting)), most_twist),
        wide_sub(wide_of(0), most_twist));
    apply_spins(v, c->twist_spins, wide_sub(twist_impulse, c->twist_impulse));
    c->twist_impulse = twist_impulse;
    wide wanted[2], changes[2];
    for (uint32_t k = 0; k < 2; k++) {
        const wide speed =
            wide_add(linear_speed(c->tangents[k], v), turning_speed(&c->sliding[k], v));
        wanted[k] = wide_sub(c->sliding_impulses[k], wide_mul(c->sliding_mass, speed));
    }
    const wide length = wide_sqrt(wide_mad(wide_mul(wanted[0], wanted[0]), wanted[1], wanted[1]));
    const wide share = wide_if_positive(wide_sub(length, most), wide_div(most, length), wide_of(1));
    for (uint32_t k = 0; k < 2; k++) {
        const wide allowed = wide_mul(wanted[k], share);
        changes[k] = wide_sub(allowed, c->sliding_impulses[k]);
        c->sliding_impulses[k] = allowed;
        apply_spins(v, c->sliding[k].spins, changes[k]);
    }
    apply_linear(v, c,
                 wide3_mad(wide3_scale(c->tangents[0], changes[0]), c->tangents[1], changes[1]));
}

// The gaps follow the bodies' travel along the same levers as the speeds do, which is exact for a
// ball however fast it rolls.
WIDE_FUNCTION void relax(const batch *b, uint32_t begin, uint32_t end) {
    const wide rate = wide_of(1 / b->substep), zero = wide_of(0);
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
        pushing so_far = {linear_speed(c->normal, &v), zero};
        wide load = zero, twist_load = zero;
        for (uint32_t k = 0; k < group->point_count; k++) {
            point_constraint *p = &c->points[k];
            const wide speed = wide_add(wide_mad(so_far.speed, wide_max(p->gap, zero), rate),
                                        turning_speed(&p->lever, &v));
            push(c, &p->lever, &p->impulse, wide_sub(p->impulse, wide_mul(p->mass, speed)), &v,
                 &so_far);
            p->total = wide_add(p->total, p->impulse);
            load = wide_add(load, p->impulse);
            twist_load = wide_mad(twist_load, p->impulse, p->spoke);
        }
        apply_linear(&v, c, wide3_scale(c->normal, so_far.sum));
        rub(c, &v, load, twist_load);
        scatter(b, group, &v);
    }
}

// The points that have struck leave at their share of the speed that they came with, so an impact
// is over within its step. They take several turns, so that a flat face does not come off spinning.
WIDE_FUNCTION void bounce(const batch *b, uint32_t begin, uint32_t end) {
    const wide zero = wide_of(0);
    for (uint32_t i = begin; i < end; i++) {
        const contact_group *group = &b->groups[i];
        constraint *c = (constraint *)b->constraints + i;
        if (!c->may_strike) {
            continue;
        }
        velocities v = gather(b, group);
        pushing so_far = {linear_speed(c->normal, &v), zero};
        wide impulses[GFT_MANIFOLD_POINTS] = {zero, zero, zero, zero};
        const uint32_t count = group->point_count, turns = count == 1 ? 1 : 6 * count;
        for (uint32_t turn = 0, k = 0; turn < turns; turn++, k = k + 1 < count ? k + 1 : 0) {
            const point_constraint *p = &c->points[k];
            const wide has_struck =
                wide_min(p->total, wide_sub(c->approaches[k], wide_of(b->step->impact_speed)));
            const wide lack = wide_sub(wide_mul(c->restitution, c->approaches[k]),
                                       wide_add(so_far.speed, turning_speed(&p->lever, &v)));
            push(c, &p->lever, &impulses[k],
                 wide_if_positive(has_struck, wide_mad(impulses[k], p->mass, lack), zero), &v,
                 &so_far);
        }
        for (uint32_t k = 0; k < group->point_count; k++) {
            c->points[k].total = wide_add(c->points[k].total, impulses[k]);
        }
        apply_linear(&v, c, wide3_scale(c->normal, so_far.sum));
        scatter(b, group, &v);
    }
}

const contact_kernels KERNELS = {
    sizeof(constraint), prepare, warm_start, solve, relax, bounce, store};

#endif
