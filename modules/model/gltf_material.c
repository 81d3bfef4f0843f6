// Reads glTF's materials, with their base colour textures.
#include "gltf.h"

enum { NEAREST = 9728, REPEAT = 10497, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

GFT_STRUCT(gltf_image, (gft_json_value, uri), (int32_t, bufferView, GLTF_NONE));

GFT_STRUCT(gltf_sampler, (int32_t, magFilter), (int32_t, wrapS, REPEAT), (int32_t, wrapT, REPEAT));

GFT_STRUCT(gltf_texture, (int32_t, sampler, GLTF_NONE), (int32_t, source, GLTF_NONE));

GFT_STRUCT(gltf_texture_transform,
    (gft_vec2, offset),
    (float, rotation),
    (gft_vec2, scale, {1, 1}),
    (int32_t, texCoord, GLTF_NONE));

GFT_STRUCT(gltf_texture_extensions, (gltf_texture_transform, KHR_texture_transform));

GFT_STRUCT(gltf_texture_use,
    (int32_t, index, GLTF_NONE),
    (uint32_t, texCoord),
    (gltf_texture_extensions, extensions));

GFT_STRUCT(gltf_metallic_roughness,
    (gft_color, baseColorFactor, {1, 1, 1, 1}),
    (gft_json_value, baseColorTexture),
    (float, metallicFactor, 1),
    (float, roughnessFactor, 1),
    (gft_json_value, metallicRoughnessTexture));

GFT_STRUCT(gltf_emissive_strength, (float, emissiveStrength, 1));

GFT_STRUCT(gltf_sheen, (gft_vec3, sheenColorFactor), (gft_json_value, sheenColorTexture));

GFT_STRUCT(gltf_material_extensions,
    (gft_json_value, KHR_materials_unlit),
    (gltf_emissive_strength, KHR_materials_emissive_strength),
    (gltf_sheen, KHR_materials_sheen));

GFT_STRUCT(gltf_material,
    (gltf_metallic_roughness, pbrMetallicRoughness),
    (gft_vec3, emissiveFactor),
    (gft_json_value, emissiveTexture),
    (text(16), alphaMode, "OPAQUE"),
    (float, alphaCutoff, 0.5f),
    (bool, doubleSided),
    (gltf_material_extensions, extensions));

static bool load_image(gltf_file *file, gltf_item *item, int32_t index) {
    gltf_image image;
    gltf_uri source = {0};
    uint32_t stride;
    if (!gltf_read(file, item->json, gft_type_of(gltf_image), &image) ||
        !(image.uri ? gltf_read_uri(file, image.uri, &source)
                    : gltf_read_view(file, image.bufferView, item->json, &source.bytes, &stride))) {
        return false;
    }
    gft_handle handle = {0};
    if (!source.path) {
        char label[32];
        (void)snprintf(label, sizeof label, "image%d", index);
        handle = gft_resource->embed(file->load, gft_type_of(gft_image), label, source.bytes);
    } else if (strstr(source.path, "://")) {
        model_warn(file->load, "%s is not a file; put a copy beside the model", source.path);
    } else {
        handle = gft_resource->depend(file->load, gft_type_of(gft_image), source.path);
    }
    item->image = gft_handle_as(gft_image, handle);
    item->done = true;
    return true;
}

static gft_wrap wrap_of(int32_t mode) {
    if (mode == CLAMP_TO_EDGE) {
        return GFT_WRAP_CLAMP;
    }
    return mode == MIRRORED_REPEAT ? GFT_WRAP_MIRROR : GFT_WRAP_REPEAT;
}

static bool read_texture(gltf_file *file, int32_t index, gft_json_value referrer,
                         gft_texture *out) {
    gltf_texture texture;
    gltf_sampler sampler = gft_defaults(gltf_sampler);
    const gltf_item *item =
        gltf_read_item(file, GLTF_TEXTURES, index, referrer, gft_type_of(gltf_texture), &texture);
    if (!item || (texture.sampler != GLTF_NONE &&
                  !gltf_read_item(file, GLTF_SAMPLERS, texture.sampler, item->json,
                                  gft_type_of(gltf_sampler), &sampler))) {
        return false;
    }
    out->wrap_u = wrap_of(sampler.wrapS);
    out->wrap_v = wrap_of(sampler.wrapT);
    out->nearest = sampler.magFilter == NEAREST;
    if (texture.source == GLTF_NONE) {
        model_warn(file->load, "textures[%d] has no PNG or JPEG image, and is left out", index);
        return true;
    }
    gltf_item *image = gltf_item_at(file, GLTF_IMAGES, texture.source, item->json);
    if (!image || (!image->done && !load_image(file, image, texture.source))) {
        return false;
    }
    out->image = image->image;
    return true;
}

static bool read_texture_use(gltf_file *file, gft_json_value json, gft_texture *texture,
                             gltf_surface *surface) {
    gltf_texture_use use;
    if (!gltf_read(file, json, gft_type_of(gltf_texture_use), &use)) {
        return false;
    }
    const gltf_texture_transform *transform = &use.extensions.KHR_texture_transform;
    const gft_vec2 scale = transform->scale;
    const gft_vec2 offset = transform->offset;
    surface->uv_set = transform->texCoord >= 0 ? (uint32_t)transform->texCoord : use.texCoord;
    surface->bakes_uv = transform->rotation != 0;
    if (surface->bakes_uv) {
        const float sine = gft_sin(transform->rotation);
        const float cosine = gft_cos(transform->rotation);
        surface->uv_rows[0] = gft_vec3_make(cosine * scale.x, sine * scale.y, offset.x);
        surface->uv_rows[1] = gft_vec3_make(-sine * scale.x, cosine * scale.y, offset.y);
    } else {
        texture->scale = scale;
        texture->offset = offset;
    }
    return read_texture(file, use.index, json, texture);
}

// A gft_material_data has one texture and no sheen. These stand in for what it cannot hold.
static void approximate(const gltf_material *source, gft_material_data *material) {
    // The factors beside a texture are nearly always 1, which alone would make dull metal of all.
    if (source->pbrMetallicRoughness.metallicRoughnessTexture) {
        material->metallic = 0;
        material->roughness *= gft_defaults(gft_material_data).roughness;
    }
    // Most of an emissive texture is black, so its factor alone would light the whole surface.
    if (source->emissiveTexture) {
        material->emissive = gft_defaults(gft_material_data).emissive;
    }
    // Velvet has a base colour near black, and gets the colour that one sees from its sheen.
    const gltf_sheen *sheen = &source->extensions.KHR_materials_sheen;
    if (!sheen->sheenColorTexture) {
        const gft_vec3 tint = gft_vec3_scale(sheen->sheenColorFactor, 0.25f);
        material->base_color.r = gft_max(material->base_color.r, tint.x);
        material->base_color.g = gft_max(material->base_color.g, tint.y);
        material->base_color.b = gft_max(material->base_color.b, tint.z);
    }
}

static bool read_alpha_mode(gltf_file *file, gft_json_value json, const char *name,
                            gft_alpha_mode *mode) {
    static const char *const names[] = {
        [GFT_ALPHA_OPAQUE] = "OPAQUE", [GFT_ALPHA_MASK] = "MASK", [GFT_ALPHA_BLEND] = "BLEND"};
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            *mode = (gft_alpha_mode)i;
            return true;
        }
    }
    return gltf_fail(file, gft_json->member(json, "alphaMode"),
                     "\"%s\" is none of OPAQUE, MASK and BLEND", name);
}

