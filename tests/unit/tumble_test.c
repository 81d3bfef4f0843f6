// The tumble playground, watched and played with the keys.
// Labels: needs-renderer
#include "support/engine.h"
#include "support/picture.h"

#include <graft/graft.h>

#define PLAYGROUND "playground.scene.json"

static void start(void) {
    engine_start("{'extends': 'tumble', 'remove': ['window', 'renderer'], 'modules': ['counter'],"
                 " 'content': ['.'], 'settings': {'storage': {'folder': 'mine'}}}");
}

static gft_entity find(const char *path) {
    const gft_entity entity = gft_scene->find(path);
    REQUIRE(!gft_is_null(entity));
    return entity;
}

static gft_vec3 place_of(gft_entity entity) {
    return gft_affine_position(&gft_read(entity, gft_world_transform)->matrix);
}

static gft_vec3 place(const char *path) {
    return place_of(find(path));
}

// The height of the highest child's centre.
static float top_of(const char *path) {
    float top = 0;
    const gft_entity group = find(path);
    for (gft_entity child = gft_scene->next_child(group, (gft_entity){0}); !gft_is_null(child);
         child = gft_scene->next_child(group, child)) {
        top = gft_max(top, place_of(child).y);
    }
    return top;
}

static void hold(gft_key key, int steps) {
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_KEY, .key = (int)key, .amount = 1});
    gft_test_step(steps);
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_KEY, .key = (int)key});
    gft_test_step(1);
}

TEST(left_alone_the_machines_run_and_the_wrecking_ball_fells_the_tower) {
    start();
    gft_test_step(30);
    assert_near(top_of("tower"), 4.6, 0.02);
    gft_test_step(150);
    assert_near(gft_read(find("lift/deck"), gft_joint)->travel, 2.25, 0.02);
    assert_near(gft_read(find("mill/wheel"), gft_body)->angular_velocity.z, gft_radians(-50), 0.02);
    gft_test_step(240);
    assert_near(gft_read(find("lift/deck"), gft_joint)->travel, 0, 0.02);
    assert_true(top_of("tower") < 2.5f);
    assert_true(top_of("dominoes") < 0.65f);
    assert_near(gft_vec3_length(gft_vec3_sub(place("chain/ball"), place("chain"))), 5.8, 0.1);
    assert_lacks(gft_test_log(), "error");
    assert_lacks(gft_test_log(), "warning");
}

TEST(a_crate_that_held_on_the_slope_slides_once_its_friction_is_edited) {
    const char *scene = sandbox_read(TEST_SOURCE_DIR "/content/tumble/" PLAYGROUND);
    const char *friction = strstr(scene, "\"friction\": 1}");
    REQUIRE(friction);
    sandbox_write(PLAYGROUND, scene);
    start();
    gft_test_step(240);
    assert_true(place("slope/ice").y < 1 && place("slope/rubber").y > 2.6f);
    sandbox_write(PLAYGROUND, sandbox_format("%.*s\"friction\": 0%s", (int)(friction - scene),
                                             scene, strchr(friction, '}')));
    gft_test_until(gft_read(find("slope/rubber"), gft_surface)->friction == 0);
    gft_test_step(120);
    assert_true(place("slope/rubber").y < 1);
}

TEST(the_hero_jumps_and_pushes_a_crate) {
    start();
    gft_test_step(10);
    hold(GFT_KEY_SPACE, 25);
    assert_true(place("hero").y > 2);
    gft_test_step(60);
    assert_true(gft_read(find("hero"), gft_character)->grounded);
    const float before = place("litter/crate").x;
    hold(GFT_KEY_A, 70);
    assert_true(place("litter/crate").x < before - 0.5f);
}

TEST(balls_are_thrown_up_to_a_limit_and_a_reset_clears_them) {
    start();
    gft_test_step(10);
    const uint32_t bodies = gft_how_many(gft_body);
    hold(GFT_MOUSE_LEFT, 1);
    assert_true(gft_read(find("ball"), gft_body)->velocity.z < -20);
    for (int i = 0; i < 30; i++) {
        hold(GFT_KEY_F, 9);
    }
    assert_int_equal(gft_how_many(gft_body), bodies + 24);
    assert_true(top_of("tower") < 4);
    hold(GFT_KEY_R, 1);
    assert_int_equal(gft_how_many(gft_body), bodies);
    assert_near(top_of("tower"), 4.6, 0.02);
    assert_lacks(gft_test_log(), "error");
}

TEST(it_is_drawn_with_no_complaint) {
    engine_start_with("{'extends': 'tumble', 'settings': {'storage': {'folder': 'mine'}}}",
                      (gft_options){.width = 320, .height = 180});
    gft_test_step(3);
    REQUIRE(gft_renderer->screenshot(sandbox_path("seen.png"), NULL));
    assert_true(picture_share_near(picture_read("seen.png"), 0xcabda3, 12) > 0.15); // the sand
    assert_lacks(gft_test_log(), "error");
}

GFT_MODULE(test, uses(input), uses(ecs), uses(scene), uses(renderer));

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(left_alone_the_machines_run_and_the_wrecking_ball_fells_the_tower),
        WITH_ENGINE(a_crate_that_held_on_the_slope_slides_once_its_friction_is_edited),
        WITH_ENGINE(the_hero_jumps_and_pushes_a_crate),
        WITH_ENGINE(balls_are_thrown_up_to_a_limit_and_a_reset_clears_them),
        WITH_ENGINE(it_is_drawn_with_no_complaint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
