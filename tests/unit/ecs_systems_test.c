// Systems: their order, their threads, and what they may not do.
// Labels: threaded arm64
#include "support/engine.h"

#include <graft/graft.h>

#include <stdatomic.h>

GFT_STRUCT(Tally, (int, value), (uint32_t, worker));
GFT_STRUCT(Frozen, (bool, solid));
GFT_STRUCT(Shiny, (bool, very));
GFT_STRUCT(Visited, (gft_entity, entity));

enum { CROWD = 5000 };

static gft_entity crowd[CROWD];

// Spread over four tables of uneven sizes.
static void start_with_crowd(gft_options options) {
    engine_start_with("{'modules': ['memory', 'ecs']}", options);
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = gft_ecs->create();
        gft_add(crowd[i], Tally)->value = i;
        if (i % 7 == 0) {
            gft_add(crowd[i], Frozen);
        }
        if (i % 3 == 0) {
            gft_add(crowd[i], Shiny);
        }
    }
}

GFT_SYSTEM(triple, write(Tally, tally), phase(UPDATE)) {
    tally->value *= 3;
}

GFT_SYSTEM(increment, write(Tally, tally), without(Frozen)) {
    tally->value++;
}

GFT_SYSTEM(negate, with(Shiny), write(Tally, tally), serial) {
    tally->value = -tally->value;
    tally->worker = gft_jobs->worker();
}

TEST(systems_visit_each_match_once_in_the_order_of_phase_and_registration) {
    start_with_crowd((gft_options){.threads = 4});
    gft_ecs->system(&triple);
    gft_ecs->system(&increment);
    gft_ecs->system(&negate);
    gft_test_step(1);
    for (int i = 0; i < CROWD; i++) {
        assert_int_equal(gft_get(crowd[i], Tally)->value, (i + (i % 7 != 0)) * (i % 3 ? 3 : -3));
        assert_int_equal(gft_get(crowd[i], Tally)->worker, 0);
    }
}

static atomic_uint workers_seen;

// No block can end until both workers are inside one.
static void meet(GFT_UNUSED const gft_block *block) {
    atomic_fetch_or(&workers_seen, 1u << gft_jobs->worker());
    for (const double give_up = engine_clock() + 10;
         atomic_load(&workers_seen) != 3 && engine_clock() < give_up;) {
    }
}

TEST(a_system_runs_on_several_workers_at_once) {
    start_with_crowd((gft_options){.threads = 2});
    gft_ecs->system(&(gft_system){.name = "meet", .run = meet});
    gft_test_step(1);
    assert_int_equal(atomic_load(&workers_seen), 3);
}

static uint64_t visit_order;
static int visits;

GFT_SYSTEM(announce, with(Tally)) {
    gft_post(Visited, .entity = entity);
}

GFT_LISTENER(on_visit, Visited, visited) {
    visit_order = gft_hash_add(visit_order, visited->entity.index);
    visits++;
}

static uint64_t order_of_events(uint32_t threads) {
    visit_order = 0;
    visits = 0;
    start_with_crowd((gft_options){.threads = threads});
    gft_ecs->system(&announce);
    gft_events->listen(&on_visit);
    gft_test_step(3);
    assert_true(gft_test_stop());
    assert_int_equal(visits, 3 * CROWD);
    return visit_order;
}

TEST(events_from_a_system_come_in_one_order_on_any_number_of_threads) {
    const uint64_t alone = order_of_events(1);
    assert_int_equal(order_of_events(2), alone);
    assert_int_equal(order_of_events(8), alone);
}

static const char *kernel_used;

static void portable_kernel(GFT_UNUSED const gft_block *block) {
    kernel_used = "portable";
}

static void wide_kernel(GFT_UNUSED const gft_block *block) {
    kernel_used = "avx2";
}

