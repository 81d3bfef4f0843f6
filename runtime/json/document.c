// The json interface: its table, and parsing and walking documents.
#include "json/document.h"

#include "files/text.h"
#include "json/codec.h"
#include "json/writer.h"

#include <stdlib.h>

static void close_document(gft_json_document *document) {
    if (document) {
        cJSON_Delete(document->root);
        free(document->text);
        free(document);
    }
}

// The document has a terminated copy of its own, since comments are blanked out in place.
static bool copy_text(gft_json_document *document, gft_bytes bytes, gft_error *error) {
    gft_file converted;
    if (!text_decode(&bytes, (gft_allocator){0}, &converted, error)) {
        return false;
    }
    document->size = bytes.size;
    document->text = malloc(bytes.size + 1);
    if (document->text && bytes.size) {
        memcpy(document->text, bytes.data, bytes.size);
    }
    gft_file_free(&converted);
    if (!document->text) {
        return gft_fail(error, "out of memory");
    }
    document->text[bytes.size] = '\0';
    return true;
}

static bool parse_text(gft_json_document *document, gft_bytes bytes, gft_error *error) {
    size_t offset = 0;
    if (!copy_text(document, bytes, error) ||
        !json_normalize(document->text, document->size, &offset, error)) {
        return json_locate_offset(document, offset, error);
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
