// Starts and stops civetweb.
#include "server.h"

#include <stdlib.h>

static const char loopback[] = "127.0.0.1";

static void free_server(http_server *server) {
    gft_platform->destroy_condition(server->changed);
    gft_platform->destroy_lock(server->lock);
    gft_delete((gft_allocator){0}, server, 1);
}

static bool generate_token(http_server *server) {
    uint8_t bytes[HTTP_TOKEN_BYTES];
    const bool drawn = gft_platform->random_bytes(bytes, sizeof bytes);
    for (size_t i = 0; drawn && i < sizeof bytes; i++) {
        (void)snprintf(server->token + 2 * i, 3, "%02x", bytes[i]);
    }
    return drawn;
}

// The token must fit in a header, so it has no spaces or control characters.
static bool choose_token(http_server *server, const char *token, gft_error *error) {
    const char *given = token ? token : getenv("GRAFT_TOKEN");
    if (!given || !given[0]) {
        return generate_token(server) ||
               gft_fail(error, "the system has no random bytes for a token");
    }
    size_t length = 0;
    while (given[length] > ' ' && given[length] <= '~') {
        length++;
    }
    if (given[length] || length > HTTP_LONGEST_TOKEN) {
        return gft_fail(error,
                        "GRAFT_TOKEN must be at most %d ASCII letters, digits and punctuation "
                        "marks, with no spaces; change it, or unset it for a random token",
                        HTTP_LONGEST_TOKEN);
    }
    memcpy(server->token, given, length);
    return true;
}

// Each of civetweb's threads makes the whole process ignore SIGPIPE as it starts, which would keep
// `graft run | head` from ending. Its sends never raise that signal, so the action is put back.
static void *restore_pipe_signal(GFT_UNUSED const struct mg_context *context,
                                 GFT_UNUSED int thread_type) {
#ifdef SIGPIPE
    const http_server *server = mg_get_user_data(context);
    sigaction(SIGPIPE, &server->pipe_action, NULL);
#endif
    return NULL;
}

// A client's mistakes are told to the client.
static int keep_quiet(GFT_UNUSED const struct mg_connection *connection,
                      GFT_UNUSED const char *message) {
    return 1;
}

static bool start_listening(http_server *server, uint32_t port, gft_error *error) {
    char address[32];
    (void)snprintf(address, sizeof address, "%s:%u", loopback, port);
    // clang-format off
    const char *options[] = {
        "listening_ports", address,
        "num_threads", "16",
        "connection_queue", "16",
        "listen_backlog", "32",
        "max_request_size", "16384",   // of the headers
        "request_timeout_ms", "1000",
        "websocket_timeout_ms", "50",  // how often an idle socket looks whether the run is ending
        "tcp_nodelay", "1",
        "access_control_allow_origin", "",
        NULL};
    // clang-format on
    const struct mg_callbacks callbacks = {.begin_request = http_on_request,
                                           .log_message = keep_quiet,
                                           .init_thread = restore_pipe_signal};
#ifdef SIGPIPE
    sigaction(SIGPIPE, NULL, &server->pipe_action);
#endif
    gft_error cause = {""};
    server->context = mg_start2(
        &(struct mg_init_data){&callbacks, server, options},
        &(struct mg_error_data){.text = cause.message, .text_buffer_size = sizeof cause.message});
    struct mg_server_port bound;
    if (!server->context) {
        return strstr(cause.message, "ports")
                   ? gft_fail(error,
                              "cannot listen on %s: the port is in use, or is only for root; "
                              "choose another, or 0 for any free one",
                              address)
                   : gft_fail(error, "cannot listen on %s: %s", address, cause.message);
    }
    server->port = mg_get_server_ports(server->context, 1, &bound) == 1 ? (uint32_t)bound.port : 0;
    mg_set_websocket_handler(server->context, "**", NULL, http_on_socket_open, http_on_socket_data,
                             http_on_socket_close, server);
    return true;
}

http_server *http_start(uint32_t port, const char *token, gft_error *error) {
    http_server *server = gft_new((gft_allocator){0}, http_server, 1);
    if (!server) {
        gft_fail(error, "out of memory");
        return NULL;
    }
    server->lock = gft_platform->create_lock();
    server->changed = gft_platform->create_condition();
    if (((server->lock && server->changed) || gft_fail(error, "out of memory")) &&
        choose_token(server, token, error) && start_listening(server, port, error)) {
        return server;
    }
    free_server(server);
    return NULL;
}

static bool is_waking(http_server *server) {
    gft_platform->lock(server->lock);
    const bool waking = server->waking;
    gft_platform->unlock(server->lock);
    return waking;
}

// The thread that accepts connections looks for mg_stop only every two seconds, or when one comes.
static void *wake_listener(void *data) {
    http_server *server = data;
    for (bool open = true; open && is_waking(server);) {
        char unused[128];
        struct mg_connection *connection =
            mg_connect_client(loopback, (int)server->port, 0, unused, sizeof unused);
        open = connection != NULL;
        mg_close_connection(connection);
    }
    gft_platform->lock(server->lock);
    server->port = 0;
    gft_platform->wake_all(server->changed);
    gft_platform->unlock(server->lock);
    return NULL;
}

void http_stop(http_server *server) {
    gft_platform->lock(server->lock);
    server->stopping = server->waking = true;
    server->waiting = NULL;
    gft_platform->wake_all(server->changed);
    gft_platform->unlock(server->lock);
    const bool wakes = mg_start_thread(wake_listener, server) == 0;
    mg_stop(server->context);
    gft_platform->lock(server->lock);
    server->waking = false;
    while (wakes && server->port) {
        gft_platform->wait(server->changed, server->lock);
    }
    gft_platform->unlock(server->lock);
    free_server(server);
}
