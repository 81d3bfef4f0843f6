// The arena's state and rules, and what its files share.
#ifndef ARENA_H
#define ARENA_H

#include <graft/graft.h>

enum { WALLS = 1, ENEMIES = 2 }; // the collision layers that are solid

#define SAVE "game.save"
#define HEIGHT 0.5f // of everything that moves

GFT_STRUCT(Wave,
    (array(gft_name), prefabs), // each enemy is one of these, by chance
    (int, count, 100),
    (int, per_step, 1), // that come in
    (int, bolts, 1)); // in each of the hero's volleys

// rules.json
GFT_STRUCT(Rules,
    (array(Wave), waves),
    (float, gate_distance, 28), // from the middle
    (float, rest_seconds, 2),   // between waves
    (float, volley_seconds, 0.15f),
    (float, spread, 6), // degrees between a volley's bolts
    (float, nova_seconds, 5),
    (float, nova_radius, 10),
    (gft_music, music),
    (gft_sound, shot),
    (gft_sound, shatter),
    (gft_sound, nova),
    (gft_sound, hurt),
    (gft_sound, fanfare));

GFT_STRUCT(Hero, (float, health, 100), (float, speed, 9), (float, sight, 18));
GFT_STRUCT(Enemy, (float, speed, 3), (int, health, 1), (float, bite, 8), (int, points, 1));

// What stays from one run to the next, whichever save is opened.
GFT_STRUCT(Records, (int, best), (float, volume, 0.8f));

GFT_ENUM(Screen, TITLE, PLAYING, PAUSED, WON, LOST);

GFT_STATE(Arena, game,
    (Screen, screen),
    (int, score),
    (int, wave),
    (int, entered), // of this wave's enemies
    (gft_entity, hero),
    (gft_timer, rest),
    (gft_timer, volley),
    (gft_timer, nova),
    (gft_timer, pain),
    (gft_random, random),
    (Records, records),
    (bool, has_save));

static inline const Rules *rules(void) {
    return gft_tuned(Rules, "rules.json");
}

// game.c
// The hero's position; the middle if there is no hero.
gft_vec3 hero_position(void);
gft_entity spawn_prefab(const char *prefab, gft_vec3 position);
void read_records(void);
void write_records(void);
void save_best_score(void);
void show_screen(Screen screen);
void start_game(void);

// fight.c
void attach_fight(void);
void fight(const Wave *wave);

// screens.c
void update_screen(void);

#endif
