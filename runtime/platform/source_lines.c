// Runs addr2line.
#include "platform/source_lines.h"

#include "platform/process.h"

#include <inttypes.h>

bool find_source_line(const char *library, uint64_t address, char *text, size_t capacity) {
    char number[32];
    (void)snprintf(number, sizeof number, "0x%" PRIx64, address);
    const char *const arguments[] = {"addr2line", "-Cfip", "-e", library, number, NULL};
    return os_process_output(arguments, text, capacity) && text[0] && !strstr(text, "??");
}
