// Modules that a test writes and compiles on the spot, so that each edit stands beside its check.
#ifndef TEST_COMPILE_H
#define TEST_COMPILE_H

#include "support/process.h"

// C source as a string, without the quotes and escapes.
#define CODE(...) #__VA_ARGS__ "\n"

// Builds the library NAME in the sandbox from NAME.c, which is `source` after an include of the
// SDK, so the source begins on line 2. The library is renamed into place.
void compile(const char *name, const char *source);
// The same with one more flag, giving the compiler's outcome instead of requiring success.
outcome try_compile(const char *name, const char *source, const char *flag);

#endif
