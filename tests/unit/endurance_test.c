// A thousand reloads, between builds whose code and layouts differ, leak nothing.
// Labels: only-linux
#include "counted_heap.h"
#include "support/engine.h"
#include "support/probe.h"

#include <graft/graft.h>

#include <dlfcn.h>
#include <unistd.h>

enum { WARM_UP = 20, RELOADS = 1000 };

typedef struct usage {
    size_t heap;
    size_t module_heap;
    int descriptors;
    int threads;
    int copies;
} usage;

static const char *temporary = "";
// It is run directly, since <graft/testing.h> keeps every line of news on the heap.
static gft_runtime *runtime;

static void drop_line(GFT_UNUSED gft_log_level level, GFT_UNUSED const char *module,
                      GFT_UNUSED const char *message, GFT_UNUSED void *context) {
}

static void start(void) {
    sandbox_write_json("graft.json", "{'modules': ['memory', 'ecs', 'game']}");
    gft_error error;
    runtime = gft_runtime_create(
        &(gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc),
                            .set = sandbox_path("graft.json"),
                            .events_file = sandbox_path(".events"),
                            .host = gft_module_entry,
                            .log = drop_line,
                            .options = {.headless = true, .lockstep = true, .threads = 2}},
        &error);
    if (!runtime) {
        FAIL("%s", error.message);
    }
}

static void count_entry(const char *name, void *count) {
    (void)name;
    ++*(int *)count;
}

static int entries_of(const char *folder) {
    int count = 0;
    REQUIRE(gft_platform->list_folder(folder, count_entry, &count));
    return count;
}

static void count_copies(const char *name, void *count) {
    gft_path path;
    if (strncmp(name, "graft-run-", 10) == 0 && gft_path_join(&path, temporary, name)) {
        *(int *)count += entries_of(path.text);
    }
}

static usage measure(void) {
    const size_t heap = counted_bytes;
    usage now = {heap, gft_memory->domain_usage(GFT_DOMAIN_GENERAL).live,
                 entries_of("/proc/self/fd"), entries_of("/proc/self/task"), 0};
    gft_platform->list_folder(temporary, count_copies, &now.copies);
    return now;
}

static gft_bytes build(int version) {
    compile("game",
            sandbox_format(
                "GFT_STRUCT(Body, %s(int, mass, 2)); GFT_STATE(Game, game, %s(int, builds), "
                "(array(Body), bodies));" PROBE "GFT_SYSTEM(grow, write(Body, b)) { b->mass += %d; "
                "} GFT_LISTENER(hear, gft_news, news) {}"
                "static void init(void) { game->bodies.allocator = gft_memory->heap(); "
                "gft_array_resize(&game->bodies, 2); gft_add(gft_ecs->create(), Body); }"
                "static void attach(void) { gft_ecs->system(&grow); gft_events->listen(&hear); "
                "game->builds++; }"
                "GFT_MODULE(game, uses(ecs), uses(events), uses(memory), state(game), "
                "provides(probe, probe), init, attach);",
                version ? "(double, spin), " : "", version ? "(double, more), " : "", version));
    return sandbox_read_bytes("game.so");
}

// It allocates nothing itself, unlike the sandbox's helpers.
static void reload(const char *path, const gft_bytes builds[2], int times) {
    for (int i = 1; i <= times; i++) {
        FILE *file = fopen(path, "wb");
        REQUIRE(file && fwrite(builds[i % 2].data, builds[i % 2].size, 1, file) == 1 &&
                fclose(file) == 0);
        const gft_type *type = NULL;
        for (const double since = engine_clock();
             !gft_probe->state(&type) || type->count != 2u + (unsigned)i % 2;) {
            REQUIRE(gft_runtime_step(runtime) && engine_clock() < since + 60);
        }
    }
}

TEST(a_thousand_reloads_leak_no_heap_descriptors_threads_or_files) {
    gft_bytes builds[2];
    builds[1] = build(1);
    builds[0] = build(0);
    const char *path = sandbox_path("game.so");
    temporary = sandbox_path(".");
    REQUIRE(setenv("TMPDIR", temporary, 1) == 0);
    start();
    reload(path, builds, WARM_UP);
    const usage before = measure();
    reload(path, builds, RELOADS);
    const usage after = measure();
    assert_string_equal(probe_state(), "{'builds': 1021, 'bodies': [{'mass': 0}, {'mass': 0}]}");
    assert_int_equal(after.descriptors, before.descriptors);
    assert_int_equal(after.threads, before.threads);
    assert_int_equal(after.copies, before.copies);
    assert_int_equal(after.module_heap, before.module_heap);

    // The dynamic loader keeps a record of each old library. Loading as many bare copies shows how
    // much that is; the runtime may add less than the smallest allocation for each reload.
    for (int i = 0; i < RELOADS; i++) {
        char copy[512];
        (void)snprintf(copy, sizeof copy, "%s/graft-run-%d-XXXXXX-game-%d.so", temporary,
                       (int)getpid(), i + WARM_UP);
        FILE *file = fopen(copy, "wb");
        REQUIRE(file && fwrite(builds[0].data, builds[0].size, 1, file) == 1 && fclose(file) == 0);
        REQUIRE(dlopen(copy, RTLD_NOW) && remove(copy) == 0);
    }
    const long long bare = (long long)measure().heap - (long long)after.heap;
    const long long ours = (long long)after.heap - (long long)before.heap;
    if (ours - bare >= 24 * RELOADS) {
        FAIL("the reloads kept %lld bytes, and bare libraries keep %lld", ours, bare);
    }
    assert_true(gft_runtime_destroy(runtime));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_thousand_reloads_leak_no_heap_descriptors_threads_or_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(json), uses(platform), uses(memory), uses(probe));
