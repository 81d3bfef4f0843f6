// A cache of GL's draw state, which skips redundant changes and counts the others.
#include "bindings.h"

enum { ANISOTROPY = 8 };

static bool change(GLuint *known, GLuint wanted) {
    const bool differs = *known != wanted;
    *known = wanted;
    renderer->counting.state_changes += differs;
    return differs;
}

bool bind_program(bindings *bound, GLuint program) {
    const bool differs = change(&bound->program, program);
    if (differs) {
        glUseProgram(program);
    }
    return differs;
}

void bind_vertex_array(bindings *bound, GLuint vertex_array) {
    if (change(&bound->vertex_array, vertex_array)) {
        glBindVertexArray(vertex_array);
    }
}

static void bind_texels(bindings *bound, GLuint unit, const renderer_texels *texels) {
    if (texels->texture && change(&bound->textures[unit], texels->texture)) {
        bind_to_unit(unit, GL_TEXTURE_BUFFER, texels->texture);
    }
}

void bind_mesh(bindings *bound, const renderer_mesh *mesh) {
    bind_vertex_array(bound, mesh->vertex_array);
    bind_texels(bound, UNIT_INFLUENCES, &mesh->influences);
    bind_texels(bound, UNIT_OFFSETS, &mesh->offsets);
}

void bind_faces(bindings *bound, bool mirrored, bool double_sided) {
    if (change(&bound->front, mirrored ? GL_CW : GL_CCW)) {
        glFrontFace(bound->front);
    }
    if (!change(&bound->culling, double_sided ? GL_FRONT_AND_BACK : GL_FRONT)) {
        return;
    }
    if (double_sided) {
        glDisable(GL_CULL_FACE);
    } else {
        glEnable(GL_CULL_FACE);
    }
}

static GLint wrap_mode(gft_wrap wrap, bool bordered) {
    return bordered                  ? GL_CLAMP_TO_BORDER
           : wrap == GFT_WRAP_CLAMP  ? GL_CLAMP_TO_EDGE
           : wrap == GFT_WRAP_MIRROR ? GL_MIRRORED_REPEAT
                                     : GL_REPEAT;
}

static GLuint make_sampler(sampling how, bool fine) {
    GLuint sampler;
    glGenSamplers(1, &sampler);
    const GLint near_filter = how.nearest ? GL_NEAREST : GL_LINEAR;
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap_mode(how.wrap_u, how.bordered));
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap_mode(how.wrap_v, how.bordered));
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, near_filter);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                        how.unmipped         ? near_filter
                        : fine || how.smooth ? GL_LINEAR_MIPMAP_LINEAR
                                             : GL_LINEAR_MIPMAP_NEAREST);
    // Without anisotropy a slanted surface blurs early, so the bias favours the sharper mipmap.
    glSamplerParameterf(sampler, GL_TEXTURE_LOD_BIAS, fine || how.smooth ? 0 : -0.5f);
    // Some drivers blend a magnified texture whenever anisotropy is on, and llvmpipe's is very
    // slow.
    if (fine && !how.nearest && !how.smooth && !how.unmipped && !renderer->software &&
        epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
        glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, ANISOTROPY);
    }
    if (how.raw && epoxy_has_gl_extension("GL_EXT_texture_sRGB_decode")) {
        glSamplerParameteri(sampler, GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
    }
    return sampler;
}

void bind_sampled(bindings *bound, GLuint unit, GLuint texture, sampling how) {
    const bool fine = fine_quality();
    const bool flags[] = {how.nearest, how.unmipped, how.smooth, how.raw, fine};
    uint64_t key = (uint64_t)wrap_mode(how.wrap_u, how.bordered) << 16 |
                   (uint64_t)wrap_mode(how.wrap_v, how.bordered);
    for (size_t i = 0; i < GFT_COUNT(flags); i++) {
        key = key << 1 | flags[i];
    }
    uint32_t *sampler = gft_map_put(&renderer->samplers, key);
    if (!sampler) {
        bound->out_of_memory = true;
        return;
    }
    *sampler = *sampler ? *sampler : make_sampler(how, fine);
    if (change(&bound->samplers[unit], *sampler)) {
        glBindSampler(unit, *sampler);
    }
    if (change(&bound->textures[unit], texture)) {
        bind_to_unit(unit, GL_TEXTURE_2D, texture);
    }
}

bool bind_texture(bindings *bound, GLuint unit, const gft_texture *texture, texture_use use) {
    const texture_copy copy = textures_find(gft_handle_of(texture->image), use);
    bound->out_of_memory |= copy.out_of_memory;
    if (copy.name) {
        bind_sampled(bound, unit, copy.name,
                     (sampling){.wrap_u = texture->wrap_u,
                                .wrap_v = texture->wrap_v,
                                .nearest = texture->nearest,
                                .raw = copy.dynamic && use == USE_DATA});
    }
    return copy.name != 0;
}

void draw_fullscreen_triangle(bindings *bound) {
    bind_faces(bound, false, true);
    bind_vertex_array(bound, renderer->empty_vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void bindings_free(void) {
    for (uint32_t slot = 0; slot < renderer->samplers.capacity; slot++) {
        if (gft_map_used(&renderer->samplers, slot)) {
            glDeleteSamplers(1, &renderer->samplers.items[slot]);
        }
    }
}
