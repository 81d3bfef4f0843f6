// Puts live edits into the drafts of their files, and moves overrides into prefabs.
#include "scene_edit.h"

#include <stdlib.h>

// A live edit that is to be staged.
typedef struct chosen_edit {
    uint64_t serial;
    uint64_t key;
    gft_scene_file file;
} chosen_edit;
typedef GFT_ARRAY(chosen_edit) chosen_list;

static inspect_live_edit *live_edit_of(const chosen_edit *chosen) {
    return gft_map_get(&edits->live_edits, chosen->key);
}

bool stage_open_file(gft_scene_file file, gft_error *error) {
    const char *path = gft_resource->info(gft_handle_of(file)).file;
    return !path || !gft_path_ends_with(path, ".json") || file_open(path, error);
}

bool stage_locate(gft_entity entity, place *found, gft_error *error) {
    if (!place_of(entity, found)) {
        return gft_fail(error,
                        "%s is in no scene file, since the game made it; the command `add` "
                        "puts an entity into one",
                        gft_entity_title(entity).text);
    }
    const gft_title title = gft_entity_title(entity);
    return stage_open_file(found->file, error) &&
           (place_of(entity, found) ||
            gft_fail(error, "%s has been removed from its file meanwhile", title.text));
}

// Where the entity is, or where it was if its level has been unloaded and the file is as it was.
static bool find_edited(const inspect_live_edit *live, place *at) {
    if (place_of(live->entity, at)) {
        return true;
    }
    *at = (place){.file = live->file, .number = live->number};
    return live->is_unloaded;
}

// Appends to the error the first field that both have changed, and each in its own way.
static bool find_conflict(const gft_type *type, const char *was, const char *ours,
                          const char *theirs, gft_error *path) {
    for (uint32_t i = 0; i < type->count; i++) {
        const gft_field *field = &type->fields[i];
        const uint32_t at = field->offset;
        if (field->target || gft_types->equal_field(field, was + at, ours + at) ||
            gft_types->equal_field(field, was + at, theirs + at) ||
            gft_types->equal_field(field, ours + at, theirs + at)) {
            continue;
        }
        gft_error inner;
        gft_fail(&inner, "%s.%s", path->message, field->name);
        if (field->form != GFT_FORM_PLAIN || field->type->kind != GFT_KIND_STRUCT ||
            find_conflict(field->type, was + at, ours + at, theirs + at, &inner)) {
            *path = inner;
            return true;
        }
    }
    return false;
}

static bool check_conflict(const scene_edit *edit, const inspect_live_edit *live,
                           inspect_value stated) {
    const gft_type *type = stated.type;
    if (values_are_equal(live->was, live->wanted) || values_are_equal(live->was, stated) ||
        values_are_equal(live->wanted, stated)) {
        return true;
    }
    gft_error path;
    gft_fail(&path, "%s", gft_type_title(type));
    return (stated.data && live->wanted.data &&
            !find_conflict(type, live->was.data ? live->was.data : type->defaults,
                           live->wanted.data, stated.data, &path)) ||
           gft_fail(edit->error,
                    "%s: the %s of %s has been changed there meanwhile; set it again, "
                    "or revert the edit",
                    file_title(edit->path), path.message, gft_entity_title(live->entity).text);
}

// Has the place's file say what it does now, with what differs between the two values.
static bool splice_difference(scene_edit *edit, const place *at, inspect_value from,
                              inspect_value to) {
    component_change change = {0};
    const bool spliced = place_read_inherited(at, to.type, &change.inherited, edit->error) &&
                         place_read(at, to.type, &change.before, edit->error) &&
                         place_read(at, to.type, &change.after, edit->error) &&
                         value_patch(&change.after, from, to, edit->error) &&
                         scene_splice(edit, outline_at(&edit->before, at->number)->id, &change);
    scene_free_change(&change);
    return spliced;
}

