// The `graft` command: its contract, and one clear message for each bad set.
#include "support/compile.h"

static void assert_one_message(const char *set, const char *message) {
    sandbox_write_json("graft.json", set);
    const outcome result = run(GRAFT, "run", ".", "--headless", "--frames", "1");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, message);
    assert_int_equal(count_of(result.err, "\n"), 1);
}

// `clauses` may name the interfaces a and b, whose one table is `table`.
static void build_talker(const char *name, const char *clauses, const char *in_init) {
    compile(name,
            sandbox_format(
                "GFT_INTERFACE(a, 1, (void, f, (void))); GFT_INTERFACE(b, 1, (void, f, (void)));"
                "static void init(void) { gft_log_info(\"init\"); %s; } static void shutdown(void) "
                "{ gft_log_info(\"shutdown\"); }"
                "static const gft_a_api a = {init}; static const gft_b_api b = {init}; "
                "GFT_MODULE(%s, %s, init, shutdown);",
                in_init, name, clauses));
}

TEST(help_and_version_succeed_and_wrong_usage_is_status_two) {
    assert_contains(run_ok(GRAFT, "--help").out, "Usage: graft COMMAND");
    assert_contains(run_ok(GRAFT, "run", "--help").out, "--screenshot");
    assert_contains(run_ok(GRAFT, "--version").out, "graft 1.");
    const char *const wrong[][4] = {
        {NULL},
        {"fly"},
        {"run", "--fast"},
        {"run", "a", "b"},
        {"run", "--frames"},
        {"run", "--frames", "-1"},
        {"run", "--frames", "99999999999999999999"},
        {"run", "--threads", "0"},
        {"run", "--size", "640"},
        {"run", "--size=1x99999"},
        {"run", "--set", "nothing"},
        {"run", "--eye", "1,2,3"},
        {"view"},
        {"view", "x.png", "--eye", "1,2"},
        {"check"},
        {"check", "--yaml", "x"},
        {"list", "a", "b"},
        {"new"},
        {"reset", "--pid"},
    };
    for (size_t i = 0; i < GFT_COUNT(wrong); i++) {
        const outcome result = run(GRAFT, wrong[i][0], wrong[i][1], wrong[i][2], wrong[i][3]);
        assert_int_equal(result.status, 2);
        assert_contains(result.err, "--help");
    }
}

TEST(a_bad_set_file_is_refused_with_its_place) {
    assert_one_message(
        "{'modules': ['memroy']}",
        "graft.json:1:14: modules[0]: there is no module \"memroy\"; did you mean \"memory\"?");
    assert_one_message("{'modules': ['unheard_of']}", "unheard_of" DOT_LIBRARY " is not in");
    assert_one_message("{'modules': ['memory' 'ecs']}", "graft.json:1:23: expected ',' or ']'");
    assert_one_message(
        "{\n'modulse': []}",
        "graft.json:2:1: modulse: unknown key \"modulse\"; did you mean \"modules\"?");
    assert_one_message("{'modules': 'memory'}", "expected a list");
    assert_one_message("{'modules': ['memory', 'memory']}", "listed twice");
    assert_one_message("{'modules': ['']}", "expected a module's name");
    assert_one_message("{'version': 2}", "not 2; update Graft");
    assert_one_message("{'extends': 'sever'}", "did you mean \"server\"?");
    assert_one_message("{'extends': 'graft.json'}", "extends itself");
    assert_one_message("{'content': ['nowhere']}", "there is no folder");
    assert_one_message("{'extends': 'server', 'remove': ['ecz']}", "did you mean \"ecs\"?");
    assert_one_message("{'modules': ['memory'], 'settings': {'memry': {}}}",
                       "did you mean \"memory\"?");
    assert_one_message("{'extends': 'server', 'settings': {'scene': {'flie': 'x'}}}",
                       "settings.scene.flie: unknown key");
    assert_contains(run(GRAFT, "run", "nothing.json").err, "neither a set file");
}

TEST(modules_that_do_not_fit_together_are_refused_before_any_starts) {
    build_talker("one", "provides(a, a), uses(b)", "");
    build_talker("two", "provides(b, b), uses(a)", "");
    build_talker("twin", "provides(a, a)", "");
    assert_one_message(
        "{'modules': ['ecs']}",
        "needs the interface \"memory\", which no module in the set provides; add \"memory\"");
    assert_one_message("{'modules': ['one', 'two']}",
                       "cycle: one, which needs \"b\" from two, which needs \"a\" from one");
    assert_one_message("{'modules': ['one', 'twin']}",
                       "\"one\" and \"twin\" both provide the interface \"a\"");
    compile("later", "GFT_INTERFACE(a, 2, (void, f, (void))); GFT_MODULE(later, uses(a));");
    assert_one_message("{'modules': ['later', 'twin']}",
                       "needs version 2 of the interface \"a\", and \"twin\" provides version 1");
}

