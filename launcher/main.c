// The `graft` command: picks the subcommand, and gives help.
#include "commands.h"

#include <graft/runtime.h>

static const command *const commands[] = {&run_command,  &view_command, &check_command,
                                          &list_command, &new_command,  &reset_command};
static const command *current;

int report_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("graft: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "\nTry `graft %s%s--help`.\n", current ? current->name : "",
                  current ? " " : "");
    return STATUS_USAGE;
}

int report_failure(const char *message) {
    (void)fprintf(stderr, "graft: %s\n", message);
    return STATUS_FAILED;
}

bool parse_number(const char *text, char terminator, uint64_t least, uint64_t most,
                  uint64_t *value) {
    const char *c = text;
    for (*value = 0; *c >= '0' && *c <= '9' && *value <= most / 10; c++) {
        *value = *value * 10 + (uint64_t)(*c - '0');
    }
    return c > text && *c == terminator && *value >= least && *value <= most;
}

static void print_overview(FILE *stream) {
    (void)fputs("Graft is a game-engine runtime that you never restart.\n\nUsage: graft COMMAND "
                "[ARGUMENTS]\n\n",
                stream);
    for (size_t i = 0; i < GFT_COUNT(commands); i++) {
        (void)fprintf(stream, "  %-5s %-18s %s\n", commands[i]->name, commands[i]->arguments,
                      commands[i]->summary);
    }
    (void)fputs("\n`graft COMMAND --help` lists a command's options; `graft --version` prints the "
                "version.\n"
                "The exit status is 0 for success, 1 for failure and 2 for wrong usage.\n",
                stream);
}

static bool asks_for_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static int dispatch(int count, char **arguments) {
    for (int i = 0; i < count && strcmp(arguments[i], "--") != 0; i++) {
        if (asks_for_help(arguments[i])) {
            (void)printf("Usage: graft %s %s\n\n%s.\n%s", current->name, current->arguments,
                         current->summary, current->options);
            return STATUS_OK;
        }
    }
    return current->run(count, arguments);
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    const char *name = arguments[1];
    if (asks_for_help(name) || strcmp(name, "help") == 0) {
        print_overview(stdout);
        return STATUS_OK;
    }
    if (strcmp(name, "--version") == 0) {
        (void)printf("graft %s (SDK version %d)\n", gft_runtime_version(), GFT_SDK_VERSION);
        return STATUS_OK;
    }
    for (size_t i = 0; i < GFT_COUNT(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            current = commands[i];
            return dispatch(count - 2, arguments + 2);
        }
    }
    return report_usage("unknown %s \"%s\"", is_option(name) ? "option" : "command", name);
}
