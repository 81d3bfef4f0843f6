// Finds the objects of a glTF file by index, and reads them into described structs.
#include "file.h"

static const char *const list_keys[GLTF_LIST_COUNT] = {
    [GLTF_ACCESSORS] = "accessors",
    [GLTF_BUFFERS] = "buffers",
    [GLTF_BUFFER_VIEWS] = "bufferViews",
    [GLTF_CAMERAS] = "cameras",
    [GLTF_IMAGES] = "images",
    [GLTF_LIGHTS] = "lights",
    [GLTF_MATERIALS] = "materials",
    [GLTF_MESHES] = "meshes",
    [GLTF_NODES] = "nodes",
    [GLTF_SAMPLERS] = "samplers",
    [GLTF_SCENES] = "scenes",
    [GLTF_TEXTURES] = "textures",
    [GLTF_ANIMATIONS] = "animations",
    [GLTF_SKINS] = "skins",
};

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

uint32_t gltf_peek(gltf_file *file, gft_json_value object, const char *key, uint32_t otherwise) {
    const gft_json_value json = gft_json->member(object, key);
    uint32_t number = 0;
    return json && gft_json->read(&file->reader, json, gft_type_of(uint32_t), &number, NULL)
               ? number
               : otherwise;
}

uint32_t gltf_peek_count(gltf_file *file, gft_json_value object, const char *key,
                         uint32_t otherwise) {
    const uint32_t index = gltf_peek(file, object, key, UINT32_MAX);
    return index < file->lists[GLTF_ACCESSORS].count
               ? gltf_peek(file, file->lists[GLTF_ACCESSORS].items[index].json, "count", 0)
               : otherwise;
}

gft_json_value gltf_extension(gft_json_value object, const char *name) {
    return gft_json->member(gft_json->member(object, "extensions"), name);
}

bool gltf_gather_lists(gltf_file *file, gft_json_value root) {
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
