// Draws the 2D list over the window's picture, with one instance for each quad. It is blended in
// sRGB, as in the programs in which sprites and fonts are made.
#include "quads.h"

#include "../gpu/bindings.h"
#include "../gpu/programs.h"
#include "../gpu/stream.h"
#include "../gpu/target.h"

// As in content/shaders/flat.glsl.
enum { ATTRIBUTES = sizeof(gft_quad) / sizeof(gft_vec4) };

static GLuint find_glyphs(const gft_draw_list *list) {
    const bool is_new = !renderer->glyph_texture;
    if (is_new) {
        glGenTextures(1, &renderer->glyph_texture);
        bind_to_unit(UNIT_UPLOADS, GL_TEXTURE_2D, renderer->glyph_texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, GFT_GLYPHS_SIDE, GFT_GLYPHS_SIDE, 0, GL_RED,
                     GL_UNSIGNED_BYTE, NULL);
        textures_swizzle_coverage();
    }
    if (is_new || renderer->glyph_version != list->glyph_version) {
        const GLuint rows = stream_copy(list->glyphs, (size_t)list->glyph_rows * GFT_GLYPHS_SIDE);
        if (!rows) {
            return 0;
        }
        bind_to_unit(UNIT_UPLOADS, GL_TEXTURE_2D, renderer->glyph_texture);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, rows);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, GFT_GLYPHS_SIDE, (GLsizei)list->glyph_rows, GL_RED,
                        GL_UNSIGNED_BYTE, NULL);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        renderer->glyph_version = list->glyph_version;
    }
    return renderer->glyph_texture;
}

// Adds to the features that the batch needs. False if its source has yet to arrive.
static bool bind_source(bindings *bound, const gft_draw_list *list, const gft_quad_batch *batch,
                        uint32_t *features) {
    if (batch->source == GFT_QUAD_SOURCE_NONE) {
        return true;
    }
    const bool glyphs = batch->source == GFT_QUAD_SOURCE_GLYPHS,
               font = batch->source == GFT_QUAD_SOURCE_FONT;
    const texture_copy copy = glyphs ? (texture_copy){.name = find_glyphs(list)}
                                     : textures_find(batch->resource, font ? USE_FONT : USE_2D);
    bound->out_of_memory |= copy.out_of_memory;
    *features |= FEATURE_TEXTURED | (copy.dynamic ? FEATURE_LIVE : 0u);
    bind_sampled(bound, UNIT_BASE_COLOR, copy.name,
                 (sampling){GFT_WRAP_CLAMP, GFT_WRAP_CLAMP, .nearest = batch->nearest,
                            .unmipped = batch->nearest || glyphs, .bordered = font,
                            .smooth = true});
    return copy.name != 0;
}

static void draw_batch(bindings *bound, const gft_draw_list *list, const gft_quad_batch *batch,
                       GLuint quads) {
    uint32_t features = 0;
    const renderer_program *program = bind_source(bound, list, batch, &features)
                                          ? programs_find(renderer->quad_shader, features)
                                          : NULL;
    if (!program) {
        return;
    }
    if (bind_program(bound, program->name)) {
        glUniform4f(program->arguments, (float)renderer->target.width,
                    (float)renderer->target.height, 0, 0);
    }
    glBindBuffer(GL_ARRAY_BUFFER, quads);
    for (GLuint i = 0; i < ATTRIBUTES; i++) {
        glVertexAttribPointer(
            i, 4, GL_FLOAT, GL_FALSE, sizeof(gft_quad),
            buffer_offset(batch->first * sizeof(gft_quad) + i * sizeof(gft_vec4)));
    }
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)batch->count);
    renderer->counting.quads += batch->count;
    renderer->counting.quad_draws++;
}

bool quads_draw(const gft_draw_list *list) {
    if (list->quad_count == 0) {
        return list->complete;
    }
    const GLuint quads = stream_copy(list->quads, list->quad_count * sizeof(gft_quad));
    if (!quads) {
        return false;
    }
    bindings bound = {0};
    if (!renderer->quad_vertex_array) {
        renderer->quad_shader = gft_shader_load("shaders/flat.glsl");
        glGenVertexArrays(1, &renderer->quad_vertex_array);
        bind_vertex_array(&bound, renderer->quad_vertex_array);
        for (GLuint i = 0; i < ATTRIBUTES; i++) {
            glEnableVertexAttribArray(i);
            glVertexAttribDivisor(i, 1);
        }
    }
    bind_vertex_array(&bound, renderer->quad_vertex_array);
    bind_faces(&bound, false, true);
    target_bind(&renderer->target);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_BLEND);
    for (uint32_t i = 0; i < list->batch_count; i++) {
        draw_batch(&bound, list, &list->batches[i], quads);
    }
    glDisable(GL_BLEND);
    glEnable(GL_FRAMEBUFFER_SRGB);
    return list->complete && !bound.out_of_memory;
}

void quads_free(void) {
    glDeleteTextures(1, &renderer->glyph_texture);
    glDeleteVertexArrays(1, &renderer->quad_vertex_array);
}
