// The inspector's page on a run of the specimen, for the tests that use it in Chromium.
#ifndef TEST_PAGE_H
#define TEST_PAGE_H

#include "system/browser.h"
#include "system/inspected.h"

#define LIVE "$('#connection', 'Live')"
#define LOCKED "$('#connection', 'Token needed')"
#define LEGS "$('[data-component=Beetle] [data-field=legs]')"

static inline void visit_page(void) {
    browser_visit(sandbox_format("%s/#token=%s", game.address, game.token));
    page_await(LIVE);
}

// `base` is as for game_start.
static inline void open_page(const char *base) {
    game_start(base);
    browser_open();
    visit_page();
}

static inline void close_page(void) {
    if (browser.exception) {
        FAIL("%s", browser.exception);
    }
    game_stop();
}

static inline void open_tab(const char *name) {
    page_click(sandbox_format("$('nav button', '%s')", name));
}

static inline void await_row(const char *text) {
    page_await(sandbox_format("$('main tr', '%s')", text));
}

static inline void choose_entity(const char *name) {
    open_tab("Entities");
    page_click(sandbox_format("$('.entity', '%s')", name));
    page_await(sandbox_format("$('main h2', '%s')", name));
}

static inline int close_all(void **cmocka_state) {
    machine_set_variable("GRAFT_TOKEN", NULL);
    browser_close();
    return process_close(cmocka_state);
}
#define WITH_BROWSER(test) cmocka_unit_test_setup_teardown(test, sandbox_open, close_all)

#endif
