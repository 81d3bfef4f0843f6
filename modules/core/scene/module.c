// The scene module. It is built in layers, each of which calls only the ones before it: state/ (the
// data), hierarchy/ (names, parents and transforms), files/ (scene files and prefabs) and saves/.
#include "references.h"
#include "saves/saves.h"

#include <graft/events.h>
#include <graft/jobs.h>
#include <graft/journal.h>
#include <graft/memory.h>
#include <graft/parking.h>
#include <graft/platform.h>
#include <graft/registry.h>
#include <graft/timeline.h>
#include <graft/watch.h>

static gft_snapshot snapshot(gft_error *error) {
    return gft_capture->take(error);
}

static bool restore(gft_snapshot taken, gft_error *error) {
    return gft_capture->restore(taken, error);
}

static void discard(gft_snapshot taken) {
    gft_capture->discard(taken);
}

static void add_participant(const gft_participant *participant) {
    gft_capture->participant(participant);
}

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
    .snapshot = snapshot,
    .restore = restore,
    .discard = discard,
    .next_child = scene_next_child,
    .participant = add_participant,
    .import = scene_import,
    .hidden = scene_hidden,
};

static const gft_scene_files_api files_api = {
    .level_at = scene_level_at,
    .origin = scene_origin_of,
    .entity = scene_entity_of,
    .entry = scene_entry_at,
    .component = scene_stated_component,
    .follow = scene_follow_now,
    .reset_levels = scene_reset_levels,
    .makes_child = scene_makes_child,
    .children_made = scene_children_made,
    .is_made_child = scene_is_made_child,
    .lead_on = scene_lead_on,
};

// Applied files follow each edit of a struct as the world does, so that the edit itself is no
// difference to apply. If memory runs out here, the next edit of the file tries again.
GFT_LISTENER(on_module_change, gft_module_change, change) {
    scene_spawners_update();
    scene_unload_ownerless();
    scene_retry_files(true);
    for (uint32_t i = 0; i < scene->files.instances.count; i++) {
        if (scene->files.instances.items[i].origin == SCENE_FROM_FILE) {
            scene_definition_migrate(&scene->files.instances.items[i].applied);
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
    scene->files.paths = NULL;
    scene->saves.save_document = NULL;
    scene->saves.writing_save = scene->saves.opening_save = false;
    if (gft_frame->time()->held && !gft_frame->time()->editing) {
        return;
    }
    scene_follow_edits();
    scene_follow_setting();
    scene_release_failed_prefabs();
}

static void init(void) {
    scene->allocator = gft_memory->domain(&(gft_allocator_desc){.name = GFT_DOMAIN_WORLD}, NULL);
    scene->hierarchy.nodes.allocator = scene->hierarchy.matrices.allocator = scene->allocator;
    scene->hierarchy.by_name.allocator = scene->hierarchy.reparented.allocator = scene->allocator;
    scene->hierarchy.levels.allocator = scene->hierarchy.motions.allocator = scene->allocator;
    scene->files.instances.allocator = scene->allocator;
    scene->saves.kept.resources.allocator = scene->saves.absent_states.allocator = scene->allocator;
    scene->files.failed_uses.allocator = scene->files.retries.allocator = scene->allocator;
    scene->hierarchy.roots.list.allocator = scene->hierarchy.roots.by_name.allocator =
        scene->allocator;
    scene->files.spawners.allocator = scene->files.made_children.allocator = scene->allocator;
}

static void attach(void) {
    const gft_loader loader = {.struct_size = sizeof loader,
                               .name = "scene",
                               .type = gft_type_of(gft_scene_file),
                               .extensions = ".scene.json .prefab.json",
                               .recognize = scene_recognize,
                               .load = scene_parse,
                               .placeholder = scene_placeholder,
                               .probe = scene_probe};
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
    scene_attach_interpolation();
    scene_attach_parking();
    scene_attach_participant();
    gft_frame->hook(GFT_PHASE_RELOAD, "files", on_reload);
}

static void shutdown(void) {
    if (scene->files.awaiting_file) {
        gft_log_error("the scene %s never loaded", gft_name_text(scene->files.first_path));
        gft_host->quit(false);
    }
    for (uint32_t i = 0; i < scene->files.instances.count; i++) {
        scene_definition_free(&scene->files.instances.items[i].applied);
    }
    for (uint32_t i = 0; i < scene->files.spawners.count; i++) {
        scene_template_free(&scene->files.spawners.items[i].prepared);
    }
    scene_free_parked();
    scene_free_absent_states();
}

GFT_MODULE(scene, provides(scene, api), provides(scene_files, files_api), uses(ecs), uses(resource),
           uses(memory), uses(types), uses(json), uses(jobs), uses(platform), uses(frame),
           uses(events), uses(registry), uses(parking), uses(capture), uses(timeline),
           uses(journal), state(scene), settings(settings), init, attach, shutdown, not_saved,
           components(gft_transform, gft_hidden), formats(scene = scene_file_keys));
