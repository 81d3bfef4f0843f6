// Notes the calls of a frame and of the last fixed step, on a sheet for each thread. A sheet is
// wiped by the first call that finds it out of date.
#include "commands.h"

#include "text.h"

#include <graft/jobs.h>

bool calls_are_current(uint32_t sheet) {
    const gft_time *time = gft_frame->time();
    return drawing->sheets.items[sheet].tick == (sheet % 2 ? time->frame + 1 : time->steps_run);
}

static draw_sheet *open_sheet(void) {
    const uint32_t worker = gft_jobs->worker();
    GFT_ASSERT(worker != GFT_NO_WORKER); // a background job cannot draw
    const gft_time *time = gft_frame->time();
    const bool in_step = time->phase == GFT_PHASE_STEP;
    draw_sheet *sheet = &drawing->sheets.items[2 * worker + !in_step];
    const uint64_t tick = (in_step ? time->steps_run : time->frame) + 1;
    if (sheet->tick != tick) {
        sheet->tick = tick;
        sheet->commands.count = sheet->characters.count = 0;
        sheet->starved = false;
        sheet->pen = (draw_command){0};
    }
    return sheet;
}

static draw_sheet *take_pen(void) {
    draw_sheet *sheet = open_sheet();
    const gft_module caller = gft_host->caller();
    if (!gft_same(caller, sheet->pen_holder)) {
        sheet->pen_holder = caller;
        sheet->pen = (draw_command){0};
    }
    return sheet;
}

gft_pen calls_pen(gft_pen pen) {
    draw_command *held = &take_pen()->pen;
    const gft_pen before = {
        .plane = held->plane, .layer = held->layer, .clipped = held->clipped, .clip = held->clip};
    *held = (draw_command){
        .plane = pen.plane, .layer = pen.layer, .clipped = pen.clipped, .clip = pen.clip};
    return before;
}

static void note(draw_sheet *sheet, draw_command *command, const char *text) {
    const size_t size = text ? strlen(text) + 1 : 0;
    command->text = sheet->characters.count;
    if (!gft_array_reserve(&sheet->characters, command->text + size) ||
        !gft_array_push(&sheet->commands, *command)) {
        sheet->starved = true;
    } else if (text) {
        memcpy(sheet->characters.items + command->text, text, size);
        sheet->characters.count += (uint32_t)size;
    }
}

static void note_with_pen(draw_command command, const char *text) {
    draw_sheet *sheet = take_pen();
    command.plane = sheet->pen.plane;
    command.layer = sheet->pen.layer;
    command.clipped = sheet->pen.clipped;
    command.clip = sheet->pen.clip;
    note(sheet, &command, text);
}

static draw_command over_rect(draw_kind kind, gft_rect rect, gft_color color) {
    return (draw_command){.kind = kind,
                          .color = color,
                          .from = {rect.x, rect.y, 0},
                          .to = {rect.width, rect.height, 0}};
}

static void note_shape(gft_rect rect, gft_color color, float radius, float thickness) {
    draw_command command = over_rect(DRAW_SHAPE, rect, color);
    command.radius = radius;
    command.thickness = thickness;
    if (rect.width > 0 && rect.height > 0) {
        note_with_pen(command, NULL);
    }
}

void calls_rect(gft_rect rect, gft_color color, float radius) {
    note_shape(rect, color, radius, 0);
}

void calls_outline(gft_rect rect, gft_color color, float radius, float thickness) {
    if (thickness > 0) {
        note_shape(rect, color, radius, thickness);
    }
}

void calls_line(gft_vec2 from, gft_vec2 to, gft_color color, float thickness) {
    note_with_pen((draw_command){.kind = DRAW_LINE,
                                 .color = color,
                                 .from = {from.x, from.y, 0},
                                 .to = {to.x, to.y, 0},
                                 .thickness = thickness},
                  NULL);
}

void calls_image(gft_image image, gft_rect rect, const gft_image_style *style) {
    const gft_image_style given = style ? *style : (gft_image_style){0};
    draw_command command = over_rect(DRAW_IMAGE, rect, color_or_white(given.tint));
    command.resource = gft_handle_of(image);
    command.region = given.region;
    command.rotation = given.rotation;
    command.pixel_exact = given.pixel_exact;
    note_with_pen(command, NULL);
}

void calls_text(const char *text, gft_vec2 at, const gft_text_style *style) {
    const gft_text_style full = text_style_or_default(style);
    note_with_pen((draw_command){.kind = DRAW_TEXT,
                                 .color = full.color,
                                 .from = {at.x, at.y, 0},
                                 .resource = gft_handle_of(full.font),
                                 .size = full.size,
                                 .wrap = full.wrap,
                                 .align = full.align,
                                 .vertical_align = full.vertical_align,
                                 .bold = full.bold,
                                 .monospace = full.monospace},
                  text ? text : "");
}

static void note_debug(draw_command command, const char *text) {
    command.plane = GFT_PLANE_WINDOW;
    command.layer = GFT_LAYER_DEBUG + (text != NULL);
    note(open_sheet(), &command, text);
}

void calls_debug_line(gft_vec3 from, gft_vec3 to, gft_color color) {
    note_debug((draw_command){.kind = DRAW_DEBUG_LINE, .color = color, .from = from, .to = to},
               NULL);
}

static gft_vec3 corner_of(gft_box box, int number) {
    return (gft_vec3){number & 1 ? box.max.x : box.min.x, number & 2 ? box.max.y : box.min.y,
                      number & 4 ? box.max.z : box.min.z};
}

void calls_debug_box(gft_box box, gft_color color) {
    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 1; axis < 8; axis *= 2) {
            if (!(corner & axis)) {
                calls_debug_line(corner_of(box, corner), corner_of(box, corner | axis), color);
            }
        }
    }
}

void calls_debug_label(gft_vec3 at, const char *text, gft_color color) {
    note_debug((draw_command){.kind = DRAW_DEBUG_LABEL, .color = color, .from = at},
               text ? text : "");
}
