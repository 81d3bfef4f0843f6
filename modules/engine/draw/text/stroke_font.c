// Flattens the built-in font's paths into line segments, and works out each glyph's side bearings.
#include "stroke_font.h"

#include "unicode.h"

enum { CURVE_PIECES = 8, NO_BREAK_SPACE = 0xa0 };

static const float space_advance = 5.6f, digit_advance = 11.8f;
// The side bearing of an upright stem. A curved or slanted side gets less.
static const float bearing = 2.25f;
// The length of an arc's Bezier handles: a little more than a circle's 0.552.
static const float arc_tension = 0.58f;

// A number with at most one decimal. strtof would go by the locale.
static float parse_number(const char **path) {
    const char *next = *path + strspn(*path, " ");
    const float sign = *next == '-' ? -1 : 1;
    float value = 0;
    for (next += *next == '-'; *next >= '0' && *next <= '9'; next++) {
        value = value * 10 + (float)(*next - '0');
    }
    if (*next == '.') {
        value += (float)(next[1] - '0') / 10;
        next += 2;
    }
    *path = next + strspn(next, " ");
    return sign * value;
}

static gft_vec2 parse_point(const char **path, gft_vec2 shift) {
    const float x = parse_number(path);
    return gft_vec2_add(gft_vec2_make(x, parse_number(path)), shift);
}

static gft_vec2 toward(gft_vec2 from, gft_vec2 to, float share) {
    return gft_vec2_add(from, gft_vec2_scale(gft_vec2_sub(to, from), share));
}

// A cubic curve whose handles reach `pull` of the way to `corner`.
static bool add_curve(gft_vec2 from, gft_vec2 corner, gft_vec2 to, float pull) {
    const gft_vec2 first = toward(from, corner, pull), second = toward(to, corner, pull);
    gft_vec2 last = from;
    for (int i = 1; i <= CURVE_PIECES; i++) {
        const float t = (float)i / CURVE_PIECES;
        const gft_vec2 middle = toward(first, second, t);
        const gft_vec2 next = toward(toward(toward(from, first, t), middle, t),
                                     toward(middle, toward(second, to, t), t), t);
        if (!gft_array_push(&drawing->segments, (draw_segment){last, next})) {
            return false;
        }
        last = next;
    }
    return true;
}

static bool add_path(const char *path, gft_vec2 shift) {
    bool added = true;
    for (gft_vec2 at = {0}; added && *path;) {
        const char verb = *path++;
        const gft_vec2 first = parse_point(&path, shift);
        const gft_vec2 to = verb == 'Q' ? parse_point(&path, shift) : first;
        if (verb == 'L' || verb == 'D') {
            added = gft_array_push(&drawing->segments, (draw_segment){verb == 'L' ? at : to, to});
        } else if (verb == 'Q') {
            added = add_curve(at, first, to, 2.0f / 3);
        } else if (verb != 'M') {
            const gft_vec2 corner = {verb == 'H' ? to.x : at.x, verb == 'H' ? at.y : to.y};
            added = add_curve(at, corner, to, arc_tension);
        }
        at = to;
    }
    return added;
}

// The mean gaps between the strokes and the glyph's left and right edges.
static gft_vec2 find_side_gaps(const draw_stroke_glyph *letter, float top) {
    enum { LEVELS = 10 };
    const float deepest = gft_min(letter->width, 2.2f);
    gft_vec2 sum = {0};
    for (int level = 0; level < LEVELS; level++) {
        const float y = top * ((float)level + 0.5f) / LEVELS;
        gft_vec2 gaps = {deepest, deepest};
        for (uint32_t i = 0; i < letter->count; i++) {
            const draw_segment piece = drawing->segments.items[letter->first + i];
            if ((piece.from.y <= y) != (piece.to.y <= y)) {
                const float share = (y - piece.from.y) / (piece.to.y - piece.from.y);
                const float x = gft_lerp(piece.from.x, piece.to.x, share);
                gaps = (gft_vec2){gft_min(gaps.x, x), gft_min(gaps.y, letter->width - x)};
            }
        }
        sum = gft_vec2_add(sum, gaps);
    }
    return gft_vec2_scale(sum, 1.0f / LEVELS);
}

static bool store_glyph(uint32_t character, draw_stroke_glyph letter) {
    draw_stroke_glyph *kept = gft_map_put(&drawing->letters, character);
    if (kept) {
        *kept = letter;
    }
    return kept != NULL;
}

static bool add_glyph(const stroke_path *source) {
    draw_stroke_glyph letter = {.first = drawing->segments.count};
    if (!add_path(source->path, (gft_vec2){0})) {
        return false;
    }
    letter.count = drawing->segments.count - letter.first;
    for (uint32_t i = letter.first; i < drawing->segments.count; i++) {
        const draw_segment piece = drawing->segments.items[i];
        letter.width = gft_max(letter.width, gft_max(piece.from.x, piece.to.x));
    }
    const bool capital = source->character >= 'A' && source->character <= 'Z';
    const gft_vec2 gaps = find_side_gaps(&letter, capital ? STROKE_CAP_HEIGHT : STROKE_X_HEIGHT);
    const float room = bearing + (capital ? 0.2f : 0);
    letter.left = room - 0.55f * gaps.x;
    letter.advance = letter.left + letter.width + room - 0.55f * gaps.y;
    if (source->character >= '0' && source->character <= '9') { // so that numbers line up
        letter.left = (digit_advance - letter.width) / 2;
        letter.advance = digit_advance;
    }
    return store_glyph(source->character, letter);
}

static bool add_accented(uint32_t character, uint32_t base, const char *mark) {
    draw_stroke_glyph letter = *stroke_font_find(base);
    const uint32_t first = drawing->segments.count;
    for (uint32_t i = 0; i < letter.count; i++) {
        const draw_segment piece = drawing->segments.items[letter.first + i];
        if (!gft_array_push(&drawing->segments, piece)) {
            return false;
        }
    }
    const char *start = mark + 1;
    const bool raised = base <= 'Z' && parse_point(&start, (gft_vec2){0}).y > 0;
    if (!add_path(mark, (gft_vec2){letter.width / 2, raised ? 3.6f : 0})) {
        return false;
    }
    letter.first = first;
    letter.count = drawing->segments.count - first;
    return store_glyph(character, letter);
}

bool stroke_font_build(void) {
    drawing->segments.count = 0;
    const draw_stroke_glyph space = {.advance = space_advance};
    bool traced = store_glyph(' ', space) && store_glyph(NO_BREAK_SPACE, space);
    for (uint32_t i = 0; traced && stroke_path_at(i); i++) {
        traced = add_glyph(stroke_path_at(i));
    }
    for (uint32_t i = 0; traced && stroke_accent_at(i); i++) {
        const stroke_accent *accent = stroke_accent_at(i);
        for (const char *next = accent->characters, *base = accent->bases; traced && *next;) {
            traced = add_accented(utf8_next(&next), utf8_next(&base), accent->path);
        }
    }
    return traced;
}

const draw_stroke_glyph *stroke_font_find(uint32_t character) {
    const draw_stroke_glyph *letter = gft_map_get(&drawing->letters, character);
    return letter ? letter : gft_map_get(&drawing->letters, 0);
}

bool stroke_font_has(uint32_t character) {
    return character != 0 && gft_map_get(&drawing->letters, character) != NULL;
}
