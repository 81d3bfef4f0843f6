// Sends the inspect module's commands, which are the overlay's only way to change the game.
#include "state.h"

GFT_PRINTF(1, 0) static const char *format_list(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? NULL : gft_new(gft_memory->frame(), char, (size_t)length + 1);
    if (!text) {
        overlay->out_of_memory = true;
        return "";
    }
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

const char *overlay_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

const char *overlay_quote(const char *text) {
    gft_json_text quoted = {.allocator = gft_memory->frame()};
    gft_json_writer *writer = gft_json->open_text(&quoted, SIZE_MAX);
    gft_json->write_text(writer, NULL, text);
    const bool written = gft_json->finish(writer, NULL);
    overlay->out_of_memory |= !written;
    return written ? quoted.items : "";
}

// Shows its error if it fails. Returns its reply, or else "".
static const char *run(const char *command, const char *arguments) {
    gft_error error = {""};
    gft_json_text reply = {.allocator = gft_memory->frame()};
    gft_json_document *document = gft_json->parse(gft_bytes_of(arguments), NULL, &error);
    const bool ok =
        document && gft_inspect->run(command, document, gft_json->root(document), &reply, &error);
    gft_json->close(document);
    overlay_set_error(&error);
    return ok ? reply.items : "";
}

void overlay_queue(const char *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const overlay_request request = {command, format_list(format, arguments), false};
    va_end(arguments);
    overlay->out_of_memory |= !gft_array_push(&overlay->requests, request);
}

void overlay_queue_for_reply(const char *command, const char *arguments) {
    const overlay_request request = {command, overlay_format("%s", arguments), true};
    overlay->out_of_memory |= !gft_array_push(&overlay->requests, request);
}

void overlay_clear_queue(void) {
    overlay->requests.count = 0;
    overlay->out_of_memory = false;
}

void overlay_run_queue(void) {
    // Arguments that lack a piece might still parse, and mean something else.
    if (overlay->out_of_memory) {
        overlay_set_error(&(gft_error){"out of memory"});
    }
    for (uint32_t i = 0; !overlay->out_of_memory && i < overlay->requests.count; i++) {
        const overlay_request request = overlay->requests.items[i];
        const char *reply = run(request.command, request.arguments);
        if (request.shows_reply) {
            (void)snprintf(overlay->reply, sizeof overlay->reply, "%s", reply);
        }
    }
    overlay_clear_queue();
}
