// The slab allocator: a cache of objects that are constructed a slab at a time, and stay so while
// they are free. A slab is full, partial or empty; partial ones are filled first.
#include "kinds.h"

enum {
    SMALLEST_SLAB = 16 << 10,
    MIN_OBJECTS = 8,
    LARGEST_OBJECT = 1 << 20,
    MAX_EMPTY_BYTES = 1 << 20,
};

// Begins the slab, whose objects end it. Between them is a stack of the free objects' offsets,
// since a link inside an object would spoil it.
GFT_STRUCT(memory_slab,
    (memory_link, link),
    (uint32_t, free_count),
    (bool, constructed));

// The kind of registration that holds a constructor and a destructor.
GFT_STRUCT(memory_slab_hook, (gft_allocator, slab));

enum { CONSTRUCT, DESTRUCT };

typedef struct hook_call {
    const memory_allocator *cache;
    memory_slab *slab;
    int hook;
} hook_call;

static uint32_t *free_offsets(memory_slab *slab) {
    return (uint32_t *)(slab + 1);
}

static size_t objects_size(const memory_allocator *cache) {
    return cache->slabs.capacity * cache->stride;
}

static uint8_t *first_object(const memory_allocator *cache, memory_slab *slab) {
    return (uint8_t *)slab + cache->slabs.size - objects_size(cache);
}

static void call_on_each(const gft_function *functions, void *context) {
    const hook_call *call = context;
    const gft_object_fn hook = (gft_object_fn)functions[call->hook];
    for (size_t i = 0; hook && i < call->cache->slabs.capacity; i++) {
        hook(first_object(call->cache, call->slab) + i * call->cache->stride);
    }
}

static bool run_hook(const memory_allocator *cache, memory_slab *slab, int hook) {
    return gft_registry->invoke(cache->slabs.hooks, call_on_each, &(hook_call){cache, slab, hook});
}

static bool has_hooks(const memory_allocator *cache) {
    return !gft_is_null(cache->slabs.hooks) && gft_registry->name(cache->slabs.hooks);
}

static bool add_slab(memory_allocator *cache) {
    const size_t size = cache->slabs.size;
    memory_slab *slab = memory_map(&cache->account, size, size, size);
    if (!slab) {
        return false;
    }
    slab->constructed = has_hooks(cache);
    if (slab->constructed && !run_hook(cache, slab, CONSTRUCT)) {
        memory_unmap(&cache->account, slab, size, size);
        return false;
    }
    while (slab->free_count < cache->slabs.capacity) {
        free_offsets(slab)[slab->free_count] =
            (uint32_t)(size - (slab->free_count + 1) * cache->stride);
        slab->free_count++;
    }
    memory_poison(first_object(cache, slab), objects_size(cache));
    memory_list_push(&cache->slabs.empty, &slab->link);
    cache->empty_count++;
    return true;
}

static void remove_first(memory_allocator *cache, memory_list *list) {
    memory_slab *slab = (memory_slab *)list->first;
    memory_list_remove(list, &slab->link);
    cache->empty_count -= list == &cache->slabs.empty;
    if (slab->constructed) {
        memory_reveal(first_object(cache, slab), objects_size(cache));
        run_hook(cache, slab, DESTRUCT);
    }
    memory_unmap(&cache->account, slab, cache->slabs.size, cache->slabs.size);
}

static void move(memory_slab *slab, memory_list *from, memory_list *to) {
    memory_list_remove(from, &slab->link);
    memory_list_push(to, &slab->link);
}

static void *allocate(memory_allocator *cache, GFT_UNUSED memory_thread_cache *thread, size_t size,
                      size_t alignment) {
    memory_slabs *slabs = &cache->slabs;
    if (!memory_fits_block(cache, NULL, 0, size) || alignment > cache->alignment) {
        return NULL;
    }
    if (!slabs->partial.first) {
        if (!slabs->empty.first && !add_slab(cache)) {
            return NULL;
        }
        move((memory_slab *)slabs->empty.first, &slabs->empty, &slabs->partial);
        cache->empty_count--;
    }
    memory_slab *slab = (memory_slab *)slabs->partial.first;
    if (--slab->free_count == 0) {
        move(slab, &slabs->partial, &cache->full);
    }
    return (uint8_t *)slab + free_offsets(slab)[slab->free_count];
}

static void release(memory_allocator *cache, GFT_UNUSED memory_thread_cache *thread, void *block,
                    GFT_UNUSED size_t size, GFT_UNUSED size_t alignment) {
    memory_slabs *slabs = &cache->slabs;
    memory_slab *slab = (memory_slab *)memory_base_of(block, slabs->size);
    free_offsets(slab)[slab->free_count++] = (uint32_t)((uint8_t *)block - (uint8_t *)slab);
    if (slab->free_count == 1) {
        move(slab, &cache->full, &slabs->partial);
    } else if (slab->free_count == slabs->capacity) {
        move(slab, &slabs->partial, &slabs->empty);
        if (cache->empty_count++ * slabs->size >= MAX_EMPTY_BYTES) {
            remove_first(cache, &slabs->empty);
        }
    }
}

static void remove_all(memory_allocator *cache, memory_list *list) {
    while (list->first) {
        remove_first(cache, list);
    }
}

static void trim(memory_allocator *cache) {
    remove_all(cache, &cache->slabs.empty);
}

static void reset(memory_allocator *cache, GFT_UNUSED bool keep) {
    remove_all(cache, &cache->full);
    remove_all(cache, &cache->slabs.partial);
    trim(cache);
}

static bool open_cache(memory_allocator *cache, gft_error *error) {
    if (!memory_fix_stride(cache, LARGEST_OBJECT, error)) {
        return false;
    }
    const size_t each = cache->stride + sizeof(uint32_t);
    size_t size = memory_round_up(SMALLEST_SLAB, gft_platform->page_size());
    while (size < sizeof(memory_slab) + MIN_OBJECTS * each) {
        size *= 2;
    }
    cache->slabs.size = size;
    cache->slabs.capacity = (uint32_t)((size - sizeof(memory_slab)) / each);
    return true;
}

static void close_cache(memory_allocator *cache) {
    if (has_hooks(cache)) {
        gft_registry->remove(cache->slabs.hooks);
    }
}

void memory_slab_hooks(gft_allocator slab, gft_object_fn construct, gft_object_fn destruct) {
    memory_allocator *cache = memory_find(slab);
    if (!cache || cache->kind != GFT_ALLOCATOR_SLAB) {
        gft_log_error("only a slab allocator takes a constructor and a destructor, and \"%s\" is "
                      "not one",
                      cache ? gft_name_text(cache->name) : "a stale handle");
        return;
    }
    char name[128];
    (void)snprintf(name, sizeof name, "slab %u, %s", slab.index, gft_name_text(cache->name));
    cache->slabs.hooks = gft_registry->add(&(gft_registration_desc){
        .provider = gft_self,
        .kind = gft_type_of(memory_slab_hook),
        .name = name,
        .functions = {[CONSTRUCT] = (gft_function)construct, [DESTRUCT] = (gft_function)destruct}});
}

const memory_kind memory_slab_kind = {
    .name = "slab",
    .path = MEMORY_PATH_KIND,
    .keeps_values = true,
    .allocate = allocate,
    .reset = reset,
    .open = open_cache,
    .close = close_cache,
    .release = release,
    .resize_in_place = memory_fits_block,
    .trim = trim,
};
