// Matches what modules use with what they provide.
#include "modules/wiring.h"

#include "modules/signature.h"
#include "modules/tables.h"

#include <graft/map.h>

typedef struct provided_interface {
    module *provider; // NULL for the runtime
    const module_build *code;
    const gft_interface_decl *decl;
} provided_interface;

typedef struct wiring {
    GFT_MAP(provided_interface) provided;
    module_list order;
    wiring_problem *problem;
} wiring;

// A module whose requirements are being placed, and the one that needs it.
typedef struct visit {
    const struct visit *outer;
    module *m;
    const char *through; // the interface by which it needs the next
} visit;

// Records the modules at fault, and returns false.
static bool blame(wiring *w, module *a, module *b) {
    w->problem->between[0] = a;
    w->problem->between[1] = b;
    return false;
}

static bool add_provided(wiring *w, module *m, const module_build *code) {
    for (uint32_t i = 0; i < code->desc.interface_count; i++) {
        const gft_interface_decl *decl = code->desc.interfaces[i].describe();
        if (code->desc.interfaces[i].role != GFT_ROLE_PROVIDES) {
            continue;
        }
        provided_interface *p = gft_map_put(&w->provided, interface_key(decl));
        if (!p) {
            return gft_fail(&w->problem->error, "out of memory");
        }
        if (p->code) {
            gft_fail(&w->problem->error,
                     "\"%s\" and \"%s\" both provide the interface \"%s\"; remove one of them from "
                     "the set",
                     p->code->desc.name, code->desc.name, decl->name);
            return blame(w, m, p->provider);
        }
        *p = (provided_interface){m, code, decl};
    }
    return true;
}

static bool fail_missing(wiring *w, module *m, const gft_interface_use *use) {
    const gft_interface_decl *wanted = use->describe();
    for (uint32_t slot = 0; slot < w->provided.capacity; slot++) {
        const provided_interface *p = &w->provided.items[slot];
        if (gft_map_used(&w->provided, slot) && strcmp(p->decl->name, wanted->name) == 0) {
            gft_fail(&w->problem->error,
                     "the module \"%s\" needs version %u of the interface \"%s\", and \"%s\" "
                     "provides version %u",
                     m->name.text, wanted->version, wanted->name, p->code->desc.name,
                     p->decl->version);
            return blame(w, m, p->provider);
        }
    }
    gft_fail(&w->problem->error,
             "the module \"%s\" needs the interface \"%s\", which no module in the set provides",
             m->name.text, wanted->name);
    w->problem->missing = gft_names->intern(wanted->name);
    return blame(w, m, tables_provider(use));
}

static bool check_functions(wiring *w, module *m, const gft_interface_decl *wanted,
                            const provided_interface *p) {
    gft_error *error = &w->problem->error;
    const char *provider = p->code->desc.name;
    for (uint32_t f = 0; f < wanted->count; f++) {
        const gft_function_decl *used = &wanted->functions[f];
        if (f >= p->decl->count) {
            gft_fail(error,
                     "\"%s\" uses `%s` of the interface \"%s\", which the build of \"%s\" does not "
                     "have yet",
                     m->name.text, used->name, wanted->name, provider);
            return blame(w, m, p->provider);
        }
        const gft_function_decl *given = &p->decl->functions[f];
        if (strcmp(used->name, given->name) != 0 ||
            !signatures_agree(used->signature, given->signature)) {
            gft_fail(
                error,
                "function %u of the interface \"%s\" is `%s: %s` to \"%s\" but `%s: %s` to "
                "\"%s\"; an interface may only grow at its end, unless both modules are rebuilt",
                f + 1, wanted->name, used->name, used->signature, m->name.text, given->name,
                given->signature, provider);
            return blame(w, m, p->provider);
        }
        const gft_type *conflict =
            signature_conflict(used->signature, &m->planned->types, &p->code->types);
        if (conflict) {
            gft_fail(error,
                     "\"%s\" and \"%s\" pass %s through the interface \"%s\", but are built with "
                     "different layouts of it",
                     m->name.text, provider, conflict->name, wanted->name);
            w->problem->is_layout = true;
            return blame(w, m, p->provider);
        }
    }
    return true;
}

static bool check_uses(wiring *w, module *m) {
    for (uint32_t i = 0; i < m->planned->desc.interface_count; i++) {
        const gft_interface_use *use = &m->planned->desc.interfaces[i];
        const provided_interface *p = gft_map_get(&w->provided, interface_key(use->describe()));
        if (!p && use->role == GFT_ROLE_USES) {
            return fail_missing(w, m, use);
        }
        if (p && use->role != GFT_ROLE_PROVIDES && !check_functions(w, m, use->describe(), p)) {
            return false;
        }
    }
    return true;
}

static bool fail_cycle(wiring *w, const visit *last, module *first) {
    gft_error chain;
    gft_fail(&chain, "%s", first->name.text);
    module *changed = NULL;
    for (const visit *v = last; v; v = v->m == first ? NULL : v->outer) {
        gft_fail(&chain, "%s, which needs \"%s\" from %s", v->m->name.text, v->through,
                 chain.message);
        changed = v->m->planned != v->m->code ? v->m : changed;
    }
    gft_fail(&w->problem->error,
             "the modules' requirements form a cycle: %s; make one of them optional",
             chain.message);
    return blame(w, changed, NULL);
}

static bool place(wiring *w, module *m, const visit *outer) {
    for (const visit *v = outer; v; v = v->outer) {
        if (v->m == m) {
            return fail_cycle(w, outer, m);
        }
    }
    if (module_list_has(&w->order, m)) {
        return true;
    }
    for (uint32_t i = 0; i < m->planned->desc.interface_count; i++) {
        const gft_interface_use *use = &m->planned->desc.interfaces[i];
        const provided_interface *p =
            use->role == GFT_ROLE_USES ? gft_map_get(&w->provided, interface_key(use->describe()))
                                       : NULL;
        if (p && p->provider && p->provider != m &&
            !place(w, p->provider, &(visit){outer, m, p->decl->name})) {
            return false;
        }
    }
    return gft_array_push(&w->order, m) || gft_fail(&w->problem->error, "out of memory");
}

bool wiring_order(module_list *list, wiring_problem *problem) {
    *problem = (wiring_problem){0};
    wiring w = {.problem = problem};
    bool ok = add_provided(&w, NULL, tables_of_runtime());
    for (uint32_t i = 0; ok && i < list->count; i++) {
        module *m = list->items[i];
        ok = add_provided(&w, m, m->planned) &&
             (tables_reserve(m->planned, &problem->error) || blame(&w, m, NULL));
    }
    for (uint32_t i = 0; ok && i < list->count; i++) {
        ok = check_uses(&w, list->items[i]);
    }
    for (uint32_t i = 0; ok && i < list->count; i++) {
        ok = place(&w, list->items[i], NULL);
    }
    for (uint32_t i = 0; ok && i < w.order.count; i++) {
        list->items[i] = w.order.items[i];
    }
    gft_array_free(&w.order);
    gft_map_free(&w.provided);
    return ok;
}

bool wiring_has_role(const module_build *code, gft_role role, const module *provider) {
    for (uint32_t i = 0; i < code->desc.interface_count; i++) {
        const gft_interface_use *use = &code->desc.interfaces[i];
        if (use->role == role && tables_provider(use) == provider) {
            return true;
        }
    }
    return false;
}
