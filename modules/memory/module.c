// The memory module: checks each request and passes it to the allocator's kind.
#include "directory.h"

#include <graft/events.h>
#include <graft/frame.h>
#include <graft/jobs.h>

static gft_allocator shared_heap(void) {
    return directory->heap;
}

static gft_allocator shared_frame(void) {
    return directory->frame;
}

static size_t at_least_default(size_t alignment) {
    return alignment < MEMORY_ALIGNMENT ? MEMORY_ALIGNMENT : alignment;
}

static void *allocate(gft_allocator handle, size_t size, size_t alignment) {
    memory_allocator *allocator = memory_find(handle);
    if (!allocator || size == 0 || size > MEMORY_MAX_SIZE || alignment > MEMORY_MAX_SIZE ||
        (alignment & (alignment - 1)) != 0) {
        return NULL;
    }
    void *block = memory_kind_of(allocator)->allocate(allocator, size, at_least_default(alignment));
    if (block) {
        memory_unpoison(block, size);
    }
    return block;
}

static void release(gft_allocator handle, void *block, size_t size, size_t alignment) {
    memory_allocator *allocator = memory_find(handle);
    if (allocator && block && memory_kind_of(allocator)->release) {
        memory_poison(block, size);
        memory_kind_of(allocator)->release(allocator, block, size, at_least_default(alignment));
    }
}

static void *resize(gft_allocator handle, void *block, size_t old_size, size_t size,
                    const char *site) {
    (void)site;
    if (!block) {
        return allocate(handle, size, 0);
    }
    if (size == 0) {
        release(handle, block, old_size, 0);
        return NULL;
    }
    memory_allocator *allocator = memory_find(handle);
    if (!allocator || size > MEMORY_MAX_SIZE) {
        return NULL;
    }
    const memory_kind *kind = memory_kind_of(allocator);
    if (kind->resize_in_place && kind->resize_in_place(allocator, old_size, size)) {
        memory_poison(block, old_size);
        memory_unpoison(block, size);
        return block;
    }
    void *moved = allocate(handle, size, 0);
    if (moved) {
        memcpy(moved, block, old_size < size ? old_size : size);
        release(handle, block, old_size, 0);
    }
    return moved;
}

static void reset(gft_allocator handle) {
    memory_allocator *allocator = memory_find(handle);
    if (allocator) {
        memory_kind_of(allocator)->reset(allocator);
    }
}

static gft_allocator_usage usage(gft_allocator handle) {
    const memory_allocator *allocator = memory_find(handle);
    return allocator ? memory_kind_of(allocator)->usage(allocator) : (gft_allocator_usage){0};
}

// Its allocators last until the frame ends, since other listeners may still read what is in them.
GFT_LISTENER(note_removed_module, gft_news, news) {
    if (strcmp(gft_name_text(news->event), "module.removed") == 0) {
        directory->has_orphans = true;
    }
}

static void shutdown(void) {
    memory_destroy_all();
    gft_platform->destroy_lock(directory->lock);
}

static void init(void) {
    gft_error error;
    directory->lock = gft_platform->create_lock();
    if (!directory->lock) {
        gft_module_fail("out of memory");
        return;
    }
    directory->heap = memory_create(&(gft_allocator_desc){.name = "heap"}, &error);
    directory->frame =
        memory_create(&(gft_allocator_desc){.name = "frame", .kind = GFT_ALLOCATOR_FRAME}, &error);
    if (gft_is_null(directory->heap) || gft_is_null(directory->frame)) {
        shutdown();
        gft_module_fail("%s", error.message);
    }
}

static void attach(void) {
    gft_events->listen(&note_removed_module);
    gft_frame->hook(GFT_PHASE_RESET, "end_frame", memory_end_frame);
}

static const gft_memory_api api = {
    .heap = shared_heap,
    .frame = shared_frame,
    .create = memory_create,
    .destroy = memory_destroy,
    .reset = reset,
    .allocate = allocate,
    .release = release,
    .resize = resize,
    .usage = usage,
    .domain = memory_domain,
};

GFT_MODULE(memory, provides(memory, api), uses(platform), uses(jobs), uses(frame), uses(events),
           state(directory), init, attach, shutdown);
