// Save this file while a game runs that extends this folder: it is rebuilt and swapped in.
#include "NEW_GAME.h"

// A game gives these in its graft.json, under "settings".
GFT_SETTINGS(NEW_GAME_settings, settings,
    (int, capacity, 100) help("The most that can be collected") range(0, INFINITY));

GFT_STATE(NEW_GAME_state, held, (int, total));

GFT_SYSTEM(spin_items, write(gft_transform, transform), read(NEW_GAME_item, item)) {
    gft_turn(transform, GFT_UP, item->spin * dt);
}

static bool collect(gft_entity entity) {
    const NEW_GAME_item *item = gft_read(entity, NEW_GAME_item);
    if (!item || item->worth > settings->capacity - held->total) {
        return false;
    }
    held->total += item->worth;
    gft_post(NEW_GAME_collected, .total = held->total);
    gft_scene->destroy(entity);
    return true;
}

static int total(void) {
    return held->total;
}

static const gft_NEW_GAME_api table = {.collect = collect, .total = total};

static void attach(void) {
    gft_ecs->system(&spin_items);
}

GFT_MODULE(NEW_GAME, provides(NEW_GAME, table), uses(ecs), uses(events), uses(scene),
           posts(NEW_GAME_collected), settings(settings), state(held), attach);
