// Discovering what modules offer: `graft describe`, `schema` and `list`, and `check` within a game.
// Labels: only-linux only-plain
#include "support/compile.h"

#define CONTENT TEST_SOURCE_DIR "/content"
// Debian's own, which is the one that has its packages.
#define PYTHON "/usr/bin/python3"

static void write_game(void) {
    compile("bags", CODE(
        GFT_ENUM(Cloth, CLOTH_WOOL, CLOTH_RAW_SILK);
        GFT_STRUCT(Strap, (float, length, 0.5f) range(0, INFINITY));
        GFT_STRUCT(Bag, (int, renamed(pockets, slots), 8) help("How many, at most") range(1, 99),
                   (Cloth, cloth), (Strap, strap), (fixed(bool, 2), open));
        GFT_STRUCT(Torn, (gft_entity, bag));
        GFT_STRUCT(Sold, (int, price));
        GFT_STATE(Shop, shop, (int, sales));
        GFT_SETTINGS(Prices, prices, (float, tax, 0.25f) help("Of each sale"));
        GFT_INTERFACE(bags, 2, (bool, put, (gft_entity bag, const char *item)));
        GFT_RESOURCE(Pattern, char);
        static bool put(gft_entity bag, const char *item) { return false; }
        static const gft_bags_api table = {put};
        GFT_SYSTEM(wear, write(Bag, bag), phase(UPDATE)) { gft_log_error("it has run"); }
        GFT_LISTENER(on_torn, Torn, torn) {}
        static bool decode(gft_load *load) { return (load->data = "") && load->bytes.size < 5 || gft_fail(&load->error, "too long"); }
        static void init(void) { gft_add(gft_scene->spawn("stock"), Bag); }
        static void attach(void) {
            gft_ecs->system(&wear);
            gft_events->listen(&on_torn);
            gft_resource->loader(&(gft_loader){.name = "pattern", .type = gft_type_of(Pattern), .extensions = ".knit .weave", .decode = decode});
        }
        GFT_MODULE(bags, provides(bags, table), uses(ecs), uses(scene), uses(events), uses(resource), posts(Sold),
                   formats(strap = Strap), state(shop), settings(prices), init, attach);));
    sandbox_write_json(
        "graft.json",
        "{'modules': ['memory', 'resource', 'ecs', 'scene', 'bags'],"
        " 'settings': {'bags': {'tax': 0.5}, 'scene': {'file': 'absent.scene.json'}}}");
}

TEST(describe_prints_all_that_a_module_offers) {
    write_game();
    assert_string_equal(strchr(run_ok(GRAFT, "describe", ".", "bags").out, '\n') + 1,
                        "  needs: ecs scene events resource\n"
                        "  listens to: Torn\n"
                        "  settings\n"
                        "    tax: float = 0.25, here 0.5  -- Of each sale\n"
                        "  component Bag\n"
                        "    slots: int = 8, from 1, up to 99  -- How many, at most\n"
                        "    cloth: Cloth = \"wool\", one of [\"wool\", \"raw_silk\"]\n"
                        "    strap: Strap\n"
                        "      length: float = 0.5, from 0\n"
                        "    open: fixed(bool, 2) = [false, false]\n"
                        "  event Sold\n"
                        "    price: int = 0\n"
                        "  event Torn\n"
                        "    bag: gft_entity = null\n"
                        "  system wear, in the phase update\n"
                        "  interface bags, version 2\n"
                        "    bool put(gft_entity bag, const char *item)\n"
                        "  loads Pattern from .knit .weave\n");
    const char *json = run_ok(GRAFT, "describe", "--json").out;
    assert_contains(json,
                    "{\"name\": \"slots\", \"type\": \"int\", \"help\": \"How many, at most\", "
                    "\"minimum\": 1, \"maximum\": 99, \"default\": 8}");
    assert_contains(json, "\"extensions\": [\".scene.json\", \".prefab.json\"]");
    assert_contains(run(GRAFT, "describe", ".", "bag").err, "did you mean \"bags\"?");
    compile("bags", "static void attach(void) { GFT_ASSERT(false); } GFT_MODULE(bags, attach);");
    sandbox_write_json("graft.json", "{'modules': ['bags']}");
    const outcome broken = run(GRAFT, "describe");
    assert_int_equal(broken.status, 1);
    assert_contains(broken.err, "failed assertion");
}

