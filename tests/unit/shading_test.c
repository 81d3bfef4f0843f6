// Material maps, lamps, skies and a material's own shader, judged by their pixels.
// Labels: needs-renderer
#include "stage.h"

static int brightness_at(picture shot, double x, double y) {
    return color_brightness(picture_at(shot, x, y));
}

// A wall whose left and right halves have these two colours in one of its maps.
static void add_mapped_wall(const char *map, uint32_t left, uint32_t right, const char *keys) {
    picture_write("map.png", 2, 1, (const uint32_t[]){left, right});
    add_quad(make_material(sandbox_format("'%s_texture': {'image': 'map.png', 'nearest': true}, %s",
                                          map, keys)),
             (gft_vec3){0}, 10, WHITE);
}

static void light_evenly(gft_entity stage, float light) {
    const gft_color grey = {light, light, light, 1};
    *gft_get(stage, gft_sky) = (gft_sky){grey, grey, grey, .ambient = 1};
    add_light((gft_vec3){0, 0, 1}, sun_of(0, 0));
}

static gft_entity add_ball(const char *keys, float x) {
    const gft_entity ball = add_quad(make_material(keys), (gft_vec3){x, 0, 0}, 3, WHITE);
    const gft_model sphere = gft_model_load("models/sphere.obj");
    gft_get(ball, gft_drawable)->model = sphere;
    return ball;
}

TEST(a_normal_map_leans_toward_and_away_from_the_light) {
    start_stage();
    add_mapped_wall("normal", 0xda80da, 0x80dada, "'roughness': 1"); // to the right, and up
    const gft_entity sun = add_light((gft_vec3){1, 0, 1}, sun_of(0.5f, 0));
    assert_near(brightness_at(shoot(), 0.25, 0.5), 186, 3); // square on
    assert_near(brightness_at(shoot(), 0.75, 0.5), 136, 3); // at 60 degrees
    gft_scene->destroy(sun);
    add_light((gft_vec3){0, 1, 1}, sun_of(0.5f, 0));
    assert_near(brightness_at(shoot(), 0.75, 0.5), 186, 3);
}

TEST(an_occlusion_map_holds_numbers_and_dims_only_the_sky) {
    const gft_entity stage = start_stage();
    light_evenly(stage, 0.5f);
    add_mapped_wall("occlusion", 0xff0000, 0x80ffff, "'roughness': 1");
    assert_near(brightness_at(shoot(), 0.25, 0.5), 188, 2);
    assert_near(brightness_at(shoot(), 0.75, 0.5), 137, 2);
    gft_get(stage, gft_sky)->ambient = 0;
    add_light((gft_vec3){0, 0, 1}, sun_of(0.5f, 0));
    assert_near(brightness_at(shoot(), 0.75, 0.5), 188, 2);
}

TEST(an_emissive_map_holds_colours_and_needs_no_light) {
    light_evenly(start_stage(), 0);
    add_mapped_wall("emissive", 0x804020, BLACK, "'emissive': '#ffffff'");
    const picture shot = shoot();
    assert_pixel(shot, 0.25, 0.5, 0x804020);
    assert_pixel(shot, 0.75, 0.5, BLACK);
}

TEST(a_map_makes_one_half_a_mirror_and_the_other_matt) {
    start_stage();
    add_mapped_wall("metallic_roughness", BLUE, GREEN, "'metallic': 1, 'roughness': 1");
    add_light((gft_vec3){1, 0, 1}, sun_of(0.5f, 0));
    const picture shot = shoot();
    assert_true(brightness_at(shot, 0.25, 0.5) < 10 && brightness_at(shot, 0.75, 0.5) > 150);
}

TEST(white_things_of_any_finish_keep_the_light_of_an_even_sky) {
    light_evenly(start_stage(), 0.5f);
    add_ball("'metallic': 1, 'roughness': 0", -3);
    add_ball("'metallic': 1, 'roughness': 1", 0);
    add_ball("'roughness': 0.5", 3);
    assert_near(picture_share_near(shoot(), 0xbcbcbc, 3), 3 * M_PI * 0.15 * 0.15, 0.005);
}

TEST(bright_light_is_pressed_below_white_and_keeps_its_order) {
    const gft_entity stage = start_stage();
    light_evenly(stage, 1);
    add_wall();
    int before = 200;
    for (int doublings = 0; doublings < 3; doublings++) {
        gft_get(stage, gft_camera)->exposure = (float)(1 << doublings);
        const int now = brightness_at(shoot(), 0.5, 0.5);
        assert_true(now > before && now < 255);
        before = now;
    }
}

