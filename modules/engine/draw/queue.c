// Gathers the frame's sprites, texts and commands, and sorts them from the back to the front.
#include "queue.h"

#include "commands.h"

#include <graft/hash.h>

enum { LAYER_LIMIT = 1 << 23 };

static uint64_t layer_key(int layer) {
    return (uint64_t)(uint32_t)layer + 1;
}

const gft_canvas_layer *queue_layer(const draw_queue *queue, int layer) {
    const gft_canvas_layer *found =
        queue->layers.count ? gft_map_get(&queue->layers, layer_key(layer)) : NULL;
    return found ? found : &gft_defaults(gft_canvas_layer);
}

static void add_layers(draw_queue *queue) {
    const gft_query query = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_canvas_layer), 1);
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_canvas_layer *layers = gft_column(&block, gft_canvas_layer, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            const uint32_t known = queue->layers.count;
            gft_canvas_layer *kept = gft_map_put(&queue->layers, layer_key(layers[row].layer));
            if (kept) {
                *kept = queue->layers.count > known ? layers[row]
                                                    : gft_canvas_layer_of(layers[row].layer);
            }
            queue->out_of_memory |= !kept;
        }
    }
}

// `rank` has 38 bits, and decides within a layer and the kind that it is drawn among. Of equal
// ranks, the lower `tie` is drawn first.
static void add(draw_queue *queue, draw_item item, item_kind among, uint64_t rank, uint32_t tie) {
    const int kept = item.layer < -LAYER_LIMIT  ? -LAYER_LIMIT
                     : item.layer < LAYER_LIMIT ? item.layer
                                                : LAYER_LIMIT - 1;
    item.key = (uint64_t)(kept + LAYER_LIMIT) << 40 | (uint64_t)among << 38 | rank;
    queue->out_of_memory |=
        !gft_array_push(&queue->items, item) ||
        !gft_array_push(&queue->order, (gft_sort_item){tie, queue->items.count - 1});
}

// What has one source and one effect is grouped, so that it is one batch. `effect` may be NULL.
static uint64_t rank_of(gft_handle source, const gft_sprite_effect *effect) {
    const uint64_t look =
        effect ? effect->blend + 8 * gft_hash_add(effect->shader.index, effect->material.index) : 0;
    return (uint64_t)(source.index & 0x3fff) << 24 | (look & 0xffffff);
}

// Entity indices break ties, since rows move as entities come and go. So rows whose indices follow
// each other, and that are alike, are sorted as one.
static uint32_t run_length(const draw_queue *queue, const draw_rows *rows, uint32_t first,
                           uint32_t end) {
    uint32_t row = first + 1;
    while (row < end && rows->entities[row].index == rows->entities[row - 1].index + 1 &&
           sprites_are_alike(&rows->sprites[first], &rows->sprites[row]) &&
           !gft_bits_has(&queue->hidden, rows->entities[row].index)) {
        row++;
    }
    return row - first;
}

static void add_sprites(draw_queue *queue, const draw_rows *rows, uint32_t count) {
    for (uint32_t row = 0, length; row < count; row += length) {
        const gft_sprite *sprite = &rows->sprites[row];
        const gft_entity entity = rows->entities[row];
        const bool is_by_y = gft_scene && queue_layer(queue, sprite->layer)->sort_by_y;
        const bool is_hidden = sprite->hidden || gft_bits_has(&queue->hidden, entity.index);
        length = is_hidden || is_by_y || rows->effects ? 1 : run_length(queue, rows, row, count);
        if (!is_hidden) {
            add(queue,
                (draw_item){{rows}, row, length, .kind = ITEM_SPRITE, .layer = sprite->layer},
                ITEM_SPRITE,
                is_by_y ? gft_sprite_depth(entity, sprite->layer, &rows->places[row])
                        : rank_of(gft_handle_of(sprite->image),
                                  rows->effects ? &rows->effects[row] : NULL),
                entity.index);
        }
    }
}

static void add_texts(draw_queue *queue, const draw_rows *rows, uint32_t count) {
    for (uint32_t row = 0; row < count; row++) {
        const gft_text *text = &rows->texts[row];
        if (!text->hidden && !gft_bits_has(&queue->hidden, rows->entities[row].index)) {
            add(queue, (draw_item){{rows}, row, 1, .kind = ITEM_TEXT, .layer = text->layer},
                ITEM_TEXT, rank_of(gft_handle_of(text->font), NULL), rows->entities[row].index);
        }
    }
}

