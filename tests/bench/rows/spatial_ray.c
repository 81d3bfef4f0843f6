// The closest hit of rays that have nothing to do with each other.
#include "boxes.h"

enum { RAYS = 20000 };

static gft_space space;
static uint64_t our_digest;

static void open_ours(void) {
    space = gft_spatial->create();
    GFT_ASSERT(gft_spatial->add(space, boxes_all(), BOXES, NULL));
}

static void cast(void) {
    our_digest = boxes_cast(space, RAYS);
}

static uint64_t close_ours(void) {
    return our_digest;
}

static const bench_side ours = {
    .name = "Graft", .open = open_ours, .run = cast, .close = close_ours};

#ifdef BENCH_EMBREE
static uint64_t embree_digest;

static void open_embree(void) {
    embree_open();
    embree_build(false);
}

static void cast_embree(void) {
    embree_digest = embree_cast(RAYS);
}

static uint64_t close_embree(void) {
    embree_close();
    return embree_digest;
}

static const bench_side embree = {
    .name = "Embree", .open = open_embree, .run = cast_embree, .close = close_embree};
#endif

const bench_row bench_spatial_ray = {.id = "spatial.ray",
                                     .unit = "ns/ray",
                                     .items = RAYS,
                                     .threads = 1,
                                     .ours = &ours,
                                     .peer = BENCH_IF_EMBREE(embree)};
