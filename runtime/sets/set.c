// Merges a set's files.
#include "sets/set.h"

#include "install/paths.h"
#include "modules/module.h"
#include "platform/files.h"
#include "platform/library.h"
#include "sets/conflicts.h"
#include "sets/search.h"

enum { DEFAULT_WATCHDOG = 3, DEFAULT_HISTORY = 256 };

// A file that is being merged.
typedef struct reading {
    module_set *set;
    const set_layer *layer;
    gft_error *error;
} reading;

static gft_json_value key_of(const reading *r, const char *key) {
    return layer_key(r->layer, key);
}

static bool at(const reading *r, gft_json_value node) {
    return layer_locate(r->layer, node, r->error);
}

const set_entry *set_entry_named(const module_set *set, gft_name name) {
    for (uint32_t i = 0; i < set->entries.count; i++) {
        if (set->entries.items[i].name.text == name.text) {
            return &set->entries.items[i];
        }
    }
    return NULL;
}

// A module that the extended set has too keeps its place.
static bool add_modules(const reading *r, const char *key, bool is_tool) {
    for (gft_json_value node = gft_json->first(key_of(r, key)); node; node = gft_json->next(node)) {
        set_entry entry = layer_entry(r->layer, node);
        entry.is_tool = is_tool;
        const set_entry *known = set_entry_named(r->set, entry.name);
        const bool may_be_absent = strcmp(key, "optional_modules") == 0;
        entry.is_optional = may_be_absent && (!known || known->is_optional);
        if (!entry.name.text) {
            return gft_fail(r->error, "expected a module's name, or the path of its library") ||
                   at(r, node);
        }
        if (may_be_absent && !find_library(r->set, &entry, NULL).text) {
            name_list_add(&r->set->left_out, entry.name);
            continue;
        }
        if (known && known->document == r->layer->document) {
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

static bool add_folders(const reading *r) {
    const set_layer *layer = r->layer;
    const bool built_in = layer->folder.text == install_paths()->sets.text;
    if (!built_in && !key_of(r, "content")) {
        name_list_add(&r->set->content, layer->folder);
    }
    return layer_add_folders(layer, "content", true, &r->set->content, r->error) &&
           layer_add_folders(layer, "module_folders", false, &r->set->module_folders, r->error) &&
           (built_in || name_list_add(&r->set->module_folders, layer->folder) ||
            gft_fail(r->error, "out of memory"));
}

static bool merge_layer(const reading *r) {
    const set_keys *keys = &r->layer->keys;
    if (!(keys->watchdog >= 0 && keys->watchdog <= LONGEST_WATCHDOG)) {
        return gft_fail(r->error, "expected seconds, from 0 (off) to %d", LONGEST_WATCHDOG) ||
               at(r, key_of(r, "watchdog"));
    }
    r->set->watchdog = key_of(r, "watchdog") ? keys->watchdog : r->set->watchdog;
    if (keys->history > MOST_HISTORY) {
        return gft_fail(r->error, "expected MiB, from 0 (no history) to %d", MOST_HISTORY) ||
               at(r, key_of(r, "history"));
    }
    r->set->history = key_of(r, "history") ? keys->history : r->set->history;
    r->set->description = keys->description;
    return remove_modules(r) && add_modules(r, "tools", true) && add_modules(r, "modules", false) &&
           add_modules(r, "optional_modules", false) && check_settings(r, keys->settings);
}

// A later file's folders are searched first, and its other keys are merged last.
static bool merge_layers(module_set *set, gft_error *error) {
    bool ok = true;
    for (uint32_t i = set->layers.count; ok && i-- > 0;) {
        ok = add_folders(&(reading){set, &set->layers.items[i], error});
    }
    ok = ok && ((name_list_add(&set->content, install_paths()->content) &&
                 name_list_add(&set->module_folders, install_paths()->modules)) ||
                gft_fail(error, "out of memory"));
    for (uint32_t i = 0; ok && i < set->layers.count; i++) {
        ok = merge_layer(&(reading){set, &set->layers.items[i], error});
    }
    return ok && conflicts_check(&set->layers, error);
}

static bool add_named(module_set *set, const char *name, gft_name *path, name_list *files,
                      gft_error *error) {
    gft_path working;
    if (name) {
        *path = find_set(os_absolute_path(&working, "") ? working.text : "/", name, (gft_name){0},
                         error);
    }
    return !name || (path->text && layers_add(&set->layers, *path, files, error));
}

// The example extends the set that it shows, but may put other bases before that.
static bool add_example(module_set *set, name_list *files, gft_error *error) {
    const set_layer *shown = &set->layers.items[set->layers.count - 1];
    if (!shown->keys.example.text || set->base_path.text) {
        return true;
    }
    const gft_name path =
        find_set(shown->folder.text, shown->keys.example.text, shown->path, error);
    if (!path.text) {
        return layer_locate(shown, layer_key(shown, "example"), error);
    }
    layers_free(&set->layers);
    return layers_add(&set->layers, path, files, error);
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

bool set_read_all(module_set *set, set_names names, name_list *files, gft_error *error) {
    *set = (module_set){.watchdog = DEFAULT_WATCHDOG, .history = DEFAULT_HISTORY};
    const bool ok = add_named(set, names.base, &set->base_path, files, error) &&
                    add_named(set, names.main, &set->path, files, error) &&
                    (!names.main || (derive_name(set, error) && add_example(set, files, error))) &&
                    add_named(set, names.extra, &set->extra_path, files, error) &&
                    merge_layers(set, error);
    if (!ok) {
        set_free(set);
    }
    return ok;
}

bool set_read(module_set *set, const char *name, name_list *files, gft_error *error) {
    return set_read_all(set, (set_names){.main = name}, files, error);
}

void set_free(module_set *set) {
    layers_free(&set->layers);
    gft_array_free(&set->entries);
    gft_array_free(&set->left_out);
    gft_array_free(&set->content);
    gft_array_free(&set->module_folders);
    *set = (module_set){0};
}
