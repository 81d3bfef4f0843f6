// One picture of the world: the sun's shadows, opaque surfaces, the sky, then blended surfaces.
#include "passes.h"

#include "programs.h"
#include "shadow.h"
#include "submit.h"

#include <graft/frame.h>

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
    gft_vec4 pixel_size;
    float sun_view_projection[16];
} view_block;

static gft_vec3 rgb_of(gft_color color) {
    return (gft_vec3){color.r, color.g, color.b};
}

static void upload_view(const view *camera, const lighting *light, const view *sun) {
    const bool perspective = camera->camera.projection != GFT_PROJECTION_ORTHOGRAPHIC;
    const float width = (float)renderer->target.width, height = (float)renderer->target.height;
    // Parallel rays would all see one spot of the sky, so it is shown as through an ordinary lens.
    const gft_vec2 spread = perspective ? camera->reach : (gft_vec2){width / height / 2, 0.5f};
    const int shadow_size = renderer->shadow_map.size;
    view_block block = {
        .toward_sun = light->toward_sun,
        .sun_glow = light->sky.sun_glow,
        .sun_color = light->sun_color,
        .ambient = light->sky.ambient,
        .zenith = rgb_of(light->sky.zenith),
        .fog = light->sky.fog,
        .horizon = rgb_of(light->sky.horizon),
        .exposure = camera->camera.exposure,
        .ground = rgb_of(light->sky.ground),
        .seconds = (float)gft_frame->time()->seconds,
        .eye = camera->eye,
        .perspective = perspective ? 1 : 0,
        .forward = camera->forward,
        .shadow_texel = shadow_size ? sun->camera.height / (float)shadow_size : 0,
        .right = gft_vec3_scale(camera->right, spread.x),
        .lights_start = light->slices.start,
        .up = gft_vec3_scale(camera->up, spread.y),
        .lights_scale = light->slices.scale,
        .pixel_size = {1 / width, 1 / height, 0, 0},
    };
    memcpy(block.sun_view_projection, sun->view_projection, sizeof sun->view_projection);
    glBindBufferBase(GL_UNIFORM_BUFFER, BINDING_VIEW, renderer->view_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
}

// It comes after the opaque surfaces, so that only the pixels they left are shaded.
static void draw_sky(void) {
    const renderer_program program =
        programs_find(renderer->sky_shader, fine_quality() ? FEATURE_FINE : 0);
    if (program.name) {
        glUseProgram(program.name);
        glDisable(GL_CULL_FACE);
        glBindVertexArray(renderer->empty_layout);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

static bool draw_surfaces(submission *pass, const gft_sky *sky) {
    const gft_color background = pass->from->camera.background;
    const bool shows_sky = !(background.a > 0);
    const gft_color clear = shows_sky ? sky->horizon : background;
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->target.drawn);
    glViewport(0, 0, (GLsizei)renderer->target.width, (GLsizei)renderer->target.height);
    glClearColor(clear.r, clear.g, clear.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (!submit_prepare(pass)) {
        return false;
    }
    const bool complete = submit_opaque(pass);
    if (shows_sky) {
        draw_sky();
    }
    return submit_blended(pass) && complete;
}

bool passes_draw(void) {
    renderer->draws = renderer->instances = 0;
    renderer->triangles = 0;
    const view camera =
        view_of_world((float)renderer->target.width / (float)renderer->target.height);
    lighting light;
    draw_list list;
    bool complete = lights_gather(&camera, &light);
    complete &= draw_list_gather(&list);
    const bool shadowed = light.shadow_range > 0 && !gft_box_is_empty(list.casters);
    const view sun = shadowed ? shadow_prepare(&camera, &light, &list) : camera;
    upload_view(&camera, &light, &sun);

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    if (shadowed) {
        complete &= shadow_draw(&sun, &list);
    }
    submission pass = {.list = &list,
                       .from = &camera,
                       .features = (light.binned ? FEATURE_LIGHTS : 0u) |
                                   (shadowed ? FEATURE_SHADOWED : 0u) |
                                   (fine_quality() ? FEATURE_FINE : 0u)};
    return draw_surfaces(&pass, &light.sky) && complete;
}

void passes_create(void) {
    glGenBuffers(1, &renderer->view_buffer);
    glGenBuffers(1, &renderer->instance_buffer);
    glGenVertexArrays(1, &renderer->empty_layout);
}

void passes_free(void) {
    shadow_free();
    light_grid_free();
    glDeleteBuffers(1, &renderer->view_buffer);
    glDeleteBuffers(1, &renderer->instance_buffer);
    glDeleteVertexArrays(1, &renderer->empty_layout);
}
