// Work on values through their descriptions, and the hook by which stored values follow an edit.
#ifndef GRAFT_TYPES_H
#define GRAFT_TYPES_H

#include <graft/name.h>

typedef void (*gft_values_fn)(const gft_type *type, const void *values, size_t count,
                              void *context);

// A module that keeps values of other modules' types, as the ECS does, registers one of these.
// Its calls come between frames, on the main thread.
typedef struct gft_store {
    uint32_t struct_size;
    const char *name;
    // A reload replaces `from` with `to`, which has the same name. Convert any values of that name
    // and layout into fresh memory and use those from now on, but keep the old ones until `settle`.
    // Called once for each changed type; returning false cancels the reload.
    bool (*migrate)(const gft_type *from, const gft_type *to, gft_error *error);
    // Ends the reload. If it went through, free the old values; if not, go back to them.
    void (*settle)(bool succeeded);
    // Optional: shows all its values of the type's name and layout, so that any pointers in them
    // into a library that has been replaced can be warned of.
    void (*each)(const gft_type *type, gft_values_fn visit, void *context);
} gft_store;
GFT_DESCRIPTOR(gft_store, each);

typedef void (*gft_handle_fn)(const gft_type *type, gft_handle *handle, void *context);

// Any thread, unless it says otherwise.
GFT_INTERFACE(types, 1,
    // The struct of this name that a loaded module declares, or NULL. The SDK's own are also found
    // without their `gft_`. On NULL, `spelling` (which may be NULL) has the nearest. Main thread.
    (const gft_type *, find, (const char *name, gft_spelling *spelling)),
    // Says that values of this type cross modules, so all modules that declare it must agree on its
    // layout and are swapped together when it changes. Fails if another layout of the same name is
    // shared already. Main thread.
    (bool, share, (const gft_type *type, gft_error *error)),
    // Writes `count` values of type `to` into uninitialised memory, from as many of type `from`,
    // matching fields by name. Containers are copied deeply, on their own allocators. With one type
    // on both sides it is a deep copy. False, with nothing to release, when memory runs out.
    (bool, convert, (const gft_type *to, void *out, const gft_type *from, const void *in,
                     size_t count)),
    // Frees the containers in `count` values, leaving them empty.
    (void, release, (const gft_type *type, void *values, size_t count)),
    // Compares field by field, through containers, ignoring padding. Floats compare by their bits.
    (bool, equal, (const gft_type *type, const void *a, const void *b)),
    // Applies an edit: each field, at any depth, in which `after` differs from `before` is copied
    // into `value`, and the others stay. False when memory runs out.
    (bool, patch, (const gft_type *type, void *value, const void *before, const void *after)),
    // Visits every handle in a value, null ones too.
    (void, each_handle, (const gft_type *type, void *value, gft_handle_fn visit, void *context)),
    // Call from `attach`.
    (void, store, (const gft_store *desc)),
    // The description of a declaration made at run time, which is not needed afterwards. `find`
    // does not know it. NULL when memory runs out. Main thread.
    (const gft_type *, declare, (const gft_type_decl *decl)));

#endif
