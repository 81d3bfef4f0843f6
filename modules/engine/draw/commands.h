// Records the drawing calls of a frame and of the last fixed step, in buffers for each thread.
#ifndef DRAW_COMMANDS_H
#define DRAW_COMMANDS_H

#include "state.h"

gft_pen commands_pen(gft_pen pen);
void commands_rect(gft_rect rect, gft_color color, float radius);
void commands_outline(gft_rect rect, gft_color color, float radius, float thickness);
void commands_line(gft_vec2 from, gft_vec2 to, gft_color color, float thickness);
void commands_image(gft_image image, gft_rect rect, const gft_image_style *style);
void commands_text(const char *text, gft_vec2 at, const gft_text_style *style);
void commands_debug_line(gft_vec3 from, gft_vec3 to, gft_color color);
void commands_debug_box(gft_box box, gft_color color);
void commands_debug_label(gft_vec3 at, const char *text, gft_color color);

// Whether the buffer of this index holds commands that are to be drawn in this frame.
bool commands_are_current(uint32_t buffer);

#endif
