// The pickers that open below a field: for an enum's constant, a resource, an entity and a colour.
#include "fields.h"

#include <math.h>

enum { MOST_CHOICES = 2000, VISIBLE_CHOICES = 8, SHADES = 32, HUES = 48 };

const char *picker_hex(gft_color color) {
    if (!(gft_max(gft_max(color.r, color.g), gft_max(color.b, color.a)) <= 1)) {
        return NULL;
    }
    const char *hex = overlay_format("#%02x%02x%02x", gft_srgb_level(color.r),
                                     gft_srgb_level(color.g), gft_srgb_level(color.b));
    return color.a == 1
               ? hex
               : overlay_format("%s%02x", hex, (unsigned)gft_round(gft_max(color.a, 0) * 255));
}

static gft_vec4 to_hsv(gft_color color) {
    const float r = (float)gft_srgb_level(color.r), g = (float)gft_srgb_level(color.g),
                b = (float)gft_srgb_level(color.b);
    const float most = gft_max(r, gft_max(g, b)), range = most - gft_min(r, gft_min(g, b));
    const float sixths = range == 0  ? 0
                         : most == r ? (g - b) / range + (g < b ? 6.0f : 0)
                         : most == g ? (b - r) / range + 2
                                     : (r - g) / range + 4;
    return (gft_vec4){sixths / 6, most > 0 ? range / most : 0, most / 255,
                      gft_clamp(color.a, 0, 1)};
}

static gft_color from_hsv(gft_vec4 hsv) {
    uint32_t rgb = 0;
    for (int turn = 5; turn > 0; turn -= 2) {
        const float k = fmodf((float)turn + hsv.x * 6, 6);
        rgb = rgb << 8 |
              (uint32_t)gft_round(255 * hsv.z * (1 - hsv.y * gft_clamp(gft_min(k, 4 - k), 0, 1)));
    }
    gft_color color = gft_color_hex(rgb);
    color.a = hsv.w;
    return color;
}

bool picker_is_open(place at, bool toggles) {
    const uint64_t key = field_key(at);
    if (toggles) {
        overlay->picker = overlay->picker == key ? 0 : key;
        overlay->picker_filter[0] = '\0';
    }
    if (toggles && at.type->kind == GFT_KIND_COLOR) {
        overlay->picked_color = to_hsv(*(const gft_color *)at.value);
    } else if (toggles && overlay->picker && at.type->family == gft_type_of(gft_model)->family) {
        const gft_content_file *files;
        gft_inspect->content(true, &files);
    }
    return overlay->picker == key;
}

// Returns the choice that has just been made, or NULL.
static const char *show_choices(const char *const *choices, uint32_t count) {
    int selected = -1;
    gft_ui->list("choices", choices, count, &selected,
                 count < VISIBLE_CHOICES ? count + !count : VISIBLE_CHOICES);
    overlay->picker = selected < 0 ? overlay->picker : 0;
    return selected < 0 ? NULL : choices[selected];
}

void picker_show_constants(place at) {
    const char **choices = gft_new(gft_memory->frame(), const char *, at.type->count);
    for (int i = 0; choices && (uint32_t)i < at.type->count; i++) {
        choices[i] = overlay_constant(at.type, &i);
    }
    const char *chosen = choices ? show_choices(choices, at.type->count) : NULL;
    if (chosen) {
        field_submit(at, overlay_quote(chosen));
    }
}

static uint32_t list_resources(const gft_type *type, const char **choices, uint32_t count) {
    const gft_content_file *files;
    const uint32_t total = gft_inspect->content(false, &files);
    for (uint32_t i = 0; i < total && count < MOST_CHOICES; i++) {
        if (files[i].type->name == type->name &&
            gft_path_contains(files[i].path.text, overlay->picker_filter)) {
            choices[count++] = files[i].path.text;
        }
    }
    return count;
}

