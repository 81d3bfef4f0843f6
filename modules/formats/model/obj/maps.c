// Reads the statements of an MTL file that name textures.
#include "mtl.h"

#include <graft/path.h>

// A grey roughness map serves as a metallic-roughness texture, whose green is the roughness.
static const size_t slots[MTL_MAPS] = {[MTL_BASE_COLOR] = MODEL_SLOT(base_color),
                                       [MTL_NORMAL] = MODEL_SLOT(normal),
                                       [MTL_ROUGHNESS] = MODEL_SLOT(metallic_roughness),
                                       [MTL_EMISSIVE] = MODEL_SLOT(emissive),
                                       [MTL_OCCLUSION] = MODEL_SLOT(occlusion)};

static const struct {
    const char *keyword; // in lower case
    const char *what;
} omitted_maps[] = {
    {"map_ks", "specular maps (map_Ks)"},
    {"map_ns", "glossiness maps (map_Ns)"},
    {"map_pm", "metalness maps (map_Pm)"},
    {"map_ps", "sheen maps (map_Ps)"},
    {"bump", "height maps (bump)"},
    {"disp", "displacement maps (disp)"},
    {"decal", "decals (decal)"},
    {"refl", "reflection maps (refl)"},
    {"map_refl", "reflection maps (map_refl)"},
};

// Takes up to three numbers, of which the first two are kept.
static void read_option_numbers(model_lines *lines, gft_vec2 *pair) {
    float numbers[3] = {pair->x, pair->y};
    model_lines ahead = *lines;
    model_word word;
    for (size_t i = 0; i < GFT_COUNT(numbers); i++) {
        if (!model_next_word(&ahead, &word) || !model_parse_number(word, &numbers[i])) {
            break;
        }
        *lines = ahead;
    }
    *pair = gft_vec2_make(numbers[0], numbers[1]);
}

// False, having taken nothing, if what comes next is the file's name.
static bool read_texture_option(model_lines *lines, gft_texture *texture, float *bump) {
    static const char *const with_one_word[] = {"-blendu",     "-blendv",  "-boost",  "-cc",
                                                "-colorspace", "-imfchan", "-texres", "-type"};
    model_lines ahead = *lines;
    model_word option;
    model_word value;
    gft_vec2 ignored = {0};
    bool known = model_next_word(&ahead, &option);
    if (model_word_is(option, "-s")) {
        read_option_numbers(&ahead, &texture->scale);
    } else if (model_word_is(option, "-o")) {
        read_option_numbers(&ahead, &texture->offset);
    } else if (model_word_is(option, "-bm")) {
        known = model_next_word(&ahead, &value) && model_parse_number(value, bump);
    } else if (model_word_is(option, "-t") || model_word_is(option, "-mm")) {
        read_option_numbers(&ahead, &ignored);
    } else if (model_word_is(option, "-clamp") && model_next_word(&ahead, &value)) {
        texture->wrap_u = model_word_is(value, "on") ? GFT_WRAP_CLAMP : GFT_WRAP_REPEAT;
        texture->wrap_v = texture->wrap_u;
    } else {
        known = false;
        for (size_t i = 0; !known && i < GFT_COUNT(with_one_word); i++) {
            known = model_word_is(option, with_one_word[i]) && model_next_word(&ahead, &value);
        }
    }
    if (known) {
        *lines = ahead;
    }
    return known;
}

const char *mtl_portable_path(const char *path) {
    const char *name = path;
    for (const char *at = path; gft_path_root(path) > 1 && *at; at++) {
        name = gft_path_is_slash(*at) ? at + 1 : name;
    }
    return name;
}

// Reads the rest of the line as a path, and gives it as seen from the OBJ file.
static bool read_path(model_lines *lines, gft_allocator scratch, const char **found) {
    const char *name = model_copy_word(scratch, model_rest_of_line(lines));
    gft_path path;
    if (!name || !*name || !gft_path_beside(&path, lines->file, mtl_portable_path(name))) {
        return model_line_fail(lines, "expected the name of an image file");
    }
    *found = model_copy_word(scratch, (model_word){path.text, strlen(path.text)});
    return *found || model_line_fail(lines, "out of memory");
}

