// The forward pass for one camera: the sun's shadows, opaque surfaces, the sky, then blended
// surfaces.
#include "forward.h"

#include "../gpu/programs.h"
#include "../gpu/stream.h"
#include "../gpu/target.h"
#include "../world/instances.h"
#include "../world/proxies.h"
#include "../world/resting.h"
#include "environment.h"
#include "light_grid.h"
#include "shadow.h"
#include "submit.h"

// The block `View` of content/shaders/frame.glsl, in the std140 layout.
typedef struct view_block {
    gft_vec3 toward_sun;
    float sun_glow;
    gft_vec3 sun_color;
    float ambient;
    gft_vec3 zenith;
    float fog;
    gft_vec3 horizon;
    float exposure;
    gft_vec3 ground;
    float seconds;
    gft_vec3 eye;
    float perspective;
    gft_vec3 forward;
    float shadow_texel;
    gft_vec3 right;
    float lights_start;
    gft_vec3 up;
    float lights_scale;
    gft_vec2 pixel_size;
    gft_vec2 clip;
    gft_vec4 panorama;
    gft_vec4 cascades[MAX_CASCADES];
    float sun_view_projection[16];
} view_block;

static gft_vec3 rgb_of(gft_color color) {
    return (gft_vec3){color.r, color.g, color.b};
}

static void describe_shadows(view_block *block, const cascades *maps) {
    const gft_view *widest = &maps->views[0];
    block->shadow_texel = widest->camera.height / widest->size.x;
    memcpy(block->sun_view_projection, widest->view_projection, sizeof widest->view_projection);
    for (int i = 0; i < maps->count; i++) {
        const gft_view *map = &maps->views[i];
        const gft_vec3 apart = gft_vec3_sub(widest->eye, map->eye);
        block->cascades[i] = (gft_vec4){gft_vec3_dot(apart, map->right) / map->reach.x,
                                        gft_vec3_dot(apart, map->up) / map->reach.y,
                                        widest->reach.x / map->reach.x, 0};
    }
}

static bool upload_view(const gft_view *camera, const lighting *light, const light_grid *grid,
                        const cascades *maps) {
    const bool perspective = gft_view_is_perspective(camera);
    const gft_vec2 size = camera->size;
    // Parallel rays would all see one spot of the sky, so it is shown as through an ordinary lens.
    const gft_vec2 spread = perspective ? camera->reach : (gft_vec2){size.x / size.y / 2, 0.5f};
    const gft_sky *sky = &light->sky;
    const float turn = gft_radians(sky->rotation);
    view_block block = {
        .toward_sun = light->toward_sun,
        .sun_glow = sky->sun_glow,
        .sun_color = light->sun_color,
        .ambient = sky->ambient,
        .zenith = rgb_of(sky->zenith),
        .fog = sky->fog,
        .horizon = rgb_of(sky->horizon),
        .exposure = camera->camera.exposure,
        .ground = rgb_of(sky->ground),
        .seconds = (float)gft_frame->time()->seconds,
        .eye = camera->eye,
        .perspective = perspective ? 1 : 0,
        .forward = camera->forward,
        .right = gft_vec3_scale(camera->right, spread.x),
        .lights_start = grid->start,
        .up = gft_vec3_scale(camera->up, spread.y),
        .lights_scale = grid->scale,
        .pixel_size = {1 / size.x, 1 / size.y},
        .clip = {camera->camera.near_clip, camera->camera.far_clip},
        .panorama = {gft_cos(turn), gft_sin(turn), sky->brightness, gft_clamp(sky->blur, 0, 1)},
    };
    if (maps->count) {
        describe_shadows(&block, maps);
    }
    const GLuint buffer = stream_copy(&block, sizeof block);
    glBindBufferBase(GL_UNIFORM_BUFFER, BINDING_VIEW, buffer);
    return buffer != 0;
}

// The cameras that render into images, one at a time.
typedef struct image_cameras {
    gft_block block;
    uint32_t row;
} image_cameras;

