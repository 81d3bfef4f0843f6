// Collects the frame's quads, in batches by their source.
#include "quads.h"

static bool shows(const gft_quad *quad) {
    const gft_vec2 a = quad->across, d = quad->down;
    const float left = quad->corner.x + gft_min(a.x, 0) + gft_min(d.x, 0);
    const float top = quad->corner.y + gft_min(a.y, 0) + gft_min(d.y, 0);
    const float width = gft_abs(a.x) + gft_abs(d.x), height = gft_abs(a.y) + gft_abs(d.y);
    const gft_rect clip = quad->clip;
    return quad->color.a > 0 && isfinite(width + height) && a.x * d.y != a.y * d.x &&
           clip.width > 0 && clip.height > 0 && left < clip.x + clip.width &&
           top < clip.y + clip.height && left + width > clip.x && top + height > clip.y;
}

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

void quads_add(quad_list *list, gft_quad quad, const gft_quad_batch *source) {
    quad.clip = list->clip;
    if (!shows(&quad)) {
        return;
    }
    if (list->batches.count == 0 || !join(&gft_array_last(&list->batches), source)) {
        gft_quad_batch batch = {.first = list->quads.count};
        join(&batch, source);
        list->out_of_memory |= !gft_array_push(&list->batches, batch);
    }
    list->out_of_memory = list->out_of_memory || !gft_array_push(&list->quads, quad);
    if (!list->out_of_memory) {
        gft_array_last(&list->batches).count++;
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

static gft_vec2 rounded(gft_vec2 point) {
    return (gft_vec2){floorf(point.x + 0.5f), floorf(point.y + 0.5f)};
}

void quads_add_image(quad_list *list, gft_quad quad, gft_image image, bool pixel_exact) {
    // The far corner is rounded, and not the size, so that tiles still meet.
    if (pixel_exact && quad.across.y == 0 && quad.down.x == 0) {
        const gft_vec2 end =
            rounded((gft_vec2){quad.corner.x + quad.across.x, quad.corner.y + quad.down.y});
        quad.corner = rounded(quad.corner);
        quad.across.x = end.x - quad.corner.x;
        quad.down.y = end.y - quad.corner.y;
    }
    const gft_quad_batch source = {
        .source = GFT_QUAD_SOURCE_IMAGE, .resource = gft_handle_of(image), .nearest = pixel_exact};
    quad.region = gft_is_null(image) ? (gft_rect){0} : quad.region;
    quads_add(list, quad, gft_is_null(image) ? NULL : &source);
}
