// A field's help and range, in a box beside the pointer.
#include "fields.h"

#include <graft/notes.h>

static const char *text_of(const gft_field_notes *notes) {
    const char *help = notes->help ? notes->help : "", *gap = help[0] ? "\n" : "";
    return !gft_notes_have_range(notes) ? help
           : isinf(notes->most)         ? overlay_format("%s%s%g or more", help, gap, notes->least)
           : isinf(notes->least)
               ? overlay_format("%s%s%g or less", help, gap, notes->most)
               : overlay_format("%s%sFrom %g to %g", help, gap, notes->least, notes->most);
}

void field_show_tip(const gft_field_notes *notes, gft_rect label) {
    const gft_ui_pointer pointer = gft_ui->tool_pointer();
    if (!notes || !(notes->help || gft_notes_have_range(notes)) || pointer.is_down ||
        !gft_rect_contains(label, pointer.at) || !gft_ui->area("tip", label).under) {
        return;
    }
    const char *text = text_of(notes);
    const float margin = overlay_em(0.4f);
    const gft_text_style style = {.size = overlay_em(1), .wrap = overlay_em(22)};
    const gft_vec2 size = gft_draw->measure(text, &style),
                   window = gft_draw->size(GFT_PLANE_WINDOW);
    const float below = label.y + label.height + 2 * margin;
    const gft_vec2 at = {gft_max(gft_min(label.x + 2 * margin, window.x - size.x - margin), margin),
                         below + size.y + margin < window.y ? below
                                                            : label.y - size.y - 2 * margin};
    const gft_pen outer =
        gft_draw->pen((gft_pen){.plane = GFT_PLANE_WINDOW, .layer = GFT_LAYER_OVERLAY + 100});
    gft_draw->rect(
        (gft_rect){at.x - margin, at.y - margin, size.x + 2 * margin, size.y + 2 * margin},
        gft_ui->theme()->hover, margin);
    gft_draw->text(text, at, &style);
    gft_draw->pen(outer);
}
