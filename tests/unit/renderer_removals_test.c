// The renderer draws exactly the drawables that the world has, however they go.
// Labels: needs-renderer
#include "removals.h"
#include "stage.h"

static void add_camera(void) {
    const gft_entity camera = gft_scene->spawn("camera");
    gft_get(camera, gft_transform)->position.z = 10;
    gft_set(camera, gft_camera, .projection = GFT_PROJECTION_ORTHOGRAPHIC,
            .background = {0, 0, 0, 1});
}

static void add_drawable(gft_entity entity) {
    gft_set(entity, gft_drawable, .model = gft_model_load("models/quad.obj"),
            .material = gft_material_load("materials/picture.material.json"),
            .tint = gft_color_hex(RED));
}

static void check_picture(uint32_t slots) {
    const picture shot = shoot();
    uint32_t count = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
        assert_pixel(shot, (slot + 0.5) / SLOTS, 0.5, slots >> slot & 1 ? RED : BLACK);
        count += slots >> slot & 1;
    }
    assert_int_equal(gft_renderer->counts().instances + gft_renderer->counts().culled, count);
}

static const follower renderer = {.module = "renderer",
                                  .set = "'extends': 'game', 'modules': ['renderer'",
                                  .component = &gft_type_of(gft_drawable),
                                  .start = add_camera,
                                  .equip = add_drawable,
                                  .check = check_picture};

TEST(removed_components_and_reused_indices_leave_no_instance) {
    follow_components_and_reused_indices(&renderer);
}

TEST(a_restored_world_is_drawn_as_it_was) {
    follow_snapshots_and_saves(&renderer);
}

TEST(a_parked_modules_drawables_go_and_return) {
    follow_a_parked_module(&renderer);
}

TEST(removals_are_followed_across_reloads) {
    follow_across_reloads(&renderer);
}

TEST(a_removal_rewrites_no_other_instance_even_as_the_log_is_trimmed) {
    start_following(&renderer, 0x07);
    gft_add(in_slot[1], gft_flipbook); // in a table of its own, where no row moves when it goes
    outrun_the_removal_log();
    gft_test_step(2);
    gft_scene->destroy(in_slot[1]);
    check_picture(0x05);
    assert_int_equal(gft_renderer->counts().updated, 0);
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(removed_components_and_reused_indices_leave_no_instance),
        WITH_ENGINE(a_restored_world_is_drawn_as_it_was),
        WITH_ENGINE(a_parked_modules_drawables_go_and_return),
        WITH_ENGINE(removals_are_followed_across_reloads),
        WITH_ENGINE(a_removal_rewrites_no_other_instance_even_as_the_log_is_trimmed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(frame), uses(renderer));
