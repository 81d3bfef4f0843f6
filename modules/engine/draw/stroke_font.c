// The built-in font's letters as straight segments, with the room that each needs beside it.
#include "stroke_font.h"

enum { CURVE_PIECES = 8, REPLACEMENT = 0xfffd, NO_BREAK_SPACE = 0xa0 };

static const float space_advance = 5.6f, digit_advance = 11.8f;
// Beside an upright stem. A side that falls away gets less.
static const float bearing = 2.25f;
// How far along its tangents an arc is drawn out; a little fuller than a circle's 0.552.
static const float fullness = 0.58f;

uint32_t take_character(const char **text) {
    const uint8_t lead = (uint8_t) * (*text)++;
    if (lead < 0x80) {
        return lead;
    }
    int following = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    const uint32_t least = following == 3 ? 0x10000 : following == 2 ? 0x800 : 0x80;
    uint32_t character = lead & 0x3fu >> following;
    for (; lead >= 0xc0 && following && ((uint8_t) * *text & 0xc0) == 0x80; following--) {
        character = character << 6 | ((uint8_t) * (*text)++ & 0x3f);
    }
    return following || lead >= 0xf8 || character < least ? REPLACEMENT : character;
}

// A number with at most one decimal. strtof would go by the locale.
static float take_number(const char **path) {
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

static gft_vec2 take_point(const char **path, gft_vec2 shift) {
    const float x = take_number(path);
    return gft_vec2_add(gft_vec2_make(x, take_number(path)), shift);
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
        const gft_vec2 first = take_point(&path, shift);
        const gft_vec2 to = verb == 'Q' ? take_point(&path, shift) : first;
        if (verb == 'L' || verb == 'D') {
            added = gft_array_push(&drawing->segments, (draw_segment){verb == 'L' ? at : to, to});
        } else if (verb == 'Q') {
            added = add_curve(at, first, to, 2.0f / 3);
        } else if (verb != 'M') {
            const gft_vec2 corner = {verb == 'H' ? to.x : at.x, verb == 'H' ? at.y : to.y};
            added = add_curve(at, corner, to, fullness);
        }
        at = to;
    }
    return added;
}

// How far the ink keeps from the left and from the right edge, on average over its height.
static gft_vec2 find_hollows(const draw_letter *letter, float top) {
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

static bool keep_letter(uint32_t character, draw_letter letter) {
    draw_letter *kept = gft_map_put(&drawing->letters, character);
    if (kept) {
        *kept = letter;
    }
    return kept != NULL;
}

static bool add_letter(const stroke_letter *source) {
    draw_letter letter = {.first = drawing->segments.count};
    if (!add_path(source->path, (gft_vec2){0})) {
        return false;
    }
    letter.count = drawing->segments.count - letter.first;
    for (uint32_t i = letter.first; i < drawing->segments.count; i++) {
        const draw_segment piece = drawing->segments.items[i];
        letter.width = gft_max(letter.width, gft_max(piece.from.x, piece.to.x));
    }
    const bool capital = source->character >= 'A' && source->character <= 'Z';
    const gft_vec2 hollows = find_hollows(&letter, capital ? STROKE_CAP_HEIGHT : STROKE_X_HEIGHT);
    const float room = bearing + (capital ? 0.2f : 0);
    letter.left = room - 0.55f * hollows.x;
    letter.advance = letter.left + letter.width + room - 0.55f * hollows.y;
    if (source->character >= '0' && source->character <= '9') { // so that numbers line up
        letter.left = (digit_advance - letter.width) / 2;
        letter.advance = digit_advance;
    }
    return keep_letter(source->character, letter);
}

static bool add_accented(uint32_t character, uint32_t base, const char *mark) {
    draw_letter letter = *letters_find(base);
    const uint32_t first = drawing->segments.count;
    for (uint32_t i = 0; i < letter.count; i++) {
        const draw_segment piece = drawing->segments.items[letter.first + i];
        if (!gft_array_push(&drawing->segments, piece)) {
            return false;
        }
    }
    const char *start = mark + 1;
    const bool raised = base <= 'Z' && take_point(&start, (gft_vec2){0}).y > 0;
    if (!add_path(mark, (gft_vec2){letter.width / 2, raised ? 3.6f : 0})) {
        return false;
    }
    letter.first = first;
    letter.count = drawing->segments.count - first;
    return keep_letter(character, letter);
}

bool letters_trace(void) {
    drawing->segments.count = 0;
    const draw_letter space = {.advance = space_advance};
    bool traced = keep_letter(' ', space) && keep_letter(NO_BREAK_SPACE, space);
    for (uint32_t i = 0; traced && strokes_letter(i); i++) {
        traced = add_letter(strokes_letter(i));
    }
    for (uint32_t i = 0; traced && strokes_accent(i); i++) {
        const stroke_accent *accent = strokes_accent(i);
        for (const char *next = accent->characters, *base = accent->bases; traced && *next;) {
            traced = add_accented(take_character(&next), take_character(&base), accent->path);
        }
    }
    return traced;
}

const draw_letter *letters_find(uint32_t character) {
    const draw_letter *letter = gft_map_get(&drawing->letters, character);
    return letter ? letter : gft_map_get(&drawing->letters, 0);
}
