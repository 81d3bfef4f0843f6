// Reads an ELF image without loading it: whether it is whole, and what variables it has.
#include "platform/library.h"

#include <elf.h>

#if defined(__x86_64__)
enum { THIS_MACHINE = EM_X86_64 };
#elif defined(__aarch64__)
enum { THIS_MACHINE = EM_AARCH64 };
#else
#error "Graft runs on x86-64 and ARM64"
#endif

static bool within(gft_bytes image, uint64_t offset, uint64_t size) {
    return offset <= image.size && size <= image.size - offset;
}

// Copies out item `index` of a table. One that lies outside the image reads as zero.
static void read_item(gft_bytes image, uint64_t table, uint64_t index, void *item, size_t size) {
    memset(item, 0, size);
    if (table <= image.size && within(image, table + index * size, size)) {
        memcpy(item, image.data + table + index * size, size);
    }
}

static Elf64_Shdr section(gft_bytes image, const Elf64_Ehdr *header, uint32_t index) {
    Elf64_Shdr item;
    read_item(image, header->e_shoff, index, &item, sizeof item);
    return item;
}

static const char *string_at(gft_bytes image, Elf64_Shdr strings, uint32_t offset) {
    if (!within(image, strings.sh_offset, strings.sh_size) || offset >= strings.sh_size) {
        return "";
    }
    const char *text = (const char *)image.data + strings.sh_offset + offset;
    return memchr(text, 0, strings.sh_size - offset) ? text : "";
}

// Whether they are all zero, or hold a run of that many zeros.
static bool has_hole(const uint8_t *bytes, size_t size, size_t hole) {
    size_t run = 0;
    for (size_t at = 0; at < size && run < hole; at++) {
        run = bytes[at] ? 0 : run + 1;
    }
    return run >= hole || (size > 0 && run == size);
}

static bool segments_are_whole(gft_bytes image, const Elf64_Ehdr *header) {
    bool dynamic = false;
    for (uint32_t i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr segment;
        read_item(image, header->e_phoff, i, &segment, sizeof segment);
        if (!within(image, segment.p_offset, segment.p_filesz)) {
            return false;
        }
        if (segment.p_type == PT_DYNAMIC) {
            dynamic = !has_hole(image.data + segment.p_offset, segment.p_filesz, SIZE_MAX);
        }
    }
    return dynamic && within(image, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr));
}

// A linker may give the file its full size first and fill it in any order. What it has not
// written yet is zero, which these sections never are for long; the build id comes last of all.
static bool is_unwritten(gft_bytes image, Elf64_Shdr item, const char *name) {
    const size_t note_header = 16;
    const uint8_t *bytes = image.data + item.sh_offset;
    if (strcmp(name, ".note.gnu.build-id") == 0 && item.sh_size > note_header) {
        return has_hole(bytes + note_header, item.sh_size - note_header, SIZE_MAX);
    }
    if (item.sh_type == SHT_RELA || item.sh_type == SHT_DYNSYM) {
        return has_hole(bytes, item.sh_size, 1024);
    }
    return item.sh_flags & SHF_EXECINSTR && has_hole(bytes, item.sh_size, 4096);
}

static bool sections_are_whole(gft_bytes image, const Elf64_Ehdr *header) {
    const Elf64_Shdr names = section(image, header, header->e_shstrndx);
    for (uint32_t i = 1; i < header->e_shnum; i++) {
        const Elf64_Shdr item = section(image, header, i);
        if (item.sh_type != SHT_NOBITS &&
            (item.sh_type == SHT_NULL || !within(image, item.sh_offset, item.sh_size) ||
             is_unwritten(image, item, string_at(image, names, item.sh_name)))) {
            return false;
        }
    }
    return true;
}

static const char *machine_name(unsigned machine) {
    return machine == EM_X86_64 ? "x86-64" : machine == EM_AARCH64 ? "ARM64" : "another processor";
}

bool os_library_check(gft_bytes image, gft_error *error) {
    const char *const unfinished = "it is truncated, or still being written";
    if (image.size == 0) {
        return gft_fail(error, "the file is empty");
    }
    if (memcmp(image.data, ELFMAG, image.size < SELFMAG ? image.size : SELFMAG) != 0) {
        const bool windows = image.size > 1 && memcmp(image.data, "MZ", 2) == 0;
        return gft_fail(error, windows ? "it is built for Windows" : "it is not a shared library");
    }
    if (image.size < sizeof(Elf64_Ehdr)) {
        return gft_fail(error, "%s", unfinished);
    }
    Elf64_Ehdr header;
    read_item(image, 0, 0, &header, sizeof header);
    if (header.e_machine != THIS_MACHINE || header.e_ident[EI_CLASS] != ELFCLASS64) {
        return gft_fail(error, "it has the wrong architecture: it is built for %s, and this is %s",
                        header.e_ident[EI_CLASS] == ELFCLASS64 ? machine_name(header.e_machine)
                                                               : "32 bits",
                        machine_name(THIS_MACHINE));
    }
    if (header.e_type != ET_DYN) {
        return gft_fail(error, "it is not a shared library; link it with -shared");
    }
    return (segments_are_whole(image, &header) && sections_are_whole(image, &header)) ||
           gft_fail(error, "%s", unfinished);
}

// The name as the author wrote it: without gcc's ".1" or the mangling of a C++ static.
static void plain_name(char *out, size_t capacity, const char *symbol) {
    size_t length = strlen(symbol);
    const char *dot = strrchr(symbol, '.');
    if (strncmp(symbol, "_ZL", 3) == 0) {
        symbol += 3 + strspn(symbol + 3, "0123456789");
    } else if (dot && dot[1] >= '0' && dot[1] <= '9') {
        length = (size_t)(dot - symbol);
    }
    (void)snprintf(out, capacity, "%.*s", (int)length, symbol);
}

static bool is_the_toolchains(const char *name) {
    const bool local_to_cxx_function = strncmp(name, "_ZZ", 3) == 0;
    return name[0] == '\0' || name[0] == '.' || (name[0] == '_' && !local_to_cxx_function) ||
           strcmp(name, "completed") == 0 || strncmp(name, "DW.", 3) == 0;
}

static void visit_symbols(gft_bytes image, const Elf64_Ehdr *header, Elf64_Shdr symbols,
                          os_variable_fn visit, void *context) {
    const Elf64_Shdr section_names = section(image, header, header->e_shstrndx);
    const Elf64_Shdr symbol_names = section(image, header, symbols.sh_link);
    for (uint64_t i = 0; i < symbols.sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        read_item(image, symbols.sh_offset, i, &symbol, sizeof symbol);
        const unsigned type = ELF64_ST_TYPE(symbol.st_info);
        const char *home =
            string_at(image, section_names, section(image, header, symbol.st_shndx).sh_name);
        const bool writable = strcmp(home, ".data") == 0 || strcmp(home, ".bss") == 0;
        if (symbol.st_size && (type == STT_TLS || (type == STT_OBJECT && writable))) {
            char name[128];
            plain_name(name, sizeof name, string_at(image, symbol_names, symbol.st_name));
            if (!is_the_toolchains(name)) {
                visit(name, symbol.st_value, context);
            }
        }
    }
}

void os_library_variables(gft_bytes image, os_variable_fn visit, void *context) {
    Elf64_Ehdr header;
    read_item(image, 0, 0, &header, sizeof header);
    for (uint32_t i = 1; i < header.e_shnum; i++) {
        const Elf64_Shdr item = section(image, &header, i);
        if (item.sh_type == SHT_SYMTAB) {
            visit_symbols(image, &header, item, visit, context);
        }
    }
}
