// Creates, maintains and destroys allocators.
#include "allocators.h"

// Odd, so that the two halves of a frame allocator take turns to be trimmed.
enum { FRAMES_BETWEEN_TRIMS = 255 };

// Makes sure that `first_free` names a slot.
static bool reserve_slot(void) {
    if (memory->first_free) {
        return true;
    }
    if (memory->slot_count == MEMORY_SLOT_PAGES * MEMORY_SLOTS_PER_PAGE) {
        return false;
    }
    memory_slot_page *slot_page = &memory->slot_pages[memory->slot_count / MEMORY_SLOTS_PER_PAGE];
    if (!slot_page->slots) {
        slot_page->slots = gft_new((gft_allocator){0}, memory_allocator, MEMORY_SLOTS_PER_PAGE);
    }
    if (slot_page->slots) {
        memory->first_free = ++memory->slot_count;
    }
    return slot_page->slots != NULL;
}

// Frees what an allocator with no blocks is made of, and zeroes all but its slot.
static void free_parts(memory_allocator *allocator) {
    const memory_kind *kind = memory_kind_of(allocator);
    if (kind->close) {
        kind->close(allocator);
    }
    gft_delete((gft_allocator){0}, allocator->threads, allocator->thread_count);
    gft_delete((gft_allocator){0}, allocator->quarantine, 1);
    gft_map_free(&allocator->mappings);
    if (allocator->lock) {
        gft_platform->destroy_lock(allocator->lock);
    }
    const size_t kept = offsetof(memory_allocator, path);
    memset((char *)allocator + kept, 0, sizeof *allocator - kept);
}

static bool create_parts(memory_allocator *allocator, const char *domain, gft_error *error) {
    if (gft_host->options()->sanitize &&
        (allocator->kind == GFT_ALLOCATOR_HEAP || allocator->kind == GFT_ALLOCATOR_POOL)) {
        allocator->quarantine = gft_new((gft_allocator){0}, memory_quarantine, 1); // or it has none
    }
    const memory_kind *kind = memory_kind_of(allocator);
    const char *owner = gft_host->module_name(allocator->owner);
    memory_account *account = &allocator->account;
    account->domain = memory_open_ledger(&memory->domains, gft_names->intern(domain));
    account->module =
        memory_open_ledger(&memory->modules, gft_names->intern(owner ? owner : "runtime"));
    allocator->checked_path = memory->guard ? MEMORY_PATH_NONE : kind->path;
    allocator->path = memory->checks_frees ? MEMORY_PATH_CHECKED : allocator->checked_path;
    account->leaves_spares = allocator->kind == GFT_ALLOCATOR_ARENA;
    allocator->lock = kind->locks ? gft_platform->create_lock() : NULL;
    allocator->thread_count = kind->has_thread_caches ? gft_jobs->workers() + 1 : 0;
    allocator->threads = gft_new((gft_allocator){0}, memory_thread_cache, allocator->thread_count);
    if (!account->domain || !account->module || (kind->locks && !allocator->lock) ||
        (kind->has_thread_caches && !allocator->threads)) {
        return gft_fail(error, "out of memory");
    }
    account->domain->used = true;
    return !kind->open || kind->open(allocator, error);
}

static memory_shortcut *shortcut_for(const memory_allocator *allocator) {
    return &memory->shortcuts[allocator->account.slot % MEMORY_SHORTCUTS];
}

// Of two heaps that want one place, the first keeps it.
static void add_shortcut(const memory_allocator *heap) {
    const gft_allocator handle = memory_handle_of(heap);
    if (shortcut_for(heap)->handle == MEMORY_NO_SHORTCUT) {
        shortcut_for(heap)->cache = heap->threads;
        shortcut_for(heap)->handle = gft_handle_key(handle);
    }
}

