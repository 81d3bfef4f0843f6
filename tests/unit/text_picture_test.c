// Text in loaded fonts, judged by its pixels. The picture is 200 by 200.
// Labels: needs-renderer needs-font
#include "fonts.h"
#include "ink.h"

enum { ORANGE = 0xff8000, YELLOW = 0xffff00, PURPLE = 0x800080 };

static picture shoot_text(const char *text, gft_text_style style) {
    gft_draw->text(text, (gft_vec2){0}, &style);
    return shoot();
}

// 'u' for a triangle that points up, 'd' for one that points down, and 's' for a square.
static const char *shapes_in(picture shot, int count) {
    const char *shapes = "";
    for (int i = 0; i < count; i++) {
        const bool top = pixel_of(shot, 36 * i + 9, 7) == WHITE,
                   bottom = pixel_of(shot, 36 * i + 9, 30) == WHITE;
        shapes = sandbox_format("%s%c", shapes,
                                top && bottom ? 's'
                                : top         ? 'd'
                                : bottom      ? 'u'
                                              : '-');
    }
    return shapes;
}

TEST(any_script_is_drawn_in_its_direction) {
    start_stage();
    assert_string_equal(shapes_in(shoot_text("A开始", style_of(FONT_FIXTURES "cjk.ttf", 40)), 4),
                        "sud-");
    assert_string_equal(shapes_in(shoot_text("אב", style_of(FONT_FIXTURES "rtl.ttf", 40)), 3),
                        "du-");
    assert_lacks(gft_test_log(), "warning");
}

// The square is 0.7 of a line high, and stands on a baseline that is 26/32 of the way down.
TEST(large_text_is_sharp_also_when_it_is_the_canvas_that_enlarges_it) {
    start_stage();
    gft_text_style style = style_of(FONT_FIXTURES "cjk.ttf", 200);
    for (int i = 0; i < 2; i++) {
        const picture shot = shoot_text("A", style);
        assert_ink(shot, (gft_rect){20, 23, 140, 140});
        assert_near(picture_share_near(shot, WHITE, 0) + picture_share_near(shot, BLACK, 0), 1, 0);
        gft_add(gft_scene->spawn(NULL), gft_canvas)->size = (gft_vec2){20, 20};
        style.size = 20;
    }
}

TEST(a_pixel_font_is_sharp_at_multiples_of_its_size_wherever_it_is) {
    start_stage();
    for (int times = 1; times <= 5; times++) {
        gft_text_style style = style_of(FONT_FIXTURES "pixels.ttf", 8 * (float)times);
        style.align = GFT_ALIGN_CENTER;
        gft_draw->text("HHH", (gft_vec2){100.3f, 20.4f}, &style);
        const picture shot = shoot();
        assert_near(40000 * picture_share_near(shot, WHITE, 0), 3 * 16 * times * times, 0.01);
        assert_near(picture_share_near(shot, WHITE, 0) + picture_share_near(shot, BLACK, 0), 1,
                    1e-9);
    }
}

TEST(emoji_keep_their_colours_and_fade_with_the_text) {
    start_stage();
    gft_text_style style = style_of(FONT_FIXTURES "emoji.ttf", 200);
    style.color = gft_color_hex(BLUE);
    assert_pixel(shoot_text("😀", style), 0.5, 0.5, ORANGE);
    style.color.a = 0.5f;
    assert_pixel(shoot_text("😀", style), 0.5, 0.5, 0x804000);
    const float sizes[] = {16, 60, 180};
    for (size_t i = 0; i < GFT_COUNT(sizes); i++) {
        const picture shot = shoot_text("🟥", style_of(NOTO_EMOJI, sizes[i]));
        assert_hue(shot, sizes[i] / 400, sizes[i] / 400, 'r');
        assert_near(ink_of(shot).height, 0.92 * sizes[i], 0.05 * sizes[i] + 1);
    }
}

TEST(a_graph_of_paints_gives_gradients_transforms_and_blends) {
    // The middles of the quarters: top left, top right, bottom left and bottom right.
    static const struct {
        const char *letter;
        uint32_t colors[4];
    } paints[] = {
        {"a", {0xbf0040, 0x4000bf, 0xbf0040, 0x4000bf}},
        {"b", {PURPLE, PURPLE, PURPLE, PURPLE}},
        {"c", {BLUE, BLUE, RED, BLUE}},
        {"d", {0x9f0060, 0xdf0020, 0x60009f, 0x2000df}},
        {"e", {RED, GREEN, RED, RED}},
        {"f", {RED, RED, RED, GREEN}},
        {"g", {GREEN, RED, RED, RED}},
        {"h", {GREEN, GREEN, RED, RED}},
        {"i", {BLACK, BLACK, GREEN, BLACK}},
        {"j", {GREEN, GREEN, YELLOW, GREEN}},
        {"k", {BLACK, BLACK, 0xbf0040, BLACK}},
        {"l", {BLUE, BLUE, BLUE, BLUE}}, // which holds itself
        {"m", {RED, RED, WHITE, RED}},
        {"n", {BLACK, GREEN, BLACK, GREEN}},
        {"o", {GREEN, GREEN, 0x008200, GREEN}},

    };
    start_stage();
    gft_text_style style = style_of(FONT_FIXTURES "paints.ttf", 200);
    for (size_t i = 0; i < GFT_COUNT(paints); i++) {
        const picture shot = shoot_text(paints[i].letter, style);
        for (int quarter = 0; quarter < 4; quarter++) {
            const uint32_t seen = pixel_of(shot, quarter % 2 ? 150 : 50, quarter < 2 ? 50 : 150);
            if (!color_near(seen, paints[i].colors[quarter], 3)) {
                FAIL("quarter %d of %s is %06x", quarter, paints[i].letter, seen);
            }
        }
    }
    style.color = gft_color_hex(PURPLE);
    assert_pixel(shoot_text("m", style), 0.25, 0.75, PURPLE);
}

