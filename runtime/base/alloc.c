// The alloc interface. The null allocator is libc's, so nothing that the runtime keeps depends on
// a module.
#include "base/alloc.h"

#include <graft/host.h>

#include <stdatomic.h>
#include <stdlib.h>

enum { QUARANTINE_SIZE = 64 };

// A development run holds on to the blocks that gft_delete has freed last, shrunk to a byte. While
// it does, libc cannot hand out their addresses, so any use of one is a double free.
static struct {
    void *_Atomic block;
    const char *_Atomic site;
} quarantine[QUARANTINE_SIZE];
static atomic_uint quarantined;
static atomic_bool checks_frees;

static const gft_memory_api *_Atomic provider;

void alloc_route(const gft_memory_api *memory) {
    provider = memory;
}

bool alloc_exists(gft_allocator allocator) {
    const gft_memory_api *memory = provider;
    return gft_is_null(allocator) || (memory && (!memory->exists || memory->exists(allocator)));
}

void alloc_check_frees(bool check) {
    checks_frees = check;
    for (size_t i = 0; i < QUARANTINE_SIZE; i++) {
        free(atomic_exchange(&quarantine[i].block, NULL));
    }
}

static bool is_in_quarantine(const void *block, size_t size, const char *site) {
    for (size_t i = 0; i < QUARANTINE_SIZE; i++) {
        if (quarantine[i].block == block) {
            gft_log_error(
                "double free: a block of %zu bytes of the null allocator was used%s%s when "
                "it had been freed at %s; nothing is done",
                size, site ? " at " : "", site ? site : "", quarantine[i].site);
            return true;
        }
    }
    return false;
}

// An allocator that moves a block to shrink it, as AddressSanitizer's does, is left to its own
// checks.
static void put_in_quarantine(void *block, const char *site) {
    const uintptr_t address = (uintptr_t)block;
    void *shrunk = realloc(block, 1);
    if ((uintptr_t)shrunk != address) {
        free(shrunk ? shrunk : block);
        return;
    }
    const unsigned place = quarantined++ % QUARANTINE_SIZE;
    quarantine[place].site = site;
    free(atomic_exchange(&quarantine[place].block, shrunk));
}

// Out of line, so that the way to the memory module is only a jump.
GFT_NOINLINE static void *resize_in_libc(void *block, size_t old_size, size_t size,
                                         const char *site) {
    const bool checked = block && checks_frees;
    if (checked && is_in_quarantine(block, old_size, site)) {
        return NULL;
    }
    if (size != 0) {
        return realloc(block, size);
    }
    if (checked && site) {
        put_in_quarantine(block, site);
    } else {
        free(block);
    }
    return NULL;
}

static void *resize(gft_allocator allocator, void *block, size_t old_size, size_t size,
                    const char *site) {
    if (gft_is_null(allocator)) {
        return resize_in_libc(block, old_size, size, site);
    }
    const gft_memory_api *memory = provider;
    return memory ? memory->resize(allocator, block, old_size, size, site) : NULL;
}

GFT_NOINLINE static void *allocate_and_clear(gft_allocator allocator, size_t size,
                                             const char *site) {
    void *block = resize(allocator, NULL, 0, size, site);
    return block ? memset(block, 0, size) : NULL;
}

// A memory module that was built with an earlier SDK lacks this call and the next.
static void *allocate_zeroed(gft_allocator allocator, size_t size, const char *site) {
    const gft_memory_api *memory = provider;
    return !gft_is_null(allocator) && memory && memory->allocate_zeroed
               ? memory->allocate_zeroed(allocator, size, site)
               : allocate_and_clear(allocator, size, site);
}

static void release(gft_allocator allocator, void *block, size_t size, const char *site) {
    const gft_memory_api *memory = provider;
    if (!gft_is_null(allocator) && memory && memory->release_at) {
        memory->release_at(allocator, block, size, site);
    } else {
        resize(allocator, block, size, 0, site);
    }
}

const gft_alloc_api *gft_alloc = &(const gft_alloc_api){resize, allocate_zeroed, release};
