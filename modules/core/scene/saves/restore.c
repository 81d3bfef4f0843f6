// Replaces the world, the modules' state, the events and the time with a snapshot's.
#include "saves.h"

#include <graft/memory.h>

typedef struct restoration {
    const scene_snapshot *snapshot;
    bool undoable;
    gft_error *error;
    bool done;
} restoration;

// A column whose struct has been edited is converted for the occasion, so that the snapshot still
// has what that edit drops.
static bool restore_group(const scene_group *group) {
    const uint32_t count = group->columns.count;
    gft_batch_column *columns = gft_new(stage->allocator, gft_batch_column, count + 1);
    bool restored = columns != NULL;
    for (uint32_t i = 0; restored && i < count; i++) {
        const scene_values values = group->columns.items[i];
        const gft_type *type = scene_current_type(values.type);
        const uint8_t *data = type == values.type
                                  ? values.data
                                  : scene_values_copy(stage->allocator, values, type).data;
        columns[i] = (gft_batch_column){type, data};
        restored = data != NULL;
    }
    const gft_batch batch = {.struct_size = sizeof batch,
                             .count = group->count,
                             .columns = columns,
                             .column_count = count,
                             .unobserved = true,
                             .owner = scene_owner_named(group->owner)};
    restored = restored && gft_ecs->create_batch(&batch);
    for (uint32_t i = 0; columns && i < count; i++) {
        if (columns[i].type != group->columns.items[i].type) {
            scene_values_free((scene_values){columns[i].type, (uint8_t *)columns[i].values,
                                             group->count, stage->allocator});
        }
    }
    gft_delete(stage->allocator, columns, count + 1);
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

// Pointers, and handles to anything but entities, resources and what the snapshot has captured,
// mean something only in this run.
static void keep_unsaved(const scene_snapshot *snapshot, const gft_type *type, uint8_t *saved,
                         const uint8_t *live) {
    if (type->kind == GFT_KIND_HANDLE && type->family != gft_type_of(gft_entity)->family &&
        type->family != gft_type_of(gft_scene_file)->family &&
        !scene_find_capture(snapshot, scene_participant_of_handle(type))) {
        memcpy(saved, live, type->size);
    }
    for (uint32_t i = 0; type->fields && i < type->count; i++) {
        const gft_field *field = &type->fields[i];
        if (field->target) {
            memcpy(saved + field->offset, live + field->offset, field->size);
        } else if (field->type && !scene_is_container(field->form)) {
            for (size_t at = field->offset; at < field->offset + field->size;
                 at += field->type->size) {
                keep_unsaved(snapshot, field->type, saved + at, live + at);
            }
        }
    }
}

static bool restore_state(const scene_snapshot *snapshot, const scene_state *state) {
    if (scene_is_absent(state)) {
        const scene_state kept = {
            state->module, scene_values_copy(stage->allocator, state->value, state->value.type),
            state->is_capture};
        if (kept.value.data && gft_array_push(&stage->saves.absent_states, kept)) {
            return true;
        }
        scene_values_free(kept.value);
        return false;
    }
    gft_module_info info;
    if (state->is_capture || !scene_module_named(state->module, &info) || !info.state_type ||
        info.not_saved) {
        return true;
    }
    const scene_values saved = scene_values_copy(stage->allocator, state->value, info.state_type);
    if (saved.data) {
        keep_unsaved(snapshot, saved.type, saved.data, info.state);
    }
    const bool restored =
        saved.data && gft_types->patch(saved.type, info.state, info.state, saved.data);
    scene_values_free(saved);
    return restored;
}

static bool restore_states(const scene_snapshot *snapshot) {
    while (stage->saves.absent_states.count) {
        scene_values_free(gft_array_pop(&stage->saves.absent_states).value);
    }
    scene_holdings held = {.resources.allocator = stage->allocator};
    bool restored = true;
    for (uint32_t i = 0; i < snapshot->states.count; i++) {
        restored &= restore_state(snapshot, &snapshot->states.items[i]) &&
                    scene_hold_all_in(&held, snapshot->states.items[i].value);
    }
    // What an earlier restoration brought is let go, unless some state still names it.
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        restored &= !stage->saves.kept.resources.count || !info.state_type ||
                    gft_same(info.module, gft_self) ||
                    scene_hold_again(
                        &held, &stage->saves.kept,
                        (scene_values){.type = info.state_type, .data = info.state, .count = 1});
    }
    scene_let_go(&stage->saves.kept);
    stage->saves.kept = held;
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
    whole &= scene_restore_files(snapshot);
    gft_frame->set_step(snapshot->roster.step);
    return whole;
}

// `before` is the running game, or NULL.
static bool replace(const scene_snapshot *snapshot, const scene_snapshot *before,
                    gft_error *error) {
    if (!rewind_to(snapshot, error)) {
        return false;
    }
    bool whole = fill_from(snapshot);
    if (!whole && before && rewind_to(before, NULL) && fill_from(before)) {
        return gft_fail(error, "out of memory; the game is as it was");
    }
    // The news comes first, so that modules have caught up when the restored events reach them.
    gft_host->announce("world.restored", "scene", NULL);
    whole &= scene_restore_events(snapshot);
    whole &= scene_restore_captures(snapshot, before);
    for (uint32_t i = 0; i < stage->files.instances.count; i++) {
        scene_instance_follow(i);
    }
    return whole || gft_fail(error, "out of memory; only part of it has been restored");
}

static void restore(void *context) {
    restoration *work = context;
    scene_follow_setting(); // or the first frame would add the first scene to the restored world
    // On the runtime's heap, so that it takes none of the world's budget.
    scene_snapshot before = scene_snapshot_blank((gft_allocator){0});
    work->done = !work->undoable || scene_snapshot_take(&before)
                     ? replace(work->snapshot, work->undoable ? &before : NULL, work->error)
                     : gft_fail(work->error, "out of memory");
    scene_snapshot_free(&before);
}

bool scene_restore(const scene_snapshot *snapshot, bool undoable, gft_error *error) {
    restoration work = {snapshot, undoable, error, false};
    return (gft_host->run_as(gft_self, restore, &work) ||
            gft_fail(error, "the scene module is suspended")) &&
           work.done;
}
