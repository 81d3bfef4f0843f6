// The draco module: decompresses glTF's meshes and point clouds, through Draco.
#include "decoder.h"

#include <graft/module.h>

static void attach(void) {
    const gft_draco_fn typed = draco_decompress;
    gft_resource->decompressor(GFT_DECOMPRESSOR_DRACO, (gft_function)typed);
}

GFT_MODULE(draco, uses(resource), attach, not_saved, shipped_for("KHR_draco_mesh_compression"));
