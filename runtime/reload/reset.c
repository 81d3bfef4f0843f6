// Shuts modules down and starts them again, on their newest builds.
#include "reload/reset.h"

#include "modules/status.h"
#include "modules/wiring.h"
#include "news/problems.h"
#include "reload/lifecycle.h"
#include "reload/manager.h"
#include "reload/parking.h"
#include "reload/reload.h"
#include "services/clock.h"
#include "services/events.h"
#include "sets/active.h"

static name_list requested;
static bool everything;

bool reset_try_request(const char *name, gft_error *error) {
    if (!name) {
        everything = true;
        return true;
    }
    const gft_name known = gft_names->find(name);
    if (module_named(&modules, known) || parking_holds(known)) {
        return name_list_add(&requested, known) || gft_fail(error, "out of memory");
    }
    gft_spelling spelling = {.wanted = name};
    for (uint32_t i = 0; i < modules.count; i++) {
        gft_names->consider(&spelling, modules.items[i]->name.text);
    }
    return gft_fail(error, "the run has no module \"%s\" to reset%s", name,
                    gft_names->hint(&spelling));
}

void reset_request(const char *name) {
    gft_error error;
    if (!reset_try_request(name, &error)) {
        gft_log_error("%s", error.message);
    }
}

// The host is the program itself, and a tool is no part of the game.
static name_list with_dependants(void) {
    name_list chosen = {0};
    for (uint32_t i = 0; i < modules.count; i++) {
        const module *m = modules.items[i];
        const set_entry *entry = set_entry_named(active_set(), m->name);
        bool wanted =
            name_list_has(&requested, m->name) || (everything && entry && !entry->is_tool);
        for (uint32_t before = 0; !wanted && before < i; before++) {
            wanted = name_list_has(&chosen, modules.items[before]->name) &&
                     wiring_needs(m->code, modules.items[before]);
        }
        if (wanted && entry) {
            name_list_add(&chosen, m->name);
        }
    }
    return chosen;
}

bool reset_is_pending(void) {
    return everything || requested.count;
}

void reset_apply(void) {
    if (!reset_is_pending()) {
        return;
    }
    name_list chosen = with_dependants();
    const bool whole = everything;
    const char *first = requested.count ? requested.items[0].text : "nothing";
    for (uint32_t i = 0; i < requested.count; i++) {
        parking_discard(requested.items[i]);
    }
    if (whole) {
        parking_discard((gft_name){0});
    }
    reset_close();
    for (uint32_t i = chosen.count; i-- > 0;) {
        module *m = module_named(&modules, chosen.items[i]);
        lifecycle_stop(m, true);
        build_free(m->previous);
        m->previous = NULL;
        m->broken = false;
    }
    if (whole) {
        events_discard();
        problems_dismiss_custom();
        clock_restart();
    }
    manager_forget_unused_types();
    // With their data gone, builds that could not be migrated to can come in.
    reload_retry();
    reload_apply();
    for (uint32_t i = 0; i < chosen.count; i++) {
        status_report(module_named(&modules, chosen.items[i]), GFT_MODULE_RESET, NULL);
    }
    gft_log_info("reset %s", whole ? "the game" : chosen.count ? chosen.items[0].text : first);
    gft_array_free(&chosen);
}

void reset_close(void) {
    gft_array_free(&requested);
    everything = false;
}
