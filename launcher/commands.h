// The subcommands. Each takes the arguments after its name, and returns the exit status.
#ifndef LAUNCHER_COMMANDS_H
#define LAUNCHER_COMMANDS_H

#include <graft/runtime.h>

// The built-in set that `--inspect` adds. It names the modules, so that the runtime need not.
#define INSPECTOR_SET GFT_BUILT_IN("inspect")

enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

typedef struct command {
    const char *name;
    const char *arguments; // for the usage line
    const char *summary;
    const char *options; // their help, or NULL
    int (*run)(int count, char **arguments);
} command;

extern const command run_command, edit_command, view_command, check_command, list_command,
    new_command, bundle_command, reset_command;

// Names the program, and its subcommand or NULL, in the messages that follow.
void report_as(const char *program, const char *subcommand);
// Each prints its message to standard error, and returns the status for it.
GFT_PRINTF(1, 2) int report_usage(const char *format, ...);
int report_failure(const char *message);

// Whether the argument looks like an option. A lone "-" does not.
static inline bool is_option(const char *argument) {
    return argument[0] == '-' && argument[1];
}

static inline bool asks_for_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

// Reads a whole number in the range, with nothing after it but `terminator`.
bool parse_number(const char *text, char terminator, uint64_t least, uint64_t most,
                  uint64_t *value);

#endif
