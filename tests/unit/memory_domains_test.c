// Who holds what: domains and budgets, ownership, slab hooks, site tracking and health figures.
#include "support/compile.h"
#include "support/swap.h"

#include <graft/graft.h>

#define WITH(settings) "{'modules': ['memory'], 'settings': {'memory': {" settings "}}}"
#define TRACKED(modules) \
    "{'modules': ['memory'" modules "], 'settings': {'memory': {'track_sites': true}}}"

// Allocates, and leaves in `site` what reports will call this line.
#define ALLOCATE(allocator, size) (site = GFT_SITE, (uint8_t *)gft_allocate(allocator, size, 0))
static const char *site;

enum { MEBIBYTE = 1 << 20 };

static gft_allocator open_domain(const char *name, int kind) {
    const gft_allocator_desc desc = {.name = name,
                                     .kind = (gft_allocator_kind)kind,
                                     .block_size = kind == GFT_ALLOCATOR_BUDDY ? 64 << 10 : 1024};
    const gft_allocator allocator = gft_memory->domain(&desc, NULL);
    REQUIRE(!gft_is_null(allocator));
    return allocator;
}

static void assert_reported(const char *problem) {
    assert_contains(gft_test_log(), problem);
    assert_contains(gft_test_log(), site);
    assert_int_equal(count_of(gft_test_log(), "error"), 1);
    gft_test_clear_log();
}

TEST(every_kind_stops_at_its_budget_and_stays_usable) {
    engine_start(WITH("'domains': [{'name': 'level', 'budget_mb': 1}]"));
    for (int kind = GFT_ALLOCATOR_HEAP; kind <= GFT_ALLOCATOR_PAGES; kind++) {
        const gft_allocator level = open_domain("level", kind);
        static void *blocks[2000];
        assert_false(gft_memory->allocate_batch(level, 1000, 0, blocks, 2000, GFT_SITE));
        assert_true(kind == GFT_ALLOCATOR_FRAME || gft_memory->usage(level).live == 0);
        gft_memory->reset(level);
        size_t count = 0;
        while (count < GFT_COUNT(blocks) && gft_allocate(level, 1000, 0)) {
            count++;
        }
        const gft_allocator_usage usage = gft_memory->domain_usage("level");
        assert_in_range(usage.committed, MEBIBYTE * 9 / 10, MEBIBYTE);
        assert_true(usage.budget == MEBIBYTE && usage.live == count * 1000);
        gft_memory->reset(level);
        assert_non_null(gft_allocate(level, 1000, 0));
        gft_memory->destroy(level);
    }
    gft_test_step(2);
    assert_int_equal(
        count_of(gft_test_log(), "\"level\" refused memory beyond its budget of 1 MiB"), 1);
}

TEST(the_set_chooses_an_allocator_and_changes_a_budget_in_mid_run) {
    engine_start(WITH("'domains': [{'name': 'shots', 'budget_mb': 0.001, 'allocator': 'pool', "
                      "'block_size': 4000}, {'name': 'wrold', 'budget_mb': 9}]"));
    const gft_allocator shots = open_domain("shots", GFT_ALLOCATOR_HEAP);
    const gft_allocator again = open_domain("shots", GFT_ALLOCATOR_HEAP);
    assert_true(gft_same(shots, again));
    assert_null(gft_allocate(shots, 4000, 0));
    sandbox_edit("graft.json", "0.001", "1");
    gft_test_until(gft_allocate(shots, 4000, 0));
    assert_null(gft_allocate(shots, 4001, 0));
    assert_contains(gft_test_log(),
                    "\"wrold\", which no module uses so far; did you mean \"world\"?");
}

