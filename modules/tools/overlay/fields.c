// Shows any described value for editing, and turns each edit into a command. What is typed is read
// as JSON, so a field takes what it would in a scene file, and refuses the rest with the same
// errors.
#include "fields.h"

#include <graft/notes.h>

#include <math.h>

enum { MAX_ITEMS_SHOWN = 256, PARTS_PER_ROW = 4, MOST_UNFOLDED = 6 };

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

void field_submit(place at, const char *json) {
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

static bool differ(place at, const char *a, const char *b) {
    return a && b &&
           !(at.field ? gft_types->equal_field(at.field, a, b) : gft_types->equal(at.type, a, b));
}

// As 0xRRGGBB, or 0 for none.
static uint32_t mark_of(place at) {
    return differ(at, at.twins[TWIN_EDITED], at.twins[TWIN_STATED])      ? GFT_MARK_UNKEPT
           : differ(at, at.value, at.twins[TWIN_EDITED])                 ? GFT_MARK_PLAYED
           : differ(at, at.twins[TWIN_STATED], at.twins[TWIN_INHERITED]) ? GFT_MARK_OVERRIDE
                                                                         : 0;
}

// With `has_button`, the last of the cells is a narrow one.
static void begin_row(const char *label, place at, uint32_t cells, bool has_button) {
    const bool is_narrow = gft_draw->size(GFT_PLANE_WINDOW).x < overlay_em(64);
    float widths[PARTS_PER_ROW + 3] = {overlay_em(0.2f), is_narrow ? 0.34f : overlay_em(7)};
    widths[cells + 1] = has_button ? overlay_em(1.6f) : 0;
    gft_ui->row(cells + 2, widths);
    const gft_rect bar = gft_ui->place(0);
    field_show_tip(at.notes, (gft_rect){bar.x, bar.y, overlay_em(is_narrow ? 5 : 7), bar.height});
    const uint32_t mark = mark_of(at);
    if (mark) {
        gft_draw->rect((gft_rect){bar.x, bar.y + 2, bar.width, bar.height - 4}, gft_color_hex(mark),
                       1);
    }
    overlay_print(mark && mark != GFT_MARK_PLAYED ? gft_color_hex(mark) : OVERLAY_FAINT, "%s",
                  label);
}

static void edit_as_text(const char *label, place at, gft_json_text text) {
    const bool is_handle =
        (!at.field || at.field->form == GFT_FORM_PLAIN) && at.type->kind == GFT_KIND_HANDLE;
    const bool is_null = is_handle && text.items && strcmp(text.items, "null") == 0;
    const bool is_text = unquote(&text) || is_null;
    char typed[GFT_UI_MAX_TEXT];
    begin_row(label, at, is_handle ? 2 : 1, is_handle);
    if (!text.items) {
        overlay_print(OVERLAY_FAINT, "too long to show here");
    } else if (ask(is_null ? "" : text.items, typed) && (is_text || check_json(typed))) {
        field_submit(at, is_handle && !typed[0] ? "null" : is_text ? overlay_quote(typed) : typed);
    }
    if (is_handle && picker_is_open(at, gft_ui->button("..."))) {
        picker_show_handles(at);
    }
}

// A drag changes a number by round steps, which grow with the number's size, and stops at the ends
// of its range. Gives the JSON of a new value, or NULL.
static const char *ask_number(const char *shown, double value, double least_step,
                              const gft_field_notes *notes) {
    char typed[GFT_UI_MAX_TEXT];
    gft_ui_drag drag;
    (void)snprintf(typed, sizeof typed, "%s", shown);
    if (gft_ui->number_field("##value", typed, sizeof typed, &drag) == GFT_UI_ENTERED) {
        return strcmp(typed, shown) != 0 && check_json(typed) ? overlay_format("%s", typed) : NULL;
    }
    if (drag.began) {
        overlay->drag_start = overlay->dragged = value;
    }
    if (!drag.active || !isfinite(overlay->drag_start)) {
        return NULL;
    }
    gft_inspect->join_edits();
    double step = least_step;
    while (step * 1000 <= fabs(overlay->drag_start)) {
        step *= 10;
    }
    const double units = (double)(drag.distance / overlay_pixels(least_step == 1 ? 4 : 1));
    const double steps = round(overlay->drag_start / step + units);
    double dragged = step < 1 ? steps / round(1 / step) : steps * step;
    if (gft_notes_have_range(notes)) { // a value that was outside it does not jump
        dragged = fmin(fmax(dragged, fmin(notes->least, overlay->drag_start)),
                       fmax(notes->most, overlay->drag_start));
    }
    const bool has_changed = dragged != overlay->dragged;
    overlay->dragged = dragged;
    return has_changed ? overlay_to_json(gft_type_of(double), &(double){dragged + 0.0}) : NULL;
}

static const char *ask_float(float value, double least_step, const gft_field_notes *notes) {
    char shown[32];
    (void)snprintf(shown, sizeof shown, "%.5g", (double)value);
    return ask_number(shown, (double)value, least_step, notes);
}

static void edit_number(const char *label, place at) {
    const char *shown = to_json(at).items;
    double value = (double)NAN;
    begin_row(label, at, 1, false);
    if (shown) {
        gft_inspect->edit(gft_type_of(double), &value, shown, NULL);
    }
    const char *json =
        ask_number(shown ? shown : "", value, at.type->kind == GFT_KIND_FLOAT ? 0.01 : 1, at.notes);
    if (json) {
        field_submit(at, json);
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

// One part of a vector is set alone, since the game may have changed the others.
static void edit_floats(const char *label, place at, const float *parts, uint32_t count,
                        double least_step) {
    const bool is_vector = at.type->kind == GFT_KIND_VECTOR && count <= PARTS_PER_ROW;
    for (uint32_t i = 0; i < count; i++) {
        if (i % PARTS_PER_ROW == 0) {
            begin_row(i ? "" : label, at, count < PARTS_PER_ROW ? count : PARTS_PER_ROW, false);
        }
        gft_ui->push_id(i);
        const char *json = ask_float(parts[i], least_step, at.notes), *path = path_of(at);
        if (json && is_vector) {
            field_submit((place){at.target, .within = overlay_format(
                                                "%s%s%c", path, path[0] ? "." : "", "xyzw"[i])},
                         json);
        } else if (json) {
            field_submit(at, list_with(parts, count, i, json));
        }
        gft_ui->pop_id();
    }
}

// As pitch, yaw and roll in degrees, which is also how JSON reads a list of three. During a drag
// the angles are those that it began with, since past a right angle the same rotation has others.
static void edit_rotation(const char *label, place at) {
    const gft_vec3 euler = gft_quat_to_euler(*(const gft_quat *)at.value);
    float angles[] = {euler.x, euler.y, euler.z};
    for (size_t i = 0; i < GFT_COUNT(angles); i++) {
        angles[i] = gft_round(gft_degrees(angles[i]) * 100) / 100 + 0.0f; // which is never -0
    }
    if (gft_ui->tool_pointer().is_down && overlay->turned == field_key(at)) {
        memcpy(angles, overlay->angles, sizeof angles);
    }
    const uint32_t requests = overlay->requests.count;
    edit_floats(label, at, angles, GFT_COUNT(angles), 0.5);
    if (requests != overlay->requests.count && gft_ui->tool_pointer().is_down) {
        overlay->turned = field_key(at);
        memcpy(overlay->angles, angles, sizeof angles);
    } else if (!gft_ui->tool_pointer().is_down) {
        overlay->turned = 0;
    }
}

static void edit_color(const char *label, place at) {
    const gft_color *color = at.value;
    const char *hex = picker_hex(*color), *shown = hex ? hex : overlay_to_json(at.type, at.value);
    char typed[GFT_UI_MAX_TEXT];
    begin_row(label, at, 2, false);
    if (ask(shown ? shown : "", typed) && (typed[0] == '#' || check_json(typed))) {
        field_submit(at, typed[0] == '#' ? overlay_quote(typed) : typed);
    }
    const gft_rect cell = gft_ui->place(0),
                   swatch = {cell.x, cell.y + 1, cell.width, cell.height - 2};
    gft_draw->rect(swatch, (gft_color){color->r, color->g, color->b, 1}, 4);
    gft_draw->outline(swatch, gft_ui->theme()->hover, 4, 1);
    if (picker_is_open(at, gft_ui->area("swatch", swatch).clicked)) {
        picker_show_color(at);
        edit_floats("linear", (place){at.target, at.within, at.field, at.type, .value = at.value},
                    at.value, 4, 0.01);
    }
}

static void edit_bool(const char *label, place at) {
    bool value = *(const bool *)at.value;
    begin_row(label, at, 1, false);
    if (gft_ui->checkbox("##value", &value)) {
        field_submit(at, value ? "true" : "false");
    }
}

static void edit_constant(const char *label, place at) {
    begin_row(label, at, 1, false);
    if (picker_is_open(at, gft_ui->button(overlay_format("%s##constant",
                                                         overlay_constant(at.type, at.value))))) {
        picker_show_constants(at);
    }
}

static void edit_fields(place at);

// One of many fields is folded away while it has its defaults, as most of a material's textures do.
static void edit_struct(const char *label, place at) {
    const bool folds =
        at.type->count > MOST_UNFOLDED && gft_types->equal(at.type, at.value, at.type->defaults);
    gft_ui->row(2, (const float[]){0, overlay_em(1.6f)});
    overlay_print(folds ? OVERLAY_FAINT : OVERLAY_PLAIN, "  %s", label);
    const uint64_t key = field_key(at);
    if (!folds) {
        gft_ui->place(0);
    } else if (gft_ui->button(overlay->unfolded == key ? "-##fold" : "+##fold")) {
        overlay->unfolded = overlay->unfolded == key ? 0 : key;
    }
    if (!folds || overlay->unfolded == key) {
        edit_fields(at);
    }
}

static void edit_by_kind(const char *label, place at) {
    switch (at.type->kind) {
    case GFT_KIND_STRUCT:
        edit_struct(label, at);
        break;
    case GFT_KIND_BOOL:
        edit_bool(label, at);
        break;
    case GFT_KIND_ENUM:
        edit_constant(label, at);
        break;
    case GFT_KIND_VECTOR:
        edit_floats(label, at, at.value, at.type->size / (uint32_t)sizeof(float), 0.01);
        break;
    case GFT_KIND_INT:
    case GFT_KIND_UINT:
    case GFT_KIND_FLOAT:
        edit_number(label, at);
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
                           .value = (const char *)list.items + (size_t)i * at.type->size});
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
        place inner = {at.target,
                       path,
                       field,
                       field->type,
                       .value = (const char *)at.value + field->offset,
                       .notes = &at.type->notes[i]};
        for (size_t twin = 0; twin < TWINS; twin++) {
            inner.twins[twin] = at.twins[twin] ? at.twins[twin] + field->offset : NULL;
        }
        if (!field->target &&
            !(field->form == GFT_FORM_PLAIN && field->type->kind == GFT_KIND_JSON &&
              !*(const gft_json_value *)inner.value)) {
            edit_field(inner);
        }
    }
}

void overlay_edit(const overlay_target *target, const char *label, const gft_type *type,
                  const void *value) {
    edit_value(label, (place){target, "", NULL, type, .value = value});
}

void overlay_edit_fields(const overlay_target *target, const gft_type *type, const void *value) {
    edit_fields((place){target, "", NULL, type, .value = value});
}

void overlay_show_fields(const gft_fields *given) {
    gft_fields fields;
    gft_desc_copy(gft_fields, &fields, given);
    const overlay_target target = {gft_names->intern(fields.command).text, fields.arguments,
                                   fields.closing};
    edit_fields((place){&target,
                        "",
                        NULL,
                        fields.type,
                        fields.value,
                        {fields.edited, fields.stated, fields.inherited},
                        NULL});
}
