// Sprites, text, shapes and debug drawing, judged by their pixels. The picture is 200 by 200.
// Labels: needs-renderer needs-font
#include "ink.h"

enum { YELLOW = 0xffff00 };

static gft_image four_colors(void) {
    picture_write("four.png", 2, 2, (const uint32_t[]){RED, GREEN, BLUE, YELLOW});
    return gft_image_load("four.png");
}

static gft_entity add_sprite(gft_image image, float x, float y, float size) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_get(entity, gft_transform)->position = (gft_vec3){x, y, 0};
    gft_sprite *sprite = gft_add(entity, gft_sprite);
    sprite->image = image;
    sprite->size = (gft_vec2){size, size};
    return entity;
}

TEST(a_rectangle_covers_exactly_its_pixels_for_one_frame) {
    start_stage();
    gft_draw->rect((gft_rect){10, 20, 30, 40}, gft_color_hex(0x336699), 0);
    const picture shot = shoot();
    assert_ink(shot, (gft_rect){10, 20, 30, 40});
    assert_int_equal(pixel_of(shot, 10, 20), 0x336699);
    assert_near(picture_share_near(shoot(), BLACK, 0), 1, 0);
}

TEST(circles_outlines_and_lines_have_their_areas) {
    start_stage();
    gft_draw->rect((gft_rect){0, 0, 100, 100}, gft_color_hex(RED), 50);
    gft_draw->outline((gft_rect){100, 0, 100, 100}, gft_color_hex(GREEN), 0, 5);
    gft_draw->line((gft_vec2){20, 120}, (gft_vec2){100, 180}, gft_color_hex(BLUE), 10);
    const picture shot = shoot();
    assert_near(40000 * picture_share_near(shot, RED, 127), M_PI * 50 * 50, 30);
    assert_near(40000 * picture_share_near(shot, GREEN, 127), 100 * 100 - 90 * 90, 0.5);
    assert_near(40000 * picture_share_near(shot, BLUE, 127), 100 * 10 + M_PI * 5 * 5,
                30); // its ends are round
    assert_int_equal(pixel_of(shot, 150, 50), BLACK);
}

TEST(layers_order_sprites_and_calls_and_a_pen_clips) {
    start_stage();
    gft_sprite *high = gft_get(add_sprite((gft_image){0}, 50, 50, 40), gft_sprite);
    high->layer = 2;
    high->tint = gft_color_hex(RED);
    gft_get(add_sprite((gft_image){0}, 150, 50, 40), gft_sprite)->tint = gft_color_hex(RED);
    gft_draw->pen((gft_pen){.layer = 1, .clipped = true, .clip = {0, 0, 200, 100}});
    gft_draw->rect((gft_rect){0, 0, 200, 200}, gft_color_hex(GREEN), 0);
    gft_draw->pen((gft_pen){.layer = -1});
    gft_draw->rect((gft_rect){0, 0, 200, 200}, gft_color_hex(BLUE), 0);
    const picture shot = shoot();
    assert_int_equal(pixel_of(shot, 50, 50), RED);
    assert_int_equal(pixel_of(shot, 150, 50), GREEN);
    assert_int_equal(pixel_of(shot, 100, 99), GREEN);
    assert_int_equal(pixel_of(shot, 100, 100), BLUE);
}

TEST(a_sprite_is_flipped_turned_and_tinted) {
    start_stage();
    const gft_image image = four_colors();
    add_sprite(image, 50, 50, 100);
    gft_get(add_sprite(image, 150, 50, 100), gft_sprite)->flip_x = true;
    gft_turn(gft_get(add_sprite(image, 50, 150, 100), gft_transform), (gft_vec3){0, 0, 1}, 90);
    gft_get(add_sprite(image, 150, 150, 100), gft_sprite)->tint = gft_color_hex(GREEN);
    const picture shot = shoot();
    assert_int_equal(pixel_of(shot, 10, 10), RED);
    assert_int_equal(pixel_of(shot, 10, 90), BLUE);
    assert_int_equal(pixel_of(shot, 110, 10), GREEN);
    assert_int_equal(pixel_of(shot, 90, 110), RED);
    assert_int_equal(pixel_of(shot, 110, 110), BLACK);
    assert_int_equal(pixel_of(shot, 190, 190), GREEN);
}

