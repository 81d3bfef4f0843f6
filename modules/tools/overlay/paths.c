// Draws the chosen entity's path through the timeline's loop, and the one from before the last
// change.
#include "state.h"

// A longer path is drawn with fewer points.
enum { MOST_LINES = 1000 };

static bool is_on_canvas(gft_entity entity) {
    return gft_read(entity, gft_sprite) || gft_read(entity, gft_text) ||
           (gft_how_many(gft_canvas) && !gft_read(entity, gft_drawable));
}

static void draw_path(const gft_vec3 *points, uint32_t count, bool on_canvas, gft_color color) {
    const uint32_t stride = count / MOST_LINES + 1;
    for (uint32_t i = stride; i < count; i += stride) {
        const gft_vec3 from = points[i - stride], to = points[i];
        if (on_canvas) {
            gft_draw->line(gft_vec2_make(from.x, from.y), gft_vec2_make(to.x, to.y), color, 2);
        } else {
            gft_draw->debug_line(from, to, color);
        }
    }
}

void overlay_draw_paths(void) {
    if (gft_timeline->status().mode != GFT_TIMELINE_LOOPING) {
        overlay->followed = (gft_entity){0};
        return;
    }
    const gft_entity chosen = overlay->entity;
    if (!gft_same(chosen, overlay->followed) && gft_ecs->alive(chosen)) {
        overlay->followed = chosen;
        overlay_queue("follow", "{\"entity\": \"%u:%u\"}", chosen.index, chosen.generation);
    }
    const gft_loop_paths paths = gft_inspect->paths();
    const gft_sprite *sprite = gft_read(paths.entity, gft_sprite);
    const bool on_canvas = is_on_canvas(paths.entity);
    const gft_pen outer = gft_draw->pen(
        (gft_pen){.plane = sprite ? sprite->plane : GFT_PLANE_CANVAS, .layer = GFT_LAYER_DEBUG});
    draw_path(paths.former, paths.former_count, on_canvas, OVERLAY_WARNING);
    draw_path(paths.latest, paths.latest_count, on_canvas, OVERLAY_GOOD);
    gft_draw->pen(outer);
}
