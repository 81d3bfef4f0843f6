// Decodes a URL's query, and encodes a value for one.
#include "query_string.h"

#include <graft/percent.h>

#include <ctype.h>

bool text_append(gft_json_text *text, const char *more) {
    const size_t length = strlen(more);
    if (!gft_array_reserve(text, text->count + length + 1)) {
        return false;
    }
    memcpy(text->items + text->count, more, length + 1);
    text->count += (uint32_t)length;
    return true;
}

// Decodes up to one of `ends`, and moves `*query` there. No argument can hold %00, so it is
// dropped.
static bool decode(const char **query, const char *ends, gft_json_text *out) {
    const size_t encoded = strcspn(*query, ends);
    if (!gft_array_reserve(out, encoded + 1) || !out->items) {
        return false;
    }
    for (size_t i = 0; i < encoded; i++) {
        out->items[i] = (char)((*query)[i] == '+' ? ' ' : (*query)[i]);
    }
    out->items[encoded] = '\0';
    *query += encoded;
    const size_t decoded = gft_percent_decode(out->items);
    out->count = 0;
    for (size_t i = 0; i <= decoded; i++) {
        out->items[out->count] = out->items[i];
        out->count += out->items[i] != '\0';
    }
    return true;
}

bool query_string_encode(const char *value, gft_json_text *encoded) {
    bool ok = text_append(encoded, "");
    for (; ok && *value; value++) {
        char part[4] = {*value};
        if (!isalnum((unsigned char)*value) && !strchr("-._~", *value)) {
            (void)snprintf(part, sizeof part, "%%%02X", (unsigned char)*value);
        }
        ok = text_append(encoded, part);
    }
    return ok;
}

bool text_append_quoted(gft_json_text *json, const char *text) {
    gft_json_writer *writer = gft_json->open_text(json, SIZE_MAX);
    gft_json->write_text(writer, NULL, text);
    return gft_json->finish(writer, NULL);
}

// An unknown key's value counts as text, so that it is the key that the error is about.
static bool is_text(const gft_type *arguments, const char *key) {
    for (uint32_t i = 0; i < arguments->count; i++) {
        const gft_type *type = arguments->fields[i].type;
        if (strcmp(arguments->fields[i].name, key) == 0) {
            return !type || type->kind == GFT_KIND_NAME || type->kind == GFT_KIND_ENUM ||
                   type->kind == GFT_KIND_HANDLE;
        }
    }
    return true;
}

bool query_string_to_json(const char *query, const gft_type *arguments, gft_json_text *json) {
    gft_json_text key = {0}, value = {0};
    bool ok = text_append(json, "{");
    while (ok && *query) {
        ok = decode(&query, "=&", &key);
        query += *query == '=';
        ok = ok && decode(&query, "&", &value);
        query += *query == '&';
        if (ok && key.count && strcmp(key.items, "token") != 0) {
            ok = text_append_quoted(json, key.items) && text_append(json, ":") &&
                 (is_text(arguments, key.items)
                      ? text_append_quoted(json, value.items)
                      : text_append(json, value.count ? value.items : "true")) &&
                 text_append(json, ","); // a last one is accepted
        }
    }
    gft_array_free(&key);
    gft_array_free(&value);
    return ok && text_append(json, "}");
}
