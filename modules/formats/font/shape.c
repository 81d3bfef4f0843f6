// Turns text into glyphs: directions by FriBidi, and the rest by HarfBuzz.
#include "shape.h"

#include "faces.h"

#include <fribidi.h>

// FriBidi would end the paragraph at a stray "\r", and takes quadratic time over isolates.
static void neutralize_extras(FriBidiCharType *types, uint32_t length) {
    enum { MAX_ISOLATES = 512 };
    for (uint32_t i = 0, isolates = 0; i < length; i++) {
        if (types[i] == FRIBIDI_TYPE_BS ||
            (FRIBIDI_IS_ISOLATE(types[i]) && ++isolates > MAX_ISOLATES)) {
            types[i] = FRIBIDI_TYPE_WS;
        }
    }
}

static bool find_levels(const uint32_t *paragraph, uint32_t length, gft_character_info *info) {
    const gft_allocator heap = {0};
    const FriBidiStrIndex count = (FriBidiStrIndex)length;
    FriBidiCharType *types = gft_new(heap, FriBidiCharType, length);
    FriBidiBracketType *brackets = gft_new(heap, FriBidiBracketType, length);
    FriBidiLevel *levels = gft_new(heap, FriBidiLevel, length);
    bool found = types && brackets && levels;
    if (found) {
        FriBidiParType direction = FRIBIDI_PAR_ON;
        fribidi_get_bidi_types(paragraph, count, types);
        neutralize_extras(types, length);
        fribidi_get_bracket_types(paragraph, count, types, brackets);
        found =
            fribidi_get_par_embedding_levels_ex(types, brackets, count, &direction, levels) != 0;
    }
    for (uint32_t i = 0; found && i < length; i++) {
        info[i] = (gft_character_info){.level = (uint32_t)levels[i], .mirror = paragraph[i]};
        if (FRIBIDI_LEVEL_IS_RTL(levels[i])) {
            (void)fribidi_get_mirror_char(paragraph[i], &info[i].mirror);
        }
    }
    gft_free(heap, types, length * sizeof *types);
    gft_free(heap, brackets, length * sizeof *brackets);
    gft_free(heap, levels, length * sizeof *levels);
    return found;
}

static bool is_shared(hb_script_t script) {
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED ||
           script == HB_SCRIPT_UNKNOWN;
}

// What all scripts share takes that of the letter before it, or else of the first letter.
static void find_scripts(const uint32_t *paragraph, uint32_t length, gft_character_info *info) {
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    hb_script_t current = HB_SCRIPT_COMMON;
    for (uint32_t i = 0; i < length && is_shared(current); i++) {
        const hb_script_t script = hb_unicode_script(unicode, paragraph[i]);
        current = is_shared(script) ? current : script;
    }
    for (uint32_t i = 0; i < length; i++) {
        const hb_script_t script = hb_unicode_script(unicode, paragraph[i]);
        current = is_shared(script) ? current : script;
        info[i].script = (uint32_t)current;
    }
}

bool shape_analyze(const uint32_t *paragraph, uint32_t length, gft_character_info *info) {
    if (length == 0) {
        return true;
    }
    if (!find_levels(paragraph, length, info)) {
        return false;
    }
    find_scripts(paragraph, length, info);
    return true;
}

// Leaves the glyphs in `fonts->buffer`. The language is always given, or HarfBuzz would take the
// locale's.
static bool shape_into_buffer(const font_face *face, const gft_text_run *run) {
    if (!fonts->buffer || fonts->buffer == hb_buffer_get_empty()) {
        fonts->buffer = hb_buffer_create();
    }
    hb_buffer_t *buffer = fonts->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
    hb_buffer_add_utf32(buffer, run->paragraph, (int)run->paragraph_length, run->first,
                        (int)run->count);
    hb_buffer_set_direction(buffer, run->right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, (hb_script_t)run->script);
    hb_buffer_set_language(
        buffer,
        hb_language_from_string(settings->language.text ? settings->language.text : "und", -1));
    hb_shape(face->shaper, buffer, NULL, 0);
    return hb_buffer_allocation_successful(buffer);
}

bool shape_covers(gft_font font, const uint32_t *characters, uint32_t count) {
    const font_face *face = count ? faces_find(font) : NULL;
    hb_codepoint_t glyph = 0;
    if (!face || (count == 1 && hb_font_get_nominal_glyph(face->shaper, characters[0], &glyph))) {
        return glyph != 0;
    }
    const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), characters[0]);
    bool covered = shape_into_buffer(
        face, &(gft_text_run){characters, count, .count = count, .script = (uint32_t)script});
    unsigned length = 0;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(fonts->buffer, &length);
    for (unsigned i = 0; covered && i < length; i++) {
        covered = glyphs[i].codepoint != 0;
    }
    return covered;
}

bool shape_run(gft_font font, const gft_text_run *run, const gft_shaped_glyph **glyphs,
               uint32_t *count) {
    const font_face *face = faces_find(font);
    if (!face || !shape_into_buffer(face, run) ||
        !gft_array_resize(&fonts->glyphs, hb_buffer_get_length(fonts->buffer))) {
        return false;
    }
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(fonts->buffer, NULL);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(fonts->buffer, NULL);
    const float em = (float)hb_face_get_upem(hb_font_get_face(face->shaper));
    for (uint32_t i = 0; i < fonts->glyphs.count; i++) {
        fonts->glyphs.items[i] = (gft_shaped_glyph){
            .id = infos[i].codepoint,
            .cluster = infos[i].cluster,
            .advance = (float)places[i].x_advance / em,
            .offset = {(float)places[i].x_offset / em, (float)-places[i].y_offset / em}};
    }
    *glyphs = fonts->glyphs.items;
    *count = fonts->glyphs.count;
    return true;
}
