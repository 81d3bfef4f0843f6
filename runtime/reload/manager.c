// Applies a set to the run: at the start, and again whenever its file is saved.
#include "reload/manager.h"

#include "modules/guard.h"
#include "modules/status.h"
#include "modules/tables.h"
#include "modules/wiring.h"
#include "news/news.h"
#include "reload/lifecycle.h"
#include "reload/parking.h"
#include "reload/reload.h"
#include "reload/set_plan.h"
#include "services/background.h"
#include "sets/active.h"
#include "sets/search.h"
#include "sets/settings.h"
#include "types/values.h"

#include <graft/hash.h>

static struct {
    module *host;
    name_list files;    // the set files, and where libraries are awaited
    uint64_t complaint; // the hash of why the saved set is not the one in force; 0 if it is
} roster;

static bool is_declared(const gft_type *type) {
    for (uint32_t i = 0; i < modules.count; i++) {
        const gft_type *declared = type_list_find(&modules.items[i]->code->types, type->name);
        if (modules.items[i]->initialized && declared && declared->layout == type->layout) {
            return true;
        }
    }
    return false;
}

void roster_forget_unused_types(void) {
    types_unshare(is_declared);
}

static void dismiss(uint32_t index, bool run_goes_on) {
    module *m = modules.items[index];
    lifecycle_stop(m, run_goes_on);
    value_delete(m->code->settings_type, m->settings);
    m->settings = NULL;
    tables_withdraw(m);
    gft_array_remove(&modules, index);
    if (m != roster.host) {
        module_destroy(m);
    }
}

// Whether the module must attach again: its settings change, or a provider that it registered with.
static bool is_disturbed(const module *m, const lineup *l) {
    for (uint32_t i = 0; i < l->order.count; i++) {
        if (l->order.items[i] == m && m->settings &&
            !value_equal(m->code->settings_type, m->settings, l->settings.items[i])) {
            return true;
        }
    }
    for (uint32_t i = 0; i < modules.count; i++) {
        if (!module_list_has(&l->order, modules.items[i]) &&
            wiring_needs(m->code, modules.items[i])) {
            return true;
        }
    }
    return false;
}

static void make_way(const lineup *l) {
    for (uint32_t i = modules.count; i-- > 0;) {
        module *m = modules.items[i];
        if (module_list_has(&l->order, m) && is_disturbed(m, l)) {
            background_drain(m);
            lifecycle_detach(m);
        }
    }
    for (uint32_t i = modules.count; i-- > 0;) {
        if (!module_list_has(&l->order, modules.items[i])) {
            background_drain(NULL); // any job may be calling into it
            gft_log_info("removed %s", modules.items[i]->name.text);
            lifecycle_detach(modules.items[i]);
            parking_leave(modules.items[i]);
            dismiss(i, true);
        }
    }
    roster_forget_unused_types();
}

static void take_over(lineup *l, bool announce) {
    for (uint32_t i = 0; i < l->order.count; i++) {
        module *m = l->order.items[i];
        if (!m->attached) {
            value_delete(m->code->settings_type, m->settings);
            m->settings = l->settings.items[i];
            l->settings.items[i] = NULL;
            // New settings may be what a module that failed to start was lacking.
            m->broken = m->broken && m->initialized;
        }
        if (!module_list_has(&modules, m)) {
            tables_publish(m);
            if (announce) {
                gft_log_info("added %s", m->name.text);
                status_tell(m, GFT_MODULE_ADDED, NULL);
            }
        }
    }
    modules.count = l->order.count;
    for (uint32_t i = 0; i < l->order.count; i++) {
        modules.items[i] = l->order.items[i];
    }
}

// Nothing has changed if this fails. Otherwise the modules are ready for lifecycle_resume.
static bool enlist(const module_set *set, bool tools_only, bool running, gft_error *error) {
    const bool build_may_come = news_build_failed() && !gft_host->options()->no_watch;
    const lineup_request request = {set, roster.host, tools_only, build_may_come, &roster.files};
    lineup l;
    const bool ok =
        lineup_prepare(&l, &request, error) &&
        (gft_array_reserve(&modules, l.order.count) || gft_fail(error, "out of memory"));
    if (ok) {
        make_way(&l);
        take_over(&l, running);
        guard_set_watchdog(set->watchdog);
    }
    lineup_free(&l);
    return ok;
}

