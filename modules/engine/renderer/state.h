// The renderer's lasting state and its settings. GL objects are numbers, which outlive this code.
#ifndef RENDERER_STATE_H
#define RENDERER_STATE_H

#include <graft/array.h>
#include <graft/map.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/view.h>
#include <graft/window.h>

#include <epoxy/gl.h>

// The GPU may still be reading the frame before, so what is written in each frame is kept twice.
enum { FRAMES_IN_FLIGHT = 2 };

GFT_STRUCT(renderer_buffer, (uint32_t, name), (size_t, size));

GFT_STRUCT(renderer_stream, (array(renderer_buffer), buffers), (uint32_t, used));

GFT_STRUCT(renderer_mesh,
    (uint32_t, layout), // a vertex array object
    (renderer_buffer, vertices),
    (renderer_buffer, indices),
    (uint32_t, index_count),
    (uint32_t, mode), // as in glDrawElements
    (bool, tangents));

// These two show what they have until the next version is all there.
GFT_STRUCT(renderer_mesh_copy,
    (renderer_mesh, shown),
    (renderer_mesh, coming),
    (uint64_t, bytes_sent),
    (bool, current),
    (gft_box, grown)); // around all that `update_mesh` has made of it

GFT_STRUCT(renderer_image,
    (gft_handle, resource),
    (uint32_t, version),
    (uint32_t, shown),
    (uint32_t, coming),
    (uint32_t, rows_sent),
    (uint64_t, bytes),
    (uint32_t, changes),
    (bool, stale_mipmaps));

GFT_STRUCT(renderer_model,
    (gft_handle, resource),
    (uint32_t, version),
    (array(renderer_mesh_copy), meshes));

GFT_ENUM(renderer_object_kind, RENDERER_LAYOUT, RENDERER_BUFFER, RENDERER_TEXTURE, RENDERER_PROGRAM);

// GL objects that are no longer wanted.
GFT_STRUCT(renderer_names, (array(uint32_t), list));
GFT_STRUCT(renderer_refuse, (fixed(renderer_names, RENDERER_PROGRAM + 1), kinds));

// One that a material's parameters can set.
GFT_STRUCT(renderer_uniform,
    (gft_name, name),
    (int, location),
    (uint32_t, type),
    (gft_vec4, initial)); // as the shader gives it; a sampler's unit

GFT_STRUCT(renderer_program,
    (gft_handle, resource),
    (uint32_t, version),
    (uint32_t, features),
    (uint32_t, name), // 0 if it did not compile
    (int, view_projection),
    (int, arguments),
    (bool, reads_blurred),
    (bool, reads_depth),
    (array(renderer_uniform), uniforms));

// A framebuffer with nothing but this texture.
GFT_STRUCT(renderer_picture, (uint32_t, framebuffer), (uint32_t, texture));

GFT_STRUCT(renderer_target,
    (uint32_t, width),
    (uint32_t, height),
    (int, samples),
    (uint32_t, drawn), // the framebuffer that the world is drawn into
    (uint32_t, sampled_color),
    (uint32_t, sampled_depth),
    (fixed(renderer_picture, 2), pictures), // a screen pass reads one and writes the other
    (bool, turned),                         // the second is the latest
    (renderer_picture, depth),
    (uint64_t, frame), // in which it was last used
    (bool, complete));

GFT_STRUCT(renderer_shadow_map,
    (int, size),
    (int, layers),
    (uint32_t, framebuffer),
    (uint32_t, texture));

// A sky's image, blurred for each roughness.
GFT_STRUCT(renderer_environment,
    (uint32_t, cube),
    (uint64_t, source)); // a hash of what it was made from

GFT_STRUCT(renderer_banner,
    (gft_name, topic),
    (text(4096), text));

