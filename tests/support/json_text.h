// Described values to and from JSON text, with ' standing for ". They need a running engine.
#ifndef TEST_JSON_TEXT_H
#define TEST_JSON_TEXT_H

#include "support/sandbox.h"

#include <graft/json.h>

const char *json_of(const gft_type *type, const void *value);
// Reads over `value`, as the file test.json. Returns the error, or NULL.
const char *json_into(const gft_type *type, void *value, const char *text);

#endif
