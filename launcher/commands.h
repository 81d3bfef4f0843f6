// The subcommands. Each takes the arguments after its name, and returns the exit status.
#ifndef LAUNCHER_COMMANDS_H
#define LAUNCHER_COMMANDS_H

#include <graft/json.h>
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
    describe_command, schema_command, new_command, build_command, bundle_command, reset_command;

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

// An option of a command. Exactly one of the two pointers is set.
typedef struct option {
    const char *name;
    bool *flag;
    const char **value; // of "--name value" or "--name=value"
} option;

// Takes the options, whose list ends with one that has no name, and moves the other arguments to
// the front. Returns STATUS_OK with their number in `count`, or reports the wrong usage.
int parse_arguments(int *count, char **arguments, const option *options);

// Every module has these interfaces, so they say nothing of it.
static inline bool is_implicit(const char *interface) {
    return !strcmp(interface, "log") || !strcmp(interface, "host") || !strcmp(interface, "names") ||
           !strcmp(interface, "alloc") || !strcmp(interface, "profile");
}

// Writes the names of the interfaces that a module has in one role, as a list.
void write_interface_names(gft_json_writer *out, const char *key, const gft_module_desc *module,
                           gft_role role);

// A log that drops every line.
void ignore_log(gft_log_level level, const char *module, const char *message, void *context);

// Reads a whole number in the range, with nothing after it but `terminator`.
bool parse_number(const char *text, char terminator, uint64_t least, uint64_t most,
                  uint64_t *value);

#endif
