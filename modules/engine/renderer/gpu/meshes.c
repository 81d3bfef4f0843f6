// The GPU's copies of models: made at first use, and again when the resource changes.
#include "meshes.h"

#include "deletion_queue.h"
#include "stream.h"
#include "upload_budget.h"

// Those before the indices lie one after another in the vertex buffer.
enum {
    SPAN_VERTICES,
    SPAN_SECOND_UVS,
    SPAN_TANGENTS,
    SPAN_FIRST_INFLUENCES,
    SPAN_FIRST_OFFSETS,
    SPAN_INDICES,
    SPAN_INFLUENCES,
    SPAN_OFFSETS,
    SPANS
};
enum { TEXEL_BYTES = 8 }; // of GL_RG32UI

typedef struct span {
    const void *data;
    size_t size;
    size_t offset;
} span;

#define SPAN_OF(items, count) ((span){(items), (items) ? (size_t)(count) * sizeof *(items) : 0, 0})

static void find_spans(const gft_mesh *mesh, bool deformed, span *spans) {
    const gft_deformation still = {.vertices = mesh->vertices, .tangents = mesh->tangents};
    const gft_deformation *from = deformed ? mesh->deformation : &still;
    const size_t count = mesh->vertex_count;
    spans[SPAN_VERTICES] = SPAN_OF(from->vertices, count);
    spans[SPAN_SECOND_UVS] = SPAN_OF(mesh->second_uvs, count);
    spans[SPAN_TANGENTS] = SPAN_OF(from->tangents, count);
    spans[SPAN_FIRST_INFLUENCES] = SPAN_OF(from->first_influences, count + 1);
    spans[SPAN_FIRST_OFFSETS] = SPAN_OF(from->first_offsets, count + 1);
    spans[SPAN_INDICES] = SPAN_OF(mesh->indices, mesh->index_count);
    spans[SPAN_INFLUENCES] =
        SPAN_OF(from->influences, from->first_influences ? from->first_influences[count] : 0);
    spans[SPAN_OFFSETS] =
        SPAN_OF(from->offsets, from->first_offsets ? from->first_offsets[count] : 0);
    for (size_t i = 1; i < SPAN_INDICES; i++) {
        spans[i].offset = spans[i - 1].offset + spans[i - 1].size;
    }
}

// A vertex reads its own entry of `firsts` and the next one, which make its range of `items`.
static void allocate_ranges(renderer_texels *texels, GLuint location, span firsts, span items) {
    if (!items.size) {
        return;
    }
    glEnableVertexAttribArray(location);
    glVertexAttribIPointer(location, 2, GL_INT, sizeof(uint32_t), buffer_offset(firsts.offset));
    buffer_allocate(&texels->buffer, items.size, GL_STATIC_DRAW);
    glGenTextures(1, &texels->texture);
    bind_to_unit(UNIT_UPLOADS, GL_TEXTURE_BUFFER, texels->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, texels->buffer.name);
    glBindTexture(GL_TEXTURE_BUFFER, 0);
    glVertexAttribDivisor(ATTRIBUTE_POSE, 1);
}

static void describe_attribute(GLuint location, GLint count, GLsizei stride, size_t offset) {
    const bool bytes = location == ATTRIBUTE_COLOR;
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, count, bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, bytes, stride,
                          buffer_offset(offset));
}

// Gives the copy fresh storage for the mesh.
static void allocate_mesh(renderer_mesh *copy, const gft_mesh *mesh, const span *spans,
                          GLenum usage) {
    copy->index_count = mesh->index_count;
    copy->mode = mesh->topology == GFT_TOPOLOGY_LINES    ? GL_LINES
                 : mesh->topology == GFT_TOPOLOGY_POINTS ? GL_POINTS
                                                         : GL_TRIANGLES;
    copy->tangents = mesh->tangents != NULL;
    buffer_allocate(&copy->vertices,
                    spans[SPAN_FIRST_OFFSETS].offset + spans[SPAN_FIRST_OFFSETS].size, usage);
    buffer_allocate(&copy->indices, spans[SPAN_INDICES].size, usage);
    if (!copy->vertex_array) {
        glGenVertexArrays(1, &copy->vertex_array);
    }
    glBindVertexArray(copy->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, copy->vertices.name);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, copy->indices.name);
    const GLsizei stride = sizeof(gft_vertex);
    describe_attribute(ATTRIBUTE_POSITION, 3, stride, offsetof(gft_vertex, position));
    describe_attribute(ATTRIBUTE_NORMAL, 3, stride, offsetof(gft_vertex, normal));
    describe_attribute(ATTRIBUTE_UV, 2, stride, offsetof(gft_vertex, uv));
    describe_attribute(ATTRIBUTE_COLOR, 4, stride, offsetof(gft_vertex, color));
    describe_attribute(ATTRIBUTE_SECOND_UV, 2, mesh->second_uvs ? 0 : stride,
                       mesh->second_uvs ? spans[SPAN_SECOND_UVS].offset : offsetof(gft_vertex, uv));
    describe_attribute(ATTRIBUTE_TANGENT, 4, 0, mesh->tangents ? spans[SPAN_TANGENTS].offset : 0);
    glEnableVertexAttribArray(ATTRIBUTE_INSTANCE);
    glVertexAttribDivisor(ATTRIBUTE_INSTANCE, 1);
    allocate_ranges(&copy->influences, ATTRIBUTE_INFLUENCES, spans[SPAN_FIRST_INFLUENCES],
                    spans[SPAN_INFLUENCES]);
    allocate_ranges(&copy->offsets, ATTRIBUTE_OFFSETS, spans[SPAN_FIRST_OFFSETS],
                    spans[SPAN_OFFSETS]);
}

