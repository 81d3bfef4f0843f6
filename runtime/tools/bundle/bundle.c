// Makes a bundle: chooses the modules, and writes the one set file that stands for all the layers.
#include "tools/bundle/bundle.h"

#include "install/paths.h"
#include "modules/build.h"
#include "modules/tables.h"
#include "platform/files.h"
#include "platform/library.h"
#include "sets/catalog.h"
#include "sets/search.h"
#include "sets/settings.h"
#include "types/values.h"

#include <graft/log.h>
#include <graft/runtime.h>

// A player's machine may be far slower than the author's.
enum { SHORTEST_WATCHDOG = 30 };

enum { LONGEST_NAME = 127 };

typedef GFT_ARRAY(bundled_module) bundled_module_list;

static bool choose_name(bundle *b, const module_set *set, const char *given) {
    static const char *const taken[] = {OS_BUNDLED_LIBRARIES, BUNDLE_MODULES, BUNDLE_DATA,
                                        BUNDLE_LICENCES, MANIFEST_FILE};
    const char *name = given ? given : gft_name_text(set->name);
    bool ok = strlen(name) <= LONGEST_NAME && name[0] && name[0] != '.' && !strpbrk(name, "/\\:");
    for (size_t i = 0; i < GFT_COUNT(taken); i++) {
        ok = ok && strcmp(name, taken[i]) != 0;
    }
    b->manifest.name = gft_names->intern(name);
    return (ok && b->manifest.name.text) ||
           gft_fail(b->error, "a bundle's program cannot be called \"%s\"; give it another name",
                    name);
}

static void redirect(gft_name *path, const gft_bundle_desc *desc) {
    const char *rest = path->text && strcmp(path->text, desc->everyday_build) != 0
                           ? gft_path_below(desc->everyday_build, path->text)
                           : "";
    if (path->text && rest) {
        *path = path_name(desc->optimised_build, rest);
    }
}

// Leaves `extra` empty unless the set has all of its modules.
static bool read_extra(const bundle *b, const module_set *set, const char *name,
                       module_set *extra) {
    const bool ok = set_read(extra, name, NULL, NULL, b->error);
    for (uint32_t i = 0; i < extra->entries.count; i++) {
        if (!set_entry_named(set, extra->entries.items[i].name)) {
            set_free(extra);
        }
    }
    return ok;
}

static bool load_members(const bundle *b, module_set *set, const module_set *extra,
                         const gft_bundle_desc *desc, bundled_module_list *members) {
    for (uint32_t i = 0; desc->everyday_build && i < set->module_folders.count; i++) {
        if (set->module_folders.items[i].text != install_paths()->modules.text) {
            redirect(&set->module_folders.items[i], desc);
        }
    }
    for (uint32_t i = 0; i < set->entries.count; i++) {
        set_entry *entry = &set->entries.items[i];
        const set_entry *in_extra = set_entry_named(extra, entry->name);
        const bool is_extra = in_extra && in_extra->is_tool;
        if (entry->is_tool && !is_extra) {
            continue;
        }
        if (desc->everyday_build) {
            redirect(&entry->path, desc);
        }
        bundled_module m = {entry->name, find_library(set, entry, b->error), .is_extra = is_extra,
                            .is_optional = entry->is_optional};
        gft_error cause;
        m.code = m.path.text ? build_load(m.path.text, m.name.text, &cause) : NULL;
        if (!m.code) {
            return m.path.text && gft_fail(b->error, "%s: %s", m.path.text, cause.message);
        }
        m.starts = !entry->is_tool && !m.code->desc.not_shipped;
        if (!gft_array_push(members, m)) {
            build_free(m.code);
            return gft_fail(b->error, "out of memory");
        }
    }
    return true;
}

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

static bool add_modules(bundle *b, bundled_module_list *members) {
    hold_back_extras(members);
    drop_needy_optionals(members);
    bool ok = true;
    for (uint32_t i = 0; ok && i < members->count; i++) {
        bundled_module *m = &members->items[i];
        gft_path place;
        (void)snprintf(place.text, sizeof place.text, BUNDLE_MODULES "/%s" OS_LIBRARY_SUFFIX,
                       m->name.text);
        ok = m->starts || can_leave_out(b, m, members);
        if (ok && (m->starts || m->is_extra)) {
            m->staged = path_name(b->staging.text, place.text);
            ok = code_add(b, m->path.text, place.text) && module_strings_note_extensions(b, m);
        }
    }
    return ok;
}

static bool add_content(bundle *b, const bundled_module_list *members) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < members->count; i++) {
        ok = !members->items[i].staged.text || module_strings_note_paths(b, &members->items[i]);
    }
    return ok && content_add(b);
}

