// The font module: loads fonts, and shapes and rasterises their text for the draw module.
#include "faces.h"
#include "loader.h"

#include "raster.h"
#include "shape.h"

#include <graft/hash.h>
#include <graft/host.h>

static uint32_t list_fallbacks(gft_font *list) {
    for (uint32_t i = 0; i < fonts->fallbacks.count; i++) {
        list[i] = fonts->fallbacks.items[i];
    }
    return fonts->fallbacks.count;
}

static gft_font_traits traits_of(gft_font font) {
    const font_file *file = font_file_of(font);
    if (!file) {
        return (gft_font_traits){0};
    }
    const uint64_t language = gft_hash_text(gft_name_text(settings->language));
    return (gft_font_traits){.identity = gft_hash_add(file->hash, language) | 1,
                             .em = file->em / (float)file->data.line_height,
                             .is_color = file->is_color};
}

static void load_fallbacks(void) {
    const uint32_t count = settings->fallbacks.count;
    if (count > GFT_MAX_FALLBACK_FONTS) {
        gft_module_fail("the setting font.fallbacks lists %u fonts; list at most %d", count,
                        GFT_MAX_FALLBACK_FONTS);
        return;
    }
    if (!gft_array_reserve(&fonts->fallbacks, count)) {
        gft_module_fail("out of memory");
        return;
    }
    gft_font former[GFT_MAX_FALLBACK_FONTS];
    const uint32_t former_count = list_fallbacks(former);
    fonts->fallbacks.count = count;
    for (uint32_t i = 0; i < count; i++) {
        fonts->fallbacks.items[i] = gft_font_load(gft_name_text(settings->fallbacks.items[i]));
    }
    for (uint32_t i = 0; i < former_count; i++) {
        gft_resource->release(gft_handle_of(former[i]));
    }
}

static void attach(void) {

    font_attach_loader();
    load_fallbacks();
}

static void detach(void) {
    faces_close_all();
}

static const gft_shaping_api functions = {list_fallbacks, traits_of, shape_analyze,
                                          shape_covers,   shape_run, raster_glyph};

// Every font file has a table of this name.
GFT_MODULE(font, provides(shaping, functions), uses(resource), state(fonts), not_saved,
           settings(settings), attach, detach, shipped_for("cmap"));
