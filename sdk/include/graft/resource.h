// Resources: files behind typed handles that stay the same when the file is reloaded.
//
//     gft_image bricks = gft_image_load("textures/bricks.png");
//     const gft_image_data *pixels = gft_image_get(bricks);
//
// In JSON a resource handle is its path. A path in a file is looked for beside that file and then
// in each content folder; a path in code, in the content folders unless it is absolute.
#ifndef GRAFT_RESOURCE_H
#define GRAFT_RESOURCE_H

#include <graft/allocator.h>
#include <graft/name.h>

GFT_ENUM(gft_resource_state,
    GFT_RESOURCE_MISSING, // the handle is null or stale
    GFT_RESOURCE_LOADING, // the placeholder stands in; before the first frame, a loader may be late
    GFT_RESOURCE_READY,
    GFT_RESOURCE_STALE,   // the last save is broken, and the last good version stands in
    GFT_RESOURCE_FAILED); // it has never loaded, and the placeholder stands in

// Its strings last until the resource is next loaded or released.
typedef struct gft_resource_info {
    gft_resource_state state;
    uint32_t version;     // changes whenever `get` would return other data
    const gft_type *type; // of its handle; NULL if none was asked for and no loader took the file
    const char *path;     // below its content folder, or else absolute
    const char *error;    // why the last load failed, or NULL
    const char *warnings; // of the data in use, a line each, or NULL
    uint32_t references;
} gft_resource_info;

// Posted when a resource has been loaded again, whether or not that went well.
GFT_STRUCT(gft_resource_change, (gft_handle, resource), (gft_resource_state, state));

// One run of a loader. It writes only to `data`, `error` and the two allocators.
typedef struct gft_load {
    gft_handle resource;
    const char *path;        // as in gft_resource_info
    gft_bytes bytes;         // followed by a zero; gone after the load
    gft_allocator allocator; // for the result: freed with it, or at once if the load fails
    gft_allocator scratch;   // freed after the load
    const void *data;        // the result
    gft_error error;
} gft_load;

typedef struct gft_loader {
    uint32_t size;
    const char *name;
    const gft_type *type;   // of the handles it serves: gft_type_of(gft_image)
    const char *extensions; // separated by spaces: ".jpg .jpeg"
    // Optional: whether the file's first bytes are surely this format's. Tried before extensions.
    bool (*recognize)(gft_bytes bytes);
    bool (*load)(gft_load *load);
    // Makes what stands in for a resource of this type that has not loaded. `bytes` is empty.
    // One loader of each type has it.
    bool (*placeholder)(gft_load *load);
} gft_loader;

// Judges freshly loaded data before it replaces the old, as the renderer does by compiling a
// shader. If every verifier passes it, `data` is what `get` returns from then on. A new verifier
// also judges, when the next frame begins, the resources that were loaded before it came.
typedef bool (*gft_verify_fn)(gft_handle resource, const void *data, gft_error *error);

// Main thread; `get` and `info` also work in frame jobs.
GFT_INTERFACE(resource, 1,
    // A reference for the calling module, which is released when that leaves the run. A failure is
    // logged and leaves a placeholder. With a NULL type the file decides. Null only if memory ran
    // out or the path is refused.
    (gft_handle, load, (const gft_type *type, const char *path)),
    (void, retain, (gft_handle resource)),
    // Gives up one of the calling module's references. What nothing holds goes as the frame ends.
    (void, release, (gft_handle resource)),
    // The data, valid until the frame ends; or the type's placeholder, also for a null handle.
    // NULL only if no module in the run loads this type.
    (const void *, get, (const gft_type *type, gft_handle resource)),
    (gft_resource_info, info, (gft_handle resource)),
    // The resource after `previous` (null to begin), in no particular order; null at the end.
    (gft_handle, next, (gft_handle previous)),

    // Call these two from `attach`.
    (void, loader, (const gft_loader *loader)),
    (void, verifier, (const gft_type *type, const char *name, gft_verify_fn verify)),

    // For loaders. Reads another file into `scratch`; a change to it reloads this resource.
    // On failure the error names the file. `found`, which may be NULL, gets its path as in `path`.
    (bool, read, (gft_load *load, const char *path, gft_bytes *bytes, gft_name *found,
                  gft_error *error)),
    // Loads another resource, which this one holds. If that fails, this one gets a warning.
    // Null, also with a warning, if the path is refused or would close a cycle.
    (gft_handle, depend, (gft_load *load, const gft_type *type, const char *path)),
    // The same for a file within the file, such as a GLB's image. It is named "PATH#label".
    (gft_handle, embed, (gft_load *load, const gft_type *type, const char *label, gft_bytes bytes)),
    (void, warn, (gft_load *load, const char *message)),

    // Loads it again, as if its file had been saved.
    (void, reload, (gft_handle resource)));

// Declares the handle type of a kind of resource, with `Type_load(path)` and `Type_get(handle)`.
#define GFT_RESOURCE(Type, Data) \
    GFT_HANDLE_OF(Type, "resource"); \
    GFT_UNUSED static inline Type Type##_load(const char *path) { \
        const gft_handle handle = gft_resource->load(gft_type_of(Type), path); \
        return gft_handle_as(Type, handle); \
    } \
    GFT_UNUSED static inline const Data *Type##_get(Type handle) { \
        return (const Data *)gft_resource->get(gft_type_of(Type), gft_handle_of(handle)); \
    } \
    typedef struct Type Type

#endif
