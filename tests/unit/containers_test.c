// The SDK's containers, and the read-write lock.
// Labels: threaded
#include "support/compile.h"
#include "support/engine.h"

#include <graft/graft.h>

#include <pthread.h>
#include <sched.h>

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
    text[0] = 'a';
    assert_ptr_equal(gft_names->find(text).text, name.text);
    text[0] = 'b';
    assert_null(gft_names->find(text).text);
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
    assert_true(gft_path_contains("models/CCube.obj", "cube.O") && gft_path_contains("", ""));
    assert_false(gft_path_contains("cub", "cube") || gft_path_contains("a[", "a{"));
}

TEST(an_array_agrees_with_a_plain_one) {
    engine_start("{}");
    GFT_ARRAY(uint64_t) array = {0};
    uint64_t model[KEYS];
    uint32_t count = 0;
    for (uint64_t turn = 0; turn < OPERATIONS; turn++) {
        const uint64_t random = gft_hash_mix(turn);
        const uint32_t at = count ? (uint32_t)(random >> 8) % count : 0;
        if (count == 0 || (random % 4 < 2 && count < KEYS)) {
            REQUIRE(gft_array_push(&array, random));
            model[count++] = random;
        } else if (random % 4 == 2) {
            gft_array_swap_remove(&array, at);
            model[at] = model[--count];
        } else {
            gft_array_remove(&array, at);
            memmove(&model[at], &model[at + 1], (--count - at) * sizeof *model);
        }
        REQUIRE(array.count == count && memcmp(array.items, model, count * sizeof *model) == 0);
    }
    gft_array_free(&array);
}

TEST(a_table_agrees_with_a_plain_array) {
    engine_start("{}");
    GFT_TABLE(uint64_t) table = {0};
    gft_handle handles[KEYS] = {0};
    uint64_t values[KEYS] = {0}; // 0 once it has been removed
    for (uint64_t turn = 1; turn < OPERATIONS; turn++) {
        const size_t key = gft_hash_mix(turn) % KEYS;
        const uint64_t *found = gft_table_get(&table, handles[key]);
        assert_int_equal(found ? *found : 0, values[key]);
        assert_int_equal(gft_table_remove(&table, handles[key]), values[key] != 0);
        values[key] = values[key] ? 0 : turn;
        if (values[key]) {
            handles[key] = gft_table_add(&table);
            REQUIRE(gft_table_has(&table, handles[key]));
            table.items[handles[key].index] = turn;
        }
    }
    gft_table_free(&table);
}

TEST(a_bit_set_agrees_with_a_plain_array) {
    engine_start("{}");
    gft_bits bits = {0};
    bool model[KEYS] = {0};
    size_t count = 0;
    for (uint64_t turn = 0; turn < OPERATIONS; turn++) {
        const uint64_t random = gft_hash_mix(turn);
        const size_t number = random % KEYS;
        assert_int_equal(gft_bits_has(&bits, number), model[number]);
        count -= model[number];
        model[number] = (random >> 32) % 64 < turn / 1000;
        count += model[number];
        if (model[number]) {
            REQUIRE(gft_bits_add(&bits, number));
        } else {
            gft_bits_remove(&bits, number);
        }
        const size_t from = (random >> 40) % KEYS;
        const bool *next = memchr(model + from, true, KEYS - from);
        assert_int_equal(gft_bits_next(&bits, from), next ? (size_t)(next - model) : GFT_NO_BIT);
        assert_int_equal(gft_bits_count(&bits), count);
    }
    assert_false(gft_bits_add(&bits, SIZE_MAX - 1));
    assert_int_equal(gft_bits_count(&bits), count);
    gft_bits_clear(&bits);
    assert_int_equal(gft_bits_next(&bits, 0), GFT_NO_BIT);
    gft_bits_free(&bits);
}

GFT_QUEUE(number_queue, uint64_t);

TEST(a_queue_agrees_with_two_counters) {
    engine_start("{}");
    for (uint64_t capacity = 1; capacity <= 16; capacity *= 4) {
        number_queue queue = {0};
        uint64_t pushed = 0;
        uint64_t popped = 0;
        assert_false(gft_queue_push(&queue, &pushed));
        assert_false(gft_queue_open(&queue, (gft_allocator){0}, 12));
        REQUIRE(gft_queue_open(&queue, (gft_allocator){0}, capacity));
        for (uint64_t turn = 0; turn < OPERATIONS; turn++) {
            uint64_t item = UINT64_MAX;
            if (gft_hash_mix(turn) % 2) {
                assert_int_equal(gft_queue_push(&queue, &pushed), pushed - popped < capacity);
                pushed += pushed - popped < capacity;
            } else {
                assert_int_equal(gft_queue_pop(&queue, &item), popped < pushed);
                assert_int_equal(item, popped < pushed ? popped++ : UINT64_MAX);
            }
        }
        gft_queue_free(&queue);
    }
}

enum { THREADS = 4, ITEMS_A_THREAD = 10000 };

static struct {
    number_queue queue;
    uint8_t received[THREADS * ITEMS_A_THREAD];
    gft_rwlock *lock;
    uint64_t twins[2];
    gft_name names[THREADS][KEYS];
    _Atomic uint32_t threads;
    _Atomic uint32_t readers;
    _Atomic uint32_t mistakes;
} shared;

