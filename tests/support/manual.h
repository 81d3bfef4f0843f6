// The manual's own text, for tests that follow it.
#ifndef TEST_MANUAL_H
#define TEST_MANUAL_H

#include "support/sandbox.h"

// The first fenced block of docs/PAGE that has this in it, without its fences.
const char *manual_block(const char *page, const char *part);
// The first line of docs/PAGE that begins so.
const char *manual_line(const char *page, const char *beginning);
// With every `old_text`, of which there must be one, replaced.
const char *replaced(const char *text, const char *old_text, const char *new_text);

#endif
