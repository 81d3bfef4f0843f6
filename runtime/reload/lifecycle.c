// The calls of a module's lifecycle table, and what the runtime does around each.
#include "reload/lifecycle.h"

#include "capture/snapshots.h"
#include "modules/guard.h"
#include "modules/state.h"
#include "modules/status.h"
#include "modules/tables.h"
#include "modules/wiring.h"
#include "reload/parking.h"
#include "reload/warnings.h"
#include "services/background.h"
#include "services/events.h"
#include "services/registry.h"
#include "types/migration.h"
#include "types/values.h"

#include <graft/frame.h>

static uint64_t revision;

uint64_t lifecycle_revision(void) {
    return revision;
}

static void call_plain(void *context) {
    (*(const gft_function *)context)();
}

// `error` is given for the two calls that can fail.
static bool call(module *m, const char *what, gft_function function, guard_timeout timeout,
                 gft_error *error) {
    gft_error failure = {""};
    if (!m->code->has_run && m->code->desc.prepare) {
        m->code->desc.prepare();
    }
    m->code->has_run = true;
    const bool returned = !function || guard_run(&(guard_call){.owner = m,
                                                               .what = what,
                                                               .timeout = timeout,
                                                               .failure = error ? &failure : NULL,
                                                               .kind = "lifecycle"},
                                                 call_plain, &function);
    return (returned && !m->faulted && !failure.message[0]) ||
           gft_fail(error, "its `%s` failed: %s", what,
                    failure.message[0] ? failure.message : "it faulted");
}

static bool providers_run(const module *m) {
    for (uint32_t i = 0; i < m->code->desc.interface_count; i++) {
        const gft_interface_use *use = &m->code->desc.interfaces[i];
        const module *provider = use->role == GFT_ROLE_USES ? tables_provider(use) : NULL;
        if (provider && provider != m && !provider->runnable) {
            return false;
        }
    }
    return true;
}

void lifecycle_refresh(void) {
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        m->runnable = m->attached && !m->broken && providers_run(m);
    }
    for (uint32_t i = 0; i < modules.count; i++) {
        tables_bind(modules.items[i]);
    }
}

// After `m` has started or stopped. One that provides nothing changes no other module's tables,
// which keeps a large set from being bound anew for each of its modules.
static void refresh_after(module *m) {
    bool others_change = build_provides_any(m->code);
    for (uint32_t i = 0; i < modules.count && !others_change; i++) {
        const module *other = modules.items[i];
        others_change = other != m && other->runnable != (other->attached && !other->broken);
    }
    if (others_change) {
        lifecycle_refresh();
    } else {
        m->runnable = m->attached && !m->broken && providers_run(m);
        tables_bind(m);
    }
}

static void attach_hooks_and_call(void) {
    const gft_lifecycle *lifecycle = &guard_current().owner->code->desc.lifecycle;
    if (lifecycle->attach) {
        lifecycle->attach();
    }
    if (lifecycle->step) {
        gft_frame->hook(GFT_PHASE_STEP, "step", lifecycle->step);
    }
    if (lifecycle->update) {
        gft_frame->hook(GFT_PHASE_UPDATE, "update", lifecycle->update);
    }
}

bool lifecycle_attach(module *m, gft_error *error) {
    revision++;
    registry_mark(m->handle);
    m->participant = (gft_participant){0};
    m->runnable = true;
    m->attached = call(m, "attach", attach_hooks_and_call, TIMEOUT_NORMAL, error);
    return m->attached;
}

// For `detach` and `shutdown`. The code is leaving, so a fault in it needs no rollback.
static void call_ignoring_faults(module *m, const char *what, gft_function function,
                                 guard_timeout timeout) {
    const bool had_faulted = m->faulted;
    call(m, what, function, timeout, NULL);
    m->faulted = had_faulted;
}

void lifecycle_detach(module *m) {
    if (m->attached) {
        revision++;
        m->attached = false;
        call_ignoring_faults(m, "detach", m->code->desc.lifecycle.detach, TIMEOUT_NORMAL);
    }
}

