// Turns one call, sprite or text component into quads.
#include "tessellate.h"

#include "text.h"

static const float debug_thickness = 1.5f, label_size = 16, label_margin = 4;
static const gft_color label_paper = {0, 0, 0, 0.65f};

static gft_vec2 flat(gft_vec3 point) {
    return (gft_vec2){point.x, point.y};
}

static gft_rect whole_if_empty(easel *on, gft_image image, gft_rect region) {
    if (!gft_same(image, on->measured)) {
        const gft_image_data *data = gft_is_null(image) ? NULL : gft_image_get(image);
        on->measured = image;
        on->image_size = data ? (gft_vec2){(float)data->width, (float)data->height} : (gft_vec2){0};
    }
    const bool empty = region.width == 0 && region.height == 0;
    return empty ? (gft_rect){0, 0, on->image_size.x, on->image_size.y} : region;
}

static void paint_image(easel *on, const draw_command *command, const plane_fit *plane) {
    const gft_image image = gft_handle_as(gft_image, command->resource);
    const gft_rect region = whole_if_empty(on, image, command->region);
    const bool sized = command->to.x != 0 || command->to.y != 0;
    const gft_vec2 size =
        sized ? flat(command->to) : (gft_vec2){gft_abs(region.width), gft_abs(region.height)};
    const float angle = gft_radians(command->rotation);
    const gft_vec2 across = gft_vec2_scale(
        angle == 0 ? (gft_vec2){1, 0} : (gft_vec2){gft_cos(angle), gft_sin(angle)}, plane->scale);
    const gft_vec2 center = gft_vec2_add(flat(command->from), gft_vec2_scale(size, 0.5f));
    const placing at = {plane_place(plane, center), across, {-across.y, across.x}};
    gft_quad quad =
        placing_quad(&at, (gft_rect){-size.x / 2, -size.y / 2, size.x, size.y}, command->color);
    // A negative side mirrors the same pixels.
    quad.region = (gft_rect){region.x - gft_min(region.width, 0),
                             region.y - gft_min(region.height, 0), region.width, region.height};
    quads_add_image(&on->list, quad, image, command->pixel_exact);
}

static gft_vec4 project(const easel *on, gft_vec3 p) {
    const float *m = on->view_projection;
    return (gft_vec4){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12],
                      m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                      m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14],
                      m[3] * p.x + m[7] * p.y + m[11] * p.z + m[15]};
}

// The pixel that shows the point `share` of the way between two projected ones.
static gft_vec2 pixel_between(const easel *on, gft_vec4 a, gft_vec4 b, float share) {
    const gft_rect all = on->canvas.planes[GFT_PLANE_WINDOW].visible;
    const float w = gft_lerp(a.w, b.w, share);
    return (gft_vec2){(1 + gft_lerp(a.x, b.x, share) / w) * all.width / 2,
                      (1 - gft_lerp(a.y, b.y, share) / w) * all.height / 2};
}

// It is cut at the near plane and the four sides.
static void paint_debug_line(easel *on, const draw_command *command) {
    const gft_vec4 a = project(on, command->from), b = project(on, command->to);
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
        quads_add_line(&on->list, pixel_between(on, a, b, begin), pixel_between(on, a, b, end),
                       command->color, debug_thickness);
    }
}

static void paint_debug_label(easel *on, const draw_command *command, const char *text) {
    const gft_vec4 point = project(on, command->from);
    if (!(point.w + point.z >= 0)) {
        return;
    }
    const gft_text_style style = {.size = label_size,
                                  .color = command->color,
                                  .align = GFT_ALIGN_CENTER,
                                  .vertical_align = GFT_ALIGN_CENTER};
    const placing at = {pixel_between(on, point, point, 0), {1, 0}, {0, 1}};
    const gft_vec2 size = gft_vec2_add(text_measure(text, &style), (gft_vec2){2 * label_margin, 2});
    gft_quad paper =
        placing_quad(&at, (gft_rect){-size.x / 2, -size.y / 2, size.x, size.y}, label_paper);
    paper.radius = label_margin;
    quads_add(&on->list, paper, NULL);
    text_set(&on->list, text, &style, at);
}

static gft_rect clip_of(const draw_command *command, const plane_fit *plane) {
    const gft_rect clip = command->clip;
    const gft_vec2 corner = plane_place(plane, (gft_vec2){clip.x, clip.y});
    const gft_rect placed = {corner.x, corner.y, clip.width * plane->scale,
                             clip.height * plane->scale};
    return command->clipped ? gft_rect_overlap(placed, plane->visible) : plane->visible;
}