TEST(glass_shows_what_is_behind_it_and_a_highlight) {
    start_stage();
    add_quad(make_material("'unlit': true"), (gft_vec3){0, 0, -3}, 20, GREEN);
    add_ball("'transmission': 1, 'roughness': 0.15", 0);
    add_light((gft_vec3){0, 0, 1}, sun_of(1, 0));
    const picture shot = shoot();
    assert_true(color_near(picture_at(shot, 0.56, 0.5), GREEN, 40));
    assert_true(color_near(picture_at(shot, 0.5, 0.5), WHITE, 20));
}

TEST(a_clear_coat_adds_a_highlight_where_its_map_has_it) {
    start_stage();
    add_mapped_wall("clearcoat", RED, 0x00ffff,
                    "'base_color': '#800000', 'roughness': 1, 'clearcoat': 1,"
                    " 'clearcoat_roughness': 0.3");
    const gft_entity sun = add_light((gft_vec3){0, 0, 1}, sun_of(0.5f, 0));
    assert_true(brightness_at(shoot(), 0.25, 0.5) > 190);
    assert_hue(shoot(), 0.75, 0.5, 'r');
    gft_turn(gft_get(sun, gft_transform), GFT_UP, 45);
    assert_hue(shoot(), 0.25, 0.5, 'r');
}

TEST(a_spot_light_ends_at_its_cone) {
    start_stage();
    add_wall();
    add_light(
        (gft_vec3){0, 0, 3},
        (gft_light){GFT_LIGHT_SPOT, {1, 0, 0, 1}, 20, 20, .inner_cone = 44, .outer_cone = 45});
    assert_near(picture_share_of_hue(shoot(), 'r'), M_PI * 0.3 * 0.3, 0.006);
}

enum { PICTURE_BYTES = 200 * 200 * 3 };

static picture shoot_many_lamps(bool binned) {
    const gft_entity stage =
        start_stage_with(sandbox_format("'bin_lights': %s", binned ? "true" : "false"));
    gft_get(stage, gft_camera)->projection = GFT_PROJECTION_PERSPECTIVE;
    gft_transform *floor =
        gft_get(add_quad(make_material(""), (gft_vec3){0, -2, -10}, 60, WHITE), gft_transform);
    gft_turn(floor, (gft_vec3){1, 0, 0}, -70);
    for (int i = 0; i < 150; i++) {
        const float z = 12 - (float)(i * 37 % 41), lean = (float)(i % 7) / 7;
        add_light((gft_vec3){(float)(i * 13 % 29 - 14), -1 - 0.364f * (z + 10), z},
                  (gft_light){i % 4 ? GFT_LIGHT_POINT : GFT_LIGHT_SPOT,
                              {lean, 0.5f, 1 - lean, 1},
                              1,
                              2 + (float)(i % 5),
                              .inner_cone = 5,
                              .outer_cone = (float)(10 + i * 11 % 110)});
    }
    add_light((gft_vec3){0, 1, 0}, sun_of(0.02f, 0));
    add_light((gft_vec3){1, 1, 0}, sun_of(0.01f, 0));
    return shoot();
}

TEST(binned_lights_equal_unbinned) {
    static uint8_t binned[PICTURE_BYTES];
    memcpy(binned, shoot_many_lamps(true).pixels, sizeof binned);
    assert_true(gft_test_stop());
    const picture plain = shoot_many_lamps(false);
    assert_true(picture_share_near(plain, BLACK, 70) < 0.7 && count_frame().lights > 80);
    for (size_t i = 0; i < sizeof binned; i++) {
        assert_near(binned[i], plain.pixels[i], 1);
    }
}

static gft_entity add_red_lamp(float x, float range) {
    return add_light((gft_vec3){x, 0, 0.1f},
                     (gft_light){.color = {1, 0, 0, 1}, .intensity = 0.01f, .range = range});
}

TEST(the_4095th_light_in_sight_shines_and_the_next_is_reported) {
    start_stage();
    add_wall();
    add_red_lamp(100, 0.5f);
    for (int i = 0; i < 4094; i++) {
        add_red_lamp(-3, 0.2f);
    }
    add_red_lamp(0, 0.5f);
    assert_hue(shoot(), 0.5, 0.5, 'r');
    assert_string_equal(gft_test_log(), "");
    const gft_entity extra = add_red_lamp(3, 0.5f);
    gft_test_step(2);
    const picture shot = shoot();
    assert_hue(shot, 0.5, 0.5, 'r');
    assert_pixel(shot, 0.8, 0.5, BLACK);
    assert_string_equal(
        gft_test_log(),
        "[renderer] error: 4096 lights are in sight, and only 4095 of them shine\n");
    gft_get(extra, gft_light)->intensity = 0;
    gft_test_step(2);
    gft_get(extra, gft_light)->intensity = 1;
    gft_test_step(2);
    assert_int_equal(count_of(gft_test_log(), "lights are in sight"), 2);
}

