// Shares vertices among an OBJ file's faces, and makes the normals that it lacks.
#include "meshes.h"

// The tip of a cone has a use for each face. Looking no further back than this keeps the work
// linear, at the price of a repeated vertex.
enum { MAX_USES_SEARCHED = 32 };

obj_mesher obj_begin_meshes(gft_load *load) {
    return (obj_mesher){.builder = model_begin(load),
                        .points.allocator = load->scratch,
                        .uvs.allocator = load->scratch,
                        .normals.allocator = load->scratch,
                        .geometries.allocator = load->scratch,
                        .uses.allocator = load->scratch,
                        .normal_sums.allocator = load->scratch,
                        .polygon.allocator = load->scratch};
}

bool obj_add_geometry(obj_mesher *mesher, gft_topology topology) {
    model_geometry geometry =
        model_begin_geometry(&mesher->builder, mesher->builder.materials.count - 1);
    geometry.topology = topology;
    return gft_array_push(&mesher->geometries, geometry) ||
           model_out_of_memory(mesher->builder.load);
}

static uint64_t smoothing_key(const obj_use *use) {
    return (uint64_t)use->corner.point << 32 | use->smoothing;
}

static uint32_t find_vertex(const obj_mesher *mesher, const obj_use *wanted) {
    uint32_t at = mesher->points.items[wanted->corner.point].newest_use;
    for (uint32_t searched = 0; at != OBJ_NONE && searched < MAX_USES_SEARCHED; searched++) {
        const obj_use *use = &mesher->uses.items[at];
        if (use->corner.uv == wanted->corner.uv && use->corner.normal == wanted->corner.normal &&
            use->smoothing == wanted->smoothing && use->geometry == wanted->geometry) {
            return use->vertex;
        }
        at = use->older_use;
    }
    return OBJ_NONE;
}

// Sets the use's vertex. `facing` is the face's polygon_normal, so larger faces weigh more.
static bool find_or_add_vertex(obj_mesher *mesher, obj_use *use, gft_vec3 facing) {
    gft_load *load = mesher->builder.load;
    if (use->smoothing) {
        gft_vec3 *sum = gft_map_put(&mesher->normal_sums, smoothing_key(use));
        if (!sum) {
            return model_out_of_memory(load);
        }
        *sum = gft_vec3_add(*sum, facing);
    }
    const obj_corner corner = use->corner;
    const bool shared = use->smoothing || corner.normal != OBJ_NONE;
    use->vertex = shared ? find_vertex(mesher, use) : OBJ_NONE;
    if (use->vertex != OBJ_NONE) {
        return true;
    }
    obj_point *point = &mesher->points.items[corner.point];
    gft_vertex vertex = {
        .position = point->position,
        .normal = model_unit_normal(
            corner.normal == OBJ_NONE ? facing : mesher->normals.items[corner.normal]),
        .uv = corner.uv == OBJ_NONE ? gft_vec2_make(0, 0) : mesher->uvs.items[corner.uv],
    };
    memcpy(vertex.color, point->color, sizeof vertex.color);
    model_geometry *geometry = &mesher->geometries.items[use->geometry];
    use->vertex = geometry->vertices.count;
    use->older_use = point->newest_use;
    if (!model_check_limits(&mesher->builder, 1, 0)) {
        return false;
    }
    if (!gft_array_push(&geometry->vertices, vertex) ||
        (shared && !gft_array_push(&mesher->uses, *use))) {
        return model_out_of_memory(load);
    }
    point->newest_use = shared ? mesher->uses.count - 1 : point->newest_use;
    return true;
}

// Exporters write a normal of zero where they have none.
static uint32_t usable_normal(const obj_mesher *mesher, uint32_t index) {
    if (index == OBJ_NONE) {
        return OBJ_NONE;
    }
    const gft_vec3 normal = mesher->normals.items[index];
    return normal.x != 0 || normal.y != 0 || normal.z != 0 ? index : OBJ_NONE;
}

