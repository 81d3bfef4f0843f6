// The target for JSON itself. Streaming a text must give the values or the error that parsing does.
#include "fuzz.h"

// As much of a text as the parser sees at once.
enum { WINDOW = 1 << 16 };

// The document's values on one line, or else the error. It closes the document.
static gft_json_text contents_of(gft_json_document *document, const gft_error *error) {
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, SIZE_MAX);
    if (document) {
        gft_json->write(writer, NULL, gft_type_of(gft_json_value),
                        &(gft_json_value){gft_json->root(document)});
    } else {
        gft_json->write_text(writer, NULL, error->message);
    }
    fuzz_require(gft_json->finish(writer, NULL));
    gft_json->close(document);
    return text;
}

static void require_contents(gft_json_text expected, gft_json_document *document,
                             const gft_error *error) {
    gft_json_text text = contents_of(document, error);
    fuzz_require(strcmp(text.items, expected.items) == 0);
    gft_array_free(&text);
}

// A byte-order mark, or UTF-16, is known only at the start.
static bool may_be_indented(gft_bytes text) {
    return text.size >= 2 && text.size <= WINDOW && text.data[0] && text.data[0] < 0x80 &&
           text.data[1];
}

// A draft prints as its file was, and still parses once its first item has gone to the end.
static void edit_draft(gft_bytes input) {
    gft_json_text printed = {0};
    gft_json_draft *draft = gft_json_edit->open(input, NULL, NULL);
    fuzz_require(draft && gft_json_edit->print(draft, &printed, NULL));
    fuzz_require(printed.count == input.size && memcmp(printed.items, input.data, input.size) == 0);
    gft_json_value root = gft_json_edit->root(draft), first = gft_json->first(root);
    if (first) {
        gft_json_edit->move(draft, (gft_json_slot){.list = root, .key = gft_json->key(first)},
                            first);
        fuzz_require(gft_json_edit->print(draft, &printed, NULL));
        gft_json_document *edited =
            gft_json->parse((gft_bytes){(const uint8_t *)printed.items, printed.count}, NULL, NULL);
        fuzz_require(edited);
        gft_json->close(edited);
    }
    gft_json_edit->close(draft);
    gft_array_free(&printed);
}

void fuzz_json(gft_bytes input) {
    gft_error error;
    gft_json_document *parsed = gft_json->parse(input, NULL, &error);
    gft_json_text expected = contents_of(parsed, &error);
    require_contents(expected, gft_json->stream_text(input, NULL, &error), &error);
    if (parsed) {
        edit_draft(input);
        require_contents(expected, gft_json->parse(gft_bytes_of(expected.items), NULL, &error),
                         &error);
    }
    if (may_be_indented(input)) {
        static uint8_t indented[2 * WINDOW];
        const size_t spaces = WINDOW - input.size / 2;
        memset(indented, ' ', spaces);
        memcpy(indented + spaces, input.data, input.size);
        const gft_bytes across = {indented, spaces + input.size};
        require_contents(expected, gft_json->stream_text(across, NULL, &error), &error);
    }
    gft_array_free(&expected);
}
