// Where a call comes from, and so whether its change is made at once, deferred or refused.
#include "changes.h"

bool ecs_may_define(const char *action) {
    const ecs_worker *worker_state = ecs_own_worker();
    if (worker_state) {
        atomic_store_explicit(&worker_state->task->refused, action, memory_order_relaxed);
        return false;
    }
    if (gft_jobs->worker() != 0) {
        gft_log_error("%s called %s in a job; it is for the main thread, or for "
                      "gft_ecs->parallel_each",
                      ecs_caller(), action);
        ecs_count_refusal();
        return false;
    }
    return true;
}

bool ecs_refuse_in_reload(const char *action) {
    if (world->backups.count) {
        gft_log_error("%s called %s during a reload that can still be undone; in attach, only "
                      "register",
                      ecs_caller(), action);
    }
    return world->backups.count != 0;
}

bool ecs_may_change(const char *action) {
    if (!ecs_may_define(action) || ecs_refuse_in_reload(action)) {
        return false;
    }
    if (world->deferrals) {
        gft_log_error("%s called %s in an observer or after gft_ecs->defer, where it cannot wait "
                      "as other changes do; post an event, and call it in the listener",
                      ecs_caller(), action);
    }
    return world->deferrals == 0;
}

GFT_NOINLINE void ecs_report_stale(const char *action, gft_entity entity) {
    gft_log_error("%s called %s with %s; test it with gft_ecs->alive first", ecs_caller(), action,
                  gft_is_null(entity) ? "a null entity"
                                      : "a stale entity, which has been destroyed");
}