TEST(a_pixel_exact_sprite_has_only_its_own_colours_wherever_it_is) {
    start_stage();
    gft_get(add_sprite(four_colors(), 100.3f, 99.6f, 40), gft_sprite)->pixel_exact = true;
    const picture shot = shoot();
    assert_ink(shot, (gft_rect){80, 80, 40, 40});
    const uint32_t colors[] = {RED, GREEN, BLUE, YELLOW};
    for (size_t i = 0; i < GFT_COUNT(colors); i++) {
        assert_near(40000 * picture_share_near(shot, colors[i], 0), 400, 0.5);
    }
}

TEST(a_flipbook_walks_an_atlas_and_no_neighbour_bleeds_in) {
    start_stage();
    const gft_entity entity = add_sprite(four_colors(), 100, 100, 100);
    gft_get(entity, gft_sprite)->region = (gft_rect){0, 0, 1, 1};
    *gft_add(entity, gft_flipbook) =
        (gft_flipbook){.first = 1, .count = 3, .rate = 6, .loop = true};
    gft_test_step(4);
    const uint32_t colors[] = {GREEN, BLUE, YELLOW, GREEN};
    for (size_t i = 0; i < GFT_COUNT(colors); i++) {
        assert_near(picture_share_near(shoot(), colors[i], 0), 0.25, 0);
        gft_test_step(9);
    }
    gft_get(entity, gft_flipbook)->loop = false;
    gft_test_step(40);
    assert_pixel(shoot(), 0.5, 0.5, YELLOW);
}

// The region is green, with red all round it.
static gft_image write_atlas(const char *name, int width, int height, gft_rect region) {
    static uint32_t colors[300 * 300];
    for (int i = 0; i < width * height; i++) {
        const int x = i % width, y = i / width;
        colors[i] = gft_rect_contains(region, (gft_vec2){(float)x, (float)y}) ? GREEN : RED;
    }
    picture_write(name, width, height, colors);
    return gft_image_load(name);
}

TEST(a_region_shows_nothing_of_its_neighbours_at_any_size) {
    start_stage();
    gft_random random = gft_random_seeded(7);
    for (int round = 0; round < 24; round++) {
        const int width = round % 3 ? gft_random_int(&random, 40, 300) : 256;
        const int height = round % 3 ? gft_random_int(&random, 40, 300) : 128;
        const int x = round % 4 ? gft_random_int(&random, 0, width / 2) : 0,
                  y = gft_random_int(&random, 1, height / 2);
        gft_rect region = {(float)x, (float)y, (float)gft_random_int(&random, 1, width - x),
                           (float)gft_random_int(&random, 1, height - y)};
        const gft_image image = write_atlas(sandbox_format("%d.png", round), width, height, region);
        for (int i = 0; i < 100; i++) {
            const int column = i % 10, row = i / 10;
            const float scale = i % 2 ? 19 : 3;
            const gft_rect place = {(float)column * 20 + gft_random_float(&random, 0, 1),
                                    (float)row * 20, gft_random_float(&random, 0.3f, scale),
                                    gft_random_float(&random, 0.3f, scale)};
            region.width = -region.width;
            gft_draw->image(image, place,
                            &(gft_image_style){.region = region, .rotation = i % 5 ? 0 : 30});
        }
        const picture shot = shoot();
        assert_true(picture_share_near(shot, GREEN, 0) > 0.03);
        for (int i = 0; i < shot.width * shot.height; i++) {
            assert_int_equal(shot.pixels[3 * (size_t)i], 0);
        }
    }
}

