// Finds the running modules that a capture or a save knows by name alone.
#include "files.h"

bool scene_module_named(gft_name name, gft_module_info *info) {
    for (uint32_t i = 0; gft_host->module_at(i, info); i++) {
        if (info->name == name.text) {
            return true;
        }
    }
    return false;
}

gft_module scene_owner_named(gft_name name) {
    gft_module_info info;
    return scene_module_named(name.text ? name : gft_names->find("ecs"), &info) ? info.module
                                                                                : gft_self;
}
