// Draws one glyph at one size, from an outline or from the images of a bitmap font.
#include "raster.h"

#include "color_glyphs.h"
#include "faces.h"

#include <freetype/ftoutln.h>

// Up to this em, heights snap to whole pixels. Widths never do, so text measures alike at any
// scale.
static const float largest_hinted_em = 36;

// Gives the longer side of its box, in pixels.
static bool load_outline(FT_Face face, uint32_t id, float em, float *side) {
    const FT_Int32 hinting = em <= largest_hinted_em ? FT_LOAD_TARGET_LIGHT : FT_LOAD_NO_HINTING;
    if (FT_Set_Char_Size(face, 0, (FT_F26Dot6)gft_clamp(em * 64 + 0.5f, 64, 1e6f), 72, 72) != 0 ||
        FT_Load_Glyph(face, id, FT_LOAD_NO_BITMAP | hinting) != 0) {
        return false;
    }
    FT_BBox box;
    FT_Outline_Get_CBox(&face->glyph->outline, &box);
    *side = gft_max((float)box.xMax - (float)box.xMin, (float)box.yMax - (float)box.yMin) / 64;
    return true;
}

static bool draw_outline(FT_Face face, const gft_glyph_request *request, gft_glyph_bitmap *bitmap) {
    float side;
    if (!load_outline(face, request->id, request->em, &side)) {
        return true;
    }
    const float room = (float)request->max_side - 8; // for rounding, hinting and the shift
    if (side > room) {
        bitmap->stretch = side / room;
        if (!load_outline(face, request->id, request->em / bitmap->stretch, &side)) {
            return true;
        }
    }
    FT_GlyphSlot slot = face->glyph;
    FT_Outline_Translate(&slot->outline, (FT_Pos)(request->shift * 64), 0);
    const bool fits = side + 3 <= (float)request->max_side;
    const FT_Error error =
        fits ? FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL) : FT_Err_Invalid_Outline;
    if (error) {
        return error != FT_Err_Out_Of_Memory;
    }
    const FT_Bitmap *drawn = &slot->bitmap;
    if (!gft_array_resize(&fonts->pixels, (size_t)drawn->width * drawn->rows)) {
        return false;
    }
    for (size_t y = 0; drawn->width && y < drawn->rows; y++) {
        memcpy(fonts->pixels.items + y * drawn->width, drawn->buffer + y * (size_t)drawn->pitch,
               drawn->width);
    }
    bitmap->width = drawn->rows ? drawn->width : 0;
    bitmap->height = drawn->rows;
    bitmap->corner = (gft_vec2){(float)slot->bitmap_left, (float)-slot->bitmap_top};
    return true;
}

float raster_select_strike(FT_Face face, float em) {
    int best = 0;
    float best_em = 0;
    for (int i = 0; i < face->num_fixed_sizes; i++) {
        const float strike = (float)face->available_sizes[i].y_ppem / 64;
        if (best_em < em ? strike > best_em : strike >= em && strike < best_em) {
            best = i;
            best_em = strike;
        }
    }
    return FT_Select_Size(face, best) == 0 ? best_em : 0;
}

float raster_channel_at(const FT_Bitmap *image, uint32_t x, uint32_t y, uint32_t channel) {
    const uint8_t *row = image->buffer + (size_t)y * (size_t)image->pitch;
    if (image->pixel_mode == FT_PIXEL_MODE_BGRA) {
        return row[4 * x + (channel == 3 ? 3 : 2 - channel)];
    }
    const uint32_t bits = image->pixel_mode == FT_PIXEL_MODE_MONO    ? 1
                          : image->pixel_mode == FT_PIXEL_MODE_GRAY2 ? 2
                          : image->pixel_mode == FT_PIXEL_MODE_GRAY4 ? 4
                                                                     : 8;
    const uint32_t full = (1u << bits) - 1;
    const uint32_t byte = row[x * bits / 8];
    return 255.0f * (float)(byte >> (8 - bits - x * bits % 8) & full) / (float)full;
}

// The mean over a square of the image, which may reach out of it.
static uint8_t mean_over(const FT_Bitmap *image, gft_vec2 low, float side, uint32_t channel) {
    float sum = 0;
    for (uint32_t y = (uint32_t)gft_max(low.y, 0); y < image->rows && (float)y < low.y + side;
         y++) {
        const float height = gft_min((float)y + 1, low.y + side) - gft_max((float)y, low.y);
        for (uint32_t x = (uint32_t)gft_max(low.x, 0); x < image->width && (float)x < low.x + side;
             x++) {
            const float width = gft_min((float)x + 1, low.x + side) - gft_max((float)x, low.x);
            sum += width * height * raster_channel_at(image, x, y, channel);
        }
    }
    return (uint8_t)gft_min(sum / (side * side) + 0.5f, 255);
}

// An image is shrunk here, and enlarged by whoever draws it.
static bool draw_image(FT_Face face, const gft_glyph_request *request, gft_glyph_bitmap *bitmap) {
    const float strike = raster_select_strike(face, request->em);
    const FT_Error error =
        strike > 0 ? FT_Load_Glyph(face, request->id, FT_LOAD_COLOR) : FT_Err_Invalid_Pixel_Size;
    const FT_Bitmap *image = &face->glyph->bitmap;
    if (error || face->glyph->format != FT_GLYPH_FORMAT_BITMAP || !image->width || !image->rows) {
        return error != FT_Err_Out_Of_Memory;
    }
    const float side = gft_max((float)image->width, (float)image->rows);
    const float step =
        gft_max(gft_max(strike / request->em, 1), side / ((float)request->max_side - 2));
    const gft_vec2 corner = {(float)face->glyph->bitmap_left / step + request->shift,
                             (float)-face->glyph->bitmap_top / step};
    bitmap->corner = (gft_vec2){floorf(corner.x), floorf(corner.y)};
    const gft_vec2 inset = gft_vec2_sub(corner, bitmap->corner);
    bitmap->width = (uint32_t)ceilf((float)image->width / step + inset.x);
    bitmap->height = (uint32_t)ceilf((float)image->rows / step + inset.y);
    bitmap->stretch = step * request->em / strike;
    bitmap->is_color = image->pixel_mode == FT_PIXEL_MODE_BGRA;
    const uint32_t channels = bitmap->is_color ? 4 : 1;
    if (!gft_array_resize(&fonts->pixels, (size_t)bitmap->width * bitmap->height * channels)) {
        return false;
    }
    for (uint32_t i = 0; i < fonts->pixels.count; i++) {
        const uint32_t x = i / channels % bitmap->width, y = i / channels / bitmap->width;
        const gft_vec2 low = {((float)x - inset.x) * step, ((float)y - inset.y) * step};
        fonts->pixels.items[i] = mean_over(image, low, step, i % channels);
    }
    return true;
}

bool raster_glyph(gft_font font, const gft_glyph_request *request, gft_glyph_bitmap *bitmap) {
    const font_face *found = faces_find(font);
    *bitmap = (gft_glyph_bitmap){.stretch = 1};
    if (!found || !(request->em > 0) || request->max_side < 16) {
        return found != NULL;
    }
    FT_Face face = found->outlines;
    const bool drawn = !FT_IS_SCALABLE(face) ? draw_image(face, request, bitmap)
                       : color_glyph_exists(found, request->id)
                           ? color_glyph_draw(found, request, bitmap)
                           : draw_outline(face, request, bitmap);
    bitmap->pixels = fonts->pixels.items;
    return drawn;
}
