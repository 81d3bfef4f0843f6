// Converts KHR_materials_pbrSpecularGlossiness to the metallic-roughness model. Metalness depends
// on the diffuse and the specular colour together, so textures are converted texel by texel.
#include "file.h"

#include <graft/hash.h>

enum { CHANNELS = 4, MOST_CONVERTED_PIXELS = 1 << 29, ENCODING_STEPS = 4096 };

// What a surface that is no metal reflects, seen head on.
static const float DIELECTRIC = 0.04f;

GFT_STRUCT(gltf_specular_glossiness,
    (gft_color, diffuseFactor, {1, 1, 1, 1}),
    (gft_json_value, diffuseTexture),
    (gft_vec3, specularFactor, {1, 1, 1}),
    (float, glossinessFactor, 1),
    (gft_json_value, specularGlossinessTexture));

// The factors are from 0 to 1, and the images may be NULL.
typedef struct glossy_surface {
    gft_vec3 diffuse;
    gft_vec3 specular;
    float glossiness;
    const model_image *diffuse_image;
    const model_image *specular_image; // with the glossiness in its alpha
} glossy_surface;

typedef struct metal_surface {
    gft_vec3 base_color;
    float metallic;
} metal_surface;

typedef struct srgb_tables {
    float linear[256];
    uint8_t encoded[ENCODING_STEPS + 1]; // by the root of the light, which keeps the darks apart
} srgb_tables;

static float largest(gft_vec3 v) {
    return gft_max(v.x, gft_max(v.y, v.z));
}

static float brightness(gft_vec3 v) {
    return gft_sqrt(0.299f * v.x * v.x + 0.587f * v.y * v.y + 0.114f * v.z * v.z);
}

static gft_vec3 saturate(gft_vec3 v) {
    return gft_vec3_make(gft_clamp(v.x, 0, 1), gft_clamp(v.y, 0, 1), gft_clamp(v.z, 0, 1));
}

// A base colour b of metalness m scatters b (1 - DIELECTRIC) (1 - m), and reflects
// DIELECTRIC (1 - m) + b m. Equating those to the brightness of what the two given colours scatter
// and reflect, and eliminating b, leaves a quadratic in m. Their sum then gives b.
static metal_surface to_metal(gft_vec3 diffuse, gft_vec3 specular) {
    const gft_vec3 scattered = gft_vec3_scale(diffuse, (1 - largest(specular)) / (1 - DIELECTRIC));
    const float reflected = brightness(specular);
    if (reflected <= DIELECTRIC) {
        return (metal_surface){saturate(scattered), 0};
    }
    const float slope = brightness(scattered) + reflected - 2 * DIELECTRIC;
    const float root = gft_sqrt(slope * slope + 4 * DIELECTRIC * (reflected - DIELECTRIC));
    const float metallic = gft_clamp((root - slope) / (2 * DIELECTRIC), 0, 1);
    const float coat = DIELECTRIC * (1 - metallic);
    const gft_vec3 tint = saturate(gft_vec3_sub(specular, gft_vec3_make(coat, coat, coat)));
    return (metal_surface){saturate(gft_vec3_add(scattered, tint)), metallic};
}

static void fill_tables(srgb_tables *tables) {
    for (size_t i = 0; i < GFT_COUNT(tables->linear); i++) {
        tables->linear[i] = gft_srgb_to_linear((float)i / 255);
    }
    for (size_t i = 0, byte = 0; i <= ENCODING_STEPS; i++) {
        const float root = (float)i / ENCODING_STEPS;
        while (byte < 255 && 2 * root * root > tables->linear[byte] + tables->linear[byte + 1]) {
            byte++;
        }
        tables->encoded[i] = (uint8_t)byte;
    }
}

static uint8_t encode(const srgb_tables *tables, float light) {
    return tables->encoded[(size_t)(gft_sqrt(light) * ENCODING_STEPS)];
}

// The texel of `image` that covers this one of an image of the size of `grid`.
static const uint8_t *texel_at(const gft_image_data *image, const gft_image_data *grid, uint32_t x,
                               uint32_t y) {
    const size_t row = y * image->height / grid->height, column = x * image->width / grid->width;
    return image->pixels + (row * image->width + column) * CHANNELS;
}

