// Runs a set or a module's library for `check`, and collects what is logged.
#include "trial.h"

#include <graft/graft.h>
#include <graft/runtime.h>

enum { RELOADS = 2, FRAMES_BETWEEN = 5 };

static void add_warning(trial_result *result, const char *module, const char *message) {
    const size_t length = strlen(result->warnings);
    (void)snprintf(result->warnings + length, sizeof result->warnings - length, "%s: %s\n", module,
                   message);
}

static void log_for_set(gft_log_level level, const char *module, const char *message,
                        void *context) {
    trial_result *result = context;
    if (level == GFT_LOG_ERROR && !result->error.message[0]) {
        gft_fail(&result->error, "%s: %s", module, message);
    } else {
        add_warning(result, module, message);
    }
}

// Away from its game a module may well lack content, so other modules' errors are warnings.
static void log_for_library(gft_log_level level, const char *module, const char *message,
                            void *context) {
    const bool is_serious =
        level == GFT_LOG_ERROR && (strcmp(module, "runtime") == 0 || strcmp(module, "memory") == 0);
    log_for_set(is_serious ? GFT_LOG_ERROR : GFT_LOG_WARNING, module, message, context);
}

static gft_runtime_desc desc_for(const char *set, gft_log_fn log, trial_result *result) {
    return (gft_runtime_desc){.set = set,
                              .host = gft_module_entry,
                              .log_level = GFT_LOG_WARNING,
                              .log = log,
                              .log_context = result,
                              .options = {.headless = true, .lockstep = true, .trial = true}};
}

static void finish_trial(gft_runtime *runtime, const gft_error *start_error, trial_result *result) {
    if (!(runtime && gft_runtime_destroy(runtime)) && !result->error.message[0]) {
        gft_fail(&result->error, "%s", runtime ? "it ended in failure" : start_error->message);
    }
}

void trial_of_set(const char *set, trial_result *result) {
    gft_runtime_desc desc = desc_for(set, log_for_set, result);
    desc.options.no_watch = true;
    gft_error start_error;
    gft_runtime *runtime = gft_runtime_create(&desc, &start_error);
    if (runtime) {
        gft_runtime_step(runtime);
    }
    finish_trial(runtime, &start_error, result);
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

static void run_reloads(gft_runtime *runtime, const char *path, trial_result *result) {
    for (uint32_t reloads = 0; reloads <= RELOADS && !result->error.message[0]; reloads++) {
        for (int frame = 0; frame < FRAMES_BETWEEN; frame++) {
            if (!gft_runtime_step(runtime)) {
                add_warning(result, "check", "it ended the run before the check was done");
                return;
            }
        }
        gft_module_status status;
        const gft_module module = module_from(path, &status);
        if (gft_is_null(module) || !status.reloadable) {
            return;
        }
        if (status.generation != reloads + 1 && !result->error.message[0]) {
            gft_fail(&result->error, "it did not reload: %s", gft_name_text(status.refusal));
        } else if (reloads < RELOADS) {
            gft_host->reload(module);
        }
    }
}

void trial_of_library(const char *path, trial_result *result) {
    gft_runtime_desc desc = desc_for(GFT_BUILT_IN("check"), log_for_library, result);
    desc.library = path;
    desc.options.audit = true;
    gft_error start_error;
    gft_runtime *runtime = gft_runtime_create(&desc, &start_error);
    if (runtime) {
        run_reloads(runtime, path, result);
    }
    finish_trial(runtime, &start_error, result);
}
