// Reads MTL files, and translates their Phong materials into ours.
#include "mtl.h"

// One number is a grey. Spectra and CIE values are not read.
static bool read_color(model_lines *lines, gft_color *color) {
    float rgb[3];
    const uint32_t count = model_read_numbers(lines, rgb, 1, 3);
    if (count == 0 || count == 2) {
        return count == 2 && model_line_fail(lines, "a colour has one number or three");
    }
    color->r = gft_max(rgb[0], 0);
    color->g = gft_max(rgb[count == 3 ? 1 : 0], 0);
    color->b = gft_max(rgb[count == 3 ? 2 : 0], 0);
    return true;
}

static bool is_black(gft_color color) {
    return color.r == 0 && color.g == 0 && color.b == 0;
}

static bool read_fraction(model_lines *lines, float *fraction) {
    float number;
    if (!model_read_numbers(lines, &number, 1, 1)) {
        return false;
    }
    *fraction = gft_clamp(number, 0, 1);
    return true;
}

// The usual match of a Phong exponent to a microfacet slope, whose root is the roughness.
static bool read_shininess(model_lines *lines, mtl_material *material) {
    float exponent;
    if (!model_read_numbers(lines, &exponent, 1, 1)) {
        return false;
    }
    if (!material->has_roughness) {
        material->data.roughness = gft_sqrt(gft_sqrt(2 / (gft_max(exponent, 0) + 2)));
    }
    return true;
}

static bool read_property(model_lines *lines, model_word keyword, gft_allocator scratch,
                          mtl_material *material) {
    gft_material_data *data = &material->data;
    bool read = true;
    if (model_word_is(keyword, "kd")) {
        read = read_color(lines, &data->base_color);
    } else if (model_word_is(keyword, "ke")) {
        read = read_color(lines, &data->emissive);
    } else if (model_word_is(keyword, "ks")) {
        gft_color specular = {0};
        read = read_color(lines, &specular);
        material->is_matte = read && is_black(specular);
    } else if (model_word_is(keyword, "ns")) {
        read = read_shininess(lines, material);
    } else if (model_word_is(keyword, "pr")) {
        read = material->has_roughness = read_fraction(lines, &data->roughness);
    } else if (model_word_is(keyword, "pm")) {
        read = read_fraction(lines, &data->metallic);
    } else if (model_word_is(keyword, "d")) {
        read = material->has_opacity = read_fraction(lines, &data->base_color.a);
    } else if (model_word_is(keyword, "tr") && !material->has_opacity) {
        float transparency = 0;
        read = read_fraction(lines, &transparency);
        data->base_color.a = 1 - transparency;
    } else {
        read = mtl_read_map(lines, keyword, scratch, material);
    }
    material->is_described = true;
    material->is_faulty |= !read;
    return read;
}

// Of two materials with one name, the later is used.
static bool add_material(mtl_library *library, gft_load *load, model_word name) {
    const mtl_material material = {.name = model_copy_word(load->scratch, name),
                                   .data = gft_defaults(gft_material_data)};
    uint32_t *index =
        material.name ? gft_map_put(&library->by_name, model_name_key(material.name)) : NULL;
    if (!index || !gft_array_push(&library->materials, material)) {
        return model_out_of_memory(load);
    }
    *index = library->materials.count - 1;
    return true;
}

static bool read_file(mtl_library *library, gft_load *load, const char *path, gft_bytes bytes) {
    gft_error problem;
    model_lines lines;
    if (!model_open_lines(&lines, bytes, path, load->scratch, &problem)) {
        library->incomplete = true;
        gft_resource->warn(load, problem.message);
        return true;
    }
    const uint32_t before = library->materials.count;
    for (model_word keyword; model_next_statement(&lines, &keyword);) {
        if (model_word_is(keyword, "newmtl")) {
            if (!add_material(library, load, model_rest_of_line(&lines))) {
                return false;
            }
        } else if (library->materials.count > before &&
                   !read_property(&lines, keyword, load->scratch,
                                  &gft_array_last(&library->materials))) {
            gft_resource->warn(load, problem.message);
        }
    }
    return true;
}

