// libFuzzer's entry points, and the run that most targets feed. `--target=NAME` picks the target.
#include "fuzz.h"

#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

#define CONTENT "'memory', 'resource', 'image', 'model', 'material', 'sound', 'input', 'actions'"
#define ANIMATED CONTENT ", 'ecs', 'scene', 'animation'"
#define WORLD CONTENT ", 'ecs', 'scene', 'draw', 'counter', 'spatial', 'collision', 'physics'"

static const fuzz_target targets[] = {
    {"json", "'memory'", fuzz_json},
    {"set", "'memory'", fuzz_set},
    {"scene", WORLD, fuzz_scene},
    {"save", WORLD, fuzz_save},
    {"replay", NULL, fuzz_replay},
    {"events", "'memory', 'input'", fuzz_events},
    {"material", CONTENT, fuzz_material},
    {"shader", CONTENT, fuzz_shader},
    {"gltf", ANIMATED, fuzz_gltf},
    {"level", ANIMATED, fuzz_level},
    {"animator", ANIMATED, fuzz_animator},
    {"tilemap", WORLD ", 'tiled', 'tilemap'", fuzz_tilemap},
    {"obj", CONTENT, fuzz_obj},
    {"mtl", CONTENT, fuzz_mtl},
    {"exif", CONTENT, fuzz_exif},
    {"sheet", ANIMATED ", 'draw'", fuzz_sheet},
    {"sound", CONTENT, fuzz_sound},
    {"font", CONTENT ", 'ecs', 'scene', 'font', 'draw'", fuzz_font},
    {"audio", CONTENT ", 'audio'", fuzz_audio},
    {"actions", CONTENT, fuzz_actions},
    {"library", NULL, fuzz_library},
    {"dll", NULL, fuzz_dll},
    {"request", WORLD ", 'inspect', 'inspector'", fuzz_request},
};

gft_runtime *fuzz_runtime;
static const fuzz_target *target;
static gft_path folder;
static bool verbose;

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void fuzz_fail(const char *what) {
    (void)fprintf(stderr, "graft-fuzz: this does not hold: %s\n", what);
    abort();
}

// The guard would recover from a crash, and hide it.
static void watch_log(gft_log_level level, const char *module, const char *message, void *context) {
    (void)context;
    const bool is_fault = level == GFT_LOG_ERROR && strcmp(module, "runtime") == 0 &&
                          strncmp(message, "the module", 10) == 0 && strstr(message, "faulted in");
    if (verbose || is_fault) {
        (void)fprintf(stderr, "[%s] %s\n", module, message);
    }
    fuzz_require(!is_fault);
}

const char *fuzz_path(const char *name) {
    static gft_path path;
    fuzz_require(gft_path_join(&path, folder.text, name));
    return path.text;
}

void fuzz_write(const char *name, gft_bytes bytes) {
    (void)remove(fuzz_path(name)); // some file systems flush a file that is written over
    FILE *file = fopen(fuzz_path(name), "wb");
    fuzz_require(file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size);
    fuzz_require(fclose(file) == 0);
}

void fuzz_write_parts(gft_bytes input, const char *const *names) {
    static const char divider[] = "\n----\n";
    for (; *names; names++) {
        const uint8_t *end = names[1] ? memmem(input.data, input.size, divider, 6) : NULL;
        const size_t size = end ? (size_t)(end - input.data) : input.size;
        fuzz_write(*names, (gft_bytes){input.data, size});
        const size_t taken = end ? size + strlen(divider) : size;
        input = (gft_bytes){input.data + taken, input.size - taken};
    }
}

void fuzz_touch(const void *bytes, size_t size) {
    for (const volatile uint8_t *byte = bytes; size; size--) {
        (void)*byte++;
    }
}

gft_runtime *fuzz_start(const char *modules, const char *replay) {
    char set[1024];
    (void)snprintf(set, sizeof set,
                   "{'modules': [%s], 'optional_modules': [%s], 'watchdog': 0, 'settings': {%s}}",
                   modules, strstr(modules, "'animation'") ? "'draco', 'meshopt'" : "",
                   strstr(modules, "'resource'") ? "'resource': {'cache_bytes': 0}" : "");
    for (char *quote = set; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    fuzz_write("graft.json", gft_bytes_of(set));
    const gft_runtime_desc desc = {
        .set = folder.text,
        .host = gft_module_entry,
        .log = watch_log,
        .replay_file = replay,
        .options = {.headless = true, .no_watch = true, .threads = 1, .lockstep = true}};
    gft_error error;
    gft_runtime *runtime = gft_runtime_create(&desc, &error);
    if (!runtime) {
        watch_log(GFT_LOG_ERROR, "fuzz", error.message, NULL);
    }
    return runtime;
}

void fuzz_frame(void) {
    fuzz_require(gft_runtime_step(fuzz_runtime));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void clean_up(void) {
    if (fuzz_runtime) {
        gft_runtime_destroy(fuzz_runtime);
    }
    nftw(folder.text, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    for (int i = 1; i < *count; i++) {
        const char *argument = (*arguments)[i];
        verbose = verbose || strcmp(argument, "--verbose") == 0;
        for (size_t t = 0; t < GFT_COUNT(targets) && strncmp(argument, "--target=", 9) == 0; t++) {
            target = strcmp(argument + 9, targets[t].name) == 0 ? &targets[t] : target;
        }
    }
    if (!target) {
        for (size_t t = 0; t < GFT_COUNT(targets); t++) {
            puts(targets[t].name);
        }
        exit(*count > 1 ? 2 : 0);
    }
    fuzz_require(gft_path_join(&folder, access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp",
                               "graft-fuzz-XXXXXX"));
    fuzz_require(mkdtemp(folder.text) && atexit(clean_up) == 0);
    if (target->modules) {
        fuzz_runtime = fuzz_start(target->modules, NULL);
        fuzz_require(fuzz_runtime);
        fuzz_frame();
    }
    target->feed(gft_bytes_of("")); // so that all libraries are loaded before libFuzzer counts them
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target->feed((gft_bytes){data, size});
    return 0;
}

GFT_MODULE(fuzz, uses(json), uses(json_edit), uses(frame), uses(types), optional(resource),
           optional(ecs), optional(scene), optional(input), optional(actions), optional(animation),
           optional(draw), optional(images), optional(tilemaps), uses(journal), uses(platform),
           provides(http, fuzz_http), state(hold));
