// Churn small blocks with gft_new and gft_delete, as `graft run` does it: with double frees caught.
#include "allocators/mimalloc.h"
#include "small_churn.h"

const bench_row bench_plain_heap = {.id = "plain.heap",
                                    .unit = "ns/block",
                                    .items = 100000,
                                    .threads = 1,
                                    .ours = &small_churn_by_graft,
                                    .peer = BENCH_IF_MIMALLOC(small_churn_by_mimalloc),
                                    .scalable = true,
                                    .development = true};
