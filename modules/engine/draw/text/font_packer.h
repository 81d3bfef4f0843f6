// Fonts that were made in code, as saves hold them. A game may have those without the font module.
#ifndef DRAW_FONT_PACKER_H
#define DRAW_FONT_PACKER_H

#include <graft/font.h>

void font_packer_attach(void);

#endif
