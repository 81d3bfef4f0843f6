// Runs of tests/fixtures/blunderer.c, to be compared with one in which nothing goes wrong.
#ifndef TEST_BLUNDERING_H
#define TEST_BLUNDERING_H

#include "support/process.h"

#define BLUNDERER_LIBRARY "blunderer" DOT_LIBRARY
// The arguments of a run that ends by itself, and writes its world to the file "dump".
#define COUNTED_RUN GRAFT, "run", ".", "--frames", "80", "--dump", "dump"

// `settings` are the members of the module's JSON object.
static inline void write_blunderer(int build, const char *settings) {
    sandbox_install("blunderer", build);
    sandbox_write("first.riddle", "?");
    sandbox_write_json(
        "graft.json",
        sandbox_format("{'modules': ['memory', 'resource', 'ecs', 'scene', 'blunderer'], "
                       "'content': ['.'], 'watchdog': 1, 'settings': {'blunderer': {%s}}}",
                       settings));
}

// The first build is to put the second in its own place, shortly before that makes its mistake.
static inline void plan_bad_edit(const char *mistake, const char *place) {
    write_blunderer(
        1, sandbox_format("'mistake': '%s', 'place': '%s', 'swap_frame': 25", mistake, place));
    sandbox_copy(TEST_FIXTURE_DIR "/blunderer-2/" BLUNDERER_LIBRARY, "next");
}

// The game is to begin with the build that makes the mistake.
static inline void plan_bad_start(const char *mistake, const char *place) {
    write_blunderer(2, sandbox_format("'mistake': '%s', 'place': '%s'", mistake, place));
}

static inline void save_fix(void) {
    sandbox_copy(TEST_FIXTURE_DIR "/blunderer-3/" BLUNDERER_LIBRARY, "fix");
    sandbox_move("fix", BLUNDERER_LIBRARY);
}

// The dump of COUNTED_RUN. Its news is left in the file "plain events", and its recording in
// "plain recording".
static inline const char *undisturbed_dump(void) {
    write_blunderer(1, "");
    run_ok(COUNTED_RUN, "--events", "plain events", "--record", "plain recording");
    const char *dump = sandbox_read("dump");
    assert_contains(dump, "Mote");
    sandbox_remove("dump");
    return dump;
}

// The dump is too long to be shown.
static inline void assert_dump_is(const char *expected, const char *log) {
    if (strcmp(sandbox_read("dump"), expected) != 0) {
        FAIL("the world differs from an undisturbed run's, after:\n%s", log);
    }
    sandbox_remove("dump");
}

#endif
