// The Frames and Memory tabs.
#include "state.h"

enum { NOTABLE_MICROSECONDS = 5 };

// Modules and systems are always listed, and other parts once they take a notable time.
static bool is_listed(const gft_mean_timing *timing) {
    return !timing->name.text || strcmp(gft_name_text(timing->kind), "system") == 0 ||
           timing->worst + timing->workers >= NOTABLE_MICROSECONDS;
}

static uint32_t kept_of(uint64_t count) {
    return count < GFT_INSPECT_HISTORY ? (uint32_t)count : GFT_INSPECT_HISTORY;
}

static void plot_frames(const gft_frame_history *history) {
    float times[GFT_INSPECT_HISTORY], sum = 0, worst = 0;
    const uint32_t count = kept_of(history->count);
    for (uint32_t i = 0; i < count; i++) {
        times[i] =
            (float)history->microseconds[(history->count - count + i) % GFT_INSPECT_HISTORY] / 1000;
        sum += times[i];
        worst = gft_max(worst, times[i]);
    }
    const float mean = count ? sum / (float)count : 0;
    char label[96];
    (void)snprintf(label, sizeof label, "%.2f ms a frame, at worst %.2f", (double)mean,
                   (double)worst);
    gft_ui->plot(label, times, count, 0, gft_round(gft_min(worst * 1.3f, mean * 4)) + 1,
                 overlay_em(7));
}

static void show_timing(const gft_mean_timing *timing, uint32_t whole) {
    const gft_color color = timing->name.text ? OVERLAY_FAINT : OVERLAY_PLAIN;
    overlay_print(color, "%s%s", timing->name.text ? "    " : "",
                  gft_name_text(timing->name.text ? timing->name : timing->module));
    overlay_print(color, "%s", gft_name_text(timing->kind));
    gft_ui->bar("", whole ? (float)timing->main / (float)whole : 0, (gft_color){0});
    overlay_milliseconds(color, timing->main);
    overlay_milliseconds(color, timing->worst);
    overlay_milliseconds(color, timing->workers);
}

void overlay_show_frames(void) {
    static const gft_ui_column columns[] = {
        OVERLAY_TEXT_COLUMN("Module and part", 0), OVERLAY_TEXT_COLUMN("Kind", 4.5f),
        OVERLAY_TEXT_COLUMN("Share", 7),           OVERLAY_NUMBER_COLUMN("ms", 4),
        OVERLAY_NUMBER_COLUMN("Worst", 4),         OVERLAY_NUMBER_COLUMN("Workers", 4)};
    const gft_frame_history history = gft_inspect->frames();
    GFT_ARRAY(uint32_t) listed = {.allocator = gft_memory->frame()};
    uint32_t whole = 0;
    for (uint32_t i = 0; i < history.timing_count; i++) {
        const gft_mean_timing *timing = &history.timings[i];
        whole += timing->name.text ? 0 : timing->main;
        if (is_listed(timing) && !gft_array_push(&listed, i)) {
            break;
        }
    }
    if (!overlay_begin("frames", 1)) {
        return;
    }
    plot_frames(&history);
    const gft_ui_rows rows = OVERLAY_TABLE("timings", columns, .rows = listed.count);
    for (uint32_t row = rows.first; row < rows.end && row < listed.count; row++) {
        show_timing(&history.timings[listed.items[row]], whole);
    }
    gft_ui->end_table();
    gft_ui->end();
}

