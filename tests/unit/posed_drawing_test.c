// Drawing, culling and picking models in their poses. The picture shows from -5 to 5 each way.
// Labels: needs-renderer
#include "puppet.h"
#include "stage.h"

#define assert_shows(shot, x, y, color) \
    assert_pixel(shot, 0.5 + (x) / 10.0, 0.5 - (y) / 10.0, color)

static gft_entity start(void) {
    write_puppet();
    return start_stage();
}

static gft_entity place(gft_entity entity, float x, float y) {
    gft_get(entity, gft_transform)->position = (gft_vec3){x, y, 0};
    return entity;
}

TEST(instances_in_different_poses_share_their_draw_calls) {
    start();
    place(hold_at(add_puppet("Slide"), 1), 1, 0);
    place(hold_at(add_puppet("Bend"), 1), -1, 0);
    place(hold_at(add_puppet("Grow"), 1), 0, -5);
    const picture shot = shoot();
    assert_shows(shot, 3, 2, WHITE);
    assert_shows(shot, 3, 4, WHITE);
    assert_shows(shot, 1, 2, BLACK);
    assert_shows(shot, -1.8, 2, WHITE);
    assert_shows(shot, -3, 2, WHITE);
    assert_shows(shot, -1, 2.8, BLACK);
    assert_shows(shot, 1.3, -3, WHITE);
    assert_shows(shot, 1.7, -3, BLACK);
    const gft_render_counts counts = gft_renderer->counts();
    assert_true(counts.draws == 2 && counts.instances == 6 && counts.posed == 3);
    assert_string_equal(gft_test_log(), "");
}

TEST(adding_and_removing_an_animator_shows_in_the_next_frames) {
    start();
    const gft_entity puppet = hold_at(add_puppet("Slide"), 1);
    assert_shows(shoot(), 2, 2, WHITE);
    gft_remove(puppet, gft_animator);
    for (int i = 0; i < 3; i++) {
        const picture shot = shoot();
        assert_shows(shot, 0, 2, WHITE);
        assert_shows(shot, 2, 2, BLACK);
    }
    gft_animator_show(gft_add(puppet, gft_animator), "Hat", false);
    const picture shot = shoot();
    assert_shows(shot, 0, 2, WHITE);
    assert_shows(shot, 0, 4, BLACK);
}

TEST(a_mirrored_character_keeps_its_faces) {
    start();
    gft_get(place(hold_at(add_puppet("Slide"), 1), 0, 0), gft_transform)->scale.x = -1;
    gft_animator_joint(animator_of(place(add_puppet(""), 2, 0)), "Hips")->transform.scale.x = -1;
    const picture shot = shoot();
    assert_shows(shot, -2, 2, WHITE);
    assert_shows(shot, 2, 2, WHITE);
    assert_shows(shot, 2, 4, WHITE);
}

TEST(culling_follows_the_pose_and_what_is_out_of_reach_is_not_posed) {
    start();
    place(hold_at(add_puppet("Slide"), 1), -6.5f, 0);
    place(hold_at(add_puppet("Slide"), 1), 4, 0);
    for (int i = 0; i < 2000; i++) {
        place(add_puppet("Bend"), 50, 0);
    }
    gft_test_step(80);
    assert_shows(shoot(), -4.5, 2, WHITE);
    const gft_render_counts counts = gft_renderer->counts();
    assert_true(counts.posed == 2 && counts.instances == 2 && counts.culled == 4002);
}

TEST(a_camera_that_draws_into_an_image_has_its_characters_posed) {
    start();
    place(hold_at(add_puppet("Slide"), 1), 100, 0);
    const gft_entity monitor = gft_scene->spawn(NULL);
    gft_get(monitor, gft_transform)->position = (gft_vec3){100, 0, 10};
    gft_set(monitor, gft_camera, .projection = GFT_PROJECTION_ORTHOGRAPHIC,
            .background = {0, 0, 1, 1},
            .target = gft_images->create("monitor", &(gft_image_data){.width = 64, .height = 64}));
    const gft_entity screen = add_quad(make_material("'unlit': true"), (gft_vec3){0}, 10, WHITE);
    gft_get(screen, gft_drawable)->image = gft_read(monitor, gft_camera)->target;
    const picture shot = shoot();
    assert_shows(shot, 2, 2, WHITE);
    assert_shows(shot, 0, 2, BLUE);
}

// The sun is at 45 degrees, so what stands 8 before the wall throws its shadow 8 aside.
TEST(a_character_out_of_sight_casts_the_shadow_of_its_pose) {
    start();
    add_wall();
    add_light((gft_vec3){10, 0, 10}, sun_of(1, 40));
    const gft_entity puppet = hold_at(add_puppet("Slide"), 1);
    gft_get(puppet, gft_transform)->position = (gft_vec3){8, -2, 8};
    gft_animator_morph(animator_of(puppet), "Wide", 0.5f);
    const picture shot = shoot();
    assert_shows(shot, 2.7, 0, BLACK);
    assert_shows(shot, 2, 2, BLACK);
    assert_true(color_brightness(picture_at(shot, 0.5, 0.5)) > 150);
    assert_int_equal(gft_renderer->counts().instances, 1);
}