static uint32_t list_entities(const char **choices, uint32_t count) {
    enum { MOST_ENTITIES = 200 };
    gft_entity found[MOST_ENTITIES];
    gft_entity_search search = {.text = overlay->picker_filter};
    uint32_t total = 0;
    for (uint32_t round = 0; round < 8 && !search.done && total < MOST_ENTITIES; round++) {
        total += gft_inspect->find_entities(&search, found + total, MOST_ENTITIES - total);
    }
    for (uint32_t i = 0; i < total; i++) {
        const char *path = gft_scene->name(found[i])[0]
                               ? overlay_constant(gft_type_of(gft_entity), &found[i])
                               : "";
        choices[count] = path;
        count += path[0] != '\0';
    }
    return count;
}

void picker_show_handles(place at) {
    static const char none[] = "(none)";
    const char **choices = gft_new(gft_memory->frame(), const char *, MOST_CHOICES);
    if (!choices) {
        return;
    }
    gft_ui->text_field("Filter", overlay->picker_filter, sizeof overlay->picker_filter);
    choices[0] = none;
    const char *chosen = show_choices(choices, at.type->name == gft_type_of(gft_entity)->name
                                                   ? list_entities(choices, 1)
                                                   : list_resources(at.type, choices, 1));
    if (chosen) {
        field_submit(at, chosen == none ? "null" : overlay_quote(chosen));
    }
}

// A part of the picker, whose X sets one of hue, saturation, value and alpha, and whose Y may set
// another. Returns whether it is being dragged.
static bool show_gradient(const char *name, float height, size_t across, size_t down) {
    const gft_rect rect = gft_ui->place(height);
    float now[4];
    memcpy(now, &overlay->picked_color, sizeof now);
    const uint32_t columns = across == down ? HUES : SHADES, rows = across == down ? 1 : SHADES / 2;
    for (uint32_t cell = 0; cell < columns * rows; cell++) {
        const uint32_t column = cell % columns, row = cell / columns;
        float shade[] = {now[0], across ? now[1] : 1, across ? now[2] : 1, 1};
        shade[down] = 1 - ((float)row + 0.5f) / (float)rows;
        shade[across] = ((float)column + 0.5f) / (float)columns;
        const float left = gft_round(rect.width * (float)column / (float)columns),
                    top = gft_round(rect.height * (float)row / (float)rows);
        gft_draw->rect(
            (gft_rect){rect.x + left, rect.y + top,
                       gft_round(rect.width * (float)(column + 1) / (float)columns) - left,
                       gft_round(rect.height * (float)(row + 1) / (float)rows) - top},
            from_hsv((gft_vec4){shade[0], shade[1], shade[2], shade[3]}), 0);
    }
    const gft_ui_touch touch = gft_ui->area(name, rect);
    if (touch.held) {
        now[down] = gft_clamp(1 - (touch.pointer.y - rect.y) / rect.height, 0, 1);
        now[across] = gft_clamp((touch.pointer.x - rect.x) / rect.width, 0, 1);
        memcpy(&overlay->picked_color, now, sizeof now);
    }
    const float size = overlay_em(0.7f), y = across == down ? 0.5f : 1 - now[down];
    gft_draw->outline((gft_rect){rect.x + now[across] * rect.width - size / 2,
                                 rect.y + y * rect.height - size / 2, size, size},
                      OVERLAY_PLAIN, size / 2, overlay_pixels(2));
    return touch.held;
}

void picker_show_color(place at) {
    const char *present = picker_hex(*(const gft_color *)at.value);
    bool is_held = show_gradient("shade", overlay_em(6), 1, 2);
    is_held |= show_gradient("hue", overlay_em(1), 0, 0);
    is_held |= show_gradient("alpha", overlay_em(1), 3, 3);
    const char *picked = picker_hex(from_hsv(overlay->picked_color));
    const bool differs = picked && (!present || strcmp(picked, present) != 0);
    if (is_held) {
        gft_inspect->join_edits();
    }
    if (differs && is_held) {
        field_submit(at, overlay_quote(picked));
    } else if (differs && !gft_ui->tool_pointer().is_down) {
        overlay->picked_color = to_hsv(*(const gft_color *)at.value);
    }
}
