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

#include <graft/ecs.h>
#include <graft/font.h>
#include <graft/image.h>
#include <graft/math.h>

// An axis-aligned rectangle. `x` and `y` are its top left corner.
GFT_STRUCT(gft_rect,
    (float, x) help("Of the left edge"),
    (float, y) help("Of the top edge"),
    (float, width) help("To the right"),
    (float, height) help("Downwards"));

// A component that gives 2D drawing a logical size, which is scaled to fit the window and centred
// in it. It needs no transform. In a world without one, a unit is one of the window's pixels.
GFT_STRUCT(gft_canvas,
    (gft_vec2, size, {1280, 720})
        help("In its own units, which are scaled to fit the window") range(0, INFINITY),
    (gft_vec2, scroll) help("The point of the canvas plane that is at the top left"),
    (bool, whole_scale) help("A unit is a whole number of pixels, if the window is large enough"),
    (gft_color, background, {0, 0, 0, 0}) help("Below every layer"),
    (gft_color, bars, {0, 0, 0, 1}) help("The letterbox, where the window is larger"));

// A component that pans and zooms the whole of the canvas in the window, as an editor does. What
// lies beyond the canvas is then shown too. It needs no transform.
GFT_STRUCT(gft_canvas_view,
    (gft_vec2, pan) help("In pixels, added after the zoom"),
    (float, zoom, 1) help("Multiplies the place of each pixel") range(0, INFINITY));

// The coordinate systems that 2D drawing can use.
GFT_ENUM(gft_plane,
    GFT_PLANE_CANVAS,  // the canvas's units, moved by its scroll or by a gft_camera_2d
    GFT_PLANE_FIXED,   // the canvas's units, without the scroll
    GFT_PLANE_WINDOW); // the window's pixels

// The 2D layers of debug drawing, the UI and the overlay. Games keep their own layers below these.
enum { GFT_LAYER_DEBUG = 1000000, GFT_LAYER_UI = 2000000, GFT_LAYER_OVERLAY = 3000000 };

// The plane, layer and clip that gft_draw's calls use. All zero is layer 0 of the canvas.
typedef struct gft_pen {
    gft_plane plane;
    int layer;
    bool clipped; // nothing is drawn outside `clip`, which is on the same plane
    gft_rect clip;
    GFT_SPARE(2);
} gft_pen;

// Alignment along one axis: left or top, the middle, and right or bottom.
GFT_ENUM(gft_align, GFT_ALIGN_START, GFT_ALIGN_CENTER, GFT_ALIGN_END);

// How text is drawn. A field that is zero takes its default.
typedef struct gft_text_style {
    gft_font font;            // null is the built-in font
    float size;               // the line height; 0 is 18
    gft_color color;          // all zero is white
    gft_align align;          // which part of each line is at the given x
    gft_align vertical_align; // which part of the whole text is at the given y
    float wrap;               // if not 0, lines are broken to stay within this width
    bool bold;                // applies to the built-in font only
    bool monospace;           // applies to the built-in font only
    uint16_t padding[3];      // unused
    float outline;          // the width of a border around the letters, which `measure` leaves out
    uint32_t outline_color; // as 0xRRGGBB, so black by default; it fades with `color`
    GFT_SPARE(1);
} gft_text_style;

// How gft_draw->image draws. A field that is zero takes its default.
typedef struct gft_image_style {
    gft_rect region;   // in the image's pixels; all zero is all of it. A negative side mirrors it
    gft_color tint;    // multiplies the image; all zero is white
    float rotation;    // degrees clockwise, about the centre
    bool pixel_exact;  // no blending between the image's pixels, and edges on whole pixels
    gft_entity entity; // that it shows, if any: in pixel art it then moves as steadily as a sprite
    GFT_SPARE(1);
} gft_image_style;

// A component that draws an image at its entity's x and y, turned about Z and scaled with it. With
// no image it draws a rectangle in the tint.
GFT_STRUCT(gft_sprite,
    (gft_image, image) help("Null draws a rectangle in the tint"),
    (gft_rect, region) help("In the image's pixels; all zero is all of it"),
    (gft_vec2, size) help("All zero is the region's"),
    (gft_vec2, pivot, {0.5f, 0.5f}) help("The point that is at the entity, from 0 to 1 each way"),
    (gft_color, tint, {1, 1, 1, 1}) help("Multiplies the image"),
    (int, layer) help("Higher layers are drawn in front"),
    (gft_plane, plane) help("The coordinates that it is placed in"),
    (int, frame) help("Of a sprite sheet; or else shifts the region by this many widths, row by row"),
    (float, radius) help("Of the rounded corners") range(0, INFINITY),
    (bool, flip_x) help("Mirrors it from left to right"),
    (bool, flip_y) help("Mirrors it from top to bottom"),
    (bool, pixel_exact) help("No blending between the image's pixels, and edges on whole pixels"),
    (bool, hidden) help("It is not drawn"));

// A component that animates its entity's sprite, by setting gft_sprite.frame in each fixed step.
GFT_STRUCT(gft_flipbook,
    (int, first) help("The animation's first frame"),
    (int, count, 1) help("How many frames it has") range(0, INFINITY),
    (float, rate, 10) help("Frames a second"),
    (bool, loop, true) help("If not, it stays on the last frame"),
    (float, time) help("Seconds since it began"));

