// Chooses the builds that go into a swap, reports those that are rejected, and recovers from
// faults.
#include "reload/reload.h"

#include "modules/status.h"
#include "platform/system.h"
#include "profile/profile.h"
#include "reload/lifecycle.h"
#include "reload/swap.h"
#include "services/background.h"

#include <graft/hash.h>

// A module that always has a background job would never be swapped; after this long the frame
// waits.
#define JOB_TIMEOUT (5 * OS_SECOND)

static bool retry_pending;
static uint64_t waiting_since;
static uint32_t swaps_made;
static reload_hooks hooks;

void reload_set_hooks(reload_hooks given) {
    hooks = given;
}

static void reject(module *m, const char *reason) {
    gft_log_error("the new build of \"%s\" is rejected, and the old one %s: %s", m->name.text,
                  m->broken ? "stays suspended" : "runs on", reason);
    status_report(m, GFT_MODULE_REJECTED, reason);
}

void reload_offer(module *m) {
    build_free(m->waiting);
    m->waiting = NULL;
    m->rejection_hash = 0;
    if (m->code->desc.not_reloadable) {
        reject(m, "the module is declared not_reloadable, so the change takes effect with the next "
                  "run, or when `graft reset --process` moves the game into a new process");
        return;
    }
    gft_error error;
    const uint32_t span = profile_enter(m->name.text, "load library", "reload");
    m->waiting = build_load(m->path.text, m->name.text, &error);
    profile_leave(span);
    if (!m->waiting) {
        gft_fail(&error, "%s: %s", m->path.text, error.message);
        reject(m, error.message);
    }
    reload_retry();
}

void reload_retry(void) {
    retry_pending = true;
}

bool reload_is_pending(void) {
    return retry_pending;
}

static module *first_planned(void) {
    for (uint32_t i = 0; i < modules.count; i++) {
        if (modules.items[i]->planned != modules.items[i]->code) {
            return modules.items[i];
        }
    }
    return NULL;
}

static void clear_plan(void) {
    for (uint32_t i = 0; i < modules.count; i++) {
        modules.items[i]->planned = modules.items[i]->code;
        modules.items[i]->planned_settings = NULL;
    }
    wiring_problem unused;
    wiring_order(&modules, &unused); // a failed swap may have left the order of its builds
}

static bool is_planned(const module *m) {
    return m && m->planned != m->code;
}

// The build stays waiting: rebuilding another module, or editing the set, may yet let it in.
static module *exclude_from_plan(const wiring_problem *problem) {
    module *const *pair = problem->between;
    module *m = is_planned(pair[0]) ? pair[0] : is_planned(pair[1]) ? pair[1] : first_planned();
    GFT_ASSERT(m);
    const module *other = m == pair[0] ? pair[1] : pair[0];
    const uint64_t rejection_hash = gft_hash_text(problem->error.message);
    if (rejection_hash != m->rejection_hash && problem->is_layout && other) {
        gft_log_warning("the new build of \"%s\" waits until \"%s\" is rebuilt too: %s",
                        m->name.text, other->name.text, problem->error.message);
        status_report(m, GFT_MODULE_WAITING, problem->error.message);
    } else if (rejection_hash != m->rejection_hash) {
        reject(m, problem->error.message);
    }
    m->rejection_hash = rejection_hash;
    m->planned = m->code;
    return m;
}

// Other modules' jobs may be calling into a provider, which matters only if its state is to move.
static bool jobs_block_swap(bool wait) {
    bool busy = false;
    for (uint32_t i = 0; i < modules.count; i++) {
        const module *m = modules.items[i];
        const bool provides = build_provides_any(m->code);
        const module *owner = provides && m->planned->state_type != m->code->state_type ? NULL : m;
        if (m->planned != m->code && wait) {
            background_drain(owner);
        }
        busy = busy || (m->planned != m->code && background_busy(owner));
    }
    return busy;
}

static bool must_wait_for_jobs(void) {
    const bool busy = jobs_block_swap(waiting_since && os_now() - waiting_since > JOB_TIMEOUT);
    waiting_since = !busy ? 0 : waiting_since ? waiting_since : os_now();
    return busy;
}

static void accept_builds(void) {
    swaps_made++;
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        if (m->planned == m->code) {
            continue;
        }
        build_free(m->previous);
        m->previous = m->broken || !m->initialized ? NULL : m->planned;
        if (!m->previous) {
            build_free(m->planned);
        }
        m->planned = m->code;
        m->waiting = NULL;
        m->swap = swaps_made;
        m->broken = false;
        gft_log_info("reloaded %s", m->name.text);
        status_report(m, GFT_MODULE_RELOADED, NULL);
    }
}

