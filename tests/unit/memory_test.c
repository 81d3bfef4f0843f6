// The memory module's allocators.
// Labels: threaded
#include "support/swap.h"

#include <graft/graft.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#define SET "{'modules': ['memory']}"

GFT_STRUCT(tenant_holdings, (gft_allocator, allocator), (gft_handle, resource));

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
    const block taken = {gft_memory->allocate(allocator, size, alignment), size, alignment, fill};
    REQUIRE(taken.bytes && (uintptr_t)taken.bytes % (alignment ? alignment : 16) == 0);
    memset(taken.bytes, fill, size);
    return taken;
}

static bool is_intact(block kept) {
    return kept.bytes[0] == kept.fill && memcmp(kept.bytes, kept.bytes + 1, kept.size - 1) == 0;
}

static void resize(gft_allocator allocator, block *kept, size_t size) {
    kept->bytes = gft_alloc->resize(allocator, kept->bytes, kept->size, size);
    REQUIRE(kept->bytes);
    kept->size = size < kept->size ? size : kept->size;
    REQUIRE(is_intact(*kept));
    memset(kept->bytes, kept->fill, size);
    kept->size = size;
}

// Allocates, resizes and frees at random. Blocks that overlapped would spoil each other's fill.
static void churn(gft_allocator allocator, size_t largest, uint32_t alignment_bits) {
    block blocks[200] = {0};
    size_t live = 0;
    for (uint64_t turn = 1; turn <= 6000; turn++) {
        const uint64_t random = gft_hash_mix(turn);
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
    gft_memory->reset(allocator);
    assert_int_equal(gft_memory->usage(allocator).live, 0);
}

TEST(blocks_keep_their_bytes_and_alignment_through_churn) {
    engine_start(SET);
    const gft_allocator heap = create(GFT_ALLOCATOR_HEAP, 0);
    const gft_allocator arena = create(GFT_ALLOCATOR_ARENA, 0);
    const gft_allocator pool = create(GFT_ALLOCATOR_POOL, 192);
    for (int round = 0; round < 2; round++) {
        churn(heap, 150000, 13);
        churn(arena, 60000, 13);
        churn(pool, 192, 6);
    }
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
    for (int kind = GFT_ALLOCATOR_HEAP; kind <= GFT_ALLOCATOR_FRAME; kind++) {
        const gft_allocator allocator = create((gft_allocator_kind)kind, 48);
        const block kept = take(allocator, 48, 0, 7);
        assert_null(gft_memory->allocate(allocator, SIZE_MAX, 0));
        assert_null(gft_memory->allocate(allocator, (size_t)1 << 60, 0));
        assert_null(gft_memory->allocate(allocator, 16, 24));
        assert_null(gft_memory->resize(allocator, kept.bytes, 48, (size_t)1 << 60, NULL));
        assert_true(is_intact(kept) && is_intact(take(allocator, 48, 0, 8)));
        assert_int_equal(gft_memory->usage(allocator).live, 96);
    }
    assert_null(gft_memory->allocate(create(GFT_ALLOCATOR_POOL, 48), 49, 0));
    gft_error error;
    const gft_allocator_desc sizeless = {.name = "bullets", .kind = GFT_ALLOCATOR_POOL};
    assert_true(gft_is_null(gft_memory->create(&sizeless, &error)));
    assert_contains(error.message, "\"bullets\" cannot have a block_size of 0");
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
    assert_null(gft_memory->allocate(old, 64, 0));
    assert_int_equal(gft_memory->usage(successor).live, 64);
}

TEST(frame_blocks_last_until_the_next_frame_ends) {
    engine_start(SET);
    const gft_allocator frame = gft_memory->frame();
    const block first = take(frame, 3000000, 0, 1);
    engine_step(1);
    take(frame, 500, 0, 2);
    assert_true(is_intact(first));
    engine_step(1);
    assert_int_equal(gft_memory->usage(frame).live, 500);
    engine_step(1);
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
        engine_step(1);
    }
    assert_ptr_equal(first_blocks[8], first_blocks[4]);
    assert_ptr_equal(first_blocks[9], first_blocks[5]);
    assert_true(gft_memory->usage(gft_memory->frame()).committed < 1000000);
}

