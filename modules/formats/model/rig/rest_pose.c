// Gives skinned and morphed meshes the vertices of the rest pose. So whatever knows nothing of
// animation, from a still drawable to a collider, sees the model as it stands.
#include "rig.h"

// Each way in which a mesh is posed costs its vertices, influences and offsets again.
enum { MAX_POSED_ELEMENTS = 400000000 };

// What one part does to its mesh. Either pointer may be NULL.
typedef struct part_pose {
    gft_skin *skin;
    const float *weights;
    uint32_t weight_count;
    const gft_affine *palette;
} part_pose;

static uint32_t list_length(const uint32_t *firsts, uint32_t vertex_count) {
    return firsts ? firsts[vertex_count] : 0;
}

// Checks the vertex's joints and targets, and adds it to their bounds.
static bool measure_vertex(gft_deformation *bound, uint32_t vertex, const part_pose *pose) {
    const gft_vec3 position = bound->vertices[vertex].position;
    bound->bounds = gft_box_grow(bound->bounds, position);
    for (uint32_t i = pose->skin ? bound->first_influences[vertex] : 0;
         pose->skin && i < bound->first_influences[vertex + 1]; i++) {
        if (bound->influences[i].joint >= pose->skin->joint_count) {
            return false;
        }
        gft_skin_joint *joint = &pose->skin->joints[bound->influences[i].joint];
        joint->bounds = gft_box_grow(joint->bounds, position);
    }
    float reach = 0;
    for (uint32_t i = list_length(bound->first_offsets, vertex);
         i < list_length(bound->first_offsets, vertex + 1); i++) {
        if (bound->offsets[i].target >= pose->weight_count) {
            return false;
        }
        reach += gft_vec3_length(bound->offsets[i].position);
    }
    bound->morph_reach = gft_max(reach, bound->morph_reach);
    return true;
}

static void pose_vertex(const gft_deformation *bound, uint32_t index, const part_pose *pose,
                        gft_vertex *vertex, gft_vec4 *tangent) {
    const gft_morph_offset morph = gft_morph_vertex(bound, index, pose->weights);
    const gft_affine skin = gft_skin_vertex(bound, index, pose->palette);
    *vertex = bound->vertices[index];
    vertex->position = gft_affine_point(&skin, gft_vec3_add(vertex->position, morph.position));
    vertex->normal =
        model_unit_normal(gft_affine_normal(&skin, gft_vec3_add(vertex->normal, morph.normal)));
    if (tangent) {
        const gft_vec4 given = bound->tangents[index];
        const gft_vec3 along = gft_vec3_add((gft_vec3){given.x, given.y, given.z}, morph.tangent);
        const gft_vec3 unit = model_unit_normal(gft_affine_direction(&skin, along));
        *tangent = (gft_vec4){unit.x, unit.y, unit.z, given.w};
    }
}

static bool pose_mesh(gft_load *load, gft_mesh *mesh, const part_pose *pose) {
    gft_deformation *bound = gft_new(load->allocator, gft_deformation, 1);
    gft_vertex *vertices = gft_new(load->allocator, gft_vertex, mesh->vertex_count);
    gft_vec4 *tangents =
        mesh->deformation->tangents ? gft_new(load->allocator, gft_vec4, mesh->vertex_count) : NULL;
    if (!bound || !vertices || (mesh->deformation->tangents && !tangents)) {
        return model_out_of_memory(load);
    }
    *bound = *mesh->deformation;
    bound->bounds = mesh->bounds = gft_box_empty();
    bound->morph_reach = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (!measure_vertex(bound, i, pose)) {
            return gft_fail(
                &load->error,
                "vertex %u of a mesh has a joint that its skin lacks, or a morph target "
                "that its node lacks; export it again",
                i);
        }
        pose_vertex(bound, i, pose, &vertices[i], tangents ? &tangents[i] : NULL);
        if (!gft_vec3_is_finite(vertices[i].position) || !isfinite(bound->morph_reach)) {
            return gft_fail(&load->error, "a skin or a morph target takes a vertex beyond the "
                                          "range of a float");
        }
        mesh->bounds = gft_box_grow(mesh->bounds, vertices[i].position);
    }
    mesh->vertices = vertices;
    mesh->tangents = tangents;
    mesh->deformation = bound;
    return true;
}

// A skin that mirrors would leave its triangles inside out, so the part's transform mirrors
// instead.
static gft_affine transform_of_skinned(const gft_mesh *mesh, const gft_rig *rig,
                                       const gft_skin *skin, const gft_affine *places) {
    const uint32_t first = mesh->deformation->influences[0].joint;
    const gft_skin_joint *joint = first < skin->joint_count ? &skin->joints[first] : NULL;
    gft_affine transform = gft_affine_identity();
    if (joint && joint->node < rig->node_count &&
        (gft_affine_determinant(&places[joint->node]) < 0) !=
            (gft_affine_determinant(&joint->inverse_bind) < 0)) {
        transform.rows[0].x = -1;
    }
    return transform;
}

static bool make_palette(gft_load *load, part_pose *pose, const gft_affine *places,
                         const gft_affine *mirror) {
    gft_affine *palette = gft_new(load->scratch, gft_affine, (size_t)pose->skin->joint_count + 1);
    for (uint32_t i = 0; palette && i < pose->skin->joint_count; i++) {
        const gft_skin_joint *joint = &pose->skin->joints[i];
        const gft_affine place = gft_affine_mul(mirror, &places[joint->node]);
        palette[i] = gft_affine_mul(&place, &joint->inverse_bind);
    }
    pose->palette = palette;
    return palette || model_out_of_memory(load);
}

