// A run of tests/fixtures/specimen.c with `--inspect`, and curl as its client.
#ifndef TEST_INSPECTED_H
#define TEST_INSPECTED_H

#include "support/process.h"

#include <time.h>

static struct {
    process child;
    int port;
    const char *address; // with no "/" at its end
    const char *token;
} game;

// Takes the address and the token from what a run with `--inspect` has printed.
static inline void game_attend(process child) {
    static const char opening[] = "[inspector] http://127.0.0.1:", key[] = "/#token=";
    game.child = child;
    const char *line = strstr(sandbox_read(game.child.err_path), opening);
    REQUIRE(line);
    char *rest;
    game.port = (int)strtol(line + strlen(opening), &rest, 10);
    REQUIRE(strncmp(rest, key, strlen(key)) == 0);
    game.address = sandbox_format("http://127.0.0.1:%d", game.port);
    game.token = sandbox_format("%.*s", (int)strcspn(rest + strlen(key), "\n"), rest + strlen(key));
}

// Waits for the game's first frame. The port "0" is any free one.
static inline void game_launch_at(const char *port, const char *fps) {
    game_attend(launch(GRAFT, "run", ".", "--headless", "--size", "64x48", "--fps", fps,
                       "--inspect", port));
}

static inline void game_launch(const char *port) {
    game_launch_at(port, "120");
}

// `base` is a built-in set, or NULL for the few modules that the specimen needs.
static inline void game_start(const char *base) {
    if (run("sh", "-c", "command -v curl").status != 0) {
        skip();
    }
    sandbox_install("specimen", 1);
    sandbox_write_json("main.scene.json", "{'entities': [{'name': 'stone'}]}");
    sandbox_write_json(
        "graft.json",
        sandbox_format("{%s 'specimen'], 'settings': {'scene': {'file': 'main.scene.json'}}}",
                       base ? sandbox_format("'extends': '%s', 'modules': [", base)
                            : "'modules': ['memory', 'resource', 'ecs', 'scene',"));
    game_launch("0");
}

static inline const char *game_stop(void) {
    return process_succeeded(process_stop(&game.child)).err;
}

// Each gives the reply with ' for ", and then " => " and the status.
#define curl(path, ...) \
    with_apostrophes(run("curl", "--disable", "--silent", "--noproxy", "*", "--globoff", \
                         "--path-as-is", "--max-time", "60", "--write-out", " => %{http_code}", \
                         sandbox_format("%s%s", game.address, path), __VA_ARGS__) \
                         .out)

static inline const char *with_apostrophes(const char *text) {
    char *copy = (char *)sandbox_format("%s", text);
    for (char *quote = copy; (quote = strchr(quote, '"')) != NULL;) {
        *quote = '\'';
    }
    return copy;
}

static inline const char *authorization(void) {
    const char *chosen = getenv("GRAFT_TOKEN"); // the printed one has percent escapes
    return sandbox_format("Authorization: Bearer %s", chosen && *chosen ? chosen : game.token);
}

static inline const char *get(const char *path) {
    return curl(path, "--header", authorization());
}

static inline const char *post(const char *command, const char *json) {
    sandbox_write_json(".request", json);
    return curl(sandbox_format("/api/%s", command), "--data-binary", "@.request", "--header",
                authorization());
}

#define assert_status(reply, status) assert_contains(reply, " => " #status)

// Asks again and again until the reply has this in it.
static inline const char *get_until(const char *path, const char *part) {
    for (const time_t give_up = time(NULL) + 60; time(NULL) < give_up;) {
        const char *reply = get(path);
        if (strstr(reply, part)) {
            return reply;
        }
    }
    FAIL("%s never had \"%s\":\n%s", path, part, get(path));
}

// The number after the first `key`.
static inline double number_in(const char *reply, const char *key) {
    const char *member = sandbox_format("'%s': ", key);
    assert_contains(reply, member);
    const char *value = strstr(reply, member) + strlen(member);
    return strtod(value + (*value == '['), NULL);
}

#endif
