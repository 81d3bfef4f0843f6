// Materials and their textures, made in code.
#include "state.h"

enum { SIDE = 16, CHANNELS = 4 };

gft_color hue_color(float turn) {
    float channels[3];
    for (int i = 0; i < 3; i++) {
        const float level = 0.55f + 0.45f * gft_cos(GFT_TAU * (turn - (float)i / 3));
        channels[i] = level * level;
    }
    return (gft_color){channels[0], channels[1], channels[2], 1};
}

// Tiles in shades of grey.
static gft_image make_texture(uint32_t number) {
    uint8_t pixels[SIDE * SIDE][CHANNELS];
    const uint32_t tile = 2u << number % 3;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const uint64_t shade = gft_hash_add(number, i / SIDE / tile * SIDE + i % SIDE / tile);
        memset(pixels[i], 160 + (int)(gft_hash_mix(shade) % 96), CHANNELS);
        pixels[i][CHANNELS - 1] = UINT8_MAX;
    }
    char name[32];
    (void)snprintf(name, sizeof name, "stress texture %u", number);
    return gft_images->create(
        name, &(gft_image_data){.width = SIDE, .height = SIDE, .pixels = pixels[0]});
}

// The load's bytes are a gft_material_data.
static bool copy_material(gft_load *load) {
    gft_material_data *material = gft_new(load->allocator, gft_material_data, 1);
    load->data = material ? memcpy(material, load->bytes.data, sizeof *material) : NULL;
    return material || gft_fail(&load->error, "out of memory");
}

static gft_material make_material(uint32_t number, float along, gft_image texture) {
    gft_random random = gft_random_seeded(number);
    gft_material_data material = gft_defaults(gft_material_data);
    const gft_color hue = hue_color(along);
    material.base_color =
        (gft_color){0.25f + 0.7f * hue.r, 0.25f + 0.7f * hue.g, 0.25f + 0.7f * hue.b, 1};
    material.base_color_texture.image = texture;
    material.metallic = gft_random_chance(&random, 0.3f) ? 1 : 0;
    material.roughness = gft_random_float(&random, 0.25f, 0.9f);
    char name[32];
    (void)snprintf(name, sizeof name, "stress material %u", number);
    const gft_bytes bytes = {(const uint8_t *)&material, sizeof material};
    const gft_handle made =
        gft_resource->create(gft_type_of(gft_material), name, bytes, copy_material);
    return gft_handle_as(gft_material, made);
}

bool materials_make(gft_material *materials, uint32_t count, uint32_t textures) {
    for (uint32_t i = 0; i < count; i++) {
        const gft_image texture =
            i < textures ? make_texture(i)
            : textures   ? gft_material_get(materials[i % textures])->base_color_texture.image
                         : (gft_image){0};
        materials[i] = make_material(i, (float)i / (float)count, texture);
        if (gft_is_null(materials[i])) {
            return false;
        }
    }
    return true;
}
