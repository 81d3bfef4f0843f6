// Who may include whom: `launcher → runtime → sdk ← modules`, and the layers inside the runtime.
// Labels: only-linux only-plain
#include "support/sandbox.h"

#include <graft/path.h>

#include <dirent.h>

// The runtime's folders, from the lowest up. A file may include its own folder and those before it.
// docs/architecture.md describes them in this order.
static const char *const layers[] = {"platform", "handover", "base",       "types",    "files",
                                     "json",     "drafts",   "watch",      "profile",  "news",
                                     "install",  "modules",  "sets",       "services", "capture",
                                     "reload",   "timeline", "supervisor", "run",      "tools"};

// All that an SDK header may take from the system. So it takes no SDL, GL or intrinsics.
static const char *const standard_headers[] = {"assert.h",  "ctype.h",  "float.h",    "inttypes.h",
                                               "limits.h",  "math.h",   "stdalign.h", "stdarg.h",
                                               "stdbool.h", "stddef.h", "stdint.h",   "stdio.h",
                                               "stdlib.h",  "string.h", "exception"};

#define SDK "sdk/include"
#define EMBEDDING "runtime/include"

enum { MOST_SDK_INCLUDES = 1024 };

// One #include. Both paths are relative to the root of the tree.
typedef struct edge {
    const char *from;
    const char *to;
} edge;

typedef struct graph {
    const char *root;
    const char *violations; // a line each
    int includes;           // how many have been judged
    edge within_sdk[MOST_SDK_INCLUDES];
    int sdk_count;
} graph;

static void report(graph *g, const char *file, const char *included, const char *rule) {
    g->violations = sandbox_format("%s%s includes %s: %s\n", g->violations, file, included, rule);
}

static bool is_in(const char *folder, const char *path) {
    return gft_path_below(folder, path) != NULL;
}

// The file's place in `layers`, or -1.
static int layer_of(const char *path) {
    const char *below = gft_path_below("runtime", path);
    for (int i = 0; below && i < (int)GFT_COUNT(layers); i++) {
        if (is_in(layers[i], below)) {
            return i;
        }
    }
    return -1;
}

// A module's folder is modules/LAYER/NAME.
static bool in_same_module(const char *file, const char *target) {
    size_t length = 0;
    for (int part = 0; part < 3 && file[length]; part++) {
        length += strcspn(file + length, "/");
        length += file[length] == '/';
    }
    return strncmp(file, target, length) == 0;
}

// The rule that is broken if `file` includes `target`, another file of the tree; NULL if none is.
static const char *broken_rule(const char *file, const char *target) {
    if (is_in(SDK, target) || (is_in(EMBEDDING, file) && is_in(EMBEDDING, target))) {
        return NULL;
    }
    if (is_in(SDK, file) || is_in(EMBEDDING, file)) {
        return "a public header includes only the SDK";
    }
    if (is_in("modules", file)) {
        return in_same_module(file, target) ? NULL : "a module includes only the SDK and itself";
    }
    if (is_in(EMBEDDING, target)) {
        return NULL;
    }
    if (is_in("launcher", file)) {
        return is_in("launcher", target)
                   ? NULL
                   : "the launcher includes only the SDK, runtime.h and itself";
    }
    if (is_in("runtime/tools", target) && !is_in("runtime/tools", file)) {
        return "nothing else includes the runtime's tools";
    }
    return layer_of(target) >= 0 && layer_of(target) <= layer_of(file)
               ? NULL
               : "the runtime includes only the SDK and its own lower layers";
}

// The file of the tree that an #include names, or NULL. It looks in every folder that some part of
// the project has on its include path, whichever brackets the name has.
static const char *resolve(const graph *g, const char *file, const char *name, bool quoted) {
    const char *const folders[] = {sandbox_format("%s/..", file), SDK, EMBEDDING, "runtime", ""};
    for (size_t i = !quoted; i < GFT_COUNT(folders); i++) {
        gft_path path;
        REQUIRE(gft_path_join(&path, g->root, folders[i]) && gft_path_join(&path, path.text, name));
        FILE *found = is_in(g->root, path.text) ? fopen(path.text, "r") : NULL;
        if (found) {
            (void)fclose(found);
            return sandbox_format("%s", gft_path_below(g->root, path.text));
        }
    }
    return NULL;
}

