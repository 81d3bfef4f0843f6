// Places a panel on the screen, and draws what is behind its widgets.
#include "state.h"

#define DEFAULT_TEXT_SIZE 18.0f

static float padding(void) {
    return ui->panel.bare ? 2 : ui_em(0.7f);
}

static gft_rect place_panel(const gft_ui_panel *panel, float needed) {
    const gft_vec2 screen = gft_draw->size(ui->plane);
    const float width = gft_min(panel->width > 0 ? panel->width : ui_em(18), screen.x);
    const float height = panel->height > 0
                             ? panel->height
                             : gft_min(needed, gft_max(screen.y - gft_abs(panel->offset.y), 0));
    return (gft_rect){gft_round((screen.x - width) * panel->anchor.x + panel->offset.x),
                      gft_round((screen.y - height) * panel->anchor.y + panel->offset.y), width,
                      height};
}

static void paint_background(void) {
    gft_draw->pen((gft_pen){.plane = ui->plane, .layer = ui->layer});
    if (!ui->hidden && !ui->panel.bare) {
        gft_draw->rect(ui->frame, theme->panel, 2 * UI_RADIUS);
        gft_draw->outline(ui->frame, theme->control, 2 * UI_RADIUS, 1);
    }
}

static void set_up_panel(const char *name, const gft_ui_panel *panel) {
    const gft_pen outer = gft_draw->pen((gft_pen){0});
    ui->outer_plane = outer.plane;
    ui->outer_layer = outer.layer;
    ui->outer_clipped = outer.clipped;
    ui->outer_clip = outer.clip;
    const char *caller = gft_host->module_name(gft_host->caller());
    ui->ids[ui->id_depth = 0] = gft_hash_text(caller ? caller : "");
    const int layer = panel->layer ? panel->layer : GFT_LAYER_UI;
    ui->panel =
        (ui_panel){.id = ui_id(name), .layer = layer, .menu = panel->menu, .bare = panel->bare};
    ui->layer = layer + 2 * (int)ui->next.panels.count;
    ui->plane = panel->plane == GFT_PLANE_WINDOW ? GFT_PLANE_WINDOW : GFT_PLANE_FIXED;
    ui->font = panel->font;
    ui->text_size = panel->text_size > 0 ? panel->text_size : DEFAULT_TEXT_SIZE;
    ui->local_pointer = gft_draw->convert(ui->pointer, GFT_PLANE_WINDOW, ui->plane);
}

bool ui_begin(const char *name, const gft_ui_panel *given) {
    const gft_phase phase = gft_frame->time()->phase;
    if (phase < GFT_PHASE_UPDATE || phase > GFT_PHASE_RENDER) {
        ui_report_misuse("panels are made once a frame, in `update`, and not in `step` or `init`");
        return false;
    }
    if (ui->depth) {
        ui_report_misuse("a panel was begun before the last one's `end`");
        ui_end();
    }
    gft_ui_panel panel;
    gft_desc_copy(gft_ui_panel, &panel, given);
    contexts->for_tools = panel.tool;
    set_up_panel(name, &panel);
    const ui_scroll *scroll = ui_scroll_of(ui->panel.id);
    if (!scroll) {
        contexts->for_tools = false;
        return false;
    }
    // Its height is the last frame's, so a new panel is measured before it is shown.
    ui->fits_content = !(panel.height > 0);
    ui->hidden = ui->fits_content && scroll->content == 0;
    const float head = padding() + (panel.title ? ui_em(2) : 0);
    ui->frame = place_panel(&panel, (float)scroll->content + head + padding());
    paint_background();
    ui_open_region(scroll,
                   (gft_rect){ui->frame.x, ui->frame.y + head, ui->frame.width,
                              gft_max(ui->frame.height - head - padding(), 0)},
                   padding());
    if (panel.title) {
        ui_set_clip(ui->frame);
        gft_draw->text(panel.title,
                       (gft_vec2){ui->frame.x + ui->frame.width / 2, ui->frame.y + padding()},
                       &(gft_text_style){.font = ui->font,
                                         .size = ui_em(1.35f),
                                         .color = theme->text,
                                         .align = GFT_ALIGN_CENTER,
                                         .bold = true});
        ui_set_clip(ui_current()->clip);
    }
    return true;
}

void ui_end(void) {
    if (ui->depth != 1) {
        ui_report_misuse(ui->depth ? "an `end_table` is missing"
                                   : "`end` was called with no panel open");
    }
    if (!ui->depth) {
        return;
    }
    ui->depth = 1;
    ui_end_row();
    const ui_region *region = ui_current();
    ui_close_region(gft_max(region->y - UI_GAP - region->top, 1));
    ui->panel.rect = ui_to_window(ui->frame);
    if (!gft_array_push(&ui->next.panels, ui->panel)) {
        ui_report_misuse("out of memory");
    }
    gft_draw->pen((gft_pen){.plane = ui->outer_plane,
                            .layer = ui->outer_layer,
                            .clipped = ui->outer_clipped,
                            .clip = ui->outer_clip});
    contexts->for_tools = false;
}
