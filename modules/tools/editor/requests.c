// Queues the inspect module's commands, and acts on their replies. Running one at once could free
// what the panels are showing.
#include "state.h"

#include <stdlib.h>

void request_open(request *made, const char *command) {
    *made = (request){.command = command};
    made->json = gft_json->open_text(&made->text, SIZE_MAX);
    gft_json->begin_object(made->json, NULL);
}

void request_entity(request *made, const char *key, gft_entity entity) {
    char id[24];
    (void)snprintf(id, sizeof id, "%u:%u", entity.index, entity.generation);
    gft_json->write_text(made->json, key, id);
}

void request_selection(request *made) {
    gft_json->begin_array(made->json, "entities");
    for (uint32_t i = 0; i < editor->selection.count; i++) {
        request_entity(made, NULL, editor->selection.items[i].entity);
    }
    gft_json->end(made->json);
}

void request_component(request *made, const char *component) {
    gft_json->begin_object(made->json, "components");
    gft_json->begin_object(made->json, component);
}

void request_plain(const char *command, const char *arguments) {
    const gft_bytes text = gft_bytes_of(arguments);
    const editor_request queued = {gft_names->intern(command), editor->request_texts.count,
                                   (uint32_t)text.size};
    if (gft_array_resize(&editor->request_texts, queued.offset + text.size) &&
        gft_array_push(&editor->requests, queued)) {
        memcpy(editor->request_texts.items + queued.offset, text.data, text.size);
    } else {
        panel_notice(true, "out of memory");
    }
}

void request_send(request *made, uint32_t depth) {
    gft_error error = {"out of memory"};
    for (uint32_t i = 0; i <= depth; i++) {
        gft_json->end(made->json);
    }
    if (gft_json->finish(made->json, &error)) {
        request_plain(made->command, made->text.items);
    } else {
        panel_notice(true, "%s", error.message);
    }
    gft_array_free(&made->text);
}

void request_show_fields(request *made, const char *key, uint32_t depth, gft_fields fields) {
    static const char closings[] = "}}}}";
    gft_json->write_text(made->json, key, "");
    for (uint32_t i = 0; i <= depth; i++) {
        gft_json->end(made->json);
    }
    if (gft_json->finish(made->json, NULL)) {
        made->text.items[made->text.count - strlen("\"\"") - depth - 1] = '\0';
        fields.command = made->command;
        fields.arguments = made->text.items + strlen("{");
        fields.closing = closings + strlen(closings) - depth;
        gft_overlay->fields(&fields);
    }
    gft_array_free(&made->text);
}

void request_for_selection(const char *command) {
    request made;
    if (editor->selection.count) {
        request_open(&made, command);
        request_selection(&made);
        request_send(&made, 0);
    }
}

void request_rename(gft_entity entity, const char *name) {
    request made;
    if (strcmp(name, gft_scene->name(entity)) != 0) {
        request_open(&made, "rename");
        request_entity(&made, "entity", entity);
        gft_json->write_text(made.json, "name", name);
        request_send(&made, 0);
    }
}

static void select_id(gft_json_value id) {
    selection_add(gft_ecs->entity_at((uint32_t)strtoul(gft_json->text(id), NULL, 10)));
}

static void follow_reply(const char *command, gft_json_value reply) {
    const gft_json_value id = gft_json->member(reply, "id"), ids = gft_json->member(reply, "ids");
    const gft_json_value files = gft_json->member(reply, "files"),
                         step = gft_json->member(reply, "command");
    if (id || ids) {
        selection_clear();
        for (gft_json_value item = id ? id : gft_json->first(ids); item;
             item = id ? NULL : gft_json->next(item)) {
            select_id(item);
        }
        editor->tree.reveals = true;
    }
    if (gft_json->count(files)) {
        panel_notice(false, "Kept in %s%s", gft_path_name(gft_json->text(gft_json->first(files))),
                     gft_json->count(files) > 1 ? " and others" : "");
    } else if (step) {
        panel_notice(false, "%s: %s", strcmp(command, "undo") == 0 ? "Undone" : "Redone",
                     gft_json->text(step));
    } else if (gft_json->member(reply, "file")) {
        const gft_content_file *listed;
        gft_inspect->content(true, &listed);
        panel_notice(false, "Wrote %s", gft_json->text(gft_json->member(reply, "file")));
    }
}

static void run(const editor_request *queued) {
    gft_error error;
    gft_json_text reply = {0};
    gft_json_document *arguments = gft_json->parse(
        (gft_bytes){editor->request_texts.items + queued->offset, queued->size}, NULL, &error);
    gft_json_document *answer =
        arguments && gft_inspect->run(queued->command.text, arguments, gft_json->root(arguments),
                                      &reply, &error)
            ? gft_json->parse(gft_bytes_of(reply.items), NULL, &error)
            : NULL;
    if (answer) {
        follow_reply(queued->command.text, gft_json->root(answer));
    } else {
        panel_notice(true, "%s", error.message);
    }
    gft_json->close(arguments);
    gft_json->close(answer);
    gft_array_free(&reply);
}

// A fault in one must not have it run again.
void requests_run(void) {
    const uint32_t count = editor->requests.count;
    editor->requests.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        run(&editor->requests.items[i]);
    }
    editor->request_texts.count = 0;
}