static bool is_standard(const char *name) {
    for (size_t i = 0; i < GFT_COUNT(standard_headers); i++) {
        if (strcmp(name, standard_headers[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void check_include(graph *g, const char *file, const char *name, bool quoted) {
    const char *target = resolve(g, file, name, quoted);
    g->includes++;
    if (target && broken_rule(file, target)) {
        report(g, file, target, broken_rule(file, target));
    } else if (target && is_in(SDK, file)) {
        REQUIRE(g->sdk_count < MOST_SDK_INCLUDES);
        g->within_sdk[g->sdk_count++] = (edge){file, target};
    } else if (!target && quoted) {
        report(g, file, name, "there is no such file in the project");
    } else if (!target && (is_in(SDK, file) || is_in(EMBEDDING, file)) && !is_standard(name)) {
        report(g, file, name, "a public header takes only standard C from the system");
    }
}

static void check_file(graph *g, const char *file) {
    if (is_in("runtime", file) && !is_in(EMBEDDING, file) && layer_of(file) < 0) {
        g->violations = sandbox_format("%s%s is in none of the layers\n", g->violations, file);
    }
    FILE *source = fopen(sandbox_format("%s/%s", g->root, file), "r");
    REQUIRE(source);
    for (char line[1024]; fgets(line, sizeof line, source);) {
        char bracket[2], name[256];
        if (sscanf(line, " # include %1[\"<]%255[^\">]", bracket, name) == 2) {
            check_include(g, file, name, bracket[0] == '"');
        }
    }
    (void)fclose(source);
}

static void check_folder(graph *g, const char *folder) {
    struct dirent **entries = NULL;
    const int count = scandir(sandbox_format("%s/%s", g->root, folder), &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *path = sandbox_format("%s/%s", folder, entries[i]->d_name);
        if (gft_path_ends_with(path, ".c") || gft_path_ends_with(path, ".h") ||
            gft_path_ends_with(path, ".cpp")) {
            check_file(g, path);
        } else if (entries[i]->d_name[0] != '.') {
            check_folder(g, path); // a file of another kind lists nothing
        }
        free(entries[i]);
    }
    free(entries);
}

// Whether a chain of includes leads from one SDK header to another. It takes each include once.
static bool leads_to(const graph *g, const char *from, const char *to, bool *taken) {
    bool found = strcmp(from, to) == 0;
    for (int i = 0; !found && i < g->sdk_count; i++) {
        if (!taken[i] && strcmp(g->within_sdk[i].from, from) == 0) {
            taken[i] = true;
            found = leads_to(g, g->within_sdk[i].to, to, taken);
        }
    }
    return found;
}

static graph check_tree(const char *root) {
    gft_path joined;
    REQUIRE(gft_path_join(&joined, root, ""));
    graph g = {.root = sandbox_format("%s", joined.text), .violations = ""};
    static const char *const folders[] = {SDK, "runtime", "launcher", "modules"};
    for (size_t i = 0; i < GFT_COUNT(folders); i++) {
        const int before = g.includes;
        check_folder(&g, folders[i]);
        assert_true(g.includes > before);
    }
    for (int i = 0; i < g.sdk_count; i++) {
        bool taken[MOST_SDK_INCLUDES] = {0};
        if (leads_to(&g, g.within_sdk[i].to, g.within_sdk[i].from, taken)) {
            report(&g, g.within_sdk[i].from, g.within_sdk[i].to, "that closes a cycle");
        }
    }
    return g;
}

TEST(the_project_keeps_every_rule) {
    const graph g = check_tree(TEST_SOURCE_DIR);
    if (g.violations[0]) {
        FAIL("\n%s", g.violations);
    }
    assert_true(g.includes > 1000);
}

// A small tree that uses every kind of include that is allowed.
static void write_sample(void) {
    static const char *const files[][2] = {
        {"sdk/include/graft/base.h", "#include <stdint.h>\n"},
        {"sdk/include/graft/log.h", "#include <graft/base.h>\n"},
        {"sdk/include/graft/host.h", "#include <graft/log.h>\n#include <graft/base.h>\n"},
        {"runtime/include/graft/runtime.h", "#include <graft/host.h>\n"},
        {"runtime/base/names.h", "#include <graft/runtime.h>\n#include <stb_image.h>\n"},
        {"runtime/services/frame.h", "#include \"base/names.h\"\n"},
        {"runtime/run/runtime.h", "#include \"services/frame.h\"\n"},
        {"runtime/tools/trial.h", "#include \"run/runtime.h\"\n"},
        {"runtime/tools/bundle/bundle.h", "#include \"tools/trial.h\"\n"},
        {"launcher/session.h", "#include <graft/runtime.h>\n"},
        {"launcher/player/main.c", "#include \"../session.h\"\n"},
        {"modules/core/ecs/world.h", "#include <graft/host.h>\n#include <immintrin.h>\n"},
        {"modules/core/ecs/storage/tables.c", "#include \"../world.h\"\n"},
        {"modules/core/ecs_extras/extras.h", "#include <SDL.h>\n"},
    };
    for (size_t i = 0; i < GFT_COUNT(files); i++) {
        sandbox_write(sandbox_format("tree/%s", files[i][0]), files[i][1]);
    }
}

TEST(each_kind_of_violation_is_found_in_a_sample_tree) {
    static const char *const cases[][3] = {
        {"runtime/base/names.c", "#include \"services/frame.h\"", "its own lower layers"},
        {"runtime/base/names.c", "#include \"../services/frame.h\"", "its own lower layers"},
        {"runtime/base/names.c", "  #  include <services/frame.h>", "its own lower layers"},
        {"runtime/run/host.c", "#include \"tools/bundle/bundle.h\"", "the runtime's tools"},
        {"runtime/run/host.c", "#include \"../../launcher/session.h\"", "its own lower layers"},
        {"runtime/run/host.c", "#include \"modules/core/ecs/world.h\"", "its own lower layers"},
        {"runtime/extra/extra.c", "", "is in none of the layers"},
        {"runtime/include/graft/runtime.h", "#include \"base/names.h\"", "only the SDK"},
        {"launcher/main.c", "#include \"../runtime/base/names.h\"", "the launcher includes"},
        {"launcher/main.c", "#include \"../modules/core/ecs/world.h\"", "the launcher includes"},
        {"modules/core/ecs/a.c", "#include \"../ecs_extras/extras.h\"", "a module includes"},
        {"modules/core/ecs/a.c", "#include <graft/runtime.h>", "a module includes"},
        {"modules/core/ecs/a.c", "#include \"extras.h\"", "no such file"},
        {"sdk/include/graft/a.h", "#include <SDL.h>", "only standard C"},
        {"sdk/include/graft/a.h", "#include <epoxy/gl.h>", "only standard C"},
        {"sdk/include/graft/a.h", "#include <stb_image.h>", "only standard C"},
        {"sdk/include/graft/math/a.h", "#include <immintrin.h>", "only standard C"},
        {"sdk/include/graft/a.h", "#include <graft/runtime.h>", "only the SDK"},
        {"sdk/include/graft/a.h", "#include \"../../../modules/core/ecs/world.h\"", "only the SDK"},
        {"sdk/include/graft/base.h", "#include <graft/host.h>", "closes a cycle"},
    };
    write_sample();
    assert_string_equal(check_tree(sandbox_path("tree")).violations, "");
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        sandbox_remove("tree");
        write_sample();
        sandbox_write(sandbox_format("tree/%s", cases[i][0]), cases[i][1]);
        const char *violations = check_tree(sandbox_path("tree")).violations;
        assert_contains(violations, cases[i][0]);
        assert_contains(violations, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_project_keeps_every_rule),
        SANDBOXED(each_kind_of_violation_is_found_in_a_sample_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
