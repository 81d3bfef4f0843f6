// The stress module's settings and lasting state.
#ifndef STRESS_STATE_H
#define STRESS_STATE_H

#include <graft/graft.h>

enum { MAX_TIMED_FRAMES = 4096 };

// All but the last are read at the start.
GFT_SETTINGS(stress_settings, settings,
    (uint32_t, objects, 10000) help("How many there are"),
    (uint16_t, lights, 500) help("How many there are"),
    (uint16_t, materials, 1000) help("How many there are"),
    (uint16_t, textures, 16) help("Shared out among the materials"),
    (float, moving, 1) help("The share of the objects that move") range(0, 1),
    (bool, shadows, true) help("The sun casts shadows"),
    (uint16_t, report_frames, 1000) help("Between reports in the log") range(0, MAX_TIMED_FRAMES));

GFT_STATE(stress_state, stress,
    (uint64_t, frame_began),
    (uint32_t, warm_frames),
    (uint32_t, timed_frames),
    (fixed(float, MAX_TIMED_FRAMES), milliseconds));

// stopwatch.c

void stopwatch_attach(void);
// Logs the frames that have been timed since the last report, if any.
void stopwatch_report(void);

// materials.c

// Fills `materials` with `count` different materials. False if memory ran out.
bool materials_make(gft_material *materials, uint32_t count, uint32_t textures);
// A saturated colour, which goes once around the hues as `turn` goes up by 1.
gft_color hue_color(float turn);

#endif
