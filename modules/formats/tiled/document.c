// Opens Tiled's files, walks their nodes, and says where a node is.
#include "document.h"

#include <stdarg.h>

// Byte-order marks and the zeros of UTF-16 are passed over.
static bool is_xml(gft_bytes bytes) {
    size_t at = 0;
    while (at < bytes.size && (bytes.data[at] <= ' ' || bytes.data[at] >= 0x80)) {
        at++;
    }
    return at < bytes.size && bytes.data[at] == '<';
}

tiled_node document_open(tiled_document *document, gft_bytes bytes) {
    gft_load *load = document->load;
    document->progress->bytes_read += bytes.size;
    if (bytes.size > (size_t)TILED_MAX_FILE_MIB << 20) {
        gft_fail(&load->error, "%s:1: it is over %d MiB; choose a compressed tile layer format",
                 document->name, TILED_MAX_FILE_MIB);
    } else if (document->progress->bytes_read > (size_t)TILED_MAX_TOTAL_MIB << 20) {
        gft_fail(&load->error, "%s:1: with it, the map's files are over %d MiB; use fewer tilesets",
                 document->name, TILED_MAX_TOTAL_MIB);
    } else if (bytes.size == 0) {
        gft_fail(&load->error, "%s:1: the file is empty; save it again from Tiled", document->name);
    } else if (is_xml(bytes)) {
        document->xml = xml_parse(load, document->name, bytes);
    } else {
        document->json = gft_json->parse(bytes, document->name, &load->error);
    }
    document->progress->failed |= !document->xml && !document->json;
    return (tiled_node){document, document->xml,
                        document->json ? gft_json->root(document->json) : NULL};
}

tiled_node document_open_named(tiled_document *document, tiled_node user, const char *path) {
    *document = (tiled_document){user.document->load, user.document->progress, .path = path};
    gft_bytes bytes;
    gft_name found;
    gft_error cause;
    if (!node_exists(user) || !gft_resource->read(document->load, path, &bytes, &found, &cause)) {
        node_fail(user, "%s", node_exists(user) ? cause.message : "");
        return (tiled_node){.document = document};
    }
    document->name = gft_name_text(found);
    return document_open(document, bytes);
}

void document_close(tiled_document *document) {
    gft_json->close(document->json);
    document->json = NULL;
}

void node_locate(tiled_node node, gft_error *message) {
    if (node.json) {
        gft_json->locate(node.document->json, node.json, message);
    } else {
        gft_fail(message, "%s:%u: %s", node.document->name, node.xml ? node.xml->line : 1,
                 message->message);
    }
}

bool node_fail(tiled_node node, const char *format, ...) {
    if (!node.document->progress->failed) {
        gft_error *error = &node.document->load->error;
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
        node_locate(node, error);
        node.document->progress->failed = true;
    }
    return false;
}

void node_warn(tiled_node node, const char *format, ...) {
    gft_error warning;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    node_locate(node, &warning);
    gft_resource->warn(node.document->load, warning.message);
}

bool node_had_room(tiled_node node, bool had_room) {
    return had_room || node_fail(node, "out of memory");
}

const char *node_kind(tiled_node node) {
    const char *type =
        node.xml ? node.xml->tag : gft_json->text(gft_json->member(node.json, "type"));
    return type ? type : "";
}

static const xml_element *first_with_tag(const xml_element *element, const char *tag) {
    while (element && tag && strcmp(element->tag, tag) != 0) {
        element = element->next;
    }
    return element;
}

tiled_node node_child(tiled_node node, const char *key) {
    return (tiled_node){node.document, node.xml ? first_with_tag(node.xml->first, key) : NULL,
                        gft_json->member(node.json, key)};
}

tiled_node node_first(tiled_node node, const char *tag, const char *key) {
    const gft_json_value list = gft_json->member(node.json, key);
    if (list && gft_json->kind(list) != GFT_JSON_ARRAY) {
        node_fail((tiled_node){node.document, .json = list}, "expected an array");
    }
    return (tiled_node){node.document, node.xml ? first_with_tag(node.xml->first, tag) : NULL,
                        gft_json->first(list)};
}

tiled_node node_next(tiled_node node, const char *tag) {
    return (tiled_node){node.document, node.xml ? first_with_tag(node.xml->next, tag) : NULL,
                        gft_json->next(node.json)};
}
