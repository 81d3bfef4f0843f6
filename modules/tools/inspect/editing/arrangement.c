// The steps that the commands share which add, move and remove a scene file's entities.
#include "scene_edit.h"

#include <math.h>
#include <stdlib.h>

bool scene_find_number(scene_edit *edit, gft_entity entity, uint32_t *number) {
    place at;
    if (!place_of(entity, &at) ||
        !gft_same(gft_scene_files->entity(&edit->at.origin, at.number), entity)) {
        return gft_fail(edit->error, "%s is not in %s, as the others are",
                        gft_entity_title(entity).text, file_title(edit->path));
    }
    *number = at.number;
    return !at.origin.is_instance ||
           gft_fail(edit->error, "the game made %s, and so it is in no level",
                    gft_entity_title(entity).text);
}

bool scene_find_tops(scene_edit *edit, const inspect_entity_list *entities, number_list *tops) {
    const outline *entries = &edit->before;
    GFT_ARRAY(bool) is_taken = {0}; // by number: it is one of them, or below one
    if (!gft_array_resize(&is_taken, (size_t)entries->entries.count + 1)) {
        return edit_out_of_memory(edit->error);
    }
    bool found = true;
    for (uint32_t i = 0, number = 0; found && i < entities->count; i++) {
        found = scene_find_number(edit, entities->items[i], &number);
        is_taken.items[number] = found;
    }
    for (uint32_t number = 1; found && number <= entries->entries.count; number++) {
        const outline_entry *entry = outline_at(entries, number);
        const bool is_top = is_taken.items[number] && !is_taken.items[entry->parent];
        gft_scene_entry stated;
        is_taken.items[number] |= is_taken.items[entry->parent];
        if (is_top && entry->id.inner && gft_scene_files->entry(edit->at.file, number, &stated)) {
            found = gft_fail(
                edit->error, "\"%s\" is a part of %s, and can be changed so only there",
                gft_name_text(entry->name), gft_resource->info(gft_handle_of(stated.prefab)).path);
        } else if (is_top) {
            found = gft_array_push(tops, number) || edit_out_of_memory(edit->error);
        }
    }
    gft_array_free(&is_taken);
    return found;
}

// The object that has this one among its "children", or NULL.
static gft_json_value nest_of(const scene_edit *edit, gft_json_value object) {
    const uint32_t number = outline_number(&edit->before, (entry_id){object, 0});
    const uint32_t parent = number ? outline_at(&edit->before, number)->parent : 0;
    return parent && !gft_json->member(object, "parent")
               ? outline_at(&edit->before, parent)->id.object
               : NULL;
}

static void remove_empty_children(scene_edit *edit, gft_json_value nest) {
    const gft_json_value children = gft_json->member(nest, "children");
    if (children && !gft_json->count(children)) {
        gft_json_edit->remove(edit->draft, children);
    }
}

gft_json_slot scene_child_slot(scene_edit *edit, gft_json_value object) {
    gft_json_value children = object ? gft_json->member(object, "children") : edit->top;
    if (!children) {
        children =
            gft_json_edit->insert(edit->draft, (gft_json_slot){object, NULL, "children"}, "[]");
    }
    return (gft_json_slot){.list = children};
}

// An entity within a prefab has no "children" of its own here, so a child names it as its "parent".
// One that names its parent goes on doing so.
void scene_move_object(scene_edit *edit, gft_json_value object, uint32_t parent, uint32_t before) {
    const gft_json_value nest = nest_of(edit, object), key = gft_json->member(object, "parent");
    const entry_id above = parent ? outline_at(&edit->before, parent)->id : (entry_id){0};
    const gft_json_value next = before ? outline_at(&edit->before, before)->id.object : NULL;
    const bool is_flat =
        parent && (next ? gft_json->member(next, "parent") != NULL : key || above.inner);
    if (is_flat) {
        gft_path path;
        outline_spell(&edit->before, parent, &path);
        const gft_json_value name = gft_json->member(object, "name");
        scene_put_text(edit->draft,
                       (gft_json_slot){
                           object, name ? gft_json->next(name) : gft_json->first(object), "parent"},
                       path.text);
    } else {
        gft_json_edit->remove(edit->draft, key);
    }
    if (next || !(key && (is_flat || !parent))) {
        gft_json_slot slot = scene_child_slot(edit, is_flat ? NULL : above.object);
        slot.before = next;
        gft_json_edit->move(edit->draft, slot, object);
    }
    remove_empty_children(edit, nest);
}

