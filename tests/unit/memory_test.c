// The memory module's allocators.
// Labels: threaded arm64
#include "support/swap.h"

#include <graft/graft.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#define SET "{'modules': ['memory']}"

typedef struct block {
    uint8_t *bytes;
    size_t size;
    size_t alignment;
    uint8_t fill;
} block;

static gft_allocator create(gft_allocator_kind kind, size_t block_size) {
    const gft_allocator allocator = gft_memory->create(
        &(gft_allocator_desc){.name = "test", .kind = kind, .block_size = block_size}, NULL);
    REQUIRE(!gft_is_null(allocator));
    return allocator;
}

static block take(gft_allocator allocator, size_t size, size_t alignment, uint8_t fill) {
    const block taken = {gft_allocate(allocator, size, alignment), size, alignment, fill};
    REQUIRE(taken.bytes && (uintptr_t)taken.bytes % (alignment ? alignment : 16) == 0);
    memset(taken.bytes, fill, size);
    return taken;
}

static bool is_intact(block kept) {
    return kept.bytes[0] == kept.fill && memcmp(kept.bytes, kept.bytes + 1, kept.size - 1) == 0;
}

static void resize(gft_allocator allocator, block *kept, size_t size) {
    kept->bytes = gft_alloc->resize(allocator, kept->bytes, kept->size, size, NULL);
    REQUIRE(kept->bytes);
    kept->size = size < kept->size ? size : kept->size;
    REQUIRE(is_intact(*kept));
    memset(kept->bytes, kept->fill, size);
    kept->size = size;
}

// Allocates, resizes and frees at random. Blocks that overlapped would spoil each other's fill.
static void churn(gft_allocator allocator, size_t largest, uint32_t alignment_bits, uint64_t seed) {
    block blocks[200] = {0};
    size_t live = 0;
    for (uint64_t turn = 1; turn <= 4000; turn++) {
        const uint64_t random = gft_hash_mix(gft_hash_add(seed, turn));
        block *kept = &blocks[random % GFT_COUNT(blocks)];
        const size_t size = 1 + ((random >> 8) % largest >> (random >> 40) % 12);
        live -= kept->size;
        if (!kept->bytes) {
            const size_t alignment = (size_t)1 << (random >> 50) % (alignment_bits + 1);
            *kept = take(allocator, size, turn % 2 ? alignment : 0, (uint8_t)turn);
        } else if (kept->alignment == 0 && turn % 3 == 0) {
            resize(allocator, kept, size);
        } else {
            REQUIRE(is_intact(*kept));
            gft_memory->release(allocator, kept->bytes, kept->size, kept->alignment);
            *kept = (block){0};
        }
        live += kept->size;
        assert_int_equal(gft_memory->usage(allocator).live, live);
    }
    assert_true(gft_memory->usage(allocator).committed >= live);
    // Freed one by one or all at once, everything can go back to the system.
    for (const block *kept = blocks; seed % 2 && kept < blocks + GFT_COUNT(blocks); kept++) {
        REQUIRE(!kept->bytes || is_intact(*kept));
        gft_memory->release(allocator, kept->bytes, kept->size, kept->alignment);
    }
    if (seed % 2 == 0) {
        gft_memory->reset(allocator);
    }
    gft_memory->trim(allocator);
    const gft_allocator_usage after = gft_memory->usage(allocator);
    assert_int_equal(after.live + after.committed, 0);
    assert_int_equal(after.releases, after.allocations);
}

TEST(blocks_keep_their_bytes_and_alignment_through_churn) {
    const char *const sets[] = {
        SET, "{'modules': ['memory'], 'settings': {'memory': {'track_sites': true}}}"};
    for (uint64_t set = 0; set < GFT_COUNT(sets); set++) {
        engine_start(sets[set]);
        const struct {
            gft_allocator allocator;
            size_t largest;
            uint32_t alignment_bits;
        } cases[] = {
            {create(GFT_ALLOCATOR_HEAP, 0), 150000, 13},
            {create(GFT_ALLOCATOR_ARENA, 0), 60000, 13},
            {create(GFT_ALLOCATOR_POOL, 192), 192, 6},
            {create(GFT_ALLOCATOR_BUDDY, 64 << 10), 100000, 13},
            {create(GFT_ALLOCATOR_SLAB, 1920), 1920, 6},
            {create(GFT_ALLOCATOR_PAGES, 20000), 40000, 16},
        };
        for (size_t i = 0; i < GFT_COUNT(cases) * 2; i++) {
            churn(cases[i / 2].allocator, cases[i / 2].largest, cases[i / 2].alignment_bits,
                  set * 100 + i);
        }
        assert_lacks(gft_test_log(), "error");
        assert_true(gft_test_stop());
    }
}

