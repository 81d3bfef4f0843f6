// Fonts that were made in code, as saves hold them.
#ifndef FONT_PACKER_H
#define FONT_PACKER_H

#include <graft/font.h>

void font_attach_packer(void);

#endif