static gft_vec3 tinted(const srgb_tables *tables, const uint8_t *texel, gft_vec3 factor) {
    return gft_vec3_make(tables->linear[texel[0]] * factor.x, tables->linear[texel[1]] * factor.y,
                         tables->linear[texel[2]] * factor.z);
}

// `sources` are the diffuse and the specular image. `made` are those of the base colour and of the
// metalness and roughness, which have their size and get these pixels.
static void convert_texels(const glossy_surface *from, const gft_image_data sources[2],
                           gft_image_data made[2], uint8_t *colors, uint8_t *surfaces) {
    srgb_tables tables;
    fill_tables(&tables);
    made[0].pixels = colors;
    made[1].pixels = surfaces;
    made[0].opaque = sources[0].opaque;
    made[1].opaque = true;
    for (uint32_t y = 0; y < made->height; y++) {
        for (uint32_t x = 0; x < made->width; x++, colors += CHANNELS, surfaces += CHANNELS) {
            const uint8_t *diffuse = texel_at(&sources[0], made, x, y);
            const uint8_t *specular = texel_at(&sources[1], made, x, y);
            const metal_surface metal = to_metal(tinted(&tables, diffuse, from->diffuse),
                                                 tinted(&tables, specular, from->specular));
            colors[0] = encode(&tables, metal.base_color.x);
            colors[1] = encode(&tables, metal.base_color.y);
            colors[2] = encode(&tables, metal.base_color.z);
            colors[3] = diffuse[3];
            surfaces[0] = surfaces[3] = 255;
            surfaces[1] = model_color_byte(1 - from->glossiness * (float)specular[3] / 255);
            surfaces[2] = model_color_byte(metal.metallic);
        }
    }
}

// With no image, the pixels are one that is white. False, with a warning, if they cannot be read.
static bool read_pixels(gft_load *load, const model_image *image, gft_image_data *pixels) {
    static const uint8_t white[CHANNELS] = {255, 255, 255, 255};
    if (!image) {
        *pixels = (gft_image_data){.width = 1, .height = 1, .pixels = white, .opaque = true};
        return true;
    }
    gft_bytes file = image->bytes;
    gft_error cause = {"the set lacks the module \"image\""};
    if (gft_images &&
        (!image->path || gft_resource->read(load, image->path, &file, NULL, &cause)) &&
        gft_images->decode(load, file, pixels, &cause)) {
        return true;
    }
    load->flaws++;
    model_warn(load, "cannot convert images[%d] from specular-glossiness: %s", image->number,
               cause.message);
    return false;
}

static bool make_images(gltf_file *file, const glossy_surface *from,
                        const gft_image_data sources[2], gltf_converted_images *images) {
    const uint32_t width = sources[sources[1].width > sources[0].width].width;
    const uint32_t height = sources[sources[1].height > sources[0].height].height;
    const size_t count = (size_t)width * height;
    file->converted_pixels += count;
    if (file->converted_pixels > MOST_CONVERTED_PIXELS) {
        return gft_fail(&file->load->error,
                        "its specular-glossiness materials may have at most %d texels in all; "
                        "export it with metallic-roughness materials",
                        MOST_CONVERTED_PIXELS);
    }
    gft_image_data *made = gft_new(file->load->scratch, gft_image_data, 2);
    uint8_t *pixels = gft_new(file->load->scratch, uint8_t, 2 * count * CHANNELS);
    if (!made || !pixels) {
        return model_out_of_memory(file->load);
    }
    made[0] = made[1] = (gft_image_data){.width = width, .height = height};
    convert_texels(from, sources, made, pixels, pixels + count * CHANNELS);
    const int32_t last = (int32_t)(file->lists[GLTF_IMAGES].count + 2 * file->converted.count - 1);
    images->base_color = (model_image){.number = last - 1, .made = &made[0]};
    images->metallic_roughness = (model_image){.number = last, .made = &made[1]};
    return true;
}

