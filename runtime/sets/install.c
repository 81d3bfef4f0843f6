// Finds the tree that the runtime belongs to.
#include "sets/install.h"

#include "platform/files.h"
#include "platform/library.h"

static install paths;

gft_name path_name(const char *folder, const char *path) {
    gft_path joined;
    return gft_path_join(&joined, folder, path) ? gft_names->intern(joined.text) : (gft_name){0};
}

bool install_locate(gft_error *error) {
    gft_path folder;
    gft_path content;
    if (!os_runtime_path(&folder) || !gft_path_join(&folder, folder.text, "..") ||
        !gft_path_join(&content, folder.text, GRAFT_LIBRARY_TO_DATA "/content")) {
        return gft_fail(error, "cannot tell where the runtime's library is");
    }
    os_real_path(&content, content.text); // in a build tree it is a link to the checkout
    paths = (install){
        .modules = path_name(folder.text, "graft/modules"),
        .package = path_name(folder.text, "cmake/graft"),
        .content = path_name(content.text, ""),
        .sets = path_name(content.text, "sets"),
    };
    return (paths.modules.text && paths.package.text && paths.content.text && paths.sets.text) ||
           gft_fail(error, "out of memory");
}

const install *install_paths(void) {
    return &paths;
}
