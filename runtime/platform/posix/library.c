// Shared libraries, through dlopen.
#include "platform/library.h"

#include "platform/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sys/statvfs.h>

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

bool os_library_copy(const char *path, gft_bytes image, const char *original, gft_error *error) {
    (void)original;
    FILE *copy = os_create_file(path, NULL);
    const bool written = copy && fwrite(image.data, 1, image.size, copy) == image.size;
    if (!copy || fclose(copy) != 0 || !written) {
        return gft_fail(
            error, "its private copy %s cannot be written: %s; set TMPDIR to a folder with room",
            path, strerror(errno));
    }
    return true;
}

bool os_library_open(os_library *library, const char *path, const char *original,
                     gft_error *error) {
    *library = (os_library){.handle = dlopen(path, RTLD_NOW | RTLD_LOCAL)};
    struct statvfs mount;
    if (!library->handle && statvfs(path, &mount) == 0 && mount.f_flag & ST_NOEXEC) {
        return gft_fail(error, "%s is on a file system that is mounted noexec; %s", path,
                        strcmp(path, original) == 0 ? "move the game to another"
                                                    : "set TMPDIR to a folder on another");
    }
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

static bool is_among(const char *name, const char *const *prefixes) {
    while (*prefixes && strncmp(name, *prefixes, strlen(*prefixes)) != 0) {
        prefixes++;
    }
    return *prefixes != NULL;
}

// The first are the C library and the ways into the graphics driver. The second are what drivers,
// the display and the sound server load too, in versions that may be newer than ours.
os_origin os_library_origin(gft_path *out, const char *name) {
    static const char *const system[] = {
        "ld-",        "libc.",    "libm.",      "libdl.",         "libpthread.", "librt.",
        "libresolv.", "libmvec.", "libutil.",   "libanl.",        "libGL.",      "libEGL.",
        "libGLX.",    "libGLES",  "libOpenGL.", "libGLdispatch.", "libvulkan.",  NULL};
    static const char *const desktop[] = {
        "libstdc++.",   "libgcc_s.",      "libz.",        "libzstd.",    "liblzma.",
        "libexpat.",    "libffi.",        "libX",         "libxcb",      "libxkb",
        "libwayland",   "libdecor",       "libdrm",       "libgbm.",     "libasound.",
        "libpulse",     "libjack.",       "libpipewire",  "libdbus",     "libsystemd.",
        "libudev.",     "libglib-",       "libgobject-",  "libgmodule-", "libpcre",
        "libfreetype.", "libfontconfig.", "libharfbuzz.", "libpng",      "libbrotli",
        "libtinfo.",    "libcap.",        "libbsd.",      "libmd.",      NULL};
    static const char *const codecs[] = {"libsndfile.", NULL};
    if (is_among(name, system)) {
        return OS_ORIGIN_SYSTEM;
    }
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    const struct link_map *map = NULL;
    const bool found =
        handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 && os_absolute_path(out, map->l_name);
    if (handle) {
        dlclose(handle);
    }
    return !found                    ? OS_ORIGIN_UNKNOWN
           : is_among(name, desktop) ? OS_ORIGIN_DESKTOP
           : is_among(name, codecs)  ? OS_ORIGIN_CODEC
                                     : OS_ORIGIN_EXTRA;
}

// The loader takes a library that it has already, by name, before it searches anywhere.
bool os_library_preload(const char *path, bool as_fallback, gft_error *error) {
    return (as_fallback && dlopen(gft_path_name(path), RTLD_LAZY | RTLD_LOCAL)) ||
           dlopen(path, RTLD_LAZY | RTLD_LOCAL) || gft_fail(error, "%s", dlerror());
}
