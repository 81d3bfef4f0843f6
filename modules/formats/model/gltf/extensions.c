// Which of glTF's extensions Graft reads, and what it says of the others.
#include "file.h"

#include <graft/decompress.h>

#define MOST_DECOMPRESSED ((uint64_t)4 << 30)

#define AS_PLAIN_TEXTURES "export its textures as PNG, JPEG or WebP"

typedef enum support {
    SUPPORT_FULL,
    SUPPORT_BY_MODULE,
    // A file that requires one of the rest is refused. One that only uses it gets a warning if
    // something that shows is lost, from the code that reads that part.
    SUPPORT_NONE,
    SUPPORT_NO_SUCH_IMAGES,
} support;

typedef struct extension {
    const char *name;
    support support;
    const char *module; // and its decompressor, for SUPPORT_BY_MODULE
    const char *library;
    const char *format; // of the images, for SUPPORT_NO_SUCH_IMAGES
    const char *remedy; // optional
} extension;

static const extension extensions[] = {
    {.name = "EXT_mesh_gpu_instancing"},
    {.name = "KHR_lights_punctual"},
    {.name = "KHR_materials_clearcoat"},
    {.name = "KHR_materials_emissive_strength"},
    {.name = "KHR_materials_pbrSpecularGlossiness"},
    {.name = "KHR_materials_unlit"},
    {.name = "KHR_mesh_quantization"},
    {.name = "KHR_texture_transform"},

    {GLTF_DRACO, SUPPORT_BY_MODULE, .module = GFT_DECOMPRESSOR_DRACO, .library = "libdraco"},
    {GLTF_MESHOPT, SUPPORT_BY_MODULE, .module = GFT_DECOMPRESSOR_MESHOPT,
     .library = "meshoptimizer"},
    {GLTF_WEBP, SUPPORT_BY_MODULE, .module = GFT_DECOMPRESSOR_WEBP, .library = "libwebp"},

    {"EXT_texture_astc", SUPPORT_NO_SUCH_IMAGES, .format = "ASTC"},
    {"EXT_texture_avif", SUPPORT_NO_SUCH_IMAGES, .format = "AVIF"},
    {"KHR_texture_basisu", SUPPORT_NO_SUCH_IMAGES, .format = "KTX2"},
    {"MSFT_texture_dds", SUPPORT_NO_SUCH_IMAGES, .format = "DDS"},

    {"KHR_meshopt_compression", SUPPORT_NONE, .remedy = "compress it with " GLTF_MESHOPT},
    {"KHR_animation_pointer", .support = SUPPORT_NONE},
    {"KHR_materials_anisotropy", .support = SUPPORT_NONE},
    {"KHR_materials_diffuse_transmission", .support = SUPPORT_NONE},
    {"KHR_materials_dispersion", .support = SUPPORT_NONE},
    {"KHR_materials_ior", .support = SUPPORT_NONE},
    {"KHR_materials_iridescence", .support = SUPPORT_NONE},
    {"KHR_materials_sheen", .support = SUPPORT_NONE},
    {"KHR_materials_specular", .support = SUPPORT_NONE},
    {"KHR_materials_transmission", .support = SUPPORT_NONE},
    {"KHR_materials_volume", .support = SUPPORT_NONE},
    // These hold metadata, or alternatives to what is shown at first.
    {"EXT_instance_features", .support = SUPPORT_NONE},
    {"EXT_mesh_features", .support = SUPPORT_NONE},
    {"EXT_mesh_manifold", .support = SUPPORT_NONE},
    {"EXT_structural_metadata", .support = SUPPORT_NONE},
    {"KHR_materials_variants", .support = SUPPORT_NONE},
    {"KHR_xmp", .support = SUPPORT_NONE},
    {"KHR_xmp_json_ld", .support = SUPPORT_NONE},
    {"MSFT_lod", .support = SUPPORT_NONE},
};

GFT_STRUCT(gltf_extension_lists,
    (array(gft_name), extensionsRequired));

static const extension *find(const char *name) {
    for (size_t i = 0; i < GFT_COUNT(extensions); i++) {
        if (strcmp(name, extensions[i].name) == 0) {
            return &extensions[i];
        }
    }
    return NULL;
}

gft_function gltf_find_decompressor(const gltf_file *file, const char *name) {
    const gft_function found = gft_resource->find_decompressor(file->load, find(name)->module);
    return found;
}

static gft_error explain(const char *name) {
    const extension *known = find(name);
    gft_error text;
    if (known && known->support == SUPPORT_BY_MODULE) {
        gft_fail_for_module(&text, name, known->module, known->library);
    } else if (known && known->support == SUPPORT_NO_SUCH_IMAGES) {
        gft_fail(&text, "it has %s images (\"%s\"), which Graft does not read; " AS_PLAIN_TEXTURES,
                 known->format, name);
    } else {
        gft_fail(&text, "it requires \"%s\", which Graft does not read; %s", name,
                 known && known->remedy ? known->remedy : "export it with that turned off");
    }
    return text;
}

bool gltf_fail_for_module(gltf_file *file, gft_json_value json, const char *name) {
    const gft_error cause = explain(name);
    return gltf_fail(file, json, "%s", cause.message);
}

bool gltf_count_decompressed(gltf_file *file, uint64_t bytes, gft_json_value json) {
    file->decompressed_bytes += bytes;
    return file->decompressed_bytes <= MOST_DECOMPRESSED ||
           gltf_fail(file, json, "a model's compressed data may come to at most 4 GiB; split it");
}

static bool can_read(const gltf_file *file, const char *name) {
    const extension *known = find(name);
    return known && (known->support == SUPPORT_FULL ||
                     (known->support == SUPPORT_BY_MODULE && gltf_find_decompressor(file, name)));
}

bool gltf_check_extensions(gltf_file *file, gft_json_value root) {
    gltf_extension_lists lists;
    if (!gltf_read(file, root, gft_type_of(gltf_extension_lists), &lists)) {
        return false;
    }
    gft_error lacking = {""};
    for (uint32_t i = 0; i < lists.extensionsRequired.count; i++) {
        const char *name = gft_name_text(lists.extensionsRequired.items[i]);
        if (!can_read(file, name)) {
            const gft_error cause = explain(name);
            gft_fail(&lacking, "%s%s%s", lacking.message, lacking.message[0] ? ". And " : "",
                     cause.message);
        }
    }
    if (lacking.message[0]) {
        return gltf_fail(file, gft_json->member(root, "extensionsRequired"), "%s", lacking.message);
    }
    // This list only leads to warnings, so a malformed one does not refuse the file.
    const gft_json_value used = gft_json->member(root, "extensionsUsed");
    for (gft_json_value item = gft_json->first(used); item; item = gft_json->next(item)) {
        const char *name = gft_json->text(item);
        if (name && !find(name)) {
            model_warn(file->load,
                       "it uses \"%s\", which Graft does not read, so it may look different", name);
        }
    }
    return true;
}

void gltf_warn_of_texture(const gltf_file *file, gft_json_value texture, int32_t index) {
    for (size_t i = 0; i < GFT_COUNT(extensions); i++) {
        if (gltf_extension(texture, extensions[i].name)) {
            const gft_error cause = explain(extensions[i].name);
            model_warn(file->load, "textures are left out: %s", cause.message);
            return;
        }
    }
    model_warn(file->load, "textures[%d] has no PNG or JPEG image, and is left out", index);
}
