// Shows any described value for editing, and turns each edit into a command. What is typed is read
// as JSON, so a field takes what it would in a scene file, and refuses the rest with the same
// errors.
#include "state.h"

enum { MAX_ITEMS_SHOWN = 256, PARTS_PER_ROW = 4 };

// A value that is being shown: the target's part at the path `within`, or one field of that part.
typedef struct place {
    const overlay_target *target;
    const char *within;
    const gft_field *field; // NULL for the part itself
    const gft_type *type;   // for a field that is a list, that of its items; NULL for a text
    const void *value;
} place;

static gft_json_text to_json(place at) {
    gft_json_text text = {.allocator = gft_memory->frame()};
    gft_json_writer *writer = gft_json->open_text(&text, GFT_UI_MAX_TEXT - 1);
    if (at.field) {
        gft_json->write_field(writer, NULL, at.field, at.value);
    } else {
        gft_json->write(writer, NULL, at.type, at.value);
    }
    return gft_json->finish(writer, NULL) ? text : (gft_json_text){0};
}

const char *overlay_to_json(const gft_type *type, const void *value) {
    return to_json((place){.type = type, .value = value}).items;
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
    gft_json_text text = to_json((place){.type = type, .value = value});
    unquote(&text);
    return text.items ? text.items : "";
}

static const char *path_of(place at) {
    return at.field ? overlay_format("%s%s%s", at.within, at.within[0] ? "." : "", at.field->name)
                    : at.within;
}

static void submit(place at, const char *json) {
    // Each line break ends any comment that was typed.
    overlay_queue(at.target->command, "{%s%s\n%s, \"within\": %s}", at.target->arguments,
                  at.field ? overlay_format("{\"%s\": %s\n}", at.field->name, json) : json,
                  at.target->closing, overlay_quote(at.within));
}

// Only one whole value may be spliced into a command. Shows the error if it is anything else.
static bool check_json(const char *typed) {
    gft_error error = {""};
    gft_json_document *document = gft_json->parse(gft_bytes_of(typed), NULL, &error);
    const bool is_valid = document != NULL;
    gft_json->close(document);
    overlay_set_error(&error);
    return is_valid;
}

// Shows a text field. True if the user has entered other text in it, which is then in `typed`.
static bool ask(const char *shown, char typed[GFT_UI_MAX_TEXT]) {
    (void)snprintf(typed, GFT_UI_MAX_TEXT, "%s", shown);
    return gft_ui->text_field("##value", typed, GFT_UI_MAX_TEXT) == GFT_UI_ENTERED &&
           strcmp(typed, shown) != 0;
}

static void begin_row(const char *label, uint32_t cells) {
    gft_ui->row(cells + 1, (const float[PARTS_PER_ROW + 2]){overlay_em(7.5f)});
    overlay_print(OVERLAY_FAINT, "%s", label);
}

static void edit_as_text(const char *label, place at, gft_json_text text) {
    const bool is_handle =
        (!at.field || at.field->form == GFT_FORM_PLAIN) && at.type->kind == GFT_KIND_HANDLE;
    const bool is_null = is_handle && text.items && strcmp(text.items, "null") == 0;
    const bool is_text = unquote(&text) || is_null;
    char typed[GFT_UI_MAX_TEXT];
    begin_row(label, 1);
    if (!text.items) {
        overlay_print(OVERLAY_FAINT, "too long to show here");
    } else if (ask(is_null ? "" : text.items, typed) && (is_text || check_json(typed))) {
        submit(at, is_handle && !typed[0] ? "null" : is_text ? overlay_quote(typed) : typed);
    }
}

// The floats as a JSON list, with `typed` in place of the one that was edited.
static const char *list_with(const float *parts, uint32_t count, uint32_t edited,
                             const char *typed) {
    const char *list = "";
    for (uint32_t i = 0; i < count; i++) {
        const char *part = i == edited ? typed : overlay_to_json(gft_type_of(float), &parts[i]);
        list = overlay_format("%s%s%s\n", list, i ? "," : "", part ? part : "");
    }
    return overlay_format("[%s]", list);
}

static void edit_floats(const char *label, place at, const float *parts, uint32_t count,
                        uint32_t spare_cells) {
    for (uint32_t i = 0; i < count; i++) {
        if (i % PARTS_PER_ROW == 0) {
            begin_row(i ? "" : label,
                      (count < PARTS_PER_ROW ? count : PARTS_PER_ROW) + spare_cells);
        }
        char shown[32], typed[GFT_UI_MAX_TEXT];
        (void)snprintf(shown, sizeof shown, "%.5g", (double)parts[i]);
        gft_ui->push_id(i);
        if (ask(shown, typed) && check_json(typed)) {
            submit(at, list_with(parts, count, i, typed));
        }
        gft_ui->pop_id();
    }
}

