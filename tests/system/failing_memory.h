// Makes one allocation fail: of the C library's, whose functions this program defines, or of the
// memory module's, whose table it wraps. It also counts the blocks that Graft holds.
#ifndef TEST_FAILING_MEMORY_H
#define TEST_FAILING_MEMORY_H

#include <graft/graft.h>

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <link.h>

enum { MOST_PLACES = 1 << 16, MOST_BLOCKS = 1 << 18, PLACE_DEPTH = 6 };

static struct {
    bool counting;
    uint32_t count;
    uint32_t victim;  // the number of the allocation that is to fail, from 1
    uint64_t *places; // if not NULL, gets a hash of each allocation's callers
    void *trace[32];  // of the one that failed
    int trace_depth;
    const void *blocks[MOST_BLOCKS];
    uint32_t block_count;
    gft_memory_api real;
} failing;

static inline bool must_fail(void) {
    if (!failing.counting) {
        return false;
    }
    failing.counting = false;
    const bool fails = ++failing.count == failing.victim;
    if (fails || (failing.places && failing.count < MOST_PLACES)) {
        failing.trace_depth = backtrace(failing.trace, fails ? 32 : PLACE_DEPTH);
    }
    if (failing.places && failing.count < MOST_PLACES) {
        failing.places[failing.count] = gft_hash_bytes(failing.trace, sizeof(void *) * PLACE_DEPTH);
    }
    failing.counting = true;
    errno = fails ? ENOMEM : errno;
    return fails;
}

// The C library keeps some blocks for good, such as those of loaded libraries.
static inline void *noted(void *block, const void *caller) {
    struct dl_find_object found;
    if (block && failing.counting && failing.block_count < MOST_BLOCKS &&
        _dl_find_object((void *)caller, &found) == 0 &&
        strstr(found.dlfo_link_map->l_name, "libgraft")) {
        failing.blocks[failing.block_count++] = block;
    }
    return block;
}

static inline void forget(const void *block) {
    for (uint32_t i = failing.block_count; block && i-- > 0;) {
        if (failing.blocks[i] == block) {
            failing.blocks[i] = failing.blocks[--failing.block_count];
            return;
        }
    }
}

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *block, size_t size) __asm__("__libc_realloc");
void real_free(void *block) __asm__("__libc_free");

GFT_EXPORT void *failing_malloc(size_t size) __asm__("malloc");
GFT_EXPORT void *failing_calloc(size_t count, size_t size) __asm__("calloc");
GFT_EXPORT void *failing_realloc(void *block, size_t size) __asm__("realloc");
GFT_EXPORT void failing_free(void *block) __asm__("free");

void *failing_malloc(size_t size) {
    return must_fail() ? NULL : noted(real_malloc(size), __builtin_return_address(0));
}

void *failing_calloc(size_t count, size_t size) {
    return must_fail() ? NULL : noted(real_calloc(count, size), __builtin_return_address(0));
}

void *failing_realloc(void *block, size_t size) {
    if (size && must_fail()) {
        return NULL;
    }
    forget(block);
    return noted(real_realloc(block, size), __builtin_return_address(0));
}

void failing_free(void *block) {
    forget(block);
    real_free(block);
}

static inline void *failing_allocate(gft_allocator from, size_t size, size_t alignment,
                                     const char *site) {
    return must_fail() ? NULL : failing.real.allocate(from, size, alignment, site);
}

static inline bool failing_batch(gft_allocator from, size_t size, size_t alignment, void **blocks,
                                 size_t count, const char *site) {
    return !must_fail() && failing.real.allocate_batch(from, size, alignment, blocks, count, site);
}

static inline void *failing_resize(gft_allocator from, void *block, size_t old_size, size_t size,
                                   const char *site) {
    return size > old_size && must_fail() ? NULL
                                          : failing.real.resize(from, block, old_size, size, site);
}

// Call this from the `init` of a module that starts straight after the memory module.
static inline void wrap_memory_module(void) {
    gft_memory_api *table = (gft_memory_api *)gft_memory;
    failing.real = *table;
    table->allocate = failing_allocate;
    table->allocate_batch = failing_batch;
    table->resize = failing_resize;
}

#endif
