// Cuts the islands into batches, and runs each through its substeps. A small batch is one worker's.
// A large one is shared out colour by colour, which changes no result.
#include "batch.h"

#include <stdatomic.h>

// Contacts of one colour share no dynamic body. Those that find no colour come first, one by one.
enum { COLORS = 32, NO_COLOR = 0, RUNS = COLORS + 1 };
// A batch is closed at this many contacts and bodies, and may be shared from this many.
enum { BATCH_WORK = 768, SHARED_WORK = 3072 };
enum { GROUPS_PER_JOB = 8, BODIES_PER_JOB = 512 };

typedef struct batch_run {
    batch batch;
    const contact_kernels *kernels;
    island *islands;
    uint32_t island_count;
    physics_link **links;
    uint32_t link_count;
    uint32_t *colors_used;     // by body
    uint8_t *keys;             // by link: its run, and then its number of points
    uint32_t starts[RUNS + 1]; // the first group of each run
    bool is_shared;
} batch_run;

typedef struct shared_stage {
    const batch *batch;
    stage_fn run;
    uint32_t first;
} shared_stage;

static void run_share(gft_range range, void *context) {
    const shared_stage *stage = context;
    stage->run(stage->batch, stage->first + range.begin, stage->first + range.end);
}

static void run_stage(const batch_run *r, stage_fn run, uint32_t begin, uint32_t end,
                      uint32_t per_job) {
    if (r->is_shared && end - begin >= 2 * per_job) {
        gft_jobs->parallel_for(end - begin, per_job, run_share,
                               &(shared_stage){&r->batch, run, begin});
    } else if (end > begin) {
        run(&r->batch, begin, end);
    }
}

static void run_colors(const batch_run *r, stage_fn run) {
    run(&r->batch, 0, r->starts[r->is_shared ? 1 : RUNS]);
    for (uint32_t color = 1; color < RUNS && r->is_shared; color++) {
        run_stage(r, run, r->starts[color], r->starts[color + 1], GROUPS_PER_JOB);
    }
}

static void load_bodies(const batch *b, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        body *own = &b->step->bodies[b->bodies[i]];
        const float keep = 1 / (1 + b->substep * own->damping),
                    keep_spin = 1 / (1 + b->substep * own->spin_damping);
        const gft_vec3 v = own->velocity, w = own->spin,
                       gain = gft_vec3_scale(own->acceleration, b->substep),
                       spin_gain = gft_vec3_scale(own->spin_acceleration, b->substep);
        own->local = i;
        b->motions[i] = (motion){.velocity.all = {v.x, v.y, v.z, w.x, w.y, w.z}, .travel.all = {0}};
        b->drives[i] =
            (drive){.gain.all = {gain.x, gain.y, gain.z, spin_gain.x, spin_gain.y, spin_gain.z},
                    .keep.all = {keep, keep, keep, keep_spin, keep_spin, keep_spin}};
    }
}

static void accelerate(const batch *b, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        twist velocity = b->motions[i].velocity;
        const drive d = b->drives[i];
        for (uint32_t k = 0; k < LANES; k++) {
            velocity.all[k] = (velocity.all[k] + d.gain.all[k]) * d.keep.all[k];
        }
        b->motions[i].velocity = velocity;
    }
}

static void move(const batch *b, uint32_t begin, uint32_t end) {
    const float substep = b->substep;
    for (motion *m = b->motions + begin; m < b->motions + end; m++) {
        for (uint32_t k = 0; k < LANES; k++) {
            m->travel.all[k] += m->velocity.all[k] * substep;
        }
    }
    for (uint32_t i = begin; i < end && b->turns; i++) {
        b->turns[i] = gft_quat_normalize(gft_quat_mul(
            rotation_by(gft_vec3_scale(b->motions[i].velocity.angular, substep)), b->turns[i]));
    }
}

// A kinematic body is read by other batches, and has not changed its velocities.
static void store_bodies(const batch *b, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        body *own = &b->step->bodies[b->bodies[i]];
        const motion *m = &b->motions[i];
        const bool is_finite = isfinite(gft_vec3_length_squared(m->velocity.linear) +
                                        gft_vec3_length_squared(m->velocity.angular) +
                                        gft_vec3_length_squared(m->travel.linear) +
                                        gft_vec3_length_squared(m->travel.angular));
        if (is_finite) {
            own->moved = m->travel.linear;
            own->turned = b->turns ? b->turns[i] : rotation_by(m->travel.angular);
        } else {
            own->problem = BODY_BAD_MOTION;
        }
        if (own->mass > 0) {
            own->velocity = is_finite ? m->velocity.linear : gft_vec3_make(0, 0, 0);
            own->spin = is_finite ? m->velocity.angular : gft_vec3_make(0, 0, 0);
        }
    }
}

