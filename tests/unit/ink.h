// Where 2D drawing has left its mark on a black picture.
#ifndef TEST_INK_H
#define TEST_INK_H

#include "stage.h"

static inline uint32_t pixel_of(picture shot, int x, int y) {
    return picture_at(shot, (x + 0.5) / shot.width, (y + 0.5) / shot.height);
}

// Around all that is not black.
static inline gft_rect ink_of(picture shot) {
    int left = shot.width, top = shot.height, right = 0, bottom = 0;
    for (int y = 0; y < shot.height; y++) {
        for (int x = 0; x < shot.width; x++) {
            if (color_brightness(pixel_of(shot, x, y)) > 20) {
                left = x < left ? x : left;
                top = y < top ? y : top;
                right = x >= right ? x + 1 : right;
                bottom = y + 1;
            }
        }
    }
    return (gft_rect){(float)left, (float)top, (float)(right - left), (float)(bottom - top)};
}

static inline void assert_ink(picture shot, gft_rect expected) {
    const gft_rect seen = ink_of(shot);
    assert_near(seen.x, expected.x, 0);
    assert_near(seen.y, expected.y, 0);
    assert_near(seen.width, expected.width, 0);
    assert_near(seen.height, expected.height, 0);
}

static inline gft_rect ink_of_text(const char *text, gft_vec2 at, gft_text_style style) {
    gft_draw->text(text, at, &style);
    return ink_of(shoot());
}

#endif
