// Puts the frame's sprites, texts and calls in order, and has them painted.
#ifndef DRAW_COMPOSE_H
#define DRAW_COMPOSE_H

#include "state.h"

const gft_draw_list *compose(uint32_t width, uint32_t height, const float *view_projection);

#endif
