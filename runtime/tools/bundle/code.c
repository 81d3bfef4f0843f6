// The bundle's program and modules, and the shared libraries that a player would lack.
#include "install/paths.h"
#include "platform/files.h"
#include "platform/library.h"
#include "platform/process.h"
#include "tools/bundle/bundle.h"

typedef struct dependency_search {
    bundle *b;
    const char *dependant;
    bool is_fallback; // and then so are the libraries that it needs
    bool ok;
} dependency_search;

// The names of functions stay, for crash reports. Without `strip` the file is merely larger.
static void strip_debug_data(const char *path) {
    char answer[256];
    os_process_output((const char *const[]){"strip", "--strip-debug", path, NULL}, answer,
                      sizeof answer);
}

static void add_dependency(const char *name, void *context);

static bool holds_text(gft_bytes image, const char *text) {
    const size_t size = strlen(text) + 1;
    for (size_t at = 0; at + size <= image.size; at++) {
        if (image.data[at] == (uint8_t)text[0] && memcmp(image.data + at, text, size) == 0) {
            return true;
        }
    }
    return false;
}

// Where SDL2 is sdl2-compat, it is not linked with SDL3, but opens it by name as it is loaded.
static void add_unlinked_dependencies(gft_bytes image, dependency_search *search) {
    gft_path path;
    if (name_list_has(&search->b->foreign, gft_names->intern(search->dependant)) &&
        holds_text(image, OS_SDL3_LIBRARY) &&
        os_library_origin(&path, OS_SDL3_LIBRARY) != OS_ORIGIN_UNKNOWN) {
        add_dependency(OS_SDL3_LIBRARY, search);
    }
}

static bool add_binary(bundle *b, const char *path, const char *place, bool is_fallback) {
    gft_file file;
    if (!staging_read(b, path, &file)) {
        return false;
    }
    dependency_search search = {b, path, is_fallback, staging_add(b, place, gft_file_bytes(file))};
    os_library_needs(gft_file_bytes(file), add_dependency, &search);
    add_unlinked_dependencies(gft_file_bytes(file), &search);
    gft_file_free(&file);
    const char *copy = gft_name_text(path_name(b->staging.text, place));
    if (search.ok && !name_list_has(&b->foreign, gft_names->intern(path))) {
        strip_debug_data(copy);
    }
    os_make_executable(copy);
    return search.ok;
}

static bool is_the_runtime(const char *path) {
    gft_path runtime;
    return os_runtime_path(&runtime) &&
           os_file_status(runtime.text).identity == os_file_status(path).identity;
}

static bool add_library(bundle *b, const char *name, const char *path, bool fallback) {
    gft_path place;
    gft_path_join(&place, fallback ? OS_BUNDLED_LIBRARIES "/fallback" : OS_BUNDLED_LIBRARIES,
                  gft_path_name(name));
    const bundled_library added = {gft_names->intern(place.text), fallback};
    return (is_the_runtime(path) || name_list_add(&b->foreign, gft_names->intern(path)) ||
            gft_fail(b->error, "out of memory")) &&
           add_binary(b, path, place.text, fallback) &&
           (gft_array_push(&b->manifest.libraries, added) || gft_fail(b->error, "out of memory"));
}

static void add_dependency(const char *name, void *context) {
    dependency_search *search = context;
    bundle *b = search->b;
    gft_path path;
    const os_origin origin = search->ok ? os_library_origin(&path, name) : OS_ORIGIN_SYSTEM;
    if (origin == OS_ORIGIN_UNKNOWN) {
        search->ok = gft_fail(b->error, "cannot find %s, which %s needs", name, search->dependant);
    } else if (origin != OS_ORIGIN_SYSTEM &&
               !name_list_has(&b->needs, gft_names->intern(path.text))) {
        search->ok = (name_list_add(&b->needs, gft_names->intern(path.text)) ||
                      gft_fail(b->error, "out of memory")) &&
                     add_library(b, name, path.text,
                                 origin != OS_ORIGIN_CODEC &&
                                     (search->is_fallback || origin == OS_ORIGIN_DESKTOP));
    }
}

bool code_add(bundle *b, const char *path, const char *place) {
    gft_file stripped;
    if (!add_binary(b, path, place, false) ||
        !staging_read(b, gft_name_text(path_name(b->staging.text, place)), &stripped)) {
        return false;
    }
    built_in_note_names(b, gft_file_bytes(stripped), "");
    gft_file_free(&stripped);
    return true;
}
