// What the spatial rows share: the boxes, and Embree's scene of them.
#ifndef BENCH_BOXES_H
#define BENCH_BOXES_H

#include "bench.h"

#include <graft/spatial.h>

enum { BOXES = 100000 };

// Boxes of up to 2 m, scattered through a cube of 200 m.
const gft_space_item *boxes_all(void);
// Ray number `i`, from anywhere in that cube in any direction.
gft_ray boxes_ray(uint32_t i);
// A digest of what the first `count` rays hit.
uint64_t boxes_cast(gft_space space, uint32_t count);

#ifdef BENCH_EMBREE
#define BENCH_IF_EMBREE(side) (&(side))
void embree_open(void);
void embree_build(bool quickly);
void embree_discard(void);
uint64_t embree_cast(uint32_t count);
void embree_close(void);
#else
#define BENCH_IF_EMBREE(side) NULL
#endif

#endif
