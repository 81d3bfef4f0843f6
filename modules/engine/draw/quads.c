// Collects the frame's quads, in batches by their source.
#include "quads.h"

// GPUs place vertices to this fraction of a pixel. Sums of such numbers are exact.
#define SUBPIXELS 256.0f

// A plain quad fits into any batch, and a batch of plain quads takes on any source.
static bool join(gft_quad_batch *batch, const gft_quad_batch *source) {
    if (source && batch->source == GFT_QUAD_SOURCE_NONE) {
        *batch = (gft_quad_batch){.source = source->source,
                                  .resource = source->resource,
                                  .nearest = source->nearest,
                                  .first = batch->first,
                                  .count = batch->count,
                                  .page = source->page};
    }
    return !source || (batch->source == source->source && batch->nearest == source->nearest &&
                       batch->page == source->page && gft_same(batch->resource, source->resource));
}

static bool has_same_effect(const gft_quad_effect *a, const gft_quad_effect *b) {
    return a->blend == b->blend && gft_same(a->shader, b->shader) &&
           gft_same(a->material, b->material);
}

bool quads_open(quad_list *list, uint32_t count, const gft_quad_batch *source) {
    const size_t values = gft_is_null(list->effect.shader) ? 0 : count;
    const size_t batches = (size_t)list->batches.count + 1;
    if (!gft_array_reserve(&list->quads, (size_t)list->quads.count + count) ||
        !gft_array_reserve(&list->values, list->values.count + values) ||
        !gft_array_reserve(&list->batches, batches) ||
        !gft_array_reserve(&list->effects, batches)) {
        list->out_of_memory = true;
        return false;
    }
    if (list->batches.count == list->closed_batches ||
        !has_same_effect(&gft_array_last(&list->effects), &list->effect) ||
        !join(&gft_array_last(&list->batches), source)) {
        gft_quad_batch batch = {.first = list->quads.count};
        join(&batch, source);
        list->batches.items[list->batches.count++] = batch;
        list->effects.items[list->effects.count++] = list->effect;
        gft_array_last(&list->effects).first_value = list->values.count;
    }
    return true;
}

void quads_close(quad_list *list, uint32_t count, bool is_shrunk) {
    for (uint32_t i = 0; i < count && !gft_is_null(list->effect.shader); i++) {
        list->values.items[list->values.count++] = list->value;
    }
    list->quads.count += count;
    gft_array_last(&list->effects).is_shrunk |= is_shrunk;
    gft_array_last(&list->batches).count += count;
    if (gft_array_last(&list->batches).count == 0) {
        list->effects.count = --list->batches.count;
    }
}

void quads_add(quad_list *list, gft_quad quad, const gft_quad_batch *source) {
    quad.clip = list->clip;
    if (quad_shows(&quad) && quads_open(list, 1, source)) {
        list->quads.items[list->quads.count] = quad;
        quads_close(list, 1, quad_is_shrunk(&quad));
    }
}

void quads_add_line(quad_list *list, gft_vec2 from, gft_vec2 to, gft_color color, float thickness) {
    const gft_vec2 along = gft_vec2_sub(to, from);
    const float length = gft_vec2_length(along), half = thickness / 2;
    const gft_vec2 unit = length > 0 ? gft_vec2_scale(along, 1 / length) : (gft_vec2){1, 0};
    const transform_2d at = {from, unit, {-unit.y, unit.x}};
    gft_quad quad =
        transform_quad(&at, (gft_rect){-half, -half, length + thickness, thickness}, color);
    quad.radius = half;
    if (thickness > 0) {
        quads_add(list, quad, NULL);
    }
}

void quads_add_image(quad_list *list, gft_quad quad, gft_image image, bool pixel_exact) {
    const gft_quad_batch source = quads_image_source(image, pixel_exact || list->is_pixel_art);
    if (source.nearest) {
        quads_snap(list, &quad);
    }
    quad.region = gft_is_null(image) ? (gft_rect){0} : quad.region;
    quads_add(list, quad, gft_is_null(image) ? NULL : &source);
}

static gft_vec2 place_corner(const quad_list *list, gft_vec2 point, bool pixel_exact) {
    return pixel_exact || list->is_pixel_art
               ? quads_round(list, point)
               : (gft_vec2){floorf(point.x * SUBPIXELS + 0.5f) / SUBPIXELS,
                            floorf(point.y * SUBPIXELS + 0.5f) / SUBPIXELS};
}

gft_quad quads_tile(const quad_list *list, const transform_2d *at, sides tile, bool pixel_exact) {
    if (at->across.y != 0 || at->down.x != 0) {
        const gft_rect rect = {tile.left, tile.top, tile.right - tile.left, tile.bottom - tile.top};
        gft_quad turned = transform_quad(at, rect, (gft_color){0});
        turned.thickness = HARD_EDGES;
        return turned;
    }
    const gft_vec2 start =
                       place_corner(list, transform_point(at, tile.left, tile.top), pixel_exact),
                   end = place_corner(list, transform_point(at, tile.right, tile.bottom),
                                      pixel_exact);
    return (gft_quad){.corner = start, .across.x = end.x - start.x, .down.y = end.y - start.y};
}
