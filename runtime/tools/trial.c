// Works out which modules a library needs around it, and writes them down as a set.
#include "tools/trial.h"

#include "install/paths.h"
#include "modules/tables.h"
#include "platform/files.h"
#include "sets/catalog.h"
#include "sets/search.h"
#include "json/writer.h"

enum { MOST_EXPORTS_NAMED = 8 };

typedef struct trial {
    gft_name library;
    gft_name name;
    gft_name folder;
    module_set base;
    name_list provided; // interfaces
    name_list needed;
    name_list added; // libraries
} trial;

typedef struct candidate {
    gft_name path;
    module_build *code;
} candidate;

// The modules in a folder, loaded when the first of them is wanted.
typedef struct module_folder {
    gft_name folder;
    bool is_loaded;
    GFT_ARRAY(candidate) modules;
} module_folder;

typedef struct exports {
    bool has_entry;
    uint32_t others;
    gft_error names;
} exports;

static void note_export(const char *name, void *context) {
    exports *found = context;
    if (strcmp(name, "gft_module_entry") == 0) {
        found->has_entry = true;
    } else if (name[0] && name[0] != '_' && ++found->others <= MOST_EXPORTS_NAMED) {
        gft_fail(&found->names, "%s%s`%s`", found->names.message, found->others > 1 ? ", " : "",
                 name);
    }
}

static exports exports_of(const char *path) {
    exports found = {0};
    gft_file file = {0};
    if (os_read_file(path, (gft_allocator){0}, &file, NULL) &&
        os_library_check(gft_file_bytes(file), NULL)) {
        os_library_exports(gft_file_bytes(file), note_export, &found);
    }
    gft_file_free(&file);
    return found;
}

static void note_interfaces(trial *t, const gft_module_desc *desc) {
    for (uint32_t i = 0; i < desc->interface_count; i++) {
        const gft_interface_use *use = &desc->interfaces[i];
        if (use->role != GFT_ROLE_OPTIONAL) {
            name_list_add(use->role == GFT_ROLE_USES ? &t->needed : &t->provided,
                          gft_names->intern(use->describe()->name));
        }
    }
}

static bool load_interfaces(trial *t, gft_name path, const char *name, gft_error *error) {
    module_build *code = build_load(gft_name_text(path), name, error);
    if (!code) {
        return false;
    }
    note_interfaces(t, &code->desc);
    build_free(code);
    return true;
}

// Loading a library runs its code, so one that is no module is not loaded.
static void load_folder(const trial *t, module_folder *s) {
    name_list stems = {0};
    list_stems(s->folder.text, OS_LIBRARY_SUFFIX, &stems);
    for (uint32_t i = 0; i < stems.count; i++) {
        const gft_name name = stems.items[i];
        char file[272];
        (void)snprintf(file, sizeof file, "%s" OS_LIBRARY_SUFFIX, name.text);
        const gft_name path = path_name(s->folder.text, file);
        module_build *code = name.text != t->name.text && exports_of(gft_name_text(path)).has_entry
                                 ? build_load(path.text, name.text, NULL)
                                 : NULL;
        if (code && !gft_array_push(&s->modules, (candidate){path, code})) {
            build_free(code);
        }
    }
    gft_array_free(&stems);
    s->is_loaded = true;
}

static bool add_provider_from(trial *t, module_folder *s, const char *interface) {
    if (!s->is_loaded) {
        load_folder(t, s);
    }
    for (uint32_t i = 0; i < s->modules.count; i++) {
        const candidate *found = &s->modules.items[i];
        if (catalog_provides(&found->code->desc, interface)) {
            note_interfaces(t, &found->code->desc);
            return name_list_add(&t->added, found->path);
        }
    }
    return false;
}

static void free_folder(module_folder *s) {
    while (s->modules.count) {
        build_free(gft_array_pop(&s->modules).code);
    }
    gft_array_free(&s->modules);
}

// What nobody provides is left for the run to report.
static void add_providers(trial *t) {
    note_interfaces(t, &tables_of_runtime()->desc);
    for (uint32_t i = 0; i < t->base.entries.count; i++) {
        const set_entry *entry = &t->base.entries.items[i];
        if (entry->name.text != t->name.text) {
            load_interfaces(t, find_library(&t->base, entry, NULL), entry->name.text, NULL);
        }
    }
    module_folder built_in = {.folder = install_paths()->modules};
    module_folder beside = {.folder = t->folder};
    for (uint32_t i = 0; i < t->needed.count; i++) {
        const gft_name interface = t->needed.items[i];
        if (!name_list_has(&t->provided, interface) &&
            !add_provider_from(t, &built_in, interface.text)) {
            add_provider_from(t, &beside, interface.text);
        }
    }
    free_folder(&built_in);
    free_folder(&beside);
}

static bool read_own_game(trial *t) {
    static const char *const places[] = {"graft.json", "../graft.json"};
    for (size_t i = 0; i < GFT_COUNT(places); i++) {
        gft_error unused;
        if (set_read(&t->base, gft_name_text(path_name(t->folder.text, places[i])), NULL,
                     &unused) &&
            set_entry_named(&t->base, t->name)) {
            return true;
        }
        set_free(&t->base);
    }
    return false;
}

static bool write_set(const trial *t, const char *path, gft_error *error) {
    gft_json_writer *out = gft_json->open_writer(path, error);
    json_begin_object(out, NULL);
    json_write_text(out, "extends", t->base.path.text);
    gft_json->begin_array(out, "remove");
    for (uint32_t i = 0; i < t->base.entries.count; i++) {
        if (t->base.entries.items[i].is_tool) {
            json_write_text(out, NULL, t->base.entries.items[i].name.text);
        }
    }
    json_end(out);
    gft_json->begin_array(out, "modules");
    for (uint32_t i = 0; i < t->added.count; i++) {
        json_write_text(out, NULL, t->added.items[i].text);
    }
    json_end(out);
    json_end(out);
    return json_finish(out, error);
}

static bool inspect_library(trial *t, const char *library, gft_error *error) {
    gft_path path;
    if (!os_absolute_path(&path, library) || !(t->library = path_name(path.text, "")).text) {
        return gft_fail(error, "the path is too long");
    }
    t->folder = path_name(path.text, "..");
    if (gft_path_ends_with(path.text, OS_LIBRARY_SUFFIX)) {
        path.text[strlen(path.text) - strlen(OS_LIBRARY_SUFFIX)] = '\0';
    }
    t->name = gft_names->intern(gft_path_name(path.text));
    const exports found = exports_of(library);
    if (found.has_entry && found.others) {
        gft_log_warning("it also exports %s%s, and so may call a namesake in another library; "
                        "compile it with -fvisibility=hidden",
                        found.names.message, found.others > MOST_EXPORTS_NAMED ? " and more" : "");
    }
    return load_interfaces(t, t->library, gft_name_text(t->name), error);
}

bool trial_write_set(const gft_runtime_desc *desc, gft_path *set, gft_error *error) {
    trial t = {0};
    bool ok = inspect_library(&t, desc->library, error);
    if (ok && !read_own_game(&t)) {
        ok = set_read(&t.base, desc->set, NULL, error);
        add_providers(&t);
    }
    ok = ok &&
         ((name_list_add(&t.added, t.library) &&
           gft_path_join(set, gft_host->run_folder(), "trial.json")) ||
          gft_fail(error, "out of memory")) &&
         write_set(&t, set->text, error);
    set_free(&t.base);
    gft_array_free(&t.provided);
    gft_array_free(&t.needed);
    gft_array_free(&t.added);
    return ok;
}
