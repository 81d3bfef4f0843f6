// Adds the game's context to keyframes, and keeps it as it is while the timeline is held.
#include "state.h"

// The fields of a ui_context that last from one frame to the next. Recordings hold this struct.
GFT_STRUCT(ui_lasting,
    (ui_screen, shown),
    (array(ui_scroll), scrolls),
    (array(ui_input), queue),
    (gft_vec2, latest_pointer),
    (float, pending_wheel),
    (bool, dragging),
    (int, repeating),
    (float, repeat_in),
    (gft_vec2, pointer),
    (bool, button_down),
    (bool, wants_all_selected),
    (uint64_t, focus),
    (uint64_t, active),
    (float, grab_offset),
    (ui_editor, editor),
    (uint64_t, wants_keyboard));

GFT_STRUCT(ui_capture, (ui_lasting, game), (array(int), keys_down), (bool, was_typing));

static bool capture(void *value) {
    ui_capture *taken = value;
    taken->was_typing = contexts->was_typing;
    bool ok = gft_types->convert(gft_type_of(ui_lasting), &taken->game, gft_type_of(ui_context),
                                 &contexts->game, 1);
    if (!ok) {
        taken->game = (ui_lasting){0};
    }
    for (int key = 0; ok && key < GFT_KEY_COUNT; key++) {
        ok = !contexts->game.down[key] || gft_array_push(&taken->keys_down, key);
    }
    return ok;
}

static bool is_key(int key) {
    return key >= 0 && key < GFT_KEY_COUNT;
}

static bool is_plausible(double number) {
    return number > -1e15 && number < 1e15;
}

// For a capture from a file.
static bool is_sound(const ui_context *game) {
    bool sound = is_key(game->repeating) && game->editor.caret <= strlen(game->editor.text) &&
                 is_plausible(game->pending_wheel) && is_plausible(game->grab_offset) &&
                 is_plausible(game->editor.shift) &&
                 is_plausible(gft_vec2_length(game->latest_pointer));
    for (uint32_t i = 0; i < game->scrolls.count; i++) {
        sound &= is_plausible(game->scrolls.items[i].offset) &&
                 is_plausible(game->scrolls.items[i].content);
    }
    for (uint32_t i = 0; i < game->queue.count; i++) {
        sound &= (unsigned)game->queue.items[i].action <= UI_LETTER_ADD &&
                 is_plausible(gft_vec2_length(game->queue.items[i].pointer));
    }
    return sound;
}

static void replace_game(const ui_context *game) {
    gft_types->release(gft_type_of(ui_context), &contexts->game, 1);
    contexts->game = *game;
}

static void restore(const void *value) {
    const ui_capture *taken = value;
    const gft_type *type = gft_type_of(ui_context);
    ui_context game;
    ui_release_game();
    if (!gft_types->convert(type, &game, gft_type_of(ui_lasting), &taken->game, 1)) {
        gft_module_fail("out of memory");
        return;
    }
    if (gft_capture->context()->is_foreign && !is_sound(&game)) {
        gft_types->release(type, &game, 1);
        gft_module_fail(
            "the captured state of the UI has a key, a caret or a place that is impossible");
        return;
    }
    for (uint32_t i = 0; i < taken->keys_down.count; i++) {
        if (is_key(taken->keys_down.items[i])) {
            game.down[taken->keys_down.items[i]] = true;
        }
    }
    replace_game(&game);
    contexts->was_typing = taken->was_typing;
    contexts->for_tools = false;
}

void ui_hold_game(void) {
    const gft_type *type = gft_type_of(ui_context);
    ui_release_game();
    contexts->is_game_held =
        gft_types->convert(type, &contexts->held_game, type, &contexts->game, 1);
    if (!contexts->is_game_held) {
        contexts->held_game = (ui_context){0};
    }
}

void ui_release_game(void) {
    if (contexts->is_game_held) {
        replace_game(&contexts->held_game);
        contexts->held_game = (ui_context){0};
        contexts->is_game_held = false;
    }
}

void ui_attach_capture(void) {
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(ui_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .from = GFT_CAPTURE_KEYFRAME,
                                                .unchecked = true});
}
