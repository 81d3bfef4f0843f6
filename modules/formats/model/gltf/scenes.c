// Makes a scene of the model from each of a glTF file's, and the rig from the default one.
#include "accessors.h"

#include "../rig/rig.h"

GFT_STRUCT(gltf_scene, (gft_name, name), (array(int32_t), nodes));
GFT_STRUCT(gltf_skin, (array(int32_t), joints), (int32_t, inverseBindMatrices, GLTF_NONE));

static bool read_inverse_binds(gltf_file *file, const gltf_skin *source, gft_json_value json,
                               gft_skin_joint *joints) {
    gltf_elements matrices = {0};
    if (source->inverseBindMatrices != GLTF_NONE) {
        if (!gltf_read_accessor(file, source->inverseBindMatrices, json, GLTF_MATRIX, GLTF_MATRIX,
                                &matrices)) {
            return false;
        }
        if (matrices.count < source->joints.count || matrices.component_type != GLTF_FLOAT) {
            return gltf_fail(file, json,
                             "its %u joints need as many inverse bind matrices, of floats",
                             source->joints.count);
        }
    }
    for (uint32_t i = 0; i < source->joints.count; i++) {
        float matrix[GLTF_MATRIX] = {[0] = 1, [5] = 1, [10] = 1};
        if (matrices.data) {
            memcpy(matrix, matrices.data + i * matrices.stride, sizeof matrix);
        }
        joints[i].inverse_bind = gltf_affine_of(matrix);
    }
    return true;
}

static bool read_skin(gltf_file *file, gft_json_value json, gft_allocator allocator) {
    gltf_skin source;
    if (!gltf_read(file, json, gft_type_of(gltf_skin), &source) ||
        !gltf_count_nodes(file, source.joints.count, json)) {
        return false;
    }
    const gft_skin skin = {.joints =
                               gft_new(allocator, gft_skin_joint, (size_t)source.joints.count + 1),
                           .joint_count = source.joints.count};
    if (!skin.joints || !gft_array_push(&file->skins, skin)) {
        return model_out_of_memory(file->load);
    }
    bool read = true;
    for (uint32_t i = 0; read && i < skin.joint_count; i++) {
        read = gltf_find_node(file, source.joints.items[i], json, &skin.joints[i].node);
    }
    return read && read_inverse_binds(file, &source, json, skin.joints);
}

// Until now each part has its skin's index in the file.
static bool read_skins(gltf_file *file, gft_allocator allocator) {
    for (uint32_t i = 0; i < file->parts.count; i++) {
        const uint32_t index = file->parts.items[i].skin;
        gltf_item *item = index == GFT_NO_INDEX ? NULL : &file->lists[GLTF_SKINS].items[index];
        if (item && !gltf_is_in_scene(file, item)) {
            gltf_add_to_scene(file, item, file->skins.count);
            if (!read_skin(file, item->json, allocator)) {
                return false;
            }
        }
        file->parts.items[i].skin = item ? item->in_scene.number : GFT_NO_INDEX;
    }
    return true;
}

static void *copy_to_model(gltf_file *file, const void *items, uint32_t count, size_t size) {
    void *copy = gft_allocate_zeroed(file->load->allocator, (size_t)count + 1, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

#define keep_array(file, array) \
    copy_to_model(file, (array).items, (array).count, sizeof *(array).items)

static bool keep_rig(gltf_file *file, const gft_rig *found) {
    gft_rig *rig = copy_to_model(file, found, 1, sizeof *found);
    if (!rig || !(rig->nodes = keep_array(file, file->nodes)) ||
        !(rig->parts = keep_array(file, file->parts)) ||
        !(rig->skins = keep_array(file, file->skins)) ||
        !(rig->weights = keep_array(file, file->weights))) {
        return model_out_of_memory(file->load);
    }
    file->builder.rig = rig;
    return model_complete_rig(file->load, rig, file->parts.count);
}

// `json` is NULL for a file that has no scene, but may have clips.
static bool read_scene(gltf_file *file, gft_json_value json) {
    const uint32_t first_part = file->builder.parts.count;
    file->is_default_scene = file->builder.scenes.count == file->builder.default_scene;
    gltf_scene scene;
    gft_rig rig = {0};
    if (!gltf_read(file, json, gft_type_of(gltf_scene), &scene) ||
        !gltf_walk_scene(file, scene.nodes.items, scene.nodes.count, json) ||
        !read_skins(file, file->is_default_scene ? file->load->allocator : file->load->scratch) ||
        (file->is_default_scene && !gltf_read_clips(file, &rig))) {
        return false;
    }
    rig.nodes = file->nodes.items;
    rig.node_count = file->nodes.count;
    rig.parts = file->parts.items;
    rig.skins = file->skins.items;
    rig.skin_count = file->skins.count;
    rig.weights = file->weights.items;
    rig.weight_count = file->weights.count;
    return model_pose_at_rest(&file->builder, &rig, first_part, file->places.items) &&
           (!file->is_default_scene || keep_rig(file, &rig)) &&
           model_end_scene(&file->builder, scene.name);
}

bool gltf_read_scenes(gltf_file *file, gft_json_value root) {
    const gft_json_value chosen = gft_json->member(root, "scene");
    if (!chosen && file->lists[GLTF_SCENES].count == 0) {
        model_warn(file->load, "it has no scene, so there is nothing to show");
        return read_scene(file, NULL);
    }
    int32_t index;
    bool read = gltf_read(file, chosen, gft_type_of(int32_t), &index) &&
                gltf_item_at(file, GLTF_SCENES, index, chosen);
    file->builder.default_scene = (uint32_t)index;
    for (uint32_t i = 0; read && i < file->lists[GLTF_SCENES].count; i++) {
        read = read_scene(file, file->lists[GLTF_SCENES].items[i].json);
    }
    return read;
}
