// Turns each primitive of a glTF mesh into a list of triangles, lines or points.
#include "accessors.h"

#include <graft/map.h>

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };

GFT_STRUCT(gltf_primitive,
    (gft_json_value, attributes),
    (int32_t, indices, GLTF_NONE),
    (int32_t, material, GLTF_NONE),
    (uint32_t, mode, TRIANGLES),
    (array(gft_json_value), targets));

GFT_STRUCT(gltf_mesh,
    (gft_json_value, name),
    (array(gft_json_value), primitives),
    (array(float), weights),
    (gft_json_value, extras));

// What a primitive's vertices are made from. One that it lacks has no `data`.
typedef struct vertex_sources {
    gltf_elements positions;
    gltf_elements normals;
    gltf_elements uvs;
    gltf_elements second_uvs;
    gltf_elements tangents;
    gltf_elements colors;
    gltf_elements indices;
    gltf_material_use surface;
    uint32_t *origins; // NULL, or room to note which element each vertex is made from
} vertex_sources;

static bool read_attribute(gltf_file *file, const gltf_primitive *primitive, const char *name,
                           uint32_t fewest, uint32_t most, const gltf_elements *positions,
                           gltf_elements *elements) {
    return gltf_read_attribute(file, gft_json->member(primitive->attributes, name), fewest, most,
                               positions, elements);
}

static bool read_sources(gltf_file *file, const gltf_primitive *primitive, gft_json_value json,
                         vertex_sources *from) {
    if (!gltf_read_material(file, primitive->material, json, &from->surface)) {
        return false;
    }
    char second_set[32];
    (void)snprintf(second_set, sizeof second_set, "TEXCOORD_%u",
                   from->surface.second_uv_set ? from->surface.second_uv_set : 1);
    const gltf_elements *positions = &from->positions;
    return read_attribute(file, primitive, "POSITION", 3, 3, positions, &from->positions) &&
           read_attribute(file, primitive, "NORMAL", 3, 3, positions, &from->normals) &&
           read_attribute(file, primitive, "TEXCOORD_0", 2, 2, positions, &from->uvs) &&
           read_attribute(file, primitive, second_set, 2, 2, positions, &from->second_uvs) &&
           (!from->normals.data ||
            read_attribute(file, primitive, "TANGENT", 4, 4, positions, &from->tangents)) &&
           read_attribute(file, primitive, "COLOR_0", 3, 4, positions, &from->colors) &&
           (primitive->indices == GLTF_NONE || from->indices.data ||
            gltf_read_index_accessor(file, primitive->indices, json, &from->indices));
}

static gft_vec2 uv_at(const gltf_elements *uvs, uint32_t index) {
    const gft_vec2 uv = gltf_vec2_at(uvs, index);
    return isfinite(uv.x) && isfinite(uv.y) ? uv : gft_vec2_make(0, 0);
}

static bool add_vertex(gltf_file *file, const vertex_sources *from, uint32_t index,
                       model_geometry *geometry) {
    gft_vertex vertex = {.position = gltf_vec3_at(&from->positions, index),
                         .color = {255, 255, 255, 255}};
    if (!gft_vec3_is_finite(vertex.position)) {
        return gltf_fail(file, from->positions.json, "position %u is not a finite number", index);
    }
    vertex.normal =
        from->normals.data ? model_unit_normal(gltf_vec3_at(&from->normals, index)) : GFT_UP;
    if (from->uvs.data) {
        vertex.uv = uv_at(&from->uvs, index);
    }
    if (from->second_uvs.data) {
        geometry->second_uvs[geometry->vertices.count] = uv_at(&from->second_uvs, index);
    }
    if (from->tangents.data) {
        const gft_vec4 read = gltf_vec4_at(&from->tangents, index);
        const gft_vec3 unit = model_unit_normal(gft_vec3_make(read.x, read.y, read.z));
        geometry->tangents[geometry->vertices.count] =
            (gft_vec4){unit.x, unit.y, unit.z, read.w < 0 ? -1.0f : 1.0f};
    }
    if (from->colors.data) {
        const gft_vec4 color = gltf_vec4_at(&from->colors, index);
        vertex.color[0] = model_color_byte(color.x);
        vertex.color[1] = model_color_byte(color.y);
        vertex.color[2] = model_color_byte(color.z);
        vertex.color[3] = model_color_byte(color.w);
    }
    if (from->origins) {
        from->origins[geometry->vertices.count] = index;
    }
    geometry->vertices.items[geometry->vertices.count++] = vertex;
    return true;
}