TEST(wrong_settings_are_refused_with_a_remedy) {
    assert_contains(engine_refuses(WITH("'domains': [{'name': 'a', 'allocator': 'budy'}]")),
                    "domains[0]: there is no allocator \"budy\"; did you mean \"buddy\"?");
    assert_contains(engine_refuses(WITH("'domains': [{'name': 'a', 'budget_mb': -1}]")),
                    "budget_mb");
    assert_contains(engine_refuses(WITH("'domains': [{'name': 'a'}, {'name': 'a'}]")), "twice");
    assert_contains(engine_refuses(WITH("'domains': [{'name': 'world', 'allocator': 'pool'}]")),
                    "give only a budget");
    assert_contains(engine_refuses(WITH("'health_seconds': 0")), "above 0");
}

TEST(the_engine_keeps_its_data_in_domains_and_leaks_none) {
    engine_start("{'extends': 'server', 'settings': {'memory': {'track_sites': true}}}");
    gft_test_step(5);
    const size_t world = gft_memory->domain_usage("world").live;
    assert_true(world > 10000 && gft_memory->module_usage("ecs").live > 0);
    assert_int_equal(world,
                     gft_memory->module_usage("ecs").live + gft_memory->module_usage("scene").live);
    assert_true(gft_memory->domain_usage("resources").live > 0);
    assert_true(gft_test_stop());
    assert_contains(gft_test_log(),
                    sandbox_format("site %s/modules/core/", &TEST_SOURCE_DIR[strlen(TEST_DRIVE)]));
    assert_lacks(gft_test_log(), "warning");
    assert_lacks(gft_test_log(), "error");
}

TEST(a_peak_within_a_frame_and_the_counts_outlast_their_allocator) {
    engine_start(WITH(""));
    const gft_allocator level = open_domain("level", GFT_ALLOCATOR_POOL);
    static void *blocks[2000];
    REQUIRE(gft_memory->allocate_batch(level, 1000, 0, blocks, GFT_COUNT(blocks), GFT_SITE));
    for (size_t i = 0; i < GFT_COUNT(blocks); i++) {
        gft_free(level, blocks[i], 1000);
    }
    gft_memory->destroy(level);
    const gft_allocator_usage both[] = {gft_memory->domain_usage("level"),
                                        gft_memory->module_usage("test")};
    for (size_t i = 0; i < GFT_COUNT(both); i++) {
        assert_in_range(both[i].peak, 2000000 - (32 << 10), 2000000);
        assert_true(both[i].live == 0 && both[i].allocations == 2000 && both[i].releases == 2000);
    }
}

TEST(a_stock_of_any_kind_hands_out_distinct_blocks_and_returns_the_rest) {
    engine_start(WITH(""));
    for (int kind = GFT_ALLOCATOR_HEAP; kind <= GFT_ALLOCATOR_PAGES; kind++) {
        gft_stock stock = {.allocator = open_domain("level", kind), .size = 40};
        uint64_t *blocks[500] = {0};
        size_t live = 0;
        for (uint64_t turn = 0; turn < 5000; turn++) {
            const size_t at = turn < 2000 ? turn % 500 : gft_hash_mix(turn) % 500;
            if (blocks[at]) {
                assert_true(blocks[at][0] == at && blocks[at][4] == at);
                gft_stock_give(&stock, blocks[at]);
                blocks[at] = NULL;
                live -= 40;
            } else {
                blocks[at] = gft_stock_take(&stock);
                REQUIRE(blocks[at] && (uintptr_t)blocks[at] % 16 == 0);
                blocks[at][0] = blocks[at][4] = at;
                live += 40;
            }
        }
        gft_stock_empty(&stock);
        assert_true(kind == GFT_ALLOCATOR_FRAME || gft_memory->usage(stock.allocator).live == live);
        const size_t committed = gft_memory->usage(stock.allocator).committed;
        for (size_t i = live / 40; kind == GFT_ALLOCATOR_POOL && i < 500; i++) {
            REQUIRE(gft_new(stock.allocator, char, 40));
        }
        assert_int_equal(gft_memory->usage(stock.allocator).committed, committed);
        for (size_t at = 0; at < GFT_COUNT(blocks); at++) {
            assert_true(!blocks[at] || blocks[at][4] == at);
        }
        gft_memory->destroy(stock.allocator);
        assert_null(gft_stock_take(&stock));
    }
}

