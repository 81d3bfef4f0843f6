// The SDK as the compiler sees it: mistakes fail the build, and the headers stand alone.
// Labels: only-linux
#include "support/compile.h"

#include <dirent.h>

#define INCLUDE "-I" TEST_SOURCE_DIR "/sdk/include"

TEST(mistakes_fail_the_build) {
    const char *const pairs[][2] = {
        {"GFT_STRUCT(A, (fixed(int, 4), a));", "GFT_STRUCT(A, (int, a[4]));"},
        {"GFT_STRUCT(A, (int, a));", "typedef int Plain; GFT_STRUCT(A, (Plain, a));"},
        {"GFT_ENUM(E, ONE, TWO);", "GFT_ENUM(E, ONE, TWO = 5);"},
        {"GFT_SYSTEM(s, write(gft_transform, t)) { t->scale.x = 1; }",
         "GFT_SYSTEM(s, read(gft_transform, t)) { t->scale.x = 1; }"},
        {"GFT_SYSTEM(s, write(gft_transform, t)) { gft_turn(t, GFT_UP, 1); }",
         "GFT_SYSTEM(s, write(gft_box, t)) { gft_turn(t, GFT_UP, 1); }"},
        {"void f(gft_entity e) { gft_ecs->destroy(e); }",
         "void f(gft_image e) { gft_ecs->destroy(e); }"},
        {"void f(void) { gft_ecs->create(); }", "void f(void) { gft_scene->spawn(0); }"},
    };
    for (size_t i = 0; i < GFT_COUNT(pairs); i++) {
        const char *module = " GFT_MODULE(game, uses(ecs));";
        compile("game", sandbox_format("%s%s", pairs[i][0], module));
        if (try_compile("game", sandbox_format("%s%s", pairs[i][1], module), NULL).status == 0) {
            FAIL("this compiled: %s", pairs[i][1]);
        }
    }
}

TEST(each_header_stands_alone_and_includes_only_the_c_library) {
    DIR *folder = opendir(TEST_SOURCE_DIR "/sdk/include/graft");
    REQUIRE(folder);
    int checked = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strstr(entry->d_name, ".h")) {
            sandbox_write("alone.c",
                          sandbox_format("#include <graft/%s>\nint main(void);\n", entry->d_name));
            const char *included = run_ok("cc", "-std=c17", "-Wall", "-Wextra", "-Wpedantic",
                                          "-Werror", "-fsyntax-only", "-H", (INCLUDE), "alone.c")
                                       .err;
            const char *const heavy[] = {"SDL", "GL/", "epoxy", "intrin.h"};
            for (size_t i = 0; i < GFT_COUNT(heavy); i++) {
                assert_lacks(included, heavy[i]);
            }
            checked++;
        }
    }
    closedir(folder);
    assert_true(checked > 20);
}

TEST(a_module_in_cxx_uses_an_interface_from_c) {
    const char *examples = TEST_SOURCE_DIR "/sdk/examples/interface";
    const char *flags =
        "-shared -fPIC -fvisibility=hidden -Wall -Wextra -Wpedantic -Werror '" INCLUDE "'";
    run_ok("sh", "-c",
           sandbox_format("c++ -std=c++20 -xc++ %s '%s/player.c' -o player.so && cc %s "
                          "'%s/scoreboard.c' -o scoreboard.so &&"
                          "c++ -std=c++20 -xc++ %s -fsyntax-only '%s/../spinner/spinner.c'",
                          flags, examples, flags, examples, flags, examples));
    sandbox_write_json(
        "graft.json",
        "{'modules': ['player', 'scoreboard'], 'settings': {'player': {'points': 30}}}");
    assert_string_equal(
        run_ok(GRAFT, "run", ".", "--frames", "61").err,
        "[player] the score is 30\n[player] the score is 60\n[player] hooray, 60 points!\n");
}

static void build_with(const char *compiler, const char *sources) {
    run_ok("sh", "-c",
           sandbox_format("%s -shared -fPIC -fvisibility=hidden '" INCLUDE "' %s -o game.so",
                          compiler, sources));
}

