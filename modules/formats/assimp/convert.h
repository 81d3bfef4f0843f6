// Turns what assimp has imported into a model.
#ifndef ASSIMP_CONVERT_H
#define ASSIMP_CONVERT_H

#include <graft/model.h>

#include <assimp/scene.h>

// Any thread. Each of the scene's meshes has one kind of shape. Unless it is `rigged`, they are
// placed already.
bool assimp_convert(gft_load *load, const struct aiScene *scene, bool rigged);
// What is then left for the main thread.
bool assimp_load_images(gft_load *load);

#endif
