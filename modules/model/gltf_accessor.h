// glTF's typed views of a buffer: packed or interleaved, plain or sparse, floats or integers.
#ifndef MODEL_GLTF_ACCESSOR_H
#define MODEL_GLTF_ACCESSOR_H

#include "gltf.h"

// Every element that this describes has been checked to be there.
typedef struct gltf_elements {
    gft_json_value json;
    const uint8_t *data;
    size_t stride;
    uint32_t count;
    uint32_t components;
    uint32_t component_type;
    bool normalized;
} gltf_elements;

// Opens an accessor whose elements have from `fewest` to `most` components, and at most four.
bool gltf_read_accessor(gltf_file *file, int32_t index, gft_json_value referrer, uint32_t fewest,
                        uint32_t most, gltf_elements *elements);
// The same, for one of unsigned integers.
bool gltf_read_index_accessor(gltf_file *file, int32_t index, gft_json_value referrer,
                              gltf_elements *elements);

// Components that the accessor lacks are 1, which is an opaque alpha.
gft_vec4 gltf_vec4_at(const gltf_elements *elements, uint32_t index);
uint32_t gltf_index_at(const gltf_elements *elements, uint32_t index);

static inline gft_vec3 gltf_vec3_at(const gltf_elements *elements, uint32_t index) {
    const gft_vec4 v = gltf_vec4_at(elements, index);
    return gft_vec3_make(v.x, v.y, v.z);
}

#endif
