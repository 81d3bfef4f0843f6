// The draw module: collects 2D and debug drawing for a renderer. It calls no GL.
#include "camera.h"
#include "canvas.h"
#include "commands.h"
#include "compose.h"
#include "held.h"
#include "text/text.h"

#include <graft/events.h>
#include <graft/jobs.h>
#include <graft/scene.h>
#include <graft/system.h>
#include <graft/window.h>

GFT_SYSTEM(turn_flipbooks, write(gft_flipbook, book), write(gft_sprite, sprite)) {
    const float count = gft_clamp((float)book->count, 1, 1e6f);
    book->time += dt;
    if (book->loop && book->rate > 0 && book->time * book->rate >= count) {
        book->time = fmodf(book->time, count / book->rate);
    }
    const float shown = (float)book->first + gft_clamp(book->time * book->rate, 0, count - 1);
    sprite->frame = (int)gft_clamp(shown, 0, 1e9f);
}

static void init(void) {
    const gft_allocator heap = gft_memory->heap();
    const gft_options *options = gft_host->options();
    drawing->buffers.allocator = drawing->tracks.allocator = heap;
    drawing->picture = (gft_vec2){(float)(options->width ? options->width : GFT_USUAL_WIDTH),
                                  (float)(options->height ? options->height : GFT_USUAL_HEIGHT)};
    if (!gft_array_resize(&drawing->buffers, 2 * gft_jobs->workers())) {
        gft_module_fail("out of memory");
        return;
    }
    for (uint32_t i = 0; i < drawing->buffers.count; i++) {
        draw_command_buffer *buffer = &drawing->buffers.items[i];
        buffer->commands.allocator = buffer->characters.allocator = heap;
    }
}

static void attach(void) {
    const gft_term canvas = GFT_TERM(READ, gft_canvas);
    drawing->canvases = gft_ecs->query(&canvas, 1);
    drawing->canvas_views = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_canvas_view), 1);
    drawing->pixel_arts = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_pixel_art), 1);
    gft_ecs->system(&turn_flipbooks);
    held_attach();
    camera_attach();
    if (!text_attach()) {
        gft_module_fail("out of memory");
    }
}

static const gft_draw_api functions = {
    commands_pen,       commands_rect,        commands_outline, commands_line,  commands_image,
    commands_text,      text_measure,         canvas_size,      canvas_convert, commands_debug_line,
    commands_debug_box, commands_debug_label, compose,          text_carets};

GFT_MODULE(draw, uses(memory), uses(resource), uses(ecs), uses(frame), uses(events), uses(jobs),
           optional(window), optional(shaping), settings(settings), provides(draw, functions),
           state(drawing), init, attach, not_saved, optional(scene),
           components(gft_canvas, gft_canvas_view, gft_sprite, gft_flipbook, gft_text,
                      gft_text_outline, gft_camera_2d, gft_canvas_layer, gft_pixel_art, gft_repeat,
                      gft_nine_slice, gft_sprite_effect));
