// Applies a save of a scene file by comparing it with the save before, never with the world, so
// that whatever the edit did not touch keeps its running state.
#include "stage.h"

// The entries of the earlier save, by identity.
typedef GFT_MAP(const scene_entry *) entry_index;

static bool index_entries(entry_index *index, const scene_outline *outline) {
    for (uint32_t i = 0; i < outline->entries.count; i++) {
        const scene_entry **slot = gft_map_put(index, outline->entries.items[i].identity);
        if (!slot) {
            return false;
        }
        *slot = &outline->entries.items[i];
    }
    return true;
}

static void destroy_if_living(gft_entity entity) {
    if (gft_ecs->alive(entity)) {
        scene_destroy(entity);
    }
}

// What the game has destroyed stays destroyed, and so gets no new children.
static bool create_entity(scene_entry *entry, const scene_outline *after) {
    const gft_entity parent =
        entry->parent ? after->entries.items[entry->parent - 1].entity : (gft_entity){0};
    if (entry->parent && !gft_ecs->alive(parent)) {
        return true;
    }
    entry->entity = scene_create(entry->name);
    return !gft_is_null(entry->entity) && scene_set_parent(entry->entity, parent, NULL);
}

// Gives each entry its entity, old or new. On failure the new ones are gone again.
static bool assign_entities(scene_outline *after, const entry_index *earlier) {
    bool assigned = true;
    for (uint32_t i = 0; assigned && i < after->entries.count; i++) {
        scene_entry *entry = &after->entries.items[i];
        const scene_entry *const *old = gft_map_get(earlier, entry->identity);
        if (old) {
            entry->entity = (*old)->entity;
        } else {
            assigned = create_entity(entry, after);
        }
    }
    for (uint32_t i = 0; !assigned && i < after->entries.count; i++) {
        if (!gft_map_get(earlier, after->entries.items[i].identity)) {
            destroy_if_living(after->entries.items[i].entity);
        }
    }
    return assigned;
}

static void resolve_reference(const gft_type *type, gft_handle *handle, void *context) {
    const scene_outline *after = context;
    if (type->name == gft_type_of(gft_entity)->name && handle->index - 1 < after->entries.count) {
        *handle = gft_handle_of(after->entries.items[handle->index - 1].entity);
    }
}

// The entry may be NULL.
static const scene_part *find_part(const scene_outline *outline, const scene_entry *entry,
                                   const gft_type *type) {
    for (uint32_t i = 0; entry && i < entry->part_count; i++) {
        const scene_part *part = &outline->parts.items[entry->first_part + i];
        if (part->type->name == type->name) {
            return part;
        }
    }
    return NULL;
}

static bool apply_part(gft_entity entity, const scene_part *before, const scene_part *after) {
    const gft_type *type = after->type;
    if (before && gft_types->equal(type, before->value, after->value)) {
        return true;
    }
    void *value = gft_ecs->get(entity, type);
    if (!value) {
        return !gft_ecs->alive(entity) || gft_ecs->set(entity, type, after->value);
    }
    const bool patched =
        gft_types->patch(type, value, before ? before->value : type->defaults, after->value);
    gft_ecs->modified(entity, type);
    return patched;
}

static bool apply_entry(const scene_outline *before, const scene_entry *old,
                        const scene_outline *after, const scene_entry *entry) {
    bool applied = true;
    for (uint32_t i = 0; i < entry->part_count; i++) {
        const scene_part *part = &after->parts.items[entry->first_part + i];
        applied &= apply_part(entry->entity, find_part(before, old, part->type), part);
    }
    for (uint32_t i = 0; old && i < old->part_count; i++) {
        const gft_type *type = before->parts.items[old->first_part + i].type;
        if (!find_part(after, entry, type) && gft_ecs->alive(entry->entity)) {
            gft_ecs->remove(entry->entity, type);
        }
    }
    if (gft_read(entry->entity, gft_transform) && !gft_read(entry->entity, gft_world_transform)) {
        applied &= gft_add(entry->entity, gft_world_transform) != NULL;
    }
    return applied;
}

// Leaves in `earlier` the entries that the edit took out.
static bool apply_entries(const scene_outline *before, scene_outline *after, entry_index *earlier,
                          bool adopt) {
    for (uint32_t i = 0; i < after->parts.count; i++) {
        const scene_part part = after->parts.items[i];
        gft_types->each_handle(part.type, part.value, resolve_reference, after);
    }
    bool applied = true;
    for (uint32_t i = 0; i < after->entries.count; i++) {
        const scene_entry *entry = &after->entries.items[i];
        const scene_entry *const *old = gft_map_get(earlier, entry->identity);
        if (gft_ecs->alive(entry->entity) && !(old && adopt)) {
            applied &= apply_entry(before, old ? *old : NULL, after, entry);
        }
        gft_map_remove(earlier, entry->identity);
    }
    return applied;
}

bool scene_apply(scene_outline *applied, const scene_outline *file, bool adopt) {
    scene_outline other = {0};
    entry_index earlier = {.allocator = stage->allocator};
    bool done = scene_outline_migrate(applied) && scene_outline_copy(&other, file) &&
                index_entries(&earlier, applied) && assign_entities(&other, &earlier);
    if (done) {
        done = apply_entries(applied, &other, &earlier, adopt);
        for (uint32_t i = 0; i < applied->entries.count; i++) {
            if (gft_map_get(&earlier, applied->entries.items[i].identity)) {
                destroy_if_living(applied->entries.items[i].entity);
            }
        }
        const scene_outline replaced = *applied;
        *applied = other;
        other = replaced;
    }
    gft_map_free(&earlier);
    scene_outline_free(&other);
    return done;
}

void scene_withdraw(const scene_outline *applied) {
    for (uint32_t i = 0; i < applied->entries.count; i++) {
        destroy_if_living(applied->entries.items[i].entity);
    }
}
