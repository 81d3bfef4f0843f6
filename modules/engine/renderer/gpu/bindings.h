// Sets GL's state for a draw, leaving alone what is right already, and counts the changes.
#ifndef RENDERER_BINDINGS_H
#define RENDERER_BINDINGS_H

#include "textures.h"

// What is known to be set. All zero knows nothing, so begin each pass with that.
typedef struct bindings {
    GLuint program, layout;
    GLenum front, culling;
    GLuint textures[UNIT_UPLOADS], samplers[UNIT_UPLOADS];
    bool starved;
} bindings;

typedef struct sampling {
    gft_wrap wrap_u, wrap_v;
    bool nearest;  // when magnified
    bool unmipped; // only the full size is read
    bool bordered; // all beyond the edges is transparent
    bool smooth;   // mipmaps are blended whatever the quality
    bool raw;      // sRGB is not decoded
} sampling;

// True if it was not the one in use.
bool bind_program(bindings *bound, GLuint program);
void bind_layout(bindings *bound, GLuint layout);
void bind_faces(bindings *bound, bool mirrored, bool double_sided);
void bind_sampled(bindings *bound, GLuint unit, GLuint texture, sampling how);
// False if the image has yet to arrive.
bool bind_texture(bindings *bound, GLuint unit, const gft_texture *texture, texture_use use);

// One triangle that covers the viewport, with the program in use.
void draw_over_all(bindings *bound);
void bindings_free(void);

#endif