// The next name in a list of files. One may hold spaces, so it runs to a word that ends in ".mtl".
static model_word take_file_name(model_word *names) {
    model_word name = *names;
    for (size_t end = 4; end < names->length; end++) {
        const size_t quote = names->text[end] == '"';
        if (model_word_is((model_word){names->text + end - 4, 4}, ".mtl") &&
            (names->text[end + quote] == ' ' || names->text[end + quote] == '\t')) {
            name.length = end + quote;
            break;
        }
    }
    size_t taken = name.length + strspn(name.text + name.length, " \t");
    taken = taken < names->length ? taken : names->length;
    *names = (model_word){names->text + taken, names->length - taken};
    return name;
}

bool mtl_read_files(mtl_library *library, gft_load *load, model_word names) {
    while (names.length) {
        const char *name = model_copy_word(load->scratch, take_file_name(&names));
        bool *named = name ? gft_map_put(&library->files, model_name_key(name)) : NULL;
        if (!named) {
            return model_out_of_memory(load);
        }
        if (*named) {
            continue; // joined files name their library once for each object
        }
        *named = true;
        gft_bytes bytes;
        gft_error problem;
        if (!gft_resource->read(load, mtl_portable_path(name), &bytes, NULL, &problem)) {
            library->incomplete = true;
            gft_resource->warn(load, problem.message);
        } else if (!read_file(library, load, mtl_portable_path(name), bytes)) {
            return false;
        }
    }
    return true;
}

uint32_t mtl_find(const mtl_library *library, gft_load *load, const char *name) {
    const uint32_t *index = gft_map_get(&library->by_name, model_name_key(name));
    if (index) {
        const mtl_material *material = &library->materials.items[*index];
        load->flaws += material->is_faulty || !material->is_described;
        if (!material->is_described) {
            model_warn(load, "its library says nothing of the material \"%s\" but the name", name);
        }
        return *index;
    }
    load->flaws += 2;
    // Blender writes these two for faces that have no material.
    if (!library->incomplete && strcmp(name, "(null)") != 0 && strcmp(name, "None") != 0) {
        gft_spelling spelling = {.wanted = name};
        for (uint32_t i = 0; i < library->materials.count; i++) {
            gft_names->consider(&spelling, library->materials.items[i].name);
        }
        model_warn(load, "no material library has the material \"%s\"%s", name,
                   gft_names->hint(&spelling));
    }
    return library->materials.count;
}

bool mtl_add_to_model(const mtl_library *library, model_builder *builder, uint32_t index) {
    uint32_t added;
    if (index >= library->materials.count) {
        return model_add_material(builder, &gft_defaults(gft_material_data), &added);
    }
    const mtl_material *material = &library->materials.items[index];
    gft_material_data data = material->data;
    if ((material->is_matte || material->maps[MTL_ROUGHNESS]) && !material->has_roughness) {
        data.roughness = 1;
    }
    if (data.base_color.a < 1) {
        data.alpha_mode = GFT_ALPHA_BLEND;
    }
    // Some exporters write a black colour where the texture is meant to replace it.
    if (material->maps[MTL_BASE_COLOR] && is_black(data.base_color)) {
        data.base_color = (gft_color){1, 1, 1, data.base_color.a};
    }
    if (material->maps[MTL_EMISSIVE] && is_black(data.emissive)) {
        data.emissive = (gft_color){1, 1, 1, 1};
    }
    gft_error name;
    gft_fail(&name, "the material \"%s\"", material->name);
    model_warn_if_invisible(builder->load, &data, name.message,
                            "if it should, write \"d 1\" in its MTL file");
    return mtl_request_maps(material, builder) && model_add_material(builder, &data, &added);
}
