// What a renderer draws: components that it finds on entities with a gft_world_transform.
//
//     gft_add(gft_scene->spawn("cube"), gft_drawable)->model = gft_model_load("models/cube.obj");
//
// That alone gives a picture: a world with no camera, no light or no sky gets a default one. For
// 2D, see <graft/draw.h>.
#ifndef GRAFT_RENDERER_H
#define GRAFT_RENDERER_H

#include <graft/model.h>

// How a gft_camera projects the world onto its picture.
GFT_ENUM(gft_projection, GFT_PROJECTION_PERSPECTIVE, GFT_PROJECTION_ORTHOGRAPHIC);

// A component that views the world along its entity's -Z. Of the cameras with no target, the window
// shows the one with the highest priority.
GFT_STRUCT(gft_camera,
    (gft_projection, projection) help("With perspective, or without"),
    (float, field_of_view, 50)
        help("Perspective: degrees from the bottom to the top") range(0, 180),
    (float, height, 10) help("Orthographic: metres from the bottom to the top") range(0, INFINITY),
    (float, near_clip, 0.1f) help("Nothing nearer is drawn"),
    (float, far_clip, 1000) help("Nothing further is drawn") range(0, INFINITY),
    (float, exposure, 1) help("Multiplies all light before tone mapping") range(0, INFINITY),
    (gft_color, background, {0, 0, 0, 0}) help("Shown in place of the sky, unless its alpha is 0"),
    (int, priority) help("Of several cameras, the window shows the highest"),
    (gft_image, target)
        help("Optional: it renders into this image in each frame, at the image's size"));

// A component that lights the world. Directional and spot lights shine along their entity's -Z. The
// brightest directional light is the sun.
GFT_STRUCT(gft_light,
    (gft_light_kind, kind) help("A lamp, a spot or a sun"),
    (gft_color, color, {1, 1, 1, 1}) help("Of its light"),
    (float, intensity, 1)
        help("1 lights a facing white surface fully; for a lamp, at 1 metre") range(0, INFINITY),
    (float, range, 10) help("Where a lamp's light ends; for the sun, how far its shadows reach")
        range(0, INFINITY),
    (bool, shadows) help("It casts shadows, if it is the sun"),
    (float, inner_cone, 20)
        help("Degrees from a spot's axis at which it begins to fade") range(0, 180),
    (float, outer_cone, 30) help("Degrees from a spot's axis at which it is dark") range(0, 180));

// A component that sets the backdrop, which also lights every surface and is reflected in smooth
// ones. It needs no transform. If there are several, only one is used.
GFT_STRUCT(gft_sky,
    (gft_color, zenith, {0.13f, 0.24f, 0.48f, 1}) help("The colour overhead"),
    (gft_color, horizon, {0.52f, 0.58f, 0.66f, 1}) help("The colour at the horizon, and of fog"),
    (gft_color, ground, {0.1f, 0.11f, 0.13f, 1}) help("The colour underfoot"),
    (float, ambient, 1) help("Multiplies the light that it gives") range(0, INFINITY),
    (float, sun_glow) help("How much of the sun's light is seen around it") range(0, INFINITY),
    (float, fog) help("Per metre: at 1 / fog metres, a surface is half lost in the horizon")
        range(0, INFINITY),
    (gft_image, image)
        help("An equirectangular panorama in place of the colours, with its middle at -Z"),
    (float, brightness, 1) help("Multiplies the image") range(0, INFINITY),
    (float, rotation) help("Of the image, in degrees about Y"),
    (float, blur) help("Of the image as a backdrop") range(0, 1));

// A post-processing component: it sends the window's whole picture through a shader that includes
// "shaders/screen.glsl". It needs no transform.
GFT_STRUCT(gft_screen_pass,
    (gft_shader, shader) help("The picture goes through it"),
    (gft_material, material) help("Optional: its parameters, and its shader if `shader` is null"),
    (gft_vec4, values) help("The shader's `values`, for what changes as the game runs"),
    (int, order) help("Lower ones come first"),
    (bool, over_2d) help("It runs after the 2D drawing, and so affects sprites and text too"));

// The renderer's statistics, from gft_renderer->counts.
GFT_STRUCT(gft_render_counts,
    // The last frame's 3D drawing, over all cameras and without shadows.
    (uint64_t, triangles),
    (uint32_t, instances), // parts of drawables that were drawn
    (uint32_t, draws), // draw calls
    (uint32_t, culled), // parts of drawables that were out of sight
    (uint32_t, lights), // in sight, other than the sun
    // The last frame's other work.
    (uint64_t, shadow_triangles),
    (uint32_t, shadow_draws),
    (uint32_t, quads), // in 2D: one for each sprite, shape and glyph
    (uint32_t, quad_draws),
    (uint32_t, state_changes), // of program, mesh, texture, sampler, winding or culling
    (uint32_t, updated),       // instances whose data was written
    (bool, sorted),            // the instances were sorted again
    (uint64_t, uploaded_bytes),
    // On the GPU now.
    (uint64_t, gpu_bytes), // of meshes, textures, pictures and buffers
    (uint32_t, models),
    (uint32_t, images),
    (uint32_t, programs),
    (uint32_t, retired), // GL objects that wait for the GPU to be done with them
    (uint64_t, posed), // animated entities whose poses the last frame worked out
    (fixed(uint64_t, 7), spare));

