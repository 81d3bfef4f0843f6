// <graft/testing.h> itself: what it waits for, and that it fails when it should.
// Labels: only-linux
#include "support/compile.h"
#include "support/engine.h"

#include <graft/graft.h>

GFT_STRUCT(Jumped, (int, height));

static bool fails_in_step;

static void step(void) {
    gft_test_check(!fails_in_step);
}

GFT_MODULE(test, uses(events), uses(input), step);

static jmp_buf on_failure;
static const char *failure;

static void note_failure(const char *message) {
    failure = sandbox_format("%s", message);
    longjmp(on_failure, 1);
}

#define assert_fails(statement, part) \
    do { \
        failure = NULL; \
        gft_test_on_failure(note_failure); \
        if (!setjmp(on_failure)) { \
            statement; \
        } \
        gft_test_on_failure(gft_test_fail_in_cmocka); \
        assert_contains(failure, part); \
    } while (0)

static void start_game(void) {
    compile("game", CODE(
        GFT_STRUCT(Jumped, (int, height));
        GFT_STATE(Game, game, (int, jumps), (int, delay));
        static void step(void) {
            game->delay += gft_input->pressed(GFT_KEY_SPACE) ? 10 : 0;
            if (game->delay && !--game->delay) { gft_post(Jumped, ++game->jumps); }
            GFT_ASSERT(!gft_input->pressed(GFT_KEY_X));
        }
        GFT_MODULE(game, uses(input), uses(events), state(game), step);));
    sandbox_write_json("graft.json", "{'modules': ['input', 'game']}");
    gft_test_start(sandbox_path(""));
}

TEST(an_event_is_waited_for_and_counts_once) {
    start_game();
    gft_test_tap(GFT_KEY_SPACE);
    assert_int_equal(gft_test_expect(Jumped)->height, 1);
    gft_test_reload("game");
    gft_test_tap(GFT_KEY_SPACE);
    gft_test_step(30);
    gft_test_tap(GFT_KEY_SPACE);
    gft_test_step(30);
    assert_int_equal(gft_test_count(Jumped), 3);
    assert_int_equal(gft_test_expect(Jumped)->height, 2);
    assert_int_equal(gft_test_expect(Jumped)->height, 3);
    assert_fails((void)gft_test_expect(Jumped), "no Jumped was posted in 3600 frames");
    for (int i = 0; i <= GFT_EVENTS_KEPT; i++) {
        gft_post(Jumped, i);
    }
    assert_fails((void)gft_test_expect(Jumped), "more than 8 of Jumped came in one frame");
    assert_true(gft_test_stop());
}

TEST(a_fault_fails_the_test_unless_it_is_awaited) {
    start_game();
    gft_test_tap(GFT_KEY_X);
    assert_fails(gft_test_step(2), "a module has faulted; the log is:\n");
    assert_contains(failure, "failed assertion");
    start_game();
    gft_test_tap(GFT_KEY_X);
    assert_contains(gft_test_await_news("module.faulted"), "\"name\": \"game\"");
    assert_false(gft_test_stop());
}

TEST(mistakes_in_the_test_are_named) {
    assert_fails(gft_test_step(1), "call gft_test_start first");
    start_game();
    assert_fails(gft_test_reload("gmae"), "did you mean \"game\"?");
    assert_fails(gft_test_check(gft_test_count(Jumped) > 0), "gft_test_count(Jumped) > 0 is false");
}

TEST(a_failed_build_is_not_tested_by_its_old_library) {
    start_game();
    sandbox_write_json("graft.json", "{'tools': ['builder'], 'modules': ['input', 'game'],"
                                     " 'settings': {'builder': {'command': ['false']}}}");
    assert_fails(gft_test_start_with(&(gft_runtime_desc){.set = sandbox_path("")}), "the build of");
}

// It must come last.
TEST(a_failure_within_a_frame_is_reported_and_does_not_crash_the_teardown) {
    start_game();
    fails_in_step = true;
    assert_fails(gft_test_step(1), "!fails_in_step is false");
    assert_false(gft_test_stop());
    assert_fails(gft_test_start_with(&(gft_runtime_desc){.set = sandbox_path("")}),
                 "within a frame");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(an_event_is_waited_for_and_counts_once),
        WITH_ENGINE(a_fault_fails_the_test_unless_it_is_awaited),
        WITH_ENGINE(mistakes_in_the_test_are_named),
        WITH_ENGINE(a_failed_build_is_not_tested_by_its_old_library),
        WITH_ENGINE(a_failure_within_a_frame_is_reported_and_does_not_crash_the_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
