// Modules that were built before and after an enum gained constants share what holds it.
// Labels: only-linux
#include "support/compile.h"
#include "support/engine.h"

#include <graft/graft.h>

#define FEW "KIND_APPLE, KIND_PEAR"
#define MORE FEW ", KIND_PLUM"
#define FRUIT \
    CODE( \
    GFT_STRUCT(Part, (Kind, kind), (array(Part), parts)); \
    GFT_STRUCT(Fruit, (Kind, kind), (int, early), (int, late), (int, heard), (array(Part), parts)); \
    GFT_STRUCT(Picked, (Kind, kind));)

// It has the headers of release 1.0, whose gft_column asserts that the layouts are equal.
static void build_early(const char *constants) {
    sandbox_write("early.c",
                  sandbox_format("#include <graft/graft.h>\nGFT_ENUM(Kind, %s);\n%s", constants,
                                 FRUIT CODE(
        GFT_STATE(Early, early, (gft_query, fruits), (int, heard));
        GFT_SYSTEM(count_early, write(Fruit, fruit)) { fruit->early++; }
        GFT_LISTENER(on_picked, Picked, picked) { early->heard = (int)picked->kind; }
        static void init(void) {
            early->fruits = gft_ecs->query((gft_term[]){GFT_TERM(WRITE, Fruit)}, 1);
        }
        static void attach(void) { gft_ecs->system(&count_early); gft_events->listen(&on_picked); }
        static void update(void) {
            for (gft_block block = {0}; gft_ecs->next(early->fruits, &block);) {
                gft_column(&block, Fruit, 0)->heard = early->heard;
            }
        }
        GFT_MODULE(early, uses(ecs), uses(events), state(early), init, attach, update);)));
    run_ok("cc", "-shared", "-fPIC", "-fvisibility=hidden",
           ("-I" TEST_SOURCE_DIR "/tests/released/1/include"), "early.c", "-o", ".early.new");
    sandbox_move(".early.new", "early.so");
}

static void build_late(const char *constants, const char *in_attach) {
    compile("late", sandbox_format("GFT_ENUM(Kind, %s);\n#define IN_ATTACH %s\n%s", constants,
                                   in_attach, FRUIT CODE(
        GFT_SYSTEM(count_late, write(Fruit, fruit)) { fruit->late++; }
        static void attach(void) { gft_ecs->system(&count_late); IN_ATTACH; }
        static void step(void) {
            const gft_query fruits = gft_ecs->query((gft_term[]){GFT_TERM(READ, Fruit)}, 1);
            for (gft_block block = {0}; gft_ecs->next(fruits, &block);) {
                gft_post(Picked, .kind = gft_column(&block, Fruit, 0)->kind);
            }
        }
        GFT_MODULE(late, uses(ecs), uses(events), attach, step);)));
}

static const char *set_with(const char *modules) {
    return sandbox_format("{'content': ['.'], 'modules': ['memory', 'resource', 'ecs', 'scene', "
                          "%s], 'settings': {'scene': {'file': 'bowl.scene.json'}}}",
                          modules);
}

static void write_bowl(const char *kind) {
    sandbox_write_json(
        "bowl.scene.json",
        sandbox_format(
            "{'entities': [{'name': 'top', 'Fruit': {'kind': '%s', 'parts': [{'kind': '%s'}]}}]}",
            kind, kind));
}

static void start(const char *modules, const char *kind) {
    write_bowl(kind);
    engine_start(set_with(modules));
    gft_test_step(3);
}

enum { KIND, EARLY, LATE, HEARD };

// This program does not declare Fruit, since it could not follow an edit of it.
static int fruit(int field) {
    const gft_type *type = gft_types->find("Fruit", NULL);
    const int *fields = type ? gft_ecs->read(gft_scene->find("top"), type) : NULL;
    REQUIRE(fields);
    return fields[field];
}

static void assert_both_run_on(int kind, const char *name) {
    const int early = fruit(EARLY), late = fruit(LATE);
    gft_test_step(2);
    assert_int_equal(fruit(EARLY), early + 2);
    assert_int_equal(fruit(LATE), late + 2);
    assert_int_equal(fruit(KIND), kind);
    assert_int_equal(fruit(HEARD), kind);
    assert_true(gft_scene->dump(sandbox_path("dump.json"), NULL));
    assert_int_equal(count_of(sandbox_read("dump.json"), name), 2);
}

static void assert_no_complaints(void) {
    assert_lacks(gft_test_log(), "error");
    assert_lacks(gft_test_log(), "warning");
}

TEST(they_share_components_and_events_in_either_order) {
    build_early(FEW);
    build_late(MORE, "");
    static const char *const orders[] = {"'early', 'late'", "'late', 'early'"};
    for (size_t i = 0; i < GFT_COUNT(orders); i++) {
        start(orders[i], "plum");
        assert_both_run_on(2, "plum");
        assert_no_complaints();
        assert_true(gft_test_stop());
    }
}

