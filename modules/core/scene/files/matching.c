// Pairs the entries of two versions of a scene file that have the same parent and name. Among
// siblings that share a name, or have none, one whose components have not changed is known by them,
// so that adding or removing another does not shift it; order decides among the rest.
#include "matcher.h"

uint64_t scene_hash_place(version file, uint32_t number) {
    const gft_type *type = gft_type_of(gft_transform);
    const scene_component *component =
        scene_definition_component(file.definition, entry_at(file, number), type);
    return component && component->type->layout == type->layout
               ? gft_hash_bytes(component->value, type->size)
               : 0;
}

// References and containers are left out, so equal hashes are only a hint.
static uint64_t hash_value(const gft_type *type, const char *value) {
    if (type->kind != GFT_KIND_STRUCT) {
        return type->name == gft_type_of(gft_entity)->name ? 0 : gft_hash_bytes(value, type->size);
    }
    uint64_t hash = gft_name_key((gft_name){type->name});
    for (const gft_field *field = type->fields; field < type->fields + type->count; field++) {
        if (field->form == GFT_FORM_PLAIN) {
            hash = gft_hash_add(hash, hash_value(field->type, value + field->offset));
        } else if (field->form == GFT_FORM_TEXT) {
            hash = gft_hash_add(hash, gft_hash_text(value + field->offset));
        }
    }
    return hash;
}

uint64_t scene_hash_content(version file, uint32_t number) {
    const scene_entry *entry = entry_at(file, number);
    uint64_t hash = gft_name_key(entry->name);
    for (uint32_t i = 0; i < entry->component_count; i++) {
        const scene_component *component =
            &file.definition->components.items[entry->first_component + i];
        hash += gft_hash_mix(hash_value(component->type, component->value));
    }
    for (uint32_t child = file.links[number].first_child; child;
         child = file.links[child].next_sibling) {
        hash = gft_hash_add(hash, file.links[child].content);
    }
    return hash;
}

// Those that are just alike are paired in their order, if there are as many of them as before.
static bool match_alike(matcher *work, uint32_t first_old, uint32_t first_new) {
    for (uint32_t old = first_old; old; old = work->before.links[old].next_sibling) {
        bucket *alike = gft_map_put(&work->buckets, work->before.links[old].content);
        if (!alike) {
            return false;
        }
        if (!work->before.links[old].partner) {
            *(alike->earlier_count++ ? &work->before.links[alike->last].next_alike
                                     : &alike->first) = old;
            alike->last = old;
        }
    }
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t number = first_new; number; number = work->after.links[number].next_sibling) {
            bucket *alike = gft_map_get(&work->buckets, work->after.links[number].content);
            if (!alike || work->after.links[number].partner) {
                continue;
            }
            alike->later_count += pass == 0;
            if (pass == 1 && alike->earlier_count == alike->later_count) {
                if (scene_have_equal_components(work, alike->first, number)) {
                    pair(work, alike->first, number);
                }
                alike->first = work->before.links[alike->first].next_alike;
            }
        }
    }
    return true;
}

// NULL if memory ran out.
static bucket *bucket_of(matcher *work, version file, uint32_t number, bool by_transform) {
    return gft_map_put(&work->buckets,
                       gft_hash_add(gft_name_key(entry_at(file, number)->name),
                                    by_transform ? scene_hash_place(file, number) : 0));
}

static void find_reference(const gft_type *type, gft_handle *handle, void *found) {
    *(bool *)found |= type->name == gft_type_of(gft_entity)->name && !gft_is_null(*handle);
}

// A reference is an entity in one version and a number in the other, so a component with one is
// taken to be equal, as is one that has been redeclared.
static bool is_equal_component(const scene_component *before, const scene_component *after) {
    bool has_reference = false;
    if (before->type != after->type || gft_types->equal(after->type, before->value, after->value)) {
        return true;
    }
    gft_types->each_handle(after->type, after->value, find_reference, &has_reference);
    return has_reference;
}

