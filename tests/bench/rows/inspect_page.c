// What the page's costliest tab adds to the demo's mean frame, at 60 frames a second. The requests
// are those of content/inspector: one in every sixth frame, and a longer one every fifth time.
// Frames without any come before each tab, for comparison.
#include "tool_client.h"

#include <graft/frame.h>

#include <math.h>

enum { FRAMES_A_BEAT = 6, BEATS = 10, SLOW = 5 };

typedef struct tab {
    const char *each_beat, *slow_beat;
} tab;

// Memory's `after` moves on by a sample a beat, which `latest` matches.
static const tab tabs[] = {
    {"\"memory\": {\"latest\": true}", "\"health\": {}"},
    {"\"get\": {\"entity\": \"orrery/planet\", \"shapes\": true}",
     "\"query\": {\"parent\": \"swarm\"}"},
    {"\"panels\": {}", "\"modules\": {}"},
    {"\"log\": {}", "\"resources\": {}, \"loads\": {}"},
    {"\"log\": {}", "\"events\": {}, \"commands\": {}"},
    {NULL, "\"timings\": {}"}, // last, since the timing of callbacks goes on for a while
};

static double sum, dearest;
static uint32_t frames;

static void note(double time) {
    sum += time;
    frames++;
}

static void ask(const tab *shown, bool slow) {
    char fresh[64], commands[512];
    (void)snprintf(fresh, sizeof fresh, "\"frames\": {\"after\": %llu}",
                   (unsigned long long)gft_frame->time()->frame - FRAMES_A_BEAT);
    (void)snprintf(commands, sizeof commands, "{\"status\": {}, %s, %s%s}",
                   shown->each_beat ? shown->each_beat : fresh, slow ? "\"problems\": {}, " : "",
                   slow ? shown->slow_beat : "");
    tool_client_request(commands, note);
}

// With NULL, nobody looks.
static double mean_frame(const tab *shown) {
    sum = frames = 0;
    for (uint32_t beat = 0; beat < BEATS; beat++) {
        if (shown) {
            ask(shown, beat % SLOW == 0);
        }
        while (frames < (beat + 1) * FRAMES_A_BEAT) {
            note(tool_client_frame());
        }
    }
    return sum / frames;
}

static void look_at_each_tab(void) {
    for (size_t i = 0; i < GFT_COUNT(tabs); i++) {
        const double alone = mean_frame(NULL);
        dearest = fmax(dearest, mean_frame(&tabs[i]) - alone);
    }
}

static double figure(void) {
    return dearest;
}

static const bench_side ours = {"Graft", tool_client_open, look_at_each_tab, tool_client_close,
                                NULL};

const bench_row bench_inspect_page = {.id = "inspect.page",
                                      .unit = "ms/frame",
                                      .items = 1,
                                      .threads = 1,
                                      .ours = &ours,
                                      .make_set = tool_client_make_set,
                                      .fps = 60,
                                      .rounds = 1,
                                      .figure = figure};
