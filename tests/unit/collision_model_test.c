// Touch events against a model that tests every pair in every step, as a world changes at random.
// Labels: threaded
#include "support/swap.h"

#include <graft/graft.h>

#include <stdlib.h>

#define SET "{'modules': ['memory', 'resource', 'ecs', 'scene', 'spatial', 'collision']}"

enum { SLOTS = 200, MOST_EVENTS = 8192, SIDE = 14 };

// Colliders are spheres, and all numbers are small multiples of a half, so the model is exact.
typedef struct touch_event {
    gft_entity entity, other;
    bool began;
    float depth;
} touch_event;

typedef struct event_list {
    touch_event items[MOST_EVENTS];
    uint32_t count;
} event_list;

typedef struct model {
    gft_entity entities[SLOTS];
    event_list touches; // in order
} model;

static model now, saved;
static event_list heard;
static gft_random dice;

static void append(event_list *list, touch_event event) {
    REQUIRE(list->count < MOST_EVENTS);
    list->items[list->count++] = event;
}

GFT_LISTENER(on_began, gft_touch_began, touch) {
    append(&heard, (touch_event){touch->entity, touch->other, true, touch->depth});
}

GFT_LISTENER(on_ended, gft_touch_ended, touch) {
    append(&heard, (touch_event){touch->entity, touch->other, false, 0});
}

static void attach(void) {
    gft_events->listen(&on_began);
    gft_events->listen(&on_ended);
}

static int roll(int sides) {
    return gft_random_int(&dice, 0, sides - 1);
}

static gft_vec3 any_place(int side) {
    const float x = (float)roll(side), y = (float)roll(side);
    return (gft_vec3){x, y, 1};
}

static void set_collider(gft_entity entity) {
    const float radius = 0.5f * (float)(1 + roll(2));
    const uint32_t layers = (uint32_t)roll(4), notices = (uint32_t)roll(4);
    gft_set(entity, gft_collider, .shape = GFT_SHAPE_SPHERE, .radius = radius, .layers = layers,
            .notices = notices);
}

static void change_entity(gft_entity entity) {
    const gft_entity other = now.entities[roll(SLOTS)];
    switch (roll(12)) {
    case 0:
        gft_ecs->destroy(entity);
        break;
    case 1:
        gft_scene->destroy(entity);
        break;
    case 2:
        gft_remove(entity, gft_collider);
        break;
    case 3:
        gft_remove(entity, gft_transform);
        break;
    case 4:
        gft_scene->set_parent(entity, (gft_entity){0}, NULL);
        break;
    case 5:
    case 6:
        gft_scene->set_parent(entity, other, NULL);
        break;
    case 7:
    case 8:
        set_collider(entity);
        break;
    case 9:
        gft_add(entity, gft_transform)->position.x += 0.5f;
        break;
    default:
        gft_add(entity, gft_transform)->position = any_place(SIDE);
        break;
    }
}

static void change_slot(gft_entity *slot) {
    if (gft_ecs->alive(*slot)) {
        change_entity(*slot);
    } else if (roll(8) == 0) {
        *slot = gft_ecs->create();
    } else {
        *slot = gft_scene->spawn(NULL);
        gft_get(*slot, gft_transform)->position = any_place(SIDE);
        set_collider(*slot);
    }
}

static gft_vec3 center_of(gft_entity entity) {
    gft_vec3 sum = {0};
    for (; !gft_is_null(entity); entity = gft_scene->parent(entity)) {
        const gft_transform *transform = gft_read(entity, gft_transform);
        sum = transform ? gft_vec3_add(sum, transform->position) : sum;
    }
    return sum;
}

static int order_events(const void *left, const void *right) {
    const touch_event *a = left, *b = right;
    const gft_entity first = gft_same(a->entity, b->entity) ? a->other : a->entity;
    const gft_entity second = gft_same(a->entity, b->entity) ? b->other : b->entity;
    return first.index != second.index ? (int)first.index - (int)second.index
                                       : (int)first.generation - (int)second.generation;
}

static void find_touches(event_list *touches) {
    const gft_collider *colliders[SLOTS];
    gft_vec3 centers[SLOTS];
    for (int i = 0; i < SLOTS; i++) {
        const gft_entity entity = now.entities[i];
        colliders[i] = gft_read(entity, gft_transform) ? gft_read(entity, gft_collider) : NULL;
        centers[i] = center_of(entity);
    }
    touches->count = 0;
    for (int i = 0; i < SLOTS; i++) {
        for (int k = 0; colliders[i] && k < SLOTS; k++) {
            if (k == i || !colliders[k] || !(colliders[i]->notices & colliders[k]->layers)) {
                continue;
            }
            const float depth = colliders[i]->radius + colliders[k]->radius -
                                gft_vec3_length(gft_vec3_sub(centers[i], centers[k]));
            if (depth >= 0) {
                append(touches, (touch_event){now.entities[i], now.entities[k], true, depth});
            }
        }
    }
    qsort(touches->items, touches->count, sizeof *touches->items, order_events);
}

