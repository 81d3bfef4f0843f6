// Render proxies: gives each drawable entity its instances, and keeps their batches in order. An
// update reads only what the ECS reports as changed or removed.
#include "proxies.h"

#include "resting.h"
#include "templates.h"

#include <graft/sort.h>

// Instances are renumbered when more than this many, and more than half of all, are free.
enum { COMPACTION_THRESHOLD = 4096 };

void proxies_clear(void) {
    renderer_proxies *proxies = &renderer->proxies;
    templates_clear();
    resting_clear();
    proxies->by_entity.allocator = proxies->bounds.allocator = proxies->free_instances.allocator =
        proxies->batch_order.allocator = proxies->shadow_order.allocator = renderer->heap;
    proxies->hidden.words.allocator = renderer->heap;
    proxies->by_entity.count = proxies->bounds.count = proxies->free_instances.count = 0;
    proxies->batch_order.count = proxies->shadow_order.count = proxies->opaque_batches = 0;
    proxies->since = proxies->posed = 0;
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        renderer->instances[i].since = 0;
    }
}

// `free_instances` always has room for every instance.
static void remove_proxy(renderer_proxies *proxies, renderer_proxy *proxy) {
    for (uint32_t i = 0; i < renderer->templates.list.items[proxy->draw_template].count; i++) {
        renderer->templates.batches.items[proxies->bounds.items[proxy->first + i].batch].count--;
        resting_remove(proxy->first + i);
        proxies->free_instances.items[proxies->free_instances.count++] = proxy->first + i;
    }
    proxies->posed -= renderer->templates.list.items[proxy->draw_template].posed;
    proxy->generation = 0;
}

// An entity's instances are consecutive, so only a model with one part can reuse a free instance.
static bool add_proxy(renderer_proxies *proxies, gft_entity entity, const gft_drawable *drawable,
                      bool animated) {
    const uint32_t number = templates_find(drawable, animated);
    if (number == NO_TEMPLATE) {
        return false;
    }
    const renderer_template *draw_template = &renderer->templates.list.items[number];
    uint32_t first = proxies->bounds.count;
    const size_t total = (size_t)first + draw_template->count;
    if (draw_template->count == 1 && proxies->free_instances.count) {
        first = gft_array_pop(&proxies->free_instances);
    } else if (!gft_array_reserve(&proxies->free_instances, total) || !resting_reserve(total) ||
               !gft_array_resize(&proxies->bounds, total)) {
        return false;
    }
    for (uint32_t i = 0; i < draw_template->count; i++) {
        const uint32_t index = renderer->templates.parts.items[draw_template->first + i].batch;
        renderer_batch *batch = &renderer->templates.batches.items[index];
        batch->sample = batch->count++ ? batch->sample : first + i;
        proxies->bounds.items[first + i].batch = index;
        resting_add(first + i);
    }
    proxies->by_entity.items[entity.index] = (renderer_proxy){entity.generation, number, first};
    proxies->posed += draw_template->posed;
    return true;
}

static bool follow_changes(renderer_proxies *proxies) {
    const gft_term terms[] = {GFT_TERM(READ, gft_drawable), GFT_TERM(MAYBE_READ, gft_animator),
                              GFT_TERM(WITH, gft_world_transform), GFT_TERM(CHANGED, gft_drawable)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {.since = proxies->since}; gft_ecs->next(query, &block);) {
        const gft_drawable *drawables = gft_column(&block, gft_drawable, 0);
        const bool animated = gft_column(&block, gft_animator, 1) != NULL;
        for (uint32_t i = 0; i < block.count; i++) {
            const gft_entity entity = block.entities[i];
            if (entity.index >= proxies->by_entity.count &&
                !gft_array_resize(&proxies->by_entity, (size_t)entity.index + 1)) {
                return false;
            }
            renderer_proxy *proxy = &proxies->by_entity.items[entity.index];
            if (proxy->generation == entity.generation &&
                template_matches(&renderer->templates.list.items[proxy->draw_template],
                                 &drawables[i], animated)) {
                continue;
            }
            if (proxy->generation) {
                remove_proxy(proxies, proxy);
            }
            if (!add_proxy(proxies, entity, &drawables[i], animated)) {
                return false;
            }
        }
    }
    proxies->since = gft_ecs->moment();
    return true;
}

