// The renderer, driven through its components and judged by its pixels.
// Labels: needs-renderer
#include "stage.h"

TEST(a_bare_cube_shows_three_differently_lit_faces) {
    start_with("'quality': 'auto'");
    gft_error error;
    assert_false(gft_renderer->screenshot(sandbox_path("early.png"), &error));
    assert_contains(error.message, "no frame has been drawn");
    const gft_model cube = gft_model_load("models/cube.obj");
    gft_drawable *drawable = gft_add(gft_scene->spawn("cube"), gft_drawable);
    drawable->model = cube;
    drawable->tint = gft_color_hex(0xe03020);
    const picture shot = shoot();
    assert_hue(shot, 0.5, 0.37, 'r');
    assert_hue(shot, 0.42, 0.55, 'r');
    assert_hue(shot, 0.65, 0.55, 'r');
    assert_false(color_near(picture_at(shot, 0.42, 0.55), picture_at(shot, 0.65, 0.55), 8));
    assert_false(color_near(picture_at(shot, 0.5, 0.37), picture_at(shot, 0.65, 0.55), 8));
    assert_true(picture_share_of_hue(shot, 'r') < 0.3);
    assert_lacks(gft_test_log(), "error");
}

TEST(equal_things_are_one_draw_and_unseen_things_are_culled) {
    start_stage();
    const gft_material unlit = make_material("'unlit': true");
    for (int i = 0; i < 100; i++) {
        add_quad(unlit, (gft_vec3){(float)i - 0.2f, 0, 0}, 0.2f, i % 2 ? RED : BLUE);
    }
    const gft_render_counts counts = count_frame();
    assert_int_equal(counts.draws, 1);
    assert_int_equal(counts.instances, 6);
    assert_int_equal(counts.triangles, 12);
    const picture shot = shoot();
    assert_pixel(shot, 0.48, 0.5, BLUE);
    assert_pixel(shot, 0.58, 0.5, RED);
}

TEST(lighting_is_linear_and_directional_lights_add_up) {
    start_stage();
    add_wall();
    const gft_light dim = sun_of(0.25f, 0);
    add_light((gft_vec3){0, 0, 1}, dim);
    // A quarter and a half in sRGB, with the little that a rough surface mirrors.
    assert_near(color_brightness(picture_at(shoot(), 0.5, 0.5)), 138, 2);
    add_light((gft_vec3){0, 0, 1}, dim);
    assert_near(color_brightness(picture_at(shoot(), 0.9, 0.1)), 188, 2);
}

// If binning cut a light short, some ray from its centre would go dark too early.
static void check_round_pool(gft_projection projection) {
    const gft_entity stage = start_stage();
    gft_get(stage, gft_camera)->projection = projection;
    gft_get(stage, gft_camera)->field_of_view = gft_degrees(2 * gft_atan2(5, 10));
    add_wall();
    add_light((gft_vec3){-2.5f, 2.5f, 0.5f}, (gft_light){.color = {1, 0, 0, 1}, 60, 2});
    add_light((gft_vec3){1, -2, 0.5f}, (gft_light){.color = {0, 1, 0, 1}, 1, 3});
    add_light((gft_vec3){3, -2, 0.5f}, (gft_light){.color = {0, 0, 1, 1}, 1, 3});
    const picture shot = shoot();
    for (int i = 0; i < 32; i++) {
        const double x = cos(i * M_PI / 16), y = sin(i * M_PI / 16);
        assert_hue(shot, 0.25 + 0.18 * x, 0.25 + 0.18 * y, 'r');
        assert_pixel(shot, 0.25 + 0.205 * x, 0.25 + 0.205 * y, BLACK);
    }
    const uint32_t between = picture_at(shot, 0.7, 0.7);
    assert_true((between & 255) > 100);
    assert_near(between >> 8, between & 255, 12);
}

TEST(point_lights_reach_exactly_their_range_in_perspective) {
    check_round_pool(GFT_PROJECTION_PERSPECTIVE);
}

TEST(point_lights_reach_exactly_their_range_in_parallel_projection) {
    check_round_pool(GFT_PROJECTION_ORTHOGRAPHIC);
}

