// A game in a folder with an awkward name runs, reloads, writes its files and ships.
#include "support/compile.h"

static void install_game(const char *folder, const char *word) {
    compile("game", sandbox_format("static void attach(void) { gft_log_info(\"%s\"); }"
                                   "GFT_MODULE(game, attach);",
                                   word));
    sandbox_copy("game" DOT_LIBRARY, sandbox_format("%s/game" DOT_LIBRARY, folder));
}

static void assert_works_in(const char *folder) {
    const char *scene = sandbox_format("%s/sc\xc3\xa8ne.scene.json", folder);
    const char *dump = sandbox_format("%s/d\xc3\xbcmp.json", folder);
    sandbox_write_json(scene, "{'entities': [{'name': 'before'}]}");
    sandbox_write_json(sandbox_format("%s/graft.json", folder),
                       "{'modules': ['memory', 'resource', 'ecs', 'scene', 'game'], 'settings': "
                       "{'scene': {'file': 'sc\xc3\xa8ne.scene.json'}}}");
    install_game(folder, "first");
    process game = launch(GRAFT, "run", folder, "--dump", dump);
    install_game(folder, "second");
    process_await_log(&game, "second");
    sandbox_edit(scene, "before", "after");
    assert_contains(process_await(&game, "resource.reloaded"), "sc\xc3\xa8ne");
    assert_lacks(process_succeeded(process_stop(&game)).err, "error");
    assert_contains(sandbox_read(dump), "\"after\"");

    sandbox_remove(dump);
    run_ok(GRAFT, "bundle", folder, sandbox_format("%s/out", folder), "--name", "jeu");
    sandbox_move(sandbox_format("%s/out", folder), "out");
    assert_contains(sandbox_read("out/data/content/sc\xc3\xa8ne.scene.json"), "after");
}

TEST(accents_spaces_and_other_scripts) {
    assert_works_in("mon \xc3\xa9t\xc3\xa9 & co/\xe6\xb8\xb8\xe6\x88\x8f \xf0\x9f\x8e\xae");
}

// Windows ends at 260 characters for a program that does not ask for more.
TEST(a_path_of_over_400_characters) {
    assert_works_in(sandbox_format("%0100d/%0100d/%0100d/%0100d", 1, 2, 3, 4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(accents_spaces_and_other_scripts),
        WITH_PROCESSES(a_path_of_over_400_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
