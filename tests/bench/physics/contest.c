// Finds the engine of the side in hand.
#include "contest.h"

#include <graft/log.h>

static const bench_side named[CONTEST_SIDES] = CONTEST(NULL, NULL, NULL, NULL);

static const engine *const engines[CONTEST_SIDES] = {
    [CONTEST_GRAFT] = &engine_graft,
#ifdef BENCH_BOX3D
    [CONTEST_BOX3D] = &engine_box3d,
#endif
#ifdef BENCH_JOLT
    [CONTEST_JOLT] = &engine_jolt,
#endif
};

uint32_t contest_side(void) {
    uint32_t side = 0;
    while (strcmp(named[side].name, bench_side_in_hand()->name) != 0) {
        side++;
        GFT_ASSERT(side < CONTEST_SIDES);
    }
    return side;
}

const engine *contest_engine(void) {
    return engines[contest_side()];
}

void contest_step(uint32_t count) {
    const engine *own = contest_engine();
    for (uint32_t i = 0; i < count; i++) {
        own->step();
    }
}

void contest_report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "  %s: ", bench_side_in_hand()->name);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
}
