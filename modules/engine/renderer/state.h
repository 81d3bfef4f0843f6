// The renderer's state and settings. GL objects are held by number, so they survive a hot reload.
//
// The files form layers, each of which calls only those before it: gpu/ wraps GL objects, world/
// mirrors the ECS's drawables and lights, passes/ draws them, and renderer.c runs the frame.
#ifndef RENDERER_STATE_H
#define RENDERER_STATE_H

#include <graft/animation.h>
#include <graft/array.h>
#include <graft/map.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/spatial.h>
#include <graft/view.h>
#include <graft/window.h>

#include <epoxy/gl.h>

#include <stdatomic.h>

// The GPU may still be reading the frame before, so what is written in each frame is kept twice.
enum { FRAMES_IN_FLIGHT = 2 };

GFT_STRUCT(renderer_buffer, (uint32_t, name), (size_t, size));

GFT_STRUCT(renderer_stream, (array(renderer_buffer), buffers), (uint32_t, used));

// A buffer that shaders read as a texture.
GFT_STRUCT(renderer_texels, (renderer_buffer, buffer), (uint32_t, texture));

GFT_STRUCT(renderer_mesh,
    (uint32_t, vertex_array),
    (renderer_buffer, vertices),
    (renderer_buffer, indices),
    (renderer_texels, influences),
    (renderer_texels, offsets),
    (uint32_t, index_count),
    (uint32_t, mode), // as in glDrawElements
    (bool, tangents));

// The GPU's copy of a mesh. `shown` is drawn until the next version, `pending`, is fully uploaded.
GFT_STRUCT(renderer_mesh_copy,
    (renderer_mesh, shown),
    (renderer_mesh, pending),
    (uint64_t, bytes_sent),
    (bool, current),
    (gft_box, grown)); // contains every shape that `update_mesh` has given it

// The GPU's copy of an image. `shown` is drawn until the next version, `pending`, is fully
// uploaded.
GFT_STRUCT(renderer_image,
    (gft_handle, resource),
    (uint32_t, version),
    (uint32_t, shown),
    (uint32_t, pending),
    (uint32_t, rows_sent),
    (uint64_t, bytes),
    (uint32_t, changes),
    (bool, stale_mipmaps));

GFT_STRUCT(renderer_model,
    (gft_handle, resource),
    (uint32_t, version),
    (array(renderer_mesh_copy), meshes)); // two for each: at rest, and to be deformed

GFT_ENUM(renderer_object_kind,
    RENDERER_VERTEX_ARRAY, RENDERER_BUFFER, RENDERER_TEXTURE, RENDERER_PROGRAM);

// GL objects that are waiting to be deleted, by kind.
GFT_STRUCT(renderer_gl_names, (array(uint32_t), list));
GFT_STRUCT(renderer_deletion_queue, (fixed(renderer_gl_names, RENDERER_PROGRAM + 1), kinds));

// A uniform that a material's parameters can set.
GFT_STRUCT(renderer_uniform,
    (gft_name, name),
    (int, location),
    (uint32_t, type),
    (gft_vec4, initial)); // its value in the shader, or a sampler's texture unit

GFT_STRUCT(renderer_program,
    (gft_handle, resource),
    (uint32_t, version),
    (uint32_t, features),
    (uint32_t, name), // 0 if it did not compile
    (int, view_projection),
    (int, arguments),
    (bool, reads_blurred),
    (bool, reads_depth),
    (bool, draws_quads), // it has the attributes of flat.glsl
    (array(renderer_uniform), uniforms));

// A framebuffer whose only attachment is this texture.
GFT_STRUCT(renderer_texture_target, (uint32_t, framebuffer), (uint32_t, texture));

GFT_STRUCT(renderer_target,
    (uint32_t, width),
    (uint32_t, height),
    (int, samples),
    (uint32_t, drawn), // the framebuffer that the world is drawn into
    (uint32_t, multisample_color),
    (uint32_t, multisample_depth),
    (fixed(renderer_texture_target, 2), pictures), // a screen pass reads one and writes the other
    (bool, swapped),                         // pictures[1] is the latest
    (renderer_texture_target, depth),
    (uint64_t, frame), // in which it was last used
    (bool, complete));

GFT_STRUCT(renderer_shadow_map,
    (int, size),
    (int, layers),
    (uint32_t, framebuffer),
    (uint32_t, texture));

// The sky's image as a cube map, prefiltered for each roughness.
GFT_STRUCT(renderer_environment,
    (uint32_t, cube),
    (uint64_t, source)); // a hash of what it was made from

GFT_STRUCT(renderer_banner,
    (gft_name, topic),
    (uint64_t, after_problem), // the serial of the newest problem when this was set
    (text(4096), text));

