// Breakout's menus, its score board and its music.
#include "breakout.h"

static void write_number(const char *entity, int number) {
    gft_text *text = gft_get(gft_scene->find(entity), gft_text);
    if (text) {
        (void)snprintf(text->text, sizeof text->text, "%d", number);
    }
}

static void centred(const char *text, float size) {
    gft_ui->text(text,
                 &(gft_text_style){.size = size, .align = GFT_ALIGN_CENTER, .bold = size > 0});
}

static void menu(void) {
    static const char *const headings[] = {
        [TITLE] = "BREAKOUT", [PAUSED] = "Paused", [WON] = "You win!", [LOST] = "Game over"};
    const Screen screen = game->screen;
    const gft_ui_panel panel = {.anchor = {0.5f, 0.72f}, .text_size = 22, .menu = true};
    if (!gft_ui->begin(headings[screen], &panel)) {
        return;
    }
    centred(headings[screen], 54);
    centred(screen == TITLE ? "Arrows or mouse to steer, Space to serve"
            : screen != PAUSED && game->score == game->records.best ? "That is your best score"
                                                                    : "",
            0);
    if (screen == PAUSED && gft_ui->button("Resume")) {
        show_screen(PLAYING);
    }
    if (gft_ui->button(screen == TITLE ? "Play" : "Play again")) {
        start_game();
    }
    const bool volume_changed = gft_ui->slider("Volume", &game->records.volume, 0, 1);
    if (gft_ui->checkbox("Music", &game->records.music) || volume_changed) {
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
    if (game->screen != PLAYING) {
        menu();
    }
    write_number("board/score", game->score);
    write_number("board/best", game->records.best);
    write_number("board/level", game->level + 1);
    write_number("board/lives", game->lives);
    gft_audio->play_music(rules()->music, NULL);
    gft_audio->set_bus_volume(GFT_BUS_MASTER, game->records.volume);
    gft_audio->set_bus_volume(GFT_BUS_MUSIC, game->records.music ? 0.6f : 0);
}
