// What all of the editor's panels use.
#include "state.h"

bool panel_begin(const char *name, gft_rect rect) {
    return rect.width > 0 && rect.height > editor_em(2) &&
           gft_ui->begin(name, &(gft_ui_panel){.offset = {rect.x, rect.y},
                                               .width = rect.width,
                                               .height = rect.height,
                                               .text_size = editor_text_size(),
                                               .plane = GFT_PLANE_WINDOW,
                                               .layer = GFT_LAYER_OVERLAY - 1000,
                                               .tool = true});
}

void panel_text(gft_rect rect, const char *text, gft_color color) {
    const gft_pen outer = gft_draw->pen((gft_pen){0});
    gft_pen inner = outer;
    inner.clip = outer.clipped ? gft_rect_overlap(outer.clip, rect) : rect;
    inner.clipped = true;
    gft_draw->pen(inner);
    gft_draw->text(text, gft_vec2_make(rect.x, rect.y + rect.height / 2),
                   &(gft_text_style){.size = editor_text_size(),
                                     .color = color,
                                     .vertical_align = GFT_ALIGN_CENTER});
    gft_draw->pen(outer);
}

void panel_paint_row(gft_rect rect, bool is_hovered, bool is_selected) {
    const gft_ui_theme *theme = gft_ui->theme();
    if (is_hovered || is_selected) {
        gft_draw->rect(rect,
                       is_selected
                           ? (gft_color){theme->accent.r, theme->accent.g, theme->accent.b, 0.5f}
                           : theme->control,
                       editor_em(0.15f));
    }
}

void panel_search(const char *hint, char *text, size_t capacity) {
    gft_ui->row(2, (const float[]){editor_em(2.6f), 0});
    gft_ui->text(hint, &(gft_text_style){.color = gft_ui->theme()->faint});
    gft_ui->text_field("##search", text, capacity);
}

void panel_tag_pointer(const char *text) {
    const gft_text_style style = {.size = editor_text_size()};
    const gft_vec2 at =
        gft_vec2_add(gft_ui->tool_pointer().at, gft_vec2_make(editor_em(1), editor_em(1)));
    const gft_vec2 size = gft_draw->measure(text, &style);
    const float margin = editor_em(0.3f);
    const gft_pen outer =
        gft_draw->pen((gft_pen){.plane = GFT_PLANE_WINDOW, .layer = GFT_LAYER_OVERLAY - 1});
    gft_draw->rect(
        (gft_rect){at.x - margin, at.y - margin, size.x + 2 * margin, size.y + 2 * margin},
        gft_ui->theme()->hover, margin);
    gft_draw->text(text, at, &style);
    gft_draw->pen(outer);
}

void panel_notice(bool is_bad, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(editor->notice, sizeof editor->notice, format, arguments);
    va_end(arguments);
    editor->is_bad_notice = is_bad;
    editor->notice_seconds = is_bad ? 12 : 4;
}
