// Builds a game, and tells which files its modules have a say in.
#include "game.h"

#include <graft/graft.h>

const char *const game_overrides[2] = {"scene.file=", "scene.skip_unknown_components=false"};

const char *game_here(void) {
    FILE *file = fopen("graft.json", "r");
    if (file) {
        (void)fclose(file);
    }
    return file ? "." : GFT_BUILT_IN("kit");
}

bool game_is_sound(gft_error *error) {
    gft_problem_info problem;
    for (uint32_t i = 0; gft_host->problem_at(i, &problem); i++) {
        if (problem.code == GFT_NEWS_BUILD_FAILED) {
            return gft_fail(error, "the build failed:\n%s", problem.reason);
        }
        if (strncmp(gft_name_text(problem.event), "module.", strlen("module.")) == 0) {
            return gft_fail(error, "the module \"%s\" did not start: %s",
                            gft_name_text(problem.name), problem.reason);
        }
    }
    return true;
}

gft_runtime *game_build(const char *set, gft_options options, gft_log_level log_level,
                        gft_error *error) {
    options.no_watch = true;
    options.threads = 1;
    gft_runtime *runtime =
        gft_runtime_create(&(gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc),
                                               .set = set,
                                               .host = gft_module_entry,
                                               .log_level = log_level,
                                               .options = options,
                                               .only_module = "builder"},
                           error);
    if (runtime && !game_is_sound(NULL)) {
        gft_runtime_destroy(runtime);
        gft_fail(error, "the build failed"); // the log has said why
        return NULL;
    }
    return runtime;
}

bool game_build_only(const char *set, gft_options options, gft_log_level log_level,
                     gft_error *error) {
    gft_runtime *runtime = game_build(set, options, log_level, error);
    if (runtime) {
        gft_runtime_destroy(runtime);
    }
    return runtime != NULL;
}

gft_runtime *game_open_loaders(gft_error *error) {
    return gft_runtime_create(
        &(gft_runtime_desc){.set = GFT_BUILT_IN("check"),
                            .host = gft_module_entry,
                            .log = ignore_log,
                            .options = {.headless = true, .no_watch = true, .lockstep = true}},
        error);
}

bool game_concerns(const char *file) {
    const gft_type *type = gft_resource ? gft_resource->type_of_path(file) : NULL;
    return type != gft_type_of(gft_model) && type != gft_type_of(gft_image) &&
           type != gft_type_of(gft_sound) && type != gft_type_of(gft_music) &&
           type != gft_type_of(gft_font);
}
