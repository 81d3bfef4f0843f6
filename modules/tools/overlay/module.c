// The overlay module: F12 opens panels over the game. Closed, it only looks for its keys, and
// draws the paths of a loop and the views of physics.
#include "state.h"

// The widths are in multiples of the text size. The narrow one leaves more of the scene visible.
enum { WIDTH = 42, PHYSICS_TAB_WIDTH = 4, NARROW_WIDTH = 28, MARGIN = 6 };

typedef struct tab {
    const char *title;
    void (*show)(void);
} tab;

static const tab tabs[] = {
    [OVERLAY_FRAMES] = {"Frames", overlay_show_frames},
    [OVERLAY_MODULES] = {"Modules", overlay_show_modules},
    [OVERLAY_RESOURCES] = {"Resources", overlay_show_resources},
    [OVERLAY_MEMORY] = {"Memory", overlay_show_memory},
    [OVERLAY_ENTITIES] = {"Entities", overlay_show_entities},
    [OVERLAY_EVENTS] = {"Events", overlay_show_events},
    [OVERLAY_LOG] = {"Log", overlay_show_log},
    [OVERLAY_PANELS] = {"Panels", overlay_show_panels},
    [OVERLAY_COMMANDS] = {"Commands", overlay_show_commands},
    [OVERLAY_PHYSICS] = {"Physics", overlay_show_physics},
};

static void show_tabs(void) {
    const uint32_t count = gft_shapes ? GFT_COUNT(tabs) : OVERLAY_PHYSICS;
    float widths[GFT_COUNT(tabs)], whole = 0;
    for (uint32_t i = 0; i < count; i++) {
        whole += widths[i] = (float)strlen(tabs[i].title) + 2;
    }
    for (uint32_t i = 0; i < count; i++) {
        widths[i] /= whole;
    }
    gft_ui->row(count, widths);
    for (uint32_t i = 0; i < count; i++) {
        if (gft_ui->option(tabs[i].title, overlay->tab == (overlay_tab)i)) {
            overlay->tab = (overlay_tab)i;
            overlay->error[0] = '\0';
        }
    }
}

static void show_time_controls(const gft_time *time) {
    gft_ui->row(
        5, (const float[]){overlay_em(4.5f), overlay_em(3.5f), overlay_em(3.5f), overlay_em(7), 0});
    if (gft_ui->option(time->paused ? "Resume##pause" : "Pause##pause", time->paused)) {
        overlay_queue(time->paused ? "resume" : "pause", "{}");
    }
    if (gft_ui->button("Step")) {
        overlay_queue("step", "{}");
    }
    float scale = time->scale;
    gft_ui->text("Speed", &(gft_text_style){.color = OVERLAY_FAINT, .align = GFT_ALIGN_END});
    if (gft_ui->slider("##speed", &scale, 0, 2)) {
        const int tenths = (int)gft_round(scale * 10); // since "%f" would go by the locale
        overlay_queue("speed", "{\"scale\": %d.%d}", tenths / 10, tenths % 10);
    }
}

// A replay runs at the speed of its recording, so it has no time controls.
static void show_clock(void) {
    const gft_time *time = gft_frame->time();
    if (gft_journal->file_mode() == GFT_JOURNAL_REPLAYING) {
        gft_ui->row(2, NULL);
        overlay_print(OVERLAY_WARNING, "Replaying");
    } else {
        show_time_controls(time);
    }
    char facts[128];
    (void)snprintf(facts, sizeof facts, "frame %llu  ·  step %llu  ·  %u entities",
                   (unsigned long long)time->frame, (unsigned long long)time->step,
                   gft_ecs->count());
    gft_ui->text(facts, &(gft_text_style){.color = OVERLAY_FAINT, .align = GFT_ALIGN_END});
}