// Which of the primitive's own corners this corner of the list is.
static uint32_t source_corner(uint32_t mode, uint32_t corner, uint32_t corners) {
    if (mode == LINE_LOOP || mode == LINE_STRIP) {
        return (corner + 1) / 2 % corners;
    }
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

static uint32_t count_corners(const vertex_sources *from) {
    return from->indices.data ? from->indices.count : from->positions.count;
}

static uint32_t count_indices(uint32_t mode, uint32_t corners) {
    if (corners < (mode >= TRIANGLES ? 3u : mode >= LINES ? 2u : 1u)) {
        return 0;
    }
    const uint32_t counts[] = {[POINTS] = corners,
                               [LINES] = corners / 2 * 2,
                               [LINE_LOOP] = corners * 2,
                               [LINE_STRIP] = (corners - 1) * 2,
                               [TRIANGLES] = corners / 3 * 3,
                               [TRIANGLE_STRIP] = (corners - 2) * 3,
                               [TRIANGLE_FAN] = (corners - 2) * 3};
    return counts[mode];
}

// The usual case for a large mesh, in a loop that the compiler can vectorise.
static bool copy_plain_indices(const vertex_sources *from, uint32_t count, uint32_t *out) {
    const uint8_t *bytes = from->indices.data;
    if (!bytes || from->indices.component_type != GLTF_UNSIGNED_INT ||
        from->indices.stride != sizeof *out) {
        return false;
    }
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t index;
        memcpy(&index, bytes + i * sizeof index, sizeof index);
        largest = index > largest ? index : largest;
        out[i] = index;
    }
    return largest < from->positions.count;
}

static bool add_indices(gltf_file *file, const vertex_sources *from, uint32_t mode, uint32_t count,
                        model_geometry *geometry) {
    if (!gft_array_reserve(&geometry->indices, count)) {
        return model_out_of_memory(file->load);
    }
    const bool copied =
        mode == TRIANGLES && copy_plain_indices(from, count, geometry->indices.items);
    for (uint32_t i = 0; !copied && i < count; i++) {
        const uint32_t corner = mode == TRIANGLES ? i : source_corner(mode, i, count_corners(from));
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
    for (uint32_t i = 0; i < geometry->indices.count; i++) {
        if (!add_vertex(file, from, geometry->indices.items[i], geometry)) {
            return false;
        }
        geometry->indices.items[i] = i;
    }
    for (uint32_t i = 0; i < geometry->vertices.count; i += 3) {
        gft_vertex *corners = &geometry->vertices.items[i];
        corners[0].normal = corners[1].normal = corners[2].normal =
            model_flat_normal(corners[0].position, corners[1].position, corners[2].position);
    }
    return true;
}

static bool is_float(const gltf_elements *elements) {
    return elements->data && elements->component_type == GLTF_FLOAT;
}

// The usual case for a large mesh, with no choice to make for each vertex. It stops at the first
// that needs correcting, and returns how many it has added.
static uint32_t add_plain_vertices(const vertex_sources *from, model_geometry *geometry) {
    if (!is_float(&from->positions) || !is_float(&from->normals) || !is_float(&from->uvs) ||
        from->second_uvs.data || from->tangents.data || from->colors.data || from->origins) {
        return 0;
    }
    const gltf_elements positions = from->positions, normals = from->normals, uvs = from->uvs;
    gft_vertex *out = geometry->vertices.items;
    uint32_t i = 0;
    for (; i < positions.count; i++) {
        const gft_vertex vertex = {gltf_vec3_at(&positions, i),
                                   gltf_vec3_at(&normals, i),
                                   gltf_vec2_at(&uvs, i),
                                   {255, 255, 255, 255}};
        const gft_vec3 at = vertex.position;
        if (!isfinite(at.x + at.y + at.z + vertex.uv.x + vertex.uv.y)) {
            break;
        }
        out[i] = vertex;
        if (!model_is_unit(vertex.normal)) {
            out[i].normal = model_unit_normal(vertex.normal);
        }
    }
    return geometry->vertices.count = i;
}

// For a few vertices out of many, in a time that does not depend on the many.
static bool add_scattered_vertices(gltf_file *file, const vertex_sources *from,
                                   model_geometry *geometry) {
    GFT_MAP(uint32_t) places = {.allocator = file->load->scratch}; // each plus one
    bool ok = true;
    for (uint32_t i = 0; ok && i < geometry->indices.count; i++) {
        uint32_t *index = &geometry->indices.items[i];
        uint32_t *place = gft_map_put(&places, *index);
        if (!place) {
            ok = model_out_of_memory(file->load);
            break;
        }
        if (!*place) {
            ok = add_vertex(file, from, *index, geometry);
            *place = geometry->vertices.count;
        }
        *index = *place - 1;
    }
    gft_map_free(&places);
    return ok;
}

// Takes only the vertices that are used, since primitives may share one large accessor.
static bool add_shared_vertices(gltf_file *file, const vertex_sources *from,
                                model_geometry *geometry) {
    const uint32_t count = from->positions.count;
    if (count / 16 > geometry->indices.count) {
        return add_scattered_vertices(file, from, geometry);
    }
    uint32_t *places = gft_new(file->load->scratch, uint32_t, count);
    if (!places) {
        return model_out_of_memory(file->load);
    }
    uint32_t *indices = geometry->indices.items;
    const uint32_t index_count = geometry->indices.count;
    for (uint32_t i = 0; i < index_count; i++) {
        places[indices[i]] = 1;
    }
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        used += places[i];
    }
    for (uint32_t i = used == count ? add_plain_vertices(from, geometry) : 0; i < count; i++) {
        if (places[i]) {
            places[i] = geometry->vertices.count;
            if (!add_vertex(file, from, i, geometry)) {
                return false;
            }
        }
    }
    for (uint32_t i = 0; used < count && i < index_count; i++) {
        indices[i] = places[indices[i]];
    }
    gft_delete(file->load->scratch, places, count);
    return true;
}

