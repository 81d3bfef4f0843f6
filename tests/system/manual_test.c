// The manual is true: its links lead somewhere, its names exist, and its samples work.
//
// A C sample is a whole module, or declarations and functions, or the body of `update`. A JSON or
// GLSL sample, or a header, is the file that the comment on its first line names.
// Labels: only-linux only-plain needs-audio needs-renderer needs-http needs-navigation needs-tiled
#include "support/compile.h"
#include "support/manual.h"
#include "support/picture.h"

typedef void (*sample_fn)(const char *page, const char *sample);

static const char *take_line(const char **text) {
    const int length = (int)strcspn(*text, "\n");
    const char *line = sandbox_format("%.*s", length, *text);
    *text += length + ((*text)[length] != '\0');
    return line;
}

static const char *pages(void) {
    return run_ok("sh", "-c", "ls \"$0\"/*.md \"$0\"/modules/*.md \"$0\"/docs/*.md",
                  TEST_SOURCE_DIR)
        .out;
}

static int each_sample(const char *language, sample_fn visit) {
    const char *fence = sandbox_format("\n```%s\n", language);
    int count = 0;
    for (const char *list = pages(); *list;) {
        const char *page = take_line(&list);
        for (const char *at = sandbox_read(page); (at = strstr(at, fence)); count++) {
            at += strlen(fence);
            const char *end = strstr(at, "\n```");
            REQUIRE(end);
            visit(gft_path_name(page), sandbox_format("\n%.*s\n", (int)(end - at), at));
        }
    }
    return count;
}

TEST(every_link_leads_to_a_file_and_a_heading) {
    for (const char *list = pages(); *list;) {
        const char *page = take_line(&list);
        for (const char *at = sandbox_read(page); (at = strstr(at, "](")); at++) {
            const int length = (int)strcspn(at + 2, "#)");
            gft_path path;
            REQUIRE(gft_path_beside(&path, page,
                                    length ? sandbox_format("%.*s", length, at + 2) : page));
            const char *anchor = at + 2 + length;
            const char *check =
                *anchor == '#'
                    ? "grep '^#' \"$0\" | tr -d \"\\`,:.'\" | tr 'A-Z ' 'a-z-' | grep -q \"#-$1$\""
                    : "test -e \"$0\"";
            if (strncmp(at + 2, "http", 4) != 0 &&
                run("sh", "-c", check, path.text,
                    sandbox_format("%.*s", (int)strcspn(anchor + 1, ")"), anchor + 1))
                        .status != 0) {
                FAIL("%s: %.60s", page, at);
            }
        }
    }
}

// `gft_model_load` and its kind are made by GFT_RESOURCE, and `gft_input` by GFT_INTERFACE.
TEST(every_name_of_the_sdk_that_it_mentions_exists) {
    sandbox_write("all.c", "#include <graft/graft.h>\n#include <graft/testing.h>\n"
                           "#include \"" TEST_SOURCE_DIR "/sdk/examples/interface/score.h\"\n");
    const char *missing =
        run_ok("sh", "-c",
               ("cc -E -dD -I\"$0\"/sdk/include -I\"$0\"/runtime/include all.c > all &&"
                "grep -oE '\\w+' all | sort -u > known && cat \"$0\"/README.md \"$0\"/docs/*.md |"
                "grep -v '^[-+]' | grep -oE '\\b(gft|GFT)_\\w*[a-zA-Z0-9]\\b(->\\w+)?' |"
                "sed 's/->/\\n/' | sort -u | comm -23 - known"),
               TEST_SOURCE_DIR)
            .out;
    assert_string_equal(missing, "gft_x\ngft_x_api\n"); // which stand for any interface
}

static const char *file_of(const char *page, const char *sample) {
    if (strncmp(sample, "\n// ", 4) != 0) {
        FAIL("%s: this sample does not name its file:%s", page, sample);
    }
    return sandbox_format("%.*s", (int)strcspn(sample + 4, "\n"), sample + 4);
}

static void write_file(const char *page, const char *sample) {
    sandbox_write(file_of(page, sample), sample);
}

static void assert_clean(const char *page, const char *sample, outcome result) {
    const char *said = sandbox_format("%s%s", result.out, result.err);
    if (result.status != 0 || strstr(said, "error:") || strstr(said, "warning:")) {
        FAIL("%s:%sgave the status %d, and said:\n%s", page, sample, result.status, said);
    }
}

