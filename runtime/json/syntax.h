// The parser. Its errors say exactly what is wrong with the text, and where.
#ifndef JSON_SYNTAX_H
#define JSON_SYNTAX_H

#include "json/tokens.h"

typedef struct json_parser {
    json_scanner scanner;
    const json_fold *fold, *folds_end; // those that lie ahead
} json_parser;

// The items of an array, whether or not it is folded, or the members of an object.
typedef struct json_items {
    gft_json_value list;
    gft_json_value item; // the one in hand
    bool failed;
    // For a folded array:
    json_parser parser;
    uint32_t count;       // of the items so far
    uint32_t offset;      // after the item in hand
    json_arena_top start; // of that item's nodes
    bool keep;            // set this to have the nodes of each item outlast it
} json_items;

// Makes the document's nodes from its source. With `fold`, its long arrays are folded.
bool json_parse(gft_json_document *document, bool fold, gft_error *error);
// A copy of the node in which nothing is folded, on top of the document's arena. NULL on failure.
gft_json_value json_expand(gft_json_document *document, gft_json_value node, gft_error *error);

// `for (json_items items = json_items_of(list, error); json_next_item(&items);)`
json_items json_items_of(gft_json_value list, gft_error *error);
// False after the last item, or with `failed` and the error. In a folded array, it frees all that
// the document's arena has given since the call before.
bool json_next_item(json_items *items);

#endif
