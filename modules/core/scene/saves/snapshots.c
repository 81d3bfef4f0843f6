// The snapshots that modules ask for, which stay in memory and keep their resources loaded.
#include "saves.h"

typedef struct retention {
    scene_snapshot *snapshot;
    bool held;
} retention;

static void hold_values(scene_values values, void *context) {
    retention *work = context;
    work->held &= scene_refs_add_all(&work->snapshot->held, values);
}

// Those in the sources are held too, or one that was freed and loaded again would seem an edit.
static void hold_resources(void *context) {
    retention *work = context;
    scene_snapshot *snapshot = work->snapshot;
    work->held = true;
    scene_snapshot_each(snapshot, true, hold_values, work);
    for (uint32_t i = 0; i < snapshot->header.files.count; i++) {
        work->held &=
            scene_refs_add(&snapshot->held, gft_handle_of(snapshot->header.files.items[i].file));
    }
    for (uint32_t i = 0; i < snapshot->sources.count; i++) {
        const scene_definition *definition = &snapshot->sources.items[i].definition;
        for (uint32_t n = 0; n < definition->components.count; n++) {
            const scene_component component = definition->components.items[n];
            hold_values((scene_values){.type = component.type, .data = component.value, .count = 1},
                        work);
        }
    }
}

static void release_refs(void *context) {
    scene_refs_release(context);
}

void scene_snapshot_discard(gft_snapshot handle) {
    scene_snapshot *snapshot = gft_table_get(&scene->saves.snapshots, handle);
    if (snapshot) {
        gft_host->run_as(gft_self, release_refs, &snapshot->held);
        scene_snapshot_free(snapshot);
        gft_table_remove(&scene->saves.snapshots, handle);
    }
}

gft_snapshot scene_snapshot_make(gft_error *error) {
    if (!scene_may_save("gft_scene->snapshot", error)) {
        return (gft_snapshot){0};
    }
    const gft_handle added = gft_table_add(&scene->saves.snapshots);
    const gft_snapshot handle = gft_handle_as(gft_snapshot, added);
    retention work = {.snapshot = gft_table_get(&scene->saves.snapshots, handle)};
    if (work.snapshot) {
        *work.snapshot = scene_snapshot_blank(scene->allocator);
        work.snapshot->owner = gft_host->caller();
        if (scene_snapshot_take(work.snapshot, SCENE_COPY_ALL) &&
            gft_host->run_as(gft_self, hold_resources, &work) && work.held) {
            return handle;
        }
    }
    scene_snapshot_discard(handle);
    gft_fail(error, "out of memory for a snapshot");
    return (gft_snapshot){0};
}

bool scene_snapshot_restore(gft_snapshot handle, gft_error *error) {
    const scene_snapshot *snapshot = gft_table_get(&scene->saves.snapshots, handle);
    if (!snapshot) {
        return gft_fail(error, "the snapshot is null, or has been discarded");
    }
    return scene_may_save("gft_scene->restore", error) && scene_restore(snapshot, error);
}

void scene_discard_ownerless(void) {
    for (uint32_t slot = 0; slot < scene->saves.snapshots.capacity; slot++) {
        if (gft_table_used(&scene->saves.snapshots, slot) &&
            !gft_host->module_name(scene->saves.snapshots.items[slot].owner)) {
            scene_snapshot_discard(
                gft_handle_as(gft_snapshot, gft_table_handle(&scene->saves.snapshots, slot)));
        }
    }
}

void scene_free_snapshots(void) {
    for (uint32_t slot = 0; slot < scene->saves.snapshots.capacity; slot++) {
        if (gft_table_used(&scene->saves.snapshots, slot)) {
            scene_snapshot_free(&scene->saves.snapshots.items[slot]);
        }
    }
    while (scene->saves.absent_states.count) {
        scene_values_free(gft_array_pop(&scene->saves.absent_states).value);
    }
}
