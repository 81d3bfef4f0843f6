// Drawing helpers that the widgets share.
#include "state.h"

void ui_set_clip(gft_rect clip) {
    gft_draw->pen((gft_pen){.plane = ui->plane,
                            .layer = ui->layer + 1,
                            .clipped = true,
                            .clip = ui->hidden ? (gft_rect){0} : clip});
}

gft_rect ui_inset(gft_rect rect, float x, float y) {
    return (gft_rect){rect.x + x, rect.y + y, gft_max(rect.width - 2 * x, 0),
                      gft_max(rect.height - 2 * y, 0)};
}

gft_text_style ui_style(const gft_text_style *given) {
    gft_text_style style = given ? *given : (gft_text_style){0};
    style.font = gft_is_null(style.font) && !style.monospace ? ui->font : style.font;
    style.size = style.size > 0 ? style.size : ui->text_size;
    style.color = style.color.a > 0 ? style.color : theme->text;
    return style;
}

void ui_paint_line(const char *text, gft_rect rect, gft_text_style style) {
    const gft_rect clip = gft_rect_overlap(rect, ui_current()->clip);
    if (!text[0] || clip.width <= 0 || clip.height <= 0) {
        return;
    }
    style.wrap = 0;
    style.vertical_align = strchr(text, '\n') ? GFT_ALIGN_START : GFT_ALIGN_CENTER;
    if (style.align != GFT_ALIGN_START && gft_draw->measure(text, &style).x > rect.width) {
        style.align = GFT_ALIGN_START;
    }
    ui_set_clip(clip);
    gft_draw->text(text,
                   (gft_vec2){rect.x + rect.width * (float)style.align / 2,
                              rect.y + rect.height * (float)style.vertical_align / 2},
                   &style);
    ui_set_clip(ui_current()->clip);
}

static int shown_length(const char *label) {
    const char *hidden = strstr(label, "##");
    return (int)(hidden ? (size_t)(hidden - label) : strlen(label));
}

void ui_paint_label(const char *label, gft_rect rect, gft_align align, gft_color color) {
    char shown[GFT_UI_MAX_TEXT];
    (void)snprintf(shown, sizeof shown, "%.*s", shown_length(label), label);
    ui_paint_line(shown, rect, ui_style(&(gft_text_style){.color = color, .align = align}));
}

void ui_paint_control(gft_rect rect, gft_color color, ui_interaction interaction) {
    gft_draw->rect(rect, color, UI_RADIUS);
    if (interaction.focused && (ui->panel.menu || ui->editor.id == ui->focus)) {
        gft_draw->outline(rect, theme->focus, UI_RADIUS, gft_max(ui_em(0.08f), 1));
    }
}

gft_rect ui_paint_caption(const char *label, gft_rect rect) {
    if (shown_length(label) == 0) {
        return rect;
    }
    const float width = gft_round(rect.width * 0.38f);
    ui_paint_label(label, (gft_rect){rect.x, rect.y, width - UI_GAP, rect.height}, GFT_ALIGN_START,
                   theme->text);
    return (gft_rect){rect.x + width, rect.y, rect.width - width, rect.height};
}
