// Loading in the background.
// Labels: threaded
#include "resource_notes.h"
#include "support/compile.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#define STREAMING SET_WITH("'cache_bytes': 0, 'pacing': 'stream', 'budget_count': 4")

static atomic_int at_gate;
static atomic_bool gate_is_open;
static atomic_bool saw_cancellation;
static atomic_int decoded_off_main;
static int changes;

// A note that begins with "slow" takes until the test lets it go on.
static bool decode_note(gft_load *load) {
    decoded_off_main += gft_jobs->worker() == GFT_NO_WORKER;
    if (strncmp((const char *)load->bytes.data, "slow", 4) == 0) {
        at_gate++;
        while (!gate_is_open && !gft_resource->cancelled(load)) {
            sched_yield();
        }
        saw_cancellation = gft_resource->cancelled(load);
    }
    return true;
}

GFT_LISTENER(count_change, gft_resource_change, change) {
    changes += change->state == GFT_RESOURCE_READY;
}

static void start_streaming(const char *set, uint32_t threads) {
    at_gate = decoded_off_main = changes = 0;
    gate_is_open = saw_cancellation = false;
    sandbox_write("first/.keep", "");
    sandbox_write("second/.keep", "");
    engine_start_with(set, (gft_options){.threads = threads});
    gft_resource->loader(&(gft_loader){.name = "notes",
                                       .type = gft_type_of(note),
                                       .extensions = ".note",
                                       .recognize = recognize_note,
                                       .decode = decode_note,
                                       .load = load_note,
                                       .placeholder = load_note});
    gft_events->listen(&count_change);
    gft_test_step(1);
}

static bool all_are_done(void) {
    const gft_resource_progress progress = gft_resource->progress();
    return progress.done == progress.total && progress.running == 0;
}

static void add_up(gft_range range, void *context) {
    *(atomic_uint *)context += range.end - range.begin;
}

TEST(frames_and_their_jobs_go_on_while_a_resource_waits_for_all_it_uses) {
    sandbox_write("first/a.note", "embed:NOTE-inner use:b.note");
    sandbox_write("first/b.note", "slow");
    start_streaming(STREAMING, 4);
    const note a = note_request("a.note");
    gft_test_until(at_gate == 1);
    atomic_uint sum = 0;
    assert_true(gft_jobs->parallel_for(100, 1, add_up, &sum) && sum == 100);
    gft_test_step(5);
    assert_int_equal(info_of(a).state, GFT_RESOURCE_LOADING);
    assert_string_equal(text_of(a), "placeholder");
    assert_true(gft_resource->progress().done == 0 && gft_resource->progress().total == 2);
    gate_is_open = true;
    gft_test_until(info_of(a).state == GFT_RESOURCE_READY);
    assert_string_equal(text_of(note_get(a)->other), "slow");
    assert_true(all_are_done() && decoded_off_main == 3 && changes == 3);
}

static void request_many(note *notes, int count) {
    for (int i = 0; i < count; i++) {
        sandbox_write(sandbox_format("first/%d.note", i), sandbox_format("text-%d", i));
        notes[i] = note_request(sandbox_format("%d.note", i));
    }
}

static void assert_all_loaded(const note *notes, int count) {
    for (int i = 0; i < count; i++) {
        assert_string_equal(text_of(notes[i]), sandbox_format("text-%d", i));
    }
}

static uint32_t count_done(uint32_t *done) {
    assert_in_range(gft_resource->progress().done, *done, *done + 4);
    *done = gft_resource->progress().done;
    return *done;
}

TEST(no_frame_finishes_more_than_its_budget_on_any_number_of_threads) {
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        note notes[100];
        start_streaming(STREAMING, threads);
        request_many(notes, GFT_COUNT(notes));
        uint32_t done = 0;
        gft_test_until(count_done(&done) == GFT_COUNT(notes));
        assert_all_loaded(notes, GFT_COUNT(notes));
        gft_test_stop();
    }
}

TEST(a_run_of_counted_frames_has_every_request_by_the_next_frame) {
    note notes[100];
    start_streaming(SET, 4);
    request_many(notes, GFT_COUNT(notes));
    assert_int_equal(info_of(notes[0]).state, GFT_RESOURCE_LOADING);
    gft_test_step(1);
    assert_all_loaded(notes, GFT_COUNT(notes));
}

TEST(a_blocking_load_takes_over_a_request_at_any_stage) {
    sandbox_write("first/a.note", "use:b.note");
    sandbox_write("first/b.note", "b");
    start_streaming(STREAMING, 4);
    for (int frames = 0; frames < 12; frames++) {
        const gft_handle requested = gft_resource->request(NULL, "a.note");
        gft_test_step(frames);
        const note loaded = note_load("a.note");
        assert_true(gft_same(loaded, requested));
        assert_string_equal(text_of(note_get(loaded)->other), "b");
        gft_resource->release(requested);
        gft_resource->release(requested);
        gft_test_step(1);
    }
}

