// The loader of glTF files as scene files.
#include "level.h"

#include "../loaders.h"

// The whole model is needed only until its pieces have been copied, so it goes in the scratch.
bool level_decode(gft_load *load) {
    level *whole = gft_new(load->scratch, level, 1);
    if (!whole) {
        return model_out_of_memory(load);
    }
    const gft_allocator lasting = load->allocator;
    load->allocator = load->scratch;
    const bool decoded = gltf_decode_with(load, &whole->details);
    load->allocator = lasting;
    whole->load = load;
    whole->builder = load->draft;
    whole->model = load->data;
    load->draft = whole;
    load->data = NULL;
    return decoded && level_find_groups(whole);
}

bool level_load(gft_load *load) {
    level *whole = load->draft;
    if (!gft_scene) {
        return gft_fail(&load->error, "the scene module has gone");
    }
    model_load_textures(load, whole->builder, "texture");
    gft_json_text text = {.allocator = load->scratch};
    return level_embed_pieces(whole) && level_write_entities(whole, &text) &&
           gft_scene->import(load, (gft_bytes){(const uint8_t *)text.items, text.count});
}
