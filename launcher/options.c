// Reads the options of `run` and `view`.
#include "session.h"

#include <graft/jobs.h>
#include <graft/window.h>

enum { HIGHEST_FPS = 1000000 };

bool parse_number(const char *text, char terminator, uint64_t least, uint64_t most,
                  uint64_t *value) {
    const char *c = text;
    for (*value = 0; *c >= '0' && *c <= '9' && *value <= most / 10; c++) {
        *value = *value * 10 + (uint64_t)(*c - '0');
    }
    return c > text && *c == terminator && *value >= least && *value <= most;
}

bool session_override(session *s, const char *setting) {
    if (s->desc.override_count == MAX_OVERRIDES) {
        return false;
    }
    s->desc.overrides = s->overrides;
    s->overrides[s->desc.override_count++] = setting;
    return true;
}

static bool take_flag(session *s, const char *given, gft_spelling *spelling) {
    gft_options *options = &s->desc.options;
    const struct {
        const char *name;
        bool *flag;
    } flags[] = {{"--headless", &options->headless}, {"--no-watch", &options->no_watch},
                 {"--poll", &options->poll},         {"--no-avx2", &options->no_avx2},
                 {"--release", &options->release},   {"--sanitize", &options->sanitize},
                 {"--skeleton", &s->skeleton}};
    gft_runtime_suggest(spelling, "--quiet");
    gft_runtime_suggest(spelling, "--verbose");
    for (size_t i = 0; i < GFT_COUNT(flags); i++) {
        gft_runtime_suggest(spelling, flags[i].name);
        if (strcmp(given, flags[i].name) == 0) {
            return *flags[i].flag = true;
        }
    }
    const bool quiet = strcmp(given, "--quiet") == 0;
    if (quiet || strcmp(given, "--verbose") == 0) {
        s->desc.log_level = quiet ? GFT_LOG_WARNING : GFT_LOG_DEBUG;
        return true;
    }
    return false;
}

static bool take_count(const char *value, uint32_t most, uint32_t *out) {
    uint64_t number = 0;
    const bool ok = parse_number(value, '\0', 1, most, &number);
    *out = (uint32_t)number;
    return ok;
}

static bool take_frames(session *s, const char *value) {
    return parse_number(value, '\0', 1, INT64_MAX, &s->desc.options.frames);
}

static bool take_fps(session *s, const char *value) {
    return take_count(value, HIGHEST_FPS, &s->desc.options.fps);
}

static bool take_threads(session *s, const char *value) {
    return take_count(value, GFT_MAX_THREADS, &s->desc.options.threads);
}

static bool take_size(session *s, const char *value) {
    uint64_t width = 0;
    const bool ok =
        parse_number(value, 'x', 1, GFT_MAX_WINDOW_SIZE, &width) &&
        take_count(strchr(value, 'x') + 1, GFT_MAX_WINDOW_SIZE, &s->desc.options.height);
    s->desc.options.width = (uint32_t)width;
    return ok;
}

static bool take_screenshot(session *s, const char *value) {
    return *(s->screenshot = value) != '\0';
}

static bool take_dump(session *s, const char *value) {
    return *(s->dump = value) != '\0';
}

static bool take_events(session *s, const char *value) {
    return *(s->desc.events_file = value) != '\0';
}

static bool take_record(session *s, const char *value) {
    return *(s->desc.record_file = value) != '\0' && !s->desc.replay_file;
}

static bool take_replay(session *s, const char *value) {
    return *(s->desc.replay_file = value) != '\0' && !s->desc.record_file;
}

static bool take_seed(session *s, const char *value) {
    return parse_number(value, '\0', 1, INT64_MAX, &s->desc.options.seed);
}

static bool take_trace(session *s, const char *value) {
    return *(s->desc.trace_file = value) != '\0';
}