static bool convert(gltf_file *file, gft_json_value json, gft_material_data *material,
                    gltf_surface *surface) {
    gltf_material source;
    if (!gltf_read(file, json, gft_type_of(gltf_material), &source)) {
        return false;
    }
    const gltf_metallic_roughness *pbr = &source.pbrMetallicRoughness;
    const gft_vec3 emissive = gft_vec3_scale(
        source.emissiveFactor, source.extensions.KHR_materials_emissive_strength.emissiveStrength);
    material->base_color = pbr->baseColorFactor;
    material->metallic = gft_clamp(pbr->metallicFactor, 0, 1);
    material->roughness = gft_clamp(pbr->roughnessFactor, 0, 1);
    material->emissive = (gft_color){emissive.x, emissive.y, emissive.z, 1};
    material->alpha_cutoff = source.alphaCutoff;
    material->double_sided = source.doubleSided;
    material->unlit = source.extensions.KHR_materials_unlit != NULL;
    approximate(&source, material);
    return read_alpha_mode(file, json, source.alphaMode, &material->alpha_mode) &&
           (!pbr->baseColorTexture ||
            read_texture_use(file, pbr->baseColorTexture, &material->base_color_texture, surface));
}

bool gltf_read_material(gltf_file *file, int32_t index, gft_json_value referrer,
                        gltf_surface *surface) {
    gltf_item *item = index == GLTF_NONE ? &file->default_material
                                         : gltf_item_at(file, GLTF_MATERIALS, index, referrer);
    if (!item) {
        return false;
    }
    if (!item->done) {
        gft_material_data material = gft_defaults(gft_material_data);
        item->surface = (gltf_surface){0};
        if ((item->json && !convert(file, item->json, &material, &item->surface)) ||
            !model_add_material(&file->builder, &material, &item->surface.material)) {
            return false;
        }
        item->done = true;
    }
    *surface = item->surface;
    return true;
}
