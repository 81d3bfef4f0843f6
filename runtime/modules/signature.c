// Reads signatures, as the preprocessor quoted them, a token at a time.
#include "modules/signature.h"

#include "types/fields.h"
#include "types/growth.h"

typedef struct token {
    const char *text;
    size_t length; // 0 at the end
} token;

typedef struct tokens {
    const char *next;
    bool has_type; // the parameter being read has had its type, so another word is its name
} tokens;

static bool is_word_character(char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

static bool is_among(token t, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strlen(words[i]) == t.length && memcmp(words[i], t.text, t.length) == 0) {
            return true;
        }
    }
    return false;
}

static token next_token(tokens *s) {
    static const char *const qualifiers[] = {"const", "volatile", "struct", "union", "enum"};
    static const char *const more_type[] = {"char", "short", "int", "long", "double"};
    static const char *const c_bool[] = {"_Bool"};
    for (;;) {
        s->next += strspn(s->next, " ");
        token t = {s->next, 0};
        while (is_word_character(t.text[t.length])) {
            t.length++;
        }
        if (t.length == 0) {
            t.length = *t.text != '\0';
            s->next += t.length;
            // A bracket opens a list of parameters, unless it is that of `(*name)`.
            const bool opens_list = *t.text == '(' && s->next[strspn(s->next, " ")] != '*';
            s->has_type = s->has_type && *t.text != ',' && *t.text != '[' && !opens_list;
            return t;
        }
        s->next += t.length;
        if (is_among(t, qualifiers, GFT_COUNT(qualifiers))) {
            return t;
        }
        if (!s->has_type || is_among(t, more_type, GFT_COUNT(more_type))) {
            s->has_type = true;
            return is_among(t, c_bool, 1) ? (token){"bool", 4} : t;
        }
    }
}

bool signatures_agree(const char *a, const char *b) {
    if (strcmp(a, b) == 0) {
        return true;
    }
    tokens left = {a, false};
    tokens right = {b, false};
    for (;;) {
        const token x = next_token(&left);
        const token y = next_token(&right);
        if (x.length != y.length || memcmp(x.text, y.text, x.length) != 0) {
            return false;
        }
        if (x.length == 0) {
            return true;
        }
    }
}

static bool extends(const gft_type *given, const gft_type *used);

// A container's element may be its owner's type, so only values are followed.
static bool field_extends(const gft_field *given, const gft_field *used) {
    if (given->name != used->name || given->target != used->target || given->form != used->form ||
        given->offset != used->offset || given->size != used->size) {
        return false;
    }
    return !used->type || (form_is_by_value(used->form) ? extends(given->type, used->type)
                                                        : type_extends(given->type, used->type));
}

// Whether `given` is `used`, or that with constants at its end or fields in place of its last
// field, `spare`.
static bool extends(const gft_type *given, const gft_type *used) {
    if (given->layout == used->layout) {
        return true;
    }
    if (given->name != used->name || given->kind != used->kind || given->size != used->size ||
        !used->count || given->count < used->count) {
        return false;
    }
    if (used->constants) {
        return memcmp(given->constants, used->constants, used->count * sizeof *used->constants) ==
               0;
    }
    const bool has_spare = strcmp(used->fields[used->count - 1].name, "spare") == 0;
    bool same = has_spare || given->count == used->count;
    for (uint32_t i = 0; same && i < used->count - has_spare; i++) {
        same = field_extends(&given->fields[i], &used->fields[i]);
    }
    return same;
}

const gft_type *signature_conflict(const char *signature, const type_list *user,
                                   const type_list *provider) {
    tokens s = {signature, false};
    for (token t = next_token(&s); t.length; t = next_token(&s)) {
        char word[128] = "";
        if (!is_word_character(t.text[0]) || t.length >= sizeof word) {
            continue;
        }
        const gft_name name = gft_names->find(memcpy(word, t.text, t.length));
        const gft_type *used = type_list_find(user, name.text);
        const gft_type *given = used ? type_list_find(provider, name.text) : NULL;
        if (given && !extends(given, used)) {
            return used;
        }
    }
    return NULL;
}
