// The `graft` command: picks the subcommand, and gives help.
#include "commands.h"

#include <graft/runtime.h>

static const command *const commands[] = {&run_command,    &edit_command, &view_command,
                                          &check_command,  &list_command, &describe_command,
                                          &schema_command, &new_command,  &build_command,
                                          &bundle_command, &reset_command};

static void print_overview(FILE *stream) {
    (void)fputs("Graft is a game-engine runtime that you never restart.\n\nUsage: graft COMMAND "
                "[ARGUMENTS]\n\n",
                stream);
    for (size_t i = 0; i < GFT_COUNT(commands); i++) {
        (void)fprintf(stream, "  %-8s %-19s %s\n", commands[i]->name, commands[i]->arguments,
                      commands[i]->summary);
    }
    (void)fputs("\n`graft COMMAND --help` lists a command's options; `graft --version` prints the "
                "version.\n"
                "The exit status is 0 for success, 1 for failure and 2 for wrong usage.\n",
                stream);
}

static int dispatch(const command *current, int count, char **arguments) {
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
    arguments = gft_runtime_prepare_program(arguments);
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
    gft_spelling spelling = {.wanted = name};
    const char *hint = gft_runtime_suggest(&spelling, "--version");
    for (size_t i = 0; i < GFT_COUNT(commands); i++) {
        hint = gft_runtime_suggest(&spelling, commands[i]->name);
        if (strcmp(name, commands[i]->name) == 0) {
            report_as("graft", name);
            return dispatch(commands[i], count - 2, arguments + 2);
        }
    }
    return report_usage("unknown %s \"%s\"%s", is_option(name) ? "option" : "command", name, hint);
}
