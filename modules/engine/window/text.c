// Typed text. SDL's text input is on only while the game asks for text, because an input method
// takes the keys that it composes with, such as W, A, S and D, away from the game.
#include "state.h"

enum { MAX_PASTE_BYTES = 1023, FIRST_OF_THREE_BYTES = 0x800 };

static int whole_units(float units) {
    return isfinite(units) ? (int)gft_clamp(units, 0, GFT_MAX_WINDOW_SIZE) : 0;
}

static void place_input_method(gft_text_area area, bool even_if_unmoved) {
    const gft_vec2 low = window_from_picture(area.corner);
    const gft_vec2 size =
        gft_vec2_sub(window_from_picture(gft_vec2_add(area.corner, area.size)), low);
    const gft_text_area told = window->text_area;
    if (even_if_unmoved || low.x != told.corner.x || low.y != told.corner.y ||
        size.x != told.size.x || size.y != told.size.y) {
        window->text_area = (gft_text_area){low, size};
        SDL_SetTextInputRect(&(SDL_Rect){whole_units(low.x), whole_units(low.y),
                                         whole_units(size.x), whole_units(size.y)});
    }
}

void window_sync_text_input(void) {
    gft_text_area area;
    const bool wanted = gft_input && gft_input->wants_text(&area);
    const bool active = SDL_IsTextInputActive();
    if (wanted && !active) {
        SDL_StartTextInput();
    } else if (active && !wanted) {
        SDL_StopTextInput();
    }
    if (wanted) {
        place_input_method(area, !active);
    }
}

// Splits the text into events at character boundaries.
void window_forward_text(const char *text) {
    for (size_t at = 0; at < MAX_PASTE_BYTES && text[at];) {
        gft_input_event event = {.kind = GFT_INPUT_TEXT};
        at += SDL_max(SDL_utf8strlcpy(event.text, text + at, sizeof event.text), 1);
        gft_input->feed(&event);
    }
}

// Text input comes on in the frame after it is asked for. So that a key which is typed at once is
// not lost, it gives the character that the layout has on it. SDL does not say what Shift makes of
// a key, which is plain only for the letters of ASCII.
static void forward_character(const SDL_Keysym *key) {
    const bool is_letter = key->sym >= SDLK_a && key->sym <= SDLK_z;
    const bool shifted = (key->mod & KMOD_SHIFT) != 0, locked = (key->mod & KMOD_CAPS) != 0;
    if (key->sym < SDLK_SPACE || key->sym == SDLK_DELETE || key->sym >= FIRST_OF_THREE_BYTES ||
        (key->mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI | KMOD_MODE)) || (shifted && !is_letter)) {
        return;
    }
    const int point = is_letter && shifted != locked ? SDL_toupper(key->sym) : key->sym;
    const char one_byte[] = {(char)point, '\0'};
    const char two_bytes[] = {(char)(0xc0 | point >> 6), (char)(0x80 | (point & 0x3f)), '\0'};
    window_forward_text(point < 0x80 ? one_byte : two_bytes);
}

void window_forward_key_text(const SDL_Keysym *key) {
    if (key->sym == SDLK_v && (key->mod & KMOD_CTRL) && gft_input->typing()) {
        char *pasted = SDL_GetClipboardText();
        window_forward_text(pasted ? pasted : "");
        SDL_free(pasted);
    } else if (!SDL_IsTextInputActive()) {
        forward_character(key);
    }
}
