// The draw module's state: the recorded commands, and the built-in font.
#ifndef DRAW_STATE_H
#define DRAW_STATE_H

#include <graft/array.h>
#include <graft/draw.h>
#include <graft/ecs.h>
#include <graft/map.h>
#include <graft/memory.h>
#include <graft/module.h>

GFT_ENUM(draw_kind,
    DRAW_SHAPE, DRAW_LINE, DRAW_IMAGE, DRAW_TEXT, DRAW_DEBUG_LINE, DRAW_DEBUG_LABEL);

// One call, with the members that its kind needs.
GFT_STRUCT(draw_command,
    (draw_kind, kind),
    (gft_plane, plane),
    (int, layer),
    (bool, clipped),
    (gft_rect, clip),
    (gft_color, color),
    (gft_vec3, from), // a corner, an end or an anchor
    (gft_vec3, to),   // the other end, or a size
    (float, radius),
    (float, thickness),
    (gft_handle, resource),
    (gft_rect, region),
    (float, rotation),
    (bool, pixel_exact),
    (uint32_t, text), // an offset into the buffer's `characters`
    (float, size),
    (float, wrap),
    (gft_align, align),
    (gft_align, vertical_align),
    (bool, bold),
    (bool, monospace),
    (gft_module, author)); // null if it was made in a phase that also
                                                         // runs for a held game

// What one thread has drawn in one frame, or in one fixed step.
GFT_STRUCT(draw_command_buffer,
    (uint64_t, tick), // that frame's `frames_run` or that step's `steps_run`, plus one
    (array(draw_command), commands),
    (array(uint8_t), characters),
    (draw_command, pen), // its first members, up to `clip`
    (gft_module, pen_holder),
    (bool, out_of_memory));

// A line segment of a glyph, in the font units of stroke_paths.h.
GFT_STRUCT(draw_segment, (gft_vec2, from), (gft_vec2, to));

// A glyph of the built-in font, at no particular size.
GFT_STRUCT(draw_stroke_glyph,
    (uint32_t, first), // of its segments, whose x runs from 0 to `width`
    (uint32_t, count),
    (float, width),
    (float, left), // from the pen to x = 0
    (float, advance));

// A glyph that has been rasterised at one size, in the atlas.
GFT_STRUCT(draw_glyph, (gft_rect, region), (gft_vec2, offset));

GFT_STRUCT(draw_atlas,
    (array(uint8_t), pixels),
    (map(draw_glyph), glyphs),
    (uint32_t, x), // of the next glyph, on the last shelf
    (uint32_t, y),
    (uint32_t, rows),
    (uint64_t, version),
    (bool, full));

GFT_STATE(draw_state, drawing,
    (array(draw_command_buffer), buffers), // two for each worker: for steps, then for frames
    (array(draw_segment), segments),
    (map(draw_stroke_glyph), letters),
    (draw_atlas, atlas),
    (gft_query, canvases),
    (uint64_t, updated_tick),  // of the frame buffers that have the game's latest drawing
    (uint64_t, updated_frame), // that drew it
    (gft_vec2, picture),     // its size when it was last composed
    (uint32_t, quad_count)); // at that time

// In a style, all zero is white.
static inline gft_color color_or_white(gft_color color) {
    const bool unset = color.r == 0 && color.g == 0 && color.b == 0 && color.a == 0;
    return unset ? (gft_color){1, 1, 1, 1} : color;
}

#endif