static bool reserve_vertices(gft_load *load, const vertex_sources *from, uint32_t count,
                             model_geometry *geometry) {
    geometry->second_uvs = from->second_uvs.data ? gft_new(load->allocator, gft_vec2, count) : NULL;
    geometry->tangents = from->tangents.data ? gft_new(load->allocator, gft_vec4, count) : NULL;
    return (gft_array_reserve(&geometry->vertices, count) &&
            (geometry->second_uvs || !from->second_uvs.data) &&
            (geometry->tangents || !from->tangents.data)) ||
           model_out_of_memory(load);
}

static uint32_t count_vertices(uint32_t positions, uint32_t indices, bool flat) {
    return !flat && positions < indices ? positions : indices;
}

static bool add_shapes(gltf_file *file, vertex_sources *from, const gltf_primitive *primitive) {
    const uint32_t mode = primitive->mode;
    const uint32_t indices = count_indices(mode, count_corners(from));
    if (indices == 0) {
        return true;
    }
    const bool solid = mode >= TRIANGLES;
    const bool flat = solid && !from->normals.data;
    const uint32_t vertices = count_vertices(from->positions.count, indices, flat);
    model_geometry geometry = model_begin_geometry(&file->builder, from->surface.material);
    geometry.topology = solid            ? GFT_TOPOLOGY_TRIANGLES
                        : mode == POINTS ? GFT_TOPOLOGY_POINTS
                                         : GFT_TOPOLOGY_LINES;
    const bool lacks_tangents = solid && from->surface.needs_tangents && !from->tangents.data;
    if ((primitive->targets.count || gltf_count_joint_sets(primitive->attributes)) &&
        !(from->origins = gft_new(file->load->scratch, uint32_t, (size_t)vertices + 1))) {
        return model_out_of_memory(file->load);
    }
    const gltf_deformed deformed = {primitive->attributes,
                                    primitive->targets.items,
                                    primitive->targets.count,
                                    &from->positions,
                                    from->origins,
                                    flat};
    return add_indices(file, from, mode, indices, &geometry) &&
           reserve_vertices(file->load, from, vertices, &geometry) &&
           (flat ? add_flat_vertices : add_shared_vertices)(file, from, &geometry) &&
           (!lacks_tangents ||
            model_make_tangents(file->load, &geometry, from->surface.tangents_by_second_uvs)) &&
           (!from->origins || gltf_read_deformation(file, &deformed, &geometry)) &&
           model_add_mesh(&file->builder, &geometry);
}

