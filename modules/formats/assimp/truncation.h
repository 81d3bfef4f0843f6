// Checks what assimp does not: that a PLY or STL file is all there.
#ifndef ASSIMP_TRUNCATION_H
#define ASSIMP_TRUNCATION_H

#include <graft/base.h>

// `bytes` is followed by a zero. A format that assimp checks for itself passes.
bool assimp_check_truncation(gft_bytes bytes, const char *format, gft_error *error);

#endif
