// Mistakes in a module's code, and how the run goes on.
// Labels: arm64
#include "support/engine.h"
#include "support/probe.h"

#include <graft/graft.h>

#define SET "{'modules': ['memory', 'ecs', 'game'], 'watchdog': 0.2}"

// Follows the state and the mistake, which it makes wherever PLACE is that number.
static const char *const game = PROBE
    CODE(GFT_STRUCT(Ping, (int, n));
         static void at(int place) { if (place == PLACE) { mistake(&game->zero); } }
         GFT_LISTENER(on_ping, Ping, ping) { at(2); }
         GFT_SYSTEM(each, with(Ping)) { at(3); }
         static void block(gft_range range, void *context) {
             if (range.worker) { *(volatile int *)context = 1; at(4); }
             while (!*(volatile int *)context) { gft_platform->entry_kind("/"); }
         }
         static void job(void *data) { at(5); }
         static void init(void) { gft_add(gft_ecs->create(), Ping); at(6); }
         static void attach(void) { gft_events->listen(&on_ping); gft_ecs->system(&each); at(7); }
         static void detach(void) { at(8); }
         static void update(void) {
             int joined = 0;
             game->build = PLACE;
             gft_post(Ping, 1);
             at(1);
             if (PLACE == 4) { gft_jobs->parallel_for(2, 1, block, &joined); }
             if (PLACE == 5) { gft_jobs->start(job, NULL); }
         }
         GFT_MODULE(game, uses(ecs), uses(events), uses(jobs), uses(platform), state(game), provides(probe, probe), init, attach, detach, update););

enum { NOWHERE, UPDATE, LISTENER, SYSTEM, WORKER, BACKGROUND, INIT, ATTACH, DETACH };

#define NULL_WRITE "*(volatile int *)(size_t)*zero = 1"
#define OVERFLOW "volatile char frame[512] = {0}; mistake(zero); (void)frame[0]"
#define LOOP "while (!*zero) {}"

static void build(int place, const char *mistake) {
    compile(
        "game",
        sandbox_format(
            "#include <stdlib.h>\n#include <time.h>\nstatic void mistake(volatile int *zero) { %s; "
            "}\nenum { PLACE = %d };"
            "GFT_STATE(Game, game, %s(int, build), (int, kept), (int, zero));%s",
            mistake, place, place == NOWHERE ? "" : "(double, more), ", game));
}

static void start_sound(void) {
    build(NOWHERE, "");
    engine_start_with(SET, (gft_options){.threads = 2});
    probe_set("{'kept': 42}");
}

// The faulty build has another layout, so going back migrates the data too.
static void assert_survives(int place, const char *mistake, const char *report) {
    gft_test_clear_log();
    build(place, mistake);
    const char *news = gft_test_await_news("module.faulted");
    assert_contains(news, report);
    assert_contains(news, "game.c:4");
    gft_test_await_news(place == ATTACH ? "module.rejected" : "module.rolled_back");
    gft_test_step(2);
    assert_string_equal(probe_state(), "{'build': 0, 'kept': 42, 'zero': 0}");
    assert_int_equal(gft_ecs->count(), 1);
    assert_int_equal(count_of(gft_test_log(), "faulted in"), 1);
}

TEST(each_kind_of_mistake_is_reported_and_rolled_back) {
    start_sound();
    assert_survives(UPDATE, NULL_WRITE, "`update`: null pointer dereference");
    assert_survives(UPDATE, "((void (*)(void))(size_t)*zero)()",
                    "call through a bad function pointer");
    assert_survives(UPDATE, "abort()", "abort");
    assert_survives(UPDATE, "GFT_ASSERT(*zero == 1)", "failed assertion `*zero == 1`");
    assert_survives(UPDATE, OVERFLOW, "stack overflow");
    assert_survives(UPDATE, LOOP, "endless loop");
    assert_survives(UPDATE, "while (!*zero) { gft_names->intern(\"mostly elsewhere\"); }",
                    "endless loop");
    assert_survives(UPDATE, "gft_log_info(\"%s\", (char *)(size_t)*zero + 1)",
                    "null pointer dereference");
#ifdef __x86_64__
    assert_survives(UPDATE, "*zero = 7 / *zero", "division by zero");
#endif
    assert_true(gft_test_stop());
}

