// Breakout's state and rules, and what its files share. Lengths are in the canvas's units.
#ifndef BREAKOUT_H
#define BREAKOUT_H

#include <graft/graft.h>

// rules.json
GFT_STRUCT(Rules,
    (array(gft_name), levels),
    (int, lives, 3),
    (float, paddle_speed, 900),
    (float, ball_speed, 460),
    (float, ball_gain, 4), // in speed, for each brick that it hits
    (float, gift_chance, 0.2f),
    (float, wide_seconds, 12),
    (gft_music, music),
    (gft_sound, bounce),
    (gft_sound, crack),
    (gft_sound, gift),
    (gft_sound, miss),
    (gft_sound, fanfare));

// What stays from one run to the next.
GFT_STRUCT(Records, (int, best), (float, volume, 0.8f), (bool, music, true));

GFT_ENUM(Screen, TITLE, PLAYING, PAUSED, WON, LOST);

GFT_STATE(Breakout, game,
    (Screen, screen),
    (int, score),
    (int, lives),
    (int, level),
    (gft_scene_file, bricks),
    (gft_timer, wide),
    (gft_random, random),
    (Records, records));

static inline const Rules *rules(void) {
    return gft_tuned(Rules, "rules.json");
}

// breakout.c
void write_records(void);
void save_best_score(void);
void show_screen(Screen screen);
void start_game(void);
void attach_play(void);

// screens.c
void update_screen(void);

#endif
