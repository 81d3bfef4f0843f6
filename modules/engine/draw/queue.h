// Gathers the frame's sprites, texts and commands, and sorts them from the back to the front.
#ifndef DRAW_QUEUE_H
#define DRAW_QUEUE_H

#include "sprites.h"

// In their order within a layer.
typedef enum item_kind { ITEM_SPRITE, ITEM_TEXT, ITEM_COMMAND } item_kind;

// A run of rows or of commands that stay together in the order of drawing.
typedef struct draw_item {
    union {
        const draw_rows *rows;
        const draw_command_buffer *buffer;
    };
    uint32_t first;
    uint32_t count;
    uint64_t key; // by its layer, its kind, and its rank among those
    item_kind kind;
    int layer;
} draw_item;

// All of it is in the frame's memory.
typedef struct draw_queue {
    GFT_ARRAY(draw_item) items;
    GFT_ARRAY(gft_sort_item) order;   // each value is an index into `items`
    GFT_MAP(gft_canvas_layer) layers; // those that are described
    gft_bits hidden;                  // the entities that are, by their indices
    bool out_of_memory;
} draw_queue;

void queue_gather(draw_queue *queue);
const gft_canvas_layer *queue_layer(const draw_queue *queue, int layer);

#endif
