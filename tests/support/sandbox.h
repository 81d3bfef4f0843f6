// A fresh folder for each test, and files in it. Relative names are within that folder.
// The strings that these return last until the sandbox is closed.
#ifndef TEST_SANDBOX_H
#define TEST_SANDBOX_H

#include "support/machine.h"

// cmocka's setup and teardown.
int sandbox_open(void **cmocka_state);
int sandbox_close(void **cmocka_state);
#define SANDBOXED(test) cmocka_unit_test_setup_teardown(test, sandbox_open, sandbox_close)

GFT_PRINTF(1, 2) const char *sandbox_format(const char *format, ...);
const char *sandbox_path(const char *name);

// These write in place, making folders as needed.
void sandbox_write(const char *name, const char *text);
void sandbox_write_bytes(const char *name, gft_bytes bytes);
// JSON with ' standing for ", which spares the escapes.
void sandbox_write_json(const char *name, const char *text);
void sandbox_copy(const char *from, const char *to);
// Replaces the first `old_text` in the file, which must be there.
void sandbox_edit(const char *name, const char *old_text, const char *new_text);
// Puts a build of tests/fixtures/MODULE.c in the sandbox as a library of that name.
void sandbox_install(const char *module, int variant);
void sandbox_move(const char *from, const char *to);
// Removes a file, or a folder with all in it.
void sandbox_remove(const char *name);

// A missing file reads as empty.
gft_bytes sandbox_read_bytes(const char *name);
const char *sandbox_read(const char *name);

// How often `part` occurs in `text`.
int count_of(const char *text, const char *part);

#endif