gft_transform scene_stated_transform(const scene_edit *edit, uint32_t number) {
    inspect_value value = {0};
    place at = edit->at;
    at.number = number;
    const gft_transform transform =
        place_read(&at, gft_type_of(gft_transform), &value, NULL) && value.data
            ? *(const gft_transform *)value.data
            : gft_defaults(gft_transform);
    value_free(&value);
    return transform;
}

gft_affine scene_stated_matrix(const scene_edit *edit, uint32_t number) {
    gft_affine matrix = gft_affine_identity();
    for (; number; number = outline_at(&edit->before, number)->parent) {
        const gft_transform transform = scene_stated_transform(edit, number);
        const gft_affine above = gft_transform_matrix(&transform);
        matrix = gft_affine_mul(&above, &matrix);
    }
    return matrix;
}

// The shortest decimal that is within the rounding of a product of matrices of this size.
static float tidy(float value, float former, float size) {
    const double slack = 2e-6 * (double)size;
    if (fabs((double)value - (double)former) <= slack) {
        return former;
    }
    double scale = 1;
    while (scale < 1e9 && fabs(round((double)value * scale) / scale - (double)value) > slack) {
        scale *= 10;
    }
    return (float)(round((double)value * scale) / scale) + 0.0f;
}

static gft_vec3 tidy_vector(gft_vec3 v, gft_vec3 former, float size) {
    size = gft_max(size, gft_vec3_length(v));
    return gft_vec3_make(tidy(v.x, former.x, size), tidy(v.y, former.y, size),
                         tidy(v.z, former.z, size));
}

bool scene_keep_pose(scene_edit *edit, uint32_t number, const gft_affine *parent) {
    const gft_affine world = scene_stated_matrix(edit, number);
    gft_affine local;
    component_change change = {0};
    place at = edit->at;
    at.number = number;
    const gft_type *type = gft_type_of(gft_transform);
    bool kept = place_read_inherited(&at, type, &change.inherited, edit->error) &&
                place_read(&at, type, &change.before, edit->error) &&
                place_read(&at, type, &change.after, edit->error);
    if (kept && change.after.data && gft_affine_invert(&local, parent)) {
        gft_transform *after = change.after.data, pose;
        local = gft_affine_mul(&local, &world);
        gft_affine_split(&local, &pose.position, &pose.rotation, &pose.scale);
        after->position = tidy_vector(pose.position, after->position,
                                      gft_vec3_length(gft_affine_position(&world)));
        after->scale = tidy_vector(pose.scale, after->scale, 0);
        const gft_quat turn = gft_quat_mul(pose.rotation, gft_quat_inverse(after->rotation));
        after->rotation = gft_abs(turn.x) + gft_abs(turn.y) + gft_abs(turn.z) < 2e-6f
                              ? after->rotation
                              : pose.rotation;
        kept = scene_splice(edit, outline_at(&edit->before, number)->id, &change);
    }
    scene_free_change(&change);
    return kept;
}

// "crate" is followed by "crate2", and "crate7" by "crate8".
gft_name scene_unused_name(const scene_edit *edit, uint32_t parent, const char *wanted,
                           name_set *taken) {
    size_t stem = strlen(wanted);
    while (stem && strlen(wanted) - stem < 6 && wanted[stem - 1] >= '0' &&
           wanted[stem - 1] <= '9') {
        stem--;
    }
    char name[GFT_UI_MAX_TEXT];
    (void)snprintf(name, sizeof name, "%s", wanted);
    for (unsigned long count = wanted[stem] ? strtoul(wanted + stem, NULL, 10) + 1 : 2;; count++) {
        const gft_name tried = gft_names->intern(name);
        const uint64_t key = outline_group_key(parent, tried);
        if (!tried.text || (!gft_map_get(&edit->before.groups, key) && !gft_map_get(taken, key))) {
            return gft_map_put(taken, key) ? tried : (gft_name){0};
        }
        (void)snprintf(name, sizeof name, "%.*s%0*lu", (int)(stem < 1000 ? stem : 1000), wanted,
                       (int)strlen(wanted + stem), count);
    }
}

