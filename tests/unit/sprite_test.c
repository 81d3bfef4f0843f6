// Sorted, repeating, sliced, blended and shaded sprites, tiles and pixel art, judged by their
// pixels. The picture is 200 by 200.
// Labels: needs-renderer
#include "ink.h"

enum { YELLOW = 0xffff00, GREY = 0x808080, MAGENTA = 0xff00ff };

static gft_image make_image(const char *name, int width, int height, const uint32_t *colors) {
    picture_write(name, width, height, colors);
    return gft_image_load(name);
}

static gft_image quarters(void) {
    return make_image("four.png", 2, 2, (const uint32_t[]){RED, GREEN, BLUE, YELLOW});
}

// Its top left corner is at the entity.
static gft_entity add_sprite(gft_image image, gft_rect rect, uint32_t tint) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_get(entity, gft_transform)->position = (gft_vec3){rect.x, rect.y, 0};
    gft_set(entity, gft_sprite, .image = image, .size = {rect.width, rect.height}, .pivot = {0, 0},
            .tint = gft_color_hex(tint), .pixel_exact = true);
    return entity;
}

static gft_entity add_block(float x, float y, uint32_t color) {
    return add_sprite((gft_image){0}, (gft_rect){x, y, 20, 20}, color);
}

// A letter for each pixel of a row, from `x` on.
static const char *row_of(picture shot, int x, int y, int count) {
    const char *text = "";
    for (int i = x; i < x + count; i++) {
        const uint32_t color = pixel_of(shot, i, y);
        const int letter = color == YELLOW  ? 'y'
                           : color == WHITE ? 'w'
                           : color == BLACK ? '.'
                                            : color_hue(color);
        text = sandbox_format("%s%c", text, letter);
    }
    return text;
}

TEST(on_a_layer_that_sorts_by_y_the_lower_is_in_front_and_children_go_with_their_parent) {
    start_stage();
    const gft_entity hat = add_block(0, -12, BLUE), near = add_block(50, 60, RED);
    add_block(45, 55, GREEN);
    gft_scene->set_parent(hat, near, NULL);
    assert_int_equal(pixel_of(shoot(), 55, 70), GREEN);
    gft_set(gft_scene->spawn(NULL), gft_canvas_layer, .sort_by_y = true);
    picture shot = shoot();
    assert_int_equal(pixel_of(shot, 55, 70), RED);
    assert_int_equal(pixel_of(shot, 55, 62), BLUE);
    gft_get(near, gft_transform)->position.y = 54;
    shot = shoot();
    assert_int_equal(pixel_of(shot, 55, 58), GREEN);
    assert_int_equal(pixel_of(shot, 55, 70), GREEN);
}

TEST(a_trimmed_frame_keeps_its_place_also_when_it_is_flipped) {
    start_stage();
    picture_write("hero.png", 4, 1, (const uint32_t[]){WHITE, RED, GREEN, WHITE});
    sandbox_write_json("hero.json", "{'frames': [{'frame': {'x': 1, 'y': 0, 'w': 2, 'h': 1},"
                                    " 'spriteSourceSize': {'x': 1, 'y': 2, 'w': 2, 'h': 1},"
                                    " 'sourceSize': {'w': 8, 'h': 4}}], 'meta': {}}");
    const gft_entity hero =
        add_sprite(gft_image_load("hero.json"), (gft_rect){10, 10, 0, 0}, WHITE);
    assert_string_equal(row_of(shoot(), 10, 12, 8), ".rg.....");
    gft_get(hero, gft_sprite)->flip_x = gft_get(hero, gft_sprite)->flip_y = true;
    assert_string_equal(row_of(shoot(), 10, 11, 8), ".....gr.");
    gft_get(hero, gft_sprite)->size = (gft_vec2){16, 4};
    gft_add(hero, gft_repeat);
    assert_string_equal(row_of(shoot(), 10, 11, 16), ".....gr......gr.");
}

TEST(an_image_repeats_within_its_sprite_or_without_end) {
    start_stage();
    const gft_entity entity = add_sprite(quarters(), (gft_rect){10, 10, 5, 3}, WHITE);
    gft_add(entity, gft_repeat);
    assert_string_equal(row_of(shoot(), 9, 11, 7), ".bybyb.");
    assert_ink(shoot(), (gft_rect){10, 10, 5, 3});
    gft_get(entity, gft_repeat)->offset = (gft_vec2){1, -3};
    assert_string_equal(row_of(shoot(), 9, 11, 7), ".grgrg.");

    gft_get(entity, gft_repeat)->endless_x = true;
    gft_get(entity, gft_transform)->position.x = -90000;
    assert_ink(shoot(), (gft_rect){0, 10, 200, 3});
    assert_in_range(count_frame().quads, 200, 210);
    assert_int_equal(count_frame().quad_draws, 1);
}

