// Compares reruns with their checksums, and searches for the first frame that differs.
#include "timeline/divergence.h"

#include "capture/checksum.h"
#include "capture/difference.h"
#include "news/news.h"
#include "services/clock.h"
#include "services/events.h"
#include "services/job_journal.h"
#include "services/journal.h"
#include "timeline/marks.h"
#include "timeline/rerun.h"

#include <inttypes.h>

// What is known of a divergence. It began in one of the frames from `first` to `last`.
typedef struct finding {
    uint64_t first;
    uint64_t last;
    capture_difference difference; // its text is empty until one is found
} finding;

static const era *told_of; // only ever compared

rerun_check divergence_begin(const keyframe *from) {
    return (rerun_check){from,
                         .is_possible = !from->taken->is_foreign && eras_in_force() == from->era};
}

// For comparing with a moment at which the game's jobs had ended. Frames that are run again get
// there sooner, while a job may still be writing its result.
static capture *settled_capture(void) {
    job_journal_settle();
    return events_await_jobs() ? NULL : rerun_capture();
}

static uint64_t present_checksum(void) {
    capture *present = settled_capture();
    const uint64_t sum = present ? capture_checksum(present) : 0;
    capture_release(present);
    return sum;
}

bool divergence_run_until(rerun_check *check, uint64_t place) {
    while (clock_time.frame < place && rerun_until(clock_time.frame + 1)) {
        const frame_record *record = history_frame(clock_time.frame - 1);
        check->is_possible = check->is_possible && !record->is_disturbed;
        const uint64_t sum =
            check->is_possible && !check->has_diverged && record->checksum ? present_checksum() : 0;
        if (sum && sum != record->checksum) {
            check->has_diverged = true;
            check->first_frame = clock_time.frame - 1;
        }
    }
    return !module_first_faulted();
}

// Runs the next frame twice from one capture. True if the two differ.
static bool differs_from_itself(capture_difference *difference) {
    const uint64_t frame = clock_time.frame;
    const journal_position journal = journal_tell();
    capture *start = rerun_capture();
    capture *once = start && rerun_until(frame + 1) ? settled_capture() : NULL;
    capture *twice =
        once && rerun_restore(start, eras_in_force(), journal) && rerun_until(frame + 1)
            ? settled_capture()
            : NULL;
    const bool differs = twice && capture_checksum(once) != capture_checksum(twice) &&
                         capture_first_difference(once, twice, difference);
    capture_release(twice);
    capture_release(once);
    capture_release(start);
    return differs;
}

static void narrow(const keyframe *from, finding *found) {
    bool goes_on = rerun_restore_keyframe(from);
    for (uint64_t frame = from->place; goes_on && frame <= found->last; frame++) {
        if (events_await_jobs()) {
            rerun_until(frame + 1);
        } else if (differs_from_itself(&found->difference)) {
            found->first = found->last = frame;
        }
        goes_on = clock_time.frame == frame + 1 && !module_first_faulted();
    }
}

// The likeliest, when no captured value says whose it is.
static gft_name last_game_module(void) {
    gft_name name = gft_names->intern("the game");
    for (uint32_t i = 0; i < modules.count; i++) {
        name = module_is_game(modules.items[i]) ? modules.items[i]->name : name;
    }
    return name;
}

static void report(const finding *found) {
    const gft_name name =
        found->difference.module.text ? found->difference.module : last_game_module();
    gft_error when, reason;
    gft_fail(&when, "frame %" PRIu64, found->first);
    if (found->last != found->first) {
        gft_fail(&when, "one of the frames %" PRIu64 " to %" PRIu64, found->first, found->last);
    }
    const char *text = found->difference.text.message;
    gft_fail(
        &reason,
        "the module \"%s\" is not deterministic: %s gave another world when it was run "
        "again%s%s. Look for a static variable, rand(), the clock, or memory behind a pointer. "
        "The game goes on from the nearest keyframe",
        name.text, when.message, text[0] ? ", in which " : "", text);
    gft_log_warning("%s", reason.message);
    news_report(GFT_NEWS_WORLD_DIVERGED, name.text, reason.message);
    marks_add(GFT_MARK_DIVERGENCE, found->first, name);
}

bool divergence_agrees(const rerun_check *check, const keyframe *reached) {
    finding found = {.first = check->from->place, .last = clock_time.frame - 1};
    bool agrees = !check->has_diverged;
    if (check->has_diverged) {
        found.first = found.last = check->first_frame;
    }
    capture *present =
        check->is_possible && reached && !reached->is_among_jobs ? settled_capture() : NULL;
    if (present && capture_checksum(present) != capture_checksum(reached->taken)) {
        agrees = false;
        capture_first_difference(reached->taken, present, &found.difference);
    }
    capture_release(present);
    if (!agrees && told_of != check->from->era) {
        told_of = check->from->era;
        narrow(check->from, &found);
        report(&found);
    }
    return agrees;
}

void divergence_close(void) {
    told_of = NULL;
}
