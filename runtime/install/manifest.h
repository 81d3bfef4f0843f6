// The file that marks a folder as a bundle, and says what was put in it.
#ifndef INSTALL_MANIFEST_H
#define INSTALL_MANIFEST_H

#include "install/paths.h"

#include <graft/array.h>
#include <graft/name.h>
#include <graft/path.h>

#define MANIFEST_FILE "graft-bundle.json"

GFT_STRUCT(bundled_library,
    (gft_name, path),
    (bool, fallback)); // for a system that has none of its own

// Paths are relative to the bundle's folder.
GFT_STRUCT(bundle_manifest,
    (uint32_t, version, 1),
    (gft_name, name),
    (array(bundled_library), libraries), // each after those that it needs
    (array(gft_name), files));

// Release the manifest whatever the result.
bool manifest_read(bundle_manifest *manifest, const char *folder, gft_error *error);
bool manifest_write(const bundle_manifest *manifest, const char *folder, gft_error *error);
void manifest_release(bundle_manifest *manifest);

// For the runtime in a bundle: loads its libraries, and gives the path of its set.
bool manifest_start(gft_name *set, gft_error *error);

#endif
