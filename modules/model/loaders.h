// What the model module gives to the resource module.
#ifndef MODEL_LOADERS_H
#define MODEL_LOADERS_H

#include <graft/resource.h>

bool gltf_is_binary(gft_bytes bytes);
bool gltf_load(gft_load *load);
bool obj_load(gft_load *load);
// A magenta cube of one metre.
bool model_make_placeholder(gft_load *load);

#endif
