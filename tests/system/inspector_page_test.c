// The inspector's page, used with the mouse and the keyboard in headless Chromium.
// Labels: only-linux needs-http
#include "system/page.h"

#include <signal.h>

#define SPEED "$('[data-component=Beetle] [data-field=speed]')"
#define SEED "$('[data-field=seed]')"

static void step_up(const char *element) {
    page_click(element);
    page_press(KEY_UP);
}

TEST(a_field_that_is_edited_changes_the_game) {
    open_page(NULL);
    assert_string_equal(page_value("location.hash"), "");
    open_tab("Entities");
    page_click("$('.entity', 'queen')");
    page_type(LEGS, "8");
    process_await_log(&game.child, "the queen has 8 legs");
    page_type(LEGS, "many");
    page_await("$('#notice', 'legs') && " LEGS ".value === '8'");
    assert_contains(page_value(LEGS ".previousSibling.title"), "That it walks on");
    step_up(LEGS);
    assert_string_equal(page_value(LEGS ".value"), "8"); // which is the end of its range
    page_click("$('[data-field=asleep]')");
    page_await("$('[data-field=position] input').value > 0.1");
    page_click("$('header button', 'Pause')");
    get_until("/api/status", "'paused': true");

    open_tab("Panels");
    page_type("$('[data-field=food]')", "12");
    process_await_log(&game.child, "food is now 12");
    page_click("$('main button', 'Chirp')");
    open_tab("Events");
    await_row("pitch: 440");
    open_tab("Log");
    await_row("a beetle chirps");
    open_tab("Commands");
    page_click("$('main tr', 'Takes so many bytes')");
    page_type("$('[data-field=count]')", "3");
    page_click("$('main button', 'Run')");
    get_until("/api/get?module=specimen", "'hoard': [0, 0, 0]");
    close_page();
}

TEST(an_edit_is_kept_undone_and_redone) {
    open_page(NULL);
    const char *original = sandbox_read("main.scene.json");
    choose_entity("stone");
    page_type("$('[data-field=position] input')", "4");
    page_await("!$('main button', 'Keep this').hidden");
    page_click("$('main button', 'Keep this')");
    page_await("$('#notice', 'main.scene.json') && !$('header button', 'Undo').disabled");
    assert_contains(sandbox_read("main.scene.json"), "[4, 0, 0]");
    page_click("$('header button', 'Undo')");
    page_await("!$('header button', 'Redo').disabled && !$('header button', 'Keep').disabled");
    assert_string_equal(sandbox_read("main.scene.json"), original);
    page_click("$('header button', 'Redo')");
    page_await("$('header button', 'Keep').disabled");
    assert_contains(sandbox_read("main.scene.json"), "[4, 0, 0]");
    close_page();
}

TEST(the_timeline_holds_moves_and_loops_the_game) {
    open_page(NULL);
    assert_status(post("set", "{'module': 'specimen', 'state': {'food': 7}}"), 200);
    page_await("$('footer .marks .edit') && $('footer input').max > 40");
    page_click("$('footer button', 'Hold')");
    page_await("$('footer button', 'Play on')");
    const double held = number_in(get("/api/timeline"), "frame");
    page_click("$('footer button', 'Loop from here')");
    page_click("$('footer input')");
    page_await(sandbox_format(
        "$('footer input').value < %d && $('footer span', 'Playing on drops')", (int)held - 5));
    page_click("$('footer button', 'Loop to here')");
    assert_near(number_in(get_until("/api/timeline", "'mode': 'looping'"), "loop_to"), held, 0);
    page_click("$('footer button', 'End loop')");
    page_click("$('footer button', 'Play on')");
    get_until("/api/timeline", "'mode': 'live'");
    close_page();
}

TEST(an_arrow_key_never_rounds_a_large_number) {
    open_page(NULL);
    open_tab("Entities");
    page_click("$('.entity', 'queen')");
    page_type(SPEED, "123456.5");
    get_until("/api/get?entity=queen", "'speed': 123456.5");
    page_await(SPEED ".value === '123456.5'");
    step_up(SPEED);
    get_until("/api/get?entity=queen", "'speed': 123456.6");

    open_tab("Panels");
    page_await(SEED "?.value === '9007199254740995'");
    step_up(SEED);
    assert_string_equal(page_value(SEED ".value"), "9007199254740995");
    close_page();
}

