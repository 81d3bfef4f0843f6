// Swapping code: what is kept, what is refused, and modules that must change together.
// Labels: arm64
#include "support/engine.h"
#include "support/probe.h"

#include <graft/graft.h>

#define COUNTER(more, step) \
    "GFT_STATE(Game, game, (int, count)" more ");\n" PROBE \
    "static void update(void) { game->count = " step "; }\n"
#define PLAIN_MODULE "GFT_MODULE(game, state(game), provides(probe, probe), update);\n"

static void start_counter(void) {
    compile("game", COUNTER("", "1") PLAIN_MODULE);
    engine_start("{'modules': ['game']}");
}

static void assert_rejected(const char *reason) {
    assert_contains(gft_test_await_news("module.rejected"), reason);
    probe_set("{'count': 0}");
    gft_test_step(1);
    assert_string_equal(probe_state(), "{'count': 1}");
}

TEST(a_swap_detaches_and_attaches_but_does_not_start_again) {
    const char *source = CODE(static void init(void) { gft_log_info("init " V); }
                              static void attach(void) { gft_log_info("attach " V); }
                              static void detach(void) { gft_log_info("detach " V); }
                              static void shutdown(void) { gft_log_info("shutdown " V); }
                              GFT_MODULE(game, init, attach, detach, shutdown););
    compile("game", sandbox_format("#define V \"1\"\n%s", source));
    engine_start("{'modules': ['game']}");
    compile("game", sandbox_format("#define V \"2\"\n%s", source));
    gft_test_await_news("module.reloaded");
    assert_true(gft_test_stop());
    assert_string_equal(
        gft_test_log(),
        "[game] info: init 1\n[game] info: attach 1\n[game] info: detach 1\n[game] info: attach 2\n"
        "[runtime] info: reloaded game\n[game] info: detach 2\n[game] info: shutdown 2\n");
}

TEST(a_registration_made_again_keeps_its_place_and_the_others_go) {
    const char *hooks = CODE(static void a(void) { gft_log_info("a" V); } static void b(void) { gft_log_info("b" V); }
                             static void c(void) { gft_log_info("c" V); }) "#define HOOK(f) gft_frame->hook(GFT_PHASE_UPDATE, #f, "
                                        "f);\n";
    const char *module = "GFT_MODULE(game, uses(frame), attach);";
    compile("game",
            sandbox_format(
                "#define V \"1\"\n%s static void attach(void) { HOOK(a) HOOK(b) HOOK(c) } %s",
                hooks, module));
    engine_start("{'modules': ['game']}");
    compile("game",
            sandbox_format("#define V \"2\"\n%s static void attach(void) { HOOK(c) HOOK(a) } %s",
                           hooks, module));
    gft_test_await_news("module.reloaded");
    gft_test_clear_log();
    gft_test_step(1);
    assert_string_equal(gft_test_log(), "[game] info: a2\n[game] info: c2\n");
}

TEST(a_broken_library_is_rejected_and_the_old_code_runs_on) {
    start_counter();
    const gft_bytes whole = sandbox_read_bytes("game" DOT_LIBRARY);
    uint8_t *changed = (uint8_t *)sandbox_read_bytes("game" DOT_LIBRARY).data;
    const size_t cuts[] = {3, 63, 500, whole.size / 2, whole.size - 1};
    for (size_t i = 0; i < GFT_COUNT(cuts); i++) {
        sandbox_write_bytes("game" DOT_LIBRARY, (gft_bytes){whole.data, cuts[i]});
        assert_rejected("truncated");
    }
    sandbox_write("game" DOT_LIBRARY, "");
    assert_rejected("the file is empty");
    sandbox_remove("game" DOT_LIBRARY);
    assert_rejected("No such file");
    sandbox_write("game" DOT_LIBRARY, "#!/bin/sh");
    assert_rejected("not a shared library");
    machine_make_foreign(changed);
    sandbox_write_bytes("game" DOT_LIBRARY, (gft_bytes){changed, whole.size});
    assert_rejected("wrong architecture");
    for (int part = 0; machine_unwrite(memcpy(changed, whole.data, whole.size), part); part++) {
        sandbox_write_bytes("game" DOT_LIBRARY, (gft_bytes){changed, whole.size});
        assert_rejected("still being written");
    }

    compile("game", COUNTER("", "2") PLAIN_MODULE);
    gft_test_await_news("module.reloaded");
    assert_string_equal(probe_state(), "{'count': 2}");
}

TEST(a_library_that_does_not_fit_the_run_is_rejected) {
    start_counter();
    if (!TEST_ON_WINDOWS) { // where it does not link
        compile("game", "int absent(void);" COUNTER("", "absent()") PLAIN_MODULE);
        assert_rejected("undefined symbol: absent");
    }
    compile("game", "int something;");
    assert_rejected("not a Graft module");
    compile("game", COUNTER("", "2") "GFT_MODULE(other, update, state(game));");
    assert_rejected("it holds the module \\\"other\\\"");
    compile("game", COUNTER("", "2") "GFT_MODULE(game, update, state(game), uses(ecs));");
    assert_rejected("needs the interface \\\"ecs\\\"");
}

