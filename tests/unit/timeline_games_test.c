// Any sequence of seeks, loops, swaps that keep behaviour, and faults, on any number of threads,
// ends in the world of an undisturbed run. GRAFT_SOAK_SECONDS goes on to other seeds for so long.
// Labels: threaded needs-audio
// Shifted: breakout arena ferries ecs scene collision input ui resource
#include "fixtures/gremlin.h"
#include "support/engine.h"

// The world is compared where the frames are a multiple of STRIDE. A build is new for some 330.
enum { STRIDE = 25, MOST_FRAMES = 4800, NO_LONGER_NEW = 360 };

typedef struct game {
    const char *set;
    const char *module;
    const char *replay; // or NULL
    uint64_t frames;
    const char *const *machinery; // that may be swapped
    int machinery_count;
} game;

#define KIT(name) \
    "{'extends': '" name "', 'remove': ['window', 'renderer'], 'modules': ['counter', 'gremlin']," \
    " 'settings': {'storage': {'folder': '.mine'}}}"

static const char *const machinery[] = {"ecs", "scene", "resource", "collision", "input", "ui"};
static const game breakout = {KIT("breakout"), "breakout", "breakout.replay", 3000, machinery, 6};
static const game arena = {KIT("arena"), "arena", "arena.replay", 2500, machinery, 6};
static const game server = {
    "{'extends': 'server', 'modules': ['gremlin']}", "ferries", NULL, 2000, machinery, 3};

static gremlin_orders orders;
static uint64_t plain[MOST_FRAMES / STRIDE + 1]; // the hashes of the undisturbed run's dumps
static gft_random chance;
static struct {
    int gremlin;       // the variant that runs
    bool has_previous; // build to go back to
    int seeks, loops, swaps, faults, waits;
} run;

static const gremlin_orders *get_orders(void) {
    return &orders;
}

static const gft_gremlin_test_api gremlin_test = {get_orders};

GFT_MODULE(test, provides(gremlin_test, gremlin_test), uses(frame), uses(timeline),
           optional(scene));

static uint64_t frame_now(void) {
    return gft_frame->time()->frame;
}

static uint64_t hash_of_world(void) {
    REQUIRE(gft_scene->dump(sandbox_path(".dump"), NULL));
    return gft_hash_text(sandbox_read(".dump"));
}

static void check_world(void) {
    if (frame_now() && frame_now() % STRIDE == 0 &&
        hash_of_world() != plain[frame_now() / STRIDE]) {
        FAIL("the world of frame %d is another; the log is:\n%s", (int)frame_now(), gft_test_log());
    }
}

static void run_to(uint64_t frame) {
    gft_test_until(frame_now() >= frame);
}

static void install(const char *module, bool shifted) {
    sandbox_copy(sandbox_format("%s/%s" DOT_LIBRARY,
                                shifted ? TEST_FIXTURE_DIR "/shifted" : TEST_MODULE_DIR, module),
                 sandbox_format("%s" DOT_LIBRARY, module));
}

static void start(const game *g, bool timeline, uint32_t threads) {
    orders = (gremlin_orders){0};
    sandbox_install("gremlin", run.gremlin = 1);
    run.has_previous = false;
    install(g->module, false);
    for (int i = 0; i < g->machinery_count; i++) {
        install(g->machinery[i], false);
    }
    const char *replay =
        g->replay ? sandbox_format(TEST_SOURCE_DIR "/tests/fixtures/replays/%s", g->replay) : NULL;
    engine_start_as(
        g->set, (gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc),
                                   .replay_file = replay,
                                   .options = {.threads = threads, .fps = threads % 2 * 1000000},
                                   .timeline = timeline});
}

// The file's change is seen at the start of a frame, and the build is swapped in then.
static void await_swap(const char *module) {
    assert_contains(gft_test_await_news("module.reloaded"), sandbox_format("\"%s\"", module));
    run.swaps++;
}

static void swap_something(const game *g) {
    const int pick = gft_random_int(&chance, -3, g->machinery_count - 1);
    const char *module = pick < 0 ? g->module : g->machinery[pick];
    const bool is_shifted =
        sandbox_read_bytes(sandbox_format("%s" DOT_LIBRARY, module)).size !=
        sandbox_read_bytes(sandbox_format(TEST_MODULE_DIR "/%s" DOT_LIBRARY, module)).size;
    install(module, !is_shifted);
    await_swap(module);
}

// A library that was rolled back from is still the file, which must change to be taken again.
static void swap_gremlin(void) {
    run.gremlin = 3 - run.gremlin;
    gft_bytes library = sandbox_read_bytes(
        sandbox_format(TEST_FIXTURE_DIR "/gremlin-%d/gremlin" DOT_LIBRARY, run.gremlin));
    library.size +=
        sandbox_read_bytes("gremlin" DOT_LIBRARY).size == library.size; // takes in a zero
    sandbox_write_bytes("gremlin" DOT_LIBRARY, library);
    await_swap("gremlin");
}

