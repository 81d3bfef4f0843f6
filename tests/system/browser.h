// Headless Chromium, driven through the pipes of its DevTools protocol. It can reach nothing but
// 127.0.0.1. Scripts are written with ' and ` for their strings.
#ifndef TEST_BROWSER_H
#define TEST_BROWSER_H

#include "support/process.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>

static struct {
    process child;
    FILE *commands, *replies;
    const char *session; // as a member of a command, once there is one
    int last_id;
    const char *exception; // the first that the page did not catch
} browser;

// Returns the reply. Each message ends with a zero.
static inline const char *browser_call(const char *method, const char *parameters) {
    REQUIRE(fprintf(browser.commands, "{\"id\":%d,%s\"method\":\"%s\",\"params\":{%s}}%c",
                    ++browser.last_id, browser.session, method, parameters, 0) > 0);
    REQUIRE(fflush(browser.commands) == 0);
    const char *opening = sandbox_format("{\"id\":%d,", browser.last_id), *reply = NULL;
    char *message = NULL;
    size_t capacity = 0;
    while (!reply && getdelim(&message, &capacity, 0, browser.replies) > 0) {
        if (strncmp(message, opening, strlen(opening)) == 0) {
            reply = sandbox_format("%s", message);
        } else if (!browser.exception && strstr(message, "Runtime.exceptionThrown")) {
            browser.exception = sandbox_format("%s", message);
        }
    }
    free(message);
    if (!reply) {
        FAIL("Chromium has ended:\n%s", sandbox_read(browser.child.err_path));
    }
    return reply;
}

static inline const char *browser_text_of(const char *reply, const char *key) {
    const char *opening = sandbox_format("\"%s\":\"", key);
    assert_contains(reply, opening);
    const char *text = strstr(reply, opening) + strlen(opening);
    return sandbox_format("%.*s", (int)strcspn(text, "\""), text);
}

static inline void browser_visit(const char *address) {
    browser_call("Page.navigate", sandbox_format("\"url\":\"%s\"", address));
}

// Opens a tab, to which all later calls go.
static inline void browser_add_tab(void) {
    browser.session = "";
    const char *target =
        browser_text_of(browser_call("Target.createTarget", "\"url\":\"about:blank\""), "targetId");
    const char *attached = browser_call(
        "Target.attachToTarget", sandbox_format("\"targetId\":\"%s\",\"flatten\":true", target));
    browser.session =
        sandbox_format("\"sessionId\":\"%s\",", browser_text_of(attached, "sessionId"));
    browser_call("Runtime.enable", "");
    browser_call("Emulation.setFocusEmulationEnabled", "\"enabled\":true");
}

// Chromium's own sandbox does not start for root, or in most containers.
static inline void browser_open(void) {
    if (run("sh", "-c", "command -v chromium").status != 0) {
        skip();
    }
    REQUIRE(mkfifo(sandbox_path(".commands"), 0600) == 0 &&
            mkfifo(sandbox_path(".replies"), 0600) == 0);
    browser.child = process_start((const char *const[]){
        "sh", "-c",
        "HOME=$PWD DBUS_SESSION_BUS_ADDRESS=disabled: DBUS_SYSTEM_BUS_ADDRESS=disabled: "
        "exec chromium --headless --no-sandbox --disable-gpu --remote-debugging-pipe "
        "--user-data-dir=.browser --window-size=1280,900 --no-proxy-server "
        "--disable-background-networking --disable-component-update --disable-crash-reporter "
        "'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' 3<.commands 4>.replies",
        NULL});
    browser.commands = fopen(sandbox_path(".commands"), "we");
    browser.replies = fopen(sandbox_path(".replies"), "re");
    REQUIRE(browser.commands && browser.replies);
    browser.exception = NULL;
    browser_add_tab();
}

// Chromium ends when its pipe is closed.
static inline void browser_close(void) {
    if (browser.commands) {
        (void)fclose(browser.commands);
        browser.commands = NULL;
        process_wait(&browser.child);
        (void)fclose(browser.replies);
    }
}

