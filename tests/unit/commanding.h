// Runs the inspector's commands from a test. JSON is written with ' for ", both ways.
#ifndef TEST_COMMANDING_H
#define TEST_COMMANDING_H

#include "support/engine.h"

#include <graft/graft.h>

static inline const char *swap_quotes(const char *text) {
    char *copy = (char *)sandbox_format("%s", text);
    for (char *c = copy; *c; c++) {
        *c = (char)(*c == '\'' ? '"' : *c == '"' ? '\'' : *c);
    }
    return copy;
}

typedef struct tool_call {
    const char *name;
    const gft_json_document *document;
    gft_json_text reply;
    gft_error error;
    bool succeeded;
} tool_call;

static inline void call_as_tool(void *context) {
    tool_call *call = context;
    call->succeeded = gft_inspect->run(call->name, call->document, gft_json->root(call->document),
                                       &call->reply, &call->error);
}

// The reply, or else "error: " and the reason. A test that has state would count as the game.
static inline const char *try_command(const char *name, const char *arguments) {
    gft_module_info tool = {0};
    for (uint32_t i = 0; gft_host->module_at(i, &tool) && strcmp(tool.name, "inspect") != 0;) {
        i++;
    }
    gft_json_document *document = gft_json->parse(gft_bytes_of(swap_quotes(arguments)), NULL, NULL);
    tool_call call = {name, document, .succeeded = false};
    REQUIRE(document && gft_host->run_as(tool.module, call_as_tool, &call));
    gft_json->close(document);
    const char *text = swap_quotes(
        call.succeeded ? call.reply.items : sandbox_format("error: %s", call.error.message));
    gft_array_free(&call.reply);
    return text;
}

static inline const char *command(const char *name, const char *arguments) {
    const char *reply = try_command(name, arguments);
    if (strncmp(reply, "error: ", strlen("error: ")) == 0) {
        FAIL("%s %s: %s", name, arguments, reply);
    }
    return reply;
}

static inline const char *id_of(gft_entity entity) {
    return sandbox_format("%u:%u", entity.index, entity.generation);
}

static inline gft_entity entity_at(const char *path) {
    const gft_entity entity = gft_scene->find(path);
    if (gft_is_null(entity)) {
        FAIL("there is no %s", path);
    }
    return entity;
}

static inline void set_components(const char *entity, const char *components) {
    command("set", sandbox_format("{'entity': '%s', 'components': {%s}}", entity, components));
}

#define assert_file(name, expected) assert_string_equal(swap_quotes(sandbox_read(name)), expected)
#define assert_file_has(name, part) assert_contains(swap_quotes(sandbox_read(name)), part)

#endif
