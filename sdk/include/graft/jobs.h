// Work on the runtime's threads: parallel loops within a frame, and background jobs beyond it.
#ifndef GRAFT_JOBS_H
#define GRAFT_JOBS_H

#include <graft/declare.h>
#include <graft/interface.h>

enum { GFT_MAX_THREADS = 256 };

// One block of a parallel loop: the items from `begin` up to, not including, `end`.
typedef struct gft_range {
    uint32_t begin;
    uint32_t end;
    uint32_t block;  // its number, which does not depend on the thread count
    uint32_t worker; // below gft_jobs->workers(): an index for data kept by thread
} gft_range;

typedef void (*gft_range_fn)(gft_range range, void *context);

GFT_HANDLE(gft_job);

// What gft_jobs->worker returns on a thread that runs no frame jobs.
#define GFT_NO_WORKER UINT32_MAX

GFT_INTERFACE(jobs, 1,
    // The threads that run frame jobs. The main thread is one of them, with the index 0.
    (uint32_t, workers, (void)),
    (uint32_t, worker, (void)),
    // Cuts `count` items into blocks of `block_size` (0 means 1), runs them on all workers, and
    // returns when all are done; false if a block did not return normally. Anywhere but on the main
    // thread, and inside another loop, the blocks run in order on the calling thread.
    (bool, parallel_for, (uint32_t count, uint32_t block_size, gft_range_fn run, void *context)),
    // Starts `run(data)` on a background thread, or between frames if there is only one thread. It
    // may write only to `data`, which must not be in the module's state, and post events. Its module
    // is neither swapped nor shut down until it has ended. Null if memory ran out. Main thread.
    (gft_job, start, (void (*run)(void *data), void *data)),
    // Whether the job has ended, so that `data` may be read. Main thread.
    (bool, finished, (gft_job job)),
    // Returns when the job has ended, running it here if it has not begun. Main thread.
    (void, wait, (gft_job job)),
    // Whether this thread is running a block of a parallel loop.
    (bool, in_loop, (void)));

#endif
