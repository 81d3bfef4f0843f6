// Stands an FBX file's scene upright. assimp does that itself for Collada.
#ifndef ASSIMP_AXES_H
#define ASSIMP_AXES_H

#include <assimp/scene.h>

#include <stdbool.h>

// Turns the root node so that the file's up axis is +Y and its front axis +Z. False, with nothing
// changed, if its up axis is none of X, Y and Z.
bool assimp_apply_fbx_axes(const struct aiScene *scene);
// Call it before the scene is flattened. Left-handed axes mirror it, and assimp would leave its
// faces inside out.
void assimp_keep_winding(const struct aiScene *scene);

#endif
