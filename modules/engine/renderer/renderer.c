// The renderer module: a forward renderer on OpenGL 3.3 core, and the only caller of GL.
#include "banner.h"
#include "counts.h"
#include "gpu/deletion_queue.h"
#include "gpu/meshes.h"
#include "gpu/programs.h"
#include "gpu/stream.h"
#include "gpu/target.h"
#include "passes/environment.h"
#include "passes/forward.h"
#include "passes/light_grid.h"
#include "passes/post_process.h"
#include "passes/quads.h"
#include "passes/shadow.h"
#include "world/instances.h"
#include "world/proxies.h"
#include "world/resting.h"

#include <graft/jobs.h>
#include <graft/platform.h>

enum { POINT_PIXELS = 3 };

static bool is_software(const char *driver) {
    return strstr(driver, "llvmpipe") || strstr(driver, "softpipe") ||
           strstr(driver, "SwiftShader") || strstr(driver, "Software Renderer");
}

static GLint limit_of(GLenum what) {
    GLint limit = 0;
    glGetIntegerv(what, &limit);
    return limit;
}

static void init(void) {
    const char *driver = (const char *)glGetString(GL_RENDERER);
    if (!driver || epoxy_gl_version() < 33) {
        gft_module_fail("OpenGL 3.3 is not available; update the graphics driver");
        return;
    }
    gft_log_debug("drawing with %s", driver);
    renderer->software = is_software(driver);
    renderer->max_texels = (uint32_t)limit_of(GL_MAX_TEXTURE_BUFFER_SIZE);
    renderer->max_side = (uint32_t)limit_of(GL_MAX_TEXTURE_SIZE);
    renderer->max_samples = limit_of(GL_MAX_SAMPLES);
    renderer->max_samplers = limit_of(GL_MAX_TEXTURE_IMAGE_UNITS);
    const gft_allocator heap = renderer->heap =
        gft_memory->domain(&(gft_allocator_desc){.name = GFT_DOMAIN_RESOURCES}, NULL);
    renderer->models.allocator = renderer->images.allocator = renderer->banners.allocator = heap;
    renderer->programs.allocator = renderer->samplers.allocator = heap;
    renderer->unfit_shaders.allocator = heap;
    renderer->image_targets.allocator = renderer->glyph_pages.allocator = heap;
    renderer->standard_shader = gft_shader_load("shaders/standard.glsl");
    renderer->sky_shader = gft_shader_load("shaders/sky.glsl");
    glGenVertexArrays(1, &renderer->empty_vertex_array);
}

// False if part of it is missing.
static bool draw_picture(const gft_view *view) {
    const gft_draw_list *flat =
        gft_draw ? gft_draw->compose(renderer->target.width, renderer->target.height,
                                     view->view_projection)
                 : &(gft_draw_list){.complete = true};
    glEnable(GL_FRAMEBUFFER_SRGB);
    const bool is_covered = flat->backdrop.a >= 1;
    frame_scene world = forward_begin(is_covered ? NULL : view);
    forward_draw_images(&world);
    if (is_covered) {
        forward_clear(&world, view, &renderer->target, flat->backdrop);
    } else {
        forward_draw(&world, view, &renderer->target);
    }
    bool complete = world.complete;
    complete &= post_process_run(false);
    complete &= quads_draw(flat);
    complete &= post_process_run(true);
    complete &= banner_draw();
    return complete;
}

// Without a buffer swap, drivers queue frames without limit. Waiting for the previous frame keeps
// the CPU and the GPU busy, limits latency to one frame, and frees that frame's buffers for
// writing.
static void end_frame(void) {
    GLsync previous = renderer->last_frame;
    renderer->last_frame = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    if (previous) {
        glClientWaitSync(previous, 0, UINT64_MAX);
        glDeleteSync(previous);
    }
    forward_free_targets(false);
    stream_end_frame();
    renderer->counted = renderer->counting;
    renderer->counting = (gft_render_counts){0};
    renderer->bytes_sent = 0;
}

static void render(void) {
    if (gft_frame->time()->unseen) {
        if (stream_is_in_use()) { // by an image that the game has updated
            end_frame();
        }
        return;
    }
    const gft_window_size size = gft_window->size();
    const gft_view view = gft_view_of_world((gft_vec2){(float)size.width, (float)size.height});
    // A screenshot needs a picture, even of a window that has never been seen.
    const bool wanted = !gft_window->minimized() || !renderer->target.complete;
    if (wanted && target_begin(&renderer->target, view.size)) {
        const bool complete = draw_picture(&view);
        target_present();
        if (!complete && !renderer->out_of_memory) {
            gft_log_error("part of the picture is missing: memory ran out, or there are more "
                          "objects than docs/rendering.md allows");
        }
        renderer->out_of_memory = !complete;
    }
    end_frame();
}

static void evict(bool all) {
    meshes_evict(all);
    textures_evict(all);
    programs_evict(all);
}

static void release(void) {
    if (renderer->evicted_at != gft_resource->revision()) {
        renderer->evicted_at = gft_resource->revision();
        evict(false);
    }
    deletion_queue_step();
}

// Each pass leaves these as they are here. A build that faulted may have stopped anywhere.
static void set_default_state(void) {
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_DEPTH_CLAMP);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_BLEND);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LEQUAL);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA); // shaders multiply by alpha themselves
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPointSize(POINT_PIXELS);
}

static void attach(void) {
    gft_resource->verifier(gft_type_of(gft_shader), "compile", programs_verify);
    gft_frame->hook(GFT_PHASE_RENDER, "render", render);
    gft_frame->hook(GFT_PHASE_RELEASE, "release", release);
    set_default_state();
    proxies_clear(); // the new code may write instances differently
}

static void shutdown(void) {
    glFinish();
    evict(true);
    deletion_queue_flush();
    forward_free_targets(true);
    target_free(&renderer->target);
    bindings_free();
    instances_free();
    resting_clear();
    stream_free();
    shadow_free();
    light_grid_free();
    environment_free();
    quads_free();
    glDeleteVertexArrays(1, &renderer->empty_vertex_array);
    glDeleteSync(renderer->last_frame);
}

static const gft_renderer_api functions = {target_save,     banner_set,      counts_read,
                                           counts_describe, textures_update, meshes_update,
                                           banner_height};

GFT_MODULE(renderer, uses(memory), uses(resource), uses(images), uses(ecs), uses(window),
           uses(frame), uses(events), uses(jobs), uses(platform), optional(draw), optional(spatial),
           optional(animation), provides(renderer, functions), state(renderer), settings(settings),
           init, attach, shutdown, not_saved, optional(scene),
           components(gft_drawable, gft_camera, gft_light, gft_sky, gft_screen_pass));
