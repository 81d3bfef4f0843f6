// A type's description as the runtime holds it: what JSON, migration and the ECS work from.
// Types are declared with the macros of <graft/declare.h>.
#ifndef GRAFT_TYPE_H
#define GRAFT_TYPE_H

#include <graft/base.h>

// What sort of data a described type is.
typedef enum gft_kind {
    GFT_KIND_BOOL,
    GFT_KIND_INT,    // signed, of 1, 2, 4 or 8 bytes
    GFT_KIND_UINT,   // unsigned, of 1, 2, 4 or 8 bytes
    GFT_KIND_FLOAT,  // float or double
    GFT_KIND_ENUM,   // an int that indexes `constants`
    GFT_KIND_VECTOR, // floats only: the vectors and matrices
    GFT_KIND_QUAT,   // a gft_quat
    GFT_KIND_COLOR,  // a gft_color
    GFT_KIND_NAME,   // a gft_name
    GFT_KIND_HANDLE, // laid out as a gft_handle
    GFT_KIND_JSON,   // a gft_json_value: part of a document, left unread
    GFT_KIND_STRUCT,
} gft_kind;

// How a field holds its type.
typedef enum gft_form {
    GFT_FORM_PLAIN,   // T name
    GFT_FORM_FIXED,   // T name[count]
    GFT_FORM_TEXT,    // char name[count], terminated
    GFT_FORM_ARRAY,   // GFT_ARRAY(T)
    GFT_FORM_MAP,     // GFT_MAP(T)
    GFT_FORM_TABLE,   // GFT_TABLE(T)
    GFT_FORM_POINTER, // T *: never saved, and T's layout may not change while the game runs
    GFT_FORM_FOREIGN, // a pointer to something undescribed: never saved
} gft_form;

// The runtime's description of a type, as gft_type_of gives it. It lives as long as the runtime.
typedef struct gft_type gft_type;

// One field of a described struct. It belongs to that struct's gft_type.
typedef struct gft_field {
    const char *name;
    const char *former_name; // the latest of `former_names`, or NULL
    const gft_type *type;    // the element's; NULL for text and for both kinds of pointer
    const char *target;      // for both kinds of pointer, the name of what they point to
    gft_form form;
    uint32_t offset;                 // in bytes, from the start of the struct
    uint32_t size;                   // in bytes, of the whole field
    uint32_t count;                  // of a fixed array's elements or a text's bytes; otherwise 1
    const char *const *former_names; // every name that the field has had before, newest first
    uint32_t former_count;           // how many of those there are
    uint32_t spare;                  // room for a later member; zero
} gft_field;

// What a field's declaration says of it to people and tools. It has no part in the type's layout.
typedef struct gft_field_notes {
    const char *help;   // one line, or NULL
    const char *schema; // of a gft_json_value: a JSON Schema for what it holds, or NULL
    double least;       // of a number, or of each part of a vector; may be infinite
    double most;        // the field has a range only if this is above `least`
} gft_field_notes;

// A description lives as long as the runtime, so lasting state may point to it.
// Equal declarations share one; an edited declaration gets another of the same name.
struct gft_type {
    const char *name; // interned, as are the names in `fields` and `constants`
    gft_kind kind;
    uint32_t size;
    uint32_t alignment;
    uint32_t index;               // small and unique: good for indexing an array
    uint64_t layout;              // equal if and only if data of one type is data of the other
    const void *defaults;         // a whole value, with zero padding and empty containers
    const gft_field *fields;      // of a struct
    const char *const *constants; // of an enum
    uint32_t count;               // of fields or constants
    bool has_containers;          // at any depth; if not, memcpy copies a value
    const char *family;           // of a handle: who resolves it, such as "resource"
    // Internal to gft_get and gft_read: the ECS sets it while the type is a component.
    const struct gft_component_view *view;
    // Of a struct: one for each field. They follow the declaration that was loaded last, so read
    // them on the main thread.
    const gft_field_notes *notes;
};

// Any handle, without its type. All zero is null.
typedef struct gft_handle {
    uint32_t index;
    uint32_t generation;
} gft_handle;

// Whether a handle of any type is null. It does not tell whether a handle is stale.
#define gft_is_null(handle) ((handle).generation == 0)
// Whether two handles, of any types, are equal. It evaluates each twice.
#define gft_same(a, b) ((a).index == (b).index && (a).generation == (b).generation)
// Converts a handle of any type to `Type`, unchecked. It evaluates the handle twice.
#define gft_handle_as(Type, handle) GFT_VALUE(Type, (handle).index, (handle).generation)
// Converts a handle of any type to a gft_handle. It evaluates the handle twice.
#define gft_handle_of(handle) gft_handle_as(gft_handle, handle)
// A handle of any type as one uint64_t, such as for a key in GFT_MAP. It evaluates the handle
// twice.
#define gft_handle_key(handle) ((uint64_t)(handle).generation << 32 | (handle).index)

#endif
