// Counts the bytes that the program has asked the C library for and not given back. The library's
// own figures are of its chunks, whose sizes depend on which holes there happened to be.
//
// A sanitizer has its own malloc, and then the count stays at zero.
#ifndef TEST_COUNTED_HEAP_H
#define TEST_COUNTED_HEAP_H

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Each block counts for this much more, so that leaking even the smallest shows.
enum { BLOCK_OVERHEAD = 64 };

static atomic_size_t counted_bytes;

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if !defined(__SANITIZE_ADDRESS__) && !__has_feature(address_sanitizer)

void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

#define REPLACEMENT __attribute__((visibility("default")))

// A block's size is kept in its last bytes.
static size_t *size_of(void *block) {
    return (size_t *)((char *)block + malloc_usable_size(block)) - 1;
}

static void *take(size_t alignment, size_t size) {
    void *block = __libc_memalign(alignment, size + 2 * sizeof size);
    if (block) {
        *size_of(block) = size;
        counted_bytes += size + BLOCK_OVERHEAD;
    }
    return block;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
REPLACEMENT void free(void *block) {
    counted_bytes -= block ? *size_of(block) + BLOCK_OVERHEAD : 0;
    __libc_free(block);
}

REPLACEMENT void *malloc(size_t size) {
    return take(1, size);
}

REPLACEMENT void *calloc(size_t count, size_t size) {
    void *block = take(1, count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

REPLACEMENT void *realloc(void *block, size_t size) {
    void *moved = take(1, size);
    if (moved && block) {
        memcpy(moved, block, size < *size_of(block) ? size : *size_of(block));
        free(block);
    }
    return moved;
}

REPLACEMENT void *aligned_alloc(size_t alignment, size_t size) {
    return take(alignment, size);
}

REPLACEMENT int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = take(alignment, size);
    return *block ? 0 : ENOMEM;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif

#endif
