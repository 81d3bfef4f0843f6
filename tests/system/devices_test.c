// Real events from X and SDL: text, the relative mouse, gamepads, and a game recorded from them.
// Labels: only-linux needs-audio needs-window
#include "display.h"
#include "support/compile.h"
#include "support/picture.h"

static process start_with(const char *source) {
    start_display();
    process_succeeded(try_compile("game", source, "-lSDL2"));
    sandbox_write_json("graft.json", "{'modules': ['memory', 'input', 'window', 'game']}");
    return launch(GRAFT, "run", "graft.json", "--size", "320x240", "--fps", "100");
}

TEST(text_is_typed_and_the_relative_mouse_goes_past_the_edge) {
    process child = start_with(CODE(
        GFT_STATE(Game, game, (text(64), typed), (float, moved));
        static void update(void) {
            strcat(game->typed, gft_input->text());
            game->moved += gft_input->relative() ? gft_input->motion().x : 0;
            if (gft_input->released(GFT_KEY_ENTER)) {
                gft_log_info("typed %s", game->typed);
                gft_input->set_relative(true);
            }
            if (game->moved > 1000) {
                gft_host->quit(true);
            }
        }
        GFT_MODULE(game, uses(input), state(game), update);));
    run_ok("xdotool", "search", "--name", "^Graft$", "windowfocus", "--sync");
    run_ok("xdotool", "type", "Hi, 2!");
    run_ok("xdotool", "key", "Return");
    process_await_log(&child, "typed Hi, 2!");
    for (int moves = 0; !machine_has_ended(child.id); moves++) {
        REQUIRE(moves < 2000);
        run_ok("xdotool", "mousemove_relative", "100", "0");
    }
    process_succeeded(process_wait(&child));
}

// Reads text in fixed steps between F1 and F2, of which a frame at this speed has less than one.
TEST(text_input_is_on_only_while_the_game_asks_for_text) {
    process child = start_with("#include <SDL2/SDL.h>\n" CODE(
        GFT_STATE(Game, game, (bool, chatting), (int, was_on, -1), (text(64), typed));
        static void step(void) {
            game->chatting |= gft_input->pressed(GFT_KEY_F1);
            if (game->chatting) {
                strcat(game->typed, gft_input->text());
            }
            game->chatting &= !gft_input->pressed(GFT_KEY_F2);
        }
        static void update(void) {
            if (gft_input->pressed(GFT_KEY_F3)) {
                gft_input->set_typing(true);
            }
            if (game->was_on != (int)SDL_IsTextInputActive()) {
                game->was_on = SDL_IsTextInputActive();
                gft_log_info("input %s after <%s>", game->was_on ? "on" : "off", game->typed);
            }
        }
        GFT_MODULE(game, uses(input), state(game), step, update);));
    run_ok("xdotool", "search", "--name", "^Graft$", "windowfocus", "--sync");
    process_await_log(&child, "input off after <>");
    run_ok("xdotool", "key", "F1");
    process_await_log(&child, "input on after <>");
    run_ok("xdotool", "key", "w", "exclam", "F2");
    process_await_log(&child, "input off after <w!>");
    run_ok("xdotool", "key", "F3");
    process_await_log(&child, "input on after <w!>");
    assert_int_equal(count_of(process_succeeded(process_stop(&child)).err, "] input o"), 4);
}

TEST(a_letter_that_is_typed_before_text_input_is_on_is_not_lost) {
    process child = start_with(CODE(
        static void update(void) {
            if (gft_input->pressed(GFT_KEY_Q)) {
                gft_log_info("typed <%s>", gft_input->text());
            }
        }
        GFT_MODULE(game, uses(input), update);));
    run_ok("xdotool", "search", "--name", "^Graft$", "windowfocus", "--sync");
    run_ok("xdotool", "key", "shift+q");
    process_await_log(&child, "typed <Q>");
    process_succeeded(process_stop(&child));
}

// Each thing that the game sees makes it do the next thing to one of SDL's virtual gamepads.
TEST(a_gamepad_is_plugged_in_used_and_pulled_out) {
    process child = start_with("#include <SDL2/SDL.h>\n" CODE(
        GFT_LISTENER(on_pad, gft_pad_change, change) {
            gft_log_info("pad %d %s", change->pad, change->connected ? "came" : "went");
            if (change->connected) {
                SDL_JoystickSetVirtualButton(SDL_JoystickFromPlayerIndex(0), 1, 1);
            }
        }
        static void update(void) {
            if (gft_frame->time()->frame == 3) {
                SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
                SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
            }
            if (gft_input->pressed(gft_pad_key(0, GFT_PAD_B))) {
                gft_log_info("pressed b");
                SDL_JoystickSetVirtualAxis(SDL_JoystickFromPlayerIndex(0), 0, -32768);
            }
            if (gft_input->pressed(GFT_PAD_LEFT_STICK_LEFT)) {
                gft_log_info("left by %g", gft_input->amount(GFT_PAD_LEFT_STICK_LEFT));
                SDL_JoystickDetachVirtual(0);
            }
            if (gft_input->released(GFT_PAD_B) && !gft_input->pad_connected(0)) {
                gft_log_info("released b");
            }
        }
        static void attach(void) { gft_events->listen(&on_pad); }
        GFT_MODULE(game, uses(input), uses(events), uses(frame), attach, update);));
    process_await_log(&child, "pad 0 went");
    process_await_log(&child, "released b");
    assert_contains(process_succeeded(process_stop(&child)).err,
                    "pad 0 came\n[game] pressed b\n[game] left by 1\n");
}

// The window is not of the usual size, so the pointer means what it did only if that is replayed.
TEST(breakout_played_in_a_window_replays_headless_to_the_same_dump) {
    start_display();
    sandbox_install("input_log", 1);
    sandbox_write_json("graft.json", "{'extends': 'breakout', 'modules': ['input_log'],"
                                     " 'settings': {'storage': {'folder': 'mine'}}}");
    process child = launch(GRAFT, "run", "graft.json", "--size", "400x300", "--record", "a.replay",
                           "--dump", "played.json");
    run_ok("xdotool", "mousemove", "130", "100", "key", "Return", "click", "3");
    process_await_log(&child, "frame: button");
    run_ok("xdotool", "click", "3");
    process_await_log(&child, "step: button");
    for (int serve = 1; serve <= 4; serve++) {
        run_ok("xdotool", "mousemove", sandbox_format("%d", 200 + 51 * serve), "240", "key",
               "space");
        process_await_log(&child, sandbox_format("step: pressed and held, number %d\n", serve));
    }
    process_succeeded(process_stop(&child));
    const char *played = sandbox_read("played.json");
    assert_contains(played, "[908.8, 668, 0]"); // the paddle, under the pointer
    run_ok(GRAFT, "run", "graft.json", "--headless", "--replay", "a.replay", "--dump",
           "again.json");
    assert_string_equal(sandbox_read("again.json"), played);
}

int main(void) {
    picture_limit_driver();
    leave_desktop();
    machine_set_variable("SDL_AUDIODRIVER", "dummy");
    const struct CMUnitTest tests[] = {
        WITH_DISPLAY(text_is_typed_and_the_relative_mouse_goes_past_the_edge),
        WITH_DISPLAY(text_input_is_on_only_while_the_game_asks_for_text),
        WITH_DISPLAY(a_letter_that_is_typed_before_text_input_is_on_is_not_lost),
        WITH_DISPLAY(a_gamepad_is_plugged_in_used_and_pulled_out),
        WITH_DISPLAY(breakout_played_in_a_window_replays_headless_to_the_same_dump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
