// Lays out widgets within the open panel or table, and scrolls them.
#include "state.h"

// Beyond this many, the scroll that has been out of sight the longest is forgotten.
enum { MAX_KEPT_SCROLLS = 256 };

void ui_report_misuse(const char *mistake) {
    const gft_module caller = gft_host->caller();
    bool *known = gft_map_put(&contexts->misuses,
                              gft_hash_add(gft_hash_text(mistake), gft_handle_key(caller)));
    if (known && !*known) {
        *known = true;
        gft_log_error("%s: %s", gft_host->module_name(caller), mistake);
    }
}

bool ui_in_panel(void) {
    if (!ui->depth) {
        ui_report_misuse(
            "a widget is not shown, since it is not between a panel's `begin` and `end`");
    }
    return ui->depth != 0;
}

ui_scroll *ui_scroll_of(uint64_t id) {
    const gft_time *time = gft_frame->time();
    const uint64_t frame = contexts->for_tools ? time->frames_run : time->frame;
    ui_scroll *oldest = NULL;
    for (uint32_t i = 0; i < ui->scrolls.count; i++) {
        ui_scroll *scroll = &ui->scrolls.items[i];
        if (scroll->id == id) {
            scroll->frame = frame;
            return scroll;
        }
        oldest = !oldest || scroll->frame < oldest->frame ? scroll : oldest;
    }
    const ui_scroll fresh = {.id = id, .frame = frame};
    if (oldest && oldest->frame < frame && ui->scrolls.count >= MAX_KEPT_SCROLLS) {
        *oldest = fresh;
        return oldest;
    }
    return gft_array_push(&ui->scrolls, fresh) ? &gft_array_last(&ui->scrolls) : NULL;
}

bool ui_hovers(gft_rect rect) {
    return ui->hovered_panel == ui->panel.id &&
           gft_rect_contains(gft_rect_overlap(rect, ui_current()->clip), ui->local_pointer);
}

static void scroll_to(ui_scroll *scroll, double offset, float height) {
    const double most = scroll->content - height;
    scroll->offset = offset > most ? most : offset;
    scroll->offset = scroll->offset > 0 ? scroll->offset : 0;
}

static void add_id(uint64_t id) {
    ui->ids[ui->id_depth + 1] = gft_hash_add(ui->ids[ui->id_depth], id);
    ui->id_depth++;
}

void ui_open_region(const ui_scroll *scroll, gft_rect view, float indent) {
    const uint32_t index = (uint32_t)(scroll - ui->scrolls.items);
    scroll_to(&ui->scrolls.items[index], scroll->offset, view.height);
    const gft_rect clip = ui->depth ? gft_rect_overlap(view, ui_current()->clip) : view;
    const float top = view.y - gft_round((float)scroll->offset);
    ui->regions[ui->depth++] =
        (ui_region){.scroll = index,
                    .view = view,
                    .clip = clip,
                    .top = top,
                    .y = top,
                    .indent = indent,
                    .bar = scroll->content > view.height + 0.5 ? ui_em(0.5f) : 0,
                    .id_depth = ui->id_depth};
    add_id(scroll->id);
    ui_set_clip(clip);
}

static void run_scroll_bar(ui_scroll *scroll, gft_rect view) {
    const double range = scroll->content - view.height;
    const float length = gft_clamp((float)(view.height * view.height / scroll->content),
                                   gft_min(ui_em(1.2f), view.height / 2), view.height);
    const float way = gft_max(view.height - length, 1);
    const gft_rect track = {view.x + view.width - ui_em(0.6f), view.y, ui_em(0.6f), view.height};
    gft_rect thumb = {track.x, track.y + way * (float)(scroll->offset / range), track.width,
                      length};
    if (ui->action == UI_PRESS && ui_hovers(track)) {
        ui->active = scroll->id;
        ui->grab_offset = ui_hovers(thumb) ? ui->local_pointer.y - thumb.y : length / 2;
    }
    if (ui->active == scroll->id) {
        scroll_to(scroll, (ui->local_pointer.y - ui->grab_offset - track.y) / way * range,
                  view.height);
    }
    thumb = ui_inset(thumb, ui_em(0.15f), 2);
    gft_draw->rect(thumb,
                   ui->active == scroll->id || ui_hovers(track) ? theme->faint : theme->hover,
                   thumb.width / 2);
}

