// Image-based lighting: prefilters the sky's image into a cube map, with a level for each
// roughness.
#include "environment.h"

#include "../gpu/programs.h"

// As in content/shaders/frame.glsl: five levels of roughness, and one of diffuse irradiance.
enum { SIDE = 256, LEVELS = 6, FACES = 6, TEXEL_BYTES = 8 };

void environment_free(void) {
    glDeleteTextures(1, &renderer->environment.cube);
    renderer->environment = (renderer_environment){0};
}

uint64_t environment_bytes(void) {
    return renderer->environment.cube ? (uint64_t)SIDE * SIDE * FACES * TEXEL_BYTES * 4 / 3 : 0;
}

static GLuint make_cube(void) {
    GLuint cube;
    glGenTextures(1, &cube);
    bind_to_unit(UNIT_ENVIRONMENT, GL_TEXTURE_CUBE_MAP, cube);
    for (GLint i = 0; i < LEVELS * FACES; i++) {
        const GLint level = i / FACES;
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)(i % FACES), level, GL_RGBA16F,
                     SIDE >> level, SIDE >> level, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAX_LEVEL, LEVELS - 1);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return cube;
}

void environment_bind_image(bindings *bound, gft_image image) {
    bind_sampled(bound, UNIT_BASE_COLOR, textures_find(gft_handle_of(image), USE_COLOR).name,
                 (sampling){.wrap_v = GFT_WRAP_CLAMP, .smooth = true});
}

static void prefilter(GLuint cube, gft_image image, const renderer_program *program) {
    bindings bound = {0};
    bind_program(&bound, program->name);
    environment_bind_image(&bound, image);
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (GLint i = 0; i < LEVELS * FACES; i++) {
        const GLint level = i / FACES, face = i % FACES, side = SIDE >> level;
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                               GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face, cube, level);
        glViewport(0, 0, side, side);
        glUniform4f(program->arguments, (float)face, (float)level, (float)side, 0);
        draw_fullscreen_triangle(&bound);
    }
    glDeleteFramebuffers(1, &framebuffer);
}

bool environment_prepare(gft_image image) {
    renderer_environment *made = &renderer->environment;
    if (gft_is_null(image)) {
        if (made->cube) {
            environment_free();
        }
        return false;
    }
    if (gft_is_null(renderer->environment_shader)) {
        renderer->environment_shader = gft_shader_load("shaders/environment.glsl");
    }
    const texture_copy copy = textures_find(gft_handle_of(image), USE_COLOR);
    const renderer_program *program = programs_find(renderer->environment_shader, 0);
    if (!copy.name || !program ||
        gft_resource->info(gft_handle_of(image)).state == GFT_RESOURCE_LOADING) {
        return false;
    }
    const uint64_t source = gft_hash_add(gft_hash_add(gft_handle_key(image), copy.name),
                                         (uint64_t)program->version << 32 | copy.changes);
    if (!made->cube || made->source != source) {
        *made = (renderer_environment){made->cube ? made->cube : make_cube(), source};
        prefilter(made->cube, image, program);
    }
    return true;
}
