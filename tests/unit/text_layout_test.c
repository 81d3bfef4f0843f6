// Shaping, breaking, measuring and caching text, judged by its carets and quads.
// Labels: needs-font
#include "fonts.h"
#include "support/swap.h"

enum { MOST_CARETS = 256, MIB = 1 << 20 };

static gft_caret carets[MOST_CARETS];

static const char *set_with(const char *font, const char *draw) {
    return sandbox_format("{'modules': ['memory', 'resource', 'image', 'ecs', 'scene', 'font', "
                          "'draw'], 'content': ['.'],"
                          " 'settings': {'font': {%s}, 'draw': {%s}}}",
                          font, draw);
}

static void start(const char *font_settings) {
    engine_start(set_with(font_settings, ""));
}

static uint32_t find_carets(const char *text, gft_text_style style) {
    return gft_draw->carets(text, &style, carets, MOST_CARETS);
}

static float width_of(const char *text, gft_text_style style) {
    return gft_draw->measure(text, &style).x;
}

// The text with a "|" before each line but the first.
static const char *lines_of(const char *text, gft_text_style style, float wrap) {
    style.wrap = wrap;
    const char *lines = "";
    for (uint32_t i = 0, count = find_carets(text, style); i + 1 < count; i++) {
        const bool begins = i > 0 && carets[i].at.y > carets[i - 1].at.y;
        lines =
            sandbox_format("%s%s%.*s", lines, begins ? "|" : "",
                           (int)(carets[i + 1].offset - carets[i].offset), text + carets[i].offset);
    }
    return lines;
}

// What was drawn since the last call.
static gft_draw_list compose(void) {
    static gft_quad quads[4096];
    static gft_glyph_page pages[64];
    gft_draw_list list = *gft_draw->compose(4000, 4000, (const float[16]){0});
    REQUIRE(list.complete && list.quad_count <= GFT_COUNT(quads) &&
            list.page_count <= GFT_COUNT(pages));
    for (uint32_t i = 0; i < list.quad_count; i++) {
        quads[i] = list.quads[i];
    }
    for (uint32_t i = 0; i < list.page_count; i++) {
        pages[i] = list.pages[i];
    }
    list.quads = quads;
    list.pages = pages;
    gft_test_step(1);
    return list;
}

static gft_draw_list quads_of(const char *text, gft_text_style style) {
    gft_draw->text(text, (gft_vec2){1000, 1000}, &style);
    return compose();
}

TEST(pairs_are_kerned_and_ligatures_formed) {
    start("");
    assert_near(width_of("AAAA", style_of(FONT_FIXTURES "kerning.ttf", 40)), 144, 0.01);
    assert_near(width_of("AVAV", style_of(FONT_FIXTURES "kerning.ttf", 40)), 96, 0.01);
    const gft_text_style style = style_of(NOTO_LATIN, 40);
    assert_int_equal(quads_of("ffi", style).quad_count, 1);
    assert_int_equal(quads_of("f\u200cf\u200ci", style).quad_count, 3);
    assert_int_equal(find_carets("ffi", style), 4);
    assert_near(carets[1].at.x * 3, width_of("ffi", style), 0.01);
    assert_near(width_of("\t", style), 4 * width_of(" ", style), 0.01);
    assert_near(width_of("a\r\nb\x01", style), width_of("b", style), 0.01);
    assert_string_equal(gft_test_log(), "");
}

TEST(arabic_joins_and_devanagari_forms_conjuncts_in_a_fallback_font) {
    start(NOTO_FALLBACKS);
    const gft_text_style style = style_of(NOTO_LATIN, 40);
    assert_true(width_of("ببب", style) < 0.75f * 3 * width_of("ب", style));
    assert_near(width_of("بَبُبْ", style), width_of("ببب", style), 0.01);
    assert_int_equal(quads_of("क्ष", style).quad_count, 1);
    assert_string_equal(gft_test_log(), "");
}

