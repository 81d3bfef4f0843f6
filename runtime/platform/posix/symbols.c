// Names the code at an address on POSIX.
#include "platform/fault.h"
#include "platform/files.h"
#include "platform/source_lines.h"

#include <dlfcn.h>
#include <inttypes.h>

void os_locate_address(uintptr_t address, os_code_place *place) {
    Dl_info info;
    *place = (os_code_place){.offset = address};
    if (dladdr((const void *)address, &info)) { // NOLINT(performance-no-int-to-ptr)
        (void)snprintf(place->library, sizeof place->library, "%s", info.dli_fname);
        (void)snprintf(place->symbol, sizeof place->symbol, "%s",
                       info.dli_sname ? info.dli_sname : "");
        place->offset = address - (uintptr_t)info.dli_fbase;
    }
}

void os_describe_place(const os_code_place *place, char *text, size_t capacity) {
    if (!place->library[0]) {
        (void)snprintf(text, capacity, "0x%" PRIx64, place->offset);
        return;
    }
    // Separate debug files for the system's libraries take seconds to read, and tell little.
    const bool of_the_system =
        strncmp(place->library, "/lib", 4) == 0 || strncmp(place->library, "/usr/lib", 8) == 0;
    if (of_the_system || !find_source_line(place->library, place->offset, text, capacity)) {
        (void)snprintf(text, capacity, "%s in %s+0x%" PRIx64,
                       place->symbol[0] ? place->symbol : "?", gft_path_name(place->library),
                       place->offset);
    }
}

static bool asks_for_abort(const char *function) {
    static const char *const functions[] = {"abort",        "raise",         "gsignal",
                                            "pthread_kill", "__assert_fail", "kill"};
    for (size_t i = 0; i < GFT_COUNT(functions); i++) {
        if (strcmp(function, functions[i]) == 0) {
            return true;
        }
    }
    return false;
}

// An abort is the library's own unless the function through which it was entered asks for one.
bool os_fault_is_in_c_library(const os_fault *fault) {
    os_code_place place, entry = {0};
    for (uint32_t i = 0; fault->kind != OS_FAULT_OTHER && i < fault->frame_count; i++) {
        os_locate_address(fault->frames[i], &place);
        if (strncmp(gft_path_name(place.library), "libc.", strlen("libc.")) != 0) {
            break;
        }
        entry = place;
    }
    return entry.library[0] && (fault->kind == OS_FAULT_ACCESS || !asks_for_abort(entry.symbol));
}