// Whether a resource has been uploaded to the GPU.
GFT_ENUM(gft_gpu_state,
    GFT_GPU_ABSENT,    // nothing has been drawn with it, or it is of a kind that has no copy there
    GFT_GPU_UPLOADING, // an earlier version, if any, is shown meanwhile
    GFT_GPU_RESIDENT, // it is ready to be drawn
    GFT_GPU_FAILED); // a shader that does not compile

// The state and the size of the GPU's copy of a model, an image, a font or a shader.
typedef struct gft_gpu_copy {
    gft_gpu_state state;
    uint64_t bytes;
    GFT_SPARE(1);
} gft_gpu_copy;

// New pixels for a rectangle of an image, which is measured in pixels from the image's top left.
typedef struct gft_image_patch {
    uint32_t x, y, width, height;
    const uint8_t *pixels; // as in gft_image_data, in rows of `width`
    GFT_SPARE(1);
} gft_image_patch;

// What a game can ask of the renderer, beyond what its components say.
GFT_INTERFACE(renderer, 1,
    // Saves the last frame that was drawn, as a PNG file. Fails if none has been drawn, or if the
    // file cannot be written. Main thread.
    (bool, screenshot, (const char *path, gft_error *error)),
    // Shows lines of text over the picture, in place of the last text on that topic. A NULL text
    // clears the topic. Both are copied, the text up to 4,095 bytes. Main thread.
    (void, banner, (const char *topic, const char *text)),
    // The last frame's statistics, and what is on the GPU now. Main thread.
    (gft_render_counts, counts, (void)),
    // Describes the GPU's copy of a resource. Its state is GFT_GPU_ABSENT if there is none. Main
    // thread.
    (gft_gpu_copy, gpu_copy, (gft_handle resource)),
    // Replaces part of the image as it is drawn, until the resource is next loaded. The pixels are
    // copied, and the resource's own data stays as it is. It is cheap enough for every frame. Fails
    // if the image has not loaded, the patch does not fit, or the GPU has no room. Main thread.
    (bool, update_image, (gft_image image, const gft_image_patch *patch, gft_error *error)),
    // Replaces mesh `index` of the model as it is drawn, until the resource is next loaded. The
    // mesh is copied, without its `material` and `bounds`, and the resource's own data stays as it
    // is. It is cheap enough for every frame. Fails if the model has not loaded or has no such
    // mesh, the mesh is invalid, or the GPU has no room. Main thread.
    (bool, update_mesh, (gft_model model, uint32_t index, const gft_mesh *mesh, gft_error *error)),
    // How many rows of pixels the banners covered at the top of the last frame. Main thread.
    (uint32_t, banner_height, (void)));

// For renderers: checks the arguments of `update_image`. Fails if the image has not loaded, or the
// patch does not fit it or has no pixels. Main thread.
static inline bool gft_image_patch_check(gft_image image, const gft_image_patch *patch,
                                         gft_error *error) {
    const gft_resource_info info = gft_resource->info(gft_handle_of(image));
    if (!gft_resource_has_loaded(gft_handle_of(image))) {
        return gft_fail(error, "cannot update an image that has not loaded");
    }
    const gft_image_data *data = gft_image_get(image);
    if ((uint64_t)patch->x + patch->width > data->width ||
        (uint64_t)patch->y + patch->height > data->height) {
        return gft_fail(error, "%s is %ux%u, so a patch of %ux%u at %u, %u does not fit", info.path,
                        data->width, data->height, patch->width, patch->height, patch->x, patch->y);
    }
    return patch->pixels || gft_fail(error, "%s: the patch has no pixels", info.path);
}

// For renderers: checks the arguments of `update_mesh`, and writes the mesh's bounds. Fails if the
// model has not loaded or has no such mesh, or if the mesh is invalid. Main thread.
static inline bool gft_mesh_update_check(gft_model model, uint32_t index, const gft_mesh *mesh,
                                         gft_box *bounds, gft_error *error) {
    const gft_resource_info info = gft_resource->info(gft_handle_of(model));
    if (!gft_resource_has_loaded(gft_handle_of(model))) {
        return gft_fail(error, "cannot update a model that has not loaded");
    }
    if (index >= gft_model_get(model)->mesh_count) {
        return gft_fail(error, "%s has no mesh %u", info.path, index);
    }
    return gft_mesh_check(mesh, bounds, error) ||
           gft_fail(error, "%s: %s", info.path, error ? error->message : "");
}

#endif