static void inject_fault(void) {
    const int kind = gft_random_int(&chance, 0, 3);
    const bool is_new = kind < 2, waits = kind == 3 && !run.has_previous;
    if (!waits) {
        swap_gremlin();
    }
    orders = (gremlin_orders){run.gremlin, is_new,
                              frame_now() + (uint64_t)gft_random_int(&chance, 0, 70) +
                                  (is_new || waits ? 0 : NO_LONGER_NEW),
                              (gremlin_place)gft_random_int(&chance, 0, GREMLIN_PLACES - 1)};
    gft_test_await_news(waits ? "module.suspended" : "module.rolled_back");
    assert_int_equal(frame_now(), orders.frame + !waits);
    orders.variant = 0;
    if (waits) {
        gft_test_step(2);
        check_world();
        swap_gremlin();
    } else {
        run.gremlin = 3 - run.gremlin;
    }
    run.has_previous = false;
    run.faults++;
    run.waits += waits;
}

static uint64_t some_place(void) {
    const gft_timeline_status status = gft_timeline->status();
    const uint64_t near =
        status.last_frame - status.first_frame < 150 ? status.first_frame : status.last_frame - 150;
    const uint64_t least = gft_random_int(&chance, 0, 3) ? near : status.first_frame;
    const uint64_t place = (uint64_t)gft_random_int(&chance, (int)least, (int)status.last_frame);
    return gft_random_int(&chance, 0, 1) && place / STRIDE * STRIDE >= least
               ? place / STRIDE * STRIDE
               : place;
}

static void seek_to(uint64_t place) {
    REQUIRE(gft_timeline->seek_frame(place, NULL));
    gft_test_step(gft_random_int(&chance, 1, 2));
    assert_int_equal(frame_now(), place);
    check_world();
    run.seeks++;
}

static void wander(const game *g) {
    const uint64_t head = frame_now();
    for (int left = gft_random_int(&chance, 1, 4); left; left--) {
        seek_to(some_place());
    }
    const int extra = gft_random_int(&chance, 0, 3);
    const uint64_t from = head < 60 ? 0 : head - (uint64_t)gft_random_int(&chance, 30, 60);
    if (extra == 0 && from && gft_timeline->loop(from, from + 30, NULL)) {
        for (int frame = 0; frame < 40; frame++) {
            gft_test_step(1);
            check_world();
        }
        run.loops++;
    } else if (extra == 1) {
        swap_something(g);
        check_world();
    }
    seek_to(head - (head < 40 ? 0 : (uint64_t)gft_random_int(&chance, 0, 40)));
    gft_frame->set_paused(false);
    gft_test_step(1);
}

static void play_disturbed(const game *g, uint64_t seed) {
    chance = gft_random_seeded(seed);
    start(g, true, (uint32_t)(seed % 4 + 1));
    while (frame_now() + NO_LONGER_NEW + 200 < g->frames) {
        run_to(frame_now() + (uint64_t)gft_random_int(&chance, 1, 90));
        check_world();
        const int pick = gft_random_int(&chance, 0, 3);
        if (pick == 0) {
            swap_something(g);
        } else if (pick == 1) {
            inject_fault();
        } else {
            wander(g);
        }
    }
    run_to(g->frames);
    check_world();
    assert_lacks(gft_test_log(), "not deterministic");
    assert_lacks(gft_test_log(), "behind a pointer");
    assert_lacks(gft_test_log(), "cannot");
    assert_true(gft_test_stop());
}

static void check_game(const game *g, uint64_t first_seed) {
    start(g, false, 1);
    for (uint64_t frame = STRIDE; frame <= g->frames; frame += STRIDE) {
        run_to(frame);
        plain[frame / STRIDE] = hash_of_world();
    }
    gft_test_stop();
    memset(&run, 0, sizeof run);
    const char *seconds = getenv("GRAFT_SOAK_SECONDS");
    const double end = engine_clock() + (seconds ? strtod(seconds, NULL) / 3 : 0);
    for (uint64_t seed = first_seed; seed < first_seed + 2 || engine_clock() < end; seed++) {
        print_message("seed %d\n", (int)seed);
        play_disturbed(g, seed);
    }
    print_message("%d seeks, %d loops, %d swaps, %d faults, %d waits\n", run.seeks, run.loops,
                  run.swaps, run.faults, run.waits);
    assert_true(run.seeks && run.swaps && run.faults);
}

TEST(breakout_ends_in_its_undisturbed_world) {
    check_game(&breakout, 1);
}

TEST(the_arena_ends_in_its_undisturbed_world) {
    check_game(&arena, 3);
}

TEST(the_server_ends_in_its_undisturbed_world) {
    check_game(&server, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(breakout_ends_in_its_undisturbed_world),
        WITH_ENGINE(the_arena_ends_in_its_undisturbed_world),
        WITH_ENGINE(the_server_ends_in_its_undisturbed_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
