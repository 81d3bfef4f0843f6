// Parallel loops and background jobs.
// Labels: threaded arm64
#include "support/engine.h"

#include <graft/graft.h>

#include <sched.h>
#include <stdatomic.h>

enum { ITEMS = 1000 };

typedef struct gate {
    atomic_uint arrived;
    atomic_bool open;
    uint32_t workers[4];
    int result;
} gate;

static void mark(gft_range range, void *context) {
    uint32_t *marks = context;
    for (uint32_t i = range.begin; i < range.end; i++) {
        marks[i] += range.block + 1;
    }
}

TEST(each_item_runs_once_in_a_block_that_ignores_the_thread_count) {
    for (uint32_t threads = 1; threads <= 5; threads += 2) {
        engine_start_with("{}", (gft_options){.threads = threads});
        assert_int_equal(gft_jobs->workers(), threads);
        for (uint32_t count = 0; count <= ITEMS; count += 7) {
            uint32_t marks[ITEMS] = {0};
            assert_true(gft_jobs->parallel_for(count, 16, mark, marks));
            for (uint32_t i = 0; i < ITEMS; i++) {
                assert_int_equal(marks[i], i < count ? i / 16 + 1 : 0);
            }
        }
        gft_test_stop();
    }
}

// No block ends until all four have begun, which takes four threads.
static void meet(gft_range range, void *context) {
    gate *g = context;
    g->workers[range.block] = 1u << gft_jobs->worker();
    for (g->arrived++; g->arrived < 4;) {
        sched_yield();
    }
}

TEST(blocks_really_run_at_the_same_time) {
    engine_start_with("{}", (gft_options){.threads = 4});
    gate g = {0};
    assert_true(gft_jobs->parallel_for(4, 1, meet, &g));
    assert_int_equal(g.workers[0] | g.workers[1] | g.workers[2] | g.workers[3], 15);
}

static void loop_within(gft_range range, void *context) {
    gft_jobs->parallel_for(10, 3, mark, (uint32_t *)context + range.begin * 10);
}

TEST(a_loop_within_a_loop_runs_in_place) {
    engine_start_with("{}", (gft_options){.threads = 3});
    uint32_t marks[ITEMS] = {0};
    assert_true(gft_jobs->parallel_for(ITEMS / 10, 1, loop_within, marks));
    for (uint32_t i = 0; i < ITEMS; i++) {
        assert_int_equal(marks[i], i % 10 / 3 + 1);
    }
}

static void wait_at_gate(void *data) {
    gate *g = data;
    g->workers[0] = gft_jobs->worker();
    for (g->arrived++; !g->open;) {
        sched_yield();
    }
    g->result = 42;
}

TEST(frames_and_loops_go_on_beside_a_background_job) {
    engine_start_with("{}", (gft_options){.threads = 2});
    gate g = {0};
    const gft_job job = gft_jobs->start(wait_at_gate, &g);
    gft_test_until(g.arrived == 1);
    uint32_t marks[ITEMS] = {0};
    assert_true(gft_jobs->parallel_for(ITEMS, 1, mark, marks));
    assert_false(gft_jobs->finished(job));
    g.open = true;
    gft_jobs->wait(job);
    assert_true(gft_jobs->finished(job));
    assert_int_equal(g.result, 42);
    assert_int_equal(g.workers[0], GFT_NO_WORKER);
}

TEST(with_one_thread_a_background_job_runs_between_frames) {
    engine_start_with("{}", (gft_options){.threads = 1});
    gate g = {.open = true};
    const gft_job job = gft_jobs->start(wait_at_gate, &g);
    assert_false(gft_jobs->finished(job));
    gft_test_step(1);
    assert_true(gft_jobs->finished(job));
    assert_int_equal(g.result, 42);
}

TEST(the_run_ends_only_when_its_jobs_have) {
    engine_start_with("{}", (gft_options){.threads = 4});
    static gate gates[100];
    for (size_t i = 0; i < GFT_COUNT(gates); i++) {
        gates[i].open = true;
        gft_jobs->start(wait_at_gate, &gates[i]);
    }
    gft_test_stop();
    for (size_t i = 0; i < GFT_COUNT(gates); i++) {
        assert_int_equal(gates[i].arrived, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(each_item_runs_once_in_a_block_that_ignores_the_thread_count),
        WITH_ENGINE(blocks_really_run_at_the_same_time),
        WITH_ENGINE(a_loop_within_a_loop_runs_in_place),
        WITH_ENGINE(frames_and_loops_go_on_beside_a_background_job),
        WITH_ENGINE(with_one_thread_a_background_job_runs_between_frames),
        WITH_ENGINE(the_run_ends_only_when_its_jobs_have),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(jobs));
