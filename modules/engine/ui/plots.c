// Plots and bars.
#include "state.h"

#include <math.h>

static void find_range(const float *values, uint32_t count, float *low, float *high) {
    *low = *high = 0;
    for (uint32_t i = 0; i < count; i++) {
        *low = isfinite(values[i]) ? gft_min(*low, values[i]) : *low;
        *high = isfinite(values[i]) ? gft_max(*high, values[i]) : *high;
    }
    *high = *high > *low ? *high : *low + 1;
}

// In strips about two units wide.
static void fill_below(gft_vec2 from, gft_vec2 to, float bottom) {
    const gft_color fill = {theme->accent.r, theme->accent.g, theme->accent.b, 0.25f};
    const int strips = (int)gft_clamp((to.x - from.x) / 2, 1, 4096);
    for (int i = 0; i < strips; i++) {
        const float left = gft_round(gft_lerp(from.x, to.x, (float)i / (float)strips));
        const float right = gft_round(gft_lerp(from.x, to.x, (float)(i + 1) / (float)strips));
        const float top = gft_lerp(from.y, to.y, ((float)i + 0.5f) / (float)strips);
        gft_draw->rect((gft_rect){left, top, right - left, bottom - top}, fill, 0);
    }
}

// With more values than room, each point is the highest of its share, so that no spike is lost.
static void paint_curve(gft_rect area, const float *values, uint32_t count, float low, float high) {
    const uint32_t room = (uint32_t)gft_clamp(area.width / 2, 2, 4096);
    const uint32_t points = count < room ? count : room;
    gft_vec2 last = {0};
    for (uint32_t point = 0; points > 1 && point < points; point++) {
        float part = 0;
        for (uint64_t i = (uint64_t)point * count / points;
             i < (uint64_t)(point + 1) * count / points; i++) {
            const float own = (values[i] - low) / (high - low);
            part = own > part ? gft_min(own, 1) : part;
        }
        const gft_vec2 at = {area.x + area.width * (float)point / (float)(points - 1),
                             area.y + area.height * (1 - part)};
        if (point) {
            fill_below(last, at, area.y + area.height);
            gft_draw->line(last, at, theme->focus, gft_max(ui->text_size / 12, 1));
        }
        last = at;
    }
}

void ui_plot(const char *label, const float *values, uint32_t count, float low, float high,
             float height) {
    if (!ui_in_panel()) {
        return;
    }
    const gft_rect rect = ui_place(height > 0 ? height : 3 * UI_CONTROL_HEIGHT);
    const gft_rect area = ui_inset(rect, UI_GAP, UI_GAP);
    if (low == high) {
        find_range(values, count, &low, &high);
    }
    gft_draw->rect(rect, theme->well, UI_RADIUS);
    const float head = gft_min(ui_em(1.2f), area.height / 3); // for the label
    paint_curve((gft_rect){area.x, area.y + head, area.width, area.height - head}, values, count,
                low, high);
    char note[48];
    (void)snprintf(note, sizeof note, "%.4g to %.4g", (double)low, (double)high);
    if (count && ui_hovers(area)) {
        const uint32_t at = (uint32_t)((ui->local_pointer.x - area.x) / area.width * (float)count);
        (void)snprintf(note, sizeof note, "%.4g", (double)values[at < count ? at : count - 1]);
        gft_draw->rect((gft_rect){ui->local_pointer.x, area.y, 1, area.height}, theme->faint, 0);
    }
    const gft_rect line = {area.x, area.y, area.width, ui_em(1)};
    ui_paint_label(label, line, GFT_ALIGN_START, theme->text);
    ui_paint_label(note, line, GFT_ALIGN_END, theme->faint);
}

void ui_bar(const char *label, float fraction, gft_color color) {
    if (!ui_in_panel()) {
        return;
    }
    const float height = ui_current()->cells ? 0 : ui_em(1.3f);
    const bool is_slim = ui_current()->row_height > 0 && !label[0];
    const gft_rect rect = ui_inset(ui_place(height), 0, is_slim ? ui_em(0.4f) : 1);
    gft_draw->rect(rect, theme->control, UI_RADIUS);
    if (fraction > 0) {
        gft_draw->rect((gft_rect){rect.x, rect.y, rect.width * gft_min(fraction, 1), rect.height},
                       color.a > 0 ? color : theme->accent, UI_RADIUS);
    }
    ui_paint_label(label, ui_inset(rect, UI_GAP, 0), GFT_ALIGN_START, theme->text);
}
