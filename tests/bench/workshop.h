// A folder of files for the reload rows to edit. Any failure in it ends the program.
#ifndef BENCH_WORKSHOP_H
#define BENCH_WORKSHOP_H

#include <graft/graft.h>

// As tests/fixtures/cargo.c declares them.
GFT_STRUCT(CargoReport, (int, build), (uint64_t, digest));
GFT_STRUCT(CargoRequest, (bool, unused));

// Makes the folder, has `make_set` fill it, and returns its path.
const char *workshop_open(void (*make_set)(const char *folder));
void workshop_close(void);

gft_path workshop_path(const char *name);
// Runs a command of the shell in the folder.
GFT_PRINTF(1, 2) void workshop_shell(const char *format, ...);
// Runs frames until this news comes.
void workshop_await(const char *event);

// A set with `count` entities of the cargo module, in its first build.
void cargo_make_set(uint32_t count);
// Puts a build of it beside the library; and renames that into place, and waits until it runs.
void cargo_stage(int build);
void cargo_swap(void);
// Asks the running code.
CargoReport cargo_report(void);

#endif
