// EnTT's side of the events rows: its dispatcher, with listeners bound at compile time.
#include "hits.h"

#include <entt/signal/dispatcher.hpp>

namespace {

entt::dispatcher dispatcher;
uint64_t totals[MAX_HIT_LISTENERS];

template <int Number> void tally(const Hit &hit) {
    hit_tally(&totals[Number], &hit);
}

template <int... Numbers> void listen() {
    memset(totals, 0, sizeof totals);
    (dispatcher.sink<Hit>().connect<&tally<Numbers>>(), ...);
}

void run() {
    for (uint32_t i = 0; i < HITS_PER_RUN; i++) {
        dispatcher.enqueue(Hit{HIT_FIELDS(i)});
    }
    dispatcher.update<Hit>();
}

void on_heal(const Heal &heal) {
    heal_tally(&totals[1], &heal);
}

void listen_to_both() {
    listen<0>();
    dispatcher.sink<Heal>().connect<&on_heal>();
}

// It delivers all the hits and then all the heals, where Graft keeps their order.
void run_mixed() {
    for (uint32_t i = 0, pairs = bench_items() / 2; i < pairs; i++) {
        dispatcher.enqueue(Hit{HIT_FIELDS(i)});
        dispatcher.enqueue(Heal{i, 5});
    }
    dispatcher.update();
}

uint64_t finish() {
    dispatcher = entt::dispatcher{};
    return hits_digest(totals);
}

} // namespace

const bench_side entt_one_listener = {"EnTT", listen<0>, run, finish, nullptr};
const bench_side entt_eight_listeners = {"EnTT", listen<0, 1, 2, 3, 4, 5, 6, 7>, run, finish,
                                         nullptr};
const bench_side entt_two_types = {"EnTT", listen_to_both, run_mixed, finish, nullptr};