TEST(a_shrunk_region_is_averaged_and_keeps_its_own_edge) {
    static uint32_t colors[256 * 256];
    for (int i = 0; i < 256 * 256; i++) {
        const int x = i % 256, y = i / 256;
        colors[i] = x < 100 ? RED : x < 108 ? BLUE : (x + y) % 2 ? WHITE : BLACK;
    }
    picture_write("fine.png", 256, 256, colors);
    start_stage();
    gft_draw->image(gft_image_load("fine.png"), (gft_rect){0, 0, 16, 16},
                    &(gft_image_style){.region = {100, 100, 128, 128}});
    const picture shot = shoot();
    assert_true(color_near(pixel_of(shot, 0, 8), BLUE, 2));
    for (int x = 1; x < 16; x++) {
        assert_true(color_near(pixel_of(shot, x, 8), 0x808080, 2));
    }
}

TEST(clear_pixels_leave_no_dark_or_coloured_fringe) {
    picture_write("edge.png", 2, 1, (const uint32_t[]){WHITE, RED + TRANSPARENT_BY(255)});
    start_stage();
    gft_draw->rect((gft_rect){0, 0, 200, 200}, gft_color_hex(WHITE), 0);
    gft_draw->image(gft_image_load("edge.png"), (gft_rect){0, 0, 200, 200}, NULL);
    assert_near(picture_share_near(shoot(), WHITE, 1), 1, 0);
}

TEST(sprites_of_one_image_are_one_draw) {
    picture_write("dot.png", 1, 1, (const uint32_t[]){RED});
    start_stage();
    const gft_image images[] = {four_colors(), gft_image_load("dot.png")};
    for (int i = 0; i < 1000; i++) {
        add_sprite(images[i % 2], (float)(i % 200), 100, 4);
    }
    add_sprite(images[0], 500, 100, 4);
    const gft_render_counts counts = count_frame();
    assert_int_equal(counts.quads, 1000);
    assert_int_equal(counts.quad_draws, 2);
}

TEST(on_one_layer_sprites_are_ordered_by_image_and_then_by_entity) {
    picture_write("dot.png", 1, 1, (const uint32_t[]){RED});
    start_stage();
    const gft_entity first = add_sprite((gft_image){0}, 100, 100, 40);
    gft_get(add_sprite((gft_image){0}, 100, 100, 40), gft_sprite)->tint = gft_color_hex(BLUE);
    gft_add(first, gft_flipbook); // the tables that they lie in make no difference
    assert_pixel(shoot(), 0.5, 0.5, BLUE);
    gft_get(first, gft_sprite)->image = gft_image_load("dot.png");
    assert_pixel(shoot(), 0.5, 0.5, RED);
}

TEST(a_canvas_is_scaled_centred_and_scrolled) {
    start_stage();
    gft_canvas *canvas = gft_add(gft_scene->spawn(NULL), gft_canvas);
    *canvas = (gft_canvas){{60, 30}, {5, 0}, true, gft_color_hex(BLUE), gft_color_hex(GREEN)};
    add_quad(make_material("'unlit': true"), (gft_vec3){0}, 20, WHITE);
    gft_draw->rect((gft_rect){5, 0, 10, 10}, gft_color_hex(RED), 0);
    const picture shot = shoot();
    assert_int_equal(pixel_of(shot, 9, 55), GREEN);
    assert_int_equal(pixel_of(shot, 10, 55), RED);
    assert_int_equal(pixel_of(shot, 39, 84), RED);
    assert_int_equal(pixel_of(shot, 40, 85), BLUE);
    assert_int_equal(count_frame().draws, 0);
    const gft_vec2 under =
        gft_draw->convert((gft_vec2){40, 85}, GFT_PLANE_WINDOW, GFT_PLANE_CANVAS);
    assert_true(under.x == 15 && under.y == 10);
}

