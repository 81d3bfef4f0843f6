// The json interface: its table, and opening and walking documents.
#include "json/codec.h"
#include "json/location.h"
#include "json/read.h"
#include "json/schema.h"
#include "json/syntax.h"
#include "json/writer.h"

#include <stdlib.h>

static void close_document(gft_json_document *document) {
    if (document) {
        json_source_close(&document->source);
        json_arena_free(&document->arena);
        gft_array_free(&document->folds);
        gft_array_free(&document->unescaped);
        free(document);
    }
}

static gft_json_document *create_document(const char *file, gft_error *error) {
    const size_t name_size = file ? strlen(file) + 1 : 1;
    gft_json_document *document = calloc(1, sizeof *document + name_size);
    if (!document) {
        gft_fail(error, "out of memory");
        return NULL;
    }
    memcpy(document->file, file ? file : "", name_size);
    return document;
}

static gft_json_document *open_bytes(gft_bytes text, const char *file, bool streamed,
                                     gft_error *error) {
    gft_json_document *document = create_document(file, error);
    if (document && (json_source_open_bytes(&document->source, text, !streamed, error)
                         ? json_parse(document, streamed, error)
                         : json_locate_offset(document, 0, error))) {
        return document;
    }
    close_document(document);
    return NULL;
}

static gft_json_document *parse(gft_bytes text, const char *file, gft_error *error) {
    return open_bytes(text, file, false, error);
}

static gft_json_document *stream_text(gft_bytes text, const char *file, gft_error *error) {
    return open_bytes(text, file, true, error);
}

static gft_json_document *stream_file(const char *path, gft_error *error) {
    gft_json_document *document = create_document(path, error);
    gft_error cause;
    if (document && (json_source_open_file(&document->source, path, &cause)
                         ? json_parse(document, true, error)
                         : gft_fail(error, "%s: %s", path, cause.message))) {
        return document;
    }
    close_document(document);
    return NULL;
}

static gft_json_value root(const gft_json_document *document) {
    return &document->root;
}

static gft_json_kind kind(gft_json_value node) {
    return node ? (gft_json_kind)node->kind : GFT_JSON_ABSENT;
}

static uint32_t count(gft_json_value list) {
    return list && json_is_list(list) ? list->count : 0;
}

static gft_json_value first(gft_json_value list) {
    if (!count(list)) {
        return NULL;
    }
    GFT_ASSERT(!list->folded); // a streamed document's arrays are for `each`
    return list->first;
}

static gft_json_value next(gft_json_value node) {
    return node ? node->next : NULL;
}

static gft_json_value member(gft_json_value object, const char *name) {
    gft_json_value found = name && kind(object) == GFT_JSON_OBJECT ? object->first : NULL;
    while (found && (found->key[0] != name[0] || strcmp(found->key, name) != 0)) {
        found = found->next;
    }
    return found;
}

static const char *key(gft_json_value node) {
    return node ? node->key : NULL;
}

static const char *text(gft_json_value node) {
    return kind(node) == GFT_JSON_TEXT ? node->text : NULL;
}

static bool each(gft_json_value list, gft_json_item_fn visit, void *context, gft_error *error) {
    if (!count(list)) {
        return true;
    }
    json_items items = json_items_of(list, error);
    while (json_next_item(&items)) {
        if (!visit(items.item, items.item->index, context)) {
            return false;
        }
    }
    return !items.failed;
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
    .stream_file = stream_file,
    .stream_text = stream_text,
    .count = count,
    .each = each,
    .expand = json_expand,
    .add_to_schema = json_schema_add,
    .write_schema = json_schema_write,
    .read_schema = json_schema_read,
};
