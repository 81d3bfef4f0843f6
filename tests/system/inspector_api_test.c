// The inspector's JSON API, driven by curl.
// Labels: threaded only-linux needs-http
#include "support/compile.h"
#include "support/picture.h"
#include "system/inspected.h"

TEST(a_users_component_is_found_read_and_changed) {
    game_start(NULL);
    const char *found = get("/api/query?with=Beetle");
    assert_contains(found, "'name': 'queen'");
    assert_lacks(found, "stone");
    assert_contains(get("/api/query?search=EG"), "'name': 'egg'");
    assert_contains(get("/api/query?parent=queen"), "'name': 'egg'");
    assert_lacks(get("/api/query?roots=true"), "egg");
    assert_status(post("set", "{'entity': 'queen', 'components': {'Beetle': "
                              "{'legs': 8, 'mood': 'angry', 'spots': [1, 2]}}}"),
                  200);
    process_await_log(&game.child, "the queen has 8 legs");
    const char *queen = get("/api/get?entity=queen");
    assert_contains(queen, "'speed': 2.5, 'legs': 8, 'asleep': true, 'mood': 'angry'");
    assert_contains(queen, "'spots': [1, 2]");
    assert_status(post("set", "{'module': 'specimen', 'state': {'food': 7}}"), 200);
    assert_contains(get("/api/get?module=specimen"), "'food': 7");
    game_stop();
}

TEST(entities_are_spawned_and_destroyed) {
    game_start(NULL);
    assert_contains(
        post("spawn", "{'name': 'drone', 'parent': 'queen', 'components': {'Beetle': {}}}"),
        "'id'");
    assert_contains(get("/api/get?entity=queen/drone"), "'motto': 'onward'");
    assert_status(post("set", "{'entity': 'queen/drone', 'components': {'Beetle': null}}"), 200);
    assert_lacks(get("/api/get?entity=queen/drone"), "Beetle");
    assert_status(post("destroy", "{'entity': 'queen'}"), 200);
    assert_contains(get("/api/status"), "'entities': 1}");
    game_stop();
}

TEST(a_seek_and_a_dump_give_the_world_of_a_run_that_ended_there) {
    if (run("sh", "-c", "command -v curl").status != 0) {
        skip();
    }
    run_ok(GRAFT, "run", "server", "--frames", "47", "--no-watch", "--dump", "plain.json");
    game_attend(
        launch(GRAFT, "run", "server", "--frames", "100000", "--fps", "500", "--inspect", "0"));
    while (number_in(get("/api/status"), "step") < 100) {
    }
    assert_contains(post("seek", "{'step': 99999}"), "history does not have step 99999");
    assert_contains(post("seek", "{}"), "give either");
    assert_status(post("seek", "{'step': 47}"), 200);
    assert_contains(get("/api/status"), "'frame': 47, 'step': 47, 'paused': true");
    assert_status(post("dump", "{'file': 'sought.json'}"), 200);
    assert_string_equal(sandbox_read("sought.json"), sandbox_read("plain.json"));
    assert_true(number_in(get("/api/timeline"), "last_step") >= 100);
    assert_status(post("resume", "{}"), 200);
    assert_contains(get("/api/timeline"), "'mode': 'live'");
    game_stop();
}

TEST(a_mistake_is_explained_and_changes_nothing) {
    static const char *const cases[][3] = {
        {"qeury", "{}", "did you mean \\'query\\'?"},
        {"set", "{'entity': 'queen'", "request:1:"},
        {"set", "[]", "expected an object"},
        {"set", "{'entity': 'king', 'components': {}}", "there is no entity \\'king\\'"},
        {"set", "{'entity': 'queen', 'components': {'Beatle': {}}}", "did you mean \\'Beetle\\'?"},
        {"set", "{'entity': 'queen', 'components': {'Beetle': {'legs': 9, 'sped': 1}}}",
         "did you mean \\'speed\\'?"},
        {"set", "{'entity': 'queen', 'components': {'Beetle': {'legs': 9}, 'transform': 4}}",
         "transform"},
        {"set", "{'module': 'ecs', 'state': {}}", "no state that is saved"},
        {"spawn", "{'components': {'Beetle': {'legs': 'many'}}}", "legs"},
        {"query", "{'limit': 1001}", "from 1 to 1000"},
        {"step", "{'count': 0}", "from 1 to 3600"},
        {"reload", "{'module': 'http'}", "not reloadable"},
        {"screenshot", "{}", "needs a running renderer module"},
    };
    game_start(NULL);
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        const char *reply = post(cases[i][0], cases[i][1]);
        assert_contains(reply, cases[i][2]);
        assert_contains(reply, i ? " => 400" : " => 404");
    }
    assert_contains(get("/api/get?entity=queen"), "'legs': 6");
    assert_contains(get("/api/status"), "'entities': 3}");
    game_stop();
}

