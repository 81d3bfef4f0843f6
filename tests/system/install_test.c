// Each way of getting Graft, by a user who is not root and who has neither this checkout nor a
// build tree. The tests share one sandbox, in which the first makes the packages from a clone.
// Labels: only-linux only-plain install needs-renderer
#include "support/manual.h"
#include "support/picture.h"
#include "support/process.h"

#include <grp.h>
#include <unistd.h>

enum { NOBODY = 65534 };

#define SMALL "--headless", "--size", "160x90"
#define UNPACKED "un tar \xc3\xa9"
#define CONSUMER "graft-src/tests/fixtures/consumer"
#define shell(...) run_ok("sh", "-ec", sandbox_format(__VA_ARGS__))
// Optimising would make the two builds of Graft several times longer.
#define QUICKLY "-GNinja", "-DCMAKE_BUILD_TYPE=None"

static const char *origin_url(void) {
    return sandbox_format("file://%s", sandbox_path("origin.git"));
}

// The repository holds the files as they are now, committed or not.
static int become_a_user(void **cmocka_state) {
    if (geteuid() == 0) {
        machine_set_variable("TMPDIR", NULL); // root's own may be closed to others
    }
    sandbox_open(cmocka_state);
    const char *const unset[] = {"XDG_CACHE_HOME",  "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                 "XDG_RUNTIME_DIR", "DISPLAY",         "WAYLAND_DISPLAY",
                                 "CCACHE_DIR",      "GIT_DIR",         "GIT_INDEX_FILE"};
    for (size_t i = 0; i < GFT_COUNT(unset); i++) {
        machine_set_variable(unset[i], NULL);
    }
    machine_set_variable("HOME", sandbox_path("."));
    machine_set_variable("TMPDIR",
                         machine_memory_folder() ? machine_memory_folder() : sandbox_path("."));
    shell("git init -q --bare -b main origin.git && export GIT_DIR=origin.git "
          "GIT_WORK_TREE='" TEST_SOURCE_DIR "' && git add -A && "
          "git -c user.name=test -c user.email=test@localhost commit -qm sources");
    if (geteuid() == 0) {
        run_ok("chown", "-R", sandbox_format("%d:%d", NOBODY, NOBODY), ".");
        REQUIRE(setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
    }
    run_ok("git", "clone", "-q", origin_url(), "graft-src");
    run_ok("cp", "-r", CONSUMER, "consumer");
    run_ok("cp", "-r", CONSUMER, "fetcher");
    // Every other test builds with the default compiler, so this one covers the other.
    if (run("sh", "-c", "command -v clang++").status == 0) {
        machine_set_variable("CC", "clang");
        machine_set_variable("CXX", "clang++");
    }
    // The second build of Graft can take its object files from the first, since both have their
    // sources in ../graft-src.
    if (run("sh", "-c", "command -v ccache").status == 0) {
        machine_set_variable("CMAKE_C_COMPILER_LAUNCHER", "ccache");
        machine_set_variable("CCACHE_BASEDIR", sandbox_path("."));
        machine_set_variable("CCACHE_DEPEND", "1");
    }
    return 0;
}

static void assert_runs_the_demo(const char *graft) {
    assert_lacks(run_ok(graft, "run", SMALL, "--frames", "2", "--screenshot", "demo.png").err,
                 "error");
    const picture shot = picture_read("demo.png");
    assert_true(picture_share_near(shot, picture_at(shot, 0, 0), 8) < 0.5);
    sandbox_remove("demo.png");
}

static void assert_makes_and_reloads_a_game(const char *graft) {
    run_ok(graft, "new", "mygame");
    process game = launch(graft, "run", "mygame", SMALL, "--fps", "10", "--dump", "world.json");
    sandbox_edit("mygame/src/mygame.c", "(float, speed, 90)", "(float, speed, 45)");
    process_await(&game, "module.reloaded");
    assert_lacks(process_succeeded(process_stop(&game)).err, "error");
    assert_contains(sandbox_read("world.json"), "\"Spin\": {\"speed\": 45}");
    assert_lacks(sandbox_read("mygame/compile_commands.json"), TEST_SOURCE_DIR);
    sandbox_remove("mygame");
}

static void assert_serves(const char *prefix) {
    const char *graft = sandbox_path(sandbox_format("%s/bin/graft", prefix));
    assert_runs_the_demo(graft);
    assert_makes_and_reloads_a_game(graft);
}

static void assert_embeds(const char *program, const char *graft) {
    run_ok(sandbox_path(program));
    run_ok(sandbox_path(graft), "run", "server", "--frames", "30", "--dump", "launched.json");
    assert_contains(sandbox_read("embedded.json"), "\"Ferry\"");
    assert_true(strcmp(sandbox_read("embedded.json"), sandbox_read("launched.json")) == 0);
    sandbox_remove("embedded.json");
}

TEST(a_clone_builds_installs_and_makes_packages) {
    const char *building = replaced(manual_block("installing.md", "cmake -S ."), "-S .",
                                    "-DCMAKE_BUILD_TYPE=None -S graft-src");
    shell("%s", replaced(building, "build/release", "build"));
    assert_string_equal(run_ok("git", "-C", "graft-src", "status", "--short").out, "");
    shell("%s", replaced(manual_line("installing.md", "cpack "), "build/default", "build"));
    shell("mv build/packages . && rm -rf graft-src build packages/_CPack_Packages && "
          "mv .local installed && "
          "mkdir '" UNPACKED "' && tar -xf packages/graft-*.tar.gz -C '" UNPACKED
          "' --strip-components=1 && chmod -R a-w installed");
    assert_serves("installed");
    shell("chmod -R u+w installed");
}

TEST(the_archive_serves_wherever_it_is_unpacked) {
    assert_serves(UNPACKED);
    run_ok(sandbox_path(UNPACKED "/bin/graft"), "bundle", "server", "bundle");
    run_ok(sandbox_path("bundle/server"), "--frames", "1");
}

// apt only simulates, so that the machine stays as it is.
TEST(the_debian_package_names_what_it_needs_and_serves) {
    if (run("sh", "-c", "command -v dpkg-shlibdeps").status != 0) {
        skip();
    }
    const char *line = replaced(manual_line("installing.md", "sudo apt "), "build/", "");
    assert_contains(shell("%s", replaced(line, "sudo apt", "apt-get --simulate")).out,
                    "Inst graft");
    const char *depends = shell("dpkg-deb --field packages/graft_*.deb Depends").out;
    const char *const needed[] = {"libc6 (>=", "libsdl2-2.0-0", "libepoxy0",
                                  "libstb0",   "libgl1",        "libegl1"};
    for (size_t i = 0; i < GFT_COUNT(needed); i++) {
        assert_contains(depends, needed[i]);
    }
    assert_lacks(depends, "cmocka");
    assert_lacks(depends, "-dev");
    const char *listing = shell("dpkg-deb --contents packages/graft_*.deb").out;
    assert_int_equal(count_of(listing, " root/root "), count_of(listing, "\n"));
    assert_contains(listing, "./usr/share/doc/graft/copyright");
    shell("dpkg-deb --extract packages/graft_*.deb deb");
    assert_serves("deb/usr");
}

TEST(the_manual_page_and_the_completion_know_every_command_and_option) {
    machine_set_variable("graft", sandbox_path("installed/bin/graft"));
    const char *page = shell("sed 's/\\\\-/-/g' installed/share/man/man1/graft.1").out;
    sandbox_write("complete", "source installed/share/bash-completion/completions/graft\n"
                              "COMP_WORDS=(graft \"$@\") COMP_CWORD=$#\n"
                              "_graft \"$graft\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                              "printf '%s ' \"${COMPREPLY[@]}\"\n");
    assert_string_equal(run_ok("bash", "complete", "bu").out, "build bundle ");
    assert_string_equal(run_ok("bash", "complete", "run", "--head").out, "--headless ");
    assert_string_equal(run_ok("bash", "complete", "run", "serv").out, "server ");
    const char *words = shell("for c in $(bash complete ''); do echo $c; bash complete $c --; "
                              "done | tr '\\n' ' '")
                            .out;
    assert_true(count_of(words, " --") > 30);
    for (const char *word = words; *word; word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");
        assert_contains(page, sandbox_format("%.*s", length, word));
        word += length;
    }
}

// pkg-config escapes the spaces in the sandbox's name, which only `eval` undoes.
TEST(pkg_config_builds_a_module_in_one_line_and_a_program) {
    machine_set_variable("PKG_CONFIG_PATH",
                         shell("find \"$PWD/installed\" -name pkgconfig -printf %%p").out);
    const char *line = "eval cc -shared $(pkg-config --cflags graft) hello.c -o hello.so";
    sandbox_write("hello.c", "#include <graft/graft.h>\n"
                             "static void attach(void) { gft_log_info(\"first\"); }\n"
                             "GFT_MODULE(hello, attach);\n");
    sandbox_write_json("hello.json", "{'modules': ['hello']}");
    shell("%s", line);
    process game = launch(sandbox_path("installed/bin/graft"), "run", "hello.json");
    sandbox_edit("hello.c", "first", "second");
    shell("%s", line);
    process_await_log(&game, "[hello] second");
    process_succeeded(process_stop(&game));

    shell("eval cc consumer/embedder.c $(pkg-config --cflags --libs graft) -o embedder "
          "-Wl,-rpath,'\"${PKG_CONFIG_PATH%%/*}\"'");
    machine_set_variable("PKG_CONFIG_PATH", NULL);
    assert_embeds("embedder", "installed/bin/graft");
}

static void assert_consumes(const char *project, const char *graft) {
    const char *build = sandbox_format("%s/build", project);
    run_ok("cmake", "--build", build);
    assert_embeds(sandbox_format("%s/embedder", build), graft);
    assert_contains(run_ok("cmake", "--build", build, "--target", "play").out, "hello at load 1");
    process game = launch(sandbox_path(graft), "run", project);
    sandbox_edit(sandbox_format("%s/greeter.cpp", project), "hello", "goodbye");
    run_ok("cmake", "--build", build);
    process_await_log(&game, "goodbye at load 2");
    assert_lacks(process_succeeded(process_stop(&game)).err, "warning");
}

TEST(find_package_builds_a_module_in_cxx_and_a_program) {
    run_ok("cmake", "-S", "consumer", "-B", "consumer/build", QUICKLY,
           sandbox_format("-DCMAKE_PREFIX_PATH=%s", sandbox_path("installed")));
    assert_consumes("consumer", "installed/bin/graft");
}

TEST(fetch_content_gives_the_same_and_the_command) {
    run_ok("cmake", "-S", "fetcher", "-B", "fetcher/build", QUICKLY,
           sandbox_format("-DGRAFT_URL=%s", origin_url()),
           sandbox_format("-DFETCHCONTENT_BASE_DIR=%s", sandbox_path("fetcher")));
    assert_consumes("fetcher", "fetcher/graft-build/bin/graft");
    assert_serves("fetcher/graft-build");
    assert_lacks(sandbox_read("fetcher/build/CMakeCache.txt"), "cmocka");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clone_builds_installs_and_makes_packages),
        cmocka_unit_test(the_archive_serves_wherever_it_is_unpacked),
        cmocka_unit_test(the_debian_package_names_what_it_needs_and_serves),
        cmocka_unit_test(the_manual_page_and_the_completion_know_every_command_and_option),
        cmocka_unit_test(pkg_config_builds_a_module_in_one_line_and_a_program),
        cmocka_unit_test(find_package_builds_a_module_in_cxx_and_a_program),
        cmocka_unit_test(fetch_content_gives_the_same_and_the_command),
    };
    return cmocka_run_group_tests(tests, become_a_user, process_close);
}
