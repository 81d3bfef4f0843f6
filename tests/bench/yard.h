// A yard of resting colliders, for the rows that compare a large world with a small one. A process
// has one world, so each side fills it afresh before its run.
#ifndef BENCH_YARD_H
#define BENCH_YARD_H

#include "bench.h"

// The sides: as many colliders as the row has items, and 1,000.
extern const bench_side yard_large, yard_small;
// The same, with a few colliders that walk among the others, and a few made and destroyed each
// step.
extern const bench_side yard_large_visited, yard_small_visited;

// The microseconds that a step took in the last run.
double yard_microseconds(void);

#endif
