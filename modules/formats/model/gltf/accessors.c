// Checks accessors against their buffers, and decodes their elements.
#include "accessors.h"

enum { MOST_ALTERED = 30000000 };

GFT_STRUCT(gltf_accessor,
    (int32_t, bufferView, GLTF_NONE),
    (uint32_t, byteOffset),
    (uint32_t, componentType),
    (bool, normalized),
    (uint32_t, count),
    (text(16), type),
    (gft_json_value, sparse));

GFT_STRUCT(gltf_sparse_part,
    (int32_t, bufferView, GLTF_NONE),
    (uint32_t, byteOffset),
    (uint32_t, componentType));

GFT_STRUCT(gltf_sparse, (uint32_t, count), (gltf_sparse_part, indices), (gltf_sparse_part, values));

// 0 for a type that glTF does not have.
static size_t component_size(uint32_t type) {
    switch (type) {
    case GLTF_BYTE:
    case GLTF_UNSIGNED_BYTE:
        return 1;
    case GLTF_SHORT:
    case GLTF_UNSIGNED_SHORT:
        return 2;
    case GLTF_UNSIGNED_INT:
    case GLTF_FLOAT:
        return 4;
    default:
        return 0;
    }
}

static size_t element_size(const gltf_elements *elements) {
    return component_size(elements->component_type) * elements->components;
}

static bool check_unsigned(gltf_file *file, const gltf_elements *elements) {
    const uint32_t type = elements->component_type;
    return type == GLTF_UNSIGNED_BYTE || type == GLTF_UNSIGNED_SHORT || type == GLTF_UNSIGNED_INT ||
           gltf_fail(file, elements->json, "indices need an unsigned componentType, not %u", type);
}

// Points the elements at their bytes in a buffer view.
static bool bind(gltf_file *file, gltf_elements *elements, int32_t view, uint32_t offset) {
    gft_bytes bytes;
    uint32_t stride;
    if (!gltf_read_view(file, view, elements->json, &bytes, &stride)) {
        return false;
    }
    const size_t size = element_size(elements);
    elements->stride = stride ? stride : size;
    if (elements->stride < size) {
        return gltf_fail(file, elements->json,
                         "its elements of %zu bytes overlap at a byteStride of %u", size, stride);
    }
    const uint64_t span =
        elements->count ? (uint64_t)(elements->count - 1) * elements->stride + size : 0;
    if (offset + span > bytes.size) {
        return gltf_fail(file, elements->json,
                         "%u elements from offset %u do not fit in a buffer view of %zu bytes",
                         elements->count, offset, bytes.size);
    }
    elements->data = bytes.data + offset;
    return true;
}

// A file's size does not bound the cost of a sparse accessor.
static bool count_patched(gltf_file *file, const gltf_elements *elements) {
    file->patched_elements += elements->count;
    return file->patched_elements <= MOST_ALTERED ||
           gltf_fail(file, elements->json, "sparse accessors may have at most %d elements in all",
                     MOST_ALTERED);
}

// Makes a packed copy of the elements, with the listed ones replaced.
static bool replace_elements(gltf_file *file, const gltf_elements *elements, gft_json_value json,
                             const uint8_t **replaced) {
    gltf_sparse sparse;
    if (!gltf_read(file, json, gft_type_of(gltf_sparse), &sparse) ||
        !count_patched(file, elements)) {
        return false;
    }
    gltf_elements indices = {.json = json,
                             .count = sparse.count,
                             .components = 1,
                             .component_type = sparse.indices.componentType};
    gltf_elements values = *elements;
    values.json = json;
    values.count = sparse.count;
    if (!check_unsigned(file, &indices) ||
        !bind(file, &indices, sparse.indices.bufferView, sparse.indices.byteOffset) ||
        !bind(file, &values, sparse.values.bufferView, sparse.values.byteOffset)) {
        return false;
    }
    const size_t size = element_size(elements);
    uint8_t *copy = gft_allocate_zeroed(file->load->scratch, (size_t)elements->count + 1, size);
    if (!copy) {
        return model_out_of_memory(file->load);
    }
    for (size_t i = 0; i < elements->count; i++) {
        memcpy(copy + i * size, elements->data + i * elements->stride, size);
    }
    for (uint32_t i = 0; i < sparse.count; i++) {
        const uint32_t at = gltf_index_at(&indices, i);
        if (at >= elements->count) {
            return gltf_fail(file, json, "it replaces element %u, but the accessor has %u", at,
                             elements->count);
        }
        memcpy(copy + at * size, values.data + i * values.stride, size);
    }
    *replaced = copy;
    return true;
}