TEST(text_from_right_to_left_keeps_its_numbers_and_latin_words_in_order) {
    start("'fallbacks': ['" FONT_FIXTURES "rtl.ttf']");
    const gft_text_style style = style_of(NOTO_LATIN, 40);
    assert_int_equal(find_carets("אב ab ב", style), 8);
    assert_near(carets[0].at.x, width_of("אב ab ב", style), 0.01);
    assert_true(carets[2].at.x < carets[1].at.x && carets[1].at.x < carets[0].at.x);
    assert_true(carets[4].at.x < carets[5].at.x && carets[5].at.x <= carets[3].at.x + 0.01f);
    assert_near(carets[7].at.x, 0, 0.01);
    assert_int_equal(find_carets("a אב 12", style), 8);
    assert_true(carets[6].at.x < carets[7].at.x && carets[7].at.x < carets[4].at.x &&
                carets[4].at.x < carets[3].at.x);
    assert_int_equal(find_carets("אב\rב ab", style), 8);
    assert_true(carets[7].at.x < carets[2].at.x);
    assert_int_equal(find_carets("א\u200bב", style), 4);
    assert_near(carets[2].at.x, carets[1].at.x, 0);
    // Lines are broken in the order of reading, and only then turned round.
    assert_string_equal(lines_of("אא בב אב", style, width_of("אא בב", style)), "אא בב |אב");
}

TEST(brackets_are_turned_round_from_right_to_left) {
    start("");
    const gft_text_style style = style_of(FONT_FIXTURES "rtl.ttf", 100);
    const gft_rect opening = quads_of("(", style).quads[0].region;
    const gft_draw_list list = quads_of("א(ב)", style);
    assert_int_equal(list.quad_count, 4);
    assert_memory_equal(&list.quads[0].region, &opening, sizeof opening);
    assert_memory_not_equal(&list.quads[2].region, &opening, sizeof opening);
}

TEST(chinese_and_japanese_break_anywhere_but_beside_brackets_and_stops) {
    start("");
    const gft_text_style style = style_of(NOTO_CJK, 40);
    const float em = width_of("字", style);
    assert_string_equal(lines_of("开始新的游戏", style, 4.2f * em), "开始新的|游戏");
    assert_string_equal(lines_of("猫である。名前", style, 4.2f * em), "猫であ|る。名前");
    assert_string_equal(lines_of("名前は「無い」", style, 4.2f * em), "名前は|「無い」");
    assert_string_equal(lines_of("あいうちょっと", style, 4.2f * em), "あいう|ちょっと");
    assert_string_equal(lines_of("これはGraftです", style, 4.5f * em), "これは|Graftです");
    assert_string_equal(lines_of("새 게임을 시작", style, 4.6f * em), "새 게임을 |시작");
    assert_string_equal(gft_test_log(), "");
}

TEST(words_break_at_spaces_and_hyphens_and_else_between_whole_characters) {
    start("");
    const gft_text_style styles[] = {
        style_of(TEST_DRIVE "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf", 20),
        {.size = 20, .monospace = true}};
    for (size_t i = 0; i < GFT_COUNT(styles); i++) {
        gft_text_style style = styles[i];
        const float wrap = width_of("123456", style);
        assert_string_equal(lines_of("one two  three", style, wrap), "one |two  |three");
        assert_string_equal(lines_of("a well-known", style, wrap), "a |well-|known");
        assert_string_equal(lines_of("abc -123", style, wrap), "abc |-123");
        assert_string_equal(lines_of("a 10\u00a0km", style, wrap), "a |10\u00a0km");
        assert_string_equal(lines_of("abcdee\u0301e\u0301f", style, wrap), "abcdee\u0301|e\u0301f");
        assert_string_equal(lines_of("ab\u00adcdefgh", style, wrap), "ab\u00ad|cdefgh");
        assert_string_equal(lines_of("abcdef\u00adghijklm", style, wrap), "abcdef|\u00adghijkl|m");
        assert_string_equal(lines_of("abc de\u00adf gh", style, wrap), "abc |de\u00adf gh");
        assert_string_equal(lines_of("a\u2028b\u2029c", style, 0), "a\u2028|b\u2029|c");
        assert_int_equal(quads_of("ab\u00adcd", style).quad_count, 4);
        style.wrap = wrap;
        assert_int_equal(quads_of("ab\u00adcdefgh", style).quad_count, 9);
    }
}

