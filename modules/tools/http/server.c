// Starts and stops civetweb, and passes exchanges between its threads and the main thread.
#include "server.h"

#include <stdlib.h>

static const char loopback[] = "127.0.0.1";

void http_refuse(gft_http_response *response, int status, const char *message) {
    gft_error text;
    gft_fail(&text, "{\"error\": \"%s\"}\n", message);
    const size_t length = strlen(text.message);
    response->status = status;
    response->body.count = 0;
    if (gft_array_resize(&response->body, length)) {
        memcpy(response->body.items, text.message, length);
    }
}

void http_await_answer(http_server *server, http_exchange *exchange) {
    gft_platform->lock(server->lock);
    http_exchange **end = &server->waiting;
    while (*end) {
        end = &(*end)->next;
    }
    if (!server->stopping) {
        *end = exchange;
        server->has_waiting = true;
    }
    while (!exchange->answered && !server->stopping) {
        gft_platform->wait(server->changed, server->lock);
    }
    const bool answered = exchange->answered;
    gft_platform->unlock(server->lock);
    if (!answered) {
        http_refuse(&exchange->response, 503, "the run is ending");
    }
}

http_exchange *http_take_waiting(http_server *server) {
    if (!server->has_waiting) {
        return NULL;
    }
    gft_platform->lock(server->lock);
    http_exchange *first = server->waiting;
    server->waiting = NULL;
    server->has_waiting = false;
    gft_platform->unlock(server->lock);
    return first;
}

void http_hand_back(http_server *server, http_exchange *exchange) {
    gft_platform->lock(server->lock);
    exchange->answered = true;
    gft_platform->unlock(server->lock);
    server->has_answered = true;
}

void http_send_answers(http_server *server) {
    if (server->has_answered) {
        server->has_answered = false;
        gft_platform->wake_all(server->changed);
    }
}

static void free_server(http_server *server) {
    gft_platform->destroy_condition(server->changed);
    gft_platform->destroy_lock(server->lock);
    gft_delete((gft_allocator){0}, server, 1);
}

static bool draw_token(http_server *server) {
    uint8_t bytes[HTTP_TOKEN_BYTES];
    const bool drawn = gft_platform->random_bytes(bytes, sizeof bytes);
    for (size_t i = 0; drawn && i < sizeof bytes; i++) {
        (void)snprintf(server->token + 2 * i, 3, "%02x", bytes[i]);
    }
    return drawn;
}

// The token must fit in a header, so it has no spaces or control characters.
static bool choose_token(http_server *server, gft_error *error) {
    const char *given = getenv("GRAFT_TOKEN");
    if (!given || !given[0]) {
        return draw_token(server) || gft_fail(error, "the system has no random bytes for a token");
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

http_server *http_start(uint32_t port, gft_error *error) {
    http_server *server = gft_new((gft_allocator){0}, http_server, 1);
    if (!server) {
        gft_fail(error, "out of memory");
        return NULL;
    }
    server->lock = gft_platform->create_lock();
    server->changed = gft_platform->create_condition();
    if (((server->lock && server->changed) || gft_fail(error, "out of memory")) &&
        choose_token(server, error) && start_listening(server, port, error)) {
        return server;
    }
    free_server(server);
    return NULL;
}

static bool is_knocking(http_server *server) {
    gft_platform->lock(server->lock);
    const bool knocking = server->knocking;
    gft_platform->unlock(server->lock);
    return knocking;
}

// The thread that accepts connections looks for mg_stop only every two seconds, or when one comes.
static void *knock(void *data) {
    http_server *server = data;
    for (bool open = true; open && is_knocking(server);) {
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
    server->stopping = server->knocking = true;
    server->waiting = NULL;
    gft_platform->wake_all(server->changed);
    gft_platform->unlock(server->lock);
    const bool knocks = mg_start_thread(knock, server) == 0;
    mg_stop(server->context);
    gft_platform->lock(server->lock);
    server->knocking = false;
    while (knocks && server->port) {
        gft_platform->wait(server->changed, server->lock);
    }
    gft_platform->unlock(server->lock);
    free_server(server);
}
