// Reads a material's "parameters": the values of its shader's own uniforms.
#include "parameters.h"

#include <ctype.h>

enum { MAX_PARAMETERS = 256, MAX_NAME = 63 };

// An image and how to sample it: {"texture": {"image": "noise.png"}, "linear": true}.
GFT_STRUCT(material_sampled, (gft_texture, texture), (bool, linear));

static bool read_numbers(const gft_json_reader *reader, gft_json_value list, gft_vec4 *value,
                         gft_error *error) {
    float numbers[4] = {0};
    size_t count = 0;
    for (gft_json_value item = gft_json->first(list); item; item = gft_json->next(item)) {
        if (count == GFT_COUNT(numbers)) {
            return gft_fail(error, "a parameter has at most four numbers") ||
                   gft_json->locate(reader->document, item, error);
        }
        if (!gft_json->read(reader, item, gft_type_of(float), &numbers[count++], error)) {
            return false;
        }
    }
    memcpy(value, numbers, sizeof numbers);
    return true;
}

static bool read_value(const gft_json_reader *reader, gft_json_value node, gft_parameter *out,
                       gft_error *error) {
    const gft_json_kind kind = gft_json->kind(node);
    if (kind == GFT_JSON_ARRAY) {
        return read_numbers(reader, node, &out->value, error);
    }
    if (kind == GFT_JSON_NUMBER) {
        return gft_json->read(reader, node, gft_type_of(gft_vec4), &out->value, error);
    }
    if (kind == GFT_JSON_BOOL) {
        bool on = false;
        const bool read = gft_json->read(reader, node, gft_type_of(bool), &on, error);
        out->value.x = on ? 1 : 0;
        return read;
    }
    if (kind == GFT_JSON_TEXT && gft_json->text(node)[0] == '#') {
        gft_color color = {0};
        const bool read = gft_json->read(reader, node, gft_type_of(gft_color), &color, error);
        out->value = (gft_vec4){color.r, color.g, color.b, color.a};
        return read;
    }
    if (kind != GFT_JSON_OBJECT) {
        return gft_json->read(reader, node, gft_type_of(gft_image), &out->texture.image, error);
    }
    material_sampled sampled = gft_defaults(material_sampled);
    const bool read = gft_json->read(reader, node, gft_type_of(material_sampled), &sampled, error);
    out->texture = sampled.texture;
    out->linear = sampled.linear;
    return read;
}

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// A driver drops the uniforms that are not used, so it is the source that tells a misspelt one.
static void warn_if_unknown(gft_load *load, gft_shader shader, const char *name) {
    const gft_resource_info info = gft_resource->info(gft_handle_of(shader));
    if (!gft_is_null(shader) && info.state != GFT_RESOURCE_READY) {
        return;
    }
    gft_spelling spelling = {.wanted = name};
    for (const char *next = gft_is_null(shader) ? "" : gft_shader_get(shader)->source;
         (next = strstr(next, "uniform")) != NULL;) {
        for (const char *end = next + strcspn(next, ";"); next < end;) {
            char word[MAX_NAME + 1];
            size_t length = 0;
            for (; is_in_word(*next) && length < MAX_NAME; next++) {
                word[length++] = *next;
            }
            word[length] = '\0';
            next += length == 0;
            if (strcmp(word, name) == 0) {
                return;
            }
            if (length) {
                gft_names->consider(&spelling, gft_name_text(gft_names->intern(word)));
            }
        }
    }
    gft_error warning;
    gft_fail(&warning, "the parameter \"%s\" is no uniform of %s%s", name,
             gft_is_null(shader) ? "the standard shader" : info.path, gft_names->hint(&spelling));
    gft_resource->warn(load, warning.message);
}

bool parameters_read(gft_load *load, const gft_json_reader *reader, gft_material_data *material) {
    const gft_json_value object = material->parameters;
    material->parameters = NULL;
    material->parameter_list = NULL;
    if (!object) {
        return true;
    }
    size_t count = 0;
    for (gft_json_value member = gft_json->first(object); member; member = gft_json->next(member)) {
        count++;
    }
    if (gft_json->kind(object) != GFT_JSON_OBJECT || count > MAX_PARAMETERS) {
        return gft_fail(&load->error, "give an object of up to %d values, such as {\"speed\": 2}",
                        MAX_PARAMETERS) ||
               gft_json->locate(reader->document, object, &load->error);
    }
    gft_parameter *next = material->parameter_list =
        gft_new(load->allocator, gft_parameter, count + 1);
    if (!next) {
        return gft_fail(&load->error, "out of memory");
    }
    for (gft_json_value member = gft_json->first(object); member; member = gft_json->next(member)) {
        const char *name = gft_json->key(member);
        if (!*name || strlen(name) > MAX_NAME || gft_json->member(object, name) != member) {
            return gft_fail(&load->error, "give each parameter a name of its own, of 1 to %d bytes",
                            MAX_NAME) ||
                   gft_json->locate(reader->document, member, &load->error);
        }
        *next = gft_defaults(gft_parameter);
        next->name = gft_names->intern(name);
        if (!read_value(reader, member, next++, &load->error)) {
            return false;
        }
        warn_if_unknown(load, material->shader, name);
    }
    return true;
}
