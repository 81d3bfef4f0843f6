// What civetweb's threads share with the main thread. They never touch the module's state.
#ifndef HTTP_SERVER_H
#define HTTP_SERVER_H

#include <graft/http.h>
#include <graft/platform.h>

#include <civetweb.h>
#include <signal.h>
#include <stdatomic.h>

enum { HTTP_TOKEN_BYTES = 16, HTTP_LONGEST_TOKEN = 256, HTTP_MOST_SOCKETS = 8 };

// A request that waits for the main thread. It lies on the stack of its connection's thread.
typedef struct http_exchange {
    struct http_exchange *next;
    gft_http_request request;
    gft_http_response response;
    bool answered;
} http_exchange;

typedef struct http_server {
    struct mg_context *context;
    uint32_t port;
    char token[HTTP_LONGEST_TOKEN + 1]; // padded with zeros
#ifdef SIGPIPE
    struct sigaction pipe_action; // as it was before civetweb started
#endif
    atomic_uint sockets;
    atomic_bool has_waiting;
    bool has_answered; // the main thread's alone
    gft_condition *changed;
    gft_lock *lock; // for the rest. Nobody reads or writes a socket or a file while holding it
    http_exchange *waiting;
    gft_path folder; // "" for none
    bool stopping;
    bool waking; // a thread keeps connecting, so that the listener notices the stop
} http_server;

// server.c. Main thread.

// With 0, the system chooses the port. NULL on failure.
// With NULL for `token`, that is GRAFT_TOKEN or else a random one.
http_server *http_start(uint32_t port, const char *token, gft_error *error);
void http_stop(http_server *server);

// exchanges.c

// Main thread: the exchanges that wait, oldest first. Each is then given to http_complete.
http_exchange *http_take_waiting(http_server *server);
void http_complete(http_server *server, http_exchange *exchange);
// Wakes the threads of those that have been completed.
void http_send_answers(http_server *server);

// For a connection's thread: returns when the exchange has its response.
void http_await_answer(http_server *server, http_exchange *exchange);
// `message` needs no escaping.
void http_refuse(gft_http_response *response, int status, const char *message);

// connections.c. The callbacks that civetweb makes on its threads.

int http_on_request(struct mg_connection *connection);
void http_on_socket_open(struct mg_connection *connection, void *server);
int http_on_socket_data(struct mg_connection *connection, int bits, char *data, size_t size,
                        void *server);
void http_on_socket_close(const struct mg_connection *connection, void *server);

// access.c

// Why the request may come from a page of another site, or NULL.
const char *http_check_origin(const struct mg_connection *connection);
bool http_has_token(const http_server *server, const struct mg_connection *connection);
// The media type, if the path is of the shape that a served file has; otherwise NULL.
const char *http_file_type(const char *path);

#endif