TEST(letting_go_cancels_a_load_that_is_queued_or_running) {
    sandbox_write("first/a.note", "use:b.note");
    sandbox_write("first/b.note", "slow");
    start_streaming(STREAMING, 2);
    const note a = note_request("a.note");
    gft_test_until(at_gate == 1);
    gft_resource->release(gft_resource->request(NULL, "absent.note"));
    gft_resource->release(gft_handle_of(a));
    gft_test_until(saw_cancellation);
    assert_true(all_are_done() && gft_is_null(gft_resource->next((gft_handle){0})));
    assert_lacks(gft_test_log(), "Failed");
}

TEST(a_save_during_a_load_is_not_missed) {
    sandbox_write("first/a.note", "slow");
    sandbox_write("first/witness.note", "one");
    start_streaming(STREAMING, 4);
    const note witness = note_load("witness.note");
    const note a = note_request("a.note");
    gft_test_until(at_gate == 1);
    sandbox_write("first/a.note", "newer");
    sandbox_write("first/witness.note", "two");
    await_text(witness, "two");
    gate_is_open = true;
    await_text(a, "newer");
}

TEST(the_module_is_swapped_with_loads_in_flight) {
    note notes[200];
    sandbox_write("first/a.note", "slow");
    swap_prepare("resource");
    start_streaming(STREAMING, 2);
    const note a = note_request("a.note");
    gft_test_until(at_gate == 1);
    request_many(notes, GFT_COUNT(notes));
    gft_test_step(3);
    REQUIRE(gft_resource->progress().running > 1);
    gate_is_open = true;
    swap_module("resource");
    assert_false(all_are_done());
    gft_test_until(all_are_done());
    assert_string_equal(text_of(a), "slow");
    assert_all_loaded(notes, GFT_COUNT(notes));
}

static void *retain_and_release(void *resource) {
    for (int i = 0; i < 20000; i++) {
        gft_resource->retain(*(const gft_handle *)resource);
        if (i > 0) {
            gft_resource->release(*(const gft_handle *)resource);
        }
    }
    return NULL;
}

TEST(references_are_counted_from_any_thread_while_entries_come) {
    note notes[100];
    sandbox_write("first/a.note", "a");
    start_streaming(STREAMING, 2);
    gft_handle a = gft_resource->load(NULL, "a.note");
    pthread_t threads[3];
    for (size_t i = 0; i < GFT_COUNT(threads); i++) {
        REQUIRE(pthread_create(&threads[i], NULL, retain_and_release, &a) == 0);
    }
    request_many(notes, GFT_COUNT(notes));
    gft_test_until(all_are_done());
    for (size_t i = 0; i < GFT_COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
    }
    assert_int_equal(info_of(a).references, 4);
}

static void build_poet(const char *body) {
    compile("poet", sandbox_format("GFT_RESOURCE(poem, int);"
                                   "static bool decode(gft_load *load) {"
                                   "  int *value = gft_new(load->allocator, int, 1);"
                                   "  load->data = value; %s; return true; }"
                                   "static void attach(void) { gft_resource->loader(&(gft_loader){"
                                   "  .name = \"poem\", .type = gft_type_of(poem),"
                                   "  .extensions = \".poem\", .decode = decode}); }"
                                   "GFT_MODULE(poet, uses(resource), attach);",
                                   body));
}

TEST(a_loader_that_crashes_is_blamed_and_its_next_build_loads_the_files_again) {
    sandbox_write("first/a.poem", "a");
    build_poet("*(volatile int *)load->draft = 1");
    start_streaming("{'modules': ['memory', 'resource', 'poet'], 'content': ['first'],"
                    " 'settings': {'resource': {'pacing': 'stream'}}}",
                    2);
    const gft_handle a = gft_resource->request(NULL, "a.poem");
    assert_contains(gft_test_await_news("module.faulted"), "\"poet\"");
    gft_test_until(info_of(a).state == GFT_RESOURCE_FAILED);
    assert_contains(info_of(a).error, "the loader crashed");
    for (int build = 1; build <= 2; build++) {
        build_poet(sandbox_format("*value = %d", build));
        gft_test_await_news("module.reloaded");
        assert_int_equal(*(const int *)gft_resource->get(NULL, a), build);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(frames_and_their_jobs_go_on_while_a_resource_waits_for_all_it_uses),
        WITH_ENGINE(no_frame_finishes_more_than_its_budget_on_any_number_of_threads),
        WITH_ENGINE(a_run_of_counted_frames_has_every_request_by_the_next_frame),
        WITH_ENGINE(a_blocking_load_takes_over_a_request_at_any_stage),
        WITH_ENGINE(letting_go_cancels_a_load_that_is_queued_or_running),
        WITH_ENGINE(a_save_during_a_load_is_not_missed),
        WITH_ENGINE(the_module_is_swapped_with_loads_in_flight),
        WITH_ENGINE(references_are_counted_from_any_thread_while_entries_come),
        WITH_ENGINE(a_loader_that_crashes_is_blamed_and_its_next_build_loads_the_files_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(events), uses(jobs));
