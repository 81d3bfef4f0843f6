// An entity gets another id when an undo or a restoration makes it again. This has the steps and
// the live edits follow.
#include "editing.h"

typedef struct renaming {
    GFT_MAP(gft_entity) successors; // by the former handle
    bool is_restored;
} renaming;

bool identities_list(inspect_entries *entries, bool with_destroyed, gft_error *error) {
    gft_scene_origin level;
    gft_scene_entry entry;
    for (uint32_t i = 0; gft_scene_files && gft_scene_files->level_at(i, &level); i++) {
        for (uint32_t number = 1; gft_scene_files->entry(level.file, number, &entry); number++) {
            const gft_entity entity = gft_scene_files->entity(&level, number);
            if ((with_destroyed || gft_ecs->alive(entity)) &&
                !gft_array_push(&entries->list, (inspect_entry){entity, i, number, entry.name})) {
                return edit_out_of_memory(error);
            }
        }
    }
    return true;
}

void identities_keep_lost(inspect_entries *entries, uint32_t first) {
    inspect_entries lost = {0};
    for (uint32_t i = 0; i < entries->list.count; i++) {
        if (i < first || !gft_ecs->alive(entries->list.items[i].entity)) {
            (void)gft_array_push(&lost.list, entries->list.items[i]);
        }
    }
    gft_array_free(&entries->list);
    *entries = lost;
}

const inspect_value *identities_kept_value(gft_entity entity, const gft_type *type) {
    const inspect_touched *touched = gft_map_get(&edits->touched, gft_handle_key(entity));
    for (uint32_t i = 0; touched && i < touched->kept.count; i++) {
        if (touched->kept.items[i].type->name == type->name) {
            return &touched->kept.items[i];
        }
    }
    return NULL;
}

void identities_mark_touched(gft_entity entity, const inspect_value *former) {
    const bool is_first = former && !identities_kept_value(entity, former->type);
    inspect_touched *touched = gft_map_put(&edits->touched, gft_handle_key(entity));
    inspect_value kept;
    if (!touched) {
        return;
    }
    touched->entity = entity;
    if (is_first && value_copy(&kept, former->type, former->data, NULL) &&
        !gft_array_push(&touched->kept, kept)) {
        value_free(&kept);
    }
}

static void free_touched(inspect_touched *touched) {
    for (uint32_t i = 0; i < touched->kept.count; i++) {
        value_free(&touched->kept.items[i]);
    }
    gft_array_free(&touched->kept);
}

static bool is_in_draft(gft_entity entity) {
    place at;
    const char *path =
        place_of(entity, &at) ? gft_resource->info(gft_handle_of(at.file)).file : NULL;
    for (uint32_t i = 0; path && i < edits->files.count; i++) {
        const inspect_file *file = &edits->files.items[i];
        if (file->draft != file->base && strcmp(file->path.text, path) == 0) {
            return true;
        }
    }
    return false;
}

// Takes over the entry.
static void put_touched(inspect_touched *touched, bool is_wanted) {
    inspect_touched *entry =
        is_wanted ? gft_map_put(&edits->touched, gft_handle_key(touched->entity)) : NULL;
    free_touched(entry ? entry : touched);
    if (entry) {
        *entry = *touched;
    }
}

void identities_clear_touched(bool all) {
    inspect_editing former = {.touched = edits->touched};
    memset(&edits->touched, 0, sizeof edits->touched);
    for (uint32_t slot = 0; slot < former.touched.capacity; slot++) {
        if (gft_map_used(&former.touched, slot)) {
            inspect_touched *touched = &former.touched.items[slot];
            put_touched(touched, !all && is_in_draft(touched->entity));
        }
    }
    gft_map_free(&former.touched);
}

// After a restoration, another entity may have the id of one that was of no level.
static void rename_handle(const gft_type *type, gft_handle *handle, void *context) {
    const renaming *names = context;
    if (type->name == gft_type_of(gft_entity)->name && !gft_is_null(*handle)) {
        const gft_entity *successor = gft_map_get(&names->successors, gft_handle_key(*handle));
        *handle = successor            ? gft_handle_of(*successor)
                  : names->is_restored ? (gft_handle){0}
                                       : *handle;
    }
}