static bool next_image_view(image_cameras *all, gft_view *view) {
    const gft_term terms[] = {GFT_TERM(READ, gft_camera), GFT_TERM(READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    do {
        while (all->row < all->block.count) {
            const uint32_t row = all->row++;
            if (gft_view_of_target(&gft_column(&all->block, gft_camera, 0)[row],
                                   &gft_column(&all->block, gft_world_transform, 1)[row].matrix,
                                   view)) {
                return true;
            }
        }
        all->row = 0;
    } while (gft_ecs->next(query, &all->block));
    return false;
}

// What lies before a shadow map's near plane, which is the last, still casts a shadow.
static bool add_frustum(frustum_list *seen, const gft_view *view, bool for_shadows) {
    frustum added = {.plane_count = (uint32_t)GFT_COUNT(view->planes) - for_shadows};
    memcpy(added.planes, view->planes, sizeof added.planes);
    return gft_array_push(seen, added);
}

static bool add_camera(frustum_list *seen, const gft_view *camera, const lighting *light) {
    const cascades maps = shadow_fit(camera, light);
    bool added = add_frustum(seen, camera, false);
    for (int i = 0; i < maps.count; i++) {
        added &= add_frustum(seen, &maps.views[i], true);
    }
    return added;
}

// Only posing needs to know beforehand all that the frame will look at.
static bool update_instances(frame_scene *world, const gft_view *camera) {
    frustum_list seen = {.allocator = gft_memory->frame()};
    bool listed = true;
    if (renderer->proxies.posed) {
        listed = !camera || add_camera(&seen, camera, &world->light);
        gft_view view;
        for (image_cameras all = {0}; next_image_view(&all, &view);) {
            listed &= add_camera(&seen, &view, &world->light);
        }
    }
    return listed && instances_update(&seen, &world->poses);
}

frame_scene forward_begin(const gft_view *camera) {
    frame_scene world = {0};
    const gft_bits hidden = gft_hidden_indices();
    const bool lit = lights_gather(&world.light, &hidden);
    world.drawable = proxies_update() && proxies_hide(&hidden) &&
                     update_instances(&world, camera) && proxies_sort();
    if (world.drawable) {
        resting_update();
    }
    world.complete = lit && world.drawable;
    world.panorama = environment_prepare(world.light.sky.image);
    return world;
}

// It comes after the opaque surfaces, so that only the pixels they left are shaded.
static void draw_sky(submission *pass, const frame_scene *world) {
    const renderer_program *program =
        programs_find(renderer->sky_shader, pass->features & (FEATURE_FINE | FEATURE_PANORAMA));
    if (program) {
        bind_program(&pass->bound, program->name);
        if (world->panorama) {
            environment_bind_image(&pass->bound, world->light.sky.image);
        }
        draw_fullscreen_triangle(&pass->bound);
    }
}

static void clear(const renderer_target *target, gft_color color) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    glViewport(0, 0, (GLsizei)target->width, (GLsizei)target->height);
    glClearColor(color.r, color.g, color.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void forward_clear(frame_scene *world, const gft_view *camera, const renderer_target *target,
                   gft_color color) {
    world->complete &= upload_view(camera, &world->light, &(light_grid){0}, &(cascades){0});
    clear(target, color);
    target_resolve(target);
}

void forward_draw(frame_scene *world, const gft_view *camera, const renderer_target *target) {
    lights_aim_default_sun(&world->light, camera);
    light_grid grid = light_grid_build(&world->light, camera);
    const cascades maps = world->drawable ? shadow_fit(camera, &world->light) : (cascades){0};
    const bool ready = upload_view(camera, &world->light, &grid, &maps);
    world->complete &= grid.complete && ready;
    glEnable(GL_DEPTH_TEST);
    if (ready && maps.count) {
        world->complete &= shadow_draw(&maps, world->poses);
    }
    const gft_color background = camera->camera.background;
    const bool shows_sky = !(background.a > 0);
    clear(target, shows_sky ? world->light.sky.horizon : background);
    submission pass = {.from = camera,
                       .lights = &grid,
                       .poses = world->poses,
                       .features = grid.features | (maps.count ? FEATURE_SHADOWED : 0u) |
                                   (world->panorama ? FEATURE_PANORAMA : 0u) |
                                   (fine_quality() ? FEATURE_FINE : 0u)};
    if (ready && world->drawable) {
        submit_prepare(&pass);
    }
    submit_opaque(&pass);
    if (ready && shows_sky) {
        draw_sky(&pass, world);
    }
    submit_blended(&pass);
    glDisable(GL_DEPTH_TEST);
    target_resolve(target);
    world->complete &= !pass.bound.out_of_memory;
}

void forward_draw_images(frame_scene *world) {
    gft_view view;
    for (image_cameras all = {0}; next_image_view(&all, &view);) {
        const gft_image image = view.camera.target;
        renderer_target *target = gft_map_put(&renderer->image_targets, gft_handle_key(image));
        world->complete &= target != NULL;
        if (target && target_begin(target, view.size)) {
            forward_draw(world, &view, target);
            world->complete &= target_copy_to_image(target, image);
        }
    }
}

void forward_free_targets(bool all) {
    for (uint32_t slot = 0; slot < renderer->image_targets.capacity; slot++) {
        renderer_target *target = &renderer->image_targets.items[slot];
        while (gft_map_used(&renderer->image_targets, slot) &&
               (all || target->frame != renderer->frame)) {
            target_free(target);
            gft_map_remove(&renderer->image_targets, renderer->image_targets.keys[slot]);
        }
    }
}
