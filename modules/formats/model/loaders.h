// What the model module gives to the resource module.
#ifndef MODEL_LOADERS_H
#define MODEL_LOADERS_H

#include <graft/model.h>

bool gltf_is_binary(gft_bytes bytes);
bool gltf_decode(gft_load *load);
bool obj_decode(gft_load *load);
// Loads the images of a model that has been decoded, which needs the main thread.
bool model_load_images(gft_load *load);
// The two steps of reading a glTF file as a scene file.
bool level_decode(gft_load *load);
bool level_load(gft_load *load);
// A magenta cube of one metre.
bool model_make_placeholder(gft_load *load);
gft_model model_create(const char *name, const gft_mesh *mesh);
// Lets saves hold models that were made in code.
void model_attach_packer(void);
// Lets gft_spatial->pick find drawables, if the set has that module.
void model_attach_picking(void);

#endif