static void run_threads(void *(*work)(void *unused)) {
    pthread_t threads[THREADS];
    shared.threads = 0;
    for (int i = 0; i < THREADS; i++) {
        REQUIRE(pthread_create(&threads[i], NULL, work, NULL) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    assert_int_equal(shared.mistakes, 0);
}

static void *push_and_pop(GFT_UNUSED void *unused) {
    const uint64_t first = (uint64_t)shared.threads++ * ITEMS_A_THREAD;
    uint64_t least[THREADS] = {0}; // that may yet come from each thread
    for (uint64_t next = first, taken = 0;
         next < first + ITEMS_A_THREAD || taken < ITEMS_A_THREAD;) {
        uint64_t item;
        const bool pushed = next < first + ITEMS_A_THREAD && gft_queue_push(&shared.queue, &next);
        next += pushed;
        if (taken < ITEMS_A_THREAD && gft_queue_pop(&shared.queue, &item)) {
            shared.mistakes += item < least[item / ITEMS_A_THREAD];
            least[item / ITEMS_A_THREAD] = item + 1;
            shared.received[item]++;
            taken++;
        } else if (!pushed) {
            sched_yield();
        }
    }
    return NULL;
}

TEST(threads_pass_each_item_through_a_queue_once_and_in_order) {
    engine_start("{}");
    REQUIRE(gft_queue_open(&shared.queue, (gft_allocator){0}, 64));
    run_threads(push_and_pop);
    for (size_t i = 0; i < GFT_COUNT(shared.received); i++) {
        assert_int_equal(shared.received[i], 1);
    }
    gft_queue_free(&shared.queue);
}

// It begins with every thread inside at once, which only readers can be.
static void *read_and_write(GFT_UNUSED void *unused) {
    gft_platform->lock_read(shared.lock);
    for (shared.readers++; shared.readers < THREADS;) {
        sched_yield();
    }
    gft_platform->unlock_read(shared.lock);
    for (int i = 0; i < ITEMS_A_THREAD; i++) {
        if (i % 10 == 0) {
            gft_platform->lock_write(shared.lock);
            shared.twins[0]++;
            if (i % 500 == 0) {
                sched_yield();
            }
            shared.twins[1]++;
            gft_platform->unlock_write(shared.lock);
        }
        gft_platform->lock_read(shared.lock);
        shared.mistakes += shared.twins[0] != shared.twins[1];
        gft_platform->unlock_read(shared.lock);
    }
    return NULL;
}

TEST(readers_share_a_lock_and_never_see_a_writer_at_work) {
    engine_start("{}");
    shared.lock = gft_platform->create_rwlock();
    run_threads(read_and_write);
    assert_int_equal(shared.twins[1], THREADS * ITEMS_A_THREAD / 10);
    gft_platform->destroy_rwlock(shared.lock);
}

static void *intern_numbers(GFT_UNUSED void *unused) {
    gft_name *names = shared.names[shared.threads++];
    for (int i = 0; i < KEYS; i++) {
        char text[16];
        (void)snprintf(text, sizeof text, "%d", i);
        names[i] = gft_names->intern(text);
        shared.mistakes += strcmp(gft_name_text(names[i]), text) != 0;
    }
    return NULL;
}

TEST(threads_that_intern_one_text_get_one_name) {
    engine_start("{}");
    run_threads(intern_numbers);
    for (int i = 1; i < THREADS; i++) {
        assert_memory_equal(shared.names[i], shared.names[0], sizeof shared.names[0]);
    }
}

#define KEEPER \
    CODE(GFT_QUEUE(Orders, Order); \
         GFT_STATE(Keeper, keeper, (Orders, orders), (gft_bits, seen), (gft_name, name)); \
         static void init(void) { \
             keeper->name = gft_names->intern("mill"); \
             gft_bits_add(&keeper->seen, 700); \
             Order order = gft_defaults(Order); \
             for (gft_queue_open(&keeper->orders, gft_memory->heap(), 4); \
                  gft_queue_push(&keeper->orders, &order);) { order.number++; } \
         } \
         static void attach(void) { \
             Order order; \
             gft_queue_pop(&keeper->orders, &order); \
             gft_log_info("%s %zu: order %d", keeper->name.text, \
                          gft_bits_next(&keeper->seen, 0), order.number); \
         } \
         GFT_MODULE(keeper, uses(memory), state(keeper), init, attach);)

TEST(containers_in_state_follow_an_edit_and_are_checked_in_c_and_cxx) {
    compile("keeper", "GFT_STRUCT(Order, (int, number, 10));" KEEPER);
    engine_start("{'modules': ['memory', 'keeper']}");
    assert_contains(gft_test_log(), "mill 700: order 10");
    compile("keeper", "GFT_STRUCT(Order, (double, price), (int, number, 10));" KEEPER);
    gft_test_await_news("module.reloaded");
    assert_contains(gft_test_log(), "mill 700: order 11");
    const char *include = "-I" TEST_SOURCE_DIR "/sdk/include";
    run_ok("c++", "-std=c++20", "-xc++", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", include,
           "keeper.c");
    const char *wrong = CODE(GFT_QUEUE(Numbers, int);
                             bool put(Numbers *to, float item) { return gft_queue_push(to, &item); });
    assert_contains(try_compile("wrong", wrong, "-w").err, "invalid operands");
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
        WITH_ENGINE(an_array_agrees_with_a_plain_one),
        WITH_ENGINE(a_table_agrees_with_a_plain_array),
        WITH_ENGINE(a_bit_set_agrees_with_a_plain_array),
        WITH_ENGINE(a_queue_agrees_with_two_counters),
        WITH_ENGINE(threads_pass_each_item_through_a_queue_once_and_in_order),
        WITH_ENGINE(readers_share_a_lock_and_never_see_a_writer_at_work),
        WITH_ENGINE(threads_that_intern_one_text_get_one_name),
        WITH_ENGINE(containers_in_state_follow_an_edit_and_are_checked_in_c_and_cxx),
        WITH_ENGINE(paths_are_joined_and_resolved_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(platform));
