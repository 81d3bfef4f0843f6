// The character of the animation rows: KayKit's knight, if GRAFT_CORPUS names a folder that has it,
// and otherwise the robot of the animation example.
#ifndef BENCH_KNIGHT_H
#define BENCH_KNIGHT_H

#include <graft/path.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct knight_source {
    gft_path path;
    const char *walk, *run;
} knight_source;

static inline knight_source knight_find(void) {
    const char *corpus = getenv("GRAFT_CORPUS");
    knight_source found = {{""}, corpus ? "Walking_A" : "Walk", corpus ? "Running_A" : "Run"};
    (void)snprintf(found.path.text, sizeof found.path.text, "%s%s", corpus ? corpus : BENCH_ROBOT,
                   corpus ? "/kits/kaykit-adventurers/Knight.glb" : "");
    return found;
}

// Where in its cycle a character begins, from 0 to 1.
static inline float knight_phase(uint32_t index) {
    return (float)(index * 37 % 100) / 100;
}

#endif
