// Applies a new version of a scene file by comparing it with the version before, never with the
// world, so that whatever the edit did not touch keeps its running state.
#include "files.h"

typedef struct difference {
    const scene_definition *before;
    scene_definition after;
    scene_origin origin;
    uint32_t *earlier; // for each entry of `after`, its number in `before`, or 0
    bool *stays;       // for each entry of `before`
} difference;

static const scene_entry *earlier_entry(const difference *edit, uint32_t index) {
    return edit->earlier[index] ? &edit->before->entries.items[edit->earlier[index] - 1] : NULL;
}

static void destroy_if_living(gft_entity entity) {
    if (gft_ecs->alive(entity)) {
        scene_destroy(entity);
    }
}

static gft_entity parent_of(const scene_definition *definition, const scene_entry *entry) {
    return entry->parent ? definition->entries.items[entry->parent - 1].entity : (gft_entity){0};
}

static bool has_lost_parent(const scene_definition *definition, const scene_entry *entry) {
    return entry->parent && !gft_ecs->alive(parent_of(definition, entry));
}

// What the game has destroyed stays destroyed, and so gets no new children.
static bool create_entity(scene_entry *entry, const scene_definition *after) {
    if (has_lost_parent(after, entry)) {
        return true;
    }
    entry->entity = scene_create(entry->name);
    return !gft_is_null(entry->entity) &&
           scene_set_parent(entry->entity, parent_of(after, entry), NULL);
}

// Whether it went with a parent that the game destroyed, and is no longer below that one.
static bool is_revived(const difference *edit, const scene_entry *old, const scene_entry *entry) {
    return !gft_ecs->alive(old->entity) && has_lost_parent(edit->before, old) &&
           !has_lost_parent(&edit->after, entry);
}

// Gives each entry its entity, old or new. On failure the new ones are gone again.
static bool assign_entities(difference *edit) {
    scene_definition *after = &edit->after;
    bool assigned = true;
    for (uint32_t i = 0; assigned && i < after->entries.count; i++) {
        const scene_entry *old = earlier_entry(edit, i);
        if (old && !is_revived(edit, old, &after->entries.items[i])) {
            after->entries.items[i].entity = old->entity;
            edit->stays[edit->earlier[i] - 1] = true;
        } else {
            edit->earlier[i] = 0;
            assigned = create_entity(&after->entries.items[i], after);
        }
    }
    for (uint32_t i = 0; !assigned && i < after->entries.count; i++) {
        if (!edit->earlier[i]) {
            destroy_if_living(after->entries.items[i].entity);
        }
    }
    return assigned;
}

bool scene_apply_value(gft_entity entity, const void *before, const scene_component *after) {
    const gft_type *type = after->type;
    if (before && gft_types->equal(type, before, after->value)) {
        return true;
    }
    void *value = gft_ecs->get(entity, type);
    if (!value) {
        return !gft_ecs->alive(entity) || gft_ecs->set(entity, type, after->value);
    }
    const bool patched =
        gft_types->patch(type, value, before ? before : type->defaults, after->value);
    gft_ecs->modified(entity, type);
    return patched;
}

// For a component that has been redeclared since a save. A field that held its default then was
// either spelt out in the file or left out, and in the second case holds the new default now. So it
// has been edited only if it differs both from what was stored and from that with the new defaults.
static bool apply_over_stored(gft_entity entity, const scene_component *before,
                              const scene_component *after) {
    enum { STORED, FOLLOWED, EDITED, BASELINE, COUNT };
    const gft_type *type = after->type;
    uint8_t *room = gft_allocate_zeroed(scene->allocator, COUNT, type->size);
    if (!room) {
        return false;
    }
    void *values[COUNT];
    size_t made = 0;
    for (bool ok = true; ok && made < COUNT; made += ok) {
        const scene_component *from = made == BASELINE ? after : before;
        values[made] = room + made * type->size;
        ok = made == FOLLOWED ? gft_types->convert(type, values[made], from->type, from->value, 1)
                              : gft_types->convert_stored(type, values[made], from->type,
                                                          from->value, 1, NULL, NULL);
    }
    // EDITED comes to differ from STORED in just the edited fields, and BASELINE from `after`.
    const bool applied = made == COUNT &&
                         gft_types->patch(type, values[EDITED], values[FOLLOWED], after->value) &&
                         gft_types->patch(type, values[BASELINE], values[EDITED], values[STORED]) &&
                         scene_apply_value(entity, values[BASELINE], after);
    gft_types->release(type, room, made);
    gft_free(scene->allocator, room, COUNT * (size_t)type->size);
    return applied;
}

// Whether the file may still have this component, unread because no module declares it.
static bool may_be_skipped(const gft_type *type) {
    const gft_type *declared =
        settings->skip_unknown_components ? gft_types->find(type->name, NULL) : type;
    return !declared || declared->name != type->name;
}

// Puts the component last among the entry's, which move to the end of the definition's for that.
static bool carry_over(scene_definition *after, scene_entry *entry,
                       const scene_component *component) {
    const uint32_t first = after->components.count;
    bool carried = true;
    for (uint32_t i = 0; carried && i < entry->component_count; i++) {
        const scene_component own = after->components.items[entry->first_component + i];
        carried = scene_definition_add_component(after, own.type, own.value);
    }
    if (!carried || !scene_definition_add_component(after, component->type, component->value)) {
        return false;
    }
    entry->first_component = first;
    entry->component_count++;
    return true;
}

static bool add_world_transform(gft_entity entity) {
    return !gft_read(entity, gft_transform) || gft_read(entity, gft_world_transform) ||
           gft_add(entity, gft_world_transform);
}

