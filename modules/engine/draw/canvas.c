// Where each plane lies in the picture.
#include "canvas.h"

#include <graft/ecs.h>
#include <graft/window.h>

static const gft_canvas *find_canvas(void) {
    for (gft_block block = {0}; gft_ecs->next(drawing->canvases, &block);) {
        const gft_canvas *canvas = gft_column(&block, gft_canvas, 0);
        if (block.count && canvas->size.x > 0 && canvas->size.y > 0 &&
            isfinite(canvas->size.x + canvas->size.y)) {
            return canvas;
        }
    }
    return NULL;
}

static canvas_fit fit_canvas(gft_vec2 picture) {
    const plane_fit whole = {.scale = 1, .visible = {0, 0, picture.x, picture.y}};
    const gft_canvas *canvas = find_canvas();
    if (!canvas) {
        return (canvas_fit){.planes = {whole, whole, whole}};
    }
    float scale = gft_min(picture.x / canvas->size.x, picture.y / canvas->size.y);
    scale = canvas->whole_scale && scale > 1 ? floorf(scale) : scale;
    const gft_vec2 size = {roundf(canvas->size.x * scale), roundf(canvas->size.y * scale)};
    const gft_vec2 corner = {floorf((picture.x - size.x) / 2), floorf((picture.y - size.y) / 2)};
    const plane_fit fixed = {corner, scale, {corner.x, corner.y, size.x, size.y}};
    plane_fit scrolled = fixed;
    scrolled.origin = gft_vec2_sub(corner, gft_vec2_scale(canvas->scroll, scale));
    return (canvas_fit){{scrolled, fixed, whole}, canvas->background, canvas->bars};
}

canvas_fit canvas_fit_to(gft_vec2 picture) {
    canvas_fit fit = fit_canvas(picture);
    gft_block block = {0};
    while (gft_ecs->next(drawing->canvas_views, &block) && !block.count) {
    }
    const gft_canvas_view *view = block.count ? gft_column(&block, gft_canvas_view, 0) : NULL;
    for (size_t i = 0; view && view->zoom > 0 && i < GFT_PLANE_WINDOW; i++) {
        fit.planes[i] =
            (plane_fit){gft_vec2_add(gft_vec2_scale(fit.planes[i].origin, view->zoom), view->pan),
                        fit.planes[i].scale * view->zoom, fit.planes[GFT_PLANE_WINDOW].visible};
    }
    return fit;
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
    const gft_canvas *canvas = plane == GFT_PLANE_WINDOW ? NULL : find_canvas();
    if (canvas) {
        return canvas->size;
    }
    const gft_rect all = fit_now().planes[GFT_PLANE_WINDOW].visible;
    return (gft_vec2){all.width, all.height};
}

gft_vec2 canvas_convert(gft_vec2 point, gft_plane from, gft_plane to) {
    const canvas_fit canvas = fit_now();
    const plane_fit *target = canvas_plane(&canvas, to);
    const gft_vec2 pixel = plane_place(canvas_plane(&canvas, from), point);
    return gft_vec2_scale(gft_vec2_sub(pixel, target->origin), 1 / target->scale);
}
