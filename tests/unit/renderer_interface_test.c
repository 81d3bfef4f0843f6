// What a game can do through the renderer's interface, and what a frame costs it.
// Labels: threaded needs-renderer
#include "stage.h"

static gft_entity add_unlit(gft_vec3 position, float size, uint32_t tint) {
    return add_quad(gft_material_load("materials/picture.material.json"), position, size, tint);
}

static void settle(void) {
    gft_test_step(4);
}

TEST(what_stands_still_is_neither_written_nor_sorted_again) {
    start_stage();
    gft_entity last = {0};
    for (int i = 0; i < 5000; i++) {
        last = add_unlit((gft_vec3){(float)(i % 100) - 20.5f, 0, 0}, 0.1f, RED);
    }
    assert_true(count_frame().sorted);
    settle();
    gft_render_counts counts = count_frame();
    assert_true(!counts.sorted && counts.updated == 0 && counts.draws == 1);
    assert_true(counts.instances == 500 && counts.culled == 4500);
    gft_get(last, gft_transform)->position = (gft_vec3){0, 3, 0};
    counts = count_frame();
    assert_true(!counts.sorted && counts.updated > 0 && counts.updated <= 1024);
    settle();
    assert_pixel(shoot(), 0.5, 0.2, RED);
    assert_pixel(shoot(), 0.5, 0.2, RED); // from the other copy of the instances
}

TEST(materials_that_differ_only_in_factors_share_a_draw) {
    start_stage();
    for (int i = 0; i < 10; i++) {
        add_quad(make_material(sandbox_format("'unlit': true, 'base_color': [%d, %d, 0, 1],"
                                              " 'roughness': 0.%d",
                                              i % 2, 1 - i % 2, i)),
                 (gft_vec3){(float)i - 4.5f, 0, 0}, 1, WHITE);
    }
    const gft_render_counts counts = count_frame();
    assert_true(counts.draws == 1 && counts.state_changes < 6 && counts.gpu_bytes > 200 * 200 * 8);
    assert_pixel(shoot(), 0.05, 0.5, GREEN);
    assert_pixel(shoot(), 0.15, 0.5, RED);
}

TEST(one_mesh_casts_its_shadows_in_one_draw_but_for_masks_and_mirrors) {
    start_stage();
    picture_write("clear.png", 1, 1, (const uint32_t[]){TRANSPARENT_BY(255)});
    add_quad(make_material("'casts_shadow': false"), (gft_vec3){0}, 20, WHITE);
    gft_entity quads[5];
    for (int i = 0; i < 5; i++) {
        quads[i] = add_quad(make_material(sandbox_format(
                                "'base_color_texture': {'image': 'clear.png', 'scale': [%d, 1]},"
                                " 'alpha_mode': '%s'",
                                i + 1, i == 2 ? "mask" : "opaque")),
                            (gft_vec3){0, (float)(4 - 2 * i), 3}, 1, RED);
    }
    gft_get(quads[1], gft_transform)->scale.x = -1;
    add_light((gft_vec3){-1, 0, 1}, sun_of(1, 24));
    const gft_render_counts counts = count_frame();
    assert_true(counts.draws == 6 && counts.shadow_draws == 3 && counts.shadow_triangles == 10);
    const picture shot = shoot();
    for (int i = 0; i < 5; i++) {
        assert_int_equal(color_brightness(picture_at(shot, 0.8, 0.1 + 0.2 * i)) > 0, i == 2);
    }
}

// Each of 100 squares has an entity or none, and a colour.
TEST(the_picture_follows_entities_as_they_come_change_and_go) {
    start_stage();
    picture_write("green.png", 1, 1, (const uint32_t[]){GREEN});
    const gft_image green = gft_image_load("green.png");
    gft_entity entities[100] = {0};
    uint32_t colors[100] = {0};
    for (uint32_t turn = 0; turn < 1200; turn++) {
        const uint64_t random = gft_hash_mix(turn + 1);
        const uint32_t at = (uint32_t)(random % 100), row = at / 10, action = (random >> 32) % 4;
        const gft_vec3 place = {(float)(at % 10) - 4.5f, 4.5f - (float)row, 0};
        if (colors[at] == BLACK) {
            entities[at] = add_unlit(place, 1, colors[at] = RED);
        } else if (action < 2) {
            gft_drawable *drawable = gft_get(entities[at], gft_drawable);
            drawable->image = action ? green : (gft_image){0};
            drawable->tint = gft_color_hex(action ? WHITE : BLUE);
            colors[at] = action ? GREEN : BLUE;
        } else if (action == 2) {
            gft_scene->destroy(entities[at]);
            colors[at] = BLACK;
        } else {
            gft_remove(entities[at], gft_drawable);
            colors[at] = BLACK;
        }
        if ((random >> 40) % 20 == 0) {
            const picture shot = shoot();
            for (int i = 0; i < 100; i++) {
                assert_pixel(shot, (i % 10 + 0.5) / 10, (i - i % 10 + 5) / 100.0, colors[i]);
            }
        }
    }
}

