// What there is to draw this frame, and the order in which one view draws it. No GL is called here,
// and all memory is the frame's.
#ifndef RENDERER_DRAW_LIST_H
#define RENDERER_DRAW_LIST_H

#include "view.h"

// Four attributes from AT_INSTANCE on.
typedef struct instance {
    gft_affine placement;
    gft_color tint;
} instance;

// All that instances must share to be drawn in one call.
typedef struct batch {
    gft_model model;
    uint32_t mesh;
    const gft_material_data *material;
    gft_image image;
    bool mirrored;
    uint8_t size_class; // of its first instance: the exponent of its size
} batch;

typedef struct draw_item {
    instance data;
    gft_box bounds;
    uint32_t batch;
} draw_item;

typedef struct draw_list {
    GFT_ARRAY(draw_item) items;
    GFT_ARRAY(batch) batches;
    GFT_MAP(uint32_t) batch_numbers; // each plus one, by a hash of the batch
    gft_box casters;                 // around all that casts a shadow
} draw_list;

typedef struct draw_entry {
    uint64_t key;
    uint32_t item;
} draw_entry;

// Opaque items by batch and from near to far, and then blended ones from far to near.
typedef struct draw_order {
    GFT_ARRAY(draw_entry) entries;
    uint32_t opaque_count;
} draw_order;

// Both return false if memory ran out.
bool draw_list_gather(draw_list *list);
bool draw_list_order(const draw_list *list, const view *from, bool casters_only, draw_order *order);

#endif
