// graft build
#include "game.h"

static int build(int count, char **arguments) {
    gft_options options = {0};
    const int status = parse_arguments(&count, arguments,
                                       (const option[]){{"--release", .flag = &options.release},
                                                        {"--sanitize", .flag = &options.sanitize},
                                                        {0}});
    if (status != STATUS_OK || count > 1) {
        return status != STATUS_OK ? status : report_usage("give one set at most");
    }
    gft_error error;
    return game_build_only(count ? arguments[0] : ".", options, GFT_LOG_INFO, &error)
               ? STATUS_OK
               : report_failure(error.message);
}

const command build_command = {
    "build", "[SET]", "Build a set's modules, and those of the sets that it extends",
    "It builds as `graft run` does. With no SET, it is the one in the working directory.\n"
    "\nOptions:\n"
    "  --release   optimised, beside the development build\n"
    "  --sanitize  with AddressSanitizer, likewise\n",
    build};
