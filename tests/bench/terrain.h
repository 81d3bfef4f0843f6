// The model that the resource rows load, a hilly grid, and both sides' ways of loading it.
#ifndef BENCH_TERRAIN_H
#define BENCH_TERRAIN_H

#include "bench.h"

enum { TERRAIN_SIDE = 708, TERRAIN_TRIANGLES = 2 * TERRAIN_SIDE * TERRAIN_SIDE };

// Write a grid of `side` by `side` squares into the workshop, with normals and coordinates.
void terrain_write_obj(const char *name, uint32_t side);
void terrain_write_glb(const char *name, uint32_t side);
// Writes a set that loads models and images in the background, and caches none.
void terrain_write_set(void);

// Each writes that set, and the one file that the sides load.
void terrain_make_obj_set(const char *folder);
void terrain_make_glb_set(const char *folder);

extern const bench_side terrain_ours;
#ifdef BENCH_ASSIMP
extern const bench_side terrain_assimp;
#define TERRAIN_PEER (&terrain_assimp)
#else
#define TERRAIN_PEER NULL
#endif

#endif
