// Swaps code: detach, migrate into fresh memory, exchange, attach. Until the last step has gone
// well, everything old is kept, and going back is the same exchange once more.
#include "reload/swap.h"

#include "modules/state.h"
#include "modules/tables.h"
#include "profile/profile.h"
#include "reload/foreign.h"
#include "reload/lifecycle.h"
#include "reload/warnings.h"
#include "services/registry.h"
#include "services/types.h"
#include "sets/active.h"
#include "sets/settings.h"
#include "types/convert.h"
#include "types/edits.h"
#include "types/migration.h"
#include "types/values.h"

// A module in the swap, with the data that goes with its `planned` build.
typedef struct swapped_module {
    module *m;
    void *state;
    void *settings;
    bool was_attached;
} swapped_module;

typedef struct type_change {
    const gft_type *from;
    const gft_type *to;
} type_change;

typedef struct swap {
    GFT_ARRAY(swapped_module) modules;
    GFT_ARRAY(type_change) changes; // of shared types
    wiring_problem *problem;
} swap;

static bool out_of_memory(const swap *s) {
    return gft_fail(&s->problem->error, "out of memory");
}

// Shared values have the type of the module whose enums are longest, so only its edits move them.
static bool change_shared_type(swap *s, const gft_type *old_type, const gft_type *new_type) {
    const gft_type *from = modules_longest_type(old_type);
    const gft_type *to = modules_longest_planned_type(new_type);
    if (from->layout == to->layout && (from != old_type || to != new_type)) {
        return true;
    }
    for (uint32_t i = 0; i < s->changes.count; i++) {
        if (s->changes.items[i].from->name == from->name) {
            return true; // another member has changed it already
        }
    }
    if (!gft_array_push(&s->changes, (type_change){from, to})) {
        return out_of_memory(s);
    }
    type_reshare(from, to);
    return stores_migrate(from, to, &s->problem->error);
}

static bool migrate_types(swap *s, const module *m) {
    bool ok =
        (migration_note_pointers(&m->code->types) && migration_note_pointers(&m->planned->types)) ||
        out_of_memory(s);
    for (uint32_t i = 0; ok && i < m->code->types.count; i++) {
        const gft_type *from = m->code->types.items[i];
        const gft_type *to = type_list_find(&m->planned->types, from->name);
        if (to && to != from && from->fields && to->fields) {
            ok = (registry_migrate(m->handle, from, to) || out_of_memory(s)) &&
                 (!type_is_shared(from) || change_shared_type(s, from, to));
        }
    }
    return ok;
}

// State whose declaration has not changed stays where it is.
static bool migrate_state(const swap *s, swapped_module *entry) {
    const module *m = entry->m;
    const gft_type *to = m->planned->state_type;
    if (!m->initialized || to == m->code->state_type) {
        entry->state = m->state;
        return true;
    }
    entry->state = to ? state_new(to) : NULL;
    return ((entry->state || !to) &&
            migration_of_state(m->name, to, entry->state, m->code->state_type, m->state)) ||
           out_of_memory(s);
}

static bool read_settings(const swap *s, swapped_module *entry) {
    const module *m = entry->m;
    const gft_type *type = m->planned->settings_type;
    if (!m->planned_settings) {
        return settings_read(active_set(), m->name, type, &entry->settings, &s->problem->error);
    }
    entry->settings = value_clone(type, m->planned_settings);
    return entry->settings || out_of_memory(s);
}

// Backwards, so that the stores and the allocators have done their part before their own state is
// copied.
static bool migrate(swap *s) {
    bool ok = true;
    for (uint32_t i = s->modules.count; ok && i-- > 0;) {
        swapped_module *entry = &s->modules.items[i];
        s->problem->between[0] = entry->m;
        ok = migrate_types(s, entry->m) && read_settings(s, entry);
    }
    for (uint32_t i = s->modules.count; ok && i-- > 0;) {
        ok = migrate_state(s, &s->modules.items[i]);
    }
    return ok;
}

static void exchange(swap *s) {
    for (uint32_t i = 0; i < s->modules.count; i++) {
        swapped_module *entry = &s->modules.items[i];
        module *m = entry->m;
        const swapped_module outgoing = {m, m->state, m->settings, entry->was_attached};
        module_build *code = m->code;
        m->code = m->planned;
        m->planned = code;
        m->state = entry->state;
        m->settings = entry->settings;
        *entry = outgoing;
        tables_publish(m);
    }
    for (uint32_t i = 0; i < s->modules.count; i++) {
        tables_bind(s->modules.items[i].m);
    }
}

