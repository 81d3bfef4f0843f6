// Reads a mesh's bones and blend shapes. assimp lists weights by bone, and a rig by vertex.
#include "rig.h"

// A bone's share of a vertex, before those are put in order.
typedef struct share {
    uint32_t vertex;
    gft_influence influence;
} share;

typedef GFT_ARRAY(share) share_list;

// Meshes that bind a node in the same way share its joint. GFT_NO_INDEX if memory ran out.
static uint32_t find_joint(rig_draft *draft, uint32_t node, const gft_affine *inverse_bind) {
    const uint64_t key = gft_hash_add(gft_hash_bytes(inverse_bind, sizeof *inverse_bind), node);
    uint32_t *number = gft_map_put(&draft->joints_by_source, key);
    const gft_skin_joint joint = {.node = node, .inverse_bind = *inverse_bind};
    if (number && !*number && gft_array_push(&draft->joints, joint)) {
        *number = draft->joints.count;
    }
    return number ? *number - 1 : GFT_NO_INDEX;
}

// Where assimp has joined vertices, it may list a bone's weight once for each of them. `last_bones`
// has, for each vertex, the number from 1 of the last bone that was given a share of it.
static bool add_bone(rig_draft *draft, const struct aiMesh *from, uint32_t index,
                     uint32_t *last_bones, share_list *shares) {
    const struct aiBone *bone = from->mBones[index];
    const uint32_t node = assimp_find_node(draft, bone->mName.data);
    if (node == GFT_NO_INDEX) {
        return gft_fail(&draft->load->error,
                        "a mesh follows the bone \"%s\", which is not in the file; export it with "
                        "its armature",
                        bone->mName.data);
    }
    const gft_affine inverse_bind = assimp_affine(&bone->mOffsetMatrix);
    const uint32_t joint = find_joint(draft, node, &inverse_bind);
    bool added = joint != GFT_NO_INDEX;
    for (uint32_t i = 0; added && i < bone->mNumWeights; i++) {
        const struct aiVertexWeight given = bone->mWeights[i];
        if (given.mVertexId < from->mNumVertices && given.mWeight > 0 && given.mWeight < 1e9f &&
            last_bones[given.mVertexId] != index + 1) {
            last_bones[given.mVertexId] = index + 1;
            added = gft_array_push(shares, ((share){given.mVertexId, {joint, given.mWeight}}));
        }
    }
    return added || assimp_out_of_memory(draft->load);
}

// A vertex that no bone moves stays with the mesh's own node.
static bool list_shares(rig_draft *draft, const struct aiMesh *from, uint32_t node,
                        share_list *shares) {
    uint32_t *last_bones = gft_new(draft->load->scratch, uint32_t, from->mNumVertices);
    bool listed = last_bones || assimp_out_of_memory(draft->load);
    for (uint32_t i = 0; listed && i < from->mNumBones; i++) {
        listed = add_bone(draft, from, i, last_bones, shares);
    }
    const gft_affine identity = gft_affine_identity();
    for (uint32_t vertex = 0; listed && vertex < from->mNumVertices; vertex++) {
        if (!last_bones[vertex]) {
            const share whole = {vertex, {find_joint(draft, node, &identity), 1}};
            listed = (whole.influence.joint != GFT_NO_INDEX && gft_array_push(shares, whole)) ||
                     assimp_out_of_memory(draft->load);
        }
    }
    return listed;
}

static bool read_influences(rig_draft *draft, const struct aiMesh *from, uint32_t node,
                            gft_deformation *out) {
    gft_load *load = draft->load;
    share_list shares = {.allocator = load->scratch};
    if (!list_shares(draft, from, node, &shares)) {
        return false;
    }
    uint32_t *firsts = gft_new(load->allocator, uint32_t, (size_t)from->mNumVertices + 2);
    gft_influence *influences = gft_new(load->allocator, gft_influence, shares.count);
    float *totals = gft_new(load->scratch, float, from->mNumVertices);
    if (!firsts || !influences || !totals) {
        return assimp_out_of_memory(load);
    }
    for (uint32_t i = 0; i < shares.count; i++) {
        firsts[shares.items[i].vertex + 2]++;
        totals[shares.items[i].vertex] += shares.items[i].influence.weight;
    }
    for (uint32_t vertex = 0; vertex < from->mNumVertices; vertex++) {
        firsts[vertex + 2] += firsts[vertex + 1];
    }
    for (uint32_t i = 0; i < shares.count; i++) {
        const share one = shares.items[i];
        influences[firsts[one.vertex + 1]++] =
            (gft_influence){one.influence.joint, one.influence.weight / totals[one.vertex]};
    }
    out->first_influences = firsts;
    out->influences = influences;
    return true;
}

static gft_vec3 change_of(const struct aiVector3D *target, const struct aiVector3D *base,
                          uint32_t vertex) {
    return target && base ? gft_vec3_sub(assimp_vec3(target[vertex]), assimp_vec3(base[vertex]))
                          : gft_vec3_make(0, 0, 0);
}

static bool read_offsets(gft_load *load, const struct aiMesh *from, gft_deformation *out) {
    GFT_ARRAY(gft_morph_offset) offsets = {.allocator = load->allocator};
    uint32_t *firsts = gft_new(load->allocator, uint32_t, (size_t)from->mNumVertices + 1);
    bool added = firsts != NULL;
    for (uint32_t vertex = 0; added && vertex < from->mNumVertices; vertex++) {
        for (uint32_t i = 0; added && i < from->mNumAnimMeshes; i++) {
            const struct aiAnimMesh *target = from->mAnimMeshes[i];
            if (vertex >= target->mNumVertices) {
                continue;
            }
            const gft_morph_offset offset = {
                .target = i,
                .position = change_of(target->mVertices, from->mVertices, vertex),
                .normal = change_of(target->mNormals, from->mNormals, vertex)};
            const bool moves =
                gft_vec3_length(offset.position) + gft_vec3_length(offset.normal) > 0;
            added = !moves || gft_array_push(&offsets, offset);
        }
        firsts[vertex + 1] = offsets.count;
    }
    out->first_offsets = firsts;
    out->offsets = offsets.items;
    return added || assimp_out_of_memory(load);
}

bool assimp_deform(rig_draft *draft, const struct aiMesh *from, uint32_t node, gft_mesh *mesh) {
    if (!from->mNumBones && !from->mNumAnimMeshes) {
        return true;
    }
    gft_deformation *out = gft_new(draft->load->allocator, gft_deformation, 1);
    if (!out) {
        return assimp_out_of_memory(draft->load);
    }
    out->vertices = mesh->vertices;
    mesh->deformation = out;
    return (!from->mNumBones || read_influences(draft, from, node, out)) &&
           (!from->mNumAnimMeshes || read_offsets(draft->load, from, out));
}
