// Reads a DLL without loading it: whether it is whole, what it needs, and what variables it has.
#include "platform/windows/pe.h"

#include "platform/image.h"
#include "platform/library.h"
#include "platform/windows/win32.h"

enum { CODEVIEW_HEADER_BYTES = 24, SHORT_NAME = IMAGE_SIZEOF_SHORT_NAME };

typedef struct pe_file {
    gft_bytes image;
    IMAGE_NT_HEADERS64 headers;
    uint64_t section_table;
    uint64_t string_table;
} pe_file;

static pe_file pe_open(gft_bytes image) {
    pe_file pe = {.image = image};
    IMAGE_DOS_HEADER stub;
    image_read(image, 0, 0, &stub, sizeof stub);
    image_read(image, (uint32_t)stub.e_lfanew, 0, &pe.headers, sizeof pe.headers);
    const IMAGE_FILE_HEADER *file = &pe.headers.FileHeader;
    pe.section_table = (uint32_t)stub.e_lfanew + offsetof(IMAGE_NT_HEADERS64, OptionalHeader) +
                       file->SizeOfOptionalHeader;
    pe.string_table =
        file->PointerToSymbolTable + (uint64_t)file->NumberOfSymbols * IMAGE_SIZEOF_SYMBOL;
    return pe;
}

static IMAGE_SECTION_HEADER section(const pe_file *pe, uint32_t index) {
    IMAGE_SECTION_HEADER item;
    image_read(pe->image, pe->section_table, index, &item, sizeof item);
    return item;
}

// Where in the file an address of the loaded library lies; beyond its end if nowhere.
static uint64_t offset_of(const pe_file *pe, DWORD address) {
    for (uint32_t i = 0; i < pe->headers.FileHeader.NumberOfSections; i++) {
        const IMAGE_SECTION_HEADER item = section(pe, i);
        if (address >= item.VirtualAddress && address - item.VirtualAddress < item.SizeOfRawData) {
            return (uint64_t)item.PointerToRawData + (address - item.VirtualAddress);
        }
    }
    return pe->image.size;
}

static IMAGE_DATA_DIRECTORY directory(const pe_file *pe, uint32_t index) {
    const IMAGE_OPTIONAL_HEADER64 *header = &pe->headers.OptionalHeader;
    return index < header->NumberOfRvaAndSizes ? header->DataDirectory[index]
                                               : (IMAGE_DATA_DIRECTORY){0};
}

// A linker may give the file its full size first and fill it in any order. What it has not
// written yet is zero, which code and these tables never are for long.
static bool is_whole(const pe_file *pe) {
    const gft_bytes image = pe->image;
    for (uint32_t i = 0; i < pe->headers.FileHeader.NumberOfSections; i++) {
        const IMAGE_SECTION_HEADER item = section(pe, i);
        const DWORD used = min(item.SizeOfRawData, item.Misc.VirtualSize);
        if (!item.Characteristics ||
            !image_holds(image, item.PointerToRawData, item.SizeOfRawData) ||
            (item.Characteristics & IMAGE_SCN_CNT_CODE &&
             image_has_hole(image.data + item.PointerToRawData, used, 4096))) {
            return false;
        }
    }
    const uint32_t tables[] = {IMAGE_DIRECTORY_ENTRY_EXPORT, IMAGE_DIRECTORY_ENTRY_IMPORT,
                               IMAGE_DIRECTORY_ENTRY_BASERELOC};
    for (size_t i = 0; i < GFT_COUNT(tables); i++) {
        const IMAGE_DATA_DIRECTORY table = directory(pe, tables[i]);
        const uint64_t offset = offset_of(pe, table.VirtualAddress);
        if (table.Size && (!image_holds(image, offset, table.Size) ||
                           image_has_hole(image.data + offset, table.Size, 1024))) {
            return false;
        }
    }
    uint32_t string_bytes = 0;
    image_read(image, pe->string_table, 0, &string_bytes, sizeof string_bytes);
    return !pe->headers.FileHeader.NumberOfSymbols ||
           (string_bytes && image_holds(image, pe->string_table, string_bytes));
}

static const char *machine_name(WORD machine) {
    return machine == IMAGE_FILE_MACHINE_I386    ? "32 bits"
           : machine == IMAGE_FILE_MACHINE_ARM64 ? "ARM64"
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
    if (pe.headers.Signature != IMAGE_NT_SIGNATURE) {
        return gft_fail(error, IMAGE_UNFINISHED);
    }
    if (pe.headers.FileHeader.Machine != IMAGE_FILE_MACHINE_AMD64) {
        return gft_fail(error,
                        "it has the wrong architecture: it is built for %s, and this is x86-64",
                        machine_name(pe.headers.FileHeader.Machine));
    }
    if (!(pe.headers.FileHeader.Characteristics & IMAGE_FILE_DLL)) {
        return gft_fail(error, "it is not a shared library; link it with -shared");
    }
    return is_whole(&pe) || gft_fail(error, IMAGE_UNFINISHED);
}

void os_library_needs(gft_bytes image, gft_entry_fn visit, void *context) {
    const pe_file pe = pe_open(image);
    const IMAGE_DATA_DIRECTORY imports = directory(&pe, IMAGE_DIRECTORY_ENTRY_IMPORT);
    for (uint32_t i = 0; i < imports.Size / sizeof(IMAGE_IMPORT_DESCRIPTOR); i++) {
        IMAGE_IMPORT_DESCRIPTOR import;
        image_read(image, offset_of(&pe, imports.VirtualAddress), i, &import, sizeof import);
        if (!import.Name) {
            break;
        }
        visit(image_text(image, offset_of(&pe, import.Name)), context);
    }
}

