// The options that write a file replace an earlier output of their kind, and nothing else.
// Labels: needs-renderer
#include "support/compile.h"
#include "support/picture.h"

#define SERVER GRAFT, "run", ".", "--frames", "2"
#define GAME GRAFT, "run", "game.json", "--headless", "--size", "32x32", "--frames", "1"
#define SCENE "{'entities': [{'name': 'stone'}]}"

static const char *const options[] = {"--dump", "--events", "--record", "--trace", "--screenshot"};

static void write_project(void) {
    sandbox_write_json("graft.json", "{'modules': ['memory', 'resource', 'ecs', 'scene'],"
                                     " 'settings': {'scene': {'file': 'main.scene.json'}}}");
    sandbox_write_json("game.json",
                       "{'extends': 'game', 'settings': {'scene': {'file': 'main.scene.json'}}}");
    sandbox_write_json("main.scene.json", SCENE);
}

// Only a screenshot needs the renderer, which is slow to start.
static outcome run_with(const char *option, const char *path) {
    return strcmp(option, "--screenshot") == 0 ? run(GAME, option, path)
                                               : run(SERVER, option, path);
}

// `path` is a spelling of `file`.
static void assert_kept(const char *option, const char *path, const char *file, const char *cause) {
    const gft_bytes before = sandbox_read_bytes(file);
    const outcome result = run_with(option, path);
    const gft_bytes after = sandbox_read_bytes(file);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.data, before.data, before.size);
    assert_int_equal(result.status, 1);
    assert_contains(result.err, sandbox_format("cannot write %s: ", path));
    assert_contains(result.err, cause);
}

TEST(no_output_replaces_a_set_a_source_a_texture_or_a_level) {
    write_project();
    sandbox_write("game.c", "int main(void) {}\n");
    sandbox_copy(TEST_SOURCE_DIR "/content/textures/planet.png", "unused.png");
    sandbox_write_json("unused.scene.json",
                       "{\n  'version': 1,\n  'entities': [\n    {'name': 'stone'}\n  ]\n}\n");
    static const char *const files[] = {"graft.json", "game.c", "unused.png", "unused.scene.json"};
    for (size_t o = 0; o < GFT_COUNT(options); o++) {
        for (size_t f = 0; f < GFT_COUNT(files); f++) {
            assert_kept(options[o], files[f], files[f], "choose another name");
        }
    }
}

TEST(an_output_replaces_an_earlier_one_of_its_own_kind_only) {
    write_project();
    for (size_t o = 0; o < GFT_COUNT(options); o++) {
        const char *file = options[o] + strlen("--");
        sandbox_write(file, ""); // as mktemp leaves it
        process_succeeded(run_with(options[o], file));
        assert_true(sandbox_read_bytes(file).size > 0);
        process_succeeded(run_with(options[o], file));
        assert_kept(options[(o + 1) % GFT_COUNT(options)], file, file, "is not an earlier");
    }
    sandbox_write_json("main.scene.json",
                       "{'entities': [{'name': 'pebble', 'children': [{}, {'transform': {}}]}]}");
    run_ok(SERVER, "--dump", "dump");
    assert_contains(sandbox_read("dump"), "pebble");
    sandbox_write_json("main.scene.json", "{'entities': []}");
    run_ok(SERVER, "--dump", "dump");
    run_ok(SERVER, "--dump", "dump");
    assert_lacks(sandbox_read("dump"), "pebble");
}

TEST(the_outputs_of_the_first_release_count_as_earlier_outputs) {
    write_project();
    sandbox_copy(TEST_SOURCE_DIR "/tests/released/1/game/played.scene.json", "old.json");
    sandbox_copy(TEST_SOURCE_DIR "/tests/released/1/game/yard.replay", "old.replay");
    run_ok(SERVER, "--dump", "old.json", "--record", "old.replay");
    assert_contains(sandbox_read("old.json"), "stone");
}

TEST(a_dump_never_replaces_the_scene_of_its_run_by_any_name) {
    write_project();
    run_ok(SERVER, "--dump", "first.json");
    sandbox_move("first.json", "main.scene.json");
    sandbox_write("folder/note.txt", "");
    const char *const spellings[] = {"main.scene.json", "./folder/../main.scene.json",
                                     "missing/../main.scene.json", sandbox_path("main.scene.json")};
    for (size_t i = 0; i < GFT_COUNT(spellings); i++) {
        assert_kept("--dump", spellings[i], "main.scene.json", "reads it as an input");
    }
    if (machine_link(sandbox_path("main.scene.json"), sandbox_path("link"))) {
        assert_kept("--dump", "link", "main.scene.json", "reads it as an input");
    }
    sandbox_edit("main.scene.json", "\"name\"", "\"nmae\"");
    assert_kept("--dump", "main.scene.json", "main.scene.json", "reads it as an input");
}

