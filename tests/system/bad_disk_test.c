// Full, read-only and noexec file systems, mounted where only the run that is tested sees them.
// Labels: only-linux only-plain
#include "support/compile.h"

#define RUN "\"$0\" run graft.json --headless "

// Runs the commands with a file system of these options at `disk`, and the launcher as $0.
static outcome with_disk(const char *options, const char *commands) {
    machine_make_folder(sandbox_path("disk"));
    if (run("unshare", "-rm", "mount", "-t", "tmpfs", "none", "disk").status != 0) {
        skip();
    }
    return run("unshare", "-rm", "sh", "-c",
               sandbox_format("mount -t tmpfs -o %s none disk && { %s; }", options, commands),
               GRAFT);
}

static void write_saving_game(void) {
    compile("game", CODE(
        GFT_SETTINGS(Rules, rules, (int, entities));
        static void update(void) {
            for (int i = 0; i < rules->entities; i++) { gft_scene->spawn("thing"); }
            gft_storage->write("rules.json", gft_type_of(Rules), rules, NULL);
            gft_storage->save("a.save", NULL);
        }
        GFT_MODULE(game, uses(scene), uses(storage), settings(rules), update);));
    sandbox_write_json("graft.json", "{'modules': ['memory', 'resource', 'ecs', 'scene', 'storage',"
                                     " 'game'], 'settings': {'storage': {'folder': 'disk'}}}");
}

TEST(on_a_full_disk_the_old_files_stay_whole_and_the_cause_is_named) {
    write_saving_game();
    const outcome result = with_disk(
        "size=256k", RUN "--frames 1 --dump disk/dump.json && cp -r disk before;"
                         "cat /dev/zero > disk/rest 2> /dev/null;" RUN
                         "--frames 1 --set game.entities=9 --dump disk/dump.json;"
                         "echo status $?; rm disk/rest; diff -r before disk && echo same");
    assert_string_equal(result.out, "status 1\nsame\n");
    assert_contains(sandbox_read("before/a.save"), "\"version\"");
    static const char *const files[] = {"rules.json", "a.save", "dump.json"};
    for (size_t i = 0; i < GFT_COUNT(files); i++) {
        assert_contains(result.err, sandbox_format("%s: No space left on device", files[i]));
    }
}

TEST(a_limit_on_the_size_of_files_is_an_error_and_not_the_end) {
    write_saving_game();
    run_ok(GRAFT, "run", "graft.json", "--frames", "1");
    const char *before = sandbox_read("disk/a.save");
    assert_contains(run_ok("prlimit", "--fsize=8000000", GRAFT, "run", "graft.json", "--frames",
                           "1", "--set", "game.entities=100000")
                        .err,
                    "a.save: File too large");
    assert_string_equal(sandbox_read("disk/a.save"), before);
}

TEST(a_recording_on_a_full_disk_ends_and_the_game_goes_on) {
    sandbox_write_json("graft.json", "{'modules': ['memory']}");
    const outcome result = process_succeeded(with_disk(
        "size=4k", RUN "--frames 5000 --record disk/a.replay && " RUN "--replay disk/a.replay"));
    assert_int_equal(count_of(result.err, "whose disk may be full"), 1);
}

TEST(a_temporary_folder_that_cannot_be_used_is_named_with_the_remedy) {
    static const char *const cases[][2] = {{"ro", "Read-only file system"},
                                           {"noexec", "mounted noexec"},
                                           {"size=4k", "No space left on device"}};
    sandbox_write_json("graft.json", "{'modules': ['memory']}");
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        const outcome result = with_disk(cases[i][0], "TMPDIR=$PWD/disk " RUN "--frames 1");
        assert_int_equal(result.status, 1);
        assert_contains(result.err, cases[i][1]);
        assert_contains(result.err, "set TMPDIR");
    }
}

TEST(a_temporary_folder_that_turns_bad_costs_the_reload_and_not_the_run) {
    compile("game", "#include <stdlib.h>\n" CODE(
        static void update(void) {
            gft_module_status status;
            gft_host->module_status(gft_self, &status);
            if (status.refusal.text) {
                gft_host->quit(true);
            } else if (gft_frame->time()->frame == 0) {
                (void)!system("mount -o remount,noexec disk");
                gft_host->reload(gft_self);
            }
        }
        GFT_MODULE(game, uses(frame), update);));
    sandbox_write_json("graft.json", "{'modules': ['game']}");
    assert_contains(process_succeeded(with_disk("rw", "TMPDIR=$PWD/disk " RUN "--frames 100")).err,
                    "mounted noexec; set TMPDIR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(on_a_full_disk_the_old_files_stay_whole_and_the_cause_is_named),
        WITH_PROCESSES(a_limit_on_the_size_of_files_is_an_error_and_not_the_end),
        WITH_PROCESSES(a_recording_on_a_full_disk_ends_and_the_game_goes_on),
        WITH_PROCESSES(a_temporary_folder_that_cannot_be_used_is_named_with_the_remedy),
        WITH_PROCESSES(a_temporary_folder_that_turns_bad_costs_the_reload_and_not_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
