// Edits that tools make are part of history, and a recording that begins from a capture of a world
// is not trusted.
#include "fixtures/gremlin.h"
#include "support/engine.h"

#include <graft/base64.h>

#define SET \
    "{'modules': ['memory', 'resource', 'ecs', 'scene', 'inspect', 'specimen', 'gremlin']," \
    " 'settings': {'scene': {'file': 'main.scene.json'}}}"

static gremlin_orders orders;

static const gremlin_orders *get_orders(void) {
    return &orders;
}

static const gft_gremlin_test_api gremlin_test = {get_orders};

static struct {
    const char *name; // of a command to run as the next frame begins, as the web inspector would
    const char *arguments;
    gft_error error;
    bool succeeded;
} asked;

static void serve(void) {
    if (asked.name && !(gft_frame->time()->resimulating && !gft_frame->time()->looping)) {
        gft_json_text reply = {0};
        sandbox_write_json(".arguments", asked.arguments);
        gft_json_document *document = gft_json->parse(sandbox_read_bytes(".arguments"), NULL, NULL);
        asked.succeeded =
            gft_inspect->run(asked.name, document, gft_json->root(document), &reply, &asked.error);
        asked.name = NULL;
        gft_json->close(document);
        gft_array_free(&reply);
    }
}

static void attach(void) {
    gft_frame->hook(GFT_PHASE_RELOAD, "serve", serve);
}

GFT_MODULE(test, provides(gremlin_test, gremlin_test), uses(frame), uses(timeline), uses(capture),
           uses(json), optional(inspect), optional(scene), attach);

static bool try_command(const char *name, const char *arguments) {
    asked.name = name;
    asked.arguments = arguments;
    gft_test_step(1);
    return asked.succeeded;
}

static void command(const char *name, const char *arguments) {
    if (!try_command(name, arguments)) {
        FAIL("%s", asked.error.message);
    }
}

static void start(gft_runtime_desc desc) {
    orders = (gremlin_orders){0};
    sandbox_install("specimen", 1);
    sandbox_install("gremlin", 1);
    sandbox_write_json("main.scene.json",
                       "{'entities': [{'name': 'stone', 'children': [{'name': 'moss'}]}]}");
    desc.struct_size = sizeof desc;
    desc.timeline = true;
    desc.options.fps = 1000000;
    engine_start_as(SET, desc);
}

static void swap_in_bad_gremlin(void) {
    sandbox_install("gremlin", 2);
    engine_reload("gremlin");
    gft_test_await_news("module.reloaded");
}

static const char *world(void) {
    REQUIRE(gft_scene->dump(sandbox_path(".dump"), NULL));
    return sandbox_format("%s%llx", sandbox_read(".dump"),
                          (unsigned long long)gft_capture->checksum((gft_snapshot){0}));
}

static void run_to(uint64_t frame) {
    gft_test_until(gft_frame->time()->frame >= frame);
}

static void seek_frame(uint64_t frame) {
    REQUIRE(gft_timeline->seek_frame(frame, NULL));
    gft_test_step(1);
}

// The last has arguments of several pieces, which are cut within characters.
static void edit_in_many_ways(void) {
    command("set", "{'entity': 'queen', 'components': {'Beetle': {'asleep': false}}}");
    gft_test_step(3);
    command("spawn", "{'name': 'drone', 'parent': 'queen', 'components': {'Beetle': {}}}");
    assert_false(try_command("spawn", "{'components': {'Beatle': {}}}"));
    command("use_panel", "{'panel': 'Colony', 'label': 'food', 'value': 12}");
    command("destroy", "{'entity': 'stone'}");
    const char *name = "";
    for (int i = 0; i < 80; i++) {
        name = sandbox_format("%s€", name);
    }
    for (int shift = 0; shift < 3; shift++) {
        const char *spots = "1";
        for (int i = 0; i < 300; i++) {
            spots = sandbox_format("%s,2", spots);
        }
        command("spawn",
                sandbox_format("{'components': {'Beetle': {'spots': [%.*s%s]}}, 'name': '%s'}",
                               shift, "11", spots, name));
    }
}

