// Names the code at an address on Windows.
#include "platform/fault.h"
#include "platform/files.h"
#include "platform/library.h"
#include "platform/source_lines.h"
#include "platform/windows/pe.h"
#include "platform/windows/win32.h"

#include <inttypes.h>

// addr2line counts from where the linker meant the library to lie. The loader overwrites that in
// memory, so it is read from the file.
static uint64_t intended_base(const char *path) {
    gft_bytes image;
    if (!os_map_file(path, &image, NULL)) {
        return 0;
    }
    const uint64_t base = pe_intended_base(image);
    os_unmap_file(image);
    return base;
}

void os_describe_address(uintptr_t address, char *text, size_t capacity) {
    gft_path file;
    gft_path same;
    uintptr_t begin = 0;
    if (!library_at(&file, address, &begin)) {
        (void)snprintf(text, capacity, "0x%" PRIxPTR, address);
        return;
    }
    const char *name = gft_path_name(file.text);
    if (os_library_origin(&same, name) == OS_ORIGIN_SYSTEM ||
        !find_source_line(file.text, intended_base(file.text) + (address - begin), text,
                          capacity)) {
        (void)snprintf(text, capacity, "? in %s+0x%" PRIxPTR, name, address - begin);
    }
}
