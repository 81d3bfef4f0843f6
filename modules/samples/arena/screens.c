// The arena's menus and its HUD.
#include "arena.h"

static void draw_hud(void) {
    const Hero *hero = gft_read(game->hero, Hero);
    const gft_vec2 size = gft_draw->size(GFT_PLANE_FIXED);
    const gft_color red = gft_color_hex(0xe0394f), blue = gft_color_hex(0x1c8fc0);
    if (game->screen == PLAYING && gft_timer_running(game->pain)) {
        gft_draw->outline((gft_rect){0, 0, size.x, size.y}, red, 0,
                          40 * gft_timer_left(game->pain));
    }
    if (game->screen == PLAYING && gft_timer_running(game->rest)) {
        char text[96];
        (void)snprintf(text, sizeof text, "Wave %d of %u", game->wave + 1, rules()->waves.count);
        gft_draw->text(text, gft_vec2_make(size.x / 2, size.y / 5),
                       &(gft_text_style){.size = 56, .align = GFT_ALIGN_CENTER, .bold = true});
    }
    if (gft_ui->begin("gauges", &(gft_ui_panel){.offset = {12, 12}, .width = 280, .bare = true})) {
        const float charge = 1 - gft_timer_left(game->nova) / rules()->nova_seconds;
        gft_ui->bar("Health", hero ? hero->health / gft_defaults(Hero).health : 0, red);
        gft_ui->bar(charge < 1 ? "Nova" : "Nova: Space", charge, blue);
        gft_ui_print("Score %d     Enemies %u", game->score, gft_how_many(Enemy));
        gft_ui->end();
    }
}

static void save_and_leave(void) {
    if (gft_storage->save(SAVE, NULL)) {
        game->has_save = true;
        show_screen(TITLE);
    }
}

// The save was made on the pause screen, and so comes back on it.
static void continue_game(void) {
    game->has_save = gft_storage->open_save(SAVE, NULL);
    if (game->has_save) {
        read_records();
        gft_log_info("continued in wave %d with %d points", game->wave + 1, game->score);
    }
}

static void menu(void) {
    static const char *const headings[] = {
        [TITLE] = "ARENA", [PAUSED] = "Paused", [WON] = "Victory", [LOST] = "Overrun"};
    const Screen screen = game->screen;
    const gft_ui_panel panel = {.anchor = {0.08f, 0.6f}, .text_size = 22, .menu = true};
    if (!gft_ui->begin(headings[screen], &panel)) {
        return;
    }
    gft_ui->text(headings[screen], &(gft_text_style){.size = 54, .bold = true});
    gft_ui->label("W A S D to run, Space for a nova. Your bolts aim themselves.");
    gft_ui_print("Best score: %d", game->records.best);
    if (screen == PAUSED && gft_ui->button("Resume")) {
        show_screen(PLAYING);
    }
    if (screen == PAUSED && gft_ui->button("Save and leave")) {
        save_and_leave();
    }
    if (screen == TITLE && game->has_save && gft_ui->button("Continue")) {
        continue_game();
    }
    if (gft_ui->button("New game")) {
        start_game();
    }
    if (gft_ui->slider("Volume", &game->records.volume, 0, 1)) {
        write_records();
    }
    if (gft_ui->button("Quit")) {
        gft_host->quit(true);
    }
    gft_ui->end();
}

void update_screen(void) {
    if (gft_actions->pressed("pause") && (game->screen == PLAYING || game->screen == PAUSED)) {
        show_screen(game->screen == PLAYING ? PAUSED : PLAYING);
    }
    if (game->screen != TITLE) {
        draw_hud();
    }
    if (game->screen != PLAYING) {
        menu();
    }
    gft_audio->play_music(rules()->music, NULL);
    gft_audio->set_bus_volume(GFT_BUS_MASTER, game->records.volume);
}