TEST(a_paused_game_moves_by_the_steps_that_are_asked_for) {
    game_start(NULL);
    post("pause", "{}");
    post("set", "{'entity': 'queen', 'components': {'Beetle': {'asleep': false, 'speed': 60}}}");
    const double step = number_in(get("/api/status"), "step");
    post("step", "{'count': 3}");
    get_until("/api/status", sandbox_format("'step': %.0f, 'paused': true", step + 3));
    assert_near(number_in(get("/api/get?entity=queen"), "position"), 3, 0.001);
    post("resume", "{}");
    assert_contains(get("/api/status"), "'paused': false");
    game_stop();
}

TEST(the_game_is_saved_and_restored) {
    game_start(NULL);
    assert_contains(post("save", "{'file': 'a.save.json'}"), "a.save.json'}");
    post("destroy", "{'entity': 'queen'}");
    assert_status(post("open_save", "{'file': 'a.save.json'}"), 200);
    assert_status(get("/api/get?entity=queen/egg"), 200);
    game_stop();
}

TEST(a_screenshot_is_of_the_running_game) {
    game_start("game");
    assert_status(post("screenshot", "{'file': 'shot.png'}"), 200);
    assert_int_equal(picture_read("shot.png").width, 64);
    assert_contains(get("/api/resources?search=sky.glsl"), "'gpu': 'resident'");
    game_stop();
}

TEST(a_save_or_a_screenshot_replaces_only_an_earlier_one) {
    game_start("game");
    static const char *const others[] = {"graft.json", "main.scene.json", ("specimen" DOT_LIBRARY)};
    for (size_t i = 0; i < GFT_COUNT(others); i++) {
        const gft_bytes before = sandbox_read_bytes(others[i]);
        assert_status(post("save", sandbox_format("{'file': '%s'}", others[i])), 400);
        assert_status(post("screenshot", sandbox_format("{'file': '%s'}", others[i])), 400);
        assert_int_equal(sandbox_read_bytes(others[i]).size, before.size);
    }
    sandbox_copy(TEST_SOURCE_DIR "/tests/released/1/game/player/yard.save", "a.save");
    for (int i = 0; i < 2; i++) {
        assert_status(post("save", "{'file': 'a.save'}"), 200);
        assert_status(post("open_save", "{'file': 'a.save'}"), 200);
        assert_status(post("screenshot", "{'file': 'a.png'}"), 200);
    }
    assert_contains(post("save", "{'file': 'a.png'}"), "is not an earlier save");
    assert_status(post("screenshot", "{'file': 'a.save'}"), 400);
    assert_contains(post("save", sandbox_format("{'file': '%s'}", game.child.news.path)),
                    "cannot write");
    game_stop();
}

TEST(a_large_world_is_read_a_page_at_a_time) {
    game_start(NULL);
    post("hatch", "{'count': 2500}");
    int total = 0;
    for (double cursor = 0; cursor >= 0;) {
        const char *page = get(sandbox_format("/api/query?limit=1000&cursor=%.0f", cursor));
        assert_in_range(count_of(page, "'id'"), 0, 1000);
        total += count_of(page, "'id'");
        cursor = strstr(page, "'next'") ? number_in(page, "next") : -1;
    }
    assert_int_equal(total, 2504);
    game_stop();
}

TEST(a_cursor_among_children_outlasts_its_child) {
    game_start(NULL);
    post("", "{'spawn': {'name': 'grub', 'parent': 'queen'},"
             " 'spawn': {'name': 'pupa', 'parent': 'queen'}}");
    const double cursor = number_in(get("/api/query?parent=queen&limit=2"), "next");
    post("destroy", "{'entity': 'queen/grub'}");
    const char *rest = get(sandbox_format("/api/query?parent=queen&cursor=%.0f", cursor));
    assert_contains(rest, "pupa");
    assert_lacks(rest, "egg");
    game_stop();
}

TEST(a_modules_panel_events_and_log_are_shown) {
    game_start(NULL);
    assert_contains(get("/api"), "'name': 'hoard', 'summary': 'Takes so many bytes'");
    assert_contains(get("/api/panels"), "'label': 'food', 'value': 40");
    post("use_panel", "{'panel': 'Colony', 'label': 'food', 'value': 12}");
    post("use_panel", "{'panel': 'Colony', 'label': 'Chirp'}");
    assert_contains(get_until("/api/events", "'type': 'Chirp', 'count': 1"), "{'pitch': 440}");
    const char *log = get("/api/log");
    assert_contains(log, "food is now 12");
    assert_contains(log, "'level': 'warning', 'module': 'specimen', 'text': 'a beetle chirps'");
    const char *timings = get_until("/api/timings", "'name': 'crawl', 'kind': 'system'");
    assert_contains(timings, "'module': 'specimen', 'name': 'sniff', 'kind': 'zone'");
    game_stop();
}