GFT_STRUCT(Gift, (foreign(void), block), (gft_allocator, den));
static Gift gift;

GFT_LISTENER(take_gift, Gift, given) {
    gift = *given;
}

TEST(a_module_is_charged_for_its_blocks_and_its_leaks_are_named_when_it_goes) {
    const char *source = CODE(
        GFT_STRUCT(Gift, (foreign(void), block), (gft_allocator, den));
        static void update(void) {
            if (gft_frame->time()->frame == 0) {
                const gft_allocator den =
                    gft_memory->create(&(gft_allocator_desc){.name = "den"}, NULL);
                gft_new(den, int, 25);
                gft_new(gft_memory->heap(), char, 7);
                gft_post(Gift, gft_allocate(gft_memory->heap(), 300, 0), den);
            }
        }
        GFT_MODULE(giver, uses(memory), uses(events), uses(frame), update););
    const char *const sets[] = {"{'modules': ['memory', 'giver']}", TRACKED(", 'giver'")};
    for (size_t tracked = 0; tracked < GFT_COUNT(sets); tracked++) {
        compile("giver", source);
        engine_start(sets[tracked]);
        gft_events->listen(&take_gift);
        gft_test_step(1);
        assert_int_equal(gft_memory->module_usage("giver").live, 407);
        gft_free(gft_memory->heap(), gift.block, 300);
        assert_int_equal(gft_memory->module_usage("giver").live, 107);
        compile("giver", "GFT_MODULE(giver);"); // the sites' text is not in this build
        gft_test_await_news("module.reloaded");
        sandbox_edit("graft.json", ", \"giver\"", "");
        gft_test_until(gft_memory->usage(gift.den).committed == 0);
        assert_int_equal(count_of(gft_test_log(), "\"giver\" left 100 bytes in 1 block of \"den\""),
                         tracked);
        assert_int_equal(count_of(gft_test_log(), "giver.c:2"), 2 * tracked);
        ALLOCATE(gft_memory->heap(), 55);
        assert_true(gft_test_stop());
        assert_int_equal(count_of(gft_test_log(), "\"test\" left 55 bytes"), tracked);
        assert_int_equal(count_of(gft_test_log(), "leak:"), 3 * tracked);
        assert_lacks(gft_test_log(), "error");
    }
}

TEST(a_module_that_is_reset_takes_up_its_shared_part_again) {
    compile("giver", CODE(GFT_STRUCT(Gift, (foreign(void), block), (gft_allocator, den));
                          static void init(void) { gft_post(Gift, NULL, gft_memory->heap()); }
                          GFT_MODULE(giver, uses(memory), uses(events), init);));
    engine_start("{'modules': ['memory', 'giver']}");
    gft_events->listen(&take_gift);
    gft_test_step(1);
    const gft_allocator first = gift.den;
    const gft_allocator ours = gft_memory->heap();
    gift = (Gift){0};
    gft_host->reset("giver");
    gft_test_until(!gft_is_null(gift.den));
    assert_true(gft_same(gift.den, first) && !gft_same(ours, first));
}

static int constructed;

static void construct(void *object) {
    *(int *)object = 42;
    constructed++;
}

static void destruct(void *object) {
    constructed -= *(int *)object >= 42;
}

TEST(slab_objects_stay_constructed_until_their_slab_goes) {
    swap_prepare("memory");
    engine_start(WITH(""));
    const gft_allocator slab = open_domain("lights", GFT_ALLOCATOR_SLAB);
    gft_memory->slab_hooks(slab, construct, destruct);
    int *first = gft_allocate(slab, 1024, 0);
    REQUIRE(first && *first == 42);
    const int in_a_slab = constructed;
    *first = 43;
    gft_free(slab, first, 1024);
    swap_module("memory");
    void *objects[100];
    REQUIRE(gft_memory->allocate_batch(slab, 1024, 0, objects, GFT_COUNT(objects), GFT_SITE));
    assert_true(*(int *)objects[0] == 43 && *(int *)objects[99] == 42);
    assert_in_range(constructed, 100, 100 + in_a_slab - 1);
    for (size_t i = 1; i < GFT_COUNT(objects); i++) {
        gft_free(slab, objects[i], 1024);
    }
    gft_memory->trim(slab);
    assert_int_equal(constructed, in_a_slab);
    gft_memory->destroy(slab);
    assert_int_equal(constructed, 0);
}

