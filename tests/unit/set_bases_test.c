// A set that extends several: what they share, their order, and where they disagree.
#include "support/engine.h"

#include <graft/graft.h>

GFT_MODULE(test, optional(input), optional(resource));

#define BOTH "{'extends': ['a', 'b']"

static void write_bases(const char *a, const char *b) {
    sandbox_write_json("common/graft.json", "{'modules': ['memory', 'resource', 'input'],"
                                            " 'settings': {'input': {'dead_zone': 0.1}}}");
    sandbox_write_json("a/graft.json", sandbox_format("{'extends': '../common', %s}", a));
    sandbox_write_json("b/graft.json",
                       sandbox_format("{'extends': '../common/graft.json', %s}", b));
}

static float dead_zone(void) {
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        if (strcmp(info.name, "input") == 0) {
            return *(const float *)info.settings;
        }
    }
    FAIL("there is no input module");
}

TEST(a_shared_base_counts_once_and_before_both) {
    write_bases("'settings': {'input': {'dead_zone': 0.5}}, 'remove': ['resource']", "");
    engine_start(BOTH "}");
    assert_near(dead_zone(), 0.5, 0);
    assert_null(gft_resource);
}

TEST(a_later_bases_content_is_searched_first) {
    write_bases("", "");
    engine_start(BOTH "}");
    const char *const folders[] = {"b", "a", "common"};
    for (uint32_t i = 0; i < GFT_COUNT(folders); i++) {
        assert_string_equal(gft_path_name(gft_host->content_folder(i + 1)), folders[i]);
    }
}

TEST(bases_that_give_a_setting_two_values_are_refused_until_the_set_settles_it) {
    write_bases("'settings': {'input': {'dead_zone': 0.5}}",
                "'settings': {'input': {'dead_zone': 0.25}}");
    const char *error = engine_refuses(BOTH "}");
    assert_contains(error, "b/graft.json:1:");
    assert_contains(error, "two bases disagree about input.dead_zone: ");
    assert_contains(error, "a/graft.json gives it another value; settle it by giving it in ");
    engine_start(BOTH ", 'settings': {'input': {'dead_zone': 0.75}}}");
    assert_near(dead_zone(), 0.75, 0);
}

TEST(bases_may_agree_or_set_different_keys) {
    write_bases(
        "'history': 1, 'settings': {'input': {'dead_zone': 0.5}, 'resource': {'budget_count': 2}}",
        "'history': 1, 'settings': {'input': {'dead_zone': 0.50}, 'resource': {'cache_bytes': 2}}");
    engine_start(BOTH "}");
    assert_near(dead_zone(), 0.5, 0);
}

TEST(bases_that_disagree_about_a_module_are_refused_in_either_order) {
    write_bases("'remove': ['input']", "'modules': ['input']");
    assert_contains(engine_refuses(BOTH "}"), "about the module \"input\"");
    assert_contains(engine_refuses("{'extends': ['b', 'a']}"), "about the module \"input\"");
    engine_start(BOTH ", 'remove': ['input']}");
    assert_null(gft_input);
    gft_test_stop();
    write_bases("'modules': ['lib/input']", "'modules': ['lib/input']");
    assert_contains(engine_refuses(BOTH "}"), "takes it from another library");
}

TEST(a_mistake_in_the_list_is_located) {
    write_bases("", "");
    assert_contains(engine_refuses("{'extends': ['a', 7]}"), "extends[1]: expected a set's name");
    assert_contains(engine_refuses("{'extends': ['a', './commn']}"), "did you mean \"./common\"?");
    sandbox_write_json("common/graft.json", "{'extends': '../b'}");
    assert_contains(engine_refuses(BOTH "}"), "extends itself");
}

TEST(an_example_runs_in_its_sets_place_but_is_not_inherited) {
    write_bases("'example': 'show.json'", "");
    sandbox_write_json("a/show.json",
                       "{'extends': 'graft.json', 'settings': {'input': {'dead_zone': 1}}}");
    engine_start("{'$schema': 'set.schema.json', 'extends': ['a']}");
    assert_near(dead_zone(), 0.1f, 0);
    gft_test_start(sandbox_path("a"));
    assert_near(dead_zone(), 1, 0);
    assert_string_equal(gft_host->set_name(), "a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_shared_base_counts_once_and_before_both),
        WITH_ENGINE(a_later_bases_content_is_searched_first),
        WITH_ENGINE(bases_that_give_a_setting_two_values_are_refused_until_the_set_settles_it),
        WITH_ENGINE(bases_may_agree_or_set_different_keys),
        WITH_ENGINE(bases_that_disagree_about_a_module_are_refused_in_either_order),
        WITH_ENGINE(a_mistake_in_the_list_is_located),
        WITH_ENGINE(an_example_runs_in_its_sets_place_but_is_not_inherited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