static const uint32_t corners[] = {0, 1, 2};

static gft_mesh triangle_at(float x, gft_vertex *vertices) {
    const gft_vec3 places[] = {{x - 1, -1, 0}, {x + 1, -1, 0}, {x, 1, 0}};
    for (size_t i = 0; i < GFT_COUNT(places); i++) {
        vertices[i] = (gft_vertex){places[i], {0, 0, 1}, .color = {255, 255, 255, 255}};
    }
    return (gft_mesh){.vertices = vertices,
                      .indices = corners,
                      .vertex_count = 3,
                      .index_count = 3,
                      .topology = GFT_TOPOLOGY_TRIANGLES};
}

TEST(a_mesh_changes_in_each_frame_and_may_leave_its_first_bounds) {
    start_stage();
    gft_vertex vertices[3];
    gft_mesh mesh = triangle_at(100, vertices);
    const gft_model model = gft_models->create("wave", &mesh);
    gft_get(add_unlit((gft_vec3){0}, 1, RED), gft_drawable)->model = model;
    assert_int_equal(count_frame().culled, 1);
    for (int x = -4; x <= 4; x += 2) {
        mesh = triangle_at((float)x, vertices);
        assert_true(gft_renderer->update_mesh(model, 0, &mesh, NULL));
        const picture shot = shoot();
        assert_pixel(shot, 0.5 + x / 10.0, 0.5, RED);
        assert_near(picture_share_of_hue(shot, 'r'), 0.02, 0.001);
    }
    gft_error error;
    mesh.vertex_count = 2;
    assert_false(gft_renderer->update_mesh(model, 0, &mesh, &error));
    assert_contains(error.message, "index 2 of the mesh is 2, but it has only 2 vertices");
    assert_pixel(shoot(), 0.9, 0.5, RED);
}

TEST(points_are_drawn) {
    start_stage();
    gft_vertex vertices[3];
    gft_mesh mesh = triangle_at(0, vertices);
    mesh.topology = GFT_TOPOLOGY_POINTS;
    const gft_model model = gft_models->create("stars", &mesh);
    gft_get(add_unlit((gft_vec3){0}, 1, RED), gft_drawable)->model = model;
    assert_near(40000 * picture_share_of_hue(shoot(), 'r'), 3 * 9, 0.5);
}

TEST(an_image_changes_in_each_frame_in_3d_and_in_2d) {
    start_stage();
    const gft_image image = gft_images->create("live", &(gft_image_data){.width = 2, .height = 2});
    gft_get(add_unlit((gft_vec3){-2.5f, 2.5f, 0}, 5, WHITE), gft_drawable)->image = image;
    for (uint32_t red = 40; red < 255; red += 70) {
        const uint8_t pixel[] = {(uint8_t)red, 0, 0, 255};
        assert_true(gft_renderer->update_image(
            image, &(gft_image_patch){.x = 1, .y = 0, .width = 1, .height = 1, .pixels = pixel},
            NULL));
        gft_draw->image(image, (gft_rect){100, 100, 100, 100},
                        &(gft_image_style){.pixel_exact = true});
        const picture shot = shoot();
        assert_pixel(shot, 0.375, 0.125, red << 16);
        assert_pixel(shot, 0.875, 0.625, red << 16);
        assert_pixel(shot, 0.625, 0.875, BLACK);
    }
    gft_error error;
    assert_false(gft_renderer->update_image(
        image, &(gft_image_patch){.x = 2, .y = 0, .width = 1, .height = 1, .pixels = NULL},
        &error));
    assert_contains(error.message, "is 2x2, so a patch of 1x1 at 2, 0 does not fit");
}

TEST(a_camera_draws_into_an_image_the_right_way_up) {
    const gft_entity stage = start_stage();
    const gft_camera main_camera = *gft_get(stage, gft_camera);
    const gft_image image =
        gft_images->create("view", &(gft_image_data){.width = 64, .height = 64});
    const gft_entity watcher = gft_scene->spawn(NULL);
    gft_get(watcher, gft_transform)->position = (gft_vec3){100, 0, 10};
    gft_camera *camera = gft_add(watcher, gft_camera);
    *camera = main_camera;
    camera->target = image;
    camera->background = gft_color_hex(0x000080);
    const gft_entity watched = add_unlit((gft_vec3){97.5f, 2.5f, 0}, 5, RED);
    gft_get(add_unlit((gft_vec3){0}, 10, WHITE), gft_drawable)->image = image;
    assert_pixel(shoot(), 0.25, 0.25, RED);
    assert_pixel(shoot(), 0.25, 0.75, 0x000080);
    gft_get(watched, gft_transform)->position.y = -2.5f;
    assert_pixel(shoot(), 0.25, 0.75, RED);
}

static gft_entity add_pass(const char *name, const char *color, gft_screen_pass pass) {
    sandbox_write_json(name, sandbox_format("#include 'shaders/screen.glsl'\n#ifdef FRAGMENT\n"
                                            "vec3 repaint(vec2 uv) { return %s; }\n#endif\n",
                                            color));
    pass.shader = gft_shader_load(name);
    const gft_entity entity = gft_scene->spawn(NULL);
    *gft_add(entity, gft_screen_pass) = pass;
    return entity;
}

