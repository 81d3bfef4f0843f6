// The notations for numbers, vectors, rotations, colours, enums, names and handles.
#include "json/leaves.h"

#include "types/number.h"
#include "json/codec.h"

#include <graft/math.h>
#include <graft/name.h>
#include <graft/path.h>

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

bool json_expected(const char *what, gft_json_value item, gft_error *error) {
    if (item->kind == GFT_JSON_TEXT) {
        return gft_fail(error, "expected %s, not the text \"%.60s\"", what, item->text);
    }
    if (item->kind == GFT_JSON_NUMBER) {
        return gft_fail(error, "expected %s, not %.15g", what, item->real);
    }
    if (item->kind == GFT_JSON_ARRAY) {
        return gft_fail(error, "expected %s, not a list of %u", what, item->count);
    }
    return gft_fail(error, "expected %s, not %s", what,
                    item->kind == GFT_JSON_OBJECT ? "an object"
                    : item->kind == GFT_JSON_NULL ? "null"
                    : item->truth                 ? "true"
                                                  : "false");
}

bool json_parse_natural(const char *text, uint64_t *natural) {
    *natural = 0;
    for (const char *c = text; *c; c++) {
        const uint64_t digit = (uint64_t)(*c - '0');
        if (digit > 9 || *natural > (UINT64_MAX - digit) / 10) {
            return false;
        }
        *natural = *natural * 10 + digit;
    }
    return text[0] != '\0';
}

// Text stands for the numbers that JSON cannot hold exactly.
static bool number_from_text(const gft_type *type, const char *text, number *n) {
    const bool negative = text[0] == '-';
    if (type->kind == GFT_KIND_FLOAT) {
        const double infinity = negative ? -(double)INFINITY : (double)INFINITY;
        *n = (number){GFT_KIND_FLOAT, .real = strcmp(text, "nan") == 0 ? (double)NAN : infinity};
        return strcmp(text, "nan") == 0 || strcmp(text + negative, "inf") == 0;
    }
    uint64_t size = 0;
    const bool ok = type->size == 8 && json_parse_natural(text + negative, &size);
    *n = (number){negative ? GFT_KIND_INT : GFT_KIND_UINT, .natural = negative ? 0 - size : size};
    return ok && (!negative || size <= (uint64_t)INT64_MAX + 1);
}

static bool convert_number(gft_json_value item, const gft_type *type, void *value,
                           gft_error *error) {
    number n = {GFT_KIND_FLOAT, .real = item->kind == GFT_JSON_NUMBER ? item->real : 0};
    const bool given = item->kind == GFT_JSON_NUMBER
                           ? isfinite(n.real)
                           : item->kind == GFT_JSON_TEXT && number_from_text(type, item->text, &n);
    if (type->kind == GFT_KIND_FLOAT) {
        return (given && number_store(type, value, n)) ||
               json_expected(item->kind == GFT_JSON_NUMBER ? "a smaller number" : "a number", item,
                             error);
    }
    if (given && type->size == 8 && n.kind == GFT_KIND_FLOAT && fabs(n.real) >= 0x1p53) {
        return gft_fail(error, "a whole number this large loses digits in JSON; put it in quotes");
    }
    if (given && number_store(type, value, n)) {
        return true;
    }
    char what[96];
    (void)snprintf(what, sizeof what, "a whole number from %" PRId64 " to %" PRIu64,
                   number_least(type), number_most(type));
    return json_expected(what, item, error);
}

static bool read_float(gft_json_value item, float *value, gft_error *error) {
    if (item->kind == GFT_JSON_NUMBER && fabs(item->real) <= (double)FLT_MAX) {
        *value = (float)item->real;
        return true;
    }
    return convert_number(item, gft_type_of(float), value, error);
}

static bool read_number(gft_json_value item, const gft_type *type, void *value, gft_error *error) {
    return type->kind == GFT_KIND_FLOAT && type->size == sizeof(float)
               ? read_float(item, value, error)
               : convert_number(item, type, value, error);
}

static uint32_t length_of(gft_json_value item) {
    return item->kind == GFT_JSON_ARRAY ? item->count : 0;
}

static bool read_floats(gft_json_value list, float *floats, gft_error *error) {
    for (gft_json_value item = list->first; item; item = item->next) {
        if (!read_float(item, floats++, error)) {
            return false;
        }
    }
    return true;
}