// Appends the touches that `others` lacks.
static void append_missing(event_list *out, const event_list *touches, const event_list *others,
                           bool began) {
    for (const touch_event *t = touches->items; t < touches->items + touches->count; t++) {
        if (!bsearch(t, others->items, others->count, sizeof *t, order_events)) {
            append(out, (touch_event){t->entity, t->other, began, began ? t->depth : 0});
        }
    }
}

// Returns how many events there were.
static uint32_t step_and_compare(void) {
    static event_list touches, expected;
    heard.count = expected.count = 0;
    gft_test_step(1);
    find_touches(&touches);
    append_missing(&expected, &touches, &now.touches, true);
    append_missing(&expected, &now.touches, &touches, false);
    qsort(expected.items, expected.count, sizeof *expected.items, order_events);
    assert_int_equal(heard.count, expected.count);
    for (uint32_t i = 0; i < expected.count; i++) {
        const touch_event *event = &expected.items[i];
        assert_int_equal(order_events(&heard.items[i], event), 0);
        assert_int_equal(heard.items[i].began, event->began);
        assert_near(heard.items[i].depth, event->depth, 0);
        assert_int_equal(gft_collision->touching(event->entity, event->other), event->began);
    }
    now.touches = touches;
    return expected.count;
}

// Mostly a few changes, so that only they are searched.
static void change_world(void) {
    for (int left = roll(20) ? roll(8) : SLOTS; left > 0; left--) {
        change_slot(&now.entities[roll(SLOTS)]);
        if (roll(6) == 0) {
            gft_collision->refresh();
        }
    }
}

static void run_seed(uint64_t seed) {
    dice = gft_random_seeded(seed);
    now = (model){0};
    engine_start(SET);
    gft_snapshot snapshot = {0};
    uint32_t events = 0;
    for (int step = 0; step < 400; step++) {
        change_world();
        events += step_and_compare();
        if (step % 100 == 40) {
            snapshot = gft_scene->snapshot(NULL);
            REQUIRE(gft_scene->save(sandbox_path("a.save"), NULL));
            saved = now;
        } else if (step % 100 == 60 || step % 100 == 80) {
            REQUIRE(step % 100 == 60 ? gft_scene->restore(snapshot, NULL)
                                     : gft_scene->open_save(sandbox_path("a.save"), NULL));
            now = saved;
        } else if (step == 90) {
            swap_module("collision");
        }
    }
    assert_true(events > 1000);
    assert_lacks(gft_test_log(), "error");
    REQUIRE(gft_test_stop());
}

TEST(events_are_those_of_testing_every_pair_in_every_step) {
    swap_prepare("collision");
    for (uint64_t seed = 1; seed <= 6; seed++) {
        run_seed(seed);
    }
}

// With enough others at rest that only the changes are searched.
TEST(a_touch_in_passing_ends_although_neither_side_has_changed) {
    engine_start(SET);
    for (int i = 0; i < 100; i++) {
        now.entities[i] = gft_scene->spawn(NULL);
        gft_get(now.entities[i], gft_transform)->position.x = 4 * (float)i;
        gft_add(now.entities[i], gft_collider)->trigger = true;
    }
    gft_test_step(2);
    const gft_entity runner = now.entities[0];
    for (int turn = 1; turn >= -1; turn -= 2) {
        gft_collision->slide(runner, gft_get(runner, gft_transform),
                             (gft_vec3){6 * (float)turn, 0, 0}, GFT_ALL_LAYERS);
    }
    gft_get(runner, gft_transform)->position.x = 0;
    for (int began = 1; began >= 0; began--) {
        heard.count = 0;
        gft_test_step(1);
        assert_int_equal(heard.count, 2);
        assert_int_equal(heard.items[0].began, began);
        assert_int_equal(gft_collision->touching(now.entities[1], runner), began);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(events_are_those_of_testing_every_pair_in_every_step),
        WITH_ENGINE(a_touch_in_passing_ends_although_neither_side_has_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(events), uses(frame), uses(ecs), uses(scene), uses(collision), attach);