static bool admit_host(gft_module_entry_fn entry, gft_error *error) {
    generation *code = generation_of_host(entry, error);
    roster.host = code ? module_create((gft_name){0}, code, error) : NULL;
    guard_set_host(roster.host);
    return roster.host != NULL;
}

bool roster_open(const gft_runtime_desc *desc, gft_error *error) {
    module_set set;
    if (!set_read(&set, desc->set, desc->extra_set, &roster.files, error)) {
        return false;
    }
    active_set_replace(set);
    return settings_open(active_set(), desc->overrides, desc->override_count, error) &&
           (!desc->host || admit_host(desc->host, error));
}

bool roster_start(gft_error *error) {
    return enlist(active_set(), true, false, error) && lifecycle_resume(error) &&
           enlist(active_set(), false, false, error) && lifecycle_resume(error);
}

// A module that the set now takes from another file is swapped, as for a new build.
static void follow_moved_libraries(void) {
    for (uint32_t i = 0; i < active_set()->entries.count; i++) {
        const set_entry *entry = &active_set()->entries.items[i];
        module *m = module_named(&modules, entry->name);
        const gft_name found = m ? find_library(active_set(), entry, NULL) : (gft_name){0};
        const gft_name path = found.text ? found : entry->path;
        if (m && path.text && path.text != m->path.text) {
            m->path = path;
            reload_offer(m);
        }
    }
}

static void reread_set(bool saved) {
    module_set next;
    gft_error error;
    if (!set_read(&next, active_set()->path.text, active_set()->extra_path.text, &roster.files,
                  &error) ||
        !enlist(&next, false, true, &error)) {
        const uint64_t complaint = gft_hash_text(error.message) | 1;
        if (saved || complaint != roster.complaint) {
            gft_log_error("the set stays as it was: %s", error.message);
            gft_host->announce("set.rejected", active_set()->path.text, error.message);
        }
        roster.complaint = complaint;
        set_free(&next);
        return;
    }
    active_set_replace(next);
    roster.complaint = 0;
    lifecycle_resume(NULL);
    follow_moved_libraries();
    reload_retry();
    reload_apply();
    gft_host->announce("set.reloaded", active_set()->path.text, NULL);
}

void roster_follow(const name_list *changed) {
    bool set_changed = false;
    for (uint32_t c = 0; c < changed->count; c++) {
        bool is_library = false;
        for (uint32_t i = 0; i < modules.count; i++) {
            if (modules.items[i]->path.text == changed->items[c].text) {
                reload_offer(modules.items[i]);
                is_library = true;
            }
        }
        set_changed =
            set_changed || (!is_library && name_list_has(&roster.files, changed->items[c]));
    }
    // New code may have the setting or the interface for lack of which the set was refused.
    const bool swapped = reload_apply();
    if (set_changed || (swapped && roster.complaint)) {
        reread_set(set_changed);
    }
}

bool roster_is_whole(void) {
    bool whole = true;
    for (uint32_t i = 0; i < active_set()->entries.count; i++) {
        const gft_name name = active_set()->entries.items[i].name;
        const module *m = module_named(&modules, name);
        if (!m || m->broken) {
            gft_log_error("the module \"%s\" %s", name.text,
                          m ? "is still suspended" : "was never built");
            whole = false;
        }
    }
    return whole && !(roster.host && roster.host->broken);
}

void roster_close(void) {
    background_drain(NULL);
    parking_discard((gft_name){0});
    while (modules.count) {
        dismiss(modules.count - 1, false);
    }
    guard_set_host(NULL);
    if (roster.host) {
        module_destroy(roster.host);
    }
    gft_array_free(&modules);
    gft_array_free(&roster.files);
    active_set_replace((module_set){0});
    settings_close();
    roster.host = NULL;
    roster.complaint = 0;
}
