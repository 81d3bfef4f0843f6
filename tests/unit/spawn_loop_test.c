// Spawn loops with no end, which are faults of the module that loops.
// Labels: threaded
#include "support/compile.h"
#include "support/engine.h"

#include <graft/graft.h>

enum { LIMIT_MIB = 2, LOOP_LINE = 3 };

// The module makes one Seed in `init`. Each kind of callback calls `go`, which is on LOOP_LINE and
// loops only in the one that the setting names.
static void compile_looper(const char *creation) {
    compile("looper",
            sandbox_format(
                "%sstatic void go(int place) { while (place == settings->place) { %s; } }\n%s",
                CODE(GFT_SETTINGS(Options, settings, (int, place)); GFT_STRUCT(Seed, (int, n));
                     GFT_STRUCT(Sprout, (int, n)); GFT_STRUCT(Call, (int, n));),
                creation,
                CODE(
                    GFT_SYSTEM(in_system, read(Seed, seed)) { go(1); }
                    GFT_LISTENER(in_listener, Call, call) { go(2); }
                    GFT_OBSERVER(in_observer, SET, Seed, seed) { go(3); }
                    static void init(void) { gft_add(gft_ecs->create(), Seed); }
                    static void attach(void) {
                        gft_ecs->system(&in_system);
                        gft_events->listen(&in_listener);
                        gft_ecs->observe(&in_observer);
                    }
                    static void update(void) {
                        go(4);
                        gft_post(Call, 1);
                        gft_set(gft_ecs->entity_at(0), Seed, .n = 1);
                        gft_ecs->defer();
                        go(5);
                        gft_ecs->apply();
                    }
                    GFT_MODULE(looper, uses(ecs), uses(scene), uses(events), settings(settings),
                               init, attach, update);)));
}

static void start(int place) {
    sandbox_write_json("pair.prefab.json", "{'entities': [{'children': [{}]}]}");
    engine_start_with(
        sandbox_format(
            "{'modules': ['memory', 'resource', 'ecs', 'scene', 'looper'], 'content': ['.'],"
            " 'settings': {'ecs': {'spawn_limit': %d}, 'looper': {'place': %d}}}",
            LIMIT_MIB, place),
        (gft_options){.development = true});
}

static void assert_is_stopped(int place, bool is_deferred) {
    start(place);
    assert_contains(gft_test_await_news("module.faulted"), "\"looper\"");
    gft_test_step(2);
    assert_contains(gft_test_log(), "the module \"looper\" faulted");
    assert_contains(gft_test_log(), "endless loop that makes entities");
    if (!TEST_ON_WINDOWS) {
        assert_contains(gft_test_log(), sandbox_format("looper.c:%d", LOOP_LINE));
    }
    assert_null(strstr(gft_test_log(), "\"ecs\" faulted"));
    assert_null(strstr(gft_test_log(), "\"scene\" faulted"));
    assert_in_range(gft_ecs->count(), 1, is_deferred ? 1 : (LIMIT_MIB << 20) / 4);
    assert_true(gft_ecs->alive(gft_scene->spawn("afterwards")));
    gft_test_stop();
}

TEST(a_loop_of_spawns_is_stopped_in_every_kind_of_callback) {
    compile_looper("gft_add(gft_scene->spawn(\"spark\"), Sprout)");
    for (int place = 1; place <= 5; place++) {
        assert_is_stopped(place, place % 2 != 0);
    }
}

TEST(a_loop_of_creations_is_stopped) {
    compile_looper("gft_ecs->create()");
    assert_is_stopped(1, true);
    assert_is_stopped(4, false);
}

TEST(a_loop_of_instantiations_is_stopped) {
    compile_looper("gft_scene->instantiate(\"pair.prefab.json\")");
    assert_is_stopped(4, false);
}

TEST(init_and_a_large_batch_may_pass_the_limit) {
    compile("looper", CODE(
        GFT_SETTINGS(Options, settings, (int, place));
        static void make(int count) {
            while (count--) {
                gft_ecs->create();
            }
        }
        static void init(void) { make(600000); }
        static void update(void) {
            if (gft_ecs->count() == 600000) {
                make(3000);
                gft_ecs->create_batch(&(gft_batch){.count = 1000000});
                make(3000);
            }
        }
        GFT_MODULE(looper, uses(ecs), settings(settings), init, update);));
    start(0);
    gft_test_step(2);
    assert_int_equal(gft_ecs->count(), 1606000);
    assert_string_equal(gft_test_log(), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_loop_of_spawns_is_stopped_in_every_kind_of_callback),
        WITH_ENGINE(a_loop_of_creations_is_stopped),
        WITH_ENGINE(a_loop_of_instantiations_is_stopped),
        WITH_ENGINE(init_and_a_large_batch_may_pass_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(spawn_loop_test, uses(ecs), uses(scene));
