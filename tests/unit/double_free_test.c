// A development run's check for blocks that are freed twice.
// Labels: threaded
#include "support/swap.h"

#include <graft/graft.h>
#include <graft/stock.h>

#include <malloc.h>

#define SET "{'modules': ['memory']}"

#define SITE_OF(line) sandbox_format("double_free_test.c:%d", line)

static gft_allocator create(int kind) {
    const gft_allocator_desc desc = {.kind = (gft_allocator_kind)kind,
                                     .block_size = kind == GFT_ALLOCATOR_BUDDY ? 0 : 1 << 17};
    return gft_memory->create(&desc, NULL);
}

static void assert_caught_once(void) {
    assert_int_equal(count_of(gft_test_log(), "error: double free"), 1);
    gft_test_clear_log();
}

static void assert_blocks_differ(gft_allocator allocator, size_t size) {
    char *one = gft_new(allocator, char, size), *two = gft_new(allocator, char, size);
    assert_true(one && two && one != two);
    gft_delete(allocator, one, size);
    gft_delete(allocator, two, size);
    assert_string_equal(gft_test_log(), "");
}

static void delete_twice(gft_allocator allocator, size_t size) {
    const int line = __LINE__;
    char *block = gft_new(allocator, char, size), *other = gft_new(allocator, char, size);
    gft_delete(allocator, block, size);
    gft_delete(allocator, other, size);
    gft_delete(allocator, block, size);
    if (!gft_is_null(allocator)) {
        assert_contains(gft_test_log(), SITE_OF(line + 1));
    }
    assert_contains(gft_test_log(), SITE_OF(line + 2));
    assert_contains(gft_test_log(), SITE_OF(line + 4));
    assert_caught_once();
    assert_null(gft_alloc->resize(allocator, block, size, size + 1, NULL));
    assert_caught_once();
    assert_blocks_differ(allocator, size);
}

TEST(a_second_delete_is_refused_with_its_sites_for_every_kind) {
    engine_start(SET);
    const size_t sizes[] = {24, 100000};
    for (size_t i = 0; i < GFT_COUNT(sizes); i++) {
        for (int kind = GFT_ALLOCATOR_HEAP; kind <= GFT_ALLOCATOR_PAGES; kind++) {
            delete_twice(create(kind), sizes[i]);
        }
        delete_twice(gft_memory->heap(), sizes[i]);
        delete_twice(gft_memory->frame(), sizes[i]);
    }
}

TEST(a_second_delete_of_the_null_allocators_block_is_refused) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip(); // their allocators move a block that shrinks, and make their own report
#endif
    engine_start(SET);
    delete_twice((gft_allocator){0}, 24);
    delete_twice((gft_allocator){0}, 100000);
}

TEST(a_block_is_known_as_free_after_frames_and_a_swap_of_the_module) {
    swap_prepare("memory");
    engine_start(SET);
    const gft_allocator pool = create(GFT_ALLOCATOR_POOL);
    int *block = gft_new(pool, int, 1);
    gft_delete(pool, block, 1);
    gft_test_step(5);
    swap_module("memory");
    gft_test_clear_log();
    gft_delete(pool, block, 1);
    assert_caught_once();
}

TEST(a_block_that_a_reset_or_a_move_has_freed_is_not_freed_again) {
    engine_start(SET);
    const gft_allocator pool = create(GFT_ALLOCATOR_POOL), heap = gft_memory->heap();
    int *block = gft_new(pool, int, 1);
    gft_memory->reset(pool);
    gft_delete(pool, block, 1);
    assert_contains(gft_test_log(), "freed by a reset");
    assert_caught_once();
    assert_blocks_differ(pool, 4);
    block = gft_new(heap, int, 1);
    void *moved = gft_alloc->resize(heap, block, sizeof *block, 4096, GFT_SITE);
    gft_delete(heap, block, 1);
    assert_caught_once();
    gft_free(heap, moved, 4096);
    assert_blocks_differ(heap, 4);
}

TEST(a_heaps_block_is_known_as_free_when_its_memory_has_gone_back_to_the_system) {
    engine_start(SET);
    const gft_allocator heap = create(GFT_ALLOCATOR_HEAP);
    int *block = gft_new(heap, int, 1);
    gft_delete(heap, block, 1);
    gft_memory->trim(heap);
    assert_int_equal(gft_memory->usage(heap).committed, 0);
    gft_delete(heap, block, 1);
    assert_caught_once();
    block = gft_new(heap, int, 1);
    gft_memory->reset(heap);
    gft_delete(heap, block, 1);
    assert_contains(gft_test_log(), "freed by a reset");
    assert_caught_once();
    assert_blocks_differ(heap, 4);
}

