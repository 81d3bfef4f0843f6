// Lists what a material of assimp's has beyond one diffuse and one emissive texture.
#include "omissions.h"

static const struct {
    enum aiTextureType type;
    const char *what;
} omitted[] = {
    {aiTextureType_NORMALS, "normal maps"},
    {aiTextureType_NORMAL_CAMERA, "normal maps"},
    {aiTextureType_HEIGHT, "bump maps"},
    {aiTextureType_DISPLACEMENT, "displacement maps"},
    {aiTextureType_SPECULAR, "specular maps"},
    {aiTextureType_SHININESS, "roughness maps"},
    {aiTextureType_DIFFUSE_ROUGHNESS, "roughness maps"},
    {aiTextureType_METALNESS, "metalness maps"},
    {aiTextureType_REFLECTION, "reflection maps"},
    {aiTextureType_LIGHTMAP, "light and occlusion maps"},
    {aiTextureType_AMBIENT_OCCLUSION, "light and occlusion maps"},
    {aiTextureType_EMISSION_COLOR, "PBR emission maps"},
    {aiTextureType_SHEEN, "sheen maps"},
    {aiTextureType_CLEARCOAT, "clear coat maps"},
    {aiTextureType_TRANSMISSION, "transmission maps"},

    {aiTextureType_UNKNOWN, "textures of other kinds"},
};

static bool has_texture(const struct aiMaterial *material, enum aiTextureType type) {
    return aiGetMaterialTextureCount(material, type) > 0;
}

static bool is_diffuse_texture(const struct aiMaterial *material, enum aiTextureType type) {
    struct aiString diffuse, other;
    return aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &diffuse) ==
               aiReturn_SUCCESS &&
           aiGetMaterialString(material, AI_MATKEY_TEXTURE(type, 0), &other) == aiReturn_SUCCESS &&
           strcmp(diffuse.data, other.data) == 0;
}

bool assimp_has_cutout(const struct aiMaterial *material) {
    return is_diffuse_texture(material, aiTextureType_OPACITY);
}

static bool has_moved_texture(const struct aiMaterial *material) {
    struct aiUVTransform moved = {.mScaling = {1, 1}};
    unsigned count = sizeof moved / sizeof(ai_real);
    int set = 0;
    (void)aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), (ai_real *)&moved,
                                  &count);
    (void)aiGetMaterialIntegerArray(material, AI_MATKEY_UVWSRC_DIFFUSE(0), &set, NULL);
    return set > 0 || moved.mTranslation.x != 0 || moved.mTranslation.y != 0 ||
           moved.mScaling.x != 1 || moved.mScaling.y != 1 || moved.mRotation != 0;
}

static void warn_if(bool is_lost, gft_load *load, const char *what) {
    if (is_lost) {
        gft_error warning;
        gft_fail(&warning, "its materials' %s are left out; export it as glTF to keep more", what);
        gft_resource->warn(load, warning.message);
    }
}

void assimp_warn_of_omissions(gft_load *load, const struct aiMaterial *material) {
    for (size_t i = 0; i < GFT_COUNT(omitted); i++) {
        warn_if(has_texture(material, omitted[i].type), load, omitted[i].what);
    }
    warn_if(has_texture(material, aiTextureType_OPACITY) && !assimp_has_cutout(material), load,
            "opacity maps");
    warn_if(has_texture(material, aiTextureType_AMBIENT) &&
                !is_diffuse_texture(material, aiTextureType_AMBIENT),
            load, "ambient maps");
    warn_if(has_texture(material, aiTextureType_BASE_COLOR) &&
                !is_diffuse_texture(material, aiTextureType_BASE_COLOR),
            load, "PBR base colour maps");
    warn_if(aiGetMaterialTextureCount(material, aiTextureType_DIFFUSE) > 1, load,
            "upper texture layers");
    warn_if(has_moved_texture(material), load, "texture transforms and further UV sets");
}
