// Every instance's placement and colours, kept on the GPU, and its bounds, kept here. The workers
// write what has changed straight into the mapped buffer; what stands still is never touched.
#include "instances.h"

#include "../gpu/stream.h"

#include <graft/jobs.h>

// Five texels, as content/shaders/surface.glsl reads them.
typedef struct instance {
    gft_affine placement;
    gft_color color;
    gft_vec3 emissive;
    float finish;
} instance;

enum { TEXELS = sizeof(instance) / sizeof(gft_vec4), LEAST_CAPACITY = 256 };

typedef struct writing {
    instance *mapped;
    uint32_t written[GFT_MAX_THREADS];
} writing;

static void place_bounds(renderer_bounds *out, const gft_affine *m, const renderer_piece *piece) {
    float center[3], half[3];
    for (int i = 0; i < 3; i++) {
        const gft_vec4 r = m->rows[i];
        center[i] = r.x * piece->center.x + r.y * piece->center.y + r.z * piece->center.z + r.w;
        half[i] = gft_abs(r.x) * piece->half_size.x + gft_abs(r.y) * piece->half_size.y +
                  gft_abs(r.z) * piece->half_size.z;
    }
    // This is 0, or NaN if anything is infinite.
    const float spoilt = (center[0] + center[1] + center[2] + half[0] + half[1] + half[2]) * 0;
    out->center = (gft_vec3){center[0] + spoilt, center[1], center[2]};
    out->half_size = (gft_vec3){half[0], half[1], half[2]};
    out->determinant = gft_affine_determinant(m);
}

static void write_block(const gft_block *block, void *context) {
    writing *work = context;
    const gft_drawable *drawables = gft_column(block, gft_drawable, 0);
    const gft_world_transform *places = gft_column(block, gft_world_transform, 1);
    const renderer_member *members = renderer->roster.members.items;
    const renderer_look *looks = renderer->looks.list.items;
    const renderer_piece *pieces = renderer->looks.pieces.items;
    renderer_bounds *bounds = renderer->roster.bounds.items;
    uint32_t written = 0;
    for (uint32_t row = 0; row < block->count; row++) {
        const renderer_member member = members[block->entities[row].index];
        const uint32_t first = looks[member.look].first, count = looks[member.look].count;
        const gft_color tint = drawables[row].tint;
        for (uint32_t i = 0; i < count; i++) {
            const renderer_piece *piece = &pieces[first + i];
            const gft_affine *placement = &places[row].matrix;
            gft_affine joined;
            if (piece->placed) {
                joined = gft_affine_mul(placement, &piece->transform);
                placement = &joined;
            }
            instance *out = &work->mapped[member.first + i];
            out->placement = *placement;
            out->color = gft_color_mul(piece->color, tint);
            out->emissive = gft_vec3_mul(piece->emissive, (gft_vec3){tint.r, tint.g, tint.b});
            out->finish = piece->finish;
            place_bounds(&bounds[member.first + i], placement, piece);
        }
        written += count;
    }
    work->written[gft_jobs->worker()] += written;
}

static bool make_room(renderer_instances *copy, size_t count) {
    const size_t limit = renderer->max_texels / TEXELS;
    if (count > limit) {
        return false;
    }
    if (!copy->texture) {
        glGenTextures(1, &copy->texture);
    }
    bind_to_unit(UNIT_INSTANCES, GL_TEXTURE_BUFFER, copy->texture);
    const size_t capacity = copy->buffer.size / sizeof(instance);
    if (capacity < count || capacity > 4 * (count + LEAST_CAPACITY)) {
        const size_t wanted = count + count / 2 + LEAST_CAPACITY;
        buffer_allocate(&copy->buffer, (wanted < limit ? wanted : limit) * sizeof(instance),
                        GL_DYNAMIC_DRAW);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, copy->buffer.name);
        copy->since = 0;
    }
    return true;
}

bool instances_update(void) {
    renderer_instances *copy = &renderer->instances[renderer->frame % FRAMES_IN_FLIGHT];
    const size_t count = renderer->roster.bounds.count;
    if (!make_room(copy, count)) {
        return false;
    }
    const gft_term terms[] = {GFT_TERM(READ, gft_drawable), GFT_TERM(READ, gft_world_transform),
                              GFT_TERM(CHANGED, gft_drawable),
                              GFT_TERM(CHANGED, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    if (count == 0 || !gft_ecs->next(query, &(gft_block){.since = copy->since})) {
        return true;
    }
    writing work = {.mapped = buffer_map(&copy->buffer, 0, count * sizeof(instance))};
    if (!work.mapped) {
        copy->buffer.size = 0;
        return false;
    }
    const bool written = gft_ecs->parallel_each(query, copy->since, write_block, &work);
    buffer_unmap();
    copy->since = written ? gft_ecs->checkpoint() : 0;
    for (uint32_t i = 0; i < gft_jobs->workers(); i++) {
        renderer->counting.updated += work.written[i];
        renderer->counting.uploaded_bytes += work.written[i] * sizeof(instance);
    }
    return written;
}

void instances_free(void) {
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        glDeleteTextures(1, &renderer->instances[i].texture);
        glDeleteBuffers(1, &renderer->instances[i].buffer.name);
    }
}
