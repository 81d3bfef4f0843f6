// What both sides of animation.crowd draw: rows of running knights above each other, red on black.
#ifndef BENCH_PARADE_H
#define BENCH_PARADE_H

#include "field.h"
#include "knight.h"

enum { PARADE_COLUMNS = 25, PARADE_KNIGHTS = 500, PARADE_DISTANCE = 58 };

static inline gft_vec3 parade_place(uint32_t i) {
    const uint32_t row = i / PARADE_COLUMNS;
    return (gft_vec3){3.5f * ((float)(i % PARADE_COLUMNS) - 12), 2.5f * ((float)row - 10), 0};
}

#endif
