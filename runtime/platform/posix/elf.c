// Reads an ELF image without loading it: whether it is whole, what it needs, and its variables.
#include "platform/dwarf.h"
#include "platform/image.h"
#include "platform/library.h"

#include <elf.h>

#if defined(__x86_64__)
enum { THIS_MACHINE = EM_X86_64 };
#elif defined(__aarch64__)
enum { THIS_MACHINE = EM_AARCH64 };
#else
#error "Graft runs on x86-64 and ARM64"
#endif

static Elf64_Shdr section(gft_bytes image, const Elf64_Ehdr *header, uint32_t index) {
    Elf64_Shdr item;
    image_read(image, header->e_shoff, index, &item, sizeof item);
    return item;
}

static const char *string_at(gft_bytes image, Elf64_Shdr strings, uint32_t offset) {
    if (!image_holds(image, strings.sh_offset, strings.sh_size) || offset >= strings.sh_size) {
        return "";
    }
    const char *text = (const char *)image.data + strings.sh_offset + offset;
    return memchr(text, 0, strings.sh_size - offset) ? text : "";
}

static bool segments_are_whole(gft_bytes image, const Elf64_Ehdr *header) {
    bool dynamic = false;
    for (uint32_t i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr segment;
        image_read(image, header->e_phoff, i, &segment, sizeof segment);
        if (!image_holds(image, segment.p_offset, segment.p_filesz)) {
            return false;
        }
        if (segment.p_type == PT_DYNAMIC) {
            dynamic = !image_has_hole(image.data + segment.p_offset, segment.p_filesz, SIZE_MAX);
        }
    }
    return dynamic && image_holds(image, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr));
}

// A linker may give the file its full size first and fill it in any order. What it has not
// written yet is zero, which these sections never are for long; the build id comes last of all.
static bool is_unwritten(gft_bytes image, Elf64_Shdr item, const char *name) {
    const size_t note_header = 16;
    const uint8_t *bytes = image.data + item.sh_offset;
    if (strcmp(name, ".note.gnu.build-id") == 0 && item.sh_size > note_header) {
        return image_has_hole(bytes + note_header, item.sh_size - note_header, SIZE_MAX);
    }
    if (item.sh_type == SHT_RELA || item.sh_type == SHT_DYNSYM) {
        return image_has_hole(bytes, item.sh_size, 1024);
    }
    return item.sh_flags & SHF_EXECINSTR && image_has_hole(bytes, item.sh_size, 4096);
}

