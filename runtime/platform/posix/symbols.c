// Names the code at an address on POSIX.
#include "platform/fault.h"
#include "platform/files.h"
#include "platform/source_lines.h"

#include <dlfcn.h>
#include <inttypes.h>

void os_describe_address(uintptr_t address, char *text, size_t capacity) {
    Dl_info info;
    if (!dladdr((const void *)address, &info)) { // NOLINT(performance-no-int-to-ptr)
        (void)snprintf(text, capacity, "0x%" PRIxPTR, address);
        return;
    }
    // Separate debug files for the system's libraries take seconds to read, and tell little.
    const bool of_the_system =
        strncmp(info.dli_fname, "/lib", 4) == 0 || strncmp(info.dli_fname, "/usr/lib", 8) == 0;
    const uintptr_t offset = address - (uintptr_t)info.dli_fbase;
    if (of_the_system || !find_source_line(info.dli_fname, offset, text, capacity)) {
        (void)snprintf(text, capacity, "%s in %s+0x%" PRIxPTR,
                       info.dli_sname ? info.dli_sname : "?", gft_path_name(info.dli_fname),
                       offset);
    }
}
