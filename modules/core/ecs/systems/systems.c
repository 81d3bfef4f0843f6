// Systems: their registration, and the running of each phase's waves.
#include "systems.h"

// Reading the clock costs as much as a small system's block. So systems are timed in one frame of
// this many, and in each of this many frames after someone has asked for their times.
enum { TIMING_FRAMES = 64 };

static void report(ecs_system *system, const ecs_task *task) {
    const char *name = gft_registry->name(task->system);
    const char *module = gft_host->module_name(gft_registry->owner(task->system));
    if (task->refused && !system->misuse_reported) {
        system->misuse_reported = true;
        ecs_report_refusal(name, module, task->refused);
    }
    const char *undeclared = task->undeclared;
    if (undeclared) {
        system->isolated = true;
        world->scheduled_version = 0;
        gft_log_warning("the system %s of %s looked up %s while another system wrote it, so it "
                        "runs alone from now on; declare looks_up(%s)",
                        name, module, undeclared, undeclared);
    }
}

// Making a singleton may call observers, and they may make queries.
static void make_singletons(gft_query query) {
    for (uint32_t i = 0; ecs_query_get(query)->singletons >> i; i++) {
        const ecs_term term = ecs_query_get(query)->terms[i];
        if (term.access != GFT_ACCESS_SINGLETON) {
            continue;
        }
        const gft_entity found = ecs_singleton_find(term.component);
        ecs_component_at(term.component)->singleton = found;
        if (gft_is_null(found)) {
            ecs_singleton(ecs_component_at(term.component)->type);
        }
    }
}

// `first` begins a wave. One that is new, or has had no rows, has no times yet.
static bool is_due_for_timing(const ecs_system *first) {
    const uint64_t frame = gft_frame->time()->frames_run;
    return frame < world->timed_until || frame - first->timed_in >= TIMING_FRAMES ||
           !first->plan.laid_out || !first->plan.rows;
}

// While the timeline holds the game, it only draws.
static bool is_held(const ecs_system *system) {
    return gft_frame->time()->held && system->is_game && system->phase != GFT_PHASE_RENDER;
}

static void run_wave(const ecs_scheduled_system *scheduled, uint32_t count) {
    ecs_task tasks[ECS_MAX_WAVE];
    ecs_system *systems[ECS_MAX_WAVE] = {gft_registry->data(scheduled->system)};
    for (uint32_t i = 0; i < count; i++) {
        systems[i] = gft_registry->data(scheduled[i].system);
        if (!is_held(systems[i])) {
            make_singletons(systems[i]->query);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        tasks[i] = (ecs_task){.query = ecs_query_get(systems[i]->query),
                              .since = systems[i]->since,
                              .system = scheduled[i].system,
                              .failed = is_held(systems[i])};
    }
    ecs_run run = {.tasks = tasks,
                   .task_count = count,
                   .plan = &systems[0]->plan,
                   .serial = systems[0]->serial,
                   .timed = is_due_for_timing(systems[0])};
    ecs_execute(&run);
    systems[0]->timed_in = run.timed ? gft_frame->time()->frames_run : systems[0]->timed_in;
    for (uint32_t i = 0; i < count; i++) {
        systems[i]->nanoseconds = run.timed ? tasks[i].nanoseconds : systems[i]->nanoseconds;
        systems[i]->since = tasks[i].failed ? systems[i]->since : tasks[i].since;
        if (tasks[i].refused || tasks[i].undeclared) {
            report(systems[i], &tasks[i]);
        }
    }
}

void ecs_systems_run(void) {
    ecs_defer_force_end();
    world->growth = (ecs_growth){0};
    world->record_view->is_hidden = false;
    ecs_views_follow_records();
    ecs_views_open();
    ecs_schedule_update();
    const gft_phase phase = gft_frame->time()->phase;
    const ecs_scheduled_system *scheduled = world->schedule.items;
    for (uint32_t first = 0, count; first < world->schedule.count; first += count) {
        for (count = 1; first + count < world->schedule.count &&
                        scheduled[first + count].wave == scheduled[first].wave;) {
            count++;
        }
        if (scheduled[first].phase == phase) {
            run_wave(scheduled + first, count);
        }
    }
}

bool ecs_system_at(uint32_t index, gft_system_info *info) {
    if (ecs_is_direct()) {
        ecs_schedule_update();
        world->timed_until = gft_frame->time()->frames_run + TIMING_FRAMES;
    }
    if (index >= world->schedule.count) {
        return false;
    }
    const ecs_scheduled_system scheduled = world->schedule.items[index];
    const ecs_system *system = gft_registry->data(scheduled.system);
    *info = (gft_system_info){.name = gft_registry->name(scheduled.system),
                              .owner = gft_registry->owner(scheduled.system),
                              .phase = scheduled.phase,
                              .wave = scheduled.wave,
                              .nanoseconds = system->nanoseconds};
    return true;
}

static bool is_valid(const gft_system *system) {
    if (!system->name || !system->run) {
        gft_log_error("%s registered a system without a name or a `run` function", ecs_caller());
        return false;
    }
    if ((unsigned)system->phase > GFT_PHASE_RENDER) {
        gft_log_error("the system %s of %s will not run: the last phase for one is RENDER",
                      system->name, ecs_caller());
        return false;
    }
    return true;
}

void ecs_system_add(const gft_system *desc) {
    gft_system system;
    gft_desc_copy(gft_system, &system, desc);
    if (!ecs_may_define("gft_ecs->system") || !is_valid(&system)) {
        return;
    }
    const gft_query query = ecs_query_make(system.terms, system.term_count);
    if (gft_is_null(query)) {
        gft_log_error("the system %s of %s will not run", system.name, ecs_caller());
        return;
    }
    const gft_registration_desc registration = {
        .struct_size = sizeof registration,
        .provider = gft_self,
        .kind = gft_type_of(ecs_system),
        .name = system.name,
        .functions = {[ECS_RUN_PORTABLE] = (gft_function)system.run,
                      [ECS_RUN_AVX2] = (gft_function)system.run_avx2}};
    ecs_system *kept = gft_registry->data(gft_registry->add(&registration));
    if (kept) {
        gft_module_info owner;
        ecs_plan_init(&kept->plan);
        *kept = (ecs_system){.query = query,
                             .phase = system.phase ? system.phase : GFT_PHASE_STEP,
                             .serial = system.serial,
                             .is_game = ecs_module_named(ecs_caller(), &owner) && owner.is_game,
                             .before = gft_names->intern(system.before),
                             .after = gft_names->intern(system.after),
                             .since = gft_same(kept->query, query) ? kept->since : 0,
                             .plan = kept->plan};
    }
}