enum { SHARED_BLOCKS = 4000 };
static block heap_blocks[SHARED_BLOCKS];
static block frame_blocks[SHARED_BLOCKS];

static void take_in_job(gft_range range, void *context) {
    (void)context;
    const gft_allocator own = create(GFT_ALLOCATOR_ARENA, 0);
    for (uint32_t i = range.begin; i < range.end; i++) {
        heap_blocks[i] = take(gft_memory->heap(), 1 + i % 700, 0, (uint8_t)i);
        frame_blocks[i] = take(gft_memory->frame(), 1 + i % 90, 0, (uint8_t)i);
        take(own, 100, 0, 0);
    }
    gft_memory->destroy(own);
}

static void take_in_background(void *data) {
    *(block *)data = take(gft_memory->frame(), 5000, 0, 9);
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
    assert_true(gft_jobs->parallel_for(SHARED_BLOCKS, 16, free_in_job, NULL));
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
    engine_step(2);
    assert_int_equal(gft_memory->usage(gft_memory->frame()).live, 0);
}

static gft_allocator tenants_allocator;

GFT_LISTENER(note_holdings, tenant_holdings, holdings) {
    tenants_allocator = holdings->allocator;
}

TEST(an_allocator_goes_with_its_module) {
    sandbox_install("tenant", 1);
    engine_start("{'modules': ['memory', 'tenant']}");
    gft_events->listen(&note_holdings);
    const gft_allocator ours = create(GFT_ALLOCATOR_HEAP, 0);
    const block kept = take(ours, 10, 0, 1);
    engine_step_until(gft_memory->usage(tenants_allocator).live == 100);
    sandbox_write_json("graft.json", SET);
    engine_step_until(gft_memory->usage(tenants_allocator).committed == 0);
    assert_true(is_intact(kept));
    assert_int_equal(gft_memory->usage(ours).live, 10);
}

TEST(address_sanitizer_sees_overruns_and_freed_blocks) {
#ifdef __SANITIZE_ADDRESS__
    engine_start(SET);
    for (int kind = GFT_ALLOCATOR_HEAP; kind <= GFT_ALLOCATOR_FRAME; kind++) {
        const gft_allocator allocator = create((gft_allocator_kind)kind, 64);
        uint8_t *bytes = take(allocator, 64, 0, 1).bytes;
        take(allocator, 64, 0, 1);
        assert_null(__asan_region_is_poisoned(bytes, 64));
        assert_true(__asan_address_is_poisoned(bytes + 64));
        gft_free(allocator, bytes, 64);
        engine_step(kind == GFT_ALLOCATOR_FRAME ? 2 : 0);
        assert_true(__asan_address_is_poisoned(bytes) && __asan_address_is_poisoned(bytes + 63));
    }
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(blocks_keep_their_bytes_and_alignment_through_churn),
        WITH_ENGINE(a_freed_block_is_used_again),
        WITH_ENGINE(an_array_growing_in_an_arena_leaves_no_large_copies_behind),
        WITH_ENGINE(impossible_requests_give_null_and_harm_nothing),
        WITH_ENGINE(a_destroyed_allocator_is_not_mistaken_for_its_successor),
        WITH_ENGINE(frame_blocks_last_until_the_next_frame_ends),
        WITH_ENGINE(steady_frames_take_nothing_more_from_the_system),
        WITH_ENGINE(threads_allocate_together_and_free_each_others_blocks),
        WITH_ENGINE(allocations_live_through_a_swap_of_the_module),
        WITH_ENGINE(an_allocator_goes_with_its_module),
        WITH_ENGINE(address_sanitizer_sees_overruns_and_freed_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(memory), uses(jobs), uses(events));
