// Compiles a shader into a GL program, and maps the driver's errors to source files and lines.
#ifndef RENDERER_COMPILER_H
#define RENDERER_COMPILER_H

#include "../state.h"

// Each is a macro of the same name in the shader. The maps are in the order of their units.
enum {
    FEATURE_TEXTURED = 1 << UNIT_BASE_COLOR,
    FEATURE_FINISH_MAP = 1 << UNIT_FINISH,
    FEATURE_EMISSIVE_MAP = 1 << UNIT_EMISSIVE,
    FEATURE_NORMAL_MAP = 1 << UNIT_NORMAL,
    FEATURE_OCCLUSION_MAP = 1 << UNIT_OCCLUSION,
    FEATURE_COAT_MAP = 1 << UNIT_COAT,
    FEATURE_COAT_ROUGHNESS_MAP = 1 << UNIT_COAT_ROUGHNESS,
    FEATURE_COAT_NORMAL_MAP = 1 << UNIT_COAT_NORMAL,
    FEATURE_TANGENTS = 1 << 8,
    FEATURE_MASKED = 1 << 9,
    FEATURE_BLENDED = 1 << 10,
    FEATURE_UNLIT = 1 << 11,
    FEATURE_LIGHTS = 1 << 12,
    FEATURE_SPOTS = 1 << 13,
    FEATURE_UNBINNED = 1 << 14,
    FEATURE_SHADOWED = 1 << 15,
    FEATURE_PANORAMA = 1 << 16,
    FEATURE_FINE = 1 << 17,
    FEATURE_DEPTH_ONLY = 1 << 18,
    FEATURE_LIVE = 1 << 19,
    FEATURE_GLASS = 1 << 20,
    FEATURE_COATED = 1 << 21,
    FEATURE_SKINNED = 1 << 22,
    FEATURE_MORPHED = 1 << 23,
    FEATURE_SHRUNK = 1 << 24,
};

// Returns the program's GL name, or 0 on failure.
GLuint compiler_build(const gft_shader_data *shader, uint32_t features, gft_error *error);

#endif
