// Lists allocators in keyframes, so that another process can find its own for them by name.
// Nothing of them is restored.
#include "allocators.h"

#include <graft/capture.h>

// Recordings hold these two structs.
GFT_STRUCT(memory_listed,
    (uint64_t, key), // of its handle
    (gft_name, module),
    (gft_name, name),
    (gft_allocator_kind, kind),
    (memory_role, role));
GFT_STRUCT(memory_capture, (array(memory_listed), allocators));

static memory_listed describe(const memory_allocator *allocator) {
    const gft_allocator handle = memory_handle_of(allocator);
    return (memory_listed){gft_handle_key(handle), allocator->account.module->name, allocator->name,
                           allocator->kind, allocator->role};
}

static bool are_alike(const memory_listed *a, const memory_listed *b) {
    return a->module.text == b->module.text && a->name.text == b->name.text && a->kind == b->kind &&
           a->role == b->role;
}

// The engine's private allocators, of which each resource has one, hold nothing that is captured.
static bool capture(void *value) {
    memory_capture *taken = value;
    GFT_MAP(bool) games = {0};
    bool listed = true;
    gft_module_info module;
    for (uint32_t i = 0; listed && gft_host->module_at(i, &module); i++) {
        listed = !module.is_game || gft_map_put(&games, gft_handle_key(module.module));
    }
    gft_platform->lock(memory->lock);
    uint32_t index = 0;
    for (const memory_allocator *allocator; listed && (allocator = memory_next(&index)) != NULL;) {
        const bool is_wanted = allocator->role == MEMORY_PRIVATE
                                   ? gft_map_get(&games, gft_handle_key(allocator->owner)) != NULL
                                   : allocator->role != MEMORY_SCRATCH;
        listed = !is_wanted || gft_array_push(&taken->allocators, describe(allocator));
    }
    gft_platform->unlock(memory->lock);
    gft_map_free(&games);
    return listed;
}

static void restore(GFT_UNUSED const void *value) {
}

static gft_allocator find_alike(const memory_listed *wanted, uint32_t skipped) {
    gft_allocator found = {0};
    gft_platform->lock(memory->lock);
    uint32_t index = 0;
    for (const memory_allocator *allocator;
         gft_is_null(found) && (allocator = memory_next(&index)) != NULL;) {
        const memory_listed listed = describe(allocator);
        if (are_alike(&listed, wanted) && skipped-- == 0) {
            found = memory_handle_of(allocator);
        }
    }
    gft_platform->unlock(memory->lock);
    return found;
}

// A module's several allocators of one name are matched in their order.
static gft_handle translate(const void *value, gft_handle handle) {
    const memory_capture *taken = value;
    const memory_listed *listed = taken->allocators.items;
    uint32_t at = 0, earlier = 0;
    while (at < taken->allocators.count && listed[at].key != gft_handle_key(handle)) {
        at++;
    }
    if (at == taken->allocators.count) {
        return (gft_handle){0};
    }
    for (uint32_t i = 0; i < at; i++) {
        earlier += are_alike(&listed[i], &listed[at]);
    }
    const gft_allocator found = find_alike(&listed[at], earlier);
    return gft_handle_of(found);
}

void memory_attach_capture(void) {
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(memory_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .handle_type = gft_type_of(gft_allocator),
                                                .from = GFT_CAPTURE_KEYFRAME,
                                                .unchecked = true,
                                                .translate = translate});
}
