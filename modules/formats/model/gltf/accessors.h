// glTF's typed views of a buffer: packed or interleaved, plain or sparse, floats or integers.
#ifndef MODEL_GLTF_ACCESSOR_H
#define MODEL_GLTF_ACCESSOR_H

#include "file.h"

#include <graft/endian.h>

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
};

// The components of a MAT4.
enum { GLTF_MATRIX = 16 };

// Every element that this describes has been checked to be there.
struct gltf_elements {
    gft_json_value json;
    const uint8_t *data;
    size_t stride;
    uint32_t count;
    uint32_t components;
    uint32_t component_type;
    bool normalized;
};

// Opens an accessor whose elements have from `fewest` to `most` components, and at most four; or
// GLTF_MATRIX.
bool gltf_read_accessor(gltf_file *file, int32_t index, gft_json_value referrer, uint32_t fewest,
                        uint32_t most, gltf_elements *elements);
// Opens an accessor of single unsigned integers.
bool gltf_read_index_accessor(gltf_file *file, int32_t index, gft_json_value referrer,
                              gltf_elements *elements);

// Opens the accessor of a vertex attribute, which has as many elements as `positions` unless those
// are absent. If `json` is, so are the elements.
bool gltf_read_attribute(gltf_file *file, gft_json_value json, uint32_t fewest, uint32_t most,
                         const gltf_elements *positions, gltf_elements *elements);

// If the primitive is compressed with Draco, fills the file's `decompressed`, by which its
// accessors lead to that data. `indices` gets its triangles, and is left alone if it has none.
bool gltf_decompress_primitive(gltf_file *file, gft_json_value primitive, gltf_elements *indices);

// A primitive that has joints or morph targets.
typedef struct gltf_deformed {
    gft_json_value attributes;
    const gft_json_value *targets;
    uint32_t target_count;
    const gltf_elements *positions;
    const uint32_t *origins; // for each vertex that was made, which element it was made from
    bool is_flat;
} gltf_deformed;

uint32_t gltf_count_joint_sets(gft_json_value attributes);
// Gives the geometry, which is otherwise complete, its deformation.
bool gltf_read_deformation(gltf_file *file, const gltf_deformed *from, model_geometry *geometry);

// Components that the accessor lacks are 1, which is an opaque alpha.
gft_vec4 gltf_vec4_at(const gltf_elements *elements, uint32_t index);

// The readers below are inline for the usual formats, since they run for every vertex.
static inline uint32_t gltf_index_at(const gltf_elements *elements, uint32_t index) {
    const uint8_t *bytes = elements->data + index * elements->stride;
    return elements->component_type == GLTF_UNSIGNED_INT    ? gft_little_endian(bytes, 4)
           : elements->component_type == GLTF_UNSIGNED_BYTE ? bytes[0]
                                                            : gft_little_endian(bytes, 2);
}

static inline gft_vec3 gltf_vec3_at(const gltf_elements *elements, uint32_t index) {
    gft_vec3 value;
    if (elements->component_type != GLTF_FLOAT) {
        const gft_vec4 v = gltf_vec4_at(elements, index);
        return gft_vec3_make(v.x, v.y, v.z);
    }
    memcpy(&value, elements->data + index * elements->stride, sizeof value);
    return value;
}

static inline gft_vec2 gltf_vec2_at(const gltf_elements *elements, uint32_t index) {
    gft_vec2 value;
    if (elements->component_type != GLTF_FLOAT) {
        const gft_vec4 v = gltf_vec4_at(elements, index);
        return gft_vec2_make(v.x, v.y);
    }
    memcpy(&value, elements->data + index * elements->stride, sizeof value);
    return value;
}

#endif
