// What the model module gives to the resource module.
#ifndef MODEL_LOADERS_H
#define MODEL_LOADERS_H

#include <graft/model.h>

bool gltf_is_binary(gft_bytes bytes);
bool gltf_decode(gft_load *load);
bool obj_decode(gft_load *load);
// What is left for the main thread after either of those.
bool model_load_images(gft_load *load);
// A magenta cube of one metre.
bool model_make_placeholder(gft_load *load);
gft_model model_create(const char *name, const gft_mesh *mesh);
// Lets saves hold models that were made in code.
void model_attach_packer(void);

#endif
