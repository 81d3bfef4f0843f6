// Reads the options of the commands that run no set to its end.
#include "commands.h"

static int take_option(int count, char **arguments, int *at, const option *options) {
    const char *argument = arguments[*at];
    const size_t length = strcspn(argument, "=");
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)length, argument);
    gft_spelling spelling = {.wanted = name};
    const char *hint = "";
    for (const option *o = options; o->name; o++) {
        hint = gft_runtime_suggest(&spelling, o->name);
        if (strcmp(o->name, name) != 0) {
            continue;
        }
        if (o->flag) {
            *o->flag = true;
            return argument[length] ? report_usage("%s takes no value", name) : STATUS_OK;
        }
        *o->value = argument[length]  ? argument + length + 1
                    : *at + 1 < count ? arguments[++*at]
                                      : "";
        return **o->value ? STATUS_OK : report_usage("%s needs a value", name);
    }
    return report_usage("unknown option \"%s\"%s", argument, hint);
}

int parse_arguments(int *count, char **arguments, const option *options) {
    int kept = 0, status = STATUS_OK;
    bool options_ended = false;
    for (int i = 0; status == STATUS_OK && i < *count; i++) {
        if (options_ended || !is_option(arguments[i])) {
            arguments[kept++] = arguments[i];
        } else if (strcmp(arguments[i], "--") == 0) {
            options_ended = true;
        } else {
            status = take_option(*count, arguments, &i, options);
        }
    }
    *count = kept;
    return status;
}
