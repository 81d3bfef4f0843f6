// `graft bundle`: what goes into the folder, how it runs elsewhere, and what is never overwritten.
// Labels: only-plain needs-renderer needs-font needs-audio
#include "support/compile.h"
#include "support/picture.h"

#define ELSEWHERE "jeux d'\xc3\xa9t\xc3\xa9"
#define LIBRARIES (TEST_ON_WINDOWS ? "" : "lib/")
#define SMALL "--headless", "--size", "320x180"

static const char *usual_path;

static int open_home(void **cmocka_state) {
    sandbox_open(cmocka_state);
    machine_set_variable("XDG_DATA_HOME", sandbox_path("home"));
    machine_set_variable("APPDATA", sandbox_path("home"));
    machine_set_variable("PATH", usual_path);
    return 0;
}

#define WITH_HOME(test) cmocka_unit_test_setup_teardown(test, open_home, process_close)

static bool exists(const char *name) {
    return sandbox_read_bytes(name).size > 0;
}

static bool same_bytes(const char *one, const char *other) {
    const gft_bytes a = sandbox_read_bytes(one);
    const gft_bytes b = sandbox_read_bytes(other);
    return a.size > 0 && a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

// Moves a bundle as a player would, and takes away the PATH, on which Windows would find Graft.
static const char *hand_over(const char *folder, const char *name) {
    sandbox_move(folder, ELSEWHERE);
    machine_set_variable("PATH", sandbox_path("nothing"));
    return sandbox_path(sandbox_format(ELSEWHERE "/%s" DOT_PROGRAM, name));
}

static const char *manifest_of(const char *folder) {
    return sandbox_read(sandbox_format("%s/graft-bundle.json", folder));
}

static void write_game(const char *in_update) {
    compile("game", sandbox_format("static void update(void) { %s; }\n"
                                   "GFT_MODULE(game, uses(frame), update);",
                                   in_update));
    sandbox_write_json("toy.json", "{'modules': ['memory', 'game'], 'content': ['art']}");
    sandbox_write("art/first.txt", "1");
}

static void assert_each_library_has_a_notice(const char *manifest) {
    static const char key[] = "\"path\": \"";
    int count = 0;
    for (const char *at = strstr(manifest, key); at; at = strstr(at + 1, key), count++) {
        const char *path = at + strlen(key);
        const char *name = gft_path_name(sandbox_format("%.*s", (int)strcspn(path, "\""), path));
        const bool is_ours = strstr(name, "libgraft.") || strcmp(name, "libstb.dll") == 0;
        assert_contains(manifest,
                        is_ours ? "licenses/graft.txt" : sandbox_format("\"licenses/%s/", name));
    }
    assert_true(count >= 5);
    assert_contains(manifest, "licenses/stb.txt");
}

static void assert_ships(const char *game, const char *others_content) {
    assert_lacks(run_ok(GRAFT, "bundle", game, "out").err, "warning");
    const char *manifest = manifest_of("out");
    assert_contains(manifest, "modules/audio" DOT_LIBRARY);
    assert_contains(manifest, "libsndfile");
    assert_lacks(manifest, "fluidsynth");
    assert_lacks(manifest, "readline");
    assert_lacks(manifest, "modules/builder");
    assert_lacks(manifest, "modules/font");
    assert_lacks(manifest, "harfbuzz");
    assert_lacks(manifest, "modules/demo");
    assert_lacks(manifest, others_content);
    assert_lacks(manifest, "planet.png");
    assert_each_library_has_a_notice(manifest);

#define PLAYED SMALL, "--frames", "3", "--seed", "7"
    const char *log =
        run_ok(GRAFT, "run", game, PLAYED, "--screenshot", "a.png", "--dump", "a.json").err;
    assert_lacks(log, "error");
    log = run_ok(hand_over("out", game), PLAYED, "--screenshot", "b.png", "--dump", "b.json").err;
    assert_lacks(log, "error");
    assert_lacks(log, "warning");
    assert_true(same_bytes("a.json", "b.json"));
    assert_true(same_bytes("a.png", "b.png"));
    const picture shot = picture_read("b.png");
    assert_true(picture_share_near(shot, picture_at(shot, 0, 0), 0) < 0.9);
}

TEST(breakout_ships_and_looks_the_same) {
    assert_ships("breakout", "grunt.prefab");
}

TEST(arena_ships_and_looks_the_same) {
    assert_ships("arena", "brick.prefab");
}

TEST(a_bundle_takes_its_libraries_from_its_own_folder) {
    if (TEST_ON_WINDOWS) {
        skip(); // where hand_over leaves no other place to take them from
    }
    run_ok(GRAFT, "bundle", "breakout", "out");
    process game = launch(hand_over("out", "breakout"), SMALL);
    const char *mapped = run_ok("/bin/cat", sandbox_format("/proc/%d/maps", game.id)).out;
    assert_lacks(mapped, TEST_BINARY_DIR);
    const char *const names[] = {"libgraft", "libSDL2", "libepoxy", "libstb", "libsndfile"};
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        assert_int_equal(count_of(mapped, names[i]),
                         count_of(mapped, sandbox_format(ELSEWHERE "/lib/%s", names[i])));
    }
    assert_contains(mapped, "libsndfile");
    process_succeeded(process_stop(&game));
}

