// Gives a primitive the shape that its mesh's own weights ask of its morph targets.
#include "accessors.h"

// Makes `elements` a copy as floats, which the targets can be added to.
static gft_vec4 *copy_elements(gltf_file *file, gltf_elements *elements) {
    gft_vec4 *copy = gft_new(file->load->scratch, gft_vec4, elements->count);
    if (!copy) {
        model_out_of_memory(file->load);
        return NULL;
    }
    for (uint32_t i = 0; i < elements->count; i++) {
        copy[i] = gltf_vec4_at(elements, i);
    }
    elements->data = (const uint8_t *)copy;
    elements->stride = sizeof *copy;
    elements->component_type = GLTF_FLOAT;
    return copy;
}

bool gltf_morph(gltf_file *file, const gltf_morphs *morphs, const char *attribute,
                gltf_elements *elements) {
    gft_vec4 *shaped = NULL;
    for (uint32_t target = 0; elements->data && target < morphs->count; target++) {
        const float weight = morphs->weights[target];
        const gft_json_value json = gft_json->member(morphs->targets[target], attribute);
        int32_t index;
        gltf_elements offsets;
        if (weight == 0 || !json) {
            continue;
        }
        if (!gltf_read(file, json, gft_type_of(int32_t), &index) ||
            !gltf_count_patched(file, elements) ||
            !gltf_read_accessor(file, index, json, 3, 3, &offsets)) {
            return false;
        }
        if (offsets.count != elements->count) {
            return gltf_fail(file, json, "it has %u elements, but the primitive has %u",
                             offsets.count, elements->count);
        }
        shaped = shaped ? shaped : copy_elements(file, elements);
        if (!shaped) {
            return false;
        }
        for (uint32_t i = 0; i < offsets.count; i++) {
            const gft_vec3 offset = gft_vec3_scale(gltf_vec3_at(&offsets, i), weight);
            shaped[i].x += offset.x;
            shaped[i].y += offset.y;
            shaped[i].z += offset.z;
        }
    }
    return true;
}
