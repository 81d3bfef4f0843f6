// The inspector module: offers every command of the inspect module over HTTP, and serves the page.
//
//     GET  /api/NAME?key=value   a command that changes nothing
//     POST /api/NAME             any command, with its arguments as a JSON object
//     POST /api                  several, as {"NAME": ARGUMENTS, ...}; also as a WebSocket
//
// Every request needs the token.
#include "query_string.h"

#include <graft/graft.h>

enum { MOST_IN_BATCH = 32 };
enum { OK = 200, BAD_REQUEST = 400, NEEDS_TOKEN = 401, NOT_FOUND = 404, NEEDS_POST = 405 };

static const char prefix[] = "/api";

static void write_error(gft_json_text *body, const gft_error *error) {
    gft_json_writer *writer = gft_json->open_text(body, SIZE_MAX);
    gft_json->begin_object(writer, NULL);
    gft_json->write_text(writer, "error", error->message);
    gft_json->end(writer);
    gft_json->finish(writer, NULL);
}

static int find_command(const gft_http_request *request, const char *name,
                        gft_command_info *command, gft_error *error) {
    if (!gft_inspect->find_command(name, command, error)) {
        return NOT_FOUND;
    }
    if (!command->read_only && !request->is_post) {
        gft_fail(error, "\"%s\" changes the game, so it needs POST", name);
        return NEEDS_POST;
    }
    return OK;
}

// The arguments are the body, or with none the query.
static gft_json_document *read_arguments(const gft_http_request *request, const gft_type *type,
                                         gft_error *error) {
    if (request->body.size) {
        return gft_json->parse(request->body, "request", error);
    }
    gft_json_text text = {0};
    gft_json_document *document = NULL;
    if (query_string_to_json(request->query, type, &text) || gft_fail(error, "out of memory")) {
        document = gft_json->parse(gft_bytes_of(text.items), NULL, error);
    }
    gft_array_free(&text);
    return document;
}

static int answer_one(const gft_http_request *request, const char *name, gft_json_text *body,
                      gft_error *error) {
    gft_command_info command;
    const int status = find_command(request, name, &command, error);
    if (status != OK) {
        return status;
    }
    gft_json_document *document = read_arguments(request, command.arguments, error);
    const bool ok =
        document && gft_inspect->run(name, document, gft_json->root(document), body, error);
    gft_json->close(document);
    return ok ? OK : BAD_REQUEST;
}

static bool check_batch(gft_json_value root, gft_error *error) {
    uint32_t count = 0;
    for (gft_json_value member = gft_json->first(root); member; member = gft_json->next(member)) {
        count++;
    }
    return (gft_json->kind(root) == GFT_JSON_OBJECT && count <= MOST_IN_BATCH) ||
           gft_fail(error, "expected an object of at most %d commands, as {\"status\": {}}",
                    MOST_IN_BATCH);
}

// One that fails has an error for its reply, and the rest still run.
static int answer_batch(const gft_http_request *request, gft_json_text *body, gft_error *error) {
    gft_json_document *document = gft_json->parse(request->body, "request", error);
    bool ok = document && check_batch(gft_json->root(document), error) && text_append(body, "{");
    const gft_json_value first = ok ? gft_json->first(gft_json->root(document)) : NULL;
    for (gft_json_value member = first; ok && member; member = gft_json->next(member)) {
        const char *name = gft_json->key(member);
        gft_command_info command;
        ok = (text_append(body, member == first ? "" : ", ") && text_append_quoted(body, name) &&
              text_append(body, ": ")) ||
             gft_fail(error, "out of memory");
        if (ok && (find_command(request, name, &command, error) != OK ||
                   !gft_inspect->run(name, document, member, body, error))) {
            write_error(body, error);
        }
    }
    gft_json->close(document);
    return ok && text_append(body, "}") ? OK : BAD_REQUEST;
}

// The token comes first, so that a stranger does not even learn which commands there are.
static int dispatch(const gft_http_request *request, gft_json_text *body, gft_error *error) {
    if (!request->has_token) {
        gft_fail(error,
                 "this needs the token, as \"Authorization: Bearer TOKEN\"; it is "
                 "GRAFT_TOKEN if the game was started with that, and is printed at the start");
        return NEEDS_TOKEN;
    }
    const char *name = request->path + strlen(prefix);
    name += *name == '/';
    return *name || !request->is_post ? answer_one(request, *name ? name : "commands", body, error)
                                      : answer_batch(request, body, error);
}

static void answer(const gft_http_request *request, gft_http_response *response) {
    gft_error error = {"out of memory"};
    response->status = dispatch(request, &response->body, &error);
    if (response->status != OK) {
        response->body.count = 0;
        write_error(&response->body, &error);
    }
    text_append(&response->body, "\n");
    gft_inspect->memory(); // keeps it sampled while the page shows something else
}

// The token goes past the log, which is kept in files and can be turned down.
static void init(void) {
    char address[64];
    (void)snprintf(address, sizeof address, "http://127.0.0.1:%u/", gft_http->port());
    gft_json_text token = {0};
    if (!query_string_encode(gft_http->token(), &token)) {
        gft_array_free(&token);
        gft_module_fail("out of memory");
        return;
    }
    (void)fprintf(stderr, "[inspector] %s#token=%s\n", address, token.items);
    gft_array_free(&token);
    (void)fflush(stderr);
    gft_host->announce("inspector.listening", address, NULL);
}

// The built-in content folder is the last, so a game's own files cannot stand in for the page. The
// slash makes a bundle take the whole folder.
static void attach(void) {
    uint32_t last = 0;
    while (gft_host->content_folder(last + 1)) {
        last++;
    }
    gft_path folder;
    gft_http->files(
        gft_path_join(&folder, gft_host->content_folder(last), "inspector/") ? folder.text : NULL);
    gft_http->route(prefix, answer);
    gft_inspect->memory(); // so that the curve has a past when the page opens
}

static void shutdown(void) {
    gft_http->files(NULL);
}

GFT_MODULE(inspector, uses(http), uses(inspect), uses(json), init, attach, shutdown, not_shipped);