static bool splice_live_edit(scene_edit *edit, inspect_live_edit *live) {
    inspect_value stated = {0};
    const bool spliced =
        (find_edited(live, &edit->at) ||
         gft_fail(edit->error, "%s: an edited entity has been removed there meanwhile",
                  file_title(edit->path))) &&
        value_update(&live->was, edit->error) && value_update(&live->wanted, edit->error) &&
        place_read(&edit->at, live->was.type, &stated, edit->error) &&
        check_conflict(edit, live, stated) &&
        splice_difference(edit, &edit->at, live->was, live->wanted);
    value_free(&stated);
    return spliced;
}

static int by_serial(const void *a, const void *b) {
    const uint64_t left = ((const chosen_edit *)a)->serial,
                   right = ((const chosen_edit *)b)->serial;
    return (left > right) - (left < right);
}

bool stage_is_chosen(const staging *what, const inspect_live_edit *live, uint64_t key) {
    return (gft_is_null(what->entity) || gft_same(what->entity, live->entity)) &&
           (!what->component || what->component->name == live->was.type->name) &&
           (gft_is_null(what->file) || gft_same(what->file, live->file)) &&
           (!what->only_open_step || gft_map_get(&edits->open_places, key)) &&
           (!what->only_unloaded || live->is_unloaded);
}

static bool choose(const staging *what, chosen_list *chosen, gft_error *error) {
    for (uint32_t slot = 0; slot < edits->live_edits.capacity; slot++) {
        const inspect_live_edit *live = &edits->live_edits.items[slot];
        const uint64_t key = edits->live_edits.keys[slot];
        if (gft_map_used(&edits->live_edits, slot) && stage_is_chosen(what, live, key) &&
            !gft_array_push(chosen, (chosen_edit){live->serial, key, live->file})) {
            return edit_out_of_memory(error);
        }
    }
    if (chosen->count) {
        qsort(chosen->items, chosen->count, sizeof *chosen->items, by_serial);
    }
    return true;
}

// Splices the first of the chosen edits, and the others of its file. The edit is to be closed.
static bool splice_file(scene_edit *edit, const chosen_edit *chosen, uint32_t count,
                        gft_error *error) {
    *edit = (scene_edit){0};
    bool spliced = stage_open_file(chosen->file, error) &&
                   scene_edit_open(edit, &(place){.file = chosen->file}, error);
    for (uint32_t i = 0; spliced && i < count; i++) {
        spliced = !gft_same(chosen[i].file, chosen->file) ||
                  splice_live_edit(edit, live_edit_of(&chosen[i]));
    }
    return spliced;
}

static bool remove_live_edit(const chosen_edit *chosen, gft_error *error) {
    const inspect_live_edit *live = live_edit_of(chosen);
    identities_mark_touched(live->entity, &live->was);
    return step_put_live_edit((inspect_live_edit){live->entity, .was.type = live->was.type}, error);
}

// Takes the edits of the first one's file out of the list.
static bool drop_file(chosen_list *chosen, bool removes_edits, gft_error *error) {
    const gft_scene_file file = chosen->items[0].file;
    uint32_t left = 0;
    bool removed = true;
    for (uint32_t i = 0; i < chosen->count; i++) {
        if (!gft_same(chosen->items[i].file, file)) {
            chosen->items[left++] = chosen->items[i];
        } else if (removes_edits) {
            removed &= remove_live_edit(&chosen->items[i], error);
        }
    }
    chosen->count = left;
    return removed;
}

// The entity's file must not go on hiding what its prefab now says.
static bool move_to_prefab(gft_entity entity, inspect_value from, inspect_value to, bool discards,
                           gft_error *error) {
    place at, inner;
    scene_edit edit = {0};
    if (!stage_locate(entity, &at, error)) {
        return false;
    }
    inner = at;
    if (!place_enter_prefab(&inner)) {
        return gft_fail(error, "%s is not a part of a prefab", gft_entity_title(entity).text);
    }
    bool moved =
        discards || (stage_open_file(inner.file, error) && stage_locate(entity, &inner, error) &&
                     place_enter_prefab(&inner) && scene_edit_open(&edit, &inner, error) &&
                     splice_difference(&edit, &inner, from, to) && scene_edit_commit(&edit));
    scene_edit_close(&edit);
    edit = (scene_edit){0};
    moved = moved && stage_locate(entity, &at, error) && scene_edit_open(&edit, &at, error);
    if (moved) {
        scene_unsplice(&edit, outline_at(&edit.before, at.number)->id, from, to);
        moved = scene_edit_commit(&edit);
    }
    scene_edit_close(&edit);
    return moved;
}

