// What every side of the render rows draws: a wall of tilted cubes that fills the picture, on
// black.
#ifndef BENCH_FIELD_H
#define BENCH_FIELD_H

#include <graft/math.h>

enum { FIELD_COLUMNS = 125, FIELD_ROWS = 80, FIELD_CUBES = FIELD_COLUMNS * FIELD_ROWS };
enum { FIELD_LAMP_COLUMNS = 16, FIELD_LAMPS = 128, FIELD_LAMP_RANGE = 12 };
enum { FIELD_WIDTH = 1280, FIELD_HEIGHT = 720, FIELD_DEGREES = 50, FIELD_DISTANCE = 132 };
// The still world has so many cubes in sight, and draws so many frames before it starts its clock.
enum { TOWN_IN_SIGHT = 1000, TOWN_WARM_FRAMES = 20 };
// Each side draws so many before it starts its clock, and then prints FIELD_RESULT and a time.
enum { FIELD_WARM_FRAMES = 4 };
#define FIELD_RESULT "ms a frame: "

static inline gft_quat field_tilt(void) {
    return gft_quat_from_euler(0.5f, 0.6f, 0);
}

static inline gft_vec3 field_cube(uint32_t i) {
    const uint32_t row = i / FIELD_COLUMNS;
    return (gft_vec3){1.7f * ((float)(i % FIELD_COLUMNS) - 62), 1.5f * ((float)row - 39.5f), 0};
}

// The z of a cube that moves.
static inline float field_wave(gft_vec3 at, float seconds) {
    return gft_sin(0.1f * (at.x + at.y) + seconds);
}

// One channel is full and the others are half, so that a colour can be told under any light.
static inline gft_color field_color(uint32_t i) {
    return (gft_color){i % 3 == 0 ? 1 : 0.25f, i % 3 == 1 ? 1 : 0.25f, i % 3 == 2 ? 1 : 0.25f, 1};
}

static inline gft_vec3 field_lamp(uint32_t i) {
    const uint32_t row = i / FIELD_LAMP_COLUMNS;
    return (gft_vec3){13.2f * ((float)(i % FIELD_LAMP_COLUMNS) - 7.5f), 15 * ((float)row - 3.5f),
                      4};
}

#endif