TEST(a_server_ships_without_a_window_and_gives_the_same_world) {
    run_ok(GRAFT, "bundle", "server", "out", "--name", "ferry");
    const char *manifest = manifest_of("out");
    assert_int_equal(count_of(manifest, "\"modules/"), 5);
    assert_lacks(manifest, "SDL");
    assert_lacks(manifest, "epoxy");
    assert_lacks(manifest, ".glsl");
    run_ok(GRAFT, "run", "server", "--frames", "60", "--dump", "a.json");
    const char *program = hand_over("out", "ferry");
    run_ok(program, "--frames", "60", "--dump", "b.json");
    assert_true(same_bytes("a.json", "b.json"));

    sandbox_remove(ELSEWHERE "/modules/ecs" DOT_LIBRARY);
    const outcome damaged = run(program, "--frames", "1");
    assert_int_equal(damaged.status, 1);
    assert_contains(damaged.err, "ecs" DOT_LIBRARY);
    sandbox_remove(sandbox_format(ELSEWHERE "/%s%s", LIBRARIES,
                                  TEST_ON_WINDOWS ? "libgraft.dll" : "libgraft.so.1"));
    assert_lacks(run(program, "--help").out, "Usage"); // so Graft's own is out of its reach
}

TEST(a_new_game_ships_optimised_without_its_sources_or_the_builder) {
    run_ok(GRAFT, "new", "mygame");
    sandbox_edit("mygame/src/mygame.c", "static void init(void) {",
                 "static void init(void) {\n#if defined(__OPTIMIZE__) && defined(NDEBUG)\n"
                 "gft_log_info(\"optimised\");\n#endif\n");
    run_ok(GRAFT, "bundle", "mygame", "out");
    const char *manifest = manifest_of("out");
    assert_lacks(manifest, "builder");
    assert_lacks(manifest, "mygame.c");
    assert_contains(manifest, "data/stock/models/cube.obj");
    assert_lacks(manifest, "sphere.obj");

    sandbox_edit("mygame/src/mygame.c", "GFT_MODULE", "oops GFT_MODULE");
    const outcome broken = run(GRAFT, "bundle", "mygame", "out");
    assert_int_equal(broken.status, 1);
    assert_contains(broken.err, "mygame.c:");

    sandbox_remove("mygame");
    const char *log = run_ok(hand_over("out", "mygame"), SMALL, "--frames", "2").err;
    assert_string_equal(log, "[mygame] optimised\n");
}

TEST(a_bundle_neither_watches_nor_inspects) {
    write_game("gft_log_info(\"no_watch %d\", gft_host->options()->no_watch)");
    sandbox_edit("toy.json", "\"game\"", "\"game\", \"inspect\", \"inspector\"");
    run_ok(GRAFT, "bundle", "toy.json", "out");
    assert_lacks(manifest_of("out"), "inspector");
    const char *program = hand_over("out", "toy");
    assert_string_equal(run_ok(program, "--frames", "1").err, "[game] no_watch 1\n");
    const outcome refusal = run(program, "--inspect", "0");
    assert_int_equal(refusal.status, 1);
    assert_contains(refusal.err, "this bundle was made without the modules of \"inspect\"");
}