TEST(edits_made_under_a_bad_build_are_made_again_under_the_good_one) {
    start((gft_runtime_desc){0});
    run_to(40);
    edit_in_many_ways();
    command("hatch", "{'count': 3}");
    run_to(100);
    const char *undisturbed = world();
    gft_test_stop();

    start((gft_runtime_desc){0});
    run_to(20);
    orders = (gremlin_orders){2, false, 90, GREMLIN_IN_LISTENER};
    swap_in_bad_gremlin();
    run_to(40);
    edit_in_many_ways();
    command("hatch", "{'count': 3}");
    gft_test_await_news("module.rolled_back");
    run_to(100);
    assert_string_equal(world(), undisturbed);
    assert_int_equal(count_of(gft_test_log(), "food is now 12"), 1);
}

static const char *world_after_saves(bool has_bad_build) {
    start((gft_runtime_desc){0});
    const char *file = sandbox_format("{'file': '%s'}", sandbox_path(".save.json"));
    run_to(10);
    command("save", file);
    if (has_bad_build) {
        orders = (gremlin_orders){2, false, 90, GREMLIN_IN_LISTENER};
        swap_in_bad_gremlin();
    }
    run_to(50);
    command("open_save", file);
    run_to(60);
    command("save", file);
    run_to(150);
    assert_int_equal(count_of(gft_test_log(), "back on its previous build"), has_bad_build);
    const char *last = world();
    gft_test_stop();
    return last;
}

TEST(a_save_that_a_tool_opened_is_opened_again_as_it_was_then) {
    const char *undisturbed = world_after_saves(false);
    assert_string_equal(world_after_saves(true), undisturbed);
}

TEST(a_seek_passes_through_edits_and_a_recording_has_them) {
    start((gft_runtime_desc){.record_file = sandbox_path(".replay")});
    run_to(10);
    const char *before = world();
    edit_in_many_ways();
    run_to(50);
    const char *after = world();
    run_to(60);
    seek_frame(10);
    assert_string_equal(world(), before);
    seek_frame(50);
    assert_string_equal(world(), after);
    command("set", "{'module': 'specimen', 'state': {'food': 7}}");
    command("hatch", "{'count': 0}");
    command("destroy", "{'entity': 'straggler'}");
    command("resume", "{}");
    run_to(70);
    const char *last = world();
    run_to(80);
    seek_frame(50);
    assert_string_equal(world(), after);
    seek_frame(70);
    assert_string_equal(world(), last);
    assert_lacks(gft_test_log(), "warning");
    gft_test_stop();

    start((gft_runtime_desc){.replay_file = sandbox_path(".replay")});
    run_to(50);
    assert_string_equal(world(), after);
    gft_test_run_to_end();
    assert_contains(gft_test_log(), "the recorded command \"hatch\" is not run again");
}

TEST(an_edit_between_two_steps_is_replayed_there_by_a_set_without_the_tools) {
    start((gft_runtime_desc){.record_file = sandbox_path(".replay")});
    gft_frame->set_scale(4);
    run_to(20);
    command("seek", "{'step': 41}");
    command("spawn",
            "{'name': 'runner', 'components': {'transform': {}, 'Beetle': {'speed': 60}}}");
    command("step", "{}");
    gft_test_step(1);
    assert_int_equal(gft_frame->time()->step, 42);
    command("resume", "{}");
    run_to(20);
    const char *edited = world();
    command("seek", "{'step': 42}");
    gft_test_step(1);
    assert_contains(world(), "runner");
    seek_frame(20);
    assert_string_equal(world(), edited);
    gft_test_stop();

    engine_start_as("{'modules': ['memory', 'resource', 'ecs', 'scene', 'specimen', 'gremlin'],"
                    " 'settings': {'scene': {'file': 'main.scene.json'}}}",
                    (gft_runtime_desc){.replay_file = sandbox_path(".replay"),
                                       .extra_set = GFT_BUILT_IN("replay")});
    run_to(20);
    assert_string_equal(world(), edited);
}

