// Described values to and from JSON text.
#include "support/json_text.h"

static const char *with_quotes(const char *text, char from, char to) {
    char *copy = (char *)sandbox_format("%s", text);
    for (char *quote = strchr(copy, from); quote; quote = strchr(quote, from)) {
        *quote = to;
    }
    return copy;
}

const char *json_of(const gft_type *type, const void *value) {
    gft_json_writer *writer = gft_json->open_writer(sandbox_path(".value"), NULL);
    gft_json->write(writer, NULL, type, value);
    REQUIRE(gft_json->finish(writer, NULL));
    const char *text = sandbox_read(".value");
    return with_quotes(sandbox_format("%.*s", (int)strlen(text) - 1, text), '"', '\'');
}

const char *json_into(const gft_type *type, void *value, const char *text) {
    gft_error error;
    gft_json_document *document =
        gft_json->parse(gft_bytes_of(with_quotes(text, '\'', '"')), "test.json", &error);
    const bool ok = document && gft_json->read(&(gft_json_reader){.document = document},
                                               gft_json->root(document), type, value, &error);
    gft_json->close(document);
    return ok ? NULL : sandbox_format("%s", error.message);
}