TEST(a_nine_slice_keeps_its_corners_and_stretches_or_repeats_the_rest) {
    start_stage();
    const gft_image image = make_image("frame.png", 4, 3,
                                       (const uint32_t[]){RED, GREEN, BLUE, YELLOW, BLUE, WHITE,
                                                          WHITE, GREEN, YELLOW, RED, RED, RED});
    const gft_entity entity = add_sprite(image, (gft_rect){10, 10, 8, 30}, WHITE);
    gft_set(entity, gft_nine_slice, 1, 1, 1, 1);
    const picture shot = shoot();
    assert_string_equal(row_of(shot, 10, 10, 9), "rgggbbby.");
    assert_string_equal(row_of(shot, 10, 38, 9), "bwwwwwwg.");
    assert_string_equal(row_of(shot, 10, 39, 9), "yrrrrrrr.");
    gft_add(entity, gft_repeat);
    assert_string_equal(row_of(shoot(), 10, 10, 9), "rgbgbgby.");
    gft_set(entity, gft_nine_slice, 2, 1, 2, 1);
    gft_get(entity, gft_sprite)->size.x = 2;
    assert_ink(shoot(), (gft_rect){10, 10, 2, 30});
}

TEST(tiles_and_copies_leave_no_seam_at_any_zoom_or_turn) {
    start_stage();
    const gft_image black = make_image("black.png", 8, 8, (const uint32_t[64]){0});
    const gft_entity eye = gft_scene->spawn(NULL);
    gft_set(eye, gft_canvas, .size = {200, 200}, .background = gft_color_hex(WHITE));
    gft_set(eye, gft_camera_2d, .offset = {4100.25f, 4100.5f});
    const float zooms[] = {1, 1.125f, 1.37f, 2.5f, 3.3f, 0.93f};
    for (size_t i = 0; i < 2 * GFT_COUNT(zooms); i++) {
        gft_get(eye, gft_camera_2d)->zoom = zooms[i / 2];
        for (int tile = 0; tile < 30 * 30; tile++) {
            const int column = tile % 30, row = tile / 30;
            gft_draw->image(black,
                            (gft_rect){3980 + 8 * (float)column, 3980 + 8 * (float)row, 8, 8},
                            &(gft_image_style){.tint = {1, 1, 1, 0.5f},
                                               .rotation = 90 * (float)(tile % 7 - 3),
                                               .pixel_exact = i % 2});
        }
        assert_near(picture_share_near(shoot(), GREY, 1), 1, 0);
    }
    const gft_entity ground = add_sprite(black, (gft_rect){4000, 4000, 0, 0}, WHITE);
    gft_set(ground, gft_repeat, .endless_x = true, .endless_y = true);
    gft_turn(gft_get(ground, gft_transform), (gft_vec3){0, 0, 1}, 31);
    assert_near(picture_share_near(shoot(), BLACK, 1), 1, 0.001);
}

TEST(each_blend_mode_combines_the_colours_in_its_way) {
    start_stage();
    add_sprite((gft_image){0}, (gft_rect){0, 0, 200, 200}, 0x804020);
    const uint32_t expected[] = {0x4080c0, 0xc0c0e0, 0x202018, 0xa0a0c8, 0x400000};
    for (gft_blend blend = GFT_BLEND_NORMAL; blend <= GFT_BLEND_SUBTRACT; blend++) {
        gft_set(add_block(20 * (float)blend, 0, 0x4080c0), gft_sprite_effect, .blend = blend);
    }
    gft_get(add_block(0, 50, GREEN), gft_sprite)->layer = 1;
    const picture shot = shoot();
    for (size_t i = 0; i < GFT_COUNT(expected); i++) {
        assert_pixel(shot, 0.05 + 0.1 * (double)i, 0.05, expected[i]);
    }
    assert_pixel(shot, 0.05, 0.3, GREEN);
}

static const char flash[] =
    "#include \"shaders/sprite.glsl\"\n"
    "#ifdef FRAGMENT\n"
    "uniform vec3 glow = vec3(1);\n"
    "void paint(inout Sprite sprite) {\n"
    "    vec3 beside = image_at(sprite.uv + vec2(sprite.texel.x, 0)).rgb;\n"
    "    sprite.color.rgb = mix(beside, glow, sprite.values.x + frame.seconds * 1e-9);\n"
    "}\n"
    "#endif\n";

