// Reloads a scene file that has not itself changed, when something that it depends on has.
#include "files.h"

static void drop_failed_use(uint32_t index) {
    gft_resource->release(scene->files.failed_uses.items[index].use.prefab);
    gft_array_remove(&scene->files.failed_uses, index);
}

void scene_keep_failed_prefabs(gft_handle user, const gft_scene_file_data *failed) {
    for (uint32_t i = scene->files.failed_uses.count; i-- > 0;) {
        if (gft_same(scene->files.failed_uses.items[i].user, user)) {
            drop_failed_use(i);
        }
    }
    for (uint32_t i = 0; i < failed->prefabs.count; i++) {
        if (gft_array_push(&scene->files.failed_uses,
                           (scene_failed_use){user, failed->prefabs.items[i]})) {
            gft_resource->retain(failed->prefabs.items[i].prefab);
        }
    }
}

void scene_release_failed_prefabs(void) {
    for (uint32_t i = scene->files.failed_uses.count; i-- > 0;) {
        const gft_resource_state state =
            gft_resource->info(scene->files.failed_uses.items[i].user).state;
        if (state == GFT_RESOURCE_READY || state == GFT_RESOURCE_MISSING) {
            drop_failed_use(i);
        }
    }
}

void scene_set_unknown(gft_handle file, scene_unknown unknown) {
    if (unknown == SCENE_UNKNOWN_NOTHING) {
        gft_map_remove(&scene->files.retries, file.index);
        return;
    }
    scene_retry *retry = gft_map_put(&scene->files.retries, file.index);
    if (retry) {
        *retry = (scene_retry){file, unknown};
    } else {
        gft_log_error("out of memory: %s will not be read again when a module changes",
                      gft_resource->info(file).path);
    }
}

scene_unknown scene_unknown_of(gft_handle file) {
    const scene_retry *retry = gft_map_get(&scene->files.retries, file.index);
    return retry && gft_same(retry->file, file) ? retry->unknown : SCENE_UNKNOWN_NOTHING;
}

static bool is_outdated(scene_prefab_use use) {
    return gft_resource->info(use.prefab).version != use.version;
}

// Whether a prefab has changed since the file's last load, whether or not that succeeded.
static bool has_outdated_prefab(gft_handle file, bool failed) {
    const gft_scene_file_data *data = gft_scene_file_get(gft_handle_as(gft_scene_file, file));
    bool outdated = false;
    for (uint32_t i = 0; !failed && data && i < data->prefabs.count; i++) {
        outdated |= is_outdated(data->prefabs.items[i]);
    }
    for (uint32_t i = 0; failed && i < scene->files.failed_uses.count; i++) {
        const scene_failed_use *failure = &scene->files.failed_uses.items[i];
        outdated |= gft_same(failure->user, file) && is_outdated(failure->use);
    }
    return outdated;
}

void scene_retry_files(bool modules_changed) {
    for (gft_handle file = {0}; file = gft_resource->next(file), !gft_is_null(file);) {
        const gft_resource_info info = gft_resource->info(file);
        if (info.type == gft_type_of(gft_scene_file) &&
            ((modules_changed && scene_unknown_of(file) != SCENE_UNKNOWN_NOTHING) ||
             has_outdated_prefab(file, info.error != NULL))) {
            scene_set_unknown(file, SCENE_UNKNOWN_NOTHING); // the reload sets it, if it is parsed
            gft_resource->reload(file);
        }
    }
}
