// The inspector's page stores what was typed, and nothing else.
// Labels: only-linux needs-http needs-renderer
#include "support/compile.h"
#include "support/picture.h"
#include "system/display.h"
#include "system/page.h"

#define PART(field, index) "$('[data-field=" field "]').querySelectorAll('input')[" #index "]"
#define COMPONENTS "$('[data-field=components]')"
#define MODEL "$('[data-component=drawable] [data-field=model]')"
#define RUN "$('main button', 'Run')"

// Waits until the page has had this many more replies, all of which show in its frame count.
static void await_replies(int count) {
    for (int i = 0; i < count; i++) {
        page_value("window.before = $('header .grow').textContent");
        page_await("$('header .grow').textContent !== window.before");
    }
}

static void open_set_form(void) {
    open_tab("Commands");
    page_click("$('main tr', 'Changes, adds or removes')");
    page_type("$('[data-field=entity]')", "queen");
}

TEST(a_key_that_is_deleted_from_a_json_box_is_not_sent) {
    open_page(NULL);
    open_set_form();
    page_type(COMPONENTS, "{'Beetle': {'legs': 7, 'speed': 99}}");
    page_type("$('[data-field=state]')", "{'food': 1}");
    page_type("$('[data-field=state]')", " ");
    page_fill(COMPONENTS, "{'Beetle': {'legs': 8}}");
    page_click(RUN);
    assert_contains(get_until("/api/get?entity=queen", "'legs': 8"), "'speed': 2.5");
    close_page();
}

TEST(a_command_is_not_run_while_its_json_is_malformed) {
    open_page(NULL);
    open_tab("Commands");
    page_click("$('main tr', 'Makes an entity')");
    page_fill(COMPONENTS, "{'Beetle': ");
    page_click(RUN);
    page_await("$('main pre.bad', 'Not run. components: This is not valid JSON')");
    assert_string_equal(page_value(COMPONENTS ".value.length"), "11");
    page_type(COMPONENTS, "{'Beetle': {}}");
    page_click(RUN);
    page_await("$('main pre', 'id')");
    assert_contains(get("/api/status"), "'entities': 4}");
    close_page();
}

TEST(a_json_box_rounds_no_large_number) {
    open_page(NULL);
    open_tab("Commands");
    page_click("$('main tr', 'Changes, adds or removes')");
    page_type("$('[data-field=module]')", "specimen");
    page_type("$('[data-field=state]')", "{'seed': 9007199254740997, 'food': 1}");
    page_click(RUN);
    assert_contains(get_until("/api/get?module=specimen", "'food': 1,"), "9007199254740997");
    close_page();
}

// The game's replies arrive between the numbers, as they do when a person types.
TEST(a_rotation_keeps_the_angles_that_were_typed) {
    open_page(NULL);
    post("set", "{'entity': 'stone', 'components': {'transform': {'rotation': [120, 10, 0]}}}");
    const char *wanted = strstr(get("/api/get?entity=stone"), "'rotation'");
    REQUIRE(wanted);
    choose_entity("queen");
    page_fill(PART("rotation", 0), "120");
    page_press(KEY_TAB);
    await_replies(3);
    page_insert("10");
    page_press(KEY_TAB);
    await_replies(3);
    page_insert("0");
    page_press(KEY_ENTER);
    await_replies(3);
    get_until("/api/get?entity=queen", sandbox_format("%.*s", (int)strcspn(wanted, "]"), wanted));
    assert_string_equal(
        page_value("[" PART("rotation", 0) ".value, " PART("rotation", 1) ".value]"), "120,10");
    post("set", "{'entity': 'queen', 'components': {'transform': {'rotation': [30, 0, 0]}}}");
    page_await(PART("rotation", 0) ".value === '30'");
    close_page();
}

TEST(no_number_is_lost_in_a_slow_game) {
    game_start(NULL);
    game_stop();
    game_launch_at("0", "5");
    browser_open();
    visit_page();
    choose_entity("queen");
    for (int replies = 0; replies < 3; replies++) { // that arrive between two numbers
        page_click(PART("position", 0));
        page_value("document.activeElement.select()");
        for (int axis = 1; axis <= 3; axis++) {
            page_insert(sandbox_format("%d%d", replies + 1, axis));
            page_press(KEY_TAB);
            await_replies(replies);
        }
        const int first = 10 * (replies + 1) + 1;
        get_until("/api/get?entity=queen",
                  sandbox_format("'position': [%d, %d, %d]", first, first + 1, first + 2));
    }
    close_page();
}