static bool list_content_folders(bundle *b, const module_set *set, gft_json_writer *writer) {
    bool ok = true;
    gft_json->begin_array(writer, "content");
    for (uint32_t i = 0; ok && i < set->content.count; i++) {
        if (set->content.items[i].text == install_paths()->content.text) {
            continue;
        }
        char place[64];
        (void)(i ? snprintf(place, sizeof place, BUNDLE_DATA "/content-%u", i + 1)
                 : snprintf(place, sizeof place, BUNDLE_DATA "/content"));
        gft_json->write_text(writer, NULL, gft_path_name(place));
        ok = content_list_folder(b, set->content.items[i].text, place);
    }
    gft_json->end(writer);
    return ok;
}

static bool write_modules(const bundle *b, const module_set *set,
                          const bundled_module_list *members, gft_json_writer *writer) {
    gft_json->begin_array(writer, "modules");
    for (uint32_t i = 0; i < members->count; i++) {
        if (members->items[i].starts) {
            gft_json->write_text(writer, NULL, members->items[i].name.text);
        }
    }
    gft_json->end(writer);
    bool ok = true;
    gft_json->begin_object(writer, "settings");
    for (uint32_t i = 0; ok && i < members->count; i++) {
        const bundled_module *m = &members->items[i];
        void *value = NULL;
        ok = settings_read(set, m->name, m->code->settings_type, &value, b->error);
        if (value && m->starts) {
            gft_json->write(writer, m->name.text, m->code->settings_type, value);
        }
        value_delete(m->code->settings_type, value);
    }
    gft_json->end(writer);
    return ok;
}

static bool add_set(bundle *b, const module_set *set, const bundled_module_list *members) {
    gft_path place;
    (void)snprintf(place.text, sizeof place.text, BUNDLE_DATA "/%s.json", b->manifest.name.text);
    const gft_name path = staging_place(b, place.text);
    gft_json_writer *writer = path.text ? gft_json->open_writer(path.text, b->error) : NULL;
    if (!writer) {
        return false;
    }
    const float watchdog =
        set->watchdog > 0 && set->watchdog < SHORTEST_WATCHDOG ? SHORTEST_WATCHDOG : set->watchdog;
    gft_json->begin_object(writer, NULL);
    gft_json->write(writer, "version", gft_type_of(int), &(int){1});
    gft_json->write(writer, "watchdog", gft_type_of(float), &watchdog);
    const bool filled =
        write_modules(b, set, members, writer) && list_content_folders(b, set, writer);
    gft_json->end(writer);
    gft_file written;
    if (!gft_json->finish(writer, filled ? b->error : NULL) || !filled ||
        !staging_read(b, path.text, &written)) {
        return false;
    }
    built_in_note_names(b, gft_file_bytes(written), "");
    const bool ok = references_in_settings(b, gft_file_bytes(written), set->path.text);
    gft_file_free(&written);
    return ok;
}

static bool add_program(bundle *b) {
    gft_path place;
    (void)snprintf(place.text, sizeof place.text, "%s" OS_PROGRAM_SUFFIX, b->manifest.name.text);
    return code_add(b, install_paths()->player.text, place.text);
}

static void report(const bundle *b) {
    content_report_left_out(b);
    if (b->missing) {
        gft_log_warning("the bundle lacks content: see the %u missing %s above", b->missing,
                        b->missing == 1 ? "path" : "paths");
    }
}

static void free_bundle(bundle *b) {
    gft_array_free(&b->needs);
    gft_array_free(&b->foreign);
    gft_array_free(&b->unneeded);
    gft_array_free(&b->named);
    gft_array_free(&b->set_files);
    gft_array_free(&b->content_places);
    inventory_free(&b->content);
    manifest_release(&b->manifest);
    manifest_release(&b->former);
}

bool gft_runtime_bundle(gft_runtime *runtime, const gft_bundle_desc *given, gft_path *program,
                        gft_error *error) {
    (void)runtime;
    gft_bundle_desc desc;
    gft_desc_copy(gft_bundle_desc, &desc, given);
    bundle b = {.manifest = gft_defaults(bundle_manifest), .error = error};
    module_set set;
    if (!set_read(&set, desc.set, NULL, &b.set_files, error)) {
        free_bundle(&b);
        return false;
    }
    bundled_module_list members = {0};
    module_set extra = {0};
    const bool ok = choose_name(&b, &set, desc.name) && staging_open(&b, desc.folder) &&
                    read_extra(&b, &set, desc.extra_set, &extra) &&
                    load_members(&b, &set, &extra, &desc, &members) && built_in_list(&b) &&
                    add_program(&b) && add_modules(&b, &members) && add_set(&b, &set, &members) &&
                    add_content(&b, &members) &&
                    (!extra.path.text || built_in_add_set(&b, extra.path.text)) &&
                    built_in_add_named(&b) && licences_add(&b) && staging_commit(&b);
    if (ok) {
        gft_path_join(program, desc.folder, b.manifest.files.items[0].text);
        report(&b);
    }
    staging_close(&b);
    while (members.count) {
        build_free(gft_array_pop(&members).code);
    }
    gft_array_free(&members);
    free_bundle(&b);
    set_free(&extra);
    set_free(&set);
    return ok;
}
