// The model module: registers its loaders.
#include "loaders.h"
#include "rig/rig.h"

#include <graft/animation.h>
#include <graft/json.h>
#include <graft/model.h>
#include <graft/module.h>
#include <graft/platform.h>
#include <graft/renderer.h>
#include <graft/spatial.h>
#include <graft/types.h>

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
    if (gft_scene) {
        gft_resource->loader(&(gft_loader){
            .struct_size = sizeof(gft_loader),
            .name = "level",
            .type = gft_type_of(gft_scene_file),
            .extensions = ".gltf .glb",
            .decode = level_decode,
            .load = level_load,
            .embeds = gft_type_of(gft_model),
        });
    }
}

static const gft_models_api functions = {model_create, model_assemble};

GFT_MODULE(model, provides(models, functions), uses(resource), uses(json), uses(platform),
           uses(types), optional(images), optional(spatial), optional(scene), attach);
