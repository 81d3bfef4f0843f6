// Reads the layouts of types from debug information in the DWARF format, versions 2 to 5.
#ifndef PLATFORM_DWARF_H
#define PLATFORM_DWARF_H

#include <graft/platform.h>

// The sections .debug_info, .debug_abbrev, .debug_str and .debug_str_offsets. Any may be empty.
typedef struct dwarf_sections {
    gft_bytes info;
    gft_bytes abbreviations;
    gft_bytes strings;
    gft_bytes string_offsets;
} dwarf_sections;

// A hash of the size, members, bases and virtual functions of the first complete struct or class of
// this name, and of all that it holds by value. 0 if there is none.
uint64_t dwarf_layout_of(const dwarf_sections *sections, const char *name);

#endif