static void check_text(gft_text_style style) {
    style.size = 30;
    const gft_vec2 size = gft_draw->measure("Hello", &style);
    const gft_rect plain = ink_of_text("Hello", (gft_vec2){20, 50}, style);
    assert_near(size.y, 30, 0);
    assert_near(plain.x, 22, 3);
    assert_near(plain.width, size.x - 3, 4);
    assert_true(plain.y >= 50 && plain.height > 14 && plain.y + plain.height <= 80);
    // An accent is a part of one letter, and rises above it.
    assert_near(gft_draw->measure("H\xc3\xa9llo", &style).x, size.x, 0.5);
    assert_true(ink_of_text("\xc3\xa9", (gft_vec2){20, 50}, style).y <
                ink_of_text("e", (gft_vec2){20, 50}, style).y - 2);
    style.align = GFT_ALIGN_END;
    assert_near(ink_of_text("Hello", (gft_vec2){20 + size.x, 50}, style).x, plain.x, 1);
    style.wrap = size.x * 1.5f;
    assert_near(gft_draw->measure("Hello Hello\nHello", &style).y, 90, 0);
}

TEST(text_in_the_built_in_font_is_measured_aligned_and_wrapped) {
    start_stage();
    check_text((gft_text_style){0});
}

TEST(text_in_a_loaded_font_is_measured_aligned_and_wrapped) {
    start_stage();
    const gft_text_style style = {
        .font = gft_font_load("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")};
    assert_true(gft_draw->measure("Hello", &style).x != gft_draw->measure("Hello", NULL).x);
    check_text(style);
}

TEST(a_text_component_lasts_and_bad_bytes_are_shown_as_something) {
    start_stage();
    gft_text *text = gft_add(gft_scene->spawn(NULL), gft_text);
    text->color = gft_color_hex(GREEN);
    text->size = 60;
    strcpy(text->text, "\xff\xe2\x82");
    gft_test_step(3);
    assert_true(picture_share_near(shoot(), GREEN, 0) > 0.002);
    assert_lacks(gft_test_log(), "error");
}

TEST(debug_shapes_show_through_the_world_where_the_camera_sees_them) {
    start_stage();
    add_quad(make_material("'unlit': true"), (gft_vec3){0, 0, 5}, 20, BLACK);
    gft_draw->debug_box((gft_box){{-4, 1, -1}, {-1, 4, 1}}, gft_color_hex(RED));
    gft_draw->debug_line((gft_vec3){-1e6f, -1, 0}, (gft_vec3){1e6f, -1, 0}, gft_color_hex(GREEN));
    gft_draw->debug_label((gft_vec3){0, -3, 0}, "here", gft_color_hex(BLUE));
    gft_draw->debug_label((gft_vec3){0, 0, 20}, "behind the camera", gft_color_hex(WHITE));
    const picture shot = shoot();
    assert_hue(shot, 0.1, 0.25, 'r');
    assert_hue(shot, 0.25, 0.4, 'r');
    assert_pixel(shot, 0.25, 0.25, BLACK);
    assert_hue(shot, 0.9, 0.6, 'g');
    assert_true(picture_share_of_hue(shot, 'b') > 0.001);
    assert_near(picture_share_near(shot, WHITE, 100), 0, 0);
}

static bool draws_in_steps;

static void step(void) {
    if (draws_in_steps) {
        gft_draw->rect((gft_rect){0, 0, 10, 10}, gft_color_hex(RED), 0);
    }
}

TEST(what_a_step_draws_stays_until_the_next_also_when_time_is_set_back) {
    start_stage();
    const gft_snapshot before = gft_scene->snapshot(NULL);
    draws_in_steps = true;
    const uint32_t first = count_frame().quads;
    assert_true(gft_scene->restore(before, NULL));
    const uint32_t again = count_frame().quads;
    draws_in_steps = false;
    assert_int_equal(first, 1);
    assert_int_equal(again, 1);
    gft_frame->set_paused(true);
    assert_int_equal(count_frame().quads, 1);
    gft_frame->set_paused(false);
    assert_int_equal(count_frame().quads, 0);
}