void ui_close_region(double content) {
    const ui_region *region = ui_current();
    ui_scroll *scroll = &ui->scrolls.items[region->scroll];
    scroll->content = content;
    if (region->bar > 0 && content > region->view.height) {
        if (ui->wheel != 0 && ui_hovers(region->view)) {
            scroll_to(scroll, scroll->offset - ui->wheel * ui_em(4), region->view.height);
            ui->wheel = 0;
        }
        run_scroll_bar(scroll, region->view);
    }
    ui->id_depth = region->id_depth;
    if (--ui->depth) {
        ui_set_clip(ui_current()->clip);
    }
}

void ui_reveal(gft_rect rect) {
    for (uint32_t depth = ui->depth; depth-- > 0;) {
        const gft_rect view = ui->regions[depth].view;
        const float below = rect.y + rect.height - (view.y + view.height);
        const float shift = gft_min(rect.y - view.y, gft_max(below, 0));
        ui->scrolls.items[ui->regions[depth].scroll].offset += shift;
        rect.y -= shift;
    }
}

float ui_line_width(void) {
    const ui_region *region = ui_current();
    return gft_max(region->view.width - region->indent - gft_max(region->indent, region->bar + 2),
                   0);
}

void ui_end_row(void) {
    ui_region *region = ui_current();
    if (region->cell) {
        region->y += region->row_height > 0 ? region->row_height : region->tallest + UI_GAP;
        region->row++;
    }
    region->cells = region->row_height > 0 ? region->cells : 0;
    region->cell = 0;
    region->cell_x = region->tallest = 0;
}

void ui_row(uint32_t count, const float *widths) {
    if (!ui->depth || count == 0) {
        return;
    }
    if (count > GFT_UI_MAX_COLUMNS) {
        ui_report_misuse("a row or a table has more than 16 columns; the rest go below");
        count = GFT_UI_MAX_COLUMNS;
    }
    ui_end_row();
    ui_region *region = ui_current();
    const float whole = ui_line_width() - UI_GAP * (float)(count - 1);
    float rest = whole, sharing = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float width = widths && widths[i] > 0 ? widths[i] : 0;
        region->widths[i] = width > 1 ? width : gft_round(width * whole);
        rest -= region->widths[i];
        sharing += width == 0 ? 1.0f : 0.0f;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!widths || !(widths[i] > 0)) {
            region->widths[i] = gft_round(gft_max(rest, 0) / gft_max(sharing, 1));
        }
    }
    region->cells = count;
}

gft_rect ui_place(float height) {
    if (!ui_in_panel()) {
        return (gft_rect){0};
    }
    ui_region *region = ui_current();
    ui_set_clip(region->clip); // each module has its own pen, and a panel may be filled by several
    if (region->cells == 0) {
        ui_row(1, NULL);
    }
    height = region->row_height > 0 ? region->row_height : height > 0 ? height : UI_CONTROL_HEIGHT;
    const gft_rect rect = {region->view.x + region->indent + region->cell_x, region->y,
                           region->widths[region->cell], height};
    region->cell_x += rect.width + UI_GAP;
    region->tallest = gft_max(region->tallest, height);
    if (region->row_height > 0) { // each cell of a table is a scope of its own
        ui->ids[region->id_depth + 1] = gft_hash_add(
            gft_hash_add(ui->scrolls.items[region->scroll].id, region->row), region->cell);
    }
    if (++region->cell == region->cells) {
        ui_end_row();
    }
    return rect;
}

void ui_push_id(uint64_t id) {
    if (!ui->depth) {
        ui_report_misuse("`push_id` has no effect outside a panel");
    } else if (ui->id_depth - ui->depth < GFT_UI_MAX_IDS) {
        add_id(id);
    } else {
        ui_report_misuse("ids are nested more than 64 deep, or a `pop_id` is missing");
        ui_current()->excess_ids++;
    }
}

void ui_pop_id(void) {
    if (ui->depth && ui_current()->excess_ids) {
        ui_current()->excess_ids--;
    } else if (ui->depth && ui->id_depth > ui_current()->id_depth + 1) {
        ui->id_depth--;
    }
}