// The base texture's own alpha stands in for it. Its path only tells whether that is the same.
static void read_alpha_map(model_lines *lines, gft_allocator scratch, mtl_material *material) {
    gft_texture texture = {0};
    float bump = 1;
    while (read_texture_option(lines, &texture, &bump)) {
    }
    (void)read_path(lines, scratch, &material->alpha_map);
    material->data.alpha_mode = GFT_ALPHA_MASK;
}

static bool read_texture(model_lines *lines, gft_allocator scratch, mtl_material *material,
                         size_t map) {
    gft_texture texture = gft_defaults(gft_texture);
    float bump = 1;
    while (read_texture_option(lines, &texture, &bump)) {
    }
    material->data.normal_scale = map == MTL_NORMAL ? bump : material->data.normal_scale;
    // Texture coordinates start at the bottom in OBJ, and at the top here.
    texture.offset.y = 1 - texture.scale.y - texture.offset.y;
    if (!read_path(lines, scratch, &material->maps[map])) {
        return false;
    }
    *model_texture_at(&material->data, slots[map]) = texture;
    return true;
}

// MTL_MAPS if the keyword is for none. Blender writes a normal map as "map_Bump".
static size_t map_of(model_word keyword) {
    static const char *const keywords[MTL_MAPS] = {[MTL_BASE_COLOR] = "map_kd",
                                                   [MTL_NORMAL] = "norm",
                                                   [MTL_ROUGHNESS] = "map_pr",
                                                   [MTL_EMISSIVE] = "map_ke",
                                                   [MTL_OCCLUSION] = "map_ao"};
    size_t map = 0;
    while (map < MTL_MAPS && !model_word_is(keyword, keywords[map])) {
        map++;
    }
    return model_word_is(keyword, "map_bump") ? MTL_NORMAL : map;
}

bool mtl_read_map(model_lines *lines, model_word keyword, gft_allocator scratch,
                  mtl_material *material) {
    if (map_of(keyword) < MTL_MAPS) {
        return read_texture(lines, scratch, material, map_of(keyword));
    }
    if (model_word_is(keyword, "map_d")) {
        read_alpha_map(lines, scratch, material);
    }
    for (uint32_t i = 0; i < GFT_COUNT(omitted_maps); i++) {
        material->omitted_maps |= model_word_is(keyword, omitted_maps[i].keyword) ? 1u << i : 0;
    }
    return true;
}

// Repeated warnings are dropped, so those that name no material come once for the model.
static void warn_of_omissions(gft_load *load, const mtl_material *material) {
    for (uint32_t i = 0; i < GFT_COUNT(omitted_maps); i++) {
        // 3ds Max names one file as both "bump" and "map_bump".
        const bool is_read =
            strcmp(omitted_maps[i].keyword, "bump") == 0 && material->maps[MTL_NORMAL];
        if (material->omitted_maps >> i & 1 && !is_read) {
            model_warn(load, "its materials' %s are left out; export it as glTF to keep more",
                       omitted_maps[i].what);
        }
    }
    const char *base = material->maps[MTL_BASE_COLOR];
    if (material->alpha_map && (!base || strcmp(base, material->alpha_map) != 0)) {
        model_warn(load, "its materials' opacity maps (map_d) are left out; put the opacity in the "
                         "alpha of map_Kd");
    }
}

bool mtl_request_maps(const mtl_material *material, model_builder *builder) {
    warn_of_omissions(builder->load, material);
    bool requested = true;
    for (size_t map = 0; requested && map < MTL_MAPS; map++) {
        const model_image image = {.path = material->maps[map]};
        requested = !image.path || model_request_texture(builder, slots[map], image);
    }
    return requested;
}