TEST(nonsense_in_calls_spoils_nothing_else) {
    start_stage();
    const float odd[] = {NAN, INFINITY, -INFINITY, -1e30f};
    const gft_color red = gft_color_hex(RED);
    for (size_t i = 0; i < GFT_COUNT(odd); i++) {
        const float x = odd[i];
        gft_draw->rect((gft_rect){x, x, 10, 10}, red, x);
        gft_draw->line((gft_vec2){x, x}, (gft_vec2){x, x}, red, x);
        gft_draw->text("x", (gft_vec2){x, x}, &(gft_text_style){.size = x, .wrap = x});
        gft_draw->debug_line((gft_vec3){x, x, x}, (gft_vec3){x, x, x}, red);
        gft_get(add_sprite(four_colors(), x, x, x), gft_sprite)->frame = INT32_MAX;
    }
    gft_draw->text(NULL, (gft_vec2){0, 0}, NULL);
    gft_draw->rect((gft_rect){1, 2, 3, 4}, red, 0);
    assert_ink(shoot(), (gft_rect){1, 2, 3, 4});
}

TEST(the_built_in_shapes_have_their_outlines) {
    start_stage();
    const gft_entity thing = add_quad(make_material("'unlit': true"), (gft_vec3){0}, 4, WHITE);
    const struct {
        const char *model;
        double square_metres;
    } shapes[] = {{"models/cube.obj", 1},
                  {"models/sphere.obj", M_PI / 4},
                  {"models/capsule.obj", 1 + M_PI / 4},
                  {"models/plane.obj", 1}};
    for (size_t i = 0; i < GFT_COUNT(shapes); i++) {
        const gft_model model = gft_model_load(shapes[i].model);
        gft_get(thing, gft_drawable)->model = model;
        if (i == GFT_COUNT(shapes) - 1) { // a plane faces up
            gft_turn(gft_get(thing, gft_transform), (gft_vec3){1, 0, 0}, 90);
        }
        assert_near(picture_share_near(shoot(), WHITE, 0) / 0.16, shapes[i].square_metres, 0.03);
    }
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_rectangle_covers_exactly_its_pixels_for_one_frame),
        WITH_ENGINE(circles_outlines_and_lines_have_their_areas),
        WITH_ENGINE(layers_order_sprites_and_calls_and_a_pen_clips),
        WITH_ENGINE(a_sprite_is_flipped_turned_and_tinted),
        WITH_ENGINE(a_pixel_exact_sprite_has_only_its_own_colours_wherever_it_is),
        WITH_ENGINE(a_flipbook_walks_an_atlas_and_no_neighbour_bleeds_in),
        WITH_ENGINE(a_region_shows_nothing_of_its_neighbours_at_any_size),
        WITH_ENGINE(a_shrunk_region_is_averaged_and_keeps_its_own_edge),
        WITH_ENGINE(clear_pixels_leave_no_dark_or_coloured_fringe),
        WITH_ENGINE(sprites_of_one_image_are_one_draw),
        WITH_ENGINE(on_one_layer_sprites_are_ordered_by_image_and_then_by_entity),
        WITH_ENGINE(a_canvas_is_scaled_centred_and_scrolled),
        WITH_ENGINE(text_in_the_built_in_font_is_measured_aligned_and_wrapped),
        WITH_ENGINE(text_in_a_loaded_font_is_measured_aligned_and_wrapped),
        WITH_ENGINE(a_text_component_lasts_and_bad_bytes_are_shown_as_something),
        WITH_ENGINE(debug_shapes_show_through_the_world_where_the_camera_sees_them),
        WITH_ENGINE(what_a_step_draws_stays_until_the_next_also_when_time_is_set_back),
        WITH_ENGINE(nonsense_in_calls_spoils_nothing_else),
        WITH_ENGINE(the_built_in_shapes_have_their_outlines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(renderer), uses(draw), uses(frame),
           step);
