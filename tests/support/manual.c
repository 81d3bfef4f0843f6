// The manual's own text, for tests that follow it.
#include "support/manual.h"

static const char *read_page(const char *page) {
    return sandbox_read(sandbox_format(TEST_SOURCE_DIR "/docs/%s", page));
}

const char *manual_block(const char *page, const char *part) {
    for (const char *fence = read_page(page); (fence = strstr(fence, "\n```")) != NULL;) {
        const char *begin = strchr(fence + 1, '\n');
        const char *end = begin ? strstr(begin, "\n```") : NULL;
        REQUIRE(end);
        const char *block = sandbox_format("%.*s", (int)(end - begin), begin + 1);
        if (strstr(block, part)) {
            return block;
        }
        fence = end + 1;
    }
    FAIL("no block of %s has \"%s\"", page, part);
}

const char *manual_line(const char *page, const char *beginning) {
    const char *line = strstr(read_page(page), sandbox_format("\n%s", beginning));
    if (!line) {
        FAIL("no line of %s begins with \"%s\"", page, beginning);
    }
    return sandbox_format("%.*s", (int)strcspn(line + 1, "\n"), line + 1);
}

const char *replaced(const char *text, const char *old_text, const char *new_text) {
    assert_contains(text, old_text);
    const char *done = "";
    for (const char *at; (at = strstr(text, old_text)) != NULL; text = at + strlen(old_text)) {
        done = sandbox_format("%s%.*s%s", done, (int)(at - text), text, new_text);
    }
    return sandbox_format("%s%s", done, text);
}
