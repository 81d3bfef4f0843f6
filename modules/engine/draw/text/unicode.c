// What layout needs to know of code points in any font, from utf8proc where the build has it.
#include "unicode.h"

enum {
    REPLACEMENT = 0xfffd,
    LAST_CODE = 0x10ffff,
    FIRST_MARK = 0x300,
    AS_TEXT = 0xfe0e,
    AS_EMOJI = 0xfe0f
};

uint32_t utf8_next(const char **text) {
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
    return following || lead >= 0xf8 || character < least || character > LAST_CODE ? REPLACEMENT
                                                                                   : character;
}

static bool is_control(uint32_t code) {
    return code < ' ' || (code >= 0x7f && code < 0xa0);
}

#ifdef HAS_UTF8PROC

#include <utf8proc.h>

uint32_t unicode_grapheme_length(const uint32_t *codes, uint32_t count) {
    if (count == 1 || (codes[0] < FIRST_MARK && codes[1] < FIRST_MARK)) {
        return 1;
    }
    utf8proc_int32_t state = 0;
    uint32_t length = 1;
    while (length < count && !utf8proc_grapheme_break_stateful((int32_t)codes[length - 1],
                                                               (int32_t)codes[length], &state)) {
        length++;
    }
    return length;
}

uint32_t unicode_compose(const uint32_t *codes, uint32_t count) {
    if (count == 1 && codes[0] < UNICODE_SOFT_HYPHEN) {
        return is_control(codes[0]) ? UNICODE_INVISIBLE : codes[0];
    }
    utf8proc_int32_t shown[4];
    utf8proc_ssize_t length = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (utf8proc_get_property((int32_t)codes[i])->ignorable) {
            continue;
        }
        if (length == GFT_COUNT(shown)) {
            return UNICODE_COMPLEX;
        }
        shown[length++] = (int32_t)codes[i];
    }
    length = utf8proc_normalize_utf32(shown, length, UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    return length == 0 ? UNICODE_INVISIBLE : length == 1 ? (uint32_t)shown[0] : UNICODE_COMPLEX;
}

// Emoji that need no selector are the wide pictographs, and the flags.
bool unicode_is_emoji(const uint32_t *codes, uint32_t count) {
    if (count > 1 && (codes[1] == AS_TEXT || codes[1] == AS_EMOJI)) {
        return codes[1] == AS_EMOJI;
    }
    const utf8proc_property_t *first = utf8proc_get_property((int32_t)codes[0]);
    return first->boundclass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR ||
           (first->boundclass == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC &&
            (first->charwidth == 2 || count > 1));
}

static bool is_among(uint32_t code, const char *characters) {
    while (*characters) {
        if (utf8_next(&characters) == code) {
            return true;
        }
    }
    return false;
}

// Chinese, Japanese and emoji have no spaces to break at. Korean is as wide, but has them.
static bool is_ideographic(uint32_t code) {
    const utf8proc_property_t *property = utf8proc_get_property((int32_t)code);
    const bool is_hangul = property->boundclass >= UTF8PROC_BOUNDCLASS_L &&
                           property->boundclass <= UTF8PROC_BOUNDCLASS_LVT;
    return property->charwidth == 2 && !is_hangul;
}

// Closing punctuation, marks of repetition and length, and small kana.
static bool cannot_begin_line(uint32_t code) {
    const utf8proc_category_t kind = utf8proc_category((int32_t)code);
    return kind == UTF8PROC_CATEGORY_PE || kind == UTF8PROC_CATEGORY_PF ||
           kind == UTF8PROC_CATEGORY_PO || kind == UTF8PROC_CATEGORY_PD ||
           kind == UTF8PROC_CATEGORY_LM ||
           is_among(code, "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ゛゜～");
}

static bool cannot_end_line(uint32_t code) {
    const utf8proc_category_t kind = utf8proc_category((int32_t)code);
    return kind == UTF8PROC_CATEGORY_PS || kind == UTF8PROC_CATEGORY_PI ||
           kind == UTF8PROC_CATEGORY_SC;
}

// These are the common cases of Unicode's annex 14.
bool unicode_may_break(uint32_t earlier, uint32_t before, uint32_t after) {
    if (before < 0x80 && after < 0x80 && before != '-') {
        return before == ' ';
    }
    // Spaces of all widths, a soft hyphen, and Tibetan's and Ethiopic's word dividers.
    if (is_among(before, " \u3000\u2002\u2003\u2009\u200b\u00ad\u0f0b\u1361")) {
        return true;
    }
    const char *const joiners = "\u00a0\u2011\u202f\u2060";
    if (is_among(before, joiners) || is_among(after, joiners) || cannot_begin_line(after) ||
        cannot_end_line(before)) {
        return false;
    }
    const bool is_minus = earlier == ' ' || (after >= '0' && after <= '9');
    const bool is_dash =
        utf8proc_category((int32_t)before) == UTF8PROC_CATEGORY_PD && earlier != '-' && !is_minus;
    return is_dash || is_ideographic(before) || is_ideographic(after);
}

#else

bool unicode_may_break(GFT_UNUSED uint32_t earlier, uint32_t before, GFT_UNUSED uint32_t after) {
    return before == ' ';
}

uint32_t unicode_grapheme_length(GFT_UNUSED const uint32_t *codes, GFT_UNUSED uint32_t count) {
    return 1;
}

uint32_t unicode_compose(const uint32_t *codes, GFT_UNUSED uint32_t count) {
    return is_control(codes[0]) ? UNICODE_INVISIBLE : codes[0];
}

bool unicode_is_emoji(GFT_UNUSED const uint32_t *codes, GFT_UNUSED uint32_t count) {
    return false;
}

#endif
