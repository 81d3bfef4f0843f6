// The GPU's copies of models and images, and the samplers that read them.
#include "uploads.h"

#include "disposal.h"

enum { ANISOTROPY = 8, USUAL_BYTES = 8 << 20 };

// How many of the wanted pieces this frame still has room for. Its first always fits.
static uint64_t claim(uint64_t wanted, uint64_t piece_size) {
    const uint64_t usual = gft_host->options()->frames ? UINT64_MAX : USUAL_BYTES;
    const uint64_t budget = settings->upload_bytes ? settings->upload_bytes : usual;
    const uint64_t sent = renderer->bytes_sent;
    const uint64_t room = sent < budget ? (budget - sent) / piece_size : 0;
    const uint64_t granted = wanted < room ? wanted : room + (wanted && !room && !sent);
    renderer->bytes_sent += granted * piece_size;
    return granted;
}

static void describe_attribute(GLuint location, GLint count, GLenum type, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, count, type, type != GL_FLOAT, sizeof(gft_vertex),
                          buffer_offset(offset));
}

static GLuint make_buffer(GLenum target, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, NULL, GL_STATIC_DRAW);
    return buffer;
}

static renderer_mesh make_mesh(const gft_mesh *mesh) {
    const size_t vertex_bytes = mesh->vertex_count * sizeof(gft_vertex);
    renderer_mesh copy = {.index_count = mesh->index_count,
                          .mode = mesh->topology == GFT_TOPOLOGY_LINES    ? GL_LINES
                                  : mesh->topology == GFT_TOPOLOGY_POINTS ? GL_POINTS
                                                                          : GL_TRIANGLES,
                          .second_uvs = mesh->second_uvs ? vertex_bytes : 0};
    glGenVertexArrays(1, &copy.layout);
    glBindVertexArray(copy.layout);
    copy.vertices =
        make_buffer(GL_ARRAY_BUFFER,
                    vertex_bytes + (mesh->second_uvs ? mesh->vertex_count * sizeof(gft_vec2) : 0));
    copy.indices = make_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh->index_count * sizeof(uint32_t));
    describe_attribute(AT_POSITION, 3, GL_FLOAT, offsetof(gft_vertex, position));
    describe_attribute(AT_NORMAL, 3, GL_FLOAT, offsetof(gft_vertex, normal));
    describe_attribute(AT_UV, 2, GL_FLOAT, offsetof(gft_vertex, uv));
    describe_attribute(AT_COLOR, 4, GL_UNSIGNED_BYTE, offsetof(gft_vertex, color));
    return copy;
}

void uploads_bind_mesh(const renderer_mesh *mesh, const gft_texture *texture) {
    glBindVertexArray(mesh->layout);
    if (mesh->second_uvs) {
        glBindBuffer(GL_ARRAY_BUFFER, mesh->vertices);
        describe_attribute(AT_UV, 2, GL_FLOAT, offsetof(gft_vertex, uv));
    }
    if (mesh->second_uvs && texture->second_uvs) {
        glVertexAttribPointer(AT_UV, 2, GL_FLOAT, GL_FALSE, 0, buffer_offset(mesh->second_uvs));
    }
}

// True once it is all there.
static bool send_mesh(renderer_mesh_copy *copy, const gft_mesh *mesh) {
    const size_t count = mesh->vertex_count;
    const struct {
        const void *data;
        size_t size;
        GLuint buffer;
        size_t offset;
    } spans[] = {
        {mesh->vertices, count * sizeof(gft_vertex), copy->coming.vertices, 0},
        {mesh->second_uvs, mesh->second_uvs ? count * sizeof(gft_vec2) : 0, copy->coming.vertices,
         copy->coming.second_uvs},
        {mesh->indices, mesh->index_count * sizeof(uint32_t), copy->coming.indices, 0},
    };
    size_t start = 0;
    for (size_t i = 0; i < GFT_COUNT(spans) && copy->bytes_sent >= start;
         start += spans[i++].size) {
        const size_t done = copy->bytes_sent - start;
        const size_t size = done < spans[i].size ? claim(spans[i].size - done, 1) : 0;
        if (size) {
            glBindBuffer(GL_COPY_WRITE_BUFFER, spans[i].buffer);
            glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)(spans[i].offset + done),
                            (GLsizeiptr)size, (const uint8_t *)spans[i].data + done);
            copy->bytes_sent += size;
        }
    }
    return copy->bytes_sent == spans[0].size + spans[1].size + spans[2].size;
}

static void retire_mesh(renderer_mesh *mesh) {
    disposal_retire(RENDERER_LAYOUT, &mesh->layout);
    disposal_retire(RENDERER_BUFFER, &mesh->vertices);
    disposal_retire(RENDERER_BUFFER, &mesh->indices);
}

// The first `kept` meshes go on being shown.
static void outdate_model(renderer_model *model, uint32_t kept) {
    for (uint32_t i = 0; i < model->meshes.count; i++) {
        renderer_mesh_copy *copy = &model->meshes.items[i];
        retire_mesh(&copy->coming);
        copy->bytes_sent = 0;
        copy->current = false;
        if (i >= kept) {
            retire_mesh(&copy->shown);
        }
    }
}

