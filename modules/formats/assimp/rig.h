// Turns the nodes, bones, blend shapes and animations that assimp has imported into a rig.
#ifndef ASSIMP_RIG_H
#define ASSIMP_RIG_H

#include <graft/map.h>
#include <graft/rig.h>

#include <assimp/scene.h>

// Any thread. What is for the model is on the load's allocator, and the rest on its scratch.
typedef struct rig_draft {
    gft_load *load;
    const struct aiScene *scene;
    gft_rig *rig;
    GFT_ARRAY(gft_node) nodes;
    GFT_ARRAY(gft_rig_part) rig_parts;
    GFT_ARRAY(gft_model_part) parts;
    GFT_ARRAY(gft_morph_weight) weights;
    GFT_ARRAY(gft_skin_joint) joints;   // of the one skin that all meshes share
    GFT_MAP(uint32_t) nodes_by_name;    // each plus one
    GFT_MAP(uint32_t) joints_by_source; // each plus one
} rig_draft;

static inline bool assimp_out_of_memory(gft_load *load) {
    return gft_fail(&load->error, "out of memory");
}

static inline gft_vec3 assimp_vec3(struct aiVector3D v) {
    return gft_vec3_make(v.x, v.y, v.z);
}

static inline gft_affine assimp_affine(const struct aiMatrix4x4 *m) {
    return (gft_affine){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

// The first node of this name, or GFT_NO_INDEX.
static inline uint32_t assimp_find_node(const rig_draft *draft, const char *name) {
    const uint32_t *number = gft_map_get(&draft->nodes_by_name, gft_hash_text(name));
    return number ? *number - 1 : GFT_NO_INDEX;
}

// deformations.c

// Gives the mesh its joints and morph targets, if it has any. `node` is one that shows it.
bool assimp_deform(rig_draft *draft, const struct aiMesh *from, uint32_t node, gft_mesh *mesh);

// clips.c

bool assimp_read_clips(const rig_draft *draft);

// rig.c

// Whether anything in the scene can move, so that its hierarchy is to be kept.
bool assimp_has_rig(const struct aiScene *scene);
// The name of a bone or of a node that moves, if another node has it too; else NULL. assimp finds
// nodes by name, so it may have taken one for the other.
const char *assimp_find_namesake(const struct aiScene *scene, gft_allocator scratch);
// Makes the load's data from the scene's meshes and materials, which have been converted.
bool assimp_assemble(gft_load *load, const struct aiScene *scene, gft_mesh *meshes,
                     const gft_material_data *materials);

#endif