void paint_call(easel *on, const draw_command *command, const draw_sheet *sheet) {
    const plane_fit *plane = canvas_plane(&on->canvas, command->plane);
    const float scale = plane->scale;
    const placing at = {plane_place(plane, flat(command->from)), {scale, 0}, {0, scale}};
    on->list.clip = clip_of(command, plane);
    if (command->kind == DRAW_SHAPE) {
        gft_quad quad =
            placing_quad(&at, (gft_rect){0, 0, command->to.x, command->to.y}, command->color);
        quad.radius = command->radius * scale;
        quad.thickness = command->thickness * scale;
        quads_add(&on->list, quad, NULL);
    } else if (command->kind == DRAW_LINE) {
        quads_add_line(&on->list, at.origin, plane_place(plane, flat(command->to)), command->color,
                       command->thickness * scale);
    } else if (command->kind == DRAW_IMAGE) {
        paint_image(on, command, plane);
    } else if (command->kind == DRAW_DEBUG_LINE) {
        paint_debug_line(on, command);
    } else if (command->kind == DRAW_DEBUG_LABEL) {
        paint_debug_label(on, command, (const char *)sheet->characters.items + command->text);
    } else {
        const gft_text_style style = {.font = gft_handle_as(gft_font, command->resource),
                                      .size = command->size,
                                      .color = command->color,
                                      .align = command->align,
                                      .vertical_align = command->vertical_align,
                                      .wrap = command->wrap,
                                      .bold = command->bold,
                                      .monospace = command->monospace};
        text_set(&on->list, (const char *)sheet->characters.items + command->text, &style, at);
    }
}

static placing place_entity(easel *on, gft_plane on_plane, const gft_affine *place) {
    const plane_fit *plane = canvas_plane(&on->canvas, on_plane);
    const gft_vec4 x = place->rows[0], y = place->rows[1];
    on->list.clip = plane->visible;
    return (placing){plane_place(plane, (gft_vec2){x.w, y.w}),
                     gft_vec2_scale((gft_vec2){x.x, y.x}, plane->scale),
                     gft_vec2_scale((gft_vec2){x.y, y.y}, plane->scale)};
}

// Frames run to the image's right edge, and go on from the region's own x in the row below.
static gft_rect region_of_frame(const easel *on, gft_rect region, int frame) {
    const int columns = (int)gft_clamp((on->image_size.x - region.x) / region.width, 1, 1e6f);
    const int row = frame / columns;
    region.x += (float)(frame % columns) * region.width;
    region.y += (float)row * region.height;
    return region;
}

void paint_sprite(easel *on, const gft_sprite *sprite, const gft_affine *place) {
    const placing at = place_entity(on, sprite->plane, place);
    gft_rect region = whole_if_empty(on, sprite->image, sprite->region);
    region = sprite->frame > 0 ? region_of_frame(on, region, sprite->frame) : region;
    const bool sized = sprite->size.x != 0 || sprite->size.y != 0;
    const gft_vec2 size = sized ? sprite->size : (gft_vec2){region.width, region.height};
    const gft_rect box = {-sprite->pivot.x * size.x, -sprite->pivot.y * size.y, size.x, size.y};
    gft_quad quad = placing_quad(&at, box, sprite->tint);
    quad.radius = sprite->radius != 0 ? sprite->radius * gft_vec2_length(at.down) : 0;
    quad.region = (gft_rect){region.x + (sprite->flip_x ? region.width : 0),
                             region.y + (sprite->flip_y ? region.height : 0),
                             sprite->flip_x ? -region.width : region.width,
                             sprite->flip_y ? -region.height : region.height};
    quads_add_image(&on->list, quad, sprite->image, sprite->pixel_exact);
}

void paint_text(easel *on, const gft_text *text, const gft_affine *place) {
    const gft_text_style style = {.font = text->font,
                                  .size = text->size,
                                  .color = text->color,
                                  .align = text->align,
                                  .vertical_align = text->vertical_align,
                                  .wrap = text->wrap,
                                  .bold = text->bold,
                                  .monospace = text->monospace};
    char ended[sizeof text->text + 1] = "";
    memcpy(ended, text->text, sizeof text->text);
    if (text->size > 0) {
        text_set(&on->list, ended, &style, place_entity(on, text->plane, place));
    }
}
