// Replaces the world, the modules' state and the time with a snapshot's.
#include "saves.h"

#include <graft/memory.h>

typedef struct restoration {
    scene_snapshot *snapshot;
    bool undoable;
    gft_error *error;
    bool done;
} restoration;

static bool migrate(scene_values *values, const gft_type *type) {
    const scene_values fresh =
        type == values->type ? *values : scene_values_copy(values->allocator, *values, type);
    if (fresh.data && fresh.data != values->data) {
        scene_values_free(*values);
        *values = fresh;
    }
    return fresh.data != NULL;
}

static bool migrate_groups(scene_snapshot *snapshot) {
    bool migrated = true;
    for (uint32_t i = 0; migrated && i < snapshot->groups.count; i++) {
        const scene_group *group = &snapshot->groups.items[i];
        for (uint32_t column = 0; migrated && column < group->columns.count; column++) {
            scene_values *values = &group->columns.items[column];
            migrated = migrate(values, scene_current_type(values->type));
        }
    }
    return migrated;
}

// What belonged to a module that is not in this run is the scene module's.
static gft_module owner_named(gft_name name) {
    gft_module_info info;
    return scene_module_named(name.text ? name : gft_names->find("ecs"), &info) ? info.module
                                                                                : gft_self;
}

static bool restore_group(const scene_group *group) {
    gft_batch_column *columns =
        gft_new(stage->allocator, gft_batch_column, group->columns.count + 1);
    for (uint32_t i = 0; columns && i < group->columns.count; i++) {
        columns[i] = (gft_batch_column){group->columns.items[i].type, group->columns.items[i].data};
    }
    const gft_batch batch = {.struct_size = sizeof batch,
                             .count = group->count,
                             .columns = columns,
                             .column_count = group->columns.count,
                             .unobserved = true,
                             .owner = owner_named(group->owner)};
    const bool restored = columns && gft_ecs->create_batch(&batch);
    gft_delete(stage->allocator, columns, group->columns.count + 1);
    return restored;
}

static bool restore_hierarchy(const scene_roster *roster) {
    scene_clear_nodes();
    for (uint32_t i = 0; i < roster->hierarchy.count; i++) {
        const scene_kin kin = roster->hierarchy.items[i];
        if (!gft_ecs->alive(kin.entity) || scene_node_of(kin.entity) != SCENE_TOP) {
            continue;
        }
        const uint32_t parent = scene_node_of(kin.parent), number = scene_node_claim(kin.entity);
        if (number == SCENE_TOP) {
            return false;
        }
        scene_node_move(number, parent);
        scene_node_rename(number, kin.name);
    }
    return true;
}

static bool bind_file(const scene_bound_file *file) {
    scene_instance *instance =
        scene_instance_add(gft_name_text(file->path), owner_named(file->owner));
    if (!instance) {
        return true; // its entities are in the world all the same
    }
    instance->is_prefab = file->is_prefab;
    bool bound = true;
    for (uint32_t i = 0; bound && i < file->bindings.count; i++) {
        const scene_binding binding = file->bindings.items[i];
        bound =
            gft_array_push(&instance->applied.entries,
                           (scene_entry){.identity = binding.identity, .entity = binding.entity});
    }
    scene_instance_follow(stage->instances.count - 1);
    return bound;
}

// A resource that nothing holds lasts until the frame ends, so no file is read again for this.
static bool restore_files(const scene_roster *roster) {
    while (stage->instances.count) {
        scene_instance_forget(stage->instances.count - 1);
    }
    bool restored = true;
    for (uint32_t i = 0; i < roster->files.count; i++) {
        restored &= bind_file(&roster->files.items[i]);
    }
    return restored;
}

