// Finds the tree that the runtime belongs to.
#include "install/paths.h"

#include "platform/files.h"
#include "platform/library.h"

#include <graft/host.h>

static install paths;

gft_name path_name(const char *folder, const char *path) {
    gft_path joined;
    return gft_path_join(&joined, folder, path) ? gft_names->intern(joined.text) : (gft_name){0};
}

static install paths_in_bundle(const char *runtime_folder) {
    const gft_name root = path_name(runtime_folder, OS_BUNDLE_ROOT);
    return (install){
        .modules = path_name(gft_name_text(root), BUNDLE_MODULES),
        .package = root,
        .content = path_name(gft_name_text(root), BUNDLE_BUILT_IN),
        .sets = path_name(gft_name_text(root), BUNDLE_BUILT_IN "/sets"),
        .bundle = root,
    };
}

static install paths_in_tree(const char *runtime_folder) {
    const char *libraries = gft_name_text(path_name(runtime_folder, GRAFT_RUNTIME_TO_LIBRARIES));
    const char *data = gft_name_text(path_name(runtime_folder, GRAFT_RUNTIME_TO_DATA));
    gft_path content = {""};
    gft_path_join(&content, data, "content");
    os_real_path(&content, content.text); // in a build tree it is a link to the checkout
    return (install){
        .modules = path_name(libraries, "graft/modules"),
        .package = path_name(libraries, "cmake/graft"),
        .packages = path_name(libraries, "graft/packages"),
        .content = path_name(content.text, ""),
        .sets = path_name(content.text, "sets"),
        .player = path_name(libraries, "graft/player" OS_PROGRAM_SUFFIX),
        .licences = path_name(data, "licenses"),
    };
}

bool install_locate(gft_error *error) {
    gft_path folder;
    if (!os_runtime_path(&folder) || !gft_path_join(&folder, folder.text, "..")) {
        return gft_fail(error, "cannot tell where the runtime's library is");
    }
    paths =
        gft_host->options()->shipped ? paths_in_bundle(folder.text) : paths_in_tree(folder.text);
    return (paths.modules.text && paths.package.text && paths.content.text && paths.sets.text) ||
           gft_fail(error, "the path %s is too long", folder.text);
}

const install *install_paths(void) {
    return &paths;
}
