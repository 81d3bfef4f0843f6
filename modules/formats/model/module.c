// The model module: registers its loaders.
#include "loaders.h"

#include <graft/json.h>
#include <graft/model.h>
#include <graft/module.h>
#include <graft/platform.h>
#include <graft/spatial.h>

static void attach(void) {
    model_attach_packer();
    model_attach_picking();
    gft_resource->loader(&(gft_loader){
        .struct_size = sizeof(gft_loader),
        .name = "gltf",
        .type = gft_type_of(gft_model),
        .extensions = ".gltf .glb",
        .recognize = gltf_is_binary,
        .decode = gltf_decode,
        .load = model_load_images,
        .placeholder = model_make_placeholder,
    });
    gft_resource->loader(&(gft_loader){
        .struct_size = sizeof(gft_loader),
        .name = "obj",
        .type = gft_type_of(gft_model),
        .extensions = ".obj",
        .decode = obj_decode,
        .load = model_load_images,
    });
}

static const gft_models_api functions = {model_create};

GFT_MODULE(model, provides(models, functions), uses(resource), uses(json), uses(platform),
           optional(spatial), attach);
