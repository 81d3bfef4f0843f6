// A cache of GL's draw state, which skips redundant changes and counts the others.
#ifndef RENDERER_BINDINGS_H
#define RENDERER_BINDINGS_H

#include "textures.h"

// The state that is known to be set. All zero means unknown, so begin each pass with that.
typedef struct bindings {
    GLuint program, vertex_array;
    GLenum front, culling;
    GLuint textures[UNIT_UPLOADS], samplers[UNIT_UPLOADS];
    bool out_of_memory;
} bindings;

typedef struct sampling {
    gft_wrap wrap_u, wrap_v;
    bool nearest;  // when magnified
    bool unmipped; // only the full size is read
    bool bordered; // all beyond the edges is transparent
    bool smooth;   // mipmaps are blended whatever the quality
    bool raw;      // sRGB is not decoded
} sampling;

// Returns true if the program was not in use already.
bool bind_program(bindings *bound, GLuint program);
void bind_vertex_array(bindings *bound, GLuint vertex_array);
void bind_faces(bindings *bound, bool mirrored, bool double_sided);
void bind_sampled(bindings *bound, GLuint unit, GLuint texture, sampling how);
// Binds the mesh's vertex array, with the influences and offsets that it has.
void bind_mesh(bindings *bound, const renderer_mesh *mesh);
// False if the image has yet to arrive.
bool bind_texture(bindings *bound, GLuint unit, const gft_texture *texture, texture_use use);

// Draws one triangle that covers the viewport, with the program in use.
void draw_fullscreen_triangle(bindings *bound);
void bindings_free(void);

#endif
