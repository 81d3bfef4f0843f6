// The GPU's copies of images and fonts: made at first use, and again when the resource changes.
#include "textures.h"

#include "deletion_queue.h"
#include "stream.h"
#include "upload_budget.h"

#include <graft/font.h>

// An image or a font's atlas, with the formats that GL needs to upload it.
typedef struct texels {
    uint32_t width, height;
    const uint8_t *bytes;
    size_t size; // of one texel
    GLint stored;
    GLenum format, type;
    bool premultiply;
} texels;

static uint64_t key_of(gft_handle resource, texture_use use) {
    return gft_hash_add(gft_handle_key(resource), use);
}

static texels texels_of_image(const gft_image_data *image, texture_use use) {
    if (image->radiance && use == USE_COLOR) {
        return (texels){image->width,      image->height, (const uint8_t *)image->radiance,
                        3 * sizeof(float), GL_RGBA16F,    GL_RGB,
                        GL_FLOAT,          false};
    }
    const GLint stored = use == USE_COLOR || use == USE_DYNAMIC ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    return (texels){image->width, image->height, image->pixels,    4,
                    stored,       GL_RGBA,       GL_UNSIGNED_BYTE, use == USE_2D && !image->opaque};
}

// What the GPU cannot take is shown as the placeholder.
static texels find_texels(gft_handle resource, texture_use use, bool log_error) {
    texels found;
    if (use == USE_FONT) {
        const gft_font_data *font = gft_font_get(gft_handle_as(gft_font, resource));
        found = (texels){font->atlas_width,
                         font->atlas_height,
                         font->atlas,
                         1,
                         GL_R8,
                         GL_RED,
                         GL_UNSIGNED_BYTE,
                         false};
    } else {
        found = texels_of_image(gft_image_get(gft_handle_as(gft_image, resource)), use);
    }
    if (found.width <= renderer->max_side && found.height <= renderer->max_side) {
        return found;
    }
    if (log_error) {
        gft_log_error("%s is %ux%u, but this GPU takes at most %u pixels a side; scale it down",
                      gft_resource->info(resource).path, found.width, found.height,
                      renderer->max_side);
    }
    return texels_of_image(gft_image_get((gft_image){0}), use);
}

static void convert(uint8_t *to, const texels *from, size_t size) {
    if (from->type == GL_FLOAT) { // half floats would turn a bright sun into infinity
        for (size_t i = 0; i < size / sizeof(float); i++) {
            float light;
            memcpy(&light, from->bytes + i * sizeof light, sizeof light);
            light = gft_clamp(light, 0, 60000);
            memcpy(to + i * sizeof light, &light, sizeof light);
        }
    } else if (from->premultiply) {
        for (size_t i = 0; i < size; i++) {
            const uint32_t alpha = i % 4 == 3 ? UINT8_MAX : from->bytes[i | 3];
            to[i] = (uint8_t)((from->bytes[i] * alpha + UINT8_MAX / 2) / UINT8_MAX);
        }
    } else {
        memcpy(to, from->bytes, size);
    }
}

// Uploads into the texture that is bound to UNIT_UPLOADS.
static bool send_patch(const texels *patch, uint32_t x, uint32_t y) {
    const size_t size = (size_t)patch->width * patch->height * patch->size;
    uint8_t *mapped = stream_open(size);
    if (!mapped) {
        return false;
    }
    convert(mapped, patch, size);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, stream_close());
    glTexSubImage2D(GL_TEXTURE_2D, 0, (GLint)x, (GLint)y, (GLsizei)patch->width,
                    (GLsizei)patch->height, patch->format, patch->type, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    return true;
}

void textures_swizzle_coverage(void) {
    const GLint red[] = {GL_RED, GL_RED, GL_RED, GL_RED};
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, red);
}

// False if memory ran out.
static bool send_rows(renderer_image *copy, texels all, bool at_once) {
    const size_t row_size = all.width * all.size;
    const uint32_t left = all.height - copy->rows_sent;
    const uint32_t end =
        at_once ? all.height : copy->rows_sent + (uint32_t)upload_budget_claim(left, row_size);
    bind_to_unit(UNIT_UPLOADS, GL_TEXTURE_2D, copy->pending);
    if (copy->rows_sent == 0 && end > 0) {
        glTexImage2D(GL_TEXTURE_2D, 0, all.stored, (GLsizei)all.width, (GLsizei)all.height, 0,
                     all.format, all.type, NULL);
        copy->bytes =
            (uint64_t)all.width * all.height * (all.type == GL_FLOAT ? 8 : all.size) * 4 / 3;
    }
    if (copy->rows_sent < end) {
        texels band = all;
        band.height = end - copy->rows_sent;
        band.bytes += copy->rows_sent * row_size;
        if (!send_patch(&band, 0, copy->rows_sent)) {
            return false;
        }
        copy->rows_sent = end;
    }
    if (end == all.height) {
        if (all.format == GL_RED) {
            textures_swizzle_coverage();
        }
        deletion_queue_add(RENDERER_TEXTURE, &copy->shown);
        copy->shown = copy->pending;
        copy->pending = 0;
        copy->stale_mipmaps = true;
    }
    return true;
}

