// The http module. civetweb's threads are parked in its code, so it cannot be reloaded; that is why
// it does so little, and leaves the answers to modules that can.
#include "server.h"

#include <graft/frame.h>
#include <graft/module.h>
#include <graft/registry.h>

GFT_STRUCT(http_route, (bool, unused));

GFT_SETTINGS(http_settings, settings,
    (uint16_t, port) help("To listen on, on this machine; 0 is any free one"));
GFT_STATE(http_state, http, (foreign(http_server), server), (uint16_t, port_asked));

static void route(const char *path, gft_http_fn handler) {
    GFT_ASSERT(path && path[0] == '/' && handler);
    gft_registry->add(&(gft_registration_desc){.struct_size = sizeof(gft_registration_desc),
                                               .provider = gft_self,
                                               .kind = gft_type_of(http_route),
                                               .name = path,
                                               .functions = {(gft_function)handler},
                                               .patient = true,
                                               .unique = true});
}

static void files(const char *folder) {
    gft_path copy;
    (void)snprintf(copy.text, sizeof copy.text, "%s", folder ? folder : "");
    gft_platform->lock(http->server->lock);
    http->server->folder = copy;
    gft_platform->unlock(http->server->lock);
}

static uint32_t port(void) {
    return http->server->port;
}

static const char *token(void) {
    return http->server->token;
}

static void call_handler(const gft_function *functions, void *context) {
    http_exchange *exchange = context;
    ((gft_http_fn)functions[0])(&exchange->request, &exchange->response);
}

static bool leads_to(const char *prefix, const char *path) {
    const size_t length = strlen(prefix);
    return strncmp(path, prefix, length) == 0 &&
           (!path[length] || path[length] == '/' || prefix[length - 1] == '/');
}

// The longest that leads there, or null.
static gft_registration route_to(const char *path) {
    const gft_registration_list routes = gft_registry->list(gft_self, gft_type_of(http_route));
    gft_registration best = {0};
    size_t longest = 0;
    for (uint32_t i = 0; i < routes.count; i++) {
        const char *prefix = gft_registry->name(routes.items[i]);
        if (strlen(prefix) > longest && leads_to(prefix, path)) {
            best = routes.items[i];
            longest = strlen(prefix);
        }
    }
    return best;
}

static void answer(http_exchange *exchange) {
    const gft_registration found = route_to(exchange->request.path);
    if (gft_is_null(found)) {
        http_refuse(&exchange->response, 404, "there is nothing at this path");
    } else if (!gft_registry->invoke(found, call_handler, exchange)) {
        http_refuse(&exchange->response, 503,
                    "the module that answers this has faulted, or is suspended");
    }
}

static void serve(void) {
    if (gft_frame->time()->resimulating && !gft_frame->time()->looping) {
        return;
    }
    for (http_exchange *exchange = http_take_waiting(http->server), *next; exchange;
         exchange = next) {
        next = exchange->next;
        answer(exchange);
        http_complete(http->server, exchange);
    }
}

// At the frame's end, since a thread that is woken, and its client, may take this one's core.
static void send_answers(void) {
    http_send_answers(http->server);
}

// What lets an open page go on with the game's next process.
typedef struct address_note {
    uint16_t port_asked;
    uint16_t port;
    char token[HTTP_LONGEST_TOKEN + 1];
} address_note;

static void init(void) {
    gft_error error;
    address_note note = {0};
    const char *kept = gft_host->read_note(&note, sizeof note) ? note.token : NULL;
    http->port_asked = settings->port;
    if (kept && note.port_asked == settings->port) {
        http->server = http_start(note.port, kept, &error);
    }
    if (!http->server) {
        http->server = http_start(settings->port, kept, &error);
    }
    if (!http->server) {
        gft_module_fail("%s", error.message);
        return;
    }
    note = (address_note){settings->port, (uint16_t)http->server->port, ""};
    (void)snprintf(note.token, sizeof note.token, "%s", http->server->token);
    gft_host->leave_note(&note, sizeof note);
}

static void attach(void) {
    if (settings->port != http->port_asked) {
        gft_log_warning(
            "a change to the port takes effect with the next run, or with `graft reset --process`");
    }
    gft_frame->bracket(GFT_PHASE_RELOAD, "serve", NULL, serve); // once saved files have loaded
    gft_frame->bracket(GFT_PHASE_RESET, "send", NULL, send_answers);
}

static void shutdown(void) {
    http_stop(http->server);
}

static const gft_http_api api = {route, files, port, token};

GFT_MODULE(http, provides(http, api), uses(platform), uses(frame), uses(registry), state(http),
           settings(settings), init, attach, shutdown, not_reloadable, not_saved);