TEST(a_crash_writes_a_report_and_ends_the_game) {
    write_game("*(volatile int *)8 = 1");
    run_ok(GRAFT, "bundle", "toy.json", "out");
    const outcome crash = run(hand_over("out", "toy"), "--headless");
    assert_int_equal(crash.status, 1);
    assert_contains(crash.err, "There is a report in ");
    const char *path = strstr(crash.err, "report in ") + strlen("report in ");
    path = sandbox_format("%.*s", (int)strcspn(path, "\n"), path);
    assert_non_null(gft_path_below(sandbox_path("home/toy"), path));
    const char *report = sandbox_read(path);
    assert_contains(report, "toy crashed, on Graft 1.");
    assert_contains(report, "the module \"game\" faulted in `update`: null pointer dereference");
    assert_contains(report, "game" DOT_LIBRARY);
}

static void assert_refused(const char *folder, const char *message) {
    const outcome result = run(GRAFT, "bundle", "toy.json", folder);
    assert_int_equal(result.status, 1);
    assert_contains(result.err, message);
}

TEST(a_folder_that_is_no_bundle_is_left_alone) {
    write_game("");
    sandbox_write("mine/toy" DOT_PROGRAM, "mine");
    assert_refused("mine", "mine exists, and is not a bundle");
    sandbox_write("mine/graft-bundle.json", "{}");
    assert_refused("mine", "mine exists, and is not a bundle");
    assert_refused("mine/toy" DOT_PROGRAM, "is not a bundle");
    assert_refused(".", "is not a bundle");
    assert_string_equal(sandbox_read("mine/toy" DOT_PROGRAM), "mine");
    assert_false(exists("mine/data/toy.json"));
}

TEST(bundling_again_replaces_only_what_the_last_bundle_wrote) {
    write_game("");
    run_ok(GRAFT, "bundle", "toy.json", "out");
    sandbox_write("out/README.txt", "mine");
    sandbox_write("out/data/content/extra.txt", "mine");
    sandbox_move("art/first.txt", "art/second.txt");
    sandbox_write("outside.txt", "mine");
    sandbox_edit("out/graft-bundle.json", "\"data/toy.json\"",
                 "\"data/toy.json\", \"../outside.txt\"");
    run_ok(GRAFT, "bundle", "toy.json", "out");
    assert_false(exists("out/data/content/first.txt"));
    assert_true(exists("out/data/content/second.txt"));
    assert_true(exists("out/README.txt") && exists("outside.txt"));

    sandbox_write("art/extra.txt", "the game's");
    assert_refused("out", "extra.txt is in the way");
    assert_string_equal(sandbox_read("out/data/content/extra.txt"), "mine");
    sandbox_write("game" DOT_LIBRARY, "junk");
    assert_refused("out", "it is not a shared library");
    run_ok(hand_over("out", "toy"), "--frames", "1");
}

TEST(a_bundle_inside_its_own_content_does_not_swallow_itself) {
    write_game("");
    run_ok(GRAFT, "bundle", "toy.json", "art/out");
    const char *first = manifest_of("art/out");
    run_ok(GRAFT, "bundle", "toy.json", "art/out");
    assert_string_equal(manifest_of("art/out"), first);
    assert_int_equal(count_of(first, "data/content/"), 1);
}

TEST(a_wrong_request_is_refused_and_leaves_no_folder) {
    write_game("");
    assert_int_equal(run(GRAFT, "bundle", "toy.json").status, 2);
    assert_contains(run(GRAFT, "bundle", "sever", "out").err, "did you mean \"server\"?");
    assert_contains(run(GRAFT, "bundle", "toy.json", "out", "--name", "data").err,
                    "cannot be called \"data\"");
    compile("tool",
            "GFT_INTERFACE(a, 1, (void, f, (void))); static void f(void) {}"
            "static const gft_a_api a = {f}; GFT_MODULE(tool, provides(a, a), not_shipped);");
    compile("game", "GFT_INTERFACE(a, 1, (void, f, (void))); GFT_MODULE(game, uses(a));");
    sandbox_edit("toy.json", "\"game\"", "\"game\", \"tool\"");
    assert_refused("out", "\"game\" needs \"tool\", which is for development");
    assert_false(machine_remove(sandbox_path("out")));
}

