// Breaks a text into lines and places its glyphs. Drawing, measuring and carets all go by this.
#include "layout.h"

#include "paragraph.h"
#include "unicode.h"

enum { MAX_KEPT_GLYPHS = 1 << 16, MAX_KEPT_LAYOUTS = 1 << 12, MAX_RETRIES = 8 };

// A text fits into its own measured width, in whatever order its advances are added.
static const float wrap_tolerance = 1.00001f;

typedef struct caret_list {
    gft_caret *items;
    uint32_t count, capacity;
} caret_list;

// Graphemes up to `end` are shown, and the spaces from there to `next` are not.
typedef struct text_line {
    uint32_t first, end, next;
    float width;
    bool hyphenated; // it is broken at a soft hyphen, which is then shown
} text_line;

static bool is_space(uint32_t grapheme) {
    const uint32_t code = drawing->paragraph.graphemes.items[grapheme].code;
    return code == ' ' || code == UNICODE_WIDE_SPACE;
}

static uint32_t first_code_of(uint32_t grapheme) {
    return drawing->paragraph.codes.items[drawing->paragraph.graphemes.items[grapheme].first];
}

// A soft hyphen counts only after a letter of the same line.
static bool may_break_before(uint32_t at, uint32_t first) {
    const uint32_t earlier = at > first + 1 ? first_code_of(at - 2) : ' ',
                   before = first_code_of(at - 1);
    return !is_space(at) && unicode_may_break(earlier, before, first_code_of(at)) &&
           (before != UNICODE_SOFT_HYPHEN || (earlier != ' ' && earlier != UNICODE_SOFT_HYPHEN));
}

// It is broken at the last place that fits where a line may break, or else within the word.
static text_line break_line(uint32_t first, uint32_t limit, float wrap) {
    const draw_paragraph *p = &drawing->paragraph;
    uint32_t chosen = 0, at = first;
    for (float width = 0; at < p->graphemes.count; at++) {
        width += p->graphemes.items[at].advance;
        chosen = at > first && at <= limit && may_break_before(at, first) ? at : chosen;
        if (at > first && !is_space(at) && (width > wrap || at >= limit)) {
            break;
        }
    }
    const uint32_t next = chosen && at < p->graphemes.count ? chosen : at;
    text_line line = {first, .end = next, .next = next,
                      .hyphenated = chosen && next == chosen &&
                                    first_code_of(next - 1) == UNICODE_SOFT_HYPHEN};
    while (next < p->graphemes.count && line.end > first && is_space(line.end - 1)) {
        line.end--;
    }
    return line;
}

static float place_hyphenated(typesetter *setter, text_line line, float wrap) {
    draw_grapheme *hyphen = &drawing->paragraph.graphemes.items[line.end - 1];
    uint32_t *code = &drawing->paragraph.codes.items[hyphen->first];
    const draw_grapheme hidden = *hyphen;
    *code = '-';
    hyphen->count = 1;
    (void)typeface_choose(setter->with, hyphen, code, "-");
    const float width = paragraph_place(setter, line.first, line.end), advance = hyphen->advance;
    *code = UNICODE_SOFT_HYPHEN;
    *hyphen = hidden;
    hyphen->advance = width <= wrap ? advance : hidden.advance;
    return width;
}

// A line that is shaped alone may be wider than it was in its paragraph, and is then broken sooner.
static text_line take_line(typesetter *setter, uint32_t first, float wrap) {
    const uint32_t glyphs_before = drawing->layout_cache.glyphs.count;
    for (uint32_t limit = UINT32_MAX, retries = 0;; retries++) {
        text_line line = break_line(first, limit, wrap);
        drawing->layout_cache.glyphs.count = glyphs_before;
        line.width = line.hyphenated ? place_hyphenated(setter, line, wrap)
                                     : paragraph_place(setter, line.first, line.end);
        if (line.width <= wrap || line.end <= first + 1 || is_space(line.end - 1) ||
            retries == MAX_RETRIES) {
            return line;
        }
        limit = line.end - 1;
    }
}

static void add_caret(caret_list *carets, uint32_t index, uint32_t offset, gft_vec2 at) {
    if (index < carets->capacity) {
        carets->items[index] = (gft_caret){offset, at};
    }
}

static uint32_t offset_of(uint32_t grapheme, uint32_t paragraph_end) {
    const draw_paragraph *p = &drawing->paragraph;
    return grapheme < p->graphemes.count ? p->graphemes.items[grapheme].offset : paragraph_end;
}