// All that instances must share to be drawn in one call. Materials that differ only in their
// colours, metallic and roughness share a batch, for which the first of them stands.
GFT_STRUCT(renderer_batch,
    (gft_model, model),
    (uint32_t, mesh),
    (gft_material, material),
    (gft_image, image),
    (bool, blended),
    (bool, casts_shadow),
    (uint32_t, twin),  // the first batch whose shadows can be drawn in one call with its own
    (uint64_t, style), // a hash of what its material asks of a draw
    (uint32_t, rank),  // a hash of its program and textures
    (uint32_t, first), // these two: its span of the material order
    (uint32_t, count));

// One part of a model, as a look has it.
GFT_STRUCT(renderer_piece,
    (uint32_t, batch),
    (bool, placed), // its transform is not the identity
    (gft_affine, transform),
    (gft_vec3, center),
    (gft_vec3, half_size),
    (gft_color, color),
    (gft_vec3, emissive),
    (float, finish));

// A model, a material and an image that some drawable has together.
GFT_STRUCT(renderer_look,
    (gft_model, model),
    (gft_material, material),
    (gft_image, image),
    (uint32_t, first), // of its pieces
    (uint32_t, count));

GFT_STRUCT(renderer_source, (gft_handle, resource), (uint32_t, version));

GFT_STRUCT(renderer_looks,
    (array(renderer_look), list),
    (map(uint32_t), numbers), // these three: each plus one, by a hash
    (map(uint32_t), batch_numbers),
    (map(uint32_t), twin_numbers),
    (array(renderer_piece), pieces),
    (array(renderer_batch), batches),
    (map(renderer_source), sources), // that they were made from
    (uint64_t, revision),            // of all resources, when those were last looked at
    (bool, outdated));

// An entity that is drawn. Its instances keep their numbers while it keeps its look.
GFT_STRUCT(renderer_member,
    (uint32_t, generation), // 0 if there is none
    (uint32_t, look),
    (uint32_t, first),
    (uint32_t, seen)); // in the roll call of this number

// In the world's space. A centre that is NaN is never seen.
GFT_STRUCT(renderer_bounds,
    (gft_vec3, center),
    (float, determinant),
    (gft_vec3, half_size),
    (uint32_t, batch));

GFT_STRUCT(renderer_roster,
    (array(renderer_member), members), // by the entity's index
    (array(renderer_bounds), bounds),  // by instance
    (array(uint32_t), vacant),         // instances
    (array(uint32_t), order),          // of the instances, by batch
    (array(uint32_t), batch_order),    // of those in use: the opaque, then the blended
    (array(uint32_t), shadow_order),   // the same, with twins together
    (uint32_t, member_count),
    (uint32_t, roll_call),
    (uint64_t, world_version),
    (uint64_t, since),
    (bool, unsorted));

// One of the copies of every instance's data.
GFT_STRUCT(renderer_instances,
    (renderer_buffer, buffer),
    (uint32_t, texture),
    (uint64_t, since)); // it lacks the changes after this checkpoint

GFT_STATE(renderer_state, renderer,
    (gft_allocator, heap),
    (gft_shader, standard_shader),
    (gft_shader, sky_shader),
    (gft_shader, flat_shader),
    (gft_shader, environment_shader),
    (map(renderer_model), models),
    (map(renderer_image), images),
    (map(uint32_t), samplers),
    (uint64_t, bytes_sent), // of models and images, in this frame
    (uint64_t, swept),      // the revision of the resources when those that are gone were let go
    (renderer_refuse, retired),
    (renderer_refuse, fenced),
    (foreign(struct __GLsync), fence), // once it has passed, the GPU is done with `fenced`
    (map(renderer_program), programs),
    (renderer_program, error_program),
    (renderer_target, target),
    (map(renderer_target), image_targets),
    (renderer_shadow_map, shadow_map),
    (renderer_environment, environment),
    (renderer_looks, looks),
    (renderer_roster, roster),
    (fixed(renderer_instances, FRAMES_IN_FLIGHT), instances),
    (fixed(renderer_stream, FRAMES_IN_FLIGHT), streams),
    (uint64_t, frame), // how many have been drawn
    (uint32_t, cell_texture),
    (uint32_t, light_texture),
    (uint32_t, glyph_texture),
    (uint64_t, glyph_version),
    (uint32_t, empty_layout),
    (uint32_t, quad_layout),
    (foreign(struct __GLsync), last_frame),
    (array(renderer_banner), banners),
    (uint32_t, banner_height),
    (uint32_t, max_texels), // in a buffer texture
    (uint32_t, max_side),   // of any other
    (int, max_samples),
    (int, max_samplers), // in a fragment shader
    (bool, software), // the driver draws with the CPU
    (uint64_t, crowded_until), // the frame after the last that had too many lights
    (bool, starved),  // memory ran out in the last frame
    (gft_render_counts, counting),
    (gft_render_counts, counted));