TEST(a_failed_attach_restores_the_old_code_and_the_old_data) {
    compile("game", COUNTER(", (int, kept)", "1") PLAIN_MODULE);
    engine_start("{'modules': ['game']}");
    probe_set("{'kept': 5}");
    compile("game", COUNTER(", (double, other)", "2")
            CODE(static void stray(void) { gft_log_error("stray"); }
                 static void attach(void) { gft_frame->hook(GFT_PHASE_UPDATE, "stray", stray); gft_module_fail("not %s", "today"); }
                 GFT_MODULE(game, uses(frame), state(game), provides(probe, probe), attach, update);));
    assert_contains(gft_test_await_news("module.rejected"), "its `attach` failed: not today");
    assert_string_equal(probe_state(), "{'count': 1, 'kept': 5}");
    assert_lacks(gft_test_log(), "stray");
}

TEST(a_module_may_declare_that_it_cannot_be_reloaded) {
    compile(
        "game",
        COUNTER(
            "",
            "1") "GFT_MODULE(game, state(game), provides(probe, probe), update, not_reloadable);");
    engine_start("{'modules': ['game']}");
    compile("game", COUNTER("", "2") PLAIN_MODULE);
    assert_rejected("not_reloadable");
}

static void build_provider(const char *declarations, const char *functions) {
    compile("shop", sandbox_format("%s %s GFT_MODULE(shop, provides(shop, table));", declarations,
                                   functions));
}

static void build_consumer(const char *declarations, const char *value) {
    compile(
        "game",
        sandbox_format(
            "%s" COUNTER(
                "",
                "%s") "GFT_MODULE(game, uses(shop), state(game), provides(probe, probe), update);",
            declarations, value));
}

#define TWO_FUNCTIONS \
    CODE(static int one(int x) { return x; } static int two(int x) { return 2 * x; })

TEST(an_interface_may_grow_at_its_end_and_change_in_no_other_way) {
    const char *first = CODE(GFT_INTERFACE(shop, 1, (int, price, (int item))););
    const char *grown =
        CODE(GFT_INTERFACE(shop, 1, (int, price, (int renamed)), (int, tax, (int))););
    build_provider(first, TWO_FUNCTIONS "static const gft_shop_api table = {one};");
    build_consumer(first, "gft_shop->price(1)");
    engine_start("{'modules': ['game', 'shop']}");
    build_provider(
        CODE(GFT_INTERFACE(shop, 1, (int, tax, (int)), (int, price, (int)));), TWO_FUNCTIONS
                                               "static const gft_shop_api table = {two, two};");
    assert_rejected("function 1 of the interface");
    build_provider(CODE(GFT_INTERFACE(shop, 1, (int, price, (long item)));),
         "static int f(long x) { return 9; } static const gft_shop_api table = {f};");
    assert_rejected("price: int(long item)");
    build_consumer(first, "gft_shop->price(2) - 1"); // the provider's bad build is no obstacle
    gft_test_await_news("module.reloaded");
    build_consumer(grown, "gft_shop->price(1) + gft_shop->tax(10)");
    assert_rejected("does not have yet");

    build_provider(grown, TWO_FUNCTIONS "static const gft_shop_api table = {two, one};");
    gft_test_await_news("module.reloaded");
    assert_string_equal(probe_state(), "{'count': 12}");
}

TEST(a_struct_in_an_interface_changes_in_both_modules_at_once) {
    const char *const versions[] = {
        CODE(GFT_STRUCT(Order, (int, a), (int, b)); GFT_INTERFACE(shop, 1, (int, price, (const Order *order)));),
                                   CODE(GFT_STRUCT(Order, (int, b), (int, a)); GFT_INTERFACE(shop, 1, (int, price, (const Order *order)));)};
    const char *provider =
        "static int f(const Order *o) { return o->a; } static const gft_shop_api table = {f};";
    build_provider(versions[0], provider);
    build_consumer(versions[0], "gft_shop->price(&(Order){.a = 1, .b = 99})");
    engine_start("{'modules': ['game', 'shop']}");
    build_provider(versions[1], provider);
    gft_test_await_news("module.waiting");
    assert_contains(gft_test_log(),
                    "the new build of \"shop\" waits until \"game\" is rebuilt too");
    assert_string_equal(probe_state(), "{'count': 1}");
    build_consumer(versions[1], "gft_shop->price(&(Order){.a = 2, .b = 99})");
    gft_test_await_news("module.reloaded");
    assert_string_equal(probe_state(), "{'count': 2}");
}