TEST(frame_blocks_of_any_size_and_alignment_last_their_two_frames) {
    engine_start(SET);
    block blocks[2][100] = {0};
    for (uint64_t turn = 0; turn < 3000; turn++) {
        const uint64_t random = gft_hash_mix(turn);
        block *kept = &blocks[turn / 100 % 2][turn % 100];
        *kept = take(gft_memory->frame(), 1 + (random % 100000 >> (random >> 40) % 14),
                     (size_t)1 << (random >> 50) % 13, (uint8_t)turn);
        if (turn % 100 == 99) {
            size_t live = 0;
            for (size_t i = 0; i < 200; i++) {
                kept = &blocks[i / 100][i % 100];
                REQUIRE(!kept->bytes || is_intact(*kept));
                live += kept->size;
            }
            assert_int_equal(gft_memory->usage(gft_memory->frame()).live, live);
            gft_test_step(1);
        }
    }
}

TEST(a_heap_and_a_frame_allocator_return_unused_memory_by_themselves) {
    engine_start(SET);
    static block blocks[20000];
    for (size_t i = 0; i < GFT_COUNT(blocks); i++) {
        blocks[i] = take(gft_memory->heap(), 1000, 0, 1);
    }
    for (size_t i = 0; i < GFT_COUNT(blocks); i++) {
        gft_free(gft_memory->heap(), blocks[i].bytes, 1000);
    }
    assert_true(gft_memory->usage(gft_memory->heap()).committed < 5000000);
    take(gft_memory->frame(), 3000000, 0, 1);
    gft_test_step(600);
    assert_int_equal(gft_memory->usage(gft_memory->heap()).committed, 0);
    assert_int_equal(gft_memory->usage(gft_memory->frame()).committed, 0);
}

TEST(a_buddy_hands_out_batches_and_merges_them_again) {
    engine_start(SET);
    const gft_allocator buddy = create(GFT_ALLOCATOR_BUDDY, 0);
    static void *blocks[3001];
    REQUIRE(gft_memory->allocate_batch(buddy, 24, 64, blocks, GFT_COUNT(blocks), GFT_SITE));
    const size_t one_zone = gft_memory->usage(buddy).committed;
    for (size_t i = 0; i < GFT_COUNT(blocks); i++) {
        assert_int_equal((uintptr_t)blocks[i] % 64, 0);
        *(size_t *)blocks[i] = i;
    }
    for (size_t i = 0; i < GFT_COUNT(blocks); i++) {
        const size_t scattered = i * 7 % GFT_COUNT(blocks);
        assert_int_equal(*(size_t *)blocks[scattered], scattered);
        gft_memory->release(buddy, blocks[scattered], 24, 64);
    }
    take(buddy, 1000000, 0, 1);
    assert_int_equal(gft_memory->usage(buddy).committed, one_zone);
}

TEST(pools_and_slabs_take_any_alignment) {
    engine_start(SET);
    const gft_allocator_kind kinds[] = {GFT_ALLOCATOR_POOL, GFT_ALLOCATOR_SLAB};
    for (size_t i = 0; i < GFT_COUNT(kinds); i++) {
        const gft_allocator allocator = gft_memory->create(
            &(gft_allocator_desc){.kind = kinds[i], .block_size = 24, .alignment = 4096}, NULL);
        for (int count = 0; count < 40; count++) {
            take(allocator, 24, 4096, 1);
        }
    }
}

TEST(pages_are_reserved_committed_and_released) {
    engine_start(SET);
    const size_t page = gft_platform->page_size();
    const gft_allocator pages = create(GFT_ALLOCATOR_PAGES, (size_t)1 << 30);
    block kept = take(pages, 100, 0, 5);
    uint8_t *const first = kept.bytes;
    assert_int_equal(gft_memory->usage(pages).committed, page);
    resize(pages, &kept, 100 * page);
    assert_true(kept.bytes == first && machine_page_is_resident(first + 50 * page));
    resize(pages, &kept, 100);
    assert_true(kept.bytes == first && !machine_page_is_resident(first + 50 * page));
    assert_int_equal(gft_memory->usage(pages).committed, page);

    const gft_allocator huge = gft_memory->create(
        &(gft_allocator_desc){.kind = GFT_ALLOCATOR_PAGES, .huge_pages = true}, NULL);
    assert_int_equal((uintptr_t)take(huge, 100, 0, 1).bytes % GFT_HUGE_PAGE_SIZE, 0);
    assert_int_equal(gft_memory->usage(huge).committed, GFT_HUGE_PAGE_SIZE);
}

