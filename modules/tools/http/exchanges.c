// Passes requests from civetweb's threads to the main thread, and the responses back.
#include "server.h"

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

void http_complete(http_server *server, http_exchange *exchange) {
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
