// The column of panels, and the kinds of cell that all tabs use.
#include "state.h"

enum { GAP = 4 };

bool overlay_begin_at(const char *name, gft_rect rect) {
    const gft_ui_panel panel = {.offset = {rect.x, rect.y},
                                .width = rect.width,
                                .height = rect.height,
                                .text_size = overlay_pixels(settings->text_size),
                                .plane = GFT_PLANE_WINDOW,
                                .layer = GFT_LAYER_OVERLAY,
                                .tool = true};
    return gft_ui->begin(name, &panel);
}

bool overlay_begin(const char *name, float size) {
    gft_rect *room = &overlay->room;
    const float height = gft_round(size > 1 ? gft_min(size, room->height) : room->height * size);
    const bool has_room = room->width > 0 && room->height >= overlay_em(2);
    const gft_rect rect = {room->x, room->y, room->width, height};
    room->y += height + gft_round(overlay_pixels(GAP));
    room->height -= height + gft_round(overlay_pixels(GAP));
    return has_room && overlay_begin_at(name, rect);
}

gft_ui_rows overlay_table(const char *name, const gft_ui_column *columns, uint32_t column_count,
                          gft_ui_table table) {
    gft_ui_column scaled[GFT_UI_MAX_COLUMNS];
    for (uint32_t i = 0; i < column_count; i++) {
        scaled[i] = (gft_ui_column){.title = columns[i].title,
                                    .width = overlay_em(columns[i].width),
                                    .align = columns[i].align};
    }
    table.columns = scaled;
    table.column_count = column_count;
    return gft_ui->begin_table(name, &table);
}

GFT_PRINTF(2, 0) static void print(gft_text_style style, const char *format, va_list arguments) {
    char text[GFT_UI_MAX_TEXT];
    (void)vsnprintf(text, sizeof text, format, arguments);
    gft_ui->text(text, &style);
}

void overlay_print(gft_color color, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print((gft_text_style){.color = color}, format, arguments);
    va_end(arguments);
}

void overlay_number(gft_color color, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print((gft_text_style){.color = color, .align = GFT_ALIGN_END}, format, arguments);
    va_end(arguments);
}

void overlay_monospace(gft_color color, const char *text) {
    if (text && text[0]) {
        gft_ui->text(text, &(gft_text_style){.color = color, .monospace = true});
    }
}

void overlay_heading(const char *text) {
    gft_ui->text(text, &(gft_text_style){.color = gft_ui->theme()->focus, .bold = true});
}

void overlay_bytes(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    while (unit + 1 < GFT_COUNT(units) && bytes >> 10 * (unit + 1)) {
        unit++;
    }
    overlay_number(OVERLAY_PLAIN, "%.*f %s", unit > 0,
                   (double)bytes / (double)((uint64_t)1 << 10 * unit), units[unit]);
}

void overlay_milliseconds(gft_color color, double microseconds) {
    overlay_number(color, "%.3f", microseconds / 1000);
}

void overlay_set_error(const gft_error *error) {
    (void)snprintf(overlay->error, sizeof overlay->error, "%s", error->message);
}