// Materials that differ in nothing else share the result. It has no pixels if an image is broken.
static bool convert_images(gltf_file *file, const glossy_surface *from,
                           gltf_converted_images *images) {
    const model_image *given[2] = {from->diffuse_image, from->specular_image};
    uint64_t key = gft_hash_bytes(from, offsetof(glossy_surface, glossiness) + sizeof(float));
    key = gft_hash_add(gft_hash_add(key, (uintptr_t)given[0]), (uintptr_t)given[1]);
    const bool is_new = !gft_map_get(&file->converted, key);
    gltf_converted_images *kept = gft_map_put(&file->converted, key);
    if (!kept) {
        return model_out_of_memory(file->load);
    }
    gft_image_data sources[2] = {{0}};
    const bool readable = is_new && read_pixels(file->load, given[0], &sources[0]) &&
                          read_pixels(file->load, given[1], &sources[1]);
    const bool made = !readable || make_images(file, from, sources, kept);
    for (size_t i = 0; i < GFT_COUNT(given); i++) {
        gft_free(file->load->scratch, given[i] ? (void *)sources[i].pixels : NULL,
                 (size_t)sources[i].width * sources[i].height * CHANNELS);
    }
    *images = *kept;
    return made;
}

static bool lie_alike(const gft_texture *a, const gft_texture *b) {
    return a->second_uvs == b->second_uvs && a->rotation == b->rotation &&
           a->scale.x == b->scale.x && a->scale.y == b->scale.y && a->offset.x == b->offset.x &&
           a->offset.y == b->offset.y;
}

static void set_factors(gft_material_data *material, metal_surface metal, float roughness) {
    const gft_vec3 color = metal.base_color;
    material->base_color = (gft_color){color.x, color.y, color.z, material->base_color.a};
    material->metallic = metal.metallic;
    material->roughness = roughness;
}

static bool convert_textures(gltf_file *file, glossy_surface from, gft_material_data *material) {
    model_builder *builder = &file->builder;
    const model_image *diffuse = from.diffuse_image;
    gft_texture *colors = &material->base_color_texture;
    gft_texture *surfaces = &material->metallic_roughness_texture;
    const bool lie_apart = diffuse && from.specular_image && !lie_alike(colors, surfaces);
    if (lie_apart) {
        model_warn(file->load, "a specular colour is left out, since its texture has other "
                               "coordinates than the diffuse one; give both the same");
        from.diffuse_image = NULL;
    }
    gltf_converted_images images = {0};
    if (!convert_images(file, &from, &images)) {
        return false;
    }
    const bool converted = images.base_color.made != NULL;
    if (converted && !lie_apart) {
        *colors = diffuse ? *colors : *surfaces;
        *surfaces = from.specular_image ? *surfaces : *colors;
        set_factors(material, (metal_surface){{1, 1, 1}, 1}, 1);
        diffuse = &images.base_color;
    } else {
        set_factors(material, (metal_surface){from.diffuse, 0},
                    converted ? 1 : material->roughness);
    }
    return (!diffuse || model_request_texture(builder, MODEL_SLOT(base_color), *diffuse)) &&
           (!converted || model_request_texture(builder, MODEL_SLOT(metallic_roughness),
                                                images.metallic_roughness));
}

bool gltf_read_specular_glossiness(gltf_file *file, gft_json_value json,
                                   gft_material_data *material, gltf_material_use *surface) {
    gltf_specular_glossiness source;
    glossy_surface from;
    if (!gltf_read(file, json, gft_type_of(gltf_specular_glossiness), &source) ||
        !gltf_read_texture(file, source.diffuseTexture, material, MODEL_SLOT(base_color), surface,
                           &from.diffuse_image) ||
        !gltf_read_texture(file, source.specularGlossinessTexture, material,
                           MODEL_SLOT(metallic_roughness), surface, &from.specular_image)) {
        return false;
    }
    const gft_color diffuse = source.diffuseFactor;
    from.diffuse = saturate(gft_vec3_make(diffuse.r, diffuse.g, diffuse.b));
    from.specular = saturate(source.specularFactor);
    from.glossiness = gft_clamp(source.glossinessFactor, 0, 1);
    material->base_color.a = diffuse.a;
    set_factors(material, to_metal(from.diffuse, from.specular), 1 - from.glossiness);
    // Where nothing is metal, the diffuse texture serves as it is.
    if (from.specular_image || (from.diffuse_image && largest(from.specular) > DIELECTRIC)) {
        return convert_textures(file, from, material);
    }
    return !from.diffuse_image ||
           model_request_texture(&file->builder, MODEL_SLOT(base_color), *from.diffuse_image);
}