// The expression's value as text, after the page has next been drawn. It may use $(selector),
// which gives the first match, and $(selector, text), which gives the first that has the text.
static inline const char *page_value(const char *expression) {
    const char *reply = browser_call(
        "Runtime.evaluate",
        sandbox_format("\"awaitPromise\":true,\"expression\":\"new Promise(requestAnimationFrame)"
                       ".then(() => { const $ = (s, t = '') => [...document.querySelectorAll(s)]"
                       ".find((e) => e.textContent.includes(t)); return String(%s); })\"",
                       expression));
    return strstr(reply, "\"type\":\"string\",\"value\"") ? browser_text_of(reply, "value") : "";
}

// Waits until the expression is neither false nor an error.
static inline void page_await(const char *expression) {
    const char *truth = sandbox_format("Boolean(%s)", expression);
    for (const time_t give_up = time(NULL) + 60; strcmp(page_value(truth), "true") != 0;) {
        if (time(NULL) > give_up || browser.exception) {
            FAIL("gave up waiting for %s: %s\n%s", expression,
                 browser.exception ? browser.exception : "the page says",
                 page_value("document.body.innerText.replaceAll(String.fromCharCode(34), '')"));
        }
    }
}

// With the mouse, on the middle of the element.
static inline void page_click(const char *element) {
    page_await(sandbox_format("%s.checkVisibility()", element));
    char *rest;
    const double x =
        strtod(page_value(sandbox_format(
                   "((e) => (e.scrollIntoView({block: 'nearest'}), [e.getBoundingClientRect()]"
                   ".map((r) => [r.x + r.width / 2, r.y + r.height / 2])))(%s)",
                   element)),
               &rest);
    REQUIRE(*rest == ',');
    for (int released = 0; released < 2; released++) {
        browser_call(
            "Input.dispatchMouseEvent",
            sandbox_format(
                "\"type\":\"%s\",\"x\":%.0f,\"y\":%.0f,\"button\":\"left\",\"clickCount\":1",
                released ? "mouseReleased" : "mousePressed", x, strtod(rest + 1, NULL)));
    }
}

// The codes by which Chromium knows keys.
typedef enum page_key {
    KEY_TAB = 9,
    KEY_ENTER = 13,
    KEY_ESCAPE = 27,
    KEY_UP = 38,
    KEY_RIGHT = 39,
    KEY_DOWN = 40,
} page_key;

static inline void page_press(page_key key) {
    static const char *const names[] = {
        [KEY_TAB] = "Tab",    [KEY_ENTER] = "Enter",      [KEY_ESCAPE] = "Escape",
        [KEY_UP] = "ArrowUp", [KEY_RIGHT] = "ArrowRight", [KEY_DOWN] = "ArrowDown"};
    browser_call("Input.dispatchKeyEvent",
                 sandbox_format("\"type\":\"keyDown\",\"key\":\"%s\",\"text\":\"%s\","
                                "\"windowsVirtualKeyCode\":%d",
                                names[key], key == KEY_ENTER ? "\\r" : "", (int)key));
}

// Types where the focus is. A ' in the text stands for a ".
static inline void page_insert(const char *text) {
    const char *escaped = "";
    for (; *text; text++) {
        escaped = *text == '\'' ? sandbox_format("%s\\\"", escaped)
                                : sandbox_format("%s%c", escaped, *text);
    }
    browser_call("Input.insertText", sandbox_format("\"text\":\"%s\"", escaped));
}

// Replaces what is in a text box, and leaves the focus there.
static inline void page_fill(const char *element, const char *text) {
    page_click(element);
    page_value("document.activeElement.select()");
    page_insert(text);
}

// Replaces what is in a text box, and presses Enter.
static inline void page_type(const char *element, const char *text) {
    page_fill(element, text);
    page_press(KEY_ENTER);
}

#endif
