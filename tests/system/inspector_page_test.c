// The inspector's page, used with the mouse and the keyboard in headless Chromium.
// Labels: only-linux needs-http
#include "system/browser.h"
#include "system/inspected.h"

#define LIVE "$('#connection', 'Live')"
#define LEGS "$('[data-component=Beetle] [data-field=legs]')"
#define SPEED "$('[data-component=Beetle] [data-field=speed]')"
#define SEED "$('[data-field=seed]')"

static void open_page(bool with_token) {
    game_start(NULL);
    browser_open();
    browser_visit(sandbox_format("%s/%s%s", game.address, with_token ? "#token=" : "",
                                 with_token ? game.token : ""));
    page_await(with_token ? LIVE : "$('#connection', 'Read only')");
}

static void close_page(void) {
    if (browser.exception) {
        FAIL("%s", browser.exception);
    }
    game_stop();
}

static void open_tab(const char *name) {
    page_click(sandbox_format("$('nav button', '%s')", name));
}

static void await_row(const char *text) {
    page_await(sandbox_format("$('main tr', '%s')", text));
}

static void step_up(const char *element) {
    page_click(element);
    browser_call("Input.dispatchKeyEvent",
                 "\"type\":\"keyDown\",\"key\":\"ArrowUp\",\"windowsVirtualKeyCode\":38");
}

TEST(a_field_that_is_edited_changes_the_game) {
    open_page(true);
    assert_string_equal(page_value("location.hash"), "");
    open_tab("Entities");
    page_click("$('.entity', 'queen')");
    page_type(LEGS, "8");
    process_await_log(&game.child, "the queen has 8 legs");
    page_type(LEGS, "many");
    page_await("$('#notice', 'legs') && " LEGS ".value === '8'");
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

TEST(an_arrow_key_never_rounds_a_large_number) {
    open_page(true);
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
    open_page(true);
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
    open_page(true);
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
    open_page(true);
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
    open_page(false);
    page_type("$('header input')", game.token);
    page_await(LIVE);
    open_tab("Modules");
    page_click("$('main tr', 'inspector')");
    page_click("$('main button', 'Reload')");
    page_await("$('main tr', 'inspector').cells[2].textContent === '2' && " LIVE);
    game_stop();
    page_await("$('#connection', 'Reconnecting')");
    game_launch(sandbox_format("%d", game.port));
    page_await("$('#connection', 'Read only')");
    page_type("$('header input')", game.token);
    page_await("$('main tr', 'inspector').cells[2].textContent === '1' && " LIVE);
    close_page();
}

static int close_all(void **cmocka_state) {
    browser_close();
    return process_close(cmocka_state);
}
#define WITH_BROWSER(test) cmocka_unit_test_setup_teardown(test, sandbox_open, close_all)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_BROWSER(a_field_that_is_edited_changes_the_game),
        WITH_BROWSER(an_arrow_key_never_rounds_a_large_number),
        WITH_BROWSER(the_curves_move_and_the_tables_fill),
        WITH_BROWSER(a_million_entities_are_paged_and_searched),
        WITH_BROWSER(names_from_content_are_shown_as_text),
        WITH_BROWSER(the_page_outlasts_a_reload_and_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
