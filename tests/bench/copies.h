// The work of the rows that capture and restore a world, beside a memcpy of its components. Each
// entity is spawned, and has a transform, a world transform and a velocity: 100 bytes.
#ifndef BENCH_COPIES_H
#define BENCH_COPIES_H

#include "bench.h"

enum { COPIES_CAPTURE, COPIES_STILL, COPIES_RESTORE, COPIES_WORKS };

extern const bench_side graft_copies[COPIES_WORKS], memcpy_copies[COPIES_WORKS];

#endif
