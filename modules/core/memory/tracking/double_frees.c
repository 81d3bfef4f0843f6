// Keeps a note for each address that has been handed out, and catches a second free of it. A
// heap's small blocks have theirs beside their span, and all others in maps.
#include "../kinds/span_notes.h"
#include "tracking.h"

enum { MIN_BETWEEN_PURGES = 1024, MAX_SITE_PROBES = 64 };

bool memory_double_frees_open(void) {
    if (!memory->checks_frees) {
        return true;
    }
    memory->site_places = gft_new((gft_allocator){0}, memory_site_place, MEMORY_SITE_PLACES);
    bool opened = memory->site_places != NULL;
    for (size_t i = 0; i < MEMORY_SHARDS; i++) {
        memory->shards[i].lock = gft_platform->create_lock();
        memory->shards[i].purge_at = MIN_BETWEEN_PURGES;
        opened = opened && memory->shards[i].lock;
    }
    return opened;
}

void memory_double_frees_close(void) {
    gft_free((gft_allocator){0}, (void *)memory->site_places,
             MEMORY_SITE_PLACES * sizeof(memory_site_place));
    memory->site_places = NULL;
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

// A site that finds no place near its home goes unnamed.
static uint32_t number_of(const char *site) {
    for (uint32_t probe = 0; site && probe < MAX_SITE_PROBES; probe++) {
        const uint32_t number = (memory_site_home(site) + probe) % MEMORY_SITE_PLACES;
        const char *found = memory_site_at(number);
        if (number > MEMORY_SITE_RESET && !found &&
            atomic_compare_exchange_strong(&memory->site_places[number], &found, site)) {
            return number;
        }
        if (found == site) {
            return number;
        }
    }
    return MEMORY_SITE_UNKNOWN;
}

// NULL for a block that is in no span.
static memory_span_note *span_note(const memory_block_ref *ref) {
    const size_t size = ref->size + memory->guard;
    return ref->allocator->kind == GFT_ALLOCATOR_HEAP && memory_is_in_span(size, ref->alignment)
               ? memory_span_note_of(ref->block,
                                     memory_round_up(size, ref->alignment ? ref->alignment : 1))
               : NULL;
}

void memory_note_block(const memory_block_ref *ref, const char *site) {
    memory_span_note *in_span = span_note(ref);
    if (in_span) {
        atomic_store_explicit(in_span, number_of(site), memory_order_relaxed);
        return;
    }
    const memory_allocator *allocator = ref->allocator;
    const bool is_frame = allocator->kind == GFT_ALLOCATOR_FRAME;
    memory_shard *shard = lock_shard(ref->block);
    memory_block_note *note = add_note(shard, is_frame, ref->block);
    if (note) {
        *note = (memory_block_note){.site = site,
                                    .size = ref->size,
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

static bool check_in_span(const memory_block_ref *ref, memory_span_note *note, bool frees,
                          const char *site) {
    const uint32_t was = frees ? memory_span_note_free(note, number_of(site)) : *note;
    if (was & MEMORY_NOTE_FREED) {
        const uint32_t freed_at = was / MEMORY_NOTE_FREED_AT;
        const memory_block_note found = {.site = memory_site_at(was % MEMORY_NOTE_FREED),
                                         .freed_at = memory_site_at(freed_at),
                                         .size = ref->size,
                                         .freed = freed_at != MEMORY_SITE_RESET};
        report(ref->allocator, &found, frees ? "freed" : "resized", site);
    }
    return !(was & MEMORY_NOTE_FREED);
}

static bool check_in_map(const memory_allocator *allocator, const void *block, bool frees,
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

static bool check(const memory_block_ref *ref, bool frees, const char *site) {
    memory_span_note *note = span_note(ref);
    return note ? check_in_span(ref, note, frees, site)
                : check_in_map(ref->allocator, ref->block, frees, site);
}

bool memory_note_free(const memory_block_ref *ref, const char *site) {
    return check(ref, true, site);
}

bool memory_may_resize(const memory_block_ref *ref, const char *site) {
    return check(ref, false, site);
}