TEST(a_file_is_mapped_or_refused_with_a_reason) {
    engine_start(SET);
    sandbox_write("pack", "terrain");
    sandbox_write("empty", "");
    gft_bytes view;
    gft_error error;
    REQUIRE(gft_platform->map_file(sandbox_path("pack"), &view, NULL));
    assert_true(view.size == 7 && memcmp(view.data, "terrain", 7) == 0);
    gft_platform->unmap_file(view);
    assert_true(gft_platform->map_file(sandbox_path("empty"), &view, NULL) && view.size == 0);
    assert_false(gft_platform->map_file(sandbox_path("."), &view, &error));
    assert_string_equal(error.message, "it is a folder");
}

TEST(scratch_scopes_nest_and_use_their_memory_again) {
    engine_start(SET);
    size_t committed = 0;
    for (int round = 0; round < 10; round++) {
        const gft_allocator outer = gft_memory->open_scratch();
        const gft_allocator inner = gft_memory->open_scratch();
        take(inner, 50000, 0, 1);
        const block kept = take(outer, 50000, 0, 2);
        gft_memory->close_scratch(inner);
        assert_null(gft_allocate(inner, 10, 0));
        assert_true(is_intact(kept));
        assert_int_equal(gft_memory->domain_usage("frame").live, 50000);
        gft_memory->close_scratch(outer);
        committed = round ? committed : gft_memory->domain_usage("frame").committed;
        assert_int_equal(gft_memory->domain_usage("frame").committed, committed);
    }
}

// The sanitizers need address space of their own.
TEST(when_the_system_refuses_memory_every_allocator_stays_usable) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip();
#endif
    engine_start_with(SET, (gft_options){.threads = 1});
    for (int kind = GFT_ALLOCATOR_HEAP; kind <= GFT_ALLOCATOR_PAGES; kind++) {
        const gft_allocator allocator = create((gft_allocator_kind)kind, 64 << 10);
        const block kept = take(allocator, 10000, 0, 7);
        size_t served = 1;
        if (!machine_refuse_memory(true)) {
            skip();
        }
        while (served < 1000 && gft_allocate(allocator, 10000, 0)) {
            served++;
        }
        machine_refuse_memory(false);
        assert_true(served < 1000);
        assert_int_equal(gft_memory->usage(allocator).live, served * 10000);
        assert_true(is_intact(take(allocator, 10000, 0, 8)) && is_intact(kept));
        gft_memory->destroy(allocator);
    }
    assert_int_equal(gft_memory->domain_usage("general").committed, 0);
}

TEST(a_freed_block_is_used_again) {
    engine_start(SET);
    const gft_allocator allocators[] = {gft_memory->heap(), create(GFT_ALLOCATOR_POOL, 40)};
    for (size_t i = 0; i < GFT_COUNT(allocators); i++) {
        const block first = take(allocators[i], 40, 0, 1);
        gft_free(allocators[i], first.bytes, 40);
        assert_ptr_equal(take(allocators[i], 36, 0, 2).bytes, first.bytes);
    }
}

TEST(an_array_growing_in_an_arena_leaves_no_large_copies_behind) {
    engine_start(SET);
    GFT_ARRAY(int) numbers = {.allocator = create(GFT_ALLOCATOR_ARENA, 0)};
    for (int i = 0; i < 1000000; i++) {
        REQUIRE(gft_array_push(&numbers, i));
    }
    assert_int_equal(numbers.items[654321], 654321);
    assert_true(gft_memory->usage(numbers.allocator).committed <
                numbers.capacity * sizeof(int) + 200000);
}