// A tuning file, which has no kind of its own, is read by a C sample.
static void check_file(const char *page, const char *sample) {
    const char *file = file_of(page, sample);
    if (strstr(sample, "shaders/sprite.glsl")) {
        sandbox_write_json("glsl.scene.json",
                           sandbox_format("{'entities': [{'sprite': {'image': 'hero.png'},"
                                          " 'sprite_effect': {'shader': '%s'}}]}",
                                          file));
        assert_clean(page, sample,
                     run(GRAFT, "view", "glsl.scene.json", "--headless", "--frames", "3", "--size",
                         "32x32"));
    } else if (strstr(file, ".glsl")) {
        sandbox_write_json("glsl.material.json", sandbox_format("{'shader': '%s'}", file));
        assert_clean(page, sample,
                     run(GRAFT, "view", "glsl.material.json", "--headless", "--frames", "2",
                         "--size", "32x32"));
    } else if (count_of(file, ".") > 1 || strstr(sample, "\"extends\"")) {
        assert_clean(page, sample, run(GRAFT, "check", file));
    }
}

static void write_files(void) {
    REQUIRE(each_sample("json", write_file) && each_sample("glsl", write_file));
}

TEST(every_file_sample_loads) {
    write_files();
    compile("mygame", "GFT_MODULE(mygame);");
    sandbox_copy("mygame" DOT_LIBRARY, "build/mygame" DOT_LIBRARY);
    machine_make_folder(sandbox_path("content"));
    sandbox_copy(TEST_SOURCE_DIR "/tests/fixtures/sounds/tone.ogg", "sounds/hum.ogg");
    const char *const art[] = {"hero.json", "hero.png", "things.png", "far_hills.png"};
    for (size_t i = 0; i < GFT_COUNT(art); i++) {
        sandbox_copy(sandbox_format(TEST_SOURCE_DIR "/sdk/templates/2d/content/%s", art[i]),
                     art[i]);
    }
    each_sample("json", check_file);
    each_sample("glsl", check_file);
}

static const char *as_module(const char *sample) {
    static const char *const clauses[][2] = {
        {"\nGFT_STATE(", "state(game)"},     {"\nstatic void init(", "init"},
        {"\nstatic void attach(", "attach"}, {"\nstatic void step(", "step"},
        {"\nstatic void update(", "update"}, {"\nstatic void shutdown(", "shutdown"}};
    if (strstr(sample, "\nGFT_MODULE(")) {
        return sample;
    }
    if (!strstr(sample, "\nstatic ") && !strstr(sample, "\nGFT_STRUCT(")) {
        sample = sandbox_format("\nstatic void update(void) {%s}\n", sample);
    }
    const char *source = sandbox_format(
        "%sGFT_MODULE(sample, uses(actions), uses(animation), uses(audio), uses(capture), "
        "uses(collision),"
        " uses(draw), uses(ecs),"
        " uses(events), uses(frame), uses(input), uses(json), uses(memory), uses(navigation), "
        "uses(physics), uses(renderer),"
        " uses(resource), uses(scene), uses(spatial), uses(storage), uses(tuning), uses(ui),"
        " uses(tilemaps)",
        sample);
    for (size_t i = 0; i < GFT_COUNT(clauses); i++) {
        if (strstr(sample, clauses[i][0])) {
            source = sandbox_format("%s, %s", source, clauses[i][1]);
        }
    }
    return sandbox_format("%s);\n", source);
}

static void run_code(const char *page, const char *sample) {
    if (strncmp(sample, "\n// ", 4) == 0 && gft_path_ends_with(file_of(page, sample), ".h")) {
        sandbox_write(gft_path_name(file_of(page, sample)), sample);
        return;
    }
    const char *source = as_module(sample), *name = strstr(source, "\nGFT_MODULE(") + 12;
    name = sandbox_format("%.*s", (int)strcspn(name, ",)"), name);
    assert_clean(page, sample, try_compile(name, source, "-Werror=implicit-function-declaration"));
    sandbox_write_json("sample.json",
                       sandbox_format("{'extends': 'breakout', 'modules': ['counter', '%s'],"
                                      " 'remove': ['breakout', 'window', 'renderer'],"
                                      " 'settings': {'storage': {'folder': 'mine'}}}",
                                      name));
    assert_clean(page, sample, run(GRAFT, "run", "sample.json", "--headless", "--frames", "40"));
}

TEST(every_c_sample_compiles_and_runs) {
    write_files();
    assert_true(each_sample("c", run_code) > 20);
}

// A run is made headless, and is given an end if it has none.
#define PRELUDE \
    "set -e; graft() { case \"$*\" in" \
    " run*--frames*|run*--replay*) \"$0\" \"$@\" --headless --size 64x36;;" \
    " run*) \"$0\" $(echo \"$@\" | sed s/8080/0/) --headless --size 64x36 --frames 3;;" \
    " *) \"$0\" \"$@\";; esac; }\n"

static void ask_inspector(const char *page, const char *sample) {
    process demo = launch("env", "GRAFT_TOKEN=", GRAFT, "run", "--headless", "--size", "64x36",
                          "--inspect", "0");
    const char *address = strstr(sandbox_read(demo.err_path), "http://127.0.0.1:");
    REQUIRE(address && strstr(address, "#token="));
    sandbox_write("ask.sh", sandbox_format("set -e; GRAFT_TOKEN=%.32s\n"
                                           "curl() { command curl -sSf --noproxy '*' \"$@\"; }%s",
                                           strstr(address, "#token=") + 7, sample));
    sandbox_edit("ask.sh", "http://127.0.0.1:8080",
                 sandbox_format("%.*s", (int)(strstr(address, "/#") - address), address));
    assert_clean(page, sample, run("sh", "ask.sh"));
    process_succeeded(process_stop(&demo));
}