TEST(an_outline_surrounds_the_letters_and_fades_without_showing_through) {
    start_stage();
    gft_text_style style = style_of(FONT_FIXTURES "cjk.ttf", 200);
    const gft_vec2 size = gft_draw->measure("A", &style);
    style.outline = 10;
    style.outline_color = RED;
    assert_near(gft_draw->measure("A", &style).x, size.x, 0);
    picture shot = shoot_text("A", style);
    assert_ink(shot, (gft_rect){10, 13, 160, 160});
    assert_near(40000 * picture_share_near(shot, WHITE, 0), 140 * 140, 0.01);
    assert_true(pixel_of(shot, 10, 90) == RED && pixel_of(shot, 14, 17) == RED &&
                pixel_of(shot, 11, 14) == BLACK);
    style.color = (gft_color){0, 0, 1, 0.5f};
    shot = shoot_text("A", style);
    assert_true(color_near(pixel_of(shot, 90, 90), 0x000080, 1) &&
                color_near(pixel_of(shot, 15, 90), 0x800000, 1));
    // No outline covers the letter before it.
    style = style_of(FONT_FIXTURES "cjk.ttf", 100);
    style.outline = 30;
    assert_near(40000 * picture_share_near(shoot_text("AA", style), WHITE, 0), 2 * 70 * 70, 0.01);
}

static bool copy_font(gft_load *load) {
    gft_font_data *copy = gft_new(load->allocator, gft_font_data, 1);
    *copy = *gft_font_get(gft_font_load(FONT_FIXTURES "cjk.ttf"));
    load->data = copy;
    return true;
}

TEST(a_font_that_was_made_in_code_and_the_built_in_one_have_outlines_too) {
    start_stage();
    const gft_handle made =
        gft_resource->create(gft_type_of(gft_font), "copy", (gft_bytes){0}, copy_font);
    const gft_font fonts[] = {gft_handle_as(gft_font, made), {0}};
    for (size_t i = 0; i < GFT_COUNT(fonts); i++) {
        const gft_entity entity = gft_scene->spawn(NULL);
        gft_get(entity, gft_transform)->position = (gft_vec3){50, 50, 0};
        gft_set(entity, gft_text, .text = "A", .font = fonts[i], .size = 32);
        const gft_rect plain = ink_of(shoot());
        gft_set(entity, gft_text_outline, .width = 4, .color = {0, 1, 0, 1});
        const picture shot = shoot();
        assert_near(ink_of(shot).width, plain.width + 8, 1);
        assert_true(picture_share_near(shot, GREEN, 0) > 0.005 &&
                    picture_share_near(shot, WHITE, 0) > 0.001);
        gft_scene->destroy(entity);
    }
}

TEST(glyphs_on_many_pages_are_all_drawn_also_after_the_cache_was_emptied) {
    start_stage();
    const gft_text_style square = style_of(FONT_FIXTURES "cjk.ttf", 40),
                         emoji = style_of(FONT_FIXTURES "emoji.ttf", 40);
    for (int frame = 0; frame < 30; frame++) {
        gft_text_style large = square;
        for (int i = 0; i < 3; i++) {
            large.size = (float)(600 + frame * 3 + i);
            gft_draw->text("A", (gft_vec2){100, 100}, &large);
        }
        gft_draw->text("😀", (gft_vec2){0, 40}, &emoji);
        const picture shot = shoot_text("开始", square);
        assert_string_equal(shapes_in(shot, 2), "ud");
        assert_true(pixel_of(shot, 195, 195) == WHITE &&
                    color_near(pixel_of(shot, 18, 58), ORANGE, 1));
    }
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(any_script_is_drawn_in_its_direction),
        WITH_ENGINE(large_text_is_sharp_also_when_it_is_the_canvas_that_enlarges_it),
        WITH_ENGINE(a_pixel_font_is_sharp_at_multiples_of_its_size_wherever_it_is),
        WITH_ENGINE(emoji_keep_their_colours_and_fade_with_the_text),
        WITH_ENGINE(a_graph_of_paints_gives_gradients_transforms_and_blends),
        WITH_ENGINE(an_outline_surrounds_the_letters_and_fades_without_showing_through),
        WITH_ENGINE(a_font_that_was_made_in_code_and_the_built_in_one_have_outlines_too),
        WITH_ENGINE(glyphs_on_many_pages_are_all_drawn_also_after_the_cache_was_emptied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(renderer), uses(draw));
