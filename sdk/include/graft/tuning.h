// Any JSON file as a described struct that follows the file, and the struct, as they are edited.
//
//     GFT_STRUCT(Weapon, (float, damage, 10), (gft_sound, bang));
//     const Weapon *gun = gft_tuned(Weapon, "gun.json");
//
// Keys that the file leaves out take their defaults. A broken save keeps the last good values.
#ifndef GRAFT_TUNING_H
#define GRAFT_TUNING_H

#include <graft/declare.h>
#include <graft/interface.h>

// Reads JSON files as described structs, and hot-reloads them.
GFT_INTERFACE(tuning, 1,
    // The file's values as a struct of this type, or the type's defaults if it has never loaded.
    // The result is never NULL, belongs to the module, and is valid until the frame ends: ask again
    // instead of keeping it. A file is read as one type only. Main thread and systems. A parallel
    // loop that is the first to ask for a file gets all its values but resources, which are loaded
    // when that step or frame has ended.
    (const void *, get, (const gft_type *type, const char *path)),
    // For tools: writes the resource of one of the files that have been asked for, which are in no
    // particular order, and the type to `get` it as. False past the last. Main thread.
    (bool, file_at, (uint32_t index, gft_handle *file, const gft_type **type)));

// The JSON file at `path` as a `const Type *`, which is never NULL and is valid until the frame
// ends. Main thread and systems. See gft_tuning->get.
#define gft_tuned(Type, path) ((const Type *)gft_tuning->get(gft_type_of(Type), path))

#endif
