// The jobs interface: parallel loops.
//
// Each worker begins with its own share of the blocks, so that from frame to frame it finds the
// same data in its cache, and then takes what the others have not reached.
#include "services/jobs.h"

#include "modules/guard.h"
#include "platform/system.h"
#include "platform/threads.h"
#include "services/background.h"
#include "services/events.h"
#include "services/job_journal.h"

// A frame's loops come in quick succession, and waking a sleeper costs more than this wait.
enum { SPINS_BEFORE_SLEEP = 1000, SPINS_BEFORE_YIELD = 2000 };

typedef struct share {
    _Alignas(64) _Atomic uint64_t next;
    uint64_t end;
    uint32_t block; // of the outermost loop: the one that this worker is running
} share;

typedef struct loop {
    guard_call call;
    gft_range_fn run;
    void *context;
    uint32_t count;
    uint32_t block_size;
    bool outermost;
} loop;

static struct {
    loop current;
    gft_loop_position outermost; // but for the block
    atomic_bool open;            // workers may join `current`
    atomic_bool failed;          // one of its blocks did not return
    atomic_uint serial;          // of the loop, for the workers to notice a new one
    atomic_uint inside;          // workers that have joined it and not left
    atomic_uint sleepers;
    atomic_bool closing;
    uint32_t count;
    gft_lock lock;
    os_condition wake;
    os_thread *threads[GFT_MAX_THREADS];
} pool;

static share shares[GFT_MAX_THREADS];
static OS_THREAD_LOCAL uint32_t own_number; // the worker's index plus one
static OS_THREAD_LOCAL bool in_loop;

static uint32_t worker_count(void) {
    return pool.count;
}

static uint32_t worker_index(void) {
    return own_number - 1; // GFT_NO_WORKER, on any other thread
}

static uint32_t block_count(const loop *l) {
    return l->count ? (l->count - 1) / l->block_size + 1 : 0;
}

static void run_block(const loop *l, uint32_t block) {
    const uint32_t begin = block * l->block_size;
    const uint32_t end = l->count - begin > l->block_size ? begin + l->block_size : l->count;
    if (l->outermost) {
        shares[worker_index()].block = block;
    }
    l->run((gft_range){begin, end, block, worker_index()}, l->context);
}

static void run_in_order(void *context) {
    const loop *l = context;
    for (uint32_t block = 0; block < block_count(l); block++) {
        run_block(l, block);
    }
}

static void run_shares(void *context) {
    const loop *l = context;
    const uint32_t worker = worker_index();
    for (uint32_t i = 0; i < pool.count; i++) {
        share *s = &shares[(worker + i) % pool.count];
        while (!atomic_load_explicit(&pool.failed, memory_order_relaxed)) {
            const uint64_t block = atomic_fetch_add_explicit(&s->next, 1, memory_order_relaxed);
            if (block >= s->end) {
                break;
            }
            events_enter_block(worker, (uint32_t)block);
            run_block(l, (uint32_t)block);
        }
    }
}

static void join_loop(void) {
    events_enter_loop(worker_index());
    in_loop = true;
    if (!guard_run(&pool.current.call, run_shares, &pool.current)) {
        pool.failed = true;
    }
    in_loop = false;
    events_leave_loop(worker_index());
}

static uint32_t await_loop(uint32_t seen) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP && pool.serial == seen; spin++) {
        os_pause();
    }
    if (pool.serial == seen) {
        os_lock(&pool.lock);
        pool.sleepers++;
        while (pool.serial == seen) {
            os_wait(&pool.wake, &pool.lock);
        }
        pool.sleepers--;
        os_unlock(&pool.lock);
    }
    return pool.serial;
}

static void wake_workers(void) {
    pool.serial++;
    if (pool.sleepers) {
        os_lock(&pool.lock);
        os_wake_all(&pool.wake);
        os_unlock(&pool.lock);
    }
}

static void work(uint32_t index) {
    own_number = index + 1;
    guard_enter_thread();
    for (uint32_t seen = await_loop(0); !pool.closing; seen = await_loop(seen)) {
        // Counted in before looking, so that the main thread never waits for one that is asleep.
        pool.inside++;
        if (pool.open) {
            join_loop();
        }
        pool.inside--;
    }
    guard_leave_thread();
}

static bool run_on_all(const loop *l) {
    const uint64_t blocks = block_count(l);
    for (uint32_t w = 0; w < pool.count; w++) {
        atomic_store_explicit(&shares[w].next, blocks * w / pool.count, memory_order_relaxed);
        shares[w].end = blocks * (w + 1) / pool.count;
    }
    pool.current = *l;
    pool.failed = false;
    pool.open = true;
    guard_main_thread.shares_loop = true;
    wake_workers();
    join_loop();
    pool.open = false;
    for (uint32_t spin = 0; pool.inside; spin++) {
        if (spin < SPINS_BEFORE_YIELD) {
            os_pause();
        } else {
            guard_reset_watchdog();
            os_yield();
        }
    }
    guard_main_thread.shares_loop = false;
    events_merge(pool.count);
    return !pool.failed;
}

static bool parallel_for(uint32_t count, uint32_t block_size, gft_range_fn run, void *context) {
    loop l = {guard_current(),
              run,
              context,
              count,
              block_size ? block_size : 1,
              .outermost = worker_index() == 0 && !in_loop};
    l.call.failure = NULL;
    l.call.kind = "job";
    if (l.outermost) {
        pool.outermost = (gft_loop_position){pool.outermost.loop + 1, 0, block_count(&l)};
    }
    if (l.outermost && pool.count > 1 && block_count(&l) > 1) {
        return run_on_all(&l);
    }
    const bool was_in_loop = in_loop;
    in_loop = true;
    const bool ok = guard_run(&l.call, run_in_order, &l);
    in_loop = was_in_loop;
    return ok;
}

void jobs_open(uint32_t threads) {
    threads = threads ? threads : os_core_count();
    threads = threads < GFT_MAX_THREADS ? threads : GFT_MAX_THREADS;
    own_number = 1;
    pool.serial = 0;
    pool.closing = false;
    for (pool.count = 1; pool.count < threads; pool.count++) {
        pool.threads[pool.count] = os_thread_start("graft worker", work, pool.count);
        if (!pool.threads[pool.count]) {
            gft_log_warning("the system gave only %u of %u threads", pool.count, threads);
            break;
        }
    }
    background_open(pool.count / 2);
}

void jobs_close(void) {
    background_close();
    pool.closing = true;
    wake_workers();
    while (pool.count > 1) {
        os_thread_join(pool.threads[--pool.count]);
    }
    own_number = 0;
    in_loop = false;
}

static bool is_in_loop(void) {
    return in_loop;
}

static gft_loop_position position(void) {
    if (!in_loop || worker_index() == GFT_NO_WORKER) {
        return (gft_loop_position){0};
    }
    return (gft_loop_position){pool.outermost.loop, shares[worker_index()].block,
                               pool.outermost.blocks};
}

const gft_jobs_api *gft_jobs = &(const gft_jobs_api){
    .workers = worker_count,
    .worker = worker_index,
    .parallel_for = parallel_for,
    .start = background_start,
    .finished = job_journal_finished,
    .wait = background_wait,
    .in_loop = is_in_loop,
    .position = position,
};
