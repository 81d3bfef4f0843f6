// Work on the runtime's threads: parallel loops within a frame, and background jobs beyond it.
#ifndef GRAFT_JOBS_H
#define GRAFT_JOBS_H

#include <graft/declare.h>
#include <graft/interface.h>

// The most threads that run parallel loops, the main thread included.
enum { GFT_MAX_THREADS = 256 };

// One block of a parallel loop: the items from `begin` up to, not including, `end`.
typedef struct gft_range {
    uint32_t begin;
    uint32_t end;
    uint32_t block;  // its number, which does not depend on the thread count
    uint32_t worker; // below gft_jobs->workers(): an index for data kept by thread
} gft_range;

// The body of a parallel loop, which is called once for each block, on any worker.
typedef void (*gft_range_fn)(gft_range range, void *context);

// Where a thread is within the outermost parallel loop. None of it but `loop` depends on the thread
// count.
typedef struct gft_loop_position {
    uint64_t loop;   // larger for each later loop
    uint32_t block;  // the one that this thread is running
    uint32_t blocks; // in the loop. A loop of one, such as a `serial` system, is on the main thread
} gft_loop_position;

// A handle to a background job. It needs no freeing.
GFT_HANDLE(gft_job);

// What gft_jobs->worker returns on a thread that runs no frame jobs.
#define GFT_NO_WORKER UINT32_MAX

// Parallel loops and background jobs. A module gets `gft_jobs` by listing `uses(jobs)` in
// GFT_MODULE.
GFT_INTERFACE(jobs, 1,
    // How many threads run parallel loops, the main thread included. It does not change. Any
    // thread.
    (uint32_t, workers, (void)),
    // The calling thread's index among the workers: 0 on the main thread, and GFT_NO_WORKER on a
    // thread that is none of them. Any thread.
    (uint32_t, worker, (void)),
    // Cuts `count` items into blocks of `block_size` (0 means 1), runs them on all workers, and
    // returns when all are done; false if a block did not return normally. Anywhere but on the main
    // thread, and inside another loop, the blocks run in order on the calling thread.
    (bool, parallel_for, (uint32_t count, uint32_t block_size, gft_range_fn run, void *context)),
    // Starts `run(data)` on a background thread, or between frames if there is only one thread. It
    // may write only to `data`, which must not be in the module's state, and post events. Its
    // module is neither swapped nor shut down until it has ended. Null if memory ran out. Main
    // thread.
    (gft_job, start, (void (*run)(void *data), void *data)),
    // Whether the background job has ended, so that its data may be read. True for a null job. Main
    // thread.
    (bool, finished, (gft_job job)),
    // Returns when the background job has ended, running it here if it has not begun. Main thread.
    (void, wait, (gft_job job)),
    // Whether this thread is running a block of a parallel loop. Any thread.
    (bool, in_loop, (void)),
    // Where this thread is in the outermost parallel loop, by which a provider can put the calls
    // that it gets in a fixed order. All zero outside a loop, and in a background job. Any thread.
    (gft_loop_position, position, (void)));

// Whether this thread is in a loop whose blocks may be on several threads, so that it must not do
// what is for the main thread. The answer does not depend on the thread count. Any thread.
#define gft_in_shared_loop() (gft_jobs->in_loop() && gft_jobs->position().blocks != 1)

#endif
