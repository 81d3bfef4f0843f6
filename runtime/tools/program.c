// What a program may ask before it has a runtime.
#include "platform/files.h"
#include "platform/system.h"
#include "platform/tooling.h"

#include <graft/runtime.h>

bool gft_runtime_absolute_path(gft_path *out, const char *path) {
    return gft_platform->absolute_path(out, path);
}

char **gft_runtime_prepare_program(char **arguments) {
    os_tooling_begin(arguments);
    return os_prepare_program(arguments);
}

const char *gft_runtime_version(void) {
    return GRAFT_VERSION;
}

bool gft_runtime_sanitize(gft_error *error) {
    return os_sanitize(error);
}

const char *gft_runtime_suggest(gft_spelling *spelling, const char *known) {
    gft_names->consider(spelling, known);
    return gft_names->hint(spelling);
}

bool gft_runtime_find_game(gft_path *set, const char *file) {
    gft_path folder;
    bool goes_on = os_absolute_path(&folder, file);
    while (goes_on) {
        const size_t length = strlen(folder.text);
        goes_on = gft_path_join(&folder, folder.text, "..") && strlen(folder.text) < length &&
                  !os_is_public_folder(folder.text);
        if (goes_on && gft_path_join(set, folder.text, "graft.json") &&
            os_file_status(set->text).kind == GFT_ENTRY_FILE) {
            return true;
        }
    }
    return false;
}
