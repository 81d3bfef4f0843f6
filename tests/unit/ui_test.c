// The widgets, used by mouse, keyboard and gamepad, and what is left of that for the game.
// Labels: needs-font
#include "support/swap.h"

#include <graft/graft.h>

#define MODULES \
    "'memory', 'resource', 'image', 'model', 'material', 'ecs', 'scene', 'draw', 'counter', " \
    "'input', 'ui'"
#define SET "{'modules': [" MODULES "]}"

enum { BUTTON, CHECKBOX, SLIDER, FIELD, LIST, TABLE, WIDGETS };

GFT_STATE(Form, form,
    (bool, menu),
    (bool, closed),
    (bool, has_twin),
    (int, clicks),
    (bool, checked),
    (float, amount),
    (text(8), name, "ab"),
    (int, entries),
    (int, item, -1),
    (uint32_t, first_row),
    (uint32_t, rows_made),
    (fixed(gft_rect, WIDGETS), above), // a thin strip just above each widget
    (int, game_presses),
    (float, game_wheel),
    (int, game_letters));

static void widgets(void) {
    static const char *const items[] = {"a", "b", "c", "d", "e", "f"};
    form->above[BUTTON] = gft_ui->place(1);
    form->clicks += gft_ui->button("Go");
    form->above[CHECKBOX] = gft_ui->place(1);
    gft_ui->checkbox("On", &form->checked);
    form->above[SLIDER] = gft_ui->place(1);
    gft_ui->slider("##amount", &form->amount, 0, 10);
    form->above[FIELD] = gft_ui->place(1);
    form->entries += gft_ui->text_field("##name", form->name, sizeof form->name) == GFT_UI_ENTERED;
    form->above[LIST] = gft_ui->place(1);
    gft_ui->list("items", items, GFT_COUNT(items), &form->item, 3);
    form->above[TABLE] = gft_ui->place(1);
    const gft_ui_rows rows =
        gft_ui->begin_table("big", &(gft_ui_table){.rows = 1000000, .visible_rows = 4});
    for (uint32_t row = rows.first; row < rows.end; row++) {
        gft_ui_print("%u", row);
    }
    gft_ui->end_table();
    form->first_row = rows.first;
    form->rows_made = rows.end - rows.first;
    gft_ui->plot("plot", (const float[]){1, NAN, 3, INFINITY}, 4, 0, 0, 0);
}

// Fills a panel of its own, in place of the form.
static void (*fill)(void);

static void update(void) {
    if (fill && gft_ui->begin("other", &(gft_ui_panel){.height = 600, .menu = true})) {
        fill();
        gft_ui->end();
    }
    if (!fill && !form->closed && gft_ui->begin("form", &(gft_ui_panel){.menu = form->menu})) {
        widgets();
        form->clicks += form->has_twin && gft_ui->button("Go");
        gft_ui->end();
    }
    for (int key = GFT_KEY_A; key < GFT_KEY_COUNT; key++) {
        form->game_presses += gft_input->pressed((gft_key)key);
    }
    form->game_wheel += gft_input->wheel();
    form->game_letters += (int)strlen(gft_input->text());
}

static void start(bool menu) {
    fill = NULL;
    engine_start_with(SET, (gft_options){.width = 800, .height = 720});
    form->menu = menu;
    gft_test_step(3);
}

static void point_at(int widget, float across) {
    const gft_rect above = form->above[widget];
    gft_test_point((gft_vec2){above.x + above.width * across, above.y + 18}, (gft_vec2){1, 2});
}

static void click(int widget, float across) {
    point_at(widget, across);
    gft_test_tap(GFT_MOUSE_LEFT);
    gft_test_step(3);
}

static void press(gft_key key, int times) {
    for (int i = 0; i < times; i++) {
        gft_test_tap(key >= GFT_PAD_A ? gft_pad_key(0, key) : key);
    }
    gft_test_step(times + 1);
}

