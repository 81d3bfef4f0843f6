// The scene module: names, hierarchy, transforms and scene files.
#include "stage.h"

#include <graft/events.h>
#include <graft/jobs.h>
#include <graft/memory.h>
#include <graft/platform.h>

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
};

// Applied files follow each edit of a struct as the world does, because a field's former name is
// known for only one edit. If memory runs out here, the next save of the file tries again.
GFT_LISTENER(on_news, gft_news, news) {
    if (strstr(gft_name_text(news->event), "module.")) {
        scene_unload_ownerless();
        for (uint32_t i = 0; i < stage->instances.count; i++) {
            scene_outline_migrate(&stage->instances.items[i].applied);
        }
    }
}

static void on_reload(void) {
    stage->directory = NULL; // in case a fault cut a load short
    scene_follow_files();
}

static void init(void) {
    stage->allocator = gft_memory->domain(&(gft_allocator_desc){.name = GFT_DOMAIN_WORLD}, NULL);
    stage->nodes.allocator = stage->allocator;
    stage->links.allocator = stage->allocator;
    stage->level_ends.allocator = stage->allocator;
    stage->instances.allocator = stage->allocator;
}

static void attach(void) {
    const gft_loader loader = {.size = sizeof loader,
                               .name = "scene",
                               .type = gft_type_of(gft_scene_file),
                               .extensions = ".scene.json",
                               .recognize = scene_recognize,
                               .load = scene_parse,
                               .placeholder = scene_placeholder};
    const gft_json_codec codec = {.size = sizeof codec,
                                  .family = gft_type_of(gft_entity)->family,
                                  .read = scene_read_reference,
                                  .write = scene_write_reference};
    gft_resource->loader(&loader);
    gft_json->codec(&codec);
    gft_events->listen(&on_news);
    gft_frame->hook(GFT_PHASE_RELOAD, "files", on_reload);
    gft_frame->hook(GFT_PHASE_TRANSFORMS, "transforms", scene_propagate);
}

static void shutdown(void) {
    if (stage->awaiting_file) {
        gft_log_error("the scene %s never loaded", gft_name_text(stage->first_path));
        gft_host->quit(false);
    }
    for (uint32_t i = 0; i < stage->instances.count; i++) {
        scene_outline_free(&stage->instances.items[i].applied);
    }
}

GFT_MODULE(scene, provides(scene, api), uses(ecs), uses(resource), uses(memory), uses(types),
           uses(json), uses(jobs), uses(platform), uses(frame), uses(events), state(stage),
           settings(settings), init, attach, shutdown, not_saved);