static bool send_part(const renderer_mesh *copy, const span *spans, size_t which, size_t done,
                      size_t size) {
    const renderer_buffer *buffer = which == SPAN_INDICES      ? &copy->indices
                                    : which == SPAN_INFLUENCES ? &copy->influences.buffer
                                    : which == SPAN_OFFSETS    ? &copy->offsets.buffer
                                                               : &copy->vertices;
    void *mapped = size ? buffer_map(buffer, spans[which].offset + done, size) : NULL;
    if (mapped) {
        memcpy(mapped, (const uint8_t *)spans[which].data + done, size);
        buffer_unmap(buffer);
        renderer->counting.uploaded_bytes += size;
    }
    return mapped || !size;
}

static void retire_texels(renderer_texels *texels) {
    deletion_queue_add(RENDERER_TEXTURE, &texels->texture);
    deletion_queue_add(RENDERER_BUFFER, &texels->buffer.name);
}

static void retire_mesh(renderer_mesh *mesh) {
    retire_texels(&mesh->influences);
    retire_texels(&mesh->offsets);
    deletion_queue_add(RENDERER_VERTEX_ARRAY, &mesh->vertex_array);
    deletion_queue_add(RENDERER_BUFFER, &mesh->vertices.name);
    deletion_queue_add(RENDERER_BUFFER, &mesh->indices.name);
    *mesh = (renderer_mesh){0};
}

// False if memory ran out.
static bool send_more(renderer_mesh_copy *copy, const gft_mesh *mesh, bool deformed) {
    span spans[SPANS];
    find_spans(mesh, deformed, spans);
    if (spans[SPAN_INFLUENCES].size / TEXEL_BYTES > renderer->max_texels ||
        spans[SPAN_OFFSETS].size / TEXEL_BYTES > renderer->max_texels) {
        return false;
    }
    if (!copy->pending.vertex_array) {
        allocate_mesh(&copy->pending, mesh, spans, GL_STATIC_DRAW);
    }
    size_t start = 0;
    for (size_t i = 0; i < SPANS; start += spans[i++].size) {
        const size_t done = copy->bytes_sent - start;
        const size_t size = done < spans[i].size ? upload_budget_claim(spans[i].size - done, 1) : 0;
        if (!send_part(&copy->pending, spans, i, done, size)) {
            return false;
        }
        copy->bytes_sent += size;
        if (done + size < spans[i].size) {
            return true;
        }
    }
    retire_mesh(&copy->shown);
    *copy = (renderer_mesh_copy){.shown = copy->pending, .current = true, .grown = mesh->bounds};
    return true;
}

// Marks every mesh for uploading again. The first `kept` are still drawn meanwhile.
static void outdate_model(renderer_model *model, uint32_t kept) {
    for (uint32_t i = 0; i < model->meshes.count; i++) {
        renderer_mesh_copy *copy = &model->meshes.items[i];
        retire_mesh(&copy->pending);
        copy->bytes_sent = 0;
        copy->current = false;
        if (i >= kept) {
            retire_mesh(&copy->shown);
        }
    }
}

static uint32_t slot_of(uint32_t mesh, bool deformed) {
    return 2 * mesh + deformed;
}

