// Icons for the entities that draw nothing themselves, so that they can be seen and picked.
#include "state.h"

enum { MOST_ICONS = 500, ICON_SIZE = 22 };

typedef enum icon_kind {
    ICON_NONE,
    ICON_EMPTY,
    ICON_LIGHT,
    ICON_CAMERA,
    ICON_TRIGGER,
    ICON_COLLIDER,
    ICON_SOUND
} icon_kind;

typedef struct icon {
    gft_entity entity;
    icon_kind kind;
    gft_vec2 at;
} icon;

// Lines within a square from -4 to 4, each as its two ends. A line of no length ends them.
typedef struct glyph {
    uint32_t color;
    int8_t lines[10][4];
} glyph;

static const glyph glyphs[] = {
    [ICON_EMPTY] = {0xd8dce4, {{-3, 0, 3, 0}, {0, -3, 0, 3}}},
    [ICON_LIGHT] = {0xffe070,
                    {{0, -4, 0, -3},
                     {0, 3, 0, 4},
                     {-4, 0, -3, 0},
                     {3, 0, 4, 0},
                     {-3, -3, -2, -2},
                     {3, 3, 2, 2},
                     {-3, 3, -2, 2},
                     {3, -3, 2, -2}}},
    [ICON_CAMERA] = {0x8cc8ff,
                     {{-4, -2, 1, -2},
                      {1, -2, 1, 2},
                      {1, 2, -4, 2},
                      {-4, 2, -4, -2},
                      {1, 0, 4, -2},
                      {4, -2, 4, 2},
                      {4, 2, 1, 0}}},
    [ICON_TRIGGER] = {0xf070f0, {{1, -4, -2, 1}, {-2, 1, 2, -1}, {2, -1, -1, 4}}},
    [ICON_COLLIDER] = {0x58d068, {{-3, -3, 3, -3}, {3, -3, 3, 3}, {3, 3, -3, 3}, {-3, 3, -3, -3}}},
    [ICON_SOUND] = {0x70e0d0,
                    {{-3, -1, -3, 1},
                     {-3, -1, 0, -3},
                     {0, -3, 0, 3},
                     {0, 3, -3, 1},
                     {2, -2, 3, 0},
                     {3, 0, 2, 2}}},
};

// The groups within a prefab, such as a model's nodes, would only be in the way.
static bool is_inner_group(gft_entity entity) {
    gft_scene_origin origin;
    gft_scene_entry entry;
    return !gft_scene_files->origin(entity, &origin) ||
           !gft_scene_files->entry(origin.file, origin.number, &entry) ||
           ((entry.prefab_number || origin.is_instance) &&
            !gft_is_null(gft_scene->next_child(entity, (gft_entity){0})));
}

static icon_kind kind_of(gft_entity entity) {
    const gft_collider *collider = gft_read(entity, gft_collider);
    return gft_read(entity, gft_light)          ? ICON_LIGHT
           : gft_read(entity, gft_camera)       ? ICON_CAMERA
           : gft_read(entity, gft_sound_source) ? ICON_SOUND
           : collider                           ? (collider->trigger ? ICON_TRIGGER : ICON_COLLIDER)
           : is_inner_group(entity)             ? ICON_NONE
                                                : ICON_EMPTY;
}

static uint32_t list_icons(const projection *seen, icon icons[MOST_ICONS]) {
    const gft_term terms[] = {GFT_TERM(READ, gft_world_transform), GFT_TERM(WITHOUT, gft_drawable),
                              GFT_TERM(WITHOUT, gft_sprite), GFT_TERM(WITHOUT, editor_eye),
                              GFT_TERM(WITHOUT, editor_guide)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    uint32_t count = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 0);
        for (uint32_t i = 0; i < block.count && count < MOST_ICONS; i++) {
            icon *next = &icons[count];
            next->entity = block.entities[i];
            count += projection_to_pixel(seen, gft_affine_position(&places[i].matrix), &next->at) &&
                     gft_rect_contains(editor->room, next->at) &&
                     (next->kind = kind_of(next->entity)) != ICON_NONE;
        }
    }
    return count;
}

// A camera and a light that shines one way also show that way.
static void draw_direction(const projection *seen, const icon *shown, gft_color color) {
    const gft_light *light = gft_read(shown->entity, gft_light);
    if (!seen->is_flat &&
        (shown->kind == ICON_CAMERA || (light && light->kind != GFT_LIGHT_POINT))) {
        const gft_transform pose = gft_world_pose(shown->entity);
        projection_line(seen, pose.position,
                        gft_vec3_add_scaled(pose.position,
                                            gft_quat_rotate(pose.rotation, GFT_FORWARD),
                                            50 * projection_unit(seen, pose.position)),
                        color, 1.5f);
    }
}

void icons_draw(const projection *seen) {
    icon icons[MOST_ICONS];
    const uint32_t count = list_icons(seen, icons);
    const float unit = editor_pixels(ICON_SIZE / 12.0f), side = editor_pixels(ICON_SIZE);
    for (const icon *shown = icons; shown < icons + count; shown++) {
        const glyph *drawn = &glyphs[shown->kind];
        const gft_color color = gft_color_hex(drawn->color);
        const gft_rect disc = {shown->at.x - side / 2, shown->at.y - side / 2, side, side};
        draw_direction(seen, shown, color);
        projection_pen();
        gft_draw->rect(disc, (gft_color){0.01f, 0.012f, 0.02f, 0.75f}, side / 2);
        if (selection_has(shown->entity)) {
            gft_draw->outline(disc, EDITOR_SELECTION, side / 2, editor_pixels(2));
        }
        if (shown->kind == ICON_LIGHT) {
            gft_draw->line(shown->at, shown->at, color, 3 * unit);
        }
        for (size_t i = 0;
             drawn->lines[i][0] != drawn->lines[i][2] || drawn->lines[i][1] != drawn->lines[i][3];
             i++) {
            const int8_t *line = drawn->lines[i];
            gft_draw->line(gft_vec2_make(shown->at.x + unit * (float)line[0],
                                         shown->at.y + unit * (float)line[1]),
                           gft_vec2_make(shown->at.x + unit * (float)line[2],
                                         shown->at.y + unit * (float)line[3]),
                           color, editor_pixels(1.5f));
        }
    }
}

gft_entity icons_pick(const projection *seen, gft_vec2 pixel) {
    icon icons[MOST_ICONS];
    gft_entity nearest = {0};
    float least = editor_pixels(ICON_SIZE / 2.0f + 1);
    for (uint32_t i = list_icons(seen, icons); i-- > 0;) {
        const float distance = gft_vec2_length(gft_vec2_sub(icons[i].at, pixel));
        nearest = distance < least ? icons[i].entity : nearest;
        least = gft_min(distance, least);
    }
    return nearest;
}
