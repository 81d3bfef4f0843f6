// Creates, steps and destroys the runtime.
#include "run/runtime.h"

#include "base/alloc.h"
#include "base/log.h"
#include "base/progress.h"
#include "capture/chunks.h"
#include "capture/snapshots.h"
#include "files/outputs.h"
#include "install/manifest.h"
#include "install/paths.h"
#include "modules/guard.h"
#include "modules/tables.h"
#include "news/news.h"
#include "platform/system.h"
#include "profile/profile.h"
#include "reload/manager.h"
#include "reload/reload.h"
#include "reload/reset.h"
#include "run/host.h"
#include "run/remote.h"
#include "services/background.h"
#include "services/clock.h"
#include "services/events.h"
#include "services/frame.h"
#include "services/jobs.h"
#include "services/journal.h"
#include "services/registry.h"
#include "supervisor/supervised.h"
#include "timeline/evidence.h"
#include "timeline/timeline.h"
#include "types/completion.h"
#include "types/migration.h"
#include "watch/watch.h"

// A request to quit is noticed within this long, however low the frame rate.
#define LONGEST_SLEEP (20 * OS_MILLISECOND)

struct gft_runtime {
    bool exists;
    bool handles_signals;
    bool has_started;
};

static gft_runtime the_runtime;

static bool close_all(bool failed_to_start) {
    supervised_begin_close(failed_to_start);
    timeline_close();
    manager_close();
    snapshots_close();
    chunks_close();
    const bool failed = progress_failed();
    reset_close();
    jobs_close();
    supervised_end_close();
    journal_close();
    const bool traced = profile_close();
    watch_close();
    outputs_close();
    events_close();
    registry_close();
    tables_close();
    migration_close();
    completions_close();
    types_close();
    names_close();
    host_close();
    guard_close();
    if (the_runtime.handles_signals) {
        os_on_interrupt(NULL);
    }
    news_close();
    progress_close();
    alloc_check_frees(false);
    log_open(GFT_LOG_INFO, NULL, NULL);
    the_runtime = (gft_runtime){0};
    return !failed && traced;
}

// All are checked before any is opened, so a refusal leaves every file as it was.
static bool reserve_outputs(const gft_runtime_desc *desc, gft_error *error) {
    if (desc->replay_file) {
        outputs_note_input(desc->replay_file);
    }
    return outputs_reserve(GFT_OUTPUT_EVENTS, desc->events_file, error) &&
           outputs_reserve(GFT_OUTPUT_RECORDING, desc->record_file, error) &&
           outputs_reserve(GFT_OUTPUT_TRACE, desc->trace_file, error);
}

static bool open_all(const gft_runtime_desc *desc, runtime_set_writer write_set, gft_error *error) {
    log_open(desc->log_level, desc->log, desc->log_context);
    if (desc->quit_on_signal) {
        os_on_interrupt(gft_runtime_request_quit);
    }
    guard_open(events_outbox(), events_repair);
    events_open();
    frame_open();
    jobs_open(desc->options.threads);
    gft_options options = desc->options;
    options.no_watch = options.no_watch || options.shipped;
    options.development = (options.development || !options.no_watch) && !options.shipped;
    alloc_check_frees(options.development);
    const bool has_timeline = desc->timeline && !options.no_watch;
    supervised_open(&options);
    if (!tables_open(error) || !reserve_outputs(desc, error) ||
        !profile_open(desc->trace_file, error) ||
        !journal_open(desc->record_file, desc->replay_file, has_timeline, &options, error) ||
        !host_open(&options, desc->events_file, error) || !install_locate(error)) {
        return false;
    }
    gft_runtime_desc chosen = *desc;
    gft_name bundled_set = {0};
    if (options.shipped && !manifest_start(&bundled_set, error)) {
        return false;
    }
    chosen.set = options.shipped ? bundled_set.text : desc->set;
    gft_path written_set;
    if (write_set && !write_set(desc, &written_set, error)) {
        return false;
    }
    chosen.set = write_set ? written_set.text : chosen.set;
    if (!manager_open(&chosen, error)) {
        return false;
    }
    journal_start(gft_host->set_name());
    if (!manager_start(error) || !evidence_restore(error) || !journal_end_start(error)) {
        return false;
    }
    host_count_frames_from(progress_frames());
    timeline_open(has_timeline);
    remote_open();
    if (!supervised_start(error)) {
        return false;
    }
    remote_answer_earlier();
    return true;
}

gft_runtime *runtime_create(const gft_runtime_desc *desc, runtime_set_writer write_set,
                            gft_error *error) {
    if (the_runtime.exists) {
        gft_fail(error, "a process can have only one runtime at a time");
        return NULL;
    }

    the_runtime = (gft_runtime){.exists = true, .handles_signals = desc->quit_on_signal};
    if (!open_all(desc, write_set, error)) {
        close_all(true);
        return NULL;
    }
    return &the_runtime;
}

static bool is_over(void) {
    const uint64_t frames = gft_host->options()->frames;
    return progress_quitting() || journal_replay_ended() || (frames && progress_frames() >= frames);
}

bool gft_runtime_step(gft_runtime *runtime) {
    GFT_ASSERT(runtime->exists);
    for (uint64_t left = clock_time_left(); left && !is_over(); left = clock_time_left()) {
        os_sleep(left < LONGEST_SLEEP ? left : LONGEST_SLEEP);
    }
    if (is_over()) {
        return false;
    }
    profile_begin_frame();
    background_pump();
    timeline_recover();
    const name_list *changed = watch_poll();
    timeline_expect_changes(changed);
    manager_follow(changed);
    remote_follow(changed);
    reset_apply();
    supervised_run_frame();
    if (is_over() && !progress_quitting()) {
        supervised_finish_jobs();
    }
    profile_end_frame();
    bool *has_started = handover ? &handover->has_started : &runtime->has_started;
    if (!*has_started) {
        *has_started = true;
        news_report(GFT_NEWS_RUNTIME_STARTED, gft_host->set_file(), NULL);
    }
    return !is_over();
}

bool gft_runtime_reserve_output(gft_runtime *runtime, gft_output_kind kind, const char *path,
                                gft_error *error) {
    GFT_ASSERT(runtime->exists);
    return outputs_reserve(kind, path, error);
}

bool gft_runtime_destroy(gft_runtime *runtime) {
    GFT_ASSERT(runtime->exists);
    const bool whole = manager_all_running();
    return close_all(false) && whole;
}

void gft_runtime_request_quit(void) {
    gft_host->quit(true);
}
