// Takes a reference to this module's own library.
#include "residence.h"

#include <stddef.h>

static const char landmark = 1; // any address within the library

#ifdef _WIN32
#include <windows.h>

residence *residence_begin(void) {
    HMODULE library = NULL;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, &landmark, &library);
    return (residence *)library;
}

void residence_end(residence *kept) {
    FreeLibrary((HMODULE)kept);
}
#else
#include <dlfcn.h>

residence *residence_begin(void) {
    Dl_info library;
    return dladdr(&landmark, &library) ? dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
}

void residence_end(residence *kept) {
    dlclose(kept);
}
#endif