static void rename_entities(renaming *names, gft_entity *entity, const inspect_value *values,
                            size_t count) {
    gft_types->each_handle(gft_type_of(gft_entity), entity, rename_handle, names);
    for (size_t i = 0; i < count; i++) {
        if (values[i].data) {
            gft_types->each_handle(values[i].type, values[i].data, rename_handle, names);
        }
    }
}

static void rename_in_live_edit(renaming *names, inspect_live_edit *live) {
    rename_entities(names, &live->entity, (const inspect_value[]){live->was, live->wanted}, 2);
}

static void rename_in_step(renaming *names, inspect_step *step) {
    for (uint32_t i = 0; i < step->changes.count; i++) {
        rename_entities(names, &step->changes.items[i].entity, step->changes.items[i].values, 2);
    }
    for (uint32_t i = 0; i < step->live_edits.count; i++) {
        rename_in_live_edit(names, &step->live_edits.items[i]);
    }
    step->lost.list.count = names->is_restored ? 0 : step->lost.list.count;
}

static void rename_touched(renaming *names) {
    inspect_editing former = {.touched = edits->touched};
    memset(&edits->touched, 0, sizeof edits->touched);
    for (uint32_t slot = 0; slot < former.touched.capacity; slot++) {
        if (gft_map_used(&former.touched, slot)) {
            inspect_touched *touched = &former.touched.items[slot];
            rename_entities(names, &touched->entity, touched->kept.items, touched->kept.count);
            put_touched(touched, !gft_is_null(touched->entity));
        }
    }
    gft_map_free(&former.touched);
}

static void carry_over_live_edits(renaming *names) {
    inspect_editing former = {.live_edits = edits->live_edits};
    memset(&edits->live_edits, 0, sizeof edits->live_edits);
    for (uint32_t slot = 0; slot < former.live_edits.capacity; slot++) {
        if (!gft_map_used(&former.live_edits, slot)) {
            continue;
        }
        inspect_live_edit live = former.live_edits.items[slot];
        const bool is_made_again =
            gft_map_get(&names->successors, gft_handle_key(live.entity)) != NULL;
        rename_in_live_edit(names, &live);
        inspect_live_edit *kept =
            gft_is_null(live.entity)
                ? NULL
                : gft_map_put(&edits->live_edits, step_key(live.entity, live.was.type));
        if (!kept) {
            value_free(&live.was);
            value_free(&live.wanted);
            continue;
        }
        *kept = live;
        if (is_made_again && gft_ecs->alive(live.entity) && value_update(&kept->was, NULL) &&
            value_update(&kept->wanted, NULL)) {
            value_apply(live.entity, (gft_name){0}, kept->was, kept->wanted, NULL);
        }
    }
    gft_map_free(&former.live_edits);
}

void identities_follow(const inspect_entries *former, bool is_restored) {
    renaming names = {.is_restored = is_restored};
    for (uint32_t i = 0; i < former->list.count; i++) {
        const inspect_entry *entry = &former->list.items[i];
        gft_scene_origin level;
        gft_scene_entry now;
        gft_entity *successor = gft_scene_files->level_at(entry->level, &level) &&
                                        gft_scene_files->entry(level.file, entry->number, &now) &&
                                        now.name.text == entry->name.text
                                    ? gft_map_put(&names.successors, gft_handle_key(entry->entity))
                                    : NULL;
        if (successor) {
            *successor = gft_scene_files->entity(&level, entry->number);
        }
    }
    if (is_restored || names.successors.count) {
        for (uint32_t i = 0; i < edits->steps.count; i++) {
            rename_in_step(&names, &edits->steps.items[i]);
        }
        rename_touched(&names);
        carry_over_live_edits(&names);
        edits->version++;
    }
    gft_map_free(&names.successors);
}
