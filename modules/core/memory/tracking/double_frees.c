// Keeps a note for each address that has been handed out, and catches a second free of it.
#include "tracking.h"

enum { MIN_BETWEEN_PURGES = 1024 };

bool memory_double_frees_open(void) {
    bool opened = true;
    for (size_t i = 0; memory->checks_frees && i < MEMORY_SHARDS; i++) {
        memory->shards[i].lock = gft_platform->create_lock();
        memory->shards[i].purge_at = MIN_BETWEEN_PURGES;
        opened = opened && memory->shards[i].lock;
    }
    return opened;
}

void memory_double_frees_close(void) {
    for (size_t i = 0; i < MEMORY_SHARDS; i++) {
        if (memory->shards[i].lock) {
            gft_platform->destroy_lock(memory->shards[i].lock);
        }
    }
}

// The shard is chosen by the page, since each thread mostly has pages of its own.
static memory_shard *lock_shard(const void *block) {
    memory_shard *shard = &memory->shards[gft_hash_mix((uintptr_t)block >> 12) % MEMORY_SHARDS];
    gft_platform->lock(shard->lock);
    return shard;
}

static bool has_expired(const memory_block_note *note) {
    return memory_read(&memory_slot(note->slot)->epoch) >= note->expires;
}

// Keeps the notes in proportion to the live blocks. A freed block's note survives one purge.
static void purge(memory_shard *shard) {
    uint32_t live = 0;
    for (uint32_t slot = 0; slot < shard->notes.capacity; slot++) {
        memory_block_note *note = &shard->notes.items[slot];
        while (gft_map_used(&shard->notes, slot) && (note->purge_next || has_expired(note))) {
            gft_map_remove(&shard->notes, shard->notes.keys[slot]);
        }
        note->purge_next = note->freed;
        live += gft_map_used(&shard->notes, slot) && !note->freed;
    }
    shard->purge_at = shard->notes.count + live + MIN_BETWEEN_PURGES;
}

// A frame allocator's blocks are many, lie elsewhere in each frame, and take no harm from a second
// free. So their notes replace each other in a table that never grows.
static size_t frame_place(const void *block) {
    return gft_hash_mix((uintptr_t)block) % MEMORY_FRAME_NOTES;
}

// NULL if memory ran out.
static memory_block_note *add_note(memory_shard *shard, bool is_frame, const void *block) {
    if (is_frame) {
        shard->frame_addresses[frame_place(block)] = (uintptr_t)block;
        return &shard->frame_notes[frame_place(block)];
    }
    if (shard->notes.count >= shard->purge_at) {
        purge(shard);
    }
    return gft_map_put(&shard->notes, (uintptr_t)block);
}

static memory_block_note *find_note(memory_shard *shard, bool is_frame, const void *block) {
    if (!is_frame) {
        return gft_map_get(&shard->notes, (uintptr_t)block);
    }
    const size_t place = frame_place(block);
    return shard->frame_addresses[place] == (uintptr_t)block ? &shard->frame_notes[place] : NULL;
}

void memory_note_block(const memory_allocator *allocator, const void *block, size_t size,
                       const char *site) {
    const bool is_frame = allocator->kind == GFT_ALLOCATOR_FRAME;
    memory_shard *shard = lock_shard(block);
    memory_block_note *note = add_note(shard, is_frame, block);
    if (note) {
        *note = (memory_block_note){.site = site,
                                    .size = size,
                                    .expires = memory_read(&allocator->epoch) + (is_frame ? 2 : 1),
                                    .slot = allocator->account.slot};
    }
    gft_platform->unlock(shard->lock);
}

// Freeing an expired block harms only the kinds that would hand it out again.
static bool is_gone(const memory_allocator *allocator, const memory_block_note *note) {
    const bool reuses_blocks =
        allocator->kind != GFT_ALLOCATOR_ARENA && allocator->kind != GFT_ALLOCATOR_FRAME;
    return has_expired(note) ? reuses_blocks && note->slot == allocator->account.slot : note->freed;
}

static void report(const memory_allocator *allocator, const memory_block_note *note,
                   const char *verb, const char *site) {
    const char *caller = gft_host->module_name(gft_host->caller());
    gft_log_error("double free: the block of %zu bytes from %s, in the %s allocator \"%s\", was %s "
                  "by \"%s\"%s%s when it had been freed %s%s; nothing is done",
                  note->size, note->site ? note->site : "an unknown place",
                  memory_kind_of(allocator)->name, gft_name_text(allocator->name), verb,
                  caller ? caller : "runtime", site ? " at " : "", site ? site : "",
                  !note->freed     ? "by a reset"
                  : note->freed_at ? "at "
                                   : "already",
                  note->freed_at ? note->freed_at : "");
}

static bool check(const memory_allocator *allocator, const void *block, bool frees,
                  const char *site) {
    memory_shard *shard = lock_shard(block);
    memory_block_note *note = find_note(shard, allocator->kind == GFT_ALLOCATOR_FRAME, block);
    const bool gone = note && is_gone(allocator, note);
    const memory_block_note found = gone ? *note : (memory_block_note){0};
    if (note && !gone && frees) {
        note->freed = true;
        note->freed_at = site;
    }
    gft_platform->unlock(shard->lock);
    if (gone) {
        report(allocator, &found, frees ? "freed" : "resized", site);
    }
    return !gone;
}

bool memory_note_free(const memory_allocator *allocator, const void *block, const char *site) {
    return check(allocator, block, true, site);
}

bool memory_may_resize(const memory_allocator *allocator, const void *block, const char *site) {
    return check(allocator, block, false, site);
}
