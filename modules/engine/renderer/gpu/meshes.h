// The GPU's copies of models: made at first use, and again when the resource changes.
#ifndef RENDERER_MESHES_H
#define RENDERER_MESHES_H

#include "../state.h"

// Valid until the next call; NULL if memory ran out. It has no layout until it has first arrived.
// This may change which vertex array object is bound, but only if `*rebound` is then true.
const renderer_mesh *meshes_find(gft_model model, uint32_t mesh, bool *rebound);
// Around the mesh, and all that `meshes_update` has made of it.
gft_box meshes_bounds(gft_model model, uint32_t index, const gft_mesh *mesh);
bool meshes_update(gft_model model, uint32_t index, const gft_mesh *mesh, gft_error *error);

gft_gpu_copy meshes_describe(const renderer_model *model);
// Retires the copies of models that have gone, or of all.
void meshes_sweep(bool all);

#endif
