// The renderer module: a forward renderer on OpenGL 3.3 core, and the only caller of GL.
#include "banner.h"
#include "disposal.h"
#include "passes.h"
#include "programs.h"
#include "target.h"
#include "uploads.h"

#include <graft/events.h>
#include <graft/scene.h>

static bool is_software(const char *driver) {
    return strstr(driver, "llvmpipe") || strstr(driver, "softpipe") ||
           strstr(driver, "SwiftShader") || strstr(driver, "Software Renderer");
}

static void init(void) {
    const char *driver = (const char *)glGetString(GL_RENDERER);
    if (!driver || epoxy_gl_version() < 33) {
        gft_module_fail("OpenGL 3.3 is not available; update the graphics driver");
        return;
    }
    gft_log_debug("drawing with %s", driver);
    renderer->software = is_software(driver);
    const gft_allocator heap =
        gft_memory->domain(&(gft_allocator_desc){.name = GFT_DOMAIN_RESOURCES}, NULL);
    renderer->models.allocator = renderer->images.allocator = renderer->banners.allocator = heap;
    renderer->programs.allocator = renderer->samplers.allocator = heap;
    renderer->standard_shader = gft_shader_load("shaders/standard.glsl");
    renderer->sky_shader = gft_shader_load("shaders/sky.glsl");
    passes_create();
}

static void render(void) {
    if (!target_begin(gft_window->size())) {
        return;
    }
    bool complete = passes_draw();
    target_resolve();
    complete &= banner_draw();
    target_present();
    if (!complete && !renderer->starved) {
        gft_log_error("part of the picture is missing: memory ran out, or too many lights overlap");
    }
    renderer->starved = !complete;
}

static void release(void) {
    uploads_sweep();
    programs_sweep();
    disposal_step();
}

static void attach(void) {
    gft_resource->verifier(gft_type_of(gft_shader), "compile", programs_verify);
    gft_frame->hook(GFT_PHASE_RENDER, "render", render);
    gft_frame->hook(GFT_PHASE_RELEASE, "release", release);
    banner_follow_news();
}

static void shutdown(void) {
    glFinish();
    programs_free();
    uploads_free();
    disposal_free_all();
    passes_free();
    target_free();
}

static void count(gft_render_counts *counts) {
    *counts = (gft_render_counts){.triangles = renderer->triangles,
                                  .instances = renderer->instances,
                                  .draws = renderer->draws,
                                  .models = renderer->models.count,
                                  .images = renderer->images.count,
                                  .programs = renderer->programs.count,
                                  .retired = disposal_count()};
}

static const gft_renderer_api functions = {target_save, banner_set, count};

GFT_MODULE(renderer, uses(memory), uses(resource), uses(images), uses(ecs), uses(window),
           uses(frame), uses(events), provides(renderer, functions), state(renderer),
           settings(settings), init, attach, shutdown, not_saved);
