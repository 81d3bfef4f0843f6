// Scrolling tables and lists, of which only the rows in view are ever made.
#include "state.h"

#include <math.h>

#define ROW_HEIGHT ui_em(1.35f)

static float table_height(const gft_ui_table *table, float head) {
    const ui_region *outer = ui_current();
    if (table->visible_rows || ui->fits_content) {
        const uint32_t usual = table->rows < 8 ? table->rows + !table->rows : 8;
        return head + (float)(table->visible_rows ? table->visible_rows : usual) * ROW_HEIGHT;
    }
    return gft_max(outer->top + outer->view.height - outer->y, head + 3 * ROW_HEIGHT);
}

static void reveal_row(ui_scroll *scroll, int row, float height) {
    const double top = (double)row * ROW_HEIGHT, lowest = top + ROW_HEIGHT - height;
    scroll->offset = scroll->offset > top ? top : scroll->offset < lowest ? lowest : scroll->offset;
}

// The arrows move the selection, or else scroll, and leave the table only from its ends.
static bool run_rows(const gft_ui_table *table, ui_scroll *scroll, gft_rect view,
                     ui_interaction *interaction) {
    const int last = (int)table->rows - 1;
    const int row = table->selected ? *table->selected : -1;
    const bool can_go_up = table->selected ? row > 0 : scroll->offset > 0;
    const bool can_go_down =
        table->selected ? row < last : scroll->offset < scroll->content - view.height;
    view.width -= scroll->content > view.height ? ui_em(0.6f) : 0;
    *interaction = ui_interact(scroll->id ^ 2, view,
                               (uint32_t)can_go_up << UI_UP | (uint32_t)can_go_down << UI_DOWN);
    const int move = interaction->focused ? (ui->action == UI_DOWN) - (ui->action == UI_UP) : 0;
    if (!table->selected) {
        scroll->offset += (double)move * ROW_HEIGHT;
        return false;
    }
    const double under = (ui->local_pointer.y - view.y + scroll->offset) / ROW_HEIGHT;
    if (interaction->held && ui->action == UI_PRESS && under < table->rows) {
        *table->selected = (int)under;
        return true;
    }
    if (move && last >= 0) {
        *table->selected = row < 0 || row + move < 0 ? 0 : row + move > last ? last : row + move;
        reveal_row(scroll, *table->selected, view.height);
        return true;
    }
    return interaction->focused && ui->action == UI_CONFIRM && row >= 0 && row <= last;
}

static void paint_head(const gft_ui_table *table, gft_rect rect) {
    ui_region *region = ui_current();
    const gft_rect clip = region->clip;
    region->clip = gft_rect_overlap(rect, ui->regions[ui->depth - 2].clip);
    float x = rect.x + region->indent;
    for (uint32_t i = 0; i < region->cells; x += region->widths[i++] + UI_GAP) {
        ui_paint_label(table->columns[i].title ? table->columns[i].title : "",
                       (gft_rect){x, rect.y, region->widths[i], ROW_HEIGHT},
                       table->columns[i].align, theme->faint);
    }
    region->clip = clip;
    ui_set_clip(clip);
}

static void paint_rows(const gft_ui_table *table, gft_ui_rows rows) {
    const ui_region *region = ui_current();
    gft_rect rect = {region->view.x + 2, region->y, region->view.width - region->bar - 4,
                     ROW_HEIGHT};
    const gft_color tint = {theme->accent.r, theme->accent.g, theme->accent.b, 0.35f};
    for (uint32_t row = rows.first; row < rows.end; row++, rect.y += ROW_HEIGHT) {
        if (table->selected && (*table->selected == (int)row || ui_hovers(rect))) {
            gft_draw->rect(rect, *table->selected == (int)row ? tint : theme->control,
                           UI_RADIUS / 2);
        } else if (row % 2 && table->column_count > 1) {
            gft_draw->rect(rect, theme->panel, 0);
        }
    }
}

// NULL if the table cannot be shown. Its `end_table` then closes nothing.
static ui_scroll *find_table_scroll(const char *name) {
    if (!ui_in_panel()) {
        return NULL;
    }
    const bool too_deep = ui->depth == GFT_UI_MAX_DEPTH;
    ui_scroll *scroll = too_deep ? NULL : ui_scroll_of(ui_id(name));
    if (!scroll) {
        ui_report_misuse(too_deep
                             ? "tables are nested more than 15 deep, or an `end_table` is missing"
                             : "out of memory");
        ui_current()->excess_tables++;
    }
    return scroll;
}

gft_ui_rows ui_begin_table(const char *name, const gft_ui_table *given) {
    gft_ui_table table;
    gft_desc_copy(gft_ui_table, &table, given);
    ui_scroll *scroll = find_table_scroll(name);
    if (!scroll) {
        return (gft_ui_rows){0};
    }
    float widths[GFT_UI_MAX_COLUMNS] = {0}, head = 0;
    for (uint32_t i = 0; i < table.column_count && i < GFT_UI_MAX_COLUMNS; i++) {
        widths[i] = table.columns[i].width;
        head = table.columns[i].title ? ROW_HEIGHT : head;
    }
    const gft_rect rect = ui_place(table_height(&table, head));
    const gft_rect view = {rect.x, rect.y + head, rect.width, gft_max(rect.height - head, 0)};
    const bool at_end = scroll->offset >= scroll->content - view.height - 1;
    scroll->content = (double)table.rows * ROW_HEIGHT;
    scroll->offset =
        table.follow_end && at_end ? fmax(scroll->content - view.height, 0) : scroll->offset;
    if (table.reveal && table.selected && *table.selected >= 0) {
        reveal_row(scroll, *table.selected, view.height);
    }
    ui_interaction interaction;
    gft_ui_rows rows = {.chosen = run_rows(&table, scroll, view, &interaction)};
    ui_paint_control(view, theme->well, interaction);
    ui_open_region(scroll, view, UI_GAP);
    const double end = (scroll->offset + view.height) / ROW_HEIGHT + 1;
    rows.first = (uint32_t)(scroll->offset / ROW_HEIGHT);
    rows.end = end < table.rows ? (uint32_t)end : table.rows;
    ui_row(table.column_count ? table.column_count : 1, widths);
    ui_region *region = ui_current();
    region->row_height = ROW_HEIGHT;
    region->row = rows.first;
    region->y = view.y - gft_round((float)(scroll->offset - (double)rows.first * ROW_HEIGHT));
    if (head > 0) {
        paint_head(&table, rect);
    }
    paint_rows(&table, rows);
    return rows;
}

void ui_end_table(void) {
    if (ui->depth && ui_current()->excess_tables) {
        ui_current()->excess_tables--;
    } else if (ui->depth > 1) {
        ui_close_region(ui->scrolls.items[ui_current()->scroll].content);
    }
}

bool ui_list(const char *name, const char *const *items, uint32_t count, int *selected,
             uint32_t visible_rows) {
    gft_ui_table table = {.rows = count, .visible_rows = visible_rows};
    table.selected = selected;
    const gft_ui_rows rows = ui_begin_table(name, &table);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        ui_label(items[row]);
    }
    ui_end_table();
    return rows.chosen;
}
