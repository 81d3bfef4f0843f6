// Work on values through their descriptions, and the hook by which stored values follow an edit.
#ifndef GRAFT_TYPES_H
#define GRAFT_TYPES_H

#include <graft/log.h>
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

// Why a conversion could not carry a field's value over.
typedef enum gft_loss_kind {
    GFT_LOSS_DROPPED,    // the new type has no such field
    GFT_LOSS_MISMATCHED, // it has one of another kind, such as a gft_vec3 for an int
    GFT_LOSS_NARROWED,   // the value was clamped, rounded or cut, or its enum constant has gone
} gft_loss_kind;

// A field whose value a conversion lost. It and its pointers are valid only during the callback.
typedef struct gft_loss {
    size_t index; // which of the converted values the field is in
    gft_loss_kind kind;
    const char *path;       // from that value to the field, by the old names: "bag.weight"
    const gft_field *field; // the field's old description
    const void *value;      // the old field itself
} gft_loss;

typedef void (*gft_loss_fn)(const gft_loss *loss, void *context);

// The arguments of gft_types->migrate: values of the running game, whose struct has been edited.
typedef struct gft_migration {
    uint32_t struct_size;
    gft_module owner; // gft_self
    const gft_type *to;
    void *out; // uninitialised memory for `count` values of `to`
    const gft_type *from;
    const void *in;
    const gft_handle *ids; // for each value, what tells it from the owner's others of its type
    size_t count;
    // Optional: is shown the handles in each value that is kept, so that the owner can hold on to
    // what they name.
    gft_handle_fn kept_handle;
    void *context;
} gft_migration;
GFT_DESCRIPTOR(gft_migration, context);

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
    (const gft_type *, declare, (const gft_type_decl *decl)),
    // As `convert`, for values that a player has stored: one that equals its old default stays as
    // it is. `lost`, which may be NULL, is called for each field whose value finds no place.
    (bool, convert_stored, (const gft_type *to, void *out, const gft_type *from, const void *in,
                            size_t count, gft_loss_fn lost, void *context)),
    // As `convert`, for a store's live values. What the edit drops or narrows is kept for the rest
    // of the run, and what earlier edits took from the same ids comes back if it has a place again
    // and has not been changed since. False, with nothing to release, when memory runs out. Main
    // thread.
    (bool, migrate, (const gft_migration *migration)),
    // As `convert` with one type on both sides, but the copy's containers are on the runtime's
    // heap, so it may outlive the original's allocators. Free them with `release`.
    (bool, copy_to_heap, (const gft_type *type, void *out, const void *in, size_t count)),
    // Gives their defaults to the fields that an initialiser left out. `value` was made from it,
    // and `initializer` is the text between its braces, in a string literal: it is read only once.
    // False, with `value` as it was, when memory runs out.
    (bool, complete, (const gft_type *type, void *value, const char *initializer)));

#endif
