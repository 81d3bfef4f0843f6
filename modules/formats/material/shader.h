// The shader loader.
#ifndef MATERIAL_SHADER_H
#define MATERIAL_SHADER_H

#include <graft/material.h>

bool shader_load(gft_load *load);
// The placeholder: a shader of no lines, for which a renderer draws its own error colour.
// Its source has no includes left, so shader_load reads it back.
void shader_pack(gft_packing *packing, const void *data);
bool shader_make_empty(gft_load *load);

#endif
