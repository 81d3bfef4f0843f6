// Draws the 2D list over the window's picture.
#ifndef RENDERER_QUADS_H
#define RENDERER_QUADS_H

#include "../state.h"

#include <graft/draw_list.h>

// False if memory ran out.
bool quads_draw(const gft_draw_list *list);
void quads_free(void);

#endif
