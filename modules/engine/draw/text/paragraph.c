// One paragraph of a text: split into graphemes, and placed a line at a time.
#include "paragraph.h"

#include "unicode.h"

// HarfBuzz takes quadratic time over a pile of marks, so a grapheme and its run end after
// MAX_CODES.
enum { TAB_SPACES = 4, MAX_CODES = 32 };

static bool split_into_graphemes(typesetter *setter, draw_paragraph *p, uint32_t offset) {
    const char *next = setter->text + offset;
    bool is_shaped = setter->with->faces[0].kind == FACE_SHAPED;
    for (uint32_t first = 0; first < p->codes.count;) {
        draw_grapheme *grapheme = &p->graphemes.items[p->graphemes.count++];
        *grapheme = (draw_grapheme){
            first,
            unicode_grapheme_length(p->codes.items + first, p->codes.count - first < MAX_CODES
                                                                ? p->codes.count - first
                                                                : MAX_CODES),
            .offset = (uint32_t)(next - setter->text)};
        setter->unreported |=
            !typeface_choose(setter->with, grapheme, p->codes.items + first, next);
        is_shaped |= setter->with->faces[grapheme->face].kind == FACE_SHAPED;
        for (; first < grapheme->first + grapheme->count; first++) {
            p->owners.items[first] = p->graphemes.count - 1;
            p->infos.items[first] = (gft_character_info){0};
            (void)utf8_next(&next);
        }
    }
    // Text in the built-in font is the same with and without the font module.
    return !is_shaped || gft_shaping->analyze(p->codes.items, p->codes.count, p->infos.items);
}

uint32_t paragraph_read(typesetter *setter, uint32_t offset) {
    draw_paragraph *p = &drawing->paragraph;
    const char *next = setter->text + offset;
    size_t size = 0;
    while (next[size] && !paragraph_separator_size(next + size)) {
        size++;
    }
    p->codes.count = p->graphemes.count = 0;
    bool ok = gft_array_reserve(&p->codes, size) && gft_array_reserve(&p->infos, size) &&
              gft_array_reserve(&p->owners, size) && gft_array_reserve(&p->graphemes, size);
    while (ok && next < setter->text + offset + size) {
        const uint32_t code = utf8_next(&next);
        p->codes.items[p->codes.count++] = code == '\t' ? ' ' : code;
    }
    setter->out_of_memory |= !ok || !split_into_graphemes(setter, p, offset);
    return offset + (uint32_t)size;
}

static bool find_runs(draw_paragraph *p, uint32_t first, uint32_t end) {
    p->runs.count = 0;
    for (uint32_t i = first; i < end; i++) {
        const gft_character_info *info = paragraph_info(i);
        if (i > first && p->graphemes.items[i - 1].count < MAX_CODES &&
            p->graphemes.items[i].face == p->graphemes.items[i - 1].face &&
            info->level == paragraph_info(i - 1)->level &&
            info->script == paragraph_info(i - 1)->script) {
            gft_array_last(&p->runs).end++;
        } else if (!gft_array_push(&p->runs, (draw_run){i, i + 1, info->level})) {
            return false;
        }
    }
    return true;
}

// Rule L2 of the bidirectional algorithm: from the highest level down, turn round all that is as
// high.
static void order_runs(draw_run *runs, uint32_t count) {
    uint32_t highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        highest = runs[i].level > highest ? runs[i].level : highest;
    }
    for (uint32_t level = highest; level > 0; level--) {
        for (uint32_t first = 0, end = 0; first < count; first = ++end) {
            while (end < count && runs[end].level >= level) {
                end++;
            }
            for (uint32_t a = first, b = end; a + 1 < b; a++, b--) {
                const draw_run swapped = runs[a];
                runs[a] = runs[b - 1];
                runs[b - 1] = swapped;
            }
        }
    }
}

static float width_factor(const typesetter *setter, const draw_grapheme *grapheme) {
    return setter->text[grapheme->offset] == '\t' ? TAB_SPACES : 1;
}

static void add_glyph(typesetter *setter, uint32_t face, uint32_t id, gft_vec2 at) {
    const draw_placed_glyph glyph = {
        .pen = {at.x, at.y + setter->top + setter->with->ascent}, .id = id, .face = face};
    setter->out_of_memory |= !gft_array_push(&drawing->layout_cache.glyphs, glyph);
}

