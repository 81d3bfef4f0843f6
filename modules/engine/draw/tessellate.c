// Turns one command or text component into quads.
#include "tessellate.h"

#include "text/text.h"

static const float debug_thickness = 1.5f, label_size = 16, label_margin = 4;
static const gft_color label_background = {0, 0, 0, 0.65f};

static gft_vec2 flat(gft_vec3 point) {
    return (gft_vec2){point.x, point.y};
}

// What stands still takes no nudge, and so keeps its place among the scenery.
static gft_vec2 nudge_of(const tessellator *out, gft_entity entity, gft_plane plane, gft_vec2 at) {
    if (plane != GFT_PLANE_CANVAS || !out->canvas.view.exists ||
        (entity.index >= drawing->tracks.count &&
         !gft_array_resize(&drawing->tracks, (size_t)entity.index + 1))) {
        return (gft_vec2){0};
    }
    draw_track *track = &drawing->tracks.items[entity.index];
    if (track->generation != entity.generation) {
        *track = (draw_track){.generation = entity.generation, .at = at};
    }
    const uint64_t now = gft_frame->time()->steps_run;
    track->moves_x_until = at.x != track->at.x ? now + 1 : track->moves_x_until;
    track->moves_y_until = at.y != track->at.y ? now + 1 : track->moves_y_until;
    track->at = at;
    return (gft_vec2){now < track->moves_x_until ? out->nudge.x : 0,
                      now < track->moves_y_until ? out->nudge.y : 0};
}

// An image that is turned by a whole number of right angles, as a tile may be.
static gft_quad square_image(const tessellator *out, const draw_command *command,
                             const plane_fit *plane, gft_vec2 size, int turns) {
    const float inset = turns % 2 ? (size.x - size.y) / 2 : 0;
    const gft_vec2 start = flat(command->from), end = gft_vec2_add(start, size);
    const transform_2d at = {plane->origin, {plane->scale, 0}, {0, plane->scale}};
    gft_quad quad = quads_tile(
        &out->list, &at, (sides){start.x + inset, start.y - inset, end.x - inset, end.y + inset},
        command->pixel_exact);
    for (int i = 0; i < turns; i++) {
        const gft_vec2 across = quad.across;
        quad.corner = gft_vec2_add(quad.corner, across);
        quad.across = quad.down;
        quad.down = gft_vec2_scale(across, -1);
    }
    return quad;
}

static gft_quad turned_image(const draw_command *command, const plane_fit *plane, gft_vec2 size) {
    const float angle = gft_radians(command->rotation);
    const gft_vec2 across =
        gft_vec2_scale((gft_vec2){gft_cos(angle), gft_sin(angle)}, plane->scale);
    const gft_vec2 center = gft_vec2_add(flat(command->from), gft_vec2_scale(size, 0.5f));
    const transform_2d at = {plane_place(plane, center), across, {-across.y, across.x}};
    return transform_quad(&at, (gft_rect){-size.x / 2, -size.y / 2, size.x, size.y},
                          command->color);
}

static void tessellate_image(tessellator *out, const draw_command *command,
                             const plane_fit *plane) {
    const gft_image image = gft_handle_as(gft_image, command->resource);
    const gft_image_data *data = tessellate_image_data(out, image);
    const gft_rect region = command->region.width == 0 && command->region.height == 0 && data
                                ? (gft_rect){0, 0, (float)data->width, (float)data->height}
                                : command->region;
    const bool sized = command->to.x != 0 || command->to.y != 0;
    const gft_vec2 size =
        sized ? flat(command->to) : (gft_vec2){gft_abs(region.width), gft_abs(region.height)};
    const int turns = (int)gft_clamp(command->rotation / 90, -1e6f, 1e6f);
    gft_quad quad = (float)turns * 90 == command->rotation
                        ? square_image(out, command, plane, size, (turns % 4 + 4) % 4)
                        : turned_image(command, plane, size);
    quad.color = command->color;
    // A negative side mirrors the same pixels.
    quad.region = (gft_rect){region.x - gft_min(region.width, 0),
                             region.y - gft_min(region.height, 0), region.width, region.height};
    quads_add_image(&out->list, quad, image, command->pixel_exact);
}

static gft_vec4 project(const tessellator *out, gft_vec3 p) {
    const float *m = out->view_projection;
    return (gft_vec4){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12],
                      m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                      m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14],
                      m[3] * p.x + m[7] * p.y + m[11] * p.z + m[15]};
}

// The pixel that shows the point `share` of the way between two projected ones.
static gft_vec2 pixel_between(const tessellator *out, gft_vec4 a, gft_vec4 b, float share) {
    const gft_rect all = out->canvas.planes[GFT_PLANE_WINDOW].visible;
    const float w = gft_lerp(a.w, b.w, share);
    return (gft_vec2){(1 + gft_lerp(a.x, b.x, share) / w) * all.width / 2,
                      (1 - gft_lerp(a.y, b.y, share) / w) * all.height / 2};
}

