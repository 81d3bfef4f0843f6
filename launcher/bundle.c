// graft bundle
#include "commands.h"

#include <graft/graft.h>
#include <graft/runtime.h>

// The builder's settings, which say how the set's own modules are built.
GFT_STRUCT(build_settings,
    (array(gft_name), sources),
    (gft_name, cmake),
    (gft_name, build_type),
    (bool, optimise),
    (array(gft_name), command));

typedef struct bundle_job {
    gft_bundle_desc desc;
    gft_path project;
    gft_path everyday_build;
    gft_path optimised_build;
    gft_error error;
} bundle_job;

// What it writes is shown only if it fails.
static bool run_step(bundle_job *b, const char *const *arguments) {
    gft_error cause;
    gft_process *process = gft_platform->start_process(arguments, b->project.text, &cause);
    if (!process) {
        return gft_fail(&b->error, "cannot run `%s`: %s; is it installed?", arguments[0],
                        cause.message);
    }
    static char output[1 << 16];
    static char rest[4096];
    size_t length = 0;
    for (size_t got = 1; got;) {
        const bool has_room = length < sizeof output;
        got = gft_platform->read_process(process, has_room ? output + length : rest,
                                         has_room ? sizeof output - length : sizeof rest, true);
        length += has_room ? got : 0;
    }
    int status = 0;
    const bool ok = gft_platform->process_ended(process, &status) && status == 0;
    gft_platform->close_process(process);
    if (!ok) {
        (void)fwrite(output, 1, length, stderr);
    }
    return ok || gft_fail(&b->error, "the build failed, so no bundle was written");
}

// In a folder of its own, so that a running game does not take these libraries for new builds.
static bool build_with_cmake(bundle_job *b, const char *everyday) {
    gft_path cache;
    char package[sizeof(gft_path) + 16];
    if (!gft_path_join(&b->everyday_build, b->project.text, everyday) ||
        !gft_path_join(&b->optimised_build, b->everyday_build.text, "optimised") ||
        !gft_path_join(&cache, b->optimised_build.text, "CMakeCache.txt")) {
        return gft_fail(&b->error, "the build folder's path is too long");
    }
    const char *folder = b->desc.optimised_build = b->optimised_build.text;
    b->desc.everyday_build = b->everyday_build.text;
    gft_platform->remove_file(cache.text); // the project may have moved since
    (void)snprintf(package, sizeof package, "-Dgraft_DIR:PATH=%s", gft_host->package_folder());
    gft_process *ninja =
        gft_platform->start_process((const char *const[]){"ninja", "--version", NULL}, NULL, NULL);
    const char *generator = ninja ? "-GNinja" : NULL;
    if (ninja) {
        gft_platform->close_process(ninja);
    }
    gft_log_info("building %s, optimised", b->project.text);
    return run_step(b, (const char *const[]){"cmake", "-S", b->project.text, "-B", folder, package,
                                             "-DCMAKE_BUILD_TYPE=Release", generator, NULL}) &&
           run_step(b,
                    (const char *const[]){"cmake", "--build", folder, "--config", "Release", NULL});
}

static bool build_with_command(bundle_job *b, const build_settings *settings) {
    const char *arguments[256] = {0};
    if (settings->command.count >= GFT_COUNT(arguments)) {
        return gft_fail(&b->error, "the build command has too many words");
    }
    for (uint32_t i = 0; i < settings->command.count; i++) {
        arguments[i] = gft_name_text(settings->command.items[i]);
    }
    gft_log_info("building with the set's own command, which decides how optimised the game is");
    return run_step(b, arguments);
}

static bool build(bundle_job *b, gft_runtime *runtime) {
    build_settings settings = gft_defaults(build_settings);
    const bool ok =
        gft_runtime_read_settings(runtime, b->desc.set, "builder", gft_type_of(build_settings),
                                  &settings, &b->project, &b->error) &&
        gft_path_join(&b->project, b->project.text, "..") &&
        (settings.cmake.text ? build_with_cmake(b, settings.cmake.text)
                             : !settings.command.count || build_with_command(b, &settings));
    gft_array_free(&settings.sources);
    gft_array_free(&settings.command);
    return ok;
}

static int parse(gft_bundle_desc *desc, int count, char **arguments) {
    for (int i = 0; i < count; i++) {
        if (strncmp(arguments[i], "--name=", 7) == 0) {
            desc->name = arguments[i] + 7;
        } else if (strcmp(arguments[i], "--name") == 0 && i + 1 < count) {
            desc->name = arguments[++i];
        } else if (is_option(arguments[i]) || !arguments[i][0] || desc->folder) {
            return report_usage("unexpected \"%s\"", arguments[i]);
        } else {
            *(desc->set ? &desc->folder : &desc->set) = arguments[i];
        }
    }
    return desc->folder ? STATUS_OK : report_usage("give a set, and the folder to write");
}

static int bundle(int count, char **arguments) {
    bundle_job b = {.desc.extra_set = INSPECTOR_SET};
    const int status = parse(&b.desc, count, arguments);
    if (status != STATUS_OK) {
        return status;
    }
    gft_runtime *runtime = gft_runtime_create(
        &(gft_runtime_desc){.host = gft_module_entry, .options = {.no_watch = true, .threads = 1}},
        &b.error);
    if (!runtime) {
        return report_failure(b.error.message);
    }
#if !defined(__OPTIMIZE__) && !defined(NDEBUG)
    gft_log_warning("this Graft is an unoptimised build, and so the bundle's engine will be too");
#endif
    gft_path program;
    const bool ok = build(&b, runtime) && gft_runtime_bundle(runtime, &b.desc, &program, &b.error);
    gft_runtime_destroy(runtime);
    if (ok) {
        (void)printf("Give players the folder %s. They start %s\n", b.desc.folder, program.text);
    }
    return ok ? STATUS_OK : report_failure(b.error.message);
}

const command bundle_command = {
    "bundle", "SET DIR", "Write a folder to give to players, started by DIR/NAME",
    "DIR must be new, empty, or an earlier bundle, in which files of your own are kept.\n"
    "\nOptions:\n"
    "  --name NAME            the program's name (the default is the set's)\n",
    bundle};
