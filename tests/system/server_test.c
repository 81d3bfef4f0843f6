// The server set, run by the real launcher.
// Labels: threaded
#include "support/process.h"

// Long enough for ferries to dock, retire and be replaced.
static const char *dump_with(const char *threads, const char *option) {
    const outcome result =
        run_ok(GRAFT, "run", "server", "--frames", "320", "--set", "ferries.fleet=700", "--set",
               "ferries.voyages=2", "--dump", "world.json", "--threads", threads, option);
    assert_contains(result.err, "5 s: 700 ferries afloat");
    const char *dump = sandbox_read("world.json");
    sandbox_remove("world.json");
    return dump;
}

TEST(the_dump_is_the_same_on_any_threads_with_and_without_avx2) {
    const char *alone = dump_with("1", NULL);
    assert_true(count_of(alone, "\"Ferry\"") > 600);
    assert_lacks(alone, "\"arrivals\": 0");
    assert_true(strcmp(dump_with("2", NULL), alone) == 0);
    assert_true(strcmp(dump_with("8", NULL), alone) == 0);
    assert_true(strcmp(dump_with("2", "--no-avx2"), alone) == 0);
    assert_true(strcmp(dump_with("1", "--set=ferries.seed=2"), alone) != 0);
}

TEST(it_runs_without_sdl_or_gl_and_stops_in_order) {
    if (TEST_ON_WINDOWS) {
        skip(); // there the test of a bundle shows which libraries this set needs
    }
    process server = launch(GRAFT, "run", "server");
    // By another program, since this file has no size to read it by.
    const char *libraries =
        run_ok("/bin/cat", sandbox_format("/proc/%d/maps", process_game_id(&server))).out;
    assert_contains(libraries, "ferries");
    const char *const unwanted[] = {"libSDL", "libGL", "libEGL", "libepoxy", "libX11"};
    for (size_t i = 0; i < GFT_COUNT(unwanted); i++) {
        assert_lacks(libraries, unwanted[i]);
    }
    assert_int_equal(process_stop(&server).status, 0);
}

TEST(a_missing_first_scene_ends_with_status_1) {
    const outcome result =
        run(GRAFT, "run", "server", "--frames", "2", "--set", "scene.file=nowhere.scene.json");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "nowhere.scene.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(the_dump_is_the_same_on_any_threads_with_and_without_avx2),
        WITH_PROCESSES(it_runs_without_sdl_or_gl_and_stops_in_order),
        WITH_PROCESSES(a_missing_first_scene_ends_with_status_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
