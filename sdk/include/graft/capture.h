// Captures: copies of all that decides the game's future. Snapshots, saves and the timeline's
// keyframes are all captures.
//
//     const gft_snapshot before = gft_capture->take(NULL);
//     gft_capture->run_steps(30, NULL); // look half a second ahead
//     const uint64_t then = gft_capture->checksum((gft_snapshot){0});
//     gft_capture->restore(before, NULL);
//     gft_capture->discard(before);
//
// The runtime captures module state, queued events and the time. A module that keeps anything else,
// as the ECS keeps entities, registers a participant. Checksums leave out any field that is named
// `gft_unchecked`, which is the place for what equal games may differ in.
#ifndef GRAFT_CAPTURE_H
#define GRAFT_CAPTURE_H

#include <graft/array.h>
#include <graft/host.h>

// A copy of the game in memory, from gft_capture->take or gft_scene->snapshot.
GFT_HANDLE(gft_snapshot);

// Values of one type, which never change, and which any number of captures may share. A participant
// puts its bulk data in chunks, and their handles in its value. A chunk lasts while a capture has
// it.
GFT_HANDLE(gft_chunk);

// The size of chunk whose memory is reused from capture to capture. Chunks may be of any size.
enum { GFT_CHUNK_BYTES = 32768 };

// The kinds of capture. Each holds all that the kinds before it hold.
typedef enum gft_capture_kind {
    GFT_CAPTURE_SAVE,     // for a player's file
    GFT_CAPTURE_SNAPSHOT, // for the game, in memory
    GFT_CAPTURE_KEYFRAME, // for the timeline: also what a game cannot turn back, such as input
} gft_capture_kind;

// What a participant's calls are for, as gft_capture->context gives it.
typedef struct gft_capture_context {
    gft_capture_kind kind; // of the capture that is being taken or restored
    // In a restoration: content goes back to what it was, as in a seek. Otherwise it stays as it
    // is, and the edits that it has had since the capture are to be applied.
    bool rewinds_content;
    // In a restoration: the capture was read from a file. It is not trusted, its pointers are null,
    // and this process may never have held what it describes.
    bool is_foreign;
} gft_capture_context;

// Whose a captured value is, for the report of a divergence.
typedef struct gft_capture_place {
    gft_name module; // that is likeliest to have written it
    char what[256];  // that has it, such as: the entity "ship/turret"
} gft_capture_place;

// How a module adds to captures something that is not plain state, as the audio module adds its
// voices. The calls come on the main thread, on behalf of that module. The members after `orphaned`
// are read only if `struct_size` is set.
typedef struct gft_participant {
    uint32_t struct_size;
    const gft_type *type; // a struct, which is saved and migrated as state is
    // Fills in `value`, which is a `type` at its defaults. The runtime frees its containers. It
    // must change nothing that the game can see. Return false if memory ran out, which fails the
    // capture.
    bool (*capture)(void *value);
    // Puts a captured value back into effect, after the world and all module state have been
    // restored. `value` lasts only for the call. It can fail through gft_module_fail.
    void (*restore)(const void *value);
    // Optional: a handle type of the module's whose handles `restore` makes valid again. They are
    // then restored in components and state, as entities are.
    const gft_type *handle_type;
    // Optional: called for each handle of `handle_type` that the game has lost, because a save with
    // no capture of this participant's has replaced the components or state that held it.
    void (*orphaned)(gft_handle handle);
    // The first kind of capture that it takes part in. A value for GFT_CAPTURE_SAVE, which is the
    // default, can hold no chunks.
    gft_capture_kind from;
    // `restore` comes before module state is restored, as it does for the world itself.
    bool early;
    // Its value is left out of checksums, since equal games may differ in it. So are its handles,
    // unless it has `identify`.
    bool unchecked;
    // Optional: whether the module can be captured or restored at this moment. If not, it fills in
    // `error`, and nothing is done.
    bool (*ready)(gft_error *error);
    // Optional: called when a restoration is complete, to act on the restored game.
    void (*finish)(void);
    // Optional: called when a capture that was taken in this process is freed, with what `capture`
    // gave, to let go of what that holds. It is not called once the module has been shut down.
    void (*release)(const void *value);
    // Optional: a number for a handle of `handle_type` that is the same in every process, such as a
    // hash of its path. Checksums use it in place of the handle.
    uint64_t (*identify)(gft_handle handle);
    // Optional: for a capture from a file, gives this process's handle for one of `handle_type`.
    // `value` is the participant's own, as it was read. Without this, handles stay as they are.
    gft_handle (*translate)(const void *value, gft_handle handle);
    // Optional: says whose the value number `index` in one of the chunks of `value` is.
    void (*locate)(const void *value, gft_chunk chunk, uint32_t index, gft_capture_place *place);
} gft_participant;
GFT_DESCRIPTOR(gft_participant, orphaned);