static bool sections_are_whole(gft_bytes image, const Elf64_Ehdr *header) {
    const Elf64_Shdr names = section(image, header, header->e_shstrndx);
    for (uint32_t i = 1; i < header->e_shnum; i++) {
        const Elf64_Shdr item = section(image, header, i);
        if (item.sh_type != SHT_NOBITS &&
            (item.sh_type == SHT_NULL || !image_holds(image, item.sh_offset, item.sh_size) ||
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
    if (image.size == 0) {
        return gft_fail(error, "the file is empty");
    }
    if (memcmp(image.data, ELFMAG, image.size < SELFMAG ? image.size : SELFMAG) != 0) {
        const bool windows = image.size > 1 && memcmp(image.data, "MZ", 2) == 0;
        return gft_fail(error, windows ? "it is built for Windows" : "it is not a shared library");
    }
    if (image.size < sizeof(Elf64_Ehdr)) {
        return gft_fail(error, IMAGE_UNFINISHED);
    }
    Elf64_Ehdr header;
    image_read(image, 0, 0, &header, sizeof header);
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
           gft_fail(error, IMAGE_UNFINISHED);
}

static void visit_symbols(gft_bytes image, const Elf64_Ehdr *header, Elf64_Shdr symbols,
                          os_variable_fn visit, void *context) {
    const Elf64_Shdr section_names = section(image, header, header->e_shstrndx);
    const Elf64_Shdr symbol_names = section(image, header, symbols.sh_link);
    for (uint64_t i = 0; i < symbols.sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        image_read(image, symbols.sh_offset, i, &symbol, sizeof symbol);
        const unsigned type = ELF64_ST_TYPE(symbol.st_info);
        const char *home =
            string_at(image, section_names, section(image, header, symbol.st_shndx).sh_name);
        const bool writable = strcmp(home, ".data") == 0 || strcmp(home, ".bss") == 0;
        if (symbol.st_size && (type == STT_TLS || (type == STT_OBJECT && writable))) {
            char name[128];
            if (image_variable_name(name, sizeof name,
                                    string_at(image, symbol_names, symbol.st_name))) {
                visit(name, symbol.st_value, context);
            }
        }
    }
}

void os_library_variables(gft_bytes image, os_variable_fn visit, void *context) {
    Elf64_Ehdr header;
    image_read(image, 0, 0, &header, sizeof header);
    for (uint32_t i = 1; i < header.e_shnum; i++) {
        const Elf64_Shdr item = section(image, &header, i);
        if (item.sh_type == SHT_SYMTAB) {
            visit_symbols(image, &header, item, visit, context);
        }
    }
}

void os_library_data(gft_bytes image, os_section_fn visit, const void *context) {
    Elf64_Ehdr header;
    image_read(image, 0, 0, &header, sizeof header);
    const Elf64_Shdr names = section(image, &header, header.e_shstrndx);
    for (uint32_t i = 1; i < header.e_shnum; i++) {
        const Elf64_Shdr item = section(image, &header, i);
        const char *name = string_at(image, names, item.sh_name);
        if ((strncmp(name, ".rodata", 7) == 0 || strncmp(name, ".data", 5) == 0) &&
            image_holds(image, item.sh_offset, item.sh_size)) {
            visit((gft_bytes){image.data + item.sh_offset, item.sh_size}, context);
        }
    }
}

// Empty if there is none, or it is compressed.
static gft_bytes section_named(gft_bytes image, const char *name) {
    Elf64_Ehdr header;
    image_read(image, 0, 0, &header, sizeof header);
    const Elf64_Shdr names = section(image, &header, header.e_shstrndx);
    for (uint32_t i = 1; i < header.e_shnum; i++) {
        const Elf64_Shdr item = section(image, &header, i);
        if (strcmp(string_at(image, names, item.sh_name), name) == 0 &&
            !(item.sh_flags & SHF_COMPRESSED) && image_holds(image, item.sh_offset, item.sh_size)) {
            return (gft_bytes){image.data + item.sh_offset, item.sh_size};
        }
    }
    return (gft_bytes){0};
}

uint64_t os_library_layout_of(gft_bytes image, const char *type_name) {
    const dwarf_sections sections = {
        section_named(image, ".debug_info"), section_named(image, ".debug_abbrev"),
        section_named(image, ".debug_str"), section_named(image, ".debug_str_offsets")};
    return dwarf_layout_of(&sections, type_name);
}

// The name that entry `index` of a section has, or NULL if it is of no interest.
typedef const char *(*name_fn)(gft_bytes image, Elf64_Shdr table, uint64_t index,
                               Elf64_Shdr strings);

typedef struct name_source {
    uint32_t section_type;
    size_t entry_size;
    name_fn name_at;
} name_source;

static void visit_names(gft_bytes image, name_source source, gft_entry_fn visit, void *context) {
    Elf64_Ehdr header;
    image_read(image, 0, 0, &header, sizeof header);
    for (uint32_t i = 1; i < header.e_shnum; i++) {
        const Elf64_Shdr table = section(image, &header, i);
        const Elf64_Shdr strings = section(image, &header, table.sh_link);
        for (uint64_t e = 0;
             table.sh_type == source.section_type && e < table.sh_size / source.entry_size; e++) {
            const char *name = source.name_at(image, table, e, strings);
            if (name) {
                visit(name, context);
            }
        }
    }
}

static const char *need_at(gft_bytes image, Elf64_Shdr table, uint64_t index, Elf64_Shdr strings) {
    Elf64_Dyn entry;
    image_read(image, table.sh_offset, index, &entry, sizeof entry);
    return entry.d_tag == DT_NEEDED ? string_at(image, strings, (uint32_t)entry.d_un.d_val) : NULL;
}

static const char *export_at(gft_bytes image, Elf64_Shdr table, uint64_t index,
                             Elf64_Shdr strings) {
    Elf64_Sym symbol;
    image_read(image, table.sh_offset, index, &symbol, sizeof symbol);
    return symbol.st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL
               ? string_at(image, strings, symbol.st_name)
               : NULL;
}

void os_library_needs(gft_bytes image, gft_entry_fn visit, void *context) {
    visit_names(image, (name_source){SHT_DYNAMIC, sizeof(Elf64_Dyn), need_at}, visit, context);
}

void os_library_exports(gft_bytes image, gft_entry_fn visit, void *context) {
    visit_names(image, (name_source){SHT_DYNSYM, sizeof(Elf64_Sym), export_at}, visit, context);
}
