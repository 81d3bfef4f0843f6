// A steady frame of the demo makes no heap allocation in our code. This program stands in front of
// the C library's allocator, and looks who is calling.
// Labels: only-linux
#include "support/engine.h"

#include "support/picture.h"

#include <graft/graft.h>

#include <dlfcn.h>
#include <execinfo.h>

enum { WARMING_FRAMES = 20, STEADY_FRAMES = 40 };

static _Atomic bool counting;
static _Atomic uint32_t our_calls;

// The sanitizers stand there themselves.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SEES_MALLOC false
#else
#define SEES_MALLOC true

// A call is ours if the nearest caller outside the C library is the runtime or a module.
__attribute__((noinline)) static void note_call(void) {
    static _Thread_local bool looking;
    if (!counting || looking) {
        return;
    }
    looking = true;
    void *frames[12];
    const int depth = backtrace(frames, GFT_COUNT(frames));
    Dl_info place = {.dli_fname = "/libc.so"};
    for (int i = 2; i < depth && strstr(place.dli_fname, "/libc.so"); i++) {
        place.dli_fname = dladdr(frames[i], &place) ? place.dli_fname : "";
    }
    if ((strstr(place.dli_fname, "/libgraft.so") || strstr(place.dli_fname, "/graft-run-") ||
         strstr(place.dli_fname, TEST_BINARY_DIR)) &&
        our_calls++ < 3) {
        backtrace_symbols_fd(frames, depth, 2);
    }
    looking = false;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-declaration-*)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

GFT_EXPORT void *malloc(size_t size) {
    note_call();
    return __libc_malloc(size);
}

GFT_EXPORT void *calloc(size_t count, size_t size) {
    note_call();
    return __libc_calloc(count, size);
}

GFT_EXPORT void *realloc(void *block, size_t size) {
    note_call();
    return __libc_realloc(block, size);
}

GFT_EXPORT void *aligned_alloc(size_t alignment, size_t size) {
    note_call();
    return __libc_memalign(alignment, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-declaration-*)
#endif

static uint64_t lasting_allocations(void) {
    return gft_memory->domain_usage(GFT_DOMAIN_GENERAL).allocations +
           gft_memory->domain_usage(GFT_DOMAIN_WORLD).allocations +
           gft_memory->domain_usage(GFT_DOMAIN_RESOURCES).allocations;
}

TEST(a_steady_frame_of_the_demo_allocates_only_frame_memory) {
    engine_start_with("{'extends': 'demo'}",
                      (gft_options){.width = 96, .height = 54, .threads = 2});
    gft_test_until(gft_frame->time()->step >= WARMING_FRAMES);
    const uint64_t lasting = lasting_allocations();
    const gft_allocator_usage frame = gft_memory->domain_usage(GFT_DOMAIN_FRAME);
    counting = true;
    gft_test_step(STEADY_FRAMES);
    counting = false;
    assert_int_equal(our_calls, 0);
    assert_int_equal(lasting_allocations(), lasting);
    assert_true(gft_memory->domain_usage(GFT_DOMAIN_FRAME).allocations > frame.allocations);

    // The watch does see an allocation of ours.
    counting = true;
    gft_names->intern("a name that is new");
    counting = false;
    assert_int_equal(our_calls > 0, SEES_MALLOC);
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_steady_frame_of_the_demo_allocates_only_frame_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(memory), uses(frame));