static void write_source(const char *name, const char *code) {
    sandbox_write(name, sandbox_format("#include <graft/graft.h>\n%s", code));
}

TEST(gft_set_fills_in_defaults_in_cxx) {
    write_source("game.cpp", CODE(
        GFT_STRUCT(Foe, (gft_vec2, at, {1, 2}), (int, hp, 3), (int, armour, 4));
        GFT_STRUCT(Level, (int, number, 1));
        static void show(gft_entity e) {
            const Foe *foe = gft_read(e, Foe);
            gft_log_info("%g %g %d %d", foe->at.x, foe->at.y, foe->hp, foe->armour);
        }
        static void init() {
            const gft_entity e = gft_ecs->create();
            const gft_vec2 at = {0, 5};
            const Foe whole = {{7, 0}, 0, 0};
            gft_set(e, Foe, .hp = 0), show(e);
            gft_set(e, Foe, at), show(e);
            gft_set(e, Foe, {8, 9}, 0), show(e);
            gft_set(e, Foe, .at{.y = 0}, .armour{}), show(e);
            gft_set(e, Foe, whole), show(e);
            gft_set(e, Foe), show(e);
            gft_set(e, Level, 2);
        }
        GFT_MODULE(game, uses(ecs), init);));
    sandbox_write_json("graft.json", "{'modules': ['memory', 'ecs', 'game']}");
    const char *const compilers[] = {"c++ -std=c++20", "clang++ -std=c++20"};
    for (size_t i = 0; i < GFT_COUNT(compilers); i++) {
        build_with(compilers[i], "game.cpp");
        assert_string_equal(run_ok(GRAFT, "run", ".", "--frames", "1").err,
                            "[game] 1 2 0 4\n[game] 0 5 3 4\n[game] 8 9 0 4\n[game] 1 0 3 0\n"
                            "[game] 7 0 0 0\n[game] 1 2 3 4\n");
    }
}

// Each file has a system, a listener, an observer, a hook and a loader of the same name.
static void write_twin(const char *name, const char *more) {
    write_source(sandbox_format("%s.c", name), sandbox_format(
        "#define TWIN \"%s\"\n#define ATTACH attach_%s\n%s%s", name, name, CODE(
        GFT_STRUCT(Toy, (int, n));
        GFT_RESOURCE(Note, char);
        GFT_SYSTEM(move, read(Toy, toy), serial) { gft_log_info("system " TWIN); }
        GFT_LISTENER(hear, Toy, toy) { gft_log_info("listener " TWIN); }
        GFT_OBSERVER(see, ADD, Toy, toy) { gft_log_info("observer " TWIN); }
        static void hook(void) { gft_log_info("hook " TWIN); }
        static bool decode(gft_load *load) { gft_log_info("loader " TWIN); return (load->data = "") != NULL; }
        void ATTACH(void) {
            gft_ecs->system(&move);
            gft_ecs->system(&move);
            gft_events->listen(&hear);
            gft_ecs->observe(&see);
            gft_frame->hook(GFT_PHASE_UPDATE, "update", hook);
            gft_resource->loader(&(gft_loader){.name = "note", .type = gft_type_of(Note), .extensions = "." TWIN, .decode = decode});
        }), more));
}

TEST(callbacks_of_one_name_in_two_files_both_run) {
    write_twin("a", "");
    write_twin("b", CODE(
        void attach_a(void);
        static void attach(void) { attach_a(); attach_b(); }
        static void update(void) {
            if (gft_frame->time()->frame == 0) {
                gft_host->reload(gft_self);
            } else if (gft_frame->time()->frame == 1) {
                gft_add(gft_ecs->create(), Toy);
                gft_post(Toy, 1);
                Note_load("x.a");
                Note_load("x.b");
            }
        }
        GFT_MODULE(game, uses(ecs), uses(events), uses(frame), uses(resource), attach, update);));
    sandbox_write("x.a", "a");
    sandbox_write("x.b", "b");
    build_with("cc", "a.c b.c");
    sandbox_write_json("graft.json", "{'modules': ['memory', 'resource', 'ecs', 'game']}");
    const char *log = run_ok(GRAFT, "run", ".", "--frames", "3").err;
    assert_contains(log, "reloaded game");
    const char *const once[] = {"system", "listener", "observer", "loader"};
    for (size_t i = 0; i < GFT_COUNT(once); i++) {
        assert_int_equal(count_of(log, sandbox_format("%s a", once[i])), 1);
        assert_int_equal(count_of(log, sandbox_format("%s b", once[i])), 1);
    }
    assert_int_equal(count_of(log, "hook a"), 3);
    assert_int_equal(count_of(log, "hook b"), 3);
}

