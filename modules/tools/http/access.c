// Who is answered. The server listens on loopback alone, but any site's page in the user's browser
// can reach that: directly, which shows in Origin, or through a name of its own, which shows in
// Host.
#include "server.h"

static bool is_loopback(const char *host) {
    const size_t length = strcspn(host, ":");
    const char *port = host[length] ? host + length + 1 : "";
    // Any port will do, so that one forwarded by ssh works.
    return length == strlen("localhost") && !port[strspn(port, "0123456789")] &&
           (mg_strncasecmp(host, "localhost", length) == 0 ||
            strncmp(host, "127.0.0.1", length) == 0);
}

const char *http_check_origin(const struct mg_connection *connection) {
    static const char scheme[] = "http://";
    const char *host = mg_get_header(connection, "Host");
    const char *origin = mg_get_header(connection, "Origin");
    if (!host || !is_loopback(host)) {
        return "the Host must be localhost or 127.0.0.1";
    }
    if (origin && (strncmp(origin, scheme, strlen(scheme)) != 0 ||
                   mg_strcasecmp(origin + strlen(scheme), host) != 0)) {
        return "requests from another Origin are refused";
    }
    return NULL;
}

// Takes as long however much of it is right.
static bool is_token(const http_server *server, const char *text) {
    char padded[sizeof server->token] = "";
    if (strlen(text) >= sizeof padded) {
        return false;
    }
    memcpy(padded, text, strlen(text) + 1);
    unsigned difference = 0;
    for (size_t i = 0; i < sizeof padded; i++) {
        difference |= (uint8_t)padded[i] ^ (uint8_t)server->token[i];
    }
    return difference == 0;
}

// A page cannot give a WebSocket a header, so there the token is in the query.
bool http_has_token(const http_server *server, const struct mg_connection *connection) {
    static const char scheme[] = "Bearer ";
    const char *header = mg_get_header(connection, "Authorization");
    if (header) {
        return mg_strncasecmp(header, scheme, strlen(scheme)) == 0 &&
               is_token(server, header + strlen(scheme));
    }
    const char *query = mg_get_request_info(connection)->query_string;
    char given[sizeof server->token];
    return query && mg_get_var(query, strlen(query), "token", given, sizeof given) > 0 &&
           is_token(server, given);
}

const char *http_file_type(const char *path) {
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    const size_t length =
        path[0] == '/' ? strspn(path + 1, "abcdefghijklmnopqrstuvwxyz0123456789_-") : 0;
    for (size_t i = 0; length && i < GFT_COUNT(types); i++) {
        if (strcmp(path + 1 + length, types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return NULL;
}
