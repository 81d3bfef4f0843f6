// Opens loaded fonts in FreeType and HarfBuzz, when they are first used.
#ifndef FONT_FACES_H
#define FONT_FACES_H

#include "state.h"

// It lasts until the next call. NULL if the font has only an atlas, or memory ran out.
const font_face *faces_find(gft_font font);
// The libraries may be unloaded with this module, so nothing of theirs stays open across a swap.
void faces_close_all(void);

#endif
