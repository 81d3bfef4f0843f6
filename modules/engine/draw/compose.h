// Builds the draw list from the frame's sprites, texts and commands.
#ifndef DRAW_COMPOSE_H
#define DRAW_COMPOSE_H

#include "state.h"

const gft_draw_list *compose(uint32_t width, uint32_t height, const float *view_projection);

#endif
