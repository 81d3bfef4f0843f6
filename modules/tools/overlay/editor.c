// Edits any described value. What is typed is read as JSON, so a field takes what it would in a
// scene file, and refuses the rest with the same words.
#include "state.h"

enum { MAX_ITEMS_SHOWN = 256, PARTS_PER_ROW = 4 };

// A value of `type`; or with `field`, that field of it.
typedef struct place {
    const gft_type *type;
    void *value;
    const gft_field *field;
} place;

static gft_json_text spell(place at) {
    gft_json_text text = {.allocator = gft_memory->frame()};
    gft_json_writer *writer = gft_json->open_text(&text, GFT_UI_MAX_TEXT - 1);
    if (at.field) {
        gft_json->write_field(writer, NULL, at.field, (char *)at.value + at.field->offset);
    } else {
        gft_json->write(writer, NULL, at.type, at.value);
    }
    return gft_json->finish(writer, NULL) ? text : (gft_json_text){0};
}

const char *overlay_to_json(const gft_type *type, const void *value) {
    return spell((place){type, (void *)value, NULL}).items;
}

// Leaves what is not a string, or has escapes, as it is.
static bool unquote(gft_json_text *text) {
    if (!text->items || text->items[0] != '"' || strchr(text->items, '\\')) {
        return false;
    }
    text->items[text->count - 1] = '\0';
    text->items++;
    return true;
}

const char *overlay_constant(const gft_type *type, const void *value) {
    gft_json_text text = spell((place){type, (void *)value, NULL});
    unquote(&text);
    return text.items ? text.items : "";
}

static bool enter(place at, const char *typed, bool is_text) {
    gft_json_text quoted = {.allocator = gft_memory->frame()};
    gft_json_writer *writer = gft_json->open_text(&quoted, SIZE_MAX);
    gft_json->write_text(writer, NULL, typed);
    const char *value = gft_json->finish(writer, NULL) && is_text ? quoted.items : typed;
    char json[4 * GFT_UI_MAX_TEXT];
    if (at.field) {
        (void)snprintf(json, sizeof json, "{\"%s\": %s}", at.field->name, value);
    }
    gft_error error = {""};
    const bool ok = gft_inspect->edit(at.type, at.value, at.field ? json : value, &error);
    overlay_set_error(&error);
    return ok;
}

// Whether the user has left the field with other text in it, which is then in `typed`.
static bool ask(const char *shown, char typed[GFT_UI_MAX_TEXT]) {
    (void)snprintf(typed, GFT_UI_MAX_TEXT, "%s", shown);
    return gft_ui->text_field("##value", typed, GFT_UI_MAX_TEXT) == GFT_UI_ENTERED &&
           strcmp(typed, shown) != 0;
}

static void begin_row(const char *label, uint32_t cells) {
    gft_ui->row(cells + 1, (const float[PARTS_PER_ROW + 2]){overlay_em(7.5f)});
    overlay_print(OVERLAY_FAINT, "%s", label);
}

static bool edit_as_text(const char *label, place at, gft_json_text text) {
    const bool is_handle = !at.field && at.type->kind == GFT_KIND_HANDLE;
    const bool is_null = is_handle && text.items && strcmp(text.items, "null") == 0;
    const bool is_text = unquote(&text) || is_null;
    char typed[GFT_UI_MAX_TEXT];
    begin_row(label, 1);
    if (!text.items) {
        overlay_print(OVERLAY_FAINT, "too long to show here");
        return false;
    }
    return ask(is_null ? "" : text.items, typed) &&
           (is_handle && !typed[0] ? enter(at, "null", false) : enter(at, typed, is_text));
}

static bool edit_floats(const char *label, float *parts, uint32_t count, uint32_t spare_cells) {
    bool changed = false;
    for (uint32_t i = 0; i < count; i++) {
        if (i % PARTS_PER_ROW == 0) {
            begin_row(i ? "" : label,
                      (count < PARTS_PER_ROW ? count : PARTS_PER_ROW) + spare_cells);
        }
        char shown[32], typed[GFT_UI_MAX_TEXT];
        (void)snprintf(shown, sizeof shown, "%.5g", (double)parts[i]);
        gft_ui->push_id(i);
        changed |=
            ask(shown, typed) && enter((place){gft_type_of(float), &parts[i], NULL}, typed, false);
        gft_ui->pop_id();
    }
    return changed;
}

