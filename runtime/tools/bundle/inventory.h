// The files in a set's content folders, and which of them go into its bundle.
#ifndef TOOLS_BUNDLE_INVENTORY_H
#define TOOLS_BUNDLE_INVENTORY_H

#include "base/names.h"

#include <graft/map.h>

// How strong the reason to ship a file is. Each level includes those before it.
typedef enum inventory_need {
    NEED_NONE,
    NEED_POSSIBLE, // it is in a folder meant for content, has a loader, or fits a pattern
    NEED_NAMED,    // a module, a setting or a shipped file has its path
} inventory_need;

typedef struct inventory_file {
    gft_name path;    // absolute
    const char *name; // the part of `path` below its content folder
    gft_name place;   // that folder's place in the bundle; empty for a built-in file
    bool in_project;  // that folder holds a set file, and so all else of the project
    bool is_excluded; // the walk passed over it; it may be a folder
    bool is_shipped;
    inventory_need need;
    uint32_t
        next_same_name; // one more than the index of a file of this name in another folder, or 0
    uint32_t next_same_outline; // the same, for a name that differs only outside ASCII
} inventory_file;

// All zero is an empty inventory.
typedef struct inventory {
    GFT_ARRAY(inventory_file) files;
    GFT_MAP(uint32_t) by_name;    // one more than an index, by the hash of the lower-case name
    GFT_MAP(uint32_t) by_outline; // the same for names that are not ASCII, by their outlines
    GFT_ARRAY(uint32_t) waiting;  // the files whose need has risen since they were last considered
    name_list extensions;         // those that the bundle's loaders take
    bool out_of_memory;
} inventory;

void inventory_add(inventory *content, inventory_file file);
// Raises the need of the file at `index`, unless it is excluded or built in.
void inventory_require(inventory *content, uint32_t index, inventory_need need);
// Requires the files of this name, in any letter case and either form of its accents. Returns
// whether a bundle can have one.
bool inventory_require_named(inventory *content, const char *name);
// Requires the files whose names a printf format can give, or that lie below it if it ends with a
// slash. Text that fixes neither a folder nor an extension requires nothing.
void inventory_require_matching(inventory *content, const char *pattern);
// Whether the name ends with one of `extensions`, and has more than that.
bool inventory_has_loader(const inventory *content, const char *name);
void inventory_free(inventory *content);

#endif
