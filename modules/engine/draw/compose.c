// Builds the draw list from the frame's sprites, texts and commands.
#include "compose.h"

#include "queue.h"
#include "text/glyph_cache.h"

static const transform_2d pixels = {{0, 0}, {1, 0}, {0, 1}};

static void add_bars(quad_list *list, const canvas_fit *canvas) {
    const gft_rect window = canvas->planes[GFT_PLANE_WINDOW].visible;
    const gft_rect in = canvas->planes[GFT_PLANE_FIXED].visible;
    const float right = in.x + in.width, bottom = in.y + in.height;
    const gft_rect bars[] = {{0, 0, window.width, in.y},
                             {0, bottom, window.width, window.height - bottom},
                             {0, in.y, in.x, in.height},
                             {right, in.y, window.width - right, in.height}};
    list->clip = window;
    for (size_t i = 0; i < GFT_COUNT(bars); i++) {
        quads_add(list, transform_quad(&pixels, bars[i], canvas->bars), NULL);
    }
}

// An opaque one is the list's backdrop instead.
static void add_background(quad_list *list, const canvas_fit *canvas) {
    list->clip = canvas->planes[GFT_PLANE_FIXED].visible;
    if (!(canvas->background.a >= 1)) {
        quads_add(list, transform_quad(&pixels, list->clip, canvas->background), NULL);
    }
}

static void add_item(tessellator *out, const draw_item *item) {
    const uint32_t row = item->first;
    if (item->kind == ITEM_SPRITE) {
        sprites_add(out, item->rows, row, item->count);
    } else if (item->kind == ITEM_TEXT) {
        const draw_rows *rows = item->rows;
        tessellate_text(out, rows->entities[row], &rows->texts[row],
                        rows->outlines ? &rows->outlines[row] : NULL, &rows->places[row].matrix);
    } else {
        for (uint32_t i = row; i < row + item->count; i++) {
            tessellate_command(out, &item->buffer->commands.items[i], item->buffer);
        }
    }
}

// Sorted items lie all over memory, so those that are soon to come are fetched ahead.
GFT_INLINE void fetch_ahead(const draw_queue *queue, uint32_t at) {
    const uint32_t ahead = 8;
    if (at + 2 * ahead < queue->order.count) {
        const draw_item *item = &queue->items.items[queue->order.items[at + ahead].value];
        GFT_PREFETCH(&queue->items.items[queue->order.items[at + 2 * ahead].value]);
        if (item->kind == ITEM_SPRITE) {
            const gft_sprite *sprite = &item->rows->sprites[item->first];
            const gft_affine *place = &item->rows->places[item->first].matrix;
            GFT_PREFETCH(sprite);
            GFT_PREFETCH(&sprite->hidden);
            GFT_PREFETCH(&place->rows[0]);
            GFT_PREFETCH(&place->rows[1]);
            GFT_PREFETCH(&item->rows->entities[item->first]);
        }
    }
}

// Adds the items from `first` on that are on layers below `end`, and returns where it stopped.
static uint32_t add_layers(tessellator *out, const canvas_fit *canvas, const draw_queue *queue,
                           uint32_t first, int64_t end) {
    out->canvas = *canvas;
    out->nudge = canvas_nudge(canvas);
    int64_t layer = INT64_MIN;
    for (uint32_t i = first; i < queue->order.count; i++) {
        const draw_item *item = &queue->items.items[queue->order.items[i].value];
        if (item->layer >= end) {
            return i;
        }
        if (item->layer != layer) {
            layer = item->layer;
            out->list.is_pixel_art = canvas->is_pixel_art && item->layer < canvas->sharp_from;
            out->canvas.planes[GFT_PLANE_CANVAS] =
                canvas_layer_plane(canvas, queue_layer(queue, item->layer));
        }
        fetch_ahead(queue, i);
        add_item(out, item);
    }
    return queue->order.count;
}

static void tessellate_all(tessellator *out, const canvas_fit *canvas, const draw_queue *queue) {
    quad_list *list = &out->list;
    list->quads.count = list->batches.count = list->effects.count = list->values.count = 0;
    list->closed_batches = 0;
    uint32_t done = 0;
    if (canvas->has_coarse_picture) {
        const canvas_fit coarse = canvas_coarsened(canvas);
        add_background(list, &coarse);
        done = add_layers(out, &coarse, queue, 0, canvas->sharp_from);
        list->closed_batches = list->batches.count;
    } else {
        add_background(list, canvas);
    }
    add_bars(list, canvas);
    add_layers(out, canvas, queue, done, INT64_MAX);
}

static gft_draw_list describe(const quad_list *list, const canvas_fit *canvas) {
    const gft_rect coarse = canvas_coarsened(canvas).planes[GFT_PLANE_FIXED].visible;
    return (gft_draw_list){.quads = list->quads.items,
                           .batches = list->batches.items,
                           .quad_count = list->quads.count,
                           .batch_count = list->batches.count,
                           .backdrop =
                               canvas->background.a >= 1 ? canvas->background : (gft_color){0},
                           .effects = list->effects.items,
                           .values = list->values.items,
                           .value_count = list->values.count,
                           .coarse_batches = list->closed_batches,
                           .coarse_size = {coarse.width, coarse.height},
                           .coarse_place = canvas->planes[GFT_PLANE_FIXED].visible};
}

const gft_draw_list *compose(uint32_t width, uint32_t height, const float *view_projection) {
    static const gft_draw_list nothing = {.complete = false};
    static const gft_draw_list unseen = {.complete = true};
    drawing->picture = (gft_vec2){(float)width, (float)height};
    if (gft_frame->time()->unseen && gft_frame->time()->resimulating) {
        return &unseen;
    }
    const gft_allocator frame = gft_memory->frame();
    const canvas_fit canvas = canvas_fit_to(drawing->picture);
    tessellator out = {.list = {.quads.allocator = frame,
                                .batches.allocator = frame,
                                .effects.allocator = frame,
                                .values.allocator = frame,
                                .rounding = canvas_rounding(&canvas)},
                       .view_projection = view_projection};
    gft_draw_list *result = gft_new(frame, gft_draw_list, 1);
    if (!result || !gft_array_reserve(&out.list.quads, drawing->quad_count)) {
        drawing->quad_count = 0;
        return &nothing;
    }
    draw_queue queue;
    queue_gather(&queue);
    glyph_cache_begin_frame();
    tessellate_all(&out, &canvas, &queue);
    for (uint32_t tries = 1; glyph_cache_make_room(tries); tries++) {
        tessellate_all(&out, &canvas, &queue);
    }
    drawing->quad_count = out.list.quads.count;
    *result = describe(&out.list, &canvas);
    result->complete =
        !queue.out_of_memory && !out.list.out_of_memory && !drawing->glyph_cache.full;
    return glyph_cache_describe(result, frame) ? result : &nothing;
}