TEST(a_constructor_follows_reloads_and_its_crash_is_a_failed_allocation) {
    const char *source = CODE(
        GFT_STATE(Lamps, lamps, (gft_allocator, slab));
        static void attach(void) {
            lamps->slab = gft_memory->domain(&(gft_allocator_desc){
                .name = "lamps", .kind = GFT_ALLOCATOR_SLAB, .block_size = 4}, NULL);
            gft_memory->slab_hooks(lamps->slab, construct, NULL);
            gft_post(Gift, NULL, lamps->slab);
        }
        GFT_MODULE(lamps, uses(memory), uses(events), state(lamps), attach););
    const char *const bodies[] = {"*(int *)o = 1;", "*(int *)o = 2;", "__builtin_trap();"};
    for (int build = 0; build < 3; build++) {
        compile("lamps",
                sandbox_format("GFT_STRUCT(Gift, (foreign(void), block), (gft_allocator, den));"
                               "static void construct(void *o) { %s } %s",
                               bodies[build], source));
        if (build == 0) {
            engine_start("{'modules': ['memory', 'lamps']}");
            gft_events->listen(&take_gift);
            gft_test_step(1);
        } else {
            gft_test_await_news("module.reloaded");
        }
        gft_memory->reset(gift.den);
        const int *lamp = gft_allocate(gift.den, 4, 0);
        assert_int_equal(lamp ? *lamp : 0, (build + 1) % 3);
    }
    assert_int_equal(gft_memory->usage(gift.den).committed, 0);
    gft_test_await_news("module.faulted");
}

// Out of the sanitizer's sight, which would stop the test before the tracker could see it.
__attribute__((no_sanitize("address"))) static void overrun(volatile uint8_t *block, size_t size) {
    block[size] = 0;
}

TEST(each_misuse_of_each_kind_is_reported_with_the_site) {
    engine_start(TRACKED(""));
    for (int kind = GFT_ALLOCATOR_HEAP; kind <= GFT_ALLOCATOR_PAGES; kind++) {
        const gft_allocator level = open_domain("level", kind);
        uint8_t *block = ALLOCATE(level, 1024);
        gft_free(level, block + 16, 1024);
        assert_reported("foreign pointer");
        gft_free(gft_memory->heap(), block, 1024);
        assert_reported("it belongs elsewhere");
        gft_free(level, block, 500);
        assert_reported("wrong size");
        gft_free(level, block, 1024);
        assert_reported("double free");
        block = ALLOCATE(level, 1024);
        overrun(block, 1024);
        gft_free(level, block, 1024);
        assert_reported("overrun");
        overrun(ALLOCATE(level, 33), 33);
        gft_memory->destroy(level);
        assert_reported("overrun");
    }
    int local = 0;
    gft_free(gft_memory->heap(), &local, sizeof local);
    assert_contains(gft_test_log(), "it is in no allocator's block");
}

TEST(stale_frame_memory_is_reported_when_it_is_resized_or_read) {
    compile("late", CODE(
        GFT_STATE(Late, late, (foreign(int), kept), (int, sum));
        static void update(void) {
            late->kept = late->kept ? late->kept : gft_new(gft_memory->frame(), int, 3);
            late->sum += late->kept[2];
        }
        GFT_MODULE(late, uses(memory), state(late), update);));
    engine_start(TRACKED(", 'late'"));
    uint8_t *block = ALLOCATE(gft_memory->frame(), 40);
    gft_test_step(2);
    assert_lacks(gft_test_log(), "error");
    assert_null(gft_alloc->resize(gft_memory->frame(), block, 40, 80, NULL));
    assert_reported("frame memory used after its frame");
    gft_test_await_news("module.faulted");
    gft_test_step(1);
    assert_contains(gft_test_log(),
                    "frame memory used after its frame: the block of 12 bytes from");
    assert_contains(gft_test_log(), "late.c:2, in the frame allocator");
}

