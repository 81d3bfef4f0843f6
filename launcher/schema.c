// graft schema
#include "game.h"

static int schema(int count, char **arguments) {
    gft_schemas_desc desc = {0};
    const int status = parse_arguments(
        &count, arguments, (const option[]){{"--build-step", .flag = &desc.is_build_step}, {0}});
    if (status != STATUS_OK || count != 2 || !arguments[1][0]) {
        return status != STATUS_OK ? status : report_usage("give a set, and the folder to write");
    }
    desc.set = arguments[0];
    desc.folder = arguments[1];
    gft_error error;
    const gft_runtime_desc bare = {.options = {.no_watch = true, .threads = 1}};
    gft_runtime *runtime = desc.is_build_step
                               ? gft_runtime_create(&bare, &error)
                               : game_build(desc.set, bare.options, GFT_LOG_WARNING, &error);
    const bool ok = runtime && gft_runtime_write_schemas(runtime, &desc, &error);
    if (runtime) {
        gft_runtime_destroy(runtime);
    }
    return ok || desc.is_build_step ? STATUS_OK : report_failure(error.message);
}

const command schema_command = {
    "schema", "SET DIR", "Write JSON Schemas for a set's files, with its own components",
    "DIR gets set.schema.json, scene.schema.json and one for each other kind of file.\n"
    "\nOptions:\n"
    "  --build-step  for use in a build: build nothing, and pass over what is missing or broken\n",
    schema};
