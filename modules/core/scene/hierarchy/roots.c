// The roots of the hierarchy, in their order and by their names. A game's bullets and sparks come
// and go here in numbers, so adding one is an append, and one that is destroyed is not even
// noticed.
#include "hierarchy.h"

#include <stdatomic.h>

enum { FIRST_CAPACITY = 64 };

static void note_edit(void) {
    atomic_store_explicit(&scene->hierarchy.roots.is_edited, true, memory_order_relaxed);
}

// The root at that place is new, and the last of its name.
static void chain(uint32_t place) {
    scene_roots *roots = &scene->hierarchy.roots;
    const gft_name name = roots->list.items[place].name;
    scene_root_chain *same = name.text ? gft_map_put(&roots->by_name, gft_name_key(name)) : NULL;
    if (!same) {
        if (name.text) {
            gft_log_error("out of memory: \"%s\" cannot be found by its name", name.text);
        }
        return;
    }
    if (atomic_load_explicit(&same->first, memory_order_relaxed)) {
        roots->list.items[same->last - 1].next_same_name = place + 1;
    } else {
        atomic_store_explicit(&same->first, place + 1, memory_order_relaxed);
    }
    same->last = place + 1;
}

// Leaves room for twice as many as stay, so that the work is in proportion to the roots added.
bool scene_roots_make_room(void) {
    scene_roots *roots = &scene->hierarchy.roots;
    uint32_t kept = 0;
    for (uint32_t place = 0; place < roots->list.count; place++) {
        roots->list.items[kept] = roots->list.items[place];
        kept += scene_exists(roots->list.items[kept].entity);
    }
    if (kept < roots->list.count) {
        note_edit();
        gft_map_free(&roots->by_name);
        roots->list.count = kept;
        for (uint32_t place = 0; place < kept; place++) {
            roots->list.items[place].next_same_name = 0;
            chain(place);
        }
    }
    const size_t needed = (size_t)kept + roots->promised + 1;
    return gft_array_reserve(&roots->list, 2 * needed + kept + FIRST_CAPACITY) ||
           gft_array_reserve(&roots->list, needed);
}

uint64_t scene_root_add(gft_entity entity, gft_name name) {
    scene_roots *roots = &scene->hierarchy.roots;
    roots->list.items[roots->list.count] = (scene_root){entity, name, ++roots->last_serial, 0};
    chain(roots->list.count++);
    note_edit();
    return roots->last_serial;
}

// The first place whose serial is not below that one. Roots are mostly visited in their order.
static uint32_t place_of(uint64_t serial) {
    scene_roots *roots = &scene->hierarchy.roots;
    uint32_t low = roots->last_place;
    if (low >= roots->list.count || roots->list.items[low].serial != serial) {
        low = 0;
        for (uint32_t high = roots->list.count; low < high;) {
            const uint32_t middle = low + (high - low) / 2;
            low = roots->list.items[middle].serial < serial ? middle + 1 : low;
            high = roots->list.items[middle].serial < serial ? high : middle;
        }
    }
    return low;
}

void scene_root_remove(uint64_t serial) {
    scene_roots *roots = &scene->hierarchy.roots;
    const uint32_t place = place_of(serial);
    if (place < roots->list.count && roots->list.items[place].serial == serial) {
        roots->list.items[place].entity = (gft_entity){0};
        note_edit();
    }
}

uint32_t scene_root_after(uint64_t serial) {
    scene_roots *roots = &scene->hierarchy.roots;
    for (uint32_t place = place_of(serial); place < roots->list.count; place++) {
        const scene_root *root = &roots->list.items[place];
        if (root->serial > serial && scene_exists(root->entity)) {
            roots->last_place = place;
            return root->entity.index + 1;
        }
    }
    return SCENE_TOP;
}

uint32_t scene_root_named(gft_name name) {
    const scene_roots *roots = &scene->hierarchy.roots;
    scene_root_chain *same = gft_map_get(&roots->by_name, gft_name_key(name));
    const uint32_t first = same ? atomic_load_explicit(&same->first, memory_order_relaxed) : 0;
    uint32_t found = first;
    while (found && !scene_exists(roots->list.items[found - 1].entity)) {
        found = roots->list.items[found - 1].next_same_name;
    }
    if (found != first) {
        note_edit();
        atomic_store_explicit(&same->first, found, memory_order_relaxed);
    }
    return found ? roots->list.items[found - 1].entity.index + 1 : SCENE_TOP;
}

void scene_roots_clear(void) {
    note_edit();
    scene->hierarchy.roots.list.count = 0;
    gft_map_free(&scene->hierarchy.roots.by_name);
}
