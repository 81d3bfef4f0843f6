// Decides which of a set's modules go into its bundle.
#include "install/paths.h"
#include "modules/tables.h"
#include "sets/catalog.h"
#include "tools/bundle/bundle.h"

// The interface that `user` has in this role and `provider` provides, or NULL.
static const char *link_between(const bundled_module *user, gft_role role,
                                const bundled_module *provider) {
    for (uint32_t i = 0; i < user->code->desc.interface_count; i++) {
        const gft_interface_use *use = &user->code->desc.interfaces[i];
        if (use->role == role && catalog_provides(&provider->code->desc, use->describe()->name)) {
            return use->describe()->name;
        }
    }
    return NULL;
}

// The extra set's tools wait to be asked for, unless the game itself has a use for them.
static void hold_back_extras(bundled_module_list *members) {
    for (uint32_t i = 0; i < members->count; i++) {
        bundled_module *m = &members->items[i];
        bool is_used = false;
        for (uint32_t u = 0; u < members->count; u++) {
            const bundled_module *user = &members->items[u];
            is_used = is_used || (user->starts && !user->is_extra &&
                                  (link_between(user, GFT_ROLE_USES, m) ||
                                   link_between(user, GFT_ROLE_OPTIONAL, m)));
        }
        m->starts = m->starts && (is_used || !m->is_extra);
    }
}

static bool has_all_it_needs(const bundled_module *user, const bundled_module_list *members) {
    bool has_all = true;
    for (uint32_t i = 0; has_all && i < user->code->desc.interface_count; i++) {
        const gft_interface_use *use = &user->code->desc.interfaces[i];
        const char *name = use->describe()->name;
        has_all = use->role != GFT_ROLE_USES || catalog_provides(&tables_of_runtime()->desc, name);
        for (uint32_t p = 0; p < members->count; p++) {
            has_all |=
                members->items[p].starts && catalog_provides(&members->items[p].code->desc, name);
        }
    }
    return has_all;
}

// One that goes may take away what another needs.
static void drop_needy_optionals(bundled_module_list *members) {
    for (bool dropped = true; dropped;) {
        dropped = false;
        for (uint32_t i = 0; i < members->count; i++) {
            bundled_module *m = &members->items[i];
            if (m->starts && m->is_optional && !has_all_it_needs(m, members)) {
                m->starts = false;
                dropped = true;
            }
        }
    }
}

static bool can_leave_out(const bundle *b, const bundled_module *left,
                          const bundled_module_list *members) {
    for (uint32_t u = 0; u < members->count; u++) {
        const bundled_module *user = &members->items[u];
        const char *name = user->starts ? link_between(user, GFT_ROLE_USES, left) : NULL;
        if (name) {
            return gft_fail(b->error,
                            "the module \"%s\" needs \"%s\", which is for development and "
                            "stays out of bundles; write optional(%s) in its GFT_MODULE",
                            user->name.text, left->name.text, name);
        }
    }
    return true;
}

static bool has_settings(const module_set *set, const bundled_module *member) {
    bool found = false;
    for (uint32_t i = 0; i < set->layers.count; i++) {
        found = found || gft_json->member(set->layers.items[i].keys.settings, member->name.text);
    }
    return found;
}

bool selection_begin(bundle *b, const module_set *set, bundled_module_list *members) {
    hold_back_extras(members);
    drop_needy_optionals(members);
    bool ok = true;
    for (uint32_t i = 0; ok && i < members->count; i++) {
        bundled_module *m = &members->items[i];
        m->awaits_demand =
            m->starts && m->is_optional && m->code->desc.shipped_for && !has_settings(set, m);
        ok = (m->starts || can_leave_out(b, m, members)) &&
             (!m->awaits_demand || demand_add_declared_words(b, m));
    }
    return ok;
}

// A sample game has an `init` or a `step`, and a loader has neither.
bool selection_only_serves(const bundled_module *member) {
    return gft_path_below(install_paths()->modules.text, member->path.text) &&
           (build_provides_any(member->code) ||
            !(member->code->desc.lifecycle.init || member->code->desc.lifecycle.step));
}

bool selection_wants(const bundle *b, const bundled_module *member,
                     const bundled_module_list *members) {
    if (!member->awaits_demand) {
        return member->starts || member->is_extra;
    }
    bool is_needed = name_list_has(&b->demanded, member->name);
    for (uint32_t i = 0; !is_needed && i < members->count; i++) {
        const bundled_module *user = &members->items[i];
        is_needed = name_list_has(&b->modules, user->name) &&
                    (link_between(user, GFT_ROLE_USES, member) ||
                     (user->starts && !selection_only_serves(user) &&
                      link_between(user, GFT_ROLE_OPTIONAL, member)));
    }
    return is_needed;
}
