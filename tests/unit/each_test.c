// gft_each: a loop over entities whose body may do anything.
#include "support/engine.h"

#include <graft/graft.h>

GFT_STRUCT(Enemy, (int, health, 10));
GFT_STRUCT(Shield, (int, strength));
GFT_TAG(Boss);

GFT_MODULE(test, uses(ecs));

// Their healths are from 0 upwards, and every third is in another archetype.
static void start_with_enemies(int count) {
    engine_start("{'modules': ['memory', 'ecs']}");
    for (int i = 0; i < count; i++) {
        const gft_entity entity = gft_ecs->create();
        gft_add(entity, Enemy)->health = i;
        if (i % 3 == 0) {
            gft_add(entity, Boss);
        }
    }
}

static int total_health(void) {
    int total = 0;
    gft_each_read(Enemy, enemy) {
        total += enemy->health;
    }
    return total;
}

TEST(it_visits_each_entity_once_and_can_name_it) {
    start_with_enemies(100);
    gft_each(Enemy, enemy, entity) {
        assert_ptr_equal(enemy, gft_read(entity, Enemy));
        enemy->health += 1;
    }
    assert_int_equal(total_health(), 5050);
    int bosses = 0;
    gft_each(Boss, boss) {
        bosses++;
    }
    assert_int_equal(bosses, 34);
    gft_each(Shield, shield) {
        FAIL("nothing has a shield");
    }
}

TEST(the_body_may_destroy_create_and_move_entities) {
    start_with_enemies(100);
    int visits = 0;
    gft_each(Enemy, enemy, entity) {
        visits++;
        if (enemy->health % 2) {
            gft_ecs->destroy(entity);
        } else {
            gft_add(entity, Shield);
            gft_add(gft_ecs->create(), Enemy)->health = 1000;
        }
    }
    assert_int_equal(visits, 100);
    assert_int_equal(total_health(), 2450 + 50 * 1000);
    assert_string_equal(gft_test_log(), "");
}

TEST(what_an_inner_loop_has_destroyed_is_not_visited) {
    start_with_enemies(10);
    int visits = 0;
    gft_each(Enemy, first, survivor) {
        visits++;
        gft_each(Enemy, second, other) {
            if (!gft_same(other, survivor)) {
                gft_ecs->destroy(other);
            }
        }
    }
    assert_int_equal(visits, 1);
    assert_int_equal(gft_how_many(Enemy), 1);
}

TEST(an_inner_loop_takes_the_same_memory_however_the_world_has_changed) {
    start_with_enemies(100);
    int owner = 0;
    const gft_entity *first = gft_ecs->having(gft_type_of(Enemy), &owner).items;
    gft_ecs->destroy(first[0]);
    const gft_entity_list again = gft_ecs->having(gft_type_of(Enemy), &owner);
    assert_ptr_equal(again.items, first);
    assert_int_equal(again.count, 99);
    assert_int_equal(gft_ecs->having(gft_type_of(Boss), &owner).count, gft_how_many(Boss));
}

TEST(break_and_continue_act_as_in_any_loop) {
    start_with_enemies(10);
    int visits = 0;
    gft_each(Enemy, enemy) {
        if (++visits < 4) {
            continue;
        }
        break;
    }
    assert_int_equal(visits, 4);
    assert_false(gft_ecs->deferring());
}

TEST(it_is_right_in_later_frames_and_after_a_reload_of_the_ecs) {
    start_with_enemies(1000);
    for (int frame = 0; frame < 40; frame++) {
        assert_int_equal(total_health(), 499500);
        if (frame == 20) {
            engine_reload("ecs");
        }
        gft_test_step(1);
    }
    assert_lacks(gft_test_log(), "error");
}

TEST(only_the_writing_loop_counts_as_a_change) {
    start_with_enemies(10);
    const gft_query changed = gft_ecs->query(&(gft_term)GFT_TERM(CHANGED, Enemy), 1);
    const uint64_t since = gft_ecs->checkpoint();
    assert_int_equal(total_health(), 45);
    assert_false(gft_ecs->next(changed, &(gft_block){.since = since}));
    gft_each(Enemy, enemy) {
        enemy->health = 0;
    }
    assert_true(gft_ecs->next(changed, &(gft_block){.since = since}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(it_visits_each_entity_once_and_can_name_it),
        WITH_ENGINE(the_body_may_destroy_create_and_move_entities),
        WITH_ENGINE(what_an_inner_loop_has_destroyed_is_not_visited),
        WITH_ENGINE(an_inner_loop_takes_the_same_memory_however_the_world_has_changed),
        WITH_ENGINE(break_and_continue_act_as_in_any_loop),
        WITH_ENGINE(it_is_right_in_later_frames_and_after_a_reload_of_the_ecs),
        WITH_ENGINE(only_the_writing_loop_counts_as_a_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
