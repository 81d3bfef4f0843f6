// A held game does not update, so what it drew in its last frame is carried from frame to frame.
// Tools and RENDER hooks draw afresh.
#include "held.h"

#include "state.h"

#include <graft/frame.h>

static void keep_games_commands(draw_command_buffer *buffer) {
    uint32_t kept = 0, characters = 0;
    gft_module author = {0};
    bool stays = false;
    for (uint32_t i = 0; i < buffer->commands.count; i++) {
        draw_command command = buffer->commands.items[i];
        const uint32_t end = i + 1 < buffer->commands.count ? buffer->commands.items[i + 1].text
                                                            : buffer->characters.count;
        stays = gft_same(command.author, author) ? stays : gft_module_is_game(command.author);
        author = command.author;
        const uint32_t size = end - command.text;
        if (stays && size) {
            memmove(buffer->characters.items + characters, buffer->characters.items + command.text,
                    size);
        }
        if (stays) {
            command.text = characters;
            characters += size;
            buffer->commands.items[kept++] = command;
        }
    }
    buffer->commands.count = kept;
    buffer->characters.count = characters;
    buffer->pen = (draw_command){0};
}

// A hold may begin within the frame after the one that was drawn.
static void carry_over(void) {
    const gft_time *time = gft_frame->time();
    if (!time->held || time->editing || time->frame - drawing->updated_frame > 1) {
        return;
    }
    for (uint32_t i = 1; i < drawing->buffers.count; i += 2) {
        draw_command_buffer *buffer = &drawing->buffers.items[i];
        if (buffer->tick == drawing->updated_tick) {
            keep_games_commands(buffer);
            buffer->tick = time->frames_run + 1;
        }
    }
    drawing->updated_tick = time->frames_run + 1;
}

static void note_update(void) {
    const gft_time *time = gft_frame->time();
    if (!time->held) {
        drawing->updated_tick = time->frames_run + 1;
        drawing->updated_frame = time->frame;
    }
}

// A step of this number may have drawn before.
static void forget_steps(void) {
    for (uint32_t i = 0; !gft_frame->time()->extra_step && i < drawing->buffers.count; i += 2) {
        drawing->buffers.items[i].tick = 0;
        drawing->buffers.items[i].commands.count = 0;
    }
}

void held_attach(void) {
    gft_frame->bracket(GFT_PHASE_RELOAD, "carry_over", carry_over, NULL);
    gft_frame->bracket(GFT_PHASE_STEP, "forget_steps", forget_steps, NULL);
    gft_frame->bracket(GFT_PHASE_UPDATE, "note_update", note_update, NULL);
}
