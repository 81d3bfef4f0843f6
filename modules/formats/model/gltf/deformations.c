// Reads a primitive's joints and morph targets, for the vertices that were made of it.
#include "accessors.h"

enum { JOINTS_IN_A_SET = 4, MAX_SETS = GFT_MAX_INFLUENCES / JOINTS_IN_A_SET };

typedef struct joint_set {
    gltf_elements joints;
    gltf_elements weights;
} joint_set;

// What one morph target is made from. One that it lacks has no `data`.
typedef struct target_sources {
    gltf_elements positions;
    gltf_elements normals;
    gltf_elements tangents;
} target_sources;

static gft_json_value set_member(gft_json_value attributes, const char *prefix, uint32_t set) {
    char name[32];
    (void)snprintf(name, sizeof name, "%s_%u", prefix, set);
    return gft_json->member(attributes, name);
}

uint32_t gltf_count_joint_sets(gft_json_value attributes) {
    uint32_t count = 0;
    while (count <= MAX_SETS && set_member(attributes, "JOINTS", count) &&
           set_member(attributes, "WEIGHTS", count)) {
        count++;
    }
    return count;
}

// Writes the joints that move a vertex, and returns how many they are. A vertex with no weight goes
// with its first joint.
static uint32_t influences_at(const joint_set *sets, uint32_t set_count, uint32_t vertex,
                              gft_influence *out) {
    uint32_t count = 0;
    float total = 0;
    for (uint32_t set = 0; set < set_count; set++) {
        const gft_vec4 j = gltf_vec4_at(&sets[set].joints, vertex);
        const gft_vec4 w = gltf_vec4_at(&sets[set].weights, vertex);
        const float joints[] = {j.x, j.y, j.z, j.w}, weights[] = {w.x, w.y, w.z, w.w};
        for (size_t i = 0; i < JOINTS_IN_A_SET; i++) {
            if (weights[i] > 0 && isfinite(total + weights[i])) {
                out[count++] = (gft_influence){(uint32_t)gft_clamp(joints[i], 0, 1e9f), weights[i]};
                total += weights[i];
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        out[i].weight /= total;
    }
    if (count == 0) {
        const float first = gltf_vec4_at(&sets[0].joints, vertex).x;
        out[count++] = (gft_influence){(uint32_t)gft_clamp(first, 0, 1e9f), 1};
    }
    return count;
}

static bool read_influences(gltf_file *file, const gltf_deformed *from, uint32_t vertex_count,
                            gft_deformation *out) {
    joint_set sets[MAX_SETS];
    const uint32_t set_count = gltf_count_joint_sets(from->attributes);
    if (set_count == 0 || set_count > MAX_SETS) {
        return set_count == 0 ||
               gltf_fail(file, from->attributes, "a vertex may have at most %d joints",
                         GFT_MAX_INFLUENCES);
    }
    for (uint32_t i = 0; i < set_count; i++) {
        if (!gltf_read_attribute(file, set_member(from->attributes, "JOINTS", i), 4, 4,
                                 from->positions, &sets[i].joints) ||
            !gltf_read_attribute(file, set_member(from->attributes, "WEIGHTS", i), 4, 4,
                                 from->positions, &sets[i].weights)) {
            return false;
        }
    }
    uint32_t *firsts = gft_new(file->load->allocator, uint32_t, (size_t)vertex_count + 1);
    for (uint32_t i = 0; firsts && i < vertex_count; i++) {
        gft_influence counted[GFT_MAX_INFLUENCES];
        firsts[i + 1] = firsts[i] + influences_at(sets, set_count, from->origins[i], counted);
    }
    gft_influence *influences =
        firsts ? gft_new(file->load->allocator, gft_influence, firsts[vertex_count]) : NULL;
    for (uint32_t i = 0; influences && i < vertex_count; i++) {
        influences_at(sets, set_count, from->origins[i], influences + firsts[i]);
    }
    out->first_influences = firsts;
    out->influences = influences;
    return influences || model_out_of_memory(file->load);
}

static gft_vec3 offset_in(const gltf_elements *elements, uint32_t index) {
    return elements->data ? gltf_vec3_at(elements, index) : gft_vec3_make(0, 0, 0);
}

// Where glTF asks for flat shading, each target has flat normals of its own.
static gft_vec3 flat_normal_offset(const gltf_deformed *from, const target_sources *target,
                                   const gft_vertex *vertices, uint32_t vertex) {
    gft_vec3 corners[3];
    for (uint32_t i = 0, first = vertex - vertex % 3; i < 3; i++) {
        corners[i] = gft_vec3_add(vertices[first + i].position,
                                  offset_in(&target->positions, from->origins[first + i]));
    }
    return gft_vec3_sub(model_flat_normal(corners[0], corners[1], corners[2]),
                        vertices[vertex].normal);
}

static bool is_zero(gft_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// Writes the offsets of the targets that change the vertex, unless `out` is NULL, and counts them.
static uint32_t offsets_at(const gltf_deformed *from, const target_sources *targets,
                           const gft_vertex *vertices, uint32_t vertex, gft_morph_offset *out) {
    uint32_t count = 0;
    for (uint32_t i = 0, origin = from->origins[vertex]; i < from->target_count; i++) {
        const gft_morph_offset offset = {
            i, offset_in(&targets[i].positions, origin),
            from->is_flat ? flat_normal_offset(from, &targets[i], vertices, vertex)
                          : offset_in(&targets[i].normals, origin),
            offset_in(&targets[i].tangents, origin)};
        if (!is_zero(offset.position) || !is_zero(offset.normal) || !is_zero(offset.tangent)) {
            if (out) {
                out[count] = offset;
            }
            count++;
        }
    }
    return count;
}

static bool read_targets(gltf_file *file, const gltf_deformed *from, uint32_t vertex_count,
                         gft_deformation *out) {
    target_sources *targets = gft_new(file->load->scratch, target_sources, from->target_count);
    uint32_t *firsts = gft_new(file->load->allocator, uint32_t, (size_t)vertex_count + 1);
    if (!targets || !firsts) {
        return model_out_of_memory(file->load);
    }
    for (uint32_t i = 0; i < from->target_count; i++) {
        const gft_json_value json = from->targets[i];
        if (!gltf_read_attribute(file, gft_json->member(json, "POSITION"), 3, 3, from->positions,
                                 &targets[i].positions) ||
            !gltf_read_attribute(file, gft_json->member(json, "NORMAL"), 3, 3, from->positions,
                                 &targets[i].normals) ||
            !gltf_read_attribute(file, gft_json->member(json, "TANGENT"), 3, 3, from->positions,
                                 &targets[i].tangents)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < vertex_count; i++) {
        firsts[i + 1] = firsts[i] + offsets_at(from, targets, out->vertices, i, NULL);
    }
    gft_morph_offset *offsets =
        gft_new(file->load->allocator, gft_morph_offset, (size_t)firsts[vertex_count] + 1);
    for (uint32_t i = 0; offsets && i < vertex_count; i++) {
        offsets_at(from, targets, out->vertices, i, offsets + firsts[i]);
    }
    out->first_offsets = firsts;
    out->offsets = offsets;
    return offsets || model_out_of_memory(file->load);
}

bool gltf_read_deformation(gltf_file *file, const gltf_deformed *from, model_geometry *geometry) {
    gft_deformation *made = gft_new(file->load->allocator, gft_deformation, 1);
    if (!made) {
        return model_out_of_memory(file->load);
    }
    made->vertices = geometry->vertices.items;
    made->tangents = geometry->tangents;
    geometry->deformation = made;
    return read_influences(file, from, geometry->vertices.count, made) &&
           (!from->target_count || read_targets(file, from, geometry->vertices.count, made));
}