static bool apply_sparse(gltf_file *file, gltf_item *accessor, gft_json_value json,
                         gltf_elements *elements) {
    accessor->done = accessor->done || replace_elements(file, elements, json, &accessor->replaced);
    elements->data = accessor->replaced;
    elements->stride = element_size(elements);
    return accessor->done;
}

bool gltf_read_accessor(gltf_file *file, int32_t index, gft_json_value referrer, uint32_t fewest,
                        uint32_t most, gltf_elements *elements) {
    static const char *const shapes[] = {"",     "SCALAR", "VEC2",
                                         "VEC3", "VEC4",   [GLTF_MATRIX] = "MAT4"};
    static const uint8_t zeros[GLTF_MATRIX * sizeof(float)] = {0};
    gltf_accessor accessor;
    gltf_item *item = gltf_read_item(file, GLTF_ACCESSORS, index, referrer,
                                     gft_type_of(gltf_accessor), &accessor);
    if (!item) {
        return false;
    }
    const gltf_elements *const *decompressed = gft_map_get(&file->decompressed, (uint64_t)index);
    if (decompressed) {
        *elements = **decompressed;
        elements->normalized |= accessor.normalized;
        elements->stride = element_size(elements);
        return (elements->components >= fewest && elements->components <= most) ||
               gltf_fail(file, item->json,
                         "its Draco data has %u components, but it is used as a %s",
                         elements->components, shapes[fewest]);
    }
    // With no buffer view, every element is the same zeros.
    *elements = (gltf_elements){.json = item->json,
                                .data = zeros,
                                .count = accessor.count,
                                .components = fewest,
                                .component_type = accessor.componentType,
                                .normalized = accessor.normalized};
    while (elements->components < most &&
           strcmp(accessor.type, shapes[elements->components]) != 0) {
        elements->components++;
    }
    if (strcmp(accessor.type, shapes[elements->components]) != 0) {
        return gltf_fail(file, item->json, "its type is \"%s\", but it is used as a %s",
                         accessor.type, shapes[fewest]);
    }
    if (!component_size(accessor.componentType)) {
        return gltf_fail(file, item->json, "%u is not a componentType", accessor.componentType);
    }
    const uint32_t limit = most == 1 ? 3 * MODEL_MAX_TRIANGLES : MODEL_MAX_VERTICES;
    if (accessor.count > limit) {
        return gltf_fail(file, item->json, "its count of %u is over the limit of %u",
                         accessor.count, limit);
    }
    return (accessor.bufferView == GLTF_NONE ||
            bind(file, elements, accessor.bufferView, accessor.byteOffset)) &&
           (!accessor.sparse || apply_sparse(file, item, accessor.sparse, elements));
}

bool gltf_read_index_accessor(gltf_file *file, int32_t index, gft_json_value referrer,
                              gltf_elements *elements) {
    return gltf_read_accessor(file, index, referrer, 1, 1, elements) &&
           check_unsigned(file, elements);
}

bool gltf_read_attribute(gltf_file *file, gft_json_value json, uint32_t fewest, uint32_t most,
                         const gltf_elements *positions, gltf_elements *elements) {
    int32_t index;
    if (!json) {
        return true;
    }
    if (!gltf_read(file, json, gft_type_of(int32_t), &index) ||
        !gltf_read_accessor(file, index, json, fewest, most, elements)) {
        return false;
    }
    return !positions->data || elements->count == positions->count ||
           gltf_fail(file, json, "it has %u elements, but POSITION has %u", elements->count,
                     positions->count);
}

static float integer_at(const gltf_elements *elements, const uint8_t *bytes, size_t size) {
    const bool is_signed =
        elements->component_type == GLTF_BYTE || elements->component_type == GLTF_SHORT;
    const int64_t range = (int64_t)1 << 8 * size;
    const int64_t largest = (is_signed ? range / 2 : range) - 1;
    const int64_t bits = gft_little_endian(bytes, size);
    const float value = (float)(bits > largest ? bits - range : bits);
    return elements->normalized ? gft_max(value / (float)largest, -1) : value;
}

gft_vec4 gltf_vec4_at(const gltf_elements *elements, uint32_t index) {
    const uint8_t *bytes = elements->data + index * elements->stride;
    const size_t size = component_size(elements->component_type);
    float v[4] = {1, 1, 1, 1};
    for (size_t i = 0; i < GFT_COUNT(v) && i < elements->components; i++) {
        if (elements->component_type == GLTF_FLOAT) {
            memcpy(&v[i], bytes + i * sizeof(float), sizeof(float));
        } else {
            v[i] = integer_at(elements, bytes + i * size, size);
        }
    }
    return (gft_vec4){v[0], v[1], v[2], v[3]};
}
