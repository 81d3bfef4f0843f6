// graft reset
#include "commands.h"

#include <graft/runtime.h>

static int reset(int count, char **arguments) {
    const char *module = NULL;
    uint64_t process_id = 0;
    bool moves = false;
    for (int i = 0; i < count; i++) {
        if (strcmp(arguments[i], "--pid") == 0) {
            if (++i == count || !parse_number(arguments[i], '\0', 1, INT32_MAX, &process_id)) {
                return report_usage("--pid needs a process id");
            }
        } else if (strcmp(arguments[i], "--process") == 0) {
            moves = true;
        } else if (module || is_option(arguments[i])) {
            return report_usage("unexpected \"%s\"", arguments[i]);
        } else {
            module = arguments[i];
        }
    }
    if (moves && module) {
        return report_usage("--process moves the whole game, so it takes no MODULE");
    }
    gft_error error;
    const bool ok = moves ? gft_runtime_send_move((int)process_id, &error)
                          : gft_runtime_send_reset((int)process_id, module, &error);
    return ok ? STATUS_OK : report_failure(error.message);
}

const command reset_command = {
    "reset", "[MODULE]", "Start a module of a running game afresh, or the whole game",
    "The modules that need MODULE start afresh with it. The process goes on.\n\n"
    "Options:\n"
    "  --process  keep the world, and move it into a new process with the newest builds\n"
    "  --pid N    which game, if several run and the working directory does not tell\n",
    reset};
