// Events of many types in any order: against a plain model, and with listeners that fault.
// Labels: arm64
#include "support/compile.h"
#include "support/engine.h"

#include <graft/graft.h>

enum { TYPES = 5, LISTENERS = 7, ROUNDS = 60 };

// Each begins with its number. Nobody listens to the last.
GFT_STRUCT(Event0, (uint16_t, number));
GFT_STRUCT(Event1, (uint16_t, number), (fixed(uint16_t, 2), rest));
GFT_STRUCT(Event2, (uint16_t, number), (double, rest));
GFT_STRUCT(Event3, (uint16_t, number), (fixed(uint16_t, 300), rest));
GFT_STRUCT(Event4, (uint16_t, number), (uint32_t, rest));

// An event, and who has heard it, if anyone.
typedef struct sighting {
    uint16_t type;
    uint16_t number;
    uint16_t listener;
} sighting;

typedef GFT_ARRAY(sighting) sightings;

static sightings heard;

#define DEFINE_LISTENER(index, type) \
    GFT_LISTENER(listener_##index, Event##type, event) { \
        REQUIRE((uintptr_t)event % _Alignof(Event##type) == 0); \
        REQUIRE(gft_array_push(&heard, (sighting){type, event->number, index})); \
    }
DEFINE_LISTENER(0, 0)
DEFINE_LISTENER(1, 1)
DEFINE_LISTENER(2, 2)
DEFINE_LISTENER(3, 3)
DEFINE_LISTENER(4, 1)
DEFINE_LISTENER(5, 2)
DEFINE_LISTENER(6, 1)

static const gft_listener *const listeners[LISTENERS] = {
    &listener_0, &listener_1, &listener_2, &listener_3, &listener_4, &listener_5, &listener_6};

static const gft_type *type_at(uint16_t type) {
    const gft_type *const types[TYPES] = {gft_type_of(Event0), gft_type_of(Event1),
                                          gft_type_of(Event2), gft_type_of(Event3),
                                          gft_type_of(Event4)};
    return types[type];
}

static void post(sighting event) {
    if (event.number % 5 == 0) {
        REQUIRE(gft_events->post(type_at(event.type), &(Event3){.number = event.number}));
    } else if (event.type == 0) {
        gft_post(Event0, .number = event.number);
    } else if (event.type == 1) {
        gft_post(Event1, .number = event.number);
    } else if (event.type == 2) {
        gft_post(Event2, .number = event.number);
    } else if (event.type == 3) {
        gft_post(Event3, .number = event.number);
    } else {
        gft_post(Event4, .number = event.number);
    }
}

static void post_range(gft_range range, void *context) {
    const sighting *events = context;
    for (uint32_t i = range.begin; i < range.end; i++) {
        post(events[i]);
    }
}

// The middle third is posted from a parallel loop.
static void post_mixture(gft_random *random, sightings *posted) {
    const int stickiness = gft_random_int(random, 0, 9), types = gft_random_int(random, 1, TYPES);
    const uint32_t third = (uint32_t)gft_random_int(random, 1, 700);
    uint16_t type = 0;
    for (uint32_t i = 0; i < 3 * third; i++) {
        type = gft_random_int(random, 0, 9) < stickiness
                   ? type
                   : (uint16_t)gft_random_int(random, 0, types - 1);
        REQUIRE(gft_array_push(posted, (sighting){.type = type, .number = (uint16_t)i}));
    }
    post_range((gft_range){.end = third}, posted->items);
    REQUIRE(gft_jobs->parallel_for(third, 13, post_range, posted->items + third));
    post_range((gft_range){.begin = 2 * third, .end = 3 * third}, posted->items);
}

static bool is_not_of(const gft_queued_events *queued, void *context) {
    const uint16_t *type = context;
    REQUIRE(gft_same(queued->poster, gft_self) || queued->type != type_at(*type));
    return queued->type != type_at(*type);
}

static void assert_heard(const sightings *posted, uint16_t dropped) {
    uint32_t at = 0;
    for (uint32_t begin = 0, end = 0; begin < posted->count; begin = end) {
        const uint16_t type = posted->items[begin].type;
        while (end < posted->count && posted->items[end].type == type) {
            end++;
        }
        for (uint32_t l = 0; l < LISTENERS && type != dropped; l++) {
            for (uint32_t i = begin; i < end && *listeners[l]->type == type_at(type); i++, at++) {
                const sighting wanted = {type, posted->items[i].number, (uint16_t)l};
                assert_in_range(at, 0, heard.count - 1);
                assert_memory_equal(&heard.items[at], &wanted, sizeof wanted);
            }
        }
    }
    assert_int_equal(heard.count, at);
}

static gft_event_tally tally_of(uint16_t type) {
    gft_event_tally tally;
    for (uint32_t i = 0; gft_events->tally(i, &tally); i++) {
        if (tally.type == type_at(type)) {
            return tally;
        }
    }
    return (gft_event_tally){0};
}

static void assert_tallied(const sightings *delivered, uint16_t type) {
    const gft_event_tally tally = tally_of(type);
    uint32_t count = 0;
    for (uint32_t i = delivered->count; i-- > 0;) {
        if (delivered->items[i].type == type && count++ < GFT_EVENTS_KEPT) {
            assert_in_range(count, 1, tally.kept);
            assert_memory_equal(tally.latest[count - 1], &delivered->items[i].number, 2);
        }
    }
    assert_int_equal(tally.count, count);
}

static void check_mixtures(uint32_t threads) {
    engine_start_with("{}", (gft_options){.threads = threads});
    for (int i = 0; i < LISTENERS; i++) {
        gft_events->listen(listeners[i]);
    }
    gft_random random = gft_random_seeded(threads);
    sightings posted = {0}, delivered = {0};
    for (int round = 0; round < ROUNDS; round++) {
        if (round % 8 == 0) {
            gft_profile->measure();
        }
        posted.count = heard.count = 0;
        post_mixture(&random, &posted);
        uint16_t dropped = (uint16_t)gft_random_int(&random, 0, 3 * TYPES);
        if (dropped < TYPES) {
            gft_events->filter_queued(is_not_of, &dropped);
        }
        gft_test_step(1);
        assert_heard(&posted, dropped);
        for (uint32_t i = 0; i < posted.count; i++) {
            REQUIRE(posted.items[i].type == dropped || gft_array_push(&delivered, posted.items[i]));
        }
        assert_tallied(&delivered, (uint16_t)(round % TYPES));
    }
    gft_array_free(&posted);
    gft_array_free(&delivered);
    gft_array_free(&heard);
    gft_test_stop();
}

TEST(any_mixture_arrives_in_the_same_order_and_batches_on_any_number_of_threads) {
    check_mixtures(1);
    check_mixtures(3);
}

static const char *trail(void) {
    const char *text = "";
    for (uint32_t i = 0; i < heard.count; i++) {
        text = sandbox_format("%s%u ", text, heard.items[i].number);
    }
    gft_array_free(&heard);
    return text;
}

GFT_LISTENER(meddle, Event4, event) {
    gft_events->listen(&listener_0);
    gft_events->filter_queued(is_not_of, &(uint16_t){1});
}

TEST(a_listener_may_add_listeners_and_drop_the_events_that_are_still_to_come) {
    engine_start("{}");
    gft_events->listen(&listener_1);
    gft_events->listen(&meddle);
    const uint16_t types[] = {0, 1, 4, 0, 1, 0};
    for (size_t i = 0; i < GFT_COUNT(types); i++) {
        post((sighting){.type = types[i], .number = (uint16_t)(i + 1)});
    }
    gft_test_step(1);
    assert_string_equal(trail(), "2 4 6 ");
    assert_int_equal(tally_of(1).count, 1);
}

// A module that logs each Event0 and each Event2, after doing `deed` for an Event2.
static void compile_hearer(const char *name, const char *deed) {
    compile(name, sandbox_format(CODE(
        GFT_STRUCT(Event0, (uint16_t, number));
        GFT_STRUCT(Event2, (uint16_t, number), (double, rest));
        GFT_LISTENER(on_0, Event0, event) { gft_log_info("%%s %%d", gft_host->module_name(gft_host->caller()), event->number); }
        GFT_LISTENER(on_2, Event2, event) { %s; gft_log_info("%%s %%d", gft_host->module_name(*gft_main->caller), event->number); }
        static void attach(void) { gft_events->listen(&on_0); gft_events->listen(&on_2); }
        GFT_MODULE(%s, uses(events), attach);), deed, name));
}

static void check_blame(const char *deed, const char *report) {
    compile_hearer("before", "");
    compile_hearer("faulty", deed);
    compile_hearer("after", "");
    engine_start("{'modules': ['before', 'faulty', 'after'], 'watchdog': 0.2}");
    for (uint16_t number = 1; number <= 4; number++) {
        post((sighting){.type = number % 2 ? 0 : 2, .number = number});
    }
    gft_test_step(1);
    assert_contains(gft_test_log(), report);
    assert_int_equal(count_of(gft_test_log(), "faulted in"), 1);
    for (int number = 1; number <= 4; number++) {
        assert_int_equal(count_of(gft_test_log(), sandbox_format("before %d\n", number)), 1);
        assert_int_equal(count_of(gft_test_log(), sandbox_format("faulty %d\n", number)),
                         number == 1);
        assert_int_equal(count_of(gft_test_log(), sandbox_format("after %d\n", number)), 1);
    }
}

TEST(a_crash_among_mixed_events_stops_only_its_own_module) {
    check_blame("*(volatile int *)(size_t)event->rest = 1", "\"faulty\" faulted in `on_2`: null");
}

TEST(an_endless_loop_among_mixed_events_stops_only_its_own_module) {
    check_blame("for (volatile int i = 1; i;) {}", "\"faulty\" faulted in `on_2`: endless loop");
}

// Each call takes a tenth of the watchdog's limit, by the processor's own count.
TEST(the_watchdog_times_each_listener_by_itself) {
    compile("slow", "#include <time.h>\n" CODE(
        GFT_STRUCT(Event0, (uint16_t, number));
        GFT_LISTENER(on_0, Event0, event) {
            for (const clock_t end = clock() + CLOCKS_PER_SEC / 50; clock() < end;) { for (volatile int i = 0; i < 99999; i++) {} }
        }
        static void attach(void) { gft_events->listen(&on_0); }
        GFT_MODULE(slow, uses(events), attach);));
    engine_start("{'modules': ['slow'], 'watchdog': 0.2}");
    for (uint16_t i = 0; i < 60; i++) {
        post((sighting){.type = i % 2});
    }
    gft_test_step(1);
    assert_lacks(gft_test_log(), "faulted");
}

// The module takes back the last stores of a post and then faults, as if it had been stopped there.
static void check_torn_post(const char *undo, const char *wanted) {
    compile("torn", sandbox_format(CODE(
        GFT_STRUCT(Event0, (uint16_t, number));
        GFT_STRUCT(Event2, (uint16_t, number), (double, rest));
        static void update(void) {
            gft_post(Event0, 1);
            const gft_outbox before = *gft_main->outbox;
            gft_post(Event2, 2);
            gft_main->outbox->type = before.type;
            %s;
            GFT_ASSERT(false);
        }
        GFT_MODULE(torn, uses(events), update);), undo));
    engine_start("{'modules': ['torn']}");
    gft_events->listen(&listener_0);
    gft_events->listen(&listener_2);
    gft_test_step(1);
    assert_string_equal(trail(), wanted);
    gft_test_stop();
}

TEST(a_post_that_is_cut_short_leaves_the_queue_whole) {
    check_torn_post("", "1 2 ");
    check_torn_post("gft_main->outbox->next = before.next", "1 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(any_mixture_arrives_in_the_same_order_and_batches_on_any_number_of_threads),
        WITH_ENGINE(a_listener_may_add_listeners_and_drop_the_events_that_are_still_to_come),
        WITH_ENGINE(a_crash_among_mixed_events_stops_only_its_own_module),
        WITH_ENGINE(an_endless_loop_among_mixed_events_stops_only_its_own_module),
        WITH_ENGINE(the_watchdog_times_each_listener_by_itself),
        WITH_ENGINE(a_post_that_is_cut_short_leaves_the_queue_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(events), uses(jobs), uses(profile));
