// Draws the 2D list over the window's picture.
#ifndef RENDERER_FLAT_H
#define RENDERER_FLAT_H

#include "../state.h"

#include <graft/draw_list.h>

// False if memory ran out.
bool flat_draw(const gft_draw_list *list);
void flat_free(void);

#endif
