// Draws the 2D list over the window's picture, with one instance for each quad. It is blended in
// sRGB, as in the programs in which sprites and fonts are made.
#include "quads.h"

#include "../gpu/bindings.h"
#include "../gpu/deletion_queue.h"
#include "../gpu/materials.h"
#include "../gpu/programs.h"
#include "../gpu/stream.h"
#include "../gpu/target.h"

// As in content/shaders/flat.glsl.
enum { ATTRIBUTES = sizeof(gft_quad) / sizeof(gft_vec4), TINT = ATTRIBUTES - 1, VALUES };

typedef struct quad_pass {
    const gft_draw_list *list;
    bindings bound;
    GLuint quads, values;          // the buffers that hold the list's
    const renderer_target *target; // that is bound
    gft_blend blend;               // that is set
} quad_pass;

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

// A draw module of a game's own may give none.
static const gft_quad_effect *effect_of(const gft_draw_list *list, uint32_t index) {
    static const gft_quad_effect plain = {.is_shrunk = true};
    return list->effects ? &list->effects[index] : &plain;
}

// Adds to the features that the batch needs. False if its source has yet to arrive.
static bool bind_source(bindings *bound, const gft_draw_list *list, uint32_t index,
                        uint32_t *features) {
    const gft_quad_batch *batch = &list->batches[index];
    if (batch->source == GFT_QUAD_SOURCE_NONE) {
        return true;
    }
    const bool glyphs = batch->source == GFT_QUAD_SOURCE_GLYPHS,
               font = batch->source == GFT_QUAD_SOURCE_FONT;
    const texture_copy copy = glyphs ? (texture_copy){.name = find_page(list, batch->page)}
                                     : textures_find(batch->resource, font ? USE_FONT : USE_2D);
    bound->out_of_memory |= copy.out_of_memory;
    const bool shrunk = !batch->nearest && !glyphs && effect_of(list, index)->is_shrunk;
    *features |=
        FEATURE_TEXTURED | (copy.dynamic ? FEATURE_LIVE : 0u) | (shrunk ? FEATURE_SHRUNK : 0u);
    bind_sampled(bound, UNIT_BASE_COLOR, copy.name,
                 (sampling){GFT_WRAP_CLAMP, GFT_WRAP_CLAMP, .nearest = batch->nearest,
                            .unmipped = !shrunk, .bordered = font, .smooth = true});
    return copy.name != 0;
}

// Colours have been multiplied by their alphas. Only the normal mode changes the picture's alpha.
static void set_blend(quad_pass *pass, gft_blend blend) {
    if (blend == pass->blend) {
        return;
    }
    pass->blend = blend;
    glBlendEquation(blend == GFT_BLEND_SUBTRACT ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD);
    if (blend == GFT_BLEND_ADD || blend == GFT_BLEND_SUBTRACT) {
        glBlendFuncSeparate(GL_ONE, GL_ONE, GL_ZERO, GL_ONE);
    } else if (blend == GFT_BLEND_MULTIPLY) {
        glBlendFuncSeparate(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    } else if (blend == GFT_BLEND_SCREEN) {
        glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE);
    } else {
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }
}

// NULL if the shader does not work, or is not for sprites.
static const renderer_program *find_own_program(gft_shader shader, uint32_t features) {
    const renderer_program *program = programs_find(shader, features);
    if (!program || program->draws_quads) {
        return program;
    }
    bool *is_reported = gft_map_put(&renderer->unfit_shaders, gft_handle_key(shader));
    if (is_reported && !*is_reported) {
        *is_reported = true;
        gft_log_error("%s is a sprite's shader, but cannot draw one; have it include "
                      "\"shaders/sprite.glsl\" and define `paint`",
                      gft_resource->info(gft_handle_of(shader)).path);
    }
    return NULL;
}

static void point_attributes(const quad_pass *pass, uint32_t first) {
    glBindBuffer(GL_ARRAY_BUFFER, pass->quads);
    for (GLuint i = 0; i < ATTRIBUTES; i++) {
        glVertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, sizeof(gft_quad),
                              buffer_offset(first * sizeof(gft_quad) + i * sizeof(gft_vec4)));
    }
}

static void set_picture_size(const quad_pass *pass, const renderer_program *program) {
    glUniform4f(program->arguments, (float)pass->target->width, (float)pass->target->height, 0, 0);
}

static void draw_quads(const gft_quad_batch *batch) {
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)batch->count);
    renderer->counting.quads += batch->count;
    renderer->counting.quad_draws++;
}