TEST(screen_passes_run_in_order_under_or_over_2d_and_a_broken_one_is_passed_over) {
    start_stage();
    add_unlit((gft_vec3){0, 2.5f, 0}, 5, RED);
    add_pass("second.glsl", "picture_at(uv) * values.rgb",
             (gft_screen_pass){.values = {0, 1, 1, 0}, .order = 1});
    add_pass("first.glsl", "picture_at(uv).bgr", (gft_screen_pass){.order = -1});
    add_pass("broken.glsl", "mistake", (gft_screen_pass){0});
    gft_draw->rect((gft_rect){0, 0, 20, 20}, gft_color_hex(RED), 0);
    picture shot = shoot();
    assert_pixel(shot, 0.5, 0.25, BLUE);
    assert_pixel(shot, 0.05, 0.05, RED);
    assert_contains(gft_test_log(), "broken.glsl:3");
    add_pass("last.glsl", "picture_at(uv).grb", (gft_screen_pass){.over_2d = true});
    gft_draw->rect((gft_rect){0, 0, 20, 20}, gft_color_hex(RED), 0);
    shot = shoot();
    assert_pixel(shot, 0.05, 0.05, GREEN);
}

TEST(a_screen_pass_reads_depth_also_with_several_samples) {
    const gft_entity stage = start_stage_with("'samples': 4");
    gft_get(stage, gft_camera)->projection = GFT_PROJECTION_PERSPECTIVE;
    add_quad(make_material(""), (gft_vec3){0, 0, 5}, 2, RED);
    add_pass("depth.glsl", "vec3(depth_at(uv) / 10.0)", (gft_screen_pass){0});
    assert_pixel(shoot(), 0.5, 0.5, 0xbcbcbc);
}

TEST(the_built_in_passes_spread_light_and_darken_corners) {
    start_stage();
    const gft_entity lamp = add_unlit((gft_vec3){0}, 2, WHITE), pass = gft_scene->spawn(NULL);
    const gft_shader glow = gft_shader_load("shaders/glow.glsl");
    const gft_shader vignette = gft_shader_load("shaders/vignette.glsl");
    gft_add(pass, gft_screen_pass)->shader = glow;
    assert_true(color_brightness(picture_at(shoot(), 0.61, 0.5)) > 30);
    assert_pixel(shoot(), 0.05, 0.05, BLACK);
    gft_get(pass, gft_screen_pass)->shader = vignette;
    gft_get(lamp, gft_transform)->scale = (gft_vec3){10, 10, 1};
    assert_pixel(shoot(), 0.5, 0.5, WHITE);
    assert_true(color_brightness(picture_at(shoot(), 0, 0)) < 180);
}

static gft_render_counts count_set(const char *name) {
    engine_start_with(sandbox_format("{'extends': '%s'}", name),
                      (gft_options){.width = 160, .height = 90});
    gft_test_step(2);
    gft_draw->text("Hello", (gft_vec2){0, 0}, NULL);
    const gft_render_counts counts = count_frame();
    assert_lacks(gft_test_log(), "error");
    assert_true(gft_test_stop());
    return counts;
}

TEST(the_demo_runs_on_the_counter_and_both_see_the_same) {
    const gft_render_counts drawn = count_set("demo"), counted = count_set("counted");
    assert_true(drawn.instances > 1000 && drawn.gpu_bytes > 0 && counted.gpu_bytes == 0);
    assert_int_equal(counted.instances, drawn.instances);
    assert_int_equal(counted.triangles, drawn.triangles);
    assert_int_equal(counted.lights, drawn.lights);
    assert_true(counted.quads == 5 && drawn.quads == 5);
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(what_stands_still_is_neither_written_nor_sorted_again),
        WITH_ENGINE(materials_that_differ_only_in_factors_share_a_draw),
        WITH_ENGINE(one_mesh_casts_its_shadows_in_one_draw_but_for_masks_and_mirrors),
        WITH_ENGINE(the_picture_follows_entities_as_they_come_change_and_go),
        WITH_ENGINE(a_mesh_changes_in_each_frame_and_may_leave_its_first_bounds),
        WITH_ENGINE(points_are_drawn),
        WITH_ENGINE(an_image_changes_in_each_frame_in_3d_and_in_2d),
        WITH_ENGINE(a_camera_draws_into_an_image_the_right_way_up),
        WITH_ENGINE(screen_passes_run_in_order_under_or_over_2d_and_a_broken_one_is_passed_over),
        WITH_ENGINE(a_screen_pass_reads_depth_also_with_several_samples),
        WITH_ENGINE(the_built_in_passes_spread_light_and_darken_corners),
        WITH_ENGINE(the_demo_runs_on_the_counter_and_both_see_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(renderer), uses(draw), uses(images),
           uses(models));
