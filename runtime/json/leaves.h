// Reads values that have no fields, from nodes that are not folded. Errors give the cause alone.
#ifndef JSON_LEAVES_H
#define JSON_LEAVES_H

#include "json/document.h"

bool json_read_leaf(const gft_json_reader *reader, gft_json_value item, const gft_type *type,
                    void *value, gft_error *error);
// As json_read_leaf, but on failure `value` is the nearest that the type can hold, or else as it
// was.
bool json_read_nearest(const gft_json_reader *reader, gft_json_value item, const gft_type *type,
                       void *value, gft_error *error);

// Fails with "expected WHAT, not" and what the item is.
bool json_expected(const char *what, gft_json_value item, gft_error *error);
// Reads decimal digits, and nothing else, that fit in 64 bits.
bool json_parse_natural(const char *text, uint64_t *natural);

// The text of a string, or of the list of bytes that stands for text that is not UTF-8. NULL for
// anything else. Free `owned` afterwards, also then.
const char *json_read_text(gft_json_value item, char **owned, gft_error *error);

// The constant's name without the words that all of its enum's constants begin with.
const char *json_short_constant(const gft_type *type, uint32_t index);

#endif
