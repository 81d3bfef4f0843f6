// `graft bundle`: the optional modules that ship only if the game needs them.
// Labels: only-plain needs-draco needs-meshopt needs-webp needs-utf8proc needs-font needs-audio
#include "support/compile.h"

#include <graft/base64.h>

#define FORMATS TEST_SOURCE_DIR "/tests/fixtures/formats/"
#define WITH_PROCESSES(test) cmocka_unit_test_setup_teardown(test, sandbox_open, process_close)

// The game loads one file, and says whether that went well.
static void write_game(const char *file, const char *more_modules) {
    compile("game", sandbox_format(CODE(
        static void init(void) {
            const gft_resource_info info = gft_resource->info(gft_resource->load(NULL, "%s"));
            gft_log_info("loaded %%d", info.state == GFT_RESOURCE_READY && !info.warnings);
        }
        GFT_MODULE(game, uses(resource), init);), file));
    sandbox_write_json("base.json", "{'modules': ['memory', 'resource', 'image', 'model'],"
                                    " 'optional_modules': ['draco', 'meshopt', 'webp']}");
    sandbox_write_json("toy.json", sandbox_format("{'extends': 'base.json', 'modules': ['game'%s]}",
                                                  more_modules));
}

// Bundles the game, and returns which of the three it has. Each has its library and its notice, or
// else none of them and a line that says so.
static const char *bundle_modules(void) {
    static const char *const names[] = {"draco", "meshopt", "webp"};
    const char *log = run_ok(GRAFT, "bundle", "toy.json", "out").err;
    const char *manifest = sandbox_read("out/graft-bundle.json");
    const char *shipped = "";
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        const int count = count_of(manifest, sandbox_format("modules/%s", names[i]));
        assert_int_equal(count_of(log, sandbox_format("\"%s\" is left out", names[i])), !count);
        assert_int_equal(count_of(manifest, sandbox_format("licenses/lib%s", names[i])) > 0, count);
        assert_int_equal(count_of(manifest, names[i]) > 0, count);
        assert_int_equal(count_of(sandbox_read("out/data/toy.json"), names[i]), count);
        shipped = count ? sandbox_format("%s%s ", shipped, names[i]) : shipped;
    }
    return shipped;
}

static void assert_bundle_loads(void) {
    assert_string_equal(run_ok(sandbox_path("out/toy" DOT_PROGRAM), "--frames", "1").err,
                        "[game] loaded 1\n");
}

TEST(a_file_brings_the_module_that_it_needs_whatever_its_name) {
    static const char *const cases[][2] = {{"cube-draco.glb", "draco "},
                                           {"cube-meshopt.glb", "meshopt "},
                                           {"cube-webp.glb", "webp "},
                                           {"quarters.webp", "webp "},
                                           {"quarters-turned.jpg", ""}};
    write_game("art/thing.data", "");
    sandbox_copy(FORMATS "cube-draco.glb", "unnamed.data");
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        sandbox_copy(sandbox_format(FORMATS "%s", cases[i][0]), "art/thing.data");
        assert_string_equal(bundle_modules(), cases[i][1]);
        assert_bundle_loads();
    }
}

TEST(a_file_is_found_within_base64_wherever_it_begins) {
    write_game("notes.txt", "");
    for (size_t before = 0; before < 3; before++) {
        uint8_t bytes[128] = {0};
        char digits[256];
        const gft_bytes image = sandbox_read_bytes(FORMATS "quarters.webp");
        memcpy(bytes + before, image.data, image.size);
        gft_base64_encode((gft_bytes){bytes, before + image.size}, digits);
        sandbox_write("notes.txt", digits);
        assert_string_equal(bundle_modules(), "webp ");
    }
}

TEST(a_string_in_the_game_or_a_line_in_the_set_keeps_a_module) {
    write_game("player:photo.WEBP", ", 'meshopt'");
    assert_string_equal(bundle_modules(), "meshopt webp ");
}

