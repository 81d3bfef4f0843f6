// Opens a glTF or GLB file, checks that we can read it, and finds its objects by index.
#include "file.h"

#include "../loaders.h"

#include <stdlib.h>

static const char *const list_keys[GLTF_LIST_COUNT] = {
    [GLTF_ACCESSORS] = "accessors", [GLTF_BUFFERS] = "buffers", [GLTF_BUFFER_VIEWS] = "bufferViews",
    [GLTF_CAMERAS] = "cameras",     [GLTF_IMAGES] = "images",   [GLTF_LIGHTS] = "lights",
    [GLTF_MATERIALS] = "materials", [GLTF_MESHES] = "meshes",   [GLTF_NODES] = "nodes",
    [GLTF_SAMPLERS] = "samplers",   [GLTF_SCENES] = "scenes",   [GLTF_TEXTURES] = "textures",
};

static const char *const known_extensions[] = {
    "EXT_mesh_gpu_instancing", "KHR_materials_emissive_strength", "KHR_materials_unlit",
    "KHR_mesh_quantization",   "KHR_texture_transform",           "KHR_lights_punctual",
    "KHR_materials_clearcoat",
};

GFT_STRUCT(gltf_asset, (text(32), version), (text(32), minVersion, "2.0"));
GFT_STRUCT(gltf_requirements, (array(gft_name), extensionsRequired));

void gltf_report(gltf_file *file, gft_json_value json, const char *format, ...) {
    gft_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    file->load->error = cause;
    gft_json->locate(file->reader.document, json, &file->load->error);
}

bool gltf_read(gltf_file *file, gft_json_value json, const gft_type *type, void *value) {
    memcpy(value, type->defaults, type->size);
    return !json || gft_json->read(&file->reader, json, type, value, &file->load->error);
}

gltf_item *gltf_item_at(gltf_file *file, gltf_list list, int32_t index, gft_json_value referrer) {
    const uint32_t count = file->lists[list].count;
    if (index == GLTF_NONE) {
        gltf_report(file, referrer, "it needs an index into \"%s\"", list_keys[list]);
        return NULL;
    }
    if (index < 0 || (uint32_t)index >= count) {
        gltf_report(file, referrer, "it refers to %s[%d], but the file has %u of those",
                    list_keys[list], index, count);
        return NULL;
    }
    return &file->lists[list].items[index];
}

gltf_item *gltf_read_item(gltf_file *file, gltf_list list, int32_t index, gft_json_value referrer,
                          const gft_type *type, void *value) {
    gltf_item *item = gltf_item_at(file, list, index, referrer);
    return item && gltf_read(file, item->json, type, value) ? item : NULL;
}

gft_json_value gltf_extension(gft_json_value object, const char *name) {
    return gft_json->member(gft_json->member(object, "extensions"), name);
}

static bool gather_lists(gltf_file *file, gft_json_value root) {
    for (size_t list = 0; list < GLTF_LIST_COUNT; list++) {
        const gft_json_value array = gft_json->member(
            list == GLTF_LIGHTS ? gltf_extension(root, "KHR_lights_punctual") : root,
            list_keys[list]);
        if (array && gft_json->kind(array) != GFT_JSON_ARRAY) {
            return gltf_fail(file, array, "expected an array");
        }
        file->lists[list].allocator = file->load->scratch;
        for (gft_json_value json = gft_json->first(array); json; json = gft_json->next(json)) {
            if (!gft_array_push(&file->lists[list], (gltf_item){.json = json})) {
                return model_out_of_memory(file->load);
            }
        }
    }
    return true;
}

static bool check_version(gltf_file *file, gft_json_value root) {
    const gft_json_value json = gft_json->member(root, "asset");
    gltf_asset asset;
    if (!gltf_read(file, json, gft_type_of(gltf_asset), &asset)) {
        return false;
    }
    if (!asset.version[0]) {
        return gltf_fail(file, root, "this is not glTF: it has no \"asset\" with a \"version\"");
    }
    const bool other_major = strtol(asset.version, NULL, 10) != 2;
    return (!other_major && strcmp(asset.minVersion, "2.0") == 0) ||
           gltf_fail(file, json, "it needs glTF %s; export it as glTF 2.0",
                     other_major ? asset.version : asset.minVersion);
}

