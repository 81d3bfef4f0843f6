// Sorts the frame's sprites, texts and commands, and builds the draw list from them.
#include "compose.h"

#include "commands.h"
#include "tessellate.h"
#include "text/glyph_cache.h"

#include <graft/scene.h>
#include <graft/sort.h>

enum { LAYER_LIMIT = 1 << 23 };

// In their order within a layer.
typedef enum item_kind { ITEM_SPRITE, ITEM_TEXT, ITEM_COMMAND } item_kind;

typedef struct draw_item {
    item_kind kind;
    union {
        const gft_sprite *sprite;
        const gft_text *text;
        const draw_command *command;
    };
    union {
        const gft_affine *place;
        const draw_command_buffer *buffer;
    };
    const gft_text_outline *outline; // of a text; may be NULL
} draw_item;

typedef struct draw_queue {
    GFT_ARRAY(draw_item) entries;
    GFT_ARRAY(gft_sort_item) order;
    gft_bits hidden;
    bool out_of_memory;
} draw_queue;

// `rank` has 38 bits, and decides within a layer and a kind.
static void add(draw_queue *queue, draw_item item, int layer, uint64_t rank) {
    const int kept = layer < -LAYER_LIMIT  ? -LAYER_LIMIT
                     : layer < LAYER_LIMIT ? layer
                                           : LAYER_LIMIT - 1;
    const uint64_t key = (uint64_t)(kept + LAYER_LIMIT) << 40 | (uint64_t)item.kind << 38 | rank;
    queue->out_of_memory |=
        !gft_array_push(&queue->entries, item) ||
        !gft_array_push(&queue->order, (gft_sort_item){key, queue->entries.count - 1});
}

// Sprites are grouped by image. Entity indices break ties, since rows move as entities come and go.
static uint64_t rank_of(gft_handle source, gft_entity entity) {
    return (uint64_t)(source.index & 0x3fff) << 24 | (entity.index & 0xffffff);
}

static void add_entities(draw_queue *queue, item_kind kind, const gft_type *const *type) {
    const gft_term terms[] = {{type, GFT_ACCESS_READ},
                              GFT_TERM(READ, gft_world_transform),
                              GFT_TERM(MAYBE_READ, gft_text_outline)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        const gft_sprite *sprites = kind == ITEM_SPRITE ? gft_column(&block, gft_sprite, 0) : NULL;
        const gft_text *texts = sprites ? NULL : gft_column(&block, gft_text, 0);
        const gft_text_outline *outlines = gft_column(&block, gft_text_outline, 2);
        for (uint32_t i = 0; i < block.count; i++) {
            if (gft_bits_has(&queue->hidden, block.entities[i].index)) {
                continue;
            }
            if (sprites && !sprites[i].hidden) {
                add(queue, (draw_item){kind, .sprite = &sprites[i], .place = &places[i].matrix},
                    sprites[i].layer, rank_of(gft_handle_of(sprites[i].image), block.entities[i]));
            } else if (texts && !texts[i].hidden) {
                add(queue,
                    (draw_item){kind, .text = &texts[i], .place = &places[i].matrix,
                                .outline = outlines ? &outlines[i] : NULL},
                    texts[i].layer, rank_of(gft_handle_of(texts[i].font), block.entities[i]));
            }
        }
    }
}

static void add_commands(draw_queue *queue) {
    for (uint32_t number = 0; number < drawing->buffers.count; number++) {
        const draw_command_buffer *buffer = &drawing->buffers.items[number];
        const uint32_t count = commands_are_current(number) ? buffer->commands.count : 0;
        queue->out_of_memory |= count && buffer->out_of_memory;
        for (uint32_t i = 0; i < count; i++) {
            const draw_command *command = &buffer->commands.items[i];
            add(queue, (draw_item){ITEM_COMMAND, .command = command, .buffer = buffer},
                command->layer, 0);
        }
    }
}

