// Where the built-in modules and content are. All is found from the runtime's own library, so an
// installed tree can be moved.
#ifndef INSTALL_PATHS_H
#define INSTALL_PATHS_H

#include <graft/name.h>

// A bundle's folders, besides OS_BUNDLED_LIBRARIES.
#define BUNDLE_MODULES "modules"
#define BUNDLE_DATA "data" // the set as NAME.json, and its content folders
#define BUNDLE_BUILT_IN "data/stock"
#define BUNDLE_LICENCES "licenses"

typedef struct install {
    gft_name modules;
    gft_name package;
    gft_name packages; // where shared modules are installed, each in a folder
    gft_name content;
    gft_name sets;
    gft_name player; // the program that bundles get
    gft_name licences;
    gft_name bundle; // its folder, if the runtime is in one
} install;

bool install_locate(gft_error *error);
const install *install_paths(void);

// `path` as seen from `folder`, interned; empty if it is too long.
gft_name path_name(const char *folder, const char *path);

#endif