TEST(sprites_with_one_shader_are_one_draw_whatever_their_values_and_follow_its_edits) {
    start_stage();
    sandbox_write("flash.glsl", flash);
    const gft_image image = quarters();
    const gft_shader shader = gft_shader_load("flash.glsl");
    const gft_material blue =
        make_material("'shader': 'flash.glsl', 'parameters': {'glow': '#00f'}");
    for (int i = 0; i < 30; i++) {
        const gft_entity entity = add_sprite(image, (gft_rect){2 * (float)i, 0, 0, 0}, WHITE);
        if (i % 3) {
            gft_set(entity, gft_sprite_effect, .shader = i % 3 == 1 ? shader : (gft_shader){0},
                    .material = i % 3 == 2 ? blue : (gft_material){0}, .values.x = i >= 3);
        }
    }
    assert_string_equal(row_of(shoot(), 0, 0, 12), "rgggggrgwwbb");
    assert_int_equal(count_frame().quad_draws, 3);
    sandbox_edit("flash.glsl", "vec3(1)", "vec3(1, 1, 0)");
    gft_test_until(pixel_of(shoot(), 8, 0) == YELLOW);
    assert_lacks(gft_test_log(), "error");
}

TEST(a_material_tints_and_a_shader_that_cannot_draw_sprites_is_magenta) {
    start_stage();
    sandbox_write("broken.glsl", "nonsense");
    gft_set(add_block(0, 180, WHITE), gft_sprite_effect,
            .material = make_material("'base_color': '#0f0'"));
    gft_set(add_block(20, 180, WHITE), gft_sprite_effect, .shader = gft_shader_load("broken.glsl"));
    gft_set(add_block(40, 180, WHITE), gft_sprite_effect,
            .shader = gft_shader_load("shaders/vignette.glsl"));
    gft_test_step(2);
    const picture shot = shoot();
    assert_int_equal(pixel_of(shot, 10, 190), GREEN);
    assert_int_equal(pixel_of(shot, 30, 190), MAGENTA);
    assert_int_equal(pixel_of(shot, 50, 190), MAGENTA);
    assert_int_equal(
        count_of(gft_test_log(), "vignette.glsl is a sprite's shader, but cannot draw one"), 1);
}

TEST(pixel_art_keeps_a_turned_sprite_on_the_grid_below_its_sharp_layers) {
    start_stage();
    const gft_entity canvas = gft_scene->spawn(NULL);
    gft_set(canvas, gft_canvas, .size = {48, 40}, .whole_scale = true, .bars = gft_color_hex(GREY));
    gft_set(canvas, gft_pixel_art, .sharp_from = 5);
    const gft_entity turned = add_sprite(quarters(), (gft_rect){20.4f, 5.3f, 20, 20}, WHITE);
    gft_get(turned, gft_sprite)->pixel_exact = false;
    gft_turn(gft_get(turned, gft_transform), (gft_vec3){0, 0, 1}, 30);
    picture shot = shoot();
    for (int y = 20; y < 180; y++) {
        for (int x = 4; x < 196; x++) {
            assert_int_equal(pixel_of(shot, x, y), pixel_of(shot, x / 4 * 4, y / 4 * 4));
        }
    }
    double drawn = 0;
    const uint32_t colors[] = {RED, GREEN, BLUE, YELLOW};
    for (size_t i = 0; i < GFT_COUNT(colors); i++) {
        assert_near(picture_share_near(shot, colors[i], 0) * 2500, 100, 4);
        drawn += picture_share_near(shot, colors[i], 0);
    }
    assert_near(drawn + picture_share_near(shot, BLACK, 0), 192.0 * 160 / 40000, 1e-9);
    assert_int_equal(pixel_of(shot, 4 + 20 * 4, 20 + 8 * 4), RED);

    gft_draw->pen((gft_pen){.layer = 5});
    gft_draw->rect((gft_rect){0.25f, 0, 0.5f, 1}, gft_color_hex(WHITE), 0);
    shot = shoot();
    assert_string_equal(row_of(shot, 3, 20, 5), "-.ww.");
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(
            on_a_layer_that_sorts_by_y_the_lower_is_in_front_and_children_go_with_their_parent),
        WITH_ENGINE(a_trimmed_frame_keeps_its_place_also_when_it_is_flipped),
        WITH_ENGINE(an_image_repeats_within_its_sprite_or_without_end),
        WITH_ENGINE(a_nine_slice_keeps_its_corners_and_stretches_or_repeats_the_rest),
        WITH_ENGINE(tiles_and_copies_leave_no_seam_at_any_zoom_or_turn),
        WITH_ENGINE(each_blend_mode_combines_the_colours_in_its_way),
        WITH_ENGINE(
            sprites_with_one_shader_are_one_draw_whatever_their_values_and_follow_its_edits),
        WITH_ENGINE(a_material_tints_and_a_shader_that_cannot_draw_sprites_is_magenta),
        WITH_ENGINE(pixel_art_keeps_a_turned_sprite_on_the_grid_below_its_sharp_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(renderer), uses(draw));
