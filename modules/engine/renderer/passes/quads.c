// Draws the 2D list over the window's picture, with one instance for each quad. It is blended in
// sRGB, as in the programs in which sprites and fonts are made.
#include "quads.h"

#include "../gpu/bindings.h"
#include "../gpu/deletion_queue.h"
#include "../gpu/programs.h"
#include "../gpu/stream.h"
#include "../gpu/target.h"

// As in content/shaders/flat.glsl.
enum { ATTRIBUTES = sizeof(gft_quad) / sizeof(gft_vec4) };

// Makes the copies as many as the list's pages, and frees those that are of another kind.
static bool match_pages(const gft_draw_list *list) {
    for (uint32_t i = 0; i < renderer->glyph_pages.count; i++) {
        renderer_glyph_page *copy = &renderer->glyph_pages.items[i];
        if (i >= list->page_count || copy->is_color != list->pages[i].is_color) {
            deletion_queue_add(RENDERER_TEXTURE, &copy->texture);
        }
    }
    return gft_array_resize(&renderer->glyph_pages, list->page_count);
}

static GLuint find_page(const gft_draw_list *list, uint64_t index) {
    if (index >= renderer->glyph_pages.count) {
        return 0;
    }
    const gft_glyph_page *page = &list->pages[index];
    renderer_glyph_page *copy = &renderer->glyph_pages.items[index];
    const GLenum format = page->is_color ? GL_RGBA : GL_RED;
    if (!copy->texture) {
        *copy = (renderer_glyph_page){.is_color = page->is_color, .version = ~page->version};
        glGenTextures(1, &copy->texture);
        bind_to_unit(UNIT_UPLOADS, GL_TEXTURE_2D, copy->texture);
        glTexImage2D(GL_TEXTURE_2D, 0, page->is_color ? GL_RGBA8 : GL_R8, GFT_GLYPHS_SIDE,
                     GFT_GLYPHS_SIDE, 0, format, GL_UNSIGNED_BYTE, NULL);
        if (!page->is_color) {
            textures_swizzle_coverage();
        }
    }
    if (copy->version != page->version) {
        const GLuint rows = stream_copy(page->pixels, (size_t)page->rows * GFT_GLYPHS_SIDE *
                                                          (page->is_color ? 4 : 1));
        if (!rows) {
            return 0;
        }
        bind_to_unit(UNIT_UPLOADS, GL_TEXTURE_2D, copy->texture);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, rows);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, GFT_GLYPHS_SIDE, (GLsizei)page->rows, format,
                        GL_UNSIGNED_BYTE, NULL);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        copy->version = page->version;
    }
    return copy->texture;
}

// Whether any quad has more than one of the source's pixels in one of the picture's.
static bool has_shrunk_quad(const gft_draw_list *list, const gft_quad_batch *batch) {
    const float rounding = 1.0001f;
    for (uint32_t i = 0; i < batch->count; i++) {
        const gft_quad *quad = &list->quads[batch->first + i];
        if (quad->region.width * quad->region.width >
                rounding * gft_vec2_dot(quad->across, quad->across) ||
            quad->region.height * quad->region.height >
                rounding * gft_vec2_dot(quad->down, quad->down)) {
            return true;
        }
    }
    return false;
}

// Adds to the features that the batch needs. False if its source has yet to arrive.
static bool bind_source(bindings *bound, const gft_draw_list *list, const gft_quad_batch *batch,
                        uint32_t *features) {
    if (batch->source == GFT_QUAD_SOURCE_NONE) {
        return true;
    }
    const bool glyphs = batch->source == GFT_QUAD_SOURCE_GLYPHS,
               font = batch->source == GFT_QUAD_SOURCE_FONT;
    const texture_copy copy = glyphs ? (texture_copy){.name = find_page(list, batch->page)}
                                     : textures_find(batch->resource, font ? USE_FONT : USE_2D);
    bound->out_of_memory |= copy.out_of_memory;
    const bool shrunk = !batch->nearest && !glyphs && has_shrunk_quad(list, batch);
    *features |=
        FEATURE_TEXTURED | (copy.dynamic ? FEATURE_LIVE : 0u) | (shrunk ? FEATURE_SHRUNK : 0u);
    bind_sampled(bound, UNIT_BASE_COLOR, copy.name,
                 (sampling){GFT_WRAP_CLAMP, GFT_WRAP_CLAMP, .nearest = batch->nearest,
                            .unmipped = !shrunk, .bordered = font, .smooth = true});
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
    if (!quads || !match_pages(list)) {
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
    for (uint32_t i = 0; i < renderer->glyph_pages.count; i++) {
        glDeleteTextures(1, &renderer->glyph_pages.items[i].texture);
    }
    gft_array_free(&renderer->glyph_pages);
    glDeleteVertexArrays(1, &renderer->quad_vertex_array);
}
