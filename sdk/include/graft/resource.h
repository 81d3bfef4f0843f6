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
#include <graft/json.h>
#include <graft/name.h>
#include <graft/path.h>

GFT_ENUM(gft_resource_state,
    GFT_RESOURCE_MISSING, // the handle is null or stale
    GFT_RESOURCE_LOADING, // the placeholder stands in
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
    GFT_SPARE(2);
} gft_resource_info;

// Posted when a resource has been loaded again or in the background, whether or not that went well.
GFT_STRUCT(gft_resource_change, (gft_handle, resource), (gft_resource_state, state));

// Of the background loads since there last were none. They are over when `done` is `total`.
typedef struct gft_resource_progress {
    uint32_t done;
    uint32_t total;
    uint32_t running;    // of those not done: begun, and so no longer in the queue
    float main_seconds;  // what they cost the main thread before this frame
    size_t cached_bytes; // of the resources that nothing holds
    GFT_SPARE(2);
} gft_resource_progress;

typedef struct gft_resource_cost {
    size_t bytes;  // of the data in use
    float seconds; // that its last load took, from beginning to end
    GFT_SPARE(2);
} gft_resource_cost;

// One past load.
GFT_STRUCT(gft_resource_record,
    (gft_name, path),
    (gft_name, loader),
    (gft_name, error), // empty if it went well
    (uint64_t, frame),
    (float, seconds),
    (foreign(const void), spare)); // NULL; later members will go behind it

enum { GFT_RESOURCE_HISTORY = 200 };

typedef enum gft_resource_link_kind {
    GFT_LINK_HELD_BY, // a module
    GFT_LINK_USED_BY, // a resource
    GFT_LINK_USES,    // a resource
    GFT_LINK_READS,   // a file, by its absolute path
} gft_resource_link_kind;

// One edge of the graph of who uses whom.
typedef struct gft_resource_link {
    gft_resource_link_kind kind;
    uint32_t references;
    const char *name;
    gft_handle resource; // at the other end, if that is one
    GFT_SPARE(1);
} gft_resource_link;

// One run of a loader. It writes only to the two allocators and to the members after them.
typedef struct gft_load {
    gft_handle resource;
    const char *path;        // as in gft_resource_info
    gft_bytes bytes;         // followed by a zero; gone after the load
    gft_allocator allocator; // for the result: freed with it, or at once if the load fails
    gft_allocator scratch;   // freed after the load
    const void *data;        // the result
    void *draft;             // what `decode` leaves for `load`
    // How much the result lacks because of the other files that it read. A save of those that adds
    // to this counts as broken, and the first warning as the reason.
    uint32_t flaws;
    gft_error error;
} gft_load;

typedef bool (*gft_load_fn)(gft_load *load);

typedef struct gft_loader {
    uint32_t struct_size;
    const char *name;
    const gft_type *type;   // of the handles it serves: gft_type_of(gft_image)
    const char *extensions; // separated by spaces: ".jpg .jpeg"
    // Optional: whether the file's first bytes are surely this format's. Tried before extensions.
    bool (*recognize)(gft_bytes bytes);
    // A loader has either of these two, or both. `decode` comes first, on any thread, where it may
    // `read` and `warn` but not read handles from JSON. `load` is on the main thread.
    gft_load_fn decode;
    gft_load_fn load;
    // Makes what stands in for a resource of this type that has not loaded. `bytes` is empty.
    // One loader of each type has it.
    gft_load_fn placeholder;
    // Optional: whether a file is this format's, by a test that may read all of it. It is called on
    // the main thread, and only if no loader has recognised the file and its extension does not
    // decide: no loader has it, or it is only the ending of one of this loader's own, as ".json" is
    // of ".scene.json". Set `struct_size` to use it.
    bool (*probe)(gft_bytes bytes);
} gft_loader;
GFT_DESCRIPTOR(gft_loader, placeholder);

// Judges freshly loaded data before it replaces the old, as the renderer does by compiling a
// shader. If every verifier passes it, `data` is what `get` returns from then on. A new verifier
// also judges, when the next frame begins, the resources that were loaded before it came.
typedef bool (*gft_verify_fn)(gft_handle resource, const void *data, gft_error *error);

// The bytes that a packer is writing.
typedef struct gft_packing gft_packing;

// Lets saves hold the resources of one type that were made by a function given to `create`, and so
// have no file. Both calls come on the main thread.
typedef struct gft_packer {
    uint32_t struct_size;
    const gft_type *type; // of the handles it serves
    // Writes `data`, which is what `get` returns, with `pack_value` and `pack_bytes`.
    void (*pack)(gft_packing *packing, const void *data);
    // Makes the data again as a loader would, with `unpack_value` and `unpack_bytes` in the same
    // order. It must check what it reads, which may come from an older release or a damaged file.
    gft_load_fn unpack;
} gft_packer;
GFT_DESCRIPTOR(gft_packer, unpack);

// A folder outside the content whose files are named "PREFIXname" in JSON, wherever the folder is.
// Content and saves may name any file in it. Both calls come on the main thread.
typedef struct gft_mount {
    uint32_t struct_size;
    const char *prefix; // ends with a colon: "player:"
    // Gives the absolute path of the file of that name. False, with the cause, for a bad name.
    bool (*locate)(const char *name, gft_path *file, gft_error *error);
    // The end of the absolute path `file` that is its name, or NULL if it is not in the folder.
    const char *(*name_of)(const char *file);
} gft_mount;
GFT_DESCRIPTOR(gft_mount, name_of);

