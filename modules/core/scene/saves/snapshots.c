// The snapshots that modules ask for, which stay in memory and keep their resources loaded.
#include "saves.h"

typedef struct holding {
    scene_snapshot *snapshot;
    bool held;
} holding;

static void hold_values(scene_values values, void *context) {
    holding *work = context;
    work->held &= scene_hold_all_in(&work->snapshot->held, values);
}

// Those in the sources are held too, or one that was freed and loaded again would seem an edit.
static void hold_resources(void *context) {
    holding *work = context;
    scene_snapshot *snapshot = work->snapshot;
    work->held = true;
    scene_snapshot_each(snapshot, true, hold_values, work);
    for (uint32_t i = 0; i < snapshot->roster.files.count; i++) {
        work->held &=
            scene_hold(&snapshot->held, gft_handle_of(snapshot->roster.files.items[i].file));
    }
    for (uint32_t i = 0; i < snapshot->sources.count; i++) {
        const scene_outline *outline = &snapshot->sources.items[i].outline;
        for (uint32_t n = 0; n < outline->parts.count; n++) {
            const scene_part part = outline->parts.items[n];
            hold_values((scene_values){.type = part.type, .data = part.value, .count = 1}, work);
        }
    }
}

static void let_go(void *context) {
    scene_let_go(context);
}

void scene_snapshot_discard(gft_snapshot handle) {
    scene_snapshot *snapshot = gft_table_get(&stage->saves.snapshots, handle);
    if (snapshot) {
        gft_host->run_as(gft_self, let_go, &snapshot->held);
        scene_snapshot_free(snapshot);
        gft_table_remove(&stage->saves.snapshots, handle);
    }
}

gft_snapshot scene_snapshot_make(gft_error *error) {
    if (!scene_may_save("gft_scene->snapshot", error)) {
        return (gft_snapshot){0};
    }
    const gft_handle added = gft_table_add(&stage->saves.snapshots);
    const gft_snapshot handle = gft_handle_as(gft_snapshot, added);
    holding work = {.snapshot = gft_table_get(&stage->saves.snapshots, handle)};
    if (work.snapshot) {
        *work.snapshot = scene_snapshot_blank(stage->allocator);
        work.snapshot->owner = gft_host->caller();
        if (scene_snapshot_take(work.snapshot) &&
            gft_host->run_as(gft_self, hold_resources, &work) && work.held) {
            return handle;
        }
    }
    scene_snapshot_discard(handle);
    gft_fail(error, "out of memory for a snapshot");
    return (gft_snapshot){0};
}

bool scene_snapshot_restore(gft_snapshot handle, gft_error *error) {
    const scene_snapshot *snapshot = gft_table_get(&stage->saves.snapshots, handle);
    if (!snapshot) {
        return gft_fail(error, "the snapshot is null, or has been discarded");
    }
    return scene_may_save("gft_scene->restore", error) && scene_restore(snapshot, false, error);
}

void scene_discard_ownerless(void) {
    for (uint32_t slot = 0; slot < stage->saves.snapshots.capacity; slot++) {
        if (gft_table_used(&stage->saves.snapshots, slot) &&
            !gft_host->module_name(stage->saves.snapshots.items[slot].owner)) {
            scene_snapshot_discard(
                gft_handle_as(gft_snapshot, gft_table_handle(&stage->saves.snapshots, slot)));
        }
    }
}

void scene_free_snapshots(void) {
    for (uint32_t slot = 0; slot < stage->saves.snapshots.capacity; slot++) {
        if (gft_table_used(&stage->saves.snapshots, slot)) {
            scene_snapshot_free(&stage->saves.snapshots.items[slot]);
        }
    }
    while (stage->saves.absent_states.count) {
        scene_values_free(gft_array_pop(&stage->saves.absent_states).value);
    }
}