static void draw_shaded(quad_pass *pass, const renderer_program *program, uint32_t index) {
    const gft_quad_effect *effect = effect_of(pass->list, index);
    const gft_material_data *material =
        gft_is_null(effect->material) ? NULL : gft_material_get(effect->material);
    if (materials_bind_parameters(&pass->bound, program,
                                  material ? material->parameter_list : NULL)) {
        set_picture_size(pass, program); // which that has reset, as it does all uniforms
        glBindBuffer(GL_ARRAY_BUFFER, pass->values);
        glVertexAttribPointer(VALUES, 4, GL_FLOAT, GL_FALSE, 0,
                              buffer_offset(effect->first_value * sizeof(gft_vec4)));
        glEnableVertexAttribArray(VALUES);
        draw_quads(&pass->list->batches[index]);
        glDisableVertexAttribArray(VALUES);
    }
}

static void draw_magenta(const gft_quad_batch *batch) {
    glDisableVertexAttribArray(TINT);
    glVertexAttrib4f(TINT, 1, 0, 1, 1);
    draw_quads(batch);
    glEnableVertexAttribArray(TINT);
}

static void draw_batch(quad_pass *pass, uint32_t index) {
    const gft_quad_batch *batch = &pass->list->batches[index];
    const gft_quad_effect *effect = effect_of(pass->list, index);
    const bool has_shader = !gft_is_null(effect->shader);
    uint32_t features = 0;
    if (!bind_source(&pass->bound, pass->list, index, &features) ||
        gft_resource->info(gft_handle_of(effect->shader)).state == GFT_RESOURCE_LOADING) {
        return;
    }
    const renderer_program *own = has_shader ? find_own_program(effect->shader, features) : NULL;
    const renderer_program *program =
        own ? own : programs_find(renderer->quad_shader, has_shader ? 0 : features);
    if (!program) {
        return;
    }
    if (bind_program(&pass->bound, program->name)) {
        set_picture_size(pass, program);
    }
    set_blend(pass, effect->blend);
    point_attributes(pass, batch->first);
    if (own) {
        draw_shaded(pass, own, index);
    } else if (has_shader) {
        draw_magenta(batch);
    } else {
        draw_quads(batch);
    }
}

static void draw_batches(quad_pass *pass, const renderer_target *target, uint32_t first,
                         uint32_t end) {
    pass->target = target;
    pass->bound.program = 0; // so that each is told the picture's size again
    for (uint32_t i = first; i < end; i++) {
        draw_batch(pass, i);
    }
    set_blend(pass, GFT_BLEND_NORMAL);
}

bool quads_draw(const gft_draw_list *list) {
    if (list->quad_count == 0) {
        return list->complete;
    }
    quad_pass pass = {.list = list,
                      .quads = stream_copy(list->quads, list->quad_count * sizeof(gft_quad))};
    if (list->value_count) {
        pass.values = stream_copy(list->values, list->value_count * sizeof(gft_vec4));
    }
    if (!pass.quads || (list->value_count && !pass.values) || !match_pages(list)) {
        return false;
    }
    if (!renderer->quad_vertex_array) {
        renderer->quad_shader = gft_shader_load("shaders/flat.glsl");
        glGenVertexArrays(1, &renderer->quad_vertex_array);
        bind_vertex_array(&pass.bound, renderer->quad_vertex_array);
        for (GLuint i = 0; i < ATTRIBUTES; i++) {
            glEnableVertexAttribArray(i);
            glVertexAttribDivisor(i, 1);
        }
        glVertexAttribDivisor(VALUES, 1);
    }
    bind_vertex_array(&pass.bound, renderer->quad_vertex_array);
    bind_faces(&pass.bound, false, true);
    target_bind(&renderer->target);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_BLEND);
    if (list->coarse_batches) {
        target_begin_coarse(list->coarse_size, list->coarse_place);
        draw_batches(&pass, &renderer->coarse_target, 0, list->coarse_batches);
        target_end_coarse(list->coarse_place);
    }
    draw_batches(&pass, &renderer->target, list->coarse_batches, list->batch_count);
    glDisable(GL_BLEND);
    glEnable(GL_FRAMEBUFFER_SRGB);
    return list->complete && !pass.bound.out_of_memory;
}

void quads_free(void) {
    for (uint32_t i = 0; i < renderer->glyph_pages.count; i++) {
        glDeleteTextures(1, &renderer->glyph_pages.items[i].texture);
    }
    gft_array_free(&renderer->glyph_pages);
    glDeleteVertexArrays(1, &renderer->quad_vertex_array);
    target_free(&renderer->coarse_target);
}
