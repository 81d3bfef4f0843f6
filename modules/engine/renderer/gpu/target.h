// The framebuffers that a camera draws into. They store sRGB, so shaders and blending are linear.
#ifndef RENDERER_TARGET_H
#define RENDERER_TARGET_H

#include "../state.h"

// Makes it of this size. False, with an error in the log, if the GPU cannot hold it.
bool target_begin(renderer_target *target, gft_vec2 size);
// Turns what the world's passes drew into the picture.
void target_resolve(const renderer_target *target);
// Binds the latest picture, to draw over it.
void target_bind(const renderer_target *target);
// Binds the other picture, which becomes the latest, and returns the texture of the one before.
GLuint target_turn(renderer_target *target);
GLuint target_depth(renderer_target *target);
// False if memory ran out.
bool target_copy_to_image(const renderer_target *target, gft_image image);
uint64_t target_bytes(const renderer_target *target);
void target_free(renderer_target *target);

// These three are for the window's. `pixels` has the picture's width, and rows from the bottom.
void target_overwrite_top(const uint8_t *pixels, uint32_t height);
void target_present(void);
bool target_save(const char *path, gft_error *error);

#endif
