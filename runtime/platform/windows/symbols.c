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

void os_locate_address(uintptr_t address, os_code_place *place) {
    gft_path file;
    uintptr_t begin = 0;
    *place = (os_code_place){.offset = address};
    if (library_at(&file, address, &begin) && strlen(file.text) < sizeof place->library) {
        memcpy(place->library, file.text, strlen(file.text));
        place->offset = address - begin;
    }
}

static bool is_of_the_system(const os_code_place *place) {
    gft_path same;
    return place->library[0] &&
           os_library_origin(&same, gft_path_name(place->library)) == OS_ORIGIN_SYSTEM;
}

void os_describe_place(const os_code_place *place, char *text, size_t capacity) {
    if (!place->library[0]) {
        (void)snprintf(text, capacity, "0x%" PRIx64, place->offset);
    } else if (is_of_the_system(place) ||
               !find_source_line(place->library, intended_base(place->library) + place->offset,
                                 text, capacity)) {
        (void)snprintf(text, capacity, "? in %s+0x%" PRIx64, gft_path_name(place->library),
                       place->offset);
    }
}

// The heap's own checks end the process at once, with no abort.
bool os_fault_is_in_c_library(const os_fault *fault) {
    if (fault->kind != OS_FAULT_ACCESS || fault->frame_count == 0) {
        return false;
    }
    os_code_place place;
    os_locate_address(fault->frames[0], &place);
    return is_of_the_system(&place);
}