static float place_unshaped(typesetter *setter, draw_run run, float x) {
    for (uint32_t i = run.first; i < run.end; i++) {
        const uint32_t index = run.level % 2 ? run.end - 1 - (i - run.first) : i;
        draw_grapheme *grapheme = &drawing->paragraph.graphemes.items[index];
        const text_face *face = &setter->with->faces[grapheme->face];
        const uint32_t mirror =
            run.level % 2 && grapheme->count == 1 ? paragraph_info(index)->mirror : 0;
        const uint32_t code = grapheme->code < UNICODE_INVISIBLE && mirror && face_has(face, mirror)
                                  ? mirror
                                  : grapheme->code;
        const uint32_t *codes =
            code == UNICODE_COMPLEX ? drawing->paragraph.codes.items + grapheme->first : &code;
        grapheme->advance = 0;
        for (uint32_t part = 0; part < (code == UNICODE_COMPLEX ? grapheme->count : 1); part++) {
            if (codes[part] != ' ' && code != UNICODE_INVISIBLE) {
                add_glyph(setter, grapheme->face, codes[part],
                          (gft_vec2){x + grapheme->advance, 0});
            }
            grapheme->advance += face_advance(face, codes[part], setter->with->style) *
                                 width_factor(setter, grapheme);
        }
        x += grapheme->advance;
    }
    return x;
}

// A ligature's graphemes share its advance evenly, so that a caret can stand between them.
static void share_advances(draw_grapheme *graphemes, draw_run run) {
    for (uint32_t first = run.first, end; first < run.end; first = end) {
        for (end = first + 1; end < run.end && !graphemes[end].has_glyphs &&
                              graphemes[end].code != UNICODE_INVISIBLE;) {
            end++;
        }
        const float share = graphemes[first].advance / (float)(end - first);
        for (uint32_t i = first; i < end; i++) {
            graphemes[i].advance = share;
        }
    }
}

static float place_shaped(typesetter *setter, draw_run run, float x) {
    const draw_paragraph *p = &drawing->paragraph;
    draw_grapheme *graphemes = p->graphemes.items;
    const uint32_t face = graphemes[run.first].face, first = graphemes[run.first].first;
    const gft_text_run text = {p->codes.items,
                               p->codes.count,
                               first,
                               .count = graphemes[run.end - 1].first +
                                        graphemes[run.end - 1].count - first,
                               .script = paragraph_info(run.first)->script,
                               .right_to_left = run.level % 2};
    const gft_shaped_glyph *glyphs = NULL;
    uint32_t count = 0;
    setter->out_of_memory |=
        !gft_shaping->shape(setter->with->faces[face].font, &text, &glyphs, &count);
    for (uint32_t i = run.first; i < run.end; i++) {
        graphemes[i].advance = 0;
        graphemes[i].has_glyphs = false;
    }
    const float em = setter->with->faces[face].unit * setter->with->style->size;
    for (uint32_t i = 0; i < count; i++) {
        draw_grapheme *owner = &graphemes[p->owners.items[glyphs[i].cluster]];
        while (owner->code == UNICODE_INVISIBLE &&
               owner + 1 < graphemes + run.end) { // its cluster has joined the next
            owner++;
        }
        const float advance = glyphs[i].advance * em * width_factor(setter, owner);
        add_glyph(setter, face, glyphs[i].id,
                  (gft_vec2){x + glyphs[i].offset.x * em, glyphs[i].offset.y * em});
        owner->advance += advance;
        owner->has_glyphs = true;
        x += advance;
    }
    share_advances(graphemes, run);
    return x;
}

float paragraph_place(typesetter *setter, uint32_t first, uint32_t end) {
    draw_paragraph *p = &drawing->paragraph;
    setter->out_of_memory |= !find_runs(p, first, end);
    order_runs(p->runs.items, p->runs.count);
    float x = 0;
    for (uint32_t i = 0; i < p->runs.count; i++) {
        const draw_run run = p->runs.items[i];
        const bool is_shaped =
            setter->with->faces[p->graphemes.items[run.first].face].kind == FACE_SHAPED;
        x = is_shaped ? place_shaped(setter, run, x) : place_unshaped(setter, run, x);
    }
    return x;
}
