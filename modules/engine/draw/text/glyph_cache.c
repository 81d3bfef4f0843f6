// Keeps rasterised glyphs in pages for the renderer, within the setting `draw.glyph_bytes`.
#include "glyph_cache.h"

enum { LARGEST_SIZE = 768, MAX_HALVINGS = 7, BYTES_FOR_EACH_ENTRY = 256 };

static size_t pixel_bytes(bool is_color) {
    return is_color ? 4 : 1;
}

static size_t page_bytes(bool is_color) {
    return pixel_bytes(is_color) * GFT_GLYPHS_SIDE * GFT_GLYPHS_SIDE;
}

static size_t budget(void) {
    return settings->glyph_bytes > page_bytes(false) ? settings->glyph_bytes : page_bytes(false);
}

static const draw_glyph *use(draw_glyph *glyph) {
    draw_glyph_cache *cache = &drawing->glyph_cache;
    if (glyph && glyph->pass != cache->pass && glyph->region.width > 0) {
        glyph->pass = cache->pass;
        cache->used_bytes += (size_t)(glyph->region.width * glyph->region.height) *
                             pixel_bytes(cache->pages.items[glyph->page].is_color);
    }
    return glyph;
}

const draw_glyph *glyph_cache_find(uint64_t key) {
    return use(gft_map_get(&drawing->glyph_cache.glyphs, key));
}

// Shelf packing: places the region on the page's last shelf, or on a new one.
static bool place_in(draw_page *page, gft_rect *region) {
    const bool new_shelf = page->x + (uint32_t)region->width > GFT_GLYPHS_SIDE;
    const uint32_t x = new_shelf ? 0 : page->x, y = new_shelf ? page->rows : page->y;
    const uint32_t bottom = y + (uint32_t)region->height;
    const uint32_t rows = bottom > page->rows ? bottom : page->rows;
    if (rows > GFT_GLYPHS_SIDE || region->width > GFT_GLYPHS_SIDE) {
        return false;
    }
    // An array would grow past a whole page by itself.
    const size_t size = pixel_bytes(page->is_color) * rows * GFT_GLYPHS_SIDE;
    if ((rows > GFT_GLYPHS_SIDE / 4 &&
         !gft_array_reserve(&page->pixels, page_bytes(page->is_color))) ||
        !gft_array_resize(&page->pixels, size)) {
        return false;
    }
    region->x = (float)x;
    region->y = (float)y;
    page->x = x + (uint32_t)region->width;
    page->y = y;
    page->rows = rows;
    return true;
}

static bool add_page(draw_glyph_cache *cache, bool is_color) {
    const draw_page page = {.pixels.allocator = cache->pages.allocator, .is_color = is_color};
    return gft_array_push(&cache->pages, page);
}

// One page of each kind is allowed whatever the budget.
static bool find_room(draw_glyph_cache *cache, draw_glyph *glyph, bool is_color) {
    if (cache->pages.count == 0 && !add_page(cache, false)) {
        return false;
    }
    size_t bytes = page_bytes(is_color);
    bool is_first = true;
    for (glyph->page = 0; glyph->page < cache->pages.count; glyph->page++) {
        draw_page *page = &cache->pages.items[glyph->page];
        if (page->is_color == is_color && place_in(page, &glyph->region)) {
            return true;
        }
        bytes += page_bytes(page->is_color);
        is_first &= page->is_color != is_color;
    }
    return (is_first || bytes <= budget()) && add_page(cache, is_color) &&
           place_in(&gft_array_last(&cache->pages), &glyph->region);
}

static void copy_in(draw_page *page, gft_rect region, const gft_glyph_bitmap *bitmap) {
    const size_t size = pixel_bytes(page->is_color);
    for (size_t y = 0; y < bitmap->height; y++) {
        const size_t at = ((size_t)region.y + 1 + y) * GFT_GLYPHS_SIDE + (size_t)region.x + 1;
        memcpy(page->pixels.items + at * size, bitmap->pixels + y * bitmap->width * size,
               bitmap->width * size);
    }
}

const draw_glyph *glyph_cache_add(uint64_t key, const gft_glyph_bitmap *bitmap) {
    draw_glyph_cache *cache = &drawing->glyph_cache;
    draw_glyph glyph = {.corner = {bitmap->corner.x - 1, bitmap->corner.y - 1},
                        .stretch = bitmap->stretch,
                        .pass = cache->pass - 1};
    if (bitmap->width) {
        glyph.region = (gft_rect){0, 0, (float)bitmap->width + 2, (float)bitmap->height + 2};
    }
    const bool fits = cache->glyphs.count < budget() / BYTES_FOR_EACH_ENTRY &&
                      (!bitmap->width || find_room(cache, &glyph, bitmap->is_color));
    draw_glyph *kept = fits ? gft_map_put(&cache->glyphs, key) : NULL;
    if (!kept) {
        cache->full = true;
        return NULL;
    }
    if (bitmap->width) {
        draw_page *page = &cache->pages.items[glyph.page];
        copy_in(page, glyph.region, bitmap);
        // It is a hash of the pixels, so that it also tells this page from one of an earlier start
        // or build.
        const size_t size = pixel_bytes(page->is_color) * bitmap->width * bitmap->height;
        page->version =
            gft_hash_add(gft_hash_add(page->version, key), gft_hash_bytes(bitmap->pixels, size));
    }
    *kept = glyph;
    return use(kept);
}

float glyph_cache_largest_size(void) {
    return (float)(LARGEST_SIZE >> drawing->glyph_cache.halvings);
}

// Glyphs that had to shrink get their full size again once fewer are drawn.
void glyph_cache_begin_frame(void) {
    draw_glyph_cache *cache = &drawing->glyph_cache;
    cache->peak_bytes =
        cache->used_bytes > cache->peak_bytes ? cache->used_bytes : cache->peak_bytes;
    if (cache->used_bytes < cache->peak_bytes / 4 * 3) {
        cache->halvings = 0;
    }
    cache->pass++;
    cache->used_bytes = 0;
    cache->full = false;
}

// It is first enough to drop the glyphs of earlier frames. After that, the largest ones shrink.
bool glyph_cache_make_room(uint32_t tries) {
    draw_glyph_cache *cache = &drawing->glyph_cache;
    if (!cache->full || (tries > 1 && cache->halvings == MAX_HALVINGS)) {
        return false;
    }
    cache->halvings += tries > 1;
    glyph_cache_clear();
    return true;
}

bool glyph_cache_describe(gft_draw_list *list, gft_allocator allocator) {
    const draw_glyph_cache *cache = &drawing->glyph_cache;
    gft_glyph_page *pages = gft_new(allocator, gft_glyph_page, cache->pages.count + 1);
    if (!pages) {
        return false;
    }
    for (uint32_t i = 0; i < cache->pages.count; i++) {
        const draw_page *page = &cache->pages.items[i];
        pages[i] = (gft_glyph_page){.pixels = page->pixels.items,
                                    .rows = page->rows,
                                    .is_color = page->is_color,
                                    .version = page->version};
    }
    list->pages = pages;
    list->page_count = cache->pages.count;
    list->glyphs = pages->pixels;
    list->glyph_rows = pages->rows;
    list->glyph_version = pages->version;
    return true;
}

void glyph_cache_clear(void) {
    draw_glyph_cache *cache = &drawing->glyph_cache;
    gft_map_free(&cache->glyphs);
    for (; cache->pages.count; cache->pages.count--) {
        gft_array_free(&gft_array_last(&cache->pages).pixels);
    }
    cache->used_bytes = cache->peak_bytes = 0;
    cache->full = false;
}