TEST(a_caret_never_stands_within_a_letter_with_its_marks_or_an_emoji) {
    start(NOTO_FALLBACKS);
    const char *const whole[] = {
        "e\u0301\u0323",      "👍🏽", "👨\u200d👩\u200d👧", "🇯🇵", "🇫🇷", "1\ufe0f\u20e3",
        "\u1112\u1161\u11ab", "कि"};
    const gft_text_style styles[] = {style_of(NOTO_LATIN, 30), {.size = 30}};
    for (size_t s = 0; s < GFT_COUNT(styles); s++) {
        const char *text = "";
        for (uint32_t i = 0; i < GFT_COUNT(whole); i++) {
            text = sandbox_format("%s%s", text, whole[i]);
            assert_int_equal(find_carets(text, styles[s]), i + 2);
            assert_int_equal(carets[i + 1].offset, strlen(text));
        }
        assert_int_equal(quads_of("👍🏽👨\u200d👩\u200d👧🇯🇵", styles[s]).quad_count,
                         3);
    }
    assert_int_equal(gft_draw->carets("abc", NULL, carets, 2), 2);
    assert_int_equal(gft_draw->carets(NULL, NULL, carets, 2), 1);
}

TEST(an_emoji_font_gives_only_emoji_though_it_has_digits_and_spaces) {
    start("'fallbacks': ['" NOTO_EMOJI "', '" NOTO_LATIN "']");
    const gft_text_style style = style_of(FONT_FIXTURES "rtl.ttf", 40),
                         latin = style_of(NOTO_LATIN, 55);
    assert_near(width_of("1 2", style), width_of("1 2", latin), 0.01);
    const gft_text_style dejavu =
        style_of(TEST_DRIVE "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", 40);
    const char *const texts[] = {"😀", "❤\ufe0f", "❤", "😀\ufe0e", "1"};
    for (size_t i = 0; i < GFT_COUNT(texts); i++) {
        gft_draw->text(texts[i], (gft_vec2){0}, &dejavu);
        const gft_draw_list *list = gft_draw->compose(100, 100, (const float[16]){0});
        assert_int_equal(list->pages[list->batches[0].page].is_color, i < 2);
        gft_test_step(1);
    }
}

static bool make_atlas_font(gft_load *load) {
    static const uint8_t ink[] = {255};
    static const gft_glyph glyphs[] = {{0x80, .width = 1, .height = 1, .advance = 3},
                                       {0xe01, .width = 1, .height = 1, .advance = 5},
                                       {0xe33, .width = 1, .height = 1, .advance = 7}};
    static const gft_font_data font = {.ascent = 8,
                                       .line_height = 10,
                                       .glyphs = glyphs,
                                       .glyph_count = 3,
                                       .atlas_width = 1,
                                       .atlas_height = 1,
                                       .atlas = ink};
    load->data = &font;
    return true;
}

TEST(a_font_that_was_made_in_code_shows_all_that_its_atlas_has) {
    start("");
    const gft_handle made =
        gft_resource->create(gft_type_of(gft_font), "made", (gft_bytes){0}, make_atlas_font);
    const gft_text_style style = {.font = gft_handle_as(gft_font, made), .size = 10};
    assert_near(width_of("\xc2\x80กำ", style), 15, 0.001);
    assert_int_equal(quads_of("\xc2\x80กำ", style).quad_count, 3);
    assert_string_equal(gft_test_log(), "");
}

TEST(the_built_in_font_has_all_of_ascii) {
    start("");
    const gft_rect box = quads_of("一", (gft_text_style){0}).quads[0].region;
    for (int letter = '!'; letter <= '~'; letter++) {
        const gft_draw_list list = quads_of(sandbox_format("%c", letter), (gft_text_style){0});
        assert_true(list.quads[0].region.width != box.width ||
                    list.quads[0].region.height != box.height ||
                    width_of(sandbox_format("%c", letter), (gft_text_style){0}) !=
                        width_of("一", (gft_text_style){0}));
    }
}

TEST(a_missing_glyph_is_reported_once_and_a_flood_of_them_is_cut_short) {
    swap_prepare("draw");
    start("");
    const gft_text_style style = style_of(FONT_FIXTURES "kerning.ttf", 40);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(quads_of(sandbox_format("A 一Z一%*s", i, ""), style).quad_count, 4);
        swap_module("draw");
    }
    assert_int_equal(
        count_of(gft_test_log(), "kerning.ttf has no glyph for U+4E00 \"一\"; add a font"), 1);
    assert_int_equal(count_of(gft_test_log(), "no glyph for U+005A"), 1);
    assert_int_equal(count_of(gft_test_log(), "no glyph"), 2);
    assert_true(width_of("\xff", (gft_text_style){0}) > 0);
    assert_contains(gft_test_log(), "save the text as UTF-8");
    gft_test_clear_log();
    width_of("あいうえおかきくけこさしすせそたちつてとなにぬねの", (gft_text_style){0});
    assert_int_equal(count_of(gft_test_log(), "The built-in font has no glyph"), 19);
    assert_int_equal(count_of(gft_test_log(), "No more are listed"), 1);
}

