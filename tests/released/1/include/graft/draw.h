// 2D and debug drawing: calls that last for one frame, and components that last.
//
//     gft_draw->rect((gft_rect){10, 10, 200, 40}, gft_color_hex(0x203040), 8);
//     gft_draw->text("Ready?", (gft_vec2){20, 20}, &(gft_text_style){.size = 20});
//     gft_draw->debug_box(bounds, gft_color_hex(0xff0000));
//
// X runs right and Y down, from the top left. All of it is drawn over the 3D picture, lower layers
// first; within a layer come sprites, then text components, then calls in the order they were made.
#ifndef GRAFT_DRAW_H
#define GRAFT_DRAW_H

#include <graft/font.h>
#include <graft/image.h>
#include <graft/math.h>

GFT_STRUCT(gft_rect, (float, x), (float, y), (float, width), (float, height));

// A logical picture, which is scaled to fit the window and centred in it. It needs no transform.
// A world without one has a canvas that is the window, a unit to a pixel.
GFT_STRUCT(gft_canvas,
    (gft_vec2, size, {1280, 720}),
    (gft_vec2, scroll),  // the point of the canvas plane that is at the top left
    (bool, whole_scale), // a unit is a whole number of pixels, if the window is large enough
    (gft_color, background, {0, 0, 0, 0}), // below every layer
    (gft_color, bars, {0, 0, 0, 1})); // where the window is larger

// What coordinates are measured on.
GFT_ENUM(gft_plane,
    GFT_PLANE_CANVAS,  // the canvas's units, moved by its scroll
    GFT_PLANE_FIXED,   // the canvas's units, without the scroll
    GFT_PLANE_WINDOW); // the window's pixels

// Layers that games leave free, above their own.
enum { GFT_LAYER_DEBUG = 1000000, GFT_LAYER_UI = 2000000, GFT_LAYER_OVERLAY = 3000000 };

// Where calls draw. All zero is layer 0 of the canvas.
typedef struct gft_pen {
    gft_plane plane;
    int layer;
    bool clipped; // nothing is drawn outside `clip`, which is on the same plane
    gft_rect clip;
    GFT_SPARE(2);
} gft_pen;

GFT_ENUM(gft_align, GFT_ALIGN_START, GFT_ALIGN_CENTER, GFT_ALIGN_END);

// In these two, zero means the default, and so a colour that is all zero is white.
typedef struct gft_text_style {
    gft_font font;            // the built-in one
    float size;               // from one line to the next: 18
    gft_color color;          // white
    gft_align align;          // which part of each line is at the x that is given
    gft_align vertical_align; // which part of the whole is at the y
    float wrap;               // if not 0, lines are broken to stay within this width
    bool bold;                // these two: of the built-in font
    bool monospace;
    GFT_SPARE(2);
} gft_text_style;

typedef struct gft_image_style {
    gft_rect region;  // in the image's pixels: all of it. A negative side mirrors it
    gft_color tint;   // white
    float rotation;   // degrees clockwise, about the centre
    bool pixel_exact; // no blending between the image's pixels, and edges on whole pixels
    GFT_SPARE(2);
} gft_image_style;

// An image at its entity's x and y, turned about Z and scaled with it. With no image it is a
// rectangle in the tint.
GFT_STRUCT(gft_sprite,
    (gft_image, image),
    (gft_rect, region), // in the image's pixels; all zero is all of it
    (gft_vec2, size),   // all zero is the region's
    (gft_vec2, pivot, {0.5f, 0.5f}), // the point that is at the entity, from 0 to 1 each way
    (gft_color, tint, {1, 1, 1, 1}),
    (int, layer),
    (gft_plane, plane),
    (int, frame),    // moves the region so many of its widths right, and on into the rows below
    (float, radius), // of the corners
    (bool, flip_x),
    (bool, flip_y),
    (bool, pixel_exact),
    (bool, hidden));

// Sets its entity's gft_sprite.frame in each fixed step.
GFT_STRUCT(gft_flipbook,
    (int, first),
    (int, count, 1),
    (float, rate, 10), // frames a second
    (bool, loop, true), // or else it stays on the last
    (float, time)); // seconds since it began

// UTF-8 text at its entity's x and y, turned about Z and scaled with it.
GFT_STRUCT(gft_text,
    (text(256), text),
    (gft_font, font), // null is the built-in one
    (float, size, 18),
    (gft_color, color, {1, 1, 1, 1}),
    (gft_align, align),
    (gft_align, vertical_align),
    (float, wrap),
    (int, layer),
    (gft_plane, plane),
    (bool, bold),
    (bool, monospace),
    (bool, hidden));

// What a renderer gets; see <graft/draw_list.h>.
typedef struct gft_draw_list gft_draw_list;

// Main thread; the debug calls also work in systems and frame jobs. Call before GFT_PHASE_RENDER.
// What is drawn in a fixed step stays until the next step. Texts are copied, and a style may be
// NULL.
GFT_INTERFACE(draw, 1,
    // Sets the pen and returns the one before. It goes back to all zero in each frame and step, and
    // when another module draws.
    (gft_pen, pen, (gft_pen pen)),
    // `radius` rounds the corners; half of a square's side makes a circle.
    (void, rect, (gft_rect rect, gft_color color, float radius)),
    // Just inside the rectangle's edge.
    (void, outline, (gft_rect rect, gft_color color, float radius, float thickness)),
    (void, line, (gft_vec2 from, gft_vec2 to, gft_color color, float thickness)),
    // A rectangle of no size takes the region's.
    (void, image, (gft_image image, gft_rect rect, const gft_image_style *style)),
    // UTF-8, in which "\n" begins a line.
    (void, text, (const char *text, gft_vec2 at, const gft_text_style *style)),
    // The width and height that `text` would take. Spaces at the end count.
    (gft_vec2, measure, (const char *text, const gft_text_style *style)),

    // The size of a plane's visible part, in its own units.
    (gft_vec2, size, (gft_plane plane)),
    // For the mouse: `gft_draw->convert(gft_input->pointer(), GFT_PLANE_WINDOW, GFT_PLANE_CANVAS)`.
    (gft_vec2, convert, (gft_vec2 point, gft_plane from, gft_plane to)),

    // In the 3D world, and seen through whatever is in front.
    (void, debug_line, (gft_vec3 from, gft_vec3 to, gft_color color)),
    (void, debug_box, (gft_box box, gft_color color)),
    (void, debug_label, (gft_vec3 at, const char *text, gft_color color)),

    // For a renderer, once in GFT_PHASE_RENDER: all of the above for a picture of this size.
    // `view_projection` is the camera's, in columns. The result lasts until the frame ends.
    (const gft_draw_list *, compose, (uint32_t width, uint32_t height,
                                      const float *view_projection)));

static inline bool gft_rect_contains(gft_rect rect, gft_vec2 point) {
    return point.x >= rect.x && point.y >= rect.y && point.x < rect.x + rect.width &&
           point.y < rect.y + rect.height;
}

// The part that is in both; it has no size if there is none.
static inline gft_rect gft_rect_overlap(gft_rect a, gft_rect b) {
    const float x = gft_max(a.x, b.x), y = gft_max(a.y, b.y);
    return GFT_VALUE(gft_rect, x, y, gft_max(gft_min(a.x + a.width, b.x + b.width) - x, 0),
                     gft_max(gft_min(a.y + a.height, b.y + b.height) - y, 0));
}

#endif
