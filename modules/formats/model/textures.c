// Loads the images that a decoded model has asked for. Main thread.
#include "builder.h"
#include "loaders.h"

// The load's bytes are a gft_image_data, whose pixels are in the model's scratch.
static bool keep_made_image(gft_load *load) {
    gft_image_data *image = gft_new(load->allocator, gft_image_data, 1);
    if (!image) {
        return model_out_of_memory(load);
    }
    memcpy(image, load->bytes.data, sizeof *image);
    const size_t size = (size_t)image->width * image->height * 4;
    uint8_t *pixels = gft_new(load->allocator, uint8_t, size);
    if (!pixels) {
        return model_out_of_memory(load);
    }
    image->pixels = memcpy(pixels, image->pixels, size);
    load->data = image;
    return true;
}

static gft_image load_image(gft_load *load, const model_image *image, const char *prefix) {
    char label[32];
    (void)snprintf(label, sizeof label, "%s%d", prefix, image->number);
    if (!image->made) {
        return gft_image_load_texture(load, image->path ? image->path : label, image->bytes);
    }
    const gft_bytes bytes = {(const uint8_t *)image->made, sizeof *image->made};
    const gft_handle made =
        gft_resource->embed_made(load, gft_type_of(gft_image), label, bytes, keep_made_image);
    return gft_handle_as(gft_image, made);
}

// Materials share images, and finding one may take a look at its file.
void model_load_textures(gft_load *load, const model_builder *builder, const char *prefix) {
    GFT_MAP(gft_image) loaded = {.allocator = load->scratch};
    for (uint32_t i = 0; i < builder->texture_requests.count; i++) {
        const model_texture_request *request = &builder->texture_requests.items[i];
        const char *path = request->image.path;
        gft_image *known =
            gft_map_put(&loaded, path ? gft_hash_text(path) : (uint64_t)request->image.number);
        const gft_image image =
            known && !gft_is_null(*known) ? *known : load_image(load, &request->image, prefix);
        if (known) {
            *known = image;
        }
        model_texture_at(&builder->materials.items[request->material], request->slot)->image =
            image;
    }
}

bool model_load_images(gft_load *load) {
    model_load_textures(load, load->draft, "image");
    return true;
}
