// The event bus: order, batches, and posting from any thread.
// Labels: threaded arm64
#include "support/engine.h"

#include <graft/graft.h>

#include <pthread.h>

enum { THREADS = 4, EACH = 5000 };

GFT_STRUCT(Ping, (uint32_t, source), (uint32_t, number));
GFT_STRUCT(Pong, (uint8_t, number));
GFT_STRUCT(Parcel, (array(int), items));
GFT_STATE(Heard, heard, (text(256), trail), (array(Ping), pings), (bool, echo));

static void note(const char *what, uint32_t number) {
    const size_t length = strlen(heard->trail);
    (void)snprintf(heard->trail + length, sizeof heard->trail - length, "%s%u ", what, number);
}

GFT_LISTENER(first, Ping, ping) {
    note("a", ping->number);
    if (heard->echo) {
        gft_post(Pong, (uint8_t)ping->number);
    }
}

GFT_LISTENER(second, Ping, ping) {
    note("b", ping->number);
}

GFT_LISTENER(on_pong, Pong, pong) {
    note("pong", pong->number);
    note("in", gft_frame->time()->phase);
}

GFT_LISTENER(keep, Ping, ping) {
    REQUIRE(gft_array_push(&heard->pings, *ping));
}

TEST(events_come_in_order_and_a_batch_goes_to_each_listener_in_turn) {
    engine_start("{}");
    gft_events->listen(&first);
    gft_events->listen(&second);
    gft_events->listen(&first); // the same registration, which keeps its place
    gft_events->listen(&on_pong);
    gft_post(Ping, .number = 1);
    gft_post(Ping, .number = 2);
    gft_post(Pong, 3);
    gft_post(Ping, .number = 4);
    assert_string_equal(heard->trail, "");
    gft_test_step(2);
    assert_string_equal(heard->trail, "a1 a2 b1 b2 pong3 in0 a4 b4 ");
}

TEST(what_a_listener_posts_waits_for_the_next_delivery) {
    engine_start("{}");
    gft_events->listen(&first);
    gft_events->listen(&on_pong);
    heard->echo = true;
    gft_post(Ping, .number = 1);
    gft_post(Ping, .number = 2);
    gft_test_step(1);
    assert_string_equal(heard->trail, "a1 a2 pong1 in1 pong2 in1 ");
}

TEST(an_event_with_a_container_is_refused) {
    engine_start("{}");
    assert_false(gft_events->post(gft_type_of(Parcel), &(Parcel){0}));
    assert_contains(gft_test_log(), "Parcel cannot be an event");
}

static void *post_many(void *source) {
    for (uint32_t i = 0; i < EACH; i++) {
        gft_post(Ping, *(const uint32_t *)source, i);
    }
    return NULL;
}

TEST(any_thread_may_post_while_frames_run) {
    engine_start("{}");
    gft_events->listen(&keep);
    pthread_t threads[THREADS];
    uint32_t sources[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        sources[i] = i;
        REQUIRE(pthread_create(&threads[i], NULL, post_many, &sources[i]) == 0);
    }
    gft_test_until(heard->pings.count == THREADS * EACH);
    uint32_t next[THREADS] = {0};
    for (uint32_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    for (uint32_t i = 0; i < heard->pings.count; i++) {
        assert_int_equal(heard->pings.items[i].number, next[heard->pings.items[i].source]++);
    }
}

static void post_range(gft_range range, void *context) {
    (void)context;
    for (uint32_t i = range.begin; i < range.end; i++) {
        gft_post(Ping, range.worker, i + 1);
        gft_post(Pong, 0);
    }
}

TEST(events_from_a_parallel_loop_are_ordered_by_block) {
    for (uint32_t threads = 1; threads <= 8; threads *= 2) {
        engine_start_with("{}", (gft_options){.threads = threads});
        gft_events->listen(&keep);
        gft_post(Ping, 0, 0);
        assert_true(gft_jobs->parallel_for(50000, 7, post_range, NULL));
        gft_post(Ping, 0, 50001);
        gft_test_step(1);
        assert_int_equal(heard->pings.count, 50002);
        for (uint32_t i = 0; i < heard->pings.count; i++) {
            assert_int_equal(heard->pings.items[i].number, i);
        }
        gft_test_stop();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(events_come_in_order_and_a_batch_goes_to_each_listener_in_turn),
        WITH_ENGINE(what_a_listener_posts_waits_for_the_next_delivery),
        WITH_ENGINE(an_event_with_a_container_is_refused),
        WITH_ENGINE(any_thread_may_post_while_frames_run),
        WITH_ENGINE(events_from_a_parallel_loop_are_ordered_by_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(events), uses(frame), uses(jobs), state(heard));