const renderer_mesh *uploads_mesh(gft_model model, uint32_t mesh) {
    const revision now = revision_of(gft_handle_of(model));
    renderer_model *copies = gft_map_put(&renderer->models, gft_handle_key(now.resource));
    if (!copies) {
        return NULL;
    }
    const gft_model_data *data = gft_model_get(model);
    if (copies->version != now.version || copies->meshes.count != data->mesh_count) {
        outdate_model(copies, data->mesh_count);
        copies->resource = now.resource;
        copies->version = now.version;
        copies->meshes.allocator = renderer->models.allocator;
        if (!gft_array_resize(&copies->meshes, data->mesh_count)) {
            return NULL;
        }
    }
    renderer_mesh_copy *copy = &copies->meshes.items[mesh];
    if (!copy->current && !copy->coming.layout) {
        copy->coming = make_mesh(&data->meshes[mesh]);
    }
    if (!copy->current && send_mesh(copy, &data->meshes[mesh])) {
        retire_mesh(&copy->shown);
        *copy = (renderer_mesh_copy){.shown = copy->coming, .current = true};
    }
    return &copy->shown;
}

// An image that the GPU cannot take is shown as the placeholder.
static const gft_image_data *drawable_image(gft_image image, bool complain) {
    const gft_image_data *data = gft_image_get(image);
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    const bool fits = data->width <= (uint32_t)largest && data->height <= (uint32_t)largest;
    if (!fits && complain) {
        gft_log_error("%s is %ux%u, but this GPU takes at most %d pixels a side; scale it down",
                      gft_resource->info(gft_handle_of(image)).path, data->width, data->height,
                      largest);
    }
    return fits ? data : gft_image_get((gft_image){0});
}

static void send_rows(renderer_image *copy, const gft_image_data *data) {
    const GLenum format = data->radiance ? GL_RGB : GL_RGBA;
    const GLenum type = data->radiance ? GL_FLOAT : GL_UNSIGNED_BYTE;
    const uint8_t *bytes = data->radiance ? (const uint8_t *)data->radiance : data->pixels;
    const size_t row_size = data->width * (data->radiance ? 3 * sizeof(float) : 4);
    const uint32_t rows = (uint32_t)claim(data->height - copy->rows_sent, row_size);
    if (rows == 0) {
        return;
    }
    glBindTexture(GL_TEXTURE_2D, copy->coming);
    if (copy->rows_sent == 0) {
        glTexImage2D(GL_TEXTURE_2D, 0, data->radiance ? GL_RGBA16F : GL_SRGB8_ALPHA8,
                     (GLsizei)data->width, (GLsizei)data->height, 0, format, type, NULL);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)copy->rows_sent, (GLsizei)data->width,
                    (GLsizei)rows, format, type, bytes + copy->rows_sent * row_size);
    copy->rows_sent += rows;
    if (copy->rows_sent == data->height) {
        glGenerateMipmap(GL_TEXTURE_2D);
        disposal_retire(RENDERER_TEXTURE, &copy->shown);
        copy->shown = copy->coming;
        copy->coming = 0;
    }
}

const uint32_t *uploads_texture(gft_image image) {
    const revision now = revision_of(gft_handle_of(image));
    renderer_image *copy = gft_map_put(&renderer->images, gft_handle_key(now.resource));
    if (!copy) {
        return NULL;
    }
    if (!gft_same(now.resource, image)) {
        gft_image_get(image); // reports that it has been freed
    }
    const bool begins = copy->version != now.version || (!copy->shown && !copy->coming);
    if (begins) {
        disposal_retire(RENDERER_TEXTURE, &copy->coming);
        *copy = (renderer_image){
            .resource = now.resource, .version = now.version, .shown = copy->shown};
        glGenTextures(1, &copy->coming);
    }
    if (copy->coming) {
        send_rows(copy, drawable_image(image, begins));
    }
    return &copy->shown;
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

bool uploads_bind_sampler(GLuint unit, const gft_texture *texture) {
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

// A removal may move a later entry into the slot, so each slot is looked at until it can stay.
static void sweep(bool all) {
    for (uint32_t slot = 0; slot < renderer->models.capacity; slot++) {
        renderer_model *model = &renderer->models.items[slot];
        while (gft_map_used(&renderer->models, slot) && (all || is_gone(model->resource))) {
            outdate_model(model, 0);
            gft_array_free(&model->meshes);
            gft_map_remove(&renderer->models, renderer->models.keys[slot]);
        }
    }
    for (uint32_t slot = 0; slot < renderer->images.capacity; slot++) {
        renderer_image *image = &renderer->images.items[slot];
        while (gft_map_used(&renderer->images, slot) && (all || is_gone(image->resource))) {
            disposal_retire(RENDERER_TEXTURE, &image->shown);
            disposal_retire(RENDERER_TEXTURE, &image->coming);
            gft_map_remove(&renderer->images, renderer->images.keys[slot]);
        }
    }
}

void uploads_sweep(void) {
    renderer->bytes_sent = 0;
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
