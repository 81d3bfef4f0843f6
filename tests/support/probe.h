// An interface through which a compiled module shows its state to the test.
#ifndef TEST_PROBE_H
#define TEST_PROBE_H

#include "support/compile.h"
#include "support/json_text.h"

#include <graft/interface.h>

GFT_INTERFACE(probe, 1, (void *, state, (const gft_type **type)));

// Follows `GFT_STATE(Game, game, ...)` in a module that lists `provides(probe, probe)`.
#define PROBE \
    "GFT_INTERFACE(probe, 1, (void *, state, (const gft_type **type)));\n" \
    "static void *show(const gft_type **type) { *type = gft_type_of(Game); return game; }\n" \
    "static const gft_probe_api probe = {show};\n"

static inline const char *probe_state(void) {
    const gft_type *type = NULL;
    REQUIRE(gft_probe);
    const void *state = gft_probe->state(&type);
    return json_of(type, state);
}

static inline void probe_set(const char *text) {
    const gft_type *type = NULL;
    REQUIRE(gft_probe);
    void *state = gft_probe->state(&type);
    const char *error = json_into(type, state, text);
    if (error) {
        FAIL("%s", error);
    }
}

#endif