TEST(the_avx2_kernel_runs_unless_it_is_absent_or_turned_off) {
    for (int off = 0; off < 2; off++) {
        start_with_crowd((gft_options){.threads = 1, .no_avx2 = off});
        gft_ecs->system(
            &(gft_system){.name = "k", .run = portable_kernel, .run_avx2 = wide_kernel});
        gft_test_step(1);
        assert_string_equal(kernel_used, !off && gft_platform->has_avx2() ? "avx2" : "portable");
        assert_true(gft_test_stop());
    }
}

GFT_SYSTEM(vandal, with(Frozen)) {
    gft_ecs->query(NULL, 0);
}

TEST(a_call_that_cannot_wait_is_refused_in_a_system_and_named_once) {
    start_with_crowd((gft_options){.threads = 4});
    gft_ecs->system(&vandal);
    gft_test_step(3);
    assert_int_equal(gft_ecs->count(), CROWD);
    assert_contains(gft_test_log(), "the system vandal of test called gft_ecs->query");
    assert_int_equal(count_of(gft_test_log(), "error"), 1);
    gft_ecs->destroy(crowd[0]);
    assert_int_equal(gft_ecs->count(), CROWD - 1);
}

static void add_up(const gft_block *block, void *context) {
    for (uint32_t row = 0; row < block->count; row++) {
        atomic_fetch_add((atomic_int *)context, gft_column(block, Tally, 0)[row].value);
    }
}

TEST(parallel_each_visits_every_row_and_leaves_the_version_alone) {
    start_with_crowd((gft_options){.threads = 4});
    const gft_query query = gft_ecs->query(&(gft_term)GFT_TERM(READ, Tally), 1);
    const uint64_t version = gft_ecs->version();
    atomic_int sum = 0;
    assert_true(gft_ecs->parallel_each(query, 0, add_up, &sum));
    assert_int_equal(sum, CROWD * (CROWD - 1) / 2);
    assert_int_equal(gft_ecs->version(), version);
    gft_remove(crowd[0], Frozen);
    assert_int_not_equal(gft_ecs->version(), version);
}

GFT_STRUCT(Bonus, (int, value, 10));
GFT_STRUCT(Rate, (int, value, 2));

GFT_SYSTEM(reward, write(Tally, tally), maybe_read(Bonus, bonus), singleton(Rate, rate)) {
    tally->value = tally->value * rate->value + (bonus ? bonus->value : 0);
}

TEST(optional_terms_and_singletons_reach_the_body_from_tables_and_sparse_storage) {
    start_with_crowd((gft_options){.threads = 4});
    for (int i = 0; i < CROWD; i += 5) {
        gft_add(crowd[i], Bonus)->value = i;
    }
    gft_ecs->system(&reward);
    gft_test_step(1);
    gft_ecs->make_sparse(gft_type_of(Bonus));
    gft_singleton(Rate)->value = 1;
    gft_test_step(1);
    for (int i = 0; i < CROWD; i++) {
        assert_int_equal(gft_get(crowd[i], Tally)->value, i % 5 ? 2 * i : 4 * i);
    }
}

static atomic_int rows_seen;

GFT_SYSTEM(watch, write(Tally, tally), changed(Tally)) {
    tally->worker++;
    rows_seen++;
}

static int rows_in_a_step(void) {
    rows_seen = 0;
    gft_test_step(1);
    return rows_seen;
}

TEST(a_change_filter_skips_the_blocks_that_others_have_not_written) {
    start_with_crowd((gft_options){.threads = 4});
    gft_ecs->system(&watch);
    assert_int_equal(rows_in_a_step(), CROWD);
    assert_int_equal(gft_read(crowd[1], Tally)->worker, 1);
    assert_int_equal(rows_in_a_step(), 0);
    gft_get(crowd[1], Tally)->value = 3;
    assert_int_equal(rows_in_a_step(), 64);
    assert_int_equal(gft_read(crowd[1], Tally)->worker, 2);
    gft_ecs->system(&triple);
    assert_int_equal(rows_in_a_step(), 0);
    assert_int_equal(rows_in_a_step(), CROWD);
}

static void idle(GFT_UNUSED const gft_block *block) {
}