static bool mark_subtrees(scene_edit *edit, const number_list *tops, number_list *top_of) {
    if (!gft_array_resize(top_of, (size_t)edit->before.entries.count + 1)) {
        return edit_out_of_memory(edit->error);
    }
    for (uint32_t i = 0; i < tops->count; i++) {
        top_of->items[tops->items[i]] = tops->items[i];
    }
    for (uint32_t number = 1; number <= edit->before.entries.count; number++) {
        const uint32_t above = top_of->items[outline_at(&edit->before, number)->parent];
        top_of->items[number] = above ? above : top_of->items[number];
    }
    return true;
}

static bool has_namesake(const scene_edit *edit, const number_list *numbers) {
    bool has = false;
    for (uint32_t i = 0; !has && i < numbers->count; i++) {
        gft_path path;
        has = !outline_path(&edit->before, 0, numbers->items[i], &path);
    }
    return has;
}

static bool open_tops(selection *chosen, const inspect_entity_list *list, gft_error *error) {
    place at;
    return stage_locate(list->items[0], &at, error) && scene_edit_open(&chosen->edit, &at, error) &&
           scene_find_tops(&chosen->edit, list, &chosen->tops);
}

// The world tells siblings of one name apart by what their file says, so that is given their live
// edits first.
bool scene_open_selection(selection *chosen, gft_json_value entities, gft_error *error) {
    *chosen = (selection){0};
    inspect_entity_list list = {0};
    bool opened = inspect_entities_named(entities, &list, error) && open_tops(chosen, &list, error);
    if (opened && edits->live_edits.count && has_namesake(&chosen->edit, &chosen->tops)) {
        staging of_file = {.file = chosen->edit.at.file};
        scene_close_selection(chosen);
        *chosen = (selection){0};
        opened = stage_live_edits(&of_file, error) && open_tops(chosen, &list, error);
    }
    opened = opened && mark_subtrees(&chosen->edit, &chosen->tops, &chosen->top_of);
    gft_array_free(&list);
    return opened;
}

void scene_close_selection(selection *chosen) {
    scene_edit_close(&chosen->edit);
    gft_array_free(&chosen->tops);
    gft_array_free(&chosen->top_of);
}

bool scene_stands_apart(const selection *chosen, uint32_t number) {
    const entry_id id = outline_at(&chosen->edit.before, number)->id;
    const uint32_t top = chosen->top_of.items[number];
    return top && !id.inner && (top == number || gft_json->member(id.object, "parent"));
}

void scene_remove_object(scene_edit *edit, gft_json_value object) {
    const gft_json_value nest = nest_of(edit, object);
    gft_json_edit->remove(edit->draft, object);
    remove_empty_children(edit, nest);
}

bool scene_note_copy(scene_edit *edit, gft_json_value original, gft_json_value copy) {
    const uint32_t number = outline_number(&edit->before, (entry_id){original, 0});
    const object_facts *known = gft_map_get(&edit->facts, key_of_object(original));
    const object_facts copied = {known ? known->prefab : (gft_scene_file){0}, true};
    object_facts *facts = copy ? gft_map_put(&edit->facts, key_of_object(copy)) : NULL;
    if (!facts) {
        return edit_out_of_memory(edit->error);
    }
    *facts = copied;
    for (uint32_t at = number;
         at <= edit->ids.count && outline_at(&edit->before, at)->id.object == original; at++) {
        edit->copies.items[at - 1] = (entry_id){copy, at - number};
    }
    bool noted = true;
    gft_json_value child = gft_json->first(gft_json->member(copy, "children"));
    for (original = gft_json->first(gft_json->member(original, "children")); noted && original;
         original = gft_json->next(original), child = gft_json->next(child)) {
        noted = scene_note_copy(edit, original, child);
    }
    return noted;
}

void scene_report_entry(const scene_edit *edit, entry_id id, gft_json_writer *reply,
                        const char *key) {
    gft_scene_origin level = {0};
    gft_scene_files->level_at(edit->level, &level);
    const gft_entity entity =
        gft_scene_files->entity(&level, outline_number(current_outline(edit), id));
    identities_mark_touched(entity, NULL);
    inspect_write_id(reply, key, entity);
}
