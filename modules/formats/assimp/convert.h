// Turns what assimp has imported into a model.
#ifndef ASSIMP_CONVERT_H
#define ASSIMP_CONVERT_H

#include <graft/model.h>

#include <assimp/scene.h>

// Any thread. The scene's meshes are placed already, and each has one kind of shape.
bool assimp_convert(gft_load *load, const struct aiScene *scene);
// What is then left for the main thread.
bool assimp_load_images(gft_load *load);

#endif
