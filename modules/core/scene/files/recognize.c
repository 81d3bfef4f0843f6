// Tells a scene from other JSON by the key "entities" in its outermost object. This only skims,
// so that a large file of another kind is not parsed, and a scene with a syntax error further on
// still reaches the loader that can say where.
#include "files.h"

typedef struct skimmer {
    gft_bytes bytes;
    size_t at;
} skimmer;

// 0 at the end. Passing over zeros and bytes beyond ASCII is all that UTF-16 and byte-order marks
// need here.
static char take(skimmer *text) {
    while (text->at < text->bytes.size) {
        const uint8_t byte = text->bytes.data[text->at++];
        if (byte != 0 && byte < 0x80) {
            return (char)byte;
        }
    }
    return 0;
}

// After the first slash.
static void skip_comment(skimmer *text) {
    const bool block = take(text) == '*';
    for (char previous = 0, c; (c = take(text)) != 0; previous = c) {
        if (block ? previous == '*' && c == '/' : c == '\n' || c == '\r') {
            return;
        }
    }
}

static char take_token(skimmer *text) {
    for (;;) {
        const char c = take(text);
        if (c == '/') {
            skip_comment(text);
        } else if (c == 0 || !strchr(" \t\r\n", c)) {
            return c;
        }
    }
}

// Moves from a string's opening quote to past its closing one.
static bool take_string_equal_to(skimmer *text, const char *wanted) {
    for (char c; (c = take(text)) != 0 && c != '"';) {
        wanted = wanted && *wanted == c ? wanted + 1 : NULL;
        if (c == '\\') {
            take(text);
        }
    }
    return wanted && !*wanted;
}

bool scene_recognize(gft_bytes bytes) {
    skimmer text = {bytes, 0};
    bool after_key = false;
    char c = take_token(&text);
    for (size_t depth = c == '{'; depth > 0 && c != 0;) {
        c = take_token(&text);
        if (after_key && c == ':') {
            return true;
        }
        after_key = c == '"' && take_string_equal_to(&text, "entities") && depth == 1;
        depth += c == '{' || c == '[';
        depth -= c == '}' || c == ']';
    }
    return false;
}
