// Tiled's files in either syntax, XML or JSON, behind one way of reading them. The first failure is
// kept as the load's error, and every later call then gives its default.
#ifndef TILED_DOCUMENT_H
#define TILED_DOCUMENT_H

#include <graft/math.h>
#include <graft/resource.h>

enum {
    TILED_MAX_FILE_MIB = 32,
    TILED_MAX_TOTAL_MIB = 128,
    TILED_MAX_ELEMENTS = 1 << 21,
    TILED_MAX_DEPTH = 64
};

// An element of an XML file, on the load's scratch.
typedef struct xml_element {
    const char *tag;
    const char **attributes; // names and values in turn, and then NULL
    GFT_ARRAY(char) text;    // with a zero after it, if it has any
    struct xml_element *parent, *first, *last, *next;
    uint32_t line;
    uint32_t text_line; // where its text begins
} xml_element;

// What all the files of one load share.
typedef struct tiled_progress {
    bool failed;
    size_t bytes_read;
} tiled_progress;

typedef struct tiled_document {
    gft_load *load;
    tiled_progress *progress;
    const char *name; // in messages
    const char *path; // as seen from the map's folder; NULL for the map's own file
    gft_json_document *json;
    const xml_element *xml;
} tiled_document;

// An element or a JSON value. With neither it is absent, and has nothing in it.
typedef struct tiled_node {
    const tiled_document *document;
    const xml_element *xml;
    gft_json_value json;
} tiled_node;

// xml.c

// Parses a file. NULL, with the load's error, on failure.
const xml_element *xml_parse(gft_load *load, const char *name, gft_bytes bytes);

// document.c

// Parses the bytes into a document that has its other members, and returns its outermost node. It
// is to be closed either way.
tiled_node document_open(tiled_document *document, gft_bytes bytes);
// Opens the file at `path` from the map's folder, which `user` names, in the same way.
tiled_node document_open_named(tiled_document *document, tiled_node user, const char *path);
void document_close(tiled_document *document);

static inline bool node_exists(tiled_node node) {
    return (node.xml || node.json) && !node.document->progress->failed;
}

// Puts the node's file and line before the message.
void node_locate(tiled_node node, gft_error *message);
// Fails the load at the node, and returns false.
GFT_PRINTF(2, 3) bool node_fail(tiled_node node, const char *format, ...);
GFT_PRINTF(2, 3) void node_warn(tiled_node node, const char *format, ...);
// Fails the load for want of memory unless `had_room`, which it returns.
bool node_had_room(tiled_node node, bool had_room);

// What the node is: its tag, or its "type" in JSON. "" if it does not say.
const char *node_kind(tiled_node node);
// The first element with this tag, or the member with this key.
tiled_node node_child(tiled_node node, const char *key);
// The first of the elements with this tag, or of all if that is NULL; or the first item of the
// JSON array under `key`.
tiled_node node_first(tiled_node node, const char *tag, const char *key);
tiled_node node_next(tiled_node node, const char *tag);

// values.c: a node's attributes or members. Each gives `absent` where the node has none.

// Reads a decimal number whatever the locale, and moves `text` past it. False if there is none.
bool tiled_parse_number(const char **text, double *number);
bool node_has(tiled_node node, const char *key);
// It lasts until the document is closed.
const char *node_text(tiled_node node, const char *key, const char *absent);
gft_name node_name(tiled_node node, const char *key, gft_name absent);
// Its "type", which Tiled 1.9 called "class".
gft_name node_class(tiled_node node, gft_name absent);
double node_number(tiled_node node, const char *key, double absent, double lowest, double highest);
// A length, a place or a factor.
float node_real(tiled_node node, const char *key, float absent);
int64_t node_whole(tiled_node node, const char *key, int64_t absent, int64_t lowest,
                   int64_t highest);
bool node_flag(tiled_node node, const char *key, bool absent);
// The place of its word among `words`, which end with NULL. The first is the default.
uint32_t node_choice(tiled_node node, const char *key, const char *const *words);
// As 0xAARRGGBB.
uint32_t node_argb(tiled_node node, const char *key, uint32_t absent);
gft_color node_color(tiled_node node, const char *key, uint32_t absent);
// A path in the node's file, as seen from the map's folder. Empty for an empty or a NULL one.
gft_name node_path(tiled_node node, const char *path);

#endif
