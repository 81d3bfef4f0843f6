// The SDK's array, map and handle table.
#include "support/engine.h"

#include <graft/graft.h>

enum { KEYS = 300, OPERATIONS = 50000 };

TEST(an_array_grows_by_half_and_keeps_its_items) {
    engine_start("{}");
    GFT_ARRAY(int) numbers = {0};
    uint32_t capacity = 0;
    for (int i = 0; i < 1000; i++) {
        REQUIRE(gft_array_push(&numbers, i));
        if (numbers.capacity != capacity) {
            assert_int_equal(numbers.capacity, capacity ? capacity + capacity / 2 : 8);
            capacity = numbers.capacity;
        }
    }
    for (int i = 0; i < 1000; i++) {
        assert_int_equal(numbers.items[i], i);
    }
    gft_array_remove(&numbers, 0);
    gft_array_swap_remove(&numbers, 1);
    assert_memory_equal(numbers.items, ((int[]){1, 999, 3}), 3 * sizeof(int));
    assert_int_equal(gft_array_pop(&numbers), 998);
    REQUIRE(gft_array_resize(&numbers, 999));
    assert_int_equal(numbers.items[997], 0);
    gft_array_free(&numbers);
    assert_int_equal(numbers.count, 0);
}

TEST(an_impossible_size_leaves_the_array_as_it_was) {
    engine_start("{}");
    GFT_ARRAY(double) numbers = {0};
    REQUIRE(gft_array_push(&numbers, 1.5));
    assert_false(gft_array_resize(&numbers, SIZE_MAX / 2));
    assert_false(gft_array_resize(&numbers, (size_t)UINT32_MAX + 1));
    assert_null(gft_new((gft_allocator){0}, double, SIZE_MAX / 4));
    assert_int_equal(numbers.count, 1);
    assert_near(numbers.items[0], 1.5, 0);
    gft_array_free(&numbers);
}

TEST(containers_on_a_stale_allocator_report_failure) {
    engine_start("{}");
    const gft_allocator stale = {7, 1};
    GFT_ARRAY(int) array = {.allocator = stale};
    GFT_MAP(int) map = {.allocator = stale};
    GFT_TABLE(int) table = {.allocator = stale};
    REQUIRE(!gft_array_push(&array, 1));
    assert_null(gft_map_put(&map, 1));
    assert_int_equal(gft_table_add(&table).generation, 0);
    assert_int_equal(array.count + map.count + table.count, 0);
}

TEST(a_map_agrees_with_a_plain_array) {
    engine_start("{}");
    GFT_MAP(uint64_t) map = {0};
    uint64_t model[KEYS] = {0};
    uint32_t count = 0;
    for (uint64_t i = 1; i <= OPERATIONS; i++) {
        const uint64_t random = gft_hash_mix(i);
        const uint64_t key = random % KEYS;
        const uint64_t *found = gft_map_get(&map, key << 40);
        assert_int_equal(found ? *found : 0, model[key]);
        count -= model[key] != 0;
        if (random >> 62 == 0) {
            assert_int_equal(gft_map_remove(&map, key << 40), model[key] != 0);
            model[key] = 0;
        } else {
            uint64_t *value = gft_map_put(&map, key << 40);
            REQUIRE(value && *value == model[key]);
            *value = model[key] = i;
            count++;
        }
        assert_int_equal(map.count, count);
    }
    for (uint32_t slot = 0; slot < map.capacity; slot++) {
        count -= gft_map_used(&map, slot) && map.items[slot] == model[map.keys[slot] >> 40];
    }
    assert_int_equal(count, 0);
    gft_map_free(&map);
}

TEST(a_stale_handle_finds_nothing_when_its_slot_is_used_again) {
    engine_start("{}");
    GFT_TABLE(uint64_t) table = {0};
    gft_handle live[KEYS] = {0};
    gft_handle stale[KEYS] = {0};
    for (uint64_t i = 1; i <= OPERATIONS; i++) {
        const uint64_t key = gft_hash_mix(i) % KEYS;
        assert_null(gft_table_get(&table, stale[key]));
        assert_false(gft_table_remove(&table, stale[key]));
        if (gft_is_null(live[key])) {
            live[key] = gft_table_add(&table);
            REQUIRE(gft_table_has(&table, live[key]) && table.items[live[key].index] == 0);
            table.items[live[key].index] = key;
        } else {
            assert_int_equal(table.items[live[key].index], key);
            assert_true(gft_table_remove(&table, live[key]));
            stale[key] = live[key];
            live[key] = (gft_handle){0};
        }
    }
    assert_in_range(table.capacity, 1, 2 * KEYS);
    gft_table_free(&table);
}

TEST(a_slot_whose_generations_have_run_out_is_retired) {
    engine_start("{}");
    GFT_TABLE(int) table = {0};
    gft_handle last = gft_table_add(&table);
    REQUIRE(table.slots);
    table.slots[last.index].generation = last.generation = UINT32_MAX;
    assert_true(gft_table_remove(&table, last));
    for (int i = 0; i < 20; i++) {
        assert_int_not_equal(gft_table_add(&table).index, last.index);
    }
    gft_table_free(&table);
}

TEST(equal_texts_are_one_name) {
    engine_start("{}");
    char text[] = "a name";
    assert_null(gft_names->find(text).text);
    const gft_name name = gft_names->intern(text);
    text[0] = 'b';
    assert_string_equal(name.text, "a name");
    assert_ptr_equal(gft_names->intern("a name").text, name.text);
    assert_ptr_equal(gft_names->find("a name").text, name.text);
    assert_null(gft_names->intern("").text);
}

static const char *joined(const char *folder, const char *path) {
    gft_path out;
    return gft_path_join(&out, folder, path) ? sandbox_format("%s", out.text) : "too long";
}

TEST(paths_are_joined_and_resolved_as_text) {
    assert_string_equal(joined("/a/b", "../c/./d.png"), "/a/c/d.png");
    assert_string_equal(joined("/a", "..\\..\\b"), "/b");
    assert_string_equal(joined("/a", "/b//c/"), "/b/c");
    assert_string_equal(joined("a", "../../b"), "../b");
    assert_string_equal(joined("/a", "C:\\b\\..\\.."), "C:/");
    assert_string_equal(joined("/a", sandbox_format("%4100s", "x")), "too long");
    assert_string_equal(gft_path_below("/a", "/a/b/c"), "b/c");
    assert_string_equal(gft_path_below("/", "/a"), "a");
    assert_null(gft_path_below("/a", "/ab"));
    assert_null(gft_path_below("/a", "/a"));
    assert_true(gft_path_ends_with("x.PNG", ".png"));
    assert_false(gft_path_ends_with("ng", ".png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(an_array_grows_by_half_and_keeps_its_items),
        WITH_ENGINE(an_impossible_size_leaves_the_array_as_it_was),
        WITH_ENGINE(containers_on_a_stale_allocator_report_failure),
        WITH_ENGINE(a_map_agrees_with_a_plain_array),
        WITH_ENGINE(a_stale_handle_finds_nothing_when_its_slot_is_used_again),
        WITH_ENGINE(a_slot_whose_generations_have_run_out_is_retired),
        WITH_ENGINE(equal_texts_are_one_name),
        WITH_ENGINE(paths_are_joined_and_resolved_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(platform));
