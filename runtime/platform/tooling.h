// Running under a sanitizer or a profiler.
#ifndef PLATFORM_TOOLING_H
#define PLATFORM_TOOLING_H

#include <graft/log.h>

// Notes main's arguments, and keeps a sanitizer's library from the programs that this one starts.
void os_tooling_begin(char **arguments);
// As gft_runtime_sanitize.
bool os_sanitize(gft_error *error);
// Whether a profiler has started the process, and will look for its libraries after it has ended.
bool os_is_profiled(void);

#endif