// The dock lies along the left edge, below any banner.
static void show(void) {
    const gft_vec2 window = gft_draw->size(GFT_PLANE_WINDOW);
    const float margin = gft_round(overlay_pixels(MARGIN));
    const float top = (float)gft_renderer->banner_height() + margin;
    const float width = overlay_em(gft_shapes ? WIDTH + PHYSICS_TAB_WIDTH : WIDTH);
    overlay->room =
        (gft_rect){margin, top, gft_min(width, window.x - 2 * margin), window.y - top - margin};
    const float head = 2 * (overlay_em(0.7f) + overlay_em(1.6f)) + overlay_em(0.3f);
    if (overlay_begin("head", head)) {
        show_tabs();
        show_clock();
        gft_ui->end();
    }
    if (overlay->tab == OVERLAY_ENTITIES || overlay->tab == OVERLAY_PANELS ||
        overlay->tab == OVERLAY_PHYSICS) {
        overlay->room.width = gft_min(overlay->room.width, overlay_em(NARROW_WIDTH));
    }
    overlay_show_timeline();
    if (overlay->error[0] && overlay_begin("error", overlay_em(4.6f))) {
        gft_ui->text(overlay->error, &(gft_text_style){.color = OVERLAY_BAD});
        gft_ui->end();
    }
    tabs[(size_t)overlay->tab % GFT_COUNT(tabs)].show();
}

static void take_pointer(bool taken) {
    overlay->took_pointer = taken;
    gft_input->lend_pointer(taken);
}

// Receives the events that no panel has taken.
static bool take_event(const gft_input_event *event) {
    const bool is_press = event->kind == GFT_INPUT_KEY && event->amount > 0;
    if (event->kind == GFT_INPUT_KEY &&
        (event->key == GFT_KEY_LEFT_SHIFT || event->key == GFT_KEY_RIGHT_SHIFT)) {
        const int bit = event->key == GFT_KEY_LEFT_SHIFT ? 1 : 2;
        overlay->shift_keys =
            (uint8_t)(is_press ? overlay->shift_keys | bit : overlay->shift_keys & ~bit);
    }
    if (is_press && event->key == GFT_KEY_F12 && overlay->shift_keys) {
        overlay->wants_recording = true;
        return true;
    }
    if (is_press && event->key == GFT_KEY_F12) {
        overlay->open = !overlay->open;
        take_pointer(overlay->open && gft_input->captures_pointer());
        return true;
    }
    if (event->kind == GFT_INPUT_MOTION) {
        overlay->pointer = event->at;
        return overlay->took_pointer;
    }
    const bool picks = overlay->open && overlay->tab == OVERLAY_ENTITIES && is_press &&
                       event->key == GFT_MOUSE_LEFT && !gft_input->captures_pointer();
    overlay->clicked |= picks;
    return picks || (overlay->took_pointer && is_press && event->key >= GFT_MOUSE_LEFT &&
                     event->key <= GFT_MOUSE_FORWARD);
}

static void init(void) {
    overlay->open = settings->open;
    overlay->tab = settings->tab;
}

static void attach(void) {
    if (!(settings->text_size >= 6 && settings->text_size <= 100)) {
        gft_module_fail("the setting text_size must be from 6 to 100");
        return;
    }
    gft_input->intercept_for_tool("overlay", take_event);
    // After the game's `update`, which is where the commands are run again in a rerun.
    gft_frame->bracket(GFT_PHASE_UPDATE, "commands", overlay_clear_queue, overlay_run_queue);
}

static void update(void) {
    if (overlay->took_pointer && !gft_input->relative()) {
        take_pointer(false);
    }
    overlay_keep_recording();
    overlay_draw_paths();
    overlay_draw_physics();
    if (overlay->open) {
        show();
    }
}

static void shutdown(void) {
    take_pointer(false);
}

static const char *take_error(void) {
    memcpy(overlay->taken_error, overlay->error, sizeof overlay->error);
    overlay->error[0] = '\0';
    return overlay->taken_error;
}

static bool is_open(void) {
    return overlay->open;
}

static const gft_overlay_api api = {.fields = overlay_show_fields,
                                    .take_error = take_error,
                                    .pick = overlay_pick,
                                    .bounds = overlay_bounds,
                                    .outline = overlay_outline,
                                    .is_open = is_open};

GFT_MODULE(overlay, provides(overlay, api), uses(types), uses(inspect), uses(ui), uses(draw),
           uses(input), uses(renderer), uses(ecs), uses(scene), uses(resource), uses(memory),
           uses(frame), uses(events), uses(json), uses(platform), uses(journal), uses(timeline),
           optional(spatial), optional(window), optional(shapes), optional(physics), state(overlay),
           settings(settings), init, attach, update, shutdown, not_saved, not_shipped);
