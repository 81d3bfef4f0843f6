// Work on values through their descriptions, and the hook by which stored values follow an edit.
#ifndef GRAFT_TYPES_H
#define GRAFT_TYPES_H

#include <graft/log.h>
#include <graft/name.h>

// The callback to which a gft_store shows `count` consecutive values. They are valid during the
// call.
typedef void (*gft_values_fn)(const gft_type *type, const void *values, size_t count,
                              void *context);

// The callbacks of a module that keeps values of other modules' types, as the ECS does, for
// gft_types->store. They are called between frames, on the main thread.
typedef struct gft_store {
    uint32_t struct_size;
    const char *name; // identifies it among its module's stores, across reloads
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

// A callback for each handle in a value. `type` is the handle's own, and it may change the handle.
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

// The callback of gft_types->convert_stored, for each field whose value was lost.
typedef void (*gft_loss_fn)(const gft_loss *loss, void *context);

// The arguments of gft_types->migrate: values of the running game, whose struct has been edited.
typedef struct gft_migration {
    uint32_t struct_size;
    gft_module owner;      // gft_self
    const gft_type *to;    // the edited type
    void *out;             // uninitialised memory for `count` values of `to`
    const gft_type *from;  // the type before the edit
    const void *in;        // `count` values of `from`, which stay as they are
    const gft_handle *ids; // for each value, what tells it from the owner's others of its type
    size_t count;
    // Optional: is shown the handles in each value that is kept, so that the owner can hold on to
    // what they name.
    gft_handle_fn kept_handle;
    void *context; // for `kept_handle`
} gft_migration;
GFT_DESCRIPTOR(gft_migration, context);

// Work on values through their descriptions. A module gets `gft_types` by listing `uses(types)` in
// GFT_MODULE.
GFT_INTERFACE(types, 1,
    // The struct of this name that a loaded module declares, or NULL. The SDK's own are also found
    // without their `gft_`. Of declarations that extend one another it gives the longest. On NULL,
    // `spelling` (which may be NULL) has the nearest. Main thread.
    (const gft_type *, find, (const char *name, gft_spelling *spelling)),
    // Says that values of this type cross modules, so all modules that declare it must agree on its
    // layout and are swapped together when it changes. Fails if another layout of the same name is
    // shared already, unless one of the two extends the other. Main thread.
    (bool, share, (const gft_type *type, gft_error *error)),
    // Writes `count` values of type `to` into uninitialised memory, from as many of type `from`,
    // matching fields by name. Containers are copied deeply, on their own allocators. With one type
    // on both sides it is a deep copy. False, with nothing to release, when memory runs out. The
    // caller frees the new values' containers with `release`. Any thread that may use those
    // allocators.
    (bool, convert, (const gft_type *to, void *out, const gft_type *from, const void *in,
                     size_t count)),
    // Frees the containers in `count` values, at any depth, and leaves them empty. Any thread that
    // may use their allocators.
    (void, release, (const gft_type *type, void *values, size_t count)),
    // Whether two values are equal, field by field and through containers. Padding is ignored, and
    // floats compare by their bits. Any thread.
    (bool, equal, (const gft_type *type, const void *a, const void *b)),
    // Applies an edit: each field, at any depth, in which `after` differs from `before` is copied
    // into `value`, and the others stay. False, with `value` partly edited, if memory ran out. Any
    // thread that may use the value's allocators.
    (bool, patch, (const gft_type *type, void *value, const void *before, const void *after)),
    // Calls `visit` for every handle in a value, at any depth, null ones too. Any thread.
    (void, each_handle, (const gft_type *type, void *value, gft_handle_fn visit, void *context)),
    // Registers the calling module's store, so that its values follow edits to their types, and
    // copies the descriptor. `migrate` and `settle` must be set. Call it from `attach`, on the main
    // thread.
    (void, store, (const gft_store *desc)),
    // Makes the description for a declaration that was put together at run time, which is not
    // needed afterwards. The result lives as long as the runtime, but `find` does not know it. NULL
    // if memory ran out. Main thread.
    (const gft_type *, declare, (const gft_type_decl *decl)),
    // Converts values that a player has stored into uninitialised memory, matching fields by name.
    // Unlike in `convert`, a field that equals its old default stays as it is. `lost`, which may be
    // NULL, is called for each field whose value finds no place. False, with nothing to release, if
    // memory ran out. Any thread that may use the values' allocators.
    (bool, convert_stored, (const gft_type *to, void *out, const gft_type *from, const void *in,
                            size_t count, gft_loss_fn lost, void *context)),
    // Converts a store's live values after an edit to their struct, matching fields by name. What
    // the edit drops or narrows is kept for the rest of the run, and what earlier edits took from
    // the same ids comes back if it has a place again and has not been changed since. False, with
    // nothing to release, if memory ran out. Main thread.
    (bool, migrate, (const gft_migration *migration)),
    // Copies `count` values deeply into uninitialised memory, with their containers on the
    // runtime's heap, so that the copy may outlive the original's allocators. Free those with
    // `release`. False, with nothing to release, if memory ran out. Any thread.
    (bool, copy_to_heap, (const gft_type *type, void *out, const void *in, size_t count)),
    // Gives their defaults to the fields that an initialiser left out. `value` was made from it,
    // and `initializer` is the text between its braces, in a string literal: it is read only once.
    // False, with `value` as it was, when memory runs out. Any thread.
    (bool, complete, (const gft_type *type, void *value, const char *initializer)),
    // Whether `longer` has the layout of `shorter`, or that with more constants at the ends of
    // enums, at any depth. A value of `shorter` is then one of `longer` as it stands. Any thread.
    (bool, extends, (const gft_type *longer, const gft_type *shorter)),
    // Of `type` and the loaded modules' declarations that it extends, the one with the fewest
    // constants. Main thread.
    (const gft_type *, shortest, (const gft_type *type)),
    // As `equal`, for one field of a struct; `a` and `b` are the field's own addresses. Any thread.
    (bool, equal_field, (const gft_field *field, const char *a, const char *b)),
    // One of the types that a module declares, its headers' among them; NULL past the last. Main
    // thread.
    (const gft_type *, declared_by, (gft_module module, uint32_t index)));

// The field of a struct that a key of JSON is read into, or NULL. A renamed field is still read
// under its former names, so that stored files go on working.
static inline const gft_field *gft_field_for_key(const gft_type *type, const char *key) {
    const gft_field *formerly = NULL;
    for (const gft_field *field = type->fields; field < type->fields + type->count; field++) {
        if (!field->target && strcmp(field->name, key) == 0) {
            return field;
        }
        for (uint32_t i = 0; !field->target && i < field->former_count; i++) {
            formerly = strcmp(field->former_names[i], key) == 0 ? field : formerly;
        }
    }
    return formerly;
}

#endif
