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

uint64_t finish() {
    dispatcher = entt::dispatcher{};
    return hits_digest(totals);
}

} // namespace

const bench_side entt_one_listener = {"EnTT", listen<0>, run, finish, nullptr};
const bench_side entt_eight_listeners = {"EnTT", listen<0, 1, 2, 3, 4, 5, 6, 7>, run, finish,
                                         nullptr};
