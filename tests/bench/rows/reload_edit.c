// From saving the source of a new game to the end of the first frame on its code, with the game
// drawing 60 frames a second. The peer runs the same two commands, with the game standing still.
#include "bench.h"
#include "workshop.h"

static int edits;

static void make_set(const char *folder) {
    (void)folder;
    workshop_shell("'" BENCH_LAUNCHER "' new game > /dev/null && mv game/* . && rm -r game");
}

static void open_ours(void) {
    edits = 0;
    bench_frame();
}

// The builder may not have seen the last build end, since the swap does not wait for that.
static void prepare_edit(void) {
    for (int frame = 0; frame < 3; frame++) {
        bench_frame();
    }
    workshop_shell("sed 's/(float, speed, [0-9]*)/(float, speed, %d)/' src/game.c > edited",
                   100 + ++edits);
}

static void save_and_wait(void) {
    GFT_ASSERT(rename(workshop_path("edited").text, workshop_path("src/game.c").text) == 0);
    workshop_await("module.reloaded");
}

static uint64_t close_ours(void) {
    const gft_type *spin = gft_types->find("Spin", NULL);
    return spin ? (uint64_t) * (const float *)spin->defaults : 0;
}

static void open_peer(void) {
    workshop_shell(
        "mkdir -p bare/CMakeFiles/game.dir/src && ninja -C build -t commands game.so | tail -n "
        "2 > bare/commands");
}

static void compile_and_link(void) {
    workshop_shell("cd bare && . ./commands");
}

// Equal sources and commands give equal code, so the peer's result is that its code is ours.
static uint64_t close_peer(void) {
    workshop_shell("for side in build bare; do objcopy -g $side/CMakeFiles/game.dir/src/game.c.o "
                   "$side.o; done; "
                   "cmp build.o bare.o && test -s bare/game.so");
    return 100 + (uint64_t)edits;
}

static const bench_side ours = {"Graft", open_ours, save_and_wait, close_ours, prepare_edit};
static const bench_side peer = {"compile + link", open_peer, compile_and_link, close_peer, NULL};

const bench_row bench_reload_edit = {.id = "reload.edit",
                                     .unit = "ns/edit",
                                     .items = 1,
                                     .threads = 1,
                                     .ours = &ours,
                                     .peer = &peer,
                                     .make_set = make_set,
                                     .fps = 60};