static bool read_vector(gft_json_value item, uint32_t count, float *floats, gft_error *error) {
    if (item->kind == GFT_JSON_NUMBER && count <= 4) {
        bool ok = true;
        for (uint32_t i = 0; i < count; i++) {
            ok = read_float(item, &floats[i], error);
        }
        return ok;
    }
    if (length_of(item) == count) {
        return read_floats(item, floats, error);
    }
    char what[48];
    (void)snprintf(what, sizeof what, "a list of %u numbers", count);
    return json_expected(what, item, error);
}

static bool read_quat(gft_json_value item, gft_quat *quat, gft_error *error) {
    float f[4] = {0};
    const uint32_t length = length_of(item);
    if (length != 3 && length != 4) {
        return json_expected("[pitch, yaw, roll] in degrees, or a quaternion [x, y, z, w]", item,
                             error);
    }
    if (!read_floats(item, f, error)) {
        return false;
    }
    *quat = length == 4
                ? (gft_quat){f[0], f[1], f[2], f[3]}
                : gft_quat_from_euler(gft_radians(f[0]), gft_radians(f[1]), gft_radians(f[2]));
    return true;
}

static bool color_from_text(const char *text, gft_color *color) {
    const size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6 && digits != 8) || text[1 + digits]) {
        return false;
    }
    uint32_t bits = (uint32_t)strtoul(text + 1, NULL, 16);
    if (digits == 3) {
        bits = ((bits & 0xf00) << 8 | (bits & 0xf0) << 4 | (bits & 0xf)) * 0x11;
    }
    *color = gft_color_hex(digits == 8 ? bits >> 8 : bits);
    color->a = digits == 8 ? (float)(bits & 255) / 255 : 1;
    return true;
}

static bool read_color(gft_json_value item, gft_color *color, gft_error *error) {
    if (length_of(item) == 3 || length_of(item) == 4) {
        float f[4] = {0, 0, 0, 1};
        const bool ok = read_floats(item, f, error);
        *color = (gft_color){f[0], f[1], f[2], f[3]};
        return ok;
    }
    return (item->kind == GFT_JSON_TEXT && color_from_text(item->text, color)) ||
           json_expected("a colour: \"#rrggbb\", \"#rrggbbaa\", or 3 or 4 linear numbers", item,
                         error);
}

const char *json_short_constant(const gft_type *type, uint32_t index) {
    const char *first = type->constants[0];
    size_t prefix = 0;
    for (size_t i = 0; first[i]; i++) {
        for (uint32_t c = 0; c < type->count; c++) {
            if (type->constants[c][i] != first[i] || !type->constants[c][i + 1]) {
                return type->constants[index] + prefix;
            }
        }
        prefix = first[i] == '_' ? i + 1 : prefix;
    }
    return type->constants[index] + prefix;
}

static bool fail_unknown_constant(gft_json_value item, const gft_type *type, gft_error *error) {
    char what[512] = "one of";
    for (uint32_t i = 0; i < type->count; i++) {
        const size_t length = strlen(what);
        (void)snprintf(what + length, sizeof what - length, "%s \"%s\"", i ? "," : "",
                       json_short_constant(type, i));
    }
    for (char *c = what; *c; c++) {
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c | 32 : *c);
    }
    return json_expected(what, item, error);
}

// Any ending of a constant's name will do, in either case, if it is whole words. So a file stays
// readable when a new constant changes what all of them begin with. The shortest match wins.
static bool read_constant(gft_json_value item, const gft_type *type, int *value, gft_error *error) {
    const char *text = item->kind == GFT_JSON_TEXT ? item->text : "";
    size_t shortest = SIZE_MAX;
    for (uint32_t i = 0; text[0] && i < type->count; i++) {
        const char *name = type->constants[i];
        const size_t before = strlen(name) - strlen(text);
        if (gft_path_ends_with(name, text) && (before == 0 || name[before - 1] == '_') &&
            before < shortest) {
            shortest = before;
            *value = (int)i;
        }
    }
    // A value outside the enum is written as a number.
    return shortest != SIZE_MAX ||
           (item->kind == GFT_JSON_NUMBER && read_number(item, gft_type_of(int), value, NULL)) ||
           fail_unknown_constant(item, type, error);
}

const char *json_read_text(gft_json_value item, char **owned, gft_error *error) {
    *owned = NULL;
    if (item->kind == GFT_JSON_TEXT) {
        return item->text;
    }
    const uint32_t length = length_of(item);
    char *text = *owned = length ? calloc((size_t)length + 1, 1) : NULL;
    if (length && !text) {
        gft_fail(error, JSON_OUT_OF_MEMORY);
        return NULL;
    }
    bool is_bytes = length > 0, is_ascii = true;
    for (gft_json_value byte = length ? item->first : NULL; is_bytes && byte;
         byte = byte->next, text++) {
        is_bytes = read_number(byte, gft_type_of(uint8_t), text, NULL) && *text;
        is_ascii &= (uint8_t)*text < 0x80;
    }
    if (!is_bytes || is_ascii) { // no writer makes such a list, so it is a mistake
        json_expected("text in quotes", item, error);
        return NULL;
    }
    return *owned;
}

