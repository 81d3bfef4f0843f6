// Draco's decoder, for C.
#ifndef DRACO_MODULE_DECODER_H
#define DRACO_MODULE_DECODER_H

#include <graft/decompress.h>

// A gft_draco_fn. No exception leaves it.
GFT_EXTERN bool draco_decompress(gft_draco_mesh *mesh, gft_allocator allocator, gft_error *error);

#endif
