// Rewrites entries of a loaded library's global offset table.
#include "platform/posix/imports.h"

#include "platform/system.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#if defined(__x86_64__)
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT };
#else
enum { CALL_SLOT = R_AARCH64_JUMP_SLOT, ADDRESS_SLOT = R_AARCH64_GLOB_DAT };
#endif

static uintptr_t dynamic_value(const struct link_map *map, Elf64_Sxword tag) {
    const Elf64_Dyn *entry = map->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) {
        entry++;
    }
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// Some loaders add the library's base to these entries, and others do not.
static const void *dynamic_table(const struct link_map *map, Elf64_Sxword tag) {
    const uintptr_t value = dynamic_value(map, tag);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (const void *)(value < map->l_addr ? map->l_addr + value : value);
}

static void overwrite_slot(uintptr_t address, gft_function replacement) {
    char *slot = (char *)address; // NOLINT(performance-no-int-to-ptr)
    if (mprotect(slot - address % os_page_size(), os_page_size(), PROT_READ | PROT_WRITE) == 0) {
        memcpy(slot, &replacement, sizeof replacement);
    }
}

void redirect_import(const os_library *library, const char *name, gft_function replacement) {
    static const struct {
        Elf64_Sxword table;
        Elf64_Sxword size;
    } lists[] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    const struct link_map *map = NULL;
    if (dlinfo(library->handle, RTLD_DI_LINKMAP, &map) != 0) {
        return;
    }
    const Elf64_Sym *symbols = dynamic_table(map, DT_SYMTAB);
    const char *names = dynamic_table(map, DT_STRTAB);
    for (size_t i = 0; i < GFT_COUNT(lists); i++) {
        const Elf64_Rela *relocations = dynamic_table(map, lists[i].table);
        const size_t count = dynamic_value(map, lists[i].size) / sizeof *relocations;
        for (const Elf64_Rela *r = relocations; r < relocations + count; r++) {
            const uint64_t type = ELF64_R_TYPE(r->r_info);
            if ((type == CALL_SLOT || type == ADDRESS_SLOT) &&
                strcmp(names + symbols[ELF64_R_SYM(r->r_info)].st_name, name) == 0) {
                overwrite_slot(map->l_addr + r->r_offset, replacement);
            }
        }
    }
}
