// Keeps the instances that are at rest in a spatial tree. It only narrows down what a view tests,
// so the picture does not depend on which instances rest.
#include "resting.h"

#include <graft/bits.h>

// Entering and leaving the tree costs as much as being tested for dozens of frames, so an instance
// that has moved waits that long. One that has not moved since it came is probably scenery.
enum { FRAMES_AFTER_MOVING = 64, FRAMES_AFTER_COMING = 8, FRAMES_BETWEEN_UPDATES = 8 };
// Testing every instance is quicker than the tree if they are few, or if a view sees one in so
// many.
enum { MIN_INSTANCES = 1024, INSTANCES_PER_HIT = 8 };

static uint64_t bit_of(uint32_t instance) {
    return (uint64_t)1 << instance % 64;
}

static uint64_t read_word(const renderer_bit_word *word) {
    return atomic_load_explicit(word, memory_order_relaxed);
}

static void clear_awake(uint32_t instance) {
    renderer_bit_word *word = &renderer->resting.awake.items[instance / 64];
    atomic_store_explicit(word, read_word(word) & ~bit_of(instance), memory_order_relaxed);
}

bool resting_reserve(size_t count) {
    renderer_resting *resting = &renderer->resting;
    const size_t words = count / 64 + 1;
    return gft_array_resize(&resting->used, words) && gft_array_resize(&resting->awake, words) &&
           gft_array_resize(&resting->sleepers, count);
}

void resting_add(uint32_t instance) {
    renderer_resting *resting = &renderer->resting;
    resting->used.items[instance / 64] |= bit_of(instance);
    resting->sleepers.items[instance] = (renderer_sleeper){.came_in = (uint32_t)renderer->frame};
    resting_wake(resting, instance, (uint32_t)renderer->frame);
}

static void leave_tree(renderer_sleeper *sleeper) {
    if (!gft_is_null(sleeper->proxy) && gft_spatial) {
        gft_spatial->remove(renderer->resting.space, sleeper->proxy);
    }
    sleeper->proxy = (gft_proxy){0};
}

void resting_remove(uint32_t instance) {
    renderer->resting.used.items[instance / 64] &= ~bit_of(instance);
    clear_awake(instance);
    leave_tree(&renderer->resting.sleepers.items[instance]);
}

void resting_clear(void) {
    renderer_resting *resting = &renderer->resting;
    if (gft_spatial) {
        gft_spatial->destroy(resting->space);
    }
    resting->space = (gft_space){0};
    resting->sleepers.allocator = resting->used.allocator = resting->awake.allocator =
        renderer->heap;
    resting->sleepers.count = resting->used.count = resting->awake.count = 0;
}

// A little larger than the bounds, since the tree's test rounds differently from a view's.
static gft_space_item item_of(uint32_t instance) {
    const renderer_bounds *bounds = &renderer->proxies.bounds.items[instance];
    const gft_vec3 center = bounds->center, size = bounds->half_size;
    const float margin = 1e-5f * (gft_abs(center.x) + gft_abs(center.y) + gft_abs(center.z) +
                                  size.x + size.y + size.z);
    const gft_vec3 half = gft_vec3_add(size, (gft_vec3){margin, margin, margin});
    return (gft_space_item){{gft_vec3_sub(center, half), gft_vec3_add(center, half)}, 1, instance};
}

typedef GFT_ARRAY(gft_space_item) item_list;

// Takes out of the tree those that have woken, and lists those that may rest. If memory runs out,
// here or in adding them, they stay awake.
static void find_still(renderer_resting *resting, item_list *still) {
    for (uint32_t word = 0; word < resting->awake.count; word++) {
        for (uint64_t bits = read_word(&resting->awake.items[word]); bits; bits &= bits - 1) {
            const uint32_t instance = word * 64 + gft_lowest_bit(bits);
            renderer_sleeper *sleeper = &resting->sleepers.items[instance];
            const uint32_t wait =
                sleeper->moved_in == sleeper->came_in ? FRAMES_AFTER_COMING : FRAMES_AFTER_MOVING;
            leave_tree(sleeper);
            if ((uint32_t)renderer->frame - sleeper->moved_in >= wait &&
                !gft_array_push(still, item_of(instance))) {
                return;
            }
        }
    }
}

static void put_to_rest(renderer_resting *resting, const item_list *still) {
    if (gft_is_null(resting->space)) {
        resting->space = gft_spatial->create();
    }
    gft_proxy *proxies = frame_items(gft_proxy, still->count);
    if (!proxies || !gft_spatial->add(resting->space, still->items, still->count, proxies)) {
        return;
    }
    for (uint32_t i = 0; i < still->count; i++) {
        const uint32_t instance = (uint32_t)still->items[i].tag;
        resting->sleepers.items[instance].proxy = proxies[i];
        clear_awake(instance);
    }
}

void resting_update(void) {
    renderer_resting *resting = &renderer->resting;
    if (!gft_spatial || resting->sleepers.count < MIN_INSTANCES ||
        renderer->frame - resting->updated_in < FRAMES_BETWEEN_UPDATES) {
        return;
    }
    resting->updated_in = renderer->frame;
    item_list still = {.allocator = gft_memory->heap()};
    find_still(resting, &still);
    if (still.count) {
        put_to_rest(resting, &still);
    }
    gft_array_free(&still);
}

typedef struct tree_search {
    uint64_t *found; // a bit for each instance
    uint32_t hits_left;
} tree_search;

static bool note_hit(uint64_t instance, void *context) {
    tree_search *search = context;
    search->found[instance / 64] |= bit_of((uint32_t)instance);
    return --search->hits_left > 0;
}

// A bit for each candidate.
static const uint64_t *find_candidates(const gft_vec4 *planes, uint32_t plane_count) {
    const renderer_resting *resting = &renderer->resting;
    if (!gft_spatial || gft_is_null(resting->space)) {
        return resting->used.items;
    }
    tree_search search = {frame_items(uint64_t, resting->awake.count),
                          resting->sleepers.count / INSTANCES_PER_HIT};
    if (!search.found) {
        return resting->used.items;
    }
    for (uint32_t i = 0; i < resting->awake.count; i++) {
        search.found[i] = read_word(&resting->awake.items[i]);
    }
    gft_spatial->in_frustum(resting->space, planes, plane_count, GFT_ALL_LAYERS, note_hit, &search);
    return search.hits_left ? search.found : resting->used.items;
}

uint32_t resting_candidates(const gft_vec4 *planes, uint32_t plane_count, uint32_t **instances) {
    const uint64_t *words = find_candidates(planes, plane_count);
    uint32_t *out = *instances = frame_items(uint32_t, renderer->resting.sleepers.count);
    uint32_t count = 0;
    // The tree keeps an instance that went while the spatial module was suspended.
    const uint64_t *used = renderer->resting.used.items;
    const gft_bits *hidden = &renderer->proxies.hidden;
    for (uint32_t word = 0, end = out ? renderer->resting.used.count : 0; word < end; word++) {
        const uint64_t shown = word < hidden->words.count ? ~hidden->words.items[word] : UINT64_MAX;
        for (uint64_t bits = words[word] & used[word] & shown; bits; bits &= bits - 1) {
            out[count++] = word * 64 + gft_lowest_bit(bits);
        }
    }
    return count;
}