// Returns the backdrop.
static gft_color tessellate_canvas(tessellator *out) {
    const gft_rect window = out->canvas.planes[GFT_PLANE_WINDOW].visible;
    const gft_rect in = out->canvas.planes[GFT_PLANE_FIXED].visible;
    const float right = in.x + in.width, bottom = in.y + in.height;
    const gft_rect bars[] = {{0, 0, window.width, in.y},
                             {0, bottom, window.width, window.height - bottom},
                             {0, in.y, in.x, in.height},
                             {right, in.y, window.width - right, in.height}};
    const transform_2d pixels = {{0, 0}, {1, 0}, {0, 1}};
    out->list.clip = window;
    for (size_t i = 0; i < GFT_COUNT(bars); i++) {
        quads_add(&out->list, transform_quad(&pixels, bars[i], out->canvas.bars), NULL);
    }
    if (out->canvas.background.a >= 1) {
        return out->canvas.background;
    }
    quads_add(&out->list, transform_quad(&pixels, in, out->canvas.background), NULL);
    return (gft_color){0};
}

static gft_color tessellate_all(tessellator *out, const draw_queue *queue,
                                const gft_sort_item *order) {
    out->list.quads.count = out->list.batches.count = 0;
    const gft_color backdrop = tessellate_canvas(out);
    for (uint32_t i = 0; order && i < queue->order.count; i++) {
        const draw_item *item = &queue->entries.items[order[i].value];
        if (item->kind == ITEM_SPRITE) {
            tessellate_sprite(out, item->sprite, item->place);
        } else if (item->kind == ITEM_TEXT) {
            tessellate_text(out, item->text, item->outline, item->place);
        } else {
            tessellate_command(out, item->command, item->buffer);
        }
    }
    return backdrop;
}

const gft_draw_list *compose(uint32_t width, uint32_t height, const float *view_projection) {
    static const gft_draw_list nothing = {.complete = false};
    static const gft_draw_list unseen = {.complete = true};
    drawing->picture = (gft_vec2){(float)width, (float)height};
    if (gft_frame->time()->unseen && gft_frame->time()->resimulating) {
        return &unseen;
    }
    const gft_allocator frame = gft_memory->frame();
    draw_queue queue = {
        .entries.allocator = frame, .order.allocator = frame, .hidden = gft_hidden_indices()};
    tessellator out = {.list = {.quads.allocator = frame, .batches.allocator = frame},
                       .canvas = canvas_fit_to(drawing->picture),
                       .view_projection = view_projection};
    gft_draw_list *result = gft_new(frame, gft_draw_list, 1);
    if (!result || !gft_array_reserve(&out.list.quads, drawing->quad_count)) {
        drawing->quad_count = 0;
        return &nothing;
    }
    add_entities(&queue, ITEM_SPRITE, &gft_type_of(gft_sprite));
    add_entities(&queue, ITEM_TEXT, &gft_type_of(gft_text));
    add_commands(&queue);
    gft_sort_item *spare = gft_allocate(frame, (queue.order.count + 1) * sizeof *spare, 0);
    const gft_sort_item *order =
        spare ? gft_sort(queue.order.items, spare, queue.order.count) : NULL;
    glyph_cache_begin_frame();
    gft_color backdrop = tessellate_all(&out, &queue, order);
    for (uint32_t tries = 1; glyph_cache_make_room(tries); tries++) {
        backdrop = tessellate_all(&out, &queue, order);
    }
    drawing->quad_count = out.list.quads.count;
    *result = (gft_draw_list){.quads = out.list.quads.items,
                              .batches = out.list.batches.items,
                              .quad_count = out.list.quads.count,
                              .batch_count = out.list.batches.count,
                              .backdrop = backdrop,
                              .complete = spare && !queue.out_of_memory &&
                                          !out.list.out_of_memory && !drawing->glyph_cache.full};
    return glyph_cache_describe(result, frame) ? result : &nothing;
}
