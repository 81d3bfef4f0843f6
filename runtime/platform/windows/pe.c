// Reads a DLL without loading it: whether it is whole, what it needs, and what variables it has.
#include "platform/windows/pe.h"

#include "platform/dwarf.h"
#include "platform/image.h"
#include "platform/library.h"
#include "platform/windows/pe_format.h"

typedef struct pe_file {
    gft_bytes image;
    pe_header header;
    uint64_t section_table;
    uint64_t string_table;
} pe_file;

static pe_file pe_open(gft_bytes image) {
    pe_file pe = {.image = image};
    uint32_t start;
    image_read(image, PE_HEADER_POINTER, 0, &start, sizeof start);
    image_read(image, start, 0, &pe.header, sizeof pe.header);
    pe.section_table = start + offsetof(pe_header, rest) + pe.header.rest_size;
    pe.string_table = pe.header.symbols_offset + (uint64_t)pe.header.symbol_count * PE_SYMBOL_BYTES;
    return pe;
}

static pe_section section(const pe_file *pe, uint32_t index) {
    pe_section item;
    image_read(pe->image, pe->section_table, index, &item, sizeof item);
    return item;
}

// Where in the file an address of the loaded library lies; beyond its end if nowhere.
static uint64_t offset_of(const pe_file *pe, uint32_t address) {
    for (uint32_t i = 0; i < pe->header.section_count; i++) {
        const pe_section item = section(pe, i);
        if (address >= item.address && address - item.address < item.size) {
            return (uint64_t)item.offset + (address - item.address);
        }
    }
    return pe->image.size;
}

static pe_table table_at(const pe_file *pe, uint32_t index) {
    return index < pe->header.table_count ? pe->header.tables[index] : (pe_table){0};
}

// A linker may give the file its full size first and fill it in any order. What it has not
// written yet is zero, which code and these tables never are for long.
static bool is_whole(const pe_file *pe) {
    const gft_bytes image = pe->image;
    for (uint32_t i = 0; i < pe->header.section_count; i++) {
        const pe_section item = section(pe, i);
        const uint32_t used = item.size < item.loaded_size ? item.size : item.loaded_size;
        if (!item.flags || !image_holds(image, item.offset, item.size) ||
            (item.flags & PE_HOLDS_CODE && image_has_hole(image.data + item.offset, used, 4096))) {
            return false;
        }
    }
    const uint32_t tables[] = {PE_EXPORTS, PE_IMPORTS, PE_RELOCATIONS};
    for (size_t i = 0; i < GFT_COUNT(tables); i++) {
        const pe_table table = table_at(pe, tables[i]);
        const uint64_t offset = offset_of(pe, table.address);
        if (table.size && (!image_holds(image, offset, table.size) ||
                           image_has_hole(image.data + offset, table.size, 1024))) {
            return false;
        }
    }
    uint32_t string_bytes = 0;
    image_read(image, pe->string_table, 0, &string_bytes, sizeof string_bytes);
    return !pe->header.symbol_count ||
           (string_bytes && image_holds(image, pe->string_table, string_bytes));
}

static const char *machine_name(uint16_t machine) {
    return machine == PE_FOR_X86     ? "32 bits"
           : machine == PE_FOR_ARM64 ? "ARM64"
                                     : "another processor";
}

bool os_library_check(gft_bytes image, gft_error *error) {
    if (image.size == 0) {
        return gft_fail(error, "the file is empty");
    }
    if (memcmp(image.data, "MZ", image.size < 2 ? 1 : 2) != 0) {
        const bool elf = image.size > 3 && memcmp(image.data, "\177ELF", 4) == 0;
        return gft_fail(error, elf ? "it is built for Linux" : "it is not a shared library");
    }
    const pe_file pe = pe_open(image);
    if (pe.header.signature != PE_SIGNATURE) {
        return gft_fail(error, IMAGE_UNFINISHED);
    }
    if (pe.header.machine != PE_FOR_X86_64) {
        return gft_fail(error,
                        "it has the wrong architecture: it is built for %s, and this is x86-64",
                        machine_name(pe.header.machine));
    }
    if (!(pe.header.flags & PE_IS_DLL)) {
        return gft_fail(error, "it is not a shared library; link it with -shared");
    }
    return is_whole(&pe) || gft_fail(error, IMAGE_UNFINISHED);
}

void os_library_needs(gft_bytes image, gft_entry_fn visit, void *context) {
    const pe_file pe = pe_open(image);
    const pe_table imports = table_at(&pe, PE_IMPORTS);
    for (uint32_t i = 0; i < imports.size / sizeof(pe_import); i++) {
        pe_import import;
        image_read(image, offset_of(&pe, imports.address), i, &import, sizeof import);
        if (!import.name_address) {
            break;
        }
        visit(image_text(image, offset_of(&pe, import.name_address)), context);
    }
}

void os_library_exports(gft_bytes image, gft_entry_fn visit, void *context) {
    const pe_file pe = pe_open(image);
    pe_exports exports;
    image_read(image, offset_of(&pe, table_at(&pe, PE_EXPORTS).address), 0, &exports,
               sizeof exports);
    for (uint32_t i = 0; i < exports.name_count; i++) {
        uint32_t name;
        image_read(image, offset_of(&pe, exports.names_address), i, &name, sizeof name);
        if (!name) {
            break;
        }
        visit(image_text(image, offset_of(&pe, name)), context);
    }
}

uint64_t pe_intended_base(gft_bytes image) {
    return pe_open(image).header.intended_base;
}