// The poster's `detach` leaves an event of the old layout in the queue across the swap.
TEST(a_shared_event_waits_for_both_modules_and_queued_ones_migrate) {
    const char *const versions[] = {"GFT_STRUCT(Hit, (int, damage));",
                                    "GFT_STRUCT(Hit, (double, bonus, 0.5), (int, damage));"};
    const char *poster =
        CODE(static void detach(void) { gft_post(Hit, .damage = 7); } static void init(void) { detach(); }
                              GFT_MODULE(poster, uses(events), init, detach););
    const char *listener = CODE(GFT_LISTENER(on_hit, Hit, hit) { gft_log_info("hit %d of %d", hit->damage, (int)sizeof *hit); }
                                static void attach(void) { gft_events->listen(&on_hit); }
                                GFT_MODULE(hearer, uses(events), attach););
    compile("poster", sandbox_format("%s%s", versions[0], poster));
    compile("hearer", sandbox_format("%s%s", versions[0], listener));
    engine_start("{'modules': ['poster', 'hearer']}");
    compile("hearer", sandbox_format("%s%s", versions[1], listener));
    assert_contains(gft_test_await_news("module.waiting"), "Hit");
    compile("poster", sandbox_format("%s%s", versions[1], poster));
    gft_test_await_news("module.reloaded");
    assert_contains(gft_test_log(), "hit 7 of 4");
    assert_contains(gft_test_log(), "hit 7 of 16");
}

TEST(a_shared_component_waits_for_both_modules_and_then_migrates) {
    const char *const versions[] = {"GFT_STRUCT(Hp, (int, now, 5));",
                                    "GFT_STRUCT(Hp, (int, most, 9), (float, now, 5));"};
    const char *maker = CODE(static void init(void) { gft_add(gft_ecs->create(), Hp)->now = 3; } GFT_MODULE(maker, uses(ecs), init););
    const char *reader = CODE(GFT_SYSTEM(look, read(Hp, hp)) { gft_log_info("now %d of %d", (int)hp->now, (int)sizeof *hp); }
                              static void attach(void) { gft_ecs->system(&look); } GFT_MODULE(reader, uses(ecs), attach););
    compile("maker", sandbox_format("%s%s", versions[0], maker));
    compile("reader", sandbox_format("%s%s", versions[0], reader));
    engine_start("{'modules': ['memory', 'ecs', 'maker', 'reader']}");
    compile("maker", sandbox_format("%s%s", versions[1], maker));
    assert_contains(gft_test_await_news("module.waiting"), "Hp");
    compile("reader", sandbox_format("%s%s", versions[1], reader));
    gft_test_await_news("module.reloaded");
    assert_int_equal(count_of(gft_test_log(), "now 3 of 8"), 1);
    assert_int_equal(count_of(gft_test_log(), "now 3 of 4") + 1,
                     count_of(gft_test_log(), "[reader]"));
}

TEST(two_modules_with_equal_private_structs_do_not_wait_for_each_other) {
    compile("twin", "GFT_STATE(Game, game, (int, count)); GFT_MODULE(twin, state(game));");
    compile("game", COUNTER("", "1") PLAIN_MODULE);
    engine_start("{'modules': ['game', 'twin']}");
    compile("game", COUNTER(", (int, more, 4)", "2") PLAIN_MODULE);
    gft_test_await_news("module.reloaded");
    assert_string_equal(probe_state(), "{'count': 2, 'more': 4}");
}

TEST(a_swap_waits_for_the_modules_background_job_while_frames_go_on) {
    const char *source = CODE(static void work(void *path) { while (!gft_platform->entry_kind(path)) {} gft_log_info("job done"); }
                              static void init(void) { gft_jobs->start(work, GATE); }
                              GFT_MODULE(game, uses(jobs), uses(platform), init););
    compile("game", sandbox_format("#define GATE \"%s\"\n%s", sandbox_path("gate"), source));
    engine_start_with("{'modules': ['game']}", (gft_options){.threads = 2});
    compile("game", sandbox_format("#define GATE 0\n%s", source));
    gft_test_step(50);
    assert_lacks(gft_test_log(), "reloaded");
    sandbox_write("gate", "open");
    gft_test_await_news("module.reloaded");
    assert_contains(gft_test_log(), "job done\n[runtime] info: reloaded game");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_swap_detaches_and_attaches_but_does_not_start_again),
        WITH_ENGINE(a_registration_made_again_keeps_its_place_and_the_others_go),
        WITH_ENGINE(a_broken_library_is_rejected_and_the_old_code_runs_on),
        WITH_ENGINE(a_library_that_does_not_fit_the_run_is_rejected),
        WITH_ENGINE(a_failed_attach_restores_the_old_code_and_the_old_data),
        WITH_ENGINE(a_module_may_declare_that_it_cannot_be_reloaded),
        WITH_ENGINE(an_interface_may_grow_at_its_end_and_change_in_no_other_way),
        WITH_ENGINE(a_struct_in_an_interface_changes_in_both_modules_at_once),
        WITH_ENGINE(a_shared_event_waits_for_both_modules_and_queued_ones_migrate),
        WITH_ENGINE(a_shared_component_waits_for_both_modules_and_then_migrates),
        WITH_ENGINE(two_modules_with_equal_private_structs_do_not_wait_for_each_other),
        WITH_ENGINE(a_swap_waits_for_the_modules_background_job_while_frames_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(json), optional(probe));
