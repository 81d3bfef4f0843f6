// Editing the set file of a running game, and resets.
// Labels: arm64
#include "support/engine.h"
#include "support/probe.h"

#include <graft/graft.h>

#define SHOP "GFT_INTERFACE(shop, 1, (int, price, (void)));"

static void build_shop(const char *name, int price) {
    compile(name,
            sandbox_format(
                SHOP
                "static int price(void) { return %d; } static const gft_shop_api table = {price};"
                "static void shutdown(void) { gft_log_info(\"closed\"); } GFT_MODULE(%s, "
                "provides(shop, table), shutdown);",
                price, name));
}

static void build_game(const char *role) {
    compile("game", sandbox_format(SHOP "GFT_STATE(Game, game, (int, price), (int, attached)); "
                                        "GFT_SETTINGS(Rules, rules, (int, tax));" PROBE
                                        "static void attach(void) { game->attached++; }"
                                        "static void update(void) { game->price = (gft_shop ? "
                                        "gft_shop->price() : -1) + rules->tax; }"
                                        "GFT_MODULE(game, %s(shop), state(game), settings(rules), "
                                        "provides(probe, probe), attach, update);",
                                   role));
}

static const char *save_set(const char *set, const char *event) {
    sandbox_write_json("graft.json", set);
    return gft_test_await_news(event);
}

TEST(modules_come_and_go_and_an_optional_interface_with_them) {
    build_game("optional");
    build_shop("shop", 10);
    engine_start("{'modules': ['game']}");
    gft_test_step(1);
    assert_string_equal(probe_state(), "{'price': -1, 'attached': 1}");
    save_set("{'modules': ['game', 'shop']}", "set.reloaded");
    assert_string_equal(probe_state(), "{'price': 10, 'attached': 2}");
    save_set("{'modules': ['game']}", "set.reloaded");
    assert_string_equal(probe_state(), "{'price': -1, 'attached': 2}");
    assert_contains(gft_test_log(), "[shop] info: closed");
}

TEST(a_module_that_others_need_can_be_replaced_but_not_removed) {
    build_game("uses");
    build_shop("shop", 10);
    build_shop("market", 20);
    compile("buyer", SHOP "GFT_MODULE(buyer, uses(shop));");
    engine_start("{'modules': ['game', 'buyer', 'shop']}");
    save_set("{'modules': ['game', 'buyer']}", "set.rejected");
    assert_contains(gft_test_log(),
                    "the module \"shop\" cannot be removed: it is needed by \"game\", \"buyer\"");
    assert_string_equal(probe_state(), "{'price': 10, 'attached': 1}");
    save_set("{'modules': ['game', 'buyer', 'market']}", "set.reloaded");
    assert_string_equal(probe_state(), "{'price': 20, 'attached': 2}");
}

TEST(a_module_taken_from_another_file_keeps_its_state) {
    build_game("uses");
    build_shop("shop", 30);
    sandbox_copy("shop" DOT_LIBRARY, "other/shop" DOT_LIBRARY);
    build_shop("shop", 10);
    engine_start("{'modules': ['game', 'shop']}");
    save_set("{'modules': ['game', 'other/shop" DOT_LIBRARY "']}", "module.reloaded");
    assert_string_equal(probe_state(), "{'price': 30, 'attached': 1}");
    assert_lacks(gft_test_log(), "closed");
}

TEST(settings_change_live_also_in_a_set_that_is_extended) {
    build_game("optional");
    sandbox_write_json("base.json", "{'modules': ['game'], 'settings': {'game': {'tax': 2}}}");
    engine_start("{'extends': 'base.json'}");
    sandbox_edit("base.json", "2", "3");
    gft_test_await_news("set.reloaded");
    assert_string_equal(probe_state(), "{'price': 2, 'attached': 2}");
    save_set("{'extends': 'base.json', 'settings': {'game': {'tax': 11}}}", "set.reloaded");
    assert_string_equal(probe_state(), "{'price': 10, 'attached': 3}");
}

TEST(a_broken_set_changes_nothing) {
    build_game("optional");
    engine_start("{'modules': ['game']}");
    assert_contains(save_set("{'modules': [", "set.rejected"), "graft.json:1:14");
    assert_contains(save_set("{'modules': ['game', 'memory'], 'settings': {'game': {'tex': 1}}}",
                             "set.rejected"),
                    "did you mean");
    sandbox_remove("graft.json");
    gft_test_await_news("set.rejected");
    assert_string_equal(probe_state(), "{'price': -1, 'attached': 1}");
    assert_null(gft_memory);
    save_set("{'modules': ['game', 'memory']}", "set.reloaded");
    assert_non_null(gft_memory);
}

TEST(a_module_that_is_named_before_it_is_built_joins_when_it_is) {
    build_game("optional");
    engine_start("{'modules': ['game']}");
    save_set("{'modules': ['game', 'shop']}", "set.rejected");
    build_shop("shop", 10);
    gft_test_await_news("module.added");
    assert_string_equal(probe_state(), "{'price': 10, 'attached': 2}");
}