TEST(growing_memory_is_put_down_to_its_frame_module_and_line) {
    game_start(NULL);
    post("hoard", "{'count': 4194304}");
    const char *memory = get_until("/api/memory?latest=true", "'specimen': {'live': [4194");
    assert_true(number_in(memory, "live") > 4194304);
    assert_contains(get("/api/memory"), "'growth': 419");
    assert_contains(get("/api/health"), "specimen.c:");
    game_stop();
}

TEST(a_reset_mends_a_fault) {
    game_start(NULL);
    assert_contains(post("crash", "{}"), "has faulted");
    get_until("/api/problems", "'event': 'module.faulted', 'name': 'specimen'");
    assert_status(post("reset", "{'module': 'specimen'}"), 200);
    process_await(&game.child, "module.reset");
    get("/api/status"); // by the next frame, the news has been delivered
    assert_contains(get("/api/problems"), "'problems': []");
    game_stop();
}

TEST(the_longest_route_answers) {
    game_start(NULL);
    compile("router", CODE(
        static void deep(const gft_http_request *request, gft_http_response *response) {
            response->status = request->is_post ? 400 : 201;
        }
        static void rest(const gft_http_request *request, gft_http_response *response) {
            response->status = request->is_post ? 400 : 202;
        }
        static void attach(void) {
            gft_http->route("/", rest);
            gft_http->route("/api/mine", deep);
        }
        GFT_MODULE(router, uses(http), attach);));
    sandbox_edit("graft.json", "\"specimen\"", "\"specimen\", \"router\"");
    process_await(&game.child, "module.added");
    assert_status(get("/api/mine/below"), 201);
    assert_status(get("/api/status"), 200);
    assert_status(get("/apiary"), 202);
    game_stop();
}

TEST(problems_are_listed_until_they_are_mended) {
    game_start(NULL);
    sandbox_write("main.scene.json", "{");
    get_until("/api/problems", "'event': 'resource.failed', 'name': 'main.scene.json'");
    assert_contains(get("/api/loads?failed=true"), "main.scene.json:1:");
    assert_contains(post("crash", "{}"), "has faulted");
    get_until("/api/modules", "'state': 'suspended'");
    sandbox_write_json("main.scene.json", "{'entities': []}");
    sandbox_install("specimen", 2);
    get_until("/api/problems", "'problems': []");
    assert_contains(get("/api/panels"), "build 2");
    game_stop();
}

TEST(the_modules_that_answer_are_reloaded_between_requests) {
    game_start(NULL);
    for (int i = 0; i < 2; i++) {
        assert_status(post("reload", i ? "{'module': 'inspect'}" : "{'module': 'inspector'}"), 200);
        process_await(&game.child, "module.reloaded");
        assert_status(post("hoard", "{}"), 200);
    }
    assert_status(post("reset", "{}"), 200);
    assert_contains(get_until("/api/query", "stone"), "queen");
    game_stop();
}

TEST(the_smallest_set_and_the_server_set_can_be_inspected) {
    game_start("server");
    assert_contains(get("/api/modules"), "'name': 'ferries'");
    game_stop();
    sandbox_write_json("graft.json", "{'modules': ['memory']}");
    game_launch("0");
    assert_contains(get("/api/query"), "'entities': []");
    assert_contains(get("/api/resources"), "'total': 0");
    assert_contains(post("spawn", "{}"), "needs a running ecs module");
    game_stop();
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_users_component_is_found_read_and_changed),
        WITH_PROCESSES(entities_are_spawned_and_destroyed),
        WITH_PROCESSES(a_seek_and_a_dump_give_the_world_of_a_run_that_ended_there),
        WITH_PROCESSES(a_mistake_is_explained_and_changes_nothing),
        WITH_PROCESSES(a_paused_game_moves_by_the_steps_that_are_asked_for),
        WITH_PROCESSES(the_game_is_saved_and_restored),
        WITH_PROCESSES(a_screenshot_is_of_the_running_game),
        WITH_PROCESSES(a_save_or_a_screenshot_replaces_only_an_earlier_one),
        WITH_PROCESSES(a_large_world_is_read_a_page_at_a_time),
        WITH_PROCESSES(a_cursor_among_children_outlasts_its_child),
        WITH_PROCESSES(a_modules_panel_events_and_log_are_shown),
        WITH_PROCESSES(growing_memory_is_put_down_to_its_frame_module_and_line),
        WITH_PROCESSES(a_reset_mends_a_fault),
        WITH_PROCESSES(the_longest_route_answers),
        WITH_PROCESSES(problems_are_listed_until_they_are_mended),
        WITH_PROCESSES(the_modules_that_answer_are_reloaded_between_requests),
        WITH_PROCESSES(the_smallest_set_and_the_server_set_can_be_inspected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
