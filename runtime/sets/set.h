// A module set: its file, and those that it extends, merged.
#ifndef SETS_SET_H
#define SETS_SET_H

#include "base/names.h"

#include <graft/json.h>

typedef struct set_entry {
    gft_name name;
    gft_name path;    // if the set gives the library's path instead of its name
    bool is_tool;     // started before the others are looked for
    bool is_optional; // left out if the set lacks what it needs
    const gft_json_document *document;
    gft_json_value node;
} set_entry;

typedef struct set_layer {
    gft_json_document *document;
    gft_json_value settings;
} set_layer;

typedef struct module_set {
    gft_name name; // its file's, or for a graft.json its folder's
    gft_name path;
    gft_name extra_path;
    gft_name description;
    GFT_ARRAY(set_layer) layers; // the most basic first
    GFT_ARRAY(set_entry) entries;
    name_list left_out;       // modules that were removed, and optional ones that have no library
    name_list content;        // in the order of search, ending with the built-in folder
    name_list module_folders; // in the order of search, ending with the built-in folder
    float watchdog;
    uint32_t history; // the timeline's budget, in MiB
} module_set;

// `name` and `extra` are as in gft_runtime_desc. The files that it reads are watched, and added to
// `files` even if it fails. `files` may be NULL.
bool set_read(module_set *set, const char *name, const char *extra, name_list *files,
              gft_error *error);
void set_free(module_set *set);

const set_entry *set_entry_named(const module_set *set, gft_name name);
// Fails with `the set has no module "NAME"`, then `purpose`, then the nearest name that it has.
bool set_fail_unknown_module(const module_set *set, const char *name, const char *purpose,
                             gft_error *error);

#endif
