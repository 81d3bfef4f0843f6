// Times each frame from its first phase to its last, and logs how the times are spread.
#include "state.h"

#include <stdlib.h>

// The first frames compile shaders and upload everything.
enum { WARM_UP_FRAMES = 10 };

static int by_time(const void *a, const void *b) {
    const float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

void stopwatch_report(void) {
    const uint32_t count = stress->timed_frames;
    if (count == 0) {
        return;
    }
    float *times = stress->milliseconds;
    qsort(times, count, sizeof *times, by_time);
    double mean = 0, variance = 0;
    for (uint32_t i = 0; i < count; i++) {
        mean += (double)times[i] / count;
    }
    for (uint32_t i = 0; i < count; i++) {
        variance += ((double)times[i] - mean) * ((double)times[i] - mean) / count;
    }
    const gft_render_counts counts = gft_renderer->counts();
    gft_log_info("%u frames, in ms: mean %.3f, median %.3f, p99 %.3f, standard deviation %.3f",
                 count, mean, (double)times[count / 2], (double)times[count * 99 / 100],
                 sqrt(variance));
    gft_log_info("the last had %u objects in %u draws, %u lights, %u state changes and %u updates",
                 counts.instances, counts.draws, counts.lights, counts.state_changes,
                 counts.updated);
    stress->timed_frames = 0;
}

static void begin_frame(void) {
    stress->frame_began = gft_platform->now();
}

static void end_frame(void) {
    if (gft_frame->time()->resimulating || gft_frame->time()->held) {
        return;
    }
    if (stress->warm_frames < WARM_UP_FRAMES) {
        stress->warm_frames++;
        return;
    }
    stress->milliseconds[stress->timed_frames++] =
        (float)(gft_platform->now() - stress->frame_began) / 1e6f;
    if (stress->timed_frames >= settings->report_frames ||
        stress->timed_frames == MAX_TIMED_FRAMES) {
        stopwatch_report();
    }
}

void stopwatch_attach(void) {
    gft_frame->bracket(GFT_PHASE_RELOAD, "begin_frame", begin_frame, NULL);
    gft_frame->bracket(GFT_PHASE_RESET, "end_frame", NULL, end_frame);
}