static void check_shadows(const char *quality) {
    start_stage_with(sandbox_format("'quality': '%s'", quality));
    add_wall();
    add_quad(make_material(""), (gft_vec3){-2, 2, 3}, 2, WHITE);
    add_quad(make_material("'casts_shadow': false"), (gft_vec3){-2, -2, 3}, 2, WHITE);
    add_light((gft_vec3){-1, 0, 1}, sun_of(1, 24));
    const picture shot = shoot();
    assert_pixel(shot, 0.6, 0.3, BLACK);
    assert_true(color_brightness(picture_at(shot, 0.6, 0.7)) > 200);
    // Nothing shadows itself: only the one square is dark.
    assert_near(1 - picture_share_near(shot, 0xdadada, 8), 0.04, 0.005);
}

TEST(the_sun_casts_shadows) {
    check_shadows("fast");
}

TEST(the_sun_casts_shadows_at_fine_quality) {
    check_shadows("fine");
}

TEST(backs_are_hidden_unless_double_sided_and_mirrors_keep_their_fronts) {
    start_stage();
    add_light((gft_vec3){0, 0, 1}, sun_of(0.5f, 0));
    const gft_material one = make_material(""), two = make_material("'double_sided': true");
    gft_turn(gft_get(add_quad(one, (gft_vec3){-3, 0, 0}, 1, RED), gft_transform), GFT_UP, 180);
    gft_turn(gft_get(add_quad(two, (gft_vec3){-1, 0, 0}, 1, RED), gft_transform), GFT_UP, 180);
    gft_get(add_quad(one, (gft_vec3){1, 0, 0}, 1, RED), gft_transform)->scale.x = -1;
    add_quad(one, (gft_vec3){3, 0, 0}, 1, RED);
    const picture shot = shoot();
    assert_pixel(shot, 0.2, 0.5, BLACK);
    assert_hue(shot, 0.8, 0.5, 'r');
    assert_pixel(shot, 0.4, 0.5, picture_at(shot, 0.8, 0.5));
    assert_pixel(shot, 0.6, 0.5, picture_at(shot, 0.8, 0.5));
}

TEST(alpha_is_ignored_or_masks_or_blends_from_far_to_near) {
    picture_write("fade.png", 2, 1,
                  (const uint32_t[]){WHITE + TRANSPARENT_BY(200), WHITE + TRANSPARENT_BY(50)});
    start_stage();
    const char *textured = "'unlit': true, 'base_color_texture': {'image': 'fade.png', "
                           "'nearest': true}";
    add_quad(make_material(textured), (gft_vec3){-3, 3, 0}, 2, RED);
    add_quad(make_material(sandbox_format("%s, 'alpha_mode': 'mask'", textured)),
             (gft_vec3){3, 3, 0}, 2, GREEN);
    const gft_material glass =
        make_material("'unlit': true, 'alpha_mode': 'blend', 'base_color': [1, 1, 1, 0.5]");
    add_quad(glass, (gft_vec3){0, -3, 2}, 2, RED);
    add_quad(glass, (gft_vec3){0, -3, 1}, 2, BLUE);
    const picture shot = shoot();
    assert_pixel(shot, 0.15, 0.2, RED);
    assert_pixel(shot, 0.75, 0.2, BLACK);
    assert_pixel(shot, 0.85, 0.2, GREEN);
    assert_pixel(shot, 0.5, 0.8, 0xbc0089); // a half of red and a quarter of blue, in linear light
}

TEST(a_far_texture_averages_in_linear_light) {
    uint32_t checker[64 * 64];
    for (int i = 0; i < 64 * 64; i++) {
        checker[i] = (i + i / 64) % 2 ? WHITE : BLACK;
    }
    picture_write("checker.png", 64, 64, checker);
    start_stage();
    add_quad(make_material("'unlit': true, 'base_color_texture': {'image': 'checker.png'}"),
             (gft_vec3){0}, 0.35f, WHITE);
    assert_pixel(shoot(), 0.5, 0.5, 0xbcbcbc);
}