// An instance that the game has made has no file but its prefab.
static bool check_instances(const staging *what, chosen_list *chosen, gft_error *error) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < chosen->count; i++) {
        const gft_entity entity = live_edit_of(&chosen->items[i])->entity;
        place at;
        const bool is_instance = place_of(entity, &at) && at.origin.is_instance;
        const char *path = is_instance ? gft_resource->info(gft_handle_of(at.file)).path : "";
        const char *label = strrchr(path, '#');
        if (label && !gft_path_ends_with(label, ".json") && !gft_is_null(what->entity)) {
            return gft_fail(error,
                            "%s comes from %.*s; change it in the program that made that file",
                            gft_entity_title(entity).text, (int)(label - path), path);
        }
        if (is_instance && !what->to_prefab && !gft_is_null(what->entity)) {
            return gft_fail(
                error, "the game made %s from %s; keep it with \"prefab\": true to change that",
                gft_entity_title(entity).text, path);
        }
        if (!is_instance || what->to_prefab) {
            chosen->items[left++] = chosen->items[i];
        }
    }
    chosen->count = left;
    return true;
}

static bool stage_chosen(staging *what, chosen_list *chosen, gft_error *error) {
    place at;
    const bool goes_deeper =
        what->to_prefab && place_of(what->entity, &at) && !at.origin.is_instance;
    bool staged = true;
    for (uint32_t i = 0; staged && goes_deeper && i < chosen->count; i++) {
        inspect_live_edit *live = live_edit_of(&chosen->items[i]);
        staged = value_update(&live->was, error) && value_update(&live->wanted, error) &&
                 move_to_prefab(live->entity, live->was, live->wanted, false, error) &&
                 remove_live_edit(&chosen->items[i], error);
    }
    while (staged && !goes_deeper && chosen->count) {
        scene_edit edit;
        staged = splice_file(&edit, chosen->items, chosen->count, error) &&
                 scene_edit_commit(&edit) && drop_file(chosen, true, error);
        what->names_entities |= edit.names_entities;
        scene_edit_close(&edit);
    }
    return staged;
}

// While the game runs, what it has made of an edited value since stays as it is.
bool stage_live_edits(staging *what, gft_error *error) {
    chosen_list chosen = {0};
    guard values = {0};
    bool staged = choose(what, &chosen, error) && check_instances(what, &chosen, error);
    for (uint32_t i = 0; staged && !what->only_open_step && i < chosen.count; i++) {
        const inspect_live_edit *live = live_edit_of(&chosen.items[i]);
        staged = stage_open_file(live->file, error) &&
                 guard_add(&values, live->entity, live->was.type, error);
    }
    staged = staged && stage_chosen(what, &chosen, error);
    guard_end(&values);
    gft_array_free(&chosen);
    return staged;
}

bool stage_kept_value(gft_entity entity, const gft_type *type, gft_error *error) {
    const inspect_value *kept = identities_kept_value(entity, type);
    inspect_live_edit back = {entity, .serial = ++edits->last_serial};
    place at;
    if (!kept || !value_copy(&back.wanted, kept->type, kept->data, error)) {
        return !kept;
    }
    if (!stage_locate(entity, &at, error) || !place_read(&at, back.wanted.type, &back.was, error)) {
        value_free(&back.wanted);
        return false;
    }
    back.file = at.file;
    const bool is_applied =
        step_note_values((inspect_world_change){.entity = entity}, back.was.type, back.was.data,
                         back.wanted.data, error) &&
        value_apply(entity, (gft_name){0}, back.was, back.wanted, error);
    return step_put_live_edit(back, error) && is_applied &&
           stage_live_edits(&(staging){entity, type, .only_open_step = true}, error);
}

