// Pairs the entries that were renamed or moved, among those that matching.c leaves over. A wrong
// pair would give a new entity another's state, so a pair must be the only one that fits its rule.
#include "matcher.h"

// Each round finds the renamed children of the parents that the round before has paired.
enum { MAX_ROUNDS = 16 };

// What two entries must have in common, besides the types of their components.
typedef struct rule {
    bool name;
    bool parent;
    bool values;
    bool children; // their names
} rule;

// The surest first.
static const rule rules[] = {
    {.name = true, .values = true},                     // moved
    {.parent = true, .values = true, .children = true}, // renamed, beside another that is
    {.parent = true, .values = true},                   // renamed
    {.name = true},                                     // moved and edited
    {.values = true},                                   // renamed and moved
};

static version link_entries(const scene_definition *definition) {
    const version file = {
        definition, gft_new(scene->allocator, entry_links, (size_t)definition->entries.count + 1)};
    for (uint32_t number = definition->entries.count; file.links && number; number--) {
        entry_links *parent = &file.links[entry_at(file, number)->parent];
        file.links[number].content = scene_hash_content(file, number);
        file.links[number].next_sibling = parent->first_child;
        parent->first_child = number;
    }
    return file;
}

// Whether the entry's parent is in both versions. What is below an entity that has come or gone as
// a whole has not moved.
static bool has_paired_parent(version file, uint32_t number) {
    const uint32_t parent = entry_at(file, number)->parent;
    return !parent || file.links[parent].partner;
}

// `parent` is the number, in the earlier version, of the entry's parent.
static uint64_t key_of(version file, uint32_t number, uint32_t parent, rule by) {
    const scene_entry *entry = entry_at(file, number);
    uint64_t types = 0, children = 0;
    for (uint32_t i = 0; i < entry->component_count; i++) {
        types +=
            gft_hash_text(file.definition->components.items[entry->first_component + i].type->name);
    }
    for (uint32_t child = by.children ? file.links[number].first_child : 0; child;
         child = file.links[child].next_sibling) {
        children += gft_hash_mix(gft_name_key(entry_at(file, child)->name) + 1);
    }
    const uint64_t parts[] = {types, children, by.name ? gft_name_key(entry->name) : 0,
                              by.parent ? parent : 0,
                              by.values ? scene_hash_place(file, number) : 0};
    return gft_hash_bytes(parts, sizeof parts);
}

// Whether it has nothing to be known by but its name and its parent.
static bool is_blank(version file, uint32_t number) {
    const scene_entry *entry = entry_at(file, number);
    const gft_type *type = gft_type_of(gft_transform);
    return !file.links[number].first_child &&
           (!entry->component_count ||
            (entry->component_count == 1 &&
             scene_hash_place(file, number) == gft_hash_bytes(type->defaults, type->size)));
}

// Whether both have no children, or have a child of one name. False if memory ran out.
static bool have_like_children(const matcher *work, uint32_t old, uint32_t number) {
    const version before = work->before, after = work->after;
    GFT_MAP(bool) names = {.allocator = scene->allocator};
    bool alike = !before.links[old].first_child && !after.links[number].first_child;
    for (uint32_t child = before.links[old].first_child;
         child && gft_map_put(&names, gft_name_key(entry_at(before, child)->name));) {
        child = before.links[child].next_sibling;
    }
    for (uint32_t child = after.links[number].first_child; child && !alike;
         child = after.links[child].next_sibling) {
        alike = gft_map_get(&names, gft_name_key(entry_at(after, child)->name)) != NULL;
    }
    gft_map_free(&names);
    return alike;
}

static bool fits(const matcher *work, uint32_t old, uint32_t number, rule by) {
    const bool by_name = by.name && entry_at(work->after, number)->name.text;
    return (has_paired_parent(work->before, old) || has_paired_parent(work->after, number)) &&
           (by_name || by.parent || (by.values && !is_blank(work->after, number))) &&
           (!by.values || scene_have_equal_components(work, old, number)) &&
           (by_name || have_like_children(work, old, number));
}

// Counts the entries that are left over by their keys. False if memory ran out.
static bool count_leftovers(matcher *work, bool is_later, rule by) {
    const version file = is_later ? work->after : work->before;
    for (uint32_t number = 1; number <= file.definition->entries.count; number++) {
        if (file.links[number].partner || (by.parent && !has_paired_parent(file, number))) {
            continue;
        }
        const uint32_t parent = entry_at(file, number)->parent;
        bucket *alike =
            gft_map_put(&work->buckets,
                        key_of(file, number, is_later ? file.links[parent].partner : parent, by));
        if (!alike) {
            return false;
        }
        *(is_later ? &alike->last : &alike->first) = number;
        ++*(is_later ? &alike->later_count : &alike->earlier_count);
    }
    return true;
}

static bool apply_rule(matcher *work, rule by) {
    const bool counted = count_leftovers(work, false, by) && count_leftovers(work, true, by);
    // A key holds addresses of names, so no pair may depend on those that come before it in the
    // map.
    for (int pass = 0; counted && pass < 2; pass++) {
        for (uint32_t slot = 0; slot < work->buckets.capacity; slot++) {
            bucket *alike = gft_map_used(&work->buckets, slot) ? &work->buckets.items[slot] : NULL;
            if (!alike || alike->earlier_count != 1 || alike->later_count != 1) {
                continue;
            }
            if (pass == 0) {
                alike->later_count = fits(work, alike->first, alike->last, by);
            } else {
                pair(work, alike->first, alike->last);
            }
        }
    }
    gft_map_free(&work->buckets);
    return counted && scene_match_descendants(work);
}

static bool has_leftovers(const matcher *work) {
    return work->pair_count < work->before.definition->entries.count &&
           work->pair_count < work->after.definition->entries.count;
}

static bool match_leftovers(matcher *work) {
    bool matched = true;
    for (uint32_t round = 0, former_count = UINT32_MAX;
         round < MAX_ROUNDS && work->pair_count != former_count; round++) {
        former_count = work->pair_count;
        for (size_t i = 0; matched && i < GFT_COUNT(rules) && has_leftovers(work); i++) {
            matched = apply_rule(work, rules[i]);
        }
    }
    return matched;
}

bool scene_match_entries(const scene_definition *before, const scene_definition *after,
                         uint32_t *earlier) {
    if (!before->entries.count) {
        return true;
    }
    matcher work = {link_entries(before), link_entries(after),
                    .buckets.allocator = scene->allocator};
    const bool matched = work.before.links && work.after.links && scene_match_descendants(&work) &&
                         match_leftovers(&work);
    for (uint32_t i = 0; matched && i < after->entries.count; i++) {
        earlier[i] = work.after.links[i + 1].partner;
    }
    gft_delete(scene->allocator, work.before.links, (size_t)before->entries.count + 1);
    gft_delete(scene->allocator, work.after.links, (size_t)after->entries.count + 1);
    return matched;
}