// Main thread, but `get` and `info` also work in frame jobs, and `retain` and `release` anywhere.
GFT_INTERFACE(resource, 1,
    // A reference for the calling module, which is released when that leaves the run. A failure is
    // logged and leaves a placeholder. With a NULL type the file decides. Null only if memory ran
    // out or the path is refused.
    (gft_handle, load, (const gft_type *type, const char *path)),
    (void, retain, (gft_handle resource)),
    // Gives up one of the calling module's references. As the frame ends, what nothing holds goes
    // into the cache, or is cancelled if it is still loading.
    (void, release, (gft_handle resource)),
    // The data, valid until the frame ends; or the type's placeholder, also for a null handle.
    // NULL only if no loader in the run has a placeholder for this type.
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
    // Only from `load`. Loads another resource, which this one holds. If that fails, this one gets a
    // warning. Null, with the error also as a warning, if the path is refused or would close a cycle.
    (gft_handle, depend, (gft_load *load, const gft_type *type, const char *path, gft_error *error)),
    // The same for a file within the file, such as a GLB's image. It is named "PATH#label".
    (gft_handle, embed, (gft_load *load, const gft_type *type, const char *label, gft_bytes bytes)),
    (void, warn, (gft_load *load, const char *message)),

    // Loads it again, as if its file had been saved.
    (void, reload, (gft_handle resource)),
    // As `load`, but in the background. It is LOADING until it and all that it uses have loaded.
    (gft_handle, request, (const gft_type *type, const char *path)),
    (gft_resource_progress, progress, (void)),
    // For a long `decode`: whether nobody wants the result any more.
    (bool, cancelled, (const gft_load *load)),
    // As `load`, for the resource "memory:NAME", whose data it replaces if there is one. `make`
    // gets the bytes as a loader would; if it is NULL, they are a file that NAME might be.
    (gft_handle, create, (const gft_type *type, const char *name, gft_bytes bytes,
                          gft_load_fn make)),
    // Empties the cache when the frame ends.
    (void, trim, (void)),
    // These two write up to `capacity` items, and return how many they wrote. Newest load first.
    (uint32_t, history, (gft_resource_record *records, uint32_t capacity)),
    (uint32_t, links, (gft_handle resource, gft_resource_link *links, uint32_t capacity)),
    (gft_resource_cost, cost, (gft_handle resource)),
    // Changes whenever any resource's version does, or any resource goes.
    (uint64_t, revision, (void)),

    // Registers a folder with a prefix of its own. Call from `attach`.
    (void, mount, (const gft_mount *mount)),
    // Registers the packer of a type. Call from `attach`.
    (void, packer, (const gft_packer *packer)),
    // Only from `pack`. Adds a described value; the resources that it names are saved too. A
    // failure makes the save fail.
    (void, pack_value, (gft_packing *packing, const gft_type *type, const void *value)),
    // Only from `pack`. Adds `count` items of `size` bytes, which hold no pointers, names or
    // handles. A failure makes the save fail.
    (void, pack_bytes, (gft_packing *packing, const void *items, size_t count, size_t size)),
    // Only from `unpack`. Reads the next value over `value`, with its containers on the load's
    // allocator. False, with the load's error, on failure.
    (bool, unpack_value, (gft_load *load, const gft_type *type, void *value)),
    // Only from `unpack`. Copies the next `count` items to the load's allocator. NULL, with the
    // load's error, if there are fewer or memory ran out.
    (void *, unpack_bytes, (gft_load *load, size_t count, size_t size)),

    // For writing a file that must open in another process. Until `write_embedded`, each resource
    // that is written as JSON gets a name that leads to no path outside the content folders.
    (void, begin_embedding, (void)),
    // Ends that, and writes as an array under `key` those of the resources that are in neither a
    // content folder nor a mount, with all that they use. If no resource was named, it writes
    // nothing. False if one cannot be embedded: then abandon the writer.
    (bool, write_embedded, (gft_json_writer *writer, const char *key, gft_error *error)),
    // Makes the resources of such an array, which may be absent, and holds them for the calling
    // module, or as the reader's `lease` says. Call it before reading the values that name them: it leaves alone those that exist
    // already. Once the file has been accepted, call it again with `replace` to give those their
    // stored data. False if the array is malformed, or memory ran out.
    (bool, read_embedded, (const gft_json_reader *reader, gft_json_value array, bool replace,
                           gft_error *error)));

// Whether `get` gives the resource's own data, and not the placeholder.
static inline bool gft_resource_has_loaded(gft_handle resource) {
    const gft_resource_state state = gft_resource->info(resource).state;
    return state == GFT_RESOURCE_READY || state == GFT_RESOURCE_STALE;
}

// Declares the handle type of a kind of resource, with `Type_load(path)`, `Type_request(path)` and
// `Type_get(handle)`. Any module's loader may allocate a `Data`, so it can grow only into spare
// words.
#define GFT_RESOURCE(Type, Data) \
    GFT_HANDLE_OF(Type, "resource"); \
    GFT_UNUSED static inline Type Type##_load(const char *path) { \
        const gft_handle handle = gft_resource->load(gft_type_of(Type), path); \
        return gft_handle_as(Type, handle); \
    } \
    GFT_UNUSED static inline Type Type##_request(const char *path) { \
        const gft_handle handle = gft_resource->request(gft_type_of(Type), path); \
        return gft_handle_as(Type, handle); \
    } \
    GFT_UNUSED static inline const Data *Type##_get(Type handle) { \
        return (const Data *)gft_resource->get(gft_type_of(Type), gft_handle_of(handle)); \
    } \
    typedef struct Type Type

#endif