// As pitch, yaw and roll in degrees, which is also how JSON reads a list of three.
static void edit_rotation(const char *label, place at) {
    const gft_vec3 euler = gft_quat_to_euler(*(const gft_quat *)at.value);
    float angles[] = {euler.x, euler.y, euler.z};
    for (size_t i = 0; i < GFT_COUNT(angles); i++) {
        angles[i] = gft_round(gft_degrees(angles[i]) * 100) / 100 + 0.0f; // which is never -0
    }
    edit_floats(label, at, angles, GFT_COUNT(angles), 0);
}

static void edit_color(const char *label, place at) {
    const gft_color *color = at.value;
    edit_floats(label, at, at.value, 4, 1);
    gft_draw->rect(gft_ui->place(0), (gft_color){color->r, color->g, color->b, 1}, 4);
}

static void edit_bool(const char *label, place at) {
    bool value = *(const bool *)at.value;
    begin_row(label, 1);
    if (gft_ui->checkbox("##value", &value)) {
        submit(at, value ? "true" : "false");
    }
}

static void edit_constant(const char *label, place at) {
    begin_row(label, 1);
    if (gft_ui->button(overlay_constant(at.type, at.value))) {
        submit(at, overlay_format("%u", ((uint32_t) * (const int *)at.value + 1) % at.type->count));
    }
}

static void edit_fields(place at);

static void edit_by_kind(const char *label, place at) {
    switch (at.type->kind) {
    case GFT_KIND_STRUCT:
        overlay_print(OVERLAY_PLAIN, "%s", label);
        edit_fields(at);
        break;
    case GFT_KIND_BOOL:
        edit_bool(label, at);
        break;
    case GFT_KIND_ENUM:
        edit_constant(label, at);
        break;
    case GFT_KIND_VECTOR:
        edit_floats(label, at, at.value, at.type->size / (uint32_t)sizeof(float), 0);
        break;
    case GFT_KIND_QUAT:
        edit_rotation(label, at);
        break;
    case GFT_KIND_COLOR:
        edit_color(label, at);
        break;
    default:
        edit_as_text(label, at, to_json(at));
    }
}

static void edit_value(const char *label, place at) {
    gft_ui->push_id(gft_hash_text(label));
    edit_by_kind(label, at);
    gft_ui->pop_id();
}

// For a list that is too long for one text field.
static void edit_items(place at) {
    gft_raw_array list = {.items = (void *)at.value, .count = at.field->count};
    if (at.field->form == GFT_FORM_ARRAY) {
        memcpy(&list, at.value, sizeof list);
    }
    const char *path = path_of(at);
    for (uint32_t i = 0; i < list.count && i < MAX_ITEMS_SHOWN; i++) {
        edit_value(overlay_format("%s[%u]", at.field->name, i),
                   (place){at.target, overlay_format("%s[%u]", path, i), NULL, at.type,
                           (const char *)list.items + (size_t)i * at.type->size});
    }
    if (list.count > MAX_ITEMS_SHOWN) {
        overlay_print(OVERLAY_FAINT, "and %u more", list.count - MAX_ITEMS_SHOWN);
    }
}

static void edit_field(place at) {
    const gft_field *field = at.field;
    if (field->form == GFT_FORM_PLAIN) {
        edit_value(field->name, at);
        return;
    }
    const gft_json_text text = to_json(at);
    if (!text.items && (field->form == GFT_FORM_ARRAY || field->form == GFT_FORM_FIXED)) {
        edit_items(at);
        return;
    }
    gft_ui->push_id(gft_hash_text(field->name));
    edit_as_text(field->name, at, text);
    gft_ui->pop_id();
}

static void edit_fields(place at) {
    const char *path = path_of(at);
    for (uint32_t i = 0; i < at.type->count; i++) {
        const gft_field *field = &at.type->fields[i];
        if (!field->target) {
            edit_field((place){at.target, path, field, field->type,
                               (const char *)at.value + field->offset});
        }
    }
}

void overlay_edit(const overlay_target *target, const char *label, const gft_type *type,
                  const void *value) {
    edit_value(label, (place){target, "", NULL, type, value});
}

void overlay_edit_fields(const overlay_target *target, const gft_type *type, const void *value) {
    edit_fields((place){target, "", NULL, type, value});
}
