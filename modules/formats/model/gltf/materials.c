// Reads glTF's materials.
#include "file.h"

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
    (gft_json_value, KHR_materials_pbrSpecularGlossiness),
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
        const model_image *image;
        read = gltf_read_texture(file, uses[i].json, material, uses[i].slot, surface, &image) &&
               (!image || model_request_texture(&file->builder, uses[i].slot, *image));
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

// What is unlit has only a colour, so there is nothing to convert.
static bool take_diffuse(gltf_file *file, gft_json_value glossy, gltf_metallic_roughness *pbr) {
    const gft_json_value factor = gft_json->member(glossy, "diffuseFactor");
    pbr->baseColorTexture = gft_json->member(glossy, "diffuseTexture");
    return !factor || gltf_read(file, factor, gft_type_of(gft_color), &pbr->baseColorFactor);
}

static bool convert(gltf_file *file, gft_json_value json, gft_material_data *material,
                    gltf_material_use *surface) {
    gltf_material source;
    if (!gltf_read(file, json, gft_type_of(gltf_material), &source)) {
        return false;
    }
    // Beside that extension, the usual model is only a fallback.
    gft_json_value glossy = source.extensions.KHR_materials_pbrSpecularGlossiness;
    if (glossy && source.extensions.KHR_materials_unlit) {
        if (!gft_json->member(json, "pbrMetallicRoughness") &&
            !take_diffuse(file, glossy, &source.pbrMetallicRoughness)) {
            return false;
        }
        glossy = NULL;
    } else if (glossy) {
        source.pbrMetallicRoughness = gft_defaults(gltf_metallic_roughness);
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
           (!glossy || gltf_read_specular_glossiness(file, glossy, material, surface)) &&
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
        if (index != GLTF_NONE) {
            gltf_warn_of_material(file, index, &material);
        }
        item->done = true;
    }
    *surface = item->surface;
    return true;
}