TEST(the_gpu_lets_go_of_released_resources) {
    picture_write("dot.png", 1, 1, (const uint32_t[]){RED});
    sandbox_write_json("own.glsl", "#include 'shaders/standard.glsl'");
    start_stage();
    const gft_material material =
        make_material("'shader': 'own.glsl', 'base_color_texture': {'image': 'dot.png'}");
    const gft_entity quad = add_quad(material, (gft_vec3){0}, 1, WHITE);
    const gft_render_counts used = count_frame();
    assert_true(used.models == 1 && used.images == 1 && used.programs == 1);
    gft_resource->release(gft_handle_of(gft_get(quad, gft_drawable)->model));
    gft_resource->release(gft_handle_of(material));
    gft_scene->destroy(quad);
    gft_resource->trim();
    gft_test_step(2);
    const gft_render_counts left = count_frame();
    assert_true(left.models == 0 && left.images == 0 && left.programs == 0);
    gft_test_until(count_frame().retired == 0);
}

TEST(a_shader_that_never_compiled_draws_magenta_until_it_is_mended) {
    sandbox_write_json("own.glsl", "#include 'shaders/standard.glsl'\n"
                                   "#ifdef MASKED\nmistake\n#endif\nfloat after;");
    start_stage();
    add_quad(make_material("'shader': 'own.glsl', 'unlit': true, 'alpha_mode': 'mask'"),
             (gft_vec3){0}, 4, GREEN);
    gft_test_step(2);
    assert_pixel(shoot(), 0.5, 0.5, 0xff00ff);
    assert_int_equal(count_of(gft_test_log(), "own.glsl does not compile: own.glsl:"), 1);
    sandbox_edit("own.glsl", "mistake", "");
    gft_test_await_news("resource.reloaded");
    assert_pixel(shoot(), 0.5, 0.5, GREEN);
}

TEST(banners_come_and_go_by_topic) {
    start_stage();
    gft_renderer->banner("build", "game.c:3: error");
    const double one_line = 1 - picture_share_near(shoot(), BLACK, 0);
    assert_true(picture_share_near(shoot(), WHITE, 30) > 0.002);
    gft_renderer->banner("build", "two\nlines");
    assert_true(1 - picture_share_near(shoot(), BLACK, 0) > one_line);
    gft_renderer->banner("other", sandbox_format("%9000s", "far too long"));
    assert_pixel(shoot(), 0.5, 0.7, BLACK);
    gft_renderer->banner("other", NULL);
    assert_hue(shoot(), 0.99, 0.01, 'r');
    gft_renderer->banner("build", NULL);
    assert_near(picture_share_near(shoot(), BLACK, 0), 1, 0);
}

TEST(nonsense_in_components_spoils_nothing_else) {
    const gft_entity stage = start_stage();
    const gft_material unlit = make_material("'unlit': true");
    add_quad(unlit, (gft_vec3){NAN, 0, 0}, 1, RED);
    add_quad(unlit, (gft_vec3){0}, INFINITY, RED);
    add_quad(unlit, (gft_vec3){0}, 0, RED);
    add_quad(unlit, (gft_vec3){0}, 2, GREEN);
    add_light((gft_vec3){NAN, 0, 0}, (gft_light){.intensity = NAN, .range = INFINITY});
    const gft_camera sane = *gft_get(stage, gft_camera);
    *gft_get(stage, gft_camera) = (gft_camera){.field_of_view = NAN, .near_clip = -1};
    gft_test_step(1);
    *gft_get(stage, gft_camera) = sane;
    const picture shot = shoot();
    assert_pixel(shot, 0.5, 0.5, GREEN);
    assert_near(picture_share_of_hue(shot, 'r'), 0, 0);
}

