// Materials and shaders, as data that needs no GPU.
#ifndef GRAFT_MATERIAL_H
#define GRAFT_MATERIAL_H

#include <graft/image.h>
#include <graft/json.h>
#include <graft/math.h>

// The file and line that one line of a shader's expanded source came from.
typedef struct gft_shader_line {
    gft_name file;
    uint32_t number;
} gft_shader_line;

// One GLSL file with its includes expanded. It has no #line directives, since drivers lose track of
// their file numbers, and all ignore those in a skipped #if.
typedef struct gft_shader_data {
    const char *source;
    const gft_shader_line *lines; // one for each line of `source`
    uint32_t line_count;
    GFT_SPARE(2);
} gft_shader_data;

// A handle to a shader's source. This also declares gft_shader_load, gft_shader_request and
// gft_shader_get; see GFT_RESOURCE.
GFT_RESOURCE(gft_shader, gft_shader_data);

// How a texture is sampled outside the range from 0 to 1.
GFT_ENUM(gft_wrap, GFT_WRAP_REPEAT, GFT_WRAP_CLAMP, GFT_WRAP_MIRROR);
// What a material's alpha does: nothing, cut out the pixels below `alpha_cutoff`, or blend.
GFT_ENUM(gft_alpha_mode, GFT_ALPHA_OPAQUE, GFT_ALPHA_MASK, GFT_ALPHA_BLEND);

// An image and how to sample it. Texture coordinates start at the top left, as in glTF.
GFT_STRUCT(gft_texture,
    (gft_image, image) help("Null is plain white"),
    (gft_wrap, wrap_u) help("What lies beyond its left and right edges"),
    (gft_wrap, wrap_v) help("What lies beyond its top and bottom edges"),
    (bool, nearest) help("Magnify without blending"),
    (gft_vec2, scale, {1, 1}) help("Multiplies the texture coordinates"),
    (gft_vec2, offset) help("Is added to the texture coordinates"),
    (float, rotation) help("In degrees, after the scale and before the offset"),
    (bool, second_uvs) help("It goes by the mesh's second set of coordinates"));

// The value of one of a shader's own uniforms.
GFT_STRUCT(gft_parameter,
    (gft_name, name),
    (gft_vec4, value),       // those that the file leaves out are 0
    (gft_texture, texture),  // for a sampler2D
    (bool, linear)); // its image holds numbers, and not sRGB colours

// How a surface looks. The fields are the keys of a material file, and mean what they do in glTF;
// docs/rendering.md lists them.
GFT_STRUCT(gft_material_data,
    (gft_shader, shader) help("Null is the renderer's own"),
    (gft_color, base_color, {1, 1, 1, 1}) help("Of the surface"),
    (gft_texture, base_color_texture) help("Multiplies `base_color`"),
    (float, metallic) help("1 is a metal") range(0, 1),
    (float, roughness, 0.6f) help("0 is a mirror") range(0, 1),
    (gft_color, emissive, {0, 0, 0, 1}) help("The light that it gives off"),
    (gft_alpha_mode, alpha_mode) help("What the base colour's alpha does"),
    (float, alpha_cutoff, 0.5f) help("A mask leaves out what has less alpha") range(0, 1),
    (bool, double_sided) help("Its back is drawn too"),
    (bool, unlit) help("Shown in exactly its own colours"),
    (bool, casts_shadow, true) help("It casts a shadow, unless it is blended"),
    (gft_texture, metallic_roughness_texture) help("Blue scales `metallic`, green `roughness`"),
    (gft_texture, emissive_texture) help("Multiplies `emissive`"),
    (gft_texture, normal_texture) help("A normal map, in tangent space"),
    (float, normal_scale, 1) help("Multiplies the normal map's slopes"),
    (gft_texture, occlusion_texture) help("Ambient occlusion, in red"),
    (float, occlusion_strength, 1) help("How much the occlusion counts") range(0, 1),
    (float, transmission) help("How clear it is, as glass; reflections stay") range(0, 1),
    (float, clearcoat) help("A layer of varnish over all the rest") range(0, 1),
    (float, clearcoat_roughness) help("Of the varnish") range(0, 1),
    (gft_texture, clearcoat_texture) help("Scales `clearcoat`, in red"),
    (gft_texture, clearcoat_roughness_texture) help("Scales `clearcoat_roughness`, in green"),
    (gft_texture, clearcoat_normal_texture)
        help("Without one, the varnish is as smooth as the mesh"),
    (float, clearcoat_normal_scale, 1) help("Multiplies that normal map's slopes"),
    // NULL once the file has been read.
    (gft_json_value, parameters)
        help("Values for the shader's own uniforms") schema({"type": "object"}),
    (pointer(gft_parameter), parameter_list), // NULL, or ended by one with no name
    // NULL. Materials are stored in arrays and cannot grow, so later keys will go behind this.
    (foreign(const void), spare));

// A handle to a material. This also declares gft_material_load, gft_material_request and
// gft_material_get; see GFT_RESOURCE.
GFT_RESOURCE(gft_material, gft_material_data);

// Adds a material, with its parameters, to what is being packed. Call it from the `pack` of a
// gft_packer whose data holds one.
static inline void gft_material_pack(gft_packing *packing, const gft_material_data *material) {
    uint32_t count = 0;
    while (material->parameter_list && material->parameter_list[count].name.text) {
        count++;
    }
    gft_resource->pack_value(packing, gft_type_of(gft_material_data), material);
    gft_resource->pack_value(packing, gft_type_of(uint32_t), &count);
    for (uint32_t i = 0; i < count; i++) {
        gft_resource->pack_value(packing, gft_type_of(gft_parameter), &material->parameter_list[i]);
    }
}

// Reads what gft_material_pack wrote, into the load's memory. Call it from the `unpack` of a
// gft_packer. False, with the load's error set, on failure.
static inline bool gft_material_unpack(gft_load *load, gft_material_data *material) {
    uint32_t count = 0;
    *material = gft_defaults(gft_material_data);
    bool read = gft_resource->unpack_value(load, gft_type_of(gft_material_data), material) &&
                gft_resource->unpack_value(load, gft_type_of(uint32_t), &count) &&
                (count <= load->bytes.size || gft_fail(&load->error, "it is cut short"));
    material->parameters = NULL;
    if (read && count) {
        material->parameter_list = gft_new(load->allocator, gft_parameter, (size_t)count + 1);
        read = material->parameter_list || gft_fail(&load->error, "out of memory");
    }
    for (uint32_t i = 0; read && i < count; i++) {
        gft_parameter *parameter = &material->parameter_list[i];
        read = gft_resource->unpack_value(load, gft_type_of(gft_parameter), parameter);
    }
    return read;
}

#endif
