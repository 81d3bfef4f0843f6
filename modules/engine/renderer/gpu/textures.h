// The GPU's copies of images and fonts: made at first use, and again when the resource changes.
#ifndef RENDERER_TEXTURES_H
#define RENDERER_TEXTURES_H

#include "../state.h"

// An image has a copy for each way in which it is read.
typedef enum texture_use {
    USE_COLOR,   // sRGB, or an HDR file's radiance
    USE_DATA,    // linear values, such as normals
    USE_2D,      // premultiplied, and not decoded: 2D is blended in sRGB
    USE_FONT,    // a font's atlas
    USE_DYNAMIC, // sRGB, changed by the game or a camera; replaces the first three
    USES
} texture_use;

typedef struct texture_copy {
    GLuint name;      // 0 until its first upload is complete
    uint32_t changes; // goes up whenever its pixels change
    bool dynamic;
    bool out_of_memory;
} texture_copy;

texture_copy textures_find(gft_handle resource, texture_use use);
// Returns the image's dynamic copy, bound to UNIT_UPLOADS, for the caller to change; 0 on failure.
GLuint textures_change(gft_image image);
bool textures_update(gft_image image, const gft_image_patch *patch, gft_error *error);
// Makes the one-channel texture that is bound to UNIT_UPLOADS read as premultiplied white.
void textures_swizzle_coverage(void);

gft_gpu_copy textures_describe(gft_handle resource);
// Evicts the copies of resources that have been freed, or all copies.
void textures_evict(bool all);

#endif