static void run_commands(const char *page, const char *sample) {
    if (strstr(sample, "\ncurl ")) {
        ask_inspector(page, sample);
    } else if (strncmp(sample, "\ngraft run", 10) == 0) {
        assert_clean(page, sample, run("sh", "-c", sandbox_format(PRELUDE "%s", sample), GRAFT));
    }
}

TEST(the_commands_that_run_and_inspect_a_game_work) {
    machine_set_variable("XDG_DATA_HOME", sandbox_path("data"));
    each_sample("sh", run_commands);
    assert_contains(sandbox_read("trace.json"), "\"ph\"");
    assert_int_equal(picture_read("now.png").width, 64);
}

// With this build as the checkout's, and the sandbox as the home folder. That is named ".", since a
// plain $(pkg-config) cannot pass on the spaces in its name.
static void follow(const char *page, const char *commands) {
    const char *script = sandbox_format("HOME=.; mkdir -p build; ln -sfn '" TEST_BINARY_DIR
                                        "' build/default\n" PRELUDE "%s",
                                        commands);
    assert_clean(page, commands, run("sh", "-c", script, GRAFT));
}

static const char *after_building(const char *page, const char *part) {
    return replaced(manual_block(page, part), "./dev build\n", "");
}

// The install test fetches Graft, by the consumer's file.
static void build_project(const char *page, const char *sample) {
    if (strstr(sample, "FetchContent")) {
        const char *consumer =
            sandbox_read(TEST_SOURCE_DIR "/tests/fixtures/consumer/CMakeLists.txt");
        for (sample = replaced(sample, "URL", "\"${GRAFT_URL}\""); *sample;) {
            assert_contains(consumer, take_line(&sample));
        }
        return;
    }
    sandbox_write(
        "CMakeLists.txt",
        sandbox_format("cmake_minimum_required(VERSION 3.21)\nproject(mine C)%s", sample));
    follow(page, "cmake -S . -B mine -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/.local\"\n"
                 "cmake --build mine; graft check mine/mygame.so; rm mine/mygame.so");
}

TEST(an_installed_graft_is_built_against_as_described) {
    const char *module = "#include <graft/graft.h>\nGFT_MODULE(mygame);\n";
    sandbox_write("mygame.c", module);
    sandbox_write("src/mygame.c", module);
    sandbox_write("src/enemies.c", "#include <graft/graft.h>\n");
    sandbox_copy(TEST_SOURCE_DIR "/tests/fixtures/consumer/embedder.c", "main.c");
    follow("installing.md", after_building("installing.md", "cmake --install build/default"));
    run_ok("sh", "-c", "test -d .local/lib || ln -s lib64 .local/lib");
    follow("installing.md", manual_block("installing.md", "pkg-config"));
    run_ok(sandbox_path(".local/bin/graft"), "check", "mygame.so");
    run_ok(sandbox_path("embedder"));
    assert_contains(sandbox_read("embedded.json"), "\"Ferry\"");
    assert_true(each_sample("cmake", build_project) >= 3);
}

TEST(a_new_game_is_shipped_as_described) {
    run_ok(GRAFT, "new", "mygame");
    const char *commands = replaced(manual_block("shipping.md", "graft bundle"), "\nrelease/mygame",
                                    "\nrelease/mygame --headless --size 64x36 --frames 1 --dump a");
    run_ok("sh", "-c", sandbox_format(PRELUDE "%s", commands), GRAFT);
    assert_contains(sandbox_read("a"), "\"Spin\"");
}

TEST(a_game_is_recorded_anew_as_described) {
    sandbox_copy(TEST_SOURCE_DIR "/tests/fixtures/replays/arena.player.json",
                 "tests/fixtures/replays/arena.player.json");
    follow("games.md", replaced(after_building("games.md", "--record"), "30000", "30"));
    assert_contains(sandbox_read("tests/fixtures/replays/arena.replay"), "gft_input_event");
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(every_link_leads_to_a_file_and_a_heading),
        WITH_PROCESSES(every_name_of_the_sdk_that_it_mentions_exists),
        WITH_PROCESSES(every_file_sample_loads),
        WITH_PROCESSES(every_c_sample_compiles_and_runs),
        WITH_PROCESSES(the_commands_that_run_and_inspect_a_game_work),
        WITH_PROCESSES(an_installed_graft_is_built_against_as_described),
        WITH_PROCESSES(a_new_game_is_shipped_as_described),
        WITH_PROCESSES(a_game_is_recorded_anew_as_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