// What a chunk holds, as gft_capture->read_chunk gives it.
typedef struct gft_chunk_view {
    const gft_type *type; // as it was when the chunk was made; NULL for a null or stale chunk
    const void *values;   // aligned to 64 bytes
    uint32_t count;
} gft_chunk_view;

// The chunks that hold one sequence of values, in order.
GFT_STRUCT(gft_chunk_list,
    (array(gft_chunk), chunks));

// Has `copy` list the chunks that `list` does. False, with `copy` as it was, if memory ran out.
static inline bool gft_chunk_list_copy(gft_chunk_list *copy, const gft_chunk_list *list) {
    const bool has_room = gft_array_resize(&copy->chunks, list->chunks.count);
    for (uint32_t i = 0; has_room && i < list->chunks.count; i++) {
        copy->chunks.items[i] = list->chunks.items[i];
    }
    return has_room;
}

// A sequence of values, for gft_capture->add_chunks. Its callbacks run on any worker.
typedef struct gft_chunk_source {
    uint32_t struct_size;
    uint32_t count;
    const gft_type *type;
    const void *values; // NULL if `fill` gives them
    // Writes `count` values, from number `first`, for a type that has no containers.
    void (*fill)(void *out, uint32_t first, uint32_t count, const void *context);
    // Optional: the chunks that these values last had, which are shared where they hold the same
    // bytes. Keep it in your state. The call updates it.
    gft_chunk_list *earlier;
    // Optional: whether these values are sure to be as in `earlier`, which saves comparing them.
    bool (*is_unchanged)(uint32_t first, uint32_t count, const void *context);
    const void *context; // for the callbacks
} gft_chunk_source;
GFT_DESCRIPTOR(gft_chunk_source, context);

// The kinds of part that the runtime keeps of a game.
typedef enum gft_part_kind {
    GFT_PART_STATE,       // a module's GFT_STATE
    GFT_PART_PARTICIPANT, // the value of a module's participant
    GFT_PART_EVENTS,      // queued events of one type
} gft_part_kind;

// One part of a save.
typedef struct gft_part {
    gft_part_kind kind;
    uint32_t count;  // 1, except for events
    gft_name module; // may be empty for events
    const gft_type *type;
    const void *values;
} gft_part;

// The callback of gft_capture->each_part. The part lasts for the call. Return false to fail it.
typedef bool (*gft_part_fn)(const gft_part *part, void *context);

// A save that has been read, for gft_capture->restore_save.
typedef struct gft_saved_game {
    uint32_t struct_size;
    uint32_t part_count;
    const gft_part *parts; // events are in the order of their queue
    uint64_t step;
    // Replaces the world with the save's. It is called before any part is restored.
    bool (*fill)(void *context, gft_error *error);
    // Frees what `fill` made, so that there is room to go back to the running game.
    void (*clear)(void *context);
    void *context; // for the callbacks
} gft_saved_game;
GFT_DESCRIPTOR(gft_saved_game, context);