TEST(one_module_gains_a_constant_in_a_swap_and_either_is_swapped_again) {
    build_early(FEW);
    build_late(FEW, "");
    start("'early', 'late'", "pear");
    build_late(MORE, "");
    assert_contains(gft_test_await_news("module.reloaded"), "late");
    assert_both_run_on(1, "pear");
    write_bowl("plum");
    gft_test_until(fruit(KIND) == 2);
    engine_reload("early");
    assert_contains(gft_test_await_news("module.reloaded"), "early");
    assert_both_run_on(2, "plum");
    build_early(MORE);
    assert_contains(gft_test_await_news("module.reloaded"), "early");
    assert_both_run_on(2, "plum");
    assert_no_complaints();
}

TEST(a_swap_that_fails_leaves_the_shorter_list_in_force) {
    build_early(FEW);
    build_late(FEW, "");
    start("'early', 'late'", "pear");
    build_late(MORE, "gft_module_fail(\"broken\")");
    gft_test_await_news("module.rejected");
    assert_both_run_on(1, "pear");
    build_late(FEW ", KIND_FIG", "");
    gft_test_await_news("module.reloaded");
    assert_both_run_on(1, "pear");
}

TEST(the_longer_list_joins_a_running_game_and_leaves_and_returns) {
    build_early(FEW);
    build_late(MORE, "");
    start("'early'", "pear");
    sandbox_write_json("graft.json", set_with("'early', 'late'"));
    gft_test_until(fruit(LATE) > 0);
    write_bowl("plum");
    gft_test_until(fruit(KIND) == 2);
    assert_both_run_on(2, "plum");
    assert_no_complaints();
    sandbox_write_json("graft.json", set_with("'early'"));
    gft_test_await_news("module.removed");
    sandbox_write_json("graft.json", set_with("'early', 'late'"));
    const int late = fruit(LATE);
    gft_test_until(fruit(LATE) > late);
    assert_both_run_on(2, "plum");
}

TEST(saves_keep_new_constants_and_open_from_before_them) {
    build_early(FEW);
    build_late(MORE, "");
    start("'early'", "pear");
    assert_true(gft_scene->save(sandbox_path("before.save"), NULL));
    gft_test_stop();
    start("'early', 'late'", "pear");
    *(int *)gft_ecs->get(gft_scene->find("top"), gft_types->find("Fruit", NULL)) = 2;
    assert_true(gft_scene->save(sandbox_path("after.save"), NULL));
    assert_contains(sandbox_read("after.save"), "KIND_PLUM");
    assert_true(gft_scene->open_save(sandbox_path("before.save"), NULL));
    assert_both_run_on(1, "pear");
    assert_true(gft_scene->open_save(sandbox_path("after.save"), NULL));
    assert_int_equal(fruit(KIND), 2);
    assert_no_complaints();
}

TEST(constants_that_only_one_module_has_migrate_when_moved_or_removed) {
    build_early(FEW);
    build_late(MORE, "");
    start("'early', 'late'", "plum");
    build_late(FEW ", KIND_FIG, KIND_PLUM", "");
    gft_test_await_news("module.reloaded");
    assert_both_run_on(3, "plum");
    build_late(FEW, "");
    gft_test_await_news("module.reloaded");
    assert_both_run_on(0, "apple");
    assert_contains(gft_test_log(), "dropped the constant KIND_PLUM");
}

TEST(constants_that_both_have_move_only_when_both_are_rebuilt) {
    build_early(FEW);
    build_late(MORE, "");
    start("'early', 'late'", "pear");
    build_late("KIND_APPLE, KIND_PLUM, KIND_PEAR", "");
    gft_test_until(strstr(gft_test_log(), "which it shares with \"early\""));
    assert_both_run_on(1, "pear");
    build_early("KIND_APPLE, KIND_PLUM");
    gft_test_await_news("module.reloaded");
    assert_both_run_on(2, "pear");
}

TEST(lists_that_have_grown_apart_do_not_agree) {
    build_early(FEW ", KIND_FIG");
    build_late(MORE, "");
    start("'early', 'late'", "pear");
    assert_contains(gft_test_log(), "two modules declare \"Fruit\" with different fields");
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(types));

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(they_share_components_and_events_in_either_order),
        WITH_ENGINE(one_module_gains_a_constant_in_a_swap_and_either_is_swapped_again),
        WITH_ENGINE(a_swap_that_fails_leaves_the_shorter_list_in_force),
        WITH_ENGINE(the_longer_list_joins_a_running_game_and_leaves_and_returns),
        WITH_ENGINE(saves_keep_new_constants_and_open_from_before_them),
        WITH_ENGINE(constants_that_only_one_module_has_migrate_when_moved_or_removed),
        WITH_ENGINE(constants_that_both_have_move_only_when_both_are_rebuilt),
        WITH_ENGINE(lists_that_have_grown_apart_do_not_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
