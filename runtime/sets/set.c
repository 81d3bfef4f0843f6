// Reads set files.
#include "sets/set.h"

#include "install/paths.h"
#include "modules/module.h"
#include "platform/files.h"
#include "platform/library.h"
#include "sets/search.h"

#include <graft/types.h>
#include <graft/watch.h>

enum { SET_VERSION = 1, MOST_EXTENDS = 32, DEFAULT_WATCHDOG = 3, LONGEST_WATCHDOG = 3600 };
enum { DEFAULT_HISTORY = 256, MOST_HISTORY = 1 << 20 }; // in MiB

GFT_STRUCT(set_file,
    (gft_name, description),
    (gft_name, extends),
    (array(gft_name), tools),
    (array(gft_name), modules),
    (array(gft_name), optional_modules),
    (array(gft_name), remove),
    (gft_json_value, settings),
    (array(gft_name), content),
    (array(gft_name), module_folders),
    (float, watchdog),
    (uint32_t, history));

// A file that is being merged, and the one that extends it.
typedef struct reading {
    const struct reading *child;
    int depth;
    module_set *set;
    name_list *files;
    gft_name path;
    gft_name folder;
    gft_json_document *document;
    gft_error *error;
} reading;

static gft_json_value key_of(const reading *r, const char *key) {
    return gft_json->member(gft_json->root(r->document), key);
}

static bool at(const reading *r, gft_json_value node) {
    return gft_json->locate(r->document, node, r->error);
}

const set_entry *set_entry_named(const module_set *set, gft_name name) {
    for (uint32_t i = 0; i < set->entries.count; i++) {
        if (set->entries.items[i].name.text == name.text) {
            return &set->entries.items[i];
        }
    }
    return NULL;
}

static set_entry entry_of(const reading *r, gft_json_value node, bool is_tool) {
    const char *text = gft_json->text(node);
    set_entry entry = {.is_tool = is_tool, .document = r->document, .node = node};
    char name[256];
    const bool has_suffix = gft_path_ends_with(text, OS_LIBRARY_SUFFIX);
    if (has_suffix || strpbrk(text, "/\\")) {
        gft_path path;
        (void)snprintf(path.text, sizeof path.text, "%s%s", text,
                       has_suffix ? "" : OS_LIBRARY_SUFFIX);
        entry.path = path_name(r->folder.text, path.text);
        text = gft_path_name(gft_name_text(entry.path));
        (void)snprintf(name, sizeof name, "%.*s",
                       text[0] ? (int)(strlen(text) - strlen(OS_LIBRARY_SUFFIX)) : 0, text);
        text = name;
    }
    entry.name = gft_names->intern(text);
    return entry;
}

// The built-in modules' folder joins the set's only when all of its files have been read.
static bool has_library(const module_set *set, const set_entry *entry) {
    gft_path path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s" OS_LIBRARY_SUFFIX,
                   install_paths()->modules.text, entry->name.text);
    return gft_platform->entry_kind(path.text) == GFT_ENTRY_FILE ||
           find_library(set, entry, NULL).text;
}

// A module that the extended set has too keeps its place.
static bool add_modules(const reading *r, const char *key, bool is_tool) {
    for (gft_json_value node = gft_json->first(key_of(r, key)); node; node = gft_json->next(node)) {
        set_entry entry = entry_of(r, node, is_tool);
        const set_entry *known = set_entry_named(r->set, entry.name);
        const bool may_be_absent = strcmp(key, "optional_modules") == 0;
        entry.is_optional = may_be_absent && (!known || known->is_optional);
        if (!entry.name.text) {
            return gft_fail(r->error, "expected a module's name, or the path of its library") ||
                   at(r, node);
        }
        if (may_be_absent && !has_library(r->set, &entry)) {
            name_list_add(&r->set->left_out, entry.name);
            continue;
        }
        if (known && known->document == r->document) {
            return gft_fail(r->error, "the module \"%s\" is listed twice", entry.name.text) ||
                   at(r, node);
        }
        if (!known && r->set->entries.count + 1 >= MAX_MODULES) {
            return gft_fail(r->error, "a run has at most %d modules, the program's own among them",
                            MAX_MODULES) ||
                   at(r, node);
        }
        if (known) {
            r->set->entries.items[known - r->set->entries.items] = entry;
        } else if (!gft_array_push(&r->set->entries, entry)) {
            return gft_fail(r->error, "out of memory");
        }
    }
    return true;
}