static void free_owned_data(module *m, bool run_goes_on) {
    background_drain(m);
    revision++;
    snapshots_drop(m);
    m->participant = (gft_participant){0};
    m->initialized = false;
    m->runnable = false;
    m->faulted = false;
    registry_drop(m->handle);
    state_delete(m->code->state_type, m->state);
    m->state = NULL;
    migration_forget_pointers();
    if (!parking_holds(m->name)) {
        migration_forget(m->name);
    }
    module_renew_handle(m);
    refresh_after(m);
    if (run_goes_on) {
        status_report(m, GFT_MODULE_REMOVED, NULL);
        events_deliver();
    }
}

void lifecycle_stop(module *m, bool run_goes_on) {
    if (m->initialized) {
        background_drain(m);
        lifecycle_detach(m);
        call_ignoring_faults(m, "shutdown", m->code->desc.lifecycle.shutdown, TIMEOUT_LONG);
        free_owned_data(m, run_goes_on);
    }
}

static bool initialize(module *m, gft_error *error) {
    warn_of_statics(m, NULL);
    m->state = m->code->state_type ? state_new(m->code->state_type) : NULL;
    if (m->code->state_type && !m->state) {
        return gft_fail(error, "out of memory");
    }
    m->runnable = true;
    tables_bind(m);
    parking_arrive(m);
    m->initialized = call(m, "init", m->code->desc.lifecycle.init, TIMEOUT_LONG, error);
    if (m->initialized) {
        parking_start(m);
    }
    return m->initialized;
}

void lifecycle_suspend(module *m) {
    m->broken = true;
    m->faulted = false;
    lifecycle_refresh();
    gft_error others = {""};
    for (uint32_t i = 0; i < modules.count; i++) {
        const module *other = modules.items[i];
        if (!other->broken && !providers_run(other)) {
            gft_fail(&others, "%s%s%s", others.message, others.message[0] ? ", " : ", with ",
                     other->name.text);
        }
    }
    status_report(m, GFT_MODULE_SUSPENDED, NULL);
    if (gft_host->options()->no_watch) {
        gft_log_error(
            "the module \"%s\" cannot go on, and no new build is watched for, so the run ends",
            m->name.text);
        gft_host->quit(false);
    } else {
        gft_log_warning("the module \"%s\" is suspended until its next build%s", m->name.text,
                        others.message);
    }
}

static bool start(module *m, gft_error *error);

// Those that started without an optional interface attach again when it comes, to register with it.
static bool reattach_optional_users(const module *provider, gft_error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < modules.count; i++) {
        module *m = modules.items[i];
        if (m != provider && m->runnable && wiring_has_role(m->code, GFT_ROLE_OPTIONAL, provider)) {
            lifecycle_detach(m);
            ok = start(m, error);
        }
    }
    return ok;
}

static bool start(module *m, gft_error *error) {
    const bool is_new = !m->initialized;
    gft_error cause;
    if ((m->initialized || initialize(m, &cause)) && lifecycle_attach(m, &cause)) {
        registry_sweep(m->handle);
        refresh_after(m);
        return !is_new || !build_provides_any(m->code) || reattach_optional_users(m, error);
    }
    const bool crashed = m->faulted;
    if (!m->initialized) {
        free_owned_data(m, crashed || !error);
    }
    if (!crashed && error) {
        return gft_fail(error, "the module \"%s\" cannot start: %s", m->name.text, cause.message);
    }
    if (!crashed) {
        gft_log_error("the module \"%s\" cannot start: %s", m->name.text, cause.message);
        status_report(m, GFT_MODULE_REJECTED, cause.message);
    }
    lifecycle_suspend(m);
    return true;
}

void lifecycle_replace_settings(module *m, void *settings) {
    background_drain(m);
    lifecycle_detach(m);
    value_delete(m->code->settings_type, m->settings);
    m->settings = settings;
    tables_bind(m);
    start(m, NULL);
}

bool lifecycle_resume(gft_error *error) {
    lifecycle_refresh();
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        if (!m->attached && !m->broken && providers_run(m) && !start(m, error)) {
            return false;
        }
    }
    return true;
}
