// The top layer: the module's part in snapshots and keyframes. Main thread. Each of its files calls
// only those that are listed before it here.
#ifndef RESOURCE_CAPTURES_H
#define RESOURCE_CAPTURES_H

#include "../saves/saves.h"

// Recordings hold these structs. A `key` is the gft_handle_key in the process that took the
// capture.

// A resource, in a list that is in the order of the handles' indices.
GFT_STRUCT(resource_listed,
    (uint64_t, key),
    (gft_name, name), // the portable one
    (gft_name, type),
    (resource_outcome, outcome),
    (uint64_t, fingerprint),
    (uint64_t, last_used),
    (uint64_t, leased_until),
    (bool, is_inner)); // it lies within another's file

// The references that one of the game's modules has to one resource.
GFT_STRUCT(resource_listed_reference, (uint64_t, key), (gft_name, module), (uint32_t, count));

GFT_STRUCT(resource_capture,
    (uint64_t, run),
    (gft_chunk, entries),    // a snapshot lists those that are held, and a keyframe all
    (gft_chunk, references),
    // The rest is only in a keyframe.
    (uint64_t, serial),
    (uint64_t, edit_position),
    (uint64_t, cost),
    (array(uint64_t), loading), // in the order in which they are to end
    (resource_counts, counts),
    (array(resource_embedded), embedded));

static inline gft_handle resource_handle_of_key(uint64_t key) {
    return (gft_handle){(uint32_t)key, (uint32_t)(key >> 32)};
}

// chunks.c

// The values of a chunk as `type`, which they may not have been written as.
typedef struct resource_chunk_values {
    const void *values;
    uint32_t count;
    gft_allocator scratch; // that holds them if they were converted; else null
} resource_chunk_values;

// None, if the chunk is missing or memory ran out. Close it afterwards.
resource_chunk_values resource_open_chunk(gft_chunk chunk, const gft_type *type);
void resource_close_chunk(resource_chunk_values opened);

// take.c

// The resource's portable name, which is worked out once. Empty on failure.
gft_name resource_lasting_name(gft_handle handle);
bool resource_take_capture(void *value);
void resource_release_capture(const void *value);

// foreign.c: captures that another process took. They are not trusted.

// Ends the load of a resource that has no data yet, whether or not that was queued.
void resource_load_now(gft_handle handle);
// This process's entry for one of the listed resources, which need not have loaded. Null if its
// name is refused.
gft_handle resource_find_listed(resource_chunk_values list, const resource_listed *listed);
// Makes the resources that are embedded in the capture. With `replace`, those that exist get its
// data too.
void resource_read_captured(const resource_capture *capture, bool replace);
gft_handle resource_translate(const void *value, gft_handle handle);

// restore.c

void resource_restore_capture(const void *value);
void resource_finish_restoration(void);

// participant.c

void resource_captures_attach(void);

#endif
