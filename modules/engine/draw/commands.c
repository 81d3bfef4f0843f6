// Records the drawing calls of a frame and of the last fixed step, in command buffers for each
// thread. A buffer is emptied by the first call that finds it out of date.
#include "commands.h"

#include "text/text.h"

#include <graft/jobs.h>

bool commands_are_current(uint32_t buffer) {
    const gft_time *time = gft_frame->time();
    return drawing->buffers.items[buffer].tick ==
           (buffer % 2 ? time->frames_run + 1 : time->steps_run);
}

static draw_command_buffer *current_buffer(void) {
    const uint32_t worker = gft_jobs->worker();
    GFT_ASSERT(worker != GFT_NO_WORKER); // a background job cannot draw
    const gft_time *time = gft_frame->time();
    const bool in_step = time->phase == GFT_PHASE_STEP;
    draw_command_buffer *buffer = &drawing->buffers.items[2 * worker + !in_step];
    const uint64_t tick = (in_step ? time->steps_run : time->frames_run) + 1;
    if (buffer->tick != tick && !time->extra_step) {
        buffer->tick = tick;
        buffer->commands.count = buffer->characters.count = 0;
        buffer->out_of_memory = false;
        buffer->pen = (draw_command){0};
    }
    return buffer;
}

static draw_command_buffer *claim_pen(void) {
    draw_command_buffer *buffer = current_buffer();
    const gft_module caller = gft_host->caller();
    if (!gft_same(caller, buffer->pen_holder)) {
        buffer->pen_holder = caller;
        buffer->pen = (draw_command){0};
    }
    return buffer;
}

gft_pen commands_pen(gft_pen pen) {
    draw_command *held = &claim_pen()->pen;
    const gft_pen before = {
        .plane = held->plane, .layer = held->layer, .clipped = held->clipped, .clip = held->clip};
    *held = (draw_command){
        .plane = pen.plane, .layer = pen.layer, .clipped = pen.clipped, .clip = pen.clip};
    return before;
}

static void record(draw_command_buffer *buffer, draw_command *command, const char *text,
                   gft_module author) {
    const gft_time *time = gft_frame->time();
    if (time->extra_step) {
        return;
    }
    command->author = time->phase < GFT_PHASE_RENDER ? author : (gft_module){0};
    const size_t size = text ? strlen(text) + 1 : 0;
    command->text = buffer->characters.count;
    if (!gft_array_reserve(&buffer->characters, command->text + size) ||
        !gft_array_push(&buffer->commands, *command)) {
        buffer->out_of_memory = true;
    } else if (text) {
        memcpy(buffer->characters.items + command->text, text, size);
        buffer->characters.count += (uint32_t)size;
    }
}

static void record_with_pen(draw_command command, const char *text) {
    draw_command_buffer *buffer = claim_pen();
    command.plane = buffer->pen.plane;
    command.layer = buffer->pen.layer;
    command.clipped = buffer->pen.clipped;
    command.clip = buffer->pen.clip;
    record(buffer, &command, text, buffer->pen_holder);
}

static draw_command over_rect(draw_kind kind, gft_rect rect, gft_color color) {
    return (draw_command){.kind = kind,
                          .color = color,
                          .from = {rect.x, rect.y, 0},
                          .to = {rect.width, rect.height, 0}};
}

static void record_shape(gft_rect rect, gft_color color, float radius, float thickness) {
    draw_command command = over_rect(DRAW_SHAPE, rect, color);
    command.radius = radius;
    command.thickness = thickness;
    if (rect.width > 0 && rect.height > 0) {
        record_with_pen(command, NULL);
    }
}

void commands_rect(gft_rect rect, gft_color color, float radius) {
    record_shape(rect, color, radius, 0);
}

void commands_outline(gft_rect rect, gft_color color, float radius, float thickness) {
    if (thickness > 0) {
        record_shape(rect, color, radius, thickness);
    }
}

void commands_line(gft_vec2 from, gft_vec2 to, gft_color color, float thickness) {
    record_with_pen((draw_command){.kind = DRAW_LINE,
                                   .color = color,
                                   .from = {from.x, from.y, 0},
                                   .to = {to.x, to.y, 0},
                                   .thickness = thickness},
                    NULL);
}

void commands_image(gft_image image, gft_rect rect, const gft_image_style *style) {
    const gft_image_style given = style ? *style : (gft_image_style){0};
    draw_command command = over_rect(DRAW_IMAGE, rect, color_or_white(given.tint));
    command.resource = gft_handle_of(image);
    command.region = given.region;
    command.rotation = given.rotation;
    command.pixel_exact = given.pixel_exact;
    command.entity = given.entity;
    record_with_pen(command, NULL);
}

void commands_text(const char *text, gft_vec2 at, const gft_text_style *style) {
    const gft_text_style full = text_style_or_default(style);
    record_with_pen((draw_command){.kind = DRAW_TEXT,
                                   .color = full.color,
                                   .from = {at.x, at.y, 0},
                                   .resource = gft_handle_of(full.font),
                                   .size = full.size,
                                   .wrap = full.wrap,
                                   .align = full.align,
                                   .vertical_align = full.vertical_align,
                                   .bold = full.bold,
                                   .monospace = full.monospace,
                                   .thickness = full.outline,
                                   .outline_color = full.outline_color},
                    text ? text : "");
}

static void record_debug(draw_command command, const char *text) {
    command.plane = GFT_PLANE_WINDOW;
    command.layer = GFT_LAYER_DEBUG + (text != NULL);
    record(current_buffer(), &command, text, gft_host->caller());
}

void commands_debug_line(gft_vec3 from, gft_vec3 to, gft_color color) {
    record_debug((draw_command){.kind = DRAW_DEBUG_LINE, .color = color, .from = from, .to = to},
                 NULL);
}

static gft_vec3 corner_of(gft_box box, int number) {
    return (gft_vec3){number & 1 ? box.max.x : box.min.x, number & 2 ? box.max.y : box.min.y,
                      number & 4 ? box.max.z : box.min.z};
}

void commands_debug_box(gft_box box, gft_color color) {
    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 1; axis < 8; axis *= 2) {
            if (!(corner & axis)) {
                commands_debug_line(corner_of(box, corner), corner_of(box, corner | axis), color);
            }
        }
    }
}

void commands_debug_label(gft_vec3 at, const char *text, gft_color color) {
    record_debug((draw_command){.kind = DRAW_DEBUG_LABEL, .color = color, .from = at},
                 text ? text : "");
}
