// The renderer's statistics: the last frame's work, and GPU memory.
#include "counts.h"

#include "gpu/deletion_queue.h"
#include "gpu/meshes.h"
#include "gpu/programs.h"
#include "gpu/target.h"
#include "gpu/textures.h"
#include "passes/environment.h"

#include <graft/draw_list.h>

static uint64_t bytes_of_resources(void) {
    uint64_t bytes = 0;
    for (uint32_t slot = 0; slot < renderer->models.capacity; slot++) {
        if (gft_map_used(&renderer->models, slot)) {
            bytes += meshes_describe(&renderer->models.items[slot]).bytes;
        }
    }
    for (uint32_t slot = 0; slot < renderer->images.capacity; slot++) {
        bytes += gft_map_used(&renderer->images, slot) ? renderer->images.items[slot].bytes : 0;
    }
    return bytes;
}

static uint64_t bytes_of_pictures(void) {
    const renderer_shadow_map *map = &renderer->shadow_map;
    uint64_t bytes = target_bytes(&renderer->target) + target_bytes(&renderer->coarse_target) +
                     environment_bytes() +
                     sizeof(float) * (uint64_t)map->size * (uint64_t)(map->size * map->layers);
    for (uint32_t i = 0; i < renderer->glyph_pages.count; i++) {
        const renderer_glyph_page *page = &renderer->glyph_pages.items[i];
        bytes += page->texture
                     ? (uint64_t)GFT_GLYPHS_SIDE * GFT_GLYPHS_SIDE * (page->is_color ? 4 : 1)
                     : 0;
    }
    for (uint32_t slot = 0; slot < renderer->image_targets.capacity; slot++) {
        if (gft_map_used(&renderer->image_targets, slot)) {
            bytes += target_bytes(&renderer->image_targets.items[slot]);
        }
    }
    return bytes;
}

static uint64_t bytes_of_buffers(void) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        bytes += renderer->instances[i].buffer.size;
        for (uint32_t j = 0; j < renderer->streams[i].buffers.count; j++) {
            bytes += renderer->streams[i].buffers.items[j].size;
        }
    }
    return bytes;
}

gft_render_counts counts_read(void) {
    gft_render_counts counts = renderer->counted;
    counts.gpu_bytes = bytes_of_resources() + bytes_of_pictures() + bytes_of_buffers();
    counts.models = renderer->models.count;
    counts.images = renderer->images.count;
    counts.programs = renderer->programs.count;
    counts.retired = deletion_queue_count();
    return counts;
}

gft_gpu_copy counts_describe(gft_handle resource) {
    const renderer_model *model = gft_map_get(&renderer->models, gft_handle_key(resource));
    const gft_gpu_copy copy = model ? meshes_describe(model) : textures_describe(resource);
    return copy.state == GFT_GPU_ABSENT ? programs_describe(resource) : copy;
}