TEST(a_font_brings_its_module_and_a_sound_or_a_listener_brings_audio) {
    static const char *const cases[][2] = {
        {"{}", ""},
        {"{'text': {'font': 'a.ttf'}}", "modules/font"},
        {"{'listener': {}}", "modules/audio"},
        {"{'sound_source': {'sound': 'a.wav'}}", "modules/audio"},
    };
    compile("game", "GFT_MODULE(game, uses(scene));");
    sandbox_write_json(
        "toy.json",
        "{'modules': ['memory', 'resource', 'image', 'ecs', 'scene', 'draw', 'sound', 'game'],"
        " 'optional_modules': ['font', 'audio'], 'settings': {'scene': {'file': 'a.scene.json'}}}");
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        sandbox_write_json("a.scene.json", sandbox_format("{'entities': [%s]}", cases[i][0]));
        if (strstr(cases[i][0], "a.ttf")) {
            sandbox_copy(TEST_SOURCE_DIR "/tests/fixtures/fonts/rtl.ttf", "a.ttf");
        } else if (strstr(cases[i][0], "a.wav")) {
            sandbox_copy(TEST_SOURCE_DIR "/content/breakout/sounds/bounce.wav", "a.wav");
        }
        run_ok(GRAFT, "bundle", "toy.json", "out");
        const char *manifest = sandbox_read("out/graft-bundle.json");
        assert_int_equal(count_of(manifest, "modules/font") + count_of(manifest, "modules/audio"),
                         i > 0);
        assert_contains(manifest, cases[i][1]);
        assert_int_equal(count_of(manifest, "licenses/libharfbuzz") > 0, i == 1);
        assert_string_equal(
            run_ok(sandbox_path("out/toy" DOT_PROGRAM), "--headless", "--frames", "1").err, "");
        if (i == 1) {
            sandbox_remove("a.ttf");
        }
    }
}

#define SCORE "GFT_INTERFACE(score, 1, (void, add, (void)));\n"

static void write_modules_of_its_own(void) {
    compile(
        "score",
        SCORE CODE(
        static void add(void) { gft_log_info("sheet.txt"); }
        static const gft_score_api api = {add};
        GFT_MODULE(score, provides(score, api), shipped_for("high_score"));));
    compile("poems", SCORE CODE(
        GFT_RESOURCE(Poem, char);
        static bool decode(gft_load *load) { return (load->data = load->path); }
        static void attach(void) {
            gft_resource->loader(&(gft_loader){
                .name = "poem", .type = gft_type_of(Poem), .extensions = ".poem", .decode = decode});
        }
        GFT_MODULE(poems, uses(resource), optional(score), attach, shipped_for(""));));
    compile("plain", "GFT_MODULE(plain);");
    sandbox_write("sheet.txt", "KHR_draco_mesh_compression");
    sandbox_edit("toy.json", "]}", "], \"optional_modules\": [\"score\", \"poems\", \"plain\"]}");
}

TEST(one_need_leads_to_the_next) {
    write_game("", "");
    write_modules_of_its_own();
    assert_string_equal(bundle_modules(), "");
    assert_contains(sandbox_read("out/data/toy.json"), "plain");
    assert_lacks(sandbox_read("out/graft-bundle.json"), "score");
    assert_lacks(sandbox_read("out/graft-bundle.json"), "poems");
    // Its extension needs `poems`, which can use `score`, which names a file that needs `draco`.
    sandbox_write("ode.poem", "");
    assert_string_equal(bundle_modules(), "draco ");
    assert_contains(sandbox_read("out/data/toy.json"), "poems");
}

TEST(a_file_ships_if_it_is_named_with_its_accents_in_the_other_form) {
    write_game("caf\xc3\xa9/a.obj", "");
    sandbox_write("cafe\xcc\x81/a.obj",
                  "mtllib the\xcc\x81.mtl\nmtllib \u0623.mtl\nmtllib \u0bcb.mtl\nv 0 0 0\nv 1 0 "
                  "0\nv 0 1 0\nusemtl m\nf 1 2 3\n");
    sandbox_write("cafe\xcc\x81/th\xc3\xa9.mtl", "newmtl m\nKd 1 0 0\n");
    sandbox_write("cafe\xcc\x81/the.mtl", "");
    sandbox_write("cafe\xcc\x81/\u0627\u0654.mtl", "newmtl arabic\n");
    sandbox_write("cafe\xcc\x81/\u0bc7\u0bbe.mtl", "newmtl tamil\n");
    assert_lacks(run_ok(GRAFT, "bundle", "toy.json", "out").err, "warning");
    assert_lacks(sandbox_read("out/graft-bundle.json"), "the.mtl");
    assert_bundle_loads();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_file_brings_the_module_that_it_needs_whatever_its_name),
        WITH_PROCESSES(a_file_is_found_within_base64_wherever_it_begins),
        WITH_PROCESSES(a_string_in_the_game_or_a_line_in_the_set_keeps_a_module),
        WITH_PROCESSES(a_font_brings_its_module_and_a_sound_or_a_listener_brings_audio),
        WITH_PROCESSES(one_need_leads_to_the_next),
        WITH_PROCESSES(a_file_ships_if_it_is_named_with_its_accents_in_the_other_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
