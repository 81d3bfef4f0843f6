// Writes numbers, vectors, rotations, colours and enums as an example of their kind is written.
#include "drafts/draft.h"

#include "json/leaves.h"
#include "json/writer.h"

#include <graft/math.h>

#include <math.h>

// How far a part of a quaternion may be from that of its angles: under a thousandth of a degree.
#define TURN_TOLERANCE 4e-6f

enum { MOST_DECIMALS = 4 };

static gft_json_kind kind_of(const draft_node *example) {
    return example ? (gft_json_kind)example->value.kind : GFT_JSON_ABSENT;
}

static uint32_t length_of(const draft_node *example) {
    return kind_of(example) == GFT_JSON_ARRAY ? example->value.count : 0;
}

static bool are_same(const float *a, const float *b, size_t count) {
    return memcmp((const uint8_t *)a, (const uint8_t *)b, count * sizeof *a) == 0;
}

// A number that is right already keeps its digits, and one that ends in ".0" goes on doing so.
static void put_float(json_sink *sink, float real, const draft_node *example) {
    const bool is_number = kind_of(example) == GFT_JSON_NUMBER;
    float present = 0;
    if (is_number && json_read_leaf(NULL, &example->value, gft_type_of(float), &present, NULL) &&
        are_same(&present, &real, 1)) {
        json_put(sink, example->literal.text, example->literal.size);
        return;
    }
    json_print(sink, gft_type_of(float), &real);
    if (is_number && example->literal.size > 2 && gft_abs(real) < 1e5f && gft_round(real) == real &&
        piece_starts_with(piece_from(example->literal, example->literal.size - 2),
                          piece_of(".0"))) {
        json_put_text(sink, ".0");
    }
}

static void put_floats(json_sink *sink, const float *floats, size_t count,
                       const draft_node *example) {
    const draft_node *part = length_of(example) ? first_of(example) : NULL;
    json_put_text(sink, "[");
    for (size_t i = 0; i < count; i++) {
        json_put_text(sink, i ? ", " : "");
        put_float(sink, floats[i], part);
        part = part ? next_of(part) : NULL;
    }
    json_put_text(sink, "]");
}

static void put_vector(json_sink *sink, const float *floats, size_t count,
                       const draft_node *example) {
    if (kind_of(example) == GFT_JSON_NUMBER && count <= 4 && isfinite(floats[0]) &&
        are_same(floats, floats + 1, count - 1)) {
        put_float(sink, floats[0], example);
    } else {
        put_floats(sink, floats, count, example);
    }
}

// One of the many triples of angles that give a rotation.
typedef struct angles {
    float degrees[3];
    float cost; // lower is better; infinite if they give another rotation
} angles;

// Angles that give the very quaternion are likely those that it was made from. Among the rest, the
// best change the example least.
static float cost_of(const float degrees[3], gft_quat q, const float near[3]) {
    const gft_quat made = gft_quat_from_euler(gft_radians(degrees[0]), gft_radians(degrees[1]),
                                              gft_radians(degrees[2]));
    const float sign = gft_quat_dot(made, q) < 0 ? -1 : 1;
    const float errors[] = {made.x * sign - q.x, made.y * sign - q.y, made.z * sign - q.z,
                            made.w * sign - q.w};
    float cost =
        sign > 0 && made.x == q.x && made.y == q.y && made.z == q.z && made.w == q.w ? 0 : 1e6f;
    for (size_t i = 0; i < GFT_COUNT(errors); i++) {
        cost += gft_abs(errors[i]) <= TURN_TOLERANCE ? 0 : INFINITY;
    }
    for (size_t i = 0; i < 3; i++) {
        const float size = gft_abs(degrees[i]);
        const float oddness = size >= 360 ? INFINITY : size > 180 ? 360.0f : 0;
        cost += degrees[i] == near[i] ? 0 : 1000 + oddness + gft_abs(degrees[i] - near[i]);
    }
    return cost;
}

// Tries each angle as it is, a full turn less, a full turn more, and as the example has it.
static void try_angles(angles *best, gft_quat q, gft_vec3 radians, const float near[3]) {
    const float exact[] = {gft_degrees(radians.x), gft_degrees(radians.y), gft_degrees(radians.z)};
    double scale = 1;
    for (uint32_t decimals = 0; decimals <= MOST_DECIMALS; decimals++, scale *= 10) {
        for (uint32_t choices = 0; choices < 4 * 4 * 4; choices++) {
            angles tried;
            for (uint32_t i = 0; i < 3; i++) {
                const int choice = (int)(choices >> 2 * i & 3);
                const double turned = (double)exact[i] + 360 * (choice - 1);
                tried.degrees[i] =
                    choice == 3 ? near[i] : (float)(round(turned * scale) / scale) + 0.0f;
            }
            tried.cost = cost_of(tried.degrees, q, near) + 2e6f * (float)decimals;
            *best = tried.cost < best->cost ? tried : *best;
        }
    }
}