static gft_allocator add(const gft_allocator_desc *desc, gft_name name, memory_role role,
                         gft_error *error) {
    if (!reserve_slot() || !gft_array_reserve(&memory->threaded, memory->threaded.count + 1)) {
        gft_fail(error, "out of memory, or %d exist already",
                 MEMORY_SLOT_PAGES * MEMORY_SLOTS_PER_PAGE);
        return (gft_allocator){0};
    }
    memory_allocator *allocator = memory_slot(memory->first_free - 1);
    allocator->account.slot = memory->first_free - 1;
    allocator->kind = desc->kind;
    allocator->role = role;
    allocator->name = name;
    allocator->owner = desc->owner;
    allocator->owner_key = gft_handle_key(desc->owner);
    allocator->block_size = desc->block_size;
    allocator->alignment = desc->alignment;
    allocator->huge_pages = desc->huge_pages;
    allocator->freed_whole = desc->freed_whole;
    if (!create_parts(allocator, desc->domain && *desc->domain ? desc->domain : GFT_DOMAIN_GENERAL,
                      error)) {
        free_parts(allocator);
        return (gft_allocator){0};
    }
    memory->first_free = allocator->next_free;
    allocator->generation++;
    if (allocator->checked_path == MEMORY_PATH_HEAP) {
        add_shortcut(allocator);
    }
    if (allocator->threads) {
        memory->threaded.items[memory->threaded.count++] = memory_handle_of(allocator);
    }
    return memory_handle_of(allocator);
}

// A module that comes back, or is reset, takes up the shared parts that it had before.
static gft_allocator find_existing(gft_module owner, gft_name name, memory_role role) {
    uint32_t index = 0;
    const char *owner_name = gft_host->module_name(owner);
    for (memory_allocator *existing; (existing = memory_next(&index)) != NULL;) {
        if (existing->role != role || existing->name.text != name.text) {
            continue;
        }
        if (role == MEMORY_SHARED && existing->account.module->name.text == owner_name) {
            existing->owner = owner;
            existing->owner_key = gft_handle_key(owner);
            existing->freed_whole = false;
        }
        if (gft_same(existing->owner, owner)) {
            return memory_handle_of(existing);
        }
    }
    return (gft_allocator){0};
}

gft_allocator memory_create(const gft_allocator_desc *desc, memory_role role, gft_error *error) {
    gft_allocator_desc wanted;
    gft_desc_copy(gft_allocator_desc, &wanted, desc);
    const gft_name name = gft_names->intern(wanted.name && *wanted.name ? wanted.name : "unnamed");
    if ((unsigned)wanted.kind >= MEMORY_KINDS) {
        gft_fail(error, "the allocator \"%s\" has the unknown kind %d", gft_name_text(name),
                 (int)wanted.kind);
        return (gft_allocator){0};
    }
    if (gft_is_null(wanted.owner)) {
        wanted.owner = gft_host->caller();
    }
    gft_error cause;
    gft_platform->lock(memory->lock);
    gft_allocator handle = role == MEMORY_DOMAIN || role == MEMORY_SHARED
                               ? find_existing(wanted.owner, name, role)
                               : (gft_allocator){0};
    handle = gft_is_null(handle) ? add(&wanted, name, role, &cause) : handle;
    gft_platform->unlock(memory->lock);
    if (gft_is_null(handle)) {
        gft_fail(error, "cannot create the %s allocator \"%s\": %s",
                 memory_kind_named(wanted.kind)->name, gft_name_text(name), cause.message);
    }
    return handle;
}

// If a module's own part cannot be made, it gets another module's, which is then charged.
static gft_allocator any_shared_part(gft_allocator_kind kind) {
    gft_allocator found = MEMORY_STALE_HANDLE;
    uint32_t index = 0;
    gft_platform->lock(memory->lock);
    for (const memory_allocator *existing; (existing = memory_next(&index)) != NULL;) {
        found = existing->role == MEMORY_SHARED && existing->kind == kind
                    ? memory_handle_of(existing)
                    : found;
    }
    gft_platform->unlock(memory->lock);
    return found;
}

// Shared parts are never destroyed, so a hint may be followed with no lock.
gft_allocator memory_share(gft_allocator_kind kind) {
    const gft_module caller = gft_host->caller();
    const bool frame = kind == GFT_ALLOCATOR_FRAME;
    memory_generation *hint = &memory->share_hints[caller.index % MEMORY_SHARE_HINTS * 2 + frame];
    const uint32_t slot = *hint;
    if (slot && memory_slot(slot - 1)->owner_key == gft_handle_key(caller)) {
        return memory_handle_of(memory_slot(slot - 1));
    }
    const gft_allocator_desc desc = {.kind = kind,
                                     .name = memory_kind_named(kind)->name,
                                     .domain = frame ? GFT_DOMAIN_FRAME : GFT_DOMAIN_GENERAL};
    const gft_allocator part = memory_create(&desc, MEMORY_SHARED, NULL);
    *hint = gft_is_null(part) ? 0 : part.index + 1;
    return gft_is_null(part) ? any_shared_part(kind) : part;
}