// Some of the ticks land in the stub that leads to the other library.
TEST(a_loop_around_a_call_into_another_library_is_reported_with_its_line) {
    start_sound();
    for (int i = 0; i < 8; i++) {
        assert_survives(UPDATE, sandbox_format("while (*zero != %d) { (void)rand(); }", i + 1),
                        "endless loop");
    }
}

TEST(refusals_in_many_jobs_are_not_taken_for_one_endless_loop) {
    compile("game", CODE(static void job(void *data) { for (int i = 0; i < 6000; i++) { gft_ecs->create(); } }
                         static void update(void) {
                             const gft_job started = gft_jobs->start(job, NULL);
                             while (!gft_jobs->finished(started)) { gft_platform->entry_kind("/"); }
                         }
                         GFT_MODULE(game, uses(ecs), uses(jobs), uses(platform), update);));
    engine_start_with("{'modules': ['memory', 'ecs', 'game'], 'watchdog': 60}",
                      (gft_options){.threads = 2, .development = true});
    for (int frame = 0; frame < 3; frame++) {
        gft_test_clear_log();
        gft_test_step(1);
        assert_contains(gft_test_log(), "in a job");
        assert_lacks(gft_test_log(), "faulted");
    }
    assert_true(gft_test_stop());
}

TEST(a_mistake_is_survived_in_each_kind_of_callback_and_thread) {
    start_sound();
    assert_survives(LISTENER, NULL_WRITE, "`on_ping`");
    assert_survives(SYSTEM, NULL_WRITE, "`each`");
    assert_survives(SYSTEM, LOOP, "`each`: endless loop");
    assert_survives(WORKER, OVERFLOW, "stack overflow");
    assert_survives(WORKER, LOOP, "endless loop");
    assert_survives(BACKGROUND, OVERFLOW, "`a background job`: stack overflow");
    assert_survives(ATTACH, NULL_WRITE, "`attach`");
    assert_survives(ATTACH, LOOP, "`attach`: endless loop");
    assert_true(gft_test_stop());
}

TEST(with_nothing_to_go_back_to_a_module_and_its_dependants_wait_for_the_next_build) {
    build(UPDATE, NULL_WRITE);
    compile("fan", CODE(GFT_INTERFACE(probe, 1, (void *, state, (const gft_type **type)));
                        static void update(void) { gft_log_info("cheers"); } GFT_MODULE(fan, uses(probe), update);));
    engine_start("{'modules': ['memory', 'ecs', 'game', 'fan']}");
    probe_set("{'kept': 42}");
    gft_test_await_news("module.suspended");
    assert_contains(gft_test_log(), "\"game\" is suspended until its next build, with fan");
    gft_test_clear_log();
    gft_test_step(3);
    assert_string_equal(gft_test_log(), "");
    assert_null(gft_probe);
    build(NOWHERE, "");
    gft_test_await_news("module.reloaded");
    assert_string_equal(probe_state(), "{'build': 0, 'kept': 42, 'zero': 0}");
    assert_contains(gft_test_log(), "cheers");
    assert_true(gft_test_stop());
}

TEST(a_module_that_is_still_suspended_makes_the_run_a_failure) {
    build(SYSTEM, "abort()");
    engine_start(SET);
    gft_test_await_news("module.suspended");
    assert_false(gft_test_stop());
    assert_contains(gft_test_log(), "\"game\" is still suspended");
}

TEST(a_crashed_init_is_undone_and_run_again_by_the_next_build) {
    build(INIT, NULL_WRITE);
    engine_start(SET);
    assert_contains(gft_test_await_news("module.faulted"), "`init`");
    assert_int_equal(gft_ecs->count(), 0);
    build(NOWHERE, "");
    gft_test_await_news("module.reloaded");
    assert_int_equal(gft_ecs->count(), 1);
    assert_true(gft_test_stop());
}

