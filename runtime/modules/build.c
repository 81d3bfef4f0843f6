// Loads a module's library and checks its descriptor.
#include "modules/build.h"

#include "platform/files.h"
#include "platform/tooling.h"
#include "watch/watch.h"

#include <stdlib.h>

static uint32_t copies_made;

void build_bind(void *bound, const void *address) {
    // Other threads may be reading a pointer that is already right.
    if (bound && memcmp(bound, &address, sizeof address) != 0) {
        memcpy(bound, &address, sizeof address);
    }
}

bool build_provides_any(const module_build *code) {
    for (uint32_t i = 0; i < code->desc.interface_count; i++) {
        if (code->desc.interfaces[i].role == GFT_ROLE_PROVIDES) {
            return true;
        }
    }
    return false;
}

static bool check_tables(const gft_module_desc *desc, gft_error *error) {
    for (uint32_t i = 0; i < desc->interface_count; i++) {
        const gft_interface_use *use = &desc->interfaces[i];
        const gft_interface_decl *decl = use->describe();
        for (uint32_t f = 0; use->role == GFT_ROLE_PROVIDES && f < decl->count; f++) {
            gft_function function = NULL;
            memcpy(&function, (const char *)use->table + f * sizeof function, sizeof function);
            if (!function) {
                return gft_fail(error, "its table for the interface \"%s\" lacks the function `%s`",
                                decl->name, decl->functions[f].name);
            }
        }
    }
    return true;
}

static bool describe_data(const gft_data_use *use, const gft_type **type) {
    *type = use->describe ? type_intern(use->describe()) : NULL;
    return *type || !use->describe;
}

static bool read_descriptor(module_build *code, gft_module_entry_fn entry, gft_error *error) {
    gft_module_desc *desc = &code->desc;
    entry(desc, sizeof *desc);
    if (desc->sdk_version > GFT_SDK_VERSION) {
        return gft_fail(error,
                        "it is built for SDK version %u, which is newer than this runtime's %d; "
                        "update Graft, or rebuild the module with this one",
                        desc->sdk_version, GFT_SDK_VERSION);
    }
    if (desc->sdk_version == 0 || !desc->name) {
        return gft_fail(error, "its descriptor lacks an SDK version or a name");
    }
    if (!check_tables(desc, error)) {
        return false;
    }
    return (types_bind(desc->types, desc->types_end, &code->types) &&
            describe_data(&desc->state, &code->state_type) &&
            describe_data(&desc->settings, &code->settings_type)) ||
           gft_fail(error, "out of memory");
}

static void note_variable(const char *name, uintptr_t offset, void *context) {
    module_build *code = context;
    const uintptr_t address = code->library.begin + offset;
    // The prefix covers the interface pointers and the types; clang puts it after a function's
    // name.
    if (!strstr(name, "gft_") && address != (uintptr_t)code->desc.state.bound &&
        address != (uintptr_t)code->desc.settings.bound) {
        name_list_add(&code->statics, gft_names->intern(name));
    }
}

// For free(), or NULL.
static char *path_of_copy(const char *name, uint32_t number) {
    const char *folder = gft_host->run_folder();
    const size_t size = strlen(folder) + strlen(name) + 32;
    char *path = malloc(size);
    if (path) {
        (void)snprintf(path, size, "%s/%s-%u" OS_LIBRARY_SUFFIX, folder, name, number);
    }
    return path;
}

static bool copy_image(module_build *code, gft_bytes image, const char *path, const char *name,
                       gft_error *error) {
    code->identity.copy = handover ? ++handover->copies_made : ++copies_made;
    code->copy = path_of_copy(name, code->identity.copy);
    return code->copy ? os_library_copy(code->copy, image, path, error)
                      : gft_fail(error, "out of memory");
}

// Nothing rebuilds a bundle's libraries, and a player's temporary folder may forbid running code.
static bool open_image(module_build *code, gft_bytes image, const char *path, const char *name,
                       gft_error *error) {
    if (!os_library_check(image, error) ||
        !(gft_host->options()->shipped || copy_image(code, image, path, name, error)) ||
        !os_library_open(&code->library, code->copy ? code->copy : path, path, error)) {
        return false;
    }
    os_faults_watch_library(&code->library);
    code->identity.begin = code->library.begin;
    code->identity.end = code->library.end;
    const gft_function entry = os_library_function(&code->library, "gft_module_entry");
    if (!entry) {
        return gft_fail(error, "it is not a Graft module: it does not export gft_module_entry, "
                               "which GFT_MODULE defines");
    }
    if (!read_descriptor(code, (gft_module_entry_fn)entry, error)) {
        return false;
    }
    os_library_variables(image, note_variable, code);
    return strcmp(code->desc.name, name) == 0 ||
           gft_fail(
               error,
               "it holds the module \"%s\"; the name in GFT_MODULE and the library's must agree",
               code->desc.name);
}

// It frees the file.
static module_build *load_file(gft_file *file, uint64_t hash, const char *path, const char *name,
                               gft_error *error) {
    module_build *code = calloc(1, sizeof *code);
    if (code) {
        code->identity.hash = hash;
    }
    const bool ok = code ? open_image(code, gft_file_bytes(*file), path, name, error)
                         : gft_fail(error, "out of memory");
    gft_file_free(file);
    if (!ok) {
        build_free(code);
    }
    return ok ? code : NULL;
}

module_build *build_load(const char *path, const char *name, gft_error *error) {
    handed_module *record = handover_module(name);
    if (record) {
        record->fingerprint = os_file_fingerprint(path);
    }
    gft_file file;
    if (!gft_watch->read_file(path, (gft_allocator){0}, &file, error)) {
        return NULL;
    }
    if (record) {
        record->incoming = watch_hash_content(gft_file_bytes(file));
    }
    return load_file(&file, record ? record->incoming : 0, path, name, error);
}

module_build *build_load_earlier(handed_build earlier, const char *path, const char *name,
                                 gft_error *error) {
    char *copy = path_of_copy(name, earlier.copy);
    gft_file file = {0};
    const bool ok = copy ? os_read_file(copy, (gft_allocator){0}, &file, error)
                         : gft_fail(error, "out of memory");
    free(copy);
    return ok ? load_file(&file, earlier.hash, path, name, error) : NULL;
}

uint64_t build_hash_of_file(const char *path) {
    gft_file file;
    if (!gft_watch->read_file(path, (gft_allocator){0}, &file, NULL)) {
        return 0;
    }
    const uint64_t hash = watch_hash_content(gft_file_bytes(file));
    gft_file_free(&file);
    return hash;
}

module_build *build_of_host(gft_module_entry_fn entry, gft_error *error) {
    module_build *code = calloc(1, sizeof *code);
    const bool ok = code ? read_descriptor(code, entry, error) : gft_fail(error, "out of memory");
    if (!ok) {
        build_free(code);
    }
    return ok ? code : NULL;
}

module_build *build_hold(module_build *code) {
    code->holds++;
    return code;
}

void build_free(module_build *code) {
    if (!code) {
        return;
    }
    if (code->holds) {
        code->holds--;
        return;
    }
    if (!code->has_run) {
        os_library_close(&code->library);
    }
    if (code->copy && !(code->has_run && os_is_profiled()) &&
        !(handover && (handover->is_moving || !handover->has_resumed))) {
        os_remove_file(code->copy);
    }
    free(code->copy);
    gft_array_free(&code->types);
    gft_array_free(&code->statics);
    free(code);
}