// A component that draws UTF-8 text at its entity's x and y, turned about Z and scaled with it.
GFT_STRUCT(gft_text,
    (text(256), text) help("What it says, in UTF-8"),
    (gft_font, font) help("Null is the built-in one"),
    (float, size, 18) help("The line height") range(0, INFINITY),
    (gft_color, color, {1, 1, 1, 1}) help("Of the letters"),
    (gft_align, align) help("Which part of each line is at the entity"),
    (gft_align, vertical_align) help("Which part of the whole text is at the entity"),
    (float, wrap) help("If not 0, lines are broken to stay within this width") range(0, INFINITY),
    (int, layer) help("Higher layers are drawn in front"),
    (gft_plane, plane) help("The coordinates that it is placed in"),
    (bool, bold) help("Applies to the built-in font only"),
    (bool, monospace) help("Applies to the built-in font only"),
    (bool, hidden) help("It is not drawn"));

// A component that gives its entity's gft_text a border, which fades with the text's colour.
GFT_STRUCT(gft_text_outline,
    (float, width, 2) help("Of the border around the letters") range(0, INFINITY),
    (gft_color, color, {0, 0, 0, 1}) help("Of the border"));

// A place where a caret can stand in a text: at an end of a line, or between two whole characters.
GFT_STRUCT(gft_caret,
    (uint32_t, offset), // how many of the text's bytes come before it
    (gft_vec2, at)); // its top, from the point at which the text is drawn

// A frame's 2D drawing, as a renderer gets it. It is defined in <graft/draw_list.h>.
typedef struct gft_draw_list gft_draw_list;

// Immediate-mode 2D and debug drawing. What is drawn lasts for one frame, or until the next fixed
// step if it is drawn in one. If memory runs out, the drawing is left out.
GFT_INTERFACE(draw, 1,
    // Sets the plane, layer and clip of the calls that follow, and returns the previous pen. It
    // goes back to all zero in each frame and step, and when another module draws. Main thread.
    (gft_pen, pen, (gft_pen pen)),
    // Fills a rectangle, with the current pen. `radius` rounds the corners; half of a square's side
    // makes a circle. Main thread, before GFT_PHASE_RENDER.
    (void, rect, (gft_rect rect, gft_color color, float radius)),
    // Draws a border of `thickness` just inside the rectangle's edge, with the current pen.
    // `radius` rounds the corners. Main thread, before GFT_PHASE_RENDER.
    (void, outline, (gft_rect rect, gft_color color, float radius, float thickness)),
    // Draws a line with round ends, with the current pen. Main thread, before GFT_PHASE_RENDER.
    (void, line, (gft_vec2 from, gft_vec2 to, gft_color color, float thickness)),
    // Draws an image into a rectangle, with the current pen. A rectangle of no size takes the size
    // of the style's region. `style` may be NULL. Main thread, before GFT_PHASE_RENDER.
    (void, image, (gft_image image, gft_rect rect, const gft_image_style *style)),
    // Draws UTF-8 text, in which "\n" begins a line, with the current pen. The text is copied, and
    // `style` may be NULL. Main thread, before GFT_PHASE_RENDER.
    (void, text, (const char *text, gft_vec2 at, const gft_text_style *style)),
    // The width and height that gft_draw->text would cover. Spaces at the end count. `style` may be
    // NULL. Main thread.
    (gft_vec2, measure, (const char *text, const gft_text_style *style)),

    // The size of a plane's visible part, in its own units, which a camera's zoom changes. Main
    // thread.
    (gft_vec2, size, (gft_plane plane)),
    // Converts a point from one plane to another. Main thread. To find the mouse on the canvas:
    // `gft_draw->convert(gft_input->pointer(), GFT_PLANE_WINDOW, GFT_PLANE_CANVAS)`.
    (gft_vec2, convert, (gft_vec2 point, gft_plane from, gft_plane to)),

    // Draws a line between two points of the 3D world, over whatever is in front of it. Main
    // thread, systems and frame jobs, before GFT_PHASE_RENDER.
    (void, debug_line, (gft_vec3 from, gft_vec3 to, gft_color color)),
    // Draws the edges of a box in the 3D world, over whatever is in front of it. Main thread,
    // systems and frame jobs, before GFT_PHASE_RENDER.
    (void, debug_box, (gft_box box, gft_color color)),
    // Draws text centred on a point of the 3D world, over whatever is in front of it. The text is
    // copied. Main thread, systems and frame jobs, before GFT_PHASE_RENDER.
    (void, debug_label, (gft_vec3 at, const char *text, gft_color color)),

    // For a renderer: turns the frame's sprites, texts and drawing calls into quads for a picture
    // of this size. `view_projection` is the camera's matrix, in column-major order. The result is
    // never NULL, and lasts until the frame ends. Main thread, once in GFT_PHASE_RENDER.
    (const gft_draw_list *, compose, (uint32_t width, uint32_t height,
                                      const float *view_projection)),

    // Writes up to `capacity` of the places where a caret can stand in the text, by their offsets,
    // and returns how many it wrote: at most one more than the text has bytes, and none if memory
    // ran out. A letter with its marks, or an emoji with its parts, has none within it. `style` may
    // be NULL. Main thread.
    (uint32_t, carets, (const char *text, const gft_text_style *style, gft_caret *carets,
                        uint32_t capacity)));

// Whether the point is in the rectangle. Its left and top edges count, and the other two do not.
static inline bool gft_rect_contains(gft_rect rect, gft_vec2 point) {
    return point.x >= rect.x && point.y >= rect.y && point.x < rect.x + rect.width &&
           point.y < rect.y + rect.height;
}

// The intersection of two rectangles. Its width or height is zero if they do not meet.
static inline gft_rect gft_rect_overlap(gft_rect a, gft_rect b) {
    const float x = gft_max(a.x, b.x), y = gft_max(a.y, b.y);
    return GFT_VALUE(gft_rect, x, y, gft_max(gft_min(a.x + a.width, b.x + b.width) - x, 0),
                     gft_max(gft_min(a.y + a.height, b.y + b.height) - y, 0));
}

#endif
