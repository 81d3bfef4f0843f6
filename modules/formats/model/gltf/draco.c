// Primitives that are compressed with KHR_draco_mesh_compression.
#include "accessors.h"

#include <graft/decompress.h>

enum { TRIANGLE_STRIP = 5 };
// Some exporters give the accessors the counts from before compression, which may split vertices.

enum { COUNT_TOLERANCE = 2, LARGEST_ELEMENT = 4 * sizeof(float) };

GFT_STRUCT(gltf_draco, (int32_t, bufferView, GLTF_NONE), (gft_json_value, attributes));

typedef struct compressed_primitive {
    gft_json_value json; // the extension
    gft_json_value ids;  // its attributes
    gft_json_value accessors;
    uint32_t vertices;
    uint32_t corners;
    gft_draco_mesh mesh;
} compressed_primitive;

// The names of an application's own attributes begin with an underscore, and nothing reads them.
static bool is_wanted(const compressed_primitive *from, gft_json_value id) {
    const char *name = gft_json->key(id);
    return name && name[0] != '_' && gft_json->member(from->accessors, name);
}

static bool list_attributes(gltf_file *file, compressed_primitive *from) {
    gft_draco_mesh *mesh = &from->mesh;
    mesh->attributes =
        gft_new(file->load->scratch, gft_draco_attribute, (size_t)gft_json->count(from->ids) + 1);
    bool listed = mesh->attributes || model_out_of_memory(file->load);
    for (gft_json_value id = gft_json->first(from->ids); listed && id; id = gft_json->next(id)) {
        listed = !is_wanted(from, id) ||
                 (gltf_count_decompressed(file, (uint64_t)from->vertices * LARGEST_ELEMENT, id) &&
                  gltf_read(file, id, gft_type_of(uint32_t),
                            &mesh->attributes[mesh->attribute_count++].id));
    }
    return listed;
}

static bool redirect_accessors(gltf_file *file, const compressed_primitive *from) {
    const gft_draco_attribute *attribute = from->mesh.attributes;
    for (gft_json_value id = gft_json->first(from->ids); id; id = gft_json->next(id)) {
        if (!is_wanted(from, id)) {
            continue;
        }
        const uint32_t accessor = gltf_peek(file, from->accessors, gft_json->key(id), UINT32_MAX);
        gltf_elements *elements = gft_new(file->load->scratch, gltf_elements, 1);
        const gltf_elements **kept = elements ? gft_map_put(&file->decompressed, accessor) : NULL;
        if (!kept) {
            return model_out_of_memory(file->load);
        }
        *elements = (gltf_elements){.json = id,
                                    .data = attribute->elements,
                                    .count = from->mesh.vertex_count,
                                    .components = attribute->components,
                                    .component_type = attribute->component_type,
                                    .normalized = attribute->normalized};
        *kept = elements;
        attribute++;
    }
    return true;
}

// The model's limits were checked against the accessors' counts.
static bool count_excess(gltf_file *file, const compressed_primitive *from) {
    const uint32_t vertices = from->mesh.vertex_count, corners = 3 * from->mesh.triangle_count;
    const uint32_t more_vertices = vertices > from->vertices ? vertices - from->vertices : 0;
    const uint32_t more_corners = corners > from->corners ? corners - from->corners : 0;
    return model_check_limits(&file->builder, (uint64_t)more_vertices + more_corners,
                              more_corners / 3);
}

static bool decompress(gltf_file *file, compressed_primitive *from, gft_draco_fn decompressor) {
    gltf_draco source;
    uint32_t stride;
    if (!gltf_read(file, from->json, gft_type_of(gltf_draco), &source) ||
        !gltf_read_view(file, source.bufferView, from->json, &from->mesh.compressed, &stride)) {
        return false;
    }
    if (from->vertices > MODEL_MAX_VERTICES) {
        return model_check_limits(&file->builder, from->vertices, 0);
    }
    from->ids = source.attributes;
    from->mesh.most_vertices = COUNT_TOLERANCE * from->vertices;
    from->mesh.most_triangles = COUNT_TOLERANCE * (from->corners / 3);
    gft_error cause;
    return list_attributes(file, from) &&
           (decompressor(&from->mesh, file->load->scratch, &cause) ||
            gltf_fail(file, from->json, "%s", cause.message)) &&
           count_excess(file, from) && redirect_accessors(file, from);
}

static bool has_fallback(gltf_file *file, gft_json_value accessors) {
    const uint32_t index = gltf_peek(file, accessors, "POSITION", UINT32_MAX);
    return index < file->lists[GLTF_ACCESSORS].count &&
           gft_json->member(file->lists[GLTF_ACCESSORS].items[index].json, "bufferView");
}

bool gltf_decompress_primitive(gltf_file *file, gft_json_value primitive, gltf_elements *indices) {
    compressed_primitive from = {.json = gltf_extension(primitive, GLTF_DRACO)};
    if (!from.json) {
        return true;
    }
    from.accessors = gft_json->member(primitive, "attributes");
    const gft_draco_fn decompressor = (gft_draco_fn)gltf_find_decompressor(file, GLTF_DRACO);
    if (!decompressor) {
        return has_fallback(file, from.accessors) ||
               gltf_fail_for_module(file, from.json, GLTF_DRACO);
    }
    from.vertices = gltf_peek_count(file, from.accessors, "POSITION", 0);
    from.corners = gltf_peek_count(file, primitive, "indices", from.vertices);
    const bool is_strip = gltf_peek(file, primitive, "mode", 0) == TRIANGLE_STRIP;
    if (is_strip && from.corners > 2 && from.corners <= MODEL_MAX_VERTICES) {
        from.corners = 3 * (from.corners - 2);
    }
    if (!decompress(file, &from, decompressor)) {
        return false;
    }
    if (from.mesh.triangle_count) {
        *indices = (gltf_elements){.json = from.json,
                                   .data = (const uint8_t *)from.mesh.indices,
                                   .stride = sizeof(uint32_t),
                                   .count = 3 * from.mesh.triangle_count,
                                   .components = 1,
                                   .component_type = GLTF_UNSIGNED_INT};
    }
    return true;
}
