// The programs in use: one for each shader and set of features, compiled when first needed.
#ifndef RENDERER_PROGRAMS_H
#define RENDERER_PROGRAMS_H

#include "compiler.h"

// Valid until the next call. NULL if the shader has not loaded or does not compile, which is
// reported once. The program in use stays the same.
const renderer_program *programs_find(gft_shader shader, uint32_t features);
// The plain magenta program that stands in for a broken shader. It needs no file.
const renderer_program *programs_error(void);

// A gft_verify_fn: the shader must compile with every set of features that it is in use with.
bool programs_verify(gft_handle resource, const void *data, gft_error *error);

gft_gpu_copy programs_describe(gft_handle shader);
// Evicts the programs of shaders that have been freed, or all programs.
void programs_evict(bool all);

#endif