TEST(the_mouse_uses_each_widget_and_the_game_sees_none_of_it) {
    start(false);
    click(BUTTON, 0.5f);
    click(CHECKBOX, 0.05f);
    click(SLIDER, 0.3f);
    click(LIST, 0.5f);
    point_at(TABLE, 0.5f);
    gft_test_turn_wheel(-5);
    gft_test_step(2);
    assert_int_equal(form->clicks, 1);
    assert_true(form->checked);
    assert_near(form->amount, 3, 0.05);
    assert_int_equal(form->item, 0);
    assert_true(form->first_row >= 5);
    assert_in_range(form->rows_made, 4, 6);
    assert_int_equal(form->game_presses, 0);
    assert_near(form->game_wheel, 0, 0);
    gft_test_point((gft_vec2){700, 100}, (gft_vec2){1, 2});
    gft_test_tap(GFT_MOUSE_LEFT);
    gft_test_turn_wheel(1);
    press(GFT_KEY_ENTER, 1);
    assert_int_equal(form->game_presses, 2);
    assert_near(form->game_wheel, 1, 0);
    assert_string_equal(gft_test_log(), "");
}

TEST(clicks_within_one_frame_all_count_and_one_that_slips_off_does_not) {
    start(false);
    point_at(BUTTON, 0.5f);
    press(GFT_MOUSE_LEFT, 3);
    gft_test_step(4);
    assert_int_equal(form->clicks, 3);
    gft_test_push(GFT_MOUSE_LEFT, 1);
    point_at(CHECKBOX, 0.5f);
    gft_test_push(GFT_MOUSE_LEFT, 0);
    gft_test_step(3);
    assert_int_equal(form->clicks, 3);
    assert_false(form->checked);
}

static void walk_menu(gft_key confirm, gft_key down, gft_key right) {
    start(true);
    press(confirm, 1);
    press(down, 1);
    press(confirm, 1);
    press(down, 1);
    press(right, 3);
    press(down, 2 + 5);
    assert_int_equal(form->clicks, 1);
    assert_true(form->checked);
    assert_near(form->amount, 1.5, 1e-5);
    assert_int_equal(form->item, 4);
    assert_int_equal(form->game_presses, 0);
    press(GFT_KEY_ESCAPE, 1);
    assert_int_equal(form->game_presses, 1);
}

TEST(the_keyboard_navigates_a_menu) {
    walk_menu(GFT_KEY_ENTER, GFT_KEY_DOWN, GFT_KEY_RIGHT);
}

TEST(a_gamepad_navigates_a_menu) {
    walk_menu(GFT_PAD_A, GFT_PAD_LEFT_STICK_DOWN, GFT_PAD_RIGHT);
}

TEST(a_field_edits_whole_characters_within_its_room_across_a_reload) {
    swap_prepare("ui");
    start(false);
    click(FIELD, 0.9f);
    assert_true(gft_ui->has_keyboard() && gft_input->typing());
    gft_test_tap(GFT_KEY_E);
    gft_test_type("é€é");
    gft_test_step(1);
    assert_string_equal(form->name, "abé€");
    swap_module("ui");
    press(GFT_KEY_LEFT, 1);
    press(GFT_KEY_BACKSPACE, 1);
    press(GFT_KEY_ENTER, 1);
    assert_string_equal(form->name, "ab€");
    assert_int_equal(form->entries, 1);
    click(FIELD, 0.9f);
    gft_test_type("x");
    press(GFT_KEY_ESCAPE, 1);
    assert_string_equal(form->name, "ab€");
    assert_int_equal(form->game_presses + form->game_letters, 0);
    assert_false(gft_input->typing());
}

static char phrase[64];

static void phrase_field(void) {
    gft_ui->text_field("##phrase", phrase, 24);
}

static void start_phrase(const char *set, const char *text) {
    engine_start_with(set, (gft_options){.width = 800, .height = 720});
    (void)snprintf(phrase, sizeof phrase, "%s", text);
    fill = phrase_field;
    gft_test_step(3);
    press(GFT_KEY_ENTER, 1);
    press(GFT_KEY_END, 1);
}

TEST(a_field_takes_a_letter_with_its_marks_or_a_whole_emoji_for_one_character) {
    start_phrase(SET, "ae\u0301👍🏽🇯🇵");
    press(GFT_KEY_BACKSPACE, 1);
    assert_string_equal(phrase, "ae\u0301👍🏽");
    press(GFT_KEY_LEFT, 2);
    press(GFT_KEY_DELETE, 1);
    press(GFT_KEY_RIGHT, 1);
    gft_test_type("👨\u200d👩\u200d👧z"); // the family does not fit
    gft_test_step(1);
    assert_string_equal(phrase, "a👍🏽z");
}

