// Someone at the overlay or the inspector's page, for the inspect rows. Times are the main thread's
// processor time, in milliseconds. Any failure ends the program.
#ifndef BENCH_ONLOOKER_H
#define BENCH_ONLOOKER_H

#include "bench.h"

// The demo on the renderer that only counts, with the overlay and the web inspector.
void onlooker_make_set(const char *folder);

double onlooker_frame(void);
// Sends a batch of commands as the page does, and runs frames until the reply comes. That lasts
// until the next call. Each frame's time goes to `note`.
const char *onlooker_ask(const char *commands, void (*note)(double time));
// Reads JSON over the overlay's state, in place of keys and clicks.
void onlooker_steer_overlay(const char *json);

// A side that does nothing but `run`.
void onlooker_open(void);
uint64_t onlooker_close(void);
// Runs as many frames as the row has items.
void onlooker_run_frames(void);

#endif