static bool check_extensions(gltf_file *file, gft_json_value root) {
    gltf_requirements requirements;
    if (!gltf_read(file, root, gft_type_of(gltf_requirements), &requirements)) {
        return false;
    }
    gft_error lacking = {""};
    for (uint32_t i = 0; i < requirements.extensionsRequired.count; i++) {
        const char *name = gft_name_text(requirements.extensionsRequired.items[i]);
        bool known = false;
        for (size_t k = 0; k < GFT_COUNT(known_extensions); k++) {
            known |= strcmp(name, known_extensions[k]) == 0;
        }
        if (!known) {
            gft_fail(&lacking, "%s%s\"%s\"", lacking.message, lacking.message[0] ? ", " : "", name);
        }
    }
    return !lacking.message[0] ||
           gltf_fail(file, gft_json->member(root, "extensionsRequired"),
                     "it requires %s, which Graft does not read; export it with that turned off",
                     lacking.message);
}

bool gltf_is_binary(gft_bytes bytes) {
    return bytes.size >= 4 && memcmp(bytes.data, "glTF", 4) == 0;
}

// glTF is little-endian, as is every processor that Graft runs on.
static uint32_t word_at(gft_bytes bytes, size_t at) {
    uint32_t word;
    memcpy(&word, bytes.data + at, sizeof word);
    return word;
}

// A GLB is a header (signature, version, length) and chunks (length, kind, data), JSON first.
static bool split_binary(gft_bytes bytes, gft_bytes *json, gft_bytes *binary, gft_error *error) {
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    if (bytes.size >= HEADER && word_at(bytes, 4) != 2) {
        return gft_fail(error, "it is GLB version %u; export it as glTF 2.0", word_at(bytes, 4));
    }
    if (bytes.size < HEADER || word_at(bytes, 8) > bytes.size) {
        return gft_fail(error, "the file is cut short after %zu bytes; save it again", bytes.size);
    }
    const size_t end = word_at(bytes, 8);
    *json = (gft_bytes){0};
    for (size_t at = HEADER; at + CHUNK_HEADER <= end;) {
        const gft_bytes chunk = {bytes.data + at + CHUNK_HEADER, word_at(bytes, at)};
        if (chunk.size > end - at - CHUNK_HEADER) {
            return gft_fail(error, "the chunk at byte %zu runs past the end of the file", at);
        }
        if (at == HEADER && memcmp(bytes.data + at + 4, "JSON", 4) == 0) {
            *json = chunk;
        } else if (!binary->data && memcmp(bytes.data + at + 4, "BIN", 4) == 0) {
            *binary = chunk;
        }
        at += CHUNK_HEADER + chunk.size;
    }
    // The padding should be spaces, but some exporters use zeros.
    while (json->size && json->data[json->size - 1] == 0) {
        json->size--;
    }
    return json->size || gft_fail(error, "the GLB does not begin with a JSON chunk");
}

bool gltf_decode(gft_load *load) {
    gltf_file file = {.load = load, .builder = model_begin(load)};
    gft_bytes text = load->bytes;
    if (gltf_is_binary(text) && !split_binary(load->bytes, &text, &file.binary, &load->error)) {
        return false;
    }
    gft_json_document *document = gft_json->parse(text, load->path, &load->error);
    if (!document) {
        return false;
    }
    file.reader = (gft_json_reader){.struct_size = sizeof file.reader,
                                    .document = document,
                                    .allocator = load->scratch,
                                    .skip_unknown_keys = true};
    const gft_json_value root = gft_json->root(document);
    const bool loaded = check_version(&file, root) && check_extensions(&file, root) &&
                        gather_lists(&file, root) && gltf_claim_meshes(&file) &&
                        gltf_read_scenes(&file, root) && model_finish(&file.builder);
    gft_json->close(document);
    return loaded;
}