// The first pose of a mesh takes its place, and each other is a mesh of its own.
static bool claim_mesh(model_builder *builder, uint32_t *mesh) {
    uint32_t *is_claimed = gft_map_put(&builder->posed_meshes, *mesh);
    if (!is_claimed) {
        return model_out_of_memory(builder->load);
    }
    if (!*is_claimed) {
        *is_claimed = 1;
        return true;
    }
    const gft_mesh copy = builder->meshes.items[*mesh];
    *mesh = builder->meshes.count;
    return model_check_limits(builder, copy.vertex_count, 0) &&
           (gft_array_push(&builder->meshes, copy) || model_out_of_memory(builder->load));
}

static bool count_work(model_builder *builder, const gft_mesh *mesh, const part_pose *pose) {
    builder->posed_elements +=
        (uint64_t)mesh->vertex_count + (pose->skin ? pose->skin->joint_count : 0) +
        list_length(mesh->deformation->first_influences, mesh->vertex_count) +
        list_length(mesh->deformation->first_offsets, mesh->vertex_count);
    return builder->posed_elements <= MAX_POSED_ELEMENTS ||
           gft_fail(&builder->load->error,
                    "its rest pose needs more than %d vertices, influences and morph offsets; let "
                    "more nodes share their weights",
                    MAX_POSED_ELEMENTS);
}

static bool pose_part(model_builder *builder, gft_model_part *part, part_pose pose, uint64_t key,
                      const gft_affine *places) {
    const uint32_t *known = gft_map_get(&builder->posed_meshes, key);
    if (known) {
        part->mesh = *known;
        return true;
    }
    gft_load *load = builder->load;
    if (!count_work(builder, &builder->meshes.items[part->mesh], &pose) ||
        (pose.skin && !make_palette(load, &pose, places, &part->transform)) ||
        !claim_mesh(builder, &part->mesh) ||
        !pose_mesh(load, &builder->meshes.items[part->mesh], &pose)) {
        return false;
    }
    uint32_t *kept = gft_map_put(&builder->posed_meshes, key);
    if (kept) {
        *kept = part->mesh;
    }
    return kept || model_out_of_memory(load);
}

bool model_pose_at_rest(model_builder *builder, gft_rig *rig, uint32_t first_part,
                        const gft_affine *places) {
    float *weights = gft_new(builder->load->scratch, float, (size_t)rig->weight_count + 1);
    if (!weights) {
        return model_out_of_memory(builder->load);
    }
    for (uint32_t i = 0; i < rig->weight_count; i++) {
        weights[i] = rig->weights[i].weight;
    }
    for (uint32_t i = 0; i < rig->skin_count; i++) {
        for (uint32_t j = 0; j < rig->skins[i].joint_count; j++) {
            rig->skins[i].joints[j].bounds = gft_box_empty();
        }
    }
    bool posed = true;
    for (uint32_t i = first_part; posed && i < builder->parts.count; i++) {
        gft_model_part *part = &builder->parts.items[i];
        gft_rig_part *moved = &rig->parts[i - first_part];
        const gft_mesh *mesh = &builder->meshes.items[part->mesh];
        if (!mesh->deformation || !mesh->deformation->first_influences) {
            moved->skin = GFT_NO_INDEX;
        }
        const gft_node *node = &rig->nodes[moved->node];
        const part_pose pose = {moved->skin == GFT_NO_INDEX ? NULL : &rig->skins[moved->skin],
                                weights + node->first_weight, node->weight_count, NULL};
        if (pose.skin) {
            part->transform = transform_of_skinned(mesh, rig, pose.skin, places);
        }
        const uint64_t key =
            gft_hash_add(gft_hash_add(gft_hash_add(first_part, moved->skin), part->mesh),
                         gft_hash_bytes(pose.weights, pose.weight_count * sizeof *weights));
        posed = !mesh->deformation || pose_part(builder, part, pose, key, places);
    }
    return posed;
}

bool model_place_by_rig(model_builder *builder, gft_rig *rig, uint32_t first_part) {
    gft_load *load = builder->load;
    if (!model_complete_rig(load, rig, builder->parts.count - first_part)) {
        return false;
    }
    gft_affine *places = gft_new(load->scratch, gft_affine, (size_t)rig->node_count + 1);
    if (!places) {
        return model_out_of_memory(load);
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const gft_node *node = &rig->nodes[i];
        const gft_affine local = gft_transform_matrix(&node->transform);
        places[i] = node->parent != GFT_NO_INDEX ? gft_affine_mul(&places[node->parent], &local)
                    : rig->anchored && i == 0    ? gft_affine_identity()
                                                 : local;
    }
    for (uint32_t i = first_part; i < builder->parts.count; i++) {
        const gft_rig_part *moved = &rig->parts[i - first_part];
        gft_model_part *part = &builder->parts.items[i];
        part->transform = gft_affine_mul(&places[moved->node], &moved->offset);
        if (!model_check_reach(builder, part->mesh, &part->transform)) {
            return false;
        }
    }
    builder->rig = rig;
    return model_pose_at_rest(builder, rig, first_part, places);
}
