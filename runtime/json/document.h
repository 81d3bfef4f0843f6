// A document and its nodes.
//
// A parsed document has a node for every value. A streamed one is checked first, which finds its
// long arrays. Those are folded: such a node has no children, and its items are parsed one at a
// time when they are read.
#ifndef JSON_DOCUMENT_H
#define JSON_DOCUMENT_H

#include "json/arena.h"
#include "json/source.h"

#include <graft/json.h>

enum { JSON_MAX_DEPTH = 512 };
#define JSON_OUT_OF_MEMORY "out of memory"
#define JSON_TOO_DEEP "it is nested too deeply to be read back"

// A table's indices are bounded by its entries, so that a short document cannot take much memory.
static inline uint64_t json_highest_index(uint32_t entries) {
    return (uint64_t)entries * 16 + 65536;
}

// A part of the text, by the offsets of its first byte and of the byte after its last.
typedef struct json_span {
    uint32_t begin, end;
} json_span;

struct gft_json_node {
    const gft_json_node *parent;
    const gft_json_node *next; // NULL for an item of a folded array
    const char *key;           // of an object's member
    union {
        const gft_json_node *first;  // of an object, or an array that is not folded
        gft_json_document *document; // of a folded array
        const char *text;
        double real;
    };
    union {
        uint32_t count; // of items or members
        bool truth;
    };
    uint32_t index; // among its parent's
    uint32_t place; // where its key begins, or else its value
    json_span span; // of its value
    uint8_t kind;   // a gft_json_kind
    bool folded;
};

typedef struct json_fold {
    json_span span;
    uint32_t count;
} json_fold;

// How far a document's lines have been counted.
typedef struct json_line_count {
    uint32_t offset;
    uint32_t breaks;  // before the offset
    uint32_t columns; // between the last of those and the offset
    char previous;    // the byte before the offset
} json_line_count;

struct gft_json_document {
    json_source source;
    json_arena arena;
    GFT_ARRAY(json_fold) folds; // in the order in which they begin
    GFT_ARRAY(char) unescaped;  // the text that is being parsed, if it comes in pieces
    gft_json_node root;
    json_line_count counted; // so that places which are asked for in their order cost one pass
    bool versioned;
    char file[]; // "" for text that has no file, whose errors have no place
};

static inline bool json_is_list(gft_json_value node) {
    return node->kind == GFT_JSON_ARRAY || node->kind == GFT_JSON_OBJECT;
}

#endif
