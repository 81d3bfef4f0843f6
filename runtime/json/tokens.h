// The smallest parts of JSON's syntax: space, comments, texts and numbers.
//
// Each function takes a place in the document's window that is before its limit, and returns the
// place after what it has scanned. On failure it returns NULL, and the error has its line and
// column. Any of them may move the window.
#ifndef JSON_TOKENS_H
#define JSON_TOKENS_H

#include "json/document.h"

typedef struct json_scanner {
    gft_json_document *document;
    gft_error *error;
} json_scanner;

// The length of the UTF-8 character at `text`, or 0 if it is malformed.
size_t json_character_length(const char *text);

// Puts the place before the cause that the error has, and returns NULL.
const char *json_fail_at(const json_scanner *s, const char *at);
// Fails with "expected WHAT", and what is there instead.
const char *json_fail_expected(const json_scanner *s, const char *at, const char *what);

// Skips space and comments, and may be called at any place in the window. The place that it returns
// is before the limit.
const char *json_skip_space(const json_scanner *s, const char *at);
// From the opening quote. Unless `text` is NULL, it gets a copy in the document's arena.
const char *json_scan_text(const json_scanner *s, const char *at, const char **text);
// Unless `node` is NULL, it gets the number.
const char *json_scan_number(const json_scanner *s, const char *at, gft_json_node *node);

#endif