TEST(two_commands_of_one_name_are_refused_with_both_places) {
    const char *command = "GFT_COMMAND(heal, gft_no_arguments, none, \"Heals\") { return true; }";
    write_source(
        "a.c",
        sandbox_format("%s void attach_a(void) { gft_inspect->command(&heal_command); }", command));
    write_source("b.c", sandbox_format("\n%s%s", command, CODE(
        void attach_a(void);
        static void attach(void) { attach_a(); gft_inspect->command(&heal_command); }
        GFT_MODULE(game, uses(inspect), attach);)));
    build_with("cc", "a.c b.c");
    sandbox_write_json("graft.json", "{'modules': ['memory', 'inspect', 'game']}");
    const outcome result = run(GRAFT, "run", ".", "--frames", "1");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "\"heal\" is defined twice, at a.c:2 and at b.c:3");
}

TEST(types_survive_a_linker_that_collects_garbage) {
    write_source("game.c",
                 CODE(
        GFT_STRUCT(Foe, (int, hp, 3));
        static void init(void) { gft_log_info("%d", gft_defaults(Foe).hp); }
        GFT_MODULE(game, init);));
    sandbox_write_json("graft.json", "{'modules': ['game']}");
    const char *const compilers[] = {"cc", "clang"};
    for (size_t i = 0; i < GFT_COUNT(compilers); i++) {
        build_with(compilers[i], "-O2 -fuse-ld=lld -fdata-sections -Wl,--gc-sections game.c");
        assert_string_equal(run_ok(GRAFT, "run", ".", "--frames", "1").err, "[game] 3\n");
    }
}

#ifndef __SANITIZE_ADDRESS__ // whose library must be loaded with the program
TEST(the_runtime_can_be_opened_by_a_program_that_does_not_link_it) {
    sandbox_write("host.c", "#include <graft/runtime.h>\n#include <dlfcn.h>\n" CODE(
        int main(int count, char **arguments) {
            void *library = dlopen(arguments[1], RTLD_NOW);
            if (!library) { return puts(dlerror()); }
            __typeof__(gft_runtime_create) *create = dlsym(library, "gft_runtime_create");
            __typeof__(gft_runtime_step) *step = dlsym(library, "gft_runtime_step");
            __typeof__(gft_runtime_destroy) *destroy = dlsym(library, "gft_runtime_destroy");
            gft_runtime *runtime = create(&(gft_runtime_desc){.set = "server", .options.frames = 3}, NULL);
            int frames = 1;
            while (step(runtime)) { frames++; }
            printf("%d frames", frames);
            return !destroy(runtime);
        }));
    run_ok("cc", (INCLUDE), ("-I" TEST_SOURCE_DIR "/runtime/include"), "host.c", "-o", "host",
           "-ldl");
    assert_string_equal(run_ok("./host", (TEST_BINARY_DIR "/lib/libgraft.so")).out, "3 frames");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(mistakes_fail_the_build),
        WITH_PROCESSES(each_header_stands_alone_and_includes_only_the_c_library),
        WITH_PROCESSES(a_module_in_cxx_uses_an_interface_from_c),
        WITH_PROCESSES(gft_set_fills_in_defaults_in_cxx),
        WITH_PROCESSES(callbacks_of_one_name_in_two_files_both_run),
        WITH_PROCESSES(two_commands_of_one_name_are_refused_with_both_places),
        WITH_PROCESSES(types_survive_a_linker_that_collects_garbage),
#ifndef __SANITIZE_ADDRESS__
        WITH_PROCESSES(the_runtime_can_be_opened_by_a_program_that_does_not_link_it),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
