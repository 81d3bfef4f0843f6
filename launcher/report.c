// The messages with which a command, or a bundle's program, gives up.
#include "commands.h"

static const char *program_name = "graft";
static const char *command_name;

void report_as(const char *program, const char *subcommand) {
    program_name = program;
    command_name = subcommand;
}

int report_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "%s: ", program_name);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "\nTry `%s %s%s--help`.\n", program_name,
                  command_name ? command_name : "", command_name ? " " : "");
    return STATUS_USAGE;
}

void ignore_log(gft_log_level level, const char *module, const char *message, void *context) {
    (void)level, (void)module, (void)message, (void)context;
}

int report_failure(const char *message) {
    (void)fprintf(stderr, "%s: %s\n", program_name, message);
    return STATUS_FAILED;
}
