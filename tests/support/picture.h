// PNG files in the sandbox, and assertions on their pixels. Colours are 0xRRGGBB in sRGB, and a
// place is two fractions of the picture's size, from its top left.
#ifndef TEST_PICTURE_H
#define TEST_PICTURE_H

#include "support/sandbox.h"

typedef struct picture {
    int width;
    int height;
    const uint8_t *pixels; // red, green and blue
} picture;

// Its pixels last until the next call.
picture picture_read(const char *name);
// `colors` holds the rows from the top, each as 0xRRGGBB plus TRANSPARENT_BY(0 to 255).
void picture_write(const char *name, int width, int height, const uint32_t *colors);
#define TRANSPARENT_BY(amount) ((uint32_t)(amount) << 24)

uint32_t picture_at(picture image, double x, double y);
// Whether no channel differs by more than `tolerance`.
bool color_near(uint32_t color, uint32_t expected, int tolerance);
// The mean of its channels.
int color_brightness(uint32_t color);
// 'r', 'g' or 'b' if that channel is well above both others, else '-'.
char color_hue(uint32_t color);

// The fraction of the pixels that are near this colour, or of this hue.
double picture_share_near(picture image, uint32_t color, int tolerance);
double picture_share_of_hue(picture image, char hue);

#define assert_pixel(image, x, y, expected) \
    do { \
        const uint32_t seen_color = picture_at(image, x, y); \
        if (!color_near(seen_color, expected, 2)) { \
            FAIL("the pixel at %s, %s is %06x, not %06x", #x, #y, seen_color, expected); \
        } \
    } while (0)

#define assert_hue(image, x, y, hue) \
    do { \
        const uint32_t seen_color = picture_at(image, x, y); \
        if (color_hue(seen_color) != (hue)) { \
            FAIL("the pixel at %s, %s is %06x, not of the hue %c", #x, #y, seen_color, hue); \
        } \
    } while (0)

// Makes this process and its children draw with OpenGL 3.3 and nothing newer, in software, so that
// every machine takes the same paths.
void picture_limit_driver(void);

#endif