// Capturing and restoring the game. A module gets `gft_capture` by listing `uses(capture)` in
// GFT_MODULE. It is in every run, bundles too.
GFT_INTERFACE(capture, 1,
    // Copies the world, the modules' state, the queued events and the time into memory. The copy
    // lasts until it is discarded or the calling module leaves the run. Null if memory ran out. Main
    // thread, outside systems, observers and `defer`.
    (gft_snapshot, take, (gft_error *error)),
    // Replaces the game with a snapshot, and announces "world.restored". Edits that scene files have
    // had since are then applied. The snapshot stays. False if it is null or discarded, or if memory
    // ran out, which may leave only part of it restored. Main thread, outside systems, observers and
    // `defer`.
    (bool, restore, (gft_snapshot snapshot, gft_error *error)),
    // Frees a snapshot. A null or discarded one is ignored. Main thread.
    (void, discard, (gft_snapshot snapshot)),
    // Runs `count` fixed steps before it returns, with gft_time's `resimulating` set, so that they
    // are not heard, logged or written to the player's files. False if a module faults in them, or
    // if it is called from a fixed step, a listener, a system or an observer. Main thread.
    (bool, run_steps, (uint32_t count, gft_error *error)),
    // A hash of a snapshot, or with a null one of the game as it is. Equal games have equal
    // checksums in every process and on every platform. 0 if the snapshot has been discarded, or the
    // game cannot be captured just now. Main thread, outside systems, observers and `defer`.
    (uint64_t, checksum, (gft_snapshot snapshot)),

    // Registers the calling module's one participant. The descriptor is copied; one without a struct
    // `type`, `capture` or `restore` fails an assertion. Call it from `attach`.
    (void, participant, (const gft_participant *participant)),
    // What the capture or restoration that is under way is for. Call it from a participant's calls.
    (const gft_capture_context *, context, (void)),
    // Copies `count` values deeply into a chunk of the capture that is being taken. If `like`, which
    // may be null or stale, holds the same bytes, that chunk is shared instead. A chunk of no values
    // records a type. Null if memory ran out. Call it from a participant's `capture`.
    (gft_chunk, add_chunk, (const gft_type *type, const void *values, uint32_t count,
                            gft_chunk like)),
    // Adds an earlier chunk to the capture that is being taken, with no copy and no comparison.
    // False if it is null or stale, or memory ran out. Call it from a participant's `capture`.
    (bool, share_chunk, (gft_chunk chunk)),
    // What a chunk holds. That is valid while a capture has the chunk, and must not be changed. Main
    // thread and parallel loops.
    (gft_chunk_view, read_chunk, (gft_chunk chunk)),
    // Writes all of a chunk's values into uninitialised memory as values of `type`, migrating them
    // if that has been edited. Containers are copied onto their own allocators, or onto the
    // runtime's heap if those have gone. False, with nothing to release, if the chunk is null or
    // stale, or memory ran out. Main thread.
    (bool, copy_chunk, (gft_chunk chunk, const gft_type *type, void *out)),
    // Says that the capture that is being taken keeps this many bytes alive outside it, which then
    // count against the timeline's budget. Call it from a participant's `capture`.
    (void, add_cost, (size_t bytes)),
    // Cuts a sequence of values into chunks of the capture that is being taken, on all workers, and
    // appends them to `list`. False if memory ran out. Call it from a participant's `capture`.
    (bool, add_chunks, (const gft_chunk_source *source, gft_chunk_list *list)),
    // Adds earlier chunks to the capture that is being taken, and appends them to `list`. False,
    // with `list` as it was, if one is stale or memory ran out. Call it from a participant's
    // `capture`.
    (bool, share_chunks, (const gft_chunk_list *earlier, gft_chunk_list *list)),
    // How many values the chunks hold. UINT32_MAX if they are more than that, or a chunk is stale or
    // of a type with another name. Main thread and parallel loops.
    (uint32_t, count_values, (const gft_chunk_list *list, const gft_type *type)),
    // Writes the values of all the chunks one after another, as `copy_chunk` does for one. False,
    // with nothing to release, if a chunk is stale or memory ran out. Main thread.
    (bool, copy_chunks, (const gft_chunk_list *list, const gft_type *type, void *out)),
    // Gives a value that is being restored the pointers of `live`, which it replaces. In a foreign
    // capture it also gets those handles of `live` that no participant restores, or null ones if
    // `live` is NULL. Call it from a participant's `restore`.
    (void, keep_pointers, (const gft_type *type, void *value, const void *live)),

    // Shows the parts that a save of the game would have now; or, in a participant's `restore`, the
    // parts of the capture that is being restored. False if `visit` is, or memory ran out. Main
    // thread, outside systems, observers and `defer`.
    (bool, each_part, (gft_part_fn visit, void *context, gft_error *error)),
    // Replaces the game with a save, and announces "world.restored". It takes a snapshot first, and
    // goes back to that if `fill` fails or there is no room for the modules' state. The error says
    // whether the game is as it was. Main thread, outside systems, observers and `defer`.
    (bool, restore_save, (const gft_saved_game *save, gft_error *error)),
    // The type of the value that the module's participant adds to saves, or NULL. Main thread.
    (const gft_type *, saved_type, (gft_name module)),
    // For a handle type, whether a participant in saves restores such handles. For a struct, whether
    // saves hold queued events of it. Main thread.
    (bool, is_saved, (const gft_type *type)));

#endif
