// Runs a set to its end, and saves the files that were asked for.
#include "session.h"

#include <graft/graft.h>

// One of the files that are written when the run ends.
typedef struct final_output {
    gft_output_kind kind;
    const char *option;
    const char *path; // NULL if it was not asked for
    const char *module;
    bool has_module;
} final_output;

static bool can_save(gft_runtime *runtime, final_output output, gft_error *error) {
    gft_path folder;
    if (output.path && !output.has_module) {
        return gft_fail(error, "%s needs a running %s module, and this set has none", output.option,
                        output.module);
    }
    if (output.path && gft_platform->absolute_path(&folder, output.path) &&
        gft_path_join(&folder, folder.text, "..") &&
        gft_platform->entry_kind(folder.text) != GFT_ENTRY_FOLDER) {
        return gft_fail(error, "cannot write %s: there is no folder %s", output.path, folder.text);
    }
    return gft_runtime_reserve_output(runtime, output.kind, output.path, error);
}

// Checked at the start too, so that a long run is not wasted on a mistyped path.
static bool can_save_all(gft_runtime *runtime, const session *s, gft_error *error) {
    const final_output screenshot = {GFT_OUTPUT_SCREENSHOT, "--screenshot", s->screenshot,
                                     "renderer", gft_renderer != NULL};
    const final_output dump = {GFT_OUTPUT_DUMP, "--dump", s->dump, "scene", gft_scene != NULL};
    return can_save(runtime, screenshot, error) && can_save(runtime, dump, error);
}

static bool save_all(gft_runtime *runtime, const session *s, gft_error *error) {
    if (!can_save_all(runtime, s, error) || (s->dump && !gft_scene->dump(s->dump, error)) ||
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
    bool ok = can_save_all(runtime, s, &error);
    while (ok && gft_runtime_step(runtime)) {
    }
    ok = ok && save_all(runtime, s, &error);
    const bool succeeded = gft_runtime_destroy(runtime);
    return !ok ? report_failure(error.message) : succeeded ? STATUS_OK : STATUS_FAILED;
}
