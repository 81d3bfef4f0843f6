// The text field. The one that has the keyboard is edited in a copy, so that its owner may print
// the value afresh in each frame.
#include "state.h"

// What a gamepad's up and down go through.
static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -.";

// Where the caret can stand in a text, by offset. The first is always at its start.
typedef struct caret_stops {
    gft_caret items[GFT_UI_MAX_TEXT];
    uint32_t count;
} caret_stops;

static void find_stops(caret_stops *stops, const char *text) {
    const gft_text_style style = ui_style(NULL);
    stops->items[0] = (gft_caret){0};
    const uint32_t count = gft_draw->carets(text, &style, stops->items, GFT_COUNT(stops->items));
    stops->count = count ? count : 1;
}

// The first stop at or after an offset, or else the last. Typing can join two characters into one.
static uint32_t stop_at(const caret_stops *stops, uint32_t offset) {
    uint32_t index = 0;
    while (index + 1 < stops->count && stops->items[index].offset < offset) {
        index++;
    }
    return index;
}

static uint32_t before(const char *text, uint32_t at) {
    caret_stops stops;
    find_stops(&stops, text);
    const uint32_t index = stop_at(&stops, at);
    return stops.items[index && stops.items[index].offset >= at ? index - 1 : index].offset;
}

static uint32_t after(const char *text, uint32_t at) {
    caret_stops stops;
    find_stops(&stops, text);
    const uint32_t next = stops.items[stop_at(&stops, at + 1)].offset;
    return next > at ? next : at;
}

// Stops at one place are taken in the order of their offsets, so that each can be reached.
static bool is_left_of(gft_caret a, gft_caret b) {
    return a.at.y != b.at.y   ? a.at.y < b.at.y
           : a.at.x != b.at.x ? a.at.x < b.at.x
                              : a.offset < b.offset;
}

// The arrow keys go by the screen, also through text that runs from right to left.
static uint32_t beside(const char *text, uint32_t at, bool left) {
    caret_stops stops;
    find_stops(&stops, text);
    const gft_caret from = stops.items[stop_at(&stops, at)];
    gft_caret nearest = from;
    for (uint32_t i = 0; i < stops.count; i++) {
        const gft_caret stop = stops.items[i];
        if (stop.offset != from.offset && is_left_of(stop, from) == left &&
            (nearest.offset == from.offset || is_left_of(nearest, stop) == left)) {
            nearest = stop;
        }
    }
    return nearest.offset;
}

static void erase(ui_editor *e, uint32_t from, uint32_t to) {
    if (e->all_selected) {
        from = 0;
        to = (uint32_t)strlen(e->text);
    }
    memmove(e->text + from, e->text + to, strlen(e->text + to) + 1);
    e->caret = from;
    e->all_selected = false;
}

// As many whole characters as fit.
static void insert(ui_editor *e, const char *text, size_t capacity) {
    erase(e, e->caret, e->caret);
    caret_stops stops;
    find_stops(&stops, text);
    for (uint32_t i = 1; i < stops.count; i++) {
        const uint32_t at = stops.items[i - 1].offset, size = stops.items[i].offset - at;
        if ((unsigned char)text[at] >= ' ' && strlen(e->text) + size < capacity) {
            memmove(e->text + e->caret + size, e->text + e->caret, strlen(e->text + e->caret) + 1);
            memcpy(e->text + e->caret, text + at, size);
            e->caret += size;
        }
    }
}

static void cycle_letter(ui_editor *e, bool up, size_t capacity) {
    const size_t count = sizeof letters - 1;
    const char *found = e->caret ? strchr(letters, e->text[e->caret - 1]) : NULL;
    const size_t next = found ? ((size_t)(found - letters) + (up ? 1 : count - 1)) % count : 0;
    e->all_selected = false;
    erase(e, before(e->text, e->caret), e->caret);
    insert(e, (const char[]){letters[next], '\0'}, capacity);
}

