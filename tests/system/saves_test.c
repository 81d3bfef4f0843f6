// A save as a player meets it: made by one process, and opened by another, a bundle or a replay.
// Labels: only-plain
#include "support/compile.h"

#define STONE TEST_SOURCE_DIR "/content/textures/stone.png"

// With no save it makes one, of three images and an event. Otherwise it opens that.
static const char game[] = CODE(
    GFT_STRUCT(Arrived, (int, number));
    GFT_STATE(Game, game, (gft_image, face), (gft_image, banner), (gft_image, flag));
    GFT_SETTINGS(Places, places, (gft_name, banner));
    GFT_LISTENER(report, Arrived, arrived) {
        gft_log_info("event %d: %u, %u and %u wide; wall at %g", arrived->number,
                     gft_image_get(game->face)->width, gft_image_get(game->banner)->width,
                     gft_image_get(game->flag)->width,
                     (double)gft_read(gft_scene->find("wall"), gft_transform)->position.x);
        gft_host->quit(true);
    }
    static void attach(void) { gft_events->listen(&report); }
    static void update(void) {
        gft_path face;
        if (gft_storage->exists("a.save")) {
            gft_storage->open_save("a.save", NULL);
        } else if (gft_storage->path("face.png", &face, NULL)) {
            game->face = gft_image_load(face.text);
            game->banner = gft_image_load(places->banner.text);
            game->flag = gft_images->create("flag", &(gft_image_data){.width = 7, .height = 1});
            gft_post(Arrived, 5);
            gft_storage->save("a.save", NULL);
        }
    }
    GFT_MODULE(game, uses(events), uses(ecs), uses(scene), uses(resource), uses(images),
               uses(storage), state(game), settings(places), attach, update););

#define BRIEFLY "--headless", "--frames", "5"

static void set_home(const char *folder) {
    machine_set_variable(TEST_ON_WINDOWS ? "APPDATA" : "XDG_DATA_HOME", sandbox_path(folder));
}

static void assert_reports(outcome result, const char *wall) {
    assert_contains(result.err, sandbox_format("event 5: 256, 256 and 7 wide; wall at %s", wall));
    assert_lacks(result.err, "error");
}

TEST(a_save_opens_whole_in_a_patched_bundle_on_another_machine_and_in_a_replay) {
    compile("game", game);
    sandbox_write_json(
        "toy.json",
        "{'modules': ['memory', 'resource', 'image', 'ecs', 'scene', 'storage', 'game'],"
        " 'content': ['art'], 'settings': {'scene': {'file': 'a.scene.json'}}}");
    sandbox_write_json("art/a.scene.json",
                       "{'entities': [{'name': 'wall', 'transform': {'position': 1}}]}");
    sandbox_copy(STONE, "home/toy/face.png");
    sandbox_copy(STONE, "downloads/banner.png");
    set_home("home");
    assert_reports(run_ok(GRAFT, "run", "toy.json", BRIEFLY, "--set",
                          sandbox_format("game.banner=%s", sandbox_path("downloads/banner.png"))),
                   "1");
    sandbox_remove("downloads");
    sandbox_move("home", "another home");
    set_home("another home");
    sandbox_edit("art/a.scene.json", "1", "2");
    run_ok(GRAFT, "bundle", "toy.json", "out");
    assert_reports(run_ok(sandbox_path("out/toy" DOT_PROGRAM), BRIEFLY), "2");
    assert_reports(run_ok(GRAFT, "run", "toy.json", BRIEFLY, "--record", "a.replay"), "2");
    sandbox_remove("another home");
    assert_reports(run_ok(GRAFT, "run", "toy.json", "--headless", "--replay", "a.replay"), "2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_save_opens_whole_in_a_patched_bundle_on_another_machine_and_in_a_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