static picture shoot_room(bool binned) {
    const gft_entity stage =
        start_stage_with(sandbox_format("'bin_lights': %s", binned ? "true" : "false"));
    gft_get(stage, gft_camera)->projection = GFT_PROJECTION_PERSPECTIVE;
    gft_get(stage, gft_camera)->exposure = 0.2f;
    add_quad(make_material("'roughness': 1"), (gft_vec3){0, 0, 4}, 20, WHITE);
    for (int i = 0; i < 80; i++) {
        gft_light lamp = gft_defaults(gft_light);
        lamp.range = i % 4 ? lamp.range : 1.5f;
        add_light((gft_vec3){(float)(i % 9) - 4, (float)(i % 7) - 3, 5 + (float)(i % 3)}, lamp);
    }
    return shoot();
}

TEST(a_room_full_of_lights_with_default_values_loses_none) {
    static uint8_t binned[PICTURE_BYTES];
    memcpy(binned, shoot_room(true).pixels, sizeof binned);
    assert_string_equal(gft_test_log(), "");
    assert_true(gft_test_stop());
    const picture plain = shoot_room(false);
    assert_in_range(brightness_at(plain, 0.5, 0.5), 100, 250);
    for (size_t i = 0; i < sizeof binned; i++) {
        assert_near(binned[i], plain.pixels[i], 1);
    }
}

TEST(all_4095_lamps_shine_whatever_their_range) {
    const float ranges[] = {10, 1e6f};
    for (size_t i = 0; i < GFT_COUNT(ranges); i++) {
        start_stage();
        assert_many_lamps_add_up(ranges[i]);
        assert_true(gft_test_stop());
    }
}

TEST(an_hdr_sky_is_seen_behind_in_metal_and_as_light) {
    const gft_entity stage = start_stage();
    gft_get(stage, gft_camera)->background.a = 0;
    // Red ahead and blue behind, each four times as bright as a PNG file could say.
    float radiance[16][32][3] = {0};
    for (int i = 0; i < 16 * 32; i++) {
        radiance[i / 32][i % 32][(i + 8) % 32 >= 16 ? 0 : 2] = 4;
    }
    const gft_image image = gft_images->create(
        "sky", &(gft_image_data){.width = 32, .height = 16, .radiance = &radiance[0][0][0]});
    *gft_get(stage, gft_sky) = (gft_sky){.ambient = 1, .image = image, .brightness = 0.125f};
    add_ball("'metallic': 1, 'roughness': 0", -2);
    add_ball("'roughness': 1", 2);
    picture shot = shoot();
    assert_pixel(shot, 0.5, 0.2, 0xbc0000);
    assert_pixel(shot, 0.3, 0.5, 0x0000bc);
    assert_hue(shot, 0.165, 0.5, 'r');
    assert_hue(shot, 0.7, 0.5, 'b');
    gft_get(stage, gft_sky)->rotation = 180;
    shot = shoot();
    assert_pixel(shot, 0.5, 0.2, 0x0000bc);
    assert_hue(shot, 0.7, 0.5, 'r');
}

static double share_of_edge(const char *renderer_settings) {
    start_stage_with(renderer_settings);
    const gft_entity quad = add_quad(make_material("'unlit': true"), (gft_vec3){0}, 5, WHITE);
    gft_turn(gft_get(quad, gft_transform), (gft_vec3){0, 0, 1}, 20);
    const picture shot = shoot();
    assert_true(gft_test_stop());
    return 1 - picture_share_near(shot, WHITE, 0) - picture_share_near(shot, BLACK, 0);
}

TEST(several_samples_soften_an_edge) {
    assert_near(share_of_edge("'samples': 1"), 0, 1e-9);
    assert_near(share_of_edge("'samples': 4"), 0.008, 0.004);
}

TEST(a_shader_takes_its_parameters_from_each_material) {
    picture_write("blue.png", 1, 1, (const uint32_t[]){BLUE});
    sandbox_write_json("own.glsl", "#include 'shaders/surface.glsl'\n#ifdef FRAGMENT\n"
                                   "uniform vec3 paint = vec3(1, 0, 0); uniform float share;\n"
                                   "uniform sampler2D pattern;\n"
                                   "void shade(inout Surface s) {\n"
                                   "    s.color = mix(paint, texture(pattern, s.uv).rgb, share);\n"
                                   "}\n#endif\n");
    start_stage();
    const char *given[] = {"'paint': [0, 1, 0]", "'share': 1, 'pattern': 'blue.png'", ""};
    for (int i = 0; i < 3; i++) {
        add_quad(make_material(sandbox_format(
                     "'shader': 'own.glsl', 'unlit': true, 'parameters': {%s}", given[i])),
                 (gft_vec3){(float)(3 * i - 3), 0, 0}, 2, WHITE);
    }
    const picture shot = shoot();
    assert_pixel(shot, 0.2, 0.5, GREEN);
    assert_pixel(shot, 0.5, 0.5, BLUE);
    assert_pixel(shot, 0.8, 0.5, RED);
}