TEST(a_library_that_is_no_usable_module_is_refused) {
    compile("plain", "int nothing;");
    assert_one_message("{'modules': ['plain']}", "plain" DOT_LIBRARY ": it is not a Graft module");
    compile("future", "#undef GFT_SDK_VERSION\n#define GFT_SDK_VERSION 99\nGFT_MODULE(future);");
    assert_one_message("{'modules': ['future']}", "built for SDK version 99, which is newer");
    compile("gappy", "GFT_INTERFACE(a, 1, (void, f, (void))); static const gft_a_api a = {0}; "
                     "GFT_MODULE(gappy, provides(a, a));");
    assert_one_message("{'modules': ['gappy']}", "lacks the function `f`");
    sandbox_write("text" DOT_LIBRARY, "hello");
    assert_one_message("{'modules': ['text']}", "it is not a shared library");
}

TEST(modules_start_in_dependency_order_and_stop_in_reverse_also_after_a_failure) {
    build_talker("top", "uses(b)", "");
    build_talker("middle", "provides(b, b), uses(a)", "");
    build_talker("base", "provides(a, a), optional(b)", "GFT_ASSERT(!gft_b)");
    sandbox_write_json("graft.json", "{'modules': ['top', 'middle', 'base']}");
    assert_string_equal(run_ok(GRAFT, "run", ".", "--frames", "1").err,
                        "[base] init\n[middle] init\n[top] init\n[top] shutdown\n[middle] "
                        "shutdown\n[base] shutdown\n");
    build_talker("middle", "provides(b, b), uses(a)", "gft_module_fail(\"no %s\", \"luck\")");
    const outcome result = run(GRAFT, "run", ".", "--frames", "1");
    assert_int_equal(result.status, 1);
    assert_string_equal(result.err,
                        "[base] init\n[middle] init\n[base] shutdown\n"
                        "graft: the module \"middle\" cannot start: its `init` failed: no luck\n");
}

TEST(settings_come_from_defaults_then_sets_then_the_command_line) {
    compile("game", CODE(GFT_STRUCT(Inner, (int, x, 1), (int, y, 1));
                         GFT_SETTINGS(Rules, rules, (int, a, 1), (int, b, 1), (Inner, inner), (gft_name, title));
                         static void init(void) { gft_log_info("%d %d %d %d %s", rules->a, rules->b, rules->inner.x, rules->inner.y, rules->title.text); }
                         GFT_MODULE(game, settings(rules), init);));
    sandbox_write_json(
        "base.json",
        "{'modules': ['game'], 'settings': {'game': {'b': 2, 'inner': {'x': 2, 'y': 2}}}}");
    sandbox_write_json(
        "sub/graft.json",
        "// mine\n{'extends': '../base.json', 'settings': {'game': {'inner': {'x': 3}}},}");
    assert_string_equal(run_ok(GRAFT, "run", "sub", "--frames=1", "--set", "game.inner.y=4",
                               "--set", "game.title=42")
                            .err,
                        "[game] 1 2 3 4 42\n");
    assert_contains(run_ok(GRAFT, "run", "sub", "--frames=1", "--set", "game.title=a \"b\" \\").err,
                    " a \"b\" \\\n");
    const outcome result = run(GRAFT, "run", "sub", "--set", "game.a=many");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "the setting game.a=many: a: expected a whole number");
    assert_contains(run(GRAFT, "run", "sub", "--set", "gmae.a=1").err, "did you mean \"game\"?");
}

TEST(a_signal_ends_the_run_in_order) {
    build_talker("one", "uses(frame)", "");
    sandbox_write_json("graft.json", "{'modules': ['memory', 'one']}");
    void (*const signals[])(int child) = {machine_interrupt, machine_terminate};
    for (size_t i = 0; i < GFT_COUNT(signals); i++) {
        process child = launch(GRAFT, "run", ".", "--headless", "--fps", "1");
        assert_contains(sandbox_read(child.news.path),
                        "{\"event\": \"runtime.started\", \"frame\": 1, \"name\": ");
        signals[i](child.id);
        assert_contains(process_succeeded(process_wait(&child)).err, "[one] shutdown");
    }
}