TEST(the_arrows_go_by_the_screen_in_a_field_that_runs_from_right_to_left) {
    sandbox_copy(TEST_SOURCE_DIR "/tests/fixtures/fonts/rtl.ttf", "rtl.ttf");
    start_phrase("{'modules': [" MODULES
                 ", 'font'], 'content': ['.'], 'settings': {'font': {'fallbacks': ['rtl.ttf']}}}",
                 "אאב");
    press(GFT_KEY_RIGHT, 2);
    gft_test_type("ב");
    press(GFT_KEY_LEFT, 1);
    press(GFT_KEY_DELETE, 1);
    assert_string_equal(phrase, "אבא");
}

TEST(an_input_method_is_pointed_at_the_caret) {
    start(false);
    click(FIELD, 0.9f);
    gft_text_area before, after;
    assert_true(gft_input->wants_text(&before));
    assert_near(before.corner.y + before.size.y / 2, form->above[FIELD].y + 18, 6);
    gft_test_type("cd");
    gft_test_step(1);
    assert_true(gft_input->wants_text(&after));
    assert_true(after.corner.x > before.corner.x + 10);
}

TEST(a_gamepad_enters_text_in_a_field) {
    start(true);
    press(GFT_PAD_DOWN, 3);
    press(GFT_PAD_A, 1);
    press(GFT_PAD_LEFT, 1);
    press(GFT_PAD_RIGHT, 2);
    press(GFT_PAD_UP, 1);
    press(GFT_PAD_A, 1);
    assert_int_equal(strlen(form->name), 2);
    assert_int_equal(form->name[1], form->name[0] + 1);
    assert_int_equal(form->entries, 1);
}

TEST(a_panel_outside_the_update_is_an_error) {
    start(false);
    assert_false(gft_ui->begin("late", NULL));
    assert_false(gft_ui->button("nowhere"));
    assert_contains(gft_test_log(), "panels are made once a frame");
    assert_false(gft_ui->button("nowhere"));
    assert_int_equal(count_of(gft_test_log(), "not between a panel's `begin` and `end`"), 1);
}

TEST(keys_in_the_frame_after_a_menu_closes_are_the_games) {
    start(true);
    gft_test_push(GFT_KEY_ENTER, 1);
    gft_test_step(1);
    assert_int_equal(form->clicks, 1);
    form->closed = true;
    gft_test_push(GFT_KEY_LEFT, 1);
    gft_test_tap(GFT_KEY_SPACE);
    gft_test_step(4);
    assert_int_equal(form->game_presses, 2);
    assert_true(gft_input->held(GFT_KEY_LEFT));
    assert_false(gft_input->held(GFT_KEY_SPACE) || gft_input->held(GFT_KEY_ENTER));
}

TEST(a_key_uses_one_of_two_widgets_with_the_same_label_and_that_is_an_error) {
    start(true);
    form->has_twin = true;
    press(GFT_KEY_ENTER, 1);
    assert_int_equal(form->clicks, 1);
    assert_int_equal(count_of(gft_test_log(), "two widgets of a panel have one label"), 1);
}

static uint32_t how_many;
static gft_rect places[GFT_UI_MAX_COLUMNS + 1];

static void start_filling(void (*with)(void), uint32_t count) {
    start(true);
    fill = with;
    how_many = count;
    gft_test_step(3);
}

static void go_past_the_limit(const char *complaint) {
    assert_string_equal(gft_test_log(), "");
    how_many++;
    gft_test_step(3);
    assert_int_equal(count_of(gft_test_log(), complaint), 1);
    assert_int_equal(count_of(gft_test_log(), "\n"), 1);
}

static void take_places(void) {
    for (uint32_t i = 0; i < how_many; i++) {
        places[i] = gft_ui->place(0);
    }
}

static void wide_row(void) {
    gft_ui->row(how_many, NULL);
    take_places();
}

static void wide_table(void) {
    const gft_ui_column columns[GFT_UI_MAX_COLUMNS + 1] = {{.title = "first"}};
    gft_ui->begin_table("wide",
                        &(gft_ui_table){.columns = columns, .column_count = how_many, .rows = 2});
    take_places();
    gft_ui->end_table();
}

static void check_columns(void (*with)(void)) {
    start_filling(with, GFT_UI_MAX_COLUMNS);
    go_past_the_limit("more than 16 columns");
    assert_near(places[GFT_UI_MAX_COLUMNS - 1].y, places[0].y, 0);
    assert_true(places[GFT_UI_MAX_COLUMNS].y > places[0].y);
}

TEST(a_cell_too_many_in_a_row_goes_below) {
    check_columns(wide_row);
}