static renderer_mesh_copy *find_copy(gft_model model, uint32_t slot) {
    const renderer_revision now = revision_of(gft_handle_of(model));
    renderer_model *copies = gft_map_put(&renderer->models, gft_handle_key(now.resource));
    if (copies && (copies->version != now.version || slot >= copies->meshes.count)) {
        const uint32_t count = slot_of(gft_model_get(model)->mesh_count, false);
        outdate_model(copies, count);
        copies->resource = now.resource;
        copies->version = now.version;
        copies->meshes.allocator = renderer->heap;
        if (!gft_array_resize(&copies->meshes, count)) {
            return NULL;
        }
    }
    return copies && slot < copies->meshes.count ? &copies->meshes.items[slot] : NULL;
}

const renderer_mesh *meshes_find(gft_model model, uint32_t mesh, bool deformed, bool *rebound) {
    renderer_mesh_copy *copy = find_copy(model, slot_of(mesh, deformed));
    *rebound = copy && !copy->current;
    if (!copy ||
        (!copy->current && !send_more(copy, &gft_model_get(model)->meshes[mesh], deformed))) {
        return NULL;
    }
    return &copy->shown;
}

gft_box meshes_bounds(gft_model model, uint32_t index, const gft_mesh *mesh) {
    const renderer_model *copies = gft_map_get(&renderer->models, gft_handle_key(model));
    const uint32_t slot = slot_of(index, false);
    const bool known = copies && copies->version == revision_of(gft_handle_of(model)).version &&
                       slot < copies->meshes.count && copies->meshes.items[slot].current;
    return known ? copies->meshes.items[slot].grown : mesh->bounds;
}

static bool contains(gft_box outer, gft_box inner) {
    return inner.min.x >= outer.min.x && inner.min.y >= outer.min.y && inner.min.z >= outer.min.z &&
           inner.max.x <= outer.max.x && inner.max.y <= outer.max.y && inner.max.z <= outer.max.z;
}

bool meshes_update(gft_model model, uint32_t index, const gft_mesh *mesh, gft_error *error) {
    gft_box bounds = {0};
    if (!gft_mesh_update_check(model, index, mesh, &bounds, error)) {
        return false;
    }
    const gft_box held = meshes_bounds(model, index, &gft_model_get(model)->meshes[index]);
    renderer_mesh_copy *copy = find_copy(model, slot_of(index, false));
    if (!copy) {
        return gft_fail(error, "out of memory");
    }
    retire_mesh(&copy->pending);
    *copy = (renderer_mesh_copy){.shown = copy->shown, .current = true, .grown = held};
    // New bounds make every instance be rewritten, so they get a margin.
    if (!contains(held, bounds)) {
        const gft_box both = gft_box_union(held, bounds);
        const float spare = gft_vec3_length(gft_box_size(both)) / 4;
        const gft_vec3 margin = {spare, spare, spare};
        copy->grown = (gft_box){gft_vec3_sub(both.min, margin), gft_vec3_add(both.max, margin)};
        renderer->templates.outdated = true;
    }
    span spans[SPANS];
    find_spans(mesh, false, spans);
    allocate_mesh(&copy->shown, mesh, spans, GL_STREAM_DRAW);
    for (size_t i = 0; i < SPANS; i++) {
        if (!send_part(&copy->shown, spans, i, 0, spans[i].size)) {
            copy->shown.index_count = 0;
            return gft_fail(error, "the GPU has no room for a mesh of %u vertices",
                            mesh->vertex_count);
        }
    }
    return true;
}

static uint64_t bytes_of(const renderer_mesh *mesh) {
    return mesh->vertices.size + mesh->indices.size + mesh->influences.buffer.size +
           mesh->offsets.buffer.size;
}

gft_gpu_copy meshes_describe(const renderer_model *model) {
    gft_gpu_copy described = {.state = GFT_GPU_RESIDENT, .bytes = 0};
    for (uint32_t i = 0; i < model->meshes.count; i++) {
        const renderer_mesh_copy *copy = &model->meshes.items[i];
        described.state = copy->pending.vertex_array ? GFT_GPU_UPLOADING : described.state;
        described.bytes += bytes_of(&copy->shown) + bytes_of(&copy->pending);
    }
    return described;
}

// A removal may move a later entry into the slot, so the slot is checked again.
void meshes_evict(bool all) {
    for (uint32_t slot = 0; slot < renderer->models.capacity; slot++) {
        renderer_model *model = &renderer->models.items[slot];
        while (gft_map_used(&renderer->models, slot) && (all || is_gone(model->resource))) {
            outdate_model(model, 0);
            gft_array_free(&model->meshes);
            gft_map_remove(&renderer->models, renderer->models.keys[slot]);
        }
    }
}
