// What a benchmark row is: one piece of work, done by Graft and by a peer.
#ifndef BENCH_H
#define BENCH_H

#include <graft/base.h>

// One way of doing the work. Only `run` is timed.
typedef struct bench_side {
    const char *name;
    void (*open)(void);
    void (*run)(void);
    // Returns a digest of all that the runs computed, which must be the same on both sides.
    uint64_t (*close)(void);
    void (*before)(void); // optional: readies each run
} bench_side;

typedef struct bench_row {
    const char *id;
    const char *unit; // nanoseconds for one item, in words
    uint32_t items;   // in one run
    uint32_t threads;
    const bench_side *ours;
    const bench_side *peer; // NULL if it is not installed
    // Optional, for a row that edits files: makes a set in a fresh folder, which the run watches.
    void (*make_set)(const char *folder);
    uint32_t fps;            // 0 is no limit
    uint32_t width, height;  // optional: of the picture, in place of 320 by 180
    const bench_side *rival; // optional: a second peer, of which the better counts
    const bench_side *aside; // optional: a peer whose cost is shown, and is not in the ratio
    const char *set;         // optional: in place of bench.json
    const char *replay;      // optional: a recording that the run plays, and keeps the history of
    bool scalable;           // its items are entities, and `--entities` sets their number
    bool development;        // with the checks that `graft run` has on
    bool weighed;            // the cost is the resident memory that one run adds, not its time
    bool at_peak;            // of that memory, the most that there was during the run
    int rounds;              // optional: fewer runs than usual, for a slow row
    double (*figure)(void);  // optional: our cost after all runs, in place of their time
    double (*clock)(void);   // optional: the cost of the last run, where each side times itself
} bench_row;

#ifdef BENCH_FLECS
#define BENCH_IF_FLECS(side) (&(side))
#else
#define BENCH_IF_FLECS(side) NULL
#endif

#ifdef BENCH_ENTT
#define BENCH_IF_ENTT(side) (&(side))
#else
#define BENCH_IF_ENTT(side) NULL
#endif

// The best run of each side, in the row's unit.
typedef struct bench_result {
    double ours;
    double peer;
    const bench_side *against; // the better peer; NULL if none is installed
    double aside;              // of the row's `aside`, if it has one
} bench_result;

// Starts a runtime for the row, with this program as one of its modules, and times both sides.
GFT_EXTERN bool bench_measure(const bench_row *row, bench_result *result, gft_error *error);

// The items of the row in hand.
GFT_EXTERN uint32_t bench_items(void);

// The side whose function, or whose row's `clock`, is being called.
GFT_EXTERN const bench_side *bench_side_in_hand(void);

// For our side: runs one whole frame, of exactly one fixed step.
GFT_EXTERN void bench_frame(void);

#endif