// A figure whose limit is above 1 is in bytes, and the others are shares.
static void show_figure(const gft_health_figure *figure) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s", gft_name_text(figure->name));
    for (char *gap = name; (gap = strchr(gap, '_')) != NULL;) {
        *gap = ' ';
    }
    const double scale = figure->limit > 1 ? 1.0 / 1024 : 100;
    const char *unit = figure->limit > 1 ? " KiB" : "%";
    const gft_color color = figure->value > figure->limit ? OVERLAY_WARNING : OVERLAY_FAINT;
    gft_ui->row(3, (const float[]){overlay_em(8), 0, overlay_em(13)});
    overlay_print(color, "%s", name);
    const gft_rect cell = gft_ui->place(0);
    const float radius = overlay_pixels(3);
    gft_rect bar = {cell.x, cell.y + cell.height / 2 - radius, cell.width, 2 * radius};
    gft_draw->rect(bar, gft_ui->theme()->control, radius);
    bar.width *= gft_min((float)(figure->value / figure->limit), 1);
    gft_draw->rect(bar, figure->value > figure->limit ? OVERLAY_WARNING : OVERLAY_GOOD, radius);
    overlay_number(color, "%.0f%s, limit %.0f%s", figure->value * scale, unit,
                   figure->limit * scale, unit);
}

static void plot_memory(const gft_memory_history *history) {
    float live[GFT_INSPECT_HISTORY], most = 0;
    const gft_memory_point *spike = NULL;
    const uint32_t count = kept_of(history->count);
    for (uint32_t i = 0; i < count; i++) {
        const gft_memory_point *point =
            &history->points[(history->count - count + i) % GFT_INSPECT_HISTORY];
        live[i] = (float)point->live / (1 << 20);
        most = gft_max(most, live[i]);
        spike = point->growth > GFT_MEMORY_SPIKE ? point : spike;
    }
    char label[64];
    (void)snprintf(label, sizeof label, "%.1f MiB live", count ? (double)live[count - 1] : 0);
    gft_ui->plot(label, live, count, 0, gft_round(most * 1.3f) + 1, overlay_em(7));
    for (int i = 0; i < GFT_HEALTH_FIGURES; i++) {
        show_figure(&history->health[i]);
    }
    if (spike) {
        overlay_print(OVERLAY_BAD, "Frame %llu grew by %.1f MiB", (unsigned long long)spike->frame,
                      (double)spike->growth / (1 << 20));
    }
}

void overlay_show_memory(void) {
    static const gft_ui_column columns[] = {
        OVERLAY_TEXT_COLUMN("Name", 0),        OVERLAY_TEXT_COLUMN("Share", 7),
        OVERLAY_NUMBER_COLUMN("Live", 5),      OVERLAY_NUMBER_COLUMN("Peak", 5),
        OVERLAY_NUMBER_COLUMN("Committed", 5), OVERLAY_NUMBER_COLUMN("Budget", 5)};
    const gft_memory_history history = gft_inspect->memory();
    if (history.count == 0 || !overlay_begin("memory", OVERLAY_FIT)) {
        return;
    }
    plot_memory(&history);
    gft_ui->row(2, NULL);
    overlay->by_module &= !gft_ui->option("By domain", !overlay->by_module);
    overlay->by_module |= gft_ui->option("By module", overlay->by_module);
    GFT_ARRAY(uint32_t) listed = {.allocator = gft_memory->frame()};
    for (uint32_t i = 0; i < history.curve_count; i++) {
        if (history.curves[i].is_module == overlay->by_module && !gft_array_push(&listed, i)) {
            break;
        }
    }
    const size_t last = (history.count - 1) % GFT_INSPECT_HISTORY;
    const gft_ui_rows rows =
        OVERLAY_TABLE("ledgers", columns, .rows = listed.count, .visible_rows = listed.count);
    for (uint32_t row = rows.first; row < rows.end && row < listed.count; row++) {
        const gft_memory_curve *curve = &history.curves[listed.items[row]];
        gft_ui->label(gft_name_text(curve->name));
        gft_ui->bar("", (float)curve->live[last] / gft_max((float)history.points[last].live, 1),
                    (gft_color){0});
        overlay_bytes(curve->live[last]);
        overlay_bytes(curve->peak);
        overlay_bytes(curve->committed);
        if (curve->budget) {
            overlay_bytes(curve->budget);
        } else {
            overlay_number(OVERLAY_FAINT, "none");
        }
    }
    gft_ui->end_table();
    gft_ui->end();
}