// FINE adds four samples a pixel, anisotropic filtering and finer shadows. AUTO is FINE on a GPU.
GFT_ENUM(renderer_quality, RENDERER_QUALITY_AUTO, RENDERER_QUALITY_FAST, RENDERER_QUALITY_FINE);

GFT_SETTINGS(renderer_settings, settings,
    (renderer_quality, quality),
    (uint8_t, samples),      // these two: 0 leaves it to the quality
    (uint16_t, shadow_size),
    (bool, bin_lights, true),
    (bool, headless_banners, true),
    (uint32_t, upload_bytes)); // in one frame; 0 is 8 MiB, or no limit under `--frames`

// OpenGL 3.3 promises a fragment shader this many samplers, of which a material may have some.
enum { LEAST_SAMPLERS = 16, OWN_SAMPLERS = 6 };

// The texture units, attribute locations and block bindings that content/shaders rely on.
enum {
    UNIT_BASE_COLOR, // a material's maps, in the order of their features
    UNIT_FINISH,
    UNIT_EMISSIVE,
    UNIT_NORMAL,
    UNIT_OCCLUSION,
    UNIT_COAT,
    UNIT_COAT_ROUGHNESS,
    UNIT_COAT_NORMAL,
    UNIT_INSTANCES,
    UNIT_CELLS,
    UNIT_LIGHTS,
    UNIT_SHADOW,
    UNIT_ENVIRONMENT,
    UNIT_OWN, // a shader's own samplers
    UNIT_UPLOADS =
        UNIT_OWN + OWN_SAMPLERS, // where textures are bound to be changed; no shader reads it
};
enum { AT_POSITION, AT_NORMAL, AT_UV, AT_COLOR, AT_SECOND_UV, AT_TANGENT, AT_INSTANCE };
enum { BINDING_VIEW, BINDING_LIGHTS };

static inline bool fine_quality(void) {
    return settings->quality == RENDERER_QUALITY_AUTO ? !renderer->software
                                                      : settings->quality == RENDERER_QUALITY_FINE;
}

// Which data a handle stands for now. All null and stale handles share the placeholder's.
static inline renderer_source revision_of(gft_handle resource) {
    const gft_resource_info info = gft_resource->info(resource);
    return info.state == GFT_RESOURCE_MISSING ? (renderer_source){{0, 0}, 0}
                                              : (renderer_source){resource, info.version};
}

static inline bool is_gone(gft_handle resource) {
    return !gft_is_null(resource) && gft_resource->info(resource).state == GFT_RESOURCE_MISSING;
}

// GL takes an offset into a buffer as a pointer.
static inline const void *buffer_offset(size_t bytes) {
    const void *pointer;
    memcpy(&pointer, &bytes, sizeof pointer);
    return pointer;
}

static inline void bind_to_unit(GLuint unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
}

// Room for `count` items that lasts for the frame, not cleared; NULL if memory ran out.
#define frame_items(Type, count) \
    ((Type *)gft_allocate(gft_memory->frame(), ((size_t)(count) + 1) * sizeof(Type), 0))

#endif
