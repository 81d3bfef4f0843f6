// A web server for this machine alone. Its threads only queue requests; handlers run on the main
// thread as a frame begins. docs/inspecting.md gives its rules and limits.
#ifndef GRAFT_HTTP_H
#define GRAFT_HTTP_H

#include <graft/json.h>

// The most bytes in a request's body. A larger one is refused before a handler sees it.
enum { GFT_HTTP_MAX_BODY = 1 << 20 };

// A GET, a POST, or a message on a WebSocket, which counts as a POST to the socket's path. Its
// texts and body last only for the handler's call.
typedef struct gft_http_request {
    bool is_post;
    bool has_token;    // it came with the run's token; the handler refuses it if need be
    const char *path;  // decoded
    const char *query; // what follows the "?", as it came; "" if there is none
    gft_bytes body;
} gft_http_request;

// What a handler answers with.
typedef struct gft_http_response {
    int status;         // 200 unless the handler changes it
    gft_json_text body; // JSON, which the server frees
} gft_http_response;

// Answers one request by filling in the response. It runs on the main thread as a frame begins.
typedef void (*gft_http_fn)(const gft_http_request *request, gft_http_response *response);

// The web server, from the `http` module.
GFT_INTERFACE(http, 1,
    // Has the handler answer the path and all below it, such as "/api" and "/api/log". Of several
    // routes the longest counts, and `files` comes before them all. Call it from `attach`.
    (void, route, (const char *path, gft_http_fn handler)),
    // Serves the .html, .css, .js and .svg files that lie directly in this folder, if their names
    // are of a-z, 0-9, `-` and `_`, with index.html as "/". It takes the place of any other
    // module's folder, the inspector's too. NULL serves none. The path is copied. Main thread.
    (void, files, (const char *folder)),
    // The port that the server listens on, at 127.0.0.1. Main thread.
    (uint32_t, port, (void)),
    // The run's token: GRAFT_TOKEN if that is set, and otherwise random. The text lasts as long as
    // the `http` module. Keep it out of the log and out of responses. Main thread.
    (const char *, token, (void)));

#endif
