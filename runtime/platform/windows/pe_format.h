// The records of a 64-bit DLL's file, with names for the parts that are read. Without <windows.h>,
// the reader also builds where the fuzzer runs.
#ifndef PLATFORM_WINDOWS_PE_FORMAT_H
#define PLATFORM_WINDOWS_PE_FORMAT_H

#include <graft/base.h>

enum { PE_HEADER_POINTER = 60, PE_SIGNATURE = 0x4550 };
enum { PE_FOR_X86 = 0x14c, PE_FOR_X86_64 = 0x8664, PE_FOR_ARM64 = 0xaa64 };
enum { PE_IS_DLL = 0x2000, PE_HOLDS_CODE = 0x20 };
enum { PE_EXPORTS = 0, PE_IMPORTS = 1, PE_RELOCATIONS = 5, PE_DEBUG = 6, PE_TABLES = 16 };
enum { PE_CODEVIEW = 2, PE_CODEVIEW_HEADER_BYTES = 24 };
enum { PE_SYMBOL_BYTES = 18, PE_SHORT_NAME = 8, PE_SYMBOL_OF_FILE = 103 };

// An `address` counts from the loaded library's start, and an `offset` from the file's.
typedef struct pe_table {
    uint32_t address;
    uint32_t size;
} pe_table;

typedef struct pe_header {
    uint32_t signature;
    uint16_t machine;
    uint16_t section_count;
    uint32_t time;
    uint32_t symbols_offset;
    uint32_t symbol_count;
    uint16_t rest_size; // from `rest` to the table of sections
    uint16_t flags;
    uint8_t rest[24];
    uint64_t intended_base;
    uint8_t unread[76];
    uint32_t table_count;
    pe_table tables[PE_TABLES];
} pe_header;

typedef struct pe_section {
    char name[PE_SHORT_NAME];
    uint32_t loaded_size;
    uint32_t address;
    uint32_t size;
    uint32_t offset;
    uint32_t unread[3];
    uint32_t flags;
} pe_section;

typedef struct pe_import {
    uint32_t unread[3];
    uint32_t name_address;
    uint32_t slots_address;
} pe_import;

typedef struct pe_exports {
    uint32_t unread[6];
    uint32_t name_count;
    uint32_t functions_address;
    uint32_t names_address;
} pe_exports;

typedef struct pe_debug_entry {
    uint32_t unread[3];
    uint32_t kind;
    uint32_t size;
    uint32_t address;
    uint32_t offset;
} pe_debug_entry;

// In the file it has PE_SYMBOL_BYTES, and so has each of the records that continue it.
typedef struct pe_symbol {
    union {
        char text[PE_SHORT_NAME];
        uint32_t words[2]; // or a zero, and a place among the strings
    } name;
    uint32_t value;
    int16_t section; // counts from 1
    uint16_t type;
    uint8_t kind;
    uint8_t continuations;
} pe_symbol;

typedef union pe_continuation {
    char file[PE_SYMBOL_BYTES];
    uint32_t section_size;
} pe_continuation;

GFT_STATIC_ASSERT(sizeof(pe_header) == 264 && sizeof(pe_section) == 40 && sizeof(pe_import) == 20 &&
                      sizeof(pe_debug_entry) == 28,
                  "these are as long as in the file");

#endif