static void add_entities(draw_queue *queue, item_kind kind, const gft_type *const *type) {
    const gft_term terms[] = {{type, GFT_ACCESS_READ},
                              GFT_TERM(READ, gft_world_transform),
                              GFT_TERM(MAYBE_READ, gft_text_outline),
                              GFT_TERM(MAYBE_READ, gft_sprite_effect),
                              GFT_TERM(MAYBE_READ, gft_nine_slice),
                              GFT_TERM(MAYBE_READ, gft_repeat)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        draw_rows *rows = gft_new(gft_memory->frame(), draw_rows, 1);
        if (!rows) {
            queue->out_of_memory = true;
            return;
        }
        *rows = (draw_rows){.entities = block.entities,
                            .places = gft_column(&block, gft_world_transform, 1),
                            .outlines = gft_column(&block, gft_text_outline, 2),
                            .effects = gft_column(&block, gft_sprite_effect, 3),
                            .slices = gft_column(&block, gft_nine_slice, 4),
                            .repeats = gft_column(&block, gft_repeat, 5)};
        if (kind == ITEM_SPRITE) {
            rows->sprites = gft_column(&block, gft_sprite, 0);
            add_sprites(queue, rows, block.count);
        } else {
            rows->texts = gft_column(&block, gft_text, 0);
            add_texts(queue, rows, block.count);
        }
    }
}

// With no size, an image has that of its region, or its own.
static float bottom_of(const draw_command *image) {
    const bool is_sized = image->to.x != 0 || image->to.y != 0;
    const gft_image_data *data = gft_image_get(gft_handle_as(gft_image, image->resource));
    return image->from.y + (is_sized                    ? image->to.y
                            : image->region.height != 0 ? gft_abs(image->region.height)
                            : data                      ? (float)data->height
                                                        : 0);
}

static void add_commands(draw_queue *queue) {
    for (uint32_t number = 0; number < drawing->buffers.count; number++) {
        const draw_command_buffer *buffer = &drawing->buffers.items[number];
        const uint32_t count = commands_are_current(number) ? buffer->commands.count : 0;
        queue->out_of_memory |= count && buffer->out_of_memory;
        for (uint32_t first = 0, end = 0; first < count; first = end) {
            const draw_command *commands = buffer->commands.items, *lead = &commands[end++];
            const bool sorts = queue_layer(queue, lead->layer)->sort_by_y;
            while (!sorts && end < count && commands[end].layer == lead->layer) {
                end++;
            }
            const bool is_by_y = sorts && lead->kind == DRAW_IMAGE;
            add(queue,
                (draw_item){.buffer = buffer,
                            first,
                            end - first,
                            .kind = ITEM_COMMAND,
                            .layer = lead->layer},
                is_by_y ? ITEM_SPRITE : ITEM_COMMAND, is_by_y ? gft_depth_at(bottom_of(lead)) : 0,
                0);
        }
    }
}

// Sorts the order from `first` on, and keeps equals as they are.
static void sort_from(draw_queue *queue, uint32_t first) {
    const uint32_t count = queue->order.count - first;
    if (count < 2) {
        return;
    }
    gft_sort_item *items = queue->order.items + first;
    gft_sort_item *spare = gft_allocate(gft_memory->frame(), count * sizeof *spare, 0);
    if (!spare) {
        queue->out_of_memory = true;
        queue->order.count = first;
    } else if (gft_sort(items, spare, count) == spare) {
        memcpy(items, spare, count * sizeof *spare);
    }
}

void queue_gather(draw_queue *queue) {
    *queue = (draw_queue){.hidden = gft_hidden_indices()};
    queue->items.allocator = queue->order.allocator = queue->layers.allocator = gft_memory->frame();
    const size_t expected = gft_how_many(gft_sprite);
    queue->out_of_memory =
        !gft_array_reserve(&queue->items, expected) || !gft_array_reserve(&queue->order, expected);
    add_layers(queue);
    add_entities(queue, ITEM_SPRITE, &gft_type_of(gft_sprite));
    sort_from(queue, 0);
    const uint32_t sprites = queue->order.count;
    add_entities(queue, ITEM_TEXT, &gft_type_of(gft_text));
    sort_from(queue, sprites);
    add_commands(queue);
    for (uint32_t i = 0; i < queue->order.count; i++) {
        queue->order.items[i].key = queue->items.items[queue->order.items[i].value].key;
    }
    sort_from(queue, 0);
}
