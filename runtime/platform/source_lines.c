// Runs addr2line.
#include "platform/source_lines.h"

#include "platform/process.h"

#include <inttypes.h>

enum { FARTHEST_NEIGHBOUR = 64 };

static bool ask(const char *library, uint64_t address, char *text, size_t capacity) {
    char number[32];
    (void)snprintf(number, sizeof number, "0x%" PRIx64, address);
    const char *const arguments[] = {"addr2line", "-Cfip", "-e", library, number, NULL};
    return os_process_output(arguments, text, capacity) && text[0] && !strstr(text, "??");
}

// An optimiser leaves code with no line where it has made it up, such as the jump of a loop that it
// has emptied. The code just before it in the same function is then the best guide.
bool find_source_line(const char *library, uint64_t address, char *text, size_t capacity) {
    if (!ask(library, address, text, capacity)) {
        return false;
    }
    const char *at = strstr(text, " at ");
    const size_t name_length = at ? (size_t)(at - text) : 0;
    for (uint64_t back = 4; at && back <= FARTHEST_NEIGHBOUR && strstr(text, ":?"); back *= 2) {
        char other[1024];
        if (ask(library, address - back, other, sizeof other) && !strstr(other, ":?") &&
            strncmp(other, text, name_length + strlen(" at ")) == 0) {
            (void)snprintf(text + name_length, capacity - name_length, " near %s",
                           other + name_length + strlen(" at "));
        }
    }
    return true;
}
