// Reads the hierarchy of a scene in which something moves.
#include "rig.h"

typedef struct pending_node {
    const struct aiNode *node;
    uint32_t parent;
} pending_node;

bool assimp_has_rig(const struct aiScene *scene) {
    bool moves = false;
    for (uint32_t i = 0; i < scene->mNumAnimations; i++) {
        moves |=
            scene->mAnimations[i]->mNumChannels || scene->mAnimations[i]->mNumMorphMeshChannels;
    }
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        moves |= scene->mMeshes[i]->mNumBones || scene->mMeshes[i]->mNumAnimMeshes;
    }
    return moves;
}

typedef GFT_MAP(uint32_t) name_counts;

// If memory runs out here, it will when the nodes are read.
static void count_names(const struct aiScene *scene, name_counts *counts) {
    GFT_ARRAY(pending_node) pending = {.allocator = counts->allocator};
    bool listed = gft_array_push(&pending, (pending_node){.node = scene->mRootNode});
    while (listed && pending.count) {
        const struct aiNode *node = gft_array_pop(&pending).node;
        uint32_t *count = gft_map_put(counts, gft_hash_text(node->mName.data));
        listed = count && ++*count;
        for (uint32_t i = 0; listed && i < node->mNumChildren; i++) {
            listed = gft_array_push(&pending, (pending_node){.node = node->mChildren[i]});
        }
    }
}

static const char *if_doubled(const name_counts *counts, const char *name, const char *otherwise) {
    const uint32_t *count = gft_map_get(counts, gft_hash_text(name));
    return count && *count > 1 ? name : otherwise;
}

const char *assimp_find_namesake(const struct aiScene *scene, gft_allocator scratch) {
    name_counts counts = {.allocator = scratch};
    count_names(scene, &counts);
    const char *found = NULL;
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        for (uint32_t k = 0; k < scene->mMeshes[i]->mNumBones; k++) {
            found = if_doubled(&counts, scene->mMeshes[i]->mBones[k]->mName.data, found);
        }
    }
    for (uint32_t i = 0; i < scene->mNumAnimations; i++) {
        for (uint32_t k = 0; k < scene->mAnimations[i]->mNumChannels; k++) {
            found = if_doubled(&counts, scene->mAnimations[i]->mChannels[k]->mNodeName.data, found);
        }
    }
    return found;
}

// FBX calls a blend shape "DEFORMER.SHAPE".
static gft_name target_name(const struct aiAnimMesh *target) {
    const char *text = target->mName.data, *dot = strchr(text, '.');
    const size_t before = dot ? (size_t)(dot - text) : 0;
    const bool is_doubled = dot && strlen(dot + 1) == before && strncmp(text, dot + 1, before) == 0;
    return gft_names->intern(is_doubled ? dot + 1 : text);
}

// The meshes of a node are the pieces of one, by material, so they have the same targets. assimp
// gives a weight of 1 where a file has 0, so each is taken to be 0 at rest.
static bool add_parts(rig_draft *draft, const struct aiNode *from, uint32_t index) {
    gft_node *node = &draft->nodes.items[index];
    node->first_weight = draft->weights.count;
    bool added = true;
    for (uint32_t i = 0; added && i < from->mNumMeshes; i++) {
        const struct aiMesh *mesh = draft->scene->mMeshes[from->mMeshes[i]];
        const gft_rig_part moved = {.node = index,
                                    .skin = mesh->mNumBones ? 0 : GFT_NO_INDEX,
                                    .offset = gft_affine_identity()};
        added = gft_array_push(&draft->parts, (gft_model_part){.mesh = from->mMeshes[i]}) &&
                gft_array_push(&draft->rig_parts, moved);
        for (; added && node->weight_count < mesh->mNumAnimMeshes; node->weight_count++) {
            const gft_morph_weight weight = {target_name(mesh->mAnimMeshes[node->weight_count]), 0};
            added = gft_array_push(&draft->weights, weight);
        }
    }
    return added;
}

static bool add_node(rig_draft *draft, pending_node next) {
    const char *name = next.node->mName.data;
    const gft_affine matrix = assimp_affine(&next.node->mTransformation);
    const gft_node node = {.name = gft_names->intern(name),
                           .parent = next.parent,
                           .transform = gft_transform_of(&matrix)};
    uint32_t *number = gft_map_put(&draft->nodes_by_name, gft_hash_text(name));
    if (!number || !gft_array_push(&draft->nodes, node)) {
        return false;
    }
    *number = *number ? *number : draft->nodes.count;
    return add_parts(draft, next.node, draft->nodes.count - 1);
}

static bool read_nodes(rig_draft *draft) {
    GFT_ARRAY(pending_node) pending = {.allocator = draft->load->scratch};
    const pending_node root = {draft->scene->mRootNode, GFT_NO_INDEX};
    bool added = gft_array_push(&pending, root);
    while (added && pending.count) {
        const pending_node next = gft_array_pop(&pending);
        added = add_node(draft, next);
        for (uint32_t i = next.node->mNumChildren; added && i-- > 0;) {
            const pending_node child = {next.node->mChildren[i], draft->nodes.count - 1};
            added = gft_array_push(&pending, child);
        }
    }
    return added || assimp_out_of_memory(draft->load);
}

static bool deform_meshes(rig_draft *draft, gft_mesh *meshes) {
    bool deformed = true;
    for (uint32_t i = 0; deformed && i < draft->parts.count; i++) {
        const uint32_t mesh = draft->parts.items[i].mesh;
        deformed = meshes[mesh].deformation ||
                   assimp_deform(draft, draft->scene->mMeshes[mesh], draft->rig_parts.items[i].node,
                                 &meshes[mesh]);
    }
    return deformed;
}

bool assimp_assemble(gft_load *load, const struct aiScene *scene, gft_mesh *meshes,
                     const gft_material_data *materials) {
    rig_draft draft = {.load = load, .scene = scene, .rig = gft_new(load->allocator, gft_rig, 1)};
    draft.nodes.allocator = draft.rig_parts.allocator = load->allocator;
    draft.weights.allocator = draft.joints.allocator = load->allocator;
    draft.parts.allocator = draft.nodes_by_name.allocator = load->scratch;
    draft.joints_by_source.allocator = load->scratch;
    gft_skin *skin = gft_new(load->allocator, gft_skin, 1);
    if (!draft.rig || !skin) {
        return assimp_out_of_memory(load);
    }
    if (!read_nodes(&draft) || !deform_meshes(&draft, meshes)) {
        return false;
    }
    *skin = (gft_skin){.joints = draft.joints.items, .joint_count = draft.joints.count};
    *draft.rig = (gft_rig){.nodes = draft.nodes.items,
                           .parts = draft.rig_parts.items,
                           .skins = skin,
                           .weights = draft.weights.items,
                           .node_count = draft.nodes.count,
                           .skin_count = skin->joint_count > 0,
                           .weight_count = draft.weights.count};
    const gft_model_data model = {.meshes = meshes,
                                  .materials = materials,
                                  .parts = draft.parts.items,
                                  .mesh_count = scene->mNumMeshes,
                                  .material_count = scene->mNumMaterials,
                                  .part_count = draft.parts.count};
    return assimp_read_clips(&draft) && gft_models->assemble(load, &model, draft.rig);
}
