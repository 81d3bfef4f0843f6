// The json interface: parsing, walking, and saying where in a document something is.
#include "json/document.h"

#include "json/codec.h"
#include "json/writer.h"

#include <stdlib.h>

typedef struct search {
    const cJSON *wanted;
    size_t values_before;
    char path[256];
} search;

// Puts "FILE:LINE:COLUMN: " before the error's message.
static bool place_error(const gft_json_document *document, size_t offset, gft_error *error) {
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

static void close_document(gft_json_document *document) {
    if (document) {
        cJSON_Delete(document->root);
        free(document->text);
        free(document);
    }
}

static bool parse_text(gft_json_document *document, gft_bytes bytes, gft_error *error) {
    size_t offset = 0;
    document->text = json_decode(bytes, &document->size, error);
    if (!document->text || !json_normalize(document->text, document->size, &offset, error)) {
        return place_error(document, offset, error);
    }
    document->root = cJSON_ParseWithLength(document->text, document->size + 1);
    return document->root || gft_fail(error, "%s: out of memory", document->file);
}

static gft_json_document *parse(gft_bytes text, const char *file, gft_error *error) {
    const size_t name_size = file ? strlen(file) + 1 : 1;
    gft_json_document *document = calloc(1, sizeof *document + name_size);
    if (!document) {
        gft_fail(error, "out of memory");
        return NULL;
    }
    memcpy(document->file, file ? file : "", name_size);
    if (!parse_text(document, text, error)) {
        close_document(document);
        return NULL;
    }
    return document;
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
        return place_error(document, 0, error);
    }
    if (s.path[0]) {
        gft_fail(error, "%s: %s", s.path + (s.path[0] == '.'), error->message);
    }
    return place_error(document, json_offset_of(document->text, document->size, s.values_before),
                       error);
}

static gft_json_value root(const gft_json_document *document) {
    return json_node(document->root);
}

static gft_json_kind kind(gft_json_value node) {
    const cJSON *item = json_item(node);
    return !item                  ? GFT_JSON_ABSENT
           : cJSON_IsObject(item) ? GFT_JSON_OBJECT
           : cJSON_IsArray(item)  ? GFT_JSON_ARRAY
           : cJSON_IsString(item) ? GFT_JSON_TEXT
           : cJSON_IsNumber(item) ? GFT_JSON_NUMBER
           : cJSON_IsBool(item)   ? GFT_JSON_BOOL
                                  : GFT_JSON_NULL;
}

static gft_json_value member(gft_json_value object, const char *name) {
    return kind(object) == GFT_JSON_OBJECT
               ? json_node(cJSON_GetObjectItemCaseSensitive(json_item(object), name))
               : NULL;
}

static gft_json_value first(gft_json_value list) {
    return list ? json_node(json_item(list)->child) : NULL;
}

static gft_json_value next(gft_json_value node) {
    return node ? json_node(json_item(node)->next) : NULL;
}

static const char *key(gft_json_value node) {
    return node ? json_item(node)->string : NULL;
}

static const char *text(gft_json_value node) {
    return cJSON_GetStringValue(json_item(node));
}

static bool check_version(gft_json_document *document, uint32_t newest, gft_error *error) {
    if (kind(root(document)) != GFT_JSON_OBJECT) {
        gft_fail(error, "expected an object, in { and }");
        return json_locate(document, root(document), error);
    }
    document->versioned = true;
    gft_json_value node = member(root(document), "version");
    uint32_t version = 1;
    if (node && !json_read(&(gft_json_reader){.document = document}, node, gft_type_of(uint32_t),
                           &version, error)) {
        return false;
    }
    if (version == 0 || version > newest) {
        gft_fail(error, "this Graft reads versions 1 to %u of this format, not %u%s", newest,
                 version, version ? "; update Graft" : "");
        return json_locate(document, node, error);
    }
    return true;
}

const gft_json_api *gft_json = &(const gft_json_api){
    .parse = parse,
    .close = close_document,
    .root = root,
    .check_version = check_version,
    .read = json_read,
    .locate = json_locate,
    .kind = kind,
    .member = member,
    .first = first,
    .next = next,
    .key = key,
    .text = text,
    .open_writer = json_open_writer,
    .begin_object = json_begin_object,
    .begin_array = json_begin_array,
    .end = json_end,
    .write = json_write,
    .write_text = json_write_text,
    .finish = json_finish,
    .codec = json_add_codec,
    .open_text = json_open_text,
    .write_field = json_write_field,
    .abandon = json_abandon,
};