TEST(the_top_sites_come_by_their_peaks) {
    engine_start(TRACKED(""));
    GFT_ARRAY(char) text = {.allocator = gft_memory->heap()};
    const char *array_site = gft_array_resize(&text, 500) ? GFT_SITE : "";
    for (int i = 0; i < 3; i++) {
        ALLOCATE(gft_memory->heap(), 1000);
    }
    gft_allocate(gft_memory->heap(), 1, 0);
    gft_array_free(&text);
    gft_site_usage top[2];
    assert_int_equal(gft_memory->top_sites(top, 2), 2);
    assert_string_equal(top[0].site, site);
    assert_true(top[0].live == 3000 && top[0].allocations == 3);
    assert_string_equal(top[1].site, array_site);
    assert_true(top[1].live == 0 && top[1].peak == 500);
}

TEST(health_figures_are_added_at_each_interval_and_at_exit) {
    engine_start(WITH("'health_file': 'health.jsonl'"));
    const gft_allocator pages = open_domain("pack", GFT_ALLOCATOR_PAGES);
    for (int i = 0; i < 4; i++) {
        gft_allocate(pages, i ? 1000000 : 3000000, 0);
    }
    gft_test_step(2);
    assert_string_equal(sandbox_read("health.jsonl"), "");
    assert_true(gft_test_stop());
    const char *line = sandbox_read("health.jsonl");
    assert_contains(line, "{\"frame\": 2, \"live\": 6000000, ");
    assert_contains(line, "\"bytes_a_frame\": 3000000.0000, \"large_share\": 0.2500, "
                          "\"warnings\": [\"bytes_a_frame\", \"large_share\"]}\n");

    engine_start(WITH("'health_file': 'health.jsonl', 'health_seconds': 0.01"));
    gft_allocate(open_domain("pack", GFT_ALLOCATOR_PAGES), gft_platform->page_size() / 4, 0);
    gft_test_until(count_of(sandbox_read("health.jsonl"), "\n") == 3);
    assert_int_equal(count_of(sandbox_read("health.jsonl"), "\"fragmentation\": 0.7500"), 2);
    assert_contains(gft_test_log(), "health: fragmentation is 0.75, above 0.3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(every_kind_stops_at_its_budget_and_stays_usable),
        WITH_ENGINE(the_set_chooses_an_allocator_and_changes_a_budget_in_mid_run),
        WITH_ENGINE(wrong_settings_are_refused_with_a_remedy),
        WITH_ENGINE(the_engine_keeps_its_data_in_domains_and_leaks_none),
        WITH_ENGINE(a_peak_within_a_frame_and_the_counts_outlast_their_allocator),
        WITH_ENGINE(a_stock_of_any_kind_hands_out_distinct_blocks_and_returns_the_rest),
        WITH_ENGINE(a_module_is_charged_for_its_blocks_and_its_leaks_are_named_when_it_goes),
        WITH_ENGINE(a_module_that_is_reset_takes_up_its_shared_part_again),
        WITH_ENGINE(slab_objects_stay_constructed_until_their_slab_goes),
        WITH_ENGINE(a_constructor_follows_reloads_and_its_crash_is_a_failed_allocation),
        WITH_ENGINE(each_misuse_of_each_kind_is_reported_with_the_site),
        WITH_ENGINE(stale_frame_memory_is_reported_when_it_is_resized_or_read),
        WITH_ENGINE(the_top_sites_come_by_their_peaks),
        WITH_ENGINE(health_figures_are_added_at_each_interval_and_at_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(memory), uses(events), uses(platform));
