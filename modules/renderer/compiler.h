// Turns a shader into a GL program, and the driver's complaints into files and lines.
#ifndef RENDERER_COMPILER_H
#define RENDERER_COMPILER_H

#include "state.h"

// What a shader is compiled for. It sees each as a macro, without the prefix.
enum {
    FEATURE_TEXTURED = 1 << 0,
    FEATURE_MASKED = 1 << 1,
    FEATURE_BLENDED = 1 << 2,
    FEATURE_UNLIT = 1 << 3,
    FEATURE_LIGHTS = 1 << 4, // besides the sun
    FEATURE_SHADOWED = 1 << 5,
    FEATURE_FINE = 1 << 6,
    FEATURE_DEPTH_ONLY = 1 << 7,
};

// The linked program, or 0.
GLuint compiler_build(const gft_shader_data *shader, uint32_t features, gft_error *error);

#endif