TEST(escape_drops_an_edit) {
    open_page(NULL);
    choose_entity("queen");
    page_fill(LEGS, "99");
    page_press(KEY_ESCAPE);
    assert_string_equal(page_value(LEGS ".value"), "6");
    page_fill("$('input[placeholder^=Add]')", "Chirp");
    page_press(KEY_ESCAPE);
    page_type("$('[data-field=motto]')", "later");
    const char *queen = get_until("/api/get?entity=queen", "'motto': 'later'");
    assert_contains(queen, "'legs': 6");
    assert_lacks(queen, "Chirp");
    close_page();
}

TEST(the_colour_picker_leaves_the_alpha_alone) {
    open_page(NULL);
    choose_entity("queen");
    page_type(PART("shell", 3), "0.3");
    page_value("((e) => (e.value = '#ff0000', e.dispatchEvent(new Event('input'))))"
               "($('input[type=color]'))");
    get_until("/api/get?entity=queen", "'shell': [1, 0, 0, 0.3]");
    close_page();
}

TEST(a_refusal_is_in_the_pages_words) {
    open_page(NULL);
    choose_entity("queen");
    page_type(LEGS, "many");
    page_await("$('#notice')?.textContent.startsWith('Refused: Beetle.legs: expected')");
    page_type(PART("position", 1), "high");
    page_await("$('#notice', 'position y') && $('#notice', 'is not a number')");
    page_press(KEY_ESCAPE);
    game_stop();
    page_type(LEGS, "7");
    page_await("$('#notice', 'The game cannot be reached')");
    assert_string_equal(page_value("$('body', 'Failed to fetch')"), "undefined");
}

static bool has_banner(void) {
    return strstr(get("/api/banner"), "'height': 0}") == NULL;
}

// The renderer follows the news only when there is a display.
TEST(a_corrected_model_path_takes_its_banners_away) {
    start_display();
    game_start("game");
    game_stop();
    compile("gauge", CODE(
        GFT_REPORT(banner, gft_no_arguments, none, "The banner's height") {
            const uint32_t height = gft_renderer->banner_height();
            gft_json->write(call->reply, "height", gft_type_of(uint32_t), &height);
            return true;
        }
        static void attach(void) { gft_inspect->command(&banner_command); }
        GFT_MODULE(gauge, uses(inspect), uses(renderer), uses(json), attach);));
    sandbox_edit("graft.json", "\"specimen\"", "\"specimen\", \"gauge\"");
    game_attend(launch(GRAFT, "run", ".", "--size", "160x120", "--fps", "60", "--inspect", "0"));
    browser_open();
    visit_page();
    post("set", "{'entity': 'queen', 'components': {'drawable': {}}}");
    choose_entity("queen");
    page_type(MODEL, "models/cbue.obj");
    page_await("$('#problems', 'cbue.obj')");
    post("set", "{'entity': 'stone', 'components': {'drawable': {'model': 'models/cbue.obj'}}}");
    page_type(MODEL, "models/cube.obj");
    const double frame = number_in(get("/api/status"), "frame");
    while (number_in(get("/api/status"), "frame") < frame + 40) {
    }
    assert_true(has_banner()); // the stone still has the typo
    assert_contains(get("/api/problems"), "cbue.obj");
    post("destroy", "{'entity': 'stone'}");
    page_await("!$('#problems pre')");
    get_until("/api/banner", "'height': 0}");
    close_page();
}

static int close_browser_and_display(void **cmocka_state) {
    browser_close();
    return close_display(cmocka_state);
}

int main(void) {
    leave_desktop();
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_BROWSER(a_key_that_is_deleted_from_a_json_box_is_not_sent),
        WITH_BROWSER(a_command_is_not_run_while_its_json_is_malformed),
        WITH_BROWSER(a_json_box_rounds_no_large_number),
        WITH_BROWSER(a_rotation_keeps_the_angles_that_were_typed),
        WITH_BROWSER(no_number_is_lost_in_a_slow_game),
        WITH_BROWSER(escape_drops_an_edit),
        WITH_BROWSER(the_colour_picker_leaves_the_alpha_alone),
        WITH_BROWSER(a_refusal_is_in_the_pages_words),
        cmocka_unit_test_setup_teardown(a_corrected_model_path_takes_its_banners_away, sandbox_open,
                                        close_browser_and_display),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