// The batch's number for a body of the step's. A kinematic one is copied for each use.
static uint32_t local_number(batch *b, uint32_t number) {
    const body *own = &b->step->bodies[number];
    if (own->mass > 0 || number == 0) {
        return number ? own->local : b->body_count;
    }
    b->motions[b->motion_count] =
        (motion){.velocity.all = {own->velocity.x, own->velocity.y, own->velocity.z, own->spin.x,
                                  own->spin.y, own->spin.z}};
    return b->motion_count++;
}

// Contacts with scenery take the last colours, so that they have the last word.
static uint32_t choose_run(const batch_run *r, const physics_link *link) {
    const body *bodies = r->batch.step->bodies, *second = &bodies[link->bodies[1]];
    uint32_t *first_used = &r->colors_used[bodies[link->bodies[0]].local];
    uint32_t *second_used = second->mass > 0 ? &r->colors_used[second->local] : first_used;
    const uint32_t used = *first_used | *second_used;
    if (used == UINT32_MAX) {
        return NO_COLOR;
    }
    const uint32_t color =
        second->mass > 0 ? gft_lowest_bit(used ^ UINT32_MAX) : gft_highest_bit(used ^ UINT32_MAX);
    *first_used |= 1u << color;
    *second_used |= 1u << color;
    return 1 + color;
}

// Within a colour, contacts with as many points lie together, so that few lanes are idle.
static void group_contacts(batch_run *r) {
    batch *b = &r->batch;
    uint32_t places[RUNS * GFT_MANIFOLD_POINTS] = {0}, lanes = 0;
    memset(r->colors_used, 0, b->body_count * sizeof *r->colors_used);
    for (uint32_t i = 0; i < r->link_count; i++) {
        r->keys[i] = (uint8_t)(choose_run(r, r->links[i]) * GFT_MANIFOLD_POINTS +
                               GFT_MANIFOLD_POINTS - r->links[i]->count);
        places[r->keys[i]] += r->keys[i] < GFT_MANIFOLD_POINTS ? LANES : 1;
    }
    for (uint32_t run = 0; run < RUNS; run++) {
        r->starts[run] = lanes / LANES;
        for (uint32_t key = run * GFT_MANIFOLD_POINTS; key < (run + 1) * GFT_MANIFOLD_POINTS;
             key++) {
            lanes += places[key];
            places[key] = lanes - places[key];
        }
        lanes = (lanes + LANES - 1) / LANES * LANES;
    }
    r->starts[RUNS] = lanes / LANES;
    contact_group empty = {0};
    for (uint32_t lane = 0; lane < LANES; lane++) {
        empty.bodies[0][lane] = empty.bodies[1][lane] = b->body_count;
    }
    for (uint32_t i = 0; i < r->starts[RUNS]; i++) {
        b->groups[i] = empty;
    }
    for (uint32_t i = 0; i < r->link_count; i++) {
        physics_link *link = r->links[i];
        const uint32_t place = places[r->keys[i]], lane = place % LANES;
        contact_group *group = &b->groups[place / LANES];
        places[r->keys[i]] += r->keys[i] < GFT_MANIFOLD_POINTS ? LANES : 1;
        group->links[lane] = link;
        group->bodies[0][lane] = local_number(b, link->bodies[0]);
        group->bodies[1][lane] = local_number(b, link->bodies[1]);
        group->point_count = link->count > group->point_count ? link->count : group->point_count;
    }
}

static batch_run describe(const step *s, uint32_t number) {
    island *first = &s->islands[s->batch_starts[number]];
    const island *last = &s->islands[s->batch_starts[number + 1] - 1];
    batch_run r = {
        .batch = {.step = s,
                  .bodies = s->island_bodies + first->first_body,
                  .body_count = last->first_body + last->body_count - first->first_body,
                  .joint_count = last->first_joint + last->joint_count - first->first_joint,
                  .substep = STEP_SECONDS / (float)first->substeps},
        .kernels = &portable_kernels,
        .islands = first,
        .island_count = (uint32_t)(last - first) + 1,
        .links = s->island_links + first->first_link,
        .link_count = last->first_link + last->link_count - first->first_link};
#ifdef HAS_AVX2_KERNELS
    r.kernels = physics->avx2 ? &avx2_kernels : r.kernels;
#endif
    const uint32_t work = r.batch.body_count + r.link_count;
    r.is_shared = work >= SHARED_WORK &&
                  (uint64_t)2 * work * gft_jobs->workers() > s->body_count + s->link_count &&
                  gft_jobs->workers() > 1;
    return r;
}

