// Keeps chunks by handle. Blocks of the usual size are reused, since a copy into fresh pages takes
// several times as long.
#include "capture/chunks.h"

#include "capture/frozen.h"

#include <graft/array.h>
#include <graft/table.h>

#include <stdlib.h>

enum { ALIGNMENT = 64, BLOCK_BYTES = GFT_CHUNK_BYTES + ALIGNMENT };

static GFT_TABLE(chunk *) chunks;
static GFT_ARRAY(void *) spare_blocks;
static size_t spare_limit;
static size_t history_bytes;

static size_t size_of(const chunk *c) {
    return (size_t)c->count * c->type->size;
}

static bool takes_a_block(const chunk *c) {
    return size_of(c) > GFT_CHUNK_BYTES / 2 && size_of(c) <= GFT_CHUNK_BYTES;
}

size_t chunks_spare_bytes(void) {
    return (size_t)spare_blocks.count * BLOCK_BYTES;
}

gft_chunk chunk_create(const gft_type *type, uint32_t count) {
    chunk *c = malloc(sizeof *c);
    if (!c) {
        return (gft_chunk){0};
    }
    *c = (chunk){.type = type, .count = count, .references = 1};
    const size_t size = takes_a_block(c) ? BLOCK_BYTES : size_of(c) + ALIGNMENT;
    c->memory =
        takes_a_block(c) && spare_blocks.count ? gft_array_pop(&spare_blocks) : malloc(size);
    const gft_handle handle = c->memory ? gft_table_add(&chunks) : (gft_handle){0};
    if (gft_is_null(handle)) {
        free(c->memory);
        free(c);
        return (gft_chunk){0};
    }
    c->values = (char *)c->memory + (0 - (uintptr_t)c->memory) % ALIGNMENT;
    c->bytes = size + sizeof *c;
    history_bytes += c->bytes;
    chunks.items[handle.index] = c;
    return gft_handle_as(gft_chunk, handle);
}

void chunk_add_bytes(gft_chunk handle, size_t bytes) {
    chunk_of(handle)->bytes += bytes;
    history_bytes += bytes;
}

chunk *chunk_of(gft_chunk handle) {
    return gft_table_has(&chunks, handle) ? chunks.items[handle.index] : NULL;
}

void chunk_release(gft_chunk handle) {
    chunk *c = chunk_of(handle);
    if (--c->references) {
        return;
    }
    frozen_release(c->type, c->values, c->count);
    if (!takes_a_block(c) || chunks_spare_bytes() >= spare_limit ||
        !gft_array_push(&spare_blocks, c->memory)) {
        free(c->memory);
    }
    history_bytes -= c->bytes;
    gft_table_remove(&chunks, handle);
    free(c);
}

void chunk_count_snapshot(gft_chunk handle, bool counted) {
    chunk *c = chunk_of(handle);
    if (counted && c->snapshots++ == 0) {
        history_bytes -= c->bytes;
    } else if (!counted && --c->snapshots == 0) {
        history_bytes += c->bytes;
    }
}

size_t chunks_history_bytes(void) {
    return history_bytes + chunks_spare_bytes();
}

void chunks_set_spare_limit(size_t bytes) {
    spare_limit = bytes;
    while (chunks_spare_bytes() >= spare_limit + BLOCK_BYTES) {
        free(gft_array_pop(&spare_blocks));
    }
}

size_t chunks_spare_limit(void) {
    return spare_limit;
}

void chunks_prepare(size_t step) {
    for (size_t done = 0; done < step && chunks_spare_bytes() < spare_limit; done += BLOCK_BYTES) {
        void *block = malloc(BLOCK_BYTES);
        if (!block || !gft_array_push(&spare_blocks, block)) {
            free(block);
            return;
        }
        memset(block, 1, BLOCK_BYTES); // not zero, or the compiler may make it a lazy calloc
    }
}

void chunks_close(void) {
    GFT_ASSERT(chunks.count == 0);
    chunks_set_spare_limit(0);
    gft_array_free(&spare_blocks);
    gft_table_free(&chunks);
}