TEST(an_output_that_cannot_be_made_is_refused_at_the_start) {
    const char *const cases[][3] = {{"--screenshot", "s.png", "needs a running renderer"},
                                    {"--dump", "no/d.json", "there is no folder"},
                                    {"--events", "no/e.jsonl", "cannot write no/e.jsonl"}};
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        const outcome result = run(GRAFT, "run", "server", cases[i][0], cases[i][1]);
        assert_int_equal(result.status, 1);
        assert_contains(result.err, cases[i][2]);
    }
}

TEST(list_shows_sets_and_what_each_module_provides_and_needs) {
    build_talker("one", "provides(a, a), uses(b), optional(ecs)", "");
    sandbox_write("junk" DOT_LIBRARY, "junk");
    sandbox_write_json("graft.json", "{}");
    const outcome result = run_ok(GRAFT, "list", ".");
    assert_contains(result.out, "  server ");
    assert_contains(result.out, "provides: memory\n");
    assert_contains(
        result.out,
        "one" DOT_LIBRARY
        "\n             provides: a\n             needs: b\n             can use: ecs\n");
    assert_contains(result.out, "unusable: it is not a shared library");
    assert_string_equal(result.err, "");
}

TEST(check_reports_each_file_and_fails_if_any_does) {
    sandbox_write("good.obj", "mtllib absent.mtl\nv 0 0 0\nv 2 0 0\nv 0 1 -3\nf 1 2 3\n");
    sandbox_write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    sandbox_write_json("good.json", "{'modules': ['memory']}");
    sandbox_write_json(
        "bad.json", "{'extends': 'server', 'settings': {'scene': {'file': 'absent.scene.json'}}}");
    const outcome good = run_ok(GRAFT, "check", "--json", "good.obj", "good.json");
    assert_contains(good.out, "{\"path\": \"good.obj\", \"ok\": true, \"warnings\": [\"");
    assert_contains(
        good.out,
        "\"triangles\": 1, \"bounds\": [[0, 0, -3], [2, 1, 0]], \"clips\": []}\n{\"path\": "
        "\"good.json\", \"ok\": true, \"warnings\": []}\n");
    const outcome bad = run(GRAFT, "check", "bad.obj", "bad.json", "absent.png", "good.obj");
    assert_int_equal(bad.status, 1);
    assert_int_equal(count_of(bad.out, ": FAILED: "), 3);
    assert_contains(bad.out, "absent.scene.json");
    assert_contains(bad.out, "good.obj: ok, 1 triangles");
}

TEST(check_measures_a_model_in_a_clips_pose) {
    sandbox_copy(TEST_SOURCE_DIR "/sdk/examples/animation/content/robot.glb", "robot.glb");
    const char *rest = run_ok(GRAFT, "check", "--json", "robot.glb").out;
    assert_contains(rest, "\"clips\": [\"Idle\", \"Jump\", \"Run\", \"Walk\", \"Wave\"]}");
    const char *jumping =
        run_ok(GRAFT, "check", "--json", "--clip", "Jump", "--time", "0.3333", "robot.glb").out;
    assert_string_equal(
        run_ok(GRAFT, "check", "--json", "--clip=1", "--time=0.3333", "robot.glb").out, jumping);
    assert_contains(rest, ", 1.87");
    assert_contains(jumping, ", 2.6");
    const outcome wrong = run(GRAFT, "check", "--clip", "Jumb", "robot.glb");
    assert_int_equal(wrong.status, 1);
    assert_contains(wrong.out, "none of its 5 clips is \"Jumb\"; did you mean \"Jump\"?");
    assert_int_equal(run(GRAFT, "check", "--time", "1", "robot.glb").status, 2);
    assert_int_equal(run(GRAFT, "check", "--clip", "0", "--time", "soon", "robot.glb").status, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(help_and_version_succeed_and_wrong_usage_is_status_two),
        WITH_PROCESSES(a_bad_set_file_is_refused_with_its_place),
        WITH_PROCESSES(modules_that_do_not_fit_together_are_refused_before_any_starts),
        WITH_PROCESSES(a_library_that_is_no_usable_module_is_refused),
        WITH_PROCESSES(modules_start_in_dependency_order_and_stop_in_reverse_also_after_a_failure),
        WITH_PROCESSES(settings_come_from_defaults_then_sets_then_the_command_line),
        WITH_PROCESSES(a_signal_ends_the_run_in_order),
        WITH_PROCESSES(an_output_that_cannot_be_made_is_refused_at_the_start),
        WITH_PROCESSES(list_shows_sets_and_what_each_module_provides_and_needs),
        WITH_PROCESSES(check_reports_each_file_and_fails_if_any_does),
        WITH_PROCESSES(check_measures_a_model_in_a_clips_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
