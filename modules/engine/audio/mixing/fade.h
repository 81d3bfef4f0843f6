// A change of volume over time. The game and the mixer each run it by their own clock. Any thread.
#ifndef AUDIO_FADE_H
#define AUDIO_FADE_H

#include <graft/declare.h>
#include <graft/math.h>

// Where it leads is kept beside it. All zero is a fade that is over.
GFT_STRUCT(audio_fade,
    (float, from),
    (float, seconds),
    (double, elapsed),
    (bool, equal_power)); // half of a cross-fade, whose two halves together stay as loud

static inline bool fade_is_over(const audio_fade *fade) {
    return !(fade->elapsed < fade->seconds);
}

// The volume at this moment of a fade that leads to `to`.
static inline float fade_volume(const audio_fade *fade, float to) {
    if (fade_is_over(fade)) {
        return to;
    }
    const float part = fade->elapsed > 0 ? (float)(fade->elapsed / fade->seconds) : 0;
    const float angle = part * GFT_PI / 2;
    const float curved = to > fade->from ? gft_sin(angle) : 1 - gft_cos(angle);
    return gft_lerp(fade->from, to, fade->equal_power ? curved : part);
}

#endif
