// The bar at the top and the line of help at the bottom, and the places of the panels between them.
#include "state.h"

// In multiples of the text size.
#define LEFT_WIDTH 18.0f
#define RIGHT_WIDTH 23.0f
#define BAR_HEIGHT 3.0f

void toolbar_switch_mode(bool resumes) {
    editor->has_bar = true;
    editor->has_panels = false;
    request_plain(gft_frame->time()->editing ? "play" : "edit",
                  resumes && gft_frame->time()->editing ? "{\"resume\": true}" : "{}");
}

// Ctrl+Z after Ctrl+S takes back the last edit, as it does in other editors.
void toolbar_keep_all(void) {
    if (gft_inspect->edits().unkept) {
        request_plain("keep", "{\"undoable\": false}");
    } else {
        panel_notice(false, "The files have every edit.");
    }
}

static void show_mode_buttons(const gft_edit_status *status) {
    if (gft_ui->option(editor->is_editing ? "Play##mode" : "Stop##mode", !editor->is_editing)) {
        toolbar_switch_mode(false);
    }
    if (!editor->is_editing) {
        editor->has_panels ^= gft_ui->option("Panels", editor->has_panels);
    } else if (!status->can_resume) {
        gft_ui->place(0);
    } else if (gft_ui->button("Resume")) {
        toolbar_switch_mode(true);
    }
}

static void show_tools(void) {
    static const char *const titles[] = {"Select", "Move", "Turn", "Scale"};
    for (uint32_t tool = 0; tool < GFT_COUNT(titles); tool++) {
        editor->tool = gft_ui->option(titles[tool], editor->tool == (editor_tool)tool)
                           ? (editor_tool)tool
                           : editor->tool;
    }
    editor->is_local ^= gft_ui->option("Local", editor->is_local);
    editor->snaps ^= gft_ui->option("Snap", editor->snaps);
    if (gft_ui->button("Drop")) {
        transforms_drop();
    }
    if (!editor->is_editing) {
        if (gft_ui->button("Reset")) {
            request_plain("reset_levels", "{}");
        }
        gft_ui->place(0);
        return;
    }
    if (gft_ui->button("Frame")) {
        camera_frame(selection_bounds());
    }
    editor->camera.is_flat ^= gft_ui->option("2D", editor->camera.is_flat);
}

static void show_keep_button(const gft_edit_status *status) {
    char title[32];
    (void)snprintf(title, sizeof title, "%s##keep", status->unkept ? "Keep •" : "Kept");
    if (gft_ui->option(title, status->unkept)) {
        toolbar_keep_all();
    }
}

static void show_full_bar(gft_rect rect, const gft_edit_status *status) {
    const float fit = gft_min(rect.width / editor_em(66), 1), wide = fit * editor_em(4.4f),
                narrow = fit * editor_em(3.6f);
    if (!panel_begin("bar", rect)) {
        return;
    }
    gft_ui->row(GFT_UI_MAX_COLUMNS,
                (const float[]){wide, wide, 0, narrow, narrow, narrow, narrow, narrow, narrow,
                                narrow, narrow, narrow, 0, narrow, narrow, wide});
    show_mode_buttons(status);
    gft_ui->place(0);
    show_tools();
    gft_ui->place(0);
    if (gft_ui->button("Undo")) {
        request_plain("undo", "{}");
    }
    if (gft_ui->button("Redo")) {
        request_plain("redo", "{}");
    }
    show_keep_button(status);
    gft_ui->end();
}

static void show_small_bar(gft_rect rect, const gft_edit_status *status) {
    const float width = editor_em(17);
    if (panel_begin("small bar",
                    (gft_rect){rect.x + (rect.width - width) / 2, rect.y, width, rect.height})) {
        gft_ui->row(4, (const float[]){0, 0, 0, editor_em(1.6f)});
        show_mode_buttons(status);
        show_keep_button(status);
        editor->has_bar = !gft_ui->button("×");
        gft_ui->end();
    }
}

