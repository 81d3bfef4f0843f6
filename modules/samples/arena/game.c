// Starts a game, moves between screens, and keeps the records. The other files build on this one.
#include "arena.h"

GFT_TAG(Cast); // what a new game clears away

gft_vec3 hero_position(void) {
    const gft_transform *t = gft_read(game->hero, gft_transform);
    return t ? t->position : (gft_vec3){0, HEIGHT, 0};
}

gft_entity spawn_prefab(const char *prefab, gft_vec3 position) {
    const gft_entity entity = gft_scene->instantiate(prefab);
    if (gft_get(entity, gft_transform)) {
        gft_get(entity, gft_transform)->position = position;
        gft_add(entity, Cast);
    }
    return entity;
}

void read_records(void) {
    gft_storage->read("records.json", gft_type_of(Records), &game->records, NULL);
    game->has_save = gft_storage->exists(SAVE);
}

void write_records(void) {
    gft_storage->write("records.json", gft_type_of(Records), &game->records, NULL);
}

void save_best_score(void) {
    if (game->score > game->records.best) {
        game->records.best = game->score;
        write_records();
    }
}

void show_screen(Screen screen) {
    if (screen == WON || screen == LOST) {
        gft_log_info("%s with %d points", screen == WON ? "won" : "lost", game->score);
    }
    save_best_score();
    game->screen = screen;
    gft_frame->set_paused(screen != PLAYING);
}

void start_game(void) {
    gft_destroy_all(Cast);
    *game = (Arena){.rest = gft_timer_in(rules()->rest_seconds),
                    .random = game->random,
                    .records = game->records,
                    .has_save = game->has_save};
    game->hero = spawn_prefab("hero.prefab.json", (gft_vec3){0, HEIGHT, 0});
    show_screen(PLAYING);
}