TEST(normals_turn_with_their_joints) {
    start();
    add_light((gft_vec3){10, 0, 0}, sun_of(1, 0));
    const gft_entity puppet = hold_at(add_puppet("Spin"), 0);
    gft_get(puppet, gft_drawable)->material = make_material("'roughness': 1");
    assert_shows(shoot(), 0, 2, BLACK);
    animator_of(puppet)->time = 0.5f;
    const picture shot = shoot();
    assert_true(color_brightness(picture_at(shot, 0.5, 0.3)) > 150);
    assert_true(color_near(picture_at(shot, 0.5, 0.3), picture_at(shot, 0.5, 0.1), 2));
}

TEST(a_materials_own_shader_displaces_and_shades_the_posed_vertices) {
    start();
    sandbox_write("own.glsl",
                  "#define DISPLACED\n#include \"shaders/surface.glsl\"\n#ifdef VERTEX\n"
                  "void displace(inout Vertex vertex) { vertex.position.x *= -1.0; }\n#else\n"
                  "void shade(inout Surface surface) { surface.color = vec3(0, 1, 0); }\n#endif\n");
    gft_get(hold_at(add_puppet("Slide"), 1), gft_drawable)->material =
        make_material("'unlit': true, 'double_sided': true, 'shader': 'own.glsl'");
    assert_shows(shoot(), -2, 2, GREEN);
    assert_string_equal(gft_test_log(), "");
}

TEST(a_model_that_is_saved_with_other_joints_is_drawn_anew) {
    start();
    hold_at(add_puppet("Bend"), 1);
    assert_shows(shoot(), -0.8, 2, WHITE);
    edit_and_reload("puppet.gltf", ", \"skin\": 0", "");
    const picture shot = shoot();
    assert_shows(shot, -0.8, 2, BLACK);
    assert_shows(shot, 0, 2.8, WHITE);
}

static gft_pick pick_at(float x, float y) {
    return gft_spatial->pick(&(gft_ray){{x, y, 10}, {0, 0, -1}, 100}, GFT_ALL_LAYERS);
}

TEST(picking_follows_the_pose) {
    start();
    const gft_entity puppet = hold_at(add_puppet("Slide"), 1);
    gft_test_step(1);
    assert_true(gft_is_null(pick_at(0, 2).entity));
    assert_true(gft_same(pick_at(2, 2).entity, puppet) && gft_same(pick_at(2, 4).entity, puppet));
    animator_of(puppet)->time = 0;
    gft_animator_show(animator_of(puppet), "Hat", false);
    gft_test_step(1);
    assert_true(gft_same(pick_at(0, 2).entity, puppet));
    assert_true(gft_is_null(pick_at(2, 2).entity) && gft_is_null(pick_at(0, 4).entity));
}

TEST(without_the_module_a_character_is_drawn_at_rest_with_a_warning) {
    start();
    hold_at(add_puppet("Slide"), 1);
    sandbox_edit("graft.json", "\"content\"", "\"remove\": [\"animation\"], \"content\"");
    gft_test_until(!gft_animation);
    assert_shows(shoot(), 0, 2, WHITE);
    assert_int_equal(count_of(gft_test_log(), "stays at rest"), 1);
    sandbox_edit("graft.json", "\"remove\": [\"animation\"], ", "");
    gft_test_until(gft_animation);
    assert_shows(shoot(), 2, 2, WHITE);
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(instances_in_different_poses_share_their_draw_calls),
        WITH_ENGINE(adding_and_removing_an_animator_shows_in_the_next_frames),
        WITH_ENGINE(a_mirrored_character_keeps_its_faces),
        WITH_ENGINE(culling_follows_the_pose_and_what_is_out_of_reach_is_not_posed),
        WITH_ENGINE(a_camera_that_draws_into_an_image_has_its_characters_posed),
        WITH_ENGINE(a_character_out_of_sight_casts_the_shadow_of_its_pose),
        WITH_ENGINE(normals_turn_with_their_joints),
        WITH_ENGINE(a_materials_own_shader_displaces_and_shades_the_posed_vertices),
        WITH_ENGINE(a_model_that_is_saved_with_other_joints_is_drawn_anew),
        WITH_ENGINE(picking_follows_the_pose),
        WITH_ENGINE(without_the_module_a_character_is_drawn_at_rest_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), optional(animation), uses(renderer),
           uses(spatial), uses(images));