TEST(an_inspector_that_the_set_lists_is_off_until_it_is_asked_for) {
    if (!exists(TEST_MODULE_DIR "/http" DOT_LIBRARY)) {
        skip();
    }
    write_game("gft_module_info m; for (uint32_t i = 0; gft_host->module_at(i, &m); i++) {"
               " gft_log_info(\"has %s\", m.name); }");
    sandbox_edit("toy.json", "\"game\"]",
                 "\"game\", \"http\"], \"tools\": [\"inspect\", \"inspector\"]");
    run_ok(GRAFT, "bundle", "toy.json", "out");
    assert_contains(manifest_of("out"), "data/stock/inspector/index.html");
    const char *program = hand_over("out", "toy");
    assert_string_equal(run_ok(program, "--frames", "1").err,
                        "[game] has memory\n[game] has game\n[game] has launcher\n");
    assert_contains(run_ok(program, "--frames", "1", "--inspect", "0").err,
                    "[inspector] http://127.0.0.1:");
}

TEST(content_that_is_listed_after_grafts_own_ships_too) {
    write_game("");
    sandbox_edit("toy.json", "\"art\"", "\"" TEST_SOURCE_DIR "/content\", \"art\"");
    run_ok(GRAFT, "bundle", "toy.json", "out");
    assert_contains(manifest_of("out"), "/first.txt");
}

static void assert_left_out(const char *log, const char *const *names) {
    for (; *names; names++) {
        assert_lacks(manifest_of("out"), sandbox_format("data/content/%s\"", *names));
        assert_contains(
            log, sandbox_format("left out %s\n", sandbox_path(sandbox_format("game/%s", *names))));
    }
}

static void assert_shipped(const char *const *names) {
    for (; *names; names++) {
        assert_contains(manifest_of("out"), sandbox_format("data/content/%s\"", *names));
    }
}

#define NAMES(...) \
    (const char *const[]) { \
        __VA_ARGS__, NULL \
    }
#define LOADERS "'memory', 'resource', 'image', 'model', 'material', 'ecs', 'scene', 'tuning'"

static void write_files(const char *const *names) {
    for (; *names; names++) {
        sandbox_write(sandbox_format("game/%s", *names), "{}");
    }
}

static void write_private_files(void) {
    static const uint8_t core[64] = {0x7f, 'E', 'L', 'F', 2, 1, 1, [16] = 4};
    sandbox_write_bytes("game/core", (gft_bytes){core, sizeof core});
    sandbox_write("game/id_rsa", "-----BEGIN OPENSSH PRIVATE KEY-----\nnone\n");
    sandbox_write("game/signing.pem", "-----BEGIN PRIVATE KEY-----\nnone\n");
    sandbox_copy(TEST_SOURCE_DIR "/tests/released/1/game/player/yard.save", "game/slot1.save");
    write_files(NAMES("main.cxx", "main.hh", "makefile"));
}

#define PRIVATE_FILES \
    "core", "id_rsa", "signing.pem", "slot1.save", "main.cxx", "main.hh", "makefile"

// Optimised, so that the linker keeps ".maze" only as the end of "first.maze".
static void write_module_that_names_files(void) {
    process_succeeded(try_compile("toy", CODE(
        GFT_RESOURCE(Maze, char);
        static bool decode(gft_load *load) { return (load->data = load->path); }
        static void attach(void) {
            gft_resource->loader(&(gft_loader){
                .name = "maze", .type = gft_type_of(Maze), .extensions = ".maze", .decode = decode});
            Maze_load("first.maze");
            gft_log_debug("levels/%d.map", 1);
            gft_log_debug("%s/credits.txt", "");
            gft_log_debug("%s", "\x80?second.maze"); // as if behind the number 1.0f
            gft_log_debug("%s/%s", "slot1.save", "core");
        }
        GFT_MODULE(toy, uses(resource), attach);), "-O2"));
    sandbox_move("toy" DOT_LIBRARY, "game/toy" DOT_LIBRARY);
}

