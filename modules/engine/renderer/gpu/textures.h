// The GPU's copies of images and fonts: made at first use, and again when the resource changes.
#ifndef RENDERER_TEXTURES_H
#define RENDERER_TEXTURES_H

#include "../state.h"

// An image has a copy for each way in which it is read.
typedef enum texture_use {
    USE_COLOR, // sRGB, or an HDR file's radiance
    USE_DATA,  // numbers
    USE_FLAT,  // as it is stored, times its alpha: 2D is blended in sRGB
    USE_INK,   // a font's atlas
    USE_LIVE,  // sRGB, and changed by the game or a camera. It then stands in for the first three
    USES
} texture_use;

typedef struct texture_copy {
    GLuint name;      // 0 until it has first arrived
    uint32_t changes; // goes up whenever its pixels change
    bool live;
    bool starved;
} texture_copy;

texture_copy textures_find(gft_handle resource, texture_use use);
// The image's live copy, for the caller to change; 0 on failure. It is bound to UNIT_UPLOADS.
GLuint textures_change(gft_image image);
bool textures_update(gft_image image, const gft_image_patch *patch, gft_error *error);
// Makes the texture that is bound to UNIT_UPLOADS read as white ink.
void textures_make_ink(void);

gft_gpu_copy textures_describe(gft_handle resource);
// Retires the copies of resources that have gone, or of all.
void textures_sweep(bool all);

#endif