bool set_fail_unknown_module(const module_set *set, const char *name, const char *purpose,
                             gft_error *error) {
    gft_spelling spelling = {.wanted = name};
    for (uint32_t i = 0; i < set->entries.count; i++) {
        gft_names->consider(&spelling, set->entries.items[i].name.text);
    }
    return gft_fail(error, "the set has no module \"%s\"%s%s", name, purpose,
                    gft_names->hint(&spelling));
}

static bool remove_modules(const reading *r) {
    for (gft_json_value node = gft_json->first(key_of(r, "remove")); node;
         node = gft_json->next(node)) {
        const gft_name name = gft_names->intern(gft_json->text(node));
        const set_entry *entry = set_entry_named(r->set, name);
        if (entry) {
            gft_array_remove(&r->set->entries, (uint32_t)(entry - r->set->entries.items));
            name_list_add(&r->set->left_out, name);
        } else if (!name_list_has(&r->set->left_out, name)) {
            return set_fail_unknown_module(r->set, gft_json->text(node), " to remove", r->error) ||
                   at(r, node);
        }
    }
    return true;
}

static bool check_settings(const reading *r, gft_json_value settings) {
    if (settings && gft_json->kind(settings) != GFT_JSON_OBJECT) {
        return gft_fail(r->error, "expected an object with a key for each module") ||
               at(r, settings);
    }
    for (gft_json_value node = gft_json->first(settings); node; node = gft_json->next(node)) {
        const gft_name name = gft_names->intern(gft_json->key(node));
        if (!set_entry_named(r->set, name) && !name_list_has(&r->set->left_out, name)) {
            return set_fail_unknown_module(r->set, gft_json->key(node), " for these settings",
                                           r->error) ||
                   at(r, node);
        }
        if (gft_json->member(settings, name.text) != node) {
            return gft_fail(r->error, "the key \"%s\" is given twice", name.text) || at(r, node);
        }
    }
    return true;
}

static bool add_folders(const reading *r, const char *key, name_list *folders, bool must_exist) {
    for (gft_json_value node = gft_json->first(key_of(r, key)); node; node = gft_json->next(node)) {
        const gft_name folder = path_name(r->folder.text, gft_json->text(node));
        if (!name_list_add(folders, folder)) {
            return gft_fail(r->error, "the path is too long") || at(r, node);
        }
        if (must_exist && os_file_status(folder.text).kind != GFT_ENTRY_FOLDER) {
            return gft_fail(r->error, "there is no folder %s", folder.text) || at(r, node);
        }
    }
    return true;
}

// Done before the extended set is read, so that a set's own folders are searched first.
static bool add_own_folders(const reading *r) {
    const bool built_in = r->folder.text == install_paths()->sets.text;
    if (!built_in && !key_of(r, "content")) {
        name_list_add(&r->set->content, r->folder);
    }
    return add_folders(r, "content", &r->set->content, true) &&
           add_folders(r, "module_folders", &r->set->module_folders, false) &&
           (built_in || name_list_add(&r->set->module_folders, r->folder) ||
            gft_fail(r->error, "out of memory"));
}

static bool read_layer(reading r);

static bool read_base(const reading *r, const char *name) {
    const gft_name path = find_set(r->folder.text, name, r->path, r->error);
    for (const reading *above = r; path.text && above; above = above->child) {
        if (above->path.text == path.text) {
            return gft_fail(r->error, "%s extends itself, through this file", path.text) ||
                   at(r, key_of(r, "extends"));
        }
    }
    if (r->depth == MOST_EXTENDS) {
        return gft_fail(r->error, "more than %d sets extend one another", MOST_EXTENDS) ||
               at(r, key_of(r, "extends"));
    }
    return path.text ? read_layer((reading){.child = r,
                                            .depth = r->depth + 1,
                                            .set = r->set,
                                            .files = r->files,
                                            .path = path,
                                            .error = r->error})
                     : at(r, key_of(r, "extends"));
}