// So many sites that some must share a home in their table, and blocks of every class side by side.
TEST(each_of_many_blocks_is_reported_with_its_own_sites) {
    enum { COUNT = 3000 };
    static void *blocks[COUNT];
    static size_t sizes[COUNT];
    engine_start(SET);
    const gft_allocator heap = gft_memory->heap();
    gft_random random = gft_random_seeded(1);
    const char *names[2 * COUNT];
    for (int i = 0; i < 2 * COUNT; i++) {
        names[i] = gft_names->intern(sandbox_format("file:%d;", i)).text;
    }
    for (int i = 0; i < COUNT; i++) {
        sizes[i] = (size_t)gft_random_int(&random, 1, 16 << i % 13);
        blocks[i] = gft_allocate_zeroed_at(heap, 1, sizes[i], names[i]);
    }
    for (int i = 0; i < COUNT; i++) {
        gft_free_at(heap, blocks[i], sizes[i], names[COUNT + i]);
    }
    assert_string_equal(gft_test_log(), "");
    for (int i = COUNT - 1; i >= COUNT / 2; i--) {
        gft_free(heap, blocks[i], sizes[i]);
        assert_contains(gft_test_log(), names[i]);
        assert_contains(gft_test_log(), names[COUNT + i]);
        assert_caught_once();
    }
}

TEST(blocks_that_are_used_again_through_stocks_and_frames_are_no_double_frees) {
    engine_start(SET);
    for (int kind = GFT_ALLOCATOR_HEAP; kind < GFT_ALLOCATOR_PAGES; kind++) {
        const gft_allocator_desc desc = {.kind = (gft_allocator_kind)kind,
                                         .block_size = kind == GFT_ALLOCATOR_BUDDY ? 0 : 32};
        gft_stock stock = {.allocator = gft_memory->create(&desc, NULL), .size = 32};
        for (int round = 0; round < 6; round++) {
            static void *blocks[20000];
            for (size_t i = 0; i < GFT_COUNT(blocks); i++) {
                blocks[i] =
                    round % 3 ? gft_stock_take(&stock) : gft_allocate(stock.allocator, 32, 0);
            }
            for (size_t i = 0; i < GFT_COUNT(blocks); i++) {
                gft_free(stock.allocator, blocks[i], 32);
            }
            gft_stock_empty(&stock);
            gft_test_step(1);
        }
    }
    assert_string_equal(gft_test_log(), "");
}

static void delete_block(gft_range range, void *context) {
    int **blocks = context;
    gft_delete(gft_memory->heap(), blocks[range.begin / 2], 1);
}

TEST(of_two_threads_that_delete_one_block_only_one_does) {
    engine_start_with(SET, (gft_options){.threads = 4});
    int *blocks[20];
    for (size_t i = 0; i < GFT_COUNT(blocks); i++) {
        blocks[i] = gft_new(gft_memory->heap(), int, 1);
    }
    assert_true(gft_jobs->parallel_for(2 * GFT_COUNT(blocks), 1, delete_block, blocks));
    assert_int_equal(count_of(gft_test_log(), "double free"), GFT_COUNT(blocks));
    assert_int_equal(gft_memory->module_usage("test").live, 0);
}

TEST(a_run_that_does_not_reload_has_the_check_if_it_asks) {
    engine_start_with(SET, (gft_options){.no_watch = true});
    assert_false(gft_host->options()->development);
    gft_test_stop();
    engine_start_with(SET, (gft_options){.no_watch = true, .development = true});
    delete_twice(gft_memory->heap(), 24);
}

// An arena never hands an address out again, and the check keeps a note for each that it has seen.
TEST(the_double_free_check_forgets_blocks_that_were_freed_long_ago) {
#ifdef __GLIBC__
    engine_start(SET);
    const gft_allocator arena =
        gft_memory->create(&(gft_allocator_desc){.kind = GFT_ALLOCATOR_ARENA}, NULL);
    const struct mallinfo2 before = mallinfo2();
    for (int i = 0; i < 250000; i++) {
        int *first = gft_new(arena, int, 1), *second = gft_new(arena, int, 1);
        gft_delete(arena, first, 1);
        gft_delete(arena, second, 1);
    }
    const struct mallinfo2 after = mallinfo2();
    assert_true(gft_host->options()->development);
    assert_in_range(after.uordblks + after.hblkhd, 0, before.uordblks + before.hblkhd + (8 << 20));
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_second_delete_is_refused_with_its_sites_for_every_kind),
        WITH_ENGINE(a_second_delete_of_the_null_allocators_block_is_refused),
        WITH_ENGINE(a_block_is_known_as_free_after_frames_and_a_swap_of_the_module),
        WITH_ENGINE(a_block_that_a_reset_or_a_move_has_freed_is_not_freed_again),
        WITH_ENGINE(a_heaps_block_is_known_as_free_when_its_memory_has_gone_back_to_the_system),
        WITH_ENGINE(each_of_many_blocks_is_reported_with_its_own_sites),
        WITH_ENGINE(blocks_that_are_used_again_through_stocks_and_frames_are_no_double_frees),
        WITH_ENGINE(of_two_threads_that_delete_one_block_only_one_does),
        WITH_ENGINE(a_run_that_does_not_reload_has_the_check_if_it_asks),
        WITH_ENGINE(the_double_free_check_forgets_blocks_that_were_freed_long_ago),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(memory), uses(jobs));
