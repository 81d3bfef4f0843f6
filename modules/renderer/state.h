// The renderer's lasting state and its settings. GL objects are numbers, which outlive this code.
#ifndef RENDERER_STATE_H
#define RENDERER_STATE_H

#include <graft/array.h>
#include <graft/map.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/renderer.h>

#include <epoxy/gl.h>

GFT_STRUCT(renderer_mesh,
    (uint32_t, layout), // a vertex array object
    (uint32_t, vertices),
    (uint32_t, indices),
    (uint32_t, index_count),
    (uint32_t, mode),        // as in glDrawElements
    (uint64_t, second_uvs)); // where they begin among the vertices' bytes, or 0

// These two show what they have until the next version is all there.
GFT_STRUCT(renderer_mesh_copy,
    (renderer_mesh, shown),
    (renderer_mesh, coming),
    (uint64_t, bytes_sent),
    (bool, current));

GFT_STRUCT(renderer_image,
    (gft_handle, resource),
    (uint32_t, version),
    (uint32_t, shown),
    (uint32_t, coming),
    (uint32_t, rows_sent));

GFT_STRUCT(renderer_model,
    (gft_handle, resource),
    (uint32_t, version),
    (array(renderer_mesh_copy), meshes));

GFT_ENUM(renderer_object_kind, RENDERER_LAYOUT, RENDERER_BUFFER, RENDERER_TEXTURE, RENDERER_PROGRAM);

// GL objects that are no longer wanted.
GFT_STRUCT(renderer_names, (array(uint32_t), list));
GFT_STRUCT(renderer_batch, (fixed(renderer_names, RENDERER_PROGRAM + 1), kinds));

GFT_STRUCT(renderer_program,
    (gft_handle, resource),
    (uint32_t, version),
    (uint32_t, features),
    (uint32_t, name), // 0 if it did not compile
    (int, view_projection),
    (int, material));

GFT_STRUCT(renderer_target,
    (uint32_t, width),
    (uint32_t, height),
    (int, samples),
    (uint32_t, drawn),    // the framebuffer that passes draw into
    (uint32_t, finished), // the one that holds `picture`; the same one if there is one sample
    (uint32_t, picture),
    (uint32_t, sampled_color),
    (uint32_t, depth),
    (bool, complete));

GFT_STRUCT(renderer_shadow_map,
    (int, size),
    (uint32_t, framebuffer),
    (uint32_t, texture));

GFT_STRUCT(renderer_banner,
    (gft_name, topic),
    (text(4096), text));

GFT_STATE(renderer_state, renderer,
    (gft_shader, standard_shader),
    (gft_shader, sky_shader),
    (map(renderer_model), models),
    (map(renderer_image), images),
    (map(uint32_t), samplers),
    (uint64_t, bytes_sent), // in this frame
    (renderer_batch, retired),
    (renderer_batch, fenced),
    (foreign(struct __GLsync), fence), // once it has passed, the GPU is done with `fenced`
    (array(renderer_program), programs),
    (renderer_program, error_program),
    (renderer_target, target),
    (renderer_shadow_map, shadow_map),
    (uint32_t, view_buffer),
    (uint32_t, instance_buffer),
    (uint32_t, light_buffer),
    (uint32_t, light_texture),
    (uint32_t, empty_layout),
    (foreign(struct __GLsync), last_frame),
    (array(renderer_banner), banners),
    (bool, software), // the driver draws with the CPU
    (bool, starved),  // memory ran out in the last frame
    (uint64_t, triangles),
    (uint32_t, instances),
    (uint32_t, draws));

// FINE adds four samples a pixel, anisotropic filtering and sharper shadows. AUTO is FINE on a GPU.
GFT_ENUM(renderer_quality, RENDERER_QUALITY_AUTO, RENDERER_QUALITY_FAST, RENDERER_QUALITY_FINE);

GFT_SETTINGS(renderer_settings, settings,
    (renderer_quality, quality),
    (bool, headless_banners, true),
    (uint32_t, upload_bytes)); // in one frame; 0 is 8 MiB, or no limit under `--frames`

// The texture units, attribute locations and block binding that content/shaders rely on.
enum { UNIT_BASE_COLOR, UNIT_LIGHTS, UNIT_SHADOW };
enum { AT_POSITION, AT_NORMAL, AT_UV, AT_COLOR, AT_INSTANCE };
enum { BINDING_VIEW };

static inline bool fine_quality(void) {
    return settings->quality == RENDERER_QUALITY_AUTO ? !renderer->software
                                                      : settings->quality == RENDERER_QUALITY_FINE;
}

// Which data a handle stands for now. All null and stale handles share the placeholder's.
typedef struct revision {
    gft_handle resource;
    uint32_t version;
} revision;

static inline revision revision_of(gft_handle resource) {
    const gft_resource_info info = gft_resource->info(resource);
    return info.state == GFT_RESOURCE_MISSING ? (revision){{0, 0}, 0}
                                              : (revision){resource, info.version};
}

static inline bool is_gone(gft_handle resource) {
    return !gft_is_null(resource) && gft_resource->info(resource).state == GFT_RESOURCE_MISSING;
}

// GL takes an offset into a buffer as a pointer.
static inline const void *buffer_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

#endif