static renderer_image *find_copy(renderer_revision now, texture_use use) {
    renderer_image *copy = gft_map_put(&renderer->images, key_of(now.resource, use));
    if (!copy) {
        return NULL;
    }
    const bool begins = copy->version != now.version || (!copy->shown && !copy->pending);
    if (begins) {
        deletion_queue_add(RENDERER_TEXTURE, &copy->pending);
        copy->resource = now.resource;
        copy->version = now.version;
        copy->rows_sent = 0;
        glGenTextures(1, &copy->pending);
    }
    const bool sent = !copy->pending ||
                      send_rows(copy, find_texels(now.resource, use, begins), use == USE_DYNAMIC);
    return sent ? copy : NULL;
}

texture_copy textures_find(gft_handle resource, texture_use use) {
    const renderer_revision now = revision_of(resource);
    if (!gft_same(now.resource, resource) && use != USE_FONT) {
        gft_image_get(gft_handle_as(gft_image, resource)); // reports that it has been freed
    }
    const bool dynamic = gft_map_get(&renderer->images, key_of(now.resource, USE_DYNAMIC)) != NULL;
    renderer_image *copy = find_copy(now, dynamic ? USE_DYNAMIC : use);
    if (copy && copy->stale_mipmaps) {
        bind_to_unit(UNIT_UPLOADS, GL_TEXTURE_2D, copy->shown);
        glGenerateMipmap(GL_TEXTURE_2D);
        copy->stale_mipmaps = false;
        copy->changes++;
    }
    return (texture_copy){copy ? copy->shown : 0, copy ? copy->changes : 0, dynamic, !copy};
}

static void forget(uint64_t key) {
    renderer_image *copy = gft_map_get(&renderer->images, key);
    if (copy) {
        deletion_queue_add(RENDERER_TEXTURE, &copy->shown);
        deletion_queue_add(RENDERER_TEXTURE, &copy->pending);
        gft_map_remove(&renderer->images, key);
    }
}

GLuint textures_change(gft_image image) {
    const gft_image_data *data = gft_image_get(image);
    for (texture_use use = USE_COLOR; use < USE_DYNAMIC; use++) {
        forget(key_of(gft_handle_of(image), use));
    }
    renderer_image *copy = find_copy(revision_of(gft_handle_of(image)), USE_DYNAMIC);
    if (!copy || data->width > renderer->max_side || data->height > renderer->max_side) {
        return 0;
    }
    copy->stale_mipmaps = true;
    bind_to_unit(UNIT_UPLOADS, GL_TEXTURE_2D, copy->shown);
    return copy->shown;
}

bool textures_update(gft_image image, const gft_image_patch *patch, gft_error *error) {
    if (!gft_image_patch_check(image, patch, error) || !patch->pixels) {
        return false;
    }
    const gft_image_data part = {.width = patch->width,
                                 .height = patch->height,
                                 .pixels = patch->pixels,
                                 .opaque = false,
                                 .radiance = NULL};
    const texels given = texels_of_image(&part, USE_DYNAMIC);
    return patch->width == 0 || patch->height == 0 ||
           (textures_change(image) && send_patch(&given, patch->x, patch->y)) ||
           gft_fail(error, "the GPU has no room for %s",
                    gft_resource->info(gft_handle_of(image)).path);
}

gft_gpu_copy textures_describe(gft_handle resource) {
    gft_gpu_copy described = {.state = GFT_GPU_ABSENT, .bytes = 0};
    for (texture_use use = USE_COLOR; use < USES; use++) {
        const renderer_image *copy = gft_map_get(&renderer->images, key_of(resource, use));
        if (copy) {
            const bool uploading = copy->pending || described.state == GFT_GPU_UPLOADING;
            described = (gft_gpu_copy){.state = uploading ? GFT_GPU_UPLOADING : GFT_GPU_RESIDENT,
                                       .bytes = described.bytes + copy->bytes};
        }
    }
    return described;
}

// A removal may move a later entry into the slot, so the slot is checked again.
void textures_evict(bool all) {
    for (uint32_t slot = 0; slot < renderer->images.capacity; slot++) {
        while (gft_map_used(&renderer->images, slot) &&
               (all || is_gone(renderer->images.items[slot].resource))) {
            forget(renderer->images.keys[slot]);
        }
    }
}