TEST(impossible_requests_give_null_and_harm_nothing) {
    engine_start(SET);
    for (int kind = GFT_ALLOCATOR_HEAP; kind <= GFT_ALLOCATOR_PAGES; kind++) {
        const gft_allocator allocator =
            create((gft_allocator_kind)kind, kind == GFT_ALLOCATOR_BUDDY ? 0 : 48);
        const block kept = take(allocator, 48, 0, 7);
        assert_null(gft_allocate(allocator, SIZE_MAX, 0));
        assert_null(gft_allocate(allocator, (size_t)1 << 60, 0));
        assert_null(gft_allocate(allocator, 16, 24));
        assert_null(gft_memory->resize(allocator, kept.bytes, 48, (size_t)1 << 60, NULL));
        assert_true(is_intact(kept) && is_intact(take(allocator, 48, 0, 8)));
        assert_int_equal(gft_memory->usage(allocator).live, 96);
    }
    assert_null(gft_allocate(create(GFT_ALLOCATOR_POOL, 48), 49, 0));
    gft_error error;
    const gft_allocator_desc sizeless = {.name = "bullets", .kind = GFT_ALLOCATOR_POOL};
    assert_true(gft_is_null(gft_memory->create(&sizeless, &error)));
    assert_contains(error.message, "pool allocator \"bullets\": its block_size is 0");
}

TEST(a_destroyed_allocator_is_not_mistaken_for_its_successor) {
    engine_start(SET);
    const gft_allocator old = create(GFT_ALLOCATOR_HEAP, 0);
    const block gone = take(old, 64, 0, 1);
    gft_memory->destroy(old);
    const gft_allocator successor = create(GFT_ALLOCATOR_HEAP, 0);
    take(successor, 64, 0, 2);
    gft_free(old, gone.bytes, 64);
    gft_memory->destroy(old);
    assert_null(gft_allocate(old, 64, 0));
    assert_int_equal(gft_memory->usage(successor).live, 64);
}

TEST(frame_blocks_last_until_the_next_frame_ends) {
    engine_start(SET);
    const gft_allocator frame = gft_memory->frame();
    const block first = take(frame, 3000000, 0, 1);
    gft_test_step(1);
    take(frame, 500, 0, 2);
    assert_true(is_intact(first));
    gft_test_step(1);
    assert_int_equal(gft_memory->usage(frame).live, 500);
    gft_test_step(1);
    assert_int_equal(gft_memory->usage(frame).live, 0);
}

TEST(steady_frames_take_nothing_more_from_the_system) {
    engine_start(SET);
    const uint8_t *first_blocks[10];
    for (size_t frame = 0; frame < GFT_COUNT(first_blocks); frame++) {
        first_blocks[frame] = take(gft_memory->frame(), 64, 0, 1).bytes;
        for (int i = 0; i < 3000; i++) {
            take(gft_memory->frame(), 64, 0, 1);
        }
        gft_test_step(1);
    }
    assert_ptr_equal(first_blocks[8], first_blocks[4]);
    assert_ptr_equal(first_blocks[9], first_blocks[5]);
    assert_true(gft_memory->usage(gft_memory->frame()).committed < 1000000);
}

enum { SHARED_BLOCKS = 4000 };
static block heap_blocks[SHARED_BLOCKS];
static block frame_blocks[SHARED_BLOCKS];
static uint32_t workers[SHARED_BLOCKS];

static void take_in_job(gft_range range, void *context) {
    (void)context;
    const gft_allocator own = create(GFT_ALLOCATOR_ARENA, 0);
    for (uint32_t i = range.begin; i < range.end; i++) {
        heap_blocks[i] = take(gft_memory->heap(), 1 + i % 700, 0, (uint8_t)i);
        frame_blocks[i] = take(gft_memory->frame(), 1 + i % 90, 0, (uint8_t)i);
        take(own, 100, 0, 0);
        workers[i] = range.worker;
    }
    const gft_allocator scratch = gft_memory->open_scratch();
    take(scratch, 100, 0, 0);
    gft_memory->close_scratch(scratch);
    gft_memory->destroy(own);
}

static void take_in_background(void *data) {
    for (size_t i = 0; i < SHARED_BLOCKS; i++) {
        gft_free(gft_memory->heap(), take(gft_memory->heap(), 1 + i, 0, 1).bytes, 1 + i);
    }
    *(block *)data = take(gft_memory->frame(), 5000, 0, 9);
}

static void assert_workers_share_no_line(const block *blocks) {
    GFT_MAP(uint32_t) users = {0};
    for (size_t i = 0; i < (size_t)SHARED_BLOCKS * 2; i++) {
        const uint8_t *end = blocks[i / 2].bytes + (i % 2 ? blocks[i / 2].size - 1 : 0);
        uint32_t *user = gft_map_put(&users, (uintptr_t)end / 64);
        REQUIRE(user && (*user == 0 || *user == workers[i / 2] + 1));
        *user = workers[i / 2] + 1;
    }
    gft_map_free(&users);
}

