// Replaces the world, the modules' state, the events and the time with a snapshot's.
#include "saves.h"

#include <graft/memory.h>

typedef struct restoration {
    const scene_snapshot *snapshot;
    scene_snapshot *save; // the snapshot, if it is a save's, and else NULL
    scene_fill_fn fill;   // likewise
    void *context;
    gft_error *error;
    bool replaced; // the world, though perhaps not with all of the snapshot
    bool done;
} restoration;

// How far the making of a group's entities has got through one of its columns.
typedef struct column_cursor {
    scene_values values; // in the component's present type
    uint32_t used;       // of those
    bool present;        // in the entity in hand
    uint32_t change;     // the next row that differs in that
} column_cursor;

// Call at the row of the cursor's `change`.
static void find_next_change(column_cursor *at, const scene_column *column, uint32_t group_count) {
    const uint32_t *rows = column->rows.items, count = column->rows.count;
    if (at->used == count || !count) {
        at->present = !count;
        at->change = group_count;
        return;
    }
    at->present = rows[at->used] == at->change;
    at->change = rows[at->used];
    for (uint32_t i = at->used; at->present && i < count && rows[i] == at->change; i++) {
        at->change++;
    }
}

// One batch for each run of entities that have the same components, which keeps their order.
static bool create_runs(const scene_group *group, column_cursor *cursors,
                        gft_batch_column *columns) {
    gft_batch batch = {.struct_size = sizeof batch,
                       .columns = columns,
                       .unobserved = true,
                       .owner = scene_owner_named(group->owner)};
    bool created = true;
    for (uint32_t row = 0; created && row < group->count; row += batch.count) {
        batch.count = group->count - row;
        batch.column_count = 0;
        for (uint32_t i = 0; i < group->columns.count; i++) {
            if (cursors[i].change == row) {
                find_next_change(&cursors[i], &group->columns.items[i], group->count);
            }
            const uint32_t alike = cursors[i].change - row;
            batch.count = alike < batch.count ? alike : batch.count;
        }
        for (column_cursor *at = cursors; at < cursors + group->columns.count; at++) {
            const scene_values values = at->values;
            if (at->present) {
                columns[batch.column_count++] = (gft_batch_column){
                    values.type,
                    values.data ? values.data + (size_t)at->used * values.type->size : NULL};
                at->used += batch.count;
            }
        }
        created = gft_ecs->create_batch(&batch);
    }
    return created;
}

// A column whose struct has been edited is converted into a temporary copy, so that the snapshot
// still has what that edit drops.
static bool restore_group(const scene_group *group) {
    const uint32_t count = group->columns.count;
    column_cursor *cursors = gft_new(scene->allocator, column_cursor, count + 1);
    gft_batch_column *columns = gft_new(scene->allocator, gft_batch_column, count + 1);
    bool restored = cursors && columns;
    for (uint32_t i = 0; restored && i < count; i++) {
        const scene_values values = group->columns.items[i].values;
        const gft_type *type = scene_current_type(values.type);
        cursors[i].values = type == values.type || !values.data
                                ? (scene_values){.type = type, .data = values.data}
                                : scene_values_copy(scene->allocator, values, type);
        restored = cursors[i].values.data || !values.data;
    }
    restored = restored && create_runs(group, cursors, columns);
    for (uint32_t i = 0; cursors && i < count; i++) {
        if (cursors[i].values.data != group->columns.items[i].values.data) {
            scene_values_free(cursors[i].values);
        }
    }
    gft_delete(scene->allocator, columns, count + 1);
    gft_delete(scene->allocator, cursors, count + 1);
    return restored;
}

