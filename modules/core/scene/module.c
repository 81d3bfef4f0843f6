// The scene module. It is built in layers, each of which calls only the ones before it: state/ (the
// data), hierarchy/ (names, parents and transforms), files/ (scene files and prefabs) and saves/.
#include "references.h"
#include "saves/saves.h"

#include <graft/events.h>
#include <graft/jobs.h>
#include <graft/memory.h>
#include <graft/parking.h>
#include <graft/platform.h>
#include <graft/registry.h>

static const gft_scene_api api = {
    .spawn = scene_spawn,
    .destroy = scene_destroy,
    .find = scene_find,
    .name = scene_name,
    .parent = scene_parent,
    .set_parent = scene_set_parent,
    .load = scene_load,
    .unload = scene_unload,
    .dump = scene_dump,
    .instantiate = scene_instantiate,
    .snap = scene_snap,
    .save = scene_save,
    .open_save = scene_open_save,
    .snapshot = scene_snapshot_make,
    .restore = scene_snapshot_restore,
    .discard = scene_snapshot_discard,
    .next_child = scene_next_child,
    .participant = scene_add_participant,
};

// Applied files follow each edit of a struct as the world does, so that the edit itself is no
// difference to apply. If memory runs out here, the next save of the file tries again.
GFT_LISTENER(on_module_change, gft_module_change, change) {
    scene_unload_ownerless();
    scene_discard_ownerless();
    scene_retry_files(true);
    for (uint32_t i = 0; i < stage->files.instances.count; i++) {
        if (stage->files.instances.items[i].origin == SCENE_FROM_FILE) {
            scene_outline_migrate(&stage->files.instances.items[i].applied);
        }
    }
}

GFT_LISTENER(on_change, gft_resource_change, change) {
    if (change->state == GFT_RESOURCE_READY &&
        gft_resource->info(change->resource).type == gft_type_of(gft_scene_file)) {
        scene_retry_files(false);
    }
}

static void on_reload(void) {
    // In case a fault cut a load or a save short.
    stage->files.directory = NULL;
    stage->saves.save_document = NULL;
    stage->saves.writing_save = false;
    scene_follow_files();
    scene_let_go_of_mended();
}

static void init(void) {
    stage->allocator = gft_memory->domain(&(gft_allocator_desc){.name = GFT_DOMAIN_WORLD}, NULL);
    stage->hierarchy.nodes.allocator = stage->hierarchy.poses.allocator = stage->allocator;
    stage->hierarchy.by_name.allocator = stage->hierarchy.displaced.allocator = stage->allocator;
    stage->hierarchy.levels.allocator = stage->hierarchy.motions.allocator = stage->allocator;
    stage->files.instances.allocator = stage->saves.snapshots.allocator = stage->allocator;
    stage->saves.kept.resources.allocator = stage->saves.absent_states.allocator = stage->allocator;
    stage->files.broken_uses.allocator = stage->allocator;
    gft_ecs->make_sparse(gft_type_of(scene_order));
}

static void attach(void) {
    const gft_loader loader = {.struct_size = sizeof loader,
                               .name = "scene",
                               .type = gft_type_of(gft_scene_file),
                               .extensions = ".scene.json .prefab.json",
                               .recognize = scene_recognize,
                               .load = scene_parse,
                               .placeholder = scene_placeholder};
    const gft_json_codec codec = {.struct_size = sizeof codec,
                                  .family = gft_type_of(gft_entity)->family,
                                  .read = scene_read_reference,
                                  .write = scene_write_reference};
    gft_resource->loader(&loader);
    gft_json->codec(&codec);
    gft_json->codec(&(gft_json_codec){
        .family = "*", .read = scene_read_other_handle, .write = scene_write_other_handle});
    gft_events->listen(&on_module_change);
    gft_events->listen(&on_change);
    scene_attach_tree();
    scene_attach_transforms();
    scene_attach_motion();
    scene_attach_parking();
    gft_frame->hook(GFT_PHASE_RELOAD, "files", on_reload);
}

static void shutdown(void) {
    if (stage->files.awaiting_file) {
        gft_log_error("the scene %s never loaded", gft_name_text(stage->files.first_path));
        gft_host->quit(false);
    }
    for (uint32_t i = 0; i < stage->files.instances.count; i++) {
        scene_outline_free(&stage->files.instances.items[i].applied);
    }
    scene_free_parked();
    scene_free_snapshots();
}

GFT_MODULE(scene, provides(scene, api), uses(ecs), uses(resource), uses(memory), uses(types),
           uses(json), uses(jobs), uses(platform), uses(frame), uses(events), uses(registry),
           uses(parking), state(stage), settings(settings), init, attach, shutdown, not_saved);
