// The spare mappings, oldest first.
#include "spares.h"

#include "poison.h"

enum { SMALLEST = 256 << 10, MOST_BYTES = 128 << 20, PATIENCE_NANOSECONDS = 1000000000 };

static memory_spare remove_at(uint32_t index) {
    memory_spare *spares = directory->spares;
    const memory_spare removed = spares[index];
    memmove(spares + index, spares + index + 1,
            (--directory->spare_count - index) * sizeof *spares);
    directory->spare_bytes -= removed.size;
    return removed;
}

bool memory_spares_keep(memory_spare mapping) {
    if (mapping.size < SMALLEST) {
        return false;
    }
    mapping.since = gft_platform->now();
    gft_platform->lock(directory->spares_lock);
    const bool kept = directory->spare_count < MEMORY_SPARES &&
                      directory->spare_bytes + mapping.size <= MOST_BYTES;
    if (kept) {
        memory_poison(mapping.base, mapping.size);
        directory->spares[directory->spare_count++] = mapping;
        directory->spare_bytes += mapping.size;
    }
    gft_platform->unlock(directory->spares_lock);
    return kept;
}

memory_spare memory_spares_take(size_t size, size_t most) {
    memory_spare found = {0};
    if (size < SMALLEST) {
        return found;
    }
    most = most < size + size / 8 ? most : size + size / 8;
    gft_platform->lock(directory->spares_lock);
    for (uint32_t i = directory->spare_count; !found.base && i-- > 0;) {
        if (directory->spares[i].size >= size && directory->spares[i].size <= most) {
            found = remove_at(i);
            memory_unpoison(found.base, found.size);
        }
    }
    gft_platform->unlock(directory->spares_lock);
    return found;
}

void memory_spares_drop(bool all) {
    while (memory_read(&directory->spare_bytes)) {
        gft_platform->lock(directory->spares_lock);
        const bool due =
            directory->spare_count &&
            (all || gft_platform->now() - directory->spares[0].since > PATIENCE_NANOSECONDS);
        const memory_spare old = due ? remove_at(0) : (memory_spare){0};
        gft_platform->unlock(directory->spares_lock);
        if (!due) {
            return;
        }
        memory_unpoison(old.base, old.size);
        gft_platform->unmap_pages(old.base, old.size);
    }
}