// The constraints have a buffer of their own, since their number is known only when the contacts
// have their colours.
static size_t lay_out(batch_run *r, layout room) {
    batch *b = &r->batch;

    const size_t most_motions = (size_t)b->body_count + 1 + r->link_count + b->joint_count;
    b->motions = LAY_OUT(&room, motion, most_motions);
    b->drives = LAY_OUT(&room, drive, b->body_count);
    b->turns = b->joint_count ? LAY_OUT(&room, gft_quat, most_motions) : NULL;
    b->joints = layout_take(&room, b->joint_count * joint_rows_size());
    b->groups = LAY_OUT(&room, contact_group, (size_t)r->link_count + RUNS);
    r->colors_used = LAY_OUT(&room, uint32_t, b->body_count);
    r->keys = LAY_OUT(&room, uint8_t, r->link_count);
    return room.size;
}

// False if memory ran out.
static bool set_up(batch_run *r, uint32_t worker) {
    batch *b = &r->batch;
    physics_buffer *buffers = &physics->batch_buffers.items[(size_t)2 * worker];
    uint8_t *memory = buffer_reserve(&buffers[0], lay_out(r, (layout){0}));
    if (!memory) {
        return false;
    }
    lay_out(r, (layout){memory, 0});
    run_stage(r, load_bodies, 0, b->body_count, BODIES_PER_JOB);
    b->motions[b->body_count] = (motion){.velocity.all = {0}, .travel.all = {0}};
    b->motion_count = b->body_count + 1;
    group_contacts(r);
    for (uint32_t i = 0; b->turns && i < b->motion_count + b->joint_count; i++) {
        b->turns[i] = gft_quat_identity();
    }
    for (uint32_t i = 0; i < b->joint_count; i++) {
        joint *j = &b->step->joints[b->step->island_joints[r->islands->first_joint + i]];
        const uint32_t first = local_number(b, j->bodies[0]),
                       second = local_number(b, j->bodies[1]);
        joint_prepare(b, i, j, (uint32_t[]){first, second});
    }
    b->constraints = buffer_reserve(&buffers[1], r->starts[RUNS] * r->kernels->constraint_size);
    return b->constraints != NULL;
}

static bool solve_batch(batch_run *r, uint32_t worker) {
    const batch *b = &r->batch;
    if (!set_up(r, worker)) {
        return false;
    }
    run_stage(r, r->kernels->prepare, 0, r->starts[RUNS], GROUPS_PER_JOB);
    for (uint32_t substep = 0; substep < r->islands->substeps; substep++) {
        run_stage(r, accelerate, 0, b->body_count, BODIES_PER_JOB);
        joints_warm_start(b);
        run_colors(r, r->kernels->warm_start);
        joints_solve(b);
        run_colors(r, r->kernels->solve);
        run_stage(r, move, 0, b->motion_count, BODIES_PER_JOB);
        joints_relax(b);
        run_colors(r, r->kernels->relax);
    }
    run_colors(r, r->kernels->bounce);
    run_stage(r, r->kernels->store, 0, r->starts[RUNS], GROUPS_PER_JOB);
    run_stage(r, store_bodies, 0, b->body_count, BODIES_PER_JOB);
    joints_finish(b);
    for (uint32_t i = 0; i < r->island_count; i++) {
        sleep_time_island(b->step, &r->islands[i]);
    }
    return true;
}

typedef struct small_batches {
    const step *step;
    atomic_bool out_of_memory;
} small_batches;

static void solve_if_small(gft_range range, void *context) {
    small_batches *all = context;
    batch_run r = describe(all->step, range.begin);
    if (!r.is_shared && !solve_batch(&r, range.worker)) {
        all->out_of_memory = true;
    }
}

bool islands_solve(const step *s) {
    uint32_t count = 0, work = 0;
    for (uint32_t i = 0; i < s->island_count; i++) {
        const island *home = &s->islands[i];
        if (i == 0 || work >= BATCH_WORK || home->substeps != home[-1].substeps) {
            s->batch_starts[count++] = i;
            work = 0;
        }
        work += home->body_count + home->link_count + 8 * home->joint_count;
    }
    s->batch_starts[count] = s->island_count;
    small_batches small = {.step = s};
    bool complete =
        gft_jobs->parallel_for(count, 1, solve_if_small, &small) && !small.out_of_memory;
    for (uint32_t i = 0; i < count; i++) {
        batch_run r = describe(s, i);
        complete = complete && (!r.is_shared || solve_batch(&r, 0));
    }
    return complete;
}
