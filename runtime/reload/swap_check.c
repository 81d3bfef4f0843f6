// Decides whether planned builds may be swapped in.
#include "reload/foreign.h"
#include "reload/swap.h"
#include "sets/active.h"
#include "sets/settings.h"
#include "types/edits.h"
#include "types/growth.h"
#include "types/values.h"

// Another module that would be left with a layout that this one gives up, or that changes it
// differently. It may lack constants at the ends of enums.
static module *conflicting_module(const module *m, const gft_type *from, const gft_type *to) {
    const gft_type *longest = modules_longest_planned_type(to);
    for (uint32_t i = 0; i < modules.count; i++) {
        module *other = modules.items[i];
        const gft_type *has = type_list_find(&other->code->types, from->name);
        const gft_type *will_have = type_list_find(&other->planned->types, from->name);
        if (other != m && has && types_agree(has, from) && will_have &&
            !type_extends(longest, will_have)) {
            return other;
        }
    }
    return NULL;
}

static bool check_type(module *m, const gft_type *from, wiring_problem *problem) {
    const gft_type *to = type_list_find(&m->planned->types, from->name);
    if (!to || to->layout == from->layout || !type_is_shared(from)) {
        return true;
    }
    problem->between[1] = conflicting_module(m, from, to);
    if (problem->between[1]) {
        problem->is_layout = true;
        return gft_fail(&problem->error, "it changes the layout of %s, which it shares with \"%s\"",
                        from->name, problem->between[1]->name.text);
    }
    return !from->fields ||
           (to->fields ? edits_check(to, from, NULL, &problem->error)
                       : gft_fail(&problem->error, "%s is no longer a struct", from->name));
}

static bool check_module(module *m, wiring_problem *problem) {
    const module_build *from = m->code;
    const module_build *to = m->planned;
    problem->between[0] = m;
    for (uint32_t i = 0; i < from->types.count; i++) {
        if (!check_type(m, from->types.items[i], problem)) {
            return false;
        }
    }
    if (m->state && to->state_type &&
        (!edits_check(to->state_type, from->state_type, NULL, &problem->error) ||
         !edits_check_pointers(&to->types, &from->types, &problem->error) ||
         !foreign_check_layouts(m, &problem->error))) {
        return false;
    }
    void *settings = NULL;
    const bool ok = m->planned_settings || settings_read(active_set(), m->name, to->settings_type,
                                                         &settings, &problem->error);
    value_delete(to->settings_type, settings);
    return ok;
}

bool swap_check(wiring_problem *problem) {
    module_list order = {0};
    *problem = (wiring_problem){.error = {"out of memory"}};
    bool ok = gft_array_resize(&order, modules.count);
    for (uint32_t i = 0; ok && i < modules.count; i++) {
        order.items[i] = modules.items[i];
    }
    ok = ok && wiring_order(&order, problem);
    gft_array_free(&order);
    for (uint32_t i = 0; ok && i < modules.count; i++) {
        module *m = modules.items[i];
        ok = m->planned == m->code || check_module(m, problem);
    }
    return ok;
}
