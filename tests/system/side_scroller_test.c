// The template of `graft new --template 2d`, played from its start to its flag.
// Labels: only-linux needs-renderer needs-tiled
#include "support/compile.h"
#include "support/picture.h"

// It runs right, and first falls into a pit. From then on it jumps at walls and edges.
static const char bot[] = CODE(
    GFT_STATE(Bot, bot, (int, falls), (float, x), (int, leap), (bool, has_won));
    static void press(gft_key key, bool down) {
        gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_KEY, .key = (int)key, .amount = down});
    }
    static void update(void) {
        const gft_entity hero = gft_scene->find("hero");
        const gft_character *character = gft_read(hero, gft_character);
        const gft_vec3 at = gft_world_pose(hero).position;
        const gft_ray ahead = {{at.x + 4, at.y, 0}, {0, 1, 0}, 90};
        const bool is_edge = gft_is_null(gft_collision->ray(&ahead, GFT_ALL_LAYERS).entity);
        bot->falls += at.x < bot->x - 100;
        bot->x = at.x;
        if (bot->falls && character->grounded && !bot->leap && (is_edge || character->wall_count)) {
            bot->leap = 25;
        }
        bot->leap -= bot->leap > 0;
        press(GFT_KEY_RIGHT, true);
        press(GFT_KEY_SPACE, bot->leap > 1);
        const char *score = gft_read(gft_scene->find("panel/score"), gft_text)->text;
        if (strstr(score, "Made it") && !bot->has_won) {
            bot->has_won = true;
            gft_log_info("%s coins and %d fall", score, bot->falls);
            gft_host->quit(true);
        }
    }
    GFT_MODULE(bot, uses(collision), uses(ecs), uses(input), uses(scene), state(bot), update););

TEST(the_hero_collects_coins_comes_back_from_a_pit_and_reaches_the_flag) {
    run_ok(GRAFT, "new", "hop", "--template", "2d");
    compile("bot", bot);
    sandbox_edit("hop/graft.json", "\"build/hop\"", "\"build/hop\", \"../bot\"");
    const outcome played =
        run_ok(GRAFT, "run", "hop", "--headless", "--size", "320x180", "--frames", "2000",
               "--screenshot", "shot.png", "--dump", "world.json");
    assert_contains(played.err, "[bot] Made it with ");
    assert_contains(played.err, " coins and 1 fall");
    assert_lacks(played.err, "with 0 coins");
    assert_lacks(played.err, "error");
    assert_lacks(played.err, "warning");
    assert_contains(sandbox_read("world.json"), "\"center\": [800, "); // at the map's right edge

    const picture shot = picture_read("shot.png");
    assert_pixel(shot, 0.5, 0.01, 0xc9ecf5);
    assert_true(picture_share_near(shot, 0x8a5a3c, 0) > 0.1);    // the earth
    assert_true(picture_share_near(shot, 0xf2a54a, 0) > 0.0005); // the hero
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(the_hero_collects_coins_comes_back_from_a_pit_and_reaches_the_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