static bool swap_in(wiring_problem *problem) {
    if (hooks.before_swap) {
        hooks.before_swap();
    }
    const bool swapped = swap_run(SWAP_FOR_EDIT, problem);
    if (!swapped && hooks.after_failed_swap) {
        hooks.after_failed_swap();
    }
    return swapped;
}

// Narrows the plan until it can be carried out, or is empty. When two new builds disagree, either
// may suit the running code; so the one that is left out goes to `deferred`, to be tried alone.
static bool try_plan(module_list *deferred) {
    bool swapped = false;
    while (!swapped && !retry_pending && first_planned()) {
        wiring_problem problem;
        if (!swap_check(&problem)) {
            module *m = problem.between[0];
            if (is_planned(m) && is_planned(problem.between[1]) && deferred &&
                gft_array_push(deferred, m)) {
                m->planned = m->code;
            } else {
                exclude_from_plan(&problem);
            }
        } else if (must_wait_for_jobs()) {
            retry_pending = true;
        } else if (swap_in(&problem)) {
            accept_builds();
            swapped = true;
        } else {
            module *failed =
                exclude_from_plan(&problem); // its own code has failed, so waiting is no use
            build_free(failed->waiting);
            failed->waiting = NULL;
        }
    }
    clear_plan();
    return swapped;
}

bool reload_apply(void) {
    if (!retry_pending) {
        return false;
    }
    retry_pending = false;
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        m->planned = m->waiting ? m->waiting : m->code;
    }
    module_list deferred = {0};
    bool swapped = try_plan(&deferred);
    for (uint32_t i = 0; i < deferred.count; i++) {
        deferred.items[i]->planned = deferred.items[i]->waiting;
        swapped = try_plan(NULL) || swapped;
    }
    gft_array_free(&deferred);
    lifecycle_resume(NULL);
    return swapped;
}

// The modules that were swapped together may have to go back together.
static bool swap_back(module *m, swap_purpose purpose, wiring_problem *problem) {
    m->planned = m->previous;
    if (!swap_check(problem)) {
        for (uint32_t i = 0; i < modules.count; i++) {
            module *other = modules.items[i];
            other->planned =
                other->swap == m->swap && other->previous ? other->previous : other->code;
        }
    }
    return swap_check(problem) && !jobs_block_swap(true) && swap_run(purpose, problem);
}

bool reload_roll_back(module *m, swap_purpose purpose) {
    wiring_problem problem;
    const bool rolled_back = m->previous && swap_back(m, purpose, &problem);
    for (uint32_t i = 0; rolled_back && i < modules.count; i++) {
        module *other = modules.items[i];
        if (other->planned == other->code) {
            continue;
        }
        // A build that was only rolled back with the faulty one waits for that one's next build.
        if (other != m && !other->waiting) {
            other->waiting = other->planned;
        } else {
            build_free(other->planned);
        }
        other->previous = NULL;
        gft_log_warning("the module \"%s\" is back on its previous build%s", other->name.text,
                        purpose == SWAP_FOR_EDIT ? ", with its current data" : "");
        status_report(other, GFT_MODULE_ROLLED_BACK, NULL);
    }
    clear_plan();
    if (!rolled_back && m->previous) {
        gft_log_warning("the module \"%s\" cannot go back to its previous build: %s", m->name.text,
                        problem.error.message);
    }
    lifecycle_refresh();
    return rolled_back;
}

void reload_recover_module(module *m) {
    if (!reload_roll_back(m, SWAP_FOR_EDIT)) {
        lifecycle_suspend(m);
    }
}

void reload_recover(void) {
    for (uint32_t i = 0; i < modules.count; i++) {
        if (modules.items[i]->faulted) {
            reload_recover_module(modules.items[i]);
        }
    }
}

bool reload_exchange(gft_error *error) {
    wiring_problem problem;
    const bool any = first_planned() != NULL;
    const bool swapped = any && swap_check(&problem) && !jobs_block_swap(true) &&
                         swap_run(SWAP_FOR_HISTORY, &problem);
    for (uint32_t i = 0; swapped && i < modules.count; i++) {
        module *m = modules.items[i];
        if (m->planned != m->code) {
            build_hold(m->code);
            build_free(m->planned);
        }
    }
    clear_plan();
    lifecycle_refresh();
    return swapped || !any || gft_fail(error, "%s", problem.error.message);
}
