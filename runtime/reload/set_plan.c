// Loads what a set adds to the run, and checks that the whole would work.
#include "reload/set_plan.h"

#include "modules/succession.h"
#include "modules/wiring.h"
#include "sets/catalog.h"
#include "sets/search.h"
#include "sets/settings.h"
#include "types/values.h"
#include "watch/watch.h"

static void await_library(const set_plan_request *request, const set_entry *entry) {
    gft_name path;
    for (uint32_t i = 0; (path = library_candidate(request->set, entry, i)).text; i++) {
        watch_file(path.text);
        name_list_add(request->awaited, path);
    }
}

static module *load_module(const set_entry *entry, gft_name path, gft_error *error) {
    gft_error cause;
    module *m = succession_load(path, entry->name, &cause);
    if (!m) {
        gft_fail(error, "the module \"%s\" cannot be loaded from %s: %s", entry->name.text,
                 path.text, cause.message);
    }
    return m;
}

static bool add_entry(set_plan *plan, const set_plan_request *request, const set_entry *entry,
                      gft_error *error) {
    if (request->host && request->host->name.text == entry->name.text) {
        return gft_fail(error, "\"%s\" is the name of the program's own module",
                        entry->name.text) ||
               gft_json->locate(entry->document, entry->node, error);
    }
    module *m = module_named(&modules, entry->name);
    if (!m) {
        const gft_name found = find_library(request->set, entry, error);
        const gft_name path = found.text ? found : succession_former_path(entry->name);
        m = path.text ? load_module(entry, path, error) : NULL;
    }
    if (!m) {
        await_library(request, entry);
        return request->may_lack_libraries && !entry->is_tool;
    }
    m->is_tool = entry->is_tool;
    plan->order.items[plan->order.count++] = m;
    return true;
}

// Names every module that needs one which the set would remove.
static bool explain_removal(const set_plan *plan, const module *removed, gft_error *error) {
    gft_error names = {""};
    for (uint32_t i = 0; i < plan->order.count; i++) {
        if (wiring_needs(plan->order.items[i]->code, removed)) {
            gft_fail(&names, "%s%s\"%s\"", names.message, names.message[0] ? ", " : "",
                     plan->order.items[i]->name.text);
        }
    }
    return gft_fail(error, "the module \"%s\" cannot be removed: it is needed by %s",
                    removed->name.text, names.message);
}

static bool explain(const set_plan *plan, const module_set *set, const wiring_problem *problem,
                    gft_error *error) {
    gft_fail(error, "%s", problem->error.message);
    if (problem->missing.text && problem->between[1]) {
        explain_removal(plan, problem->between[1], error);
    } else if (problem->missing.text) {
        const gft_name provider = catalog_provider(set, problem->missing.text);
        if (provider.text) {
            gft_fail(error, "%s; add \"%s\" to its modules", problem->error.message, provider.text);
        }
    }
    return set->path.text && error && gft_fail(error, "%s: %s", set->path.text, error->message);
}

static void discard_if_new(module *m) {
    if (m->path.text && !module_list_has(&modules, m)) {
        module_destroy(m);
    }
}

// If the problem is that an optional module lacks what it needs, takes that one out of the plan.
static bool drop_optional(set_plan *plan, const module_set *set, const wiring_problem *problem) {
    module *needy = problem->missing.text ? problem->between[0] : NULL;
    const set_entry *entry = needy ? set_entry_named(set, needy->name) : NULL;
    if (!entry || !entry->is_optional) {
        return false;
    }
    gft_log_debug("the optional module \"%s\" is left out: nothing provides \"%s\"",
                  needy->name.text, problem->missing.text);
    uint32_t at = 0;
    while (plan->order.items[at] != needy) {
        at++;
    }
    gft_array_remove(&plan->order, at);
    discard_if_new(needy);
    return true;
}

static bool put_in_order(set_plan *plan, const module_set *set, gft_error *error) {
    wiring_problem problem;
    while (!wiring_order(&plan->order, &problem)) {
        if (!drop_optional(plan, set, &problem)) {
            return explain(plan, set, &problem, error);
        }
    }
    return true;
}

bool set_plan_prepare(set_plan *out, const set_plan_request *request, gft_error *error) {
    const module_set *set = request->set;
    *out = (set_plan){0};
    if (!gft_array_reserve(&out->order, set->entries.count + 1) ||
        !gft_array_resize(&out->settings, set->entries.count + 1)) {
        return gft_fail(error, "out of memory");
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < set->entries.count; i++) {
        const set_entry *entry = &set->entries.items[i];
        ok = (request->tools_only && !entry->is_tool) || add_entry(out, request, entry, error);
    }
    if (request->host && !request->tools_only) {
        out->order.items[out->order.count++] = request->host;
    }
    ok = ok && put_in_order(out, set, error);
    for (uint32_t i = 0; ok && i < out->order.count; i++) {
        const module *m = out->order.items[i];
        ok = settings_read(set, m->name, m->code->settings_type, &out->settings.items[i], error);
    }
    return ok;
}

void set_plan_free(set_plan *plan) {
    for (uint32_t i = 0; i < plan->order.count; i++) {
        module *m = plan->order.items[i];
        value_delete(m->code->settings_type, plan->settings.items[i]);
        discard_if_new(m);
    }
    gft_array_free(&plan->order);
    gft_array_free(&plan->settings);
}
