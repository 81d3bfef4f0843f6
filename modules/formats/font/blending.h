// The ways in which a COLR table combines two colours, which are those of CSS.
#ifndef FONT_BLENDING_H
#define FONT_BLENDING_H

#include "brushes.h"

gft_vec4 blend_colors(colr_blend mode, gft_vec4 source, gft_vec4 backdrop);

#endif
