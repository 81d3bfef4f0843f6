// Shows a sprite sheet: one of its clips playing, and below that the whole image, with its frames.
#include "state.h"

enum { GAP = 16, BACKGROUND = 0x707070, FRAME_BACKGROUND = 0x808080, MARK = 0xffc400 };

// The share of the window's height that the clip gets.
static const float clip_share = 0.6f;

// What is enlarged is so by a whole number.
static float scale_to_fit(gft_vec2 size, gft_rect room) {
    const float scale = gft_min(room.width / gft_max(size.x, 1), room.height / gft_max(size.y, 1));
    return scale > 1 ? floorf(scale) : gft_max(scale, 1e-3f);
}

static gft_rect centered(gft_vec2 size, gft_rect room) {
    return (gft_rect){floorf(room.x + (room.width - size.x) / 2),
                      floorf(room.y + (room.height - size.y) / 2), size.x, size.y};
}

static void place_sprite(const gft_sprite_sheet *sheet, gft_sprite *sprite, gft_rect room) {
    gft_vec2 largest = {0, 0};
    for (uint32_t i = 0; i < sheet->frame_count; i++) {
        largest.x = gft_max(largest.x, sheet->frames[i].size.x);
        largest.y = gft_max(largest.y, sheet->frames[i].size.y);
    }
    viewer->zoom = gft_clamp(viewer->zoom * powf(0.85f, gft_input->wheel()), 0.05f, 100);
    const float scale = scale_to_fit(gft_vec2_scale(largest, viewer->zoom), room);
    const gft_rect place = centered(gft_vec2_scale(largest, scale), room);
    sprite->pivot = (gft_vec2){0, 0};
    sprite->pixel_exact = scale >= 1;
    *gft_get(viewer->sprite, gft_transform) =
        (gft_transform){{place.x, place.y, 0}, gft_quat_identity(), {scale, scale, 1}};
    gft_draw->pen((gft_pen){.layer = -1});
    gft_draw->rect(place, gft_color_hex(FRAME_BACKGROUND), 0);
}

static void draw_image(const gft_sprite *sprite, const gft_image_data *image, gft_rect room) {
    const gft_vec2 size = {(float)image->width, (float)image->height};
    const float scale = scale_to_fit(size, room);
    const gft_rect place = centered(gft_vec2_scale(size, scale), room);
    gft_draw->pen((gft_pen){.layer = 1});
    for (uint32_t i = 0; i < image->sheet->frame_count; i++) {
        const gft_rect region = image->sheet->frames[i].region;
        const gft_rect shown = {place.x + region.x * scale, place.y + region.y * scale,
                                region.width * scale, region.height * scale};
        const bool is_current = (int)i == sprite->frame;
        gft_draw->outline(shown, is_current ? gft_color_hex(MARK) : (gft_color){0, 0, 0, 0.3f}, 0,
                          is_current ? 2 : 1);
    }
    gft_draw->pen((gft_pen){0});
    gft_draw->image(sprite->image, place, &(gft_image_style){.pixel_exact = scale >= 1});
}

// Returns whether it is shown.
static bool show_panel(const gft_sprite_sheet *sheet, gft_animator *animator, int frame) {
    const char **names = gft_new(gft_memory->frame(), const char *, sheet->clip_count);
    if (!names) {
        return false;
    }
    int selected = -1;
    for (uint32_t i = sheet->clip_count; i-- > 0;) {
        names[i] = sheet->clips[i].name.text;
        selected = names[i] == animator->clip.text ? (int)i : selected;
    }
    clips_log(names, sheet->clip_count);
    if (!clips_begin_panel()) {
        return false;
    }
    if (gft_ui->list("clips", names, sheet->clip_count, &selected,
                     sheet->clip_count < LISTED_ROWS ? sheet->clip_count : LISTED_ROWS)) {
        animator->clip = sheet->clips[selected].name;
    }
    gft_ui->slider("Speed", &animator->speed, 0, 2);
    if (selected >= 0) {
        gft_ui->slider("Time", &animator->time, 0, sheet->clips[selected].duration);
    }
    gft_ui_print("Frame %d of %u", frame, sheet->frame_count);
    gft_ui->end();
    return true;
}

// False if memory ran out.
static bool make_sprite(void) {
    viewer->sprite = gft_scene->spawn(NULL);
    viewer->asked = 0;
    return !gft_is_null(viewer->sprite) && gft_add(viewer->sprite, gft_sprite) &&
           gft_add(viewer->sprite, gft_animator);
}

void sheet_update(gft_image image) {
    if (gft_is_null(image) || (gft_is_null(viewer->sprite) && !make_sprite())) {
        gft_scene->destroy(viewer->sprite);
        viewer->sprite = (gft_entity){0};
        return;
    }
    const gft_image_data *data = gft_image_get(image);
    gft_sprite *sprite = gft_get(viewer->sprite, gft_sprite);
    gft_animator *animator = gft_get(viewer->sprite, gft_animator);
    const uint64_t asked = gft_hash_add(gft_name_key(settings->clip), gft_handle_key(image));
    if (viewer->asked != asked) {
        viewer->asked = asked;
        animator->clip = settings->clip.text ? settings->clip : data->sheet->clips[0].name;
    }
    sprite->image = image;
    animator->time = animator->ended ? 0 : animator->time; // so that it plays again
    const float left =
        show_panel(data->sheet, animator, sprite->frame) ? PANEL_WIDTH + 2 * GAP : GAP;
    const gft_vec2 window = gft_draw->size(GFT_PLANE_WINDOW);
    const float split = floorf(window.y * clip_share), width = window.x - left - GAP;
    gft_draw->pen((gft_pen){.layer = -2});
    gft_draw->rect((gft_rect){0, 0, window.x, window.y}, gft_color_hex(BACKGROUND), 0);
    place_sprite(data->sheet, sprite, (gft_rect){left, GAP, width, split - GAP});
    draw_image(sprite, data, (gft_rect){left, split + GAP, width, window.y - split - 2 * GAP});
}
