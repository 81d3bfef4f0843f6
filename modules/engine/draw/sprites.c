// Turns sprites into quads.
#include "sprites.h"

#include "patches.h"

// The part of the sprite's rectangle that trimming has left of its frame.
static gft_rect trimmed(const gft_sprite *sprite, const gft_sprite_frame *frame, gft_rect rect) {
    const gft_vec2 scale = {rect.width / frame->size.x, rect.height / frame->size.y};
    const gft_rect kept = frame->region;
    const float left =
                    sprite->flip_x ? frame->size.x - frame->offset.x - kept.width : frame->offset.x,
                top = sprite->flip_y ? frame->size.y - frame->offset.y - kept.height
                                     : frame->offset.y;
    return (gft_rect){rect.x + left * scale.x, rect.y + top * scale.y, kept.width * scale.x,
                      kept.height * scale.y};
}

// What a sprite shows, wherever it is.
typedef struct sprite_shape {
    gft_rect rect;   // in its entity's space
    gft_rect region; // as a gft_quad has it
} sprite_shape;

static sprite_shape shape_of(const gft_sprite *sprite, const gft_image_data *image) {
    const gft_sprite_frame frame = gft_sprite_frame_of(sprite, image);
    const gft_rect rect = gft_sprite_rect(sprite, &frame), region = frame.region;
    const bool is_trimmed =
        image && image->sheet && (region.width != frame.size.x || region.height != frame.size.y);
    sprite_shape shape = {.rect = is_trimmed ? trimmed(sprite, &frame, rect) : rect};
    if (image) {
        shape.region = (gft_rect){region.x + (sprite->flip_x ? region.width : 0),
                                  region.y + (sprite->flip_y ? region.height : 0),
                                  sprite->flip_x ? -region.width : region.width,
                                  sprite->flip_y ? -region.height : region.height};
    }
    return shape;
}

// The bytes from `region` to `pivot` are compared at once.
static bool have_same_shape(const gft_sprite *a, const gft_sprite *b) {
    const size_t start = offsetof(gft_sprite, region), end = offsetof(gft_sprite, tint);
    return memcmp((const uint8_t *)a + start, (const uint8_t *)b + start, end - start) == 0 &&
           a->frame == b->frame && a->flip_x == b->flip_x && a->flip_y == b->flip_y;
}

// It writes all but the clip in place, which is much quicker than a copy from the stack.
GFT_INLINE void write_quad(gft_quad *restrict quad, const gft_sprite *sprite,
                           const sprite_shape *shape, const transform_2d *at) {
    quad->corner = transform_point(at, shape->rect.x, shape->rect.y);
    quad->across = gft_vec2_scale(at->across, shape->rect.width);
    quad->down = gft_vec2_scale(at->down, shape->rect.height);
    quad->radius = sprite->radius != 0 ? sprite->radius * gft_vec2_length(at->down) : 0;
    quad->thickness = 0;
    quad->region = shape->region;
    quad->color = sprite->tint;
}

// Returns the colour that the effect multiplies the sprite by.
static gft_color use_effect(quad_list *list, const gft_sprite_effect *effect) {
    const gft_material_data *material =
        gft_is_null(effect->material) ? NULL : gft_material_get(effect->material);
    const gft_shader shader =
        gft_is_null(effect->shader) && material ? material->shader : effect->shader;
    list->effect =
        (gft_quad_effect){.blend = effect->blend,
                          .shader = shader,
                          .material = gft_is_null(shader) ? (gft_material){0} : effect->material};
    list->value = effect->values;
    return material ? material->base_color : (gft_color){1, 1, 1, 1};
}

static void add_one(tessellator *out, const draw_rows *rows, uint32_t row) {
    const gft_sprite *sprite = &rows->sprites[row];
    const gft_image_data *image = tessellate_image_data(out, sprite->image);
    const transform_2d at =
        tessellate_place(out, rows->entities[row], sprite->plane, &rows->places[row].matrix);
    const gft_color color =
        rows->effects ? gft_color_mul(sprite->tint, use_effect(&out->list, &rows->effects[row]))
                      : sprite->tint;
    if (image && (rows->slices || rows->repeats)) {
        patches_add(
            &out->list, &(placed_sprite){sprite, gft_sprite_frame_of(sprite, image), at, color},
            rows->slices ? &rows->slices[row] : NULL, rows->repeats ? &rows->repeats[row] : NULL);
    } else {
        const sprite_shape shape = shape_of(sprite, image);
        gft_quad quad = {0};
        write_quad(&quad, sprite, &shape, &at);
        quad.color = color;
        quads_add_image(&out->list, quad, sprite->image, sprite->pixel_exact);
    }
    out->list.effect = (gft_quad_effect){0};
}

// They are one quad each, all in one batch.
static void add_plain_run(tessellator *out, const gft_sprite *sprites,
                          const gft_world_transform *places, uint32_t count) {
    quad_list *list = &out->list;
    const plane_fit plane = *canvas_plane(&out->canvas, sprites->plane);
    const gft_image_data *image = tessellate_image_data(out, sprites->image);
    const gft_quad_batch source = quads_image_source(sprites->image, sprites->pixel_exact);
    if (!quads_open(list, count, image ? &source : NULL)) {
        return;
    }
    gft_quad *quads = list->quads.items + list->quads.count;
    sprite_shape shape = shape_of(sprites, image);
    uint32_t shown = 0;
    bool is_shrunk = false;
    for (uint32_t i = 0; i < count; i++) {
        if (i && !have_same_shape(&sprites[i], &sprites[i - 1])) {
            shape = shape_of(&sprites[i], image);
        }
        const transform_2d at = place_on_plane(&plane, &places[i].matrix);
        gft_quad *quad = &quads[shown];
        write_quad(quad, &sprites[i], &shape, &at);
        quad->clip = plane.visible;
        if (source.nearest) {
            quads_snap(list, quad);
        }
        if (quad_shows(quad)) {
            is_shrunk |= quad_is_shrunk(quad);
            shown++;
        }
    }
    quads_close(list, shown, is_shrunk);
}

void sprites_add(tessellator *out, const draw_rows *rows, uint32_t first, uint32_t count) {
    if (count > 1 && !rows->effects && !rows->slices && !rows->repeats && !out->list.is_pixel_art) {
        add_plain_run(out, rows->sprites + first, rows->places + first, count);
        return;
    }
    for (uint32_t row = first; row < first + count; row++) {
        add_one(out, rows, row);
    }
}
