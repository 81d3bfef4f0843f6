// Makes the world of a save that has been read, and has the runtime restore the rest.
#include "saves.h"

#include <graft/memory.h>

typedef struct restoration {
    scene_snapshot *snapshot;
    scene_fill_fn fill;
    void *context;
    gft_error *error;
    bool is_rewound; // the running world has gone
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

static bool restore_group(const scene_group *group) {
    const uint32_t count = group->columns.count;
    column_cursor *cursors = gft_new(scene->allocator, column_cursor, count + 1);
    gft_batch_column *columns = gft_new(scene->allocator, gft_batch_column, count + 1);
    for (uint32_t i = 0; cursors && i < count; i++) {
        cursors[i].values = group->columns.items[i].values;
    }
    const bool restored = cursors && columns && create_runs(group, cursors, columns);
    gft_delete(scene->allocator, columns, count + 1);
    gft_delete(scene->allocator, cursors, count + 1);
    return restored;
}

static bool restore_hierarchy(const scene_snapshot_header *header) {
    scene_clear_nodes();
    scene->hierarchy.motions.count = 0;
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

static bool keep_states(const scene_snapshot *snapshot) {
    scene_free_absent_states();
    bool kept = true;
    for (uint32_t i = 0; i < snapshot->states.count; i++) {
        kept &= scene_keep_if_absent(&snapshot->states.items[i]);
    }
    return kept;
}

static bool fill_world(void *context, gft_error *error) {
    restoration *work = context;
    const scene_snapshot *snapshot = work->snapshot;
    work->is_rewound =
        gft_ecs->rewind(snapshot->header.ids.items, snapshot->header.ids.count, error);
    bool whole = work->is_rewound;
    for (uint32_t i = 0; whole && i < snapshot->groups.count; i++) {
        whole = restore_group(&snapshot->groups.items[i]);
    }
    return whole && work->fill(work->context, error) && restore_hierarchy(&snapshot->header) &&
           keep_states(snapshot) && scene_bind_files(snapshot);
}

static void clear_world(void *context) {
    const restoration *work = context;
    if (work->is_rewound) {
        gft_ecs->rewind(NULL, 0, NULL);
        scene_clear_nodes();
    }
}

static bool replace_game(restoration *work) {
    const scene_snapshot *snapshot = work->snapshot;
    GFT_ARRAY(gft_part) parts = {0};
    bool listed = true;
    for (uint32_t i = 0; listed && i < snapshot->states.count; i++) {
        const scene_module_state *state = &snapshot->states.items[i];
        const gft_part_kind kind = state->is_capture ? GFT_PART_PARTICIPANT : GFT_PART_STATE;
        listed = gft_array_push(
            &parts, (gft_part){kind, 1, state->module, state->value.type, state->value.data});
    }
    for (uint32_t i = 0; listed && i < snapshot->events.count; i++) {
        const scene_values events = snapshot->events.items[i];
        listed = gft_array_push(
            &parts, (gft_part){GFT_PART_EVENTS, events.count, {0}, events.type, events.data});
    }
    if (!listed) {
        gft_array_free(&parts);
        return gft_fail(work->error, "out of memory");
    }
    scene->saves.opening_save = true;
    const bool replaced = gft_capture->restore_save(&(gft_saved_game){.part_count = parts.count,
                                                                      .parts = parts.items,
                                                                      .step = snapshot->header.step,
                                                                      .fill = fill_world,
                                                                      .clear = clear_world,
                                                                      .context = work},
                                                    work->error);
    scene->saves.opening_save = false;
    gft_array_free(&parts);
    return replaced;
}

static bool keep_resources(const scene_snapshot *snapshot) {
    scene_resource_refs held = {.resources.allocator = scene->allocator};
    bool kept = true;
    for (uint32_t i = 0; i < snapshot->states.count; i++) {
        kept &= scene_refs_add_all(&held, snapshot->states.items[i].value);
    }
    return scene_keep_resources(held) && kept;
}

static void restore(void *context) {
    restoration *work = context;
    scene_follow_setting(); // or the first frame would add the first scene to the restored world
    work->done = replace_game(work) &&
                 (keep_resources(work->snapshot) ||
                  gft_fail(work->error, "out of memory; only part of it has been restored"));
    scene_snapshot_free(work->snapshot); // first, since following a file takes another copy of it
    scene_follow_edits();
}

bool scene_restore_save(scene_snapshot *snapshot, scene_fill_fn fill, void *context,
                        gft_error *error) {
    restoration work = {snapshot, fill, context, .error = error};
    return (gft_host->run_as(gft_self, restore, &work) ||
            gft_fail(error, "the scene module is suspended")) &&
           work.done;
}
