// Works out which program to run for a build.
#include "builder.h"

#include <inttypes.h>

enum { MAX_ARGUMENTS = 256 };

static bool has_file(const char *build, const char *name) {
    gft_path path;
    return gft_path_join(&path, build, name) &&
           gft_platform->entry_kind(path.text) == GFT_ENTRY_FILE;
}

// What a build folder holds.
typedef struct build_tree {
    bool has_cache;
    bool is_configured;   // for this place, this Graft and these settings
    bool is_multi_config; // the build type is chosen at each build
    bool is_visual_studio;
    bool keeps_type; // it was configured by hand with none, which will do for development
} build_tree;

// The value on the cache's line "KEY:TYPE=value"; empty if there is none.
static gft_path cache_value(const gft_file *cache, const char *key) {
    gft_path value = {""};
    const char *line = strstr((const char *)cache->data, key);
    const char *given = line ? line + strcspn(line, "=") : "";
    if (*given) {
        (void)snprintf(value.text, sizeof value.text, "%.*s", (int)strcspn(given + 1, "\r\n"),
                       given + 1);
    }
    return value;
}

// One folder has many spellings: through links, and on Windows in any case. There CMake writes the
// cache's own folder with a small drive letter.
static bool cache_names_folder(const gft_file *cache, const char *key, const char *folder) {
    const gft_path value = cache_value(cache, key);
    gft_path named, real;
    return strcmp(value.text, folder) == 0 ||
           (value.text[0] && gft_platform->real_path(&named, value.text) &&
            gft_platform->real_path(&real, folder) && strcmp(named.text, real.text) == 0);
}

static void find_build_file(const char *name, void *context) {
    static const char *const endings[] = {".sln", ".slnx", ".xcodeproj"};
    bool *found = context;
    *found |= strcmp(name, "build.ninja") == 0 || strcmp(name, "Makefile") == 0;
    for (size_t i = 0; i < GFT_COUNT(endings); i++) {
        *found |= gft_path_ends_with(name, endings[i]);
    }
}

// A configure step that fails leaves a cache, but nothing to build with.
static bool is_generated(const char *build) {
    bool found = false;
    gft_platform->list_folder(build, find_build_file, &found);
    return found;
}

// What CMake is told of the headers: their folders as a list, and the version of those that are not
// among the sources. A package that is installed anew keeps its files' times, which may well be
// older than the last build, so a build tool would take them for unchanged.
typedef struct header_options {
    gft_path folders; // "" if there are none, or the list is too long
    char version[24];
} header_options;

static header_options header_options_of(const builder_project *project) {
    header_options options = {0};
    size_t length = 0;
    for (uint32_t i = 0; i < project->headers.count && length < sizeof options.folders.text; i++) {
        length +=
            (size_t)snprintf(options.folders.text + length, sizeof options.folders.text - length,
                             "%s%s", i ? ";" : "", project->headers.items[i].text);
    }
    if (length >= sizeof options.folders.text) {
        options.folders.text[0] = '\0';
    }
    if (project->outside_headers.count) {
        (void)snprintf(options.version, sizeof options.version, "%" PRIu64,
                       builder_fingerprint_headers(project));
    }
    return options;
}

// A project that has been moved, or was built for another Graft, must be configured afresh. CMake
// refuses a cache that was made elsewhere, so this empties one.
static build_tree examine_tree(const builder_project *project) {
    const char *build = project->build.text;
    gft_path path;
    gft_file cache;
    if (!gft_path_join(&path, build, "CMakeCache.txt") ||
        !gft_platform->read_file(path.text, (gft_allocator){0}, &cache, NULL)) {
        return (build_tree){0};
    }
    const bool moved = !cache_names_folder(&cache, "\nCMAKE_CACHEFILE_DIR:", build);
    const bool ours = cache_names_folder(&cache, "\ngraft_DIR:", gft_host->package_folder());
    const gft_path generator = cache_value(&cache, "\nCMAKE_GENERATOR:");
    const gft_path configurations = cache_value(&cache, "\nCMAKE_CONFIGURATION_TYPES:");
    const bool optimises = strcmp(cache_value(&cache, "\nGRAFT_OPTIMISE:").text, "OFF") != 0;
    const gft_path type = cache_value(&cache, "\nCMAKE_BUILD_TYPE:");
    const header_options wanted = header_options_of(project);
    const bool has_headers =
        strcmp(cache_value(&cache, "\nGRAFT_HEADERS:").text, wanted.folders.text) == 0 &&
        strcmp(cache_value(&cache, "\nGRAFT_HEADERS_VERSION:").text, wanted.version) == 0;
    gft_file_free(&cache);
    if (moved) {
        return (build_tree){.has_cache =
                                !gft_platform->write_file(path.text, gft_bytes_of(""), NULL)};
    }
    const bool is_visual_studio = strstr(generator.text, "Visual Studio") != NULL;
    const bool is_multi_config = is_visual_studio || configurations.text[0] != '\0';
    const char *wanted_type = gft_name_text(project->settings.build_type);
    const bool keeps_type = is_multi_config || (!type.text[0] && strcmp(wanted_type, "Debug") == 0);
    return (build_tree){.has_cache = true,
                        .is_configured = ours && optimises == project->settings.optimise &&
                                         (keeps_type || strcmp(type.text, wanted_type) == 0) &&
                                         has_headers && is_generated(build),
                        .is_multi_config = is_multi_config,
                        .is_visual_studio = is_visual_studio,
                        .keeps_type = keeps_type};
}

