// Reads glTF's materials, with their textures.
#include "file.h"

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
    (float, scale, 1),    // of a normal texture
    (float, strength, 1), // of an occlusion texture
    (gltf_texture_extensions, extensions));

GFT_STRUCT(gltf_metallic_roughness,
    (gft_color, baseColorFactor, {1, 1, 1, 1}),
    (gft_json_value, baseColorTexture),
    (float, metallicFactor, 1),
    (float, roughnessFactor, 1),
    (gft_json_value, metallicRoughnessTexture));

GFT_STRUCT(gltf_emissive_strength, (float, emissiveStrength, 1));

GFT_STRUCT(gltf_sheen, (gft_vec3, sheenColorFactor), (gft_json_value, sheenColorTexture));

GFT_STRUCT(gltf_transmission, (float, transmissionFactor), (gft_json_value, transmissionTexture));

GFT_STRUCT(gltf_clearcoat,
    (float, clearcoatFactor),
    (gft_json_value, clearcoatTexture),
    (float, clearcoatRoughnessFactor),
    (gft_json_value, clearcoatRoughnessTexture),
    (gft_json_value, clearcoatNormalTexture));

GFT_STRUCT(gltf_material_extensions,
    (gltf_clearcoat, KHR_materials_clearcoat),
    (gft_json_value, KHR_materials_unlit),
    (gltf_emissive_strength, KHR_materials_emissive_strength),
    (gltf_transmission, KHR_materials_transmission),
    (gltf_sheen, KHR_materials_sheen));

GFT_STRUCT(gltf_material,
    (gltf_metallic_roughness, pbrMetallicRoughness),
    (gft_vec3, emissiveFactor),
    (gft_json_value, emissiveTexture),
    (gft_json_value, normalTexture),
    (gft_json_value, occlusionTexture),
    (text(16), alphaMode, "OPAQUE"),
    (float, alphaCutoff, 0.5f),
    (bool, doubleSided),
    (gltf_material_extensions, extensions));

static bool read_image(gltf_file *file, gltf_item *item, int32_t index) {
    gltf_image image;
    gltf_uri source = {0};
    uint32_t stride;
    if (!gltf_read(file, item->json, gft_type_of(gltf_image), &image) ||
        !(image.uri ? gltf_read_uri(file, image.uri, &source)
                    : gltf_read_view(file, image.bufferView, item->json, &source.bytes, &stride))) {
        return false;
    }
    item->image = (model_image){source.path, source.bytes, index};
    item->done = true;
    return true;
}

static gft_wrap wrap_of(int32_t mode) {
    if (mode == CLAMP_TO_EDGE) {
        return GFT_WRAP_CLAMP;
    }
    return mode == MIRRORED_REPEAT ? GFT_WRAP_MIRROR : GFT_WRAP_REPEAT;
}

static bool read_texture(gltf_file *file, int32_t index, gft_json_value referrer, gft_texture *out,
                         size_t slot) {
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
    if (!image || (!image->done && !read_image(file, image, texture.source))) {
        return false;
    }
    if (image->image.path && strstr(image->image.path, "://")) {
        model_warn(file->load, "%s is not a file; put a copy beside the model", image->image.path);
        return true;
    }
    return model_request_texture(&file->builder, slot, image->image);
}

static bool read_texture_use(gltf_file *file, gft_json_value json, gft_material_data *material,
                             size_t slot, gltf_material_use *surface) {
    gltf_texture_use use;
    if (!json || !gltf_read(file, json, gft_type_of(gltf_texture_use), &use)) {
        return !json;
    }
    const gltf_texture_transform *transform = &use.extensions.KHR_texture_transform;
    const uint32_t set = transform->texCoord >= 0 ? (uint32_t)transform->texCoord : use.texCoord;
    if (set && surface->second_uv_set && set != surface->second_uv_set) {
        model_warn(file->load,
                   "a material may use two sets of coordinates; TEXCOORD_%u stands in "
                   "for TEXCOORD_%u",
                   surface->second_uv_set, set);
    }
    surface->second_uv_set = surface->second_uv_set ? surface->second_uv_set : set;
    gft_texture *texture = model_texture_at(material, slot);
    texture->scale = transform->scale;
    texture->offset = transform->offset;
    texture->rotation = gft_degrees(transform->rotation);
    texture->second_uvs = set != 0;
    if (slot == MODEL_SLOT(normal) ||
        (slot == MODEL_SLOT(clearcoat_normal) && !surface->needs_tangents)) {
        surface->needs_tangents = true;
        surface->tangents_by_second_uvs = texture->second_uvs;
    }
    if (slot == MODEL_SLOT(normal)) {
        material->normal_scale = use.scale;
    } else if (slot == MODEL_SLOT(clearcoat_normal)) {
        material->clearcoat_normal_scale = use.scale;
    } else if (slot == MODEL_SLOT(occlusion)) {
        material->occlusion_strength = use.strength;
    }
    return read_texture(file, use.index, json, texture, slot);
}

