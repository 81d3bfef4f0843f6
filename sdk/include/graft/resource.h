// Resources: files behind typed handles that stay the same when the file is reloaded.
//
//     gft_image bricks = gft_image_load("textures/bricks.png");
//     const gft_image_data *pixels = gft_image_get(bricks);
//
// In JSON a resource handle is its path. A path in a file is looked for beside that file and then
// in each content folder; a path in code, in the content folders unless it is absolute.
//
// A capture keeps the resources that were held when it was taken. Restoring it gives the game's own
// modules their references back; a module that says `not_saved` looks after its own.
#ifndef GRAFT_RESOURCE_H
#define GRAFT_RESOURCE_H

#include <graft/allocator.h>
#include <graft/json.h>
#include <graft/name.h>
#include <graft/path.h>

// Whether a resource has loaded, and so what gft_resource->get returns for it.
GFT_ENUM(gft_resource_state,
    GFT_RESOURCE_MISSING, // the handle is null or stale
    GFT_RESOURCE_LOADING, // the placeholder stands in
    GFT_RESOURCE_READY, // its data is that of the file as it was last read
    GFT_RESOURCE_STALE, // the last reload failed, and the last good version stands in
    GFT_RESOURCE_FAILED); // it has never loaded, and the placeholder stands in

// What gft_resource->info reports of a resource. The strings belong to the resource module, and
// last until the resource is next loaded or released.
typedef struct gft_resource_info {
    gft_resource_state state;
    uint32_t version;     // changes whenever `get` would return other data
    const gft_type *type; // of its handle; NULL if none was asked for and no loader took the file
    const char *path;     // below its content folder, or else absolute
    const char *error;    // why the last load failed, or NULL
    const char *warnings; // of the data in use, a line each, or NULL
    uint32_t references;  // by modules and by other resources
    const char *file;     // the absolute path that it was last read from, or NULL
    GFT_SPARE(1);
} gft_resource_info;

// The event that is posted when a resource has been reloaded, or loaded in the background, whether
// or not that succeeded.
GFT_STRUCT(gft_resource_change, (gft_handle, resource), (gft_resource_state, state));

// The progress of the background loads since there last were none. They are over when `done` equals
// `total`.
typedef struct gft_resource_progress {
    uint32_t done;       // loads that have ended, well or badly
    uint32_t total;      // loads that have been asked for
    uint32_t running;    // of those not done: begun, and so no longer in the queue
    float main_seconds;  // what they cost the main thread before this frame
    size_t cached_bytes; // of the resources that nothing holds
    GFT_SPARE(2);
} gft_resource_progress;

// What one resource costs, from gft_resource->cost.
typedef struct gft_resource_cost {
    size_t bytes;  // of the data in use
    float seconds; // that its last load took, from beginning to end
    GFT_SPARE(2);
} gft_resource_cost;

// One past load, from gft_resource->history.
GFT_STRUCT(gft_resource_record,
    (gft_name, path),
    (gft_name, loader),
    (gft_name, error), // empty if it went well
    (uint64_t, frame), // in which it ended
    (float, seconds),  // from its beginning to its end
    (foreign(const void), spare)); // NULL; later members will go behind it

// How many past loads gft_resource->history keeps.
enum { GFT_RESOURCE_HISTORY = 200 };

// How a resource is related to what a gft_resource_link names.
typedef enum gft_resource_link_kind {
    GFT_LINK_HELD_BY, // a module holds references to the resource
    GFT_LINK_USED_BY, // another resource uses this one
    GFT_LINK_USES,    // this resource uses another
    GFT_LINK_READS,   // its last load read a file, which is named by its absolute path
} gft_resource_link_kind;

// One edge of the graph of who uses whom, from gft_resource->links.
typedef struct gft_resource_link {
    gft_resource_link_kind kind;
    uint32_t references; // how many this edge stands for; 0 for a file
    const char *name;    // of the module, resource or file at the other end
    gft_handle resource; // at the other end, if that is one
    GFT_SPARE(1);
} gft_resource_link;

// The input and output of one load. The resource module owns it, and it lasts for the load. A
// loader allocates from the two allocators, and writes only to the members after them.
typedef struct gft_load {
    gft_handle resource;
    const char *path;        // below its content folder, or else absolute
    gft_bytes bytes;         // followed by a zero; gone after the load
    gft_allocator allocator; // for the result: freed with it, or at once if the load fails
    gft_allocator scratch;   // freed after the load
    const void *data;        // the result
    void *draft;             // what `decode` leaves for `load`
    // How many things the result lacks because of the other files that it read. An edit of one of
    // those files that raises this counts as broken, with the first warning as the reason.
    uint32_t flaws;
    gft_error error; // why it failed
} gft_load;

