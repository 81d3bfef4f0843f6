// The programs in use: one for each shader and set of features, compiled when first needed.
#ifndef RENDERER_PROGRAMS_H
#define RENDERER_PROGRAMS_H

#include "compiler.h"

// Its `name` is 0 if the shader has not loaded or does not compile, which is reported once.
renderer_program programs_find(gft_shader shader, uint32_t features);
// Plain magenta, from no file.
renderer_program programs_error(void);

// A gft_verify_fn: the shader must compile with every set of features that it is in use with.
bool programs_verify(gft_handle resource, const void *data, gft_error *error);

// Frees the programs of shaders that have gone.
void programs_sweep(void);
void programs_free(void);

#endif