TEST(a_projects_folder_ships_only_what_the_game_can_load_or_names) {
#define UNNAMED "passwords.txt", "secrets.json", "levels/notes.map", "spare.bin", "song.ogg"
#define WANTED \
    "first.maze", "second.maze", "levels/7.map", "credits.txt", "rules.json", "art/any.PNG", \
        "any.material.json", "any.glsl", "any.prefab.json", "art/my mesh.bin", \
        "art/old paint.mtl", "story.ink", "sign.ink", "note.ink", "plaque.ink"
    write_private_files();
    write_files(NAMES(UNNAMED, WANTED));
    write_module_that_names_files();
    sandbox_write_json(
        "game/art/ship.gltf",
        "{'buffers': [{'uri': 'my%20mesh.bin'}], 'nodes': [{'extras': {'Tale.text': 'sign.ink',"
        " 'Note': '{\\'text\\': \\'note.ink\\'}', 'made_from': 'ship.json'}}]}");
    sandbox_write_json("game/art/port.glb",
                       "glTF\2{'extras': {'Note': '{\\'text\\': \\'plaque.ink\\'}'}}");
    sandbox_write("game/art/boat.obj", "# see ../passwords.txt\nmtllib Old Paint.mtl\n");
    sandbox_write_json("game/main.scene.json",
                       "// passwords.txt\n{'entities': [{'Tale': {'text': 'story.ink'}}]}");
    sandbox_write_json("game/graft.json", "{'modules': [" LOADERS ", 'toy'],"
                                          " 'settings': {'scene': {'file': 'rules.json'}}}");
    for (int i = 0; i < 21; i++) {
        sandbox_write(sandbox_format("game/mail/%d.eml", i), "private");
    }
    const char *log = run_ok(GRAFT, "bundle", "game", "out").err;
    assert_shipped(NAMES(WANTED, "art/ship.gltf", "art/boat.obj", "main.scene.json"));
    assert_left_out(log, NAMES(PRIVATE_FILES, UNNAMED, "graft.json", "mail/ (21 files)"));
    assert_lacks(manifest_of("out"), ".eml");
    assert_lacks(log, "missing");
}

TEST(a_content_folder_ships_whole_but_for_sources_keys_cores_and_saves) {
    write_private_files();
    write_files(NAMES("unnamed.dat", "notes.txt"));
    sandbox_copy("game/slot1.save", "game/start.save");
    sandbox_write_json("game/index.json", "{'first': 'start.save'}");
    sandbox_write_json("toy.json", "{'modules': ['memory'], 'content': ['game']}");
    const char *log = run_ok(GRAFT, "bundle", "toy.json", "out").err;
    assert_shipped(NAMES("unnamed.dat", "notes.txt", "start.save"));
    assert_left_out(log, NAMES(PRIVATE_FILES));
}

TEST(missing_content_is_reported_and_the_bundle_draws_no_banner) {
    compile("toy", CODE(
        static void attach(void) {
            gft_image_load("art/logo.png");
            gft_renderer->banner("mine", "a banner");
        }
        static void update(void) { gft_log_info("banner %u", gft_renderer->banner_height()); }
        GFT_MODULE(toy, uses(resource), uses(renderer), attach, update);));
    sandbox_write_json("game/main.scene.json",
                       "{'entities': [{'name': 'a.png', 'drawable': {'model': 'models/cube.obj'}},"
                       " {'drawable': {'model': 'models/cbue.obj'}},"
                       " {'drawable': {'model': 'cube.ojb'}}]}");
    sandbox_write("game/boat.obj", "mtllib boat.mtl\n");
    sandbox_write_json("toy.json", "{'extends': 'game', 'modules': ['toy'], 'content': ['game'],"
                                   " 'settings': {'scene': {'file': 'main.scene.json'},"
                                   " 'renderer': {'headless_banners': true}}}");
    const char *log = run_ok(GRAFT, "bundle", "toy.json", "out").err;
    assert_contains(log, "main.scene.json names \"models/cbue.obj\", which is missing");
    assert_contains(log, "main.scene.json names \"cube.ojb\"");
    assert_contains(log, "boat.obj names \"boat.mtl\"");
    assert_contains(log, "the module \"toy\" names \"art/logo.png\"");
    assert_int_equal(count_of(log, "which is missing"), 4);
    assert_int_equal(
        count_of(run_ok(GRAFT, "run", "toy.json", SMALL, "--frames", "2").err, "banner 0\n"), 1);
    assert_int_equal(
        count_of(run_ok(hand_over("out", "toy"), SMALL, "--frames", "2").err, "banner 0\n"), 2);
}

