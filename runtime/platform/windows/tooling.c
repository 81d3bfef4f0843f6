// Windows has no library to preload, and its profilers read a program's symbols while it runs.
#include "platform/tooling.h"

void os_tooling_begin(GFT_UNUSED char **arguments) {
}

bool os_sanitize(gft_error *error) {
    return gft_fail(error, "modules can be run under AddressSanitizer only on Linux");
}

bool os_is_profiled(void) {
    return false;
}
