// Valgrind's memcheck: the server set runs clean under it, and it sees into every allocator.
// Labels: only-linux
#include "support/compile.h"

#define MEMCHECK "valgrind", "--error-exitcode=9", "--keep-debuginfo=yes"

TEST(the_server_runs_clean) {
    sandbox_write_json("graft.json", "{'extends': 'server', 'watchdog': 0}");
    const outcome result = run_ok(MEMCHECK, "--quiet", "--leak-check=full", GRAFT, "run", ".",
                                  "--frames", "30", "--threads", "2", "--dump", "world.json");
    assert_lacks(result.err, "==");
    assert_contains(sandbox_read("world.json"), "\"entities\"");
}

TEST(an_overrun_and_a_stale_block_are_seen_in_every_kind) {
    compile("careless", CODE(
        static void init(void) {
            for (int kind = GFT_ALLOCATOR_HEAP; kind <= GFT_ALLOCATOR_PAGES; kind++) {
                const gft_allocator from = gft_memory->create(&(gft_allocator_desc){
                    .kind = kind, .block_size = kind == GFT_ALLOCATOR_BUDDY ? 0 : 64}, NULL);
                char *block = gft_new(from, char, 64);
                gft_new(from, char, 64);
                *(volatile char *)&block[64] = 1;
                kind == GFT_ALLOCATOR_FRAME ? gft_memory->reset(from) : gft_free(from, block, 64);
                if (kind != GFT_ALLOCATOR_PAGES) { *(volatile char *)&block[32] = 1; }
            }
        }
        GFT_MODULE(careless, uses(memory), init);));
    sandbox_write_json("graft.json", "{'modules': ['memory', 'careless'], 'watchdog': 0}");
    const outcome result = run(MEMCHECK, GRAFT, "run", ".", "--frames", "1");
    assert_int_equal(result.status, 9);
    // Seven overruns, and six stale blocks: freed pages are unmapped, which needs no checker.
    assert_contains(strstr(result.err, "ERROR SUMMARY"), "SUMMARY: 13 errors");
}

int main(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(__clang__)
    // It cannot run beside a sanitizer, and before 3.20 it cannot read clang's debug information.
    return TEST_SKIPPED;
#endif
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(the_server_runs_clean),
        WITH_PROCESSES(an_overrun_and_a_stale_block_are_seen_in_every_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