// As sdl2-compat does, this SDL2 opens SDL3 by name as it is loaded, and aborts if it cannot.
TEST(sdl3_ships_with_an_sdl2_that_opens_it) {
    if (TEST_ON_WINDOWS) {
        skip();
    }
    sandbox_write("system/three.c", "int three(void) { return 3; }");
    sandbox_write("system/two.c", "#include <dlfcn.h>\n#include <stdlib.h>\n" CODE(
        __attribute__((constructor)) static void load(void) {
            if (getenv("TWO_FAILS") || !dlopen("libSDL3.so.0", RTLD_LOCAL | RTLD_NOW)) { abort(); }
        }
        int two(void) { return 2; }));
    sandbox_write("game.c", "#include <graft/graft.h>\n" CODE(
        int two(void);
        static void init(void) { gft_log_info("SDL%d", two()); }
        GFT_MODULE(game, init);));
    run_ok("sh", "-c",
           "cd system && cc -shared -fPIC three.c -Wl,-soname,libSDL3.so.0 -o libSDL3.so.0 &&"
           " cc -shared -fPIC two.c -Wl,-soname,libtwo.so -o libtwo.so -ldl &&"
           " cc -shared -fPIC -I\"$0\" ../game.c libtwo.so -o ../game.so",
           TEST_SOURCE_DIR "/sdk/include");
    sandbox_write_json("toy.json", "{'modules': ['memory', 'game']}");
    run_ok("env", sandbox_format("LD_LIBRARY_PATH=%s", sandbox_path("system")), GRAFT, "bundle",
           "toy.json", "out");
    sandbox_remove("system");
    assert_string_equal(run_ok("out/toy", "--frames", "1").err, "[game] SDL2\n");
    const outcome crash = run("env", "TWO_FAILS=1", "out/toy", "--frames", "1");
    assert_contains(crash.err, "toy has crashed");
    assert_contains(crash.err, sandbox_path("home/toy/crash-"));
}

int main(void) {
    static char path[32768];
    (void)snprintf(path, sizeof path, "%s", getenv("PATH"));
    usual_path = path;
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_HOME(breakout_ships_and_looks_the_same),
        WITH_HOME(arena_ships_and_looks_the_same),
        WITH_HOME(a_bundle_takes_its_libraries_from_its_own_folder),
        WITH_HOME(a_server_ships_without_a_window_and_gives_the_same_world),
        WITH_HOME(a_new_game_ships_optimised_without_its_sources_or_the_builder),
        WITH_HOME(a_bundle_neither_watches_nor_inspects),
        WITH_HOME(a_crash_writes_a_report_and_ends_the_game),
        WITH_HOME(a_folder_that_is_no_bundle_is_left_alone),
        WITH_HOME(bundling_again_replaces_only_what_the_last_bundle_wrote),
        WITH_HOME(a_bundle_inside_its_own_content_does_not_swallow_itself),
        WITH_HOME(a_wrong_request_is_refused_and_leaves_no_folder),
        WITH_HOME(an_inspector_that_the_set_lists_is_off_until_it_is_asked_for),
        WITH_HOME(content_that_is_listed_after_grafts_own_ships_too),
        WITH_HOME(a_projects_folder_ships_only_what_the_game_can_load_or_names),
        WITH_HOME(a_content_folder_ships_whole_but_for_sources_keys_cores_and_saves),
        WITH_HOME(missing_content_is_reported_and_the_bundle_draws_no_banner),
        WITH_HOME(sdl3_ships_with_an_sdl2_that_opens_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
