// Builds a tree over the boxes from nothing. Embree builds its quickest kind, which does not use
// the surface-area heuristic.
#include "boxes.h"

enum { CHECKED_RAYS = 1000 };

static gft_space space;

static void open_ours(void) {
    boxes_all();
}

static void discard(void) {
    gft_spatial->destroy(space);
}

static void build(void) {
    space = gft_spatial->create();
    GFT_ASSERT(gft_spatial->add(space, boxes_all(), BOXES, NULL));
}

static uint64_t close_ours(void) {
    return boxes_cast(space, CHECKED_RAYS);
}

static const bench_side ours = {
    .name = "Graft", .open = open_ours, .run = build, .close = close_ours, .before = discard};

#ifdef BENCH_EMBREE
static void build_embree(void) {
    embree_build(true);
}

static uint64_t close_embree(void) {
    const uint64_t digest = embree_cast(CHECKED_RAYS);
    embree_close();
    return digest;
}

static const bench_side embree = {.name = "Embree",
                                  .open = embree_open,
                                  .run = build_embree,
                                  .close = close_embree,
                                  .before = embree_discard};
#endif

const bench_row bench_spatial_build = {.id = "spatial.build",
                                       .unit = "ns/box",
                                       .items = BOXES,
                                       .threads = 1,
                                       .ours = &ours,
                                       .peer = BENCH_IF_EMBREE(embree)};