static void detach_all(const swap *s) {
    for (uint32_t i = s->modules.count; i-- > 0;) {
        lifecycle_detach(s->modules.items[i].m);
    }
}

static bool attach_new(const swap *s) {
    for (uint32_t i = 0; i < s->modules.count; i++) {
        module *m = s->modules.items[i].m;
        const bool had_faulted = atomic_exchange(&m->faulted, false);
        if (m->initialized && !lifecycle_attach(m, &s->problem->error)) {
            s->problem->between[0] = m;
            m->faulted = had_faulted;
            return false;
        }
    }
    return true;
}

static void attach_old(const swap *s) {
    for (uint32_t i = 0; i < s->modules.count; i++) {
        module *m = s->modules.items[i].m;
        gft_error error;
        if (s->modules.items[i].was_attached && !m->faulted && !lifecycle_attach(m, &error)) {
            gft_log_error("the module \"%s\" cannot go back to its old code: %s", m->name.text,
                          error.message);
            lifecycle_suspend(m);
        }
    }
}

static void log_edit(const module *m, const gft_type *to, const gft_type *from) {
    gft_error summary;
    if (to && from && to != from && edits_check(to, from, &summary, NULL) && summary.message[0]) {
        gft_log_info("%s: migrated %s: %s", m->name.text, to->name, summary.message);
    }
}

static void report(const swap *s) {
    for (uint32_t i = 0; i < s->modules.count; i++) {
        const module *m = s->modules.items[i].m;
        const module_build *old = m->planned;
        if (m->initialized) {
            log_edit(m, m->code->state_type, old->state_type);
            warn_of_statics(m, old);
            warn_of_stale_pointers(m, old);
            foreign_advise(m);
        }
        if (m->initialized && old->state_type && !m->code->state_type) {
            gft_log_info("%s: dropped %s", m->name.text, old->state_type->name);
        }
        for (uint32_t c = 0; c < s->changes.count; c++) {
            const type_change *change = &s->changes.items[c];
            if (type_list_find(&old->types, change->from->name) == change->from) {
                log_edit(m, change->to, change->from);
            }
        }
    }
}

// Frees the old data if the swap has succeeded, and the new data if it has not.
static void finish(swap *s, bool succeeded) {
    for (uint32_t i = 0; !succeeded && i < s->changes.count; i++) {
        type_reshare(s->changes.items[i].to, s->changes.items[i].from);
    }
    migration_end(succeeded);
    registry_end_migration(succeeded);
    stores_end_migration(succeeded);
    for (uint32_t i = 0; i < s->modules.count; i++) {
        const swapped_module *entry = &s->modules.items[i];
        const module_build *discarded = entry->m->planned;
        value_delete(discarded->settings_type, entry->settings);
        build_bind(discarded->desc.settings.bound, NULL);
        if (entry->state != entry->m->state) {
            state_delete(discarded->state_type, entry->state);
            build_bind(discarded->desc.state.bound, NULL);
        }
    }
}

static bool gather(swap *s) {
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        if (m->planned != m->code &&
            !gft_array_push(&s->modules, (swapped_module){.m = m, .was_attached = m->attached})) {
            return out_of_memory(s);
        }
    }
    return true;
}

static void roll_back(swap *s, bool exchanged) {
    if (exchanged) {
        detach_all(s);
        exchange(s);
        registry_restore_functions();
    }
    finish(s, false);
    attach_old(s);
}

bool swap_run(swap_purpose purpose, wiring_problem *problem) {
    swap s = {.problem = problem};
    if (!wiring_order(&modules, problem) || !gather(&s)) {
        gft_array_free(&s.modules);
        return false;
    }
    const uint32_t span = profile_enter("runtime", "swap", "reload");
    migration_set_logging(purpose == SWAP_FOR_EDIT);
    migration_begin();
    detach_all(&s);
    const bool migrated = migrate(&s);
    if (migrated) {
        exchange(&s);
    }
    const bool ok = migrated && attach_new(&s);
    if (ok) {
        finish(&s, true);
    } else {
        roll_back(&s, migrated);
    }
    if (ok && purpose == SWAP_FOR_EDIT) {
        report(&s);
    }
    migration_set_logging(true);
    for (uint32_t i = 0; i < s.modules.count; i++) {
        if (s.modules.items[i].m->attached) {
            registry_sweep(s.modules.items[i].m->handle);
        }
    }
    gft_array_free(&s.modules);
    gft_array_free(&s.changes);
    profile_leave(span);
    return ok;
}