TEST(text_follows_an_edited_font_and_edited_settings_and_outlasts_a_swap) {
    sandbox_copy(FONT_FIXTURES "kerning.ttf", "a.ttf");
    swap_prepare("font");
    start("");
    const gft_text_style style = style_of("a.ttf", 40);
    assert_near(width_of("AVAV", style), 96, 0.01);
    const uint64_t before = quads_of("A", style).glyph_version;
    sandbox_copy(FONT_FIXTURES "cjk.ttf", "a.ttf");
    gft_test_await_news("resource.reloaded");
    assert_true(width_of("AVAV", style) > 100 && quads_of("A", style).glyph_version != before);
    swap_module("font");
    assert_near(width_of("开始", style), 72, 0.01);
    assert_true(width_of("אב", style) < 60);
    sandbox_write_json("graft.json", set_with("'fallbacks': ['" FONT_FIXTURES "rtl.ttf']", ""));
    gft_test_until(gft_abs(width_of("אב", style) - 72) < 0.01f);
}

TEST(the_language_chooses_among_the_forms_of_a_han_character) {
    uint64_t versions[3];
    const char *const languages[] = {"", "'language': 'ja'", "'language': 'zh-Hans'"};
    for (size_t i = 0; i < GFT_COUNT(languages); i++) {
        start(languages[i]);
        gft_draw->text("直", (gft_vec2){0}, (const gft_text_style[]){style_of(NOTO_CJK, 40)});
        const gft_draw_list *list = gft_draw->compose(100, 100, (const float[16]){0});
        versions[i] = gft_hash_bytes(list->glyphs, (size_t)list->glyph_rows * GFT_GLYPHS_SIDE);
        assert_true(gft_test_stop());
    }
    assert_true(versions[0] == versions[1] && versions[1] != versions[2]);
}

static const char *random_text(gft_random *random) {
    static const char *const pieces[] = {
        "office",  "AVATAR", " ",      " ",      "  ",     "\n",     "well-known", "مرحبا",
        "بالعالم", "(",      ")",      "123",    "日本語", "。",     "हिन्दी",      "👍🏽",
        "e\u0301", "\t",     "\u00ad", "\u200b", "\xff",   "\u202e", "ᚠ"};
    const char *text = "";
    for (int i = gft_random_int(random, 0, 14); i > 0; i--) {
        text =
            sandbox_format("%s%s", text, pieces[gft_random_int(random, 0, GFT_COUNT(pieces) - 1)]);
    }
    return text;
}

TEST(any_text_is_drawn_within_its_measure_which_holds_it_when_wrapped_to_that) {
    start(NOTO_FALLBACKS);
    const gft_text_style noto = style_of(NOTO_LATIN, 24);
    gft_random random = gft_random_seeded(21);
    for (int round = 0; round < 300; round++) {
        const char *text = random_text(&random);
        gft_text_style style = round % 4 ? noto : (gft_text_style){.size = 24};
        const gft_vec2 unwrapped = gft_draw->measure(text, &style);
        style.wrap = unwrapped.x;
        assert_near(gft_draw->measure(text, &style).y, unwrapped.y, 0);
        style.wrap = gft_random_float(&random, 40, 200);
        style.align = (gft_align)(round % 3);
        const gft_vec2 size = gft_draw->measure(text, &style);
        assert_true(size.x <= style.wrap + 0.01f || strpbrk(text + strlen(text) - 1, " \t") ||
                    strstr(text, " \n") || strstr(text, "\t\n"));
        const gft_rect box = {1000 - size.x * (float)style.align / 2, 1000, size.x, size.y};
        const gft_draw_list list = quads_of(text, style);
        for (uint32_t i = 0; i < list.quad_count; i++) {
            const gft_quad *quad = &list.quads[i];
            assert_true(quad->corner.x > box.x - 12 &&
                        quad->corner.x + quad->across.x < box.x + box.width + 12);
            assert_true(quad->corner.y > box.y - 12 &&
                        quad->corner.y + quad->down.y < box.y + box.height + 12);
        }
        const uint32_t count = find_carets(text, style);
        assert_true(carets[0].offset == 0 && carets[count - 1].offset == strlen(text));
        assert_near(carets[count - 1].at.y + style.size, size.y, 0);
        for (uint32_t i = 0; i < count; i++) {
            assert_true(i == 0 || carets[i].offset > carets[i - 1].offset);
            assert_true(1000 + carets[i].at.x > box.x - 0.01f &&
                        1000 + carets[i].at.x < box.x + box.width + 0.01f);
        }
    }
}

