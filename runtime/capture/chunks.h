// The chunks that captures share, and the memory that is kept for the next ones. Main thread.
#ifndef CAPTURE_CHUNKS_H
#define CAPTURE_CHUNKS_H

#include <graft/capture.h>

typedef struct chunk {
    const gft_type *type;
    char *values; // frozen
    void *memory; // that holds them
    uint32_t count;
    uint32_t references;
    uint32_t snapshots; // of those references, the ones from snapshots that a module holds
    bool has_checksum;
    bool has_pointers; // that are not null
    uint64_t checksum;
    size_t bytes;
} chunk;

// A chunk with one reference and room for its values, which the caller fills in. Null if memory ran
// out.
gft_chunk chunk_create(const gft_type *type, uint32_t count);
// Accounts for the containers of the values that have been filled in.
void chunk_add_bytes(gft_chunk handle, size_t bytes);
// NULL for a null or stale handle. A chunk does not move. Also for parallel loops.
chunk *chunk_of(gft_chunk handle);
void chunk_release(gft_chunk handle);
// Counts one of the chunk's references as a snapshot's, or no longer as one.
void chunk_count_snapshot(gft_chunk handle, bool counted);

// The bytes of the chunks that no snapshot has, and of the memory that is kept for new ones.
size_t chunks_history_bytes(void);
// Sets how much memory may be kept for new chunks.
void chunks_set_spare_limit(size_t bytes);
size_t chunks_spare_limit(void);
size_t chunks_spare_bytes(void);
// Takes and touches up to `step` bytes more of that memory, so that a later capture need not.
void chunks_prepare(size_t step);
void chunks_close(void);

#endif