TEST(a_file_that_is_first_read_late_in_the_run_is_an_input_too) {
    write_project();
    run_ok(GAME, "--screenshot", "shot.png");
    compile("late", CODE(
        static void update(void) { gft_image_load("shot.png"); }
        GFT_MODULE(late, uses(resource), update);));
    sandbox_edit("game.json", "\"game\",", "\"game\", \"modules\": [\"late\"],");
    assert_kept("--screenshot", "shot.png", "shot.png", "reads it as an input");
}

TEST(a_replay_is_not_written_over) {
    write_project();
    run_ok(SERVER, "--record", "a.replay");
    const char *recording = sandbox_read("a.replay");
    assert_contains(run(SERVER, "--replay", "a.replay", "--events", "a.replay").err,
                    "reads it as an input");
    assert_string_equal(sandbox_read("a.replay"), recording);
}

TEST(a_recording_that_the_game_reads_is_not_recorded_over) {
    write_project();
    run_ok(SERVER, "--record", "ghost.replay");
    compile("racer", CODE(
        static void init(void) {
            gft_file ghost;
            if (gft_platform->read_file("ghost.replay", (gft_allocator){0}, &ghost, NULL)) {
                gft_file_free(&ghost);
            }
        }
        GFT_MODULE(racer, uses(platform), init);));
    sandbox_edit("graft.json", "\"ecs\"", "\"ecs\", \"racer\"");
    assert_kept("--record", "ghost.replay", "ghost.replay", "reads it as an input");
}

TEST(two_outputs_cannot_have_one_name) {
    write_project();
    static const char *const pairs[][2] = {
        {"--events", "--trace"}, {"--record", "--dump"}, {"--screenshot", "--dump"}};
    for (size_t i = 0; i < GFT_COUNT(pairs); i++) {
        const char *name = sandbox_format("out%zu", i);
        const outcome result =
            run(GAME, pairs[i][0], name, pairs[i][1], sandbox_format("./%s", name));
        assert_int_equal(result.status, 1);
        assert_contains(result.err, "give each output its own name");
    }
    if (machine_link(sandbox_path("new"), sandbox_path("dangling"))) {
        assert_contains(run(SERVER, "--events", "dangling", "--trace", "new").err,
                        "give each output its own name");
    }
}

TEST(a_refusal_leaves_the_other_earlier_outputs_whole) {
    write_project();
    run_ok(SERVER, "--events", "events");
    const char *events = sandbox_read("events");
    assert_int_equal(run(SERVER, "--events", "events", "--trace", "graft.json").status, 1);
    assert_string_equal(sandbox_read("events"), events);
}

TEST(devices_pipes_and_the_standard_streams_are_added_to) {
    if (TEST_ON_WINDOWS) {
        skip();
    }
    write_project();
    run_ok(SERVER, "--events", "/dev/null", "--trace", "/dev/null", "--dump", "/dev/null");
#define BOTH "\"$0\" run . --frames 1 --events /dev/stdout --dump /dev/stdout"
    assert_contains(run_ok("sh", "-c", (BOTH " | cat"), GRAFT).out, "stone");
    sandbox_write("log.txt", "an earlier line\n");
    run_ok("sh", "-c", (BOTH " >> log.txt"), GRAFT);
    const char *log = sandbox_read("log.txt");
    assert_contains(log, "an earlier line\n{\"event\": \"runtime.started\"");
    assert_contains(log, "stone");
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(no_output_replaces_a_set_a_source_a_texture_or_a_level),
        WITH_PROCESSES(an_output_replaces_an_earlier_one_of_its_own_kind_only),
        WITH_PROCESSES(the_outputs_of_the_first_release_count_as_earlier_outputs),
        WITH_PROCESSES(a_dump_never_replaces_the_scene_of_its_run_by_any_name),
        WITH_PROCESSES(a_file_that_is_first_read_late_in_the_run_is_an_input_too),
        WITH_PROCESSES(a_replay_is_not_written_over),
        WITH_PROCESSES(a_recording_that_the_game_reads_is_not_recorded_over),
        WITH_PROCESSES(two_outputs_cannot_have_one_name),
        WITH_PROCESSES(a_refusal_leaves_the_other_earlier_outputs_whole),
        WITH_PROCESSES(devices_pipes_and_the_standard_streams_are_added_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
