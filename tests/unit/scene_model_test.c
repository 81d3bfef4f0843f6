// Seeded random spawning, reparenting and destroying, done both to the scene and to a naive model.
// Labels: threaded arm64
#include "support/engine.h"

#include <graft/graft.h>

GFT_TAG(Director);

enum { MODELLED = 200, ROUNDS = 150, CHANGES = 40, NONE = -1, HUBS = 4 };

static const char *const names[] = {"a", "b", "c", "d", "e", ""};

typedef struct modelled {
    gft_entity entity;
    const char *name;
    uint64_t since; // when it got its parent
    int parent;
    bool lives;
} modelled;

static modelled model[MODELLED];
static uint64_t seed, moment;

static uint32_t roll(uint32_t sides) {
    return (uint32_t)(gft_hash_mix(++seed) % sides);
}

// The child of `parent` that follows the one that joined at `after`, with that name if one is
// given.
static int next_child(int parent, uint64_t after, const char *name) {
    int next = NONE;
    for (int i = 0; i < MODELLED; i++) {
        const modelled *one = &model[i];
        if (one->lives && one->parent == parent && one->since > after &&
            (!name || one->name == name) && (next == NONE || one->since < model[next].since)) {
            next = i;
        }
    }
    return next;
}

static bool is_within(int number, int root) {
    return number != NONE && (number == root || is_within(model[number].parent, root));
}

static void model_destroy(int number, bool with_children) {
    for (int child; (child = next_child(number, 0, NULL)) != NONE;) {
        if (with_children) {
            model_destroy(child, true);
        } else {
            model[child].parent = NONE;
            model[child].since = ++moment;
        }
    }
    model[number].lives = false;
}

static gft_entity entity_of(int number) {
    return number == NONE ? (gft_entity){0} : model[number].entity;
}

// A few hubs get more children than are searched one by one.
static void reparent(int number) {
    const int parent = roll(5) == 0 ? NONE : (int)roll(roll(2) ? HUBS : MODELLED);
    if ((parent != NONE && !model[parent].lives) || is_within(parent, number)) {
        return;
    }
    assert_true(gft_scene->set_parent(model[number].entity, entity_of(parent), NULL));
    model[number].since = model[number].parent == parent ? model[number].since : ++moment;
    model[number].parent = parent;
}

static void make_changes(void) {
    for (int i = 0; i < CHANGES; i++) {
        const int number = (int)roll(MODELLED);
        const uint32_t action = roll(number < HUBS ? 30 : 5);
        if (!model[number].lives) {
            const char *name = names[roll(GFT_COUNT(names))];
            model[number] = (modelled){gft_scene->spawn(name), name, ++moment, NONE, true};
        } else if (action < 2) {
            (action ? gft_scene->destroy : gft_ecs->destroy)(model[number].entity);
            model_destroy(number, action != 0);
        } else {
            reparent(number);
        }
    }
}

GFT_SYSTEM(direct, with(Director), serial) {
    if (gft_frame->time()->frame % 2) {
        make_changes();
    }
}

// `path` holds the parent's, of `length` bytes with its slash. Each name is one letter.
static void check_paths(int parent, char path[static 6], size_t length) {
    for (size_t i = 0; names[i][0]; i++) {
        memcpy(path + length, names[i], 2);
        const int first = next_child(parent, 0, names[i]);
        assert_int_equal(gft_handle_key(gft_scene->find(path)), gft_handle_key(entity_of(first)));
        if (first != NONE && length < 4) {
            path[length + 1] = '/';
            check_paths(first, path, length + 2);
        }
    }
}

static void check_world(void) {
    uint32_t living = 1;
    for (int i = 0; i < MODELLED; i++) {
        const modelled *one = &model[i];
        living += one->lives;
        assert_int_equal(gft_ecs->alive(one->entity), one->lives);
        assert_string_equal(gft_scene->name(one->entity), one->lives ? one->name : "");
        assert_int_equal(gft_handle_key(gft_scene->parent(one->entity)),
                         gft_handle_key(entity_of(one->lives ? one->parent : NONE)));
        gft_entity child = {0};
        for (int next = i; one->lives && next != NONE;) {
            next = next_child(i, next == i ? 0 : model[next].since, NULL);
            child = gft_scene->next_child(one->entity, child);
            assert_int_equal(gft_handle_key(child), gft_handle_key(entity_of(next)));
        }
    }
    assert_int_equal(gft_ecs->count(), living);
    check_paths(NONE, (char[6]){0}, 0);
}

// Changes are made in turn at once and in a system, and a snapshot must keep every order.
TEST(names_parents_and_the_order_of_siblings_agree_with_a_plain_model) {
    engine_start("{'modules': ['memory', 'resource', 'ecs', 'scene']}");
    gft_add(gft_ecs->create(), Director);
    gft_ecs->system(&direct);
    for (int round = 0; round < ROUNDS; round++) {
        make_changes();
        check_world();
        gft_test_step(2);
        check_world();
        if (round % 50 == 49) {
            assert_true(gft_scene->restore(gft_scene->snapshot(NULL), NULL));
            check_world();
        }
    }
    assert_lacks(gft_test_log(), "error");
}

GFT_STRUCT(Doomed, (int, unused));
static const char *last_words;

GFT_OBSERVER(on_death, REMOVE, Doomed, doomed) {
    last_words = sandbox_format("%s under %s", gft_scene->name(entity),
                                gft_scene->name(gft_scene->parent(entity)));
}

GFT_SYSTEM(flash, with(Director)) {
    const gft_entity cloud = gft_scene->spawn("cloud"), bolt = gft_scene->spawn("bolt");
    gft_add(bolt, Doomed);
    gft_scene->set_parent(bolt, cloud, NULL);
    gft_scene->destroy(cloud);
}

TEST(what_is_spawned_parented_and_destroyed_in_one_step_is_whole_for_its_observers) {
    engine_start("{'modules': ['memory', 'resource', 'ecs', 'scene']}");
    gft_add(gft_ecs->create(), Director);
    gft_ecs->system(&flash);
    gft_ecs->observe(&on_death);
    gft_test_step(1);
    assert_string_equal(last_words, "bolt under cloud");
    assert_int_equal(gft_ecs->count(), 1);
}

static void apply_nothing(GFT_UNUSED const gft_hierarchy_change *changes,
                          GFT_UNUSED uint32_t count) {
}

TEST(a_second_keeper_of_the_hierarchy_is_refused) {
    engine_start("{'modules': ['memory', 'resource', 'ecs', 'scene']}");
    gft_ecs->hierarchy(&(gft_hierarchy_hooks){
        .apply = apply_nothing, .destroy_below = gft_ecs->destroy, .unlink = gft_ecs->destroy});
    assert_contains(gft_test_log(), "test cannot keep the hierarchy, since scene does");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(names_parents_and_the_order_of_siblings_agree_with_a_plain_model),
        WITH_ENGINE(what_is_spawned_parented_and_destroyed_in_one_step_is_whole_for_its_observers),
        WITH_ENGINE(a_second_keeper_of_the_hierarchy_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(frame));