bool obj_add_face(obj_mesher *mesher, uint32_t geometry, uint32_t smoothing,
                  const obj_corner *corners, uint32_t count) {
    model_geometry *target = &mesher->geometries.items[geometry];
    const uint32_t index_count = target->indices.count + (count - 2) * 3;
    if (!model_check_limits(&mesher->builder, 0, count - 2)) {
        return false;
    }
    if (!gft_array_reserve(&mesher->polygon, count) ||
        !gft_array_reserve(&target->indices, index_count)) {
        return model_out_of_memory(mesher->builder.load);
    }
    polygon_corner *polygon = mesher->polygon.items;
    for (uint32_t i = 0; i < count; i++) {
        polygon[i].position = mesher->points.items[corners[i].point].position;
    }
    const gft_vec3 facing = polygon_normal(polygon, count);
    for (uint32_t i = 0; i < count; i++) {
        obj_use use = {.corner = corners[i], .geometry = geometry};
        use.corner.normal = usable_normal(mesher, use.corner.normal);
        use.smoothing = use.corner.normal == OBJ_NONE ? smoothing : 0;
        if (!find_or_add_vertex(mesher, &use, facing)) {
            return false;
        }
        polygon[i].vertex = use.vertex;
    }
    polygon_triangulate(polygon, count, target->indices.items + target->indices.count);
    target->indices.count = index_count;
    return true;
}

bool obj_add_points_or_line(obj_mesher *mesher, uint32_t geometry, const obj_corner *corners,
                            uint32_t count) {
    model_geometry *target = &mesher->geometries.items[geometry];
    const bool joined = target->topology == GFT_TOPOLOGY_LINES;
    for (uint32_t i = 0; i < count; i++) {
        obj_use use = {.corner = {corners[i].point, corners[i].uv, OBJ_NONE}, .geometry = geometry};
        if (!find_or_add_vertex(mesher, &use, GFT_UP)) {
            return false;
        }
        const bool is_between = joined && i > 0 && i + 1 < count;
        if (!gft_array_push(&target->indices, use.vertex) ||
            (is_between && !gft_array_push(&target->indices, use.vertex))) {
            return model_out_of_memory(mesher->builder.load);
        }
    }
    return true;
}

static bool make_tangents(obj_mesher *mesher) {
    for (uint32_t i = 0; i < mesher->builder.texture_requests.count; i++) {
        const model_texture_request *request = &mesher->builder.texture_requests.items[i];
        model_geometry *geometry = &mesher->geometries.items[request->material];
        if (request->slot == MODEL_SLOT(normal) && geometry->topology == GFT_TOPOLOGY_TRIANGLES &&
            !model_make_tangents(mesher->builder.load, geometry, false)) {
            return false;
        }
    }
    return true;
}

bool obj_finish_meshes(obj_mesher *mesher) {
    for (uint32_t i = 0; i < mesher->uses.count; i++) {
        const obj_use *use = &mesher->uses.items[i];
        const gft_vec3 *sum =
            use->smoothing ? gft_map_get(&mesher->normal_sums, smoothing_key(use)) : NULL;
        // Two faces back to back cancel out, and the vertex then keeps its first face's normal.
        if (sum && gft_vec3_dot(*sum, *sum) > 0) {
            mesher->geometries.items[use->geometry].vertices.items[use->vertex].normal =
                model_unit_normal(*sum);
        }
    }
    if (!make_tangents(mesher)) {
        return false;
    }
    const gft_affine identity = gft_affine_identity();
    for (uint32_t i = 0; i < mesher->geometries.count; i++) {
        if (!model_add_mesh(&mesher->builder, &mesher->geometries.items[i]) ||
            !model_add_part(&mesher->builder, i, &identity)) {
            return false;
        }
    }
    return model_finish(&mesher->builder);
}
