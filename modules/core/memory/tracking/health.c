// Works out the health figures, and writes them.
#include "tracking.h"

// With many allocators the samples are further apart, so that their cost a frame stays the same.
enum { ALLOCATORS_SAMPLED_A_FRAME = 1024 };

#define SECOND 1e9

typedef struct line {
    char text[512];
    size_t length;
} line;

GFT_PRINTF(2, 3) static void append(line *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(to->text + to->length, sizeof to->text - to->length, format, arguments);
    va_end(arguments);
    to->length += strlen(to->text + to->length);
}

// It prints whole numbers only, since a locale could turn the point into a comma.
static void append_number(line *to, const char *key, double value) {
    const unsigned long long parts = (unsigned long long)(value * 10000 + 0.5);
    append(to, "\"%s\": %llu.%04llu, ", key, parts / 10000, parts % 10000);
}

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static void save(const line *finished) {
    const char *set = gft_host->set_file();
    gft_path folder = {"."};
    gft_path path;
    gft_error error = {"the path is too long"};
    if ((set && !gft_path_join(&folder, set, "..")) ||
        !gft_path_join(&path, folder.text, settings->health_file.text) ||
        !gft_platform->append_file(path.text, gft_bytes_of(finished->text), &error)) {
        gft_log_warning("cannot add to the health file %s: %s", settings->health_file.text,
                        error.message);
    }
}

static void compute_figures(gft_memory_sample before, gft_memory_sample now,
                            gft_health_figure figures[GFT_HEALTH_FIGURES]) {
    const uint64_t unused = now.committed > now.live ? now.committed - now.live : 0;
    figures[0] =
        (gft_health_figure){gft_names->intern("fragmentation"), ratio(unused, now.committed), 0.3};
    figures[1] = (gft_health_figure){
        gft_names->intern("bytes_a_frame"),
        ratio(now.allocated - before.allocated, now.frame - before.frame), 2 << 20};
    figures[2] = (gft_health_figure){
        gft_names->intern("large_share"),
        ratio(now.large - before.large, now.allocations - before.allocations), 0.01};
}

void memory_health_since(gft_memory_sample *since, gft_health_figure figures[GFT_HEALTH_FIGURES]) {
    const gft_memory_sample now = memory_take_sample();
    // An earlier run of this module may have counted further.
    compute_figures(since->allocated > now.allocated ? (gft_memory_sample){0} : *since, now,
                    figures);
    *since = now;
}

static void write_line(uint64_t moment) {
    memory_health *health = &memory->health;
    const gft_memory_sample now = health->latest;
    gft_health_figure figures[GFT_HEALTH_FIGURES];
    compute_figures(health->at_last_line, now, figures);
    line written = {0};
    append(&written, "{\"frame\": %llu, \"live\": %llu, \"committed\": %llu, ",
           (unsigned long long)now.frame, (unsigned long long)now.live,
           (unsigned long long)now.committed);
    append_number(&written, "seconds", (double)(moment - health->started) / SECOND);
    line warnings = {0};
    for (const gft_health_figure *f = figures; f < figures + GFT_COUNT(figures); f++) {
        append_number(&written, f->name.text, f->value);
        if (f->value > f->limit) {
            append(&warnings, "%s\"%s\"", warnings.length ? ", " : "", f->name.text);
            gft_log_warning("health: %s is %.7g, above %.7g", f->name.text, f->value, f->limit);
        }
    }
    append(&written, "\"warnings\": [%s]}\n", warnings.text);
    save(&written);
    health->at_last_line = now;
    health->written = moment;
}

void memory_update_health(void) {
    if (!settings->health_file.text) {
        return;
    }
    memory_health *health = &memory->health;
    const uint64_t moment = gft_platform->now();
    const bool due = (double)(moment - health->written) >= settings->health_seconds * SECOND;
    gft_platform->lock(memory->lock);
    const uint32_t spacing = 1 + memory->slot_count / ALLOCATORS_SAMPLED_A_FRAME;
    gft_platform->unlock(memory->lock);
    if (due || !health->latest.frame || memory->frames % spacing == 0) {
        health->latest = memory_take_sample();
    }
    if (due) {
        write_line(moment);
    }
}

void memory_close_health(void) {
    if (settings->health_file.text) {
        write_line(gft_platform->now());
    }
}