static void put_rotation(json_sink *sink, gft_quat q, const draft_node *example) {
    float near[3] = {0};
    angles best = {.cost = INFINITY};
    if (length_of(example) == 3) {
        json_read_leaf(NULL, &example->value, gft_type_of(gft_vec3), near, NULL);
    }
    if (length_of(example) != 4) {
        const gft_vec3 euler = gft_quat_to_euler(q);
        try_angles(&best, q, euler, near);
        try_angles(&best, q, gft_vec3_make(GFT_PI - euler.x, euler.y + GFT_PI, euler.z + GFT_PI),
                   near);
    }
    if (isfinite(best.cost)) {
        put_floats(sink, best.degrees, 3, example);
    } else {
        put_floats(sink, (const float[]){q.x, q.y, q.z, q.w}, 4, example);
    }
}

static bool has_any_of(const char *text, char first, char last) {
    while (*text && (*text < first || *text > last)) {
        text++;
    }
    return *text != '\0';
}

// The colour as 0xRRGGBBAA in sRGB. False unless that reads back exactly.
static bool to_hex(const float channels[4], uint32_t *bits) {
    *bits = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const float clamped = channels[i] > 0 ? gft_min(channels[i], 1) : 0;
        const uint32_t code = i < 3 ? gft_srgb_level(clamped) : (uint32_t)gft_round(clamped * 255);
        const float level = i < 3 ? gft_color_hex(code).b : (float)code / 255;
        if (!are_same(&level, &channels[i], 1)) {
            return false;
        }
        *bits = *bits << 8 | code;
    }
    return true;
}

static void put_color(json_sink *sink, const float channels[4], const draft_node *example) {
    uint32_t bits;
    if (length_of(example) || !to_hex(channels, &bits)) {
        put_floats(sink, channels, channels[3] == 1 && length_of(example) != 4 ? 3 : 4, example);
        return;
    }
    const char *like = kind_of(example) == GFT_JSON_TEXT ? example->value.text : "";
    const bool has_alpha = channels[3] != 1 || strlen(like) == strlen("#rrggbbaa");
    const bool is_short = !has_alpha && strlen(like) == strlen("#rgb") &&
                          (bits >> 4 & 0x0f0f0f0f) == (bits & 0x0f0f0f0f);
    const char *digits = has_any_of(like, 'A', 'F') ? "0123456789ABCDEF" : "0123456789abcdef";
    json_put_text(sink, "\"#");
    for (uint32_t i = 0; i < (has_alpha ? 8 : 6); i += is_short ? 2 : 1) {
        json_put(sink, &digits[bits >> (28 - 4 * i) & 15], 1);
    }
    json_put_text(sink, "\"");
}

// It leaves out as many of its first words as the example does, and has that one's case.
static bool put_constant(json_sink *sink, const gft_type *type, int value,
                         const draft_node *example) {
    int former;
    if (kind_of(example) != GFT_JSON_TEXT || value < 0 || (uint32_t)value >= type->count ||
        !json_read_leaf(NULL, &example->value, type, &former, NULL)) {
        return false;
    }
    const char *name = type->constants[value],
               *shortest = json_short_constant(type, (uint32_t)value);
    const size_t omitted = strlen(type->constants[former]) - strlen(example->value.text);
    const bool is_lower = has_any_of(example->value.text, 'a', 'z');
    json_put_text(sink, "\"");
    for (const char *c = omitted < (size_t)(shortest - name) ? name + omitted : shortest; *c; c++) {
        const char letter = (char)(is_lower && *c >= 'A' && *c <= 'Z' ? *c | 32 : *c);
        json_put(sink, &letter, 1);
    }
    json_put_text(sink, "\"");
    return true;
}

bool draft_notate(json_sink *sink, const gft_type *type, const void *value,
                  const draft_node *example) {
    switch (type->kind) {
    case GFT_KIND_VECTOR:
        put_vector(sink, value, type->size / sizeof(float), example);
        return true;
    case GFT_KIND_QUAT:
        put_rotation(sink, *(const gft_quat *)value, example);
        return true;
    case GFT_KIND_COLOR:
        put_color(sink, value, example);
        return true;
    case GFT_KIND_ENUM:
        return put_constant(sink, type, *(const int *)value, example);
    default:
        if (type->kind != GFT_KIND_FLOAT || type->size != sizeof(float)) {
            return false;
        }
        put_float(sink, *(const float *)value, example);
        return true;
    }
}
