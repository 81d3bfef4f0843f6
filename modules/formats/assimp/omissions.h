// Warns of the textures in assimp's materials that a model does not keep.
#ifndef ASSIMP_OMISSIONS_H
#define ASSIMP_OMISSIONS_H

#include <graft/resource.h>

#include <assimp/material.h>

// Whether the material takes its opacity from the alpha of its diffuse texture.
bool assimp_has_cutout(const struct aiMaterial *material);
// The warnings name no material, so that a model gets each of them once. Any thread.
void assimp_warn_of_omissions(gft_load *load, const struct aiMaterial *material);

#endif
