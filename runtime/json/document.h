// A parsed document, and the parts of the json interface that its files share.
#ifndef JSON_DOCUMENT_H
#define JSON_DOCUMENT_H

#include <graft/json.h>

#include <cJSON.h>

enum { JSON_MAX_DEPTH = 512 };
#define JSON_OUT_OF_MEMORY "out of memory"
#define JSON_TOO_DEEP "it is nested too deeply to be read back"

// A table's indices are bounded by its entries, so that a short document cannot take much memory.
static inline uint64_t json_highest_index(uint32_t entries) {
    return (uint64_t)entries * 16 + 65536;
}

// Blanks the later bytes of a character in a comment, so that columns hold as well as offsets.
#define JSON_NO_WIDTH '\v'

struct gft_json_document {
    cJSON *root;
    char *text; // UTF-8, with comments and trailing commas blanked out so that offsets hold
    size_t size;
    bool versioned;
    char file[]; // "" for text that has no file, whose errors have no place
};

static inline const cJSON *json_item(gft_json_value node) {
    return (const cJSON *)node;
}

static inline gft_json_value json_node(const cJSON *item) {
    return (gft_json_value)item;
}

// The length of the UTF-8 character at `text`, or 0 if it is malformed.
size_t json_character_length(const char *text);

// Checks the syntax, which cJSON reports too vaguely, and blanks out what cJSON does not accept.
// On failure `offset` is where.
bool json_normalize(char *text, size_t size, size_t *offset, gft_error *error);
// Where value number `index` of a normalised text begins, counting in reading order. For a member
// of an object, that is its key.
size_t json_offset_of(char *text, size_t size, size_t index);

// Puts "FILE:LINE:COLUMN: " for this offset in the text before the error's message. Returns false.
bool json_locate_offset(const gft_json_document *document, size_t offset, gft_error *error);
// Implements gft_json->locate.
bool json_locate(const gft_json_document *document, gft_json_value node, gft_error *error);
// Implements gft_json->read.
bool json_read(const gft_json_reader *reader, gft_json_value node, const gft_type *type,
               void *value, gft_error *error);

// The constant's name without the words that all of its enum's constants begin with.
const char *json_short_constant(const gft_type *type, uint32_t index);

#endif
