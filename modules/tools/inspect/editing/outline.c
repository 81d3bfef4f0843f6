// Lists the entries of a scene file's text, so that an entity's object can be found and named.
#include "scene_edit.h"

#include <stdlib.h>

enum { LONGEST_PATH_STEP = 1024 };

typedef struct listing {
    scene_edit *edit;
    gft_json_draft *draft;
    outline *entries;
    bool is_as_loaded; // the scene module's entries say which prefab each object is
} listing;

uint32_t outline_find(const outline *entries, uint32_t top, const char *path) {
    if (path[0] == '#' && !top) {
        const unsigned long number = strtoul(path + 1, NULL, 10);
        return number <= entries->entries.count ? (uint32_t)number : 0;
    }
    uint32_t number = top;
    do {
        char step[LONGEST_PATH_STEP];
        const size_t length = strcspn(path, "/");
        (void)snprintf(step, sizeof step, "%.*s", (int)length, path);
        const gft_name name = gft_names->find(step);
        const name_group *group =
            name.text ? gft_map_get(&entries->groups, outline_group_key(number, name)) : NULL;
        if (!group || group->count != 1) {
            return 0;
        }
        number = group->first;
        path += length;
    } while (*path++);
    return number;
}

uint32_t outline_number(const outline *entries, entry_id id) {
    const uint32_t *number = gft_map_get(&entries->numbers, key_of_object(id.object));
    return number ? *number + id.inner : 0;
}

bool outline_path(const outline *entries, uint32_t top, uint32_t number, gft_path *path) {
    char *const end = path->text + sizeof path->text;
    char *begin = end;
    for (uint32_t at = number; at && at != top; at = outline_at(entries, at)->parent) {
        const gft_bytes name = gft_bytes_of(gft_name_text(outline_at(entries, at)->name));
        if (name.size + 1 > (size_t)(begin - path->text)) {
            return false;
        }
        begin[-1] = begin == end ? '\0' : '/';
        begin -= name.size + 1;
        memcpy(begin, name.data, name.size);
    }
    memmove(path->text, begin, (size_t)(end - begin));
    return begin != end && outline_find(entries, top, path->text) == number;
}

const entry_id *scene_edit_target(const scene_edit *edit, const char *reference, bool is_in_copy) {
    const uint32_t number = outline_find(&edit->before, 0, reference);
    return !number ? NULL : &(is_in_copy ? edit->copies.items : edit->ids.items)[number - 1];
}

static bool add_entry(listing *list, outline_entry entry) {
    outline *entries = list->entries;
    name_group *group = gft_map_put(&entries->groups, outline_group_key(entry.parent, entry.name));
    if (!group || !gft_array_push(&entries->entries, entry)) {
        return edit_out_of_memory(list->edit->error);
    }
    group->first = group->count++ ? group->first : entries->entries.count;
    return true;
}

static bool list_objects(listing *list, gft_json_value array, uint32_t parent, bool is_copy);

static bool list_object(listing *list, gft_json_value object, uint32_t parent, bool is_copy) {
    const uint32_t number = list->entries->entries.count + 1;
    object_facts *facts = gft_map_put(&list->edit->facts, key_of_object(object));
    uint32_t *known = gft_map_put(&list->entries->numbers, key_of_object(object));
    if (!facts || !known) {
        return edit_out_of_memory(list->edit->error);
    }
    *known = number;
    gft_scene_entry stated = {0};
    if (list->is_as_loaded && gft_scene_files->entry(list->edit->at.file, number, &stated)) {
        facts->prefab = stated.prefab;
    }
    const object_facts own = {facts->prefab, facts->is_copy = facts->is_copy || is_copy};
    gft_name name = gft_names->intern(gft_json->text(gft_json->member(object, "name")));
    if (!name.text && gft_scene_files->entry(own.prefab, 1, &stated)) {
        name = stated.name;
    }
    bool listed = add_entry(list, (outline_entry){{object, 0}, name, parent});
    for (uint32_t i = 1; listed && gft_scene_files->entry(own.prefab, i + 1, &stated); i++) {
        listed =
            add_entry(list, (outline_entry){{object, i}, stated.name, number - 1 + stated.parent});
    }
    return listed && list_objects(list, gft_json->member(object, "children"), number, own.is_copy);
}