static bool merge(const reading *r, set_file *file) {
    if (!gft_json->check_version(r->document, SET_VERSION, r->error) ||
        !gft_json->read(&(gft_json_reader){.document = r->document}, gft_json->root(r->document),
                        gft_type_of(set_file), file, r->error) ||
        !add_own_folders(r) || (file->extends.text && !read_base(r, file->extends.text))) {
        return false;
    }
    if (!(file->watchdog >= 0 && file->watchdog <= LONGEST_WATCHDOG)) {
        return gft_fail(r->error, "expected seconds, from 0 (off) to %d", LONGEST_WATCHDOG) ||
               at(r, key_of(r, "watchdog"));
    }
    r->set->watchdog = key_of(r, "watchdog") ? file->watchdog : r->set->watchdog;
    if (file->history > MOST_HISTORY) {
        return gft_fail(r->error, "expected MiB, from 0 (no history) to %d", MOST_HISTORY) ||
               at(r, key_of(r, "history"));
    }
    r->set->history = key_of(r, "history") ? file->history : r->set->history;
    r->set->description = file->description;
    return remove_modules(r) && add_modules(r, "tools", true) && add_modules(r, "modules", false) &&
           add_modules(r, "optional_modules", false) && check_settings(r, file->settings) &&
           (gft_array_push(&r->set->layers, (set_layer){r->document, file->settings}) ||
            gft_fail(r->error, "out of memory"));
}

static bool read_layer(reading r) {
    gft_file text;
    gft_error cause;
    if (r.files) {
        name_list_add(r.files, r.path);
    }
    if (!gft_watch->read_file(r.path.text, (gft_allocator){0}, &text, &cause)) {
        return gft_fail(r.error, "cannot read %s: %s", r.path.text, cause.message);
    }
    r.folder = path_name(r.path.text, "..");
    r.document = gft_json->parse(gft_file_bytes(text), r.path.text, r.error);
    gft_file_free(&text);
    set_file file = gft_defaults(set_file);
    const bool ok =
        r.document && (r.folder.text || gft_fail(r.error, "out of memory")) && merge(&r, &file);
    gft_types->release(gft_type_of(set_file), &file, 1);
    if (!ok) {
        gft_json->close(r.document);
    }
    return ok;
}

static bool read_named(module_set *set, const char *name, gft_name *path, name_list *files,
                       gft_error *error) {
    gft_path working;
    *path =
        find_set(os_absolute_path(&working, "") ? working.text : "/", name, (gft_name){0}, error);
    return path->text &&
           read_layer((reading){.set = set, .files = files, .path = *path, .error = error});
}

static bool derive_name(module_set *set, gft_error *error) {
    gft_path path = {""};
    const bool by_folder = strcmp(gft_path_name(set->path.text), "graft.json") == 0;
    gft_path_join(&path, set->path.text, by_folder ? ".." : ".");
    if (!by_folder && gft_path_ends_with(path.text, ".json")) {
        path.text[strlen(path.text) - strlen(".json")] = '\0';
    }
    const char *name = gft_path_name(path.text);
    set->name = gft_names->intern(name[0] ? name : "graft");
    return set->name.text || gft_fail(error, "out of memory");
}

bool set_read(module_set *set, const char *name, const char *extra, name_list *files,
              gft_error *error) {
    *set = (module_set){.watchdog = DEFAULT_WATCHDOG, .history = DEFAULT_HISTORY};
    const bool ok =
        (!name || (read_named(set, name, &set->path, files, error) && derive_name(set, error))) &&
        (!extra || read_named(set, extra, &set->extra_path, files, error)) &&
        ((name_list_add(&set->content, install_paths()->content) &&
          name_list_add(&set->module_folders, install_paths()->modules)) ||
         gft_fail(error, "out of memory"));
    if (!ok) {
        set_free(set);
    }
    return ok;
}

void set_free(module_set *set) {
    for (uint32_t i = 0; i < set->layers.count; i++) {
        gft_json->close(set->layers.items[i].document);
    }
    gft_array_free(&set->layers);
    gft_array_free(&set->entries);
    gft_array_free(&set->left_out);
    gft_array_free(&set->content);
    gft_array_free(&set->module_folders);
    *set = (module_set){0};
}