TEST(a_module_that_fails_to_join_waits_for_its_next_build) {
    build_game("optional");
    compile("shop",
            "static void init(void) { gft_module_fail(\"no stock\"); } GFT_MODULE(shop, init);");
    engine_start("{'modules': ['game']}");
    assert_contains(save_set("{'modules': ['game', 'shop']}", "module.rejected"), "no stock");
    build_shop("shop", 10);
    gft_test_await_news("module.reloaded");
    assert_string_equal(probe_state(), "{'price': 10, 'attached': 2}");
    assert_true(gft_test_stop());
}

static void start_with_spawner(void) {
    compile("game",
            CODE(GFT_STATE(Game, game, (int, steps));) PROBE CODE(static void init(void) { gft_ecs->create(); } static void step(void) { game->steps++; }
                 GFT_MODULE(game, uses(ecs), state(game), provides(probe, probe), init, step);));
    engine_start("{'modules': ['memory', 'ecs', 'game']}");
    gft_ecs->create();
    gft_test_step(10);
}

TEST(a_removed_module_takes_its_entities_with_it) {
    start_with_spawner();
    save_set("{'modules': ['memory', 'ecs']}", "set.reloaded");
    assert_int_equal(gft_ecs->count(), 1);
    assert_null(gft_probe);
}

TEST(resetting_a_module_starts_it_afresh_and_leaves_the_rest) {
    start_with_spawner();
    gft_host->reset("game");
    gft_test_step(1);
    assert_string_equal(probe_state(), "{'steps': 1}");
    assert_int_equal(gft_ecs->count(), 2);
    assert_int_equal(gft_frame->time()->step, 11);
    gft_host->reset("gmae");
    assert_contains(gft_test_log(), "no module \"gmae\" to reset; did you mean \"game\"?");
}

TEST(resetting_a_provider_resets_those_that_need_it) {
    start_with_spawner();
    gft_host->reset("ecs");
    gft_test_step(1);
    assert_string_equal(probe_state(), "{'steps': 1}");
    assert_int_equal(gft_ecs->count(), 1);
}

TEST(resetting_the_game_starts_time_again_too) {
    start_with_spawner();
    gft_host->reset(NULL);
    gft_test_step(1);
    assert_string_equal(probe_state(), "{'steps': 1}");
    assert_int_equal(gft_ecs->count(), 1);
    assert_int_equal(gft_frame->time()->step, 1);
}

TEST(an_optional_module_that_is_absent_may_have_settings_and_be_removed) {
    sandbox_write_json("base.json",
                       "{'optional_modules': ['absent'], 'settings': {'absent': {'level': 1}}}");
    engine_start("{'extends': 'base.json', 'remove': ['absent']}");
    assert_contains(save_set("{'extends': 'base.json', 'remove': ['other']}", "set.rejected"),
                    "to remove");
}

TEST(an_optional_module_runs_only_while_the_set_has_what_it_needs) {
    build_game("uses");
    build_shop("shop", 10);
    engine_start("{'optional_modules': ['game'], 'settings': {'game': {'tax': 1}}}");
    assert_null(gft_probe);
    save_set("{'modules': ['shop'], 'optional_modules': ['game']}", "set.reloaded");
    assert_string_equal(probe_state(), "{'price': 10, 'attached': 1}");
    save_set("{'optional_modules': ['game']}", "set.reloaded");
    assert_null(gft_probe);
    assert_lacks(gft_test_log(), "error");
    sandbox_write_json("base.json", "{'optional_modules': ['game']}");
    assert_contains(save_set("{'extends': 'base.json', 'modules': ['game']}", "set.rejected"),
                    "needs the interface");
    assert_true(gft_test_stop());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(modules_come_and_go_and_an_optional_interface_with_them),
        WITH_ENGINE(a_module_that_others_need_can_be_replaced_but_not_removed),
        WITH_ENGINE(a_module_taken_from_another_file_keeps_its_state),
        WITH_ENGINE(settings_change_live_also_in_a_set_that_is_extended),
        WITH_ENGINE(a_broken_set_changes_nothing),
        WITH_ENGINE(a_module_that_is_named_before_it_is_built_joins_when_it_is),
        WITH_ENGINE(a_module_that_fails_to_join_waits_for_its_next_build),
        WITH_ENGINE(a_removed_module_takes_its_entities_with_it),
        WITH_ENGINE(resetting_a_module_starts_it_afresh_and_leaves_the_rest),
        WITH_ENGINE(resetting_a_provider_resets_those_that_need_it),
        WITH_ENGINE(resetting_the_game_starts_time_again_too),
        WITH_ENGINE(an_optional_module_that_is_absent_may_have_settings_and_be_removed),
        WITH_ENGINE(an_optional_module_runs_only_while_the_set_has_what_it_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(frame), uses(json), optional(ecs), optional(memory), optional(probe));
