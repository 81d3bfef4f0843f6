// Applies a set to the run: at the start, and again whenever its file is saved.
#include "reload/manager.h"

#include "modules/guard.h"
#include "modules/status.h"
#include "modules/succession.h"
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
#include "watch/watch.h"

#include <graft/hash.h>

static struct {
    module *host;
    name_list files;         // the set files, and where libraries are awaited
    uint64_t rejection_hash; // the hash of why the saved set is not the one in force; 0 if it is
    bool has_only_one;       // of the set's modules
} manager;

static bool is_declared(const gft_type *type) {
    for (uint32_t i = 0; i < modules.count; i++) {
        const gft_type *declared = type_list_find(&modules.items[i]->code->types, type->name);
        if (modules.items[i]->initialized && declared && declared->layout == type->layout) {
            return true;
        }
    }
    return false;
}

void manager_forget_unused_types(void) {
    types_unshare(is_declared);
}

static void remove_module(uint32_t index, bool run_goes_on) {
    module *m = modules.items[index];
    lifecycle_stop(m, run_goes_on);
    value_delete(m->code->settings_type, m->settings);
    m->settings = NULL;
    tables_withdraw(m);
    gft_array_remove(&modules, index);
    if (m != manager.host) {
        module_destroy(m);
    }
}

// Whether the module must attach again: its settings change, or a provider that it registered with.
static bool must_reattach(const module *m, const set_plan *plan) {
    for (uint32_t i = 0; i < plan->order.count; i++) {
        if (plan->order.items[i] == m && m->settings &&
            !value_equal(m->code->settings_type, m->settings, plan->settings.items[i])) {
            return true;
        }
    }
    for (uint32_t i = 0; i < modules.count; i++) {
        if (!module_list_has(&plan->order, modules.items[i]) &&
            wiring_needs(m->code, modules.items[i])) {
            return true;
        }
    }
    return false;
}

static void remove_outgoing(const set_plan *plan) {
    for (uint32_t i = modules.count; i-- > 0;) {
        module *m = modules.items[i];
        if (module_list_has(&plan->order, m) && must_reattach(m, plan)) {
            background_drain(m);
            lifecycle_detach(m);
        }
    }
    for (uint32_t i = modules.count; i-- > 0;) {
        if (!module_list_has(&plan->order, modules.items[i])) {
            background_drain(NULL); // any job may be calling into it
            gft_log_info("removed %s", modules.items[i]->name.text);
            lifecycle_detach(modules.items[i]);
            parking_leave(modules.items[i]);
            remove_module(i, true);
        }
    }
    manager_forget_unused_types();
}

static void adopt_plan(set_plan *plan, bool announce) {
    for (uint32_t i = 0; i < plan->order.count; i++) {
        module *m = plan->order.items[i];
        if (!m->attached) {
            value_delete(m->code->settings_type, m->settings);
            m->settings = plan->settings.items[i];
            plan->settings.items[i] = NULL;
            // New settings may be what a module that failed to start was lacking.
            m->broken = m->broken && (m->initialized || succession_keeps_suspended(m));
        }
        if (!module_list_has(&modules, m)) {
            tables_publish(m);
            if (announce) {
                gft_log_info("added %s", m->name.text);
                status_report(m, GFT_MODULE_ADDED, NULL);
            }
        }
    }
    modules.count = plan->order.count;
    for (uint32_t i = 0; i < plan->order.count; i++) {
        modules.items[i] = plan->order.items[i];
    }
}

// Nothing has changed if this fails. Otherwise the modules are ready for lifecycle_resume.
static bool apply_set(const module_set *set, bool tools_only, bool running, gft_error *error) {
    const bool build_may_come = (news_build_failed() || (handover_is_resuming() && !running)) &&
                                !gft_host->options()->no_watch;
    const set_plan_request request = {set, manager.host, tools_only, build_may_come,
                                      &manager.files};
    set_plan plan;
    const bool ok =
        set_plan_prepare(&plan, &request, error) &&
        (gft_array_reserve(&modules, plan.order.count) || gft_fail(error, "out of memory"));
    if (ok) {
        remove_outgoing(&plan);
        adopt_plan(&plan, running);
        guard_set_watchdog(set->watchdog);
    }
    set_plan_free(&plan);
    return ok;
}

static bool add_host(gft_module_entry_fn entry, gft_error *error) {
    module_build *code = build_of_host(entry, error);
    manager.host = code ? module_create((gft_name){0}, code, error) : NULL;
    guard_set_host(manager.host);
    return manager.host != NULL;
}

// Leaves the set with that module alone, or with none if it lacks it.
static void keep_only(module_set *set, const char *name) {
    for (uint32_t i = set->entries.count; i-- > 0;) {
        if (strcmp(set->entries.items[i].name.text, name) != 0) {
            gft_array_remove(&set->entries, i);
        }
    }
}

bool manager_open(const gft_runtime_desc *desc, gft_error *error) {
    module_set set;
    if (!set_read_all(&set, (set_names){desc->base_set, desc->set, desc->extra_set}, &manager.files,
                      error)) {
        return false;
    }
    manager.has_only_one = desc->only_module != NULL;
    if (desc->only_module) {
        keep_only(&set, desc->only_module);
    }
    active_set_replace(set);
    return settings_open(active_set(), desc->overrides, desc->override_count, error) &&
           (!desc->host || add_host(desc->host, error));
}