static bool apply_entry(difference *edit, const scene_entry *old, scene_entry *entry) {
    bool applied = true;
    for (uint32_t i = 0; i < entry->component_count; i++) {
        const scene_component *after = &edit->after.components.items[entry->first_component + i];
        const scene_component *before = scene_definition_component(edit->before, old, after->type);
        applied &= before && before->type != after->type
                       ? apply_over_stored(entry->entity, before, after)
                       : scene_apply_value(entry->entity, before ? before->value : NULL, after);
    }
    for (uint32_t i = 0; old && i < old->component_count; i++) {
        const scene_component *before = &edit->before->components.items[old->first_component + i];
        if (scene_definition_component(&edit->after, entry, before->type) ||
            !gft_ecs->alive(entry->entity)) {
            continue;
        }
        if (may_be_skipped(before->type)) {
            applied &= carry_over(&edit->after, entry, before);
        } else {
            gft_ecs->remove(entry->entity, scene_current_type(before->type));
        }
    }
    return add_world_transform(entry->entity) && applied;
}

// Gives an entity the name and the parent that the edit has given it. False if memory ran out.
static bool apply_place(const difference *edit, const scene_entry *old, const scene_entry *entry) {
    const uint32_t node = scene_node_of(entry->entity);
    if (node != SCENE_TOP && old->name.text != entry->name.text &&
        !scene_node_rename(node, entry->name)) {
        return false;
    }
    const gft_entity parent = parent_of(&edit->after, entry);
    if (!old->parent == !entry->parent && gft_same(parent_of(edit->before, old), parent)) {
        return true;
    }
    gft_error error;
    if (has_lost_parent(&edit->after, entry)) {
        scene_destroy(entry->entity);
    } else if (!scene_set_parent(entry->entity, parent, &error)) {
        gft_log_error("\"%s\" is not moved as its file says: %s", gft_name_text(entry->name),
                      error.message);
    }
    return true;
}

static bool apply_entries(difference *edit) {
    scene_definition_resolve(&edit->after);
    bool applied = true;
    for (uint32_t i = 0; edit->origin != SCENE_FROM_BINDINGS && i < edit->after.entries.count;
         i++) {
        const scene_entry *entry = &edit->after.entries.items[i], *old = earlier_entry(edit, i);
        applied &= !old || !gft_ecs->alive(entry->entity) || apply_place(edit, old, entry);
    }
    for (uint32_t i = 0; i < edit->after.entries.count; i++) {
        scene_entry *entry = &edit->after.entries.items[i];
        const scene_entry *old = earlier_entry(edit, i);
        if (gft_ecs->alive(entry->entity) && !(old && edit->origin == SCENE_FROM_BINDINGS)) {
            applied &= apply_entry(edit, old, entry);
        }
    }
    for (uint32_t i = 0; i < edit->before->entries.count; i++) {
        if (!edit->stays[i]) {
            destroy_if_living(edit->before->entries.items[i].entity);
        }
    }
    return applied;
}

bool scene_apply(scene_definition *applied, const scene_definition *file, scene_origin *origin) {
    const size_t old_count = (size_t)applied->entries.count + 1,
                 count = (size_t)file->entries.count + 1;
    difference edit = {.before = applied,
                       .origin = *origin,
                       .earlier = gft_new(scene->allocator, uint32_t, count),
                       .stays = gft_new(scene->allocator, bool, old_count)};
    bool done = edit.earlier && edit.stays &&
                (*origin != SCENE_FROM_FILE || scene_definition_migrate(applied)) &&
                scene_definition_copy(&edit.after, file, scene->allocator, true) &&
                (*origin == SCENE_FROM_BINDINGS ? scene_match_identities : scene_match_entries)(
                    applied, &edit.after, edit.earlier) &&
                assign_entities(&edit);
    if (done) {
        done = apply_entries(&edit);
        const scene_definition replaced = *applied;
        *applied = edit.after;
        edit.after = replaced;
        *origin = SCENE_FROM_FILE;
    }
    gft_delete(scene->allocator, edit.earlier, count);
    gft_delete(scene->allocator, edit.stays, old_count);
    scene_definition_free(&edit.after);
    return done;
}

bool scene_reapply(scene_definition *applied, const scene_definition *file) {
    scene_definition stated = {0};
    bool done = scene_definition_copy(&stated, file, scene->allocator, true);
    for (uint32_t i = 0; done && i < stated.entries.count; i++) {
        scene_entry *entry = &stated.entries.items[i];
        entry->entity = applied->entries.items[i].entity;
        if (!gft_ecs->alive(entry->entity)) {
            done = create_entity(entry, &stated);
            applied->entries.items[i].entity = entry->entity;
        } else if (!gft_same(scene_parent(entry->entity), parent_of(&stated, entry))) {
            done = scene_set_parent(entry->entity, parent_of(&stated, entry), NULL);
        }
    }
    if (done) {
        scene_definition_resolve(&stated);
    }
    for (uint32_t i = 0; done && i < stated.entries.count; i++) {
        const scene_entry *entry = &stated.entries.items[i];
        for (uint32_t c = 0; done && c < entry->component_count; c++) {
            const scene_component *component = &stated.components.items[entry->first_component + c];
            done = scene_apply_value(entry->entity, gft_ecs->read(entry->entity, component->type),
                                     component);
        }
        done = done && add_world_transform(entry->entity);
    }
    if (done) {
        const scene_definition replaced = *applied;
        *applied = stated;
        stated = replaced;
    }
    scene_definition_free(&stated);
    return done;
}

void scene_destroy_entries(const scene_definition *applied) {
    for (uint32_t i = 0; i < applied->entries.count; i++) {
        destroy_if_living(applied->entries.items[i].entity);
    }
}
