// Keeps each instance's transform and colours on the GPU, and its bounds on the CPU. The workers
// write changed instances straight into the mapped buffer, and leave the others untouched.
#include "instances.h"

#include "../gpu/stream.h"

#include <graft/jobs.h>
#include <graft/platform.h>

enum { TEXELS = sizeof(instance) / sizeof(gft_vec4), MIN_CAPACITY = 256 };

typedef struct write_job {
    instance *mapped;
    uint32_t written[GFT_MAX_THREADS];
} write_job;

GFT_INLINE void write_rows(const gft_block *block, write_job *work) {
    const gft_drawable *drawables = gft_column(block, gft_drawable, 0);
    const gft_world_transform *places = gft_column(block, gft_world_transform, 1);
    const renderer_proxy *by_entity = renderer->proxies.by_entity.items;
    const renderer_template *templates = renderer->templates.list.items;
    const renderer_part *parts = renderer->templates.parts.items;
    const destination to = destination_of(work->mapped);
    const gft_entity *entities = block->entities;
    uint32_t written = 0;
    for (size_t row = 0, rows = block->count; row < rows; row++) {
        const renderer_proxy proxy = by_entity[entities[row].index];
        const renderer_part *part = &parts[templates[proxy.draw_template].first];
        const uint32_t count =
            templates[proxy.draw_template].posed ? 0 : templates[proxy.draw_template].count;
        for (uint32_t number = proxy.first; number < proxy.first + count; number++, part++) {
            const gft_affine *placement = &places[row].matrix;
            gft_affine joined;
            if (part->has_transform) {
                joined = gft_affine_mul(placement, &part->transform);
                placement = &joined;
            }
            write_instance(&to, number, part, placement, &drawables[row].tint);
        }
        written += count;
    }
    work->written[gft_jobs->worker()] += written;
}

static void write_block(const gft_block *block, void *context) {
    write_rows(block, context);
}

AVX2 static void write_block_avx2(const gft_block *block, void *context) {
    write_rows(block, context);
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
    if (capacity < count || capacity > 4 * (count + MIN_CAPACITY)) {
        const size_t wanted = count + count / 2 + MIN_CAPACITY;
        buffer_allocate(&copy->buffer, (wanted < limit ? wanted : limit) * sizeof(instance),
                        GL_DYNAMIC_DRAW);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, copy->buffer.name);
        copy->since = 0;
    }
    return true;
}

bool instances_update(const frustum_list *seen, const pose_address **poses) {
    renderer_instances *copy = &renderer->instances[renderer->frame % FRAMES_IN_FLIGHT];
    const size_t count = renderer->proxies.bounds.count;
    if (!make_room(copy, count)) {
        return false;
    }
    const gft_term terms[] = {GFT_TERM(READ, gft_drawable), GFT_TERM(READ, gft_world_transform),
                              GFT_TERM(CHANGED, gft_drawable),
                              GFT_TERM(CHANGED, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    const bool has_posed = renderer->proxies.posed > 0;
    if (count == 0 || (!has_posed && !gft_ecs->next(query, &(gft_block){.since = copy->since}))) {
        return true;
    }
    write_job work = {.mapped = buffer_map(&copy->buffer, 0, count * sizeof(instance))};
    if (!work.mapped) {
        copy->buffer.size = 0;
        return false;
    }
    const bool written = gft_ecs->parallel_each(
        query, copy->since, gft_platform->has_avx2() ? write_block_avx2 : write_block, &work);
    *poses = has_posed ? posed_write(work.mapped, seen) : NULL;
    buffer_unmap(&copy->buffer);
    copy->since = written ? gft_ecs->moment() : 0;
    for (uint32_t i = 0; i < gft_jobs->workers(); i++) {
        renderer->counting.updated += work.written[i];
        renderer->counting.uploaded_bytes += work.written[i] * sizeof(instance);
    }
    return written && (*poses || !has_posed);
}

void instances_free(void) {
    glDeleteTextures(1, &renderer->pose_texture);
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        glDeleteTextures(1, &renderer->instances[i].texture);
        glDeleteBuffers(1, &renderer->instances[i].buffer.name);
    }
}