// Makes the handle stale, and moves the counts to the ledgers.
static void retire(memory_allocator *allocator) {
    for (uint32_t i = allocator->threads ? memory->threaded.count : 0; i-- > 0;) {
        if (memory->threaded.items[i].index == allocator->account.slot) {
            gft_array_swap_remove(&memory->threaded, i);
        }
    }
    const gft_allocator handle = memory_handle_of(allocator);
    if (shortcut_for(allocator)->handle == gft_handle_key(handle)) {
        shortcut_for(allocator)->handle = MEMORY_NO_SHORTCUT;
    }
    allocator->generation++;
    memory_count_all_freed(allocator);
    memory_add_tallies(&allocator->account.domain->retired, allocator);
    memory_add_tallies(&allocator->account.module->retired, allocator);
}

// The blocks go with no lock held, since a slab's destructor is another module's code.
static void discard(gft_allocator handle) {
    gft_platform->lock(memory->lock);
    memory_allocator *allocator = memory_find(handle);
    if (allocator) {
        retire(allocator);
    }
    gft_platform->unlock(memory->lock);
    if (!allocator) {
        return;
    }
    memory_track_reset(allocator);
    memory_kind_of(allocator)->reset(allocator, false);
    free_parts(allocator);
    // A slot whose generations have run out is not used again, so that no handle is given twice.
    gft_platform->lock(memory->lock);
    if (allocator->generation != 0) {
        allocator->next_free = memory->first_free;
        memory->first_free = handle.index + 1;
    }
    gft_platform->unlock(memory->lock);
}

void memory_destroy(gft_allocator handle) {
    const memory_allocator *allocator = memory_find(handle);
    GFT_ASSERT(!allocator || allocator->role != MEMORY_SHARED);
    discard(handle);
}

// A departed module's shared parts stay, since it may have passed their blocks and handles on.
static void destroy_orphans(bool everything) {
    gft_platform->lock(memory->lock);
    uint32_t index = 0;
    for (memory_allocator *allocator; (allocator = memory_next(&index)) != NULL;) {
        const gft_module owner = allocator->owner;
        if (!everything && (gft_is_null(owner) || gft_host->module_name(owner))) {
            continue;
        }
        memory_report_leaks(allocator);
        if (everything || allocator->role != MEMORY_SHARED) {
            const gft_allocator handle = memory_handle_of(allocator);
            gft_platform->unlock(memory->lock);
            discard(handle);
            gft_platform->lock(memory->lock);
        } else {
            allocator->freed_whole = true; // so that its leaks are reported once
        }
    }
    gft_platform->unlock(memory->lock);
}

void memory_maintain(void) {
    if (memory->has_orphans) {
        memory->has_orphans = false;
        destroy_orphans(false);
    }
    gft_platform->lock(memory->lock);
    for (uint32_t i = 0; i < memory->threaded.count; i++) {
        memory_allocator *allocator = memory_slot(memory->threaded.items[i].index);
        if (allocator->kind == GFT_ALLOCATOR_FRAME) {
            memory_track_flip(allocator);
            memory_frame_flip(allocator);
        }
        if ((memory->frames + i) % FRAMES_BETWEEN_TRIMS == FRAMES_BETWEEN_TRIMS - 1) {
            memory_trim(memory->threaded.items[i]);
        }
    }
    gft_platform->unlock(memory->lock);
}

void memory_destroy_all(void) {
    destroy_orphans(true);
    for (uint32_t slot_page = 0; slot_page < MEMORY_SLOT_PAGES; slot_page++) {
        gft_delete((gft_allocator){0}, memory->slot_pages[slot_page].slots, MEMORY_SLOTS_PER_PAGE);
        memory->slot_pages[slot_page].slots = NULL;
    }
    memory_free_ledgers(memory->domains);
    memory_free_ledgers(memory->modules);
}
