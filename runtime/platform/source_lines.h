// From an address to a function, file and line, by asking addr2line, which comes with the compiler.
#ifndef PLATFORM_SOURCE_LINES_H
#define PLATFORM_SOURCE_LINES_H

#include <graft/base.h>

// `address` is as the linker of that library or program counted.
bool find_source_line(const char *library, uint64_t address, char *text, size_t capacity);

#endif