static void free_in_job(gft_range range, void *context) {
    (void)context;
    for (uint32_t i = range.begin; i < range.end; i++) {
        const block *kept = &heap_blocks[SHARED_BLOCKS - 1 - i];
        gft_free(gft_memory->heap(), kept->bytes, kept->size);
    }
}

TEST(threads_allocate_together_and_free_each_others_blocks) {
    engine_start_with(SET, (gft_options){.threads = 4});
    block background = {0};
    const gft_job job = gft_jobs->start(take_in_background, &background);
    assert_true(gft_jobs->parallel_for(SHARED_BLOCKS, 16, take_in_job, NULL));
    gft_jobs->wait(job);
    REQUIRE(background.bytes && is_intact(background));
    for (size_t i = 0; i < SHARED_BLOCKS; i++) {
        assert_true(is_intact(heap_blocks[i]) && is_intact(frame_blocks[i]));
    }
    assert_workers_share_no_line(heap_blocks);
    assert_workers_share_no_line(frame_blocks);
    assert_true(gft_jobs->parallel_for(SHARED_BLOCKS, 16, free_in_job, NULL));
    gft_memory->trim(gft_memory->heap());
    assert_int_equal(gft_memory->usage(gft_memory->heap()).committed, 0);
    assert_int_equal(gft_memory->usage(gft_memory->heap()).live, 0);
}

TEST(allocations_live_through_a_swap_of_the_module) {
    swap_prepare("memory");
    engine_start(SET);
    const gft_allocator pool = create(GFT_ALLOCATOR_POOL, 32);
    const block small = take(pool, 32, 0, 3);
    const block large = take(gft_memory->heap(), 200000, 0, 4);
    swap_module("memory");
    assert_true(is_intact(small) && is_intact(large));
    gft_free(pool, small.bytes, small.size);
    gft_free(gft_memory->heap(), large.bytes, large.size);
    assert_ptr_equal(take(pool, 32, 0, 5).bytes, small.bytes);
    assert_int_equal(gft_memory->usage(gft_memory->heap()).live, 0);
    take(gft_memory->frame(), 10, 0, 6);
    gft_test_step(2);
    assert_int_equal(gft_memory->usage(gft_memory->frame()).live, 0);
}

TEST(address_sanitizer_sees_overruns_and_freed_blocks) {
#ifdef __SANITIZE_ADDRESS__
    engine_start(SET);
    for (int kind = GFT_ALLOCATOR_HEAP; kind <= GFT_ALLOCATOR_PAGES; kind++) {
        const gft_allocator allocator =
            create((gft_allocator_kind)kind, kind == GFT_ALLOCATOR_BUDDY ? 0 : 64);
        uint8_t *bytes = take(allocator, 64, 0, 1).bytes;
        take(allocator, 64, 0, 1);
        assert_null(__asan_region_is_poisoned(bytes, 64));
        assert_true(__asan_address_is_poisoned(bytes + 64));
        gft_free(allocator, bytes, 64);
        gft_test_step(kind == GFT_ALLOCATOR_FRAME ? 2 : 0);
        assert_true(kind == GFT_ALLOCATOR_PAGES ? !machine_page_is_resident(bytes)
                                                : __asan_address_is_poisoned(bytes) &&
                                                      __asan_address_is_poisoned(bytes + 63));
    }
#else
    skip();
#endif
}

TEST(the_next_arena_gets_a_large_piece_again_until_it_is_trimmed) {
    engine_start(SET);
    enum { SIZE = 1 << 20 };
    const gft_allocator first = create(GFT_ALLOCATOR_ARENA, 0);
    const uint8_t *const bytes = take(first, SIZE, 0, 1).bytes;
    gft_memory->destroy(first);
    assert_int_equal(gft_memory->domain_usage("general").committed, 0);

    const gft_allocator second = create(GFT_ALLOCATOR_ARENA, 0);
    assert_ptr_not_equal(gft_allocate(second, SIZE / 2, 0), bytes);
    uint8_t *const again = gft_allocate(second, SIZE - 10000, 0);
    assert_ptr_equal(again, bytes);
    assert_int_equal(again[SIZE / 2], 1);
    assert_true(gft_memory->usage(second).committed > SIZE + SIZE / 2);
    gft_memory->reset(second);
    assert_int_equal(gft_memory->usage(second).committed, 0);
    gft_memory->trim(second);
    assert_int_equal(((const uint8_t *)gft_allocate(second, SIZE, 0))[SIZE / 2], 0);
}

