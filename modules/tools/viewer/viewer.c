// The viewer module: shows one file, whatever it is, for `graft view`.
#include "state.h"

#define is_a(info, Type) ((info).type && strcmp((info).type->name, gft_type_of(Type)->name) == 0)

static void close_file(void) {
    if (!gft_is_null(viewer->scene)) {
        gft_scene->unload(viewer->scene);
        viewer->scene = (gft_scene_file){0};
    }
    if (!gft_is_null(viewer->file)) {
        gft_resource->release(viewer->file);
    }
}

static bool open_file(gft_error *error) {
    const char *path = gft_name_text(settings->file);
    if (!*path) {
        return gft_fail(error, "there is no file to show; use `graft view FILE`");
    }
    const gft_entry_kind kind = gft_platform->entry_kind(path);
    if (kind != GFT_ENTRY_FILE) {
        return gft_fail(error, "%s: %s", path,
                        kind == GFT_ENTRY_MISSING ? "there is no such file" : "this is not a file");
    }
    const gft_handle file = gft_resource->load(NULL, path);
    const gft_resource_info info = gft_resource->info(file);
    if (gft_is_null(file)) {
        return gft_fail(error, "%s cannot be loaded", path);
    }
    if (is_a(info, gft_shader)) {
        gft_resource->release(file);
        return gft_fail(error, "%s is a shader; view a material that uses it", path);
    }
    close_file();
    viewer->file = file;
    viewer->opening = (gft_vec3){0};
    viewer->opening_version = 0;
    viewer->path = settings->file;
    gft_window->set_title(gft_path_name(path));
    return true;
}

static void init(void) {
    gft_error error;
    if (!open_file(&error)) {
        gft_module_fail("%s", error.message);
        return;
    }
    viewer->subject = gft_scene->spawn(NULL);
    viewer->camera = gft_scene->spawn(NULL);
    if (gft_is_null(viewer->subject) || !gft_add(viewer->camera, gft_camera)) {
        gft_module_fail("out of memory");
    }
}

static void show_model(gft_drawable *drawable, uint32_t version) {
    drawable->model = gft_handle_as(gft_model, viewer->file);
    if (viewer->opening_version != version + 1) {
        viewer->opening_version = version + 1;
        viewer->opening = room_opening(gft_model_get(drawable->model));
    }
}

static void show_image(gft_drawable *drawable, gft_transform *transform) {
    if (gft_is_null(viewer->quad)) {
        viewer->quad = gft_model_load("models/quad.obj");
        viewer->unlit = gft_material_load("materials/picture.material.json");
    }
    drawable->model = viewer->quad;
    drawable->material = viewer->unlit;
    drawable->image = gft_handle_as(gft_image, viewer->file);
    const gft_image_data *image = gft_image_get(drawable->image);
    transform->scale.x = (float)image->width / (float)image->height;
}

static void show_material(gft_drawable *drawable) {
    if (gft_is_null(viewer->sphere)) {
        viewer->sphere = gft_model_load("models/sphere.obj");
    }
    drawable->model = viewer->sphere;
    drawable->material = gft_handle_as(gft_material, viewer->file);
}

// Under a colourless sky, so that colours are the file's own.
static void show_subject(gft_resource_info info) {
    gft_sky *sky = gft_add(viewer->subject, gft_sky);
    if (sky) {
        *sky = (gft_sky){.zenith = {0.6f, 0.6f, 0.6f, 1},
                         .horizon = {0.75f, 0.75f, 0.75f, 1},
                         .ground = {0.16f, 0.16f, 0.16f, 1},
                         .ambient = 0.85f};
    }
    gft_drawable *drawable = gft_add(viewer->subject, gft_drawable);
    if (!drawable) {
        return;
    }
    gft_transform *transform = gft_get(viewer->subject, gft_transform);
    *transform = gft_defaults(gft_transform);
    *drawable = gft_defaults(gft_drawable); // whose null model is the placeholder
    if (is_a(info, gft_model)) {
        show_model(drawable, info.version);
    } else if (is_a(info, gft_image)) {
        show_image(drawable, transform);
    } else if (is_a(info, gft_material)) {
        show_material(drawable);
    }
    clips_update(drawable->model);
}

static void clear_subject(void) {
    gft_remove(viewer->subject, gft_drawable);
    gft_remove(viewer->subject, gft_animator);
    gft_remove(viewer->subject, gft_sky);
}

// A game that lends its modules has made entities of its own as it started.
static void clear_game(void) {
    for (uint32_t index = 0; index < gft_ecs->index_limit(); index++) {
        const gft_entity entity = gft_ecs->entity_at(index);
        if (!gft_is_null(entity) && gft_module_is_game(gft_ecs->owner(entity))) {
            gft_scene->destroy(entity);
        }
    }
}

// A file that no loader could make out may turn into any kind when it is fixed.
static void update(void) {
    gft_error error;
    if (gft_host->options()->dormant && gft_frame->time()->frame == 0) {
        clear_game();
    }
    if (viewer->path.text != settings->file.text && !open_file(&error)) {
        viewer->path = settings->file;
        gft_log_error("%s", error.message);
    }
    const gft_resource_info info = gft_resource->info(viewer->file);
    const gft_image image = gft_handle_as(gft_image, viewer->file);
    const bool is_sheet = gft_draw && is_a(info, gft_image) && gft_image_get(image)->sheet;
    sheet_update(is_sheet ? image : (gft_image){0});
    if (is_a(info, gft_tilemap_file) && gft_resource_has_loaded(viewer->file)) {
        clear_subject();
        maps_show(gft_handle_as(gft_tilemap_file, viewer->file));
        return;
    }
    gft_remove(viewer->subject, gft_tilemap);
    if (is_sheet) {
        clear_subject();
    } else if (!is_a(info, gft_scene_file) || !gft_resource_has_loaded(viewer->file)) {
        show_subject(info);
    } else if (gft_is_null(viewer->scene)) {
        clear_subject();
        viewer->scene = gft_scene->load(info.path);
    }
}

static void frame_subject(void) {
    const gft_resource_info info = gft_resource->info(viewer->file);
    framing_update(is_a(info, gft_image), clips_follow());
}

static void attach(void) {
    gft_frame->hook(GFT_PHASE_TRANSFORMS, "frame_subject", frame_subject);
}

static void shutdown(void) {
    if (!gft_resource_has_loaded(viewer->file)) {
        gft_host->quit(false);
    }
}

GFT_MODULE(viewer, uses(resource), uses(ecs), uses(scene), uses(window), uses(input), uses(frame),
           uses(platform), uses(memory), optional(animation), optional(draw), optional(ui),
           state(viewer), settings(settings), init, attach, update, shutdown, not_saved);
