// Warns of the properties of glTF's materials that Graft does not draw, where they would show.
#include "file.h"

// One property of an extension. It shows if it has a number other than its default, or is a
// texture.
typedef struct omission {
    const char *extension;
    const char *keys[4];
    float usual;
    const char *effect;
} omission;

static const omission omissions[] = {
    {"KHR_materials_anisotropy", {"anisotropyStrength"}, 0, "its highlights are round"},
    {"KHR_materials_diffuse_transmission",
     {"diffuseTransmissionFactor"},
     0,
     "no light shines through it"},
    {"KHR_materials_dispersion", {"dispersion"}, 0, "it does not split light into colours"},
    {"KHR_materials_ior", {"ior"}, 1.5f, "it reflects as if its index of refraction were 1.5"},
    {"KHR_materials_iridescence",
     {"iridescenceFactor"},
     0,
     "its colour is the same from every angle"},
    {"KHR_materials_sheen", {"sheenColorFactor"}, 0, "it has no sheen at its edges"},
    {"KHR_materials_specular",
     {"specularFactor", "specularColorFactor", "specularTexture", "specularColorTexture"},
     1,
     "its reflections have the usual strength and colour"},
    {"KHR_materials_transmission",
     {"transmissionTexture"},
     0,
     "it is opaque, since its transmission has a texture"},
    {"KHR_materials_volume", {"thicknessFactor"}, 0, "it neither bends nor absorbs light"},
};
_Static_assert(GFT_COUNT(omissions) <= 32, "each has a bit in `reported_omissions`");

// Exporters write an index of 1.45 or a factor of 0.999 for what nobody has set or can see.
static const float TOLERANCE = 0.06f;

static bool is_unusual(gltf_file *file, gft_json_value value, float usual) {
    if (!value || gft_json->kind(value) == GFT_JSON_OBJECT) {
        return value != NULL;
    }
    bool unusual = false;
    for (gft_json_value item = gft_json->first(value); item; item = gft_json->next(item)) {
        unusual = unusual || is_unusual(file, item, usual);
    }
    float number = usual;
    (void)gft_json->read(&file->reader, value, gft_type_of(float), &number, NULL);
    return unusual || gft_abs(number - usual) > TOLERANCE * usual;
}

static bool shows(gltf_file *file, gft_json_value material, const omission *property) {
    const gft_json_value json = gltf_extension(material, property->extension);
    bool found = false;
    for (size_t i = 0; json && i < GFT_COUNT(property->keys) && property->keys[i]; i++) {
        found =
            found || is_unusual(file, gft_json->member(json, property->keys[i]), property->usual);
    }
    // A transmission texture only scales its factor, which is 0 by default.
    return found && (!gft_json->member(json, "transmissionTexture") ||
                     is_unusual(file, gft_json->member(json, "transmissionFactor"), 0));
}

void gltf_warn_of_material(gltf_file *file, int32_t index, const gft_material_data *converted) {
    const gft_json_value json = file->lists[GLTF_MATERIALS].items[index].json;
    const char *given = gft_json->text(gft_json->member(json, "name"));
    char name[160];
    (void)(given ? snprintf(name, sizeof name, "the material \"%.128s\"", given)
                 : snprintf(name, sizeof name, "materials[%d]", index));
    model_warn_if_invisible(file->load, converted, name, "if it should, raise its alpha");
    for (uint32_t i = 0; !converted->unlit && i < GFT_COUNT(omissions); i++) {
        if (!(file->reported_omissions >> i & 1) && shows(file, json, &omissions[i])) {
            file->reported_omissions |= 1u << i;
            model_warn(file->load, "%s is left out, first in %s: %s", omissions[i].extension, name,
                       omissions[i].effect);
        }
    }
}
