// Turns each primitive of a glTF mesh into a list of triangles.
#include "gltf_accessor.h"

enum { TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6 };

GFT_STRUCT(gltf_primitive,
    (gft_json_value, attributes),
    (int32_t, indices, GLTF_NONE),
    (int32_t, material, GLTF_NONE),
    (uint32_t, mode, TRIANGLES),
    (gft_json_value, targets));

GFT_STRUCT(gltf_mesh, (array(gft_json_value), primitives));

// What a primitive's vertices are made from. One that it lacks has no `data`.
typedef struct vertex_sources {
    gltf_elements positions;
    gltf_elements normals;
    gltf_elements uvs;
    gltf_elements colors;
    gltf_elements indices;
    gltf_surface surface;
} vertex_sources;

static bool read_attribute(gltf_file *file, const gltf_primitive *primitive, const char *name,
                           uint32_t fewest, uint32_t most, const gltf_elements *positions,
                           gltf_elements *elements) {
    const gft_json_value json = gft_json->member(primitive->attributes, name);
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

static bool read_sources(gltf_file *file, const gltf_primitive *primitive, gft_json_value json,
                         vertex_sources *from) {
    if (!gltf_read_material(file, primitive->material, json, &from->surface)) {
        return false;
    }
    char uv_set[32];
    (void)snprintf(uv_set, sizeof uv_set, "TEXCOORD_%u", from->surface.uv_set);
    const gltf_elements *positions = &from->positions;
    return read_attribute(file, primitive, "POSITION", 3, 3, positions, &from->positions) &&
           read_attribute(file, primitive, "NORMAL", 3, 3, positions, &from->normals) &&
           read_attribute(file, primitive, uv_set, 2, 2, positions, &from->uvs) &&
           read_attribute(file, primitive, "COLOR_0", 3, 4, positions, &from->colors) &&
           (primitive->indices == GLTF_NONE ||
            gltf_read_index_accessor(file, primitive->indices, json, &from->indices));
}

static gft_vec2 uv_at(const vertex_sources *from, uint32_t index) {
    const gft_vec3 read = gltf_vec3_at(&from->uvs, index);
    const gft_vec3 *rows = from->surface.uv_rows;
    const gft_vec2 uv = from->surface.bakes_uv ? gft_vec2_make(gft_vec3_dot(rows[0], read),
                                                               gft_vec3_dot(rows[1], read))
                                               : gft_vec2_make(read.x, read.y);
    return isfinite(uv.x) && isfinite(uv.y) ? uv : gft_vec2_make(0, 0);
}

static bool add_vertex(gltf_file *file, const vertex_sources *from, uint32_t index,
                       model_geometry *geometry) {
    gft_vertex vertex = {.position = gltf_vec3_at(&from->positions, index),
                         .color = {255, 255, 255, 255}};
    if (!model_is_finite(vertex.position)) {
        return gltf_fail(file, from->positions.json, "position %u is not a finite number", index);
    }
    if (from->normals.data) {
        vertex.normal = model_unit_normal(gltf_vec3_at(&from->normals, index));
    }
    if (from->uvs.data) {
        vertex.uv = uv_at(from, index);
    }
    if (from->colors.data) {
        const gft_vec4 color = gltf_vec4_at(&from->colors, index);
        vertex.color[0] = model_color_byte(color.x);
        vertex.color[1] = model_color_byte(color.y);
        vertex.color[2] = model_color_byte(color.z);
        vertex.color[3] = model_color_byte(color.w);
    }
    geometry->vertices.items[geometry->vertices.count++] = vertex;
    return true;
}

// Which of the primitive's own corners this corner of the list of triangles is.
static uint32_t source_corner(uint32_t mode, uint32_t corner) {
    const uint32_t triangle = corner / 3;
    const uint32_t within = corner % 3;
    if (mode == TRIANGLE_STRIP) {
        return triangle + (triangle % 2 && within ? 3 - within : within);
    }
    if (mode == TRIANGLE_FAN) {
        return within == 2 ? 0 : triangle + within + 1;
    }
    return corner;
}

static bool add_indices(gltf_file *file, const vertex_sources *from, uint32_t mode, uint32_t count,
                        model_geometry *geometry) {
    if (!gft_array_reserve(&geometry->indices, count)) {
        return model_out_of_memory(file->load);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t corner = source_corner(mode, i);
        const uint32_t index = from->indices.data ? gltf_index_at(&from->indices, corner) : corner;
        if (index >= from->positions.count) {
            return gltf_fail(file, from->indices.json,
                             "index %u refers to vertex %u, but there are %u vertices", corner,
                             index, from->positions.count);
        }
        geometry->indices.items[i] = index;
    }
    geometry->indices.count = count;
    return true;
}

// Without normals, glTF asks for flat shading, so no two triangles can share a vertex.
static bool add_flat_vertices(gltf_file *file, const vertex_sources *from,
                              model_geometry *geometry) {
    if (!gft_array_reserve(&geometry->vertices, geometry->indices.count)) {
        return model_out_of_memory(file->load);
    }
    for (uint32_t i = 0; i < geometry->indices.count; i++) {
        if (!add_vertex(file, from, geometry->indices.items[i], geometry)) {
            return false;
        }
        geometry->indices.items[i] = i;
    }
    for (uint32_t i = 0; i < geometry->vertices.count; i += 3) {
        gft_vertex *corners = &geometry->vertices.items[i];
        corners[0].normal = corners[1].normal = corners[2].normal = model_unit_normal(
            gft_vec3_cross(gft_vec3_sub(corners[1].position, corners[0].position),
                           gft_vec3_sub(corners[2].position, corners[0].position)));
    }
    return true;
}

// Takes only the vertices that are used, since primitives may share one large accessor.
static bool add_shared_vertices(gltf_file *file, const vertex_sources *from, uint32_t most,
                                model_geometry *geometry) {
    uint32_t *taken = gft_new(file->load->scratch, uint32_t, from->positions.count); // index + 1
    if (!taken || !gft_array_reserve(&geometry->vertices, most)) {
        return model_out_of_memory(file->load);
    }
    for (uint32_t i = 0; i < geometry->indices.count; i++) {
        const uint32_t index = geometry->indices.items[i];
        if (!taken[index]) {
            if (!add_vertex(file, from, index, geometry)) {
                return false;
            }
            taken[index] = geometry->vertices.count;
        }
        geometry->indices.items[i] = taken[index] - 1;
    }
    gft_delete(file->load->scratch, taken, from->positions.count);
    return true;
}

static bool add_triangles(gltf_file *file, const vertex_sources *from, uint32_t mode) {
    const uint32_t corners = from->indices.data ? from->indices.count : from->positions.count;
    if (corners < 3) {
        return true;
    }
    const uint32_t triangles = mode == TRIANGLES ? corners / 3 : corners - 2;
    const uint32_t indices = triangles * 3;
    const uint32_t vertices =
        from->normals.data && from->positions.count < indices ? from->positions.count : indices;
    model_geometry geometry = model_begin_geometry(&file->builder, from->surface.material);
    return model_claim(&file->builder, vertices, triangles) &&
           add_indices(file, from, mode, indices, &geometry) &&
           (from->normals.data ? add_shared_vertices(file, from, vertices, &geometry)
                               : add_flat_vertices(file, from, &geometry)) &&
           model_add_mesh(&file->builder, &geometry);
}

static bool read_primitive(gltf_file *file, gft_json_value json) {
    gltf_primitive primitive;
    if (!gltf_read(file, json, gft_type_of(gltf_primitive), &primitive)) {
        return false;
    }
    if (primitive.mode > TRIANGLE_FAN) {
        return gltf_fail(file, json, "its mode is %u, and the modes are 0 to 6", primitive.mode);
    }
    if (primitive.mode < TRIANGLES) {
        model_warn(file->load, "points and lines are left out");
        return true;
    }
    if (!gft_json->member(primitive.attributes, "POSITION")) {
        model_warn(file->load, "a primitive with no POSITION is left out");
        return true;
    }
    if (primitive.targets) {
        model_warn(file->load, "morph targets are not applied; the model is shown at rest");
    }
    vertex_sources from = {0};
    return read_sources(file, &primitive, json, &from) &&
           add_triangles(file, &from, primitive.mode);
}

bool gltf_read_mesh(gltf_file *file, int32_t index, gft_json_value referrer,
                    gltf_mesh_range *meshes) {
    gltf_item *item = gltf_item_at(file, GLTF_MESHES, index, referrer);
    if (!item) {
        return false;
    }
    if (!item->done) {
        gltf_mesh mesh;
        if (!gltf_read(file, item->json, gft_type_of(gltf_mesh), &mesh)) {
            return false;
        }
        const uint32_t first = file->builder.meshes.count;
        for (uint32_t i = 0; i < mesh.primitives.count; i++) {
            if (!read_primitive(file, mesh.primitives.items[i])) {
                return false;
            }
        }
        item->meshes = (gltf_mesh_range){first, file->builder.meshes.count - first};
        item->done = true;
    }
    *meshes = item->meshes;
    return true;
}
