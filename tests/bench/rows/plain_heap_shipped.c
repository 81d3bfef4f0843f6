// Churn small blocks with gft_new and gft_delete, as a bundle does it: with no check.
#include "allocators/mimalloc.h"
#include "small_churn.h"

const bench_row bench_plain_heap_shipped = {.id = "plain.heap_shipped",
                                            .unit = "ns/block",
                                            .items = 100000,
                                            .threads = 1,
                                            .ours = &small_churn_by_graft,
                                            .peer = BENCH_IF_MIMALLOC(small_churn_by_mimalloc),
                                            .scalable = true};