// One step of a loader. It sets `load->data` or `load->draft` and returns true, or writes
// `load->error` and returns false.
typedef bool (*gft_load_fn)(gft_load *load);

// Describes the loader of one file format, for gft_resource->loader. It needs a `name`, a `type`,
// and `decode` or `load` or both.
typedef struct gft_loader {
    uint32_t struct_size;
    const char *name;
    const gft_type *type;   // of the handles it serves: gft_type_of(gft_image)
    const char *extensions; // separated by spaces: ".jpg .jpeg"
    // Optional: whether the file's first bytes are surely this format's. It is called on the main
    // thread, before extensions are compared.
    bool (*recognize)(gft_bytes bytes);
    // The first step, on any thread. It may call `read`, `warn` and `cancelled`, but may not read
    // handles from JSON. Optional if there is a `load`.
    gft_load_fn decode;
    // The second step, on the main thread. It may also call `depend` and `embed`, and read handles
    // from JSON. Optional if there is a `decode`.
    gft_load_fn load;
    // Optional: makes what stands in for a resource of this type that has not loaded. It is called
    // on the main thread, with empty `bytes`. One loader of each type should have it.
    gft_load_fn placeholder;
    // Optional: whether a file is this format's, by a test that may read all of it. It is called on
    // the main thread, and only if no loader has recognised the file and its extension does not
    // decide: no loader has it, or it is only the ending of one of this loader's own, as ".json" is
    // of ".scene.json". Set `struct_size` to use it.
    bool (*probe)(gft_bytes bytes);
    // Optional: the type of what it makes with `embed_made`. Asking for "FILE#label" of that type
    // then loads FILE with this loader. Set `struct_size` to use it.
    const gft_type *embeds;
} gft_loader;
GFT_DESCRIPTOR(gft_loader, placeholder);

// Checks freshly loaded data before it replaces the old, as the renderer does by compiling a
// shader. Return false, with the error, to refuse it. If every verifier passes it, `data` is what
// `get` returns from then on. It is called on the main thread.
typedef bool (*gft_verify_fn)(gft_handle resource, const void *data, gft_error *error);

// The bytes that a packer is writing. The resource module owns it, and it lasts for the call of
// `pack`.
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
    // Writes the absolute path of the file of that name. False, with the cause, for a bad name.
    bool (*locate)(const char *name, gft_path *file, gft_error *error);
    // The end of the absolute path `file` that is its name, or NULL if it is not in the folder.
    const char *(*name_of)(const char *file);
} gft_mount;
GFT_DESCRIPTOR(gft_mount, name_of);

// A loader, as gft_resource->loader_at gives it. Its texts last as long as the runtime.
typedef struct gft_loader_info {
    const char *name;
    gft_module owner;
    const gft_type *type;   // of the resources that it makes
    const char *extensions; // separated by spaces; "" if it goes by a file's content alone
    GFT_SPARE(2);
} gft_loader_info;

