// Reads the attributes of an element, or the members of a JSON object, as checked values.
#include "document.h"

// Lengths and places stay within this many pixels, so that sums of them stay finite.
static const double longest = 1e8;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static int read_exponent(const char **text) {
    const char *at = *text;
    int exponent = 0;
    if (*at != 'e' && *at != 'E') {
        return 0;
    }
    const bool negative = *++at == '-';
    for (at += *at == '-' || *at == '+'; is_digit(*at); *text = ++at) {
        exponent = exponent < 1000 ? exponent * 10 + (*at - '0') : exponent;
    }
    return negative ? -exponent : exponent;
}

bool tiled_parse_number(const char **text, double *number) {
    const char *at = *text + strspn(*text, " \t\r\n");
    const bool negative = *at == '-';
    at += *at == '-' || *at == '+';
    double digits = 0, scale = 1;
    int exponent = 0;
    bool has_digit = false, has_point = false;
    for (; is_digit(*at) || (*at == '.' && !has_point); at++) {
        const bool counts = *at != '.' && digits < 1e18;
        digits = counts ? digits * 10 + (*at - '0') : digits;
        exponent += *at == '.' ? 0 : (int)!counts - (int)has_point;
        has_digit |= *at != '.';
        has_point |= *at == '.';
    }
    exponent += read_exponent(&at);
    for (int i = 0; i < 300 && (i < exponent || i < -exponent); i++) {
        scale *= 10;
    }
    *number =
        (negative ? -digits : digits) * (exponent < 0 ? 1 : scale) / (exponent < 0 ? scale : 1);
    *text = at;
    return has_digit;
}

static const char *attribute_of(tiled_node node, const char *key) {
    for (const char **pair = node.xml ? node.xml->attributes : NULL; pair && *pair; pair += 2) {
        if (strcmp(pair[0], key) == 0) {
            return pair[1];
        }
    }
    return NULL;
}

bool node_has(tiled_node node, const char *key) {
    return node_exists(node) && (attribute_of(node, key) || gft_json->member(node.json, key));
}

// Fails with what the value should have been.
static void refuse(tiled_node node, const char *key, const char *expected) {
    if (node.json) {
        node_fail(node_child(node, key), "expected %s", expected);
    } else {
        node_fail(node, "the %s of this <%s> is \"%.60s\"; make it %s", key, node.xml->tag,
                  attribute_of(node, key), expected);
    }
}

const char *node_text(tiled_node node, const char *key, const char *absent) {
    if (!node_has(node, key)) {
        return absent;
    }
    const char *text =
        node.xml ? attribute_of(node, key) : gft_json->text(gft_json->member(node.json, key));
    if (!text) {
        refuse(node, key, "text");
    }
    return text ? text : absent;
}

gft_name node_name(tiled_node node, const char *key, gft_name absent) {
    const char *text = node_text(node, key, NULL);
    return text && *text ? gft_names->intern(text) : absent;
}

gft_name node_class(tiled_node node, gft_name absent) {
    return node_name(node, "type", node_name(node, "class", absent));
}

// False if it is no number.
static bool read_number(tiled_node node, const char *key, double *number) {
    const char *text = attribute_of(node, key);
    if (text) {
        return tiled_parse_number(&text, number) && !text[strspn(text, " ")];
    }
    return gft_json->read(&(gft_json_reader){.document = node.document->json},
                          gft_json->member(node.json, key), gft_type_of(double), number, NULL);
}

static double read_within(tiled_node node, const char *key, double absent, double lowest,
                          double highest, bool whole) {
    double number = absent;
    if (node_has(node, key) && !(read_number(node, key, &number) && number >= lowest &&
                                 number <= highest && (!whole || number == floor(number)))) {
        gft_error expected;
        gft_fail(&expected, "a %snumber from %.10g to %.10g", whole ? "whole " : "", lowest,
                 highest);
        refuse(node, key, expected.message);
        return absent;
    }
    return number;
}

double node_number(tiled_node node, const char *key, double absent, double lowest, double highest) {
    return read_within(node, key, absent, lowest, highest, false);
}

float node_real(tiled_node node, const char *key, float absent) {
    return (float)node_number(node, key, (double)absent, -longest, longest);
}

int64_t node_whole(tiled_node node, const char *key, int64_t absent, int64_t lowest,
                   int64_t highest) {
    return (int64_t)read_within(node, key, (double)absent, (double)lowest, (double)highest, true);
}

bool node_flag(tiled_node node, const char *key, bool absent) {
    const gft_json_value member = gft_json->member(node.json, key);
    const char *text = attribute_of(node, key);
    bool flag = absent;
    if (gft_json->kind(member) == GFT_JSON_BOOL) {
        gft_json->read(&(gft_json_reader){.document = node.document->json}, member,
                       gft_type_of(bool), &flag, NULL);
        return flag;
    }
    if (text && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)) {
        return *text == 't';
    }
    return node_whole(node, key, absent, 0, 1) != 0;
}

uint32_t node_choice(tiled_node node, const char *key, const char *const *words) {
    const char *word = node_text(node, key, words[0]);
    gft_error expected = {"one of"};
    for (uint32_t i = 0; words[i]; i++) {
        if (!*word || strcmp(word, words[i]) == 0) {
            return i;
        }
    }
    for (uint32_t i = 0; words[i]; i++) {
        gft_fail(&expected, "%s%s \"%s\"", expected.message, i ? "," : "", words[i]);
    }
    refuse(node, key, expected.message);
    return 0;
}

uint32_t node_argb(tiled_node node, const char *key, uint32_t absent) {
    const char *text = node_text(node, key, "");
    text += *text == '#';
    const size_t length = strspn(text, "0123456789abcdefABCDEF");
    if (!*text) {
        return absent;
    }
    if (text[length] || (length != 6 && length != 8)) {
        refuse(node, key, "a colour, as #RRGGBB or #AARRGGBB");
        return absent;
    }
    uint32_t argb = 0xff;
    for (; *text; text++) {
        argb = argb << 4 | (uint32_t)(is_digit(*text) ? *text - '0' : (*text | 32) - 'a' + 10);
    }
    return argb;
}

gft_color node_color(tiled_node node, const char *key, uint32_t absent) {
    const uint32_t argb = node_argb(node, key, absent);
    gft_color color = gft_color_hex(argb);
    color.a = (float)(argb >> 24) / 255;
    return color;
}

gft_name node_path(tiled_node node, const char *path) {
    gft_path joined;
    if (!path || !*path) {
        return (gft_name){0};
    }
    if (!gft_path_beside(&joined, node.document->path ? node.document->path : "map", path)) {
        node_fail(node, "the path \"%.60s...\" is too long; move the file", path);
        return (gft_name){0};
    }
    return gft_names->intern(joined.text);
}
