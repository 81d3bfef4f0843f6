#include "trial.h"

#include <graft/graft.h>
#include <graft/runtime.h>

enum { RELOADS = 2, FRAMES_BETWEEN = 5 };

static void add_warning(findings *found, const char *module, const char *message) {
    const size_t length = strlen(found->warnings);
    (void)snprintf(found->warnings + length, sizeof found->warnings - length, "%s: %s\n", module,
                   message);
}

static void hear_set(gft_log_level level, const char *module, const char *message, void *context) {
    findings *found = context;
    if (level == GFT_LOG_ERROR && !found->error.message[0]) {
        gft_fail(&found->error, "%s: %s", module, message);
    } else {
        add_warning(found, module, message);
    }
}

// Away from its game a module may well lack content, so other modules' errors are warnings.
static void hear_library(gft_log_level level, const char *module, const char *message,
                         void *context) {
    const bool is_serious =
        level == GFT_LOG_ERROR && (strcmp(module, "runtime") == 0 || strcmp(module, "memory") == 0);
    hear_set(is_serious ? GFT_LOG_ERROR : GFT_LOG_WARNING, module, message, context);
}

static gft_runtime_desc desc_for(const char *set, gft_log_fn hear, findings *found) {
    return (gft_runtime_desc){.set = set,
                              .host = gft_module_entry,
                              .log_level = GFT_LOG_WARNING,
                              .log = hear,
                              .log_context = found,
                              .options = {.headless = true, .lockstep = true, .trial = true}};
}

static void conclude(gft_runtime *runtime, const gft_error *refusal, findings *found) {
    if (!(runtime && gft_runtime_destroy(runtime)) && !found->error.message[0]) {
        gft_fail(&found->error, "%s", runtime ? "it ended in failure" : refusal->message);
    }
}

void trial_of_set(const char *set, findings *found) {
    gft_runtime_desc desc = desc_for(set, hear_set, found);
    desc.options.no_watch = true;
    gft_error refusal;
    gft_runtime *runtime = gft_runtime_create(&desc, &refusal);
    if (runtime) {
        gft_runtime_step(runtime);
    }
    conclude(runtime, &refusal, found);
}

static gft_module module_from(const char *path, gft_module_status *status) {
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        if (gft_host->module_status(info.module, status) &&
            strcmp(gft_path_name(gft_name_text(status->path)), gft_path_name(path)) == 0) {
            return info.module;
        }
    }
    return (gft_module){0};
}

static void cycle(gft_runtime *runtime, const char *path, findings *found) {
    for (uint32_t reloads = 0; reloads <= RELOADS && !found->error.message[0]; reloads++) {
        for (int frame = 0; frame < FRAMES_BETWEEN; frame++) {
            if (!gft_runtime_step(runtime)) {
                add_warning(found, "check", "it ended the run before the check was done");
                return;
            }
        }
        gft_module_status status;
        const gft_module module = module_from(path, &status);
        if (gft_is_null(module) || !status.reloadable) {
            return;
        }
        if (status.generation != reloads + 1 && !found->error.message[0]) {
            gft_fail(&found->error, "it did not reload: %s", gft_name_text(status.refusal));
        } else if (reloads < RELOADS) {
            gft_host->reload(module);
        }
    }
}

void trial_of_library(const char *path, findings *found) {
    gft_runtime_desc desc = desc_for(GFT_BUILT_IN("check"), hear_library, found);
    desc.library = path;
    desc.options.audit = true;
    gft_error refusal;
    gft_runtime *runtime = gft_runtime_create(&desc, &refusal);
    if (runtime) {
        cycle(runtime, path, found);
    }
    conclude(runtime, &refusal, found);
}
