// Makes a bundle: adds the modules with their content, and writes the one set file that stands for
// all the layers.
#include "tools/bundle/bundle.h"

#include "install/paths.h"
#include "modules/build.h"
#include "platform/files.h"
#include "platform/library.h"
#include "sets/search.h"
#include "sets/settings.h"
#include "types/values.h"

#include <graft/log.h>
#include <graft/runtime.h>

// A player's machine may be far slower than the author's.
enum { SHORTEST_WATCHDOG = 30 };

enum { LONGEST_NAME = 127 };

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

// This changes only the bundle's copy of the set, so a game that is running keeps its libraries.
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
    const bool ok = set_read(extra, name, NULL, b->error);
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

static bool runs_in_bundle(const bundled_module *m) {
    return m->starts && !m->awaits_demand;
}

// Writes nothing for a module that has no settings.
static bool write_settings(const bundle *b, const module_set *set, const bundled_module *m,
                           gft_json_writer *writer) {
    void *value = NULL;
    const bool ok = settings_read(set, m->name, m->code->settings_type, &value, b->error);
    if (value && runs_in_bundle(m)) {
        gft_json->write(writer, m->name.text, m->code->settings_type, value);
    }
    value_delete(m->code->settings_type, value);
    return ok;
}

static bool follow_settings(bundle *b, const module_set *set, const bundled_module *m) {
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, SIZE_MAX);
    gft_json->begin_object(writer, NULL);
    const bool filled = write_settings(b, set, m, writer);
    gft_json->end(writer);
    bool ok = gft_json->finish(writer, filled ? b->error : NULL) && filled;
    if (ok) {
        const gft_bytes settings = {(const uint8_t *)text.items, text.count};
        built_in_note_names(b, settings, "");
        demand_note(b, settings, "");
        ok = references_in_settings(b, settings, set->path.text);
    }
    gft_array_free(&text);
    return ok;
}

static bool add_module(bundle *b, const module_set *set, bundled_module *m) {
    gft_path place;
    (void)snprintf(place.text, sizeof place.text, BUNDLE_MODULES "/%s" OS_LIBRARY_SUFFIX,
                   m->name.text);
    m->awaits_demand = false;
    return (name_list_add(&b->modules, m->name) || gft_fail(b->error, "out of memory")) &&
           code_add(b, m->path.text, place.text) && follow_settings(b, set, m) &&
           module_strings_note_paths(b, m) && module_strings_note_words(b, m);
}

// A module may name content, and content may need another module, so this goes round until it has
// nothing to add. What one that awaits demand could load counts as loadable all along.
static bool add_modules_and_content(bundle *b, const module_set *set,
                                    bundled_module_list *members) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < members->count; i++) {
        const bundled_module *m = &members->items[i];
        ok = !(m->starts || m->is_extra) || module_strings_note_extensions(b, m);
    }
    for (uint32_t before = UINT32_MAX; ok && before != b->manifest.files.count;) {
        before = b->manifest.files.count;
        for (uint32_t i = 0; ok && i < members->count; i++) {
            bundled_module *m = &members->items[i];
            ok = name_list_has(&b->modules, m->name) || !selection_wants(b, m, members) ||
                 add_module(b, set, m);
        }
        ok = ok && content_add(b) && built_in_add_named(b);
    }
    return ok;
}

static bool list_content_folders(bundle *b, const module_set *set) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < set->content.count; i++) {
        if (set->content.items[i].text == install_paths()->content.text) {
            continue;
        }
        char place[64];
        (void)(i ? snprintf(place, sizeof place, BUNDLE_DATA "/content-%u", i + 1)
                 : snprintf(place, sizeof place, BUNDLE_DATA "/content"));
        ok = content_list_folder(b, set->content.items[i].text, place);
    }
    return ok;
}

static bool write_modules(const bundle *b, const module_set *set,
                          const bundled_module_list *members, gft_json_writer *writer) {
    gft_json->begin_array(writer, "modules");
    for (uint32_t i = 0; i < members->count; i++) {
        if (runs_in_bundle(&members->items[i])) {
            gft_json->write_text(writer, NULL, members->items[i].name.text);
        }
    }
    gft_json->end(writer);
    bool ok = true;
    gft_json->begin_object(writer, "settings");
    for (uint32_t i = 0; ok && i < members->count; i++) {
        ok = write_settings(b, set, &members->items[i], writer);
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
    const bool filled = write_modules(b, set, members, writer);
    gft_json->begin_array(writer, "content");
    for (uint32_t i = 0; i < b->content_places.count; i++) {
        gft_json->write_text(writer, NULL, gft_path_name(b->content_places.items[i].text));
    }
    gft_json->end(writer);
    gft_json->end(writer);
    return gft_json->finish(writer, filled ? b->error : NULL) && filled;
}

static bool add_program(bundle *b) {
    gft_path place;
    (void)snprintf(place.text, sizeof place.text, "%s" OS_PROGRAM_SUFFIX, b->manifest.name.text);
    return code_add(b, install_paths()->player.text, place.text);
}

static void report(const bundle *b, const bundled_module_list *members) {
    for (uint32_t i = 0; i < members->count; i++) {
        if (members->items[i].awaits_demand) {
            gft_log_info(
                "the module \"%s\" is left out, since nothing that ships needs it; to have "
                "it anyway, list it under \"modules\"",
                members->items[i].name.text);
        }
    }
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
    gft_array_free(&b->modules);
    gft_array_free(&b->demanded);
    gft_array_free(&b->words);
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
    if (!set_read(&set, desc.set, &b.set_files, error)) {
        free_bundle(&b);
        return false;
    }
    bundled_module_list members = {0};
    module_set extra = {0};
    const bool ok = choose_name(&b, &set, desc.name) && staging_open(&b, desc.folder) &&
                    read_extra(&b, &set, desc.extra_set, &extra) &&
                    load_members(&b, &set, &extra, &desc, &members) && built_in_list(&b) &&
                    add_program(&b) && selection_begin(&b, &set, &members) &&
                    list_content_folders(&b, &set) &&
                    (!extra.path.text || built_in_add_set(&b, extra.path.text)) &&
                    add_modules_and_content(&b, &set, &members) && add_set(&b, &set, &members) &&
                    licences_add(&b) && staging_commit(&b);
    if (ok) {
        gft_path_join(program, desc.folder, b.manifest.files.items[0].text);
        report(&b, &members);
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
