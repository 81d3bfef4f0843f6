// gft_hidden: what is below a hidden entity is not drawn, picked or lit by.
#include "stage.h"

GFT_MODULE(test, uses(ecs), uses(scene), uses(resource), uses(renderer), uses(spatial));

static gft_entity under(gft_entity parent, gft_entity child) {
    assert_true(gft_scene->set_parent(child, parent, NULL));
    return child;
}

static gft_entity add_square(void) {
    return add_quad(make_material("'unlit': true"), (gft_vec3){0}, 4, RED);
}

static gft_entity picked(void) {
    return gft_spatial->pick(&(gft_ray){{0, 0, 5}, {0, 0, -1}, 100}, GFT_ALL_LAYERS).entity;
}

TEST(a_hidden_entity_hides_its_descendants_until_it_is_shown) {
    start_stage();
    const gft_entity top = gft_scene->spawn("top");
    const gft_entity square = under(under(top, gft_scene->spawn("middle")), add_square());
    assert_pixel(shoot(), 0.5, 0.5, RED);
    gft_hide(top, true);
    assert_true(gft_is_hidden(square));
    assert_pixel(shoot(), 0.5, 0.5, BLACK);
    assert_true(gft_is_null(picked()));
    gft_get(top, gft_transform)->position.x = 1.5f;
    gft_test_step(3);
    gft_hide(top, false);
    assert_false(gft_is_hidden(square));
    assert_pixel(shoot(), 0.8, 0.5, RED);
    assert_int_equal(picked().index, square.index);
}

TEST(hiding_follows_the_hierarchy_and_snapshots) {
    start_stage();
    const gft_entity cloak = gft_scene->spawn("cloak"), square = add_square();
    gft_hide(cloak, true);
    const gft_snapshot in_sight = gft_scene->snapshot(NULL);
    under(cloak, square);
    assert_pixel(shoot(), 0.5, 0.5, BLACK);
    assert_true(gft_scene->restore(in_sight, NULL));
    assert_pixel(shoot(), 0.5, 0.5, RED);
}

TEST(a_hidden_lamp_gives_no_light) {
    start_stage();
    add_wall();
    const gft_entity post = gft_scene->spawn("post");
    under(post, add_light((gft_vec3){0, 0, 1}, gft_defaults(gft_light)));
    assert_true(color_brightness(picture_at(shoot(), 0.5, 0.5)) > 100);
    gft_hide(post, true);
    assert_pixel(shoot(), 0.5, 0.5, BLACK);
}

TEST(a_scene_file_hides_sprites_and_text) {
    sandbox_write_json("sign.scene.json",
                       "{'entities': [{'name': 'sign', 'hidden': {}, 'children': ["
                       "{'sprite': {'size': 50}}, {'text': {'text': 'A'}}]}]}");
    start_stage();
    gft_scene->load("sign.scene.json");
    assert_int_equal(count_frame().quads, 0);
    gft_hide(gft_scene->find("sign"), false);
    assert_int_equal(count_frame().quads, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_hidden_entity_hides_its_descendants_until_it_is_shown),
        WITH_ENGINE(hiding_follows_the_hierarchy_and_snapshots),
        WITH_ENGINE(a_hidden_lamp_gives_no_light),
        WITH_ENGINE(a_scene_file_hides_sprites_and_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
