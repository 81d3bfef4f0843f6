// graft bundle
#include "game.h"

static int bundle(int count, char **arguments) {
    gft_bundle_desc desc = {.extra_set = INSPECTOR_SET};
    const int status =
        parse_arguments(&count, arguments, (const option[]){{"--name", .value = &desc.name}, {0}});
    if (status != STATUS_OK || count != 2 || !arguments[0][0] || !arguments[1][0]) {
        return status != STATUS_OK ? status : report_usage("give a set, and the folder to write");
    }
    desc.set = arguments[0];
    desc.folder = arguments[1];
    gft_error error;
    gft_runtime *runtime =
        game_build(desc.set, (gft_options){.release = true}, GFT_LOG_INFO, &error);
    if (!runtime) {
        return report_failure(error.message);
    }
#if !defined(__OPTIMIZE__) && !defined(NDEBUG)
    gft_log_warning("this Graft is an unoptimised build, and so the bundle's engine will be too");
#endif
    gft_path program;
    const bool ok = gft_runtime_bundle(runtime, &desc, &program, &error);
    gft_runtime_destroy(runtime);
    if (ok) {
        (void)printf("Give players the folder %s. They start %s\n", desc.folder, program.text);
    }
    return ok ? STATUS_OK : report_failure(error.message);
}

const command bundle_command = {
    "bundle", "SET DIR", "Write a folder to give to players, started by DIR/NAME",
    "DIR must be new, empty, or an earlier bundle, in which files of your own are kept.\n"
    "\nOptions:\n"
    "  --name NAME            the program's name (the default is the set's)\n",
    bundle};