// It is cut at the near plane and the four sides.
static void tessellate_debug_line(tessellator *out, const draw_command *command) {
    const gft_vec4 a = project(out, command->from), b = project(out, command->to);
    const float inside[][2] = {{a.w + a.z, b.w + b.z},
                               {a.w + a.x, b.w + b.x},
                               {a.w - a.x, b.w - b.x},
                               {a.w + a.y, b.w + b.y},
                               {a.w - a.y, b.w - b.y}};
    float begin = 0, end = 1;
    for (size_t i = 0; i < GFT_COUNT(inside); i++) {
        const float first = inside[i][0], second = inside[i][1];
        if (first < 0 && second < 0) {
            return;
        }
        begin = first < 0 ? gft_max(begin, first / (first - second)) : begin;
        end = second < 0 ? gft_min(end, first / (first - second)) : end;
    }
    if (begin <= end) {
        quads_add_line(&out->list, pixel_between(out, a, b, begin), pixel_between(out, a, b, end),
                       command->color, debug_thickness);
    }
}

static void tessellate_debug_label(tessellator *out, const draw_command *command,
                                   const char *text) {
    const gft_vec4 point = project(out, command->from);
    if (!(point.w + point.z >= 0)) {
        return;
    }
    const gft_text_style style = {.size = label_size,
                                  .color = command->color,
                                  .align = GFT_ALIGN_CENTER,
                                  .vertical_align = GFT_ALIGN_CENTER};
    const transform_2d at = {pixel_between(out, point, point, 0), {1, 0}, {0, 1}};
    const gft_vec2 size = gft_vec2_add(text_measure(text, &style), (gft_vec2){2 * label_margin, 2});
    gft_quad background =
        transform_quad(&at, (gft_rect){-size.x / 2, -size.y / 2, size.x, size.y}, label_background);
    background.radius = label_margin;
    quads_add(&out->list, background, NULL);
    text_add(&out->list, text, &style, (gft_color){0}, at);
}

static gft_rect clip_of(const draw_command *command, const plane_fit *plane) {
    const gft_rect clip = command->clip;
    const gft_vec2 corner = plane_place(plane, (gft_vec2){clip.x, clip.y});
    const gft_rect placed = {corner.x, corner.y, clip.width * plane->scale,
                             clip.height * plane->scale};
    return command->clipped ? gft_rect_overlap(placed, plane->visible) : plane->visible;
}

void tessellate_command(tessellator *out, const draw_command *command,
                        const draw_command_buffer *buffer) {
    const plane_fit *plane = canvas_plane(&out->canvas, command->plane);
    const float scale = plane->scale;
    const transform_2d at = {plane_place(plane, flat(command->from)), {scale, 0}, {0, scale}};
    out->list.clip = clip_of(command, plane);
    if (command->kind == DRAW_SHAPE) {
        gft_quad quad =
            transform_quad(&at, (gft_rect){0, 0, command->to.x, command->to.y}, command->color);
        quad.radius = command->radius * scale;
        quad.thickness = command->thickness * scale;
        quads_add(&out->list, quad, NULL);
    } else if (command->kind == DRAW_LINE) {
        quads_add_line(&out->list, at.origin, plane_place(plane, flat(command->to)), command->color,
                       command->thickness * scale);
    } else if (command->kind == DRAW_IMAGE) {
        plane_fit nudged = *plane;
        if (out->list.is_pixel_art && gft_ecs->alive(command->entity)) {
            nudged.origin = gft_vec2_add(
                plane->origin, nudge_of(out, command->entity, command->plane, flat(command->from)));
        }
        tessellate_image(out, command, &nudged);
    } else if (command->kind == DRAW_DEBUG_LINE) {
        tessellate_debug_line(out, command);
    } else if (command->kind == DRAW_DEBUG_LABEL) {
        tessellate_debug_label(out, command,
                               (const char *)buffer->characters.items + command->text);
    } else {
        const gft_text_style style = {.font = gft_handle_as(gft_font, command->resource),
                                      .size = command->size,
                                      .color = command->color,
                                      .align = command->align,
                                      .vertical_align = command->vertical_align,
                                      .wrap = command->wrap,
                                      .bold = command->bold,
                                      .monospace = command->monospace,
                                      .outline = command->thickness};
        text_add(&out->list, (const char *)buffer->characters.items + command->text, &style,
                 command->thickness > 0 ? gft_color_hex(command->outline_color) : (gft_color){0},
                 at);
    }
}

transform_2d tessellate_place(tessellator *out, gft_entity entity, gft_plane plane,
                              const gft_affine *place) {
    const plane_fit *fit = canvas_plane(&out->canvas, plane);
    transform_2d at = place_on_plane(fit, place);
    out->list.clip = fit->visible;
    if (out->list.is_pixel_art) {
        const gft_vec2 nudge =
            nudge_of(out, entity, plane, (gft_vec2){place->rows[0].w, place->rows[1].w});
        at.origin = quads_round(&out->list, gft_vec2_add(at.origin, nudge));
    }
    return at;
}

void tessellate_text(tessellator *out, gft_entity entity, const gft_text *text,
                     const gft_text_outline *outline, const gft_affine *place) {
    const gft_text_style style = {.font = text->font,
                                  .size = text->size,
                                  .color = text->color,
                                  .align = text->align,
                                  .vertical_align = text->vertical_align,
                                  .wrap = text->wrap,
                                  .bold = text->bold,
                                  .monospace = text->monospace,
                                  .outline = outline ? outline->width : 0};
    char ended[sizeof text->text + 1] = "";
    memcpy(ended, text->text, sizeof text->text);
    if (text->size > 0) {
        text_add(&out->list, ended, &style, outline ? outline->color : (gft_color){0},
                 tessellate_place(out, entity, text->plane, place));
    }
}
