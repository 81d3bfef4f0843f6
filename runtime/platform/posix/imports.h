// Leads a loaded library's calls of a function elsewhere.
#ifndef PLATFORM_POSIX_IMPORTS_H
#define PLATFORM_POSIX_IMPORTS_H

#include "platform/library.h"

// Nothing happens if the library does not import a function of that name.
void redirect_import(const os_library *library, const char *name, gft_function replacement);

#endif
