// Works out which program to run for a build.
#include "builder.h"

enum { MOST_ARGUMENTS = 256 };

static bool has_file(const char *build, const char *name) {
    gft_path path;
    return gft_path_join(&path, build, name) &&
           gft_platform->entry_kind(path.text) == GFT_ENTRY_FILE;
}

// Whether the cache has a line "KEY:TYPE=value".
static bool cache_says(const gft_file *cache, const char *key, const char *value) {
    const char *line = strstr((const char *)cache->data, key);
    const char *given = line ? line + strcspn(line, "=") : "";
    const size_t length = strlen(value);
    return *given && strncmp(given + 1, value, length) == 0 && strcspn(given + 1, "\r\n") == length;
}

// A project that has been moved, or was built for another Graft, must be configured afresh.
static bool is_configured(const char *build, bool *has_cache) {
    gft_path path;
    gft_file cache;
    *has_cache = gft_path_join(&path, build, "CMakeCache.txt") &&
                 gft_platform->read_file(path.text, (gft_allocator){0}, &cache, NULL);
    if (!*has_cache) {
        return false;
    }
    const bool moved = !cache_says(&cache, "\nCMAKE_CACHEFILE_DIR:", build);
    const bool ours = cache_says(&cache, "\ngraft_DIR:", gft_host->package_folder());
    gft_file_free(&cache);
    if (moved) {
        *has_cache = !gft_platform->write_file(path.text, gft_bytes_of(""), NULL);
    }
    return !moved && ours && (has_file(build, "build.ninja") || has_file(build, "Makefile"));
}

static bool has_ninja(void) {
    gft_process *process =
        gft_platform->start_process((const char *const[]){"ninja", "--version", NULL}, NULL, NULL);
    if (process) {
        gft_platform->close_process(process);
    }
    return process != NULL;
}

static gft_process *start(const char *const *arguments, gft_error *error) {
    gft_error cause;
    gft_process *process = gft_platform->start_process(arguments, builder->folder.text, &cause);
    if (!process) {
        gft_fail(error, "cannot run `%s`: %s; is it installed?", arguments[0], cause.message);
    }
    return process;
}

static gft_process *start_configure(const char *build, bool has_cache, gft_error *error) {
    char package[sizeof(gft_path) + 16];
    char type[128];
    (void)snprintf(package, sizeof package, "-Dgraft_DIR:PATH=%s", gft_host->package_folder());
    (void)snprintf(type, sizeof type, "-DCMAKE_BUILD_TYPE=%s", gft_name_text(settings->build_type));
    // An existing cache keeps its own type and generator. Ninja starts several times faster than
    // make.
    const char *const arguments[] = {
        "cmake", "-S",    builder->folder.text,    "-B",
        build,   package, has_cache ? NULL : type, !has_cache && has_ninja() ? "-GNinja" : NULL,
        NULL};
    return start(arguments, error);
}

static gft_process *start_cmake(gft_error *error) {
    gft_path build;
    if (!gft_path_join(&build, builder->folder.text, settings->cmake.text)) {
        gft_fail(error, "the build folder's path is too long");
        return NULL;
    }
    bool has_cache = false;
    builder->configuring = !builder->configuring && !is_configured(build.text, &has_cache);
    if (builder->configuring) {
        return start_configure(build.text, has_cache, error);
    }
    // Going through `cmake --build` would add its own start to the wait after every save.
    gft_process *ninja = has_file(build.text, "build.ninja")
                             ? start((const char *const[]){"ninja", "-C", build.text, NULL}, NULL)
                             : NULL;
    return ninja ? ninja
                 : start((const char *const[]){"cmake", "--build", build.text, NULL}, error);
}

gft_process *builder_start_step(gft_error *error) {
    if (settings->cmake.text) {
        return start_cmake(error);
    }
    if (settings->command.count >= MOST_ARGUMENTS) {
        gft_fail(error, "the command has more than %d words", MOST_ARGUMENTS - 1);
        return NULL;
    }
    const char *arguments[MOST_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < settings->command.count; i++) {
        arguments[i] = gft_name_text(settings->command.items[i]);
    }
    return start(arguments, error);
}