size_t pe_debug_path_offset(gft_bytes image) {
    const pe_file pe = pe_open(image);
    const pe_table table = table_at(&pe, PE_DEBUG);
    const uint64_t offset = offset_of(&pe, table.address);
    const size_t size = image_holds(image, offset, table.size) ? table.size : 0;
    for (size_t i = 0; i < size / sizeof(pe_debug_entry); i++) {
        pe_debug_entry entry;
        image_read(image, offset, i, &entry, sizeof entry);
        const size_t path = (size_t)entry.offset + PE_CODEVIEW_HEADER_BYTES;
        if (entry.kind == PE_CODEVIEW && image_text(image, path)[0] &&
            memcmp(image.data + entry.offset, "RSDS", 4) == 0) {
            return path;
        }
    }
    return 0;
}

static pe_symbol symbol_at(const pe_file *pe, uint32_t index, char *name, size_t capacity) {
    pe_symbol symbol;
    image_read(pe->image, pe->header.symbols_offset, index, &symbol, PE_SYMBOL_BYTES);
    (void)(symbol.name.words[0]
               ? snprintf(name, capacity, "%.*s", PE_SHORT_NAME, symbol.name.text)
               : snprintf(name, capacity, "%s",
                          image_text(pe->image, pe->string_table + symbol.name.words[1])));
    return symbol;
}

typedef struct span {
    uint32_t begin;
    uint32_t end;
} span;

// MinGW links its start-up code before the module's own files and its library after them, and both
// have variables. Each file's part of a section begins with a symbol of the section's name.
static span own_part(const pe_file *pe, const char *section_name) {
    span own = {0, UINT32_MAX};
    char name[128];
    char file[PE_SYMBOL_BYTES + 1] = "";
    pe_symbol symbol;
    for (uint32_t i = 0; i < pe->header.symbol_count; i += 1U + symbol.continuations) {
        symbol = symbol_at(pe, i, name, sizeof name);
        pe_continuation more;
        image_read(pe->image, pe->header.symbols_offset, i + 1, &more, PE_SYMBOL_BYTES);
        if (symbol.kind == PE_SYMBOL_OF_FILE) {
            memcpy(file, more.file, PE_SYMBOL_BYTES);
        } else if (strcmp(name, section_name) == 0 && strcmp(file, "crtdll.c") == 0) {
            own.begin = symbol.value + more.section_size;
        } else if (strcmp(name, section_name) == 0 && strcmp(file, "gccmain.c") == 0) {
            own.end = symbol.value;
            break;
        }
    }
    return own;
}

static void visit_section(const pe_file *pe, uint32_t index, os_variable_fn visit, void *context) {
    static const char thread_local_prefix[] = "__emutls_v.";
    const pe_section home = section(pe, index);
    const span own = own_part(pe, home.name);
    pe_symbol symbol;
    for (uint32_t i = 0; i < pe->header.symbol_count; i += 1U + symbol.continuations) {
        char whole[128];
        char name[128];
        symbol = symbol_at(pe, i, whole, sizeof whole);
        const size_t prefix = sizeof thread_local_prefix - 1;
        const char *bare = whole + (strncmp(whole, thread_local_prefix, prefix) == 0 ? prefix : 0);
        if (symbol.section == (int)index + 1 && symbol.value >= own.begin &&
            symbol.value < own.end && image_variable_name(name, sizeof name, bare)) {
            visit(name, home.address + symbol.value, context);
        }
    }
}

void os_library_variables(gft_bytes image, os_variable_fn visit, void *context) {
    const pe_file pe = pe_open(image);
    for (uint32_t i = 0; i < pe.header.section_count; i++) {
        const pe_section item = section(&pe, i);
        if (memcmp(item.name, ".data", 6) == 0 || memcmp(item.name, ".bss", 5) == 0) {
            visit_section(&pe, i, visit, context);
        }
    }
}

void os_library_data(gft_bytes image, os_section_fn visit, const void *context) {
    const pe_file pe = pe_open(image);
    for (uint32_t i = 0; i < pe.header.section_count; i++) {
        const pe_section item = section(&pe, i);
        if ((memcmp(item.name, ".data", 6) == 0 || memcmp(item.name, ".rdata", 7) == 0) &&
            image_holds(image, item.offset, item.size)) {
            visit((gft_bytes){image.data + item.offset, item.size}, context);
        }
    }
}

// A name that is too long for a section's header is given there as "/" and a place among the
// strings.
static gft_bytes long_named_section(const pe_file *pe, const char *name) {
    for (uint32_t i = 0; i < pe->header.section_count; i++) {
        const pe_section item = section(pe, i);
        const uint32_t size = item.size < item.loaded_size ? item.size : item.loaded_size;
        uint64_t place = 0;
        for (size_t c = 1; c < PE_SHORT_NAME && item.name[c]; c++) {
            place = place * 10 + (uint8_t)(item.name[c] - '0');
        }
        if (item.name[0] == '/' && image_holds(pe->image, item.offset, size) &&
            strcmp(image_text(pe->image, pe->string_table + place), name) == 0) {
            return (gft_bytes){pe->image.data + item.offset, size};
        }
    }
    return (gft_bytes){0};
}

uint64_t os_library_layout_of(gft_bytes image, const char *type_name) {
    const pe_file pe = pe_open(image);
    const dwarf_sections sections = {
        long_named_section(&pe, ".debug_info"), long_named_section(&pe, ".debug_abbrev"),
        long_named_section(&pe, ".debug_str"), long_named_section(&pe, ".debug_str_offsets")};
    return dwarf_layout_of(&sections, type_name);
}
