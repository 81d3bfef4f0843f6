// The work of the plain heap rows: zeroed blocks of 16 to 256 bytes are replaced at random, with a
// tenth as many alive as there are turns.
#ifndef BENCH_SMALL_CHURN_H
#define BENCH_SMALL_CHURN_H

#include "bench.h"

extern const bench_side small_churn_by_graft, small_churn_by_mimalloc;

#endif