TEST(a_crash_in_detach_does_not_keep_the_mended_build_out) {
    build(DETACH, NULL_WRITE);
    engine_start(SET);
    build(NOWHERE, "");
    gft_test_await_news("module.reloaded");
    assert_contains(gft_test_log(), "faulted in `detach`");
    assert_string_equal(probe_state(), "{'build': 0, 'kept': 0, 'zero': 0}");
}

// It computes for three times the watchdog's limit, by the processor's own count.
TEST(the_watchdog_is_patient_with_init) {
    build(INIT,
          "const clock_t end = clock() + CLOCKS_PER_SEC * 6 / 10; while (clock() < end) { for "
          "(int i = 0; i < 99999; i++) { (void)*zero; } }");
    engine_start(SET);
    gft_test_step(1);
    assert_lacks(gft_test_log(), "faulted");
    assert_non_null(gft_probe);
}

// For twenty times the watchdog's limit, next to none of the loop's time is in the module's code.
TEST(a_short_watchdog_does_not_cut_short_the_tries_to_catch_a_loop) {
    start_sound();
    assert_survives(UPDATE,
                    "static char page[1 << 20]; void *(*volatile fill)(void *, int, size_t) = "
                    "memset; const clock_t end = clock() + 4 * CLOCKS_PER_SEC; while (clock() < "
                    "end) { fill(page, 1, sizeof page); } " LOOP,
                    "endless loop");
    assert_true(gft_test_stop());
}

TEST(modules_that_came_in_together_go_back_together) {
    const char *const versions[] = {"GFT_STRUCT(Hp, (int, now));",
                                    "GFT_STRUCT(Hp, (int, most), (int, now));"};
    const char *maker = CODE(static void init(void) { gft_add(gft_ecs->create(), Hp)->now = 3; } GFT_MODULE(maker, uses(ecs), init););
    const char *healer = CODE(GFT_SYSTEM(heal, write(Hp, hp)) { gft_log_info("now %d of %d", hp->now, (int)sizeof *hp); if (BAD) { hp->now = 4; GFT_ASSERT(false); } }
                              static void attach(void) { gft_ecs->system(&heal); } GFT_MODULE(healer, uses(ecs), attach););
    compile("maker", sandbox_format("%s%s", versions[0], maker));
    compile("healer", sandbox_format("enum { BAD }; %s%s", versions[0], healer));
    engine_start("{'modules': ['memory', 'ecs', 'maker', 'healer']}");
    compile("maker", sandbox_format("%s%s", versions[1], maker));
    compile("healer", sandbox_format("enum { BAD = 1 }; %s%s", versions[1], healer));
    gft_test_await_news("module.rolled_back");
    gft_test_step(1);
    assert_contains(gft_test_log(), "now 4 of 4");
    compile("healer", sandbox_format("enum { BAD }; %s%s", versions[1], healer));
    gft_test_await_news("module.reloaded");
    assert_contains(gft_test_log(), "now 4 of 8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(each_kind_of_mistake_is_reported_and_rolled_back),
        WITH_ENGINE(a_loop_around_a_call_into_another_library_is_reported_with_its_line),
        WITH_ENGINE(refusals_in_many_jobs_are_not_taken_for_one_endless_loop),
        WITH_ENGINE(a_mistake_is_survived_in_each_kind_of_callback_and_thread),
        WITH_ENGINE(with_nothing_to_go_back_to_a_module_and_its_dependants_wait_for_the_next_build),
        WITH_ENGINE(a_module_that_is_still_suspended_makes_the_run_a_failure),
        WITH_ENGINE(a_crashed_init_is_undone_and_run_again_by_the_next_build),
        WITH_ENGINE(a_crash_in_detach_does_not_keep_the_mended_build_out),
        WITH_ENGINE(the_watchdog_is_patient_with_init),
        WITH_ENGINE(a_short_watchdog_does_not_cut_short_the_tries_to_catch_a_loop),
        WITH_ENGINE(modules_that_came_in_together_go_back_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(json), optional(ecs), optional(probe));
