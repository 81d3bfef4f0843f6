// The material module: loaders for material files and shaders. It needs no GPU.
#include "parameters.h"
#include "shader.h"

#include <graft/json.h>
#include <graft/module.h>
#include <graft/platform.h>

enum { MATERIAL_VERSION = 1 };

static bool check_fraction(const gft_json_document *document, const char *key, float value,
                           gft_error *error) {
    if (value >= 0 && value <= 1) {
        return true;
    }
    gft_fail(error, "%g is out of range; give a number from 0 to 1", (double)value);
    return gft_json->locate(document, gft_json->member(gft_json->root(document), key), error);
}

static gft_material_data *new_material(gft_load *load) {
    gft_material_data *material = gft_new(load->allocator, gft_material_data, 1);
    if (!material) {
        gft_fail(&load->error, "out of memory");
        return NULL;
    }
    *material = gft_defaults(gft_material_data);
    load->data = material;
    return material;
}

static bool load_material(gft_load *load) {
    gft_error *error = &load->error;
    gft_material_data *material = new_material(load);
    gft_json_document *document = material ? gft_json->parse(load->bytes, load->path, error) : NULL;
    if (!document) {
        return false;
    }
    const gft_json_reader reader = {.struct_size = sizeof reader,
                                    .document = document,
                                    .allocator = load->allocator,
                                    .holder = load->resource};
    const bool loaded =
        gft_json->check_version(document, MATERIAL_VERSION, error) &&
        gft_json->read(&reader, gft_json->root(document), gft_type_of(gft_material_data), material,
                       error) &&
        check_fraction(document, "metallic", material->metallic, error) &&
        check_fraction(document, "roughness", material->roughness, error) &&
        check_fraction(document, "alpha_cutoff", material->alpha_cutoff, error) &&
        check_fraction(document, "transmission", material->transmission, error) &&
        check_fraction(document, "clearcoat", material->clearcoat, error) &&
        check_fraction(document, "clearcoat_roughness", material->clearcoat_roughness, error) &&
        parameters_read(load, &reader, material);
    gft_json->close(document);
    return loaded;
}

// A magenta that no lighting hides.
static bool make_error_material(gft_load *load) {
    gft_material_data *material = new_material(load);
    if (!material) {
        return false;
    }
    material->base_color = (gft_color){1, 0, 1, 1};
    material->unlit = true;
    material->double_sided = true;
    return true;
}

static void pack_material(gft_packing *packing, const void *data) {
    gft_material_pack(packing, data);
}

static bool unpack_material(gft_load *load) {
    gft_material_data *material = new_material(load);
    return material && gft_material_unpack(load, material);
}

static void attach(void) {
    gft_resource->packer(&(gft_packer){
        .type = gft_type_of(gft_material), .pack = pack_material, .unpack = unpack_material});
    gft_resource->packer(
        &(gft_packer){.type = gft_type_of(gft_shader), .pack = shader_pack, .unpack = shader_load});
    gft_resource->loader(&(gft_loader){.struct_size = sizeof(gft_loader),
                                       .name = "material",
                                       .type = gft_type_of(gft_material),
                                       .extensions = ".material.json",
                                       .load = load_material,
                                       .placeholder = make_error_material});
    gft_resource->loader(&(gft_loader){.struct_size = sizeof(gft_loader),
                                       .name = "shader",
                                       .type = gft_type_of(gft_shader),
                                       .extensions = ".glsl",
                                       .decode = shader_load,
                                       .placeholder = shader_make_empty});
}

GFT_MODULE(material, uses(resource), uses(json), uses(platform), attach,
           formats(material = gft_material_data));
