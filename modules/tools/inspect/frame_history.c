// Records frame times and, while a view asks for them, the mean time of each module and callback.
#include "state.h"

#include <stdlib.h>

#define WINDOW (500 * INSPECT_MILLISECOND)
#define KEEP_MEASURING_FOR (10000 * INSPECT_MILLISECOND)

GFT_STRUCT(inspect_frames_after, (uint64_t, after));

static uint32_t microseconds(uint64_t nanoseconds) {
    return nanoseconds / 1000 < UINT32_MAX ? (uint32_t)((nanoseconds + 500) / 1000) : UINT32_MAX;
}

static uint64_t key_of(const char *module, const char *name, const char *kind) {
    return gft_hash_add(gft_hash_add((uintptr_t)module, (uintptr_t)name), (uintptr_t)kind);
}

static void add(const gft_timing *timing, const char *name, const char *kind) {
    inspect_sum *sum = gft_map_put(&inspect->sums, key_of(timing->module, name, kind));
    if (!sum) {
        return;
    }
    if (sum->frame != inspect->frame_count) {
        sum->frame = inspect->frame_count;
        sum->in_frame = 0;
        sum->about = (gft_mean_timing){.module = {timing->module}, .name = {name}, .kind = {kind}};
    }
    sum->about.calls += timing->calls;
    sum->main += timing->main_nanoseconds;
    sum->workers += timing->worker_nanoseconds;
    sum->in_frame += timing->main_nanoseconds;
    sum->worst = sum->in_frame > sum->worst ? sum->in_frame : sum->worst;
}

static bool comes_before(const inspect_sum *a, const inspect_sum *b) {
    if (a->about.module.text != b->about.module.text) {
        return a->module_main != b->module_main
                   ? a->module_main > b->module_main
                   : strcmp(a->about.module.text, b->about.module.text) < 0;
    }
    return !a->about.name.text || (b->about.name.text && a->main > b->main);
}

static int by_rank(const void *a, const void *b) {
    return comes_before(b, a) - comes_before(a, b);
}

static void close_window(void) {
    inspect->ranking.count = inspect->timings.count = 0;
    for (uint32_t slot = 0; slot < inspect->sums.capacity; slot++) {
        inspect_sum *sum = &inspect->sums.items[slot];
        if (gft_map_used(&inspect->sums, slot) && sum->about.calls) {
            const inspect_sum *total =
                gft_map_get(&inspect->sums, key_of(sum->about.module.text, NULL, NULL));
            sum->module_main = total ? total->main : 0;
            if (!gft_array_push(&inspect->ranking, *sum)) {
                break;
            }
        }
    }
    if (inspect->ranking.count) {
        qsort(inspect->ranking.items, inspect->ranking.count, sizeof(inspect_sum), by_rank);
        memset(inspect->sums.items, 0, inspect->sums.capacity * sizeof(inspect_sum));
    }
    for (uint32_t i = 0; i < inspect->ranking.count; i++) {
        inspect_sum *sum = &inspect->ranking.items[i];
        sum->about.main = microseconds(sum->main / inspect->window_frames);
        sum->about.workers = microseconds(sum->workers / inspect->window_frames);
        sum->about.worst = microseconds(sum->worst);
        (void)gft_array_push(&inspect->timings, sum->about);
    }
    inspect->window_frames = 0;
}

void inspect_record_frame(uint64_t now) {
    const gft_frame_profile last = gft_profile->last_frame();
    if (last.nanoseconds) {
        inspect->frame_microseconds[inspect->frame_count++ % GFT_INSPECT_HISTORY] =
            microseconds(last.nanoseconds);
    }
    if (now > inspect->timed_until) {
        inspect->timings.count = 0;
        return;
    }
    gft_profile->measure();
    for (uint32_t i = 0; i < last.count; i++) {
        add(&last.timings[i], last.timings[i].name, last.timings[i].kind);
        add(&last.timings[i], NULL, NULL);
    }
    inspect->window_frames += last.count > 0;
    if (inspect->window_frames && now >= inspect->window_end) {
        close_window();
        inspect->window_end = now + WINDOW;
    }
}

gft_frame_history inspect_frames(void) {
    inspect->timed_until = gft_platform->now() + KEEP_MEASURING_FOR;
    return (gft_frame_history){.count = inspect->frame_count,
                               .microseconds = inspect->frame_microseconds,
                               .timings = inspect->timings.items,
                               .timing_count = inspect->timings.count};
}

GFT_REPORT(frames, inspect_frames_after, asked, "The latest frames' times, in microseconds") {
    gft_json->begin_array(call->reply, "microseconds");
    for (uint64_t frame =
             inspect_first_unseen(asked->after, inspect->frame_count, GFT_INSPECT_HISTORY);
         frame < inspect->frame_count; frame++) {
        inspect_write_number(call->reply, NULL,
                             inspect->frame_microseconds[frame % GFT_INSPECT_HISTORY]);
    }
    gft_json->end(call->reply);
    inspect_write_number(call->reply, "next", inspect->frame_count);
    return true;
}

GFT_REPORT(timings, gft_no_arguments, none,
           "Microseconds a frame by module and system; the first call starts the measuring") {
    const gft_frame_history history = inspect_frames();
    gft_json->begin_array(call->reply, "timings");
    for (uint32_t i = 0; i < history.timing_count; i++) {
        gft_json->write(call->reply, NULL, gft_type_of(gft_mean_timing), &history.timings[i]);
    }
    gft_json->end(call->reply);
    return true;
}

void inspect_attach_frames(void) {
    inspect_add_command(&frames_command);
    inspect_add_command(&timings_command);
}