void os_library_exports(gft_bytes image, gft_entry_fn visit, void *context) {
    const pe_file pe = pe_open(image);
    IMAGE_EXPORT_DIRECTORY exports;
    image_read(image, offset_of(&pe, directory(&pe, IMAGE_DIRECTORY_ENTRY_EXPORT).VirtualAddress),
               0, &exports, sizeof exports);
    for (uint32_t i = 0; i < exports.NumberOfNames; i++) {
        DWORD name;
        image_read(image, offset_of(&pe, exports.AddressOfNames), i, &name, sizeof name);
        if (!name) {
            break;
        }
        visit(image_text(image, offset_of(&pe, name)), context);
    }
}

size_t pe_debug_path_offset(gft_bytes image) {
    const pe_file pe = pe_open(image);
    const IMAGE_DATA_DIRECTORY table = directory(&pe, IMAGE_DIRECTORY_ENTRY_DEBUG);
    for (uint32_t i = 0; i < table.Size / sizeof(IMAGE_DEBUG_DIRECTORY); i++) {
        IMAGE_DEBUG_DIRECTORY entry;
        image_read(image, offset_of(&pe, table.VirtualAddress), i, &entry, sizeof entry);
        const size_t path = (size_t)entry.PointerToRawData + CODEVIEW_HEADER_BYTES;
        if (entry.Type == IMAGE_DEBUG_TYPE_CODEVIEW && image_text(image, path)[0] &&
            memcmp(image.data + entry.PointerToRawData, "RSDS", 4) == 0) {
            return path;
        }
    }
    return 0;
}

static IMAGE_SYMBOL symbol_at(const pe_file *pe, uint32_t index, char *name, size_t capacity) {
    IMAGE_SYMBOL symbol;
    image_read(pe->image, pe->headers.FileHeader.PointerToSymbolTable, index, &symbol,
               IMAGE_SIZEOF_SYMBOL);
    (void)(symbol.N.Name.Short
               ? snprintf(name, capacity, "%.*s", SHORT_NAME, (const char *)symbol.N.ShortName)
               : snprintf(name, capacity, "%s",
                          image_text(pe->image, pe->string_table + symbol.N.Name.Long)));
    return symbol;
}

typedef struct span {
    DWORD begin;
    DWORD end;
} span;

// MinGW links its start-up code before the module's own files and its library after them, and both
// have variables. Each file's part of a section begins with a symbol of the section's name.
static span own_part(const pe_file *pe, const char *section_name) {
    span own = {0, MAXDWORD};
    char name[128];
    char file[IMAGE_SIZEOF_SYMBOL + 1] = "";
    IMAGE_SYMBOL symbol;
    for (uint32_t i = 0; i < pe->headers.FileHeader.NumberOfSymbols;
         i += 1U + symbol.NumberOfAuxSymbols) {
        symbol = symbol_at(pe, i, name, sizeof name);
        IMAGE_AUX_SYMBOL more;
        image_read(pe->image, pe->headers.FileHeader.PointerToSymbolTable, i + 1, &more,
                   IMAGE_SIZEOF_SYMBOL);
        if (symbol.StorageClass == IMAGE_SYM_CLASS_FILE) {
            memcpy(file, more.File.Name, IMAGE_SIZEOF_SYMBOL);
        } else if (strcmp(name, section_name) == 0 && strcmp(file, "crtdll.c") == 0) {
            own.begin = symbol.Value + more.Section.Length;
        } else if (strcmp(name, section_name) == 0 && strcmp(file, "gccmain.c") == 0) {
            own.end = symbol.Value;
            break;
        }
    }
    return own;
}

static void visit_section(const pe_file *pe, uint32_t index, os_variable_fn visit, void *context) {
    static const char thread_local_prefix[] = "__emutls_v.";
    const IMAGE_SECTION_HEADER home = section(pe, index);
    const span own = own_part(pe, (const char *)home.Name);
    IMAGE_SYMBOL symbol;
    for (uint32_t i = 0; i < pe->headers.FileHeader.NumberOfSymbols;
         i += 1U + symbol.NumberOfAuxSymbols) {
        char whole[128];
        char name[128];
        symbol = symbol_at(pe, i, whole, sizeof whole);
        const size_t prefix = sizeof thread_local_prefix - 1;
        const char *bare = whole + (strncmp(whole, thread_local_prefix, prefix) == 0 ? prefix : 0);
        if (symbol.SectionNumber == (int)index + 1 && symbol.Value >= own.begin &&
            symbol.Value < own.end && image_variable_name(name, sizeof name, bare)) {
            visit(name, home.VirtualAddress + symbol.Value, context);
        }
    }
}

void os_library_variables(gft_bytes image, os_variable_fn visit, void *context) {
    const pe_file pe = pe_open(image);
    for (uint32_t i = 0; i < pe.headers.FileHeader.NumberOfSections; i++) {
        const IMAGE_SECTION_HEADER item = section(&pe, i);
        if (memcmp(item.Name, ".data", 6) == 0 || memcmp(item.Name, ".bss", 5) == 0) {
            visit_section(&pe, i, visit, context);
        }
    }
}