TEST(the_curves_move_and_the_tables_fill) {
    open_page(NULL);
    await_row("crawl");
    open_tab("Memory");
    await_row("fragmentation");
    page_value("window.before = $('main canvas').toDataURL()");
    page_await("$('main canvas').toDataURL() !== window.before");
    post("hoard", "{'count': 33554432}");
    page_await("$('main tr.bad', '32.0 MiB')");
    await_row("specimen.c:");
    page_await("parseFloat($('main span', ' live').textContent) >= 32");
    open_tab("Modules");
    page_await("$('main svg', 'specimen') && $('main svg path')");
    page_click("$('main tr', 'specimen')");
    page_await("$('#notice', 'is not shown')"); // its state, with all that it hoards
    open_tab("Resources");
    await_row("main.scene.json");
    page_await("$('main svg', 'module scene')");
    close_page();
}

TEST(a_million_entities_are_paged_and_searched) {
    open_page(NULL);
    post("hatch", "{'count': 1000000}");
    open_tab("Entities");
    page_await("$('header', '1,000,004 entities') && $('main', 'Page 1')");
    page_click("$('main button', 'Next')");
    page_await("$('main', 'Page 2')");
    assert_string_equal(page_value("document.querySelectorAll('.entity').length"), "100");
    page_type("$('input[type=search]')", "straggler");
    page_await("$('.entity', 'straggler')");
    close_page();
}

TEST(names_from_content_are_shown_as_text) {
#define MARKUP "<img src=x class=planted>"
    open_page(NULL);
    post("spawn", "{'name': '" MARKUP "'}");
    sandbox_write_json("main.scene.json", "{'entities': [{'prefab': '" MARKUP ".scene.json'}]}");
    page_await("$('#problems', '" MARKUP "')");
    static const char *const tabs[] = {"Entities", "Resources", "Log"};
    for (size_t i = 0; i < GFT_COUNT(tabs); i++) {
        open_tab(tabs[i]);
        page_await("$('main', '" MARKUP "')");
        assert_string_equal(page_value("$('.planted')"), "undefined");
    }
    sandbox_write_json("main.scene.json", "{'entities': []}");
    page_await("!$('#problems pre')");
    close_page();
}

TEST(the_page_outlasts_a_reload_and_a_restart) {
    game_start(NULL);
    browser_open();
    browser_visit(game.address);
    page_await(LOCKED " && $('#token').checkVisibility()");
    page_type("$('header input')", "wrong");
    page_await("$('#token', 'did not accept')");
    page_type("$('header input')", game.token);
    page_await(LIVE);
    open_tab("Modules");
    page_click("$('main tr', 'inspector')");
    page_click("$('main button', 'Reload')");
    page_await("$('main tr', 'inspector').cells[2].textContent === '2' && " LIVE);
    game_stop();
    page_await("$('#connection', 'Reconnecting')");
    game_launch(sandbox_format("%d", game.port));
    page_await(LOCKED);
    page_type("$('header input')", game.token);
    page_await("$('main tr', 'inspector').cells[2].textContent === '1' && " LIVE);
    close_page();
}

// The second run is ahead of the first when the tab is shown again, so its frame count is no clue.
TEST(a_restart_behind_a_hidden_tab_keeps_the_token_and_clears_the_log) {
    machine_set_variable("GRAFT_TOKEN", "a+b/c=");
    open_page(NULL);
    post("use_panel", "{'panel': 'Colony', 'label': 'Chirp'}");
    open_tab("Log");
    await_row("a beetle chirps");
    page_value("Object.defineProperty(document, 'hidden', {configurable: true, "
               "get: () => (window.asleep = true)})");
    page_await("window.asleep");
    const double frames = number_in(get("/api/status"), "frame");
    game_stop();
    game_launch_at(sandbox_format("%d", game.port), "1000");
    post("use_panel", "{'panel': 'Colony', 'label': 'food', 'value': 12}");
    while (number_in(get("/api/status"), "frame") <= frames) {
    }
    page_value("delete document.hidden");
    page_await(LIVE " && $('main tr', 'food is now 12') && !$('main tr', 'a beetle chirps')");
    close_page();
}

TEST(a_stopped_game_is_not_shown_as_live) {
    open_page(NULL);
    assert_int_equal(kill(game.child.id, SIGSTOP), 0);
    page_await("$('#connection', 'Not responding')");
    assert_int_equal(kill(game.child.id, SIGCONT), 0);
    page_await(LIVE);
    close_page();
}

TEST(a_ninth_tab_can_edit) {
    open_page(NULL);
    page_value("window.others = Array.from({length: 8}, () => new WebSocket("
               "`ws://${location.host}/api?token=${sessionStorage.token}`))");
    page_await("others.every((each) => each.readyState !== WebSocket.CONNECTING)");
    browser_add_tab();
    visit_page();
    choose_entity("queen");
    page_type(LEGS, "9");
    process_await_log(&game.child, "the queen has 9 legs");
    close_page();
}

