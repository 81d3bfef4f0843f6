// Reads values that have no fields. Errors give the cause alone.
#ifndef JSON_LEAVES_H
#define JSON_LEAVES_H

#include "json/document.h"

bool json_read_leaf(const gft_json_reader *reader, const cJSON *item, const gft_type *type,
                    void *value, gft_error *error);
// As json_read_leaf, but on failure `value` is the nearest that the type can hold, or else as it
// was.
bool json_read_nearest(const gft_json_reader *reader, const cJSON *item, const gft_type *type,
                       void *value, gft_error *error);

// Fails with "expected WHAT, not" and what the item is.
bool json_expected(const char *what, const cJSON *item, gft_error *error);
// Reads decimal digits, and nothing else, that fit in 64 bits.
bool json_parse_natural(const char *text, uint64_t *natural);

// The text of a string, or of the list of bytes that stands for text that is not UTF-8. NULL for
// anything else. Free `owned` afterwards, also then.
const char *json_read_text(const cJSON *item, char **owned, gft_error *error);

#endif