// All that instances must share to be drawn in one call. Materials that differ only in their
// colours, metallic and roughness share a batch, which names the first of them.
GFT_STRUCT(renderer_batch,
    (gft_model, model),
    (uint32_t, mesh),
    (gft_material, material),
    (gft_image, image),
    (bool, deformed),          // it is drawn from the mesh's gft_deformation
    (uint32_t, deformations), // FEATURE_SKINNED and FEATURE_MORPHED
    (bool, blended),
    (bool, casts_shadow),
    (uint32_t, shadow_batch),  // the first batch that it can share a shadow draw call with
    (uint64_t, material_hash), // of the features, textures and uniforms that its material sets
    (uint32_t, rank),  // a hash of its program and textures
    (uint32_t, count),        // of its instances
    (uint32_t, sample),       // one of those that it began with
    (uint32_t, size_class),   // of that instance
    (uint32_t, place),        // in renderer_proxies.batch_order
    (uint32_t, shadow_place)); // in renderer_proxies.shadow_order

// One part of a model with its material applied. Each entity that shows it has an instance of it.
GFT_STRUCT(renderer_part,
    (uint32_t, batch),
    (bool, has_transform), // `transform` is not the identity
    (bool, deformed),      // so the pose gives its box
    (gft_affine, transform),
    (gft_vec3, center),
    (gft_vec3, half_size),
    (gft_color, color),
    (gft_vec3, emissive),
    (float, finish)); // metallic and roughness, packed as surface.glsl expects

// A draw template: the parts that a combination of a model, a material and an image expands to. All
// drawables with that combination share it.
GFT_STRUCT(renderer_template,
    (gft_model, model),
    (gft_material, material),
    (gft_image, image),
    (bool, animated),  // its entities have an animator
    (bool, posed),     // and its model has a rig
    (uint32_t, first), // in renderer_templates.parts
    (uint32_t, count),
    (uint32_t, pose_texels));

GFT_STRUCT(renderer_revision, (gft_handle, resource), (uint32_t, version));

GFT_STRUCT(renderer_templates,
    (array(renderer_template), list),
    // Each of the three maps takes a hash to an index plus one.
    (map(uint32_t), numbers),
    (map(uint32_t), batch_numbers),
    (map(uint32_t), shadow_batch_numbers),
    (array(renderer_part), parts),
    (array(renderer_batch), batches),
    (map(renderer_revision), sources), // the resources that the templates were made from
    (uint64_t, revision),            // gft_resource->revision when `sources` was last checked
    (bool, may_pose),                // the animation module was running when they were made
    (bool, outdated));

// A render proxy: the renderer's record of one drawable entity. Its instances are consecutive, and
// keep their numbers for as long as it keeps its template.
GFT_STRUCT(renderer_proxy,
    (uint32_t, generation), // of the entity; 0 in an empty slot
    (uint32_t, draw_template), // an index into renderer_templates.list
    (uint32_t, first)); // of its instances

// An instance's bounding box in world space. One whose centre is NaN is always culled.
GFT_STRUCT(renderer_bounds,
    (gft_vec3, center),
    (float, determinant),
    (gft_vec3, half_size),
    (uint32_t, batch));

GFT_STRUCT(renderer_proxies,
    (array(renderer_proxy), by_entity), // indexed by the entity's index
    (array(renderer_bounds), bounds),  // by instance
    (array(uint32_t), free_instances),         // numbers that can be reused
    (array(uint32_t), batch_order),    // the batches: opaque, then blended
    (array(uint32_t), shadow_order),   // the same, grouped by `shadow_batch`
    (gft_bits, hidden), // the instances of this frame's hidden entities
    (uint32_t, opaque_batches),
    (uint32_t, posed), // how many have a posed template
    (uint64_t, since)); // the ECS's checkpoint at the last update

// What decides whether an instance is at rest. The frames are the low bits of renderer_state.frame.
GFT_STRUCT(renderer_sleeper,
    (gft_proxy, proxy), // null unless it rests, or has only just woken
    (uint32_t, came_in),
    (uint32_t, moved_in));

typedef _Atomic uint64_t renderer_bit_word;
GFT_LEAF(renderer_bit_word, GFT_KIND_UINT, NULL);

GFT_STRUCT(renderer_resting,
    (gft_space, space), // null until an instance rests
    (array(renderer_sleeper), sleepers), // by instance
    (array(uint64_t), used),             // a bit for each instance that exists
    (array(renderer_bit_word), awake),   // a bit for each of those that does not rest
    (uint64_t, updated_in));

// The instance buffer of one frame in flight.
GFT_STRUCT(renderer_instances,
    (renderer_buffer, buffer),
    (uint32_t, texture),
    (uint64_t, since)); // it lacks the changes after this checkpoint

// The GPU's copy of a page of the glyph cache.
GFT_STRUCT(renderer_glyph_page, (uint32_t, texture), (bool, is_color), (uint64_t, version));