// It shows the product of so many images, of which the last is blue and the rest are white.
static gft_material make_collage(int images) {
    const char *uniforms = "", *product = "vec4(1)", *parameters = "";
    for (int i = 0; i < images; i++) {
        uniforms = sandbox_format("%suniform sampler2D image%d;\n", uniforms, i);
        product = sandbox_format("%s * texture(image%d, s.uv)", product, i);
        parameters = sandbox_format("%s'image%d': '%s.png',", parameters, i,
                                    i == images - 1 ? "blue" : "white");
    }
    const char *shader = sandbox_format("collage%d.glsl", images);
    sandbox_write_json(shader, sandbox_format("#include 'shaders/surface.glsl'\n#ifdef FRAGMENT\n%s"
                                              "void shade(inout Surface s) { s.color = (%s).rgb; }"
                                              "\n#endif\n",
                                              uniforms, product));
    return make_material(
        sandbox_format("'shader': '%s', 'unlit': true, 'parameters': {%s}", shader, parameters));
}

TEST(a_shader_reads_six_images_of_its_own_and_one_with_seven_is_refused) {
    picture_write("blue.png", 1, 1, (const uint32_t[]){BLUE});
    picture_write("white.png", 1, 1, (const uint32_t[]){WHITE});
    start_stage();
    add_quad(make_collage(6), (gft_vec3){-3, 0, 0}, 2, WHITE);
    assert_pixel(shoot(), 0.2, 0.5, BLUE);
    assert_string_equal(gft_test_log(), "");
    add_quad(make_collage(7), (gft_vec3){3, 0, 0}, 2, WHITE);
    const picture shot = shoot();
    assert_pixel(shot, 0.2, 0.5, BLUE);
    assert_pixel(shot, 0.8, 0.5, 0xff00ff);
    assert_contains(gft_test_log(), "collage7.glsl");
    assert_contains(gft_test_log(), "more than 6 samplers of its own");
}

TEST(a_shader_moves_vertices_and_their_shadow) {
    sandbox_write_json("own.glsl",
                       "#define DISPLACED\n#include 'shaders/standard.glsl'\n"
                       "#ifdef VERTEX\n"
                       "void displace(inout Vertex v) { v.position.y += 3.0; }\n#endif\n");
    start_stage();
    add_wall();
    add_quad(make_material("'shader': 'own.glsl'"), (gft_vec3){0, 0, 3}, 2, RED);
    add_light((gft_vec3){-1, 0, 1}, sun_of(1, 24));
    const picture shot = shoot();
    assert_hue(shot, 0.5, 0.2, 'r');
    assert_pixel(shot, 0.8, 0.2, BLACK);
    assert_true(brightness_at(shot, 0.8, 0.5) > 200);
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_normal_map_leans_toward_and_away_from_the_light),
        WITH_ENGINE(an_occlusion_map_holds_numbers_and_dims_only_the_sky),
        WITH_ENGINE(an_emissive_map_holds_colours_and_needs_no_light),
        WITH_ENGINE(a_map_makes_one_half_a_mirror_and_the_other_matt),
        WITH_ENGINE(white_things_of_any_finish_keep_the_light_of_an_even_sky),
        WITH_ENGINE(bright_light_is_pressed_below_white_and_keeps_its_order),
        WITH_ENGINE(glass_shows_what_is_behind_it_and_a_highlight),
        WITH_ENGINE(a_clear_coat_adds_a_highlight_where_its_map_has_it),
        WITH_ENGINE(a_spot_light_ends_at_its_cone),
        WITH_ENGINE(binned_lights_equal_unbinned),
        WITH_ENGINE(the_4095th_light_in_sight_shines_and_the_next_is_reported),
        WITH_ENGINE(an_hdr_sky_is_seen_behind_in_metal_and_as_light),
        WITH_ENGINE(several_samples_soften_an_edge),
        WITH_ENGINE(a_shader_takes_its_parameters_from_each_material),
        WITH_ENGINE(a_shader_reads_six_images_of_its_own_and_one_with_seven_is_refused),
        WITH_ENGINE(a_shader_moves_vertices_and_their_shadow),
        WITH_ENGINE(a_room_full_of_lights_with_default_values_loses_none),
        WITH_ENGINE(all_4095_lamps_shine_whatever_their_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(renderer), uses(images));
