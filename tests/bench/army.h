// A world of ordinary entities that each side writes to a file of its own, and reads from it.
#ifndef BENCH_ARMY_H
#define BENCH_ARMY_H

#include "bench.h"

enum { ARMY_ENTITIES = 100000, ARMY_ROUNDS = 5 };

// Makes a set of the scene's modules, in whose folder the files go.
void army_make_set(const char *folder);

// Writes the world to a file, which is flushed to the disk and then renamed into place.
extern const bench_side army_save, army_save_flecs;
// Reads that file into an empty world.
extern const bench_side army_open, army_open_flecs;
// Loads the same entities from a scene file, into an empty world.
extern const bench_side army_load;

#endif
