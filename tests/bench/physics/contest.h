// Makes a row's sides, one for each engine, from one set of functions.
#ifndef BENCH_PHYSICS_CONTEST_H
#define BENCH_PHYSICS_CONTEST_H

#include "bench.h"
#include "engine.h"

enum { CONTEST_GRAFT, CONTEST_BOX3D, CONTEST_JOLT, CONTEST_SIDES };

// The initialiser of a bench_side[CONTEST_SIDES].
#define CONTEST(...) \
    { \
        {"Graft", __VA_ARGS__}, {"Box3D", __VA_ARGS__}, { \
            "Jolt", __VA_ARGS__ \
        } \
    }

#ifdef BENCH_BOX3D
#define CONTEST_IF_BOX3D(sides) (&(sides)[CONTEST_BOX3D])
#else
#define CONTEST_IF_BOX3D(sides) NULL
#endif

#ifdef BENCH_JOLT
#define CONTEST_IF_JOLT(sides) (&(sides)[CONTEST_JOLT])
#else
#define CONTEST_IF_JOLT(sides) NULL
#endif

// The number of the side in hand, and its engine.
uint32_t contest_side(void);
const engine *contest_engine(void);
void contest_step(uint32_t count);
// Says how well the side in hand did, on standard error.
GFT_PRINTF(1, 2) void contest_report(const char *format, ...);

#endif