static bool read_again(module_set *next, gft_error *error) {
    const module_set *set = active_set();
    return set_read_all(next,
                        (set_names){set->base_path.text, set->path.text, set->extra_path.text},
                        &manager.files, error);
}

// An optional module is left out when the set is read, and a tool may have built it since.
static bool find_optional_modules(gft_error *error) {
    module_set next;
    if (!modules.count || !active_set()->left_out.count || manager.has_only_one) {
        return true;
    }
    if (!read_again(&next, error)) {
        return false;
    }
    active_set_replace(next);
    return true;
}

bool manager_start(gft_error *error) {
    const bool ok = apply_set(active_set(), true, false, error) && lifecycle_resume(error) &&
                    find_optional_modules(error) && apply_set(active_set(), false, false, error) &&
                    lifecycle_resume(error);
    (void)libraries_have_moved();
    return ok;
}

// A module that the set now takes from another file is swapped, as for a new build.
static void follow_moved_libraries(void) {
    for (uint32_t i = 0; i < active_set()->entries.count; i++) {
        const set_entry *entry = &active_set()->entries.items[i];
        module *m = module_named(&modules, entry->name);
        const gft_name found = m ? find_library(active_set(), entry, NULL) : (gft_name){0};
        const gft_name path =
            found.text || !entry->path.text ? found : library_candidate(active_set(), entry, 0);
        if (m && path.text && path.text != m->path.text) {
            m->path = path;
            if (found.text || path.text == entry->path.text) {
                reload_offer(m);
            } else {
                watch_file(path.text); // a tool has redirected it to where it is yet to be built
            }
        }
    }
}

static bool lacks_a_library(const module_set *set) {
    bool lacks = false;
    for (uint32_t i = 0; !lacks && i < set->entries.count; i++) {
        lacks = !find_library(set, &set->entries.items[i], NULL).text;
    }
    return lacks;
}

static void reread_set(bool saved) {
    module_set next;
    gft_error error;
    if (!read_again(&next, &error) || !apply_set(&next, false, true, &error)) {
        const uint64_t rejection_hash = gft_hash_text(error.message) | 1;
        if (saved || rejection_hash != manager.rejection_hash) {
            gft_log_error("the set stays as it was: %s", error.message);
            news_report(GFT_NEWS_SET_REJECTED, active_set()->path.text, error.message);
        }
        manager.rejection_hash = rejection_hash;
        if (!lacks_a_library(&next)) {
            set_free(&next);
        }
        active_set_await(next);
        return;
    }
    active_set_replace(next);
    manager.rejection_hash = 0;
    lifecycle_resume(NULL);
    follow_moved_libraries();
    reload_retry();
    reload_apply();
    news_report(GFT_NEWS_SET_RELOADED, active_set()->path.text, NULL);
}

bool manager_is_concerned(const name_list *changed) {
    bool concerned = reload_is_pending();
    for (uint32_t c = 0; !concerned && c < changed->count; c++) {
        concerned = name_list_has(&manager.files, changed->items[c]);
        for (uint32_t i = 0; i < modules.count; i++) {
            concerned = concerned || modules.items[i]->path.text == changed->items[c].text;
        }
    }
    return concerned;
}

// A library that was reloaded by request before its change was noticed is not taken twice: the
// build to go back to would then be the new one itself.
static void follow_library(module *m) {
    const bool is_taken = m->asked_hash && m->asked_hash == build_hash_of_file(m->path.text);
    m->asked_hash = 0;
    if (!is_taken) {
        reload_offer(m);
    }
}

void manager_follow(const name_list *changed) {
    bool set_changed = false;
    for (uint32_t c = 0; c < changed->count; c++) {
        bool is_library = false;
        for (uint32_t i = 0; i < modules.count; i++) {
            if (modules.items[i]->path.text == changed->items[c].text) {
                follow_library(modules.items[i]);
                is_library = true;
            }
        }
        set_changed =
            set_changed || (!is_library && name_list_has(&manager.files, changed->items[c]));
    }
    const bool moved = libraries_have_moved();
    if (moved && !manager.rejection_hash) {
        follow_moved_libraries();
    }
    // New code may have the setting or the interface for lack of which the set was refused.
    const bool swapped = reload_apply();
    if (set_changed || ((swapped || moved) && manager.rejection_hash)) {
        reread_set(set_changed);
    }
}

bool manager_all_running(void) {
    bool all_running = true;
    for (uint32_t i = 0; i < active_set()->entries.count; i++) {
        const gft_name name = active_set()->entries.items[i].name;
        const module *m = module_named(&modules, name);
        if (m ? m->broken : !active_set()->entries.items[i].is_optional) {
            gft_log_error("the module \"%s\" %s", name.text,
                          m ? "is still suspended" : "was never built");
            all_running = false;
        }
    }
    return all_running && !(manager.host && manager.host->broken);
}

void manager_close(void) {
    background_drain(NULL);
    parking_discard((gft_name){0});
    while (modules.count) {
        remove_module(modules.count - 1, false);
    }
    guard_set_host(NULL);
    if (manager.host) {
        module_destroy(manager.host);
    }
    gft_array_free(&modules);
    gft_array_free(&manager.files);
    active_set_replace((module_set){0});
    settings_close();
    redirect_libraries(NULL, 0);
    manager.host = NULL;
    manager.rejection_hash = 0;
}