static void apply(ui_editor *e, const ui_input *edit, size_t capacity) {
    switch (edit->action) {
    case UI_TYPE:
        insert(e, edit->text, capacity);
        return;
    case UI_LETTER_ADD:
        e->all_selected = false;
        insert(e, "A", capacity);
        return;
    case UI_LETTER_UP:
    case UI_LETTER_DOWN:
        cycle_letter(e, edit->action == UI_LETTER_UP, capacity);
        return;
    case UI_ERASE_BEFORE:
        erase(e, before(e->text, e->caret), e->caret);
        return;
    case UI_ERASE_AFTER:
        erase(e, e->caret, after(e->text, e->caret));
        return;
    case UI_CARET_LEFT:
    case UI_CARET_RIGHT:
        e->caret = beside(e->text, e->caret, edit->action == UI_CARET_LEFT);
        break;
    case UI_CARET_HOME:
        e->caret = 0;
        break;
    case UI_CARET_END:
    case UI_SELECT_ALL:
        e->caret = (uint32_t)strlen(e->text);
        break;
    default:
        return;
    }
    e->all_selected = edit->action == UI_SELECT_ALL;
}

static uint32_t caret_at(const char *text, float x) {
    caret_stops stops;
    find_stops(&stops, text);
    gft_caret nearest = stops.items[0];
    for (uint32_t i = 1; i < stops.count; i++) {
        nearest = gft_abs(stops.items[i].at.x - x) <= gft_abs(nearest.at.x - x) ? stops.items[i]
                                                                                : nearest;
    }
    return nearest.offset;
}

static void paint_editor(ui_editor *e, gft_rect inner) {
    const gft_text_style style = ui_style(&(gft_text_style){.vertical_align = GFT_ALIGN_CENTER});
    caret_stops stops;
    find_stops(&stops, e->text);
    const float caret = stops.items[stop_at(&stops, e->caret)].at.x;
    e->shift = gft_clamp(e->shift, gft_max(caret + 2 - inner.width, 0), caret);
    const gft_rect line = {inner.x - e->shift, gft_round(inner.y + (inner.height - ui_em(1)) / 2),
                           gft_draw->measure(e->text, &style).x, ui_em(1)};
    ui_set_clip(gft_rect_overlap(inner, ui_current()->clip));
    if (e->all_selected) {
        gft_draw->rect(line, theme->accent, 0);
    }
    gft_draw->text(e->text, (gft_vec2){line.x, inner.y + inner.height / 2}, &style);
    gft_draw->rect((gft_rect){line.x + caret, line.y, gft_max(ui_em(0.08f), 1), line.height},
                   theme->focus, 0);
    ui_set_clip(ui_current()->clip);
    const gft_rect area = ui_to_window((gft_rect){line.x + caret, inner.y, 1, inner.height});
    gft_input->set_text_area((gft_text_area){{area.x, area.y}, {area.width, area.height}});
}

static gft_ui_edit edit(ui_editor *e, ui_interaction interaction, char *text, size_t capacity) {
    char last[GFT_UI_MAX_TEXT];
    memcpy(last, e->text, sizeof last);
    for (uint32_t i = 0; i < ui->consumed; i++) {
        apply(e, &ui->queue.items[i], capacity);
    }
    const bool cancelled = ui->action == UI_CANCEL;
    const bool left = !interaction.focused || (ui->action == UI_PRESS && !interaction.held) ||
                      ui->action == UI_CONFIRM;
    (void)snprintf(text, capacity, "%s", cancelled ? e->original : e->text);
    e->id = cancelled || left ? 0 : e->id;
    e->seen = true;
    return left ? GFT_UI_ENTERED : strcmp(last, text) != 0 ? GFT_UI_TYPED : GFT_UI_UNCHANGED;
}