TEST(a_loop_keeps_the_path_from_before_an_edit_of_the_scene) {
    start((gft_runtime_desc){0});
    gft_test_step(1);
    sandbox_write_json(
        "main.scene.json",
        "{'entities': [{'name': 'runner', 'transform': {}, 'Beetle': {'speed': 60}}]}");
    gft_test_await_news("resource.reloaded");
    const int from = (int)gft_frame->time()->frame + 5;
    run_to((uint64_t)from + 20);
    command("follow", "{'entity': 'runner'}");
    command("loop", sandbox_format("{'from': %d, 'to': %d}", from, from + 10));
    gft_test_step(25);
    assert_false(try_command("destroy", "{'entity': 'runner'}"));
    assert_contains(asked.error.message, "Edit a file, or end the loop");
    assert_int_equal(gft_inspect->paths().latest_count, 10);
    assert_int_equal(gft_inspect->paths().former_count, 0);
    // An edit may come in any frame of a pass, and no path is half old and half new.
    for (int pace = 1; pace <= 10; pace++) {
        gft_test_until((int)gft_frame->time()->frame == from + pace);
        sandbox_edit("main.scene.json", sandbox_format("%d", 60 * pace),
                     sandbox_format("%d", 60 * (pace + 1)));
        gft_test_await_news("resource.reloaded");
        gft_test_step(35);
        const gft_loop_paths paths = gft_inspect->paths();
        assert_int_equal(paths.former_count, 10);
        assert_near(paths.former[9].x - paths.former[0].x, 9 * pace, 0.001);
        assert_near(paths.latest[9].x - paths.latest[0].x, 9 * (pace + 1), 0.001);
    }
    command("end_loop", "{}");
    gft_test_step(1);
    assert_int_equal(gft_inspect->paths().latest_count, 0);
    assert_int_equal(gft_frame->time()->step, from + 10);
}

// With its hash made right again, so that the reader and the participants must notice.
static void write_with_capture(const char *before, uint8_t *bytes, size_t size, const char *after) {
    const uint64_t hash = gft_hash_add(0, gft_hash_bytes(bytes, size - sizeof hash));
    memcpy(bytes + size - sizeof hash, &hash, sizeof hash);
    static char text[1 << 17];
    gft_base64_encode((gft_bytes){bytes, size}, text);
    sandbox_write(".bad", sandbox_format("%s%s%s", before, text, after));
}

TEST(a_damaged_capture_is_refused_or_harmless) {
    start((gft_runtime_desc){0});
    edit_in_many_ways();
    run_to(20);
    command("record", sandbox_format("{'file': '%s'}", sandbox_path(".kept")));
    gft_test_stop();
    const char *file = sandbox_read(".kept");
    const char *begin = strstr(file, "\"bytes\": \"") + strlen("\"bytes\": \""),
               *end = strchr(begin, '"');
    const char *before = sandbox_format("%.*s", (int)(begin - file), file);
    static uint8_t original[1 << 16], bytes[1 << 16];
    size_t size = (size_t)(end - begin);
    REQUIRE(size < sizeof original && gft_base64_decode(begin, original, &size) && size > 1000);
    const gft_runtime_desc desc = {.replay_file = sandbox_path(".bad"),
                                   .options = {.no_watch = true, .threads = 1}};
    sandbox_write(".bad", sandbox_format("%sAAAA%s", before, begin));
    assert_contains(engine_try_start(SET, desc), ".bad:2: the capture is damaged");
    uint32_t types = 0;
    memcpy(&types, original + strlen("graft-capture 1\n"), sizeof types);
    const char *seconds = getenv("GRAFT_SOAK_SECONDS");
    const double until = engine_clock() + (seconds ? strtod(seconds, NULL) : 0);
    gft_random random = gft_random_seeded(1);
    int refused = 0, trial = 0;
    for (; trial < 100 || engine_clock() < until; trial++) {
        memcpy(bytes, original, size);
        bytes[gft_random_int(&random, 20 + (int)types, (int)size - 9)] ^= (uint8_t)(1 << trial % 8);
        write_with_capture(before, bytes, trial % 10 ? size : size - (size_t)trial % 500, end);
        const char *error = engine_try_start(SET, desc);
        refused += error != NULL;
        if (error) {
            assert_contains(error, ".bad:2: ");
        } else {
            gft_test_run_to_end();
            assert_lacks(gft_test_log(), "faulted");
            gft_test_stop();
        }
    }
    assert_in_range(refused, 10, trial - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(edits_made_under_a_bad_build_are_made_again_under_the_good_one),
        WITH_ENGINE(a_save_that_a_tool_opened_is_opened_again_as_it_was_then),
        WITH_ENGINE(a_seek_passes_through_edits_and_a_recording_has_them),
        WITH_ENGINE(an_edit_between_two_steps_is_replayed_there_by_a_set_without_the_tools),
        WITH_ENGINE(a_loop_keeps_the_path_from_before_an_edit_of_the_scene),
        WITH_ENGINE(a_damaged_capture_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
