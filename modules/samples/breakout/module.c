// The breakout module: loads the table, and registers the game and its screens.
#include "breakout.h"

static void init(void) {
    game->random = gft_random_seeded(gft_host->options()->seed);
    gft_storage->read("records.json", gft_type_of(Records), &game->records, NULL);
    gft_scene->load("table.scene.json");
    start_game();
    show_screen(TITLE);
}

static void attach(void) {
    attach_play();
    gft_frame->hook(GFT_PHASE_UPDATE, "update_screen", update_screen);
}

static void shutdown(void) {
    save_best_score();
}

GFT_MODULE(breakout, uses(ecs), uses(scene), uses(events), uses(frame), uses(input), uses(actions),
           uses(collision), uses(draw), uses(ui), uses(audio), uses(tuning), uses(storage),
           state(game), init, attach, shutdown, formats(rules = Rules));