static bool restore_hierarchy(const scene_snapshot_header *header) {
    scene_clear_nodes();
    for (uint32_t i = 0; i < header->hierarchy.count; i++) {
        const scene_parent_link link = header->hierarchy.items[i];
        if (!gft_ecs->alive(link.entity) || scene_node_of(link.entity) != SCENE_TOP) {
            continue;
        }
        if (!gft_add(link.entity, scene_member) ||
            scene_node_add(link.entity, link.name, scene_node_of(link.parent)) == SCENE_TOP) {
            return false;
        }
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

static bool restore_state(const scene_snapshot *snapshot, const scene_module_state *state) {
    if (scene_is_absent(state)) {
        const scene_module_state kept = {
            state->module, scene_values_copy(scene->allocator, state->value, state->value.type),
            state->is_capture};
        if (kept.value.data && gft_array_push(&scene->saves.absent_states, kept)) {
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
    const scene_values saved = scene_values_copy(scene->allocator, state->value, info.state_type);
    if (saved.data) {
        keep_unsaved(snapshot, saved.type, saved.data, info.state);
    }
    const bool restored =
        saved.data && gft_types->patch(saved.type, info.state, info.state, saved.data);
    scene_values_free(saved);
    return restored;
}

static bool restore_states(const scene_snapshot *snapshot) {
    while (scene->saves.absent_states.count) {
        scene_values_free(gft_array_pop(&scene->saves.absent_states).value);
    }
    scene_resource_refs held = {.resources.allocator = scene->allocator};
    bool restored = true;
    for (uint32_t i = 0; i < snapshot->states.count; i++) {
        restored &= restore_state(snapshot, &snapshot->states.items[i]) &&
                    scene_refs_add_all(&held, snapshot->states.items[i].value);
    }
    // The resources of an earlier restoration are released, unless some state still names it.
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        restored &= !scene->saves.kept.resources.count || !info.state_type ||
                    gft_same(info.module, gft_self) ||
                    scene_refs_add_among(
                        &held, &scene->saves.kept,
                        (scene_values){.type = info.state_type, .data = info.state, .count = 1});
    }
    scene_refs_release(&scene->saves.kept);
    scene->saves.kept = held;
    return restored;
}

static bool rewind_to(const scene_snapshot *snapshot, gft_error *error) {
    return gft_ecs->rewind(snapshot->header.ids.items, snapshot->header.ids.count, error);
}

// After `rewind_to`. False if there was no room for all of it, or with the cause that `fill` gave.
static bool fill_from(const restoration *work, gft_error *cause) {
    const scene_snapshot *snapshot = work->snapshot;
    bool whole = true;
    for (uint32_t i = 0; whole && i < snapshot->groups.count; i++) {
        whole = restore_group(&snapshot->groups.items[i]);
    }
    whole = whole && (!work->fill || work->fill(work->context, cause));
    whole &= restore_hierarchy(&snapshot->header);
    whole &= restore_states(snapshot);
    whole &= scene_restore_files(snapshot);
    gft_frame->set_step(snapshot->header.step);
    return whole;
}

// `before` is the running game, or NULL.
static bool replace(restoration *work, const scene_snapshot *before) {
    const scene_snapshot *snapshot = work->snapshot;
    if (!rewind_to(snapshot, work->error)) {
        return false;
    }
    gft_error cause = {"out of memory"};
    bool whole = fill_from(work, &cause);
    if (!whole && before && rewind_to(before, NULL) &&
        fill_from(&(restoration){.snapshot = before}, NULL)) {
        return gft_fail(work->error, "%s; the game is as it was", cause.message);
    }
    // The announcement comes first, so that modules have caught up when the restored events reach
    // them.
    gft_host->report(GFT_NEWS_WORLD_RESTORED, "scene", NULL);
    whole &= scene_restore_events(snapshot);
    whole &= scene_restore_captures(snapshot, before);
    work->replaced = true;
    return whole || gft_fail(work->error, "%s; only part of it has been restored", cause.message);
}

static void restore(void *context) {
    restoration *work = context;
    scene_follow_setting(); // or the first frame would add the first scene to the restored world
    // On the runtime's heap, so that it takes none of the world's budget.
    scene_snapshot before = scene_snapshot_blank((gft_allocator){0});
    work->done = !work->fill || scene_snapshot_take(&before, SCENE_COPY_SAVED)
                     ? replace(work, work->fill ? &before : NULL)
                     : gft_fail(work->error, "out of memory");
    // Following a scene file takes another copy of it, so these copies go first.
    scene_snapshot_free(&before);
    if (work->save) {
        scene_snapshot_free(work->save);
    }
    if (work->replaced) {
        scene_follow_edits();
    }
}

static bool restore_as_scene(restoration work) {
    return (gft_host->run_as(gft_self, restore, &work) ||
            gft_fail(work.error, "the scene module is suspended")) &&
           work.done;
}

bool scene_restore(const scene_snapshot *snapshot, gft_error *error) {
    return restore_as_scene((restoration){.snapshot = snapshot, .error = error});
}

bool scene_restore_save(scene_snapshot *snapshot, scene_fill_fn fill, void *context,
                        gft_error *error) {
    return restore_as_scene((restoration){snapshot, snapshot, fill, context, .error = error});
}