// A caret stands at the far side of the grapheme before it, or at the near side of a line's first.
// The caret after a line that was broken is replaced by the next line's first.
static void add_carets(caret_list *carets, text_line line, gft_vec2 corner,
                       uint32_t paragraph_end) {
    const draw_paragraph *p = &drawing->paragraph;
    const uint32_t base = carets->count;
    add_caret(carets, base + line.first, offset_of(line.first, paragraph_end), corner);
    gft_vec2 last = corner;
    for (uint32_t r = 0; r < p->runs.count; r++) {
        const draw_run run = p->runs.items[r];
        for (uint32_t i = run.first; i < run.end; i++) {
            const bool backwards = run.level % 2;
            const uint32_t index = backwards ? run.end - 1 - (i - run.first) : i;
            const gft_vec2 left = corner;
            corner.x += p->graphemes.items[index].advance;
            if (index == line.first) {
                add_caret(carets, base + index, offset_of(index, paragraph_end),
                          backwards ? corner : left);
            }
            add_caret(carets, base + index + 1, offset_of(index + 1, paragraph_end),
                      backwards ? left : corner);
            last = index + 1 < line.end ? last : backwards ? left : corner;
        }
    }
    for (uint32_t i = line.end + 1; i <= line.next; i++) {
        add_caret(carets, base + i, offset_of(i, paragraph_end), last);
    }
}

// Returns the width of its widest line.
static float place_paragraph(typesetter *setter, caret_list *carets, uint32_t paragraph_end) {
    const gft_text_style *style = setter->with->style;
    draw_layout_cache *cache = &drawing->layout_cache;
    const uint32_t count = drawing->paragraph.graphemes.count;
    const float wrap = style->wrap > 0 ? style->wrap * wrap_tolerance : INFINITY;
    uint32_t glyph = cache->glyphs.count;
    text_line line = {0, count, count, .width = paragraph_place(setter, 0, count)};
    const bool fits = !(line.width > wrap);
    cache->glyphs.count = fits ? cache->glyphs.count : glyph;
    line.next = fits ? count : 0;
    float widest = 0;
    do {
        line = fits ? line : take_line(setter, line.next, wrap);
        const float left = -line.width * layout_share_before(style->align);
        for (; glyph < cache->glyphs.count; glyph++) {
            cache->glyphs.items[glyph].line_left = left;
        }
        if (carets) {
            add_carets(carets, line, (gft_vec2){left, setter->top}, paragraph_end);
        }
        widest = gft_max(widest, line.width);
        setter->top += style->size;
    } while (line.next < count);
    if (carets) {
        carets->count += count + 1;
    }
    return widest;
}

static draw_layout place_text(typesetter *setter, caret_list *carets) {
    draw_layout_cache *cache = &drawing->layout_cache;
    draw_layout layout = {.first = cache->glyphs.count = cache->kept_glyphs};
    for (uint32_t offset = 0;; offset += paragraph_separator_size(setter->text + offset)) {
        offset = paragraph_read(setter, offset);
        layout.size.x = gft_max(layout.size.x, place_paragraph(setter, carets, offset));
        if (!setter->text[offset]) {
            break;
        }
    }
    layout.count = cache->glyphs.count - layout.first;
    layout.size.y = setter->top;
    return layout;
}

static uint64_t key_of(const typeface *with, const char *text) {
    const gft_text_style *style = with->style;
    const float numbers[] = {style->size,  style->wrap, layout_share_before(style->align),
                             with->ascent, style->bold, style->monospace};
    return gft_hash_add(gft_hash_add(gft_hash_text(text), gft_hash_bytes(numbers, sizeof numbers)),
                        with->identity);
}

text_layout layout_text(const typeface *with, const char *text) {
    draw_layout_cache *cache = &drawing->layout_cache;
    const uint64_t key = with->has_shaped ? key_of(with, text) : 0;
    const draw_layout *found = with->has_shaped ? gft_map_get(&cache->layouts, key) : NULL;
    if (!found &&
        (cache->kept_glyphs >= MAX_KEPT_GLYPHS || cache->layouts.count >= MAX_KEPT_LAYOUTS)) {
        layout_forget_all();
    }
    typesetter setter = {.with = with, .text = text};
    const draw_layout layout = found ? *found : place_text(&setter, NULL);
    const bool lasts = !found && with->has_shaped && !setter.unreported && !setter.out_of_memory;
    draw_layout *kept = lasts ? gft_map_put(&cache->layouts, key) : NULL;
    if (kept) {
        *kept = layout;
        cache->kept_glyphs = cache->glyphs.count;
    }
    return (text_layout){layout.count ? cache->glyphs.items + layout.first : NULL, layout.count,
                         layout.size, setter.out_of_memory};
}

uint32_t layout_carets(const typeface *with, const char *text, gft_caret *carets,
                       uint32_t capacity) {
    typesetter setter = {.with = with, .text = text};
    caret_list list = {carets, .capacity = capacity};
    const float height = place_text(&setter, &list).size.y;
    const uint32_t count = setter.out_of_memory ? 0 : list.count < capacity ? list.count : capacity;
    for (uint32_t i = 0; i < count; i++) {
        carets[i].at.y -= height * layout_share_before(with->style->vertical_align);
    }
    return count;
}

void layout_forget_all(void) {
    gft_map_free(&drawing->layout_cache.layouts);
    drawing->layout_cache.kept_glyphs = 0;
}