// Pointers, and handles to anything but entities and resources, mean something only in this run.
static void keep_unsaved(const gft_type *type, uint8_t *saved, const uint8_t *live) {
    if (type->kind == GFT_KIND_HANDLE && type->family != gft_type_of(gft_entity)->family &&
        type->family != gft_type_of(gft_scene_file)->family) {
        memcpy(saved, live, type->size);
    }
    for (uint32_t i = 0; type->fields && i < type->count; i++) {
        const gft_field *field = &type->fields[i];
        if (field->target) {
            memcpy(saved + field->offset, live + field->offset, field->size);
        } else if (field->type && !scene_is_container(field->form)) {
            for (size_t at = field->offset; at < field->offset + field->size;
                 at += field->type->size) {
                keep_unsaved(field->type, saved + at, live + at);
            }
        }
    }
}

static bool restore_state(const scene_state *state) {
    gft_module_info info;
    if (!scene_module_named(state->module, &info)) {
        const scene_state kept = {
            state->module, scene_values_copy(stage->allocator, state->value, state->value.type)};
        if (kept.value.data && gft_array_push(&stage->absent_states, kept)) {
            return true;
        }
        scene_values_free(kept.value);
        return false;
    }
    if (!info.state_type || info.not_saved) {
        return true;
    }
    const scene_values saved = scene_values_copy(stage->allocator, state->value, info.state_type);
    if (saved.data) {
        keep_unsaved(saved.type, saved.data, info.state);
    }
    const bool restored =
        saved.data && gft_types->patch(saved.type, info.state, info.state, saved.data);
    scene_values_free(saved);
    return restored;
}

static bool restore_states(const scene_snapshot *snapshot) {
    while (stage->absent_states.count) {
        scene_values_free(gft_array_pop(&stage->absent_states).value);
    }
    bool restored = true;
    for (uint32_t i = 0; i < snapshot->states.count; i++) {
        restored &= restore_state(&snapshot->states.items[i]) &&
                    scene_hold_all_in(&stage->kept, snapshot->states.items[i].value);
    }
    return restored;
}

static bool rewind_to(const scene_snapshot *snapshot, gft_error *error) {
    return gft_ecs->rewind(snapshot->roster.ids.items, snapshot->roster.ids.count, error);
}

// After `rewind_to`. False if there was no room for all of it.
static bool fill_from(const scene_snapshot *snapshot) {
    bool whole = true;
    for (uint32_t i = 0; whole && i < snapshot->groups.count; i++) {
        whole = restore_group(&snapshot->groups.items[i]);
    }
    whole &= restore_hierarchy(&snapshot->roster);
    whole &= restore_states(snapshot);
    whole &= restore_files(&snapshot->roster);
    gft_frame->set_step(snapshot->roster.step);
    return whole;
}

// `before` is the running game, or NULL.
static bool replace(const scene_snapshot *snapshot, const scene_snapshot *before,
                    gft_error *error) {
    if (!rewind_to(snapshot, error)) {
        return false;
    }
    const bool whole = fill_from(snapshot);
    if (!whole && before && rewind_to(before, NULL) && fill_from(before)) {
        return gft_fail(error, "out of memory; the game is as it was");
    }
    gft_host->announce("world.restored", "scene", NULL);
    return whole || gft_fail(error, "out of memory; only part of it has been restored");
}

static void restore(void *context) {
    restoration *work = context;
    scene_follow_setting(); // or the first frame would add the first scene to the restored world
    // On the runtime's heap, so that it takes none of the world's budget.
    scene_snapshot before = scene_snapshot_blank((gft_allocator){0});
    work->done = migrate_groups(work->snapshot) && (!work->undoable || scene_snapshot_take(&before))
                     ? replace(work->snapshot, work->undoable ? &before : NULL, work->error)
                     : gft_fail(work->error, "out of memory");
    scene_snapshot_free(&before);
}

bool scene_restore(scene_snapshot *snapshot, bool undoable, gft_error *error) {
    restoration work = {snapshot, undoable, error, false};
    return (gft_host->run_as(gft_self, restore, &work) ||
            gft_fail(error, "the scene module is suspended")) &&
           work.done;
}