GFT_STATE(renderer_state, renderer,
    (gft_allocator, heap),
    (gft_shader, standard_shader),
    (gft_shader, sky_shader),
    (gft_shader, quad_shader),
    (gft_shader, environment_shader),
    (map(renderer_model), models),
    (map(renderer_image), images),
    (map(uint32_t), samplers),
    (uint64_t, bytes_sent), // of models and images, in this frame
    (uint64_t, evicted_at),      // gft_resource->revision when freed resources were last evicted
    (renderer_deletion_queue, retired),
    (renderer_deletion_queue, fenced),
    (foreign(struct __GLsync), fence), // once it signals, the GPU is done with `fenced`
    (map(renderer_program), programs),
    (renderer_program, error_program),
    (renderer_target, target),
    (map(renderer_target), image_targets),
    (renderer_target, coarse_target), // of pixel art; it has only its first picture
    (renderer_shadow_map, shadow_map),
    (renderer_environment, environment),
    (renderer_templates, templates),
    (renderer_proxies, proxies),
    (renderer_resting, resting),
    (fixed(renderer_instances, FRAMES_IN_FLIGHT), instances),
    (fixed(renderer_stream, FRAMES_IN_FLIGHT), streams),
    (uint64_t, frame), // how many have been drawn
    (uint32_t, pose_texture),
    (uint32_t, cell_texture),
    (uint32_t, light_texture),
    (array(renderer_glyph_page), glyph_pages),
    (uint32_t, empty_vertex_array),
    (uint32_t, quad_vertex_array),
    (foreign(struct __GLsync), last_frame),
    (array(renderer_banner), banners),
    (uint32_t, banner_height),
    (uint32_t, max_texels), // in a buffer texture
    (uint32_t, max_side),   // of a 2D texture
    (int, max_samples),
    (int, max_samplers), // in a fragment shader
    (bool, software), // the driver draws with the CPU
    (uint64_t, too_many_lights_until), // the frame after the last that had too many lights
    (map(bool), unfit_shaders), // those that sprites have, and have been logged as not for sprites
    (bool, missed_animation), // it has been logged that the set lacks that module
    (bool, out_of_memory),  // memory ran out in the last frame
    (gft_render_counts, counting),
    (gft_render_counts, counted));

// FINE adds four samples a pixel, anisotropic filtering and finer shadows. AUTO is FINE on a GPU.
GFT_ENUM(renderer_quality, RENDERER_QUALITY_AUTO, RENDERER_QUALITY_FAST, RENDERER_QUALITY_FINE);

GFT_SETTINGS(renderer_settings, settings,
    (renderer_quality, quality) help("Trades the picture against speed"),
    (uint8_t, samples) help("For antialiasing; 0 leaves it to `quality`"),
    (uint16_t, shadow_size) help("Of the shadow map, in pixels; 0 leaves it to `quality`"),
    (bool, bin_lights, true) help("If not, every lamp is tried at every pixel"),
    (bool, headless_banners, true) help("Draws error banners in a headless run too"),
    (uint32_t, upload_bytes) help("In one frame; 0 is 8 MiB, or no limit under `--frames`"));

// OpenGL 3.3 guarantees a fragment shader 16 samplers. A custom shader may declare 6 of its own.
enum { GUARANTEED_SAMPLERS = 16, CUSTOM_SAMPLERS = 6 };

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
    UNIT_POSES,
    UNIT_INFLUENCES,
    UNIT_OFFSETS,
    UNIT_CELLS,
    UNIT_LIGHTS,
    UNIT_SHADOW,
    UNIT_ENVIRONMENT,
    UNIT_CUSTOM, // a shader's own samplers
    // Textures are bound here to be changed. No shader reads this unit.
    UNIT_UPLOADS = UNIT_CUSTOM + CUSTOM_SAMPLERS,
};
enum {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_UV,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_SECOND_UV,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_INSTANCE,
    ATTRIBUTE_POSE,
    ATTRIBUTE_INFLUENCES,
    ATTRIBUTE_OFFSETS
};
enum { BINDING_VIEW, BINDING_LIGHTS };

static inline bool fine_quality(void) {
    return settings->quality == RENDERER_QUALITY_AUTO ? !renderer->software
                                                      : settings->quality == RENDERER_QUALITY_FINE;
}

static inline uint32_t instance_count(void) {
    return renderer->proxies.bounds.count - renderer->proxies.free_instances.count;
}

// Identifies a resource's current data. All null and stale handles share the placeholder's.
static inline renderer_revision revision_of(gft_handle resource) {
    const gft_resource_info info = gft_resource->info(resource);
    return info.state == GFT_RESOURCE_MISSING ? (renderer_revision){{0, 0}, 0}
                                              : (renderer_revision){resource, info.version};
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

// For a second copy of a loop, which is called if gft_platform->has_avx2.
#if defined(__x86_64__) && defined(__GNUC__)
#define AVX2 __attribute__((target("avx2")))
#else
#define AVX2
#endif

// Room for `count` items that lasts for the frame, not cleared; NULL if memory ran out.
#define frame_items(Type, count) \
    ((Type *)gft_allocate(gft_memory->frame(), ((size_t)(count) + 1) * sizeof(Type), 0))

#endif
