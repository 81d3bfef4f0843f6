// Rigs, whichever reader has found them: checking one, and putting a model in its rest pose. A call
// that returns false has written the load's error.
#ifndef MODEL_RIG_H
#define MODEL_RIG_H

#include "../builder.h"

// check.c

// Checks every index and number in the rig, and fills in what it says that `assemble` works out.
bool model_complete_rig(gft_load *load, gft_rig *rig, uint32_t part_count);
// Checks a deformation's own lists. Its joints and targets are checked where a part uses it.
bool model_check_deformation(gft_load *load, const gft_deformation *deformation,
                             uint32_t vertex_count);

// rest_pose.c

// Skins and morphs the meshes of the builder's parts from `first_part` on, which are the rig's.
// `places` has each node's matrix in the model's space. Parts that pose one mesh differently get a
// mesh each.
bool model_pose_at_rest(model_builder *builder, gft_rig *rig, uint32_t first_part,
                        const gft_affine *places);
// Takes the rig as that of the parts which have just been added, and puts those at rest.
bool model_place_by_rig(model_builder *builder, gft_rig *rig, uint32_t first_part);

// assemble.c

// gft_models->assemble. The rig may be NULL, and then the parts keep their transforms.
bool model_assemble(gft_load *load, const gft_model_data *draft, gft_rig *rig);
// Assembles a deep copy of the draft and its rig, which may lie anywhere.
bool model_assemble_copy(gft_load *load, const gft_model_data *draft);

// packing.c

void model_pack_deformation(gft_packing *packing, const gft_mesh *mesh);
bool model_unpack_deformation(gft_load *load, gft_mesh *mesh);
void model_pack_rig(gft_packing *packing, const gft_rig *rig, uint32_t part_count);
// NULL on failure. It has yet to be checked.
gft_rig *model_unpack_rig(gft_load *load, uint32_t part_count);

#endif