// Raises `target_count` to the number of its morph targets.
static bool read_primitive(gltf_file *file, gft_json_value json, uint32_t *target_count) {
    gltf_primitive primitive;
    if (!gltf_read(file, json, gft_type_of(gltf_primitive), &primitive)) {
        return false;
    }
    if (primitive.mode > TRIANGLE_FAN) {
        return gltf_fail(file, json, "its mode is %u, and the modes are 0 to 6", primitive.mode);
    }
    if (!gft_json->member(primitive.attributes, "POSITION")) {
        model_warn(file->load, "a primitive with no POSITION is left out");
        return true;
    }
    *target_count =
        primitive.targets.count > *target_count ? primitive.targets.count : *target_count;
    vertex_sources from = {0};
    if (!gltf_decompress_primitive(file, json, &from.indices)) {
        return false;
    }
    if (from.indices.data && primitive.mode != POINTS) {
        primitive.mode = TRIANGLES; // Draco gives a list, even for a strip
    }
    const bool read =
        read_sources(file, &primitive, json, &from) && add_shapes(file, &from, &primitive);
    gft_map_free(&file->decompressed);
    return read;
}

static bool check_primitive_limits(gltf_file *file, gft_json_value primitive) {
    const gft_json_value attributes = gft_json->member(primitive, "attributes");
    const uint32_t mode = gltf_peek(file, primitive, "mode", TRIANGLES);
    const uint32_t positions = gltf_peek_count(file, attributes, "POSITION", 0);
    const uint32_t corners = gltf_peek_count(file, primitive, "indices", positions);
    if (corners > 3 * MODEL_MAX_TRIANGLES) {
        return model_check_limits(&file->builder, 0, corners);
    }
    const uint32_t indices = mode <= TRIANGLE_FAN ? count_indices(mode, corners) : 0;
    const bool flat = mode >= TRIANGLES && !gft_json->member(attributes, "NORMAL");
    const uint32_t vertices = count_vertices(positions, indices, flat);
    file->deformed_elements +=
        (uint64_t)vertices * (gft_json->count(gft_json->member(primitive, "targets")) +
                              (uint64_t)gltf_count_joint_sets(attributes));
    return model_check_limits(&file->builder, vertices, (indices + 2) / 3) &&
           (file->deformed_elements <= MODEL_MAX_DEFORMED ||
            gltf_fail(file, primitive,
                      "a model's vertices, times their morph targets and sets of joints, may be at "
                      "most %d; simplify it, or leave out some targets",
                      MODEL_MAX_DEFORMED));
}

bool gltf_check_mesh_limits(gltf_file *file) {
    for (uint32_t i = 0; i < file->lists[GLTF_MESHES].count; i++) {
        const gft_json_value list =
            gft_json->member(file->lists[GLTF_MESHES].items[i].json, "primitives");
        for (gft_json_value item = gft_json->first(list); item; item = gft_json->next(item)) {
            if (!check_primitive_limits(file, item)) {
                return false;
            }
        }
    }
    return true;
}

// The targets' names are where exporters have agreed to put them.
static bool read_weights(gltf_file *file, const gltf_mesh *mesh, gltf_mesh_range *range) {
    gft_morph_weight *weights =
        gft_new(file->load->scratch, gft_morph_weight, (size_t)range->weight_count + 1);
    gft_json_value name = gft_json->first(gft_json->member(mesh->extras, "targetNames"));
    for (uint32_t i = 0; weights && i < range->weight_count; i++, name = gft_json->next(name)) {
        weights[i] = (gft_morph_weight){gft_names->intern(gft_json->text(name)),
                                        i < mesh->weights.count ? mesh->weights.items[i] : 0};
    }
    range->weights = weights;
    return weights || model_out_of_memory(file->load);
}

static bool read_new_mesh(gltf_file *file, gft_json_value json, gltf_mesh_range *range) {
    gltf_mesh mesh;
    *range = (gltf_mesh_range){.first = file->builder.meshes.count};
    bool read = gltf_read(file, json, gft_type_of(gltf_mesh), &mesh);
    for (uint32_t i = 0; read && i < mesh.primitives.count; i++) {
        read = read_primitive(file, mesh.primitives.items[i], &range->weight_count);
    }
    range->count = file->builder.meshes.count - range->first;
    read = read && (gft_array_resize(&file->mesh_names, file->builder.meshes.count) ||
                    model_out_of_memory(file->load));
    for (uint32_t i = 0; read && i < range->count; i++) {
        file->mesh_names.items[range->first + i] = gft_names->intern(gft_json->text(mesh.name));
    }
    return read && read_weights(file, &mesh, range);
}

bool gltf_read_mesh(gltf_file *file, int32_t index, gft_json_value referrer,
                    gltf_mesh_range *meshes) {
    gltf_item *item = gltf_item_at(file, GLTF_MESHES, index, referrer);
    if (!item || (!item->done && !read_new_mesh(file, item->json, &item->meshes))) {
        return false;
    }
    item->done = true;
    *meshes = item->meshes;
    return true;
}
