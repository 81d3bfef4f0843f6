// The fonts that tests draw with: small ones of plain shapes, and the system's Noto.
#ifndef TEST_FONTS_H
#define TEST_FONTS_H

#include "support/engine.h"

#include <graft/graft.h>

#define FONT_FIXTURES TEST_SOURCE_DIR "/tests/fixtures/fonts/"
#define NOTO TEST_DRIVE "/usr/share/fonts/truetype/noto/Noto"
#define NOTO_LATIN NOTO "Sans-Regular.ttf"
#define NOTO_ARABIC NOTO "SansArabic-Regular.ttf"
#define NOTO_DEVANAGARI NOTO "SansDevanagari-Regular.ttf"
#define NOTO_EMOJI NOTO "ColorEmoji.ttf"
#define NOTO_CJK TEST_DRIVE "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
#define NOTO_FALLBACKS \
    "'fallbacks': ['" NOTO_EMOJI "', '" NOTO_ARABIC "', '" NOTO_DEVANAGARI "', '" NOTO_CJK "']"

static inline gft_text_style style_of(const char *font, float size) {
    const gft_text_style style = {.font = gft_font_load(font), .size = size};
    REQUIRE(gft_resource_has_loaded(gft_handle_of(style.font)));
    return style;
}

#endif
