// A bundle in the making, and the steps that fill it. Each step that fails has written `error`.
#ifndef SHIPPING_BUNDLE_H
#define SHIPPING_BUNDLE_H

#include "services/names.h"
#include "sets/set.h"
#include "shipping/manifest.h"

#include <graft/platform.h>

#define STAGING_FOLDER ".graft-staging"

typedef struct bundle {
    gft_name folder;
    gft_name staging; // within `folder`: everything is written here first
    bool folder_is_new;
    bundle_manifest former; // of the bundle that is there, if any
    bundle_manifest manifest;
    name_list needs;    // the libraries that have been looked at
    name_list foreign;  // those of them that are not Graft
    name_list unneeded; // the built-in content that nothing has named so far
    name_list named;    // and that which is named, and has yet to be added
    gft_error *error;
} bundle;

// staging.c
bool staging_open(bundle *b, const char *folder);
// `place` is relative to the bundle's folder. This gives where to write it, or the empty name.
gft_name staging_place(bundle *b, const char *place);
bool staging_add(bundle *b, const char *place, gft_bytes bytes);
bool staging_read(const bundle *b, const char *path, gft_file *file);
// Puts the new files in the place of the former bundle's.
bool staging_commit(bundle *b);
void staging_close(bundle *b);

// code.c: a program or a loaded library, with the libraries that it needs.
bool code_add(bundle *b, const char *path, const char *place);

// licences.c
bool licences_add(bundle *b);

// content.c
bool content_list_stock(bundle *b);
bool content_add_folder(bundle *b, const char *folder, const char *place);
// Notes which built-in files these bytes name. `file` is where they lie in a content folder, or "".
void content_note_names(bundle *b, gft_bytes bytes, const char *file);
bool content_add_stock_set(bundle *b, const char *path);
bool content_add_stock(bundle *b);

#endif
