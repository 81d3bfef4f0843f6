// Turns an ordered draw list into instanced draw calls.
#ifndef RENDERER_SUBMIT_H
#define RENDERER_SUBMIT_H

#include "draw_list.h"

// One view's items, whose instances are in the instance buffer.
typedef struct submission {
    const draw_list *list;
    const view *from;
    uint32_t features; // those that the pass sets; each material adds its own
    draw_order order;
} submission;

// Culls, orders and uploads. Each of these returns false if memory ran out.
bool submit_prepare(submission *pass);
bool submit_opaque(const submission *pass);
bool submit_blended(const submission *pass);

#endif
