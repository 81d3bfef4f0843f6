// Where each plane lies in the picture.
#include "canvas.h"

#include "camera.h"

#include <graft/window.h>

// The component in the first row that the query has, or NULL.
static const void *first_of(gft_query query) {
    gft_block block = {0};
    while (gft_ecs->next(query, &block)) {
        if (block.count) {
            return block.columns[0];
        }
    }
    return NULL;
}

static plane_fit fit_fixed_plane(const gft_canvas *canvas, gft_vec2 picture) {
    float scale = gft_min(picture.x / canvas->size.x, picture.y / canvas->size.y);
    scale = canvas->whole_scale && scale > 1 ? floorf(scale) : scale;
    const gft_vec2 size = {roundf(canvas->size.x * scale), roundf(canvas->size.y * scale)};
    const gft_vec2 corner = {floorf((picture.x - size.x) / 2), floorf((picture.y - size.y) / 2)};
    return (plane_fit){corner, scale, {corner.x, corner.y, size.x, size.y}};
}

// It rounds the other way from sprites, so that what is at the view's centre stays there.
static gft_vec2 on_grid(const canvas_fit *canvas, gft_vec2 origin) {
    const float rounding = 1 - canvas_rounding(canvas);
    return canvas->is_pixel_art
               ? (gft_vec2){floorf(origin.x + rounding), floorf(origin.y + rounding)}
               : origin;
}

plane_fit canvas_layer_plane(const canvas_fit *canvas, const gft_canvas_layer *layer) {
    const plane_fit *fixed = &canvas->planes[GFT_PLANE_FIXED];
    if (layer->fixed) {
        return *fixed;
    }
    const float zoom = canvas->view.zoom;
    const gft_vec2 origin = {canvas->origin.x + canvas->scroll.x * (1 - layer->parallax.x) * zoom,
                             canvas->origin.y + canvas->scroll.y * (1 - layer->parallax.y) * zoom};
    return (plane_fit){plane_place(fixed, on_grid(canvas, origin)), fixed->scale * zoom,
                       fixed->visible};
}

static void look_through_camera(canvas_fit *fit) {
    const draw_view view = camera_view(fit->size);
    if (view.exists) {
        const gft_vec2 half = gft_vec2_scale(fit->size, 0.5f);
        fit->view = view;
        fit->scroll = gft_vec2_sub(view.center, half);
        fit->origin = gft_vec2_sub(half, gft_vec2_scale(view.center, view.zoom));
    }
}

canvas_fit canvas_fit_to(gft_vec2 picture) {
    const plane_fit whole = {.scale = 1, .visible = {0, 0, picture.x, picture.y}};
    const gft_canvas *canvas = camera_canvas();
    canvas_fit fit = {.planes = {whole, whole, whole}, .view.zoom = 1, .size = picture};
    plane_fit *fixed = &fit.planes[GFT_PLANE_FIXED];
    if (canvas) {
        *fixed = fit_fixed_plane(canvas, picture);
        fit.background = canvas->background;
        fit.bars = canvas->bars;
        fit.size = canvas->size;
        fit.scroll = canvas->scroll;
        fit.origin = gft_vec2_scale(canvas->scroll, -1);
    }
    look_through_camera(&fit);
    const gft_pixel_art *art = first_of(drawing->pixel_arts);
    fit.is_pixel_art = art != NULL;
    fit.has_coarse_picture = art && fixed->scale > 1;
    fit.sharp_from = art ? art->sharp_from : INT32_MIN;
    const gft_canvas_view *view = first_of(drawing->canvas_views);
    if (view && view->zoom > 0) {
        *fixed = (plane_fit){gft_vec2_add(gft_vec2_scale(fixed->origin, view->zoom), view->pan),
                             fixed->scale * view->zoom, whole.visible};
        fit.has_coarse_picture = false;
    }
    fit.planes[GFT_PLANE_CANVAS] = canvas_layer_plane(&fit, &gft_defaults(gft_canvas_layer));
    return fit;
}

canvas_fit canvas_coarsened(const canvas_fit *canvas) {
    const plane_fit fine = canvas->planes[GFT_PLANE_FIXED];
    const gft_rect all = {0, 0, gft_max(roundf(canvas->size.x), 1),
                          gft_max(roundf(canvas->size.y), 1)};
    canvas_fit coarse = *canvas;
    coarse.planes[GFT_PLANE_FIXED] = (plane_fit){{0, 0}, 1, all};
    coarse.planes[GFT_PLANE_WINDOW] =
        (plane_fit){gft_vec2_scale(fine.origin, -1 / fine.scale), 1 / fine.scale, all};
    coarse.planes[GFT_PLANE_CANVAS] = canvas_layer_plane(&coarse, &gft_defaults(gft_canvas_layer));
    return coarse;
}

gft_vec2 canvas_nudge(const canvas_fit *canvas) {
    const gft_vec2 lost =
        gft_vec2_scale(gft_vec2_sub(canvas->origin, on_grid(canvas, canvas->origin)),
                       canvas->planes[GFT_PLANE_FIXED].scale);
    return (gft_vec2){canvas->view.tracks_x ? lost.x : 0, canvas->view.tracks_y ? lost.y : 0};
}

const plane_fit *canvas_plane(const canvas_fit *canvas, gft_plane plane) {
    return &canvas->planes[(size_t)plane < GFT_COUNT(canvas->planes) ? plane : GFT_PLANE_CANVAS];
}

static canvas_fit fit_now(void) {
    if (!gft_window) {
        return canvas_fit_to(drawing->picture);
    }
    const gft_window_size size = gft_window->size();
    return canvas_fit_to((gft_vec2){(float)size.width, (float)size.height});
}

gft_vec2 canvas_size(gft_plane plane) {
    const canvas_fit canvas = fit_now();
    const gft_rect all = canvas.planes[GFT_PLANE_WINDOW].visible;
    return plane == GFT_PLANE_WINDOW  ? (gft_vec2){all.width, all.height}
           : plane == GFT_PLANE_FIXED ? canvas.size
                                      : gft_vec2_scale(canvas.size, 1 / canvas.view.zoom);
}

gft_vec2 canvas_convert(gft_vec2 point, gft_plane from, gft_plane to) {
    const canvas_fit canvas = fit_now();
    const plane_fit *target = canvas_plane(&canvas, to);
    const gft_vec2 pixel = plane_place(canvas_plane(&canvas, from), point);
    return gft_vec2_scale(gft_vec2_sub(pixel, target->origin), 1 / target->scale);
}
