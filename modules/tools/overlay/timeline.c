// The timeline's bar: its marks, the slider that seeks, and the buttons for steps and loops.
#include "state.h"

#include <inttypes.h>

enum { NOTICE_SECONDS = 6, MARK_WIDTH = 3, NEAR_MARK = 5 };
// Of the bar, in multiples of the text size.
enum { HEIGHT = 8, LEAST_WIDTH = 30 };

static gft_color color_of(gft_mark_kind kind) {
    return kind == GFT_MARK_SWAP    ? OVERLAY_GOOD
           : kind == GFT_MARK_SLOW  ? OVERLAY_WARNING
           : kind == GFT_MARK_EDIT  ? gft_ui->theme()->focus
           : kind == GFT_MARK_FAULT ? OVERLAY_BAD
                                    : gft_color_hex(0xd58cff);
}

static float x_of(const gft_timeline_status *status, gft_rect strip, uint64_t frame) {
    const float whole = gft_max((float)(status->last_frame - status->first_frame), 1);
    const float part = frame > status->first_frame ? (float)(frame - status->first_frame) : 0;
    return strip.x + gft_min(part / whole, 1) * strip.width;
}

// Returns the words for the mark at which the game is held, if any.
static const char *show_marks(const gft_timeline_status *status) {
    const gft_rect strip = gft_ui->place(overlay_em(0.7f));
    const bool is_looping = status->mode == GFT_TIMELINE_LOOPING;
    if (is_looping || overlay->has_loop_start) {
        const float from =
            x_of(status, strip, is_looping ? status->loop_from : overlay->loop_start);
        const float to = x_of(status, strip, is_looping ? status->loop_to : status->frame);
        gft_draw->rect((gft_rect){gft_min(from, to), strip.y, gft_abs(to - from) + 1, strip.height},
                       gft_ui->theme()->accent, 0);
    }
    const char *words = "";
    const float here = x_of(status, strip, status->frame);
    gft_timeline_mark mark;
    for (uint32_t i = 0; gft_timeline->mark_at(i, &mark); i++) {
        const float x = x_of(status, strip, mark.frame), width = overlay_pixels(MARK_WIDTH);
        gft_draw->rect((gft_rect){x - width / 2, strip.y, width, strip.height}, color_of(mark.kind),
                       0);
        if (gft_frame->time()->held && gft_abs(here - x) <= overlay_pixels(NEAR_MARK)) {
            words = overlay_format("Frame %" PRIu64 ": %s %s  ·  ", mark.frame,
                                   overlay_constant(gft_type_of(gft_mark_kind), &mark.kind),
                                   gft_name_text(mark.name));
        }
    }
    return words;
}

static void seek_frame(uint64_t frame) {
    overlay_queue("seek", "{\"frame\": %" PRIu64 "}", frame);
}

static void show_slider(const gft_timeline_status *status) {
    float frame = (float)status->frame;
    if (gft_ui->slider("##frame", &frame, (float)status->first_frame, (float)status->last_frame)) {
        const uint64_t wanted = (uint64_t)gft_round(frame);
        if (wanted != status->frame) {
            seek_frame(wanted < status->first_frame  ? status->first_frame
                       : wanted > status->last_frame ? status->last_frame
                                                     : wanted);
        }
    }
}

// One button marks where a loop begins, then where it ends, and then ends it.
static void show_loop_button(const gft_timeline_status *status) {
    const bool is_looping = status->mode == GFT_TIMELINE_LOOPING;
    overlay->has_loop_start &= !is_looping && overlay->loop_start >= status->first_frame &&
                               overlay->loop_start <= status->last_frame;
    if (!gft_ui->option(is_looping                ? "End loop##loop"
                        : overlay->has_loop_start ? "Loop to here##loop"
                                                  : "Loop from here##loop",
                        is_looping || overlay->has_loop_start)) {
        return;
    }
    const uint64_t start = overlay->loop_start, here = status->frame;
    if (is_looping) {
        overlay_queue("end_loop", "{}");
    } else if (overlay->has_loop_start && start != here) {
        overlay_queue("loop", "{\"from_frame\": %" PRIu64 ", \"to_frame\": %" PRIu64 "}",
                      start < here ? start : here, start < here ? here : start);
    }
    overlay->has_loop_start = !is_looping && !overlay->has_loop_start;
    overlay->loop_start = here;
}

