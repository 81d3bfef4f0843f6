// Ties the monitor, the handing over and the resumption into the runtime's start, frames and end.
#include "supervisor/supervised.h"

#include "base/progress.h"
#include "modules/succession.h"
#include "news/news.h"
#include "platform/files.h"
#include "platform/system.h"
#include "reload/manager.h"
#include "services/background.h"
#include "services/clock.h"
#include "services/frame.h"
#include "services/tape.h"
#include "supervisor/keyframes.h"
#include "supervisor/monitor.h"
#include "supervisor/resume.h"
#include "timeline/modes.h"
#include "timeline/timeline.h"

// A longer gap between frames is a stop, which does not age a build.
#define LONGEST_FRAME (250 * OS_MILLISECOND)
#define COUNTED_RUN_PATIENCE (20 * OS_SECOND)

static struct {
    uint32_t earlier_copies;
    uint32_t swaps_secured;
    uint64_t last_frame_at;
    uint64_t deferred_since; // when the world began to wait for a module that cannot start, or 0
} process;

void supervised_open(gft_options *options) {
    if (!handover) {
        return;
    }
    options->seed = handover->seed ? handover->seed : options->seed;
    process.earlier_copies = handover->copies_made;
    if (handover->is_interrupted) {
        progress_quit(true);
    }
    monitor_start();
}

// A run at full speed is a script's, which may compare its log with another's.
static void log_process_id(void) {
    if (clock_is_unpaced() && !handover_is_resuming()) {
        gft_log_debug("the game runs in process %d", os_process_id());
    } else {
        gft_log_info("the game runs in process %d", os_process_id());
    }
}

static bool take_over(gft_error *error) {
    if (!resume_world(error)) {
        return false;
    }
    handover->frame = handover->frames_begun = progress_frames();
    process.swaps_secured = handover->swaps_made;
    return true;
}

bool supervised_start(gft_error *error) {
    if (!handover) {
        return tape_create_file(error);
    }
    handover->seed = gft_host->options()->seed;
    if (gft_host->set_file()) {
        gft_path_join(&handover->set_file, "", gft_host->set_file());
        handover->set_fingerprint = os_file_fingerprint(handover->set_file.text);
    }
    progress_set_frames(handover->frame ? handover->frame : progress_frames());
    resume_report_loss();
    progress_set_frames(clock_time.frame);
    log_process_id();
    process.last_frame_at = os_now();
    process.deferred_since = resume_awaits_build() ? os_now() : 0;
    if (!process.deferred_since && !take_over(error)) {
        return false;
    }
    if (handover_is_resuming()) {
        resume_remove_old_copies(process.earlier_copies);
        resume_offer_newer_builds();
        news_report(GFT_NEWS_RUNTIME_RESUMED, gft_host->set_file(), NULL);
    }
    handover->has_resumed = true;
    return true;
}

// The tools run, until the module's next build has started.
static void run_deferred_frame(void) {
    gft_error error;
    if (resume_awaits_build()) {
        clock_hold(true);
        frame_run_held();
        clock_hold(false);
        if (gft_host->options()->frames &&
            os_now() - process.deferred_since > COUNTED_RUN_PATIENCE) {
            progress_quit(false);
        }
        return;
    }
    process.deferred_since = 0;
    if (!take_over(&error)) {
        gft_log_error("%s", error.message);
        progress_quit(false);
    }
}

static void before_frame(void) {
    const uint64_t now = os_now();
    const uint64_t elapsed = now - process.last_frame_at;
    process.last_frame_at = now;
    succession_record(elapsed < LONGEST_FRAME ? elapsed : LONGEST_FRAME);
    if (process.swaps_secured != handover->swaps_made && !process.deferred_since) {
        process.swaps_secured = handover->swaps_made;
        keyframes_secure_before_swap();
    }
    if (timeline.mode == GFT_TIMELINE_LIVE && !process.deferred_since) {
        handover->frames_begun = clock_time.frame + 1;
    }
}

static void after_frame(void) {
    timeline_recover();
    if (handover && !process.deferred_since) {
        atomic_store_explicit(&handover->frame, clock_time.frame, memory_order_relaxed);
        handover->is_held = timeline.mode != GFT_TIMELINE_LIVE;
        keyframes_follow_history();
    }
}

void supervised_run_frame(void) {
    if (handover) {
        before_frame();
    }
    if (process.deferred_since) {
        run_deferred_frame();
    } else {
        timeline_run_frame();
    }
    after_frame();
}

void supervised_finish_jobs(void) {
    if (timeline.mode == GFT_TIMELINE_LIVE && !process.deferred_since) {
        background_drain(NULL);
        after_frame();
    }
}

// A game that waits for a build goes on from the keyframe before its fault.
static bool hand_over_for_move(gft_error *error) {
    if (!handover) {
        return gft_fail(error, "this game has no supervisor to start another process, as under a "
                               "debugger; start it again");
    }
    if (timeline.mode == GFT_TIMELINE_SOUGHT || timeline.mode == GFT_TIMELINE_LOOPING) {
        return gft_fail(error, "the game is at a place in its history; let it play on first");
    }
    if (timeline.mode == GFT_TIMELINE_WAITING || process.deferred_since) {
        return true;
    }
    handover->frames_begun = clock_time.frame;
    return keyframes_hand_over_now(error) ||
           gft_fail(error, "the world cannot be handed over: %s", error->message);
}

void supervised_move(gft_error *error) {
    if (hand_over_for_move(error)) {
        handover->is_moving = true;
        tape_set_mirror(NULL);
        keyframes_close();
        timeline_close();
        manager_close();
        (void)fflush(NULL);
        os_exit_at_once();
    }
}

void supervised_begin_close(bool failed_to_start) {
    if (!handover) {
        return;
    }
    if (failed_to_start && handover_is_resuming()) {
        handover->has_failed_to_start = true;
    } else {
        handover->is_ending = true;
    }
    tape_set_mirror(NULL);
    keyframes_close();
}

void supervised_end_close(void) {
    monitor_stop();
}
