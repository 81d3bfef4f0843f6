// Shared libraries, through dlopen.
#include "platform/library.h"

#include "platform/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>

typedef struct extent_search {
    const struct link_map *map;
    os_library *library;
} extent_search;

static int find_extent(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    const extent_search *search = context;
    if (info->dlpi_addr != search->map->l_addr) {
        return 0;
    }
    search->library->begin = info->dlpi_addr;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        if (info->dlpi_phdr[i].p_type == PT_LOAD) { // in ascending order
            search->library->end =
                info->dlpi_addr + info->dlpi_phdr[i].p_vaddr + info->dlpi_phdr[i].p_memsz;
        }
    }
    return 1;
}

static bool write_copy(const char *path, gft_bytes image, gft_error *error) {
    FILE *copy = os_create_file(path, NULL);
    const bool written = copy && fwrite(image.data, 1, image.size, copy) == image.size;
    if (!copy || fclose(copy) != 0 || !written) {
        return gft_fail(
            error, "its private copy %s cannot be written: %s; set TMPDIR to a folder with room",
            path, strerror(errno));
    }
    return true;
}

bool os_library_open(os_library *library, const char *path, gft_bytes image, gft_error *error) {
    *library = (os_library){0};
    if (!write_copy(path, image, error)) {
        return false;
    }
    library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library->handle) {
        // The copy's name, with which the message may begin, would mean nothing to the reader.
        const char *message = dlerror();
        const size_t length = strlen(path);
        const bool named = strncmp(message, path, length) == 0 && message[length] == ':';
        return gft_fail(error, "%s", named ? message + length + 2 : message);
    }
    extent_search search = {.library = library};
    if (dlinfo(library->handle, RTLD_DI_LINKMAP, &search.map) == 0) {
        dl_iterate_phdr(find_extent, &search);
    }
    return true;
}

gft_function os_library_function(const os_library *library, const char *name) {
    const void *address = dlsym(library->handle, name);
    gft_function function = NULL;
    // dlsym also searches the libraries that this one needs.
    if (os_library_holds(library, (uintptr_t)address)) {
        memcpy(&function, &address, sizeof function);
    }
    return function;
}

void os_library_close(os_library *library) {
    if (library->handle) {
        dlclose(library->handle);
    }
    *library = (os_library){0};
}

bool os_runtime_path(gft_path *out) {
    static const char inside = 0;
    Dl_info info;
    return dladdr(&inside, &info) && os_real_path(out, info.dli_fname);
}