static void add_idle(const char *name, gft_term term, const char *before, const char *after) {
    gft_ecs->system(&(gft_system){.name = name,
                                  .terms = &term,
                                  .term_count = 1,
                                  .run = idle,
                                  .before = before,
                                  .after = after});
}

static const char *schedule(void) {
    const char *text = "";
    gft_system_info info;
    for (uint32_t i = 0; gft_ecs->system_at(i, &info); i++) {
        text = sandbox_format("%s%s%u ", text, info.name, info.wave);
    }
    return text;
}

GFT_SYSTEM(early, with(Tally), phase(INPUT), before(a), after(absent_one)) {
}

TEST(constraints_order_the_systems_and_lookups_part_their_waves) {
    start_with_crowd((gft_options){.threads = 2});
    add_idle("a", (gft_term)GFT_TERM(WRITE, Tally), NULL, NULL);
    add_idle("b", (gft_term)GFT_TERM(WRITE, Tally), NULL, NULL);
    add_idle("c", (gft_term)GFT_TERM(WRITE, Shiny), NULL, NULL);
    add_idle("d", (gft_term)GFT_TERM(LOOKS_UP, Tally), NULL, NULL);
    add_idle("e", (gft_term)GFT_TERM(READ, Tally), "b a", NULL);
    gft_ecs->system(&early);
    assert_string_equal(schedule(), "early0 e1 a2 b2 c2 d3 ");
    gft_test_step(1);
    gft_system_info info;
    assert_true(gft_ecs->system_at(3, &info) && info.nanoseconds > 0);
    assert_lacks(gft_test_log(), "error");
    add_idle("f", (gft_term)GFT_TERM(READ, Tally), "e", "b");
    gft_test_step(2);
    assert_int_equal(count_of(gft_test_log(), "cycle: e before b before f before e"), 1);
}

GFT_SYSTEM(peek, write(Shiny, shiny)) {
    shiny->very = gft_read(crowd[1], Tally) != NULL;
}

TEST(a_lookup_that_was_not_declared_is_caught) {
    start_with_crowd((gft_options){.threads = 2});
    gft_ecs->system(&increment);
    gft_ecs->system(&peek);
    gft_test_step(1);
    assert_contains(gft_test_log(), "declare looks_up(Tally)");
    assert_string_equal(schedule(), "increment0 peek1 ");
}

static atomic_int unusable;

GFT_SYSTEM(breed, write(Tally, tally)) {
    const uint64_t bits = gft_hash_mix(gft_handle_key(entity) + gft_frame->time()->step);
    if (bits % 5 == 0) {
        const gft_entity child = gft_ecs->create();
        gft_add(child, Tally)->value = tally->value + 1;
        gft_set(entity, Visited, child);
        unusable += !gft_ecs->alive(child) || gft_get(child, Tally)->value != tally->value + 1;
    } else if (bits % 5 == 1) {
        gft_ecs->destroy(entity);
        unusable += gft_ecs->alive(entity);
    }
}

static uint64_t world_after_breeding(gft_options options) {
    start_with_crowd(options);
    gft_ecs->system(&increment);
    gft_ecs->system(&breed);
    gft_test_step(8);
    uint64_t digest = 0;
    uint32_t count = 0, children = 0;
    const gft_term terms[] = {GFT_TERM(READ, Tally), GFT_TERM(MAYBE_READ, Visited)};
    for (gft_block block = {0}; gft_ecs->next(gft_ecs->query(terms, 2), &block);) {
        digest =
            gft_hash_add(digest, gft_hash_bytes(block.entities, block.count * sizeof(gft_entity)));
        digest =
            gft_hash_add(digest, gft_hash_bytes(block.columns[0], block.count * sizeof(Tally)));
        for (uint32_t row = 0; block.columns[1] && row < block.count; row++) {
            children += gft_ecs->alive(gft_column(&block, Visited, 1)[row].entity);
        }
        count += block.count;
    }
    assert_true(count == gft_ecs->count() && children > CROWD / 10 && unusable == 0);
    assert_lacks(gft_test_log(), "error");
    assert_true(gft_test_stop());
    return digest;
}