// Loads, caches and reloads resources. A module gets it with `uses(resource)`.
GFT_INTERFACE(resource, 1,
    // Loads a file and all that it uses, unless it is loaded already, and gives the calling module
    // a reference. That lasts until `release`, or until the module leaves the run. With a NULL
    // `type`, the file decides it. If the load fails, that is logged and the handle gives the
    // placeholder. Null only if the path is refused or memory ran out. Main thread.
    (gft_handle, load, (const gft_type *type, const char *path)),
    // Gives the calling module one more reference to the resource, which lasts until `release`, or
    // until the module leaves the run. A null handle is ignored, and a stale one may log a warning.
    // Any thread.
    (void, retain, (gft_handle resource)),
    // Gives up one of the calling module's references; if it has none, that logs a warning. When
    // the frame ends, a resource that nothing holds goes into the cache, or is cancelled if it is
    // still loading. A null or stale handle is ignored. Any thread.
    (void, release, (gft_handle resource)),
    // The resource's data, which is valid until the frame ends. If the resource has not loaded, or
    // the handle is null, stale or of another type, it gives the type's placeholder, or NULL if no
    // loader has one. Main thread and frame jobs.
    (const void *, get, (const gft_type *type, gft_handle resource)),
    // The resource's state, path and errors. The state is GFT_RESOURCE_MISSING for a null or stale
    // handle. Main thread and frame jobs.
    (gft_resource_info, info, (gft_handle resource)),
    // The resource after `previous`, or the first if that is null, in no particular order. Null
    // after the last. It takes no reference. Main thread.
    (gft_handle, next, (gft_handle previous)),

    // Registers a loader of the calling module, and tries again the files that had no loader. The
    // descriptor is copied. An incomplete one is ignored, with an error in the log. Call it from
    // `attach`.
    (void, loader, (const gft_loader *loader)),
    // Registers a check of every resource of `type`, which runs after each load. When the next
    // frame begins, a new verifier also checks the resources that were loaded before it. Call it
    // from `attach`.
    (void, verifier, (const gft_type *type, const char *name, gft_verify_fn verify)),

    // Reads another file for a loader, into the load's `scratch`. A change to that file reloads
    // this resource. `found`, which may be NULL, receives the file's path as gft_resource_info
    // spells one. False, with an error that names the file, if it cannot be read. Call it only from
    // a loader's `decode` or `load`.
    (bool, read, (gft_load *load, const char *path, gft_bytes *bytes, gft_name *found,
                  gft_error *error)),
    // Loads another resource, which the one being loaded then holds. If that one fails to load,
    // this one gets a warning. Null, with the error also as a warning, if the path is refused or
    // would close a cycle. Call it only from a loader's `load`.
    (gft_handle, depend, (gft_load *load, const gft_type *type, const char *path,
                          gft_error *error)),
    // Loads a file that lies within the one being loaded, such as a GLB's image, as the resource
    // "PATH#label". The outer resource holds it, and it is loaded after the loader has returned.
    // The caller need not keep `bytes`. Null, with a warning, if the name is too long or memory ran
    // out. Call it only from a loader's `load`.
    (gft_handle, embed, (gft_load *load, const gft_type *type, const char *label, gft_bytes bytes)),
    // Adds a warning to the resource that is being loaded. The message is copied. Repeats are
    // dropped, and so are all after the 50th. Call it only from a loader's functions.
    (void, warn, (gft_load *load, const char *message)),

    // Has the resource loaded again in the background, as if its file had been saved. It does
    // nothing for a stale handle or a resource in memory. Main thread.
    (void, reload, (gft_handle resource)),
    // Starts loading a file in the background, unless it is loaded already, and gives the calling
    // module a reference to release. It is GFT_RESOURCE_LOADING until it and all that it uses have
    // loaded. With a NULL `type`, the file decides it. Null, with an error in the log, if the path
    // is refused or memory ran out. Main thread.
    (gft_handle, request, (const gft_type *type, const char *path)),
    // How far the background loads have got, as for a loading screen. Main thread.
    (gft_resource_progress, progress, (void)),
    // Whether nobody wants the result of this load any more, so that a long `decode` can stop
    // early. Call it from a loader's functions, on any thread.
    (bool, cancelled, (const gft_load *load)),
    // Makes the resource "memory:NAME" from bytes, or replaces its data, and gives the calling
    // module a reference to release. `make` gets a copy of the bytes as a loader would, and needs a
    // `type`. If it is NULL, the bytes are loaded as a file called NAME would be. A failure is
    // logged, and leaves the former data or the placeholder. Null if the name is too long or memory
    // ran out. Main thread.
    (gft_handle, create, (const gft_type *type, const char *name, gft_bytes bytes,
                          gft_load_fn make)),
    // Frees all the cached resources that nothing holds, when the frame ends. Main thread.
    (void, trim, (void)),
    // Writes up to `capacity` of the latest loads, the newest first, and returns how many it wrote.
    // Main thread.
    (uint32_t, history, (gft_resource_record *records, uint32_t capacity)),
    // Writes up to `capacity` links of the resource: who holds it, what it uses and which files it
    // read. Returns how many it wrote, which is 0 for a stale handle. Main thread.
    (uint32_t, links, (gft_handle resource, gft_resource_link *links, uint32_t capacity)),
    // The resource's memory and load time; all zero for a null or stale handle. Main thread.
    (gft_resource_cost, cost, (gft_handle resource)),
    // A number that changes whenever any resource's version does, or any resource is freed. Main
    // thread.
    (uint64_t, revision, (void)),

    // Registers a folder whose files are named by a prefix. The descriptor is copied; an incomplete
    // one fails an assertion. Call it from `attach`.
    (void, mount, (const gft_mount *mount)),
    // Registers the packer of a resource type. The descriptor is copied; an incomplete one fails an
    // assertion. Call it from `attach`.
    (void, packer, (const gft_packer *packer)),
    // Adds a described value to the packed bytes. The resources that it names are saved too. A
    // failure makes the save fail. Call it only from a packer's `pack`.
    (void, pack_value, (gft_packing *packing, const gft_type *type, const void *value)),
    // Adds `count` items of `size` bytes to the packed bytes. They must hold no pointers, names or
    // handles. The save fails if memory runs out or the total passes 1 GiB. Call it only from a
    // packer's `pack`.
    (void, pack_bytes, (gft_packing *packing, const void *items, size_t count, size_t size)),
    // Reads the next packed value over `value`, with its containers on the load's allocator. False,
    // with the load's error, if it is missing or malformed. Call it only from a packer's `unpack`.
    (bool, unpack_value, (gft_load *load, const gft_type *type, void *value)),
    // Copies the next `count` packed items to the load's allocator, and returns them. NULL, with
    // the load's error, if there are fewer or memory ran out. Call it only from a packer's
    // `unpack`.
    (void *, unpack_bytes, (gft_load *load, size_t count, size_t size)),

    // Begins writing a file that must open in another process. Until `write_embedded`, each
    // resource that is written as JSON is noted, and gets a name that leads to no path outside the
    // content folders. Main thread.
    (void, begin_embedding, (void)),
    // Ends what `begin_embedding` began. It writes, as an array under `key`, the noted resources
    // that are in neither a content folder nor a mount, with all that they use. If none was noted,
    // it writes nothing. False if one cannot be embedded; then abandon the writer. Main thread.
    (bool, write_embedded, (gft_json_writer *writer, const char *key, gft_error *error)),
    // Makes the resources of an array from `write_embedded`, which may be NULL, and holds them for
    // the calling module, or as the reader's `lease` says. Call it without `replace` before reading
    // the values that name them; that leaves alone those that exist already. Once the file has been
    // accepted, call it with `replace` to give those their stored data. False if the array is
    // malformed, or memory ran out. Main thread.
    (bool, read_embedded, (const gft_json_reader *reader, gft_json_value array, bool replace,
                           gft_error *error)),

    // Makes the resource "PATH#label" within the one being loaded, as `embed` does, but by calling
    // `make` with a copy of the bytes as soon as the loader has returned. They may point into the
    // load's `scratch`. While it is in use, so is the outer resource, whose reloads it follows. The
    // loader can name it as "#label" in JSON that it reads. Null, with a warning, if the name is too
    // long or memory ran out. Call it only from a loader's `load`.
    (gft_handle, embed_made, (gft_load *load, const gft_type *type, const char *label,
                              gft_bytes bytes, gft_load_fn make)),

    // Registers a function of the calling module that decompresses data for other modules' loaders,
    // which agree with it on the type that goes with `name`. <graft/decompress.h> has Graft's own.
    // It may be running while its module is swapped, so it must not use that module's state or
    // settings. Call it from `attach`.
    (void, decompressor, (const char *name, gft_function decompress)),
    // The decompressor of that name, valid for this load; NULL if the set has none. The file is
    // loaded again when a decompressor comes, goes or is rebuilt. Call it only from a loader's
    // `decode` or `load`.
    (gft_function, find_decompressor, (gft_load *load, const char *name)),
    // Copies up to `capacity` of the first bytes of the file that `read` would find, and returns
    // how many; 0 if it cannot be read. A change to that file does not reload this resource. Call
    // it only from a loader's `decode` or `load`.
    (size_t, peek, (gft_load *load, const char *path, uint8_t *bytes, size_t capacity)),

    // For tools: loads again, before it returns, the resources that have read the file at an
    // absolute path, which may be NULL, and all others that are waiting to be loaded again. Main
    // thread, in GFT_PHASE_RELOAD or while the game is held.
    (void, reload_now, (const char *file)),
    // The type of resource that a file of this name would be, going by its extension; NULL if no
    // loader has that. Main thread.
    (const gft_type *, type_of_path, (const char *path)),
    // Describes one of the loaders, the oldest being at index 0. False past the last. Main thread.
    (bool, loader_at, (uint32_t index, gft_loader_info *info)));

// Whether gft_resource->get gives the resource's own data, and not the placeholder. Main thread and
// frame jobs.
static inline bool gft_resource_has_loaded(gft_handle resource) {
    const gft_resource_state state = gft_resource->info(resource).state;
    return state == GFT_RESOURCE_READY || state == GFT_RESOURCE_STALE;
}

// Declares `Type`, the handle of a kind of resource whose data is a `Data`. It also defines
// `Type_load(path)`, `Type_request(path)` and `Type_get(handle)`, which are the typed forms of
// those calls of gft_resource. Any module's loader may allocate a `Data`, so that struct can grow
// only into spare words.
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