TEST(every_setting_and_component_of_the_engine_has_help) {
    const char *const sets[] = {"kit", "inspect", "counted"};
    for (size_t i = 0; i < GFT_COUNT(sets); i++) {
        sandbox_write_json("graft.json", sandbox_format("{'extends': ['%s', '%s']}",
                                                        i == 1 ? "kit" : "", sets[i]));
        sandbox_write("described.json", run_ok(GRAFT, "describe", ".", "--json").out);
        const outcome lacking = run_ok(
            PYTHON, "-c",
            "import json\n"
            "modules = [m for m in json.load(open('described.json'))['modules'] if m['name'] != "
            "'demo']\n"
            "fields = [(m['name'], f) for m in modules for f in m['settings']]\n"
            "fields += [(c['name'], f) for m in modules for c in m['components'] for f in "
            "c['fields']]\n"
            "assert len(fields) > 60\n"
            "print(*[owner + '.' + f['name'] for owner, f in fields if 'help' not in f], end='')");
        assert_string_equal(lacking.out, "");
    }
}

static outcome validate(const char *schema, const char *files) {
    return run("sh", "-c",
               sandbox_format(PYTHON " \"$0/tests/support/validate.py\" schemas/%s.schema.json %s",
                              schema, files),
               TEST_SOURCE_DIR);
}

static void assert_all_valid(const char *schema, const char *folders, const char *pattern) {
    const outcome result = validate(
        schema, sandbox_format("$(cd \"$0\"; find %s %s -not -path '*/build/*' | sed \"s|^|$0/|\")",
                               folders, pattern));
    if (result.status != 0 || !strstr(result.out, "is valid")) {
        FAIL("%s%s", result.out, result.err);
    }
}

#define SCENES "\\( -name '*.scene.json' -o -name '*.prefab.json' \\)"

TEST(the_built_in_content_fits_the_schemas) {
    static const char *const games[][2] = {{"arena", "content/arena"},
                                           {"breakout", "content/breakout"},
                                           {"tumble", "content/tumble"},
                                           {"demo", "content/scenes/demo*"},
                                           {"server", "content/scenes/ports*"}};
    for (size_t i = 0; i < GFT_COUNT(games); i++) {
        run_ok(GRAFT, "schema", games[i][0], "schemas");
        assert_all_valid("scene", games[i][1], SCENES);
        assert_all_valid("set", "content/sets", "-name '*.json'");
        if (i < 2) {
            assert_all_valid("rules", games[i][1], "-name rules.json");
        }
    }
    run_ok(GRAFT, "schema", "kit", "schemas");
    assert_all_valid("set", "sdk", "-name graft.json");
    assert_all_valid("sheet", "sdk", "-name '*.sheet.json'");
    assert_all_valid("material", "content sdk", "-name '*.material.json'");
    assert_all_valid("actions", "content sdk", "-name '*.actions.json'");
    assert_all_valid("animator", "content sdk", "-name '*.animator.json'");
    run_ok(GRAFT, "new", "hills", "--template", "2d");
    run_ok(GRAFT, "schema", "hills", "schemas");
    assert_all_valid("scene", "sdk/templates/2d", SCENES);
}

static const char *verdict_on(const char *schema, const char *json) {
    sandbox_write_json("file.json", json);
    return validate(schema, "file.json").out;
}

TEST(the_schemas_know_the_games_own_components_and_settings) {
    write_game();
    run_ok(GRAFT, "schema", ".", "schemas");
    assert_contains(sandbox_read("schemas/scene.schema.json"),
                    "\"description\": \"How many, at most\"");
    const char *good =
        "{'$schema': 'x', 'version': 1, 'entities': [{'transform': {'scale': 2}, 'children': ["
        "{'gft_transform': null, 'Bag': {'pockets': 3, 'cloth': 'SILK', 'strap': {'length': "
        "'inf'}}}]}]}";
    assert_contains(verdict_on("scene", good), "is valid");
    sandbox_write_json("good.scene.json", good);
    run_ok(GRAFT, "check", "good.scene.json");
    static const char *const bad[] = {"'Bag': {'slotz': 3}",
                                      "'Bag': {'slots': 100}",
                                      "'Bag': {'cloth': 'felt'}",
                                      "'Bga': {}",
                                      "'Shop': {}",
                                      "'transform': {'position': [1, 2]}",
                                      "'overrides': {'lid': {'name': 'a'}}"};
    for (size_t i = 0; i < GFT_COUNT(bad); i++) {
        assert_contains(verdict_on("scene", sandbox_format("{'entities': [{%s}]}", bad[i])),
                        "$.entities[0]");
    }
    assert_contains(verdict_on("set", "{'settings': {'bags': {'tux': 1}}}"),
                    "'tux' was unexpected");
    assert_contains(verdict_on("strap", "{'length': -1}"), "less than the minimum");
}

