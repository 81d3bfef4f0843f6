// The target for the inspector. It stands in for the http module and for civetweb, so no socket is
// opened. An input's lines are the method, path, query, Host, Origin and Authorization; the rest is
// the body.
#include "fuzz.h"

#include "http/server.h"

#include <stdlib.h>

enum { METHOD, PATH, QUERY, HOST, ORIGIN, AUTHORIZATION, LINES };

struct mg_connection {
    const char *lines[LINES];
    struct mg_request_info info;
};

static const http_server server = {.token = "0123456789abcdef0123456789abcdef"};
static gft_http_fn answer;

const char *mg_get_header(const struct mg_connection *connection, const char *name) {
    const char *value = connection->lines[name[0] == 'H'   ? HOST
                                          : name[0] == 'O' ? ORIGIN
                                                           : AUTHORIZATION];
    return value[0] ? value : NULL;
}

const struct mg_request_info *mg_get_request_info(const struct mg_connection *connection) {
    return &connection->info;
}

static void route(GFT_UNUSED const char *path, gft_http_fn handler) {
    answer = handler;
}

static void files(GFT_UNUSED const char *folder) {
}

static uint32_t port(void) {
    return 0;
}

static const char *token(void) {
    return server.token;
}

const gft_http_api fuzz_http = {route, files, port, token};

// These commands use any path that they are given, or load code. An escape could spell them too.
static bool could_leave_the_run(gft_bytes input) {
    static const char *const words[] = {"save", "screenshot", "reload", "reset", "\\u"};
    bool found = false;
    for (size_t i = 0; i < GFT_COUNT(words); i++) {
        found = found || memmem(input.data, input.size, words[i], strlen(words[i]));
    }
    return found;
}

static void ask(const struct mg_connection *connection, gft_bytes body) {
    const gft_http_request request = {connection->lines[METHOD][0] == 'P',
                                      http_has_token(&server, connection), connection->lines[PATH],
                                      connection->lines[QUERY], body};
    gft_http_response response = {.status = 200};
    answer(&request, &response);
    gft_error error;
    gft_json_document *reply = gft_json->parse(
        (gft_bytes){(const uint8_t *)response.body.items, response.body.count}, "reply", &error);
    if (!reply) {
        fuzz_fail(error.message);
    }
    gft_json->close(reply);
    gft_array_free(&response.body);
    fuzz_frame();
    gft_frame->set_paused(false);
    gft_frame->set_scale(1);
    fuzz_rewind();
}

void fuzz_request(gft_bytes input) {
    char *text = calloc(1, input.size + 1);
    fuzz_require(text);
    char *rest = memcpy(text, input.data, input.size);
    struct mg_connection connection = {0};
    for (int line = 0; line < LINES; line++) {
        connection.lines[line] = rest;
        rest += strcspn(rest, "\n");
        if (*rest) {
            *rest++ = '\0';
        }
    }
    connection.info.query_string = connection.lines[QUERY];
    const char *path = connection.lines[PATH];
    fuzz_require(!http_file_type(path) || (!strstr(path, "..") && !strchr(path + 1, '/')));
    if (!input.size) {
        fuzz_rewind();
    } else if (!http_check_origin(&connection) && strncmp(path, "/api", 4) == 0 &&
               (!path[4] || path[4] == '/') && !could_leave_the_run(input)) {
        ask(&connection, (gft_bytes){(const uint8_t *)rest, input.size - (size_t)(rest - text)});
    }
    free(text);
}
