// The framebuffers that a camera draws into. They store sRGB, so shaders and blending are linear.
#ifndef RENDERER_TARGET_H
#define RENDERER_TARGET_H

#include "../state.h"

#include <graft/draw.h>

// Readies the target for a frame of this size. False, with an error in the log, if the GPU cannot
// hold it.
bool target_begin(renderer_target *target, gft_vec2 size);
// Resolves the multisampled buffer, if there is one, into the latest picture.
void target_resolve(const renderer_target *target);
// Binds the latest picture, to draw over it.
void target_bind(const renderer_target *target);
// Binds the other picture, which becomes the latest, and returns the texture of the one before.
GLuint target_swap(renderer_target *target);
// Returns a texture that holds the depth buffer.
GLuint target_depth(renderer_target *target);
// False if memory ran out.
bool target_copy_to_image(const renderer_target *target, gft_image image);
uint64_t target_bytes(const renderer_target *target);
void target_free(renderer_target *target);

// Binds a picture of this smaller size, which begins as what the window's picture has in `place`.
// `place` is in pixels from the top left.
void target_begin_coarse(gft_vec2 size, gft_rect place);
// Enlarges that picture to its place, and binds the window's again.
void target_end_coarse(gft_rect place);
// Replaces the top rows of the window's picture. `pixels` has its width, and rows from the bottom.
void target_overwrite_top(const uint8_t *pixels, uint32_t height);
// Copies the window's picture to the window's own framebuffer.
void target_present(void);
// Saves the window's picture as a PNG file.
bool target_save(const char *path, gft_error *error);

#endif