// Until it has the keyboard, the button is for dragging, and only a click counts as holding it.
static void follow_drag(ui_interaction *interaction, gft_ui_drag *drag) {
    if (interaction->held && ui->action == UI_PRESS) {
        ui->grab_offset = ui->local_pointer.x;
        ui->has_dragged = false;
    }
    const float distance = ui->local_pointer.x - ui->grab_offset;
    const bool is_active =
        interaction->held && (ui->has_dragged || gft_abs(distance) > ui_em(0.2f));
    *drag = (gft_ui_drag){
        .active = is_active, .began = is_active && !ui->has_dragged, .distance = distance};
    ui->has_dragged |= is_active;
    interaction->held = interaction->held && interaction->used && !is_active;
    if (interaction->held) {
        interaction->focused = true;
        ui->focus = ui->active;
    }
}

// With no `drag` it is a plain text field.
static gft_ui_edit show_field(const char *label, char *text, size_t capacity, gft_ui_drag *drag) {
    if (!ui_in_panel() || capacity == 0) {
        return GFT_UI_UNCHANGED;
    }
    const gft_rect rect = ui_paint_caption(label, ui_inset(ui_place(0), 0, 1));
    const gft_rect inner = ui_inset(rect, UI_GAP, 0);
    const uint64_t id = ui_id(label);
    if (ui->wanted_label && ui->wanted_label == gft_hash_text(label)) {
        ui->wanted_label = 0;
        ui->wants_keyboard = ui->focus = id;
        ui->wants_all_selected = true;
    }
    ui_interaction interaction = ui_interact(id, rect, 0);
    ui_editor *e = &ui->editor;
    const bool is_number = drag && e->id != id;
    if (is_number) {
        follow_drag(&interaction, drag);
    }
    gft_ui_edit result = GFT_UI_UNCHANGED;
    const bool by_key = ui->action == UI_CONFIRM || ui->action == UI_NEXT;
    if (e->id == id) {
        result = edit(e, interaction, text, capacity < sizeof e->text ? capacity : sizeof e->text);
    } else if (interaction.focused && (by_key || interaction.held) &&
               strlen(text) >= sizeof e->text) {
        ui_report_misuse("a text of more than 1,023 bytes cannot be edited in a text field");
    } else if (interaction.focused && (by_key || interaction.held)) {
        ui->wants_keyboard = id; // the field that has it may still have to give its text back
        ui->wants_all_selected = by_key || is_number;
    }
    if (ui->wants_keyboard == id && !e->id && result == GFT_UI_UNCHANGED &&
        strlen(text) < sizeof e->text) {
        *e = (ui_editor){.id = id, .seen = true, .all_selected = ui->wants_all_selected};
        (void)snprintf(e->text, sizeof e->text, "%s", text);
        memcpy(e->original, e->text, sizeof e->text);
        e->caret = (uint32_t)strlen(e->text);
        ui->wants_keyboard = 0;
    }
    ui_paint_control(rect, theme->well, interaction);
    if (e->id != id) {
        gft_draw->outline(rect,
                          interaction.focused && ui->panel.menu ? theme->focus
                          : interaction.hovered                 ? theme->faint
                                                                : theme->control,
                          UI_RADIUS, 1);
        ui_paint_line(text, inner, ui_style(NULL));
        return result;
    }
    if (interaction.held && !is_number) {
        e->caret = caret_at(e->text, ui->local_pointer.x - inner.x + e->shift);
        e->all_selected = false;
    }
    paint_editor(e, inner);
    return result;
}

gft_ui_edit ui_text_field(const char *label, char *text, size_t capacity) {
    return show_field(label, text, capacity, NULL);
}

gft_ui_edit ui_number_field(const char *label, char *text, size_t capacity, gft_ui_drag *drag) {
    *drag = (gft_ui_drag){0};
    return show_field(label, text, capacity, drag);
}

void ui_focus_field(const char *label) {
    if (ui_in_panel()) {
        ui->wanted_label = gft_hash_text(label);
    }
}