static bool read_textures(gltf_file *file, const gltf_material *source, gft_material_data *material,
                          gltf_material_use *surface) {
    const gltf_clearcoat *coat = &source->extensions.KHR_materials_clearcoat;
    const struct {
        gft_json_value json;
        size_t slot;
    } uses[] = {
        {source->pbrMetallicRoughness.baseColorTexture, MODEL_SLOT(base_color)},
        {source->pbrMetallicRoughness.metallicRoughnessTexture, MODEL_SLOT(metallic_roughness)},
        {source->normalTexture, MODEL_SLOT(normal)},
        {source->occlusionTexture, MODEL_SLOT(occlusion)},
        {source->emissiveTexture, MODEL_SLOT(emissive)},
        {coat->clearcoatTexture, MODEL_SLOT(clearcoat)},
        {coat->clearcoatRoughnessTexture, MODEL_SLOT(clearcoat_roughness)},
        {coat->clearcoatNormalTexture, MODEL_SLOT(clearcoat_normal)},
    };
    bool read = true;
    for (size_t i = 0; read && i < GFT_COUNT(uses); i++) {
        read = read_texture_use(file, uses[i].json, material, uses[i].slot, surface);
    }
    return read;
}

// A gft_material_data has no sheen. Velvet has a base colour near black, and so is given the colour
// that one sees from its sheen.
static void tint_with_sheen(const gltf_sheen *sheen, gft_color *base_color) {
    if (!sheen->sheenColorTexture) {
        const gft_vec3 tint = gft_vec3_scale(sheen->sheenColorFactor, 0.25f);
        base_color->r = gft_max(base_color->r, tint.x);
        base_color->g = gft_max(base_color->g, tint.y);
        base_color->b = gft_max(base_color->b, tint.z);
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
                    gltf_material_use *surface) {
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
    // Where a texture says which parts are glass, it is safer to see through none than through all.
    const gltf_transmission *glass = &source.extensions.KHR_materials_transmission;
    material->transmission =
        glass->transmissionTexture ? 0 : gft_clamp(glass->transmissionFactor, 0, 1);
    const gltf_clearcoat *coat = &source.extensions.KHR_materials_clearcoat;
    material->clearcoat = gft_clamp(coat->clearcoatFactor, 0, 1);
    material->clearcoat_roughness = gft_clamp(coat->clearcoatRoughnessFactor, 0, 1);
    tint_with_sheen(&source.extensions.KHR_materials_sheen, &material->base_color);
    return read_alpha_mode(file, json, source.alphaMode, &material->alpha_mode) &&
           read_textures(file, &source, material, surface);
}

bool gltf_read_material(gltf_file *file, int32_t index, gft_json_value referrer,
                        gltf_material_use *surface) {
    gltf_item *item = index == GLTF_NONE ? &file->default_material
                                         : gltf_item_at(file, GLTF_MATERIALS, index, referrer);
    if (!item) {
        return false;
    }
    if (!item->done) {
        gft_material_data material = gft_defaults(gft_material_data);
        item->surface = (gltf_material_use){0};
        if (!convert(file, item->json, &material, &item->surface) ||
            !model_add_material(&file->builder, &material, &item->surface.material)) {
            return false;
        }
        item->done = true;
    }
    *surface = item->surface;
    return true;
}
