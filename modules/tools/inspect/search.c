// Searches the entities a little at a time, so that a million of them stall no frame.
#include "state.h"

#define TIME_BUDGET (INSPECT_MILLISECOND / 2)

// A small world is searched in one call, however busy the machine is.
enum { MIN_VISITS = 4096, VISITS_BETWEEN_CLOCKS = 256, CACHE_SLOTS = 64 };

// Caches whether a type's name contains the search text.
typedef struct match_cache_entry {
    const gft_type *type;
    bool matches;
} match_cache_entry;

static bool has_matching_component(gft_entity entity, const char *text, match_cache_entry *cache) {
    const gft_type *type;
    for (uint32_t i = 0; (type = gft_ecs->component(entity, i)) != NULL; i++) {
        match_cache_entry *known = &cache[type->index % CACHE_SLOTS];
        if (known->type != type) {
            *known = (match_cache_entry){type, !inspect_is_bookkeeping(type) &&
                                                   gft_path_contains(gft_type_title(type), text)};
        }
        if (known->matches) {
            return true;
        }
    }
    return false;
}

static bool matches(const gft_entity_search *search, gft_entity entity, gft_entity named,
                    match_cache_entry *cache) {
    if ((search->roots && gft_scene && !gft_is_null(gft_scene->parent(entity))) ||
        (search->component && !gft_ecs->read(entity, search->component))) {
        return false;
    }
    return !search->text || !search->text[0] || gft_same(entity, named) ||
           (gft_scene && gft_path_contains(gft_scene->name(entity), search->text)) ||
           has_matching_component(entity, search->text, cache);
}

// Where to go on when the child at the cursor has gone. If the children are in the order of their
// indices, that is the next of them. Otherwise it is the first, so that none is missed.
static gft_entity child_after_gap(gft_entity parent, uint32_t gap) {
    const gft_entity first = gft_scene->next_child(parent, (gft_entity){0});
    gft_entity found = {0};
    for (gft_entity child = first; !gft_is_null(child);) {
        const gft_entity next = gft_scene->next_child(parent, child);
        if (!gft_is_null(next) && next.index < child.index) {
            return first;
        }
        found = gft_is_null(found) && child.index > gap ? child : found;
        child = next;
    }
    return found;
}

static gft_entity next_child(const gft_entity_search *search) {
    const gft_entity last =
        search->cursor ? gft_ecs->entity_at(search->cursor - 1) : (gft_entity){0};
    const bool is_gone =
        search->cursor && (gft_is_null(last) || !gft_same(gft_scene->parent(last), search->parent));
    return is_gone ? child_after_gap(search->parent, search->cursor - 1)
                   : gft_scene->next_child(search->parent, last);
}

// The cursor is one more than the index of the last entity that was looked at. The result is null
// for a vacant index.
static gft_entity advance(gft_entity_search *search) {
    if (gft_is_null(search->parent)) {
        search->done = search->cursor >= gft_ecs->index_limit();
        return search->done ? (gft_entity){0} : gft_ecs->entity_at(search->cursor++);
    }
    const gft_entity child = gft_scene ? next_child(search) : (gft_entity){0};
    search->done = gft_is_null(child);
    search->cursor = child.index + 1;
    return child;
}

uint32_t inspect_find_entities(gft_entity_search *search, gft_entity *found, uint32_t capacity) {
    const uint64_t deadline = gft_platform->now() + TIME_BUDGET;
    match_cache_entry cache[CACHE_SLOTS] = {0};
    gft_entity named = {0};
    if (search->text && search->text[0]) {
        inspect_entity_named(search->text, &named, NULL);
    }
    uint32_t count = 0;
    search->done = search->done || !gft_ecs;
    for (uint32_t visits = 1; !search->done; visits++) {
        const uint32_t before = search->cursor;
        const gft_entity entity = advance(search);
        if (!gft_is_null(entity) && matches(search, entity, named, cache)) {
            // Looking one further than fits keeps a last page from being followed by an empty one.
            if (count == capacity) {
                search->cursor = before;
                break;
            }
            found[count++] = entity;
        }
        if (visits >= MIN_VISITS && visits % VISITS_BETWEEN_CLOCKS == 0 &&
            gft_platform->now() > deadline) {
            break;
        }
    }
    return count;
}
