// The file that `--trace` writes.
// Labels: threaded only-linux
#include "support/engine.h"
#include "support/process.h"

#include <graft/json.h>

GFT_STRUCT(trace_event, (text(2), ph), (text(32), cat), (text(128), name), (int, tid), (double, ts),
    (double, dur));

// Calls `visit` for each event, and fails unless the whole file is JSON.
static void read_trace(void (*visit)(const trace_event *event)) {
    engine_start("{'modules': ['memory']}");
    gft_error error;
    gft_json_document *document =
        gft_json->parse(sandbox_read_bytes("trace.json"), "trace", &error);
    if (!document) {
        FAIL("%s", error.message);
    }
    const gft_json_reader reader = {.document = document, .skip_unknown_keys = true};
    gft_json_value events = gft_json->member(gft_json->root(document), "traceEvents");
    for (gft_json_value node = gft_json->first(events); node; node = gft_json->next(node)) {
        trace_event event = {0};
        REQUIRE(gft_json->read(&reader, node, gft_type_of(trace_event), &event, &error));
        visit(&event);
    }
    gft_json->close(document);
    gft_test_stop();
}

static void write_set(void) {
    sandbox_install("specimen", 1);
    sandbox_write_json("main.scene.json", "{'entities': []}");
    sandbox_write_json("graft.json",
                       "{'modules': ['memory', 'resource', 'ecs', 'scene', 'specimen'],"
                       " 'settings': {'scene': {'file': 'main.scene.json'}}}");
}

static trace_event frame;
static int frames, nested;

// A frame is written before what happened in it.
static void check_nesting(const trace_event *event) {
    if (strcmp(event->cat, "frame") == 0) {
        assert_true(event->ts >= frame.ts + frame.dur - 0.002);
        frame = *event;
        frames++;
    } else if (strcmp(event->cat, "zone") == 0) {
        assert_true(event->ts >= frame.ts &&
                    event->ts + event->dur <= frame.ts + frame.dur + 0.002);
        nested++;
    }
}

TEST(a_trace_has_frames_modules_systems_jobs_zones_and_loads) {
    write_set();
    run_ok(GRAFT, "run", ".", "--frames", "5", "--threads", "2", "--trace", "trace.json");
    const char *trace = sandbox_read("trace.json");
    assert_int_equal(count_of(trace, "\"cat\":\"hook\",\"name\":\"specimen: update\""), 5);
    assert_int_equal(count_of(trace, "\"cat\":\"system\",\"name\":\"specimen: crawl\""), 5);
    assert_int_equal(count_of(trace, "\"name\":\"specimen: forage \\\"far\\\"\""), 5);
    assert_contains(trace, "\"cat\":\"job\",\"name\":\"specimen: ");
    assert_int_equal(count_of(trace, "\"cat\":\"load\",\"name\":\"main.scene.json\""), 2);
    read_trace(check_nesting);
    assert_int_equal(frames, 5);
    assert_int_equal(nested, 5 * (1 + 8));
}

TEST(each_worker_has_a_row_of_its_own) {
    process child = launch(GRAFT, "run", "million", "--set", "sparks.count=100000", "--threads",
                           "2", "--trace", "trace.json");
    for (const double give_up = engine_clock() + 60;
         engine_clock() < give_up &&
         !strstr(sandbox_read("trace.json"), "\"tid\":2,\"cat\":\"system\"");) {
        run_ok("true");
    }
    process_succeeded(process_stop(&child));
    assert_contains(sandbox_read("trace.json"), "\"tid\":2,\"cat\":\"system\",\"name\":\"sparks: ");
    assert_contains(sandbox_read("trace.json"), "{\"name\":\"worker 1\"}");
}

static int far_zones, near_zones, reloads;

static void count_builds(const trace_event *event) {
    far_zones += strcmp(event->name, "specimen: forage \"far\"") == 0;
    near_zones += strcmp(event->name, "specimen: forage near") == 0;
    reloads += strcmp(event->cat, "reload") == 0;
}

TEST(names_survive_a_reload) {
    write_set();
    process child = launch(GRAFT, "run", ".", "--trace", "trace.json");
    sandbox_install("specimen", 2);
    process_await(&child, "module.reloaded");
    process_succeeded(process_stop(&child));
    read_trace(count_builds);
    assert_true(far_zones > 0 && near_zones > 0 && reloads > 0);
    assert_contains(sandbox_read("trace.json"), "module.reloaded specimen");
}

TEST(a_trace_that_cannot_be_written_is_an_error) {
    write_set();
    const outcome nowhere = run(GRAFT, "run", ".", "--frames", "1", "--trace", "none/trace.json");
    assert_int_equal(nowhere.status, 1);
    assert_contains(nowhere.err, "none/trace.json");
    const outcome full = run(GRAFT, "run", ".", "--frames", "1", "--trace", "/dev/full");
    assert_int_equal(full.status, 1);
    assert_contains(full.err, "disk may be full");
}

GFT_MODULE(test, uses(json));

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_trace_has_frames_modules_systems_jobs_zones_and_loads),
        WITH_PROCESSES(each_worker_has_a_row_of_its_own),
        WITH_PROCESSES(names_survive_a_reload),
        WITH_PROCESSES(a_trace_that_cannot_be_written_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