bool scene_have_equal_components(const matcher *work, uint32_t old, uint32_t number) {
    const scene_entry *before = entry_at(work->before, old), *after = entry_at(work->after, number);
    bool equal = before->component_count == after->component_count;
    for (uint32_t i = 0; equal && i < after->component_count; i++) {
        const scene_component *component =
            &work->after.definition->components.items[after->first_component + i];
        const scene_component *other =
            scene_definition_component(work->before.definition, before, component->type);
        equal = other && is_equal_component(other, component);
    }
    return equal;
}

// Pairs those that have changed only below them. `first_old` and `first_new` are the first children
// of one parent in the two versions.
static bool match_unchanged(matcher *work, uint32_t first_old, uint32_t first_new) {
    for (uint32_t old = first_old; old; old = work->before.links[old].next_sibling) {
        bucket *alike = bucket_of(work, work->before, old, true);
        if (!alike) {
            return false;
        }
        *alike = (bucket){.first = old, .earlier_count = alike->earlier_count + 1};
    }
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t number = first_new; number; number = work->after.links[number].next_sibling) {
            bucket *alike = bucket_of(work, work->after, number, true);
            if (!alike) {
                return false;
            }
            alike->later_count += pass == 0;
            if (pass == 1 && alike->earlier_count == 1 && alike->later_count == 1 &&
                !work->before.links[alike->first].partner && !work->after.links[number].partner &&
                scene_have_equal_components(work, alike->first, number)) {
                pair(work, alike->first, number);
            }
        }
    }
    return true;
}

static bool match_in_order(matcher *work, uint32_t first_old, uint32_t first_new) {
    for (uint32_t old = first_old; old; old = work->before.links[old].next_sibling) {
        bucket *same_name = bucket_of(work, work->before, old, false);
        if (!same_name) {
            return false;
        }
        if (!work->before.links[old].partner) {
            *(same_name->first ? &work->before.links[same_name->last].next_same_name
                               : &same_name->first) = old;
            same_name->last = old;
        }
    }
    for (uint32_t number = first_new; number; number = work->after.links[number].next_sibling) {
        bucket *same_name = bucket_of(work, work->after, number, false);
        if (!same_name) {
            return false;
        }
        if (!work->after.links[number].partner && same_name->first) {
            pair(work, same_name->first, number);
            same_name->first = work->before.links[same_name->first].next_same_name;
        }
    }
    return true;
}

static bool match_children(matcher *work, uint32_t old_parent, uint32_t parent) {
    const uint32_t first_old = work->before.links[old_parent].first_child,
                   first_new = work->after.links[parent].first_child;
    if (!first_old || !first_new) {
        return true;
    }
    bool matched = match_alike(work, first_old, first_new);
    gft_map_free(&work->buckets);
    matched = matched && match_unchanged(work, first_old, first_new);
    gft_map_free(&work->buckets);
    matched = matched && match_in_order(work, first_old, first_new);
    gft_map_free(&work->buckets);
    return matched;
}

bool scene_match_descendants(matcher *work) {
    bool matched = true;
    for (uint32_t number = 0; matched && number <= work->after.definition->entries.count;
         number++) {
        entry_links *links = &work->after.links[number];
        if ((links->partner || !number) && !links->has_been_swept) {
            links->has_been_swept = true;
            matched = match_children(work, links->partner, number);
        }
    }
    return matched;
}

bool scene_match_identities(const scene_definition *before, const scene_definition *after,
                            uint32_t *earlier) {
    GFT_MAP(uint32_t) numbers = {.allocator = scene->allocator};
    bool matched = true;
    for (uint32_t i = 0; matched && i < before->entries.count; i++) {
        uint32_t *number = gft_map_put(&numbers, before->entries.items[i].identity);
        matched = number != NULL;
        if (number) {
            *number = i + 1;
        }
    }
    for (uint32_t i = 0; matched && i < after->entries.count; i++) {
        const uint32_t *number = gft_map_get(&numbers, after->entries.items[i].identity);
        earlier[i] = number ? *number : 0;
    }
    gft_map_free(&numbers);
    return matched;
}
