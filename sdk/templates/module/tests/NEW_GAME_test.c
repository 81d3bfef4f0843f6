// Run it with `graft build && ctest --test-dir build --output-on-failure`.
#include "NEW_GAME.h"

#include <graft/testing.h>

// The test is a module too, and so calls interfaces as a game does.
GFT_MODULE(test, uses(ecs), uses(input), uses(scene), uses(NEW_GAME));

static gft_entity make_item(int worth) {
    const gft_entity item = gft_scene->spawn("item");
    gft_set(item, NEW_GAME_item, .worth = worth);
    return item;
}

static void collecting_adds_up_until_there_is_no_room(void) {
    gft_test_start("tests");
    gft_test_check(gft_NEW_GAME->collect(make_item(7)));
    gft_test_check(gft_test_expect(NEW_GAME_collected)->total == 7);
    gft_test_check(!gft_NEW_GAME->collect(make_item(4)));
    gft_test_check(gft_how_many(NEW_GAME_item) == 1);
    gft_test_check(gft_test_stop());
}

static void the_total_outlasts_a_reload(void) {
    gft_test_start("tests");
    gft_NEW_GAME->collect(make_item(3));
    gft_test_reload("NEW_GAME");
    gft_test_check(gft_NEW_GAME->total() == 3);
    gft_test_check(gft_test_stop());
}

int main(void) {
    collecting_adds_up_until_there_is_no_room();
    the_total_outlasts_a_reload();
    return 0;
}
