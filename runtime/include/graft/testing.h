// Tests of modules, for any test framework or none. Link with graft::testing.
//
//     GFT_MODULE(test, uses(ecs), uses(scene), uses(input));
//
//     gft_test_start("tests");
//     gft_test_tap(GFT_KEY_SPACE);
//     gft_test_check(gft_test_expect(Jumped)->height > 1);
//     gft_test_reload("mygame");
//     gft_test_stop();
//
// The test's own GFT_MODULE joins the run, so the test reads and changes the world as any module
// does. Every frame is one fixed step. All of this is for the main thread.
#ifndef GRAFT_TESTING_H
#define GRAFT_TESTING_H

#include <graft/input.h>
#include <graft/runtime.h>

// Ends the test with this message, and does not return.
typedef void (*gft_test_failure_fn)(const char *message);

// Sets what ends a test that has failed. By default the message is printed and the process exits
// with 1. For cmocka there is no need, if <cmocka.h> is included before this header.
GFT_RUNTIME_API void gft_test_on_failure(gft_test_failure_fn handler);

// Fails the test with a formatted message, followed by the run's log. It does not return.
GFT_RUNTIME_API GFT_PRINTF(1, 2) void gft_test_fail(const char *format, ...);

// Fails the test unless the condition holds.
#define gft_test_check(condition) \
    ((condition) ? (void)0 \
                 : (gft_test_fail("%s:%d: %s is false", __FILE__, __LINE__, #condition), \
                    GFT_UNREACHABLE()))

// Starts a run just as `desc` says, but that it is headless and its log is kept for gft_test_log.
// A run that an earlier test has left is stopped first. False if it cannot start.
GFT_RUNTIME_API bool gft_test_try_start(const gft_runtime_desc *desc, gft_error *error);

// Starts a run for a test: headless and in lockstep, and without the player's files. The test fails
// if it cannot be built or started, and later if a module faults, other than in
// gft_test_await_news.
GFT_RUNTIME_API void gft_test_start_with(const gft_runtime_desc *desc);

// Stops the run, if there is one. False if it has failed, as when a module is still suspended. A
// run cannot be stopped once a failure has jumped out of a frame, and then no other starts.
GFT_RUNTIME_API bool gft_test_stop(void);

// Runs so many frames. The test fails if the run ends meanwhile.
GFT_RUNTIME_API void gft_test_step(int frames);

// Runs frames until the run is over, as at the end of a replay. The test fails after a minute.
GFT_RUNTIME_API void gft_test_run_to_end(void);

// Runs frames until the condition holds. The test fails if that takes more than a minute.
#define gft_test_until(condition) \
    for (uint64_t gft_waiting_since = 0; !(condition);) \
    gft_test_wait(&gft_waiting_since, #condition)

// Internal: one frame of a wait for `what`. `since` is 0 at first.
GFT_RUNTIME_API void gft_test_wait(uint64_t *since, const char *what);

// How many events of this type have been delivered since the run began.
#define gft_test_count(Event) gft_test_count_of(gft_type_of(Event))
// What gft_test_count calls.
GFT_RUNTIME_API uint64_t gft_test_count_of(const gft_type *type);

// The next event of this type that no call has returned, as a `const Event *` that is valid until
// the next frame or call. If there is none, frames are run until there is. The test fails after
// 3,600 of them, or on coming to a frame that had more than GFT_EVENTS_KEPT of the type.
#define gft_test_expect(Event) ((const Event *)gft_test_expect_of(gft_type_of(Event)))
// What gft_test_expect calls.
GFT_RUNTIME_API const void *gft_test_expect_of(const gft_type *type);

// Runs frames until there is news of this kind, such as "resource.reloaded", after the last that a
// call has returned. It gives the line that `--events` would write, which lasts until the next
// start. The test fails after a minute.
GFT_RUNTIME_API const char *gft_test_await_news(const char *event);

// The running module of this name. The test fails if there is none.
GFT_RUNTIME_API gft_module gft_test_module(const char *name);

// Swaps the module's library for a fresh copy, as after an edit, which takes one frame. What it has
// kept in static variables is then gone. The test fails if it is not reloaded.
GFT_RUNTIME_API void gft_test_reload(const char *module);

// What has been logged since the start or gft_test_clear_log, as lines of "[module] level:
// message". It keeps the first MiB.
GFT_RUNTIME_API const char *gft_test_log(void);
// Empties the log that gft_test_log gives.
GFT_RUNTIME_API void gft_test_clear_log(void);

#ifdef cmocka_unit_test
// Internal: ends a cmocka test.
static inline void gft_test_fail_in_cmocka(const char *message) {
    (void)fprintf(stderr, "ERROR: %s\n", message);
    fail();
}
#endif

// Starts a set, named as for `graft run`, with the test's own GFT_MODULE in it. See
// gft_test_start_with.
static inline void gft_test_start(const char *set) {
#ifdef cmocka_unit_test
    gft_test_on_failure(gft_test_fail_in_cmocka);
#endif
    gft_runtime_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.set = set;
    desc.host = gft_module_entry;
#ifdef GFT_TEST_RELEASE // graft_add_test defines these two
    desc.options.release = true;
#endif
#ifdef GFT_TEST_SANITIZE
    desc.options.sanitize = true;
#endif
    gft_test_start_with(&desc);
}

// Internal: feeds one event. The functions below take effect in the next frame, and need
// `uses(input)` in the test's GFT_MODULE.
static inline void gft_test_feed(gft_input_kind kind, int key, float amount) {
    const gft_input_event event = {kind, key, amount, {0, 0}, {0, 0}, ""};
    gft_input->feed(&event);
}

// Pushes a key, a button or one direction of a stick down by `amount`, from 0 (up) to 1.
static inline void gft_test_push(gft_key key, float amount) {
    gft_test_feed(GFT_INPUT_KEY, (int)key, amount);
}

// Presses a key or a button, and lets it go.
static inline void gft_test_tap(gft_key key) {
    gft_test_push(key, 1);
    gft_test_push(key, 0);
}

// Moves the pointer to a pixel of the picture, from the top left. `by` is the motion that it
// reports.
static inline void gft_test_point(gft_vec2 to, gft_vec2 by) {
    const gft_input_event event = {GFT_INPUT_MOTION, 0, 0, to, by, ""};
    gft_input->feed(&event);
}

// Turns the mouse's wheel.
static inline void gft_test_turn_wheel(float notches) {
    gft_test_feed(GFT_INPUT_WHEEL, 0, notches);
}

// Types up to 31 bytes of UTF-8.
static inline void gft_test_type(const char *text) {
    gft_input_event event = {GFT_INPUT_TEXT, 0, 0, {0, 0}, {0, 0}, ""};
    (void)snprintf(event.text, sizeof event.text, "%s", text);
    gft_input->feed(&event);
}

// Plugs a gamepad in, or unplugs it.
static inline void gft_test_plug_pad(int pad, bool is_in) {
    gft_test_feed(GFT_INPUT_PAD, pad, is_in ? 1 : 0);
}

#endif
