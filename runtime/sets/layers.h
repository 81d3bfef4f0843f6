// The files of a set: finds and parses each once, and puts every one after those that it extends.
#ifndef SETS_LAYERS_H
#define SETS_LAYERS_H

#include "base/names.h"

#include <graft/json.h>

enum { MOST_LAYERS = 64, LONGEST_WATCHDOG = 3600, MOST_HISTORY = 1 << 20 };

GFT_STRUCT(set_keys,
    (gft_name, description) help("A line for `graft list`"),
    (gft_json_value, extends) help("A set to begin from, or a list of them")
        schema({"type": ["string", "array"], "items": {"type": "string"}}),
    (array(gft_name), tools) help("Modules that start before the others are looked for"),
    (array(gft_name), modules) help("Names of modules, or paths of their libraries"),
    (array(gft_name), optional_modules) help("Modules that are left out if they cannot run"),
    (array(gft_name), remove) help("Modules of the extended sets to leave out"),
    (gft_json_value, settings) help("For each module, values for its settings") schema(settings),
    (array(gft_name), content) help("Folders that hold content; by default, the set's own"),
    (array(gft_name), module_folders) help("Folders in which modules are looked for by name"),
    (array(gft_name), headers) help("Folders of headers, for its code and that of sets that extend it"),
    (gft_name, example) help("A set that shows this one, and is run in its place"),
    (float, watchdog) help("Seconds after which a call counts as an endless loop; 0 for never")
        range(0, LONGEST_WATCHDOG),
    (uint32_t, history) help("The timeline's budget in MiB; 0 for no history") range(0, MOST_HISTORY));

typedef struct set_layer {
    gft_name path;
    gft_name folder;
    gft_json_document *document;
    set_keys keys;
    uint64_t bases;    // a bit for each layer that it extends, however indirectly
    name_list headers; // its own folders of them, and then its bases'
} set_layer;

typedef GFT_ARRAY(set_layer) layer_list;

typedef struct set_entry {
    gft_name name;
    gft_name path;    // if the set gives the library's path instead of its name
    bool is_tool;     // started before the others are looked for
    bool is_optional; // left out if the set lacks what it needs
    const gft_json_document *document;
    gft_json_value node;
} set_entry;

// Adds the set file at `path` with all that it extends, as if those extended all that are listed
// already. The files that it reads are watched, and added to `files` even if it fails; that may be
// NULL.
bool layers_add(layer_list *layers, gft_name path, name_list *files, gft_error *error);
void layers_free(layer_list *layers);

// The module that an item of one of the layer's lists names.
set_entry layer_entry(const set_layer *layer, gft_json_value node);
// Adds the folders that the layer lists under `key`, as absolute paths.
bool layer_add_folders(const set_layer *layer, const char *key, bool must_exist, name_list *folders,
                       gft_error *error);

static inline gft_json_value layer_key(const set_layer *layer, const char *key) {
    return gft_json->member(gft_json->root(layer->document), key);
}

// Puts the node's place before the error's message, and returns false.
static inline bool layer_locate(const set_layer *layer, gft_json_value node, gft_error *error) {
    return gft_json->locate(layer->document, node, error);
}

#endif
