// The GPU's copies of models: made at first use, and again when the resource changes.
#ifndef RENDERER_MESHES_H
#define RENDERER_MESHES_H

#include "../state.h"

// Returns the mesh's GPU copy, valid until the next call, or NULL if memory ran out. It has no
// vertex array until its first upload is complete. This may change which vertex array is bound, and
// then sets `*rebound`. The `deformed` copy is of the mesh's gft_deformation.
const renderer_mesh *meshes_find(gft_model model, uint32_t mesh, bool deformed, bool *rebound);
// A box that contains the mesh, and every shape that `meshes_update` has given it.
gft_box meshes_bounds(gft_model model, uint32_t index, const gft_mesh *mesh);
bool meshes_update(gft_model model, uint32_t index, const gft_mesh *mesh, gft_error *error);

gft_gpu_copy meshes_describe(const renderer_model *model);
// Evicts the copies of models that have been freed, or all copies.
void meshes_evict(bool all);

#endif