static size_t bytes_of_pages(const gft_draw_list *list) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < list->page_count; i++) {
        bytes += (size_t)MIB * (list->pages[i].is_color ? 4 : 1);
    }
    return bytes;
}

static void draw_han(gft_text_style style, uint32_t first, uint32_t count) {
    for (uint32_t code = 0x4e00 + first; code < 0x4e00 + first + count; code++) {
        const char text[] = {(char)(0xe0 | code >> 12), (char)(0x80 | (code >> 6 & 0x3f)),
                             (char)(0x80 | (code & 0x3f)), 0};
        gft_draw->text(text, (gft_vec2){0}, &style);
    }
}

TEST(the_glyph_cache_keeps_to_its_budget_and_no_glyph_is_lost) {
    engine_start(set_with("", "'glyph_bytes': 2097152"));
    const gft_text_style style = style_of(NOTO_CJK, 300);
    for (uint32_t frame = 0; frame < 20; frame++) {
        draw_han(style, frame * 10, 10);
        const gft_draw_list list = compose();
        assert_true(list.quad_count == 10 && bytes_of_pages(&list) <= 2 * (size_t)MIB);
        assert_near(list.quads[9].region.width, list.quads[9].across.x, 0);
    }
    // More than fit at once are stretched, and are not rasterised again in each frame.
    uint64_t version = 0;
    for (int frame = 0; frame < 3; frame++) {
        draw_han(style, 0, 200);
        const gft_draw_list list = compose();
        assert_true(list.quad_count == 200 && bytes_of_pages(&list) <= 2 * (size_t)MIB);
        assert_true(list.quads[9].region.width < list.quads[9].across.x &&
                    (frame == 0 || list.glyph_version == version));
        version = list.glyph_version;
    }
    compose();
    const gft_quad sharp = quads_of("字", style).quads[0];
    assert_near(sharp.region.width, sharp.across.x, 0);
}

TEST(absurd_sizes_and_outlines_are_drawn_or_left_out) {
    start(NOTO_FALLBACKS);
    const float numbers[] = {1e-9f, 0.3f, 700, 5000, 1e30f, INFINITY, NAN, -5};
    gft_text_style style = style_of(NOTO_LATIN, 20);
    for (size_t i = 0; i < GFT_COUNT(numbers) * GFT_COUNT(numbers); i++) {
        style.size = numbers[i % GFT_COUNT(numbers)];
        style.outline = style.wrap = numbers[i / GFT_COUNT(numbers)];
        const uint32_t count = quads_of("W😀\ufdfdᚠ", style).quad_count;
        assert_true(count <= 8 && (count > 0 || style.size != 700));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(pairs_are_kerned_and_ligatures_formed),
        WITH_ENGINE(arabic_joins_and_devanagari_forms_conjuncts_in_a_fallback_font),
        WITH_ENGINE(text_from_right_to_left_keeps_its_numbers_and_latin_words_in_order),
        WITH_ENGINE(brackets_are_turned_round_from_right_to_left),
        WITH_ENGINE(chinese_and_japanese_break_anywhere_but_beside_brackets_and_stops),
        WITH_ENGINE(words_break_at_spaces_and_hyphens_and_else_between_whole_characters),
        WITH_ENGINE(a_caret_never_stands_within_a_letter_with_its_marks_or_an_emoji),
        WITH_ENGINE(an_emoji_font_gives_only_emoji_though_it_has_digits_and_spaces),
        WITH_ENGINE(a_font_that_was_made_in_code_shows_all_that_its_atlas_has),
        WITH_ENGINE(the_built_in_font_has_all_of_ascii),
        WITH_ENGINE(a_missing_glyph_is_reported_once_and_a_flood_of_them_is_cut_short),
        WITH_ENGINE(text_follows_an_edited_font_and_edited_settings_and_outlasts_a_swap),
        WITH_ENGINE(the_language_chooses_among_the_forms_of_a_han_character),
        WITH_ENGINE(any_text_is_drawn_within_its_measure_which_holds_it_when_wrapped_to_that),
        WITH_ENGINE(the_glyph_cache_keeps_to_its_budget_and_no_glyph_is_lost),
        WITH_ENGINE(absurd_sizes_and_outlines_are_drawn_or_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(draw));