// An entity that has regained the component keeps its proxy. False if the ECS cannot tell.
static bool follow_removals(renderer_proxies *proxies, const gft_type *type) {
    gft_entity_list removed;
    if (!gft_ecs->removed(type, proxies->since, &removed)) {
        return false;
    }
    for (uint32_t i = 0; i < removed.count; i++) {
        const gft_entity entity = removed.items[i];
        if (entity.index < proxies->by_entity.count &&
            proxies->by_entity.items[entity.index].generation == entity.generation &&
            !gft_ecs->read(entity, type)) {
            remove_proxy(proxies, &proxies->by_entity.items[entity.index]);
        }
    }
    return true;
}

bool proxies_hide(const gft_bits *entities) {
    renderer_proxies *proxies = &renderer->proxies;
    proxies->hidden.words.count = 0;
    bool ok = true;
    for (size_t index = gft_bits_next(entities, 0); ok && index < proxies->by_entity.count;
         index = gft_bits_next(entities, index + 1)) {
        const renderer_proxy proxy = proxies->by_entity.items[index];
        const uint32_t count =
            proxy.generation ? renderer->templates.list.items[proxy.draw_template].count : 0;
        for (uint32_t i = 0; ok && i < count; i++) {
            ok = gft_bits_add(&proxies->hidden, proxy.first + i);
        }
    }
    return ok;
}

bool proxies_update(void) {
    renderer_proxies *proxies = &renderer->proxies;
    const bool fragmented = proxies->free_instances.count > COMPACTION_THRESHOLD &&
                            proxies->free_instances.count > proxies->bounds.count / 2;
    // Both are always asked for, since the first request for a type starts its log.
    bool followed = follow_removals(proxies, gft_type_of(gft_drawable));
    followed &= follow_removals(proxies, gft_type_of(gft_world_transform));
    if (templates_are_outdated() || fragmented || !followed) {
        proxies_clear();
    }
    if (!follow_changes(proxies)) {
        proxies_clear();
        return false;
    }
    return true;
}

// Small objects are drawn before large ones, which they tend to hide, so the ground comes last.
// Within a size class, a factor of four, batches with the same program and textures are adjacent.
static uint64_t key_of(const renderer_batch *batch) {
    return (uint64_t)batch->blended << 40 | (uint64_t)batch->size_class << 32 | batch->rank;
}

static uint64_t shadow_key_of(const renderer_batch *batch) {
    return (uint64_t)batch->blended << 32 | batch->shadow_batch;
}

// `items` has room for twice the batches.
static void order_batches(renderer_proxies *proxies, gft_sort_item *items, bool for_shadows) {
    renderer_batch *batches = renderer->templates.batches.items;
    const uint32_t count = renderer->templates.batches.count;
    for (uint32_t i = 0; i < count; i++) {
        items[i] =
            (gft_sort_item){for_shadows ? shadow_key_of(&batches[i]) : key_of(&batches[i]), i};
    }
    items = gft_sort(items, items + count, count);
    uint32_t *order = for_shadows ? proxies->shadow_order.items : proxies->batch_order.items;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = items[i].value;
        *(for_shadows ? &batches[order[i]].shadow_place : &batches[order[i]].place) = i;
    }
}

bool proxies_sort(void) {
    renderer_proxies *proxies = &renderer->proxies;
    const uint32_t count = renderer->templates.batches.count;
    if (proxies->batch_order.count == count) {
        return true;
    }
    gft_sort_item *items = frame_items(gft_sort_item, 2 * (size_t)count);
    if (!items || !gft_array_reserve(&proxies->batch_order, count) ||
        !gft_array_reserve(&proxies->shadow_order, count)) {
        return false;
    }
    for (uint32_t i = proxies->batch_order.count; i < count; i++) {
        renderer_batch *batch = &renderer->templates.batches.items[i];
        const gft_vec3 half = proxies->bounds.items[batch->sample].half_size;
        batch->size_class = gft_sort_key_of(half.x + half.y + half.z) >> 24;
        proxies->opaque_batches += !batch->blended;
    }
    order_batches(proxies, items, false);
    order_batches(proxies, items, true);
    proxies->batch_order.count = proxies->shadow_order.count = count;
    renderer->counting.sorted = true;
    return true;
}
