// Notes the calls of a frame and of the last fixed step, on a sheet for each thread.
#ifndef DRAW_CALLS_H
#define DRAW_CALLS_H

#include "state.h"

gft_pen calls_pen(gft_pen pen);
void calls_rect(gft_rect rect, gft_color color, float radius);
void calls_outline(gft_rect rect, gft_color color, float radius, float thickness);
void calls_line(gft_vec2 from, gft_vec2 to, gft_color color, float thickness);
void calls_image(gft_image image, gft_rect rect, const gft_image_style *style);
void calls_text(const char *text, gft_vec2 at, const gft_text_style *style);
void calls_debug_line(gft_vec3 from, gft_vec3 to, gft_color color);
void calls_debug_box(gft_box box, gft_color color);
void calls_debug_label(gft_vec3 at, const char *text, gft_color color);

// Whether the sheet of this number holds calls that are to be seen in this frame.
bool calls_are_current(uint32_t sheet);

#endif
