// The fonts that a text is drawn with, and the choice among them for each grapheme.
#include "typeface.h"

#include "stroke_raster.h"
#include "unicode.h"

#include <graft/frame.h>

#include <stdio.h>

enum { MAX_REPORTS = 20, MAX_REPORTED_CODES = 8 };

// Of the built-in font, and of an atlas, as a share of the line height.
static const float built_in_em = 0.9f, atlas_em = 0.85f;

static void add_face(typeface *with, text_face face) {
    with->built_in = face.kind == FACE_BUILT_IN ? with->count : with->built_in;
    face.sized_identity = face.identity ^ gft_hash_bytes(&face.unit, sizeof face.unit);
    with->faces[with->count++] = face;
    with->identity = gft_hash_add(with->identity, face.sized_identity);
    with->has_shaped |= face.kind == FACE_SHAPED;
}

static bool has_loaded(typeface *with, gft_font font) {
    const gft_resource_state state = gft_resource->info(gft_handle_of(font)).state;
    with->is_loading |= state == GFT_RESOURCE_LOADING;
    return state == GFT_RESOURCE_READY || state == GFT_RESOURCE_STALE;
}

// Returns its em, which the other faces share.
static float add_first_face(typeface *with, gft_font font) {
    const gft_font_data *data =
        !gft_is_null(font) && has_loaded(with, font) ? gft_font_get(font) : NULL;
    if (!data) {
        with->ascent = with->style->size * STROKE_ASCENT / STROKE_LINE;
        add_face(with, (text_face){FACE_BUILT_IN, .unit = 1.0f / STROKE_LINE});
        return built_in_em;
    }
    with->ascent = with->style->size * (float)data->ascent / (float)data->line_height;
    const gft_font_traits traits = gft_shaping ? gft_shaping->traits(font) : (gft_font_traits){0};
    if (traits.identity) {
        add_face(with, (text_face){FACE_SHAPED, font, data, traits.identity, traits.em,
                                   .is_color = traits.is_color});
        return traits.em;
    }
    const uint64_t identity = gft_hash_add(gft_handle_key(gft_handle_of(font)),
                                           gft_resource->info(gft_handle_of(font)).version);
    add_face(with,
             (text_face){FACE_ATLAS, font, data, identity, .unit = 1 / (float)data->line_height});
    return atlas_em;
}

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80)) {
        text++;
    }
    return !*text;
}

void typeface_open(typeface *with, const gft_text_style *style, const char *text) {
    with->style = style;
    with->identity = with->count = 0;
    with->has_shaped = with->is_loading = false;
    const float em = add_first_face(with, style->font);
    const bool is_built_in = with->faces[0].kind == FACE_BUILT_IN;
    gft_font fallbacks[GFT_MAX_FALLBACK_FONTS];
    const uint32_t count =
        gft_shaping && !(is_built_in && is_ascii(text)) ? gft_shaping->fallbacks(fallbacks) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const gft_font_traits traits = has_loaded(with, fallbacks[i])
                                           ? gft_shaping->traits(fallbacks[i])
                                           : (gft_font_traits){0};
        if (traits.identity) {
            add_face(with, (text_face){FACE_SHAPED, fallbacks[i], NULL, traits.identity, em,
                                       .is_color = traits.is_color});
        }
    }
    if (!is_built_in) {
        add_face(with, (text_face){FACE_BUILT_IN, .unit = em / built_in_em / STROKE_LINE});
    }
}

bool face_has(const text_face *face, uint32_t code) {
    return code == UNICODE_INVISIBLE ||
           (face->kind == FACE_ATLAS ? gft_font_glyph(face->data, code) != NULL
                                     : stroke_font_has(code));
}

float face_advance(const text_face *face, uint32_t code, const gft_text_style *style) {
    if (code == UNICODE_INVISIBLE) {
        return 0;
    }
    const float units = face->kind == FACE_ATLAS
                            ? (float)gft_font_glyph(face->data, code)->advance
                            : stroke_advance(code, style->bold, style->monospace);
    return units * face->unit * style->size;
}

static bool covers(const text_face *face, uint32_t composed, const uint32_t *codes,
                   uint32_t count) {
    return face->kind == FACE_SHAPED ? gft_shaping->covers(face->font, codes, count)
                                     : face_has(face, composed);
}