TEST(a_column_too_many_in_a_table_goes_below) {
    check_columns(wide_table);
}

// Each table has two rows: the next table, and then a place.
static void nested_tables(void) {
    for (uint32_t i = 0; i < how_many; i++) {
        const gft_ui_rows rows = gft_ui->begin_table("nested", &(gft_ui_table){.rows = 2});
        form->rows_made = rows.end - rows.first;
    }
    for (uint32_t i = how_many; i-- > 0;) {
        places[i] = gft_ui->place(0);
        gft_ui->end_table();
    }
}

TEST(a_table_nested_too_deeply_has_no_rows_and_its_end_closes_no_other) {
    start_filling(nested_tables, GFT_UI_MAX_DEPTH - 1);
    assert_true(form->rows_made > 0);
    const gft_rect in_outermost = places[0];
    go_past_the_limit("tables are nested more than 15 deep");
    assert_int_equal(form->rows_made, 0);
    assert_memory_equal(&places[0], &in_outermost, sizeof in_outermost);
}

// The first button is within the first id, and the second is outside them all.
static void nested_ids(void) {
    for (uint32_t i = 0; i < how_many; i++) {
        gft_ui->push_id(i);
    }
    for (uint32_t i = 1; i < how_many; i++) {
        gft_ui->pop_id();
    }
    form->clicks += gft_ui->button("Go");
    gft_ui->pop_id();
    form->entries += gft_ui->button("Go");
}

TEST(an_id_too_many_is_passed_over_and_so_is_its_pop) {
    start_filling(nested_ids, GFT_UI_MAX_IDS);
    go_past_the_limit("ids are nested more than 64 deep");
    press(GFT_KEY_DOWN, 1);
    press(GFT_KEY_ENTER, 1);
    assert_int_equal(form->clicks, 0);
    assert_int_equal(form->entries, 1);
}

static char essay[2 * GFT_UI_MAX_TEXT];

static void long_field(void) {
    gft_ui->text_field("##essay", essay, sizeof essay);
}

TEST(a_field_is_full_at_its_limit_and_leaves_a_longer_text_alone) {
    memset(essay, 'a', GFT_UI_MAX_TEXT - 2);
    start_filling(long_field, 0);
    press(GFT_KEY_ENTER, 1);
    press(GFT_KEY_END, 1);
    gft_test_type("bc");
    press(GFT_KEY_ENTER, 1);
    assert_string_equal(essay + GFT_UI_MAX_TEXT - 3, "ab");
    assert_string_equal(gft_test_log(), "");
    essay[GFT_UI_MAX_TEXT - 1] = 'z';
    press(GFT_KEY_ENTER, 1);
    assert_false(gft_ui->has_keyboard());
    assert_string_equal(essay + GFT_UI_MAX_TEXT - 3, "abz");
    assert_contains(gft_test_log(), "a text of more than 1,023 bytes cannot be edited");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(the_mouse_uses_each_widget_and_the_game_sees_none_of_it),
        WITH_ENGINE(clicks_within_one_frame_all_count_and_one_that_slips_off_does_not),
        WITH_ENGINE(the_keyboard_navigates_a_menu),
        WITH_ENGINE(a_gamepad_navigates_a_menu),
        WITH_ENGINE(a_field_edits_whole_characters_within_its_room_across_a_reload),
        WITH_ENGINE(a_field_takes_a_letter_with_its_marks_or_a_whole_emoji_for_one_character),
        WITH_ENGINE(the_arrows_go_by_the_screen_in_a_field_that_runs_from_right_to_left),
        WITH_ENGINE(an_input_method_is_pointed_at_the_caret),
        WITH_ENGINE(a_gamepad_enters_text_in_a_field),
        WITH_ENGINE(a_panel_outside_the_update_is_an_error),
        WITH_ENGINE(keys_in_the_frame_after_a_menu_closes_are_the_games),
        WITH_ENGINE(a_key_uses_one_of_two_widgets_with_the_same_label_and_that_is_an_error),
        WITH_ENGINE(a_cell_too_many_in_a_row_goes_below),
        WITH_ENGINE(a_column_too_many_in_a_table_goes_below),
        WITH_ENGINE(a_table_nested_too_deeply_has_no_rows_and_its_end_closes_no_other),
        WITH_ENGINE(an_id_too_many_is_passed_over_and_so_is_its_pop),
        WITH_ENGINE(a_field_is_full_at_its_limit_and_leaves_a_longer_text_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(input), uses(ui), state(form), update);
