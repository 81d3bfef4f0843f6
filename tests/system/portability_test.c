// A cross build makes the same worlds as the build for this machine, byte for byte.
// Labels: arm64 only-cross
#include "support/process.h"

#define assert_same_dump(...) \
    do { \
        run_ok(GRAFT, "run", __VA_ARGS__, "--dump", "here.json"); \
        run_ok("native-graft", "run", __VA_ARGS__, "--dump", "native.json"); \
        assert_true(count_of(sandbox_read("here.json"), "\n") > 100); \
        assert_true(strcmp(sandbox_read("here.json"), sandbox_read("native.json")) == 0); \
    } while (0)

TEST(the_server_set_gives_the_same_dump) {
    assert_same_dump("server", "--frames", "320");
}

TEST(a_world_that_workers_make_gives_the_same_dump) {
    assert_same_dump("million", "--frames", "90", "--threads", "3", "--set", "sparks.count=3000",
                     "--set", "sparks.lifetime=1");
}

TEST(the_demo_gives_the_same_dump) {
    if (!sandbox_read_bytes(TEST_MODULE_DIR "/window" DOT_LIBRARY).size) {
        skip();
    }
    assert_same_dump("demo", "--headless", "--size", "32x18", "--frames", "10");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(the_server_set_gives_the_same_dump),
        WITH_PROCESSES(a_world_that_workers_make_gives_the_same_dump),
        WITH_PROCESSES(the_demo_gives_the_same_dump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