static bool stage_override(gft_entity entity, const gft_type *type, bool discards,
                           gft_error *error) {
    inspect_value inherited = {0}, stated = {0};
    place at;
    const bool staged = stage_locate(entity, &at, error) &&
                        place_read_inherited(&at, type, &inherited, error) &&
                        place_read(&at, type, &stated, error) &&
                        (values_are_equal(inherited, stated) ||
                         move_to_prefab(entity, inherited, stated, discards, error));
    value_free(&inherited);
    value_free(&stated);
    return staged;
}

bool stage_overrides(gft_entity entity, const gft_type *component, bool discards,
                     gft_error *error) {
    place at[2];
    if (!stage_locate(entity, &at[0], error)) {
        return false;
    }
    at[1] = at[0];
    if (!place_enter_prefab(&at[1])) {
        return gft_fail(error, "%s is not a part of a prefab", gft_entity_title(entity).text);
    }
    GFT_ARRAY(const gft_type *) types = {0};
    bool staged = !component || gft_array_push(&types, component);
    for (size_t side = 0; !component && side < GFT_COUNT(at); side++) {
        const gft_type *type;
        for (uint32_t i = 0;
             staged && gft_scene_files->component(at[side].file, at[side].number, i, &type); i++) {
            const bool places_instance =
                at[1].number == 1 && type->name == gft_type_of(gft_transform)->name;
            staged = places_instance || gft_array_push(&types, type);
        }
    }
    staged = staged || edit_out_of_memory(error);
    for (uint32_t i = 0; staged && i < types.count; i++) {
        staged = stage_override(entity, types.items[i], discards, error);
    }
    gft_array_free(&types);
    return staged;
}

void stage_preview(staged_text_fn visit, void *context) {
    chosen_list chosen = {0};
    gft_error error;
    const staging all = {0};
    const bool has_chosen = choose(&all, &chosen, &error) && check_instances(&all, &chosen, &error);
    while (has_chosen && chosen.count) {
        scene_edit edit;
        uint64_t text;
        if (splice_file(&edit, chosen.items, chosen.count, &error) &&
            scene_edit_print(&edit, edit.draft, &text)) {
            visit(edit.path, text, context);
        }
        scene_edit_close(&edit);
        drop_file(&chosen, false, NULL);
    }
    gft_array_free(&chosen);
}

// An edit of an entity that is gone from its file, or that was an instance, has nowhere to go.
static bool note_places(bool keeps_unloaded) {
    bool has_unloaded = false;
    for (uint32_t slot = 0; slot < edits->live_edits.capacity;) {
        inspect_live_edit *live =
            gft_map_used(&edits->live_edits, slot) ? &edits->live_edits.items[slot] : NULL;
        place at;
        if (live && place_of(live->entity, &at)) {
            live->number = at.origin.is_instance ? 0 : at.number;
            live->version = gft_resource->info(gft_handle_of(at.file)).version;
        } else if (live && gft_is_null(at.origin.file)) {
            live->is_unloaded =
                keeps_unloaded && live->number &&
                gft_resource->info(gft_handle_of(live->file)).version == live->version;
            has_unloaded |= live->is_unloaded;
            if (!live->is_unloaded) {
                value_free(&live->was);
                value_free(&live->wanted);
                gft_map_remove(&edits->live_edits, edits->live_edits.keys[slot]);
                edits->version++;
                continue; // since that may have moved another here
            }
        }
        slot++;
    }
    return has_unloaded;
}

void stage_follow_levels(void) {
    if (!note_places(edits->has_recovered)) {
        return;
    }
    gft_error error;
    if (!stage_live_edits(&(staging){.only_unloaded = true}, &error)) {
        gft_log_error("the edits of a level that has been unloaded are lost: %s", error.message);
        note_places(false);
    }
    for (uint32_t i = 0; i < edits->open.live_edits.count; i++) {
        edits->open.live_edits.items[i].serial = 0; // or an undo would have them staged again
    }
    step_close(edits->open.files.count ? gft_names->intern("set") : (gft_name){0});
}
