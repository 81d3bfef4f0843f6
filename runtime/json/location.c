// Says where in a document something is: the file, line and column, and the path of keys.
#include "json/document.h"

typedef struct search {
    const cJSON *wanted;
    size_t values_before;
    char path[256];
} search;

bool json_locate_offset(const gft_json_document *document, size_t offset, gft_error *error) {
    size_t line = 1;
    size_t column = 1;
    for (size_t i = 0; i < offset; i++) {
        const char c = document->text[i];
        const bool ends_line = c == '\n' || (c == '\r' && document->text[i + 1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ((c & 0xc0) != 0x80 && c != JSON_NO_WIDTH);
    }
    if (error && document->file[0]) {
        gft_fail(error, "%s:%zu:%zu: %s", document->file, line, column, error->message);
    }
    return false;
}

// Counts the values that come before the wanted one, and spells the path to it.
static bool find_below(search *s, const cJSON *item) {
    if (item == s->wanted) {
        return true;
    }
    s->values_before++;
    size_t index = 0;
    for (const cJSON *child = item->child; child; child = child->next, index++) {
        if (find_below(s, child)) {
            char below[sizeof s->path];
            memcpy(below, s->path, sizeof below);
            const int length =
                child->string ? snprintf(s->path, sizeof s->path, ".%s%s", child->string, below)
                              : snprintf(s->path, sizeof s->path, "[%zu]%s", index, below);
            if (length >= (int)sizeof s->path) {
                memcpy(s->path + sizeof s->path - 4, "...", 4);
            }
            return true;
        }
    }
    return false;
}

bool json_locate(const gft_json_document *document, gft_json_value node, gft_error *error) {
    search s = {.wanted = json_item(node)};
    if (!error || !find_below(&s, document->root)) {
        return json_locate_offset(document, 0, error);
    }
    if (s.path[0]) {
        gft_fail(error, "%s: %s", s.path + (s.path[0] == '.'), error->message);
    }
    return json_locate_offset(
        document, json_offset_of(document->text, document->size, s.values_before), error);
}