TEST(a_large_upload_takes_several_frames_and_the_old_picture_stays_meanwhile) {
    uint32_t pixels[64 * 64];
    for (size_t i = 0; i < GFT_COUNT(pixels); i++) {
        pixels[i] = RED;
    }
    picture_write("large.png", 64, 64, pixels);
    start_stage_with("'upload_bytes': 2000");
    const gft_material material =
        make_material("'unlit': true, 'base_color_texture': {'image': 'large.png'}");
    add_quad(material, (gft_vec3){0}, 4, WHITE);
    int frames = 1;
    for (; frames < 20 && count_frame().draws == 0; frames++) {
    }
    assert_in_range(frames, 9, 11);
    assert_pixel(shoot(), 0.5, 0.5, RED);
    for (size_t i = 0; i < GFT_COUNT(pixels); i++) {
        pixels[i] = GREEN;
    }
    picture_write("large.png", 64, 64, pixels);
    gft_test_await_news("resource.reloaded");
    assert_pixel(shoot(), 0.5, 0.5, RED);
    for (frames = 0; count_frame().retired == 0; frames++) {
        REQUIRE(frames < 20);
    }
    assert_pixel(shoot(), 0.5, 0.5, GREEN);
    gft_test_until(count_frame().retired == 0);
}

TEST(lines_are_not_filled_and_a_freed_model_is_reported) {
    sandbox_write("outline.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nl 1 2 3 1\n");
    start_stage();
    const gft_entity thing = add_quad(make_material("'unlit': true"), (gft_vec3){0}, 4, WHITE);
    const gft_model outline = gft_model_load("outline.obj");
    gft_get(thing, gft_drawable)->model = outline;
    assert_true(count_frame().draws == 1 && count_frame().triangles == 0);
    assert_pixel(shoot(), 0.5, 0.5, BLACK);

    const gft_model freed = gft_model_load("models/ball.obj");
    gft_resource->release(gft_handle_of(freed));
    gft_resource->trim();
    gft_test_step(1);
    gft_get(thing, gft_drawable)->model = freed;
    gft_test_step(2);
    assert_contains(gft_test_log(), "models/ball.obj has been freed");
    assert_int_equal(count_of(gft_test_log(), "\n"), 1);
}

TEST(a_texture_is_turned_by_its_rotation) {
    picture_write("halves.png", 2, 1, (const uint32_t[]){RED, BLUE});
    start_stage();
    add_quad(make_material("'unlit': true, 'base_color_texture': {'image': 'halves.png',"
                           " 'nearest': true, 'rotation': 90}"),
             (gft_vec3){0}, 10, WHITE);
    assert_pixel(shoot(), 0.75, 0.25, RED);
    assert_pixel(shoot(), 0.25, 0.75, BLUE);
}

static gft_view make_view(void) {
    const gft_affine place = gft_affine_identity();
    return gft_view_make(gft_defaults(gft_camera), &place, (gft_vec2){4, 3});
}

TEST(a_view_has_zero_in_its_spare_words) {
    start_stage();
    gft_view (*volatile make)(void) = make_view;
    gft_test_step(1); // which leaves the stack dirty
    const gft_view view = make();
    assert_memory_equal(view.spare, (gft_view){0}.spare, sizeof view.spare);
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_bare_cube_shows_three_differently_lit_faces),
        WITH_ENGINE(equal_things_are_one_draw_and_unseen_things_are_culled),
        WITH_ENGINE(lighting_is_linear_and_directional_lights_add_up),
        WITH_ENGINE(point_lights_reach_exactly_their_range_in_perspective),
        WITH_ENGINE(point_lights_reach_exactly_their_range_in_parallel_projection),
        WITH_ENGINE(the_sun_casts_shadows),
        WITH_ENGINE(the_sun_casts_shadows_at_fine_quality),
        WITH_ENGINE(backs_are_hidden_unless_double_sided_and_mirrors_keep_their_fronts),
        WITH_ENGINE(alpha_is_ignored_or_masks_or_blends_from_far_to_near),
        WITH_ENGINE(a_far_texture_averages_in_linear_light),
        WITH_ENGINE(the_gpu_lets_go_of_released_resources),
        WITH_ENGINE(a_shader_that_never_compiled_draws_magenta_until_it_is_mended),
        WITH_ENGINE(banners_come_and_go_by_topic),
        WITH_ENGINE(nonsense_in_components_spoils_nothing_else),
        WITH_ENGINE(a_large_upload_takes_several_frames_and_the_old_picture_stays_meanwhile),
        WITH_ENGINE(lines_are_not_filled_and_a_freed_model_is_reported),
        WITH_ENGINE(a_texture_is_turned_by_its_rotation),
        WITH_ENGINE(a_view_has_zero_in_its_spare_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(renderer));
