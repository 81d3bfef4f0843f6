// A simulated user of the overlay and the inspector's page, for the inspect rows. Times are the
// main thread's processor time, in milliseconds. Any failure ends the program.
#ifndef BENCH_TOOL_CLIENT_H
#define BENCH_TOOL_CLIENT_H

#include "bench.h"

// The demo on the renderer that only counts, with the overlay and the web inspector.
void tool_client_make_set(const char *folder);

double tool_client_frame(void);
// Sends a batch of commands as the page does, and runs frames until the reply comes. That lasts
// until the next call. Each frame's time goes to `note`.
const char *tool_client_request(const char *commands, void (*note)(double time));
// Reads JSON over the overlay's state, in place of keys and clicks.
void tool_client_set_overlay(const char *json);

// A side that does nothing but `run`.
void tool_client_open(void);
uint64_t tool_client_close(void);
// Runs as many frames as the row has items.
void tool_client_run_frames(void);

#endif