// As pitch, yaw and roll, in degrees.
static bool edit_rotation(const char *label, gft_quat *q) {
    const gft_vec3 ahead = gft_quat_rotate(*q, GFT_FORWARD), up = gft_quat_rotate(*q, GFT_UP);
    const gft_vec3 right = gft_quat_rotate(*q, GFT_RIGHT);
    const bool is_upright = gft_abs(ahead.y) > 0.999999f; // yaw and roll are then the same turn
    float angles[] = {gft_asin(gft_clamp(ahead.y, -1, 1)),
                      is_upright ? gft_atan2(-right.z, right.x) : gft_atan2(-ahead.x, -ahead.z),
                      is_upright ? 0 : gft_atan2(right.y, up.y)};
    for (size_t i = 0; i < GFT_COUNT(angles); i++) {
        angles[i] = gft_round(gft_degrees(angles[i]) * 100) / 100 + 0.0f; // which is never -0
    }
    const bool changed = edit_floats(label, angles, GFT_COUNT(angles), 0);
    if (changed) {
        *q = gft_quat_from_euler(gft_radians(angles[0]), gft_radians(angles[1]),
                                 gft_radians(angles[2]));
    }
    return changed;
}

static bool edit_color(const char *label, void *value) {
    const gft_color *color = value;
    const bool changed = edit_floats(label, value, 4, 1);
    gft_draw->rect(gft_ui->place(0), (gft_color){color->r, color->g, color->b, 1}, 4);
    return changed;
}

static bool edit_constant(const char *label, const gft_type *type, int *value) {
    begin_row(label, 1);
    const bool pressed = gft_ui->button(overlay_constant(type, value));
    *value = pressed ? (int)(((uint32_t)*value + 1) % type->count) : *value;
    return pressed;
}

static bool edit_by_kind(const char *label, const gft_type *type, void *value) {
    switch (type->kind) {
    case GFT_KIND_STRUCT:
        overlay_print(OVERLAY_PLAIN, "%s", label);
        return overlay_edit_fields(type, value);
    case GFT_KIND_BOOL:
        begin_row(label, 1);
        return gft_ui->checkbox("##value", value);
    case GFT_KIND_ENUM:
        return edit_constant(label, type, value);
    case GFT_KIND_VECTOR:
        return edit_floats(label, value, type->size / (uint32_t)sizeof(float), 0);
    case GFT_KIND_QUAT:
        return edit_rotation(label, value);
    case GFT_KIND_COLOR:
        return edit_color(label, value);
    default:
        return edit_as_text(label, (place){type, value, NULL}, spell((place){type, value, NULL}));
    }
}

bool overlay_edit(const char *label, const gft_type *type, void *value) {
    gft_ui->push_id(gft_hash_text(label));
    const bool changed = edit_by_kind(label, type, value);
    gft_ui->pop_id();
    return changed;
}

// For a list that is too long for one text field.
static bool edit_items(const gft_field *field, void *value) {
    gft_raw_array list = {.items = value, .count = field->count};
    if (field->form == GFT_FORM_ARRAY) {
        memcpy(&list, value, sizeof list);
    }
    bool changed = false;
    for (uint32_t i = 0; i < list.count && i < MAX_ITEMS_SHOWN; i++) {
        char label[128];
        (void)snprintf(label, sizeof label, "%s[%u]", field->name, i);
        changed |=
            overlay_edit(label, field->type, (char *)list.items + (size_t)i * field->type->size);
    }
    if (list.count > MAX_ITEMS_SHOWN) {
        overlay_print(OVERLAY_FAINT, "and %u more", list.count - MAX_ITEMS_SHOWN);
    }
    return changed;
}

static bool edit_field(place at) {
    const gft_field *field = at.field;
    char *value = (char *)at.value + field->offset;
    if (field->form == GFT_FORM_PLAIN) {
        return overlay_edit(field->name, field->type, value);
    }
    const gft_json_text text = spell(at);
    if (!text.items && (field->form == GFT_FORM_ARRAY || field->form == GFT_FORM_FIXED)) {
        return edit_items(field, value);
    }
    gft_ui->push_id(gft_hash_text(field->name));
    const bool changed = edit_as_text(field->name, at, text);
    gft_ui->pop_id();
    return changed;
}

bool overlay_edit_fields(const gft_type *type, void *value) {
    bool changed = false;
    for (uint32_t i = 0; i < type->count; i++) {
        changed |= !type->fields[i].target && edit_field((place){type, value, &type->fields[i]});
    }
    return changed;
}
