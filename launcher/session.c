// Runs a set to its end, and saves the files that were asked for.
#include "session.h"

#include <graft/graft.h>

// Checked at the start too, so that a long run is not wasted on a mistyped path.
static bool can_save(const char *option, const char *path, bool has_module, const char *module,
                     gft_error *error) {
    gft_path folder;
    if (path && !has_module) {
        return gft_fail(error, "%s needs a running %s module, and this set has none", option,
                        module);
    }
    if (path && gft_platform->absolute_path(&folder, path) &&
        gft_path_join(&folder, folder.text, "..") &&
        gft_platform->entry_kind(folder.text) != GFT_ENTRY_FOLDER) {
        return gft_fail(error, "cannot write %s: there is no folder %s", path, folder.text);
    }
    return true;
}

static bool can_save_all(const session *s, gft_error *error) {
    return can_save("--screenshot", s->screenshot, gft_renderer != NULL, "renderer", error) &&
           can_save("--dump", s->dump, gft_scene != NULL, "scene", error);
}

static bool save_all(const session *s, gft_error *error) {
    if (!can_save_all(s, error) || (s->dump && !gft_scene->dump(s->dump, error)) ||
        (s->screenshot && !gft_renderer->screenshot(s->screenshot, error))) {
        return false;
    }
    if (s->screenshot) {
        gft_log_info("saved the last frame as %s", s->screenshot);
    }
    return true;
}

int session_run(session *s) {
    gft_error error;
    s->desc.host = gft_module_entry;
    s->desc.quit_on_signal = true;
    gft_runtime *runtime = gft_runtime_create(&s->desc, &error);
    if (!runtime) {
        return report_failure(error.message);
    }
    bool ok = can_save_all(s, &error);
    while (ok && gft_runtime_step(runtime)) {
    }
    ok = ok && save_all(s, &error);
    const bool succeeded = gft_runtime_destroy(runtime);
    return !ok ? report_failure(error.message) : succeeded ? STATUS_OK : STATUS_FAILED;
}
