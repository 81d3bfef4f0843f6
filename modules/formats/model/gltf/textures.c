// Reads how a glTF material uses a texture: its image, its sampler and its coordinates.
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

static bool read_image(gltf_file *file, gltf_item *item, int32_t index) {
    gltf_image image;
    gltf_uri source = {0};
    uint32_t stride;
    if (!gltf_read(file, item->json, gft_type_of(gltf_image), &image) ||
        !(image.uri ? gltf_read_uri(file, image.uri, &source)
                    : gltf_read_view(file, image.bufferView, item->json, &source.bytes, &stride))) {
        return false;
    }
    item->image = (model_image){.path = source.path, .bytes = source.bytes, .number = index};
    item->done = true;
    return true;
}

static gft_wrap wrap_of(int32_t mode) {
    if (mode == CLAMP_TO_EDGE) {
        return GFT_WRAP_CLAMP;
    }
    return mode == MIRRORED_REPEAT ? GFT_WRAP_MIRROR : GFT_WRAP_REPEAT;
}

// Puts the texture's WebP image in place of its fallback, if it has one and the set can read it.
static bool prefer_webp(gltf_file *file, gft_json_value json, gltf_texture *texture) {
    const gft_json_value source = gft_json->member(gltf_extension(json, GLTF_WEBP), "source");
    return !source || !gltf_find_decompressor(file, GLTF_WEBP) ||
           gltf_read(file, source, gft_type_of(int32_t), &texture->source);
}

static bool read_source(gltf_file *file, int32_t index, gft_json_value referrer, gft_texture *out,
                        const model_image **found) {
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
    if (!prefer_webp(file, item->json, &texture)) {
        return false;
    }
    if (texture.source == GLTF_NONE) {
        gltf_warn_of_texture(file, item->json, index);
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
    *found = &image->image;
    return true;
}

bool gltf_read_texture(gltf_file *file, gft_json_value json, gft_material_data *material,
                       size_t slot, gltf_material_use *surface, const model_image **image) {
    *image = NULL;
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
    return read_source(file, use.index, json, texture, image);
}
