// What the tests of saves share.
#ifndef TEST_SAVING_H
#define TEST_SAVING_H

#include "support/engine.h"

#include <graft/graft.h>

#define SAVE sandbox_path("game.save")

// The call has `error` for its error.
#define assert_succeeds(call) \
    do { \
        gft_error error; \
        if (!(call)) { \
            FAIL("%s", error.message); \
        } \
    } while (0)

static inline void save_game(void) {
    assert_succeeds(gft_scene->save(SAVE, &error));
}

static inline void open_game(void) {
    assert_succeeds(gft_scene->open_save(SAVE, &error));
}

#endif