static bool has_ninja(void) {
    gft_process *process =
        gft_platform->start_process((const char *const[]){"ninja", "--version", NULL}, NULL, NULL);
    if (process) {
        gft_platform->close_process(process);
    }
    return process != NULL;
}

static gft_process *start(const builder_project *project, const char *const *arguments,
                          gft_error *error) {
    gft_error cause;
    gft_process *process =
        gft_platform->start_process(arguments, project->command_folder.text, &cause);
    if (!process) {
        gft_fail(error, "cannot run `%s`: %s; is it installed?", arguments[0], cause.message);
    }
    return process;
}

static gft_process *start_configure(const builder_project *project, build_tree tree,
                                    gft_error *error) {
    char package[sizeof(gft_path) + 16], headers[sizeof(gft_path) + 24], version[64], type[128];
    (void)snprintf(package, sizeof package, "-Dgraft_DIR:PATH=%s", gft_host->package_folder());
    (void)snprintf(type, sizeof type, "-DCMAKE_BUILD_TYPE=%s",
                   gft_name_text(project->settings.build_type));
    const header_options wanted = header_options_of(project);
    if (project->headers.count && !wanted.folders.text[0]) {
        gft_fail(error, "the paths of the folders of headers have more than %zu bytes in all",
                 sizeof(gft_path) - 1);
        return NULL;
    }
    (void)snprintf(headers, sizeof headers, "-DGRAFT_HEADERS:STRING=%s", wanted.folders.text);
    (void)snprintf(version, sizeof version, "-DGRAFT_HEADERS_VERSION:STRING=%s", wanted.version);
    // An existing cache keeps its generator. Ninja starts several times faster than make.
    const char *const arguments[] = {
        "cmake",
        "-S",
        project->folder.text,
        "-B",
        project->build.text,
        "--no-warn-unused-cli",
        package,
        headers,
        version,
        project->settings.optimise ? "-DGRAFT_OPTIMISE=ON" : "-DGRAFT_OPTIMISE=OFF",
        gft_host->options()->sanitize ? "-DGRAFT_ASAN=ON" : "-DGRAFT_ASAN=OFF",
        tree.keeps_type ? NULL : type,
        !tree.has_cache && has_ninja() ? "-GNinja" : NULL,
        NULL};
    return start(project, arguments, error);
}

static gft_process *start_build(const builder_project *project, build_tree tree, gft_error *error) {
    const char *build = project->build.text;
    // Going through `cmake --build` would add its own start to the wait after every save.
    gft_process *ninja =
        !tree.is_multi_config && has_file(build, "build.ninja")
            ? start(project, (const char *const[]){"ninja", "-C", build, NULL}, NULL)
            : NULL;
    // The list ends at its first NULL. MSBuild is to print only the compiler's messages.
    const char *const arguments[] = {"cmake",
                                     "--build",
                                     build,
                                     tree.is_multi_config ? "--config" : NULL,
                                     gft_name_text(project->settings.build_type),
                                     tree.is_visual_studio ? "--" : NULL,
                                     "-nologo",
                                     "-verbosity:quiet",
                                     NULL};
    return ninja ? ninja : start(project, arguments, error);
}

static gft_process *start_cmake(const builder_project *project, gft_error *error) {
    if (!project->build.text) {
        gft_fail(error, "the build folder's path is too long");
        return NULL;
    }
    const build_tree tree = examine_tree(project);
    builder->configuring = !builder->configuring && !tree.is_configured;
    return (builder->configuring ? start_configure : start_build)(project, tree, error);
}

gft_process *builder_start_step(const builder_project *project, gft_error *error) {
    if (gft_platform->entry_kind(project->folder.text) != GFT_ENTRY_FOLDER) {
        gft_fail(
            error,
            "the project's folder %s has been renamed, moved or deleted; move it back to go on "
            "with this run, or start the game again from its new place",
            project->folder.text);
        return NULL;
    }
    if (project->settings.cmake.text) {
        return start_cmake(project, error);
    }
    if (project->settings.command.count >= MAX_ARGUMENTS) {
        gft_fail(error, "the command has more than %d words", MAX_ARGUMENTS - 1);
        return NULL;
    }
    const char *arguments[MAX_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < project->settings.command.count; i++) {
        arguments[i] = gft_name_text(project->settings.command.items[i]);
    }
    return start(project, arguments, error);
}
