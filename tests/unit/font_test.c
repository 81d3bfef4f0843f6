// Loading fonts. The files are the system's: DejaVu Sans, Cantarell and Noto.
// Labels: needs-font
#include "fonts.h"
#include "support/swap.h"

#include <graft/graft.h>

#include <unistd.h>

#define SET "{'modules': ['memory', 'resource', 'font'], 'content': ['.']}"

static const char *const files[] = {TEST_DRIVE "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                    TEST_DRIVE
                                    "/usr/share/fonts/opentype/cantarell/Cantarell-Regular.otf"};

static uint8_t ink_at(const gft_font_data *font, const gft_glyph *glyph, int x, int y) {
    return font->atlas[(uint32_t)(glyph->y + y) * font->atlas_width + (uint32_t)(glyph->x + x)];
}

static const gft_glyph *glyph_of(const gft_font_data *font, uint32_t character) {
    const gft_glyph *glyph = gft_font_glyph(font, character);
    REQUIRE(glyph && glyph->character == character);
    return glyph;
}

TEST(both_formats_give_glyphs_that_stand_on_the_baseline) {
    engine_start(SET);
    for (size_t i = 0; i < GFT_COUNT(files); i++) {
        const gft_font_data *font = gft_font_get(gft_font_load(files[i]));
        const gft_glyph *ell = glyph_of(font, 'L');
        assert_in_range(ell->height, 21, 25);
        assert_true(ell->top == ell->height && ell->left > 0 && ell->advance >= ell->width);
        assert_true(ink_at(font, ell, 1, 5) > 200 && ink_at(font, ell, ell->width - 2, 5) == 0);
        assert_true(glyph_of(font, 'g')->top < glyph_of(font, 'g')->height);
        assert_true(glyph_of(font, ' ')->width == 0 && glyph_of(font, ' ')->advance > 0);
        assert_true(glyph_of(font, 0xc9)->top > ell->top && glyph_of(font, 0x416)->width > 0);
        assert_null(gft_font_glyph(font, 0x4e00));
        assert_in_range(font->line_height, font->ascent, 48);
    }
}

TEST(the_built_in_font_stands_in_and_a_half_written_one_keeps_the_last) {
    swap_prepare("font");
    engine_start(SET);
    const gft_font font = gft_font_load("a.ttf");
    const gft_font_data *dots = gft_font_get(font);
    assert_int_equal(dots->glyph_count, 95);
    assert_true(ink_at(dots, glyph_of(dots, 'L'), 0, 3) &&
                !ink_at(dots, glyph_of(dots, 'L'), 4, 3));
    gft_test_await_news("resource.failed");
    sandbox_copy(files[1], "a.ttf");
    gft_test_await_news("resource.reloaded");
    swap_module("font");
    gft_bytes bytes = sandbox_read_bytes("a.ttf");
    bytes.size -= 100;
    sandbox_write_bytes("a.ttf", bytes);
    assert_contains(gft_test_await_news("resource.failed"), "cut short");
    assert_true(gft_font_get(font)->glyph_count > 500);
}

TEST(the_atlas_has_the_size_of_the_setting) {
    engine_start("{'modules': ['memory', 'resource', 'font'], 'settings': {'font': {'size': 8}}}");
    const gft_font_data *font = gft_font_get(gft_font_load(FONT_FIXTURES "pixels.ttf"));
    const gft_glyph *letter = glyph_of(font, 'H');
    assert_true(font->line_height == 8 && font->ascent == 7 && letter->width == 4 &&
                letter->height == 7 && letter->advance == 5);
    assert_true(ink_at(font, letter, 1, 3) == 255 && ink_at(font, letter, 1, 2) == 0);
}

TEST(a_collection_and_a_font_of_images_load_and_a_cut_one_is_refused) {
    engine_start(SET);
    const char *const paths[] = {NOTO_CJK, NOTO_EMOJI};
    for (size_t i = 0; i < GFT_COUNT(paths); i++) {
        const gft_font_data *font = gft_font_get(style_of(paths[i], 20).font);
        assert_int_equal(gft_font_glyph(font, 'A') != NULL, i == 0);
        assert_true(font->line_height > font->ascent && font->ascent > 32);
        sandbox_copy(paths[i], "whole");
        const gft_bytes half = {sandbox_read_bytes("whole").data, 5000000};
        const gft_handle cut =
            gft_resource->create(gft_type_of(gft_font), sandbox_format("%zu", i), half, NULL);
        assert_contains(gft_resource->info(cut).error, "cut short");
    }
}

GFT_STRUCT(Label, (gft_font, font));

static bool copy_dot_font(gft_load *load) {
    load->data = gft_font_get((gft_font){0});
    return true;
}

TEST(a_font_that_was_made_in_code_comes_back_from_a_stored_value) {
    const char *set = "{'modules': ['memory', 'resource', 'font', 'storage', 'ecs', 'scene', "
                      "'draw'], 'settings': "
                      "{'storage': {'folder': 'kept'}}}";
    engine_start(set);
    const gft_handle made =
        gft_resource->create(gft_type_of(gft_font), "dots", (gft_bytes){0}, copy_dot_font);
    Label label = {gft_handle_as(gft_font, made)};
    assert_true(gft_storage->write("label.json", gft_type_of(Label), &label, NULL) &&
                gft_test_stop());
    engine_start(set);
    assert_true(gft_storage->read("label.json", gft_type_of(Label), &label, NULL));
    const gft_font_data *font = gft_font_get(label.font), *dots = gft_font_get((gft_font){0});
    assert_true(font != dots && font->ascent == dots->ascent &&
                font->glyph_count == dots->glyph_count);
    assert_int_equal(gft_font_glyph(font, 'Q')->x, gft_font_glyph(dots, 'Q')->x);
    assert_memory_equal(font->atlas, dots->atlas, (size_t)dots->atlas_width * dots->atlas_height);
}

int main(void) {
    if (access(TEST_MODULE_DIR "/font" DOT_LIBRARY, R_OK) || access(files[0], R_OK) ||
        access(files[1], R_OK)) {
        print_message("it needs the font module, %s and %s\n", files[0], files[1]);
        return TEST_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(both_formats_give_glyphs_that_stand_on_the_baseline),
        WITH_ENGINE(the_built_in_font_stands_in_and_a_half_written_one_keeps_the_last),
        WITH_ENGINE(the_atlas_has_the_size_of_the_setting),
        WITH_ENGINE(a_collection_and_a_font_of_images_load_and_a_cut_one_is_refused),
        WITH_ENGINE(a_font_that_was_made_in_code_comes_back_from_a_stored_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(storage));