TEST(each_build_of_a_new_game_renews_the_schemas_that_vs_code_is_told_of) {
    run_ok(GRAFT, "new", "mygame");
    run_ok(GRAFT, "build", "mygame");
    run_ok(PYTHON, "-c",
           "import json\n"
           "for s in json.load(open('mygame/.vscode/settings.json'))['json.schemas']:\n"
           "    json.load(open('mygame/' + s['url']))");
    sandbox_edit("mygame/src/mygame.c", "(float, speed, 90)", "(float, speed, 90), (int, wobble)");
    run_ok("cmake", "--build", "mygame/build");
    assert_contains(sandbox_read("mygame/build/schemas/scene.schema.json"), "\"wobble\"");
    run_ok(GRAFT, "new", "inventory", "--add-to", "mygame");
    run_ok(GRAFT, "build", "mygame");
    sandbox_edit("inventory/include/inventory.h", "(float, spin, 90)",
                 "(int, weight), (float, spin, 90)");
    run_ok(GRAFT, "build", "mygame");
    assert_contains(sandbox_read("mygame/build/schemas/scene.schema.json"), "\"weight\"");
}

TEST(check_and_view_use_the_modules_of_the_game_that_a_file_is_in) {
    write_game();
    sandbox_write_json("levels/bad.scene.json", "{'entities': [{'Bag': {'slotz': 3}}]}");
    sandbox_write_json("levels/odd.scene.json", "{'entities': [{'Rucksack': {}}]}");
    sandbox_write_json("levels/good.scene.json",
                       "{'entities': [{'name': 'shown', 'Bag': {'slots': 3}}]}");
    sandbox_write("long.knit", "plain, purl");
    const outcome checked =
        run(GRAFT, "check", "levels/bad.scene.json", "levels/odd.scene.json", "long.knit",
            (CONTENT "/materials/gold.material.json"), "levels/good.scene.json");
    assert_int_equal(checked.status, 1);
    assert_contains(checked.out, "unknown key \"slotz\"; did you mean \"slots\"?");
    assert_contains(checked.out, "unknown component \"Rucksack\"");
    assert_contains(checked.out, "too long");
    assert_contains(checked.out, "gold.material.json: ok\nlevels/good.scene.json: ok\n");
    const outcome viewed = run_ok(GRAFT, "view", "levels/good.scene.json", "--headless", "--size",
                                  "64x64", "--frames", "3", "--dump", "world.json");
    assert_lacks(viewed.err, "error");
    assert_contains(sandbox_read("world.json"), "\"Bag\": {\"slots\": 3");
    assert_lacks(sandbox_read("world.json"), "stock");
}

TEST(a_picture_runs_no_code_and_a_broken_game_is_named) {
    sandbox_write_json("graft.json", "{'tools': ['builder'], 'modules': ['absent'],"
                                     " 'settings': {'builder': {'command': ['touch', 'ran']}}}");
    sandbox_copy(CONTENT "/textures/floor.png", "floor.png");
    assert_lacks(run_ok(GRAFT, "check", "floor.png").out, "warning");
    run_ok(GRAFT, "view", "floor.png", "--headless", "--size", "64x64", "--frames", "1");
    assert_int_not_equal(run("test", "-e", "ran").status, 0);
    sandbox_write("a.material.json", "{}");
    assert_contains(run_ok(GRAFT, "check", "a.material.json").out, "without the modules of");
    run_ok("chmod", "1777", ".");
    assert_lacks(run_ok(GRAFT, "check", "a.material.json").out, "warning");
}

TEST(list_gives_json_and_unknown_names_get_the_nearest) {
    const char *json = run_ok(GRAFT, "list", "--json").out;
    assert_contains(json, "{\"sets\": [{\"name\": \"arena\", ");
    assert_contains(json, "input.so\", \"provides\": [\"input\"], \"needs\": [\"frame\"");
    sandbox_write("mygame/graft.json", "{}");
    assert_contains(run(GRAFT, "list", "mygam").err, "did you mean \"mygame\"?");
    assert_string_equal(run(GRAFT, "list", "mygam", "--json").out, "");
    assert_contains(run(GRAFT, "lsit").err, "did you mean \"list\"?");
    assert_contains(run(GRAFT, "run", "--relase").err, "did you mean \"--release\"?");
    assert_contains(run(GRAFT, "new", "a", "--template", "modul").err, "did you mean \"module\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(describe_prints_all_that_a_module_offers),
        WITH_PROCESSES(every_setting_and_component_of_the_engine_has_help),
        WITH_PROCESSES(the_built_in_content_fits_the_schemas),
        WITH_PROCESSES(the_schemas_know_the_games_own_components_and_settings),
        WITH_PROCESSES(each_build_of_a_new_game_renews_the_schemas_that_vs_code_is_told_of),
        WITH_PROCESSES(check_and_view_use_the_modules_of_the_game_that_a_file_is_in),
        WITH_PROCESSES(a_picture_runs_no_code_and_a_broken_game_is_named),
        WITH_PROCESSES(list_gives_json_and_unknown_names_get_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