// An emoji comes from a colour font if it can, and anything else from the first font or one without
// colour, since emoji fonts have digits and spaces too. Returns `with->count` if none has it.
static uint32_t find_face(const typeface *with, uint32_t composed, const uint32_t *codes,
                          uint32_t count) {
    const bool is_emoji = with->has_shaped && unicode_is_emoji(codes, count);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < with->count; i++) {
            const bool preferred = with->faces[i].is_color == is_emoji || (i == 0 && !is_emoji);
            if (preferred == (pass == 0) && covers(&with->faces[i], composed, codes, count)) {
                return i;
            }
        }
    }
    return with->count;
}

static void log_missing(const typeface *with, const uint32_t *codes, uint32_t count,
                        const char *bytes, bool is_last) {
    char names[MAX_REPORTED_CODES * sizeof "U+10FFFF "] = "";
    const char *end = bytes;
    for (uint32_t i = 0; i < count && i < MAX_REPORTED_CODES; i++) {
        (void)snprintf(names + strlen(names), sizeof names - strlen(names), "U+%04X ", codes[i]);
        (void)utf8_next(&end);
    }
    const text_face *first = &with->faces[0];
    const char *font = first->kind == FACE_BUILT_IN
                           ? "The built-in font"
                           : gft_resource->info(gft_handle_of(first->font)).path;
    if (codes[0] == 0xfffd) {
        gft_log_warning("%s has no glyph for U+FFFD, which stands for bytes that are not UTF-8; "
                        "save the text as UTF-8",
                        font);
        return;
    }
    gft_log_warning(
        "%s has no glyph for %s\"%.*s\"; add a font that has it to the setting font.fallbacks%s",
        font, names, (int)(end - bytes), bytes,
        is_last ? ". No more are listed for this font" : "");
}

// False if it must be done later, since frames that are run again log nothing.
static bool report_missing(const typeface *with, const uint32_t *codes, uint32_t count,
                           const char *bytes) {
    const uint64_t font = with->faces[0].identity;
    const uint64_t key = gft_hash_add(gft_hash_bytes(codes, count * sizeof *codes), font);
    const uint32_t *so_far = gft_map_get(&drawing->reported, font);
    if (gft_map_get(&drawing->reported, key) || (so_far && *so_far == MAX_REPORTS)) {
        return true;
    }
    if (with->is_loading || gft_frame->time()->resimulating) {
        return false;
    }
    uint32_t *reports =
        gft_map_put(&drawing->reported, key) ? gft_map_put(&drawing->reported, font) : NULL;
    if (reports) {
        log_missing(with, codes, count, bytes, ++*reports == MAX_REPORTS);
    }
    return true;
}

// An atlas may hold marks, or icons in the place of control characters.
static bool has_each(const text_face *face, const uint32_t *codes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (codes[i] < ' ' || !face_has(face, codes[i])) {
            return false;
        }
    }
    return true;
}

bool typeface_choose(const typeface *with, draw_grapheme *grapheme, const uint32_t *codes,
                     const char *bytes) {
    if (with->built_in == 0 && grapheme->count == 1 && codes[0] >= ' ' &&
        codes[0] <= '~') { // it has all of ASCII
        grapheme->code = codes[0];
        grapheme->face = 0;
        return true;
    }
    if (with->faces[0].kind == FACE_ATLAS && has_each(&with->faces[0], codes, grapheme->count)) {
        grapheme->code = grapheme->count == 1 ? codes[0] : UNICODE_COMPLEX;
        grapheme->face = 0;
        return true;
    }
    grapheme->code = unicode_compose(codes, grapheme->count);
    if (codes[0] < 0xa0 &&
        grapheme->code == UNICODE_INVISIBLE) { // fonts show control characters as boxes
        grapheme->face = with->built_in;
        return true;
    }
    grapheme->face = find_face(with, grapheme->code, codes, grapheme->count);
    if (grapheme->face < with->count) {
        const bool stands_in =
            grapheme->face > 0 && grapheme->face == with->built_in && codes[0] != ' ';
        return !stands_in || report_missing(with, codes, grapheme->count, bytes);
    }
    // What a font has of it is better than a box.
    grapheme->code = codes[0];
    grapheme->face = find_face(with, codes[0], codes, 1);
    if (grapheme->face == with->count) {
        grapheme->face = with->built_in;
    }
    return report_missing(with, codes, grapheme->count, bytes);
}