TEST(deferred_changes_and_new_ids_are_the_same_on_any_number_of_threads) {
    const uint64_t alone = world_after_breeding((gft_options){.threads = 1, .no_avx2 = true});
    assert_int_equal(world_after_breeding((gft_options){.threads = 2}), alone);
    assert_int_equal(world_after_breeding((gft_options){.threads = 8}), alone);
}

GFT_SYSTEM(twice, write(Tally, tally)) {
    tally->value *= 2;
}

// With so many rows, a job takes them in chunks and slices, which end within the tables.
TEST(systems_that_run_together_visit_each_row_of_large_tables_once) {
    enum { EACH = 100003 };
    static gft_entity entities[3][EACH];
    engine_start_with("{'modules': ['memory', 'ecs']}", (gft_options){.threads = 2});
    const gft_batch_column columns[] = {
        {gft_type_of(Tally), NULL}, {gft_type_of(Shiny), NULL}, {gft_type_of(Frozen), NULL}};
    for (uint32_t table = 0; table < GFT_COUNT(columns); table++) {
        REQUIRE(gft_ecs->create_batch(&(gft_batch){.count = EACH,
                                                   .columns = columns,
                                                   .column_count = table + 1,
                                                   .entities = entities[table]}));
        for (int i = 0; i < EACH; i++) {
            gft_get(entities[table][i], Tally)->value = i;
        }
    }
    gft_ecs->system(&increment);
    gft_ecs->system(&twice);
    gft_test_step(1);
    for (uint32_t table = 0; table < GFT_COUNT(columns); table++) {
        for (int i = 0; i < EACH; i++) {
            assert_int_equal(gft_read(entities[table][i], Tally)->value, 2 * (i + (table < 2)));
        }
    }
}

TEST(systems_follow_tables_that_appear_grow_empty_and_fill_again_between_frames) {
    engine_start_with("{'modules': ['memory', 'ecs']}", (gft_options){.threads = 2});
    gft_ecs->system(&increment);
    static int born[CROWD];
    memset(crowd, 0, sizeof crowd);
    for (int frame = 0, count = 0; frame < 60; frame++) {
        for (const int wanted = frame * frame % 20 * frame * 4; count != wanted;) {
            if (count > wanted) {
                gft_ecs->destroy(crowd[--count]);
                continue;
            }
            born[count] = frame;
            gft_add(crowd[count] = gft_ecs->create(), Tally);
            if (frame > 10 && count % 3 == 0) {
                gft_add(crowd[count], Shiny);
            }
            count++;
        }
        gft_test_step(1);
        for (int i = 0; i < count; i++) {
            assert_int_equal(gft_read(crowd[i], Tally)->value, frame + 1 - born[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(systems_visit_each_match_once_in_the_order_of_phase_and_registration),
        WITH_ENGINE(a_system_runs_on_several_workers_at_once),
        WITH_ENGINE(events_from_a_system_come_in_one_order_on_any_number_of_threads),
        WITH_ENGINE(the_avx2_kernel_runs_unless_it_is_absent_or_turned_off),
        WITH_ENGINE(a_call_that_cannot_wait_is_refused_in_a_system_and_named_once),
        WITH_ENGINE(parallel_each_visits_every_row_and_leaves_the_version_alone),
        WITH_ENGINE(optional_terms_and_singletons_reach_the_body_from_tables_and_sparse_storage),
        WITH_ENGINE(a_change_filter_skips_the_blocks_that_others_have_not_written),
        WITH_ENGINE(constraints_order_the_systems_and_lookups_part_their_waves),
        WITH_ENGINE(a_lookup_that_was_not_declared_is_caught),
        WITH_ENGINE(deferred_changes_and_new_ids_are_the_same_on_any_number_of_threads),
        WITH_ENGINE(systems_that_run_together_visit_each_row_of_large_tables_once),
        WITH_ENGINE(systems_follow_tables_that_appear_grow_empty_and_fill_again_between_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(events), uses(jobs), uses(platform), uses(frame));
