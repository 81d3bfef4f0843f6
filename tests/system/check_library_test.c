// graft check LIBRARY
#include "support/compile.h"

#define LIBRARY "game" DOT_LIBRARY

static outcome checked(const char *source) {
    compile("game", source);
    return run(GRAFT, "check", LIBRARY);
}

static void assert_fails(const char *source, const char *reason) {
    const outcome result = checked(source);
    assert_contains(result.out, "FAILED");
    assert_contains(result.out, reason);
    assert_int_equal(result.status, 1);
}

TEST(a_good_module_gets_what_it_needs_from_graft_and_from_beside_it) {
#define SCORE "GFT_INTERFACE(score, 1, (void, add, (void)));\n"
    compile("board",
            SCORE CODE(
        static void add(void) { gft_log_warning("added"); }
        static const gft_score_api api = {add};
        GFT_MODULE(board, provides(score, api));));
    const outcome result = process_succeeded(
        checked(SCORE CODE(
        static void attach(void) { gft_score->add(); }
        GFT_MODULE(game, uses(score), uses(collision), uses(ui), attach);)));
    assert_int_equal(count_of(result.out, "warning"), 3);
    assert_int_equal(count_of(result.out, "warning: board: added"), 3);
    sandbox_remove("board" DOT_LIBRARY);
    assert_contains(run(GRAFT, "check", LIBRARY).out, "\"score\"");
}

TEST(a_module_runs_in_its_own_game_without_its_tools_or_the_players_files) {
    compile("game", CODE(
        GFT_SETTINGS(Rules, rules, (int, lives));
        static void shutdown(void) {
            gft_log_warning("%d lives", rules->lives);
            gft_storage->write("rules.json", gft_type_of(Rules), rules, NULL);
        }
        GFT_MODULE(game, uses(storage), settings(rules), shutdown);));
    sandbox_copy(LIBRARY, "build/" LIBRARY);
    sandbox_write_json("graft.json",
                       "{'tools': ['builder'], 'modules': ['memory', 'storage', 'build/game'],"
                       " 'settings': {'game': {'lives': 7}, 'storage': {'folder': 'mine'},"
                       " 'builder': {'command': ['no-such-program']}}}");
    assert_contains(run_ok(GRAFT, "check", "--json", ("build/" LIBRARY)).out,
                    "\"ok\": true, \"warnings\": [\"game: 7 lives\"]");
    assert_int_equal(sandbox_read_bytes("mine/rules.json").size, 0);
}

TEST(a_game_need_not_have_the_memory_module) {
    sandbox_write_json("graft.json", "{'modules': ['game']}");
    assert_string_equal(checked("GFT_MODULE(game);").out, LIBRARY ": ok\n");
}

TEST(stray_exports_statics_and_pointers_into_the_library_are_warnings) {
    const char *out = process_succeeded(
        checked(CODE(
        GFT_STATE(Game, game, (foreign(const char), title));
        static int frames;
        GFT_EXPORT int helper(void) { return ++frames; }
        static void init(void) { game->title = helper() ? "mine" : "yours"; }
        GFT_MODULE(game, state(game), init);)))
                    .out;
    assert_contains(out, "it also exports `helper`, and");
    assert_contains(out, "writable variable `frames`");
    assert_contains(out, "Game.title points into the old build");
}

TEST(a_bad_descriptor_a_fault_a_refused_reload_and_a_leak_fail) {
    assert_fails("GFT_EXPORT int nothing;", "does not export gft_module_entry");
    assert_fails("GFT_MODULE(other);", "it holds the module \"other\"");
    assert_fails(CODE(static void update(void) { GFT_ASSERT(0); } GFT_MODULE(game, update);),
                                                                             "faulted in `update`");
    assert_fails(CODE(
        GFT_STATE(Game, game, (int, attached));
        static void attach(void) { if (game->attached++) { gft_module_fail("not twice"); } }
        GFT_MODULE(game, state(game), attach);), "not twice");
    assert_fails(
        CODE(
        static void attach(void) { gft_allocate(gft_memory->heap(), 100, 0); }
        GFT_MODULE(game, uses(memory), attach);), "left 300 bytes in 3 blocks");
    sandbox_write(LIBRARY, "text");
    assert_contains(run(GRAFT, "check", LIBRARY).out, "it is not a shared library");
    assert_contains(run(GRAFT, "check", "none" DOT_LIBRARY).out, "FAILED");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_good_module_gets_what_it_needs_from_graft_and_from_beside_it),
        WITH_PROCESSES(a_module_runs_in_its_own_game_without_its_tools_or_the_players_files),
        WITH_PROCESSES(a_game_need_not_have_the_memory_module),
        WITH_PROCESSES(stray_exports_statics_and_pointers_into_the_library_are_warnings),
        WITH_PROCESSES(a_bad_descriptor_a_fault_a_refused_reload_and_a_leak_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
