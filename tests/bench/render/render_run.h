// The sides of the render rows. Each run is a process of its own, with a window on an X server of
// its own, since a process gets one GL driver for good. It times its own frames.
#ifndef BENCH_RENDER_RUN_H
#define BENCH_RENDER_RUN_H

#include "bench.h"

typedef struct render_run {
    const char *screenshot; // in the workshop; if NULL, the driver is Mesa's null one
    int frames;             // that are timed
    bool moving;
    bool lamps;
    bool knights;   // in place of the cubes
    bool sprites;   // in place of the cubes
    bool unbinned;  // for Graft
    bool instanced; // for Godot
} render_run;

void render_run_make_set(const char *folder);

void render_run_graft(render_run how);
// A still world of so many cubes, with no window. With `moving`, a bullet is made and one destroyed
// in each frame.
void render_run_town(render_run how, uint32_t cubes);
void render_run_raylib(render_run how);
void render_run_godot(render_run how);
// The time that the last run reported.
double render_run_milliseconds(void);

// For the `make_set` of a row against raylib: chooses what both sides time with the null driver. At
// the end each draws it with a real one. Ours must fill `share` of the picture, and raylib's agree.
void render_run_choose(const char *folder, render_run how, double share);
extern const bench_side render_run_ours;
void render_run_time_raylib(void);
uint64_t render_run_compare_raylib(void);

// For `open`, where there is nothing to ready.
void render_run_open(void);
// A digest: 1 if the picture "graft.png" is filled by more than this share, or by half.
uint64_t render_run_covers(double share);
uint64_t render_run_is_filled(void);
// A digest: 1 if the screenshot has the same shapes in the same hues as "graft.png". With
// `exactly`, the colours must match too.
uint64_t render_run_agrees(const char *screenshot, bool exactly);

#endif
