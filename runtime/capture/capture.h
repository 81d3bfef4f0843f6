// A capture as the runtime holds it: frozen parts, and the chunks that they name. Main thread.
#ifndef CAPTURE_CAPTURE_H
#define CAPTURE_CAPTURE_H

#include "modules/module.h"

#include <graft/table.h>

typedef enum capture_part_kind {
    PART_CLOCK,
    PART_STATE,       // of a module
    PART_PARTICIPANT, // the value that a module's participant gave
    PART_EVENTS,      // a run of queued events
} capture_part_kind;

typedef struct capture_part {
    capture_part_kind kind;
    gft_name module;  // whose it is, or who posted the events
    gft_module owner; // that module's handle at the time; null in a capture from a file
    const gft_type *type;
    char *values; // frozen
    uint32_t count;
    bool is_checked; // it counts in the checksum
} capture_part;

typedef struct capture capture;

// A snapshot that a module holds.
typedef struct held_snapshot {
    capture *taken;
    gft_name owner;
} held_snapshot;

typedef GFT_TABLE(held_snapshot) snapshot_table;

struct capture {
    gft_capture_kind kind;
    bool is_foreign; // it was read from a file
    uint32_t references;
    GFT_ARRAY(capture_part) parts; // events are in the order of their queue
    GFT_ARRAY(gft_chunk) chunks;
    snapshot_table snapshots; // in a keyframe: those that the game held, with a reference to each
    size_t own_bytes;         // without the chunks
    size_t copied_bytes;      // of the chunks that were made for it
    size_t chunk_bytes;       // of all its chunks
    // A module that keeps memory behind pointers and has no participant, and the struct that has
    // such a pointer. Both are empty if there is none.
    gft_name pointer_module;
    const char *pointer_struct;
};

// An empty capture with one reference, or NULL.
capture *capture_create(gft_capture_kind kind);
// Counts more memory as the capture's own.
void capture_add_bytes(capture *c, size_t bytes);
// Adds a frozen copy of the part's values. False if memory ran out.
bool capture_add_part(capture *c, capture_part part);
// Adds a part whose values are frozen already, and takes them over. False if memory ran out.
bool capture_adopt_part(capture *c, capture_part part, size_t container_bytes);
// Takes over a reference to the chunk. False, with that released, if memory ran out.
bool capture_adopt_chunk(capture *c, gft_chunk handle);
// NULL if it has no such part.
const capture_part *capture_find(const capture *c, capture_part_kind kind, gft_name whose);

// Adds a reference, and returns the capture.
capture *capture_hold(capture *c);
// NULL is accepted.
void capture_release(capture *c);
// Counts the capture as a snapshot that a module holds, or no longer as one.
void capture_count_snapshot(capture *c, bool counted);
// What captures take, apart from the snapshots that modules hold.
size_t captures_history_bytes(void);

// Copies a table, with a reference to each snapshot. False if memory ran out.
bool snapshot_table_copy(snapshot_table *copy, const snapshot_table *table);
void snapshot_table_free(snapshot_table *table);

#endif
