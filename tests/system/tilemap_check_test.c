// The commands on tile maps: `graft check` of one, and `graft run` of a game that has one.
// Labels: needs-tiled needs-renderer
#include "support/picture.h"
#include "support/process.h"

// One red tile in the middle of three, and an object with these properties.
static void write_map(const char *properties) {
    picture_write("art/red.png", 1, 1, (const uint32_t[]){0xff0000});
    sandbox_write("art/red.tsx",
                  "<tileset tilewidth='1' tileheight='1'><image source='red.png'/></tileset>");
    sandbox_write("level.tmx",
                  sandbox_format("<map width='3' height='1' tilewidth='1' tileheight='1'>\n"
                                 "<tileset firstgid='1' source='art/red.tsx'/>\n"
                                 "<layer><data encoding='csv'>0,1,0</data></layer><objectgroup>\n"
                                 "<object name='door'><properties>%s</properties></object>\n"
                                 "</objectgroup></map>",
                                 properties));
}

TEST(check_gives_a_maps_size_and_what_is_wrong_with_its_objects) {
    write_map("");
    assert_contains(run_ok(GRAFT, "check", "level.tmx").out,
                    "level.tmx: ok, 3x1, 2 layers, 1 object");
    write_map("<property name='Lock.key' value='1'/>");
    const char *line = run_ok(GRAFT, "check", "--json", "level.tmx").out;
    assert_contains(line, "level.tmx:4: the object \\\"door\\\": Lock: unknown component");
    assert_contains(line, "\"width\": 3, \"height\": 1, \"layers\": 2, \"objects\": 1");
    write_map("<property name='collider.radius' value='wide'/>");
    const outcome wrong = run(GRAFT, "check", "level.tmx");
    assert_int_equal(wrong.status, 1);
    assert_contains(wrong.out,
                    "level.tmx:4: the object \"door\": collider.radius: expected a number");
}

TEST(the_kit_shows_a_map_from_a_scene_file_alone) {
    write_map("");
    sandbox_write_json("graft.json",
                       "{'extends': 'kit', 'settings': {'scene': {'file': 'a.scene.json'}}}");
    sandbox_write_json("a.scene.json",
                       "{'entities': [{'canvas': {'size': [3, 1], 'background': '#00f'}},"
                       "{'tilemap': {'map': 'level.tmx'}}]}");
    run_ok(GRAFT, "run", ".", "--headless", "--frames", "1", "--size", "48x16", "--screenshot",
           "shot.png");
    const picture shot = picture_read("shot.png");
    assert_pixel(shot, 0.5, 0.5, 0xff0000);
    assert_pixel(shot, 0.3, 0.5, 0x0000ff);
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(check_gives_a_maps_size_and_what_is_wrong_with_its_objects),
        WITH_PROCESSES(the_kit_shows_a_map_from_a_scene_file_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