static void show_words(const gft_timeline_status *status, const char *of_mark) {
    gft_ui->row(1, NULL);
    const double seconds = (double)(status->last_step - status->step) / GFT_STEPS_PER_SECOND;
    if (status->mode == GFT_TIMELINE_WAITING) {
        overlay_print(OVERLAY_BAD, "%sWaiting for the next build", of_mark);
    } else if (status->mode == GFT_TIMELINE_LOOPING) {
        overlay_print(OVERLAY_WARNING, "%s",
                      gft_is_null(gft_inspect->paths().entity)
                          ? "Choose an entity to see its path"
                          : "Save a file, and this span runs on it");
    } else if (status->mode == GFT_TIMELINE_SOUGHT && status->step < status->last_step) {
        overlay_print(OVERLAY_WARNING, "%sPlaying on drops the %.2f s that follow", of_mark,
                      seconds);
    } else {
        overlay_print(OVERLAY_FAINT, "%" PRIu64 " frames of history, in %" PRIu64 " MiB",
                      status->last_frame - status->first_frame, (status->bytes >> 20) + 1);
    }
}

static void show_buttons(const gft_timeline_status *status) {
    gft_ui->row(5, (const float[]){0.13f, 0.17f, 0.17f, 0.265f, 0});
    if (gft_ui->button("Back") && status->frame > status->first_frame) {
        seek_frame(status->frame - 1);
    }
    if (gft_ui->button("Forward")) {
        overlay_queue("step", "{}");
    }
    const bool is_held = gft_frame->time()->held;
    if (gft_ui->option(is_held ? "Play on##hold" : "Hold##hold", is_held)) {
        if (is_held || status->mode == GFT_TIMELINE_LOOPING) {
            overlay_queue(is_held ? "resume" : "pause", "{}");
        } else {
            seek_frame(status->frame);
        }
    }
    show_loop_button(status);
    overlay->wants_recording |= gft_ui->button("Keep recording");
}

void overlay_show_timeline(void) {
    const gft_timeline_status status = gft_timeline->status();
    if (status.mode == GFT_TIMELINE_OFF) {
        return;
    }
    const gft_rect room = overlay->room;
    const float height = overlay_em(HEIGHT), left = room.x + room.width + room.x;
    const gft_rect corner = {left, room.y + room.height - height,
                             gft_draw->size(GFT_PLANE_WINDOW).x - left - room.x, height};
    if (corner.width >= overlay_em(LEAST_WIDTH)
            ? overlay_begin_at("timeline", corner)
            : overlay->tab == OVERLAY_FRAMES && overlay_begin("timeline", height)) {
        const char *of_mark = show_marks(&status);
        show_slider(&status);
        show_buttons(&status);
        show_words(&status, of_mark);
        gft_ui->end();
    }
}

static void record(void) {
    gft_path path;
    gft_error error;
    const bool kept = gft_timeline->keep(NULL, &path, &error);
    if (kept) {
        gft_fail(&error, "to see the last stretch again, run with --replay %s", path.text);
    }
    gft_log_info("%s", error.message);
    (void)snprintf(overlay->notice, sizeof overlay->notice, "%s: %.990s",
                   kept ? "Kept" : "Not kept", error.message);
    overlay->notice_seconds = NOTICE_SECONDS;
}

void overlay_keep_recording(void) {
    if (overlay->wants_recording) {
        overlay->wants_recording = false;
        record();
    }
    if (overlay->notice_seconds <= 0) {
        return;
    }
    overlay->notice_seconds -= gft_frame->time()->real_dt;
    const float window = gft_draw->size(GFT_PLANE_WINDOW).x,
                width = gft_min(overlay_em(32), window);
    const float top = (float)gft_renderer->banner_height() + overlay_em(0.4f);
    if (overlay_begin_at(
            "notice", (gft_rect){gft_max(window - width - overlay_em(0.4f), 0), top, width, 0})) {
        gft_ui->label(overlay->notice);
        gft_ui->end();
    }
}
