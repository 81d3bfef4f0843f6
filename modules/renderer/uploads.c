// The GPU's copies of models and images, and the samplers that read them.
#include "uploads.h"

enum { ANISOTROPY = 8 };

static void describe_attribute(GLuint location, GLint count, GLenum type, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, count, type, type != GL_FLOAT, sizeof(gft_vertex),
                          buffer_offset(offset));
}

static GLuint upload_buffer(GLenum target, const void *data, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

static renderer_mesh upload_mesh(const gft_mesh *mesh) {
    renderer_mesh copy = {.index_count = mesh->index_count};
    glGenVertexArrays(1, &copy.layout);
    glBindVertexArray(copy.layout);
    copy.vertices =
        upload_buffer(GL_ARRAY_BUFFER, mesh->vertices, mesh->vertex_count * sizeof(gft_vertex));
    copy.indices =
        upload_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices, mesh->index_count * sizeof(uint32_t));
    describe_attribute(AT_POSITION, 3, GL_FLOAT, offsetof(gft_vertex, position));
    describe_attribute(AT_NORMAL, 3, GL_FLOAT, offsetof(gft_vertex, normal));
    describe_attribute(AT_UV, 2, GL_FLOAT, offsetof(gft_vertex, uv));
    describe_attribute(AT_COLOR, 4, GL_UNSIGNED_BYTE, offsetof(gft_vertex, color));
    return copy;
}

static void free_model(renderer_model *model) {
    for (uint32_t i = 0; i < model->meshes.count; i++) {
        const renderer_mesh *mesh = &model->meshes.items[i];
        glDeleteVertexArrays(1, &mesh->layout);
        glDeleteBuffers(1, &mesh->vertices);
        glDeleteBuffers(1, &mesh->indices);
    }
    gft_array_free(&model->meshes);
}

const renderer_mesh *uploads_mesh(gft_model model, uint32_t mesh) {
    const revision now = revision_of(gft_handle_of(model));
    renderer_model *copy = gft_map_put(&renderer->models, gft_handle_key(now.resource));
    if (!copy) {
        return NULL;
    }
    const gft_model_data *data = gft_model_get(model);
    if (copy->version != now.version || copy->meshes.count != data->mesh_count) {
        free_model(copy);
        *copy =
            (renderer_model){now.resource, now.version, {.allocator = renderer->models.allocator}};
        if (!gft_array_resize(&copy->meshes, data->mesh_count)) {
            return NULL;
        }
    }
    renderer_mesh *uploaded = &copy->meshes.items[mesh];
    if (!uploaded->layout) {
        *uploaded = upload_mesh(&data->meshes[mesh]);
    }
    return uploaded;
}

// Into the bound texture.
static void upload_image(gft_image image) {
    const gft_image_data *data = gft_image_get(image);
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (data->width > (uint32_t)largest || data->height > (uint32_t)largest) {
        gft_log_error("%s is %ux%u, but this GPU takes at most %d pixels a side; scale it down",
                      gft_resource->info(gft_handle_of(image)).path, data->width, data->height,
                      largest);
        data = gft_image_get((gft_image){0});
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, (GLsizei)data->width, (GLsizei)data->height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, data->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static GLint wrap_mode(gft_wrap wrap) {
    return wrap == GFT_WRAP_CLAMP    ? GL_CLAMP_TO_EDGE
           : wrap == GFT_WRAP_MIRROR ? GL_MIRRORED_REPEAT
                                     : GL_REPEAT;
}

static GLuint make_sampler(const gft_texture *texture, bool fine) {
    GLuint sampler;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap_mode(texture->wrap_u));
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap_mode(texture->wrap_v));
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, texture->nearest ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                        fine ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
    // Without anisotropy a slanted surface blurs early, so it leans to the sharper mipmap.
    glSamplerParameterf(sampler, GL_TEXTURE_LOD_BIAS, fine ? 0 : -0.5f);
    // Some drivers blend a magnified texture whenever anisotropy is on.
    if (fine && !texture->nearest && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
        glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, ANISOTROPY);
    }
    return sampler;
}

static bool bind_sampler(GLuint unit, const gft_texture *texture) {
    const bool fine = fine_quality();
    const uint64_t key = (uint64_t)wrap_mode(texture->wrap_u) << 32 |
                         (uint64_t)wrap_mode(texture->wrap_v) << 2 |
                         (uint64_t)texture->nearest << 1 | (uint64_t)fine;
    uint32_t *sampler = gft_map_put(&renderer->samplers, key);
    if (!sampler) {
        return false;
    }
    if (!*sampler) {
        *sampler = make_sampler(texture, fine);
    }
    glBindSampler(unit, *sampler);
    return true;
}

bool uploads_bind_texture(GLuint unit, gft_image image, const gft_texture *texture) {
    const revision now = revision_of(gft_handle_of(image));
    renderer_image *copy = gft_map_put(&renderer->images, gft_handle_key(now.resource));
    if (!copy) {
        return false;
    }
    const bool current = copy->texture && copy->version == now.version;
    if (!current) {
        glDeleteTextures(1, &copy->texture);
        *copy = (renderer_image){now.resource, now.version, 0};
        glGenTextures(1, &copy->texture);
    }
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, copy->texture);
    if (!current) {
        upload_image(image);
    }
    return bind_sampler(unit, texture);
}

// A removal may move a later entry into the slot, so each slot is looked at until it can stay.
static void sweep(bool all) {
    for (uint32_t slot = 0; slot < renderer->models.capacity; slot++) {
        renderer_model *model = &renderer->models.items[slot];
        while (gft_map_used(&renderer->models, slot) && (all || is_gone(model->resource))) {
            free_model(model);
            gft_map_remove(&renderer->models, renderer->models.keys[slot]);
        }
    }
    for (uint32_t slot = 0; slot < renderer->images.capacity; slot++) {
        const renderer_image *image = &renderer->images.items[slot];
        while (gft_map_used(&renderer->images, slot) && (all || is_gone(image->resource))) {
            glDeleteTextures(1, &image->texture);
            gft_map_remove(&renderer->images, renderer->images.keys[slot]);
        }
    }
}

void uploads_sweep(void) {
    sweep(false);
}

void uploads_free(void) {
    sweep(true);
    for (uint32_t slot = 0; slot < renderer->samplers.capacity; slot++) {
        if (gft_map_used(&renderer->samplers, slot)) {
            glDeleteSamplers(1, &renderer->samplers.items[slot]);
        }
    }
}
