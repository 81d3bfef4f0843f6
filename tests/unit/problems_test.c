// The codes of the news, and the runtime's list of unresolved problems.
// Labels: arm64
#include "support/engine.h"

#include <graft/graft.h>

GFT_STATE(Heard, heard, (gft_coded_news, coded), (gft_name, event));

GFT_LISTENER(hear_code, gft_coded_news, news) {
    heard->coded = *news;
}

GFT_LISTENER(hear_name, gft_news, news) {
    heard->event = news->event;
}

static void attach(void) {
    gft_events->listen(&hear_code);
    gft_events->listen(&hear_name);
}

// The problems as "EVENT NAME REASON;", oldest first.
static const char *listed(void) {
    const char *text = "";
    gft_problem_info problem;
    for (uint32_t i = 0; gft_host->problem_at(i, &problem); i++) {
        text = sandbox_format("%s%s %s %s;", text, problem.event.text, problem.name.text,
                              problem.reason);
    }
    return text;
}

TEST(every_code_has_its_released_name_and_that_name_gives_the_code) {
    engine_start("{}");
    gft_test_step(2);
    const gft_type *codes = gft_type_of(gft_news_code);
    for (uint32_t code = GFT_NEWS_OTHER + 1; code < codes->count; code++) {
        char name[64];
        (void)snprintf(name, sizeof name, "%s", codes->constants[code] + strlen("GFT_NEWS_"));
        name[strcspn(name, "_")] = '.';
        for (char *c = name; *c; c++) {
            *c = (char)(*c == '_' ? *c : *c | 32);
        }
        gft_host->report((gft_news_code)code, "reported", NULL);
        gft_test_step(1);
        assert_string_equal(heard->event.text, name);
        gft_host->announce(name, "announced", NULL);
        gft_test_step(1);
        assert_int_equal(heard->coded.code, code);
        assert_string_equal(heard->coded.name.text, "announced");
    }
    gft_host->announce("level.failed", "cave", NULL);
    gft_test_step(1);
    assert_int_equal(heard->coded.code, GFT_NEWS_OTHER);
}

TEST(a_problem_stays_until_news_about_the_same_thing_resolves_it) {
    engine_start("{}");
    gft_host->report(GFT_NEWS_SET_REJECTED, "a", "one");
    gft_host->report(GFT_NEWS_MODULE_REJECTED, "a", "two");
    gft_host->report(GFT_NEWS_BUILD_FAILED, "a", "three");
    gft_host->report(GFT_NEWS_MODULE_FAULTED, "a", "four");
    gft_host->report(GFT_NEWS_MODULE_ROLLED_BACK, "a", NULL);
    gft_host->report(GFT_NEWS_MODULE_RELOADED, "b", NULL);
    assert_string_equal(listed(), "set.rejected a one;build.failed a three;module.faulted a four;");
    gft_host->report(GFT_NEWS_BUILD_SUCCEEDED, "a", NULL);
    gft_host->report(GFT_NEWS_MODULE_REMOVED, "a", NULL);
    gft_host->dismiss_problem(GFT_NEWS_BUILD_FAILED, "a");
    assert_string_equal(listed(), "set.rejected a one;");
    gft_host->dismiss_problem(GFT_NEWS_SET_REJECTED, "a");
    assert_int_equal(gft_host->problem_count(), 0);
}

TEST(a_modules_own_news_makes_problems_that_a_reset_clears) {
    engine_start("{}");
    gft_host->announce("level.failed", "cave", "no exit");
    gft_host->announce("level.failed", "hill", "no start");
    gft_host->announce("level.reloaded", "cave", NULL);
    gft_host->report(GFT_NEWS_BUILD_FAILED, "a", "typo");
    assert_string_equal(listed(), "level.failed hill no start;build.failed a typo;");
    gft_host->reset(NULL);
    gft_test_step(1);
    assert_string_equal(listed(), "build.failed a typo;");
}

TEST(the_oldest_problems_make_way_at_the_limit) {
    engine_start("{}");
    for (int i = 1; i <= 1030; i++) {
        gft_host->report(GFT_NEWS_RESOURCE_FAILED, sandbox_format("%d.png", i), "missing");
    }
    gft_problem_info oldest;
    assert_int_equal(gft_host->problem_count(), 1024);
    REQUIRE(gft_host->problem_at(0, &oldest));
    assert_string_equal(oldest.name.text, "7.png");
    assert_int_equal(oldest.serial, 7);
}

#define WITH_IMAGES "{'modules': ['memory', 'resource', 'image']}"

TEST(a_missing_file_is_a_problem_only_while_it_is_asked_for) {
    engine_start(WITH_IMAGES);
    const gft_image first = gft_image_load("first.png");
    gft_image_load("second.png");
    gft_test_step(3);
    assert_int_equal(gft_host->problem_count(), 2);
    gft_resource->release(gft_handle_of(first));
    gft_test_until(gft_host->problem_count() == 1);
    assert_contains(listed(), "resource.failed second.png");
    sandbox_write_json("graft.json", "{}");
    gft_test_await_news("set.reloaded");
    assert_string_equal(listed(), "");
}

TEST(a_broken_file_is_no_problem_once_a_good_one_of_its_name_is_used_instead) {
    const char *material = "{'base_color_texture': {'image': 'a.png'}}";
    sandbox_write_json("near/a.material.json", material);
    sandbox_write_json("far/a.material.json", material);
    sandbox_write("near/a.png", "broken");
    sandbox_copy(TEST_SOURCE_DIR "/content/textures/stone.png", "far/a.png");
    engine_start(
        "{'modules': ['memory', 'resource', 'image', 'material'], 'content': ['near', 'far']}");
    gft_material_load("a.material.json");
    gft_test_step(1);
    assert_contains(listed(), "resource.failed a.png");
    sandbox_remove("near/a.material.json");
    gft_test_until(gft_host->problem_count() == 0);
}

GFT_MODULE(test, uses(events), optional(resource), state(heard), attach);

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(every_code_has_its_released_name_and_that_name_gives_the_code),
        WITH_ENGINE(a_problem_stays_until_news_about_the_same_thing_resolves_it),
        WITH_ENGINE(a_modules_own_news_makes_problems_that_a_reset_clears),
        WITH_ENGINE(the_oldest_problems_make_way_at_the_limit),
        WITH_ENGINE(a_missing_file_is_a_problem_only_while_it_is_asked_for),
        WITH_ENGINE(a_broken_file_is_no_problem_once_a_good_one_of_its_name_is_used_instead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
