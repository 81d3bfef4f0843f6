// The keys' names: their constants' names in lower case, without GFT_KEY_ or GFT_.
#include "state.h"

typedef struct key_run {
    gft_key first;
    const char *names; // of the keys from there on, separated by spaces
} key_run;

static const key_run runs[] = {
    {GFT_KEY_A, "a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3 4 5 6 7 8 9 0 enter "
                "escape backspace tab space minus equals left_bracket right_bracket backslash"},
    {GFT_KEY_SEMICOLON,
     "semicolon apostrophe grave comma period slash caps_lock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 "
     "f12 print_screen scroll_lock pause insert home page_up delete end page_down right left down "
     "up num_lock num_divide num_multiply num_minus num_plus num_enter num_1 num_2 num_3 num_4 "
     "num_5 num_6 num_7 num_8 num_9 num_0 num_period"},
    {GFT_KEY_LEFT_CONTROL, "left_control left_shift left_alt left_super right_control right_shift "
                           "right_alt right_super"},
    {GFT_MOUSE_LEFT, "mouse_left mouse_middle mouse_right mouse_back mouse_forward"},
    {GFT_PAD_A, "a b x y back guide start left_stick right_stick left_shoulder right_shoulder up "
                "down left right left_stick_left left_stick_right left_stick_up left_stick_down "
                "right_stick_left right_stick_right right_stick_up right_stick_down left_trigger "
                "right_trigger"},
};

gft_name input_key_name(gft_key key) {
    if (!input_is_key((int)key) || key < GFT_KEY_A) {
        return (gft_name){0};
    }
    const gft_key any = gft_any_pad_key(key);
    const key_run *run = runs + GFT_COUNT(runs) - 1;
    while (run->first > any) {
        run--;
    }
    const char *word = run->names;
    for (int skipped = (int)run->first; word && skipped < (int)any; skipped++) {
        word = strchr(word, ' ');
        word = word ? word + 1 : NULL;
    }
    if (!word) {
        return (gft_name){0};
    }
    char name[48];
    const int length = (int)strcspn(word, " ");
    if (any != key) {
        (void)snprintf(name, sizeof name, "pad%d_%.*s", (int)(key - any) / GFT_KEYS_PER_PAD, length,
                       word);
    } else {
        (void)snprintf(name, sizeof name, "%s%.*s", key >= GFT_PAD_A ? "pad_" : "", length, word);
    }
    return gft_names->intern(name);
}
