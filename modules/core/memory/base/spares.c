// The spare mappings, oldest first.
#include "spares.h"

#include "poison.h"

enum { SMALLEST = 256 << 10, MAX_BYTES = 128 << 20, KEEP_NANOSECONDS = 1000000000 };

static memory_spare remove_at(uint32_t index) {
    memory_spare *spares = memory->spares;
    const memory_spare removed = spares[index];
    memmove(spares + index, spares + index + 1, (--memory->spare_count - index) * sizeof *spares);
    memory->spare_bytes -= removed.size;
    return removed;
}

bool memory_spares_keep(memory_spare mapping) {
    if (mapping.size < SMALLEST) {
        return false;
    }
    mapping.since = gft_platform->now();
    gft_platform->lock(memory->spares_lock);
    const bool kept =
        memory->spare_count < MEMORY_SPARES && memory->spare_bytes + mapping.size <= MAX_BYTES;
    if (kept) {
        memory_poison(mapping.base, mapping.size);
        memory->spares[memory->spare_count++] = mapping;
        memory->spare_bytes += mapping.size;
    }
    gft_platform->unlock(memory->spares_lock);
    return kept;
}

memory_spare memory_spares_take(size_t size, size_t most) {
    memory_spare found = {0};
    if (size < SMALLEST) {
        return found;
    }
    most = most < size + size / 8 ? most : size + size / 8;
    gft_platform->lock(memory->spares_lock);
    for (uint32_t i = memory->spare_count; !found.base && i-- > 0;) {
        if (memory->spares[i].size >= size && memory->spares[i].size <= most) {
            found = remove_at(i);
            memory_unpoison(found.base, found.size);
        }
    }
    gft_platform->unlock(memory->spares_lock);
    return found;
}

void memory_spares_drop(bool all) {
    while (memory_read(&memory->spare_bytes)) {
        gft_platform->lock(memory->spares_lock);
        const bool due = memory->spare_count &&
                         (all || gft_platform->now() - memory->spares[0].since > KEEP_NANOSECONDS);
        const memory_spare old = due ? remove_at(0) : (memory_spare){0};
        gft_platform->unlock(memory->spares_lock);
        if (!due) {
            return;
        }
        memory_unpoison(old.base, old.size);
        gft_platform->unmap_pages(old.base, old.size);
    }
}
