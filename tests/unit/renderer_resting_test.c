// A large world in which most objects rest: what is culled, and what is drawn, do not depend on
// that.
// Labels: needs-renderer
#include "stage.h"
#include "support/swap.h"

enum { QUADS = 3000, SIDE = 120, SHOWN = 5 };

static gft_entity quads[QUADS];
static gft_entity stage;
static gft_random dice;

// At whole numbers, so that no quad of size 0.5 only touches the edge of the view.
static gft_vec3 any_place(int side) {
    const int x = gft_random_int(&dice, -side / 2, side / 2);
    const int y = gft_random_int(&dice, -side / 2, side / 2);
    return (gft_vec3){(float)x, (float)y, 0};
}

static gft_material materials[3];

// Those in one place hide each other in the order of drawing.
static gft_entity add_any_quad(int side) {
    const gft_material material = materials[gft_random_int(&dice, 0, 2)];
    const uint32_t tint = gft_random_bits(&dice) >> 8;
    return add_quad(material, any_place(side), 0.5f, tint);
}

static void start_world(void) {
    dice = gft_random_seeded(7);
    stage = start_stage();
    materials[0] = make_material("'unlit': true");
    materials[1] = make_material("'unlit': true, 'double_sided': true");
    materials[2] = make_material("'unlit': true, 'alpha_mode': 'blend'");
    for (int i = 0; i < QUADS; i++) {
        quads[i] = add_any_quad(i % 16 ? SIDE : 2 * SHOWN);
    }
}

static void check_counts(void) {
    const gft_render_counts counts = count_frame();
    const gft_vec3 eye = gft_read(stage, gft_transform)->position;
    uint32_t in_sight = 0;
    for (int i = 0; i < QUADS; i++) {
        const gft_vec3 at = gft_read(quads[i], gft_transform)->position;
        in_sight += gft_abs(at.x - eye.x) <= SHOWN && gft_abs(at.y - eye.y) <= SHOWN;
    }
    assert_int_equal(counts.instances, in_sight);
    assert_int_equal(counts.culled, QUADS - in_sight);
}

static void change_world(void) {
    const gft_vec3 eye = any_place(3 * SHOWN);
    gft_get(stage, gft_transform)->position = (gft_vec3){eye.x, eye.y, 10};
    for (int i = 0; i < 10; i++) {
        gft_entity *quad = &quads[gft_random_int(&dice, 0, QUADS - 1)];
        if (i % 3) {
            gft_get(*quad, gft_transform)->position = any_place(SIDE / 4);
        } else {
            gft_scene->destroy(*quad);
            *quad = add_any_quad(SIDE / 4);
        }
    }
}

TEST(exactly_what_is_in_sight_is_drawn_as_objects_rest_wake_come_and_go) {
    swap_prepare("spatial");
    swap_prepare("renderer");
    start_world();
    for (int frame = 0; frame < 160; frame++) {
        check_counts();
        change_world();
        if (frame == 100 || frame == 130) {
            swap_module(frame == 100 ? "spatial" : "renderer");
        }
    }
    assert_lacks(gft_test_log(), "error");
}

static uint64_t hash_of_picture(void) {
    const picture shot = shoot();
    return gft_hash_bytes(shot.pixels, 3 * (size_t)shot.width * (size_t)shot.height);
}

TEST(objects_that_have_come_to_rest_are_drawn_in_the_same_order) {
    start_world();
    const uint64_t awake = hash_of_picture();
    gft_test_step(20);
    assert_int_equal(hash_of_picture(), awake);
}

TEST(resting_objects_stay_when_the_spatial_module_leaves_and_returns) {
    start_world();
    for (int turn = 0; turn < 3; turn++) {
        gft_test_step(20);
        change_world();
        check_counts();
        sandbox_write_json("graft.json",
                           turn % 2
                               ? "{'extends': 'game', 'content': ['.']}"
                               : "{'extends': 'game', 'content': ['.'], 'remove': ['spatial']}");
        gft_test_await_news("set.reloaded");
        check_counts();
    }
    assert_lacks(gft_test_log(), "error");
}

TEST(an_object_that_joins_a_batch_sorts_nothing) {
    start_world();
    gft_test_step(2);
    add_any_quad(SHOWN);
    assert_false(count_frame().sorted);
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(exactly_what_is_in_sight_is_drawn_as_objects_rest_wake_come_and_go),
        WITH_ENGINE(objects_that_have_come_to_rest_are_drawn_in_the_same_order),
        WITH_ENGINE(resting_objects_stay_when_the_spatial_module_leaves_and_returns),
        WITH_ENGINE(an_object_that_joins_a_batch_sorts_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(frame), uses(renderer));
