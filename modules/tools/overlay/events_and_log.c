// The Events and Log tabs.
#include "state.h"

static const char *fields_of(const gft_event_tally *tally, uint32_t index) {
    const char *text =
        index < tally->kept ? overlay_to_json(tally->type, tally->latest[index]) : "";
    return text ? text : "too long to show here";
}

void overlay_show_events(void) {
    static const gft_ui_column columns[] = {OVERLAY_TEXT_COLUMN("Type", 10),
                                            OVERLAY_TEXT_COLUMN("Count", 5),
                                            OVERLAY_TEXT_COLUMN("Last event", 0)};
    gft_event_tally tally;
    uint32_t count = 0;
    while (gft_events->tally(count, &tally)) {
        count++;
    }
    if (overlay_begin("events", 0.45f)) {
        const gft_ui_rows rows =
            OVERLAY_TABLE("events", columns, .rows = count, .selected = &overlay->event);
        for (uint32_t row = rows.first; row < rows.end && gft_events->tally(row, &tally); row++) {
            gft_ui->label(gft_type_title(tally.type));
            overlay_print(OVERLAY_PLAIN, "%llu", (unsigned long long)tally.count);
            overlay_print(OVERLAY_FAINT, "%s", fields_of(&tally, 0));
        }
        gft_ui->end_table();
        gft_ui->end();
    }
    if (gft_events->tally((uint32_t)overlay->event, &tally) &&
        overlay_begin("latest", OVERLAY_FIT)) {
        overlay_heading(gft_type_title(tally.type));
        for (uint32_t i = 0; i < tally.kept; i++) {
            overlay_print(OVERLAY_FAINT, "frame %llu", (unsigned long long)tally.frames[i]);
            overlay_monospace(OVERLAY_PLAIN, fields_of(&tally, i));
        }
        gft_ui->end();
    }
}

static gft_color color_of(const gft_log_line *line) {
    return line->level == GFT_LOG_ERROR     ? OVERLAY_BAD
           : line->level == GFT_LOG_WARNING ? OVERLAY_WARNING
                                            : OVERLAY_PLAIN;
}

static void show_lines(void) {
    static const gft_ui_column columns[] = {OVERLAY_TEXT_COLUMN("Frame", 3.5f),
                                            OVERLAY_TEXT_COLUMN("Module", 5),
                                            OVERLAY_TEXT_COLUMN("Message", 0)};
    gft_ui->checkbox("Only warnings and errors", &overlay->only_warnings);
    uint64_t numbers[GFT_LOG_KEPT];
    uint32_t count = 0;
    int selected = -1;
    gft_log_line line;
    const uint64_t last = gft_log->count();
    for (uint64_t number = last > GFT_LOG_KEPT ? last - GFT_LOG_KEPT + 1 : 1; number <= last;
         number++) {
        if (!overlay->only_warnings ||
            (gft_log->recall(number, &line) && line.level > GFT_LOG_INFO)) {
            selected = number == overlay->line ? (int)count : selected;
            numbers[count++] = number;
        }
    }
    const gft_ui_rows rows =
        OVERLAY_TABLE("log", columns, .rows = count, .selected = &selected, .follow_end = true);
    for (uint32_t row = rows.first; row < rows.end && row < count; row++) {
        if (gft_log->recall(numbers[row], &line)) {
            overlay_print(OVERLAY_FAINT, "%llu", (unsigned long long)line.frame);
            gft_ui->label(line.module);
            overlay_print(color_of(&line), "%.*s", (int)strcspn(line.text, "\n"), line.text);
        }
    }
    gft_ui->end_table();
    if (rows.chosen && (uint32_t)selected < count) {
        overlay->line = numbers[selected] == overlay->line ? 0 : numbers[selected];
    }
}

// A line that is clicked is shown whole below.
void overlay_show_log(void) {
    gft_log_line chosen;
    const bool has_chosen = gft_log->recall(overlay->line, &chosen);
    if (overlay_begin("log", has_chosen ? 0.7f : 1)) {
        show_lines();
        gft_ui->end();
    }
    if (has_chosen && overlay_begin("line", 1)) {
        overlay_monospace(color_of(&chosen), chosen.text);
        gft_ui->end();
    }
}