// 0 if the parent has not been listed yet.
static uint32_t find_parent(const listing *list, gft_json_value object, const char *reference) {
    if (list->is_as_loaded) {
        return outline_find(list->entries, 0, reference);
    }
    const object_facts *facts = gft_map_get(&list->edit->facts, key_of_object(object));
    const entry_id *target = scene_edit_target(list->edit, reference, facts && facts->is_copy);
    return target ? outline_number(list->entries, *target) : 0;
}

static bool list_objects(listing *list, gft_json_value array, uint32_t parent, bool is_copy) {
    bool listed = true;
    uint32_t put_off = 0; // in a row
    for (gft_json_value object = gft_json->first(array), next; listed && object; object = next) {
        const char *reference = parent ? NULL : gft_json->text(gft_json->member(object, "parent"));
        const uint32_t above = reference ? find_parent(list, object, reference) : parent;
        next = gft_json->next(object);
        if (above || !reference) {
            listed = list_object(list, object, above, is_copy);
            put_off = 0;
        } else if (next && !list->is_as_loaded && put_off++ < gft_json->count(array)) {
            gft_json_edit->move(list->draft, (gft_json_slot){.list = array}, object);
        } else {
            listed = gft_fail(list->edit->error, "the parent \"%s\" is not in the file", reference);
        }
    }
    return listed;
}

bool scene_edit_list(scene_edit *edit, gft_json_draft *draft, gft_json_value top,
                     outline *entries) {
    return list_objects(&(listing){edit, draft, entries, false}, top, 0, false);
}

static bool copy_ids(scene_edit *edit) {
    const uint32_t count = edit->before.entries.count;
    if (!gft_array_resize(&edit->ids, count) || !gft_array_resize(&edit->copies, count)) {
        return edit_out_of_memory(edit->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        edit->ids.items[i] = edit->copies.items[i] = edit->before.entries.items[i].id;
    }
    return true;
}

bool scene_edit_open(scene_edit *edit, const place *at, gft_error *error) {
    *edit = (scene_edit){.at = *at, .error = error};
    const gft_resource_info info = gft_resource->info(gft_handle_of(at->file));
    if (!info.file || !gft_path_ends_with(info.file, ".json")) {
        return gft_fail(error,
                        "%s is no scene file, and cannot be edited; name it as the \"prefab\" "
                        "of an entity in one",
                        info.path);
    }
    if (info.error) {
        return gft_fail(error, "%s cannot be edited until it loads: %s", info.path, info.error);
    }
    for (gft_scene_origin level;
         gft_scene_files->level_at(edit->level, &level) && level.load[0] != at->origin.load[0];) {
        edit->level++;
    }
    edit->path = gft_names->intern(info.file);
    const inspect_file *file = file_open(info.file, error);
    edit->draft =
        file ? gft_json_edit->open(text_bytes(file->draft), file_title(file->path), error) : NULL;
    if (!edit->draft) {
        return false;
    }
    edit->top = gft_json->member(gft_json_edit->root(edit->draft), "entities");
    if (!list_objects(&(listing){edit, edit->draft, &edit->before, true}, edit->top, 0, false)) {
        return false;
    }
    const uint32_t count = edit->before.entries.count;
    gft_scene_entry entry;
    const bool is_as_loaded = info.version == gft_resource->info(gft_handle_of(at->file)).version &&
                              (!count || gft_scene_files->entry(at->file, count, &entry)) &&
                              !gft_scene_files->entry(at->file, count + 1, &entry);
    return is_as_loaded ? copy_ids(edit)
                        : gft_fail(error, "%s has just been changed elsewhere; try again",
                                   file_title(edit->path));
}

void outline_free(outline *entries) {
    gft_array_free(&entries->entries);
    gft_map_free(&entries->numbers);
    gft_map_free(&entries->groups);
}

void scene_edit_close(scene_edit *edit) {
    gft_json_edit->close(edit->draft);
    gft_map_free(&edit->facts);
    outline_free(&edit->before);
    outline_free(&edit->after);
    gft_array_free(&edit->ids);
    gft_array_free(&edit->copies);
}
