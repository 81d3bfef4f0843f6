// The draw module's state: the recorded commands, the built-in font, and the caches of text.
#ifndef DRAW_STATE_H
#define DRAW_STATE_H

#include <graft/array.h>
#include <graft/canvas.h>
#include <graft/ecs.h>
#include <graft/map.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/shaping.h>
#include <graft/sprite.h>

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
    (gft_entity, entity), // that an image shows
    (uint32_t, text), // an offset into the buffer's `characters`
    (float, size),
    (float, wrap),
    (gft_align, align),
    (gft_align, vertical_align),
    (bool, bold),
    (bool, monospace),
    (uint32_t, outline_color), // of a text, whose outline is `thickness` wide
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

// A glyph that has been rasterised at one size, in the glyph cache.
GFT_STRUCT(draw_glyph,
    (gft_rect, region), // in its page, with a blank pixel all round; of no size if it is blank
    (gft_vec2, corner), // of the region, from the pen
    (float, stretch),
    (uint32_t, page),
    (uint32_t, pass)); // in which it was last drawn

GFT_STRUCT(draw_page,
    (array(uint8_t), pixels),
    (uint32_t, x), // of the next glyph, on the last shelf
    (uint32_t, y),
    (uint32_t, rows),
    (bool, is_color),
    (uint64_t, version));

GFT_STRUCT(draw_glyph_cache,
    (array(draw_page), pages),
    (map(draw_glyph), glyphs),
    (uint32_t, pass),      // counts the times that a frame's quads were made
    (size_t, used_bytes),  // by the glyphs of this pass
    (size_t, peak_bytes),  // of any pass since the cache was emptied
    (uint32_t, halvings),  // of the largest size at which glyphs are rasterised, so that they fit
    (bool, full),
    (array(uint8_t), ink),     // the last glyph of the built-in font, or of an atlas
    (array(uint8_t), outline)); // and the last outline

// What a reader takes for one character, in the paragraph that is being laid out.
GFT_STRUCT(draw_grapheme,
    (uint32_t, first), // of its code points
    (uint32_t, count),
    (uint32_t, offset), // of its bytes in the text
    (uint32_t, code),   // the one that shows it in a font that is not shaped
    (uint32_t, face),
    (float, advance),
    (bool, has_glyphs)); // and so is not a later part of a ligature

// Graphemes of one face, script and level.
GFT_STRUCT(draw_run, (uint32_t, first), (uint32_t, end), (uint32_t, level));

GFT_STRUCT(draw_paragraph,
    (array(uint32_t), codes),
    (array(gft_character_info), infos), // for each code point
    (array(uint32_t), owners),          // the grapheme of each code point
    (array(draw_grapheme), graphemes),
    (array(draw_run), runs)); // of the line that was last placed, from left to right

GFT_STRUCT(draw_placed_glyph,
    (gft_vec2, pen),     // from the left end of its line, and the text's top
    (float, line_left),  // from the text's anchor
    (uint32_t, id),      // a code point, in a font that is not shaped
    (uint32_t, face));

GFT_STRUCT(draw_layout, (uint32_t, first), (uint32_t, count), (gft_vec2, size));

// Texts that were shaped are kept, by a hash of all that went into them.
GFT_STRUCT(draw_layout_cache,
    (map(draw_layout), layouts),
    (array(draw_placed_glyph), glyphs), // theirs, and then those of the last text that is not kept
    (uint32_t, kept_glyphs));

// What a 2D camera shows at this moment.
GFT_STRUCT(draw_view,
    (bool, exists),
    (gft_vec2, center),
    (float, zoom, 1),
    (bool, tracks_x), // both the camera and what it follows are moving along this axis
    (bool, tracks_y));

// Where an entity was last drawn as pixel art.
GFT_STRUCT(draw_track,
    (uint32_t, generation),
    (gft_vec2, at),
    (uint64_t, moves_x_until), // the `steps_run` from which it counts as still along this axis
    (uint64_t, moves_y_until));

// Where a camera's target was when `update` began.
GFT_STRUCT(draw_sighting, (gft_entity, camera), (gft_vec2, target));

// The event on which cameras move. It is delivered after all else in the step that posted it.
GFT_STRUCT(draw_step_ended, (bool, unused));

GFT_SETTINGS(draw_settings, settings,
    (size_t, glyph_bytes, 16 << 20) help("The budget of the glyph cache"));

GFT_STATE(draw_state, drawing,
    (array(draw_command_buffer), buffers), // two for each worker: for steps, then for frames
    (array(draw_segment), segments),
    (map(draw_stroke_glyph), letters),
    (draw_glyph_cache, glyph_cache),
    (draw_paragraph, paragraph),
    (draw_layout_cache, layout_cache),
    (map(uint32_t), reported), // the missing glyphs that were logged, and how many for each font
    (gft_query, canvases),
    (gft_query, canvas_views),
    (gft_query, pixel_arts),
    (gft_query, cameras),
    (draw_view, edited_view), // the camera's when editing began, which then stands still
    (array(draw_sighting), sightings),
    (array(draw_track), tracks), // by the entity's index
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