static bool read_name(gft_json_value item, gft_name *name, gft_error *error) {
    char *owned;
    const char *text = json_read_text(item, &owned, error);
    if (text) {
        *name = gft_names->intern(text);
    }
    const bool ok = text && (name->text || !text[0] || gft_fail(error, JSON_OUT_OF_MEMORY));
    free(owned);
    return ok;
}

static bool read_handle(const gft_json_reader *reader, gft_json_value item, const gft_type *type,
                        gft_handle *handle, gft_error *error) {
    if (item->kind == GFT_JSON_NULL) {
        *handle = (gft_handle){0};
        return true;
    }
    return item->kind == GFT_JSON_TEXT ? json_read_handle(reader, type, item->text, handle, error)
                                       : json_expected("a path in quotes, or null", item, error);
}

bool json_read_leaf(const gft_json_reader *reader, gft_json_value item, const gft_type *type,
                    void *value, gft_error *error) {
    switch (type->kind) {
    case GFT_KIND_BOOL:
        *(bool *)value = item->kind == GFT_JSON_BOOL && item->truth;
        return item->kind == GFT_JSON_BOOL || json_expected("true or false", item, error);
    case GFT_KIND_ENUM:
        return read_constant(item, type, value, error);
    case GFT_KIND_VECTOR:
        return read_vector(item, type->size / sizeof(float), value, error);
    case GFT_KIND_QUAT:
        return read_quat(item, value, error);
    case GFT_KIND_COLOR:
        return read_color(item, value, error);
    case GFT_KIND_NAME:
        return read_name(item, value, error);
    case GFT_KIND_HANDLE:
        return read_handle(reader, item, type, value, error);
    case GFT_KIND_JSON:
        *(gft_json_value *)value = item;
        return true;
    default:
        return read_number(item, type, value, error);
    }
}

// A constant is written without the words that all of its enum's begin with. If `text` lacks more
// than those, either the enum has gained a constant that begins otherwise, or the one that was
// meant has gone and another ends alike. It is taken for the first if others share the words.
static bool shares_omitted_words(const gft_type *type, int index, const char *text) {
    const char *name = type->constants[index];
    uint32_t sharing = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        sharing += strncmp(type->constants[i], name, strlen(name) - strlen(text)) == 0;
    }
    return sharing > 1;
}

static void approximate(gft_json_value item, const gft_type *type, void *value) {
    if (type_is_number(type) && (item->kind == GFT_JSON_NUMBER || item->kind == GFT_JSON_BOOL)) {
        const double real = item->kind == GFT_JSON_NUMBER ? item->real : item->truth;
        number_store(type, value, (number){GFT_KIND_FLOAT, .real = real});
    }
    number large;
    if (type_is_number(type) && item->kind == GFT_JSON_TEXT &&
        number_from_text(gft_type_of(int64_t), item->text, &large)) {
        number_store(type, value, large);
    }
    gft_json_value part =
        type->kind == GFT_KIND_VECTOR && item->kind == GFT_JSON_ARRAY ? item->first : NULL;
    for (size_t at = 0; part && at < type->size; at += sizeof(float), part = part->next) {
        approximate(part, gft_type_of(float), (char *)value + at);
    }
}

bool json_read_nearest(const gft_json_reader *reader, gft_json_value item, const gft_type *type,
                       void *value, gft_error *error) {
    union {
        gft_quat largest;
        uint64_t aligned;
        int constant;
    } read = {0};
    const bool in_place = type->kind == GFT_KIND_VECTOR; // which is read a part at a time
    if (!json_read_leaf(reader, item, type, in_place ? value : &read, error)) {
        approximate(item, type, value);
        return false;
    }
    if (in_place) {
        return true;
    }
    const bool is_doubtful =
        type->kind == GFT_KIND_ENUM && item->kind == GFT_JSON_TEXT &&
        strlen(item->text) < strlen(json_short_constant(type, (uint32_t)read.constant));
    if (!is_doubtful || shares_omitted_words(type, read.constant, item->text)) {
        memcpy(value, &read, type->size);
    }
    return !is_doubtful || fail_unknown_constant(item, type, error);
}
