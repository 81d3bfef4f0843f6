// Reads the cameras and the punctual lights of a glTF file's nodes.
#include "file.h"

GFT_STRUCT(gltf_projection,
    (float, yfov),
    (float, aspectRatio),
    (float, xmag),
    (float, ymag),
    (float, znear),
    (float, zfar));

GFT_STRUCT(gltf_camera,
    (gft_name, name),
    (text(32), type),
    (gltf_projection, perspective),
    (gltf_projection, orthographic));

GFT_STRUCT(gltf_spot, (float, innerConeAngle), (float, outerConeAngle, GFT_PI / 4));

GFT_STRUCT(gltf_light,
    (gft_name, name),
    (text(32), type),
    (gft_vec3, color, {1, 1, 1}),
    (float, intensity, 1),
    (float, range),
    (gltf_spot, spot));

static const gltf_item *read_named(gltf_file *file, gltf_list list, gft_json_value json,
                                   const gft_type *type, void *value) {
    int32_t index;
    return gltf_read(file, json, gft_type_of(int32_t), &index)
               ? gltf_read_item(file, list, index, json, type, value)
               : NULL;
}

static bool add_camera(gltf_file *file, gft_json_value json, const gft_affine *transform) {
    gltf_camera source;
    const gltf_item *item = read_named(file, GLTF_CAMERAS, json, gft_type_of(gltf_camera), &source);
    if (!item) {
        return false;
    }
    const bool orthographic = strcmp(source.type, "orthographic") == 0;
    if (!orthographic && strcmp(source.type, "perspective") != 0) {
        model_warn(file->load, "a camera of the unknown type \"%s\" is left out", source.type);
        return true;
    }
    const gltf_projection *from = orthographic ? &source.orthographic : &source.perspective;
    const gft_model_camera camera = {.name = source.name,
                                     .transform = *transform,
                                     .orthographic = orthographic,
                                     .field_of_view = gft_degrees(from->yfov),
                                     .height = 2 * from->ymag,
                                     .aspect = from->ymag != 0 ? from->xmag / from->ymag
                                                               : from->aspectRatio,
                                     .near_clip = from->znear,
                                     .far_clip = from->zfar};
    return gft_array_push(&file->builder.cameras, camera) || model_out_of_memory(file->load);
}

static bool add_light(gltf_file *file, gft_json_value json, const gft_affine *transform) {
    static const char *const kinds[] = {[GFT_LIGHT_POINT] = "point",
                                        [GFT_LIGHT_DIRECTIONAL] = "directional",
                                        [GFT_LIGHT_SPOT] = "spot"};
    gltf_light source;
    if (!read_named(file, GLTF_LIGHTS, json, gft_type_of(gltf_light), &source)) {
        return false;
    }
    size_t kind = 0;
    while (kind < GFT_COUNT(kinds) && strcmp(source.type, kinds[kind]) != 0) {
        kind++;
    }
    if (kind == GFT_COUNT(kinds)) {
        model_warn(file->load, "a light of the unknown type \"%s\" is left out", source.type);
        return true;
    }
    const gft_model_light light = {.name = source.name,
                                   .transform = *transform,
                                   .kind = (gft_light_kind)kind,
                                   .color = {source.color.x, source.color.y, source.color.z, 1},
                                   .intensity = source.intensity,
                                   .range = source.range,
                                   .inner_cone = gft_degrees(source.spot.innerConeAngle),
                                   .outer_cone = gft_degrees(source.spot.outerConeAngle)};
    return gft_array_push(&file->builder.lights, light) || model_out_of_memory(file->load);
}

bool gltf_read_camera_and_light(gltf_file *file, gft_json_value node, const gft_affine *transform) {
    const gft_json_value camera = gft_json->member(node, "camera");
    const gft_json_value light =
        gft_json->member(gltf_extension(node, "KHR_lights_punctual"), "light");
    return (!camera || add_camera(file, camera, transform)) &&
           (!light || add_light(file, light, transform));
}
