// Reads requests and writes responses, each connection on a thread of its own. A WebSocket is only
// ever answered, never pushed to, so a client that stops reading holds up nothing but its thread.
#include "server.h"

#define LONGEST_UPLOAD ((uint64_t)5000000000)

enum { FRAME_FINAL = 0x80, FRAME_OPCODE = 0x0f, READ_AT_ONCE = 16384 };

static const char json_type[] = "application/json";

static int send_bytes(struct mg_connection *connection, int status, const char *type,
                      gft_bytes body) {
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\n"
              "Content-Type: %s\r\n"
              "Content-Length: %u\r\n"
              "Cache-Control: no-store\r\n"
              "X-Content-Type-Options: nosniff\r\n"
              "Cross-Origin-Resource-Policy: same-origin\r\n"
              "Content-Security-Policy: default-src 'self'; frame-ancestors 'none'; "
              "base-uri 'none'; form-action 'none'\r\n"
              "Connection: close\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type, (unsigned)body.size);
    mg_write(connection, body.data, body.size);
    return status;
}

static int send_response(struct mg_connection *connection, gft_http_response *response) {
    send_bytes(connection, response->status, json_type,
               (gft_bytes){(const uint8_t *)response->body.items, response->body.count});
    gft_array_free(&response->body);
    return response->status;
}

static int send_refusal(struct mg_connection *connection, int status, const char *message) {
    gft_http_response response = {0};
    http_refuse(&response, status, message);
    return send_response(connection, &response);
}

static int send_file(http_server *server, struct mg_connection *connection, const char *name) {
    gft_platform->lock(server->lock);
    const gft_path folder = server->folder;
    gft_platform->unlock(server->lock);
    gft_path path;
    gft_file file;
    if (!folder.text[0] || !gft_path_join(&path, folder.text, name + 1) ||
        !gft_platform->read_file(path.text, (gft_allocator){0}, &file, NULL)) {
        return send_refusal(connection, 404, "there is no such file");
    }
    send_bytes(connection, 200, http_file_type(name), gft_file_bytes(file));
    gft_file_free(&file);
    return 200;
}

// Leaves the response's status at 200 if all of it came.
static void read_body(struct mg_connection *connection, gft_json_text *body,
                      gft_http_response *response) {
    const long long promised = mg_get_request_info(connection)->content_length;
    const uint64_t deadline = gft_platform->now() + LONGEST_UPLOAD;
    int got = 1;
    while (got > 0 && promised <= GFT_HTTP_MAX_BODY && body->count <= GFT_HTTP_MAX_BODY &&
           gft_platform->now() < deadline && gft_array_reserve(body, body->count + READ_AT_ONCE)) {
        got = mg_read(connection, body->items + body->count, READ_AT_ONCE);
        body->count += got > 0 ? (uint32_t)got : 0;
    }
    if (promised > GFT_HTTP_MAX_BODY || body->count > GFT_HTTP_MAX_BODY) {
        http_refuse(response, 413, "a request may have at most 1 MiB");
    } else if (got != 0 || body->count < promised) {
        http_refuse(response, 408, "the body did not arrive in time");
    }
}

static gft_http_request request_of(const struct mg_connection *connection, bool is_post,
                                   bool has_token) {
    const struct mg_request_info *info = mg_get_request_info(connection);
    return (gft_http_request){is_post, has_token, info->local_uri,
                              info->query_string ? info->query_string : "", gft_bytes_of("")};
}

static int relay(http_server *server, struct mg_connection *connection, bool is_post) {
    http_exchange exchange = {
        .request = request_of(connection, is_post, http_has_token(server, connection)),
        .response.status = 200};
    gft_json_text body = {0};
    if (is_post) {
        read_body(connection, &body, &exchange.response);
        exchange.request.body = (gft_bytes){(const uint8_t *)body.items, body.count};
    }
    if (exchange.response.status == 200) {
        http_await_answer(server, &exchange);
    }
    gft_array_free(&body);
    return send_response(connection, &exchange.response);
}

// civetweb takes in a whole message, of up to 2 GiB, before anyone can refuse it. So a socket is
// only for those who have the token. Returning 0 leaves the handshake to civetweb.
static int accept_socket(const http_server *server, struct mg_connection *connection) {
    if (!http_has_token(server, connection)) {
        return send_refusal(connection, 401,
                            "a WebSocket needs ?token=TOKEN, as printed at the start");
    }
    return server->sockets < HTTP_MOST_SOCKETS
               ? 0
               : send_refusal(connection, 503, "there are too many WebSockets");
}

int http_on_request(struct mg_connection *connection) {
    const struct mg_request_info *info = mg_get_request_info(connection);
    http_server *server = info->user_data;
    const char *refusal = http_check_origin(connection);
    const bool is_post = strcmp(info->request_method, "POST") == 0;
    if (refusal) {
        return send_refusal(connection, 403, refusal);
    }
    if (!info->local_uri || (!is_post && strcmp(info->request_method, "GET") != 0)) {
        return send_refusal(connection, 405, "use GET or POST");
    }
    if (!is_post && mg_get_header(connection, "Sec-WebSocket-Key")) {
        return accept_socket(server, connection);
    }
    const char *path = strcmp(info->local_uri, "/") == 0 ? "/index.html" : info->local_uri;
    return !is_post && http_file_type(path) ? send_file(server, connection, path)
                                            : relay(server, connection, is_post);
}

void http_on_socket_open(GFT_UNUSED struct mg_connection *connection, void *server) {
    ((http_server *)server)->sockets++;
}

void http_on_socket_close(GFT_UNUSED const struct mg_connection *connection, void *server) {
    ((http_server *)server)->sockets--;
}

// Returns whether to keep the socket open.
int http_on_socket_data(struct mg_connection *connection, int bits, char *data, size_t size,
                        void *server) {
    const int opcode = bits & FRAME_OPCODE;
    if (opcode == MG_WEBSOCKET_OPCODE_PING) {
        return mg_websocket_write(connection, MG_WEBSOCKET_OPCODE_PONG, data, size) >= 0;
    }
    if (opcode != MG_WEBSOCKET_OPCODE_TEXT || !(bits & FRAME_FINAL) || size > GFT_HTTP_MAX_BODY) {
        return opcode == MG_WEBSOCKET_OPCODE_PONG;
    }
    http_exchange exchange = {.request = request_of(connection, true, true),
                              .response.status = 200};
    exchange.request.body = (gft_bytes){(const uint8_t *)data, size};
    http_await_answer(server, &exchange);
    const gft_json_text *answer = &exchange.response.body;
    const int sent =
        mg_websocket_write(connection, MG_WEBSOCKET_OPCODE_TEXT, answer->items, answer->count);
    gft_array_free(&exchange.response.body);
    return sent > 0;
}