static const char *help(void) {
    if (editor->drag.kind >= EDITOR_DRAG_SURFACE) {
        return "Ctrl: snap the other way   Escape: cancel";
    }
    if (camera_is_flying()) {
        return "W A S D: fly   Q E: down and up   Shift: faster";
    }
    if (!editor->is_editing) {
        return "The game is running. F10: stop and edit   Shift+F10: hide these panels   Ctrl+S: "
               "keep";
    }
    return editor->camera.is_flat
               ? "F10: play   Q W E R: tools   Middle or right drag: pan   Wheel: zoom   F: frame  "
                 " Ctrl+D: duplicate   F2: rename   Ctrl+Z: undo   Ctrl+S: keep"
               : "F10: play   Q W E R: tools   Middle drag: orbit, with Shift: pan   Right drag: "
                 "look and fly   F: frame   Page Down: drop   Ctrl+D: duplicate   Ctrl+Z: undo   "
                 "Ctrl+S: keep";
}

static void show_help(gft_rect rect) {
    const float margin = editor_em(0.6f);
    const gft_pen outer =
        gft_draw->pen((gft_pen){.plane = GFT_PLANE_WINDOW, .layer = GFT_LAYER_OVERLAY - 2});
    gft_draw->rect(rect, gft_ui->theme()->panel, 0);
    panel_text((gft_rect){rect.x + margin, rect.y, rect.width - margin, rect.height}, help(),
               gft_color_hex(0xa8b0c0));
    gft_draw->pen(outer);
}

// It is wrapped within the room, above the line of help.
static void show_notice(void) {
    const float margin = editor_em(0.5f);
    const gft_text_style style = {.size = editor_text_size(),
                                  .color =
                                      editor->is_bad_notice ? EDITOR_BAD : gft_ui->theme()->text,
                                  .wrap = gft_max(editor->room.width - 4 * margin, editor_em(10))};
    const gft_vec2 size = gft_draw->measure(editor->notice, &style);
    const gft_vec2 at = {editor->room.x + 2 * margin,
                         editor->room.y + editor->room.height - size.y - 2 * margin};
    editor->notice_seconds -= gft_min(gft_frame->time()->real_dt, 0.1f);
    const gft_pen outer =
        gft_draw->pen((gft_pen){.plane = GFT_PLANE_WINDOW, .layer = GFT_LAYER_OVERLAY - 2});
    gft_draw->rect(
        (gft_rect){at.x - margin, at.y - margin, size.x + 2 * margin, size.y + 2 * margin},
        gft_ui->theme()->panel, margin / 2);
    gft_draw->text(editor->notice, at, &style);
    gft_draw->pen(outer);
}

// The overlay's panels take the place of those on the left.
static void show_panels(gft_rect between) {
    const float gap = gft_round(editor_pixels(4));
    const float left = gft_min(editor_em(LEFT_WIDTH), gft_round(between.width * 0.27f));
    const float right = gft_min(editor_em(RIGHT_WIDTH), gft_round(between.width * 0.33f)),
                upper = gft_round(between.height * 0.52f);
    editor->room =
        (gft_rect){between.x + left, between.y, between.width - left - right, between.height};
    if (!gft_overlay->is_open()) {
        tree_show((gft_rect){between.x, between.y, left, upper});
        browser_show(
            (gft_rect){between.x, between.y + upper + gap, left, between.height - upper - gap});
    }
    properties_show(
        (gft_rect){between.x + between.width - right, between.y, right, between.height});
}

void toolbar_show(void) {
    const gft_edit_status status = gft_inspect->edits();
    const gft_vec2 window = gft_draw->size(GFT_PLANE_WINDOW);
    const float gap = gft_round(editor_pixels(4)), line = editor_em(1.6f);
    const gft_rect bar = {gap, (float)gft_renderer->banner_height() + gap, window.x - 2 * gap,
                          editor_em(BAR_HEIGHT) + 1};
    const float top = bar.y + bar.height + gap;
    editor->room = (gft_rect){0, top, window.x, window.y - top};
    if (editor->is_editing || editor->has_panels) {
        show_full_bar(bar, &status);
        show_panels((gft_rect){gap, top, bar.width, window.y - line - gap - top});
        show_help((gft_rect){0, window.y - line, window.x, line});
    } else if (editor->has_bar) {
        show_small_bar(bar, &status);
    }
    if (editor->notice_seconds > 0) {
        show_notice();
    }
}
