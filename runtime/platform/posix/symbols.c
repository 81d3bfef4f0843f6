// From an address to a function, file and line, by asking addr2line, which comes with the compiler.
#include "platform/fault.h"
#include "platform/files.h"
#include "platform/process.h"

#include <dlfcn.h>
#include <inttypes.h>

static bool ask_addr2line(const char *file, uintptr_t offset, char *text, size_t capacity) {
    char address[32];
    (void)snprintf(address, sizeof address, "0x%" PRIxPTR, offset);
    const char *const arguments[] = {"addr2line", "-Cfip", "-e", file, address, NULL};
    gft_process *process = os_process_start(arguments, NULL, NULL);
    if (!process) {
        return false;
    }
    size_t length = 0;
    for (size_t got = 1; got && length + 1 < capacity; length += got) {
        got = os_process_read(process, text + length, capacity - length - 1, true);
    }
    int status = 0;
    const bool failed = os_process_ended(process, &status) && status != 0;
    os_process_close(process);
    text[length && text[length - 1] == '\n' ? length - 1 : length] = '\0';
    return !failed && length > 0 && !strstr(text, "??");
}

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
    if (of_the_system || !ask_addr2line(info.dli_fname, offset, text, capacity)) {
        (void)snprintf(text, capacity, "%s in %s+0x%" PRIxPTR,
                       info.dli_sname ? info.dli_sname : "?", gft_path_name(info.dli_fname),
                       offset);
    }
}
