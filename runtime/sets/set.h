// A module set: its file, and those that it extends, merged.
#ifndef SETS_SET_H
#define SETS_SET_H

#include "sets/layers.h"

// Each is named as for `graft run`, or is NULL, and is merged as if it extended those before it.
typedef struct set_names {
    const char *base;
    const char *main;
    const char *extra;
} set_names;

typedef struct module_set {
    gft_name name; // its file's, or for a graft.json its folder's
    gft_name path;
    gft_name base_path;
    gft_name extra_path;
    gft_name description;
    layer_list layers; // the most basic first
    GFT_ARRAY(set_entry) entries;
    name_list left_out;       // modules that were removed, and optional ones that have no library
    name_list content;        // in the order of search, ending with the built-in folder
    name_list module_folders; // in the order of search, ending with the built-in folder
    float watchdog;
    uint32_t history; // the timeline's budget, in MiB
} module_set;

// The files that it reads are watched, and added to `files` even if it fails. `files` may be NULL.
bool set_read_all(module_set *set, set_names names, name_list *files, gft_error *error);
// The same for one set, which is none if the name is NULL.
bool set_read(module_set *set, const char *name, name_list *files, gft_error *error);
void set_free(module_set *set);

const set_entry *set_entry_named(const module_set *set, gft_name name);
// Fails with `the set has no module "NAME"`, then `purpose`, then the nearest name that it has.
bool set_fail_unknown_module(const module_set *set, const char *name, const char *purpose,
                             gft_error *error);

#endif