static bool take_inspect(session *s, const char *value) {
    uint64_t port = 0;
    s->desc.extra_set = INSPECTOR_SET;
    return parse_number(value, '\0', 0, UINT16_MAX, &port) &&
           snprintf(s->port_setting, sizeof s->port_setting, "http.port=%u", (unsigned)port) > 0 &&
           session_override(s, s->port_setting);
}

static bool take_setting(session *s, const char *value) {
    const size_t name = strcspn(value, ".=");
    return name && value[name] == '.' && strchr(value, '=') && session_override(s, value);
}

static bool take_eye(session *s, const char *value) {
    s->eye = value;
    return true;
}

static bool take_clip(session *s, const char *value) {
    s->clip = value;
    return *value != '\0';
}

typedef struct valued_option {
    const char *name;
    bool (*take)(session *s, const char *value);
    const char *expects;
} valued_option;

static const valued_option valued_options[] = {
    {"--frames", take_frames, "a whole number, 1 or more"},
    {"--fps", take_fps, "a whole number from 1 to 1000000"},
    {"--threads", take_threads, "a whole number from 1 to 256"},
    {"--size", take_size, "WIDTHxHEIGHT, each from 1 to 16384"},
    {"--screenshot", take_screenshot, "a file name"},
    {"--dump", take_dump, "a file name"},
    {"--events", take_events, "a file name"},
    {"--record", take_record, "a file name, and no --replay"},
    {"--replay", take_replay, "a file name, and no --record"},
    {"--seed", take_seed, "a whole number, 1 or more"},
    {"--trace", take_trace, "a file name"},
    {"--inspect", take_inspect, "a port from 1 to 65535, or 0 for any free one"},
    {"--set", take_setting, "MODULE.KEY=VALUE, at most 256 times"},
    {"--eye", take_eye, "X,Y,Z"},
    {"--clip", take_clip, "a clip's name or index"},
};

// Takes "--name value" or "--name=value", moving `at` to the last argument used.
static int take_valued(session *s, int count, char **arguments, int *at, gft_spelling *spelling) {
    const char *argument = arguments[*at];
    const char *hint = "";
    const size_t length = strcspn(argument, "=");
    for (const valued_option *o = valued_options; o < valued_options + GFT_COUNT(valued_options);
         o++) {
        hint = gft_runtime_suggest(spelling, o->name);
        if (strlen(o->name) != length || strncmp(o->name, argument, length) != 0) {
            continue;
        }
        if (!argument[length] && (*at + 1 == count || strncmp(arguments[*at + 1], "--", 2) == 0)) {
            return report_usage("%s needs %s", o->name, o->expects);
        }
        const char *value = argument[length] ? argument + length + 1 : arguments[++*at];
        return o->take(s, value)
                   ? STATUS_OK
                   : report_usage("%s needs %s, not \"%s\"", o->name, o->expects, value);
    }
    return report_usage("unknown option \"%s\"%s", argument, hint);
}

int session_parse(session *s, int count, char **arguments, bool is_view) {
    *s = (session){.desc.struct_size = sizeof s->desc};
    bool options_ended = false;
    int status = STATUS_OK;
    for (int i = 0; status == STATUS_OK && i < count; i++) {
        gft_spelling spelling = {.wanted = arguments[i]};
        if (options_ended || !is_option(arguments[i])) {
            status = s->operand ? report_usage("\"%s\" is one argument too many", arguments[i])
                                : STATUS_OK;
            s->operand = arguments[i];
        } else if (strcmp(arguments[i], "--") == 0) {
            options_ended = true;
        } else if (!take_flag(s, arguments[i], &spelling)) {
            status = take_valued(s, count, arguments, &i, &spelling);
        }
    }
    const char *of_view = s->eye ? "--eye" : s->clip ? "--clip" : s->skeleton ? "--skeleton" : NULL;
    return status == STATUS_OK && of_view && !is_view
               ? report_usage("%s is an option of `graft view`", of_view)
               : status;
}