static void assert_filled(const uint8_t *bytes, size_t size, uint8_t value) {
    for (size_t i = 0; i < size; i++) {
        assert_int_equal(bytes[i], value);
    }
}

TEST(a_new_block_of_any_size_is_cleared_and_its_neighbours_are_not) {
    engine_start("{'modules': ['memory']}");
    const gft_allocator heap = gft_memory->heap();
    for (size_t size = 1; size <= 300; size++) {
        uint8_t *blocks[9];
        for (size_t i = 0; i < GFT_COUNT(blocks); i++) {
            blocks[i] = memset(gft_allocate(heap, size, 0), 0xff, size);
        }
        gft_delete(heap, blocks[4], size);
        blocks[4] = gft_new(heap, uint8_t, size);
        for (size_t i = 0; i < GFT_COUNT(blocks); i++) {
            assert_filled(blocks[i], size, i == 4 ? 0 : 0xff);
            gft_delete(heap, blocks[i], size);
        }
    }
    assert_int_equal(gft_memory->module_usage("test").live, 0);
}

TEST(hundreds_of_heaps_each_keep_their_own_blocks_until_they_are_destroyed) {
    engine_start("{'modules': ['memory']}");
    gft_allocator heaps[300];
    for (size_t i = 0; i < GFT_COUNT(heaps); i++) {
        heaps[i] = gft_memory->create(&(gft_allocator_desc){.kind = GFT_ALLOCATOR_HEAP}, NULL);
        REQUIRE(gft_new(heaps[i], char, i + 1) && gft_new(heaps[i], char, i + 1));
    }
    for (size_t i = 0; i < GFT_COUNT(heaps); i++) {
        assert_int_equal(gft_memory->usage(heaps[i]).live, 2 * (i + 1));
        gft_memory->destroy(heaps[i]);
        assert_null(gft_new(heaps[i], char, i + 1));
    }
}

TEST(an_arenas_large_block_begins_on_a_huge_page_and_is_charged_no_more_for_it) {
    engine_start("{'modules': ['memory']}");
    const gft_allocator arena =
        gft_memory->create(&(gft_allocator_desc){.kind = GFT_ALLOCATOR_ARENA}, NULL);
    const size_t size = (size_t)GFT_HUGE_PAGE_SIZE + 100000, page = gft_platform->page_size();
    assert_in_range((uintptr_t)gft_new(arena, uint8_t, size) % GFT_HUGE_PAGE_SIZE, 1, page);
    assert_in_range(gft_memory->usage(arena).committed, size, size + 2 * page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(an_arenas_large_block_begins_on_a_huge_page_and_is_charged_no_more_for_it),
        WITH_ENGINE(a_new_block_of_any_size_is_cleared_and_its_neighbours_are_not),
        WITH_ENGINE(hundreds_of_heaps_each_keep_their_own_blocks_until_they_are_destroyed),
        WITH_ENGINE(blocks_keep_their_bytes_and_alignment_through_churn),
        WITH_ENGINE(frame_blocks_of_any_size_and_alignment_last_their_two_frames),
        WITH_ENGINE(a_heap_and_a_frame_allocator_return_unused_memory_by_themselves),
        WITH_ENGINE(a_buddy_hands_out_batches_and_merges_them_again),
        WITH_ENGINE(pools_and_slabs_take_any_alignment),
        WITH_ENGINE(pages_are_reserved_committed_and_released),
        WITH_ENGINE(a_file_is_mapped_or_refused_with_a_reason),
        WITH_ENGINE(scratch_scopes_nest_and_use_their_memory_again),
        WITH_ENGINE(when_the_system_refuses_memory_every_allocator_stays_usable),
        WITH_ENGINE(a_freed_block_is_used_again),
        WITH_ENGINE(an_array_growing_in_an_arena_leaves_no_large_copies_behind),
        WITH_ENGINE(impossible_requests_give_null_and_harm_nothing),
        WITH_ENGINE(a_destroyed_allocator_is_not_mistaken_for_its_successor),
        WITH_ENGINE(frame_blocks_last_until_the_next_frame_ends),
        WITH_ENGINE(steady_frames_take_nothing_more_from_the_system),
        WITH_ENGINE(threads_allocate_together_and_free_each_others_blocks),
        WITH_ENGINE(allocations_live_through_a_swap_of_the_module),
        WITH_ENGINE(address_sanitizer_sees_overruns_and_freed_blocks),
        WITH_ENGINE(the_next_arena_gets_a_large_piece_again_until_it_is_trimmed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(memory), uses(jobs), uses(platform));