#define IN_SIGHT(element) \
    "((r) => r.height && r.top >= $('nav').getBoundingClientRect().bottom && " \
    "r.bottom <= innerHeight)(" element ".getBoundingClientRect())"

TEST(a_modules_card_opens_in_sight) {
    open_page("game");
    open_tab("Modules");
    static const char *const widths[] = {"1280", "600"}; // two columns, and one
    for (size_t i = 0; i < GFT_COUNT(widths); i++) {
        browser_call("Emulation.setDeviceMetricsOverride",
                     sandbox_format("\"width\":%s,\"height\":480,\"deviceScaleFactor\":1,"
                                    "\"mobile\":false",
                                    widths[i]));
        page_click("$('main svg g', 'memory')");
        page_await(IN_SIGHT("$('main h2', 'memory')"));
        page_click("$('main tr', 'specimen')");
        page_await(IN_SIGHT("$('main h2', 'specimen')") " && " IN_SIGHT("$('[data-field=food]')"));
    }
    close_page();
}

TEST(a_page_of_children_outlasts_the_child_before_it) {
    open_page(NULL);
    const char *children = "{'name': 'twig0'}";
    for (int i = 1; i < 102; i++) {
        children = sandbox_format("%s, {'name': 'twig%d'}", children, i);
    }
    sandbox_write_json(
        "main.scene.json",
        sandbox_format("{'entities': [{'name': 'tree', 'children': [%s]}]}", children));
    open_tab("Entities");
    page_click("$('.entity', 'tree')?.firstChild");
    page_click("$('.entity', 'More children')");
    page_await("$('.entity', 'twig101')");
    post("destroy", "{'entity': 'tree/twig99'}");
    page_await("$('.entity', 'twig101') && !$('.entity', 'twig100')");
    post("destroy", "{'entity': 'tree/twig101'}");
    page_await("$('.entity', 'twig100') && !$('.entity', 'children')");
    close_page();
}

#define FOCUS "document.activeElement"

TEST(an_entity_is_chosen_by_keyboard_and_every_box_has_a_label) {
    open_page(NULL);
    open_tab("Entities");
    page_await("$('.entity', 'queen')");
    page_click("$('input[type=search]')");
    page_press(KEY_TAB);
    page_press(KEY_TAB);
    page_await(FOCUS ".matches('.entity')");
    while (strcmp(page_value(FOCUS " === $('.entity', 'queen')"), "true") != 0) {
        assert_string_equal(page_value("Boolean(" FOCUS ".nextSibling)"), "true");
        page_press(KEY_DOWN);
    }
    page_press(KEY_ENTER);
    page_await("$('main h2', 'queen') && " LEGS);
    assert_string_equal(
        page_value(
            "[...document.querySelectorAll('main input, main select')].every((e) => e.ariaLabel)"),
        "true");
    assert_string_equal(page_value("$('[data-field=rotation]').textContent"), "pitchyawroll");
    assert_string_equal(page_value("$('[data-field=position] input').ariaLabel"), "position x");
    page_press(KEY_RIGHT);
    page_await("$('.entity', 'egg')");
    page_press(KEY_DOWN);
    page_press(KEY_ENTER);
    page_await("$('main h2', 'egg')");
    close_page();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_BROWSER(a_field_that_is_edited_changes_the_game),
        WITH_BROWSER(an_edit_is_kept_undone_and_redone),
        WITH_BROWSER(the_timeline_holds_moves_and_loops_the_game),
        WITH_BROWSER(an_arrow_key_never_rounds_a_large_number),
        WITH_BROWSER(the_curves_move_and_the_tables_fill),
        WITH_BROWSER(a_million_entities_are_paged_and_searched),
        WITH_BROWSER(names_from_content_are_shown_as_text),
        WITH_BROWSER(the_page_outlasts_a_reload_and_a_restart),
        WITH_BROWSER(a_restart_behind_a_hidden_tab_keeps_the_token_and_clears_the_log),
        WITH_BROWSER(a_stopped_game_is_not_shown_as_live),
        WITH_BROWSER(a_ninth_tab_can_edit),
        WITH_BROWSER(a_modules_card_opens_in_sight),
        WITH_BROWSER(a_page_of_children_outlasts_the_child_before_it),
        WITH_BROWSER(an_entity_is_chosen_by_keyboard_and_every_box_has_a_label),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
